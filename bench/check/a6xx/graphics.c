// The fixed-function hardware around vertex, evaluation and fragment waves: the vertex fetcher,
// the rasteriser and the interpolator, prefetches, and the collection of outputs.
//
// Where the shader cannot tell, the workload's triangle is drawn in two parts, as if cut along a
// diagonal, so that the quads on the cut have helpers, or lanes that do not run.
#include "bench/check/a6xx/draw.h"
#include "compiler/base/float16.h"

enum { SUBPIXELS = 16 };

// The vertices or pixels of one wave.
struct batch {
  struct draw *draw;
  struct wave *wave;
  size_t first;
  uint32_t count;
  lane_mask covered;
};

// For a register that may be a half one.
static uint32_t narrowed(uint32_t reg, uint32_t word, bool is_float) {
  return reg & SN_A6XX_HALF_REGISTER && is_float ? sn_half_from_double(float_of(word)) : word;
}

// ---- Vertices ----

static uint32_t attribute_word(const struct workload *workload, const struct sn_a6xx_input *input,
                               size_t vertex) {
  uint32_t word;
  const struct attribute *attribute =
      fetch_attribute(workload, input->location, input->component, vertex, &word);
  return attribute ? narrowed(input->place, word, attribute->kind == NUMBER_FLOAT) : GARBAGE;
}

static bool start_vertex(const struct batch *batch, uint32_t lane) {
  struct draw *draw = batch->draw;
  if (!draw_start_linked_vertex(draw, batch->wave, batch->first, lane))
    return false;
  if (draw->workload->stage == STAGE_TESS_EVALUATION)
    return true;
  uint32_t vertex = (uint32_t)batch->first + lane;
  uint32_t index = draw->workload->base_vertex + vertex;
  uint32_t zero = 0;
  FOR_EACH_ROW (sn_a6xx_input, input, draw->program, SN_A6XX_INPUTS)
    if (!draw_set(draw, batch->wave, input->place, lane,
                  attribute_word(draw->workload, input, vertex)))
      return false;
  return draw_set_system_value(draw, batch->wave, SN_A6XX_VERTEX_ID, lane, &index, 1) &&
         draw_set_system_value(draw, batch->wave, SN_A6XX_INSTANCE_ID, lane, &zero, 1) &&
         draw_set_system_value(draw, batch->wave, SN_A6XX_VIEW_ID, lane, &zero, 1);
}

// ---- Pixels ----

static void find_pixel(const struct batch *batch, uint32_t lane, uint32_t pixel[2]) {
  pixel_of(batch->draw->workload, batch->first + lane, pixel);
}

static void find_barycentrics(const struct batch *batch, uint32_t lane, bool linear, float ij[2]) {
  uint32_t pixel[2];
  double weights[2];
  find_pixel(batch, lane, pixel);
  pixel_barycentrics(batch->draw->workload, pixel, linear, weights);
  ij[0] = (float)weights[0];
  ij[1] = (float)weights[1];
}

static uint32_t interpolate(const struct workload *workload, const struct sn_a6xx_input *input,
                            const float *ij) {
  if (input->location >= SN_A6XX_BUILT_IN) // primitive, layer, viewport and view are all 0
    return input->is_flat ? 0 : GARBAGE;
  uint32_t c = input->component;
  const struct varying *varying = find_varying(workload, input->location);
  if (!varying)
    return GARBAGE;
  if (varying->flat)
    return input->is_flat ? varying->bits[c] : GARBAGE;
  double rise = input->is_flat ? 0 : varying_rise(workload, varying, c, ij[0], ij[1]);
  return bits_of((float)(varying->a[c] + rise));
}

static bool read_varying(void *user, uint32_t lane, uint32_t slot, const float *ij, uint32_t *value,
                         struct error *error) {
  (void)lane;
  const struct draw *draw = user;
  FOR_EACH_ROW (sn_a6xx_input, input, draw->program, SN_A6XX_INPUTS) {
    if (input->place != slot)
      continue;
    if (!ij && !input->is_flat)
      return FAIL_WITH(error, "varying slot %u is not flat", slot);
    *value = interpolate(draw->workload, input, ij);
    return true;
  }
  return FAIL_WITH(error, "no input lies in varying slot %u", slot);
}

