// Applies the key to a shader's inputs and outputs. A component that an attribute's format lacks
// becomes 0, or 1 for the fourth. A store to a dead component of a varying or of a render target
// goes, and dead-code then removes what computed it.
//
// Needs one entry point, and split-aggregates and indices-to-selects first. An output that is read
// back or indexed at run time stays whole, as do 64-bit ones and those of tessellation control,
// which other invocations may read. Keeps control flow, and is linear in the globals and accesses.
#include "compiler/analysis/variable_uses.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"

enum { BEYOND = SINTER_KEY_LOCATIONS }; // a location that the key says nothing of, or none

struct interface_place {
  uint8_t location;
  uint8_t component;
};

struct trimmer {
  struct sn_builder b;
  uint8_t *type_locations;        // by index: how many a type takes, at most BEYOND
  struct interface_place *places; // by a pointer's index
  struct sn_values accesses;
};

static uint8_t saturate(uint64_t number) {
  return (uint8_t)SN_MIN(number, BEYOND);
}

static uint8_t locations_in(const struct trimmer *t, sn_type type) {
  const struct sn_module *m = t->b.m;
  if (!sn_components(m, type))
    return t->type_locations[sn_index(m, type)];
  return sn_shape_bits(sn_shape_of(m, type)) == 64 && sn_components(m, type) > 2 ? 2 : 1;
}

// A type comes after those that it holds.
static void measure_aggregate(struct trimmer *t, sn_type type) {
  const struct sn_module *m = t->b.m;
  uint64_t count = 0;
  if (sn_op(m, type) == SN_OP_TYPE_STRUCT) {
    for (uint32_t i = 0; i < sn_num_elements(m, type); i++)
      count += locations_in(t, sn_element_type(m, type, i));
  } else {
    count = (uint64_t)sn_num_elements(m, type) * locations_in(t, sn_element_type(m, type, 0));
  }
  t->type_locations[sn_index(m, type)] = saturate(count);
}

// ---- Where a pointer leads ----

// A member without a location follows the one before it.
static struct interface_place member_place(const struct trimmer *t, struct interface_place outer,
                                           sn_type type, uint32_t member) {
  const struct sn_module *m = t->b.m;
  const uint32_t *component = sn_member_decoration(m, type, member, SN_DecorationComponent);
  const uint32_t *location = sn_member_decoration(m, type, member, SN_DecorationLocation);
  uint64_t passed = 0;
  while (!location && passed < BEYOND && member-- > 0) {
    passed += locations_in(t, sn_element_type(m, type, member));
    location = sn_member_decoration(m, type, member, SN_DecorationLocation);
  }
  return (struct interface_place){saturate(passed + (location ? *location : outer.location)),
                                  component ? saturate(*component) : 0};
}

static struct interface_place step_place(const struct trimmer *t, sn_value step) {
  const struct sn_module *m = t->b.m;
  sn_value parent = sn_src_value(m, step, 0);
  struct interface_place place = t->places[sn_index(m, parent)];
  uint32_t index;
  if (!sn_constant_step(m, step, &index))
    return (struct interface_place){BEYOND, 0};
  if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
    return member_place(t, place, sn_pointee_of(m, parent), index);
  if (sn_components(m, sn_pointee_of(m, parent)))
    place.component += index;
  else
    place.location =
        saturate(place.location + (uint64_t)index * locations_in(t, sn_pointee_of(m, step)));
  return place;
}

// ---- Accesses ----

static sn_ref default_component(struct sn_module *m, sn_shape shape, uint32_t component) {
  uint32_t one = sn_shape_is_int(shape) ? 1 : sn_shape_bits(shape) == 16 ? 0x3c00 : 0x3f800000;
  return sn_whole(sn_scalar(m, sn_shape_resized(shape, 1), component == 3 ? one : 0));
}

static void fill_load(struct trimmer *t, sn_value load, uint32_t missing, uint32_t first) {
  struct sn_module *m = t->b.m;
  sn_shape shape = sn_shape_of(m, load);
  sn_ref fetched = sn_build_load(&t->b, sn_src_value(m, load, 0));
  sn_ref lanes[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < sn_shape_components(shape); i++)
    lanes[i] = missing >> i & 1 ? default_component(m, shape, first + i) : sn_lane(m, fetched, i);
  sn_replace_uses(m, load, sn_build_vec(&t->b, lanes, sn_shape_components(shape)));
}

static void split_store(struct trimmer *t, sn_value store, uint32_t live) {
  struct sn_module *m = t->b.m;
  for (; live; live &= live - 1) {
    uint32_t i = __builtin_ctz(live);
    sn_value component = sn_build_deref_element(&t->b, sn_src_value(m, store, 0), i);
    sn_build_store(&t->b, component, sn_lane(m, sn_src(m, store, 1), i));
  }
}

