// A fragment shader's inputs. The varyings are a queue, so the first block reads them all.
//
// Each arrives as a term P, which is linear on the screen, and a constant C, and its value is
// P * W + C. One that the shader interpolates at a place of its own choice is *moved*: its two
// terms are kept, and P and 1 / W are carried to that place along their derivatives.
#include "compiler/machine/select/modes.h"
#include "compiler/v3d/select_interface.h"

enum { W, CENTROID_W, DEPTH }; // the payload
enum { FLOAT_ONE = 0x3f800000, FLOAT_HALF = 0x3f000000, FLOAT_SIXTEENTH = 0x3d800000 };
enum { PIXEL_CENTRE = 0x88 }; // as a byte of SN_V3D_SAMPLE_POSITIONS

_Static_assert((int)SN_PORT_FLAT == (int)SN_V3D_FLAT &&
                   (int)SN_PORT_LINEAR == (int)SN_V3D_NO_PERSPECTIVE &&
                   (int)SN_PORT_CENTROID == (int)SN_V3D_CENTROID,
               "qualifiers become the flags of ports");

// SN_V3D_SLOTS for a built-in that is no varying.
static uint32_t varying_slot(struct sn_v3d_selector *s, struct sn_port port) {
  switch (port.location - SN_PORT_BUILT_IN) {
  case SN_BuiltInPrimitiveId:
    return SN_V3D_PRIMITIVE_SLOT;
  case SN_BuiltInPointCoord:
    return s->interface->key->no_points ? SN_V3D_SLOTS : SN_V3D_POINT_SLOT + port.component % 2;
  case SN_BuiltInClipDistance:
    return sn_v3d_slot_of(s, port);
  default:
    return port.location < SN_PORT_BUILT_IN ? sn_v3d_slot_of(s, port) : SN_V3D_SLOTS;
  }
}

void sn_v3d_note_fragment_input(struct sn_v3d_selector *s, struct sn_port port, sn_value v) {
  struct sn_v3d_interface *io = s->interface;
  uint32_t slot = varying_slot(s, port);
  if (slot == SN_V3D_SLOTS) {
    io->needs_coverage |= port.location == SN_PORT_BUILT_IN + SN_BuiltInSampleMask ||
                          port.location == SN_PORT_BUILT_IN + SN_BuiltInHelperInvocation;
    return;
  }
  uint8_t *states = io->inputs.states;
  if (slot == SN_V3D_PRIMITIVE_SLOT) {
    port.qualifiers = SN_PORT_LOCATED | SN_PORT_FLAT;
  } else if (slot < SN_V3D_LOCATION_SLOTS) { // a point's two coordinates come together
    port.qualifiers = SN_PORT_LOCATED;
    states[slot ^ 1] |= SN_PORT_LOCATED;
  }
  states[slot] |= port.qualifiers;
  for (uint32_t before = SN_V3D_DISTANCE_SLOTS; before < slot; before++) // distances have no gaps
    states[before] |= SN_PORT_LOCATED;
  if (sn_op(s->m, v) != SN_OP_LOAD && !(port.qualifiers & SN_PORT_FLAT)) {
    states[slot] |= SN_V3D_IS_MOVED;
    io->needs_coverage |=
        sn_op(s->m, v) == SN_OP_INTERPOLATE_AT_CENTROID || port.qualifiers & SN_PORT_CENTROID;
  }
}

// ---- The first block ----

static void read_varying(struct sn_v3d_selector *s, uint32_t slot) {
  struct sn_v3d_interface *io = s->interface;
  uint32_t state = io->inputs.states[slot];
  bool is_moved = state & SN_V3D_IS_MOVED;
  struct sn_v3d_port port = sn_v3d_port_at(slot);
  if (slot < SN_V3D_LOCATION_SLOTS)
    port.location = SN_V3D_BUILT_IN + (slot ? SN_BuiltInPointCoord : SN_BuiltInPrimitiveId);
  port.flags = state & SN_PORT_FLAT ? SN_V3D_FLAT
                                    : state & (SN_PORT_LINEAR | (is_moved ? 0 : SN_PORT_CENTROID));
  sn_marray_push(s->p, &s->out->inputs, port);

  struct sn_operand dsts[2] = {io->inputs.values[slot] = sn_new_temp(s->p, false, 1)};
  if (is_moved)
    dsts[1] = io->constant_terms[slot] = sn_new_temp(s->p, false, 1);
  bool takes_w = !is_moved && !(state & (SN_PORT_FLAT | SN_PORT_LINEAR));
  dsts[0].flags |= takes_w ? SN_EARLY_CLOBBER : 0;
  struct sn_minstr *instr =
      sn_append(s->p, SN_V3D_VARYING, dsts, 1 + is_moved,
                &io->payload[state & SN_PORT_CENTROID ? CENTROID_W : W], takes_w);
  instr->writes = SN_SHARED;
  instr->flags = is_moved               ? SN_V3D_IN_PARTS
                 : state & SN_PORT_FLAT ? SN_V3D_CONSTANT_TERM
                                        : SN_V3D_LINEAR;
}

