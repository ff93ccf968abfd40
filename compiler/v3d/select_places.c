// Gives variables their memory, and turns pointers into addresses. To the hardware all is one
// memory, with addresses of 32 bits:
//
//   shared    | workgroup 0 | workgroup 1 | ...     each `shared_bytes` long
//   scratch   | thread 0 | thread 1 | ...           thread = | spare | arrays | spills |
//
// A thread's scratch memory is interleaved: each word of a variable is followed by the same word of
// the other 15 lanes, so lanes that agree on an index touch one cache line. Linear in the chains.
#include "compiler/analysis/variable_uses.h"
#include "compiler/machine/select/tables.h"
#include "compiler/v3d/select_memory.h"

enum {
  MOST_BYTES = 1 << 20, // of a workgroup's shared memory, a lane's arrays, or the tables
  VECTOR_BYTES = 16,
  IN_TABLE = 1 << 30, // marks a variable's place
};

static const struct sn_layouts *layouts_of(struct sn_v3d_selector *s) {
  if (!s->resources->layouts.m)
    s->resources->layouts = sn_compute_layouts(s->m);
  return &s->resources->layouts;
}

static uint32_t *place_entry(const struct sn_v3d_selector *s, sn_value variable) {
  return &s->resources->places[sn_index(s->m, variable)];
}

static uint32_t packed_bytes(struct sn_v3d_selector *s, sn_value pointer) {
  return sn_type_layout(layouts_of(s), sn_pointee_of(s->m, pointer)).packed_size;
}

// ---- Variables ----

static uint32_t end_of(struct sn_v3d_selector *s, uint64_t start, uint64_t bytes,
                       const char *memory) {
  if (!bytes || start + bytes > MOST_BYTES)
    sn_v3d_refuse(s,
                  "the shader needs more than %d bytes of %s memory, or keeps opaque values there",
                  MOST_BYTES, memory);
  return (uint32_t)(start + bytes);
}

// Shared blocks all overlay one another.
static void place_shared(struct sn_v3d_selector *s, sn_value variable) {
  sn_type type = sn_pointee_of(s->m, variable);
  struct sn_type_layout layout = sn_type_layout(layouts_of(s), type);
  uint32_t *taken = &s->out->program.shared_bytes;
  uint32_t start = layout.is_block ? 0 : *taken;
  uint64_t bytes = layout.is_block ? sn_block_bytes(layouts_of(s), type) : layout.packed_size;
  uint32_t end = end_of(s, start, bytes, "shared");
  *taken = SN_MAX(*taken, (end + VECTOR_BYTES - 1) / VECTOR_BYTES * VECTOR_BYTES);
  *place_entry(s, variable) = start + 1;
}

// The variable's place, or 0 if it is no table.
static uint32_t place_table(struct sn_v3d_selector *s, sn_value variable) {
  const struct sn_module *m = s->m;
  uint32_t first = s->out->data.count;
  uint32_t count = 4 * sn_type_vectors(m, s->resources->places, sn_pointee_of(m, variable));
  const uint64_t *words =
      first + count > MOST_BYTES / 4 ? NULL : sn_table_of(m, s->resources->places, variable);
  if (!words)
    return 0;
  for (uint32_t i = 0; i < count; i++)
    sn_marray_push(s->p, &s->out->data, (uint32_t)words[i]);
  return IN_TABLE | (4 * first + 1);
}

// The first vector is spare, for the stores of inactive lanes.
static uint32_t place_array(struct sn_v3d_selector *s, sn_value variable) {
  if (sn_class_of(s->m, variable) == SN_StorageClassPrivate)
    sn_v3d_refuse(s, "a Private variable is no table of at most %d bytes of constants", MOST_BYTES);
  uint32_t *taken = &s->out->program.scratch_bytes;
  uint32_t start = SN_MAX(*taken / SN_V3D_LANES, VECTOR_BYTES);
  *taken = SN_V3D_LANES * ((end_of(s, start, packed_bytes(s, variable), "scratch") + 3) & ~3U);
  return start + 1;
}

