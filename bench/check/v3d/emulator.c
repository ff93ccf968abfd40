// Runs a workload on a binary of `--target=v3d`.
#include "bench/check/runners.h"
#include "bench/check/v3d/job.h"

static uint32_t subgroup_size(const void *binary, size_t size, enum stage stage,
                              const char *entry) {
  struct error error;
  return v3d_find_program(binary, size, stage, entry, &error) ? QPU_LANES : 0;
}

static void run_stage(struct job *job) {
  if (job->workload->stage == STAGE_COMPUTE)
    job_run_workgroups(job);
  else if (job->workload->stage == STAGE_VERTEX)
    job_run_vertices(job);
  else
    job_run_fragments(job);
}

static void run(const void *binary, size_t size, const struct workload *workload,
                struct outcome *outcome) {
  outcome_init(outcome, workload);
  const struct sn_v3d_program *program =
      v3d_find_program(binary, size, workload->stage, workload->entry, &outcome->reason);
  if (!program) {
    outcome->status = RUN_FAILED;
  } else if (workload->requires_subgroup_size && workload->subgroup_size != QPU_LANES) {
    (void)OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "subgroups of %u invocations",
                       workload->subgroup_size);
  } else {
    struct job job;
    if (job_open(&job, program, workload, outcome))
      run_stage(&job);
    job_close(&job);
  }
}

const struct emulator v3d_emulator = {"v3d", subgroup_size, run, .least_point_size = 1};
