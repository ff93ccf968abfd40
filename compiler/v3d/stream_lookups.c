// A lookup of constants becomes a STREAM if its address is the same in all 16 lanes, and then needs
// no thread switch.
//
// The module's divergence cannot tell, since it ignores inactive lanes. Here every lane takes every
// branch and computes everything, so they differ only by what comes from outside: inputs, their own
// numbers, and lookups, which pass over some lanes. Reloads are lookups, so this follows spilling.
// Needs SSA form. A sweep or two settles most programs; one that needs many is left alone.
#include "compiler/v3d/lookups.h"

enum { MOST_SWEEPS = 6 };

static bool may_stream(const struct sn_minstr *instr) {
  return instr->op == SN_V3D_LOOKUP && instr->flags == SN_V3D_MAY_STREAM;
}

static bool follows_sources(const struct sn_minstr *instr) {
  if (instr->op == SN_MOP_PHI || instr->op == SN_MOP_COPY || instr->op == SN_V3D_STREAM ||
      instr->op == SN_V3D_IMUL || may_stream(instr))
    return true;
  return sn_v3d_op_is(instr->op, SN_V3D_ON_ADD | SN_V3D_ON_MUL) && sn_v3d_ops[instr->op].num_srcs &&
         !sn_v3d_op_is(instr->op, SN_V3D_IS_ORDERED);
}

// An undefined source is whatever a register holds.
static bool has_varying_source(const struct sn_machine *p, const struct sn_minstr *instr,
                               const bool *varies) {
  const struct sn_operand *srcs = sn_srcs(p, instr);
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    if (sn_is_temp(srcs[i]) ? varies[srcs[i].value] : srcs[i].kind == SN_OPERAND_UNDEFINED)
      return true;
  return false;
}

// Returns how many lookups may still become streams, and says whether it learnt anything.
static uint32_t sweep(const struct sn_machine *p, bool *varies, bool *changed) {
  uint32_t candidates = 0;
  for (const struct sn_minstr *instr = p->instrs.items; instr < p->instrs.items + p->instrs.count;
       instr++) {
    if (follows_sources(instr) && !has_varying_source(p, instr, varies)) {
      candidates += may_stream(instr);
      continue;
    }
    for (const struct sn_operand *dst = sn_dsts(p, instr); dst < sn_srcs(p, instr); dst++) {
      if (sn_is_temp(*dst) && !varies[dst->value])
        *changed = varies[dst->value] = true;
    }
  }
  return candidates;
}

static void make_stream(const struct sn_machine *p, struct sn_minstr *lookup) {
  struct sn_operand *list = sn_srcs(p, lookup);
  bool has_sum = lookup->num_srcs > 2 && list[2].value == SN_V3D_PLUS;
  list[0] = list[1];
  if (has_sum)
    list[1] = list[3];
  lookup->op = SN_V3D_STREAM;
  lookup->num_srcs = 1 + has_sum;
  lookup->flags = 0;
}

bool sn_v3d_stream_lookups(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  uint32_t first = 0;
  while (first < p->instrs.count && !may_stream(&p->instrs.items[first]))
    first++;
  if (first == p->instrs.count)
    return false;
  bool *varies = sn_scratch_zeroed(p->env, bool, p->temps.count);
  bool changed = true;
  for (uint32_t sweeps = 0; changed; sweeps++) {
    changed = false;
    if (sweeps == MOST_SWEEPS || !sweep(p, varies, &changed))
      return false;
  }
  for (uint32_t at = first; at < p->instrs.count; at++)
    if (may_stream(&p->instrs.items[at]) && !has_varying_source(p, &p->instrs.items[at], varies))
      make_stream(p, &p->instrs.items[at]);
  return true;
}
