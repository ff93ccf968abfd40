// Loads, stores, atomics and barriers. Memory that a shader can write is reached in four ways, and
// a `struct place` hides which from the operations.
#include "compiler/a6xx/select_stages.h"

#include "compiler/analysis/memory.h"

enum { MAX_SHARED_BYTES = 32768, MAX_SCRATCH_BYTES = 1 << 20, OFFSET_REACH = 4096 };

enum space { BUFFER, DEVICE, SHARED, SCRATCH };

static const struct space_info {
  uint16_t load;
  uint16_t store;
  uint16_t atomic_add;
  uint16_t memory;
} spaces[] = {
    [BUFFER] = {SN_A6XX_LDIB, SN_A6XX_STIB, SN_A6XX_ATOMIC_B_ADD, SN_GLOBAL},
    [DEVICE] = {SN_A6XX_LDG, SN_A6XX_STG, SN_A6XX_ATOMIC_G_ADD, SN_GLOBAL},
    [SHARED] = {SN_A6XX_LDL, SN_A6XX_STL, SN_A6XX_ATOMIC_ADD, SN_SHARED},
    [SCRATCH] = {SN_A6XX_LDP, SN_A6XX_STP, 0, SN_PRIVATE},
};

struct place {
  enum space space;
  struct sn_descriptor buffer;
  struct sn_operand device[2]; // the address that `address` is added to
  struct sn_address address;   // in words into a buffer, and otherwise in bytes
};

// ---- Places ----

// Variables get memory when they are first accessed. Shared blocks all overlay one another.
uint32_t sn_place_variable(struct sn_selector *s, sn_value variable) {
  const struct sn_module *m = s->m;
  uint32_t *place = &s->resources->places[sn_index(m, variable)];
  if (*place)
    return *place - 1;
  bool is_shared = sn_class_of(m, variable) == SN_StorageClassWorkgroup;
  uint32_t *taken = is_shared ? &s->out->program.shared_bytes : &s->out->program.scratch_bytes;
  uint32_t limit = is_shared ? MAX_SHARED_BYTES : MAX_SCRATCH_BYTES;
  sn_type type = sn_pointee(m, sn_type_of(m, variable));
  struct sn_type_layout layout = sn_type_layout(sn_layouts_of(s), type);
  bool overlays = is_shared && layout.is_block;
  s->resources->has_shared_blocks |= overlays;
  uint64_t start = overlays ? 0 : *taken;
  uint64_t end = start + (overlays ? sn_block_bytes(sn_layouts_of(s), type) : layout.packed_size);
  if (end == start || end > limit) {
    sn_refuse(s, "the shader needs more than %u bytes of %s memory, or keeps opaque values there",
              limit, is_shared ? "shared" : "scratch");
  }
  *taken = SN_MAX(*taken, ((uint32_t)end + 3) & ~3U);
  *place = (uint32_t)start + 1;
  return (uint32_t)start;
}

// Through a chain of derefs, or an offset.
static struct sn_address local_address(struct sn_selector *s, sn_value step) {
  const struct sn_module *m = s->m;
  uint32_t start = sn_place_variable(s, sn_variable_of(s, step));
  struct sn_address address = {sn_absent(), 0};
  if (sn_op(m, step) == SN_OP_OFFSET_POINTER)
    address = sn_scale_offset(s, sn_offset_of(m, step), 0, true);
  const struct sn_layouts *layouts = sn_layouts_of(s);
  for (sn_value parent; (parent = sn_deref_parent(m, step)); step = parent) {
    struct sn_part outer = {.type = sn_pointee(m, sn_type_of(m, parent)), .packed = true};
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
      address.constant += (uint32_t)sn_subpart(layouts, outer, sn_literal(m, step, 0)).offset;
    else
      sn_add_index(s, &address, sn_src(m, step, 1), sn_part_stride(layouts, outer));
  }
  address.constant += start;
  return address;
}

