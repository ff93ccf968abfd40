// Loads, stores, atomics and barriers. Each is a lookup, but for a load of constants from a fixed
// place: a push constant is a word of the stream, and any other a STREAM of one word, which the
// pass `gather-streams` joins with its neighbours.
//
// A lookup "per pixel" runs in the lanes that have a sample flag and pass its condition. One "per
// quad" runs in all four if any does, whatever the condition. So a fragment shader, whose helpers
// need their loads and their arrays, makes those per quad, and diverts its inactive lanes.
#include "compiler/v3d/select_memory.h"

#include "compiler/analysis/variable_uses.h"

enum { MOST_STORED = 3 }; // with the address, as many words as each of four threads may send

struct access {
  struct sn_v3d_place place;
  struct sn_v3d_condition condition;
  uint32_t bytes; // of a component
  bool is_per_quad;
  bool is_robust;
  bool is_constant; // nothing writes it while the shader runs
};

static uint32_t memory_of(const struct access *a) {
  return a->place.space == SN_V3D_IN_SHARED    ? SN_SHARED
         : a->place.space == SN_V3D_IN_SCRATCH ? SN_PRIVATE
                                               : SN_GLOBAL;
}

static uint32_t component_bytes(struct sn_v3d_selector *s, const struct sn_v3d_place *place) {
  sn_type type = sn_pointee_of(s->m, place->pointer);
  sn_shape shape = sn_shape_of(s->m, type);
  if (shape == SN_SHAPE_POINTER || sn_shape_is_bool(shape))
    return 4;
  if (!sn_shape_components(shape))
    sn_v3d_refuse(s, "V3D 4.2 cannot load or store a whole %s", sn_op_name(sn_op(s->m, type)));
  uint32_t bits = sn_shape_bits(shape);
  if (bits == 64)
    sn_v3d_refuse(s, "V3D 4.2 has no 64-bit storage");
  return place->space == SN_V3D_IN_TABLE ? 4 : bits / 8;
}

static struct access begin_access(struct sn_v3d_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  struct access a = {.place = sn_v3d_place_of(s, v)};
  a.bytes = component_bytes(s, &a.place);
  a.is_robust = a.place.space == SN_V3D_IN_BUFFER && m->env->key && m->env->key->robust;
  a.is_constant = a.place.space == SN_V3D_IN_TABLE || a.place.space == SN_V3D_IN_PUSH_CONSTANTS ||
                  sn_is_invariant_load(m, &s->resources->memories, v);
  return a;
}

static void mask_lanes(struct sn_v3d_selector *s, struct access *a, bool writes) {
  bool is_own = a->place.space == SN_V3D_IN_SCRATCH;
  a->is_per_quad = s->out->program.stage == SN_ExecutionModelFragment && (!writes || is_own);
  if (!writes && (a->is_robust || ((is_own || a->is_per_quad) && sn_v3d_is_sure(s, &a->place))))
    return;
  if (writes && a->is_per_quad) // a lane that has discarded runs on, with any index
    a->place = sn_v3d_confine(s, a->place);
  struct sn_v3d_condition active = sn_v3d_active(s);
  if (!a->is_per_quad)
    a->condition = active;
  else if (active.code)
    a->place = sn_v3d_divert_inactive(s, a->place, active, writes);
}

// ---- Lookups ----

// How many components from this one on a lookup can reach: it wraps at a multiple of 16 bytes.
static uint32_t reach_from(const struct access *a, uint32_t component) {
  uint32_t alignment = a->place.alignment;
  if (a->bytes != 4 || alignment < 4 || a->place.space == SN_V3D_IN_SCRATCH)
    return 1;
  return SN_MAX((alignment - (a->place.constant + 4 * component) % alignment) / 4, 1);
}

static struct access from_component(struct access a, uint32_t component) {
  a.place.constant += component * a.bytes;
  return a;
}