static bool start_pixel(const struct batch *batch, uint32_t lane) {
  struct draw *draw = batch->draw;
  struct wave *wave = batch->wave;
  uint32_t pixel[2];
  find_pixel(batch, lane, pixel);
  for (uint32_t kind = SN_A6XX_IJ_PIXEL; kind <= SN_A6XX_IJ_LINEAR_SAMPLE; kind++) {
    float ij[2];
    find_barycentrics(batch, lane, kind >= SN_A6XX_IJ_LINEAR_PIXEL, ij);
    uint32_t barycentrics[] = {bits_of(ij[0]), bits_of(ij[1])};
    if (!draw_set_system_value(draw, wave, kind, lane, barycentrics, 2))
      return false;
  }
  double inverse_w = workload_inverse_w(draw->workload, pixel[0] + 0.5, pixel[1] + 0.5);
  uint32_t clip_w = bits_of((float)(1 / inverse_w));
  uint32_t position[] = {SUBPIXELS * pixel[0] + SUBPIXELS / 2, SUBPIXELS * pixel[1] + SUBPIXELS / 2,
                         bits_of(draw->workload->depth), bits_of((float)inverse_w)};
  uint32_t zero = 0;
  uint32_t samples = has_lane(batch->covered, lane);
  return draw_set_system_value(draw, wave, SN_A6XX_FRAG_COORD, lane, position, 4) &&
         draw_set_system_value(draw, wave, SN_A6XX_CENTRE_RHW, lane, &clip_w, 1) &&
         draw_set_system_value(draw, wave, SN_A6XX_FRONT_FACE, lane, &zero, 1) &&
         draw_set_system_value(draw, wave, SN_A6XX_SAMPLE_ID, lane, &zero, 1) &&
         draw_set_system_value(draw, wave, SN_A6XX_SAMPLE_MASK, lane, &samples, 1);
}

static bool prefetch_quad(const struct batch *batch, const struct sn_a6xx_prefetch *prefetch,
                          uint32_t first_lane) {
  struct draw *draw = batch->draw;
  struct error error;
  double coordinates[4][3] = {0};
  bool found = true;
  for (uint32_t i = 0; found && i < 4 * 2; i++) {
    float ij[2];
    uint32_t word = 0;
    find_barycentrics(batch, first_lane + i / 2, false, ij);
    found =
        read_varying(draw, first_lane + i / 2, prefetch->varying_slot + i % 2, ij, &word, &error);
    coordinates[i / 2][i % 2] = float_of(word);
  }
  uint32_t texels[4][4];
  bool integers;
  if (!found || !draw_prefetch(draw, prefetch, coordinates, texels, &integers, &error))
    return OUTCOME_STOP(draw->outcome, RUN_FAILED, "in a prefetch: %s", error.text);
  for (uint32_t c = 0; c < 4; c++) {
    if (!(prefetch->mask >> c & 1))
      continue;
    for (uint32_t corner = 0; corner < 4; corner++)
      if (!draw_set(draw, batch->wave, prefetch->reg + c, first_lane + corner,
                    narrowed(prefetch->reg, texels[corner][c], !integers)))
        return false;
    wave_set_prefetched(batch->wave, prefetch->reg + c);
  }
  return true;
}

// ---- Outputs ----

uint32_t *word_in_record(struct output_record *record, uint32_t location, uint32_t component) {
  if (location < SN_A6XX_BUILT_IN)
    return &record->locations[location % SN_A6XX_PER_PATCH][component];
  return built_in_word(record, location - SN_A6XX_BUILT_IN, component);
}

bool draw_check_output_registers(struct draw *draw, const struct wave *wave) {
  struct error error;
  FOR_EACH_ROW (sn_a6xx_output, output, draw->program, SN_A6XX_OUTPUTS)
    if (output->reg != SN_A6XX_NO_REGISTER && !wave_check_output(wave, output->reg, &error))
      return OUTCOME_STOP(draw->outcome, RUN_FAILED, "%s", error.text);
  return true;
}

// A half register is widened as its colour target says.
uint32_t draw_read_output(const struct draw *draw, const struct wave *wave,
                          const struct sn_a6xx_output *output, uint32_t lane) {
  const struct workload *workload = draw->workload;
  if (program_chains(draw->program))
    return draw_chained_word(draw, output, lane);
  if (has_lane(wave_undefined(wave, output->reg), lane))
    return GARBAGE;
  uint32_t word = wave_get(wave, output->reg, lane);
  if (!(output->reg & SN_A6XX_HALF_REGISTER))
    return word;
  const struct colour_target *target = find_colour_target(workload, output->location);
  if (target && target->kind != NUMBER_FLOAT)
    return target->kind == NUMBER_SIGNED ? (uint32_t)(int16_t)word : (uint16_t)word;
  return bits_of((float)sn_half_to_double((uint16_t)word));
}

