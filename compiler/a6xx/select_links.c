// Inputs and outputs that pass between stages through memory: local memory into a control or
// geometry shader, and a patch's two records in global memory into an evaluation shader.
//
// Each access becomes a `struct link`, whose indices may be known only at run time. What it could
// reach is a set of slots and a set of components, from which the layout and the tables are made.
#include "compiler/a6xx/select_stages.h"
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"

enum { SLOT_BYTES = 16, MAX_DISTANCES = 8, LEVEL_COPY_WORDS = 8 };

enum link_kind { PER_VERTEX, PER_PATCH, LEVEL, LINK_KINDS, UNLINKED = LINK_KINDS };

// With every index that is not constant taken as 0.
struct link {
  enum link_kind kind;
  sn_value pointer;
  sn_value vertex; // the step that picks one, or none
  uint32_t slot;   // for a Patch variable its location, and for a level 0
  uint32_t component;
  bool is_packed; // a built-in, whose elements are components and may run into the next slot
};

struct reach {
  uint64_t slots;
  uint32_t components;
};

struct sn_links {
  uint8_t inputs[LINK_KINDS][SN_A6XX_SLOT_COUNT]; // the components that are accessed
  uint8_t outputs[LINK_KINDS][SN_A6XX_SLOT_COUNT];
  uint64_t output_slots;
  uint32_t first_slot; // its place, after the Patch variables
  bool reads_levels;   // so it keeps a copy of them, after the slots
  // Where this invocation's records start: in bytes of local memory, and in words of global.
  struct sn_operand local_input;
  struct sn_operand local_output;
  struct sn_operand patch;
  struct sn_operand factors;
};

static bool is_evaluation(const struct sn_selector *s) {
  return s->out->program.stage == SN_ExecutionModelTessellationEvaluation;
}

static bool is_linked(const struct sn_selector *s, sn_value pointer) {
  uint32_t class = sn_class_of(s->m, pointer);
  if (class == SN_StorageClassInput)
    return sn_reads_primitives(s->out->program.stage);
  return class == SN_StorageClassOutput && (sn_is_control(s) || sn_a6xx_chains(&s->out->program));
}

// ---- From a pointer to its link ----

static const struct built_in_slot {
  uint8_t built_in;
  uint8_t kind;
  uint8_t slot;
  uint8_t first; // component
  uint8_t count;
} built_in_slots[] = {
    {SN_BuiltInPosition, PER_VERTEX, SN_A6XX_SLOT_POSITION, 0, 4},
    {SN_BuiltInPointSize, PER_VERTEX, SN_A6XX_SLOT_POINT_SIZE, 0, 1},
    {SN_BuiltInClipDistance, PER_VERTEX, SN_A6XX_SLOT_CLIP_DISTANCES, 0, MAX_DISTANCES},
    {SN_BuiltInCullDistance, PER_VERTEX, SN_A6XX_SLOT_CULL_DISTANCES, 0, MAX_DISTANCES},
    {SN_BuiltInTessLevelOuter, LEVEL, 0, 0, SN_A6XX_OUTER_LEVELS},
    {SN_BuiltInTessLevelInner, LEVEL, 0, SN_A6XX_OUTER_LEVELS, 2},
};

static const struct built_in_slot *slot_of(uint32_t built_in) {
  for (size_t i = 0; i < SN_COUNT(built_in_slots); i++)
    if (built_in_slots[i].built_in == built_in)
      return &built_in_slots[i];
  return NULL;
}

// A block may carry the decoration on its members alone.
static bool is_per_patch(const struct sn_module *m, sn_value variable) {
  const uint32_t *built_in = sn_decoration(m, variable, SN_DecorationBuiltIn);
  if (built_in)
    return !slot_of(*built_in) || slot_of(*built_in)->kind == LEVEL;
  sn_type type = sn_pointee_of(m, variable);
  while (sn_op(m, type) == SN_OP_TYPE_ARRAY)
    type = sn_element_type(m, type, 0);
  return sn_decoration(m, variable, SN_DecorationPatch) ||
         sn_member_decoration(m, type, 0, SN_DecorationPatch);
}

