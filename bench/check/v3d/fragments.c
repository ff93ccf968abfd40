// The rasteriser and the interpolator. A thread takes four quads. All of a quad's lanes run, and
// those that the primitive does not cover are helpers.
#include "bench/check/v3d/tile.h"

enum { PAYLOAD_W, PAYLOAD_CENTROID_W, PAYLOAD_Z };

struct batch {
  struct thread thread;
  size_t first;
  qpu_lanes lanes; // helpers included
  uint32_t pixels[QPU_LANES][2];
  uint32_t varyings_read;
  struct tile tile;
};

// ---- Hooks ----

static double inverse_w_at(const struct workload *workload, const uint32_t pixel[2]) {
  return workload_inverse_w(workload, pixel[0] + 0.5, pixel[1] + 0.5);
}

// What the shader multiplies by W, unless there is no perspective, and adds to the constant term.
static float partial_term(const struct workload *workload, const struct sn_v3d_port *port,
                          const struct varying *varying, const uint32_t pixel[2]) {
  bool linear = port->flags & SN_V3D_NO_PERSPECTIVE;
  double ij[2];
  pixel_barycentrics(workload, pixel, linear, ij);
  double rise = varying_rise(workload, varying, port->component, ij[0], ij[1]);
  return (float)(linear ? rise : rise * inverse_w_at(workload, pixel));
}

// The workload's triangle has no PointCoord and no clip distances, and is primitive 0 of layer 0.
static bool read_varying(void *user, uint32_t index, struct qpu_vector *partial,
                         struct qpu_vector *constant, struct error *error) {
  const struct job *job = user;
  struct batch *batch = job->stage;
  if (index >= count_rows(job->program, SN_V3D_INPUTS))
    return FAIL_WITH(error, "it reads more than its %u varyings", index);
  batch->varyings_read = index + 1;
  const struct sn_v3d_port *port = sn_v3d_section(job->program, SN_V3D_INPUTS);
  port += index;
  if (port->location == port_of_built_in(BUILT_IN_PRIMITIVE_ID) ||
      port->location == port_of_built_in(BUILT_IN_LAYER))
    *partial = *constant = (struct qpu_vector){0};
  const struct varying *varying = find_varying(job->workload, port->location);
  if (!varying || (varying->flat && !(port->flags & SN_V3D_FLAT)))
    return true;
  constant->undefined = 0;
  QPU_EACH_LANE (lane, QPU_ALL_LANES)
    constant->lane[lane] =
        varying->flat ? varying->bits[port->component] : bits_of(varying->a[port->component]);
  if (port->flags & SN_V3D_FLAT)
    return true;
  partial->undefined = QPU_ALL_LANES & ~batch->lanes;
  QPU_EACH_LANE (lane, batch->lanes)
    partial->lane[lane] = bits_of(partial_term(job->workload, port, varying, batch->pixels[lane]));
  return true;
}

static bool write_tile(void *user, const uint32_t *config, qpu_lanes lanes,
                       const struct qpu_vector *value, struct error *error) {
  const struct job *job = user;
  struct batch *batch = job->stage;
  return tile_write(&batch->tile, config, lanes, value, error);
}

// ---- Threads ----

static void start_batch(struct job *job, struct batch *batch, qpu_lanes covered) {
  batch->lanes = 0;
  QPU_EACH_LANE (lane, covered)
    batch->lanes |= 0xfU << (lane & ~3U);
  batch->varyings_read = 0;
  tile_start(&batch->tile);
  struct qpu_launch launch = {.lanes = batch->lanes};
  uint32_t w[QPU_LANES] = {0};
  uint32_t z[QPU_LANES] = {0};
  QPU_EACH_LANE (lane, batch->lanes) {
    launch.sample_flags[lane] = covered >> lane & 1;
    launch.x[lane] = batch->pixels[lane][0];
    launch.y[lane] = batch->pixels[lane][1];
    w[lane] = bits_of((float)(1 / inverse_w_at(job->workload, batch->pixels[lane])));
    z[lane] = bits_of(job->workload->depth);
  }
  job_start_thread(job, &batch->thread, &launch);
  qpu_set(batch->thread.qpu, PAYLOAD_W, w);
  qpu_set(batch->thread.qpu, PAYLOAD_CENTROID_W, w);
  qpu_set(batch->thread.qpu, PAYLOAD_Z, z);
}

static bool may_lose_pixels(const struct sn_v3d_program *program) {
  FOR_EACH_ROW (sn_v3d_port, port, program, SN_V3D_OUTPUTS)
    if (port->location == port_of_built_in(BUILT_IN_SAMPLE_MASK))
      return true;
  return program->flags & SN_V3D_KILLS;
}

static bool run_batch(struct job *job, struct batch *batch, qpu_lanes covered) {
  bool ended;
  start_batch(job, batch, covered);
  if (!job_run_thread(job, &batch->thread, &ended))
    return false;
  struct error error;
  if (!tile_check(&batch->tile, job->program, job->workload, &error))
    return JOB_FAIL(job, "%s", error.text);
  if (batch->varyings_read != count_rows(job->program, SN_V3D_INPUTS))
    return JOB_FAIL(job, "the thread ends with varying %u unread", batch->varyings_read);
  qpu_lanes drawn = batch->tile.written ? batch->tile.lanes : qpu_live_lanes(batch->thread.qpu);
  if (drawn & ~covered)
    return JOB_FAIL(job, "it draws a pixel that the primitive does not cover");
  if (drawn != covered && !may_lose_pixels(job->program))
    return JOB_FAIL(job, "the program's flags do not admit its discard");
  QPU_EACH_LANE (lane, drawn) {
    const uint32_t *pixel = batch->pixels[lane];
    size_t number = (size_t)pixel[1] * job->workload->width + pixel[0];
    tile_read(&batch->tile, lane, outcome_record(job->outcome, number));
  }
  return true;
}

// A helper differs from the pixel that it stands for in its sample flags, in what it stores, and in
// its part in a subgroup.
static bool run_parts(struct job *job, struct batch *batch, qpu_lanes lanes) {
  bool whole = (job->program->flags & (SN_V3D_WRITES_MEMORY | SN_V3D_USES_SUBGROUPS)) ||
               qpu_code_reads_sample_flags(job->code);
  qpu_lanes part = 0;
  QPU_EACH_LANE (lane, lanes) {
    pixel_of(job->workload, batch->first + lane, batch->pixels[lane]);
    part |= (qpu_lanes)(whole || pixel_is_in_first_part(batch->pixels[lane])) << lane;
  }
  return (!part || run_batch(job, batch, part)) &&
         (part == lanes || run_batch(job, batch, lanes & ~part));
}

void job_run_fragments(struct job *job) {
  if (!check_render_target(job->workload, job->outcome))
    return;
  struct batch batch = {.thread = {qpu_create(job->code)}};
  job->stage = &batch;
  job->draw.hooks.varying = read_varying;
  job->draw.hooks.tile_write = write_tile;
  size_t total = workload_records(job->workload);
  while (batch.first < total && run_parts(job, &batch, lanes_below(total - batch.first)))
    batch.first += QPU_LANES;
  qpu_free(batch.thread.qpu);
  job->stage = NULL;
}
