// The passes that register machines share. Each returns whether it changed the program.
#ifndef SN_MACHINE_PASSES_H
#define SN_MACHINE_PASSES_H

#include "compiler/machine/target.h"

bool sn_machine_number_values(struct sn_machine *p);
bool sn_machine_dead_code(struct sn_machine *p);

// Orders each block, while it is in SSA form, for low pressure and then for latency.
bool sn_machine_schedule_pressure(struct sn_machine *p);

// Brings the pressure within p->register_limit, in SSA form. If that takes any change, the limit
// drops by the target's spill_units.
bool sn_machine_spill(struct sn_machine *p);

// Gives each temporary operand its `reg`, and turns phis, collects and splits into SN_MOP_COPY or
// nothing. The program is then no longer in SSA form, and only `reg` says what an operand is.
bool sn_machine_assign(struct sn_machine *p);

// Runs `assign`, and fails unless each source's register then holds its value on every path.
bool sn_machine_check_assignment(struct sn_machine *p, bool (*assign)(struct sn_machine *));

// Orders each unsettled block again, by the registers that it really uses.
bool sn_machine_schedule_latency(struct sn_machine *p);

#endif
