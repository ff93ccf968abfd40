// Spilling where paths meet.
//
// A join keeps in registers what every predecessor has there, and its phis. A loop starts with what
// it reads soonest, so those reloads run before it; if it is over the limit, what it does not read
// stays out. A value whose names differ between predecessors gets a new phi. A phi that finds no
// room lives in memory, and its predecessors store to it.
#include <stdlib.h>

#include "compiler/machine/spill_internal.h"

// How far into a loop to look for what it reads. More would not fit in any register file.
enum { LOOKAHEAD = 2 * SN_MOST_REGISTER_UNITS };

struct sn_candidate {
  uint32_t distance;
  sn_temp value;
  sn_temp name;    // in every earlier predecessor that has it, or 0 if they differ
  uint32_t havers; // of the earlier predecessors
  const struct sn_minstr *phi;
};

struct sn_pressure sn_staging_room(const struct sn_spiller *s, uint32_t block) {
  struct sn_pressure room = {0};
  struct sn_span phis = s->blocks[block].phis;
  for (uint32_t i = phis.first; i < phis.end && sn_are_crowded(s, block, block + 1); i++) {
    struct sn_pressure phi = {0};
    sn_pressure_add(&phi, *sn_dsts(s->p, &s->phis.items[i]));
    room = sn_pressure_max(room, phi);
  }
  return room;
}

// ---- Entering ----

// A value's mark is its index in the list, counted from just above s->mark.
static struct sn_candidate *candidate_for(struct sn_spiller *s, struct sn_candidates *list,
                                          sn_temp value) {
  if (s->values[value].mark <= s->mark) {
    uint32_t distance = sn_must_stay(s, value) ? 0 : sn_use_distance(s, value);
    sn_push(s->p->env, list, (struct sn_candidate){.distance = distance, .value = value});
    s->values[value].mark = s->mark + list->count;
  }
  return &list->items[s->values[value].mark - s->mark - 1];
}

// Returns the number of earlier predecessors.
static uint32_t list_inherited(struct sn_spiller *s, struct sn_candidates *list) {
  uint32_t slot = 0;
  for (; slot < s->p->blocks.items[s->block].num_predecessors; slot++) {
    uint32_t from = sn_mpredecessor(s->p, s->block, slot);
    if (from >= s->block)
      break;
    for (uint32_t i = s->blocks[from].exit.first; i < s->blocks[from].exit.end; i++) {
      struct sn_resident resident = s->residents.items[i];
      if (!sn_is_live_in(&s->live, s->block, resident.value))
        continue;
      struct sn_candidate *candidate = candidate_for(s, list, resident.value);
      candidate->name = !candidate->havers || candidate->name == resident.name ? resident.name : 0;
      candidate->havers++;
    }
  }
  return slot;
}

static void list_read_in_loop(struct sn_spiller *s, struct sn_candidates *list,
                              const struct sn_minstr *first) {
  struct sn_span loop = s->blocks[s->block].loop;
  for (const struct sn_minstr *instr = first;
       instr < first + SN_MIN(loop.end - loop.first, LOOKAHEAD); instr++) {
    const struct sn_operand *srcs = sn_srcs(s->p, instr);
    for (uint32_t i = 0; instr->op > SN_MOP_PHI && i < instr->num_srcs; i++)
      if (sn_is_temp(srcs[i]) && s->values[srcs[i].value].defined < loop.first)
        candidate_for(s, list, srcs[i].value);
  }
}

static int by_distance(const void *left, const void *right) {
  const struct sn_candidate *a = left;
  const struct sn_candidate *b = right;
  if (a->distance != b->distance)
    return a->distance < b->distance ? -1 : 1;
  return a->value < b->value ? -1 : a->value > b->value;
}

// The order matters only if some must stay out.
static void rank(const struct sn_spiller *s, struct sn_candidates *list, struct sn_pressure taken) {
  for (uint32_t i = 0; i < list->count; i++)
    sn_pressure_add(&taken, sn_temp_operand(s->p, list->items[i].value));
  if (list->count && !sn_pressure_fits(taken, s->limit))
    qsort(list->items, list->count, sizeof *list->items, by_distance);
}

static void admit(struct sn_spiller *s, const struct sn_candidate *candidate, bool keeps_name) {
  struct sn_machine *p = s->p;
  struct sn_resident resident = {candidate->value, candidate->name, 0, candidate->phi};
  if (candidate->phi) {
    sn_keep(p, candidate->phi);
    resident.name = candidate->value;
    resident.sources = candidate->phi->operands + 1;
  } else if (!keeps_name) {
    struct sn_operand name = sn_temp_operand(p, candidate->value);
    name = sn_new_temp(p, sn_is_half(name), name.components);
    uint32_t count = p->blocks.items[s->block].num_predecessors;
    resident.name = name.value;
    resident.sources = sn_append(p, SN_MOP_PHI, &name, 1, NULL, count)->operands + 1;
  }
  sn_take_in(s, resident.value, resident.name);
  sn_push(p->env, &s->residents, resident);
}

