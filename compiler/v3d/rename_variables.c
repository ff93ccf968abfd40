// Brings the selected program into SSA form: each write of a variable gets a temporary of its own,
// joins get phis, and copies go. A temporary counts as a variable too if the machine can reach a
// reader without it, as it does when it skips an arm that no lane is in.
//
// One walk in layout order keeps a history for each variable, and a list of them by their latest
// write. A block looks only at those that were written since its first predecessor and are still
// to be read. So the time is that of the program and the phis, times the log of a history.
#include "compiler/v3d/flow.h"

struct write {
  uint32_t block;
  struct sn_operand value;
};

struct variable {
  struct sn_operand initial;
  uint32_t home;
  uint32_t last_read; // a block
  struct SN_VECTOR(struct write) history;
  uint32_t older; // a ring, through variable 0
  uint32_t newer;
};

struct temp_facts {
  uint32_t block;    // of its definition
  uint32_t variable; // or 0
  struct sn_operand copied;
};

struct block_facts {
  uint32_t order; // in the dominator tree, whose subtrees are ranges
  uint32_t size;
  uint32_t loop;           // the first block of the innermost loop, or 0
  uint32_t outer_loop;     // of a loop's first block, likewise
  struct sn_words carried; // of a loop's first block: the variables that it needs phis for
};

struct renamer {
  struct sn_machine *p;
  uint32_t num_temps; // those that `temps` describes
  struct temp_facts *temps;
  struct block_facts *blocks;
  struct SN_VECTOR(struct variable) variables;
};

static uint32_t variable_of(const struct renamer *r, struct sn_operand operand) {
  return sn_is_temp(operand) && operand.value < r->num_temps ? r->temps[operand.value].variable : 0;
}

// ---- What needs renaming ----

static void describe_blocks(struct renamer *r) {
  const struct sn_mblock *nodes = r->p->blocks.items;
  for (uint32_t block = r->p->blocks.count; block-- > 1;)
    r->blocks[nodes[block].dominator].size += ++r->blocks[block].size;
  uint32_t *next_order = sn_scratch(r->p->env, uint32_t, r->p->blocks.count);
  r->blocks[0].size++;
  next_order[0] = 1;
  for (uint32_t block = 1, loop = 0; block < r->p->blocks.count; block++) {
    struct block_facts *facts = &r->blocks[block];
    facts->order = next_order[nodes[block].dominator];
    next_order[nodes[block].dominator] += facts->size;
    next_order[block] = facts->order + 1;
    while (loop && nodes[loop].loop_end <= block)
      loop = r->blocks[loop].outer_loop;
    facts->outer_loop = loop;
    facts->loop = loop = nodes[block].loop_end ? block : loop;
  }
}

static bool dominates(const struct renamer *r, uint32_t a, uint32_t b) {
  return r->blocks[b].order - r->blocks[a].order < r->blocks[a].size;
}

static void add_variable(struct renamer *r, sn_temp temp, uint32_t home,
                         struct sn_operand initial) {
  uint32_t index = r->temps[temp].variable = r->variables.count;
  sn_push(r->p->env, &r->variables,
          (struct variable){.initial = initial, .home = home, .older = index, .newer = index});
}

static void note_read(struct renamer *r, sn_temp temp, uint32_t block) {
  struct temp_facts *facts = &r->temps[temp];
  if (!facts->variable && dominates(r, facts->block, block))
    return;
  if (!facts->variable)
    add_variable(r, temp, facts->block, sn_v3d_undefined());
  struct variable *variable = &r->variables.items[facts->variable];
  variable->last_read = SN_MAX(variable->last_read, block);
}

// The loops that began before the previous write know of the variable already.
static void carry_round_loops(struct renamer *r, uint32_t index, uint32_t block,
                              uint32_t *last_write) {
  struct variable *variable = &r->variables.items[index];
  uint32_t known = SN_MAX(variable->home, *last_write);
  for (uint32_t loop = r->blocks[block].loop; loop > known; loop = r->blocks[loop].outer_loop) {
    sn_push(r->p->env, &r->blocks[loop].carried, index);
    variable->last_read = SN_MAX(variable->last_read, r->p->blocks.items[loop].loop_end - 1);
  }
  *last_write = block;
}

