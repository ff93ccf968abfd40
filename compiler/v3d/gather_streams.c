// Joins a block's loads of neighbouring words into one STREAM. A new address takes four words of
// code before its first result, and each further result only a signal.
//
// Selection loads each word by itself, and dead code has taken those that nothing reads. The rest
// are sorted by address and cut into runs, and a run is loaded just before its first reader. A word
// joins only a run that is wanted at about the same time, which keeps the pressure down. Needs SSA
// form. One rewrite; n log n in the loads.
#include <stdlib.h>

#include "compiler/base/vector.h"
#include "compiler/v3d/backend.h"

enum { LONGEST_RUN = 16 };   // in words, and at most half of the registers
enum { LONGEST_GAP = 3 };    // of words that are read and dropped
enum { MOST_WAITING = 128 }; // the instructions that a run's words wait for their readers, in all

struct load {
  struct sn_v3d_uniform address;
  struct sn_operand source;
  struct sn_operand result;
  uint32_t wanted_at; // the index of its first reader, or of the block's terminator
};

struct run {
  uint32_t first; // in `loads`
  uint32_t end;
  uint32_t wanted_at;
};

struct gatherer {
  struct sn_v3d *v;
  struct sn_machine *p;
  uint32_t *load_of; // by temporary: one more than its index in `loads`, until it is read
  struct SN_VECTOR(struct load) loads;
  struct SN_VECTOR(struct run) runs;
};

static void list_loads(struct gatherer *g, struct sn_minstrs block) {
  g->loads.count = 0;
  for (uint32_t at = 0; at < block.count; at++) {
    const struct sn_minstr *instr = &block.items[at];
    const struct sn_operand *srcs = sn_srcs(g->p, instr);
    if (instr->op == SN_V3D_STREAM) {
      struct load load = {g->v->uniforms.items[srcs->value], *srcs, *sn_dsts(g->p, instr),
                          block.count - 1};
      sn_push(g->p->env, &g->loads, load);
      g->load_of[load.result.value] = g->loads.count;
    }
    for (uint32_t i = 0; g->loads.count && i < instr->num_srcs; i++) {
      if (sn_is_temp(srcs[i]) && g->load_of[srcs[i].value]) {
        g->loads.items[g->load_of[srcs[i].value] - 1].wanted_at = at;
        g->load_of[srcs[i].value] = 0;
      }
    }
  }
  for (uint32_t i = 0; i < g->loads.count; i++)
    g->load_of[g->loads.items[i].result.value] = 0;
}

static uint64_t buffer_of(const struct load *load) {
  return (uint64_t)load->address.binding << 32 | load->address.element;
}

static int compare(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static int by_address(const void *left, const void *right) {
  const struct load *a = left;
  const struct load *b = right;
  if (buffer_of(a) != buffer_of(b))
    return compare(buffer_of(a), buffer_of(b));
  return compare((uint64_t)a->address.data << 32 | a->result.value,
                 (uint64_t)b->address.data << 32 | b->result.value);
}

static int by_time(const void *left, const void *right) {
  const struct run *a = left;
  const struct run *b = right;
  return compare((uint64_t)a->wanted_at << 32 | a->first, (uint64_t)b->wanted_at << 32 | b->first);
}

static uint32_t words_between(const struct load *a, const struct load *b) {
  return (b->address.data - a->address.data) / 4;
}

static struct run run_from(const struct gatherer *g, uint32_t first) {
  const struct load *loads = g->loads.items;
  uint32_t longest = SN_MIN(LONGEST_RUN, g->p->register_limit / 4);
  struct run run = {first, first + 1, loads[first].wanted_at};
  for (uint64_t times = run.wanted_at; run.end < g->loads.count; run.end++) {
    const struct load *next = &loads[run.end];
    uint32_t wanted_at = SN_MIN(run.wanted_at, next->wanted_at);
    times += next->wanted_at;
    if (buffer_of(next) != buffer_of(next - 1) || words_between(next - 1, next) - 1 > LONGEST_GAP ||
        words_between(&loads[first], next) >= longest ||
        times - (uint64_t)wanted_at * (run.end + 1 - first) > MOST_WAITING)
      break;
    run.wanted_at = wanted_at;
  }
  return run;
}

static void list_runs(struct gatherer *g) {
  g->runs.count = 0;
  if (!g->loads.count)
    return;
  qsort(g->loads.items, g->loads.count, sizeof *g->loads.items, by_address);
  for (uint32_t first = 0; first < g->loads.count; first = sn_top(&g->runs)->end) {
    struct run run = run_from(g, first);
    sn_push(g->p->env, &g->runs, run);
  }
  qsort(g->runs.items, g->runs.count, sizeof *g->runs.items, by_time);
}

static void append_run(struct gatherer *g, struct run run) {
  const struct load *first = &g->loads.items[run.first];
  const struct load *last = &g->loads.items[run.end - 1];
  struct sn_minstr *stream =
      sn_append(g->p, SN_V3D_STREAM, NULL, words_between(first, last) + 1, &first->source, 1);
  for (const struct load *load = first; load <= last; load++)
    sn_dsts(g->p, stream)[words_between(first, load)] = load->result;
}

static bool has_streams(const struct sn_machine *p) {
  for (uint32_t at = 0; at < p->instrs.count; at++)
    if (p->instrs.items[at].op == SN_V3D_STREAM)
      return true;
  return false;
}

bool sn_v3d_gather_streams(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  if (!has_streams(p))
    return false;
  struct gatherer g = {v, p, .load_of = sn_scratch_zeroed(p->env, uint32_t, p->temps.count)};
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    list_loads(&g, old);
    list_runs(&g);
    for (uint32_t at = 0, run = 0; at < old.count; at++) {
      for (; run < g.runs.count && g.runs.items[run].wanted_at == at; run++)
        append_run(&g, g.runs.items[run]);
      if (old.items[at].op != SN_V3D_STREAM)
        sn_keep(p, &old.items[at]);
    }
  }
  sn_rewrite_end(p);
  return true;
}
