// Parallel copies become moves, and spills and reloads lookups. One rewrite; linear.
//
// The spill area follows the program's own scratch memory, with a row of 16 words for each slot.
// This lane's address in its first row lies in the register above all that were assigned. The
// lookups are per quad, so helpers and inactive lanes keep their values too.
#include "compiler/machine/copies.h"
#include "compiler/v3d/lookups.h"

struct lowering {
  struct sn_machine *p;
  struct sn_copy_steps steps;
  struct sn_operand base;
};

static void emit(struct sn_machine *p, uint32_t op, struct sn_operand dst, struct sn_operand a,
                 struct sn_operand b) {
  sn_append(p, op, &dst, 1, (struct sn_operand[]){a, b}, sn_v3d_ops[op].num_srcs);
}

struct sn_operand sn_v3d_find_scratch(struct sn_v3d *v,
                                      const struct sn_operand steps[SN_V3D_SCRATCH_STEPS],
                                      uint32_t offset) {
  struct sn_machine *p = &v->code;
  struct sn_v3d_uniform stride = {.kind = SN_V3D_SCRATCH_STRIDE};
  struct sn_v3d_uniform start = {.kind = SN_V3D_SCRATCH_ADDRESS, .data = offset};
  sn_append(p, SN_V3D_TIDX, &steps[0], 1, NULL, 0);
  emit(p, SN_V3D_IMUL, steps[1], steps[0], sn_v3d_uniform(v, stride));
  sn_append(p, SN_V3D_EIDX, &steps[2], 1, NULL, 0);
  emit(p, SN_V3D_SHL, steps[3], steps[2], sn_immediate(2));
  emit(p, SN_V3D_ADD, steps[4], steps[1], steps[3]);
  emit(p, SN_V3D_ADD, steps[5], steps[4], sn_v3d_uniform(v, start));
  return steps[5];
}

static void lower_copy(struct lowering *l, const struct sn_minstr *copy) {
  sn_sequence_copy(l->p, copy, &l->steps);
  for (uint32_t i = 0; i < l->steps.count; i++) {
    const struct sn_copy_step *step = &l->steps.items[i];
    if (!step->is_swap) {
      sn_append(l->p, SN_V3D_MOV, &step->dst, 1, &step->src, 1);
      continue;
    }
    emit(l->p, SN_V3D_XOR, step->dst, step->dst, step->src);
    emit(l->p, SN_V3D_XOR, step->src, step->dst, step->src);
    emit(l->p, SN_V3D_XOR, step->dst, step->dst, step->src);
  }
}

static void lower_spill(struct lowering *l, const struct sn_minstr *instr) {
  struct sn_operand value = l->p->operands.items[instr->operands];
  struct sn_operand list[] = {
      sn_immediate(SN_V3D_TMUD),
      value,
      sn_immediate(SN_V3D_TMUAU),
      l->base,
      sn_immediate(SN_V3D_PLUS),
      sn_immediate(SN_V3D_LANES * instr->data),
      sn_immediate(SN_V3D_SIDEBAND),
      sn_immediate(sn_v3d_memory_configuration(SN_V3D_PLAIN, 1, 4, true)),
  };
  if (instr->op == SN_MOP_SPILL)
    sn_append(l->p, SN_V3D_LOOKUP, NULL, 0, list, SN_COUNT(list))->writes = SN_PRIVATE;
  else
    sn_append(l->p, SN_V3D_LOOKUP, &value, 1, list + 2, SN_COUNT(list) - 2)->reads = SN_PRIVATE;
}

static struct sn_operand in_register(struct sn_machine *p, uint32_t reg) {
  struct sn_operand operand = sn_new_temp(p, false, 1);
  operand.reg = 2 * reg;
  p->register_units = SN_MAX(p->register_units, 2 * reg + 2);
  return operand;
}

// At the very start, any register without an input is free.
static void find_spill_area(struct lowering *l, struct sn_v3d *v, const struct sn_minstr *inputs) {
  struct sn_machine *p = l->p;
  struct sn_operand base = l->base = in_register(p, p->register_units / 2);
  uint64_t taken = sn_v3d_registers(sn_dsts(p, inputs), inputs->num_dsts);
  struct sn_operand other = in_register(p, __builtin_ctzll(~(taken | sn_v3d_registers(&base, 1))));
  sn_v3d_find_scratch(v, (struct sn_operand[]){base, base, other, other, base, base},
                      v->program.scratch_bytes);
  v->program.scratch_bytes += SN_V3D_LANES * p->spill_bytes;
}

bool sn_v3d_lower_copies(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  struct lowering l = {.p = p};
  bool changed = p->spill_bytes;
  for (uint32_t at = 0; !changed && at < p->instrs.count; at++)
    changed = p->instrs.items[at].op == SN_MOP_COPY;
  if (!changed)
    return false;
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    for (const struct sn_minstr *instr = old.items; instr < old.items + old.count; instr++) {
      if (instr->op == SN_MOP_COPY)
        lower_copy(&l, instr);
      else if (instr->op == SN_MOP_SPILL || instr->op == SN_MOP_RELOAD)
        lower_spill(&l, instr);
      else
        sn_keep(p, instr);
      if (instr->op == SN_MOP_INPUTS && p->spill_bytes)
        find_spill_area(&l, v, instr);
    }
  }
  sn_rewrite_end(p);
  return true;
}