static struct sn_operand where_shaded(struct sn_v3d_selector *s, uint32_t slot) {
  const struct sn_v3d_interface *io = s->interface;
  struct sn_operand value = io->inputs.values[slot];
  if (!(io->inputs.states[slot] & SN_V3D_IS_MOVED))
    return value;
  if (!(io->inputs.states[slot] & SN_PORT_LINEAR))
    value = sn_v3d_alu2(s, SN_V3D_FMUL, value, io->payload[W]);
  return sn_v3d_alu2(s, SN_V3D_FADD, value, io->constant_terms[slot]);
}

// A clipped lane goes on as a helper.
static void clip(struct sn_v3d_selector *s, uint32_t count) {
  struct sn_operand least = where_shaded(s, SN_V3D_DISTANCE_SLOTS);
  for (uint32_t i = 1; i < count; i++)
    least = sn_v3d_alu2(s, SN_V3D_FMIN, least, where_shaded(s, SN_V3D_DISTANCE_SLOTS + i));
  sn_v3d_discard(s, sn_v3d_test(SN_V3D_FLOAT_LESS, least, sn_immediate(0)));
}

void sn_v3d_begin_fragment(struct sn_v3d_selector *s) {
  struct sn_v3d_interface *io = s->interface;
  s->out->program.flags |= sn_tests_early(s->m, s->function) ? SN_V3D_EARLY_TESTS : 0;
  s->out->program.flags |= sn_shades_samples(s->m, s->entry_point) ? SN_V3D_PER_SAMPLE : 0;
  for (uint32_t i = 0; i < io->key->clip_distances; i++)
    io->inputs.states[SN_V3D_DISTANCE_SLOTS + i] |= SN_PORT_LOCATED;
  for (uint32_t slot = 0, count = 0; slot < SN_V3D_SLOTS; slot++) {
    if (!io->inputs.states[slot])
      continue;
    if (slot >= SN_V3D_LOCATION_SLOTS && ++count > SN_V3D_MOST_VARYINGS)
      sn_v3d_refuse(s, "V3D 4.2 has only %d components of varyings", SN_V3D_MOST_VARYINGS);
    read_varying(s, slot);
  }
  if (io->needs_coverage)
    io->coverage = sn_v3d_sample_flags(s);
  if (io->key->clip_distances)
    clip(s, io->key->clip_distances);
}

// ---- Interpolation at a place ----

// Where in its pixel the fragment is shaded.
static struct sn_operand sample_position(struct sn_v3d_selector *s, uint32_t axis) {
  struct sn_operand pixel = sn_v3d_alu0(s, axis ? SN_V3D_YCD : SN_V3D_XCD);
  pixel = sn_v3d_alu1(s, SN_V3D_ITOF, pixel);
  return sn_v3d_alu2(s, SN_V3D_FSUB, sn_v3d_alu0(s, axis ? SN_V3D_FYCD : SN_V3D_FXCD), pixel);
}

// The sample's byte of SN_V3D_SAMPLE_POSITIONS, with others above it.
static struct sn_operand position_byte(struct sn_v3d_selector *s, struct sn_operand sample) {
  return sn_v3d_alu2(s, SN_V3D_SHR, sn_v3d_parameter(s, SN_V3D_SAMPLE_POSITIONS, 0),
                     sn_v3d_shift(s, SN_V3D_SHL, sample, 3));
}

// That of the first covered sample, or the centre's if all four are covered or none is.
static struct sn_operand centroid_byte(struct sn_v3d_selector *s) {
  struct sn_operand covered = s->interface->coverage;
  struct sn_operand lowest =
      sn_v3d_alu2(s, SN_V3D_AND, covered, sn_v3d_alu1(s, SN_V3D_NEG, covered));
  struct sn_operand sample = sn_v3d_alu1(s, SN_V3D_NOT, sn_v3d_alu1(s, SN_V3D_CLZ, lowest));
  struct sn_operand byte = position_byte(s, sample); // only the sample's two low bits count
  struct sn_operand next = sn_v3d_add(s, covered, sn_immediate(1));
  return sn_v3d_choose(s, sn_v3d_test(SN_V3D_DISJOINT, next, sn_immediate(0xe)),
                       sn_immediate(PIXEL_CENTRE), byte);
}

