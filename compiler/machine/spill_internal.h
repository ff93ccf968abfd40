// The state of spilling, which three files share: spill.c decides what is in registers within a
// block, spill_joins.c does so where paths meet, and spill_slots.c lays out the memory.
//
// A value is a temporary of the program as it was given, and positions are indices into that.
// Until the slots are laid out, the `data` of a spill or reload is a temporary that names its slot.
#ifndef SN_MACHINE_SPILL_INTERNAL_H
#define SN_MACHINE_SPILL_INTERNAL_H

#include "compiler/machine/liveness.h"
#include "compiler/machine/target.h"

struct sn_spill_value {
  sn_temp name;            // the temporary that holds it in registers now, or 0
  sn_temp slot;            // where a reload finds it: its own number, but for a moment on an edge
  uint32_t defined;        // a position
  uint32_t uses;           // the first of its positions in `uses`; the next value's ends them
  uint32_t next_use;       // likewise, the first that has not been passed
  uint32_t mark;           // for whichever step is running
  struct sn_minstr remake; // the move that defines it, if it can be made again; else deleted
  bool is_reloaded;        // so it must be stored
  bool is_memory_phi;      // its predecessors store it
  bool heads_loop;         // as a memory phi
};

// A value in registers at the boundary of a block.
struct sn_resident {
  sn_temp value;
  sn_temp name;
  uint32_t sources; // if a phi defines the name: the index of its first source; else 0
  bool is_own_phi;  // rather than one that only joins a value's names
};

struct sn_span {
  uint32_t first;
  uint32_t end;
};

struct sn_spill_block {
  struct sn_span positions;
  struct sn_span loop;  // the positions of the innermost that holds it; empty if none does
  struct sn_span entry; // these two in `residents`
  struct sn_span exit;
  struct sn_span phis;     // in `phis`: those that are read
  uint32_t crowded_before; // how many earlier blocks are over the limit
};

struct sn_candidates SN_VECTOR(struct sn_candidate);

struct sn_spiller {
  struct sn_machine *p;
  struct sn_live_temps live;
  struct sn_pressure limit;
  struct sn_spill_value *values;
  uint32_t num_values;
  uint32_t *uses;
  struct sn_spill_block *blocks; // with one more at the end
  struct SN_VECTOR(struct sn_resident) residents;
  struct SN_VECTOR(struct sn_minstr) phis;
  struct sn_candidates candidates; // storage that each join uses again
  struct sn_words held;            // the values in registers
  struct sn_pressure pressure;
  uint32_t block;
  uint32_t position;
  uint32_t mark;
};

static inline bool sn_pressure_fits(struct sn_pressure pressure, struct sn_pressure limit) {
  return pressure.units <= limit.units && pressure.half_units <= limit.half_units;
}

// Whether any block from `first` to before `end` is over the limit.
static inline bool sn_are_crowded(const struct sn_spiller *s, uint32_t first, uint32_t end) {
  return s->blocks[end].crowded_before > s->blocks[first].crowded_before;
}

static inline bool sn_must_stay(const struct sn_spiller *s, sn_temp temp) {
  return s->p->target->remakes_suffice && s->values[temp].remake.op == SN_MOP_DELETED;
}

// ---- spill.c ----

// About how many instructions run before the value is read. From SN_BEYOND_LOOP on, it is not read
// in the innermost loop.
enum { SN_BEYOND_LOOP = 1 << 28 };
uint32_t sn_use_distance(struct sn_spiller *s, sn_temp temp);

void sn_take_in(struct sn_spiller *s, sn_temp value, sn_temp name);
// Appends what brings a value back, and returns its new name.
struct sn_operand sn_reload(struct sn_spiller *s, sn_temp temp);
void sn_store(struct sn_spiller *s, struct sn_operand name, sn_temp slot);

// ---- spill_joins.c ----

// What an edge into this block must leave free, to copy a phi's source from memory to memory.
struct sn_pressure sn_staging_room(const struct sn_spiller *s, uint32_t block);
// Chooses the values that are in registers at the start of s->block, and appends its phis.
void sn_spill_enter_join(struct sn_spiller *s, struct sn_minstrs old);
// A rewrite that gives each edge the loads and stores that its join expects.
void sn_couple_edges(struct sn_spiller *s);

// ---- spill_slots.c ----

void sn_lay_out_slots(struct sn_machine *p);

#endif
