// What the shared scheduler knows of V3D before assignment. Any result can be read in the next
// word, but two operations that depend on each other cannot share one, so it is told of a delay.
#include "compiler/v3d/backend.h"

enum { STREAM_QUEUE = 1, TMU_QUEUE = 2 };

static struct sn_timing timing_of(const struct sn_minstr *instr) {
  if (instr->op < SN_MOP_FIRST_TARGET)
    return (struct sn_timing){0};
  struct sn_timing timing = {.cycles = 1, .delay = 1, .third_delay = 1};
  if (instr->op == SN_V3D_LOOKUP)
    timing.queue = TMU_QUEUE;
  else if (instr->op == SN_V3D_STREAM)
    timing.queue = STREAM_QUEUE;
  return timing;
}

void sn_v3d_describe_latencies(struct sn_machine_target *target) {
  target->timing = timing_of;
  target->queue_latency[STREAM_QUEUE - 1] = 4;
  target->queue_latency[TMU_QUEUE - 1] = 40;
  target->comfortable_units = 2 * 20;
  target->ceiling_units = 2 * 26;
}