// From where the fragment is shaded to where `v` wants its value. A load wants the centroid.
static void find_step(struct sn_v3d_selector *s, sn_value v, struct sn_operand step[2]) {
  sn_opcode op = sn_op(s->m, v);
  struct sn_operand byte = sn_v3d_undefined();
  if (op == SN_OP_INTERPOLATE_AT_SAMPLE)
    byte = position_byte(s, sn_v3d_get_src(s, v, 1));
  else if (op != SN_OP_INTERPOLATE_AT_OFFSET)
    byte = centroid_byte(s);
  for (uint32_t axis = 0; axis < 2; axis++) {
    struct sn_operand place;
    if (op == SN_OP_INTERPOLATE_AT_OFFSET) {
      place = sn_v3d_get(s, sn_src(s->m, v, 1), axis);
      place = sn_v3d_alu2(s, SN_V3D_FADD, place, sn_immediate(FLOAT_HALF));
    } else {
      place = sn_v3d_shift(s, SN_V3D_SHR, byte, 4 * axis);
      place = sn_v3d_alu1(s, SN_V3D_ITOF, sn_v3d_alu2(s, SN_V3D_AND, place, sn_immediate(0xf)));
      place = sn_v3d_alu2(s, SN_V3D_FMUL, place, sn_immediate(FLOAT_SIXTEENTH));
    }
    step[axis] = sn_v3d_alu2(s, SN_V3D_FSUB, place, sample_position(s, axis));
  }
}

static struct sn_operand carry(struct sn_v3d_selector *s, struct sn_operand linear,
                               const struct sn_operand step[2]) {
  struct sn_operand sum = linear;
  for (uint32_t axis = 0; axis < 2; axis++) {
    struct sn_operand slope = sn_v3d_alu1(s, axis ? SN_V3D_FDY : SN_V3D_FDX, linear);
    sum = sn_v3d_alu2(s, SN_V3D_FADD, sum, sn_v3d_alu2(s, SN_V3D_FMUL, slope, step[axis]));
  }
  return sum;
}

// Value numbering merges what the components have in common.
static struct sn_operand moved_value(struct sn_v3d_selector *s, uint32_t slot, sn_value v) {
  const struct sn_v3d_interface *io = s->interface;
  struct sn_operand step[2];
  find_step(s, v, step);
  struct sn_operand term = carry(s, io->inputs.values[slot], step);
  if (!(io->inputs.states[slot] & SN_PORT_LINEAR)) {
    struct sn_operand inverse_w = carry(s, sn_v3d_alu1(s, SN_V3D_RECIP, io->payload[W]), step);
    term = sn_v3d_alu2(s, SN_V3D_FMUL, term, sn_v3d_alu1(s, SN_V3D_RECIP, inverse_w));
  }
  return sn_v3d_alu2(s, SN_V3D_FADD, term, io->constant_terms[slot]);
}

// ---- Loads ----

static struct sn_operand frag_coord(struct sn_v3d_selector *s, uint32_t component) {
  if (component < 2)
    return sn_v3d_alu0(s, component ? SN_V3D_FYCD : SN_V3D_FXCD);
  if (component > 2)
    return sn_v3d_alu1(s, SN_V3D_RECIP, s->interface->payload[W]);
  s->interface->reads_depth = true;
  return s->interface->payload[DEPTH];
}

static struct sn_operand coverage(struct sn_v3d_selector *s) {
  return s->interface->needs_coverage ? s->interface->coverage : sn_v3d_sample_flags(s);
}

static struct sn_operand built_in(struct sn_v3d_selector *s, uint32_t which, uint32_t component) {
  switch (which) {
  case SN_BuiltInFragCoord:
    return frag_coord(s, component);
  case SN_BuiltInFrontFacing:
    return sn_v3d_add(s, sn_v3d_alu0(s, SN_V3D_REVF), sn_immediate(UINT32_MAX));
  case SN_BuiltInSampleId:
    s->out->program.flags |= SN_V3D_PER_SAMPLE;
    return sn_v3d_alu0(s, SN_V3D_SAMPID);
  case SN_BuiltInSamplePosition:
    s->out->program.flags |= SN_V3D_PER_SAMPLE;
    return sample_position(s, component);
  case SN_BuiltInSampleMask:
    return component ? sn_immediate(0) : coverage(s);
  case SN_BuiltInHelperInvocation:
    return sn_v3d_boolean(s, sn_v3d_test(SN_V3D_EQUAL, coverage(s), sn_immediate(0)));
  case SN_BuiltInLayer:      // no stage can write it
  case SN_BuiltInPointCoord: // the key says that this is no point
    return sn_immediate(0);
  default:
    sn_v3d_refuse_built_in(s, which);
  }
}

struct sn_operand sn_v3d_fragment_input(struct sn_v3d_selector *s, struct sn_port port,
                                        sn_value v) {
  uint32_t slot = varying_slot(s, port);
  if (slot == SN_V3D_SLOTS)
    return built_in(s, port.location - SN_PORT_BUILT_IN, port.component);
  uint32_t state = s->interface->inputs.states[slot];
  bool moves =
      state & SN_V3D_IS_MOVED && (sn_op(s->m, v) != SN_OP_LOAD || state & SN_PORT_CENTROID);
  struct sn_operand value = moves ? moved_value(s, slot, v) : where_shaded(s, slot);
  if (slot == SN_V3D_POINT_SLOT + 1)
    return sn_v3d_alu2(s, SN_V3D_FSUB, sn_immediate(FLOAT_ONE), value);
  return value;
}
