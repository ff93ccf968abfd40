// Merges equal instructions within a block, and leaves the later one for dead code. The main IR has
// been numbered across blocks; what selection adds, such as a move of an immediate, is cheaper to
// repeat than to keep in a register from one block to another. Linear.
#include "compiler/base/hash.h"
#include "compiler/machine/passes.h"

static inline uint64_t bits_of(const struct sn_operand *operand) {
  return (uint64_t)operand->value << 32 | operand->kind << 16 | operand->flags << 8 |
         operand->components;
}

static bool can_merge(const struct sn_machine *p, const struct sn_minstr *instr) {
  if (instr->reads || instr->writes || !instr->num_dsts || instr->op == SN_MOP_INPUTS ||
      instr->op == SN_MOP_PHI)
    return false;
  const struct sn_operand *operands = sn_dsts(p, instr);
  for (uint32_t i = 0; i < (uint32_t)instr->num_dsts + instr->num_srcs; i++)
    if (i < instr->num_dsts ? !sn_is_temp(operands[i]) : operands[i].kind == SN_OPERAND_FIXED)
      return false;
  return true;
}

static uint32_t hash_of(const struct sn_machine *p, const struct sn_minstr *instr) {
  uint64_t hash = sn_hash_add(instr->op, instr->data);
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    hash = sn_hash_add(hash, bits_of(&sn_srcs(p, instr)[i]));
  return sn_hash_finish(hash);
}

static bool are_equal(const struct sn_machine *p, const struct sn_minstr *a,
                      const struct sn_minstr *b) {
  if (a->op != b->op || a->data != b->data || a->flags != b->flags || a->num_dsts != b->num_dsts ||
      a->num_srcs != b->num_srcs)
    return false;
  for (uint32_t i = 0; i < (uint32_t)a->num_dsts + a->num_srcs; i++) {
    uint64_t difference = bits_of(&sn_dsts(p, a)[i]) ^ bits_of(&sn_dsts(p, b)[i]);
    if (i < a->num_dsts ? (uint32_t)difference : difference)
      return false;
  }
  return true;
}

static inline void rename_sources(const struct sn_machine *p, const struct sn_minstr *instr,
                                  const sn_temp *leaders) {
  struct sn_operand *srcs = sn_srcs(p, instr);
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    if (sn_is_temp(srcs[i]) && leaders[srcs[i].value])
      srcs[i].value = leaders[srcs[i].value];
}

// A slot holds one past an instruction's index, so those of earlier blocks count as empty.
static bool number_block(const struct sn_machine *p, const struct sn_mblock *block, uint32_t *table,
                         uint32_t mask, sn_temp *leaders) {
  bool changed = false;
  for (uint32_t i = block->first; i < block->end; i++) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    rename_sources(p, instr, leaders);
    if (!can_merge(p, instr))
      continue;
    uint32_t slot = hash_of(p, instr) & mask;
    while (table[slot] > block->first && !are_equal(p, instr, &p->instrs.items[table[slot] - 1]))
      slot = (slot + 1) & mask;
    if (table[slot] <= block->first) {
      table[slot] = i + 1;
      continue;
    }
    const struct sn_operand *earlier = sn_dsts(p, &p->instrs.items[table[slot] - 1]);
    for (uint32_t j = 0; j < instr->num_dsts; j++)
      leaders[sn_dsts(p, instr)[j].value] = earlier[j].value;
    changed = true;
  }
  return changed;
}

bool sn_machine_number_values(struct sn_machine *p) {
  uint32_t size = 2;
  for (uint32_t block = 0; block < p->blocks.count; block++)
    while (size < 2 * (p->blocks.items[block].end - p->blocks.items[block].first))
      size *= 2;
  uint32_t *table = sn_scratch_zeroed(p->env, uint32_t, size);
  sn_temp *leaders = sn_scratch_zeroed(p->env, sn_temp, p->temps.count);
  bool changed = false;
  for (uint32_t block = 0; block < p->blocks.count; block++)
    changed |= number_block(p, &p->blocks.items[block], table, size - 1, leaders);
  for (uint32_t block = 0; changed && block < p->blocks.count; block++)
    for (uint32_t i = p->blocks.items[block].first; p->instrs.items[i].op == SN_MOP_PHI; i++)
      rename_sources(p, &p->instrs.items[i], leaders);
  return changed;
}
