// The timing of each operation; docs/a6xx/hazards.md has the rules.
#include "compiler/a6xx/latency.h"

#include "compiler/a6xx/backend.h"

static struct sn_timing arithmetic(const struct sn_minstr *instr) {
  struct sn_timing timing = {.cycles = 1 + sn_a6xx_field(instr, SN_A6XX_FIELD_REPEAT),
                             .delay = SN_A6XX_ALU_DELAY,
                             .third_delay = SN_A6XX_ALU_DELAY};
  switch (instr->op) {
  case SN_A6XX_MAD_F16:
  case SN_A6XX_MAD_F32:
  case SN_A6XX_MAD_S24:
  case SN_A6XX_MADSH_M16:
    timing.third_delay = SN_A6XX_ADDEND_DELAY;
    break;
  case SN_A6XX_WRITE_ARRAY:
    timing.third_delay = 0; // the other elements stay, and are not read
    break;
  case SN_A6XX_MOVA:
    timing.result_delay = SN_A6XX_LONGEST_DELAY;
    break;
  case SN_A6XX_MOVMSK:
    timing.queue = SN_A6XX_QUEUE_SS;
    timing.reads = SN_LANES;
    break;
  case SN_A6XX_BARY_F:
    timing.reads = SN_LANES; // a kill stays after it, so that (ei) can come first
    break;
  default:
    break;
  }
  return timing;
}

struct sn_timing sn_a6xx_timing(const struct sn_minstr *instr) {
  uint32_t category = sn_a6xx_category(instr->op);
  if (category >= 1 && category <= 3)
    return arithmetic(instr);
  if (category == SN_A6XX_PSEUDO && instr->op != SN_MOP_BRANCH)
    return (struct sn_timing){0};
  uint32_t traits = sn_a6xx_traits(instr->op);
  struct sn_timing timing = {.delay = SN_A6XX_LONGEST_DELAY, .third_delay = SN_A6XX_LONGEST_DELAY};
  if (category == 0 && !(traits & SN_A6XX_BRANCHES))
    timing.cycles = 1 + sn_a6xx_field(instr, SN_A6XX_FIELD_REPEAT);
  if (traits & (SN_A6XX_AWAIT_SS | SN_A6XX_AWAIT_SY))
    timing.queue = traits & SN_A6XX_AWAIT_SS ? SN_A6XX_QUEUE_SS : SN_A6XX_QUEUE_SY;
  // Category 5 may read neighbouring lanes.
  if (category == 5 || instr->op == SN_A6XX_LDLV)
    timing.reads = SN_LANES;
  return timing;
}

void sn_a6xx_describe_latencies(struct sn_machine_target *target) {
  target->timing = sn_a6xx_timing;
  target->queue_latency[SN_A6XX_QUEUE_SS - 1] = 6;
  target->queue_latency[SN_A6XX_QUEUE_SY - 1] = 16;
  target->comfortable_units = 10 * 4 * 2;
}