void sn_spill_enter_join(struct sn_spiller *s, struct sn_minstrs old) {
  struct sn_spill_block *block = &s->blocks[s->block];
  uint32_t latch_end = sn_latch_end(s->p, s->block);
  bool is_crowded_loop = latch_end && sn_are_crowded(s, s->block, latch_end);
  struct sn_candidates list = {s->candidates.items, 0, s->candidates.capacity};
  uint32_t earlier = list_inherited(s, &list);
  for (const struct sn_minstr *phi = s->phis.items + block->phis.first;
       phi < s->phis.items + block->phis.end; phi++)
    candidate_for(s, &list, sn_dsts(s->p, phi)->value)->phi = phi;
  if (latch_end)
    list_read_in_loop(s, &list, old.items);
  s->mark += list.count;
  s->candidates = list;
  struct sn_pressure room = sn_staging_room(s, s->block);
  rank(s, &list, room);
  block->entry.first = s->residents.count;
  for (uint32_t i = 0; i < list.count; i++) {
    const struct sn_candidate *candidate = &list.items[i];
    bool is_everywhere = candidate->havers == earlier;
    bool is_wanted = candidate->phi || (latch_end && candidate->distance < SN_BEYOND_LOOP) ||
                     (is_everywhere && !is_crowded_loop);
    struct sn_pressure with = {s->pressure.units + room.units,
                               s->pressure.half_units + room.half_units};
    sn_pressure_add(&with, sn_temp_operand(s->p, candidate->value));
    if (is_wanted && sn_pressure_fits(with, s->limit)) {
      admit(s, candidate, is_everywhere && candidate->name && !is_crowded_loop);
    } else if (candidate->phi) {
      s->values[candidate->value].is_memory_phi = true;
      s->values[candidate->value].heads_loop = latch_end != 0;
    }
  }
  block->entry.end = s->residents.count;
}

// ---- Edges ----

static struct sn_operand source_of(const struct sn_spiller *s, uint32_t phi, uint32_t slot) {
  return sn_srcs(s->p, &s->phis.items[phi])[slot];
}

static sn_temp result_of(const struct sn_spiller *s, uint32_t phi) {
  return sn_dsts(s->p, &s->phis.items[phi])->value;
}

// The way into a loop stores even an undefined source. A slot is reserved from its first access,
// and this one must be for the whole loop.
static bool is_stored_on_edge(const struct sn_spiller *s, uint32_t phi, uint32_t slot) {
  struct sn_operand src = source_of(s, phi, slot);
  const struct sn_spill_value *result = &s->values[result_of(s, phi)];
  return result->is_memory_phi &&
         (src.kind != SN_OPERAND_UNDEFINED || (result->heads_loop && !slot)) &&
         !(sn_is_temp(src) && src.value == result_of(s, phi));
}

static struct sn_operand fetch(struct sn_spiller *s, sn_temp value) {
  sn_temp name = s->values[value].name;
  return name ? sn_temp_operand(s->p, name) : sn_reload(s, value);
}

// Phis take their sources all at once, so one in memory that another reads is first set aside.
static void set_aside(struct sn_spiller *s, struct sn_span phis, uint32_t slot) {
  s->mark++;
  for (uint32_t phi = phis.first; phi < phis.end; phi++)
    if (is_stored_on_edge(s, phi, slot))
      s->values[result_of(s, phi)].mark = s->mark;
  for (uint32_t phi = phis.first; phi < phis.end; phi++) {
    struct sn_operand src = source_of(s, phi, slot);
    struct sn_spill_value *value = sn_is_temp(src) ? &s->values[src.value] : NULL;
    if (!value || value->mark != s->mark || value->name || value->slot != src.value)
      continue;
    struct sn_operand name = sn_reload(s, src.value);
    value->slot = name.value;
    sn_store(s, name, value->slot);
  }
}

static void store_memory_phis(struct sn_spiller *s, struct sn_span phis, uint32_t slot) {
  for (uint32_t phi = phis.first; phi < phis.end; phi++) {
    if (!is_stored_on_edge(s, phi, slot))
      continue;
    struct sn_operand src = source_of(s, phi, slot);
    struct sn_operand name = sn_temp_operand(s->p, result_of(s, phi));
    if (sn_is_temp(src)) {
      name = fetch(s, src.value);
    } else {
      name = sn_new_temp(s->p, sn_is_half(name), name.components);
      sn_append(s->p, SN_MOP_COPY, &name, 1, &src, 1);
    }
    sn_store(s, name, result_of(s, phi));
  }
}

static void fill_phis(struct sn_spiller *s, struct sn_span entry, uint32_t slot) {
  for (uint32_t i = entry.first; i < entry.end; i++) {
    struct sn_resident resident = s->residents.items[i];
    if (!resident.sources)
      continue;
    struct sn_operand src = resident.is_own_phi ? s->p->operands.items[resident.sources + slot]
                                                : sn_temp_operand(s->p, resident.value);
    if (!sn_is_temp(src))
      continue;
    struct sn_operand name = fetch(s, src.value);
    s->p->operands.items[resident.sources + slot] = name;
    s->values[src.value].name = name.value;
    sn_push(s->p->env, &s->held, src.value);
  }
}

static void couple(struct sn_spiller *s, uint32_t from, uint32_t slot) {
  const struct sn_spill_block *to = &s->blocks[s->p->blocks.items[from].successors[0]];
  for (uint32_t i = s->blocks[from].exit.first; i < s->blocks[from].exit.end; i++) {
    s->values[s->residents.items[i].value].name = s->residents.items[i].name;
    sn_push(s->p->env, &s->held, s->residents.items[i].value);
  }
  set_aside(s, to->phis, slot);
  store_memory_phis(s, to->phis, slot);
  fill_phis(s, to->entry, slot);
  for (uint32_t phi = to->phis.first; phi < to->phis.end; phi++)
    s->values[result_of(s, phi)].slot = result_of(s, phi);
  while (s->held.count)
    s->values[sn_pop(&s->held)].name = 0;
}

void sn_couple_edges(struct sn_spiller *s) {
  sn_rewrite_begin(s->p);
  for (uint32_t block = 0; block < s->p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(s->p, block);
    for (uint32_t i = 0; i < old.count; i++) {
      if (old.items[i].op == SN_MOP_JUMP)
        couple(s, block, old.items[i].data);
      sn_keep(s->p, &old.items[i]);
    }
  }
  sn_rewrite_end(s->p);
}
