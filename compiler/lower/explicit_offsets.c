// Makes each access to a buffer, a push constant, a physical pointer or shared memory go through an
// offset_pointer: a block and a number of bytes. Loads, stores and copies of aggregates are split
// into scalars and vectors, and array_length is worked out from buffer_size.
//
// The steps that pick a block out of an array of descriptors stay. A shared variable without a
// layout is packed (layout.h) and becomes an array of words, if all its uses can be lowered. A
// chain that is passed on, or given to another operation, stays for that user.
//
// Keeps control flow. Time is linear in what is built, which MAX_PIECES bounds for each access.
#include "compiler/analysis/memory.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/layout.h"
#include "compiler/lower/passes.h"

enum { MAX_PIECES = SN_MAX_OPERANDS };

// What a pointer points to: `part.offset` plus `dynamic` bytes into `base`.
struct place {
  sn_value base; // none if the pointer is left alone
  sn_ref dynamic;
  struct sn_part part;
};

struct pointer_facts {
  bool accessed; // it, or a chain from it, reaches an access
  bool escapes;  // or a use that needs the declared type
  uint32_t place;
};

// An aggregate that is being split.
struct frame {
  struct sn_part part;
  sn_ref value; // to be stored
  uint32_t next;
};

struct places SN_VECTOR(struct place);
struct frames SN_VECTOR(struct frame);

// The memory operands of one side of an access.
struct operands {
  uint32_t mask;
  uint32_t alignment;
  sn_ref scope;
};

struct lowering {
  struct sn_builder b;
  struct sn_layouts layouts;
  struct pointer_facts *facts; // by value index
  struct places places;        // entry 0 is that of a pointer which is left alone
  struct frames frames;
  struct sn_refs loaded; // the elements of the aggregates in `frames`
  struct sn_values steps;
  bool changed;
};

static bool is_atomic(sn_opcode op) {
  return (op >= SN_OP_ATOMIC_LOAD && op <= SN_OP_ATOMIC_XOR) || op == SN_OP_ATOMIC_FADD_EXT ||
         op == SN_OP_ATOMIC_FMIN_EXT || op == SN_OP_ATOMIC_FMAX_EXT;
}

static struct pointer_facts *facts_of(const struct lowering *l, sn_value v) {
  uint32_t index = sn_index(l->b.m, v);
  return &l->facts[index < l->layouts.num_values ? index : 0];
}

// ---- Which pointers are lowered ----

static bool has_wildcard(const struct sn_module *m, sn_value pointer) {
  while (pointer && sn_op(m, pointer) != SN_OP_DEREF_WILDCARD)
    pointer = sn_deref_parent(m, pointer);
  return pointer;
}

// How many of its first sources are pointers that it accesses.
static uint32_t num_accessed(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_COPY_MEMORY) {
    sn_value to = sn_src_value(m, v, 0);
    sn_value from = sn_src_value(m, v, 1);
    bool typed = sn_pointee(m, sn_type_of(m, to)) && sn_pointee(m, sn_type_of(m, from));
    return typed && !has_wildcard(m, to) && !has_wildcard(m, from) ? 2 : 0;
  }
  if (op == SN_OP_LOAD || op == SN_OP_STORE)
    return !(sn_flags(m, v) & SN_DECORATED);
  return op == SN_OP_ARRAY_LENGTH || is_atomic(op);
}

// The users of `v` must have been visited.
static void find_uses(struct lowering *l, sn_value v) {
  const struct sn_module *m = l->b.m;
  struct pointer_facts own = *facts_of(l, v);
  bool is_step = sn_op(m, v) == SN_OP_DEREF_STRUCT || sn_op(m, v) == SN_OP_DEREF_ARRAY;
  uint32_t accessed = num_accessed(m, v);
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    if (!sn_is_pointer(m, sn_src_value(m, v, slot)))
      continue;
    struct pointer_facts *facts = facts_of(l, sn_src_value(m, v, slot));
    facts->accessed |= slot < accessed || (own.accessed && sn_deref_parent(m, v));
    facts->escapes |= is_step ? own.escapes : slot >= accessed;
  }
}

