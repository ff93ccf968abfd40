// What the shared passes need to know of a register machine. A target fills one in for each
// compile, since tables hold no pointers.
#ifndef SN_MACHINE_TARGET_H
#define SN_MACHINE_TARGET_H

#include "compiler/machine/ir.h"

struct sn_machine_target {
  uint32_t half_units;                 // a half temporary must end at or below this unit
  const char *(*op_name)(uint32_t op); // of one of the target's own operations
};

#endif
