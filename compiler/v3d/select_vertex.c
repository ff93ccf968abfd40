// A vertex shader's words of the VPM. Inputs and outputs share them, so every load reads SN_SHARED,
// and the stores, which write it, all come at the end.
#include "compiler/v3d/fold.h"
#include "compiler/v3d/select_interface.h"

enum { MOST_ATTRIBUTES = 16, MOST_HEADER_WORDS = 7, FLOAT_ONE = 0x3f800000 };

// ---- Inputs ----

void sn_v3d_note_vertex_input(struct sn_v3d_selector *s, struct sn_port port) {
  uint8_t *states = s->interface->inputs.states;
  if (port.location == SN_PORT_BUILT_IN + SN_BuiltInInstanceIndex) {
    states[SN_V3D_INSTANCE_SLOT] = states[SN_V3D_BASE_INSTANCE_SLOT] = SN_PORT_LOCATED;
  } else if (port.location == SN_PORT_BUILT_IN + SN_BuiltInVertexIndex) {
    states[SN_V3D_VERTEX_SLOT] = SN_PORT_LOCATED;
  } else if (port.location < MOST_ATTRIBUTES) { // the fetch starts at the first component
    uint32_t slot = sn_v3d_slot_of(s, port);
    memset(states + slot - port.component, SN_PORT_LOCATED, port.component + 1);
  } else if (port.location < SN_PORT_BUILT_IN) {
    sn_v3d_refuse(s, "V3D 4.2 has only %d locations for attributes", MOST_ATTRIBUTES);
  }
}

void sn_v3d_begin_vertex(struct sn_v3d_selector *s) {
  static const uint16_t ids[] = {SN_BuiltInInstanceId, SN_BuiltInBaseInstance,
                                 SN_BuiltInVertexIndex};
  struct sn_v3d_slots *inputs = &s->interface->inputs;
  for (uint32_t slot = 0; slot < SN_V3D_LOCATION_SLOTS + 4 * MOST_ATTRIBUTES; slot++) {
    if (!inputs->states[slot])
      continue;
    struct sn_v3d_port port = sn_v3d_port_at(slot);
    if (slot < SN_COUNT(ids))
      port = (struct sn_v3d_port){.location = SN_V3D_BUILT_IN + ids[slot]};
    inputs->values[slot] = sn_immediate(s->out->inputs.count);
    sn_marray_push(s->p, &s->out->inputs, port);
  }
}

static struct sn_operand load_word(struct sn_v3d_selector *s, uint32_t slot) {
  struct sn_operand word = sn_new_temp(s->p, false, 1);
  sn_append(s->p, SN_V3D_LDVPM, &word, 1, &s->interface->inputs.values[slot], 1)->reads = SN_SHARED;
  return word;
}

struct sn_operand sn_v3d_vertex_input(struct sn_v3d_selector *s, struct sn_port port) {
  if (port.location < SN_PORT_BUILT_IN)
    return load_word(s, sn_v3d_slot_of(s, port));
  if (port.location == SN_PORT_BUILT_IN + SN_BuiltInVertexIndex)
    return load_word(s, SN_V3D_VERTEX_SLOT);
  if (port.location != SN_PORT_BUILT_IN + SN_BuiltInInstanceIndex)
    sn_v3d_refuse_built_in(s, port.location - SN_PORT_BUILT_IN);
  struct sn_operand instance = load_word(s, SN_V3D_INSTANCE_SLOT);
  return sn_v3d_add(s, instance, load_word(s, SN_V3D_BASE_INSTANCE_SLOT));
}

// ---- Outputs ----

uint32_t sn_v3d_vertex_output_slot(struct sn_v3d_selector *s, struct sn_port port) {
  if (port.location == SN_PORT_BUILT_IN + SN_BuiltInPosition)
    return SN_V3D_POSITION_SLOT + port.component % 4;
  if (port.location == SN_PORT_BUILT_IN + SN_BuiltInPointSize)
    return s->interface->key->no_points ? SN_V3D_SLOTS : SN_V3D_POINT_SIZE_SLOT;
  return sn_v3d_slot_of(s, port);
}

// The column as it is to be left. Its ports are the program's outputs.
struct column {
  struct sn_operand words[MOST_HEADER_WORDS + SN_V3D_MOST_VARYINGS];
};

static void add_word(struct sn_v3d_selector *s, struct column *column, struct sn_v3d_port port,
                     struct sn_operand word) {
  column->words[s->out->outputs.count] = word;
  sn_marray_push(s->p, &s->out->outputs, port);
}

static struct sn_operand output_or(struct sn_v3d_selector *s, uint32_t slot, uint32_t otherwise) {
  const struct sn_v3d_slots *outputs = &s->interface->outputs;
  return outputs->states[slot] ? outputs->values[slot] : sn_immediate(otherwise);
}

// The scales are finite, and a vertex whose 1 / w is not is clipped.
static struct sn_operand product(struct sn_v3d_selector *s, struct sn_operand a,
                                 struct sn_operand b) {
  if (sn_v3d_is_immediate(a, 0) || sn_v3d_is_immediate(b, FLOAT_ONE))
    return a;
  return sn_v3d_is_immediate(a, FLOAT_ONE) ? b : sn_v3d_alu2(s, SN_V3D_FMUL, a, b);
}