static struct place device_place(struct sn_selector *s, sn_value pointer) {
  struct place place = {.space = DEVICE, .address = {sn_absent(), 0}};
  if (sn_op(s->m, pointer) == SN_OP_OFFSET_POINTER) {
    place.address = sn_scale_offset(s, sn_offset_of(s->m, pointer), 0, false);
    pointer = sn_src_value(s->m, pointer, 0);
  }
  for (uint32_t i = 0; i < 2; i++)
    place.device[i] = sn_get(s, sn_whole(pointer), i);
  return place;
}

static struct place variable_place(struct sn_selector *s, sn_value pointer) {
  struct sn_operand bytes = sn_get(s, sn_whole(pointer), 1);
  if (sn_class_of(s->m, pointer) == SN_StorageClassWorkgroup)
    return (struct place){.space = SHARED, .address = {bytes, 0}};
  return (struct place){.space = BUFFER,
                        .buffer = sn_descriptor_of(s, pointer),
                        .address = {sn_alu2(s, SN_A6XX_SHR_B, bytes, sn_immediate(2)), 0}};
}

static struct place place_of(struct sn_selector *s, sn_value pointer) {
  const struct sn_module *m = s->m;
  uint32_t class = sn_class_of(m, pointer);
  if (sn_is_variable_pointer(s, pointer))
    return variable_place(s, pointer);
  switch (class) {
  case SN_StorageClassPhysicalStorageBuffer:
    return device_place(s, pointer);
  case SN_StorageClassWorkgroup:
    return (struct place){.space = SHARED, .address = local_address(s, pointer)};
  case SN_StorageClassFunction:
    return (struct place){.space = SCRATCH, .address = local_address(s, pointer)};
  case SN_StorageClassUniform:
  case SN_StorageClassStorageBuffer: {
    struct sn_descriptor buffer = sn_descriptor_of(s, pointer);
    return (struct place){.space = BUFFER,
                          .buffer = buffer,
                          .address = sn_scale_offset(s, sn_offset_of(m, pointer), 2, false)};
  }
  default: {
    const struct sn_enumerant *name = sn_enumerant_by_value('S', class);
    sn_refuse(s, "the Adreno 630 cannot access %s memory so", name ? name->name : "this");
  }
  }
}

// Fills the two sources that say where an access goes. With no `reach`, the second is 0.
static void locate(struct sn_selector *s, struct place place, uint32_t reach,
                   struct sn_operand *srcs) {
  if (place.space == BUFFER) {
    srcs[1] = sn_in_register(s, sn_sum(s, place.address));
    return;
  }
  uint32_t near = reach ? place.address.constant % reach : 0;
  if (!sn_is_absent(place.address.dynamic) && place.address.constant + reach < reach)
    near = place.address.constant;
  place.address.constant -= near;
  srcs[1] = sn_immediate(near);
  if (place.space == DEVICE) {
    sn_advance_address(s, place.device, sn_sum(s, place.address));
    srcs[0] = sn_collect(s, place.device, 2);
  } else {
    srcs[0] = sn_in_register(s, sn_sum(s, place.address));
  }
}

static struct sn_minstr *append_access(struct sn_selector *s, const struct place *place,
                                       uint32_t op, const struct sn_operand *dst,
                                       struct sn_operand *srcs, uint32_t num_srcs) {
  struct sn_minstr *instr = place->space == BUFFER
                                ? sn_append_bindless(s, op, place->buffer, dst, srcs, num_srcs)
                                : sn_append(s->p, op, dst, dst != NULL, srcs, num_srcs);
  bool is_half = sn_is_half(dst ? *dst : srcs[num_srcs - 1]);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, is_half ? SN_A6XX_U16 : SN_A6XX_U32);
  return instr;
}

// What others can see must stay on its side of a discard.
static void mark_write(struct sn_selector *s, struct sn_minstr *instr, enum space space) {
  instr->writes = spaces[space].memory;
  if (spaces[space].memory == SN_GLOBAL) {
    instr->reads |= SN_LANES;
    s->out->program.flags |= SN_A6XX_WRITES_MEMORY;
  }
}

