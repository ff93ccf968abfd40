// Pointers that are values, since a phi, a select or a store may want them. Each takes two
// registers:
//
//   a device address     its low half, and its high half
//   a variable pointer   one more than its buffer's slot (1 for shared memory, 0 for null), and
//   bytes
//
// Dead code takes those that are only ever accessed through their chains.
#include "compiler/a6xx/select_memory.h"
#include "compiler/analysis/capabilities.h"

void sn_advance_address(struct sn_selector *s, struct sn_operand *address,
                        struct sn_operand bytes) {
  bool is_known = bytes.kind == SN_OPERAND_IMMEDIATE;
  if (is_known && !bytes.value)
    return;
  struct sn_operand low = sn_alu2(s, SN_A6XX_ADD_U, address[0], bytes);
  struct sn_operand carry = sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_LT, low, bytes);
  if (!is_known || bytes.value >> 31) {
    struct sn_operand sign =
        is_known ? sn_immediate(UINT32_MAX) : sn_alu2(s, SN_A6XX_ASHR_B, bytes, sn_immediate(31));
    address[1] = sn_alu2(s, SN_A6XX_ADD_U, address[1], sign);
  }
  address[0] = low;
  address[1] =
      sn_alu2(s, SN_A6XX_ADD_U, address[1], sn_convert(s, carry, SN_A6XX_U16, SN_A6XX_U32));
}

static void select_device_address(struct sn_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  if (sn_op(m, v) != SN_OP_OFFSET_POINTER && sn_op(m, v) != SN_OP_DEREF_CAST)
    sn_refuse(s, "a device address from %s is not supported", sn_op_name(sn_op(m, v)));
  struct sn_operand address[] = {sn_get(s, sn_src(m, v, 0), 0), sn_get(s, sn_src(m, v, 0), 1)};
  if (sn_op(m, v) == SN_OP_OFFSET_POINTER)
    sn_advance_address(s, address, sn_get_src(s, v, 1));
  sn_define(s, v, 0, address[0]);
  sn_define(s, v, 1, address[1]);
}

// ---- Variable pointers ----

static bool may_vary(const struct sn_selector *s, sn_value pointer) {
  uint32_t class = sn_class_of(s->m, pointer);
  return s->resources->has_variable_pointers &&
         (class == SN_StorageClassStorageBuffer || class == SN_StorageClassWorkgroup);
}

static bool leads_to_variable(const struct sn_module *m, sn_value pointer) {
  while (sn_op(m, pointer) == SN_OP_DEREF_STRUCT || sn_op(m, pointer) == SN_OP_DEREF_ARRAY ||
         sn_op(m, pointer) == SN_OP_OFFSET_POINTER)
    pointer = sn_src_value(m, pointer, 0);
  return sn_op(m, pointer) == SN_OP_VARIABLE;
}

bool sn_is_variable_pointer(const struct sn_selector *s, sn_value pointer) {
  return may_vary(s, pointer) && !leads_to_variable(s->m, pointer);
}

// A block's own offsets start at its descriptor, however that was picked.
static void define_block(struct sn_selector *s, sn_value v) {
  struct sn_operand slot = sn_descriptor_of(s, v).slot;
  struct sn_address next = {slot, 1};
  if (slot.kind == SN_OPERAND_IMMEDIATE)
    next = (struct sn_address){sn_absent(), slot.value + 1};
  sn_define(s, v, 0, sn_sum(s, next));
  sn_define(s, v, 1, sn_immediate(0));
}

void sn_define_variables(struct sn_selector *s) {
  const struct sn_module *m = s->m;
  s->resources->has_variable_pointers =
      sn_has_capability(m, SN_CapabilityVariablePointers) ||
      sn_has_capability(m, SN_CapabilityVariablePointersStorageBuffer);
  if (!s->resources->has_variable_pointers)
    return;
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) != SN_OP_VARIABLE || !may_vary(s, v) || !sn_is_accessed(m, v))
      continue;
    if (sn_class_of(m, v) == SN_StorageClassStorageBuffer) {
      define_block(s, v);
    } else {
      sn_define(s, v, 0, sn_immediate(1));
      sn_define(s, v, 1, sn_immediate(sn_place_variable(s, v)));
    }
  }
}

