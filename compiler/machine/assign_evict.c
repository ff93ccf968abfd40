// Live-range splitting, for a destination that finds no room though the pressure fits.
//
// The cheapest window is cleared into the gaps elsewhere. If that takes many moves or fails, the
// budget grows instead, and at the limit all is packed:
//
//   | halves that stay | dying sources, halves first | full temporaries that stay |
//                      | destinations,  halves first |
//
// Halves are then as low as they can be, and at most one unit is lost to alignment, which an even
// limit absorbs. So packing succeeds whenever the pressure fits.
#include "compiler/machine/assign_internal.h"

// A unit in the window costs as much as its temporary has components: this is four full scalars.
enum { MOST_COST_OF_A_WAVE = 8 };

// Where in the packing something goes.
enum role { STAYS, DIES, IS_BORN, ROLE_COUNT };

static enum role role_of_dst(const struct sn_assigner *a, const struct sn_minstr *instr,
                             struct sn_operand dst) {
  return sn_is_written_early(a->p, instr, dst) ? STAYS : IS_BORN;
}

static bool takes_over(const struct sn_assigner *a, const struct sn_minstr *instr,
                       struct sn_operand dst) {
  return (dst.flags & SN_TIED) && !sn_is_written_early(a->p, instr, dst);
}

// A source that a tied destination takes over counts as staying.
static enum role role_of_live(const struct sn_assigner *a, const struct sn_minstr *instr,
                              sn_temp temp) {
  const struct sn_operand *dsts = sn_dsts(a->p, instr);
  const struct sn_operand *srcs = sn_srcs(a->p, instr);
  for (uint32_t i = 0; i < instr->num_dsts; i++)
    if (takes_over(a, instr, dsts[i]) && srcs[instr->num_srcs - 1].value == temp)
      return STAYS;
  for (uint32_t i = 0; instr->op != SN_MOP_PHI && i < instr->num_srcs; i++)
    if (sn_dies(srcs[i]) && srcs[i].value == temp)
      return DIES;
  return STAYS;
}

// ---- Clearing a window ----

static uint32_t cheapest_window(const struct sn_assigner *a, sn_temp temp, const uint32_t *costs) {
  uint32_t units = sn_temp_units(a, temp);
  uint32_t best = SN_NO_REGISTER;
  uint32_t least = UINT32_MAX;
  for (uint32_t reg = 0; reg + units <= sn_ceiling(a, temp); reg += a->p->temps.items[temp].units) {
    uint32_t cost = 0;
    for (uint32_t unit = reg; unit < reg + units; unit++)
      cost += costs[unit];
    if (cost < least) {
      least = cost;
      best = reg;
    }
  }
  return least <= MOST_COST_OF_A_WAVE || a->budget == a->limit ? best : SN_NO_REGISTER;
}

static bool move_to_gap(struct sn_assigner *a, sn_temp temp) {
  uint32_t units = sn_temp_units(a, temp);
  for (uint32_t reg = 0; reg + units <= sn_ceiling(a, temp); reg += a->p->temps.items[temp].units) {
    if (sn_are_free(a, reg, units)) {
      sn_release(a, temp);
      sn_hold(a, temp, reg);
      return true;
    }
  }
  return false;
}