// ---- Loads and stores ----

static bool is_half_shape(sn_shape shape) {
  return sn_shape_components(shape) && sn_shape_bits(shape) < 32;
}

// A boolean is a half register, but lies in a word of its own.
static struct place component_place(struct place place, sn_shape shape, uint32_t component) {
  uint32_t bytes = is_half_shape(shape) && !sn_shape_is_bool(shape) ? 2 : 4;
  place.address.constant += place.space == BUFFER ? component : component * bytes;
  return place;
}

static void load_memory(struct sn_selector *s, sn_value v) {
  sn_shape shape = sn_shape_of(s->m, v);
  struct place place = place_of(s, sn_src_value(s->m, v, 0));
  for (uint32_t used = sn_used_parts(s->m, v); used;) {
    uint32_t first = __builtin_ctz(used);
    uint32_t end = sn_shape_is_bool(shape) ? first + 1 : 32U - __builtin_clz(used);
    struct sn_operand srcs[2];
    struct sn_operand components[SN_MAX_COMPONENTS];
    locate(s, component_place(place, shape, first), OFFSET_REACH, srcs);
    struct sn_operand dst = sn_new_temp(s->p, is_half_shape(shape), end - first);
    append_access(s, &place, spaces[place.space].load, &dst, srcs, 2)->reads =
        spaces[place.space].memory;
    sn_split(s, dst, components);
    for (uint32_t i = first; i < end; i++)
      sn_define(s, v, i, components[i - first]);
    used &= ~0U << end;
  }
}

static void store_at(struct sn_selector *s, struct place place, struct sn_operand data) {
  struct sn_operand srcs[] = {sn_absent(), sn_absent(), data};
  locate(s, place, OFFSET_REACH, srcs);
  mark_write(s, append_access(s, &place, spaces[place.space].store, NULL, srcs, 3), place.space);
}

static void store_memory(struct sn_selector *s, sn_value pointer, sn_ref value) {
  sn_shape shape = sn_ref_shape(s->m, value);
  struct place place = place_of(s, pointer);
  uint32_t count = shape == SN_SHAPE_POINTER ? 2 : sn_shape_components(shape);
  uint32_t step = sn_shape_is_bool(shape) ? 1 : count;
  struct sn_operand components[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < count; i++)
    components[i] = sn_get(s, value, i);
  for (uint32_t i = 0; i < count; i += step)
    store_at(s, component_place(place, shape, i), sn_collect(s, &components[i], step));
}

static void check_access(struct sn_selector *s, sn_value pointer) {
  const struct sn_module *m = s->m;
  uint32_t class = sn_class_of(m, pointer);
  sn_type type = sn_pointee(m, sn_type_of(m, pointer));
  sn_shape shape = sn_shape_of(m, type);
  bool is_address = shape == SN_SHAPE_POINTER && sn_type_layout(sn_layouts_of(s), type).packed_size;
  if (!sn_shape_components(shape) && !is_address)
    sn_refuse(s, "a load or store of a whole %s is not supported", sn_op_name(sn_op(m, type)));
  bool is_local = class == SN_StorageClassFunction || class == SN_StorageClassPrivate ||
                  class == SN_StorageClassWorkgroup;
  uint32_t bits = is_address || sn_shape_is_bool(shape) ? 32 : sn_shape_bits(shape);
  if (bits != 32 && !(bits == 16 && is_local))
    sn_refuse(s, "the Adreno 630 has no %u-bit storage", bits);
  bool needs_offset = class == SN_StorageClassUniform || class == SN_StorageClassStorageBuffer ||
                      class == SN_StorageClassPushConstant;
  if (needs_offset && sn_op(m, pointer) != SN_OP_OFFSET_POINTER &&
      !sn_is_variable_pointer(s, pointer))
    sn_refuse(s, "this access to a buffer has no explicit layout");
}