static sn_value vertex_step(struct sn_selector *s, sn_value step, sn_value variable) {
  while (step && sn_deref_parent(s->m, step) != variable)
    step = sn_deref_parent(s->m, step);
  if (!step || sn_op(s->m, sn_pointee_of(s->m, variable)) != SN_OP_TYPE_ARRAY)
    sn_refuse(s, "a per-vertex input or output is not an array");
  return step;
}

static struct link link_of(struct sn_selector *s, sn_value pointer) {
  sn_value variable = sn_variable_of(s, pointer);
  bool has_vertices = sn_is_control(s) || sn_class_of(s->m, pointer) == SN_StorageClassInput;
  struct link link = {.kind = PER_VERTEX, .pointer = pointer};
  if (has_vertices && is_per_patch(s->m, variable))
    link.kind = PER_PATCH;
  else if (has_vertices)
    link.vertex = vertex_step(s, pointer, variable);
  struct sn_port port = sn_locate_port(s, pointer, link.vertex);
  link.slot = port.location;
  link.component = port.component;
  if (link.slot < SN_A6XX_BUILT_IN)
    return link;
  const struct built_in_slot *known = slot_of(link.slot - SN_A6XX_BUILT_IN);
  if (!known)
    return (struct link){.kind = UNLINKED, .slot = link.slot - SN_A6XX_BUILT_IN};
  if (link.component >= known->count)
    sn_refuse(s, "the Adreno 630 has no component %u of this built-in", link.component);
  return (struct link){
      known->kind, pointer, link.vertex, known->slot, known->first + link.component, true};
}

// The slots that one step of an index passes over; 0 if it passes over a component.
static uint32_t slots_in_step(struct sn_selector *s, const struct link *link, sn_value step) {
  sn_type outer = sn_pointee_of(s->m, sn_deref_parent(s->m, step));
  bool is_component = link->is_packed || sn_components(s->m, outer);
  return is_component ? 0 : sn_vectors_in(s, sn_pointee_of(s->m, step));
}

#define FOR_EACH_INDEX(m, step, link)                                                              \
  for (sn_value step = (link)->pointer; sn_deref_parent(m, step);                                  \
       (step) = sn_deref_parent(m, step))                                                          \
    if (sn_op(m, step) == SN_OP_DEREF_ARRAY && (step) != (link)->vertex)

// The set, once for each of `count` elements.
static uint64_t spread(struct sn_selector *s, uint64_t set, uint32_t count, uint32_t stride,
                       uint32_t limit) {
  if (!count || (count - 1ULL) * stride >= limit || set >> (limit - (count - 1) * stride))
    sn_refuse(s, "an input or output has more locations or components than the Adreno 630");
  uint64_t all = 0;
  for (uint32_t i = 0; i < count; i++)
    all |= set << i * stride;
  return all;
}

// What the `used` components of an access could reach. With `whole_arrays`, constant indices into
// arrays count as unknown too.
static struct reach reach_of(struct sn_selector *s, const struct link *link, uint32_t used,
                             bool whole_arrays) {
  const struct sn_module *m = s->m;
  uint32_t limit = link->kind == LEVEL ? SN_A6XX_LEVELS : link->is_packed ? MAX_DISTANCES : 4;
  struct reach reach = {1ULL << link->slot, used << SN_MIN(link->component, limit)};
  reach.components = (uint32_t)spread(s, reach.components, 1, 1, limit);
  FOR_EACH_INDEX (m, step, link) {
    sn_type outer = sn_pointee_of(m, sn_deref_parent(m, step));
    uint64_t index = 0;
    if (sn_scalar_constant(m, sn_src(m, step, 1), &index) &&
        (!whole_arrays || sn_components(m, outer)))
      continue;
    uint32_t count = sn_num_elements(m, outer);
    uint32_t stride = slots_in_step(s, link, step);
    if (stride)
      reach.slots = spread(s, reach.slots >> (uint32_t)index * stride % 64, count, stride,
                           SN_A6XX_SLOT_POSITION);
    else
      reach.components = (uint32_t)spread(s, reach.components >> index % 32, count, 1, limit);
  }
  return reach;
}

static void record(struct sn_selector *s, const struct link *link, uint32_t used, bool is_output) {
  uint8_t *table = (is_output ? s->links->outputs : s->links->inputs)[link->kind];
  struct reach reach = reach_of(s, link, used, false);
  // Distances are addressed from their first slot, so the driver must give that one's place too.
  if (!is_output && link->kind == PER_VERTEX && reach.components && !(reach.components & 15))
    reach.components |= 1;
  for (; reach.slots; reach.slots &= reach.slots - 1)
    table[__builtin_ctzll(reach.slots)] |= reach.components;
}