// Only phis use what comes after them.
static void find_uses_in(struct lowering *l, sn_value function) {
  const struct sn_module *m = l->b.m;
  sn_for_blocks (m, block, function) {
    sn_for_phis (m, phi, block)
      find_uses(l, phi);
  }
  sn_for_blocks_reverse (m, block, function) {
    sn_for_instrs_reverse (m, v, block)
      find_uses(l, v);
  }
}

static void add_place(struct lowering *l, sn_value pointer, struct place place) {
  sn_push(l->b.m->env, &l->places, place);
  facts_of(l, pointer)->place = l->places.count - 1;
}

// A matrix's strides are on the struct that holds it, which a pointer to the matrix has lost.
static bool is_matrices(const struct sn_module *m, sn_type type) {
  while (sn_op(m, type) == SN_OP_TYPE_ARRAY || sn_op(m, type) == SN_OP_TYPE_RUNTIME_ARRAY)
    type = sn_element_type(m, type, 0);
  return sn_op(m, type) == SN_OP_TYPE_MATRIX;
}

static bool can_be_base(const struct lowering *l, sn_value pointer) {
  const struct sn_module *m = l->b.m;
  sn_type type = sn_type_of(m, pointer);
  sn_type pointee = sn_pointee(m, type);
  struct sn_type_layout layout = sn_type_layout(&l->layouts, pointee);
  if (!layout.is_explicit || sn_op(m, pointer) == SN_OP_OFFSET_POINTER)
    return false;
  switch (sn_storage_class(m, type)) {
  case SN_StorageClassPhysicalStorageBuffer:
    return !sn_deref_parent(m, pointer) && !is_matrices(m, pointee);
  case SN_StorageClassUniform:
  case SN_StorageClassStorageBuffer:
  case SN_StorageClassPushConstant:
  case SN_StorageClassShaderRecordBufferKHR:
  case SN_StorageClassWorkgroup:
    return layout.is_block;
  default:
    return false;
  }
}

static struct place place_of(struct lowering *l, sn_value pointer) {
  struct sn_module *m = l->b.m;
  uint32_t index = facts_of(l, pointer)->place;
  if (index || !can_be_base(l, pointer))
    return l->places.items[index];
  sn_type pointee = sn_pointee(m, sn_type_of(m, pointer));
  return (struct place){.base = pointer, .part.type = pointee};
}

static void pack_shared_variable(struct lowering *l, sn_value variable) {
  struct sn_module *m = l->b.m;
  sn_type type = sn_pointee(m, sn_type_of(m, variable));
  struct sn_type_layout layout = sn_type_layout(&l->layouts, type);
  struct pointer_facts facts = *facts_of(l, variable);
  bool has_initialiser = sn_num_srcs(m, variable);
  if (!facts.accessed || facts.escapes || layout.is_block || !layout.packed_size ||
      (has_initialiser && sn_src_value(m, variable, 0) != sn_null(m, type)))
    return;
  add_place(l, variable, (struct place){.base = variable, .part = {.type = type, .packed = true}});
  sn_ref srcs[] = {sn_whole(sn_shape_type(m, SN_SHAPE_U32)),
                   sn_whole(sn_scalar(m, SN_SHAPE_U32, (layout.packed_size + 3) / 4))};
  sn_type words =
      sn_add_global(m, &(struct sn_expr){.op = SN_OP_TYPE_ARRAY, .num_srcs = 2, .srcs = srcs});
  sn_remove(m, words);
  sn_insert(m, words, m->globals, variable);
  sn_set_type(m, variable, sn_pointer_type(m, SN_StorageClassWorkgroup, words));
  if (has_initialiser)
    sn_set_src(m, variable, 0, sn_whole(sn_null(m, words)));
}

// ---- Offsets ----

static sn_shape offset_shape(const struct sn_module *m, const struct place *place) {
  uint32_t storage_class = sn_storage_class(m, sn_type_of(m, place->base));
  return storage_class == SN_StorageClassPhysicalStorageBuffer ? SN_SHAPE(SN_BASE_UINT, 64, 1)
                                                               : SN_SHAPE_U32;
}

static sn_ref with_constant(struct sn_builder *b, sn_opcode op, sn_shape shape, sn_ref x,
                            uint64_t constant) {
  sn_type type = sn_shape_type(b->m, shape);
  return sn_build2(b, op, type, x, sn_whole(sn_scalar(b->m, shape, constant)));
}