static bool trim_access(struct trimmer *t, sn_value access, const uint8_t *absent) {
  struct sn_module *m = t->b.m;
  sn_value pointer = sn_src_value(m, access, 0);
  struct interface_place place = t->places[sn_index(m, pointer)];
  sn_shape shape = sn_shape_of(m, sn_pointee_of(m, pointer));
  uint32_t all = (1U << sn_shape_components(shape)) - 1;
  if (place.location == BEYOND || place.component > 3 || !all || sn_shape_bits(shape) > 32)
    return false;
  uint32_t dropped = absent[place.location] >> place.component & all;
  if (!dropped)
    return false;
  sn_cursor_before(&t->b, access);
  if (sn_op(m, access) == SN_OP_LOAD)
    fill_load(t, access, dropped, place.component);
  else
    split_store(t, access, all & ~dropped);
  sn_delete(m, access);
  return true;
}

static bool trim_variable(struct trimmer *t, sn_value variable, const uint8_t *absent) {
  const struct sn_module *m = t->b.m;
  bool is_input = sn_literal(m, variable, 0) == SN_StorageClassInput;
  const uint32_t *location = sn_decoration(m, variable, SN_DecorationLocation);
  const uint32_t *component = sn_decoration(m, variable, SN_DecorationComponent);
  t->accesses.count = 0;
  uint32_t uses = sn_variable_uses(m, variable, &t->accesses);
  if (is_input && location && uses & (SN_COPIED | SN_INDEXED | SN_ESCAPES))
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED,
            "the key's formats cannot be applied to an attribute whose accesses are not known");
  if (!is_input && uses & ~(SN_STORED | SN_STORED_IN_PART))
    return false;
  t->places[sn_index(m, variable)] = (struct interface_place){
      location ? saturate(*location) : BEYOND, component ? saturate(*component) : 0};
  bool changed = false;
  for (uint32_t i = 0; i < t->accesses.count; i++) {
    sn_value v = t->accesses.items[i];
    if (sn_is(m, v, SN_DEREF))
      t->places[sn_index(m, v)] = step_place(t, v);
    else if (sn_op(m, v) == (is_input ? SN_OP_LOAD : SN_OP_STORE))
      changed |= trim_access(t, v, absent);
  }
  return changed;
}

// ---- The module ----

static const uint8_t *unless_empty(const uint8_t *masks) {
  static const uint8_t empty[SINTER_KEY_LOCATIONS] = {0};
  return memcmp(masks, empty, sizeof empty) != 0 ? masks : NULL;
}

// The key's masks for this class of variable in this stage; null if it has none.
static const uint8_t *absent_components(const sinter_key *key, uint32_t stage, uint32_t class) {
  if (class == SN_StorageClassInput && stage == SN_ExecutionModelVertex)
    return unless_empty(key->missing_attributes);
  if (class == SN_StorageClassOutput && stage == SN_ExecutionModelFragment)
    return unless_empty(key->dead_targets);
  bool owns_varyings = stage == SN_ExecutionModelVertex || stage == SN_ExecutionModelGeometry ||
                       stage == SN_ExecutionModelTessellationEvaluation;
  return class == SN_StorageClassOutput && owns_varyings ? unless_empty(key->dead_varyings) : NULL;
}

bool sn_pass_trim_interface(struct sn_module *m) {
  const sinter_key *key = m->env->key;
  sn_value entry_point = sn_first_instr(m, m->preamble);
  while (entry_point && sn_op(m, entry_point) != SN_OP_ENTRY_POINT)
    entry_point = sn_next(m, entry_point);
  if (!key || !entry_point)
    return false;
  struct trimmer t = {.b.m = m};
  t.type_locations = sn_scratch_zeroed(m->env, uint8_t, m->num_values);
  t.places = sn_scratch(m->env, struct interface_place, m->num_values);
  struct sn_values variables = {0};
  sn_for_instrs (m, v, m->globals) {
    sn_opcode op = sn_op(m, v);
    if (op == SN_OP_TYPE_STRUCT || op == SN_OP_TYPE_ARRAY || op == SN_OP_TYPE_MATRIX)
      measure_aggregate(&t, v);
    else if (op == SN_OP_VARIABLE)
      sn_push(m->env, &variables, v);
  }
  bool changed = false;
  for (uint32_t i = 0; i < variables.count; i++) {
    sn_value v = variables.items[i];
    const uint8_t *absent =
        absent_components(key, sn_literal(m, entry_point, 0), sn_literal(m, v, 0));
    changed |= absent && trim_variable(&t, v, absent);
  }
  return changed;
}
