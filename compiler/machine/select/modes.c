#include "compiler/machine/select/modes.h"

#include "compiler/machine/select/memory.h"

bool sn_tests_early(const struct sn_module *m, sn_value function) {
  sn_for_instrs (m, v, m->preamble) {
    if (sn_is_mode_of(m, v, function) && sn_literal(m, v, 0) == SN_ExecutionModeEarlyFragmentTests)
      return true;
  }
  return false;
}

static bool asks_for_samples(const struct sn_module *m, sn_value target) {
  sn_for_notes (m, note, target) {
    if (sn_op(m, note) != SN_OP_DECORATE && sn_op(m, note) != SN_OP_MEMBER_DECORATE)
      continue;
    const uint32_t *words = sn_literals(m, note) + (sn_op(m, note) == SN_OP_MEMBER_DECORATE);
    if (words[0] == SN_DecorationSample ||
        (words[0] == SN_DecorationBuiltIn &&
         (words[1] == SN_BuiltInSampleId || words[1] == SN_BuiltInSamplePosition)))
      return true;
  }
  return false;
}

bool sn_shades_samples(const struct sn_module *m, sn_value entry_point) {
  for (uint32_t slot = 1; slot < sn_num_srcs(m, entry_point); slot++) {
    sn_value variable = sn_src_value(m, entry_point, slot);
    if (sn_class_of(m, variable) != SN_StorageClassInput)
      continue;
    sn_type type = sn_pointee(m, sn_type_of(m, variable));
    while (sn_op(m, type) == SN_OP_TYPE_ARRAY)
      type = sn_element_type(m, type, 0);
    if (asks_for_samples(m, variable) || asks_for_samples(m, type))
      return true;
  }
  return false;
}

static uint32_t size_from(const struct sn_module *m, sn_value constant) {
  if (sn_op(m, constant) != SN_OP_CONSTANT && sn_op(m, constant) != SN_OP_SPEC_CONSTANT)
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "the workgroup's size is not a constant");
  return (uint32_t)sn_scalar_bits(m, constant);
}

// A constant that is decorated as the size overrides the mode.
void sn_read_workgroup_size(const struct sn_module *m, sn_value function, uint32_t size[3]) {
  sn_for_instrs (m, v, m->preamble) {
    for (uint32_t i = 0; i < 3 && sn_is_mode_of(m, v, function); i++) {
      if (sn_literal(m, v, 0) == SN_ExecutionModeLocalSize)
        size[i] = sn_literal(m, v, 1 + i);
      else if (sn_literal(m, v, 0) == SN_ExecutionModeLocalSizeId)
        size[i] = size_from(m, sn_src_value(m, v, 1 + i));
    }
  }
  sn_for_instrs (m, v, m->globals) {
    const uint32_t *built_in = sn_decoration(m, v, SN_DecorationBuiltIn);
    if (!built_in || *built_in != SN_BuiltInWorkgroupSize || sn_num_srcs(m, v) != 3)
      continue;
    for (uint32_t i = 0; i < 3; i++)
      size[i] = size_from(m, sn_src_value(m, v, i));
  }
}