// Past the buffer's end a write does not happen, and a load reads the buffer's start.
static void bound(struct sn_v3d_selector *s, struct access *a, uint32_t bytes, bool writes) {
  struct sn_v3d_place *place = &a->place;
  struct sn_v3d_condition fits = sn_v3d_test(
      SN_V3D_BELOW, sn_v3d_add(s, place->dynamic, sn_immediate(place->constant + bytes - 1)),
      sn_v3d_descriptor_word(s, place->pointer, SN_V3D_BUFFER_SIZE, 0));
  if (writes)
    a->condition = sn_v3d_both(s, a->condition, fits);
  else
    place->dynamic = sn_v3d_choose(s, fits, place->dynamic, sn_immediate(-place->constant));
}

struct request {
  enum sn_v3d_memory_op op;
  uint32_t num_results;
  uint32_t num_data;
  const struct sn_operand *results;
  const struct sn_operand *data;
};

static void look_up(struct sn_v3d_selector *s, struct access a, struct request request) {
  bool writes = request.num_data || request.op != SN_V3D_PLAIN;
  uint32_t count = SN_MAX(request.num_results, request.num_data);
  if (a.is_robust)
    bound(s, &a, a.bytes * (request.op == SN_V3D_PLAIN ? count : 1), writes);
  struct sn_operand terms[2];
  sn_v3d_address_of(s, &a.place, a.bytes, terms);
  uint32_t configuration = sn_v3d_memory_configuration(request.op, count, a.bytes, a.is_per_quad);
  struct sn_v3d_writes list;
  list.count = 0;
  for (uint32_t i = 0; i < request.num_data; i++)
    sn_v3d_add_write(&list, SN_V3D_TMUD, request.data[i]);
  sn_v3d_add_write(&list, ~configuration ? SN_V3D_TMUAU : SN_V3D_TMUA, terms[0]);
  if (terms[1].kind != SN_OPERAND_IMMEDIATE || terms[1].value)
    sn_v3d_add_write(&list, SN_V3D_PLUS, terms[1]);
  if (~configuration)
    sn_v3d_add_write(&list, SN_V3D_SIDEBAND, sn_immediate(configuration));
  struct sn_minstr *lookup = sn_v3d_append_if(s, a.condition, SN_V3D_LOOKUP, request.results,
                                              request.num_results, list.srcs, list.count);
  lookup->reads = a.is_constant || !request.num_results ? 0 : memory_of(&a);
  lookup->writes = writes ? memory_of(&a) : 0;
  lookup->flags = a.is_constant && a.bytes == 4 && !a.condition.code ? SN_V3D_MAY_STREAM : 0;
  if (writes && memory_of(&a) == SN_GLOBAL)
    s->out->program.flags |= SN_V3D_WRITES_MEMORY;
}

// ---- Loads and stores ----

static struct sn_operand fixed_word(struct sn_v3d_selector *s, struct sn_v3d_place place) {
  place.constant &= ~3U;
  if (place.space == SN_V3D_IN_PUSH_CONSTANTS)
    return sn_v3d_parameter(s, SN_V3D_PUSH_CONSTANT, place.constant);
  if (place.space == SN_V3D_IN_TABLE) {
    uint32_t index = place.constant / 4;
    return sn_immediate(index < s->out->data.count ? s->out->data.items[index] : 0);
  }
  struct sn_operand terms[2];
  sn_v3d_address_of(s, &place, 4, terms);
  struct sn_operand word = sn_new_temp(s->p, false, 1);
  sn_append(s->p, SN_V3D_STREAM, &word, 1, terms, 1);
  return word;
}

static struct sn_operand fixed_component(struct sn_v3d_selector *s, struct access a) {
  struct sn_operand word = fixed_word(s, a.place);
  uint32_t below = a.place.constant % 4;
  if (below)
    word = sn_v3d_alu2(s, SN_V3D_SHR, word, sn_immediate(8 * below));
  if (below + a.bytes < 4)
    word = sn_v3d_alu2(s, SN_V3D_AND, word, sn_immediate((1U << 8 * a.bytes) - 1));
  return word;
}

static bool has_fixed_descriptor(const struct sn_module *m, sn_value pointer) {
  for (; pointer; pointer = sn_origin_of(m, pointer, false))
    if (sn_op(m, pointer) == SN_OP_DEREF_ARRAY && !sn_is_constant(m, sn_src_value(m, pointer, 1)))
      return false;
  return true;
}