// ---- The layout of the outputs ----

// Every slot from the first of an array to its last, since the next stage may index it.
static uint64_t slots_to_keep(struct sn_selector *s, const struct link *link) {
  struct reach reach = reach_of(s, link, 1, true);
  reach.slots |= reach.components >> 4 ? reach.slots << 1 : 0;
  return (2ULL << (63 - __builtin_clzll(reach.slots))) - (reach.slots & -reach.slots);
}

static bool is_output_access(const struct sn_module *m, sn_value v) {
  bool is_store = sn_op(m, v) == SN_OP_STORE;
  return (is_store ? sn_op(m, sn_src_value(m, v, 1)) != SN_OP_UNDEF : sn_op(m, v) == SN_OP_LOAD) &&
         sn_class_of(m, sn_src_value(m, v, 0)) == SN_StorageClassOutput;
}

// In bytes of local memory, or in words of a patch's record.
static uint32_t slot_size(const struct sn_selector *s) {
  return sn_is_control(s) ? 4 * s->out->program.primitive.output_vertices : SLOT_BYTES;
}

static uint32_t output_place(const struct sn_selector *s, uint32_t slot) {
  uint64_t earlier = s->links->output_slots & ((1ULL << slot) - 1);
  return s->links->first_slot + slot_size(s) * (uint32_t)__builtin_popcountll(earlier);
}

static void lay_out_outputs(struct sn_selector *s) {
  const struct sn_module *m = s->m;
  struct sn_links *links = s->links;
  uint64_t slots[LINK_KINDS] = {0};
  bool reads_levels = false;
  sn_for_blocks (m, block, s->function) {
    sn_for_instrs (m, v, block) {
      if (!is_output_access(m, v))
        continue;
      struct link link = link_of(s, sn_src_value(m, v, 0));
      if (link.kind != UNLINKED)
        slots[link.kind] |= slots_to_keep(s, &link);
      reads_levels |= link.kind == LEVEL && sn_op(m, v) == SN_OP_LOAD;
    }
  }
  links->output_slots = slots[PER_VERTEX];
  links->first_slot = slots[PER_PATCH] ? 4 * (64 - __builtin_clzll(slots[PER_PATCH])) : 0;
  uint32_t end = output_place(s, SN_A6XX_SLOT_COUNT);
  links->reads_levels = reads_levels;
  s->out->program.primitive.output_words =
      sn_is_control(s) ? end + (reads_levels ? LEVEL_COPY_WORDS : 0) : end / 4;
}

// ---- Addresses ----

static void add_operand(struct sn_selector *s, struct sn_address *address, struct sn_operand term) {
  if (term.kind == SN_OPERAND_IMMEDIATE)
    address->constant += term.value;
  else
    address->dynamic = sn_alu2(s, SN_A6XX_ADD_U, address->dynamic, term);
}

static void add_product(struct sn_selector *s, struct sn_address *address, struct sn_address index,
                        struct sn_operand stride) {
  if (stride.kind == SN_OPERAND_IMMEDIATE) {
    address->constant += index.constant * stride.value;
    index.constant = 0;
  }
  struct sn_operand factor = sn_sum(s, index);
  if (factor.kind == SN_OPERAND_IMMEDIATE && factor.value < 2)
    add_operand(s, address, factor.value ? stride : factor);
  else if (stride.kind == SN_OPERAND_IMMEDIATE && stride.value == 1)
    add_operand(s, address, factor);
  else
    address->dynamic = sn_alu3(s, SN_A6XX_MAD_S24, stride, factor, address->dynamic);
}

// What the indices add at run time: vertices, slots and components.
struct link_indices {
  struct sn_address vertex;
  struct sn_address slot;
  struct sn_address component;
};

