// The list scheduler that fills words, a segment at a time, from the shared dependency graph.
//
// For each word it offers the ready instructions to the word builder, those with the longest path
// to the segment's end first. An instruction that only overwrites what another reads may share that
// one's word. Only the oldest WINDOW of the ready instructions compete, which keeps the order near
// the one that the registers were assigned for, and the pass n log n.
//
// A varying's constant term reaches r5 two words after its ldvary and stays until the next one's
// does. So an ldvary waits until the previous term's reader is ready, and that reader then goes
// first in the next word: three varyings are in flight, and each takes one word.
#include "compiler/machine/dependencies.h"
#include "compiler/machine/index_heap.h"
#include "compiler/v3d/units.h"
#include "compiler/v3d/word_builder.h"

enum { WINDOW = 12, NONE = UINT32_MAX, BRANCH_LEAD = SN_V3D_BRANCH_SLOTS };

struct pairer {
  struct sn_v3d *v;
  const struct sn_minstr *instrs;
  struct sn_dependencies graph;
  struct sn_v3d_builder builder;
  uint32_t *earliest;      // by instruction: the first word that it may be in
  uint32_t window[WINDOW]; // by falling priority
  uint32_t window_size;
  struct sn_index_heap later;
  uint32_t owed[2]; // the readers of the constant terms that are on their way, oldest first
  uint32_t num_owed;
};

static bool reads_constant(const struct sn_minstr *instr) {
  return instr->op >= SN_V3D_ADD_CONSTANT;
}

static uint32_t priority(const struct pairer *s, uint32_t at) {
  return s->graph.nodes[at].height;
}

static void enter_window(struct pairer *s, uint32_t at) {
  uint32_t i = s->window_size++;
  for (; i && priority(s, s->window[i - 1]) < priority(s, at); i--)
    s->window[i] = s->window[i - 1];
  s->window[i] = at;
}

static void leave_window(struct pairer *s, uint32_t index) {
  for (s->window_size--; index < s->window_size; index++)
    s->window[index] = s->window[index + 1];
}

// No uniform can be read until a varying is finished, so its steps never wait for the window.
static bool finishes_varying(const struct pairer *s, uint32_t at) {
  return reads_constant(&s->instrs[at]) || (at && s->instrs[at - 1].op == SN_V3D_LDVARY);
}

// The youngest in the window gives way to an older one.
static void make_ready(struct pairer *s, uint32_t at) {
  if (finishes_varying(s, at))
    return;
  if (s->window_size == WINDOW) {
    uint32_t youngest = 0;
    for (uint32_t i = 1; i < WINDOW; i++)
      youngest = s->window[i] > s->window[youngest] ? i : youngest;
    sn_index_heap_push(&s->later, SN_MAX(at, s->window[youngest]));
    if (at > s->window[youngest])
      return;
    leave_window(s, youngest);
  }
  enter_window(s, at);
}

static void release_successors(struct pairer *s, uint32_t at) {
  for (uint32_t i = s->graph.nodes[at].successors; i; i = s->graph.edges[i].next) {
    struct sn_dependency edge = s->graph.edges[i];
    uint32_t word = s->builder.now + edge.follows_write + edge.delay;
    s->earliest[edge.to] = SN_MAX(s->earliest[edge.to], word);
    if (!--s->graph.nodes[edge.to].waiting)
      make_ready(s, edge.to);
  }
}

static bool try_add(struct pairer *s, uint32_t at) {
  struct sn_v3d_lifetime lifetime = {0};
  if (s->v->lifetimes.count)
    lifetime = s->v->lifetimes.items[at];
  return sn_v3d_try_add(&s->builder, &s->instrs[at], lifetime);
}

// ---- Varyings ----

static bool is_ready_by(const struct pairer *s, uint32_t at, uint32_t word) {
  return !s->graph.nodes[at].waiting && s->earliest[at] <= word;
}

static bool can_load_varying(const struct pairer *s) {
  return !s->num_owed || (s->num_owed == 1 && is_ready_by(s, s->owed[0], s->builder.now + 1));
}

static void owe_constant(struct pairer *s, uint32_t ldvary) {
  uint32_t reader = ldvary + 1;
  while (!reads_constant(&s->instrs[reader]))
    reader++;
  s->earliest[reader] = s->builder.now + 2;
  s->owed[s->num_owed++] = reader;
}