static void load_components(struct sn_v3d_selector *s, struct access a, uint32_t used,
                            struct sn_operand *components) {
  if (a.is_constant && sn_v3d_is_sure(s, &a.place) && !a.is_robust &&
      (a.place.space != SN_V3D_IN_BUFFER || has_fixed_descriptor(s->m, a.place.pointer))) {
    for (; used; used &= used - 1)
      components[__builtin_ctz(used)] = fixed_component(s, from_component(a, __builtin_ctz(used)));
    return;
  }
  mask_lanes(s, &a, false);
  while (used) {
    uint32_t first = __builtin_ctz(used);
    uint32_t end = 32 - __builtin_clz(used & ((1U << (first + reach_from(&a, first))) - 1));
    for (uint32_t i = first; i < end; i++)
      components[i] = used >> i & 1 ? sn_new_temp(s->p, false, 1) : sn_v3d_undefined();
    look_up(
        s, from_component(a, first),
        (struct request){SN_V3D_PLAIN, .num_results = end - first, .results = components + first});
    used &= ~0U << end;
  }
}

// A table's booleans are 0 or 1.
static void load(struct sn_v3d_selector *s, sn_value v) {
  struct access a = begin_access(s, v);
  uint32_t used = sn_is_pointer(s->m, v) ? 1 : sn_used_parts(s->m, v);
  struct sn_operand components[SN_MAX_COMPONENTS];
  load_components(s, a, used, components);
  bool negates = a.place.space == SN_V3D_IN_TABLE && sn_shape_is_bool(sn_shape_of(s->m, v));
  for (; used; used &= used - 1) {
    struct sn_operand component = components[__builtin_ctz(used)];
    sn_v3d_define(s, v, __builtin_ctz(used),
                  negates ? sn_v3d_alu1(s, SN_V3D_NEG, component) : component);
  }
}

static void store_components(struct sn_v3d_selector *s, struct access a,
                             const struct sn_operand *components, uint32_t count) {
  for (uint32_t i = 0, step; i < count; i += step) {
    step = SN_MIN(SN_MIN(count - i, reach_from(&a, i)), MOST_STORED);
    look_up(s, from_component(a, i),
            (struct request){SN_V3D_PLAIN, .num_data = step, .data = components + i});
  }
}

static void store(struct sn_v3d_selector *s, sn_value v, sn_ref value) {
  if (sn_has_slots(s->m, value.value))
    sn_v3d_refuse(s, "V3D 4.2 cannot keep descriptors in variables");
  struct access a = begin_access(s, v);
  if (a.place.space == SN_V3D_IN_TABLE)
    return;
  bool is_address = sn_is_pointer(s->m, value.value);
  uint32_t count = is_address ? 2 : sn_ref_components(s->m, value);
  struct sn_operand components[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < count; i++)
    components[i] = is_address && i ? sn_immediate(0) : sn_v3d_get(s, value, i);
  mask_lanes(s, &a, true);
  store_components(s, a, components, count);
}

// ---- Barriers ----

// A workgroup whose size divides 16 lies within one thread, and has nobody to wait for.
static void emit_wait(struct sn_v3d_selector *s, uint32_t op) {
  const uint32_t *size = s->out->program.workgroup_size;
  if (op == SN_V3D_BARRIER && SN_V3D_LANES % SN_MAX(size[0] * size[1] * size[2], 1) == 0)
    op = SN_V3D_FENCE;
  struct sn_minstr *wait = sn_append(s->p, op, NULL, 0, NULL, 0);
  wait->reads = wait->writes = SN_GLOBAL | SN_SHARED;
  if (op == SN_V3D_BARRIER) {
    s->out->program.flags |= SN_V3D_HAS_BARRIER;
    sn_v3d_keep_workgroups_apart(s);
  }
}