static void select_load(struct sn_selector *s, sn_value v) {
  sn_value pointer = sn_src_value(s->m, v, 0);
  uint32_t class = sn_class_of(s->m, pointer);
  if (class == SN_StorageClassUniformConstant)
    return; // its users find the descriptor
  check_access(s, pointer);
  if (s->links && sn_load_link(s, v))
    return;
  if (class == SN_StorageClassInput)
    sn_load_input(s, v);
  else if (class == SN_StorageClassPushConstant)
    sn_load_push_constant(s, v);
  else if (sn_is_table(s, pointer))
    sn_load_table(s, v);
  else if (sn_is_register_array(s, pointer))
    sn_load_array(s, v);
  else if (sn_is_uniform_buffer(s, pointer))
    sn_load_uniform(s, v);
  else
    load_memory(s, v);
}

static void select_store(struct sn_selector *s, sn_value v) {
  sn_value pointer = sn_src_value(s->m, v, 0);
  check_access(s, pointer);
  if (s->links && sn_store_link(s, v))
    return;
  if (sn_class_of(s->m, pointer) == SN_StorageClassOutput)
    sn_store_output(s, v);
  else if (sn_is_table(s, pointer))
    return;
  else if (sn_is_register_array(s, pointer))
    sn_store_array(s, v);
  else
    store_memory(s, pointer, sn_src(s->m, v, 1));
}

// The hardware counts words.
static void select_buffer_size(struct sn_selector *s, sn_value v) {
  struct sn_descriptor buffer = sn_descriptor_of(s, sn_src_value(s->m, v, 0));
  struct sn_operand dst = sn_new_temp(s->p, false, 3);
  struct sn_operand slot;
  struct sn_operand sizes[3];
  sn_a6xx_set_field(sn_append_bindless(s, SN_A6XX_RESINFO, buffer, &dst, &slot, 1),
                    SN_A6XX_FIELD_DIMENSIONS, 1);
  sn_split(s, dst, sizes);
  sn_define(s, v, 0, sn_alu2(s, SN_A6XX_SHL_B, sizes[0], sn_immediate(2)));
}

// ---- Barriers ----

static void emit_fence(struct sn_selector *s, uint32_t semantics) {
  uint32_t memory =
      (semantics & SN_OF_SHARED ? SN_SHARED : 0) | (semantics & SN_OF_GLOBAL ? SN_GLOBAL : 0);
  if (!memory || !(semantics & (SN_ACQUIRES | SN_RELEASES)))
    return;
  struct sn_minstr *fence = sn_append(s->p, SN_A6XX_FENCE, NULL, 0, NULL, 0);
  fence->reads = fence->writes = memory;
  sn_a6xx_set_field(fence, SN_A6XX_FIELD_ORDERS,
                    SN_A6XX_ORDERS_READS | SN_A6XX_ORDERS_WRITES |
                        (memory & SN_GLOBAL ? SN_A6XX_ORDERS_GLOBAL | SN_A6XX_ORDERS_LOCAL : 0));
}

static void emit_barrier(struct sn_selector *s) {
  struct sn_minstr *bar = sn_append(s->p, SN_A6XX_BAR, NULL, 0, NULL, 0);
  bar->reads = bar->writes = SN_GLOBAL | SN_SHARED;
  bar->flags = SN_A6XX_SS | SN_A6XX_SY;
  sn_a6xx_set_field(bar, SN_A6XX_FIELD_ORDERS, SN_A6XX_ORDERS_GLOBAL);
  s->out->program.flags |= SN_A6XX_HAS_BARRIER;
}

// A wave's lanes run in step, so neither a subgroup nor a patch needs a barrier.
static void select_barrier(struct sn_selector *s, sn_value v) {
  uint32_t scope_slot = sn_op(s->m, v) == SN_OP_CONTROL_BARRIER;
  if (sn_scope_operand(s->m, v, scope_slot) != SN_SCOPE_INVOCATION)
    emit_fence(s, sn_scope_operand(s->m, v, scope_slot + 1));
  if (scope_slot && sn_scope_operand(s->m, v, 0) <= SN_SCOPE_WORKGROUP && !sn_is_control(s))
    emit_barrier(s);
}