static void find_writes(struct renamer *r) {
  const struct sn_machine *p = r->p;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    for (uint32_t at = p->blocks.items[block].first; at < p->blocks.items[block].end; at++) {
      const struct sn_operand *dsts = sn_dsts(p, &p->instrs.items[at]);
      for (uint32_t i = 0; i < p->instrs.items[at].num_dsts; i++) {
        if (variable_of(r, dsts[i]))
          carry_round_loops(r, variable_of(r, dsts[i]), block, &r->temps[dsts[i].value].block);
        else if (sn_is_temp(dsts[i]))
          r->temps[dsts[i].value].block = block;
      }
    }
  }
}

static void find_reads(struct renamer *r) {
  const struct sn_machine *p = r->p;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    for (uint32_t at = p->blocks.items[block].first; at < p->blocks.items[block].end; at++) {
      const struct sn_minstr *instr = &p->instrs.items[at];
      for (uint32_t i = 0; i < instr->num_srcs; i++)
        if (sn_is_temp(sn_srcs(p, instr)[i]))
          note_read(r, sn_srcs(p, instr)[i].value, sn_v3d_reading_block(p, block, instr, i));
    }
  }
}

// ---- Histories ----

static void unlist(struct renamer *r, uint32_t index) {
  struct variable *all = r->variables.items;
  all[all[index].older].newer = all[index].newer;
  all[all[index].newer].older = all[index].older;
  all[index].older = all[index].newer = index;
}

static void record(struct renamer *r, uint32_t index, uint32_t block, struct sn_operand value) {
  struct variable *all = r->variables.items;
  if (all[index].history.count && sn_top(&all[index].history)->block == block)
    all[index].history.count--;
  sn_push(r->p->env, &all[index].history, (struct write){block, value});
  unlist(r, index);
  all[index].older = all[0].older;
  all[index].newer = 0;
  all[all[0].older].newer = index;
  all[0].older = index;
}