static bool clear_window(struct sn_assigner *a, const struct sn_minstr *instr,
                         struct sn_operand *dst) {
  uint32_t costs[SN_MOST_REGISTER_UNITS] = {0};
  struct sn_operand movable[SN_MOST_REGISTER_UNITS];
  uint32_t count = 0;
  bool is_early = role_of_dst(a, instr, *dst) == STAYS;
  for (uint32_t i = 0; i < a->live.count; i++) {
    sn_temp temp = a->live.items[i];
    if (!is_early && role_of_live(a, instr, temp) == DIES)
      continue;
    movable[count] = sn_temp_operand(a->p, temp);
    movable[count++].reg = a->places[temp].reg;
    for (uint32_t unit = sn_temp_units(a, temp); unit-- > 0;)
      costs[a->places[temp].reg + unit] += a->p->temps.items[temp].components;
  }
  uint32_t first = cheapest_window(a, dst->value, costs);
  if (first == SN_NO_REGISTER)
    return false;
  uint32_t end = first + sn_operand_units(*dst);
  for (uint32_t unit = first; unit < end; unit++)
    a->holders[unit]++;
  bool is_clear = true;
  for (uint32_t i = 0; i < count && is_clear; i++)
    if (movable[i].reg < end && first < movable[i].reg + sn_operand_units(movable[i]))
      is_clear = move_to_gap(a, movable[i].value);
  for (uint32_t i = 0; i < count && !is_clear; i++) {
    sn_release(a, movable[i].value);
    sn_hold(a, movable[i].value, movable[i].reg);
  }
  for (uint32_t unit = first; unit < end; unit++)
    a->holders[unit]--;
  dst->reg = first;
  return is_clear;
}

// ---- Packing ----

struct item {
  struct sn_operand *dst; // or null, for a live temporary
  sn_temp temp;
  enum role role;
};

static uint32_t list_items(struct sn_assigner *a, const struct sn_minstr *instr,
                           struct item *items) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < a->live.count; i++)
    items[count++] =
        (struct item){NULL, a->live.items[i], role_of_live(a, instr, a->live.items[i])};
  struct sn_operand *dsts = sn_dsts(a->p, instr);
  for (struct sn_operand *dst = dsts; dst < dsts + instr->num_dsts; dst++)
    if (sn_is_temp(*dst) && !takes_over(a, instr, *dst))
      items[count++] = (struct item){dst, dst->value, role_of_dst(a, instr, *dst)};
  return count;
}

static void pack(struct sn_assigner *a, const struct sn_minstr *instr) {
  struct item items[2 * SN_MOST_REGISTER_UNITS];
  uint32_t count = list_items(a, instr, items);
  uint32_t halves[ROLE_COUNT] = {0};
  uint32_t fulls[ROLE_COUNT] = {0};
  for (uint32_t i = 0; i < count; i++) {
    bool half = a->p->temps.items[items[i].temp].units == 1;
    (half ? halves : fulls)[items[i].role] += sn_temp_units(a, items[i].temp);
  }
  uint32_t next_half[ROLE_COUNT] = {0, halves[STAYS], halves[STAYS]};
  uint32_t next_full[ROLE_COUNT] = {0};
  for (enum role role = DIES; role < ROLE_COUNT; role++) {
    next_full[role] = (halves[STAYS] + halves[role] + 1) & ~1U;
    next_full[STAYS] = SN_MAX(next_full[STAYS], next_full[role] + fulls[role]);
  }
  while (a->live.count)
    sn_release(a, *sn_top(&a->live));
  for (const struct item *item = items; item < items + count; item++) {
    uint32_t *next =
        &(a->p->temps.items[item->temp].units == 1 ? next_half : next_full)[item->role];
    if (item->dst)
      item->dst->reg = *next;
    else
      sn_hold(a, item->temp, *next);
    *next += sn_temp_units(a, item->temp);
  }
}

bool sn_can_clear_window(const struct sn_assigner *a, const struct sn_minstr *instr) {
  return instr->num_dsts == 1 && !takes_over(a, instr, *sn_dsts(a->p, instr));
}

void sn_make_room(struct sn_assigner *a, const struct sn_minstr *instr) {
  struct sn_operand *dsts = sn_dsts(a->p, instr);
  while (sn_can_clear_window(a, instr)) {
    if (clear_window(a, instr, dsts))
      return;
    if (a->budget == a->limit)
      break;
    sn_raise_budget(a, a->budget + 1);
  }
  pack(a, instr);
  for (uint32_t i = 0; i < instr->num_dsts; i++)
    if (takes_over(a, instr, dsts[i]))
      dsts[i].reg = a->places[sn_srcs(a->p, instr)[instr->num_srcs - 1].value].reg;
}