// Each invocation clears its share, 16 bytes at a time. Those past the end repeat the last 16.
void sn_zero_shared_memory(struct sn_selector *s) {
  const struct sn_module *m = s->m;
  struct sn_a6xx_program *program = &s->out->program;
  bool has_initialiser = false;
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) != SN_OP_VARIABLE || sn_class_of(m, v) != SN_StorageClassWorkgroup ||
        !sn_num_srcs(m, v))
      continue;
    sn_place_variable(s, v);
    has_initialiser = true;
  }
  if (!has_initialiser)
    return;
  program->shared_bytes = (program->shared_bytes + 15) & ~15U;
  program->flags |= SN_A6XX_ZEROES_SHARED;
  const uint32_t *size = program->workgroup_size;
  uint32_t pass = 16 * size[0] * size[1] * size[2];
  struct sn_operand zeros[] = {sn_immediate(0), sn_immediate(0), sn_immediate(0), sn_immediate(0)};
  struct sn_operand data = sn_collect(s, zeros, 4);
  struct sn_operand own =
      sn_alu2(s, SN_A6XX_SHL_B, sn_built_in(s, SN_BuiltInLocalInvocationIndex, 0), sn_immediate(4));
  for (uint32_t done = 0; done < program->shared_bytes; done += pass) {
    uint32_t left = program->shared_bytes - done;
    if (left < pass)
      own = sn_alu2(s, SN_A6XX_MIN_U, own, sn_immediate(left - 16));
    store_at(s, (struct place){.space = SHARED, .address = {own, done}}, data);
  }
  emit_fence(s, SN_RELEASES | SN_OF_SHARED);
  emit_barrier(s);
}

// ---- Atomics ----

// In the family of shared memory. Subtraction adds the negation.
uint32_t sn_atomic_op(sn_opcode op) {
  switch (op) {
  case SN_OP_ATOMIC_EXCHANGE:
    return SN_A6XX_ATOMIC_XCHG;
  case SN_OP_ATOMIC_COMPARE_EXCHANGE:
  case SN_OP_ATOMIC_COMPARE_EXCHANGE_WEAK:
    return SN_A6XX_ATOMIC_CMPXCHG;
  case SN_OP_ATOMIC_SMIN:
  case SN_OP_ATOMIC_UMIN:
    return SN_A6XX_ATOMIC_MIN;
  case SN_OP_ATOMIC_SMAX:
  case SN_OP_ATOMIC_UMAX:
    return SN_A6XX_ATOMIC_MAX;
  case SN_OP_ATOMIC_AND:
    return SN_A6XX_ATOMIC_AND;
  case SN_OP_ATOMIC_OR:
    return SN_A6XX_ATOMIC_OR;
  case SN_OP_ATOMIC_XOR:
    return SN_A6XX_ATOMIC_XOR;
  default:
    return SN_A6XX_ATOMIC_ADD;
  }
}

struct sn_operand sn_atomic_data(struct sn_selector *s, sn_value v, bool has_result_slot) {
  sn_opcode op = sn_op(s->m, v);
  struct sn_operand data[3] = {sn_absent()};
  uint32_t count = has_result_slot;
  if (sn_atomic_op(op) == SN_A6XX_ATOMIC_CMPXCHG) {
    data[count++] = sn_get_src(s, v, 4);
    data[count++] = sn_get_src(s, v, 5);
  } else if (op == SN_OP_ATOMIC_IINCREMENT || op == SN_OP_ATOMIC_IDECREMENT) {
    data[count++] = sn_immediate(op == SN_OP_ATOMIC_IINCREMENT ? 1 : UINT32_MAX);
  } else if (op == SN_OP_ATOMIC_ISUB) {
    data[count++] = sn_alu2(s, SN_A6XX_SUB_U, sn_immediate(0), sn_get_src(s, v, 3));
  } else {
    data[count++] = sn_get_src(s, v, 3);
  }
  return sn_collect(s, data, count);
}

