// Which temporaries are live where, and how many registers they fill. Needs SSA form.
#ifndef SN_MACHINE_LIVENESS_H
#define SN_MACHINE_LIVENESS_H

#include "compiler/machine/temp_set.h"

struct sn_live_temps {
  struct sn_temp_sets sets;
  sn_temp_set *in;  // for each block; without its own phis
  sn_temp_set *out; // with what the successor's phis take from it
};

// Also sets SN_LAST_USE: on one source of a temporary that dies at an instruction, on a phi's
// source that does not live on into the phi's block, and on a destination that is never read.
// The result lies in scratch memory.
struct sn_live_temps sn_machine_liveness(struct sn_machine *p);

static inline bool sn_is_live_in(const struct sn_live_temps *live, uint32_t block, sn_temp temp) {
  return sn_temp_set_has(&live->sets, live->in[block], temp);
}

static inline bool sn_is_live_out(const struct sn_live_temps *live, uint32_t block, sn_temp temp) {
  return sn_temp_set_has(&live->sets, live->out[block], temp);
}

// One past the last block that leads back to this one, or 0 if none does.
static inline uint32_t sn_latch_end(const struct sn_machine *p, uint32_t block) {
  uint32_t count = p->blocks.items[block].num_predecessors;
  uint32_t last = count ? sn_mpredecessor(p, block, count - 1) : 0;
  return count && last >= block ? last + 1 : 0;
}

// ---- Pressure ----

struct sn_pressure {
  uint32_t units;
  uint32_t half_units; // of those, the ones in half temporaries
};

static inline void sn_pressure_add(struct sn_pressure *pressure, struct sn_operand operand) {
  pressure->units += sn_operand_units(operand);
  pressure->half_units += sn_is_half(operand) ? operand.components : 0;
}

static inline void sn_pressure_remove(struct sn_pressure *pressure, struct sn_operand operand) {
  pressure->units -= sn_operand_units(operand);
  pressure->half_units -= sn_is_half(operand) ? operand.components : 0;
}

static inline struct sn_pressure sn_pressure_max(struct sn_pressure a, struct sn_pressure b) {
  return (struct sn_pressure){SN_MAX(a.units, b.units), SN_MAX(a.half_units, b.half_units)};
}

static inline bool sn_dies(struct sn_operand operand) {
  return sn_is_temp(operand) && (operand.flags & SN_LAST_USE);
}

// Whether a destination needs registers of its own while the sources still hold theirs.
bool sn_is_written_early(const struct sn_machine *p, const struct sn_minstr *instr,
                         struct sn_operand dst);

// Steps `pressure` over an instruction, and returns the most that is needed on the way. For a phi
// it adds the destination, if that is read.
struct sn_pressure sn_pressure_step(const struct sn_machine *p, const struct sn_minstr *instr,
                                    struct sn_pressure *pressure);

// The most that is needed anywhere. Unless null, `peaks` gets the same for each block.
struct sn_pressure sn_machine_pressure(const struct sn_machine *p, const struct sn_live_temps *live,
                                       struct sn_pressure *peaks);

// For each block, the weight of the temporaries that are live into it and that `counts` marks. Null
// marks all. Linear in the nodes of the sets, however much neighbouring blocks differ.
struct sn_pressure *sn_weigh_live_in(const struct sn_machine *p, const struct sn_live_temps *live,
                                     const bool *counts);

// No less than that, and often about twice as much, but far quicker: it needs no liveness.
struct sn_pressure sn_machine_pressure_bound(const struct sn_machine *p);

#endif
