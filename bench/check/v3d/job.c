// The life of a job, and of its threads.
#include "bench/check/v3d/job.h"

#include <stdlib.h>

bool job_open(struct job *job, const struct sn_v3d_program *program,
              const struct workload *workload, struct outcome *outcome) {
  *job = (struct job){.program = program,
                      .workload = workload,
                      .outcome = outcome,
                      .draw = {.hooks = {.user = job, .memory = job_access, .lookup = job_lookup},
                               .steps_left = workload->step_limit}};
  job->code = qpu_decode(program, sn_v3d_section(program, SN_V3D_CODE),
                         count_rows(program, SN_V3D_CODE), &outcome->reason);
  if (!job->code)
    outcome->status = RUN_FAILED;
  return job->code && job_map_memory(job) && job_fill_uniforms(job);
}

void job_close(struct job *job) {
  if (job->outcome->status == RUN_FINISHED && job->wrote_memory &&
      !(job->program->flags & SN_V3D_WRITES_MEMORY))
    (void)JOB_FAIL(job, "the program's flags do not admit its stores");
  job->outcome->steps = job->workload->step_limit - job->draw.steps_left;
  job_unmap_memory(job);
  free(job->resources);
  free(job->uniforms);
  if (job->code)
    qpu_code_free(job->code);
}

static void open_scratch(struct job *job, const struct thread *thread, bool fresh) {
  job_open_window(job, job->scratch_address, (size_t)thread->index * job->scratch_stride,
                  job->program->scratch_bytes, fresh);
}

// Indices come in no simple order, and recur only after all have been used.
void job_start_thread(struct job *job, struct thread *thread, struct qpu_launch *launch) {
  thread->index = (7 * job->threads_started++ + 5) % THREAD_INDICES;
  launch->draw = &job->draw;
  launch->thread_index = thread->index;
  open_scratch(job, thread, true);
  qpu_start(thread->qpu, launch);
}

bool job_run_thread(struct job *job, const struct thread *thread, bool *ended) {
  open_scratch(job, thread, false);
  enum qpu_status status = qpu_run(thread->qpu, &job->outcome->reason);
  *ended = status == QPU_ENDED;
  if (status == QPU_AT_BARRIER && !(job->program->flags & SN_V3D_HAS_BARRIER))
    return JOB_FAIL(job, "the program's flags do not admit its barrier");
  if (status == QPU_ENDED || status == QPU_AT_BARRIER)
    return true;
  job->outcome->status = status == QPU_UNDEFINED      ? RUN_UNDEFINED
                         : status == QPU_OUT_OF_STEPS ? RUN_STEP_LIMIT
                                                      : RUN_FAILED;
  return false;
}
