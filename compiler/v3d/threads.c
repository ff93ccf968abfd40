// Chooses between four threads with 32 registers each and two with 64. Four hide more of a lookup's
// time, so they are taken unless the program would spill to memory, or one lookup would overfill a
// thread's part of the input FIFO. A few constants too many are no reason to halve the threads:
// spilling loads those again. Most programs pass the quick bound, and need no liveness. Linear.
#include "compiler/machine/liveness.h"
#include "compiler/v3d/lookups.h"

enum { MOST_THREADS = 4, LEAST_THREADS = 2 };
enum { MOST_RELOADED = 6 }; // registers over the limit that are made up for by loading again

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

// ---- Pressure ----

// By temporary.
static bool *find_remakes(const struct sn_machine *p) {
  bool *can_remake = sn_scratch_zeroed(p->env, bool, p->temps.count);
  for (const struct sn_minstr *instr = p->instrs.items; instr < p->instrs.items + p->instrs.count;
       instr++) {
    for (uint32_t i = 0; i < instr->num_dsts && sn_can_remake(p, instr); i++)
      if (sn_is_temp(sn_dsts(p, instr)[i]))
        can_remake[sn_dsts(p, instr)[i].value] = true;
  }
  return can_remake;
}

static uint32_t count_remakes(const bool *can_remake, const struct sn_operand *operands,
                              uint32_t count, bool that_die) {
  uint32_t found = 0;
  for (uint32_t i = 0; i < count; i++)
    found += sn_is_temp(operands[i]) && can_remake[operands[i].value] &&
             sn_dies(operands[i]) == that_die;
  return found;
}

// The pressure if constants were in registers only for the instruction that names them.
static uint32_t lasting_units(const struct sn_machine *p, const struct sn_live_temps *live) {
  const bool *can_remake = find_remakes(p);
  const struct sn_pressure *live_in = sn_weigh_live_in(p, live, NULL);
  const struct sn_pressure *remakes_in = sn_weigh_live_in(p, live, can_remake);
  uint32_t most = 0;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_pressure now = live_in[block];
    uint32_t remakes = remakes_in[block].units / 2;
    for (uint32_t at = p->blocks.items[block].first; at < p->blocks.items[block].end; at++) {
      const struct sn_minstr *instr = &p->instrs.items[at];
      uint32_t num_srcs = instr->op > SN_MOP_PHI ? instr->num_srcs : 0;
      remakes -= count_remakes(can_remake, sn_srcs(p, instr), num_srcs, true);
      uint32_t named =
          SN_MIN(remakes, count_remakes(can_remake, sn_srcs(p, instr), num_srcs, false));
      uint32_t units = sn_pressure_step(p, instr, &now).units - 2 * (remakes - named);
      most = SN_MAX(most, units);
      remakes += count_remakes(can_remake, sn_dsts(p, instr), instr->num_dsts, false);
    }
  }
  return most;
}

// ---- The choice ----

static struct sn_operand address_of_word(struct sn_machine *p, struct sn_operand first,
                                         uint32_t word) {
  _Static_assert(offsetof(struct sn_v3d, code) == 0, "the program leads back to its owner");
  struct sn_v3d *v = (struct sn_v3d *)p;
  struct sn_v3d_uniform address = v->uniforms.items[first.value];
  address.data += 4 * word;
  return sn_v3d_uniform(v, address);
}

static void set_threads(struct sn_v3d *v, uint32_t threads) {
  v->program.threads = threads;
  v->code.register_limit = units_with(v, threads);
}

bool sn_v3d_choose_threads(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  set_threads(v,
              longest_lookup(p) <= SN_V3D_FIFO_WORDS / MOST_THREADS ? MOST_THREADS : LEAST_THREADS);
  p->fits_registers = sn_machine_pressure_bound(p).units <= p->register_limit;
  if (p->fits_registers)
    return false;
  struct sn_live_temps live = sn_machine_liveness(p);
  uint32_t units = sn_machine_pressure(p, &live, NULL).units;
  p->fits_registers = units <= p->register_limit;
  if (p->fits_registers)
    return false;
  v->target.load_op = SN_V3D_STREAM;
  v->target.source_of_result = address_of_word;
  bool is_close = units <= p->register_limit + 2 * MOST_RELOADED;
  uint32_t most_units = units_with(v, LEAST_THREADS);
  // Spilling keeps a register for its address, and at a join another for its moves.
  uint32_t needed = is_close || units > most_units ? lasting_units(p, &live) + 4 : units;
  if (!(is_close && needed <= p->register_limit) && most_units > p->register_limit)
    set_threads(v, LEAST_THREADS);
  p->fits_registers = units <= p->register_limit;
  v->target.remakes_suffice = needed <= p->register_limit;
  return false;
}
