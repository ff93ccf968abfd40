// Which inputs and outputs of geometry and tessellation shaders have an element for each vertex.
// That outermost array takes no part in the assignment of locations.
#ifndef BENCH_CHECK_ARRAYED_H
#define BENCH_CHECK_ARRAYED_H

#include "bench/check/workload.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/notes.h"

// A block may carry the decoration on its members.
static inline bool variable_is_patch(const struct sn_module *m, sn_value variable) {
  sn_type type = sn_pointee(m, sn_type_of(m, variable));
  while (sn_op(m, type) == SN_OP_TYPE_ARRAY)
    type = sn_element_type(m, type, 0);
  return sn_decoration(m, variable, SN_DecorationPatch) ||
         (sn_op(m, type) == SN_OP_TYPE_STRUCT && sn_num_elements(m, type) &&
          sn_member_decoration(m, type, 0, SN_DecorationPatch));
}

static inline bool built_in_is_of_vertex(uint32_t built_in) {
  return built_in == SN_BuiltInPosition || built_in == SN_BuiltInPointSize ||
         built_in == SN_BuiltInClipDistance || built_in == SN_BuiltInCullDistance;
}

static inline bool variable_is_arrayed(const struct sn_module *m, enum stage stage,
                                       sn_value variable) {
  uint32_t storage_class = sn_storage_class(m, sn_type_of(m, variable));
  const uint32_t *built_in = sn_decoration(m, variable, SN_DecorationBuiltIn);
  bool has_vertices = storage_class == SN_StorageClassInput
                          ? stage_takes_primitives(stage)
                          : storage_class == SN_StorageClassOutput && stage == STAGE_TESS_CONTROL;
  return has_vertices && (!built_in || built_in_is_of_vertex(*built_in)) &&
         sn_op(m, sn_pointee(m, sn_type_of(m, variable))) == SN_OP_TYPE_ARRAY &&
         !variable_is_patch(m, variable);
}

#endif
