// The vertex fetcher and the VPM. A vertex goes through the coordinate variant, for binning, and
// then through the vertex program.
//
// Only the first gives the position in clip space, so the record takes that from it, and the
// screen-space words of both are checked against it. The variants' stores would happen twice, and
// the interpreter's happen once: so the coordinate variant runs on a copy of memory, which is lost.
#include <math.h>

#include "bench/check/v3d/job.h"

enum { SCREEN_Z = 2, SCREEN_INVERSE_W = 3 };

// Covers a few roundings and the reciprocal's error.
static const double SLACK = 0x1p-20;

// One variant at work on a batch of vertices. Inputs and outputs share the segment.
struct variant {
  struct job *job;
  struct thread thread;
  struct qpu_vector segment[MAX_VPM_WORDS];
  qpu_lanes overwritten[MAX_VPM_WORDS];
};

// ---- The VPM ----

static bool read_vpm(void *user, uint32_t index, struct qpu_vector *value, struct error *error) {
  const struct job *job = user;
  const struct variant *variant = job->stage;
  if (index >= count_rows(job->program, SN_V3D_INPUTS))
    return FAIL_WITH(error, "the VPM has no input word %u", index);
  *value = variant->segment[index];
  if (variant->overwritten[index])
    return FAIL_WITH(error, "an output has overwritten input word %u of the VPM", index);
  return true;
}

static bool write_vpm(void *user, uint32_t index, qpu_lanes lanes, const struct qpu_vector *value,
                      struct error *error) {
  const struct job *job = user;
  struct variant *variant = job->stage;
  if (index >= count_rows(job->program, SN_V3D_OUTPUTS))
    return FAIL_WITH(error, "the VPM has no output word %u", index);
  struct qpu_vector *word = &variant->segment[index];
  QPU_EACH_LANE (lane, lanes)
    word->lane[lane] = value->lane[lane];
  word->undefined = (word->undefined & ~lanes) | (value->undefined & lanes);
  variant->overwritten[index] |= lanes;
  return true;
}

// False if the workload has no such input.
static bool fetch_input(const struct workload *workload, const struct sn_v3d_port *port,
                        size_t vertex, uint32_t *word) {
  if (port->location < SN_V3D_BUILT_IN)
    return fetch_attribute(workload, port->location, port->component, vertex, word);
  uint32_t built_in = port->location - SN_V3D_BUILT_IN;
  *word = built_in == BUILT_IN_VERTEX_INDEX    ? workload->base_vertex + (uint32_t)vertex
          : built_in == BUILT_IN_BASE_INSTANCE ? workload->base_instance
                                               : 0;
  return true;
}

static bool run_batch(struct variant *variant, size_t first, qpu_lanes lanes) {
  struct job *job = variant->job;
  for (uint32_t i = 0; i < MAX_VPM_WORDS; i++) {
    variant->segment[i].undefined = QPU_ALL_LANES;
    variant->overwritten[i] = 0;
  }
  struct qpu_launch launch = {.lanes = lanes};
  QPU_EACH_LANE (lane, lanes) {
    launch.sample_flags[lane] = 1;
    struct qpu_vector *word = variant->segment;
    FOR_EACH_ROW (sn_v3d_port, port, job->program, SN_V3D_INPUTS) {
      if (fetch_input(job->workload, port, first + lane, &word->lane[lane]))
        word->undefined &= ~(1U << lane);
      word++;
    }
  }
  job_start_thread(job, &variant->thread, &launch);
  bool ended;
  return job_run_thread(job, &variant->thread, &ended);
}

// ---- Outputs ----

static uint32_t output_word(const struct variant *variant, uint32_t index, uint32_t lane) {
  return variant->overwritten[index] >> lane & 1 ? word_of_lane(&variant->segment[index], lane)
                                                 : QPU_UNDEFINED_WORD;
}

// A float that no product or quotient here can take out of the normal range.
static bool is_tame(uint32_t word) {
  double size = fabs((double)float_of(word));
  return word != QPU_UNDEFINED_WORD && (size == 0 || (size > 0x1p-50 && size < 0x1p50));
}

