// A shader's inputs and outputs, and the registers that the hardware fills before it starts.
//
// SN_MOP_INPUTS begins empty. Attributes and system values get a temporary when they are first
// asked for, and their registers at the end, so those that nothing reads cost none.
#include "compiler/a6xx/select_stages.h"
#include "compiler/analysis/memory.h"
#include "compiler/base/float16.h"

enum { MAX_DISTANCES = 8, MAX_VECTORS = 2 * SN_PORT_LOCATIONS };
enum { MAX_PREFETCHES = 4 };

_Static_assert((int)SN_A6XX_BUILT_IN == (int)SN_PORT_BUILT_IN,
               "ports go into the tables as they are");

// Four components of a location, from a multiple of four.
struct vector {
  struct sn_port port;
  uint32_t used;
  struct sn_operand parts[4];
  struct sn_operand halves[4]; // of a colour: the same numbers in 16 bits, where they are at hand
};

struct vectors {
  struct vector items[MAX_VECTORS];
  uint32_t count;
};

struct sn_interface {
  struct sn_port_finder ports;
  struct vectors inputs; // varying vector i has the slots from 4 * i
  struct vectors outputs;
  struct sn_operand system_values[SN_A6XX_SYSTEM_VALUE_COUNT][4];
  struct sn_operand prefetched[MAX_PREFETCHES];
  struct sn_words pixel_slots; // by temporary: one more than sn_pixel_slot_of
  bool has_workgroup_id;
  bool has_hoisted; // the varyings that later blocks load
  sn_block entry;
};

static bool is_fragment(const struct sn_selector *s) {
  return s->out->program.stage == SN_ExecutionModelFragment;
}

// ---- From a pointer to its port ----

static struct sn_port port_of(struct sn_selector *s, sn_value pointer) {
  return sn_constant_port(&s->interface->ports, pointer);
}

struct sn_port sn_locate_port(struct sn_selector *s, sn_value pointer, sn_value skipped) {
  return sn_find_port(&s->interface->ports, pointer, skipped);
}

static struct vector *vector_of(struct sn_selector *s, struct vectors *all, struct sn_port port) {
  if (port.component >= (port.location < SN_A6XX_BUILT_IN ? 4 : MAX_DISTANCES))
    sn_refuse(s, "the Adreno 630 has no component %u of an input or output", port.component);
  port.component &= ~3U;
  for (struct vector *vector = all->items; vector < all->items + all->count; vector++) {
    if (vector->port.location == port.location && vector->port.component == port.component &&
        vector->port.index == port.index)
      return vector;
  }
  if (all->count == (all == &s->interface->inputs ? SN_PORT_LOCATIONS : MAX_VECTORS))
    sn_refuse(s, "the shader has more inputs or outputs than the Adreno 630 can pass");
  all->items[all->count] = (struct vector){.port = port};
  return &all->items[all->count++];
}

// ---- System values ----

static bool is_barycentric(uint32_t kind) {
  return kind >= SN_A6XX_IJ_PIXEL && kind <= SN_A6XX_IJ_LINEAR_SAMPLE;
}

struct sn_operand sn_barycentrics(struct sn_selector *s, enum sn_a6xx_system_value_kind kind) {
  struct sn_operand *pair = s->interface->system_values[kind];
  if (!sn_is_temp(*pair))
    *pair = sn_new_temp(s->p, false, 2);
  return *pair;
}

static struct sn_operand workgroup_id(struct sn_selector *s, uint32_t component) {
  struct sn_operand shared = sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_R48, false);
  struct sn_operand id = sn_new_temp(s->p, false, 1);
  struct sn_minstr *move = sn_append(s->p, SN_A6XX_MOV, &id, 1, &shared, 1);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_TYPE, SN_A6XX_U32);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_SOURCE_TYPE, SN_A6XX_U32);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_ELEMENT, component);
  s->interface->has_workgroup_id = true;
  return id;
}

