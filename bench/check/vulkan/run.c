// The order of a run: check, build the pipeline, upload, record, submit, download.
#include "bench/check/vulkan/run.h"

#include <stdlib.h>

#include "bench/check/vulkan/admission.h"

static bool record(struct run *run) {
  const struct workload *workload = run->workload;
  bool draws = workload->stage != STAGE_COMPUTE;
  if (!buffers_upload(run) || !images_upload(run) || (draws && !draw_prepare(run)) ||
      !descriptors_bind(run))
    return false;
  gpu_barrier(run->commands);
  if (!draws)
    vkCmdDispatch(run->commands, workload->groups[0], workload->groups[1], workload->groups[2]);
  else if (!draw_record(run))
    return false;
  gpu_barrier(run->commands);
  images_download(run);
  return true;
}

static bool execute(struct run *run) {
  bool ran = gpu_begin(run->gpu, &run->commands, run->error) && record(run) &&
             gpu_finish(run->gpu, run->commands, run->error);
  vkFreeCommandBuffers(run->gpu->handle, run->gpu->pool, 1, &run->commands);
  if (ran) {
    buffers_download(run);
    draw_collect(run);
  }
  return ran;
}

void run_job(struct gpu *gpu, struct pipeline_cache *cache, const struct job *job,
             struct outcome *outcome) {
  const struct workload *workload = &job->workload;
  struct run run = {.gpu = gpu,
                    .workload = workload,
                    .outcome = outcome,
                    .error = &outcome->reason,
                    .objects = {.gpu = gpu},
                    .buffers = allocate(workload->num_memories + 1, sizeof *run.buffers),
                    .textures = allocate(workload->num_images + 1, sizeof *run.textures)};
  if (admit_job(gpu, job, outcome))
    run.pipeline = pipeline_for(cache, gpu, job, outcome);
  bool ran = run.pipeline && execute(&run);
  if (!ran && outcome->status == RUN_FINISHED)
    outcome->status = RUN_FAILED;
  objects_destroy(&run.objects);
  free(run.buffers);
  free(run.textures);
}