static struct link_indices indices_of(struct sn_selector *s, const struct link *link) {
  const struct sn_module *m = s->m;
  struct link_indices indices = {{sn_absent(), 0}, {sn_absent(), 0}, {sn_absent(), 0}};
  if (link->vertex)
    sn_add_index(s, &indices.vertex, sn_src(m, link->vertex, 1), 1);
  FOR_EACH_INDEX (m, step, link) {
    uint64_t known;
    if (sn_scalar_constant(m, sn_src(m, step, 1), &known))
      continue;
    uint32_t stride = slots_in_step(s, link, step);
    sn_add_index(s, stride ? &indices.slot : &indices.component, sn_src(m, step, 1),
                 SN_MAX(stride, 1));
  }
  indices.component.constant += link->component;
  return indices;
}

static struct sn_operand link_map(struct sn_selector *s, uint32_t slot) {
  return sn_parameter(s, SN_A6XX_LINK_MAP + slot);
}

static struct sn_address local_place(struct sn_selector *s, const struct link *link,
                                     bool is_output) {
  struct link_indices indices = indices_of(s, link);
  struct sn_address place = {is_output ? s->links->local_output : s->links->local_input, 0};
  if (!is_output)
    add_product(s, &place, indices.vertex, sn_parameter(s, SN_A6XX_INPUT_VERTEX_BYTES));
  add_operand(s, &place,
              is_output ? sn_immediate(output_place(s, link->slot)) : link_map(s, link->slot));
  add_product(s, &place, indices.slot, sn_immediate(SLOT_BYTES));
  add_product(s, &place, indices.component, sn_immediate(4));
  return place;
}

// In a patch's record, the second slot of an array of distances comes after every vertex's first.
static void carry_components(struct sn_selector *s, struct link_indices *indices) {
  if (sn_is_absent(indices->component.dynamic)) {
    indices->slot.constant = indices->component.constant / 4;
    indices->component.constant %= 4;
    return;
  }
  struct sn_operand element = sn_sum(s, indices->component);
  indices->slot.dynamic = sn_alu2(s, SN_A6XX_SHR_B, element, sn_immediate(2));
  indices->component = (struct sn_address){sn_alu2(s, SN_A6XX_AND_B, element, sn_immediate(3)), 0};
}

static struct sn_address patch_place(struct sn_selector *s, const struct link *link) {
  struct link_indices indices = indices_of(s, link);
  struct sn_address place = {s->links->patch, 0};
  struct sn_operand slot_words = sn_immediate(4);
  if (link->kind == LEVEL) {
    place.constant = output_place(s, SN_A6XX_SLOT_COUNT);
  } else if (link->kind == PER_PATCH) {
    place.constant = 4 * link->slot;
  } else if (sn_is_control(s)) {
    place.constant = output_place(s, link->slot);
    slot_words = sn_immediate(slot_size(s));
  } else {
    add_operand(s, &place, link_map(s, link->slot));
    slot_words =
        sn_alu2(s, SN_A6XX_SHL_B, sn_parameter(s, SN_A6XX_PATCH_VERTICES), sn_immediate(2));
  }
  if (link->kind == PER_VERTEX && link->slot >= SN_A6XX_SLOT_CLIP_DISTANCES)
    carry_components(s, &indices);
  add_product(s, &place, indices.vertex, sn_immediate(4));
  add_product(s, &place, indices.slot, slot_words);
  add_product(s, &place, indices.component, sn_immediate(1));
  return place;
}

static struct sn_address factor_place(struct sn_selector *s, const struct link *link) {
  struct sn_address index = indices_of(s, link).component;
  uint32_t levels = reach_of(s, link, 1, false).components;
  struct sn_operand chosen = sn_level_place(s, __builtin_ctz(levels));
  while (levels &= levels - 1) {
    uint32_t level = __builtin_ctz(levels);
    struct sn_operand is_named =
        sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_EQ, sn_sum(s, index), sn_immediate(level));
    chosen = sn_choose(s, is_named, sn_level_place(s, level), chosen);
  }
  struct sn_address place = {s->links->factors, 0};
  add_operand(s, &place, chosen);
  return place;
}

// ---- Accesses ----

enum link_memory { LOCAL, PATCHES = SN_A6XX_PATCH_BASE, FACTORS = SN_A6XX_FACTOR_BASE };