// Without a stride, the step is among descriptors or within a matrix, whose layout is its struct's.
static void take_step(struct sn_selector *s, sn_value v, struct sn_address *bytes) {
  const struct sn_module *m = s->m;
  const struct sn_layouts *layouts = sn_layouts_of(s);
  sn_type parent = sn_type_of(m, sn_src_value(m, v, 0));
  struct sn_part outer = {.type = sn_pointee(m, parent),
                          .packed = sn_class_of(m, v) == SN_StorageClassWorkgroup &&
                                    !s->resources->has_shared_blocks};
  if (sn_op(m, v) == SN_OP_DEREF_STRUCT) {
    bytes->constant += (uint32_t)sn_subpart(layouts, outer, sn_literal(m, v, 0)).offset;
    return;
  }
  uint32_t stride = 1;
  if (sn_op(m, v) == SN_OP_DEREF_ARRAY)
    stride = sn_part_stride(layouts, outer);
  else if (sn_op(m, v) == SN_OP_DEREF_PTR_AS_ARRAY)
    stride = outer.packed ? sn_type_layout(layouts, outer.type).packed_size
                          : sn_type_layout(layouts, parent).stride;
  if (!stride || sn_op(m, v) == SN_OP_DEREF_CAST || sn_op(m, v) == SN_OP_DEREF_WILDCARD)
    sn_refuse(s, "a variable pointer into a matrix, or among descriptors, is not supported");
  struct sn_address step = {sn_absent(), 0};
  sn_add_index(s, &step, sn_src(m, v, 1), 1);
  struct sn_operand index = sn_sum(s, step);
  if (index.kind == SN_OPERAND_IMMEDIATE)
    bytes->constant += index.value * stride;
  else
    bytes->dynamic =
        sn_alu2(s, SN_A6XX_ADD_U, bytes->dynamic, sn_multiply(s, index, sn_immediate(stride)));
}

static void select_variable_pointer(struct sn_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  sn_type pointee = sn_pointee(m, sn_type_of(m, v));
  if (sn_class_of(m, v) == SN_StorageClassStorageBuffer && leads_to_variable(m, v) &&
      sn_type_layout(sn_layouts_of(s), pointee).is_block) {
    define_block(s, v);
    return;
  }
  struct sn_address bytes = {sn_get(s, sn_src(m, v, 0), 1), 0};
  take_step(s, v, &bytes);
  if (bytes.dynamic.kind == SN_OPERAND_IMMEDIATE)
    bytes = (struct sn_address){sn_absent(), bytes.dynamic.value + bytes.constant};
  sn_define(s, v, 0, sn_get(s, sn_src(m, v, 0), 0));
  sn_define(s, v, 1, sn_sum(s, bytes));
}

void sn_select_pointer(struct sn_selector *s, sn_value v) {
  if (sn_class_of(s->m, v) == SN_StorageClassPhysicalStorageBuffer)
    select_device_address(s, v);
  else if (may_vary(s, v))
    select_variable_pointer(s, v);
}

// A mov remains only to carry NonUniform, and its users look through it.
bool sn_pass_pointer(struct sn_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  bool is_mov = sn_op(m, v) == SN_OP_MOV;
  if (!sn_is_pointer(m, v))
    return is_mov && !sn_components(m, v);
  uint32_t class = sn_class_of(m, v);
  if (!may_vary(s, v))
    return is_mov && (class == SN_StorageClassUniformConstant || class == SN_StorageClassUniform ||
                      class == SN_StorageClassStorageBuffer);
  for (uint32_t i = 0; i < 2; i++) {
    struct sn_operand part = sn_get(s, sn_src(m, v, !is_mov), i);
    if (!is_mov)
      part = sn_choose(s, sn_get_src(s, v, 0), part, sn_get(s, sn_src(m, v, 2), i));
    sn_define(s, v, i, part);
  }
  return true;
}

void sn_compare_pointers(struct sn_selector *s, sn_value v) {
  struct sn_operand differences[2];
  for (uint32_t i = 0; i < 2; i++)
    differences[i] = sn_alu2(s, SN_A6XX_XOR_B, sn_get(s, sn_src(s->m, v, 0), i),
                             sn_get(s, sn_src(s->m, v, 1), i));
  sn_define(s, v, 0,
            sn_compare(s, SN_A6XX_CMPS_U,
                       sn_op(s->m, v) == SN_OP_PTR_EQUAL ? SN_A6XX_EQ : SN_A6XX_NE,
                       sn_alu2(s, SN_A6XX_OR_B, differences[0], differences[1]), sn_immediate(0)));
}
