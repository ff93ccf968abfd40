// Turns a parallel copy into a sequence of moves and swaps, with no spare register.
#ifndef SN_MACHINE_COPIES_H
#define SN_MACHINE_COPIES_H

#include "compiler/base/vector.h"
#include "compiler/machine/target.h"

// Of one component. Only a move's source may be other than a register.
struct sn_copy_step {
  struct sn_operand dst;
  struct sn_operand src;
  bool is_swap;
};

struct sn_copy_steps SN_VECTOR(struct sn_copy_step);

// Replaces `steps` by those of one SN_MOP_COPY. No step names a half at or above half_units.
void sn_sequence_copy(const struct sn_machine *p, const struct sn_minstr *copy,
                      struct sn_copy_steps *steps);

#endif