// Vacuously true for a vertex whose position is undefined, or far from any screen.
static bool screen_word_agrees(const uint32_t position[4], uint32_t axis, uint32_t word) {
  if (!is_tame(position[3]) || float_of(position[3]) == 0 || !is_tame(position[axis]))
    return true;
  double exact = 1.0 / float_of(position[3]);
  if (axis != SCREEN_INVERSE_W)
    exact *= (double)float_of(position[axis]) * VIEWPORT.scale[axis];
  double error = SLACK * fabs(exact);
  if (axis == SCREEN_INVERSE_W)
    return fabs(float_of(word) - exact) <= error;
  if (axis == SCREEN_Z)
    return fabs(float_of(word) - (exact + VIEWPORT.z_offset)) <= error + SLACK * VIEWPORT.z_offset;
  return fabs(exact) + error >= INT32_MAX ||
         ((int32_t)word >= floor(exact - error) && (int32_t)word <= floor(exact + error));
}

// The coordinate variant must come first.
static bool collect_outputs(const struct variant *variant, uint32_t lane,
                            struct output_record *record) {
  struct job *job = variant->job;
  const struct sn_v3d_port *ports = sn_v3d_section(job->program, SN_V3D_OUTPUTS);
  for (uint32_t i = 0; i < count_rows(job->program, SN_V3D_OUTPUTS); i++) {
    uint32_t word = output_word(variant, i, lane);
    uint32_t location = ports[i].location;
    uint32_t c = ports[i].component;
    if (location < SN_V3D_BUILT_IN) {
      record->locations[location][c] = word;
    } else if (location == SN_V3D_SCREEN_POSITION) {
      const uint32_t *position = record->position;
      if (!screen_word_agrees(position, c, word))
        return JOB_FAIL(job, "screen word %u is %#x for the position (%.9g, %.9g, %.9g, %.9g)", c,
                        word, float_of(position[0]), float_of(position[1]), float_of(position[2]),
                        float_of(position[3]));
    } else if (location == port_of_built_in(BUILT_IN_POINT_SIZE) &&
               !(job->program->flags & SN_V3D_IS_COORDINATE)) {
      if (word != record->point_size && record->point_size != QPU_UNDEFINED_WORD)
        return JOB_FAIL(job, "the point size is %.9g, but %.9g in the coordinate variant",
                        float_of(word), float_of(record->point_size));
      record->point_size = word;
    } else {
      *built_in_word(record, location - SN_V3D_BUILT_IN, c) = word;
    }
  }
  return true;
}

// ---- Draws ----

// The records are those of `outcome`, which need not be the job's.
static bool run_variant(struct job *job, const struct outcome *outcome) {
  struct variant variant = {.job = job, .thread = {qpu_create(job->code)}};
  job->stage = &variant;
  job->draw.hooks.vpm_read = read_vpm;
  job->draw.hooks.vpm_write = write_vpm;
  size_t total = job->workload->num_vertices;
  bool fine = true;
  for (size_t first = 0; fine && first < total; first += QPU_LANES) {
    qpu_lanes lanes = lanes_below(total - first);
    fine = run_batch(&variant, first, lanes);
    QPU_EACH_LANE (lane, lanes)
      fine = fine && collect_outputs(&variant, lane, outcome_record(outcome, first + lane));
  }
  qpu_free(variant.thread.qpu);
  job->stage = NULL;
  return fine;
}

void job_run_vertices(struct job *job) {
  struct outcome copy;
  struct job binning;
  outcome_init(&copy, job->workload);
  if (job_open(&binning, sn_v3d_next_program(job->program), job->workload, &copy))
    run_variant(&binning, job->outcome);
  job_close(&binning);
  if (copy.status == RUN_FINISHED)
    run_variant(job, job->outcome);
  else
    (void)OUTCOME_STOP(job->outcome, copy.status, "in the coordinate variant: %s",
                       copy.reason.text);
  outcome_free(&copy);
}
