// The state of register assignment, which three files share: assign.c walks the program,
// assign_choose.c picks registers, and assign_evict.c makes room where none is free.
#ifndef SN_MACHINE_ASSIGN_INTERNAL_H
#define SN_MACHINE_ASSIGN_INTERNAL_H

#include "compiler/machine/liveness.h"
#include "compiler/machine/target.h"

// What assignment knows of a temporary. Positions are indices into the program as it was given.
struct sn_place {
  uint16_t reg;     // where it lies, or last lay; before its definition, where it is planned to
  int16_t offset;   // a copy is saved if it lies this many units into `heir`
  sn_temp heir;     // the phi, collect, split component or tied destination that it goes on to
  uint32_t collect; // the position of the collect that defines it, or 0
  uint32_t start;   // where it, or a value that it inherits from, is first defined
  uint32_t end;     // its last use
  uint32_t due;     // until when its planned registers should be kept for it
  uint32_t live;    // one more than its index in `live`, or 0
};

// A unit that is planned for something. Between these positions others take it only in need.
struct sn_reservation {
  uint32_t from;
  uint32_t until;
  uint32_t read_until; // an instruction that reads late may still need what it held
};

struct sn_assigner {
  struct sn_machine *p;
  const struct sn_minstr *instrs; // as they were given
  struct sn_place *places;
  struct sn_words live;
  // For each unit, the live temporaries in it. There are several where a vector shares it with a
  // component, and they then hold the same bits.
  uint32_t *holders;
  struct sn_reservation *reservations;
  uint32_t position;
  uint32_t limit;
  uint32_t budget; // the units that cost no more waves than the program must give up anyway
  uint32_t cursor; // searches start here and go round, so that a freed register rests
};

static inline uint32_t sn_temp_units(const struct sn_assigner *a, sn_temp temp) {
  return (uint32_t)a->p->temps.items[temp].units * a->p->temps.items[temp].components;
}

// Where a temporary must end, unless the budget grows.
static inline uint32_t sn_ceiling(const struct sn_assigner *a, sn_temp temp) {
  return a->p->temps.items[temp].units == 1 ? SN_MIN(a->budget, a->p->target->half_units)
                                            : a->budget;
}

static inline void sn_hold(struct sn_assigner *a, sn_temp temp, uint32_t reg) {
  uint32_t end = reg + sn_temp_units(a, temp);
  for (uint32_t unit = reg; unit < end; unit++)
    a->holders[unit]++;
  a->p->register_units = SN_MAX(a->p->register_units, end);
  a->live.items[a->live.count++] = temp;
  a->places[temp].reg = reg;
  a->places[temp].live = a->live.count;
}

static inline void sn_release(struct sn_assigner *a, sn_temp temp) {
  struct sn_place *place = &a->places[temp];
  for (uint32_t i = sn_temp_units(a, temp); i-- > 0;)
    a->holders[place->reg + i]--;
  sn_temp last = sn_pop(&a->live);
  a->live.items[place->live - 1] = last;
  a->places[last].live = place->live;
  place->live = 0;
}

static inline bool sn_are_free(const struct sn_assigner *a, uint32_t reg, uint32_t units) {
  for (uint32_t unit = reg; unit < reg + units; unit++)
    if (a->holders[unit])
      return false;
  return true;
}

// ---- assign_choose.c. A choice is SN_NO_REGISTER if there is none. ----

void sn_find_heirs(struct sn_assigner *a);
void sn_raise_budget(struct sn_assigner *a, uint32_t units);

uint32_t sn_choose_register(struct sn_assigner *a, sn_temp temp);
// These look only where a copy would be saved.
uint32_t sn_choose_for_collect(struct sn_assigner *a, const struct sn_minstr *collect);
uint32_t sn_choose_for_phi(struct sn_assigner *a, const struct sn_minstr *phi);

// Plans the heirs of a temporary that has just been placed, so that they need no copy.
void sn_plan_heirs(struct sn_assigner *a, sn_temp temp);
void sn_reserve_for(struct sn_assigner *a, sn_temp temp);

// ---- assign_evict.c ----

// If not, all that sn_make_room can do is to pack everything.
bool sn_can_clear_window(const struct sn_assigner *a, const struct sn_minstr *instr);

// Moves live temporaries until the instruction's destinations fit, and sets the `reg` of each.
// The caller makes the copies.
void sn_make_room(struct sn_assigner *a, const struct sn_minstr *instr);

#endif
