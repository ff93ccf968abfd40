// A select writes one source over the other, which is tied to its result. That costs a copy unless
// the tied one dies there, and a move unless fold-moves can put the other's operation in its place.
// This pass exchanges the two, and inverts the condition, where that is cheaper. Two walks.
#include "compiler/v3d/backend.h"

struct life {
  uint32_t made; // places of instructions
  uint32_t last_read;
  uint32_t reads;
};

// A constant may come by a signal, without an ALU.
enum { FREE = 0, CONSTANT = 1, MOVE = 2 };

static struct life *find_lives(const struct sn_machine *p) {
  struct life *lives = sn_scratch_zeroed(p->env, struct life, p->temps.count);
  for (uint32_t at = 0; at < p->instrs.count; at++) {
    const struct sn_minstr *instr = &p->instrs.items[at];
    const struct sn_operand *operand = sn_dsts(p, instr);
    for (uint32_t i = 0; i < (uint32_t)instr->num_dsts + instr->num_srcs; i++, operand++) {
      if (!sn_is_temp(*operand))
        continue;
      struct life *life = &lives[operand->value];
      *(i < instr->num_dsts ? &life->made : &life->last_read) = at;
      life->reads += i >= instr->num_dsts;
    }
  }
  return lives;
}

static uint32_t cost_of_tying(const struct life *lives, struct sn_operand source, uint32_t at) {
  return !sn_is_temp(source) ? CONSTANT : lives[source.value].last_read == at ? FREE : MOVE;
}

static uint32_t cost_of_moving(const struct sn_machine *p, const struct life *lives,
                               struct sn_operand source, uint32_t block_start) {
  if (!sn_is_temp(source) || lives[source.value].reads > 1 ||
      lives[source.value].made < block_start)
    return MOVE;
  const struct sn_minstr *maker = &p->instrs.items[lives[source.value].made];
  bool folds = sn_v3d_op_is(maker->op, SN_V3D_ON_ADD | SN_V3D_ON_MUL) && !maker->data &&
               !sn_v3d_op_is(maker->op, SN_V3D_IS_ORDERED | SN_V3D_NEEDS_FILE);
  return folds ? FREE : MOVE;
}

// A loop's value should stay in its phi's register, even if this seems not to be its last read.
static bool is_phi(const struct sn_machine *p, const struct life *lives, struct sn_operand source) {
  return sn_is_temp(source) && p->instrs.items[lives[source.value].made].op == SN_MOP_PHI;
}

static bool orient(const struct sn_machine *p, const struct life *lives, uint32_t block_start,
                   uint32_t at) {
  struct sn_minstr *select = &p->instrs.items[at];
  struct sn_operand *x = sn_srcs(p, select) + sn_v3d_condition_srcs(select);
  struct sn_operand moved = x[0];
  struct sn_operand tied = x[1];
  if (is_phi(p, lives, tied) ||
      cost_of_tying(lives, tied, at) + cost_of_moving(p, lives, moved, block_start) <=
          cost_of_tying(lives, moved, at) + cost_of_moving(p, lives, tied, block_start))
    return false;
  x[0] = tied;
  x[1] = moved;
  select->data ^= sn_v3d_with_field(0, SN_V3D_INVERTED, 1);
  return true;
}

bool sn_v3d_orient_selects(struct sn_v3d *v) {
  const struct sn_machine *p = &v->code;
  const struct life *lives = NULL;
  bool changed = false;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    for (uint32_t at = p->blocks.items[block].first; at < p->blocks.items[block].end; at++) {
      const struct sn_minstr *instr = &p->instrs.items[at];
      if (instr->op != SN_V3D_MOV || !instr->num_dsts || !sn_v3d_condition_srcs(instr))
        continue;
      lives = lives ? lives : find_lives(p);
      changed |= orient(p, lives, p->blocks.items[block].first, at);
    }
  }
  return changed;
}