struct sn_operand sn_system_value(struct sn_selector *s, enum sn_a6xx_system_value_kind kind,
                                  uint32_t component) {
  if (kind == SN_A6XX_WORKGROUP_ID)
    return workgroup_id(s, component);
  if (is_barycentric(kind)) {
    struct sn_operand pair[2];
    sn_split(s, sn_barycentrics(s, kind), pair);
    return pair[component];
  }
  struct sn_operand *parts = s->interface->system_values[kind];
  if (sn_is_temp(parts[0]))
    return parts[component];
  uint32_t count = kind == SN_A6XX_FRAG_COORD ? 4 : 1 + 2 * (kind == SN_A6XX_LOCAL_ID);
  count += kind == SN_A6XX_TESS_COORD;
  for (uint32_t i = 0; i < count; i++)
    parts[i] = sn_new_temp(s->p, kind == SN_A6XX_FRONT_FACE || kind == SN_A6XX_SAMPLE_ID, 1);
  return parts[component];
}

// ---- Inputs ----

static struct sn_operand attribute(struct sn_selector *s, struct sn_port port) {
  struct vector *vector = vector_of(s, &s->interface->inputs, port);
  if (!(vector->used >> port.component & 1))
    vector->parts[port.component] = sn_new_temp(s->p, false, 1);
  vector->used |= 1U << port.component;
  return vector->parts[port.component];
}

static uint32_t varying_slot(struct sn_selector *s, struct sn_port port) {
  struct vector *vector = vector_of(s, &s->interface->inputs, port);
  uint32_t slot = 4 * (uint32_t)(vector - s->interface->inputs.items) + port.component % 4;
  if (!(vector->used >> slot % 4 & 1)) {
    sn_marray_push(s->p, &s->out->inputs,
                   (struct sn_a6xx_input){port.location, port.component, slot,
                                          (port.qualifiers & SN_PORT_FLAT) != 0});
  }
  vector->used |= 1U << slot % 4;
  return slot;
}

// Some built-ins reach a fragment shader as varyings; those that are integers are flat.
static bool is_varying(const struct sn_selector *s, struct sn_port *port) {
  switch (port->location - SN_A6XX_BUILT_IN) {
  case SN_BuiltInPrimitiveId:
  case SN_BuiltInLayer:
  case SN_BuiltInViewportIndex:
  case SN_BuiltInViewIndex:
    port->qualifiers |= SN_PORT_FLAT;
    return is_fragment(s);
  case SN_BuiltInPointCoord:
  case SN_BuiltInClipDistance:
  case SN_BuiltInCullDistance:
    return is_fragment(s);
  default:
    return port->location < SN_A6XX_BUILT_IN && is_fragment(s);
  }
}

static struct sn_operand barycentrics_for(struct sn_selector *s, sn_value v, uint32_t qualifiers) {
  if (sn_op(s->m, v) != SN_OP_LOAD)
    return sn_barycentrics_at(s, v, qualifiers & SN_PORT_LINEAR);
  uint32_t kind = qualifiers & SN_PORT_CENTROID ? SN_A6XX_IJ_CENTROID : SN_A6XX_IJ_PIXEL;
  if (qualifiers & SN_PORT_PER_SAMPLE)
    kind = SN_A6XX_IJ_SAMPLE;
  return sn_barycentrics(
      s, kind + (qualifiers & SN_PORT_LINEAR ? SN_A6XX_IJ_LINEAR_PIXEL - SN_A6XX_IJ_PIXEL : 0));
}

// Without barycentrics, it is flat.
static struct sn_operand read_varying(struct sn_selector *s, struct sn_port port,
                                      struct sn_operand barycentrics) {
  struct sn_operand srcs[] = {sn_immediate(varying_slot(s, port)), barycentrics};
  struct sn_operand result = sn_new_temp(s->p, false, 1);
  if (sn_is_absent(barycentrics))
    sn_a6xx_set_field(sn_append(s->p, SN_A6XX_LDLV, &result, 1, srcs, 1), SN_A6XX_FIELD_TYPE,
                      SN_A6XX_U32);
  else
    sn_append(s->p, SN_A6XX_BARY_F, &result, 1, srcs, 2);
  if (sn_is_temp(barycentrics) &&
      barycentrics.value == s->interface->system_values[SN_A6XX_IJ_PIXEL][0].value)
    *sn_entry(s->m->env, &s->interface->pixel_slots, result.value) = srcs[0].value + 1;
  return result;
}