// The lanes of a subgroup run in step, so they need no barrier.
static void select_barrier(struct sn_v3d_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  uint32_t scope_slot = sn_op(m, v) == SN_OP_CONTROL_BARRIER;
  uint32_t semantics = sn_scope_operand(m, v, scope_slot + 1);
  if (scope_slot && sn_scope_operand(m, v, 0) <= SN_SCOPE_WORKGROUP)
    emit_wait(s, SN_V3D_BARRIER);
  else if (sn_scope_operand(m, v, scope_slot) != SN_SCOPE_INVOCATION &&
           (semantics & (SN_OF_SHARED | SN_OF_GLOBAL)) && (semantics & (SN_ACQUIRES | SN_RELEASES)))
    emit_wait(s, SN_V3D_FENCE);
}

// Each invocation clears its share, 16 bytes at a time. Those past the end repeat the last 16.
static void zero_shared_memory(struct sn_v3d_selector *s) {
  const struct sn_v3d_program *program = &s->out->program;
  const uint32_t *size = program->workgroup_size;
  uint32_t pass = 16 * size[0] * size[1] * size[2];
  struct sn_operand zeros[] = {sn_immediate(0), sn_immediate(0), sn_immediate(0), sn_immediate(0)};
  struct access a = {.place = {.space = SN_V3D_IN_SHARED, .alignment = 16}, .bytes = 4};
  a.place.dynamic =
      sn_v3d_multiply(s, sn_v3d_built_in(s, SN_BuiltInLocalInvocationIndex, 0), sn_immediate(16));
  for (; a.place.constant < program->shared_bytes; a.place.constant += pass) {
    uint32_t left = program->shared_bytes - a.place.constant;
    if (left < pass)
      a.place.dynamic = sn_v3d_alu2(s, SN_V3D_UMIN, a.place.dynamic, sn_immediate(left - 16));
    store_components(s, a, zeros, 4);
  }
  emit_wait(s, SN_V3D_BARRIER);
}

void sn_v3d_begin_memory(struct sn_v3d_selector *s) {
  if (sn_v3d_find_local_memory(s))
    zero_shared_memory(s);
}

// ---- Atomics ----

void sn_v3d_fence_atomic(struct sn_v3d_selector *s, sn_value v, bool is_after) {
  if (sn_scope_operand(s->m, v, 2) & (is_after ? SN_ACQUIRES : SN_RELEASES))
    emit_wait(s, SN_V3D_FENCE);
}