// Indices are signed.
static void add_index(struct lowering *l, struct place *place, sn_ref index, uint32_t stride) {
  struct sn_module *m = l->b.m;
  uint64_t bits;
  if (sn_scalar_constant(m, index, &bits)) {
    place->part.offset += (uint64_t)sn_sign_extend(bits, sn_ref_shape(m, index)) * stride;
    return;
  }
  sn_shape shape = offset_shape(m, place);
  sn_type type = sn_shape_type(m, shape);
  if (sn_shape_bits(sn_ref_shape(m, index)) != sn_shape_bits(shape))
    index = sn_build1(&l->b, SN_OP_SCONVERT, type, index);
  sn_ref bytes = stride == 1 ? index : with_constant(&l->b, SN_OP_IMUL, shape, index, stride);
  place->dynamic =
      place->dynamic.value ? sn_build2(&l->b, SN_OP_IADD, type, place->dynamic, bytes) : bytes;
}

// The arithmetic stands where the step did, so all accesses through the step share it.
static void lower_step(struct lowering *l, sn_value step) {
  struct sn_module *m = l->b.m;
  sn_value parent = sn_deref_parent(m, step);
  struct place place = place_of(l, parent);
  if (!place.base)
    return;
  if (sn_op(m, step) == SN_OP_DEREF_STRUCT) {
    place.part = sn_subpart(&l->layouts, place.part, sn_literal(m, step, 0));
  } else if (sn_op(m, step) == SN_OP_DEREF_ARRAY) {
    add_index(l, &place, sn_src(m, step, 1), sn_part_stride(&l->layouts, place.part));
    place.part = sn_subpart(&l->layouts, place.part, 0);
  } else {
    // Without a stride, a pointer as an array steps through descriptors.
    uint32_t stride = sn_type_layout(&l->layouts, sn_type_of(m, parent)).stride;
    if (!stride)
      return;
    add_index(l, &place, sn_src(m, step, 1), stride);
  }
  add_place(l, step, place);
  sn_push(m->env, &l->steps, step);
}

static sn_value build_pointer(struct lowering *l, const struct place *place, uint64_t bytes,
                              sn_type pointee) {
  struct sn_module *m = l->b.m;
  sn_shape shape = offset_shape(m, place);
  sn_ref offset = place->dynamic;
  if (!offset.value)
    offset = sn_whole(sn_scalar(m, shape, bytes));
  else if (bytes)
    offset = with_constant(&l->b, SN_OP_IADD, shape, offset, bytes);
  sn_type type = sn_pointer_type(m, sn_storage_class(m, sn_type_of(m, place->base)), pointee);
  return sn_build2(&l->b, SN_OP_OFFSET_POINTER, type, sn_whole(place->base), offset).value;
}

// ---- Loads and stores ----

// Those of the destination or the source of a copy, or the only ones. One set serves both sides.
static struct operands operands_of(const struct sn_module *m, sn_value v, bool of_load) {
  const uint32_t scoped = SN_MemoryAccessMakePointerAvailable | SN_MemoryAccessMakePointerVisible;
  struct operands operands = {0};
  uint32_t slot = sn_op(m, v) == SN_OP_LOAD ? 1 : 2;
  for (uint32_t i = 0; i < sn_num_literals(m, v) && (!i || of_load);) {
    operands = (struct operands){.mask = sn_literal(m, v, i++)};
    if (operands.mask & SN_MemoryAccessAligned)
      operands.alignment = sn_literal(m, v, i++);
    for (uint32_t bit = SN_MemoryAccessMakePointerAvailable; bit & scoped; bit <<= 1) {
      if (!(operands.mask & bit))
        continue;
      if ((bit == SN_MemoryAccessMakePointerVisible) == of_load)
        operands.scope = sn_src(m, v, slot);
      slot++;
    }
  }
  operands.mask &=
      SN_MemoryAccessVolatile | SN_MemoryAccessAligned | SN_MemoryAccessNontemporal |
      SN_MemoryAccessNonPrivatePointer |
      (of_load ? SN_MemoryAccessMakePointerVisible : SN_MemoryAccessMakePointerAvailable);
  return operands;
}

