// Which register a temporary gets.
//
// Each has at most one heir: the first phi, collect or tied destination that takes it, or for a
// vector the first of its components that has one. The first of a family to be placed finds room
// for its heirs as well, and reserves it. The rest then find their places ready, so most copies
// move nothing. Plans are only wishes, so none needs a test for interference.
#include "compiler/machine/assign_internal.h"

// How far a line of heirs is followed (a loop's is a ring), and how many sources of a phi vote.
enum { MOST_HEIRS = 8, MOST_VOTERS = 8 };

// What lives for more instructions than this goes low, where it breaks up no room for vectors.
enum { LONG_LIFE = 40 };

static void bequeath(struct sn_assigner *a, struct sn_operand from, struct sn_operand to,
                     int offset) {
  if (!sn_is_temp(from) || !sn_is_temp(to) || sn_is_half(from) != sn_is_half(to))
    return;
  struct sn_place *place = &a->places[from.value];
  if (!place->heir) {
    place->heir = to.value;
    place->offset = (int16_t)offset;
  }
  if (place->start)
    a->places[to.value].start = SN_MIN(a->places[to.value].start, place->start);
}

static void note_instruction(struct sn_assigner *a, uint32_t position) {
  const struct sn_minstr *instr = &a->instrs[position];
  const struct sn_operand *dsts = sn_dsts(a->p, instr);
  const struct sn_operand *srcs = sn_srcs(a->p, instr);
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    if (!sn_is_temp(dsts[i]))
      continue;
    struct sn_place *place = &a->places[dsts[i].value];
    place->start = place->end = place->due = position;
    if ((dsts[i].flags & SN_TIED) && sn_dies(srcs[instr->num_srcs - 1]))
      bequeath(a, srcs[instr->num_srcs - 1], dsts[i], 0);
    if (instr->op == SN_MOP_SPLIT && sn_is_temp(*srcs))
      place->start = a->places[srcs->value].start;
  }
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    if (!sn_is_temp(srcs[i]))
      continue;
    a->places[srcs[i].value].end = position;
    if (instr->op == SN_MOP_COLLECT)
      bequeath(a, srcs[i], *dsts, (int)(i * sn_operand_units(srcs[i])));
    else if (instr->op == SN_MOP_PHI && sn_dies(srcs[i]) && srcs[i].value != dsts->value)
      bequeath(a, srcs[i], *dsts, 0);
  }
  if (instr->op == SN_MOP_COLLECT)
    a->places[dsts->value].collect = position;
}

static void note_split(struct sn_assigner *a, const struct sn_minstr *split) {
  const struct sn_operand *dsts = sn_dsts(a->p, split);
  for (uint32_t i = 0; i < split->num_dsts; i++)
    if (sn_is_temp(dsts[i]) && a->places[dsts[i].value].heir)
      bequeath(a, *sn_srcs(a->p, split), dsts[i], -(int)(i * sn_operand_units(dsts[i])));
}

void sn_find_heirs(struct sn_assigner *a) {
  struct sn_words splits = {0};
  for (uint32_t i = 0; i < a->p->instrs.count; i++) {
    if (a->instrs[i].op != SN_MOP_DELETED)
      note_instruction(a, i);
    if (a->instrs[i].op == SN_MOP_SPLIT)
      sn_push(a->p->env, &splits, i);
  }
  for (uint32_t i = 0; i < splits.count; i++)
    note_split(a, &a->instrs[splits.items[i]]);
}

void sn_raise_budget(struct sn_assigner *a, uint32_t units) {
  if (a->p->target->affordable_units)
    units = a->p->target->affordable_units(a->p, units);
  a->budget = SN_MIN(SN_MAX(a->budget, units), a->limit);
}

// ---- Plans ----

static bool is_within_budget(const struct sn_assigner *a, sn_temp temp, int reg) {
  return reg >= 0 && reg + sn_temp_units(a, temp) <= sn_ceiling(a, temp);
}

static const struct sn_operand *parts_of(const struct sn_assigner *a, sn_temp temp) {
  uint32_t collect = a->places[temp].collect;
  return collect ? sn_srcs(a->p, &a->instrs[collect]) : NULL;
}

static bool lies_at(const struct sn_assigner *a, struct sn_operand operand, uint32_t reg) {
  return sn_is_temp(operand) && a->places[operand.value].reg == reg;
}

