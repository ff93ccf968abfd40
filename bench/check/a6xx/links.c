// The driver's part between stages (docs/a6xx/stages.md). The program's neighbours are imaginary:
// this lays out its inputs as the stage before could have, and finds its outputs as the next would.
// Only the components that its tables list get a value. All else is garbage.
#include "bench/check/a6xx/draw.h"

enum {
  SLOT_BYTES = 16,
  SPARE_PATCHES = 2, // so that a patch's index is neither its id nor its number in the wave
  NO_SLOT = SN_A6XX_SLOT_COUNT,
};

// Each buffer crosses a 32-bit boundary.
#define PATCH_ADDRESS UINT64_C(0xfff0ffffffc0)
#define FACTOR_ADDRESS UINT64_C(0xfff8fffffff0)

static uint32_t slot_of(uint32_t location, uint32_t component) {
  if (location < MAX_LOCATIONS)
    return location;
  if (location == POSITION && component < 4)
    return SN_A6XX_SLOT_POSITION;
  if (location == POINT_SIZE && !component)
    return SN_A6XX_SLOT_POINT_SIZE;
  if (location == CLIP_DISTANCE && component < 8)
    return SN_A6XX_SLOT_CLIP_DISTANCES + component / 4;
  if (location == CULL_DISTANCE && component < 8)
    return SN_A6XX_SLOT_CULL_DISTANCES + component / 4;
  return NO_SLOT;
}

static bool is_per_patch(uint32_t location) {
  return location >= SN_A6XX_PER_PATCH && location < SN_A6XX_PER_PATCH + MAX_LOCATIONS;
}

// The index into LEVEL_PLACES, or NUM_LEVELS for what is no level.
static uint32_t level_of(uint32_t location, uint32_t component) {
  if (location == OUTER_LEVELS && component < 4)
    return component;
  return location == INNER_LEVELS && component < 2 ? 4 + component : NUM_LEVELS;
}

static struct wave_bytes garbage_words(size_t count) {
  uint32_t *words = allocate(count + 1, sizeof *words);
  for (size_t i = 0; i < count; i++)
    words[i] = GARBAGE;
  return (struct wave_bytes){(uint8_t *)words, count * sizeof *words};
}

static uint32_t *word_at(struct wave_bytes bytes, size_t index) {
  return (uint32_t *)(void *)bytes.data + index;
}

uint32_t draw_patch_index(uint32_t patch) {
  return patch + SPARE_PATCHES;
}

static uint32_t *patch_word(const struct draw *draw, uint32_t patch, uint32_t place) {
  return word_at(draw->patches,
                 (size_t)draw_patch_index(patch) * draw->parameters[SN_A6XX_PATCH_WORDS] + place);
}

static uint32_t *factor_word(const struct draw *draw, uint32_t patch, uint32_t place) {
  return word_at(draw->factors,
                 (size_t)draw_patch_index(patch) * draw->parameters[SN_A6XX_FACTOR_WORDS] + place);
}

uint8_t *draw_patch_memory(const struct draw *draw, uint64_t address, uint32_t size, bool writes) {
  bool is_factor = address >= FACTOR_ADDRESS;
  struct wave_bytes bytes = is_factor ? draw->factors : draw->patches;
  uint64_t offset = address - (is_factor ? FACTOR_ADDRESS : PATCH_ADDRESS);
  bool allowed = !writes || draw->workload->stage == STAGE_TESS_CONTROL;
  return allowed && offset < bytes.size && size <= bytes.size - offset ? bytes.data + offset : NULL;
}

// ---- Inputs ----

static uint32_t input_word(const struct draw *draw, const struct sn_a6xx_input *input,
                           uint32_t primitive, uint32_t vertex) {
  const struct primitives *primitives = &draw->workload->primitives;
  struct output_record *record = (void *)(draw->workload->memories[primitives->memory].data +
                                          primitive_record(primitives, primitive, vertex));
  return *word_in_record(record, input->location, input->component);
}

static bool check_inputs(const struct draw *draw, struct error *error) {
  bool has_patch = draw->workload->stage == STAGE_TESS_EVALUATION;
  FOR_EACH_ROW (sn_a6xx_input, input, draw->program, SN_A6XX_INPUTS) {
    uint32_t place = slot_of(input->location, input->component);
    bool known = place != NO_SLOT;
    if (has_patch && is_per_patch(input->location)) {
      place = 4 * (input->location - SN_A6XX_PER_PATCH) + input->component;
      known = true;
    } else if (has_patch && !known) {
      place = level_of(input->location, input->component);
      known = place != NUM_LEVELS;
    }
    if (!known || input->place != place)
      return FAIL_WITH(error, "input %u.%u cannot lie in place %u", input->location,
                       input->component, input->place);
  }
  return true;
}

