// Reads IR text, and holds it to what the SPIR-V reader could have made.
#include "compiler/analysis/admit.h"
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/ir/text.h"
#include "compiler/spirv/opcodes.h"

static bool is_declaration(sn_opcode op) {
  switch (op) {
  case SN_OP_SPEC_CONSTANT:
  case SN_OP_SPEC_CONSTANT_COMPOSITE:
  case SN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
  case SN_OP_VARIABLE:
  case SN_OP_UNTYPED_VARIABLE_KHR:
  case SN_OP_POISON_KHR:
  case SN_OP_STRING:
  case SN_OP_CONSTANT_SIZE_OF_EXT:
  case SN_OP_CONSTANT_DATA_KHR:
  case SN_OP_SPEC_CONSTANT_DATA_KHR:
  case SN_OP_CONSTANT_STRING_AMDX:
  case SN_OP_SPEC_CONSTANT_STRING_AMDX:
  case SN_OP_EXT_INST_IMPORT:
  case SN_OP_EXT_INST:
  case SN_OP_EXT_INST_WITH_FORWARD_REFS_KHR:
  case SN_OP_DEBUG_INST:
    return true;
  default:
    return sn_op_result(op) == SN_RESULT_TYPE || sn_op_is_interned(op);
  }
}

static void refuse_computed_globals(const struct sn_module *m) {
  sn_for_instrs (m, v, m->globals) {
    sn_opcode op = sn_op(m, v);
    if (!is_declaration(op) && !sn_op_is_spec_operation(op))
      sn_fail(m->env, SINTER_ERROR_INPUT, "%s does not belong outside a function", sn_op_name(op));
  }
}

// The parser checks little, so text is always validated.
void sn_read_text(sinter_context *c) {
  if (c->options.entry || c->options.spec_count) {
    sn_fail(&c->env, SINTER_ERROR_UNSUPPORTED,
            "an entry point or a specialisation can be chosen only for SPIR-V, not for IR text");
  }
  bool validates = c->options.validate;
  sn_begin_pass(c, "read-ir");
  sn_module_reset(&c->module);
  sn_parse_module(&c->module, c->input, c->input_size);
  c->options.validate = true;
  sn_end_pass(c, "read-ir", true);
  c->options.validate = validates;
  sn_admit_module(&c->module);
  refuse_computed_globals(&c->module);
}