bool sn_v3d_find_local_memory(struct sn_v3d_selector *s) {
  const struct sn_module *m = s->m;
  struct sn_v3d_resources *r = s->resources;
  bool has_initialiser = false;
  if (s->out->program.stage == SN_ExecutionModelGLCompute) {
    sn_for_instrs (m, v, m->globals) {
      if (sn_op(m, v) != SN_OP_VARIABLE || sn_class_of(m, v) != SN_StorageClassWorkgroup ||
          !(sn_num_srcs(m, v) || sn_is_accessed(m, v)))
        continue;
      place_shared(s, v);
      has_initialiser |= sn_num_srcs(m, v) != 0;
    }
  }
  if (s->out->program.shared_bytes)
    r->shared_offset =
        sn_v3d_multiply(s, sn_v3d_workgroup_slot(s), sn_immediate(s->out->program.shared_bytes));
  if (sn_first_instr(m, sn_locals(m, s->function))) {
    struct sn_operand steps[SN_V3D_SCRATCH_STEPS];
    for (uint32_t i = 0; i < SN_V3D_SCRATCH_STEPS; i++)
      steps[i] = sn_new_temp(s->p, false, 1);
    r->scratch_base = sn_v3d_find_scratch(s->out, steps, 0);
  }
  return has_initialiser;
}

// ---- Pointers ----

static void add_bytes(struct sn_v3d_selector *s, struct sn_v3d_place *place, sn_ref index,
                      uint32_t stride) {
  struct sn_operand operand = sn_v3d_get(s, index, 0);
  if (operand.kind == SN_OPERAND_IMMEDIATE || operand.kind == SN_OPERAND_UNDEFINED) {
    place->constant += operand.value * stride;
    return;
  }
  if (stride % place->alignment)
    place->alignment = stride & -stride;
  stride *= place->space == SN_V3D_IN_SCRATCH ? SN_V3D_LANES : 1;
  place->dynamic = sn_v3d_add(s, place->dynamic, sn_v3d_multiply(s, operand, sn_immediate(stride)));
}

static void add_offset(struct sn_v3d_selector *s, struct sn_v3d_place *place) {
  if (sn_op(s->m, place->pointer) != SN_OP_OFFSET_POINTER)
    sn_v3d_refuse(s, "this access to a buffer has no explicit layout");
  struct sn_offset offset = sn_offset_of(s->m, place->pointer);
  place->constant += offset.constant;
  if (!offset.dynamic.value)
    return;
  add_bytes(s, place, offset.dynamic, 1);
  place->alignment = VECTOR_BYTES;
  while (!sn_offset_is_aligned(s->m, offset, __builtin_ctz(place->alignment)))
    place->alignment /= 2;
}

static void add_table_steps(struct sn_v3d_selector *s, struct sn_v3d_place *place) {
  const struct sn_module *m = s->m;
  const uint32_t *sizes = s->resources->places;
  for (sn_value step = place->pointer, parent; (parent = sn_deref_parent(m, step)); step = parent) {
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
      place->constant += VECTOR_BYTES * sn_vectors_before_member(m, sizes, step);
    else if (sn_components(m, sn_pointee_of(m, parent)))
      add_bytes(s, place, sn_src(m, step, 1), 4);
    else
      add_bytes(s, place, sn_src(m, step, 1),
                VECTOR_BYTES * sn_type_vectors(m, sizes, sn_pointee_of(m, step)));
  }
}

static void add_packed_steps(struct sn_v3d_selector *s, struct sn_v3d_place *place) {
  const struct sn_module *m = s->m;
  const struct sn_layouts *layouts = layouts_of(s);
  for (sn_value step = place->pointer, parent; (parent = sn_deref_parent(m, step)); step = parent) {
    struct sn_part outer = {.type = sn_pointee_of(m, parent), .packed = true};
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
      place->constant += (uint32_t)sn_subpart(layouts, outer, sn_literal(m, step, 0)).offset;
    else
      add_bytes(s, place, sn_src(m, step, 1), sn_part_stride(layouts, outer));
  }
}

