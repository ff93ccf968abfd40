// Chooses between four threads with 32 registers each and two with 64. Four hide more of a lookup's
// time, so they are taken unless the program would spill, or one lookup would overfill a thread's
// part of the input FIFO. Most programs pass the quick bound on pressure, and need no liveness.
#include "compiler/machine/liveness.h"
#include "compiler/v3d/lookups.h"

enum { MOST_THREADS = 4, LEAST_THREADS = 2 };

static uint32_t longest_lookup(const struct sn_machine *p) {
  uint32_t longest = 0;
  for (const struct sn_minstr *instr = p->instrs.items; instr < p->instrs.items + p->instrs.count;
       instr++) {
    if (instr->op != SN_V3D_LOOKUP)
      continue;
    uint32_t words = 0;
    for (uint32_t slot = sn_v3d_condition_srcs(instr); slot < instr->num_srcs; slot += 2) {
      uint32_t port = sn_srcs(p, instr)[slot].value;
      words += sn_v3d_is_tmu_port(port) && port != SN_V3D_TMUC;
    }
    longest = SN_MAX(longest, words);
  }
  return longest;
}

static uint32_t units_with(const struct sn_v3d *v, uint32_t threads) {
  uint32_t registers = SN_V3D_REGISTERS * LEAST_THREADS / threads;
  return 2 * (v->most_registers ? SN_MIN(registers, v->most_registers) : registers);
}

static bool fits(struct sn_machine *p, uint32_t units) {
  if (sn_machine_pressure_bound(p).units <= units)
    return true;
  struct sn_live_temps live = sn_machine_liveness(p);
  return sn_machine_pressure(p, &live, NULL).units <= units;
}

bool sn_v3d_choose_threads(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  uint32_t units = units_with(v, MOST_THREADS);
  bool has_most = longest_lookup(p) <= SN_V3D_FIFO_WORDS / MOST_THREADS &&
                  (units == units_with(v, LEAST_THREADS) || fits(p, units));
  v->program.threads = has_most ? MOST_THREADS : LEAST_THREADS;
  p->register_limit = units_with(v, v->program.threads);
  return false;
}