// Stores `value`, or without one loads.
static sn_ref build_access(struct lowering *l, sn_value pointer, sn_ref value,
                           struct operands operands) {
  struct sn_module *m = l->b.m;
  sn_ref srcs[] = {sn_whole(pointer), value.value ? value : operands.scope, operands.scope};
  uint32_t literals[] = {operands.mask, operands.alignment};
  return sn_build(
      &l->b,
      &(struct sn_expr){.op = value.value ? SN_OP_STORE : SN_OP_LOAD,
                        .flags = value.value ? 0 : l->b.flags,
                        .type = value.value ? SN_NO_VALUE : sn_pointee(m, sn_type_of(m, pointer)),
                        .num_srcs = 1U + !!value.value + !!operands.scope.value,
                        .num_literals =
                            (uint32_t) !!operands.mask + !!(operands.mask & SN_MemoryAccessAligned),
                        .srcs = srcs,
                        .literals = literals});
}

static sn_ref access_piece(struct lowering *l, const struct place *place, const struct frame *piece,
                           struct operands operands) {
  struct sn_module *m = l->b.m;
  uint64_t distance = piece->part.offset - place->part.offset;
  if (distance)
    operands.alignment = SN_MIN(operands.alignment, distance & -distance);
  sn_shape shape = sn_shape_of(m, piece->part.type);
  sn_shape words = sn_shape_resized(SN_SHAPE_U32, sn_shape_components(shape));
  sn_type type = sn_shape_is_bool(shape) ? sn_shape_type(m, words) : piece->part.type;
  uint32_t flags = l->b.flags;
  l->b.flags &= SN_NON_UNIFORM; // an offset is never relaxed
  sn_value pointer = build_pointer(l, place, piece->part.offset, type);
  l->b.flags = flags;
  if (!sn_shape_is_bool(shape))
    return build_access(l, pointer, piece->value, operands);
  sn_ref zero = sn_whole(sn_splat_constant(m, words, 0));
  if (!piece->value.value) {
    sn_ref bits = build_access(l, pointer, SN_NO_REF, operands);
    return sn_build2(&l->b, SN_OP_INOT_EQUAL, piece->part.type, bits, zero);
  }
  sn_ref one = sn_whole(sn_splat_constant(m, words, 1));
  sn_ref bits = sn_build3(&l->b, SN_OP_SELECT, type, piece->value, one, zero);
  return build_access(l, pointer, bits, operands);
}

static bool is_contiguous(const struct sn_module *m, struct sn_part part) {
  uint32_t components = sn_components(m, part.type);
  return sn_is_pointer(m, part.type) || components == 1 || (components && !part.row_major);
}

// Builds the aggregate out of the elements that were loaded last.
static sn_ref gather(struct lowering *l, sn_type type, uint32_t count) {
  l->loaded.count -= count;
  sn_opcode op = sn_components(l->b.m, type) ? SN_OP_VEC : SN_OP_COMPOSITE_CONSTRUCT;
  return sn_build_n(&l->b, op, type, count ? &l->loaded.items[l->loaded.count] : NULL, count);
}

// Stores `value`, or without one loads, piece by piece.
static sn_ref access_place(struct lowering *l, const struct place *place, sn_ref value,
                           struct operands operands) {
  struct sn_module *m = l->b.m;
  sn_push(m->env, &l->frames, (struct frame){place->part, value, 0});
  while (l->frames.count) {
    struct frame top = *sn_top(&l->frames);
    bool is_piece = is_contiguous(m, top.part);
    if (!is_piece && top.next < sn_num_elements(m, top.part.type)) {
      sn_top(&l->frames)->next++;
      sn_ref element = value.value ? sn_element(&l->b, top.value, top.next) : SN_NO_REF;
      sn_push(m->env, &l->frames,
              (struct frame){sn_subpart(&l->layouts, top.part, top.next), element, 0});
      continue;
    }
    l->frames.count--;
    sn_ref result = is_piece ? access_piece(l, place, &top, operands) : SN_NO_REF;
    if (value.value)
      continue;
    result = is_piece ? result : gather(l, top.part.type, top.next);
    sn_push(m->env, &l->loaded, result);
  }
  return value.value ? SN_NO_REF : sn_pop(&l->loaded);
}