// Any but a shared variable gets its memory when it is first accessed.
static void locate_in_variable(struct sn_v3d_selector *s, struct sn_v3d_place *place) {
  sn_value variable = sn_v3d_variable_of(s, place->pointer);
  bool is_shared = sn_class_of(s->m, variable) == SN_StorageClassWorkgroup;
  uint32_t *entry = place_entry(s, variable);
  if (is_shared && !*entry)
    sn_v3d_refuse(s, "only a compute shader has shared memory");
  if (!*entry && !(*entry = place_table(s, variable)))
    *entry = place_array(s, variable);
  place->space = is_shared           ? SN_V3D_IN_SHARED
                 : *entry & IN_TABLE ? SN_V3D_IN_TABLE
                                     : SN_V3D_IN_SCRATCH;
  place->constant = (*entry & ~IN_TABLE) - 1;
  if (sn_op(s->m, place->pointer) == SN_OP_OFFSET_POINTER)
    add_offset(s, place);
  else if (place->space == SN_V3D_IN_TABLE)
    add_table_steps(s, place);
  else
    add_packed_steps(s, place);
}

// The access states the alignment of the whole address, so `constant` stays apart only if it
// agrees.
static void locate_at_address(struct sn_v3d_selector *s, struct sn_v3d_place *place,
                              sn_value access) {
  const struct sn_module *m = s->m;
  sn_value base = place->pointer;
  if (sn_op(m, base) == SN_OP_OFFSET_POINTER) {
    add_offset(s, place);
    base = sn_src_value(m, base, 0);
  }
  place->space = SN_V3D_AT_ADDRESS;
  place->dynamic = sn_v3d_add(s, sn_v3d_get(s, sn_whole(base), 0), place->dynamic);
  bool is_stated = (sn_op(m, access) == SN_OP_LOAD || sn_op(m, access) == SN_OP_STORE) &&
                   sn_num_literals(m, access) > 1 &&
                   (sn_literal(m, access, 0) & SN_MemoryAccessAligned);
  uint32_t bits = VECTOR_BYTES | place->constant | (is_stated ? sn_literal(m, access, 1) : 1);
  place->alignment = bits & -bits;
  s->out->program.flags |= SN_V3D_USES_ADDRESSES;
}

struct sn_v3d_place sn_v3d_place_of(struct sn_v3d_selector *s, sn_value access) {
  struct sn_v3d_place place = {.pointer = sn_src_value(s->m, access, 0),
                               .dynamic = sn_immediate(0),
                               .alignment = VECTOR_BYTES};
  uint32_t class = sn_class_of(s->m, place.pointer);
  switch (class) {
  case SN_StorageClassPhysicalStorageBuffer:
    locate_at_address(s, &place, access);
    return place;
  case SN_StorageClassWorkgroup:
  case SN_StorageClassFunction:
  case SN_StorageClassPrivate:
    locate_in_variable(s, &place);
    return place;
  case SN_StorageClassPushConstant:
  case SN_StorageClassUniform:
  case SN_StorageClassStorageBuffer:
    place.space =
        class == SN_StorageClassPushConstant ? SN_V3D_IN_PUSH_CONSTANTS : SN_V3D_IN_BUFFER;
    add_offset(s, &place);
    return place;
  default: {
    const struct sn_enumerant *name = sn_enumerant_by_value('S', class);
    sn_v3d_refuse(s, "V3D 4.2 cannot access %s memory so", name ? name->name : "this");
  }
  }
}

// ---- Addresses ----

static sn_type block_of(const struct sn_module *m, const struct sn_v3d_place *place) {
  return sn_pointee_of(m, sn_src_value(m, place->pointer, 0));
}

// Whether a uniform buffer reaches as far as the place would with an index of 0.
static bool holds_constant(struct sn_v3d_selector *s, const struct sn_v3d_place *place) {
  struct sn_v3d_resources *r = s->resources;
  sn_type block = block_of(s->m, place);
  if (r->measured_block != block)
    r->block_bytes = (uint32_t)sn_block_bytes(layouts_of(s), block);
  r->measured_block = block;
  return place->constant < r->block_bytes;
}

// The bytes before a block's run-time array; UINT32_MAX if it has none.
static uint32_t sized_bytes(const struct sn_module *m, sn_type block) {
  uint32_t count = sn_op(m, block) == SN_OP_TYPE_STRUCT ? sn_num_elements(m, block) : 0;
  if (!count || sn_op(m, sn_element_type(m, block, count - 1)) != SN_OP_TYPE_RUNTIME_ARRAY)
    return UINT32_MAX;
  const uint32_t *offset = sn_member_decoration(m, block, count - 1, SN_DecorationOffset);
  return offset ? *offset : 0;
}

