// Turns the ends of blocks into the hardware's branches.
//
// A wave whose lanes have parted runs those at the lowest address, and parks the others on its
// branch stack until it reaches them at an instruction marked (jp). Lanes therefore meet at the
// first instruction that they have in common, and forward jumps may be threaded freely. A backward
// jump is where a loop's lanes meet, so nothing is threaded through one that others can reach.
//
// Afterwards a block's successors are stale: only the branches say where control goes. Linear, but
// for a search among the enclosing loops at each branch.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"

struct place {
  uint32_t landing;     // where lanes that enter this block first have something to do
  uint32_t entries;     // the edges that land here
  uint32_t parked_from; // the first block during which lanes may wait here, or SN_NO_INDEX
  int32_t parked_change;
  bool is_absorbed; // a backward jump that the branch before it has taken over
};

struct lowering {
  struct sn_machine *p;
  struct place *places;
  uint32_t *loops; // the first blocks of those around the current block, outermost first
  uint32_t num_loops;
  uint32_t guarded_end; // killed lanes must leave the blocks before this one
  bool diverges;
};

static bool only_jumps(const struct sn_minstr *instrs, const struct sn_mblock *block) {
  for (uint32_t i = block->first; i + 1 < block->end; i++)
    if (instrs[i].op != SN_MOP_DELETED)
      return false;
  return instrs[block->end - 1].op == SN_MOP_JUMP;
}

static bool ends_lanes(const struct sn_minstr *instr) {
  return instr->op == SN_A6XX_KILL && !sn_a6xx_field(instr, SN_A6XX_FIELD_DEMOTES);
}

static bool loads_from_address(const struct sn_machine *p, const struct sn_mblock *block) {
  for (uint32_t i = block->first; i < block->end; i++)
    if (p->instrs.items[i].op == SN_A6XX_LDG)
      return true;
  return false;
}

// Killed lanes still follow branches and load. A kill may be their only way out of a loop, or all
// that keeps them from an address that faults. If there is one before the end of a loop or before
// such a load, `end` gets a block of its own for them to go to.
static void prepare_for_kills(struct lowering *l, bool may_kill) {
  struct sn_machine *p = l->p;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    l->guarded_end = SN_MAX(l->guarded_end, p->blocks.items[block].loop_end);
    if (may_kill && loads_from_address(p, &p->blocks.items[block]))
      l->guarded_end = SN_MAX(l->guarded_end, block + 1);
    l->diverges |= p->blocks.items[block].diverges;
  }
  uint32_t end = l->guarded_end ? p->blocks.items[l->guarded_end - 1].end : 0;
  uint32_t i = 0;
  while (i < end && !ends_lanes(&p->instrs.items[i]))
    i++;
  if (i == end)
    return;
  struct sn_mblock exit = p->blocks.items[p->blocks.count - 1];
  exit.first = --p->blocks.items[p->blocks.count - 1].end;
  exit.num_predecessors = 0;
  sn_marray_push(p, &p->blocks, exit);
  l->diverges = true;
}

static void find_landings(struct lowering *l) {
  const struct sn_machine *p = l->p;
  l->places[p->blocks.count] = (struct place){.landing = p->blocks.count};
  for (uint32_t block = p->blocks.count; block-- > 0;) {
    const struct sn_mblock *node = &p->blocks.items[block];
    uint32_t to = node->successors[0];
    bool is_passed = block && to != SN_NO_INDEX && to > block && only_jumps(p->instrs.items, node);
    l->places[block] = (struct place){.landing = is_passed ? l->places[to].landing : block,
                                      .parked_from = SN_NO_INDEX};
  }
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    const uint32_t *to = p->blocks.items[block].successors;
    for (uint32_t i = 0; l->places[block].landing == block && i < 2 && to[i] != SN_NO_INDEX; i++)
      l->places[l->places[to[i]].landing].entries++;
  }
}

static bool is_laid_out(const struct lowering *l, uint32_t block) {
  return l->places[block].landing == block && !l->places[block].is_absorbed;
}

static uint32_t next_laid_out(const struct lowering *l, uint32_t block) {
  do
    block++;
  while (!is_laid_out(l, block));
  return block;
}

// Lanes that leave a loop stay parked through all its later rounds.
static void park(struct lowering *l, uint32_t from, uint32_t at) {
  uint32_t low = 0;
  for (uint32_t high = l->num_loops; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (l->p->blocks.items[l->loops[middle]].loop_end <= at)
      high = middle;
    else
      low = middle + 1;
  }
  uint32_t since = low < l->num_loops ? l->loops[low] : from;
  l->places[at].parked_from = SN_MIN(l->places[at].parked_from, since);
}

static void emit(struct lowering *l, uint32_t op, const struct sn_operand *condition, uint32_t from,
                 uint32_t to) {
  struct sn_operand srcs[2] = {condition ? *condition : sn_immediate(to), sn_immediate(to)};
  sn_append(l->p, op, NULL, 0, srcs, condition ? 2 : 1);
  if (to > from)
    park(l, from, to);
  else if (condition)
    park(l, from, next_laid_out(l, from));
}

