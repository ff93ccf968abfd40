// Copy propagation: reads each source from where its value first stood. Moves and operations that
// fold are seen through, and so are absolute values and widened halves, by the readers that have
// the modifier. Dead code takes what is no longer read. One walk, and one more over the phis.
#include "compiler/base/float16.h"
#include "compiler/v3d/backend.h"
#include "compiler/v3d/fold.h"

enum { HALVES = SN_V3D_LOW_HALF | SN_V3D_HIGH_HALF };

// Is this value in a list of writes one of the two that a vfpack joins?
static bool is_packed(const struct sn_operand *list, uint32_t count, uint32_t slot) {
  return list[slot - 1].value == SN_V3D_UPPER_HALF ||
         (slot + 1 < count && list[slot + 1].value == SN_V3D_UPPER_HALF);
}

static uint32_t modifiers_of(const struct sn_machine *p, const struct sn_minstr *instr,
                             uint32_t slot) {
  if (instr->op == SN_MOP_END)
    return is_packed(sn_srcs(p, instr), instr->num_srcs, slot) ? HALVES : 0;
  uint32_t tested = sn_v3d_condition_srcs(instr);
  if (slot < tested) {
    uint32_t test = instr->data >> slot / 2 * 4 & (SN_V3D_TEST_FAILS - 1);
    return test >= SN_V3D_FLOAT_EQUAL ? SN_V3D_MODIFIERS : 0;
  }
  if (slot - tested >= sn_v3d_ops[instr->op].num_srcs)
    return 0;
  return (sn_v3d_op_is(instr->op, SN_V3D_UNPACKS) ? HALVES : 0) |
         (sn_v3d_op_is(instr->op, SN_V3D_TAKES_ABS) ? SN_ABSOLUTE : 0);
}

static struct sn_operand without_modifier(struct sn_operand immediate) {
  uint32_t bits = immediate.value;
  if (immediate.flags & HALVES) {
    float wide = (float)sn_half_to_double(immediate.flags & SN_V3D_LOW_HALF ? bits : bits >> 16);
    memcpy(&bits, &wide, sizeof bits);
  }
  return sn_immediate(immediate.flags & SN_ABSOLUTE ? bits & INT32_MAX : bits);
}

// A source has room for one modifier.
static void propagate(const struct sn_machine *p, const struct sn_operand *origins,
                      const struct sn_minstr *instr) {
  struct sn_operand *srcs = sn_srcs(p, instr);
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    if (!sn_is_temp(srcs[i]) || !origins[srcs[i].value].components)
      continue;
    struct sn_operand origin = origins[srcs[i].value];
    if (origin.flags && (srcs[i].flags || (origin.flags & ~modifiers_of(p, instr, i))))
      continue;
    origin.flags |= srcs[i].flags;
    srcs[i] = origin.kind == SN_OPERAND_IMMEDIATE ? without_modifier(origin) : origin;
  }
}

// What an instruction's result is a copy of, or an operand with no components.
static struct sn_operand origin_of(const struct sn_machine *p, const struct sn_minstr *instr) {
  const struct sn_operand *x = sn_srcs(p, instr);
  if (instr->op == SN_V3D_MOV || instr->op == SN_V3D_FMOV)
    return x->kind == SN_OPERAND_IMMEDIATE ? without_modifier(*x) : *x;
  return instr->num_srcs == 2 ? sn_v3d_fold(instr->op, x[0], x[1]) : (struct sn_operand){0};
}

bool sn_v3d_propagate_copies(struct sn_v3d *v) {
  const struct sn_machine *p = &v->code;
  struct sn_operand *origins = sn_scratch_zeroed(p->env, struct sn_operand, p->temps.count);
  bool changed = false;
  for (const struct sn_minstr *instr = p->instrs.items; instr < p->instrs.items + p->instrs.count;
       instr++) {
    if (changed)
      propagate(p, origins, instr);
    if (instr->num_dsts != 1 || instr->data || instr->reads || instr->writes)
      continue;
    struct sn_operand origin = origin_of(p, instr);
    if (origin.components && sn_is_temp(*sn_dsts(p, instr))) {
      origins[sn_dsts(p, instr)->value] = origin;
      changed = true;
    }
  }
  for (uint32_t block = 0; changed && block < p->blocks.count; block++)
    for (uint32_t i = p->blocks.items[block].first; p->instrs.items[i].op == SN_MOP_PHI; i++)
      propagate(p, origins, &p->instrs.items[i]);
  return changed;
}
