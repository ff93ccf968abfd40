// Deletes the instructions whose results nothing needs, cycles of phis included: marks from those
// with an effect, then sweeps. A split forgets the components that are not read. Linear.
#include "compiler/base/vector.h"
#include "compiler/machine/passes.h"

struct marker {
  const struct sn_machine *p;
  uint32_t *definitions; // by temporary: its instruction
  bool *is_read;         // likewise
  bool *is_live;         // by instruction
  struct sn_words work;
};

static void mark(struct marker *k, uint32_t instr) {
  if (!k->is_live[instr]) {
    k->is_live[instr] = true;
    k->work.items[k->work.count++] = instr;
  }
}

// A special register is written just before its reader.
static uint32_t writer_of(const struct sn_machine *p, uint32_t reader, uint32_t fixed) {
  for (uint32_t i = reader; i-- > 0;) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    for (uint32_t j = 0; j < instr->num_dsts; j++)
      if (sn_dsts(p, instr)[j].kind == SN_OPERAND_FIXED && sn_dsts(p, instr)[j].value == fixed)
        return i;
  }
  return reader;
}

static void mark_sources(struct marker *k, uint32_t index) {
  const struct sn_minstr *instr = &k->p->instrs.items[index];
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    struct sn_operand source = sn_srcs(k->p, instr)[i];
    if (sn_is_temp(source)) {
      k->is_read[source.value] = true;
      mark(k, k->definitions[source.value]);
    } else if (source.kind == SN_OPERAND_FIXED) {
      mark(k, writer_of(k->p, index, source.value));
    }
  }
}

static bool sweep(const struct marker *k) {
  bool changed = false;
  for (uint32_t i = 0; i < k->p->instrs.count; i++) {
    struct sn_minstr *instr = &k->p->instrs.items[i];
    struct sn_operand *dsts = sn_dsts(k->p, instr);
    changed |= !k->is_live[i];
    if (!k->is_live[i])
      instr->op = SN_MOP_DELETED;
    for (uint32_t j = 0; instr->op == SN_MOP_SPLIT && j < instr->num_dsts; j++)
      if (sn_is_temp(dsts[j]) && !k->is_read[dsts[j].value])
        dsts[j] = sn_make_operand(SN_OPERAND_UNDEFINED, 0, sn_is_half(dsts[j]));
  }
  return changed;
}

bool sn_machine_dead_code(struct sn_machine *p) {
  struct marker k = {.p = p,
                     .definitions = sn_scratch_zeroed(p->env, uint32_t, p->temps.count),
                     .is_read = sn_scratch_zeroed(p->env, bool, p->temps.count),
                     .is_live = sn_scratch_zeroed(p->env, bool, p->instrs.count),
                     .work.items = sn_scratch(p->env, uint32_t, p->instrs.count)};
  for (uint32_t i = 0; i < p->instrs.count; i++) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    for (uint32_t j = 0; j < instr->num_dsts; j++)
      if (sn_is_temp(sn_dsts(p, instr)[j]))
        k.definitions[sn_dsts(p, instr)[j].value] = i;
    if (instr->op != SN_MOP_DELETED &&
        (instr->writes || !instr->num_dsts || instr->op == SN_MOP_INPUTS))
      mark(&k, i);
  }
  while (k.work.count)
    mark_sources(&k, sn_pop(&k.work));
  bool changed = sweep(&k);
  if (changed)
    sn_drop_deleted(p);
  return changed;
}
