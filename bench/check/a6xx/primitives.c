// Launches the waves of control and geometry shaders, and gives evaluation shaders and those that
// chain their system values (docs/a6xx/stages.md). The fields of a header that a program has no
// business reading hold garbage.
#include "bench/check/a6xx/draw.h"

enum { VERTEX_SHIFT = 6, INVOCATION_SHIFT = 11, EMITTED_SHIFT = 16, UNUSED_SHIFT = 26 };
enum { MAX_LOCAL_PRIMITIVES = 1 << VERTEX_SHIFT, ANY_VERTEX = 21, ANY_EMITTED = 725 };

static uint32_t make_header(uint32_t primitive, uint32_t vertex, uint32_t invocation,
                            uint32_t emitted) {
  return draw_local_primitive(primitive) | vertex << VERTEX_SHIFT | invocation << INVOCATION_SHIFT |
         emitted << EMITTED_SHIFT | (uint32_t)GARBAGE >> UNUSED_SHIFT << UNUSED_SHIFT;
}

// What a lane of these stages is given. Each program takes those that it lists.
struct primitive_values {
  uint32_t header, patch_index, id;
};

static struct primitive_values values_of(const struct draw *draw, uint32_t primitive,
                                         uint32_t header) {
  return (struct primitive_values){header, draw_patch_index(primitive),
                                   draw->workload->primitives.first_id + primitive};
}

static bool set_values(struct draw *draw, struct wave *wave, uint32_t lane,
                       struct primitive_values values) {
  return draw_set_system_value(draw, wave, SN_A6XX_CONTROL_HEADER, lane, &values.header, 1) &&
         draw_set_system_value(draw, wave, SN_A6XX_GEOMETRY_HEADER, lane, &values.header, 1) &&
         draw_set_system_value(draw, wave, SN_A6XX_PATCH_INDEX, lane, &values.patch_index, 1) &&
         draw_set_system_value(draw, wave, SN_A6XX_PRIMITIVE_ID, lane, &values.id, 1);
}

// ---- The fixed function that a program asks for ----

static bool shape_matches(const struct workload *workload, struct sn_a6xx_primitive shape) {
  static const uint32_t domains[] = {[TESS_ISOLINES] = SN_A6XX_ISOLINES,
                                     [TESS_TRIANGLES] = SN_A6XX_TRIANGLES,
                                     [TESS_QUADS] = SN_A6XX_QUADS};
  static const uint32_t inputs[] = {[1] = SN_A6XX_INPUT_POINTS,
                                    [2] = SN_A6XX_INPUT_LINES,
                                    [3] = SN_A6XX_TRIANGLES,
                                    [4] = SN_A6XX_INPUT_LINES_ADJACENCY,
                                    [6] = SN_A6XX_INPUT_TRIANGLES_ADJACENCY};
  const struct primitives *primitives = &workload->primitives;
  if (workload->stage == STAGE_GEOMETRY)
    return primitives->vertices < COUNT_OF(inputs) && shape.modes & inputs[primitives->vertices] &&
           shape.invocations == primitives->invocations &&
           shape.output_vertices == primitives->max_emitted &&
           (bool)(shape.modes & SN_A6XX_OUTPUT_POINTS) == primitives->emits_points;
  uint32_t domain = shape.modes & (SN_A6XX_ISOLINES | SN_A6XX_TRIANGLES | SN_A6XX_QUADS);
  uint32_t vertices =
      workload->stage == STAGE_TESS_CONTROL ? primitives->invocations : primitives->vertices;
  return (!domain || domain == domains[primitives->domain]) &&
         (!shape.output_vertices || shape.output_vertices == vertices);
}

bool draw_check_primitives(const struct draw *draw, struct error *error) {
  if (!stage_takes_primitives(draw->workload->stage))
    return true;
  if (draw_local_primitive(draw->workload->primitives.count) > MAX_LOCAL_PRIMITIVES)
    return FAIL_WITH(error, "the workload has more primitives than a header can number");
  return shape_matches(draw->workload, draw->program->primitive) ||
         FAIL_WITH(error, "the program's execution modes are not its module's");
}

// ---- Vertex and evaluation shaders ----

static struct primitive_values values_of_vertex(const struct draw *draw, size_t first,
                                                uint32_t lane) {
  const struct workload *workload = draw->workload;
  uint32_t each =
      workload->stage == STAGE_VERTEX ? CHAINED_VERTICES : workload->primitives.invocations;
  return values_of(
      draw, (uint32_t)((first + lane) / each),
      make_header(lane / CHAINED_VERTICES, lane % CHAINED_VERTICES, ANY_VERTEX, ANY_EMITTED));
}

bool draw_start_linked_vertex(struct draw *draw, struct wave *wave, size_t first, uint32_t lane) {
  const struct primitives *primitives = &draw->workload->primitives;
  if (!set_values(draw, wave, lane, values_of_vertex(draw, first, lane)))
    return false;
  if (draw->workload->stage != STAGE_TESS_EVALUATION)
    return true;
  const float *uv = primitives->coordinates[(first + lane) % primitives->invocations];
  return draw_set_system_value(draw, wave, SN_A6XX_TESS_COORD, lane,
                               (uint32_t[]){bits_of(uv[0]), bits_of(uv[1])}, 2);
}

