// Runs a workload on a binary of `--target=a6xx`.
#include <stdlib.h>

#include "bench/check/a6xx/draw.h"
#include "bench/check/runners.h"

static uint32_t subgroup_size(const void *binary, size_t size, enum stage stage,
                              const char *entry) {
  struct error error;
  const struct sn_a6xx_program *program = a6xx_find_program(binary, size, stage, entry, &error);
  return program ? program->wave_size : 0;
}

static bool prepare(struct draw *draw, const void *binary, size_t size, struct error *error) {
  const struct workload *workload = draw->workload;
  const struct sn_a6xx_program *program =
      a6xx_find_program(binary, size, workload->stage, workload->entry, error);
  if (!program)
    return false;
  draw->program = program;
  draw->code = wave_decode(program, sn_a6xx_section(program, SN_A6XX_CODE),
                           program->sections[SN_A6XX_CODE].count, error);
  draw->common.hooks =
      (struct wave_hooks){.user = draw, .texture = draw_texture, .image = draw_image};
  draw->common.steps_left = workload->step_limit;
  return draw->code && draw_check_primitives(draw, error) && draw_link(draw, error) &&
         draw_bind(draw, error);
}

static void run(const void *binary, size_t size, const struct workload *workload,
                struct outcome *outcome) {
  outcome_init(outcome, workload);
  struct draw draw = {.workload = workload, .outcome = outcome};
  if (!prepare(&draw, binary, size, &outcome->reason))
    outcome->status = RUN_FAILED;
  else if (workload->requires_subgroup_size && workload->subgroup_size != draw.program->wave_size)
    (void)OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "subgroups of %u invocations",
                       workload->subgroup_size);
  else if (workload->stage == STAGE_COMPUTE)
    draw_workgroups(&draw);
  else if (workload->stage == STAGE_TESS_CONTROL)
    draw_patches(&draw);
  else if (workload->stage == STAGE_GEOMETRY)
    draw_geometry(&draw);
  else
    draw_primitives(&draw);
  if (outcome->status == RUN_FINISHED && draw.wrote_memory &&
      !(draw.program->flags & SN_A6XX_WRITES_MEMORY))
    (void)OUTCOME_STOP(outcome, RUN_FAILED, "the program's flags do not admit its stores");
  outcome->steps = draw.program ? workload->step_limit - draw.common.steps_left : 0;
  for (uint32_t base = 0; base < NUM_BASES; base++)
    free(draw.sets[base].slots);
  free(draw.local.data);
  free(draw.patches.data);
  free(draw.factors.data);
  if (draw.code)
    wave_code_free(draw.code);
}

const struct emulator a6xx_emulator = {"a6xx", subgroup_size, .run = run};
