// A move is made as soon as nothing is left to read its destination. When every move is blocked
// there is a cycle, and a swap completes one of its moves. Immediates and uniforms come last.
//
// The swap is chosen so that it tears no full value apart and lifts no half above half_units. One
// always qualifies: a cycle that reaches above half_units has a move into that part, and what it
// displaces is a full value; any other cycle has a full move or consists of halves alone.
#include "compiler/machine/copies.h"

struct move {
  uint16_t dst;
  uint16_t src;
  uint8_t units;
  bool is_pending;
};

struct unit {
  uint16_t writer;       // one more than the index of the pending move into it, or 0
  uint16_t readers;      // pending moves
  uint16_t full_readers; // of those
};

struct sequencer {
  const struct sn_machine *p;
  struct sn_copy_steps *steps;
  struct move moves[SN_MOST_REGISTER_UNITS];
  struct unit units[SN_MOST_REGISTER_UNITS];
  uint32_t count;
  uint32_t pending;
};

static struct sn_operand in_register(uint32_t reg, uint32_t units) {
  return (struct sn_operand){0, reg, SN_OPERAND_TEMP, 1, units == 1 ? SN_HALF : 0};
}

static void count_reader(struct sequencer *s, const struct move *move, int change) {
  for (struct unit *unit = &s->units[move->src]; unit < &s->units[move->src + move->units];
       unit++) {
    unit->readers += change;
    unit->full_readers += move->units == 2 ? change : 0;
  }
}

static void set_writer(struct sequencer *s, const struct move *move, uint32_t writer) {
  s->units[move->dst].writer = s->units[move->dst + move->units - 1].writer = writer;
}

// Temporaries that share a register may each ask for the same move.
static void add_move(struct sequencer *s, uint32_t dst, uint32_t src, uint32_t units) {
  if (dst == src || s->units[dst].writer)
    return;
  struct move *move = &s->moves[s->count++];
  *move = (struct move){dst, src, units, true};
  set_writer(s, move, s->count);
  count_reader(s, move, 1);
  s->pending++;
}

static void retire(struct sequencer *s, struct move *move) {
  move->is_pending = false;
  set_writer(s, move, 0);
  count_reader(s, move, -1);
  s->pending--;
}

static void complete(struct sequencer *s, struct move *move, bool is_swap) {
  sn_push(s->p->env, s->steps,
          (struct sn_copy_step){in_register(move->dst, move->units),
                                in_register(move->src, move->units), is_swap});
  retire(s, move);
}

static struct move *writer_of_source(struct sequencer *s, const struct move *move) {
  uint32_t writer = s->units[move->src].writer;
  writer = writer ? writer : s->units[move->src + move->units - 1].writer;
  return writer ? &s->moves[writer - 1] : NULL;
}

static bool is_ready(const struct sequencer *s, const struct move *move) {
  return move && move->is_pending && !s->units[move->dst].readers &&
         !s->units[move->dst + move->units - 1].readers;
}

// False if every move is blocked.
static bool make_ready_moves(struct sequencer *s) {
  uint32_t before = s->pending;
  for (uint32_t i = 0; i < s->count; i++)
    for (struct move *move = &s->moves[i]; is_ready(s, move); move = writer_of_source(s, move))
      complete(s, move, false);
  return s->pending < before;
}

static bool may_swap(struct sequencer *s, const struct move *move) {
  if (!move->is_pending || !writer_of_source(s, move))
    return false;
  uint32_t half_units = s->p->target->half_units;
  if (move->units == 1)
    return !s->units[move->dst].full_readers;
  return move->dst >= half_units || move->src < half_units;
}

static void break_cycle(struct sequencer *s) {
  struct move *swap = s->moves;
  while (!may_swap(s, swap))
    swap++;
  complete(s, swap, true);
  for (struct move *move = s->moves; move < s->moves + s->count; move++) {
    uint32_t in_dst = (uint32_t)move->src - swap->dst;
    uint32_t in_src = (uint32_t)move->src - swap->src;
    if (!move->is_pending || SN_MIN(in_dst, in_src) >= swap->units)
      continue;
    count_reader(s, move, -1);
    move->src = in_dst < swap->units ? swap->src + in_dst : swap->dst + in_src;
    count_reader(s, move, 1);
    if (move->src == move->dst)
      retire(s, move);
  }
}

void sn_sequence_copy(const struct sn_machine *p, const struct sn_minstr *copy,
                      struct sn_copy_steps *steps) {
  struct sequencer s;
  s.p = p;
  s.steps = steps;
  s.count = s.pending = steps->count = 0;
  memset(s.units, 0, p->register_units * sizeof *s.units);
  const struct sn_operand *dsts = sn_dsts(p, copy);
  const struct sn_operand *srcs = sn_srcs(p, copy);
  for (uint32_t i = 0; i < copy->num_dsts; i++) {
    uint32_t units = sn_is_half(dsts[i]) ? 1 : 2;
    for (uint32_t at = 0; sn_is_temp(srcs[i]) && at < sn_operand_units(dsts[i]); at += units)
      add_move(&s, dsts[i].reg + at, srcs[i].reg + at, units);
  }
  while (s.pending)
    if (!make_ready_moves(&s))
      break_cycle(&s);
  for (uint32_t i = 0; i < copy->num_dsts; i++) {
    if (sn_is_temp(srcs[i]) || srcs[i].kind == SN_OPERAND_UNDEFINED)
      continue;
    uint32_t units = sn_is_half(dsts[i]) ? 1 : 2;
    for (uint32_t at = 0; at < sn_operand_units(dsts[i]); at += units)
      sn_push(p->env, steps,
              (struct sn_copy_step){in_register(dsts[i].reg + at, units), srcs[i], false});
  }
}
