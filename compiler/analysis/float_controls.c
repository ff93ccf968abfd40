#include "compiler/analysis/float_controls.h"

static uint32_t demands_of_mode(uint32_t mode) {
  switch (mode) {
  case SN_ExecutionModeSignedZeroInfNanPreserve:
    return SN_FLOAT_KEEP_SPECIALS;
  case SN_ExecutionModeDenormPreserve:
  case SN_ExecutionModeDenormFlushToZero:
    return SN_FLOAT_DENORMAL_MODE;
  case SN_ExecutionModeRoundingModeRTZ:
    return SN_FLOAT_ROUND_TO_ZERO;
  case SN_ExecutionModeContractionOff:
    return SN_FLOAT_KEEP_ROUNDING;
  case SN_ExecutionModeFPFastMathDefault:
    return SN_FLOAT_KEEP_SPECIALS | SN_FLOAT_KEEP_ROUNDING;
  default:
    return 0;
  }
}

static bool has_invariant_note(const struct sn_module *m, sn_value v) {
  sn_for_notes (m, note, v) {
    bool of_member = sn_op(m, note) == SN_OP_MEMBER_DECORATE;
    if ((of_member || sn_op(m, note) == SN_OP_DECORATE) &&
        sn_literal(m, note, of_member) == SN_DecorationInvariant)
      return true;
  }
  return false;
}

uint32_t sn_find_float_controls(const struct sn_module *m) {
  uint32_t controls = SN_FLOAT_KNOWN;
  sn_for_instrs (m, v, m->preamble) {
    sn_opcode op = sn_op(m, v);
    if (op == SN_OP_EXECUTION_MODE || op == SN_OP_EXECUTION_MODE_ID)
      controls |= demands_of_mode(sn_literal(m, v, 0));
    // With it, each instruction may have its own mode, which a rule over several would have to
    // join.
    if (op == SN_OP_CAPABILITY && sn_literal(m, v, 0) == SN_CapabilityFloatControls2)
      controls |= SN_FLOAT_KEEP_SPECIALS | SN_FLOAT_KEEP_ROUNDING;
  }
  // An invariant output must round alike in every shader that computes it, whatever surrounds it.
  sn_for_instrs (m, v, m->globals) {
    if (sn_flags(m, v) & SN_DECORATED && has_invariant_note(m, v))
      controls |= SN_FLOAT_KEEP_ROUNDING;
  }
  return controls;
}