void sn_reserve_for(struct sn_assigner *a, sn_temp temp) {
  const struct sn_place *place = &a->places[temp];
  const struct sn_operand *parts = parts_of(a, temp);
  uint32_t shift = a->p->temps.items[temp].units - 1;
  for (uint32_t i = sn_temp_units(a, temp); i-- > 0;) {
    uint32_t from = parts ? place->due : 0;
    if (parts && sn_is_temp(parts[i >> shift]))
      from = a->places[parts[i >> shift].value].start;
    struct sn_reservation *held = &a->reservations[place->reg + i];
    held->from = held->until > a->position ? SN_MIN(from, held->from) : from;
    held->until = SN_MAX(place->due, held->until);
  }
}

// Whether whatever is in a unit now is gone by a position.
static bool is_vacated(const struct sn_assigner *a, uint32_t unit, uint32_t position) {
  for (uint32_t i = 0; a->holders[unit] && i < a->live.count; i++) {
    const struct sn_place *place = &a->places[a->live.items[i]];
    if (place->end > position && unit - place->reg < sn_temp_units(a, a->live.items[i]))
      return false;
  }
  return true;
}

// Plans a temporary at `reg`, unless it is a collect that is unlikely to find that free.
static bool plan(struct sn_assigner *a, sn_temp temp, int reg) {
  if (!is_within_budget(a, temp, reg))
    return false;
  const struct sn_operand *parts = parts_of(a, temp);
  struct sn_temp_info info = a->p->temps.items[temp];
  for (uint32_t i = 0; parts && i < info.components; i++) {
    uint32_t unit = reg + i * info.units;
    // A part that is yet to be split from a vector may be there already.
    bool is_coming = sn_is_temp(parts[i]) && a->places[parts[i].value].reg == SN_NO_REGISTER &&
                     a->places[parts[i].value].start <= a->position;
    if (!is_coming && !lies_at(a, parts[i], unit) &&
        (a->reservations[unit].until > a->position || !is_vacated(a, unit, a->places[temp].due)))
      return false;
  }
  a->places[temp].reg = reg;
  sn_reserve_for(a, temp);
  return true;
}

void sn_plan_heirs(struct sn_assigner *a, sn_temp temp) {
  for (uint32_t steps = 0; steps < MOST_HEIRS; steps++) {
    const struct sn_place *place = &a->places[temp];
    temp = place->heir;
    if (!temp || a->places[temp].reg != SN_NO_REGISTER ||
        !plan(a, temp, place->reg - place->offset))
      return;
  }
}

// A collect may be built round a part that was placed for the sake of another.
static void plan_round_parts(struct sn_assigner *a, sn_temp temp) {
  const struct sn_operand *parts = parts_of(a, temp);
  struct sn_temp_info info = a->p->temps.items[temp];
  for (uint32_t i = 0; parts && i < info.components; i++)
    if (sn_is_temp(parts[i]) && a->places[parts[i].value].live &&
        plan(a, temp, a->places[parts[i].value].reg - (int)(i * info.units)))
      return;
}

// Where a temporary's heirs want it, if any has a place. The units from `low` to `high`, counted
// from its own first, cover those that have none.
struct wish {
  int reg;
  int low;
  int high;
};

static struct wish wish_of(struct sn_assigner *a, sn_temp temp) {
  struct wish wish = {-1, 0, (int)sn_temp_units(a, temp)};
  int offset = 0;
  for (uint32_t steps = 0; steps < MOST_HEIRS && a->places[temp].heir; steps++) {
    offset += a->places[temp].offset;
    temp = a->places[temp].heir;
    if (a->places[temp].reg == SN_NO_REGISTER)
      plan_round_parts(a, temp);
    if (a->places[temp].reg != SN_NO_REGISTER) {
      wish.reg = a->places[temp].reg + offset;
      break;
    }
    wish.low = SN_MIN(wish.low, -offset);
    wish.high = SN_MAX(wish.high, (int)sn_temp_units(a, temp) - offset);
  }
  return wish;
}

// ---- Searches ----

struct search {
  uint32_t units;
  uint32_t alignment;
  uint32_t ceiling;
  uint32_t end;     // the units are needed until here; 0 overrides every reservation
  uint32_t read_by; // no late reader may need them after this position
  bool stays_long;
};

static uint32_t first_fit(const struct sn_assigner *a, struct search search, uint32_t from,
                          uint32_t ceiling) {
  uint32_t reg = (from + search.alignment - 1) & -search.alignment;
  for (uint32_t unit = reg; unit < ceiling;) {
    struct sn_reservation reserved = a->reservations[unit];
    if (a->holders[unit] || reserved.read_until > search.read_by ||
        (reserved.until > a->position && reserved.from < search.end))
      unit = reg = (unit + search.alignment) & -search.alignment;
    else if (++unit - reg == search.units)
      return reg;
  }
  return SN_NO_REGISTER;
}