uint32_t sn_pixel_slot_of(struct sn_selector *s, struct sn_operand operand) {
  const struct sn_words *slots = &s->interface->pixel_slots;
  bool is_plain = sn_is_temp(operand) && !operand.flags && operand.value < slots->capacity;
  return is_plain && slots->items[operand.value] ? slots->items[operand.value] - 1 : SN_NO_INDEX;
}

struct sn_operand sn_fragment_layer(struct sn_selector *s) {
  struct sn_port port = {.location = SN_A6XX_BUILT_IN + SN_BuiltInLayer,
                         .qualifiers = SN_PORT_FLAT};
  return read_varying(s, port, sn_absent());
}

// A wave does not start until its prefetches are issued, which a short shader has too little work
// to make up for.
static uint32_t most_prefetches(const struct sn_selector *s) {
  enum { SHORT = 50, MEDIUM = 70 };
  uint32_t length = 0;
  sn_for_blocks (s->m, block, s->function)
    sn_for_instrs (s->m, v, block)
      if (++length == MEDIUM)
        return MAX_PREFETCHES;
  return length < SHORT ? 2 : 3;
}

bool sn_add_prefetch(struct sn_selector *s, struct sn_a6xx_prefetch prefetch,
                     struct sn_operand result) {
  uint32_t count = s->out->prefetches.count;
  if (count >= most_prefetches(s))
    return false;
  s->interface->prefetched[count] = result;
  sn_marray_push(s->p, &s->out->prefetches, prefetch);
  return true;
}

void sn_load_input(struct sn_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  struct sn_port first = port_of(s, sn_src_value(m, v, 0));
  bool varies = is_varying(s, &first);
  if (varies && s->interface->has_hoisted && sn_op(m, v) == SN_OP_LOAD &&
      sn_block_of(m, v) != s->interface->entry)
    return;
  if (sn_shape_bits(sn_shape_of(m, v)) == 16)
    sn_refuse(s, "the Adreno 630 has no 16-bit storage");
  if (first.qualifiers & SN_PORT_PER_SAMPLE)
    s->out->program.flags |= SN_A6XX_PER_SAMPLE;
  struct sn_operand barycentrics = sn_absent();
  if (varies && !(first.qualifiers & SN_PORT_FLAT))
    barycentrics = barycentrics_for(s, v, first.qualifiers);
  for (uint32_t used = sn_used_parts(m, v); used; used &= used - 1) {
    uint32_t i = __builtin_ctz(used);
    struct sn_port port = first;
    port.component += i;
    if (varies)
      sn_define(s, v, i, read_varying(s, port, barycentrics));
    else if (port.location < SN_A6XX_BUILT_IN)
      sn_define(s, v, i, attribute(s, port));
    else
      sn_define(s, v, i, sn_built_in(s, port.location - SN_A6XX_BUILT_IN, port.component));
  }
}

// The last read of a varying frees their storage for the next wave, and every lane must run it. So
// all are read in the first block. Interpolation at an offset may stand in any branch, so its
// derivatives are taken there too.
static void hoist_varyings(struct sn_selector *s) {
  const struct sn_module *m = s->m;
  for (sn_block block = s->interface->entry; (block = sn_next_block(m, block));) {
    sn_for_instrs (m, v, block) {
      if (sn_op(m, v) == SN_OP_INTERPOLATE_AT_OFFSET || sn_op(m, v) == SN_OP_INTERPOLATE_AT_SAMPLE)
        sn_barycentric_plane(s, port_of(s, sn_src_value(m, v, 0)).qualifiers & SN_PORT_LINEAR);
      if (sn_op(m, v) != SN_OP_LOAD || !sn_components(m, v) ||
          sn_class_of(m, sn_src_value(m, v, 0)) != SN_StorageClassInput)
        continue;
      struct sn_port port = port_of(s, sn_src_value(m, v, 0));
      if (is_varying(s, &port))
        sn_load_input(s, v);
    }
  }
  s->interface->has_hoisted = true;
}

