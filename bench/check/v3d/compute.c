// The compute dispatcher. It packs workgroups into supergroups, and cuts each of those into
// batches of 16 invocations, one for a thread.
#include "bench/check/v3d/job.h"

enum { MAX_WAITING_THREADS = 16, PAYLOAD_XY = 0, PAYLOAD_Z_SLOT_INDEX = 2 };

struct supergroup {
  uint32_t group_size; // in invocations
  uint64_t first_group;
  uint32_t num_groups;
  uint32_t first_slot; // in shared memory
  struct thread threads[MAX_WAITING_THREADS];
};

// As many as leave the fewest lanes idle. A barrier may hold up only half of the GPU's threads.
static uint32_t groups_to_pack(const struct sn_v3d_program *program, uint32_t group_size) {
  uint32_t most = program->flags & SN_V3D_USES_SUBGROUPS ? 1 : SHARED_SLOTS;
  uint32_t room = program->flags & SN_V3D_HAS_BARRIER ? NUM_QPUS * program->threads / 2 * QPU_LANES
                                                      : UINT32_MAX;
  uint32_t best = 1;
  for (uint32_t count = 2; count <= most && count * group_size <= room; count++)
    if (-(count * group_size) % QPU_LANES < -(best * group_size) % QPU_LANES)
      best = count;
  return best;
}

static void start_batch(struct job *job, const struct supergroup *super, uint32_t batch,
                        struct thread *thread) {
  uint32_t index_bits = super->group_size <= 64 ? 6 : super->group_size <= 128 ? 7 : 8;
  uint32_t first = batch * QPU_LANES;
  struct qpu_launch launch = {.lanes = lanes_below(super->num_groups * super->group_size - first)};
  uint32_t xy[QPU_LANES] = {0};
  uint32_t rest[QPU_LANES] = {0};
  QPU_EACH_LANE (lane, launch.lanes) {
    uint32_t group = (first + lane) / super->group_size;
    uint32_t index = (first + lane) % super->group_size;
    uint32_t id[3];
    split_index(super->first_group + group, job->workload->groups, id);
    xy[lane] = id[0] | id[1] << 16;
    rest[lane] = id[2] | (super->first_slot + group) << 16 | index << (32 - index_bits);
    launch.sample_flags[lane] = 1;
  }
  job_start_thread(job, thread, &launch);
  qpu_set(thread->qpu, PAYLOAD_XY, xy);
  qpu_set(thread->qpu, PAYLOAD_Z_SLOT_INDEX, rest);
}

// Each thread runs as far ahead of the next as barriers let it, so a missing barrier shows.
static bool run_together(struct job *job, struct supergroup *super, uint32_t first_batch,
                         uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (!super->threads[i].qpu)
      super->threads[i].qpu = qpu_create(job->code);
    start_batch(job, super, first_batch + i, &super->threads[i]);
  }
  for (uint32_t num_ended = 0; num_ended < count;) {
    for (uint32_t i = 0; i < count; i++) {
      bool ended;
      if (!job_run_thread(job, &super->threads[i], &ended))
        return false;
      num_ended += ended;
    }
    if (num_ended && num_ended < count)
      return JOB_FAIL(job, "a barrier waits for ever, since a thread of its supergroup has ended");
  }
  return true;
}

static bool run_supergroup(struct job *job, struct supergroup *super) {
  size_t shared_bytes = job->program->shared_bytes;
  job_open_window(job, job->shared_address, super->first_slot * shared_bytes,
                  super->num_groups * shared_bytes, true);
  uint32_t batches = (super->num_groups * super->group_size + QPU_LANES - 1) / QPU_LANES;
  uint32_t at_once = job->program->flags & SN_V3D_HAS_BARRIER ? batches : 1;
  for (uint32_t batch = 0; batch < batches; batch += at_once)
    if (!run_together(job, super, batch, at_once))
      return false;
  return true;
}

void job_run_workgroups(struct job *job) {
  const uint32_t *size = job->program->workgroup_size;
  const uint32_t *groups = job->workload->groups;
  if ((groups[0] | groups[1] | groups[2]) > UINT16_MAX) {
    (void)OUTCOME_STOP(job->outcome, RUN_UNSUPPORTED, "more than 65535 workgroups along an axis");
    return;
  }
  struct supergroup super = {.group_size = size[0] * size[1] * size[2]};
  uint32_t packed = groups_to_pack(job->program, super.group_size);
  uint64_t total = (uint64_t)groups[0] * groups[1] * groups[2];
  for (; super.first_group < total; super.first_group += packed) {
    uint64_t left = total - super.first_group;
    super.num_groups = left < packed ? (uint32_t)left : packed;
    super.first_slot = (super.first_slot + 3) % (SHARED_SLOTS + 1 - super.num_groups);
    if (!run_supergroup(job, &super))
      break;
  }
  for (uint32_t i = 0; i < MAX_WAITING_THREADS && super.threads[i].qpu; i++)
    qpu_free(super.threads[i].qpu);
}