// Loads or stores `data`, which starts at this component of the place.
static void transfer(struct sn_selector *s, enum link_memory memory, struct sn_address place,
                     uint32_t component, struct sn_operand data, bool is_store) {
  struct sn_operand srcs[] = {place.dynamic, sn_immediate(place.constant + 4 * component), data};
  uint32_t op = is_store ? SN_A6XX_STLW : SN_A6XX_LDLW;
  if (memory != LOCAL) {
    struct sn_operand base[] = {sn_parameter(s, memory), sn_parameter(s, memory + 1)};
    place.constant += component;
    srcs[0] = sn_collect(s, base, 2);
    srcs[1] = sn_sum(s, place);
    op = is_store ? SN_A6XX_STG_A : SN_A6XX_LDG_A;
  }
  struct sn_minstr *instr = sn_append(s->p, op, &data, !is_store, srcs, 2 + is_store);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, SN_A6XX_U32);
  // Nothing in a program overwrites its inputs.
  if (is_store)
    instr->writes = memory == LOCAL ? SN_SHARED : SN_GLOBAL;
  else if (memory != LOCAL && sn_is_control(s))
    instr->reads = SN_GLOBAL;
}

static void check_kind(struct sn_selector *s, const struct link *link, bool is_output) {
  if (link->kind != PER_VERTEX && !(is_output ? sn_is_control(s) : is_evaluation(s)))
    sn_refuse(s, "only tessellation shaders pass Patch variables and levels, to one another");
}

bool sn_load_link(struct sn_selector *s, sn_value load) {
  sn_value pointer = sn_src_value(s->m, load, 0);
  if (!is_linked(s, pointer))
    return false;
  bool is_output = sn_class_of(s->m, pointer) == SN_StorageClassOutput;
  struct link link = link_of(s, pointer);
  uint32_t used = sn_used_parts(s->m, load);
  if (link.kind == UNLINKED || !used)
    return link.kind != UNLINKED;
  check_kind(s, &link, is_output);
  if (!is_output)
    record(s, &link, used, false);
  enum link_memory memory = !is_output && !is_evaluation(s)    ? LOCAL
                            : !is_output && link.kind == LEVEL ? FACTORS
                                                               : PATCHES;
  struct sn_address place = memory == LOCAL     ? local_place(s, &link, false)
                            : memory == FACTORS ? factor_place(s, &link)
                                                : patch_place(s, &link);
  uint32_t first = __builtin_ctz(used);
  struct sn_operand data = sn_new_temp(s->p, false, 32 - __builtin_clz(used) - first);
  struct sn_operand parts[SN_MAX_COMPONENTS];
  transfer(s, memory, place, first, data, false);
  sn_split(s, data, parts);
  for (uint32_t i = 0; i < data.components; i++)
    sn_define(s, load, first + i, parts[i]);
  return true;
}

static void store_run(struct sn_selector *s, const struct link *link, uint32_t first,
                      struct sn_operand data) {
  record(s, link, ((1U << data.components) - 1) << first, true);
  if (!sn_is_control(s))
    transfer(s, LOCAL, local_place(s, link, true), first, data, true);
  else if (link->kind != LEVEL || s->links->reads_levels)
    transfer(s, PATCHES, patch_place(s, link), first, data, true);
  if (link->kind == LEVEL)
    transfer(s, FACTORS, factor_place(s, link), first, data, true);
}

// Only the last stage's Layer and ViewportIndex count. Undefined components are left alone, since
// another variable may share the location.
bool sn_store_link(struct sn_selector *s, sn_value store) {
  sn_value pointer = sn_src_value(s->m, store, 0);
  if (!is_linked(s, pointer))
    return false;
  struct link link = link_of(s, pointer);
  if (link.kind == UNLINKED) {
    if (link.slot != SN_BuiltInLayer && link.slot != SN_BuiltInViewportIndex)
      sn_refuse_built_in(s, link.slot);
    return true;
  }
  check_kind(s, &link, true);
  sn_ref value = sn_src(s->m, store, 1);
  uint32_t count = sn_ref_components(s->m, value);
  struct sn_operand parts[SN_MAX_COMPONENTS];
  for (uint32_t first = 0, end = 0; first < count; first = ++end) {
    while (end < count && !sn_is_absent(parts[end] = sn_get(s, value, end)))
      end++;
    if (end > first)
      store_run(s, &link, first, sn_collect(s, parts + first, end - first));
  }
  return true;
}

// ---- The start and the end ----

