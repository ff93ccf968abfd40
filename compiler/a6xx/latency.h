// The pipeline's timing, which the schedulers aim at and hazard repair enforces.
#ifndef SN_A6XX_LATENCY_H
#define SN_A6XX_LATENCY_H

#include "compiler/a6xx/instr.h"
#include "compiler/machine/target.h"

enum { SN_A6XX_QUEUE_SS = 1, SN_A6XX_QUEUE_SY };

enum {
  SN_A6XX_ALU_DELAY = 3,
  SN_A6XX_ADDEND_DELAY = 1,  // a multiply-add reads its third source late
  SN_A6XX_WIDTH_PENALTY = 3, // for reading a register at the other width than it was written
  SN_A6XX_LONGEST_DELAY = 6,
};

struct sn_timing sn_a6xx_timing(const struct sn_minstr *instr);

static inline bool sn_a6xx_reads_varying(uint32_t op) {
  return op == SN_A6XX_BARY_F || op == SN_A6XX_LDLV;
}

#endif