// Fills the link map from `start` on, and returns the end. The stage before also has one slot that
// is not read, and all the locations between two that are, since they may be of one variable.
static uint32_t map_slots(struct draw *draw, uint32_t start, uint32_t slot_size) {
  uint64_t listed = 0;
  FOR_EACH_ROW (sn_a6xx_input, input, draw->program, SN_A6XX_INPUTS)
    listed |= UINT64_C(1) << slot_of(input->location, input->component);
  uint32_t locations = (uint32_t)listed;
  uint32_t next = start + slot_size;
  for (uint32_t slot = 0; slot < SN_A6XX_SLOT_COUNT; slot++) {
    bool between = slot < MAX_LOCATIONS && locations >> slot && locations << (31 - slot);
    bool is_listed = listed >> slot & 1;
    draw->parameters[SN_A6XX_LINK_MAP + slot] = is_listed ? next : GARBAGE;
    next += is_listed || between ? slot_size : 0;
  }
  return next;
}

// A read past a patch's last vertex is only an undefined value, so there is room for it.
static void fill_local_memory(struct draw *draw) {
  const struct primitives *primitives = &draw->workload->primitives;
  uint32_t vertex_bytes = map_slots(draw, 0, SLOT_BYTES);
  draw->parameters[SN_A6XX_INPUT_VERTEX_BYTES] = vertex_bytes;
  draw->parameters[SN_A6XX_INPUT_PRIMITIVE_BYTES] = vertex_bytes * primitives->vertices;
  size_t vertices = (size_t)draw_local_primitive(primitives->count) * primitives->vertices;
  draw->local = garbage_words((vertices + MAX_PATCH_VERTICES) * vertex_bytes / 4);
  FOR_EACH_ROW (sn_a6xx_input, input, draw->program, SN_A6XX_INPUTS) {
    uint32_t place = draw->parameters[SN_A6XX_LINK_MAP + input->place] / 4 + input->component % 4;
    for (uint32_t i = 0; i < primitives->count; i++) {
      for (uint32_t v = 0; v < primitives->vertices; v++) {
        size_t vertex = (size_t)draw_local_primitive(i) * primitives->vertices + v;
        *word_at(draw->local, vertex * vertex_bytes / 4 + place) = input_word(draw, input, i, v);
      }
    }
  }
}

static void create_patch_buffers(struct draw *draw, uint32_t patch_words) {
  const struct primitives *primitives = &draw->workload->primitives;
  uint32_t *parameters = draw->parameters;
  uint32_t next = 1;
  for (uint32_t level = 0; level < NUM_LEVELS; level++) {
    bool used = level < 4 ? level < domain_outer_levels(primitives->domain)
                          : level - 4 < domain_inner_levels(primitives->domain);
    parameters[SN_A6XX_LEVEL_PLACES + level] = used ? next++ : 0;
  }
  parameters[SN_A6XX_FACTOR_WORDS] = next;
  parameters[SN_A6XX_PATCH_WORDS] = patch_words;
  parameters[SN_A6XX_PATCH_VERTICES] = primitives->vertices;
  memcpy(&parameters[SN_A6XX_PATCH_BASE], &(uint64_t){PATCH_ADDRESS}, sizeof(uint64_t));
  memcpy(&parameters[SN_A6XX_FACTOR_BASE], &(uint64_t){FACTOR_ADDRESS}, sizeof(uint64_t));
  size_t patches = draw_patch_index(primitives->count);
  draw->patches = garbage_words(patches * patch_words + (size_t)4 * MAX_PATCH_VERTICES);
  draw->factors = garbage_words(patches * next);
}

static void fill_patch(struct draw *draw, uint32_t patch) {
  uint32_t vertices = draw->workload->primitives.vertices;
  FOR_EACH_ROW (sn_a6xx_input, input, draw->program, SN_A6XX_INPUTS) {
    if (is_per_patch(input->location)) {
      *patch_word(draw, patch, input->place) = input_word(draw, input, patch, vertices);
    } else if (level_of(input->location, input->component) != NUM_LEVELS) {
      *factor_word(draw, patch, draw->parameters[SN_A6XX_LEVEL_PLACES + input->place]) =
          input_word(draw, input, patch, vertices);
    } else {
      uint32_t place = draw->parameters[SN_A6XX_LINK_MAP + input->place] + input->component % 4;
      for (uint32_t v = 0; v < vertices; v++)
        *patch_word(draw, patch, place + 4 * v) = input_word(draw, input, patch, v);
    }
  }
  *factor_word(draw, patch, 0) = draw->workload->primitives.first_id + patch;
}

static void fill_patches(struct draw *draw) {
  const struct primitives *primitives = &draw->workload->primitives;
  uint32_t start = 0;
  FOR_EACH_ROW (sn_a6xx_input, input, draw->program, SN_A6XX_INPUTS)
    if (is_per_patch(input->location) && input->place >= start)
      start = input->place / 4 * 4 + 4;
  create_patch_buffers(draw, map_slots(draw, start, 4 * primitives->vertices));
  for (uint32_t patch = 0; patch < primitives->count; patch++)
    fill_patch(draw, patch);
}