enum sn_v3d_memory_op sn_v3d_atomic_op(struct sn_v3d_selector *s, sn_value v,
                                       struct sn_operand data[2], uint32_t *num_data) {
  static const uint8_t ops[SN_OP_ATOMIC_XOR - SN_OP_ATOMIC_EXCHANGE + 1] = {
      [0] = SN_V3D_EXCHANGE,
      [SN_OP_ATOMIC_COMPARE_EXCHANGE - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_COMPARE_EXCHANGE,
      [SN_OP_ATOMIC_COMPARE_EXCHANGE_WEAK - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_COMPARE_EXCHANGE,
      [SN_OP_ATOMIC_IINCREMENT - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_AND_OR_INCREMENT,
      [SN_OP_ATOMIC_IDECREMENT - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_OR_OR_DECREMENT,
      [SN_OP_ATOMIC_IADD - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_ATOMIC_ADD,
      [SN_OP_ATOMIC_ISUB - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_ATOMIC_SUB,
      [SN_OP_ATOMIC_SMIN - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_ATOMIC_SMIN,
      [SN_OP_ATOMIC_UMIN - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_ATOMIC_UMIN,
      [SN_OP_ATOMIC_SMAX - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_ATOMIC_SMAX,
      [SN_OP_ATOMIC_UMAX - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_ATOMIC_UMAX,
      [SN_OP_ATOMIC_AND - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_AND_OR_INCREMENT,
      [SN_OP_ATOMIC_OR - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_OR_OR_DECREMENT,
      [SN_OP_ATOMIC_XOR - SN_OP_ATOMIC_EXCHANGE] = SN_V3D_ATOMIC_XOR,
  };
  enum sn_v3d_memory_op op = ops[sn_op(s->m, v) - SN_OP_ATOMIC_EXCHANGE];
  uint32_t count = sn_num_srcs(s->m, v);
  *num_data = op == SN_V3D_COMPARE_EXCHANGE ? 2 : count > 3;
  for (uint32_t i = 0; i < *num_data; i++)
    data[i] = sn_v3d_get_src(s, v, count - 1 - i);
  if (op != SN_V3D_ATOMIC_ADD || data[0].kind != SN_OPERAND_IMMEDIATE ||
      (data[0].value != 1 && data[0].value != UINT32_MAX))
    return op;
  *num_data = 0;
  return data[0].value == 1 ? SN_V3D_AND_OR_INCREMENT : SN_V3D_OR_OR_DECREMENT;
}

static void read_modify_write(struct sn_v3d_selector *s, sn_value v) {
  struct access a = begin_access(s, v);
  if (a.bytes != 4 || a.place.space == SN_V3D_IN_SCRATCH)
    sn_v3d_refuse(s, "V3D 4.2 has atomics only on words of buffers and shared memory");
  struct sn_operand data[2];
  struct sn_operand result = sn_new_temp(s->p, false, 1);
  struct request request = {.num_results = 1, .results = &result, .data = data};
  request.op = sn_v3d_atomic_op(s, v, data, &request.num_data);
  mask_lanes(s, &a, true);
  look_up(s, a, request);
  sn_v3d_define(s, v, 0, result);
}

// All lookups meet in one cache, so an atomic load or store is a plain one between its fences.
static void select_atomic(struct sn_v3d_selector *s, sn_value v) {
  sn_v3d_fence_atomic(s, v, false);
  if (sn_op(s->m, v) == SN_OP_ATOMIC_LOAD)
    load(s, v);
  else if (sn_op(s->m, v) == SN_OP_ATOMIC_STORE)
    store(s, v, sn_src(s->m, v, 3));
  else
    read_modify_write(s, v);
  sn_v3d_fence_atomic(s, v, true);
}

// ---- Pointers ----

static bool is_address(const struct sn_module *m, sn_value v) {
  return sn_is_pointer(m, v) && sn_class_of(m, v) == SN_StorageClassPhysicalStorageBuffer;
}

// Dead code takes those that are only ever accessed through their chains.
static void select_address(struct sn_v3d_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  if (op != SN_OP_OFFSET_POINTER && op != SN_OP_DEREF_CAST)
    sn_v3d_refuse(s, "a device address from %s is not supported", sn_op_name(op));
  struct sn_operand address = sn_v3d_get_src(s, v, 0);
  sn_v3d_define(s, v, 0,
                op == SN_OP_DEREF_CAST ? address : sn_v3d_add(s, address, sn_v3d_get_src(s, v, 1)));
}

bool sn_v3d_select_memory(struct sn_v3d_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_VARIABLE || sn_has_slots(m, v))
    return true; // their users find the memory or the descriptor
  if (op == SN_OP_LOAD) {
    load(s, v);
  } else if (op == SN_OP_STORE) {
    store(s, v, sn_src(m, v, 1));
  } else if (op == SN_OP_OFFSET_POINTER || sn_op_is(op, SN_DEREF)) {
    if (is_address(m, v))
      select_address(s, v);
  } else if (op == SN_OP_BUFFER_SIZE) {
    sn_v3d_define(s, v, 0, sn_v3d_descriptor_word(s, sn_src_value(m, v, 0), SN_V3D_BUFFER_SIZE, 0));
  } else if (op >= SN_OP_ATOMIC_LOAD && op <= SN_OP_ATOMIC_XOR) {
    select_atomic(s, v);
  } else if (op == SN_OP_CONTROL_BARRIER || op == SN_OP_MEMORY_BARRIER) {
    select_barrier(s, v);
  } else if (op == SN_OP_ATOMIC_FADD_EXT || op == SN_OP_ATOMIC_FMIN_EXT ||
             op == SN_OP_ATOMIC_FMAX_EXT) {
    sn_v3d_refuse(s, "V3D 4.2 has no atomic arithmetic on floats");
  } else if (op == SN_OP_SELECT && sn_is_pointer(m, v) && !is_address(m, v)) {
    sn_v3d_refuse_variable_pointer(s);
  } else { // a mov remains only to carry NonUniform, and its users look through it
    return op == SN_OP_MOV && sn_is_pointer(m, v) && !is_address(m, v);
  }
  return true;
}