static void emit_jump(struct lowering *l, uint32_t from, uint32_t to) {
  if (to != next_laid_out(l, from))
    emit(l, SN_A6XX_JUMP, NULL, from, to);
}

// A branch around a backward jump that nothing else reaches becomes one backward branch.
static void absorb_backward_jump(struct lowering *l, uint32_t block, uint32_t to[2]) {
  uint32_t next = next_laid_out(l, block);
  uint32_t side = to[1] == next;
  const struct sn_mblock *node = &l->p->blocks.items[next];
  if (to[side] != next || l->places[next].entries != 1 || !only_jumps(l->p->old.items, node))
    return;
  uint32_t header = l->places[node->successors[0]].landing;
  if (header > block || to[!side] != next_laid_out(l, next))
    return;
  l->places[next].is_absorbed = true;
  to[side] = header;
}

static void lower_branch(struct lowering *l, uint32_t block, const struct sn_minstr *branch) {
  const uint32_t *successors = l->p->blocks.items[block].successors;
  uint32_t to[2] = {l->places[successors[0]].landing, l->places[successors[1]].landing};
  if (to[0] == to[1]) {
    emit_jump(l, block, to[0]);
    return;
  }
  if (branch->data == SN_A6XX_IF_ELECTED || branch->data == SN_A6XX_IF_PREAMBLE) {
    // These have no inverse: the lanes that are not chosen take the branch.
    emit(l, branch->data == SN_A6XX_IF_ELECTED ? SN_A6XX_GETONE : SN_A6XX_SHPS, NULL, block, to[1]);
    emit_jump(l, block, to[0]);
    return;
  }
  absorb_backward_jump(l, block, to);
  bool inverts = to[1] != next_laid_out(l, block) && (to[0] > block || to[1] <= block);
  struct sn_operand condition = sn_srcs(l->p, branch)[0];
  condition.flags ^= inverts ? SN_NEGATE : 0;
  uint32_t op = SN_A6XX_BR;
  if (branch->data != SN_A6XX_IF)
    op = (branch->data == SN_A6XX_IF_ANY) != inverts ? SN_A6XX_BANY : SN_A6XX_BALL;
  emit(l, op, &condition, block, to[inverts]);
  emit_jump(l, block, to[!inverts]);
}

static void lower_block(struct lowering *l, uint32_t block, struct sn_minstrs old) {
  struct sn_machine *p = l->p;
  for (uint32_t i = 0; i < old.count; i++) {
    const struct sn_minstr *instr = &old.items[i];
    if (instr->op == SN_MOP_JUMP)
      emit_jump(l, block, l->places[p->blocks.items[block].successors[0]].landing);
    else if (instr->op == SN_MOP_BRANCH)
      lower_branch(l, block, instr);
    else
      sn_keep(p, instr);
    if (ends_lanes(instr) && block < l->guarded_end) {
      struct sn_operand condition = sn_srcs(p, instr)[0];
      emit(l, SN_A6XX_BR, &condition, block, p->blocks.count - 1);
    }
  }
}

// Marks where the lanes may change, and returns how many sets of them can be parked at once.
static uint32_t mark_meeting_points(struct lowering *l) {
  struct sn_machine *p = l->p;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    const struct sn_mblock *node = &p->blocks.items[block];
    struct place *place = &l->places[block];
    if (node->loop_end)
      p->instrs.items[p->blocks.items[place->landing].first].flags |= SN_A6XX_JP;
    if (place->parked_from == SN_NO_INDEX)
      continue;
    p->instrs.items[node->first].flags |= SN_A6XX_JP;
    l->places[place->parked_from].parked_change++;
    place->parked_change--;
  }
  int32_t parked = 0;
  int32_t most = 0;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    parked += l->places[block].parked_change;
    most = SN_MAX(most, parked);
  }
  return l->diverges ? (uint32_t)most : 0;
}

bool sn_a6xx_lower_branches(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  bool may_kill = a->program.flags & SN_A6XX_KILLS;
  if (p->blocks.count == 1 && !(may_kill && loads_from_address(p, p->blocks.items)))
    return false;
  struct lowering l = {.p = p};
  prepare_for_kills(&l, may_kill);
  l.places = sn_scratch(p->env, struct place, p->blocks.count + 1);
  l.loops = sn_scratch(p->env, uint32_t, p->blocks.count);
  find_landings(&l);
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    while (l.num_loops && p->blocks.items[l.loops[l.num_loops - 1]].loop_end <= block)
      l.num_loops--;
    if (p->blocks.items[block].loop_end)
      l.loops[l.num_loops++] = block;
    struct sn_minstrs old = sn_rewrite_block(p, block);
    if (is_laid_out(&l, block))
      lower_block(&l, block, old);
  }
  sn_rewrite_end(p);
  a->program.branch_stack = mark_meeting_points(&l);
  return true;
}
