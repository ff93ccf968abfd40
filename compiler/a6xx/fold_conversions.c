// Folds a change of width, or a clamp to [0, 1], into the instruction that makes the value, when
// nothing else reads that value. Needs a program without dead code, so that the counts are true.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"

struct definition {
  struct sn_minstr *instr;
  uint32_t uses;
};

static bool makes_float(const struct sn_minstr *instr) {
  uint32_t category = sn_a6xx_category(instr->op);
  return (category == 2 || category == 3) &&
         (sn_a6xx_traits(instr->op) & (SN_A6XX_FLOAT | SN_A6XX_COMPARES)) == SN_A6XX_FLOAT;
}

static bool keeps_width(const struct sn_machine *p, const struct sn_minstr *instr) {
  return sn_is_half(sn_dsts(p, instr)[0]) == sn_is_half(sn_srcs(p, instr)[instr->num_srcs - 1]);
}

static bool can_convert(const struct sn_machine *p, const struct sn_minstr *maker,
                        const struct sn_minstr *move) {
  uint32_t from = sn_a6xx_field(move, SN_A6XX_FIELD_SOURCE_TYPE);
  uint32_t to = sn_a6xx_field(move, SN_A6XX_FIELD_TYPE);
  // Each 32-bit type is the 16-bit one of its kind, plus one.
  if ((from ^ to) != 1 || from > SN_A6XX_S32 || sn_a6xx_field(move, SN_A6XX_FIELD_ROUNDING))
    return false;
  bool is_float = from <= SN_A6XX_F32;
  if (sn_a6xx_traits(maker->op) & SN_A6XX_COMPARES)
    return !is_float;
  switch (maker->op) {
  case SN_A6XX_ADD_F:
  case SN_A6XX_MUL_F:
  case SN_A6XX_MAD_F16:
  case SN_A6XX_MAD_F32:
  case SN_A6XX_BARY_F:
    return is_float && keeps_width(p, maker);
  case SN_A6XX_ADD_U:
  case SN_A6XX_SUB_U:
  case SN_A6XX_MIN_U:
  case SN_A6XX_AND_B:
  case SN_A6XX_OR_B:
  case SN_A6XX_XOR_B:
  case SN_A6XX_SHL_B:
  case SN_A6XX_SHR_B:
    return !is_float && to < from && keeps_width(p, maker);
  default:
    return false;
  }
}

static bool is_clamp(const struct sn_machine *p, const struct sn_minstr *instr) {
  const struct sn_operand *x = sn_srcs(p, instr);
  return instr->op == SN_A6XX_MAX_F && instr->flags == SN_A6XX_SAT && keeps_width(p, instr) &&
         memcmp(&x[0], &x[1], sizeof *x) == 0;
}

static bool fold(const struct sn_machine *p, struct definition *definitions,
                 struct sn_minstr *instr) {
  bool clamps = is_clamp(p, instr);
  if (!clamps && (instr->op != SN_A6XX_MOV || instr->num_srcs != 1))
    return false;
  struct sn_operand source = sn_srcs(p, instr)[0];
  struct sn_operand result = sn_dsts(p, instr)[0];
  if (!sn_is_temp(source) || !sn_is_temp(result) || source.flags & ~SN_HALF ||
      source.components != 1 || definitions[source.value].uses != instr->num_srcs)
    return false;
  struct sn_minstr *maker = definitions[source.value].instr;
  if (clamps ? !makes_float(maker) : !can_convert(p, maker, instr))
    return false;
  sn_dsts(p, maker)[0] = result;
  maker->flags |= instr->flags;
  definitions[result.value].instr = maker;
  *instr = (struct sn_minstr){.op = SN_MOP_DELETED};
  return true;
}

bool sn_a6xx_fold_conversions(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  struct definition *definitions = sn_scratch_zeroed(p->env, struct definition, p->temps.count);
  for (uint32_t i = 0; i < p->instrs.count; i++) {
    struct sn_minstr *instr = &p->instrs.items[i];
    const struct sn_operand *operands = sn_dsts(p, instr);
    for (uint32_t j = 0; j < (uint32_t)instr->num_dsts + instr->num_srcs; j++) {
      if (sn_is_temp(operands[j]) && j < instr->num_dsts)
        definitions[operands[j].value].instr = instr;
      else if (sn_is_temp(operands[j]))
        definitions[operands[j].value].uses++;
    }
  }
  bool changed = false;
  for (uint32_t i = 0; i < p->instrs.count; i++)
    changed |= fold(p, definitions, &p->instrs.items[i]);
  if (changed)
    sn_drop_deleted(p);
  return changed;
}