// At the end of a block, or of as much of it as has been renamed.
static struct sn_operand value_in(const struct renamer *r, uint32_t index, uint32_t block) {
  const struct variable *variable = &r->variables.items[index];
  uint32_t low = 0;
  for (uint32_t high = variable->history.count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (variable->history.items[middle].block <= block)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? variable->history.items[low - 1].value : variable->initial;
}

static struct sn_operand renamed(const struct renamer *r, struct sn_operand source,
                                 uint32_t block) {
  if (!sn_is_temp(source) || source.value >= r->num_temps)
    return source;
  const struct temp_facts *facts = &r->temps[source.value];
  if (facts->variable)
    return sn_v3d_substitute(source, value_in(r, facts->variable, block));
  return facts->copied.components ? sn_v3d_substitute(source, facts->copied) : source;
}

// ---- Renaming ----

static bool is_same(struct sn_operand a, struct sn_operand b) {
  return a.kind == b.kind && a.value == b.value;
}

// A source that comes round a loop is left for later.
static void add_phi(struct renamer *r, uint32_t index, uint32_t block) {
  uint32_t count = r->p->blocks.items[block].num_predecessors;
  struct sn_operand result = sn_new_temp(r->p, false, 1);
  struct sn_operand *srcs = sn_srcs(r->p, sn_append(r->p, SN_MOP_PHI, &result, 1, NULL, count));
  for (uint32_t i = 0; i < count; i++)
    srcs[i] = value_in(r, index, sn_mpredecessor(r->p, block, i));
  record(r, index, block, result);
}

static void merge(struct renamer *r, uint32_t index, uint32_t block) {
  struct sn_operand value = value_in(r, index, sn_mpredecessor(r->p, block, 0));
  for (uint32_t i = 1; i < r->p->blocks.items[block].num_predecessors; i++) {
    if (!is_same(value, value_in(r, index, sn_mpredecessor(r->p, block, i)))) {
      add_phi(r, index, block);
      return;
    }
  }
  if (!is_same(value, value_in(r, index, block)))
    record(r, index, block, value);
}

static void enter_block(struct renamer *r, uint32_t block) {
  for (uint32_t i = 0; i < r->blocks[block].carried.count; i++)
    add_phi(r, r->blocks[block].carried.items[i], block);
  if (!block || r->p->blocks.items[block].loop_end)
    return;
  uint32_t first = sn_mpredecessor(r->p, block, 0);
  const struct variable *all = r->variables.items;
  for (uint32_t index = all[0].older; index && sn_top(&all[index].history)->block > first;) {
    uint32_t older = all[index].older;
    if (all[index].last_read < block)
      unlist(r, index);
    else
      merge(r, index, block);
    index = older;
  }
}

// The value that an instruction only passes on, if there is one: a variable's first write needs no
// mask, since its other lanes hold nothing yet.
static const struct sn_operand *passed_on(const struct renamer *r, const struct sn_minstr *instr) {
  const struct sn_operand *srcs = sn_srcs(r->p, instr) + sn_v3d_condition_srcs(instr);
  if (instr->op == SN_MOP_COPY)
    return srcs;
  bool is_masked = instr->op == SN_V3D_MOV && sn_v3d_condition_srcs(instr) && !srcs[0].flags;
  return is_masked && (srcs[1].kind == SN_OPERAND_UNDEFINED || is_same(srcs[0], srcs[1])) ? srcs
                                                                                          : NULL;
}

static void rename_instr(struct renamer *r, const struct sn_minstr *instr, uint32_t block) {
  struct sn_machine *p = r->p;
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    uint32_t from = sn_v3d_reading_block(p, block, instr, i);
    if (instr->op != SN_MOP_PHI || from < block)
      sn_srcs(p, instr)[i] = renamed(r, sn_srcs(p, instr)[i], from);
  }
  const struct sn_operand *passed = passed_on(r, instr);
  for (struct sn_operand *dst = sn_dsts(p, instr); dst < sn_srcs(p, instr); dst++) {
    uint32_t index = variable_of(r, *dst);
    if (index && !passed)
      dst->value = sn_new_temp(p, false, 1).value;
    if (index)
      record(r, index, block, passed ? *passed : sn_temp_operand(p, dst->value));
    else if (passed)
      r->temps[dst->value].copied = *passed;
  }
  if (!passed)
    sn_keep(p, instr);
}

static void close_loop(struct renamer *r, uint32_t header, uint32_t latch) {
  const struct sn_words *carried = &r->blocks[header].carried;
  const struct sn_minstr *phis = &r->p->instrs.items[r->p->blocks.items[header].first];
  for (uint32_t i = 0; phis[i].op == SN_MOP_PHI; i++) {
    struct sn_operand *next = &sn_srcs(r->p, &phis[i])[1];
    *next = i < carried->count ? value_in(r, carried->items[i], latch) : renamed(r, *next, latch);
  }
}

void sn_v3d_rename_variables(struct sn_v3d_selector *s) {
  struct sn_machine *p = s->p;
  if (p->blocks.count == 1 && !s->flow->variables.count)
    return;
  struct renamer r = {.p = p,
                      .num_temps = p->temps.count,
                      .temps = sn_scratch_zeroed(p->env, struct temp_facts, p->temps.count),
                      .blocks = sn_scratch_zeroed(p->env, struct block_facts, p->blocks.count)};
  sn_push(p->env, &r.variables, (struct variable){0});
  for (uint32_t i = 0; i < s->flow->variables.count; i++) {
    struct sn_v3d_variable declared = s->flow->variables.items[i];
    add_variable(&r, declared.name.value, declared.home, declared.initial);
  }
  describe_blocks(&r);
  find_writes(&r);
  find_reads(&r);
  if (r.variables.count == 1)
    return;
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    enter_block(&r, block);
    for (uint32_t i = 0; i < old.count; i++)
      rename_instr(&r, &old.items[i], block);
    if (p->blocks.items[block].successors[0] <= block)
      close_loop(&r, p->blocks.items[block].successors[0], block);
  }
  sn_rewrite_end(p);
}
