// The loads that a machine can read from its constants, once offsets are explicit.
#ifndef SN_LOWER_UNIFORM_LOAD_H
#define SN_LOWER_UNIFORM_LOAD_H

#include "compiler/ir/ir.h"

// Of a uniform buffer or of push constants, at a known offset. A BufferBlock passes too, so this
// may guide a choice, but not make one correct.
static inline bool sn_is_uniform_load(const struct sn_module *m, sn_value v) {
  if (sn_op(m, v) != SN_OP_LOAD)
    return false;
  sn_value pointer = sn_src_value(m, v, 0);
  uint32_t class = sn_storage_class(m, sn_type_of(m, pointer));
  return (class == SN_StorageClassUniform || class == SN_StorageClassPushConstant) &&
         sn_op(m, pointer) == SN_OP_OFFSET_POINTER &&
         sn_is_constant(m, sn_src_value(m, pointer, 1));
}

#endif