bool sn_v3d_is_sure(struct sn_v3d_selector *s, const struct sn_v3d_place *place) {
  if (!sn_v3d_is_fixed(place))
    return false;
  return place->space != SN_V3D_IN_BUFFER || !sn_v3d_is_masked(s) ||
         place->constant < sized_bytes(s->m, block_of(s->m, place));
}

// An offset of 0 is preferred, since the loads of an element's members then share the choice.
struct sn_v3d_place sn_v3d_divert_inactive(struct sn_v3d_selector *s, struct sn_v3d_place place,
                                           struct sn_v3d_condition active, bool is_store) {
  if (!is_store && sn_v3d_is_sure(s, &place))
    return place;
  struct sn_operand harmless = sn_immediate(-place.constant);
  if (place.space == SN_V3D_IN_SCRATCH)
    harmless.value *= SN_V3D_LANES;
  else if (place.space == SN_V3D_IN_TABLE ||
           (sn_class_of(s->m, place.pointer) == SN_StorageClassUniform &&
            holds_constant(s, &place)))
    harmless.value = 0;
  if (place.space == SN_V3D_AT_ADDRESS) {
    s->out->program.scratch_bytes =
        SN_MAX(s->out->program.scratch_bytes, SN_V3D_LANES * VECTOR_BYTES);
    harmless = sn_v3d_parameter(s, SN_V3D_SCRATCH_ADDRESS, harmless.value);
  }
  place.dynamic = sn_v3d_choose(s, active, place.dynamic, harmless);
  return place;
}

struct sn_v3d_place sn_v3d_confine(struct sn_v3d_selector *s, struct sn_v3d_place place) {
  if (sn_v3d_is_fixed(&place))
    return place;
  sn_value variable = sn_v3d_variable_of(s, place.pointer);
  uint32_t end = *place_entry(s, variable) - 1 + packed_bytes(s, variable);
  uint32_t room = end - SN_MIN(end, place.constant + packed_bytes(s, place.pointer));
  place.dynamic = sn_v3d_alu2(s, SN_V3D_UMIN, place.dynamic, sn_immediate(SN_V3D_LANES * room));
  return place;
}

// Only whole words are interleaved, so the bytes of one stay together.
static struct sn_operand narrow_offset(struct sn_v3d_selector *s,
                                       const struct sn_v3d_place *place) {
  struct sn_operand spread =
      sn_v3d_add(s, place->dynamic, sn_immediate(SN_V3D_LANES * place->constant));
  struct sn_operand row = sn_v3d_alu2(s, SN_V3D_AND, spread, sn_immediate(-4U * SN_V3D_LANES));
  struct sn_operand bytes = sn_v3d_alu2(s, SN_V3D_SHR, spread, sn_immediate(4));
  return sn_v3d_add(s, row, sn_v3d_alu2(s, SN_V3D_AND, bytes, sn_immediate(3)));
}

void sn_v3d_address_of(struct sn_v3d_selector *s, const struct sn_v3d_place *place, uint32_t bytes,
                       struct sn_operand terms[2]) {
  terms[1] = place->dynamic;
  switch (place->space) {
  case SN_V3D_IN_BUFFER:
    terms[0] = sn_v3d_descriptor_word(s, place->pointer, SN_V3D_BUFFER_ADDRESS, place->constant);
    break;
  case SN_V3D_IN_PUSH_CONSTANTS:
    terms[0] = sn_v3d_parameter(s, SN_V3D_PUSH_ADDRESS, place->constant);
    break;
  case SN_V3D_IN_TABLE:
    terms[0] = sn_v3d_parameter(s, SN_V3D_DATA_ADDRESS, place->constant);
    break;
  case SN_V3D_IN_SHARED:
    terms[0] = sn_v3d_parameter(s, SN_V3D_SHARED_ADDRESS, place->constant);
    terms[1] = sn_v3d_add(s, s->resources->shared_offset, place->dynamic);
    break;
  case SN_V3D_IN_SCRATCH:
    terms[0] = s->resources->scratch_base;
    if (bytes == 4)
      terms[0] = sn_v3d_add(s, terms[0], place->dynamic);
    terms[1] = bytes == 4 ? sn_immediate(SN_V3D_LANES * place->constant) : narrow_offset(s, place);
    break;
  case SN_V3D_AT_ADDRESS:
    terms[0] = place->dynamic;
    terms[1] = sn_immediate(place->constant);
    break;
  }
}