void sn_select_inputs(struct sn_selector *s) {
  s->interface = sn_scratch(s->m->env, struct sn_interface, 1);
  s->interface->ports = (struct sn_port_finder){s->m, "the Adreno 630", s->resources->type_vectors};
  s->interface->inputs.count = s->interface->outputs.count = 0;
  memset(s->interface->system_values, 0, sizeof s->interface->system_values);
  s->interface->pixel_slots = (struct sn_words){0};
  s->interface->has_workgroup_id = s->interface->has_hoisted = false;
  s->interface->entry = sn_entry_block(s->m, s->function);
  sn_read_execution_modes(s);
  sn_append(s->p, SN_MOP_INPUTS, NULL, 0, NULL, 0);
  if (is_fragment(s))
    hoist_varyings(s);
  else if (s->out->program.stage == SN_ExecutionModelGLCompute)
    sn_zero_shared_memory(s);
  else if (sn_reads_primitives(s->out->program.stage) || sn_a6xx_chains(&s->out->program))
    sn_begin_stage(s);
}

// ---- Registers for the inputs ----

// Adds a destination to SN_MOP_INPUTS, whose operands are the last.
static void place_input(struct sn_selector *s, struct sn_operand temp, uint32_t unit) {
  temp.reg = unit;
  sn_marray_push(s->p, &s->p->operands, temp);
  s->p->instrs.items[0].num_dsts++;
}

static uint32_t place_system_value(struct sn_selector *s, uint32_t kind, uint32_t unit) {
  const struct sn_operand *parts = s->interface->system_values[kind];
  if (!sn_is_temp(parts[0]))
    return unit;
  uint32_t reg = sn_is_half(parts[0]) ? unit | SN_A6XX_HALF_REGISTER : unit / 2;
  sn_marray_push(s->p, &s->out->system_values, (struct sn_a6xx_system_value){kind, reg});
  for (uint32_t i = 0; i < 4 && sn_is_temp(parts[i]); i++) {
    place_input(s, parts[i], unit);
    unit += sn_operand_units(parts[i]);
  }
  return (unit + 1) & ~1U;
}

// The fetch writes an attribute from its first component to the last that is used.
static uint32_t place_attribute(struct sn_selector *s, const struct vector *vector, uint32_t unit) {
  for (uint32_t i = 0; vector->used >> i; i++, unit += 2) {
    if (!(vector->used >> i & 1))
      continue;
    place_input(s, vector->parts[i], unit);
    sn_marray_push(s->p, &s->out->inputs,
                   (struct sn_a6xx_input){vector->port.location, i, unit / 2, false});
  }
  return unit;
}

static void place_inputs(struct sn_selector *s) {
  const struct sn_interface *interface = s->interface;
  s->p->instrs.items[0].operands = s->p->operands.count;
  uint32_t first[SN_A6XX_MOST_HEADER_VALUES] = {SN_A6XX_IJ_PIXEL}; // from r0.x on
  uint32_t unit = 0;
  uint32_t placed = 0;
  for (uint32_t i = 0, count = sn_header_values(s, first); i < SN_MAX(count, 1); i++) {
    unit = place_system_value(s, first[i], unit);
    placed |= 1U << first[i];
  }
  for (uint32_t kind = 0; kind < SN_A6XX_SYSTEM_VALUE_COUNT; kind++)
    unit = placed >> kind & 1 ? unit : place_system_value(s, kind, unit);
  for (uint32_t i = 0; !is_fragment(s) && i < interface->inputs.count; i++)
    unit = place_attribute(s, &interface->inputs.items[i], unit);
  for (uint32_t i = 0; i < s->out->prefetches.count; i++) {
    struct sn_operand result = interface->prefetched[i];
    s->out->prefetches.items[i].reg = sn_is_half(result) ? unit | SN_A6XX_HALF_REGISTER : unit / 2;
    place_input(s, result, unit);
    unit = (unit + sn_operand_units(result) + 1) & ~1U;
  }
  if (interface->has_workgroup_id)
    sn_marray_push(s->p, &s->out->system_values,
                   (struct sn_a6xx_system_value){SN_A6XX_WORKGROUP_ID, 4 * 48});
}

// ---- Outputs ----