static bool place_step(struct pairer *s, uint32_t at) {
  if (!is_ready_by(s, at, s->builder.now) || !try_add(s, at))
    return false;
  s->earliest[at] = NONE;
  release_successors(s, at);
  return true;
}

// The word is empty, so the older varying's sum fits. The younger one's product comes next.
static uint32_t finish_varyings(struct pairer *s) {
  uint32_t placed = s->num_owed && place_step(s, s->owed[0]);
  if (placed) {
    s->owed[0] = s->owed[1];
    s->num_owed--;
  }
  if (s->num_owed && s->instrs[s->owed[0] - 1].op == SN_V3D_FMUL)
    placed += place_step(s, s->owed[0] - 1);
  return placed;
}

// ---- Words ----

// Returns the number of instructions in it.
static uint32_t fill_word(struct pairer *s) {
  sn_v3d_begin_word(&s->builder);
  uint32_t placed = finish_varyings(s);
  for (uint32_t i = 0; i < s->window_size; i++) {
    uint32_t at = s->window[i];
    bool is_varying = s->instrs[at].op == SN_V3D_LDVARY;
    if (s->earliest[at] > s->builder.now || (is_varying && !can_load_varying(s)))
      continue;
    if (!try_add(s, at)) {
      s->earliest[at] = s->builder.now + 1; // the word only gets fuller
      continue;
    }
    placed++;
    leave_window(s, i);
    if (s->later.count)
      enter_window(s, sn_index_heap_pop(&s->later));
    if (is_varying)
      owe_constant(s, at);
    release_successors(s, at);
    i = NONE;
  }
  return placed;
}

// The words after a branch's test can fill its delay slots, so the test and its sources go early.
static void hurry_test(struct pairer *s, uint32_t first, uint32_t end) {
  uint32_t test = end;
  while (test > first && !sn_v3d_field(s->instrs[test - 1].data, SN_V3D_FLAGS))
    test--;
  if (test-- == first)
    return;
  s->graph.nodes[test].height += BRANCH_LEAD;
  for (uint32_t at = test; at-- > first;) {
    struct sn_dependency_node *node = &s->graph.nodes[at];
    for (uint32_t i = node->successors; i; i = s->graph.edges[i].next)
      node->height = SN_MAX(node->height, s->graph.nodes[s->graph.edges[i].to].height + 1);
  }
}

static void pair_segment(struct pairer *s, uint32_t first, uint32_t end) {
  sn_find_dependencies(&s->graph, s->instrs, first, end);
  if (s->instrs[end].op == SN_MOP_BRANCH)
    hurry_test(s, first, end);
  sn_v3d_begin_segment(&s->builder);
  for (uint32_t at = first; at < end; at++)
    if (!s->graph.nodes[at].waiting)
      make_ready(s, at);
  for (uint32_t left = end - first, idle = 0; left;) {
    uint32_t placed = fill_word(s);
    left -= placed;
    idle = placed ? 0 : idle + 1;
    if (idle > SN_V3D_UNIFA_SLOTS + 1)
      sn_fail(s->v->code.env, SINTER_ERROR_INTERNAL, "no word can hold this %s",
              sn_v3d_op_name(s->instrs[s->window[0]].op));
  }
  sn_marray_push(&s->v->code, &s->v->segment_ends, s->v->words.count);
}

bool sn_v3d_pair(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  struct pairer s = {.v = v,
                     .instrs = p->instrs.items,
                     .builder.v = v,
                     .earliest = sn_scratch_zeroed(p->env, uint32_t, p->instrs.count),
                     .later.items = sn_scratch(p->env, uint32_t, p->instrs.count)};
  for (uint32_t block = 0; block < p->blocks.count; block++)
    p->blocks.items[block].is_unsettled = true;
  sn_v3d_describe_units(&v->target);
  sn_dependencies_init(&s.graph, p, true);
  sn_marray_reserve(p, &v->words, p->instrs.count + 2 * p->blocks.count + 8);
  for (uint32_t first = 0, at = 0; at < p->instrs.count; at++) {
    if (sn_v3d_ends_segment(&s.instrs[at])) {
      pair_segment(&s, first, at);
      first = at + 1;
    }
  }
  return true;
}