static uint32_t go_round(struct sn_assigner *a, struct search search) {
  uint32_t ceiling = search.ceiling;
  if (search.stays_long)
    return first_fit(a, search, 0, ceiling);
  uint32_t reg = first_fit(a, search, a->cursor, ceiling);
  if (reg == SN_NO_REGISTER)
    reg = first_fit(a, search, 0, SN_MIN(ceiling, a->cursor + search.units));
  if (reg != SN_NO_REGISTER)
    a->cursor = reg + search.units;
  return reg;
}

// To overwrite what is still to be read costs a wait, so those registers come last.
static uint32_t next_fit(struct sn_assigner *a, struct search search) {
  search.read_by = a->position;
  uint32_t reg = go_round(a, search);
  search.read_by = UINT32_MAX;
  return reg != SN_NO_REGISTER ? reg : go_round(a, search);
}

static bool is_open(const struct sn_assigner *a, sn_temp temp, int reg) {
  return is_within_budget(a, temp, reg) && sn_are_free(a, reg, sn_temp_units(a, temp));
}

uint32_t sn_choose_register(struct sn_assigner *a, sn_temp temp) {
  const struct sn_place *place = &a->places[temp];
  if (place->reg != SN_NO_REGISTER && is_open(a, temp, place->reg))
    return place->reg;
  struct search search = {sn_temp_units(a, temp),
                          a->p->temps.items[temp].units,
                          sn_ceiling(a, temp),
                          place->end,
                          UINT32_MAX,
                          place->end - a->position > LONG_LIFE};
  uint32_t reg;
  if (place->heir) {
    struct wish wish = wish_of(a, temp);
    if (is_open(a, temp, wish.reg))
      return wish.reg;
    search.end = UINT32_MAX;
    struct search family = search;
    family.units = wish.high - wish.low;
    if (family.units > search.units && (reg = next_fit(a, family)) != SN_NO_REGISTER)
      return reg - wish.low;
  }
  if ((reg = next_fit(a, search)) != SN_NO_REGISTER)
    return reg;
  search.end = 0;
  return next_fit(a, search);
}

// ---- Collects and phis ----

struct vote {
  uint32_t reg;
  uint32_t saved; // copies
};

// Sources that die here are already released. One that lives on may share its register.
static void weigh_collect(const struct sn_assigner *a, sn_temp temp, int reg, int wished,
                          struct vote *best) {
  if (!is_within_budget(a, temp, reg))
    return;
  const struct sn_operand *parts = parts_of(a, temp);
  struct sn_temp_info info = a->p->temps.items[temp];
  uint32_t saved = reg == wished ? info.components : 0;
  for (uint32_t i = 0; i < info.components; i++) {
    if (lies_at(a, parts[i], reg + i * info.units))
      saved++;
    else if (!sn_are_free(a, reg + i * info.units, info.units))
      return;
  }
  if (saved > best->saved)
    *best = (struct vote){reg, saved};
}

uint32_t sn_choose_for_collect(struct sn_assigner *a, const struct sn_minstr *collect) {
  sn_temp temp = sn_dsts(a->p, collect)->value;
  const struct sn_operand *parts = sn_srcs(a->p, collect);
  int wished = wish_of(a, temp).reg;
  struct vote best = {SN_NO_REGISTER, 0};
  weigh_collect(a, temp, wished, wished, &best);
  for (uint32_t i = 0; i < collect->num_srcs; i++) {
    if (!sn_is_temp(parts[i]))
      continue;
    int reg = a->places[parts[i].value].reg - (int)(i * sn_operand_units(parts[i]));
    if (reg != (int)best.reg)
      weigh_collect(a, temp, reg, wished, &best);
  }
  return best.reg;
}

// The sources from blocks that are done have their `reg`.
uint32_t sn_choose_for_phi(struct sn_assigner *a, const struct sn_minstr *phi) {
  sn_temp temp = sn_dsts(a->p, phi)->value;
  const struct sn_operand *srcs = sn_srcs(a->p, phi);
  uint32_t voters = SN_MIN(phi->num_srcs, MOST_VOTERS);
  int wished = wish_of(a, temp).reg;
  struct vote best = {SN_NO_REGISTER, 0};
  for (uint32_t i = 0; i <= voters; i++) {
    int reg = i == voters ? wished : sn_is_temp(srcs[i]) ? srcs[i].reg : -1;
    if (!is_open(a, temp, reg))
      continue;
    uint32_t saved = reg == wished;
    for (uint32_t j = 0; j < voters; j++)
      saved += sn_is_temp(srcs[j]) && srcs[j].reg == reg;
    if (saved > best.saved)
      best = (struct vote){reg, saved};
  }
  return best.reg;
}
