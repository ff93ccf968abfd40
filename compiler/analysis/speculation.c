#include "compiler/analysis/speculation.h"

#include "compiler/analysis/variable_uses.h"

static bool is_cooperative_matrix(const struct sn_module *m, sn_value v) {
  sn_opcode type = sn_shape_of(m, v) ? SN_OP_NONE : sn_op(m, sn_type_of(m, v));
  return type == SN_OP_TYPE_COOPERATIVE_MATRIX_KHR || type == SN_OP_TYPE_COOPERATIVE_MATRIX_NV;
}

bool sn_is_cooperative(const struct sn_module *m, sn_value v) {
  return is_cooperative_matrix(m, v) ||
         (sn_num_srcs(m, v) && is_cooperative_matrix(m, sn_src_value(m, v, 0)));
}

// A descriptor that only a branch not taken uses may be unbound, or its buffer too short. Inputs
// and push constants are always there; a uniform buffer that is not in an array must be bound if
// the shader names it at all.
static bool is_always_there(const struct sn_module *m, sn_value pointer) {
  if (sn_op(m, pointer) == SN_OP_OFFSET_POINTER) {
    return sn_op(m, sn_src_value(m, pointer, 0)) == SN_OP_VARIABLE &&
           sn_is_constant(m, sn_src_value(m, pointer, 1));
  }
  sn_value last = SN_NO_VALUE;
  for (uint32_t index; sn_op(m, pointer) != SN_OP_VARIABLE; pointer = sn_src_value(m, pointer, 0)) {
    if (!sn_constant_step(m, pointer, &index))
      return false;
    last = pointer;
  }
  uint32_t storage_class = sn_literal(m, pointer, 0);
  return storage_class == SN_StorageClassInput || storage_class == SN_StorageClassPushConstant ||
         (storage_class == SN_StorageClassUniform && sn_op(m, last) == SN_OP_DEREF_STRUCT);
}

static bool has_safe_divisor(const struct sn_module *m, sn_value division) {
  sn_ref divisor = sn_src(m, division, 1);
  if (!sn_is_constant(m, divisor.value))
    return false;
  for (uint32_t i = 0; i < sn_ref_components(m, divisor); i++) {
    uint64_t bits = sn_constant_bits(m, divisor, i);
    if (!bits || bits == sn_shape_mask(sn_ref_shape(m, divisor)))
      return false;
  }
  return true;
}

bool sn_can_speculate(const struct sn_module *m, struct sn_memory_cache *cache, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_LOAD)
    return sn_is_invariant_load(m, cache, v) && is_always_there(m, sn_src_value(m, v, 0));
  if (sn_op_is(op, SN_UNIQUE | SN_CONVERGENT) || sn_is_cooperative(m, v))
    return false;
  return !sn_op_is(op, SN_MAY_TRAP) || (sn_op_is(op, SN_LANEWISE) && has_safe_divisor(m, v));
}