bool draw_check_chain(struct draw *draw, const struct wave *wave, size_t first, lane_mask lanes) {
  bool to_control = draw->program->flags & SN_A6XX_CHAINS_TO_CONTROL;
  FOR_EACH_LANE (lane, lanes) {
    struct primitive_values values = values_of_vertex(draw, first, lane);
    uint32_t wanted[] = {values.header, to_control ? values.patch_index : values.id, values.id};
    for (uint32_t reg = 0; reg < (to_control ? 3U : 2U); reg++)
      if (has_lane(wave_undefined(wave, reg), lane) || wave_get(wave, reg, lane) != wanted[reg])
        return OUTCOME_STOP(draw->outcome, RUN_FAILED, "r0.%c has changed at chmask", "xyz"[reg]);
  }
  return true;
}

// ---- Control shaders ----

// A patch has a lane for each of its input or output vertices, whichever are more.
static bool run_patches(struct draw *draw, struct wave *wave) {
  const struct primitives *primitives = &draw->workload->primitives;
  uint32_t each = primitives->vertices > primitives->invocations ? primitives->vertices
                                                                 : primitives->invocations;
  uint32_t room = draw->program->wave_size / each;
  for (uint32_t first = 0; first < primitives->count; first += room) {
    uint32_t lanes = each * (primitives->count - first < room ? primitives->count - first : room);
    wave_start(wave,
               &(struct wave_launch){&draw->common, first_lanes(lanes), .local = draw->local});
    for (uint32_t lane = 0; lane < lanes; lane++) {
      uint32_t patch = first + lane / each;
      uint32_t header = make_header(patch, ANY_VERTEX, lane % each, ANY_EMITTED);
      if (!set_values(draw, wave, lane, values_of(draw, patch, header)))
        return false;
    }
    if (!draw_finish_wave(draw, wave))
      return false;
  }
  return true;
}

void draw_patches(struct draw *draw) {
  struct wave *wave = wave_create(draw->code);
  bool ran = run_patches(draw, wave);
  for (uint32_t patch = 0; ran && patch < draw->workload->primitives.count; patch++)
    ran = draw_collect_patch(draw, patch);
  wave_free(wave);
}

// ---- Geometry shaders ----

static bool collect_vertex(struct draw *draw, const struct wave *wave, uint32_t lane,
                           struct output_record *record) {
  uint32_t flags = GARBAGE;
  FOR_EACH_ROW (sn_a6xx_output, output, draw->program, SN_A6XX_OUTPUTS) {
    if (output->reg == SN_A6XX_NO_REGISTER)
      continue;
    uint32_t word = draw_read_output(draw, wave, output, lane);
    uint32_t *place = word_in_record(record, output->location, output->component);
    if (place)
      *place = word;
    if (output->location == SN_A6XX_VERTEX_FLAGS)
      flags = word;
  }
  record->covered = 1;
  record->starts_strip = flags == SN_A6XX_STARTS_STRIP;
  return !flags || record->starts_strip ||
         OUTCOME_STOP(draw->outcome, RUN_FAILED, "a vertex has the flags 0x%x", flags);
}

// One wave, whose lanes make every `step`th record from `first` on.
static bool make_vertices(struct draw *draw, struct wave *wave, size_t first, size_t step) {
  const struct primitives *primitives = &draw->workload->primitives;
  size_t left = (workload_records(draw->workload) - first + step - 1) / step;
  lane_mask lanes =
      first_lanes(left < draw->program->wave_size ? (uint32_t)left : draw->program->wave_size);
  wave_start(wave, &(struct wave_launch){&draw->common, lanes, .local = draw->local});
  FOR_EACH_LANE (lane, lanes) {
    uint32_t record = (uint32_t)(first + lane * step);
    uint32_t invocation = record / primitives->max_emitted;
    uint32_t primitive = invocation / primitives->invocations;
    uint32_t header = make_header(primitive, ANY_VERTEX, invocation % primitives->invocations,
                                  record % primitives->max_emitted);
    if (!set_values(draw, wave, lane, values_of(draw, primitive, header)))
      return false;
  }
  if (!draw_finish_wave(draw, wave))
    return false;
  lanes &= ~wave_killed(wave);
  if (lanes && !draw_check_output_registers(draw, wave))
    return false;
  FOR_EACH_LANE (lane, lanes)
    if (!collect_vertex(draw, wave, lane, outcome_record(draw->outcome, first + lane * step)))
      return false;
  return true;
}

static void restore_memory(struct draw *draw) {
  const struct workload *workload = draw->workload;
  for (size_t i = 0; i < workload->num_memories; i++)
    memcpy(draw->outcome->results[i].data, workload->memories[i].data, workload->memories[i].size);
  draw->common.steps_left = workload->step_limit;
}

// Vulkan lets the hardware repeat an invocation's stores and atomics, but the interpreter does them
// once. So a shader that has any makes each of its vertices in a pass that starts afresh.
void draw_geometry(struct draw *draw) {
  size_t total = workload_records(draw->workload);
  size_t passes =
      draw->program->flags & SN_A6XX_WRITES_MEMORY ? draw->workload->primitives.max_emitted : 1;
  struct wave *wave = wave_create(draw->code);
  bool ran = true;
  for (size_t pass = 0; ran && pass < passes; pass++) {
    if (pass)
      restore_memory(draw);
    for (size_t first = pass; ran && first < total; first += passes * draw->program->wave_size)
      ran = make_vertices(draw, wave, first, passes);
  }
  wave_free(wave);
}
