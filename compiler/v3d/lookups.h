// Lookups of plain memory, as selection and spilling build them, and the limits on all lookups.
#ifndef SN_V3D_LOOKUPS_H
#define SN_V3D_LOOKUPS_H

#include "compiler/v3d/backend.h"

// The words that each of the unit's FIFOs holds, which the threads divide among themselves. Lookups
// may together overfill the input, and stall, but none alone; nothing may overfill the output.
enum { SN_V3D_FIFO_WORDS = 16 };

// The mode of a lookup that has no condition, and only reads words that the shader never writes.
enum { SN_V3D_MAY_STREAM = 1 };

// As the hardware numbers them. Two do the first thing if they are given data, and else the second.
enum sn_v3d_memory_op {
  SN_V3D_ATOMIC_ADD,
  SN_V3D_ATOMIC_SUB,
  SN_V3D_EXCHANGE,
  SN_V3D_COMPARE_EXCHANGE,
  SN_V3D_ATOMIC_UMIN,
  SN_V3D_ATOMIC_UMAX,
  SN_V3D_ATOMIC_SMIN,
  SN_V3D_ATOMIC_SMAX,
  SN_V3D_AND_OR_INCREMENT,
  SN_V3D_OR_OR_DECREMENT,
  SN_V3D_ATOMIC_XOR,
  SN_V3D_PLAIN = 15, // a store if it is given data, and else a load
};

// The sideband of SN_V3D_TMUAU. With all ones, SN_V3D_TMUA does the same. Only words form vectors.
static inline uint32_t sn_v3d_memory_configuration(enum sn_v3d_memory_op op, uint32_t components,
                                                   uint32_t component_bytes, bool is_per_quad) {
  uint32_t type = components > 1 ? components : 5 + component_bytes / 2;
  return 0xffffff00 | (uint32_t)!is_per_quad << 7 | op << 3 | type;
}

enum { SN_V3D_SCRATCH_STEPS = 6 };

// Appends what computes the address of this lane's word in the row at byte `offset` of the thread's
// scratch memory. The steps get the results in turn; all but the third and fourth may be one
// register, and those two another.
struct sn_operand sn_v3d_find_scratch(struct sn_v3d *v,
                                      const struct sn_operand steps[SN_V3D_SCRATCH_STEPS],
                                      uint32_t offset);

#endif
