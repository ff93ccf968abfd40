// What an expanded instruction uses besides registers: the state that orders it among others, and
// the peripherals of which a word may use only one.
#ifndef SN_V3D_UNITS_H
#define SN_V3D_UNITS_H

#include "compiler/v3d/backend.h"

enum sn_v3d_peripheral {
  SN_V3D_TMU_WRITE = 1 << 0,
  SN_V3D_TMU_CONFIGURATION = 1 << 1,
  SN_V3D_TMU_READ = 1 << 2,
  SN_V3D_VPM_ACCESS = 1 << 3,
  SN_V3D_OTHER_PERIPHERAL = 1 << 4,
};

// One of those, or 0.
static inline uint32_t sn_v3d_peripheral_of(const struct sn_minstr *instr) {
  switch (instr->op) {
  case SN_V3D_WRTMUC:
    return SN_V3D_TMU_CONFIGURATION;
  case SN_V3D_LDTMU:
    return SN_V3D_TMU_READ;
  case SN_V3D_LDVPM:
  case SN_V3D_STVPM:
    return SN_V3D_VPM_ACCESS;
  case SN_V3D_VPMWT:
  case SN_V3D_TMUWT:
  case SN_V3D_BARRIERID:
    return SN_V3D_OTHER_PERIPHERAL;
  default:
    if (sn_v3d_op_is(instr->op, SN_V3D_USES_SFU))
      return SN_V3D_OTHER_PERIPHERAL;
    if (!instr->flags || instr->flags == SN_V3D_UNIFA)
      return 0;
    return sn_v3d_is_tmu_port(instr->flags) && instr->flags != SN_V3D_TMUC
               ? SN_V3D_TMU_WRITE
               : SN_V3D_OTHER_PERIPHERAL;
  }
}

static inline bool sn_v3d_can_add_peripheral(uint32_t used, uint32_t added) {
  uint32_t both = used | added;
  return !used || !added ||
         (!(used & added) && (both == (SN_V3D_TMU_WRITE | SN_V3D_TMU_CONFIGURATION) ||
                              both == (SN_V3D_TMU_READ | SN_V3D_VPM_ACCESS)));
}

// Replaces the scheduling members of a target by those for expanded instructions.
void sn_v3d_describe_units(struct sn_machine_target *target);

#endif