static void read_modify_write(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  struct place place = place_of(s, sn_src_value(s->m, v, 0));
  if (place.space == SCRATCH || is_half_shape(sn_shape_of(s->m, v)))
    sn_refuse(s, "the Adreno 630 has atomics only on words of buffers and shared memory");
  bool is_buffer = place.space == BUFFER;
  struct sn_operand srcs[3];
  locate(s, place, 0, srcs);
  struct sn_operand data = srcs[1 + is_buffer] = sn_atomic_data(s, v, is_buffer);
  struct sn_operand dst = sn_new_temp(s->p, false, is_buffer ? data.components : 1);
  struct sn_operand written = dst;
  written.flags |= is_buffer ? SN_TIED : 0;
  uint32_t machine_op = spaces[place.space].atomic_add + sn_atomic_op(op) - SN_A6XX_ATOMIC_ADD;
  struct sn_minstr *instr = append_access(s, &place, machine_op, &written, srcs, 2 + is_buffer);
  if (op == SN_OP_ATOMIC_SMIN || op == SN_OP_ATOMIC_SMAX)
    sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, SN_A6XX_S32);
  instr->reads = spaces[place.space].memory;
  mark_write(s, instr, place.space);
  struct sn_operand results[3];
  sn_split(s, dst, results);
  sn_define(s, v, 0, results[0]);
}

void sn_fence_atomic(struct sn_selector *s, sn_value v, bool is_shared, bool is_after) {
  uint32_t semantics = sn_scope_operand(s->m, v, 2) | (is_shared ? SN_OF_SHARED : SN_OF_GLOBAL);
  if (semantics & (is_after ? SN_ACQUIRES : SN_RELEASES))
    emit_fence(s, semantics);
}

// Caches are coherent, so an atomic load or store is a plain one between its fences.
static void select_atomic(struct sn_selector *s, sn_value v) {
  sn_value pointer = sn_src_value(s->m, v, 0);
  check_access(s, pointer);
  bool is_shared = sn_class_of(s->m, pointer) == SN_StorageClassWorkgroup;
  sn_fence_atomic(s, v, is_shared, false);
  if (sn_op(s->m, v) == SN_OP_ATOMIC_LOAD)
    load_memory(s, v);
  else if (sn_op(s->m, v) == SN_OP_ATOMIC_STORE)
    store_memory(s, pointer, sn_src(s->m, v, 3));
  else
    read_modify_write(s, v);
  sn_fence_atomic(s, v, is_shared, true);
}

bool sn_select_memory(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  if (op == SN_OP_LOAD)
    select_load(s, v);
  else if (op == SN_OP_STORE)
    select_store(s, v);
  else if (op == SN_OP_OFFSET_POINTER || sn_op_is(op, SN_DEREF))
    sn_select_pointer(s, v);
  else if (op == SN_OP_PTR_EQUAL || op == SN_OP_PTR_NOT_EQUAL)
    sn_compare_pointers(s, v);
  else if (op == SN_OP_BUFFER_SIZE)
    select_buffer_size(s, v);
  else if (op >= SN_OP_ATOMIC_LOAD && op <= SN_OP_ATOMIC_XOR)
    select_atomic(s, v);
  else if (op == SN_OP_CONTROL_BARRIER || op == SN_OP_MEMORY_BARRIER)
    select_barrier(s, v);
  else if (op >= SN_OP_INTERPOLATE_AT_CENTROID && op <= SN_OP_INTERPOLATE_AT_OFFSET)
    sn_load_input(s, v);
  else if (op == SN_OP_ATOMIC_FADD_EXT || op == SN_OP_ATOMIC_FMIN_EXT ||
           op == SN_OP_ATOMIC_FMAX_EXT)
    sn_refuse(s, "the Adreno 630 has no atomic arithmetic on floats");
  else if (op == SN_OP_MOV || op == SN_OP_SELECT)
    return sn_pass_pointer(s, v);
  else
    return op == SN_OP_VARIABLE;
  return true;
}