// ---- Outputs ----

// The next stage sees one word of the link map for a slot, and relies on the slots' order.
// `unit` is the size of a component in a place, and `vertices` how many of them a slot holds.
static bool check_slot(const struct draw *draw, const struct sn_a6xx_output *output, uint32_t unit,
                       uint32_t vertices) {
  uint32_t slot = slot_of(output->location, output->component);
  int64_t size = (int64_t)4 * unit * vertices;
  int64_t start = (int64_t)output->reg - (int64_t)(output->component % 4 * unit);
  if (slot == NO_SLOT || start < 0 || start % unit ||
      start + size > (int64_t)draw->program->primitive.output_words * unit)
    return false;
  FOR_EACH_ROW (sn_a6xx_output, other, draw->program, SN_A6XX_OUTPUTS) {
    uint32_t other_slot = slot_of(other->location, other->component);
    int64_t other_start = (int64_t)other->reg - (int64_t)(other->component % 4 * unit);
    if (other_slot == slot ? other_start != start : other_slot < slot && other_start + size > start)
      return false;
  }
  return true;
}

static bool check_output(const struct draw *draw, const struct sn_a6xx_output *output) {
  if (draw->workload->stage != STAGE_TESS_CONTROL)
    return check_slot(draw, output, sizeof(uint32_t), 1);
  if (is_per_patch(output->location))
    return output->reg == 4 * (output->location - SN_A6XX_PER_PATCH) + output->component &&
           output->reg < draw->program->primitive.output_words;
  uint32_t level = level_of(output->location, output->component);
  return level != NUM_LEVELS ? output->reg == level
                             : check_slot(draw, output, 1, draw->workload->primitives.invocations);
}

static bool check_outputs(const struct draw *draw, struct error *error) {
  FOR_EACH_ROW (sn_a6xx_output, output, draw->program, SN_A6XX_OUTPUTS)
    if (!check_output(draw, output))
      return FAIL_WITH(error, "output %u.%u cannot lie in place %u", output->location,
                       output->component, output->reg);
  return true;
}

bool draw_collect_patch(struct draw *draw, uint32_t patch) {
  const struct primitives *primitives = &draw->workload->primitives;
  struct output_record *records =
      outcome_record(draw->outcome, (size_t)patch * (primitives->invocations + 1));
  struct output_record *own = &records[primitives->invocations];
  FOR_EACH_ROW (sn_a6xx_output, output, draw->program, SN_A6XX_OUTPUTS) {
    uint32_t *word = word_in_record(own, output->location, output->component);
    if (is_per_patch(output->location))
      *word = *patch_word(draw, patch, output->reg);
    else if (level_of(output->location, output->component) != NUM_LEVELS)
      *word = *factor_word(draw, patch, draw->parameters[SN_A6XX_LEVEL_PLACES + output->reg]);
    else
      for (uint32_t v = 0; v < primitives->invocations; v++)
        *word_in_record(&records[v], output->location, output->component) =
            *patch_word(draw, patch, output->reg + 4 * v);
  }
  return *factor_word(draw, patch, 0) == primitives->first_id + patch ||
         OUTCOME_STOP(draw->outcome, RUN_FAILED, "the factors of patch %u do not start with its id",
                      patch);
}

// The wave's lanes are the vertices of triangles, so they follow one another in local memory.
uint32_t draw_chained_word(const struct draw *draw, const struct sn_a6xx_output *output,
                           uint32_t lane) {
  size_t vertex = (size_t)draw_local_primitive(0) * CHAINED_VERTICES + lane;
  return *word_at(draw->local, vertex * draw->program->primitive.output_words + output->reg / 4);
}

void draw_clear_local(struct draw *draw) {
  for (size_t i = 0; i < draw->local.size / sizeof(uint32_t); i++)
    *word_at(draw->local, i) = GARBAGE;
}

// ---- Both ----

bool draw_link(struct draw *draw, struct error *error) {
  enum stage stage = draw->workload->stage;
  uint32_t output_words = draw->program->primitive.output_words;
  if (stage_takes_primitives(stage) && !check_inputs(draw, error))
    return false;
  if ((stage == STAGE_TESS_CONTROL || program_chains(draw->program)) && !check_outputs(draw, error))
    return false;
  if (stage == STAGE_TESS_CONTROL || stage == STAGE_GEOMETRY)
    fill_local_memory(draw);
  if (stage == STAGE_TESS_CONTROL)
    create_patch_buffers(draw, output_words);
  if (stage == STAGE_TESS_EVALUATION)
    fill_patches(draw);
  if (program_chains(draw->program)) {
    draw->parameters[SN_A6XX_OUTPUT_PRIMITIVE_BYTES] = CHAINED_VERTICES * 4 * output_words;
    size_t vertices = draw_local_primitive(0) * CHAINED_VERTICES + draw->program->wave_size;
    draw->local = garbage_words(vertices * output_words);
  }
  return true;
}