static sn_ref access_through(struct lowering *l, sn_value v, uint32_t slot, sn_ref value) {
  struct sn_module *m = l->b.m;
  struct place place = place_of(l, sn_src_value(m, v, slot));
  struct operands operands = operands_of(m, v, !value.value);
  if (!place.base)
    return build_access(l, sn_src_value(m, v, slot), value, operands);
  if (sn_type_layout(&l->layouts, place.part.type).pieces > MAX_PIECES) {
    sn_fail(m->env, SINTER_ERROR_LIMIT,
            "%s of an aggregate of unknown size, or of more than %d parts, cannot be split",
            sn_op_name(sn_op(m, v)), MAX_PIECES);
  }
  return access_place(l, &place, value, operands);
}

// ---- Other accesses ----

static sn_ref build_array_length(struct lowering *l, sn_value v, const struct place *block) {
  struct sn_builder *b = &l->b;
  struct sn_part array = sn_subpart(&l->layouts, block->part, sn_literal(b->m, v, 0));
  sn_type type = sn_shape_type(b->m, SN_SHAPE_U32);
  sn_ref bytes = sn_build1(b, SN_OP_BUFFER_SIZE, type, sn_whole(block->base));
  if (array.offset) {
    bytes = with_constant(b, SN_OP_UMAX, SN_SHAPE_U32, bytes, array.offset);
    bytes = with_constant(b, SN_OP_ISUB, SN_SHAPE_U32, bytes, array.offset);
  }
  sn_ref length =
      with_constant(b, SN_OP_UDIV, SN_SHAPE_U32, bytes, sn_part_stride(&l->layouts, array));
  if (sn_shape_of(b->m, v) == SN_SHAPE_U32)
    return length;
  bool is_wide = sn_shape_bits(sn_shape_of(b->m, v)) > 32;
  return sn_build1(b, is_wide ? SN_OP_UCONVERT : SN_OP_BITCAST, sn_type_of(b->m, v), length);
}

static void lower_access(struct lowering *l, sn_value v) {
  struct sn_module *m = l->b.m;
  sn_opcode op = sn_op(m, v);
  struct place place = place_of(l, sn_src_value(m, v, 0));
  if (!place.base && !(op == SN_OP_COPY_MEMORY && place_of(l, sn_src_value(m, v, 1)).base))
    return;
  l->changed = true;
  l->b.flags = (sn_flags(m, v) | sn_flags(m, sn_src_value(m, v, 0))) & SN_NON_UNIFORM;
  if (is_atomic(op)) {
    sn_set_src(m, v, 0, sn_whole(build_pointer(l, &place, place.part.offset, place.part.type)));
    return;
  }
  if (op == SN_OP_ARRAY_LENGTH) {
    sn_replace_uses(m, v, build_array_length(l, v, &place));
  } else if (op == SN_OP_LOAD) {
    l->b.flags |= sn_flags(m, v) & SN_RELAXED;
    sn_replace_uses(m, v, access_through(l, v, 0, SN_NO_REF));
  } else {
    access_through(l, v, 0,
                   op == SN_OP_STORE ? sn_src(m, v, 1) : access_through(l, v, 1, SN_NO_REF));
  }
  sn_delete(m, v);
}

// Steps that nothing accesses go too, since their variable may have lost its type.
static void lower_block(struct lowering *l, sn_block block) {
  struct sn_module *m = l->b.m;
  sn_for_instrs (m, v, block) {
    sn_cursor_before(&l->b, v);
    l->b.flags = 0;
    if (num_accessed(m, v))
      lower_access(l, v);
    else if (sn_deref_parent(m, v) && facts_of(l, v)->accessed)
      lower_step(l, v);
    else if (sn_deref_parent(m, v) && !facts_of(l, v)->escapes)
      sn_push(m->env, &l->steps, v);
  }
}

bool sn_pass_lower_explicit_offsets(struct sn_module *m) {
  struct lowering l = {.b.m = m, .layouts = sn_compute_layouts(m)};
  l.facts = sn_scratch_zeroed(m->env, struct pointer_facts, m->num_values);
  sn_push(m->env, &l.places, (struct place){0});
  sn_for_functions (m, function)
    find_uses_in(&l, function);
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) == SN_OP_VARIABLE && sn_literal(m, v, 0) == SN_StorageClassWorkgroup)
      pack_shared_variable(&l, v);
  }
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function)
      lower_block(&l, block);
  }
  while (l.changed && l.steps.count) {
    sn_value step = sn_pop(&l.steps);
    if (!sn_is_used(m, step))
      sn_delete(m, step);
  }
  return l.changed;
}