// The hardware rounds x and y again, to 64ths of a pixel, so a first rounding must be downwards.
static struct sn_operand on_screen(struct sn_v3d_selector *s, uint32_t axis,
                                   struct sn_operand inverse_w) {
  struct sn_operand scaled = product(s, output_or(s, SN_V3D_POSITION_SLOT + axis, 0),
                                     sn_v3d_parameter(s, SN_V3D_VIEWPORT_SCALE, axis));
  scaled = product(s, scaled, inverse_w);
  if (axis < 2)
    return sn_v3d_alu1(s, SN_V3D_FTOIZ, sn_v3d_alu1(s, SN_V3D_FFLOOR, scaled));
  struct sn_operand offset = sn_v3d_parameter(s, SN_V3D_VIEWPORT_Z_OFFSET, 0);
  return sn_v3d_is_immediate(scaled, 0) ? offset : sn_v3d_alu2(s, SN_V3D_FADD, scaled, offset);
}

static void add_header(struct sn_v3d_selector *s, struct column *column, bool is_coordinate) {
  struct sn_operand w = output_or(s, SN_V3D_POSITION_SLOT + 3, FLOAT_ONE);
  for (uint32_t i = 0; is_coordinate && i < 4; i++) {
    add_word(s, column, (struct sn_v3d_port){SN_V3D_BUILT_IN + SN_BuiltInPosition, i, 0},
             i == 3 ? w : output_or(s, SN_V3D_POSITION_SLOT + i, 0));
  }
  struct sn_operand inverse_w =
      sn_v3d_is_immediate(w, FLOAT_ONE) ? w : sn_v3d_alu1(s, SN_V3D_RECIP, w);
  for (uint32_t i = 0; i < (is_coordinate ? 2 : 4); i++) {
    add_word(s, column, (struct sn_v3d_port){SN_V3D_SCREEN_POSITION, i, 0},
             i == 3 ? inverse_w : on_screen(s, i, inverse_w));
  }
  if (!s->interface->outputs.states[SN_V3D_POINT_SIZE_SLOT])
    return;
  struct sn_operand size = s->interface->outputs.values[SN_V3D_POINT_SIZE_SLOT];
  if (size.kind != SN_OPERAND_IMMEDIATE || (int32_t)size.value < FLOAT_ONE)
    size = sn_v3d_alu2(s, SN_V3D_FMAX, size, sn_immediate(FLOAT_ONE));
  add_word(s, column, (struct sn_v3d_port){SN_V3D_BUILT_IN + SN_BuiltInPointSize, 0, 0}, size);
}

// Does the key leave so few components live that it must be the next stage's whole list?
static bool lists_varyings(const sinter_key *key) {
  uint32_t live = 0;
  for (uint32_t location = 0; location < SN_PORT_LOCATIONS; location++) {
    if ((live += __builtin_popcount(~key->dead_varyings[location] & 0xf)) > SN_V3D_MOST_VARYINGS)
      return false;
  }
  return true;
}

static void add_varyings(struct sn_v3d_selector *s, struct column *column) {
  const sinter_key *key = s->interface->key;
  const uint8_t *states = s->interface->outputs.states;
  uint32_t end = SN_V3D_SLOTS;
  while (end - SN_V3D_DISTANCE_SLOTS > key->clip_distances && !states[end - 1])
    end--;
  bool is_listed = lists_varyings(key);
  for (uint32_t slot = SN_V3D_LOCATION_SLOTS, count = 0; slot < end; slot++) {
    struct sn_v3d_port port = sn_v3d_port_at(slot);
    if (slot < SN_V3D_DISTANCE_SLOTS &&
        (!(is_listed || states[slot]) || key->dead_varyings[port.location] >> port.component & 1))
      continue;
    if (++count > SN_V3D_MOST_VARYINGS)
      sn_v3d_refuse(s, "V3D 4.2 has only %d components of varyings", SN_V3D_MOST_VARYINGS);
    add_word(s, column, port, output_or(s, slot, 0));
  }
}

// Stores keep their order from here on, so they take that in which their values are made.
static void store_column(struct sn_v3d_selector *s, const struct column *column) {
  uint8_t order[SN_COUNT(column->words)];
  uint32_t ages[SN_COUNT(column->words)];
  for (uint32_t i = 0; i < s->out->outputs.count; i++) {
    ages[i] = sn_is_temp(column->words[i]) ? column->words[i].value : 0;
    uint32_t place = i;
    for (; place && ages[order[place - 1]] > ages[i]; place--)
      order[place] = order[place - 1];
    order[place] = i;
  }
  for (uint32_t i = 0; i < s->out->outputs.count; i++) {
    struct sn_operand srcs[] = {sn_immediate(order[i]), column->words[order[i]]};
    sn_append(s->p, SN_V3D_STVPM, NULL, 0, srcs, 2)->writes = SN_SHARED;
  }
  sn_append(s->p, SN_V3D_VPMWT, NULL, 0, NULL, 0)->writes = SN_SHARED;
}

void sn_v3d_end_vertex(struct sn_v3d_selector *s) {
  bool is_coordinate = s->out->program.flags & SN_V3D_IS_COORDINATE;
  struct column column;
  add_header(s, &column, is_coordinate);
  if (!is_coordinate)
    add_varyings(s, &column);
  store_column(s, &column);
}