static void check_built_in_output(struct sn_selector *s, uint32_t built_in) {
  switch (built_in) {
  case SN_BuiltInPosition:
  case SN_BuiltInPointSize:
  case SN_BuiltInClipDistance:
  case SN_BuiltInCullDistance:
  case SN_BuiltInLayer:
  case SN_BuiltInViewportIndex:
  case SN_BuiltInFragDepth:
  case SN_BuiltInSampleMask:
  case SN_BuiltInFragStencilRefEXT:
    return;
  case SN_BuiltInPrimitiveId:
  case SN_BUILT_IN_VERTEX_FLAGS:
    if (s->out->program.stage == SN_ExecutionModelGeometry)
      return;
    sn_refuse_built_in(s, built_in);
  default:
    sn_refuse_built_in(s, built_in);
  }
}

// No components, unless the float is a widened half or a constant that a half holds exactly.
static struct sn_operand exact_half(struct sn_selector *s, sn_ref ref, uint32_t component) {
  const struct sn_module *m = s->m;
  if (sn_op(m, ref.value) == SN_OP_VEC) {
    ref = sn_src(m, ref.value, sn_ref_lane(ref, component));
    component = 0;
  }
  if (sn_op(m, ref.value) == SN_OP_FCONVERT)
    return sn_get_src(s, ref.value, 0);
  struct sn_operand full = sn_get(s, ref, component);
  if (full.kind != SN_OPERAND_IMMEDIATE || !sn_shape_is_float(sn_ref_shape(m, ref)))
    return (struct sn_operand){0};
  double number = sn_float_from_bits(full.value, SN_SHAPE_F32);
  uint16_t half = sn_half_from_double(number);
  return sn_half_to_double(half) == number ? sn_make_operand(SN_OPERAND_IMMEDIATE, half, true)
                                           : (struct sn_operand){0};
}

void sn_store_output(struct sn_selector *s, sn_value store) {
  struct sn_port port = port_of(s, sn_src_value(s->m, store, 0));
  sn_ref value = sn_src(s->m, store, 1);
  if (port.location >= SN_A6XX_BUILT_IN)
    check_built_in_output(s, port.location - SN_A6XX_BUILT_IN);
  for (uint32_t i = 0; i < sn_ref_components(s->m, value); i++, port.component++) {
    struct sn_operand part = sn_get(s, value, i);
    if (sn_is_absent(part))
      continue;
    struct vector *vector = vector_of(s, &s->interface->outputs, port);
    vector->parts[port.component % 4] = part;
    if (is_fragment(s) && port.location < SN_A6XX_BUILT_IN)
      vector->halves[port.component % 4] = exact_half(s, value, i);
    vector->used |= 1U << port.component % 4;
  }
}

// The hardware widens a colour that lies in half registers. Constants alone gain nothing by that.
static bool is_half_colour(const struct vector *vector) {
  bool saves = false;
  for (uint32_t used = vector->used; used; used &= used - 1) {
    struct sn_operand half = vector->halves[__builtin_ctz(used)];
    if (!sn_is_half(half))
      return false;
    saves |= sn_is_temp(half);
  }
  return saves;
}

static struct sn_operand gather_output(struct sn_selector *s, struct vector *vector,
                                       uint32_t source) {
  bool half = is_half_colour(vector);
  struct sn_operand *parts = half ? vector->halves : vector->parts;
  uint32_t count = 0;
  for (; vector->used >> count; count++) {
    if (vector->used >> count & 1)
      sn_marray_push(s->p, &s->out->outputs,
                     (struct sn_a6xx_output){vector->port.location, vector->port.component + count,
                                             16 * source + count, vector->port.index});
    else
      parts[count] = sn_make_operand(SN_OPERAND_UNDEFINED, 0, half);
  }
  return sn_collect(s, parts, count);
}

void sn_select_outputs(struct sn_selector *s) {
  struct vectors *outputs = &s->interface->outputs;
  struct sn_operand srcs[MAX_VECTORS];
  for (uint32_t i = 0; i < outputs->count; i++)
    srcs[i] = gather_output(s, &outputs->items[i], i);
  uint32_t count = s->links ? sn_end_stage(s, srcs, outputs->count) : outputs->count;
  place_inputs(s);
  sn_append(s->p, SN_MOP_END, NULL, 0, srcs, count);
}
