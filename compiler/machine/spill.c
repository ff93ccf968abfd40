// Refuses a program whose pressure is over the limit.
#include "compiler/machine/liveness.h"
#include "compiler/machine/passes.h"

bool sn_machine_spill(struct sn_machine *p) {
  struct sn_live_temps live = sn_machine_liveness(p);
  struct sn_pressure most = sn_machine_pressure(p, &live, NULL);
  if (most.units > p->register_limit || most.half_units > p->target->half_units)
    sn_fail(p->env, SINTER_ERROR_LIMIT, "the program needs %u registers at once, and may use %u",
            (most.units + 1) / 2, p->register_limit / 2);
  return false;
}