static void write_record(const struct batch *batch, uint32_t lane) {
  const struct draw *draw = batch->draw;
  bool is_pixel = draw->workload->stage == STAGE_FRAGMENT;
  struct output_record record = {.covered = is_pixel};
  if (has_lane(wave_killed(batch->wave), lane))
    return;
  FOR_EACH_ROW (sn_a6xx_output, output, draw->program, SN_A6XX_OUTPUTS) {
    if (output->reg == SN_A6XX_NO_REGISTER && !program_chains(draw->program))
      continue;
    uint32_t word = draw_read_output(draw, batch->wave, output, lane);
    if (output->location == SAMPLE_MASK && !output->component && !(word & 1))
      return;
    if (output->location == FRAG_DEPTH)
      word = clamped_depth(word);
    uint32_t *place = word_in_record(&record, output->location, output->component);
    if (place && !output->index)
      *place = word;
  }
  size_t number = batch->first + lane;
  if (is_pixel) {
    uint32_t pixel[2];
    find_pixel(batch, lane, pixel);
    number = (size_t)pixel[1] * draw->workload->width + pixel[0];
  }
  *outcome_record(draw->outcome, number) = record;
}

static bool collect_outputs(const struct batch *batch) {
  struct draw *draw = batch->draw;
  lane_mask killed = wave_killed(batch->wave);
  if (killed && !(draw->program->flags & SN_A6XX_KILLS))
    return OUTCOME_STOP(draw->outcome, RUN_FAILED, "the program's flags do not admit its kill");
  if (!(batch->covered & ~killed))
    return true;
  if (!(program_chains(draw->program)
            ? draw_check_chain(draw, batch->wave, batch->first, batch->covered)
            : draw_check_output_registers(draw, batch->wave)))
    return false;
  FOR_EACH_LANE (lane, batch->covered)
    write_record(batch, lane);
  return true;
}

// ---- Waves ----

static bool run_batch(const struct batch *batch) {
  struct draw *draw = batch->draw;
  struct wave_launch launch = {
      .draw = &draw->common, .lanes = batch->covered, .local = draw->local};
  draw_clear_local(draw);
  if (draw->workload->stage == STAGE_FRAGMENT && draw->program->flags & SN_A6XX_NEEDS_HELPERS)
    FOR_EACH_LANE (lane, batch->covered)
      launch.lanes |= first_lanes(4) << (lane & ~3U);
  launch.helpers = launch.lanes & ~batch->covered;
  wave_start(batch->wave, &launch);
  FOR_EACH_LANE (lane, launch.lanes)
    if (!(draw->workload->stage == STAGE_FRAGMENT ? start_pixel : start_vertex)(batch, lane))
      return false;
  FOR_EACH_ROW (sn_a6xx_prefetch, prefetch, draw->program, SN_A6XX_PREFETCHES)
    for (uint32_t lane = 0; lane < batch->count; lane += 4)
      if (!prefetch_quad(batch, prefetch, lane))
        return false;
  return draw_finish_wave(draw, batch->wave) && collect_outputs(batch);
}

// A helper differs from the pixel that it stands for in its sample mask, and in what it stores.
static lane_mask first_part(const struct batch *batch) {
  const struct draw *draw = batch->draw;
  bool whole =
      draw->workload->stage != STAGE_FRAGMENT || draw->program->flags & SN_A6XX_WRITES_MEMORY;
  FOR_EACH_ROW (sn_a6xx_system_value, value, draw->program, SN_A6XX_SYSTEM_VALUES)
    whole |= value->kind == SN_A6XX_SAMPLE_MASK;
  if (whole)
    return first_lanes(batch->count);
  lane_mask part = 0;
  for (uint32_t lane = 0; lane < batch->count; lane++) {
    uint32_t pixel[2];
    find_pixel(batch, lane, pixel);
    part |= pixel_is_in_first_part(pixel) ? lane_bit(lane) : 0;
  }
  return part;
}

static bool run_parts(struct batch *batch) {
  batch->covered = first_part(batch);
  if (batch->covered && !run_batch(batch))
    return false;
  batch->covered ^= first_lanes(batch->count);
  return !batch->covered || run_batch(batch);
}

void draw_primitives(struct draw *draw) {
  const struct workload *workload = draw->workload;
  if (workload->stage == STAGE_FRAGMENT) {
    draw->common.hooks.varying = read_varying;
    if (!check_render_target(workload, draw->outcome))
      return;
  }
  struct batch batch = {.draw = draw, .wave = wave_create(draw->code)};
  for (size_t total = workload_records(workload); batch.first < total; batch.first += batch.count) {
    size_t left = total - batch.first;
    batch.count = left < draw->program->wave_size ? (uint32_t)left : draw->program->wave_size;
    if (!run_parts(&batch))
      break;
  }
  wave_free(batch.wave);
}
