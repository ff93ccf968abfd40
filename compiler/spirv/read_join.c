// The arms of a selection may meet in a block before its merge block, which no merge instruction
// announces. Branches to such a block wait until both arms are read. Then the selection is wrapped
// in a scope that takes over the real merge, and the join becomes the selection's own.
//
// A join can belong only to the innermost selection: a branch to it from a nested construct would
// leave that construct by a way that SPIR-V forbids.
#include "compiler/spirv/read_cf.h"

static uint32_t num_forward_branches(const struct sn_reader *r, const struct sn_label *label) {
  uint32_t count = r->ids[label->id].num_branches;
  return count - (count && sn_heads_loop(r, label));
}

// Branches from unreachable blocks count too, which costs only a scope that was not needed.
bool sn_may_be_join(const struct sn_reader *r, const struct sn_label *label) {
  if (num_forward_branches(r, label) < 2 || !r->frames.count || label->entered)
    return false;
  sn_opcode op = sn_op(r->m, sn_top(&r->frames)->region);
  return op == SN_OP_IF || op == SN_OP_SCOPE;
}

// Each join scans those that still wait.
enum { MAX_WAITING_BRANCHES = 4096 };

void sn_wait_for_join(struct sn_reader *r, struct sn_label *label) {
  if (++sn_top(&r->frames)->num_waiting > MAX_WAITING_BRANCHES) {
    sn_read_fail(r, SINTER_ERROR_LIMIT,
                 "more than %d branches in one selection meet before its merge",
                 MAX_WAITING_BRANCHES);
  }
  label->num_waiting++;
  sn_push(r->env, &r->waiting, (struct sn_waiting_branch){label, r->b.block});
}

// One that all its branches have reached, or else the first in the file.
static struct sn_label *next_join(const struct sn_reader *r, uint32_t first) {
  struct sn_label *earliest = r->waiting.items[first].target;
  for (uint32_t i = first; i < r->waiting.count; i++) {
    struct sn_label *label = r->waiting.items[i].target;
    if (label->num_waiting == num_forward_branches(r, label))
      return label;
    earliest = SN_MIN(earliest, label);
  }
  return earliest;
}

struct sn_step sn_enter_join(struct sn_reader *r, struct sn_region_frame *frame) {
  uint32_t first = r->waiting.count - frame->num_waiting;
  struct sn_label *join = next_join(r, first);
  sn_region inner = frame->region;
  frame->region = sn_wrap_in_scope(r->m, inner);
  if (frame->merge)
    frame->merge->region = frame->region;
  uint32_t kept = first;
  for (uint32_t i = first; i < r->waiting.count; i++) {
    struct sn_waiting_branch branch = r->waiting.items[i];
    if (branch.target == join)
      sn_add_jump(r->m, branch.block, SN_OP_BREAK, inner);
    else
      r->waiting.items[kept++] = branch;
  }
  r->waiting.count = kept;
  frame->num_waiting = kept - first;
  r->b.block = sn_merge_block(r->m, inner);
  return (struct sn_step){join, r->b.block};
}