static struct sn_operand product(struct sn_selector *s, struct sn_operand a, struct sn_operand b) {
  return sn_alu2(s, SN_A6XX_MUL_S24, a, b);
}

static void refuse_initialisers(struct sn_selector *s) {
  sn_for_instrs (s->m, v, s->m->globals) {
    if (sn_op(s->m, v) == SN_OP_VARIABLE && sn_class_of(s->m, v) == SN_StorageClassOutput &&
        sn_num_srcs(s->m, v))
      sn_refuse(s, "an initialiser on a tessellation control shader's output is not supported");
  }
}

void sn_begin_links(struct sn_selector *s) {
  const struct sn_a6xx_program *program = &s->out->program;
  struct sn_links *links = s->links = sn_scratch_zeroed(s->m->env, struct sn_links, 1);
  if (sn_is_control(s))
    refuse_initialisers(s);
  if (sn_is_control(s) || sn_a6xx_chains(program))
    lay_out_outputs(s);
  uint32_t words = program->primitive.output_words;
  if (sn_reads_primitives(program->stage) && !is_evaluation(s))
    links->local_input = product(s, sn_header_field(s, SN_HEADER_PRIMITIVE),
                                 sn_parameter(s, SN_A6XX_INPUT_PRIMITIVE_BYTES));
  if (sn_a6xx_chains(program)) {
    struct sn_operand primitive = product(s, sn_header_field(s, SN_HEADER_PRIMITIVE),
                                          sn_parameter(s, SN_A6XX_OUTPUT_PRIMITIVE_BYTES));
    links->local_output = sn_alu3(s, SN_A6XX_MAD_S24, sn_immediate(4 * words),
                                  sn_header_field(s, SN_HEADER_VERTEX), primitive);
  }
  if (sn_is_control(s) || is_evaluation(s)) {
    struct sn_operand index = sn_system_value(s, SN_A6XX_PATCH_INDEX, 0);
    links->patch = product(
        s, index, sn_is_control(s) ? sn_immediate(words) : sn_parameter(s, SN_A6XX_PATCH_WORDS));
    links->factors = product(s, index, sn_factor_words(s));
  }
}

// The entry for one component, as an output. An input's is made from it.
static struct sn_a6xx_output entry_of(const struct sn_selector *s, enum link_kind kind,
                                      uint32_t slot, uint32_t component) {
  struct sn_a6xx_output entry = {slot, component, component, 0};
  if (kind == PER_PATCH)
    return (struct sn_a6xx_output){SN_A6XX_PER_PATCH + slot, component, 4 * slot + component, 0};
  for (size_t i = 0; i < SN_COUNT(built_in_slots); i++) {
    const struct built_in_slot *known = &built_in_slots[i];
    if (known->kind == kind && known->slot == slot && known->first <= component) {
      entry.location = SN_A6XX_BUILT_IN + known->built_in;
      entry.component = component - known->first;
    }
  }
  if (kind == PER_VERTEX)
    entry.reg = output_place(s, slot + component / 4) + component % 4 * (sn_is_control(s) ? 1 : 4);
  return entry;
}

static void list_slot(struct sn_selector *s, enum link_kind kind, uint32_t slot) {
  for (uint32_t used = s->links->outputs[kind][slot]; used; used &= used - 1)
    sn_marray_push(s->p, &s->out->outputs, entry_of(s, kind, slot, __builtin_ctz(used)));
  for (uint32_t used = s->links->inputs[kind][slot]; used; used &= used - 1) {
    uint32_t component = __builtin_ctz(used);
    struct sn_a6xx_output entry = entry_of(s, kind, slot, component);
    uint32_t place = kind == PER_VERTEX ? slot + component / 4 : entry.reg;
    sn_marray_push(s->p, &s->out->inputs,
                   (struct sn_a6xx_input){entry.location, entry.component, place, false});
  }
}

void sn_end_links(struct sn_selector *s) {
  if (sn_is_control(s))
    transfer(s, FACTORS, (struct sn_address){s->links->factors, 0}, 0,
             sn_system_value(s, SN_A6XX_PRIMITIVE_ID, 0), true);
  for (uint32_t kind = 0; kind < LINK_KINDS; kind++)
    for (uint32_t slot = 0; slot < SN_A6XX_SLOT_COUNT; slot++)
      list_slot(s, kind, slot);
}
