// Lets other threads run while lookups are under way. Needs assigned registers. One rewrite;
// linear.
//
// Lookups join a batch as they start. It is collected as late as may be: a THRSW, an LDTMU for each
// result, and a TMUWT if anything was written. That is when an instruction names a register that
// awaits a result, when the output FIFO is full, at a discard or a fence, and at the block's end.
//
// The hardware must be told which switch is the last, so that one has to run exactly once. A
// fragment shader takes the tile buffer there, and so cannot do without.
#include "compiler/ir/enumerants.h"
#include "compiler/v3d/lookups.h"

enum { MOST_LOOKUPS = 8 }; // in a batch

struct batch {
  uint32_t lookups;
  uint32_t num_results;
  uint64_t registers; // that await them
  bool writes;
};

struct switcher {
  struct sn_v3d *v;
  struct sn_machine *p;
  struct batch batch;
  struct sn_operand results[SN_V3D_FIFO_WORDS];
  uint32_t varyings_left;
  uint32_t latest; // one more than the index of the latest switch
  bool latest_runs_once;
  bool block_runs_once;
};

static void emit(struct switcher *s, uint32_t op, uint32_t mode) {
  sn_append(s->p, op, NULL, 0, NULL, 0)->flags = mode;
}

static void emit_switch(struct switcher *s) {
  emit(s, SN_V3D_THRSW, 0);
  s->latest = s->p->instrs.count;
  s->latest_runs_once = s->block_runs_once;
}

// Until the varyings have been read, the thread stalls rather than switch.
static void collect(struct switcher *s) {
  if (!s->batch.lookups)
    return;
  if (!s->varyings_left)
    emit_switch(s);
  for (uint32_t i = 0; i < s->batch.num_results; i++)
    sn_append(s->p, SN_V3D_LDTMU, &s->results[i], sn_is_temp(s->results[i]), NULL, 0);
  if (s->batch.writes)
    emit(s, SN_V3D_TMUWT, 0);
  s->batch = (struct batch){0};
}

// Its own destinations may be any: results arrive in order.
static void start_lookup(struct switcher *s, struct sn_minstr lookup) {
  struct batch *batch = &s->batch;
  if (batch->lookups == MOST_LOOKUPS ||
      batch->num_results + lookup.num_dsts > SN_V3D_FIFO_WORDS / s->v->program.threads ||
      (sn_v3d_registers(sn_srcs(s->p, &lookup), lookup.num_srcs) & batch->registers))
    collect(s);
  const struct sn_operand *dsts = sn_dsts(s->p, &lookup);
  for (uint32_t i = 0; i < lookup.num_dsts; i++)
    s->results[batch->num_results++] = dsts[i];
  batch->lookups++;
  batch->registers |= sn_v3d_registers(dsts, lookup.num_dsts);
  batch->writes |= !lookup.num_dsts;
  lookup.operands += lookup.num_dsts;
  lookup.num_dsts = 0;
  sn_keep(s->p, &lookup);
}

static void mark_last_switch(struct switcher *s) {
  if (!s->latest && s->v->program.stage != SN_ExecutionModelFragment) {
    s->v->program.flags |= SN_V3D_SINGLE_SEGMENT;
    return;
  }
  if (!s->latest_runs_once)
    emit_switch(s);
  s->p->instrs.items[s->latest - 1].flags = SN_V3D_IS_LAST_SWITCH;
}

static bool needs_results(const struct switcher *s, const struct sn_minstr *instr) {
  return sn_v3d_ends_segment(instr) || instr->op == SN_V3D_SETMSF ||
         (sn_v3d_registers(sn_dsts(s->p, instr), instr->num_dsts + instr->num_srcs) &
          s->batch.registers);
}

static void visit(struct switcher *s, const struct sn_minstr *instr) {
  switch (instr->op) {
  case SN_MOP_DELETED:
    break;
  case SN_V3D_LOOKUP:
    start_lookup(s, *instr);
    break;
  case SN_V3D_FENCE:
    collect(s);
    break;
  case SN_V3D_BARRIER: // the thread blocks at the next switch
    collect(s);
    emit(s, SN_V3D_BARRIERID, SN_V3D_SYNCB);
    emit_switch(s);
    break;
  default:
    if (s->batch.lookups && needs_results(s, instr))
      collect(s);
    if (instr->op == SN_MOP_END)
      mark_last_switch(s);
    s->varyings_left -= instr->op == SN_V3D_VARYING;
    sn_keep(s->p, instr);
  }
}

bool sn_v3d_switch_threads(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  struct switcher s = {.v = v, .p = p};
  for (uint32_t at = 0; at < p->blocks.items[0].end; at++)
    s.varyings_left += p->instrs.items[at].op == SN_V3D_VARYING;
  sn_rewrite_begin(p);
  uint32_t spanned_until = 0; // by an edge or a loop that has begun
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    const struct sn_mblock *node = &p->blocks.items[block];
    spanned_until = SN_MAX(spanned_until, node->loop_end);
    s.block_runs_once = block >= spanned_until;
    for (uint32_t i = 0; i < 2 && node->successors[i] != SN_NO_INDEX; i++)
      spanned_until = SN_MAX(spanned_until, node->successors[i]);
    struct sn_minstrs old = sn_rewrite_block(p, block);
    for (uint32_t i = 0; i < old.count; i++)
      visit(&s, &old.items[i]);
  }
  sn_rewrite_end(p);
  return true;
}
