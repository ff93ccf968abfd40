// Checks a file of compiler/a6xx/binary.h as a careful driver would, before anything trusts it.
#include "bench/check/a6xx/draw.h"

enum {
  MAX_FULL_REGISTERS = 48,
  MAX_SHARED_BYTES = 32 * 1024,
  MAX_INVOCATIONS = 1024,
  MAX_PREFETCHES = 4,
  MAX_GEOMETRY_INVOCATIONS = 32,
  MAX_GEOMETRY_VERTICES = 256,
  MAX_RECORD_WORDS = 1 << 14,
};

static const size_t row_sizes[SN_A6XX_SECTION_COUNT] = {
    [SN_A6XX_CODE] = sizeof(uint64_t),
    [SN_A6XX_NAME] = 1,
    [SN_A6XX_BINDINGS] = sizeof(struct sn_a6xx_binding),
    [SN_A6XX_CONSTANTS] = sizeof(struct sn_a6xx_constants),
    [SN_A6XX_DATA] = sizeof(uint32_t),
    [SN_A6XX_SYSTEM_VALUES] = sizeof(struct sn_a6xx_system_value),
    [SN_A6XX_INPUTS] = sizeof(struct sn_a6xx_input),
    [SN_A6XX_OUTPUTS] = sizeof(struct sn_a6xx_output),
    [SN_A6XX_PREFETCHES] = sizeof(struct sn_a6xx_prefetch),
};

const struct container a6xx_container = {
    .target = "a6xx",
    .magic = SN_A6XX_MAGIC,
    .version = SN_A6XX_VERSION,
    .file_header = sizeof(struct sn_a6xx_file),
    .program_header = sizeof(struct sn_a6xx_program),
    .section_table = offsetof(struct sn_a6xx_program, sections),
    .num_sections = SN_A6XX_SECTION_COUNT,
    .name_section = SN_A6XX_NAME,
    .row_sizes = row_sizes,
};

static bool check_limits(const struct sn_a6xx_program *program, struct error *error) {
  if (program->wave_size != 64 && program->wave_size != 128)
    return FAIL_WITH(error, "a wave cannot have %u lanes", program->wave_size);
  if (program->full_registers > MAX_FULL_REGISTERS)
    return FAIL_WITH(error, "the footprint of %u registers is too large", program->full_registers);
  if (program->constant_vec4s > WAVE_CONSTANT_WORDS / 4)
    return FAIL_WITH(error, "the constant file cannot hold %u vectors", program->constant_vec4s);
  if (program->shared_bytes > MAX_SHARED_BYTES)
    return FAIL_WITH(error, "there are not %u bytes of shared memory", program->shared_bytes);
  if (program->sections[SN_A6XX_PREFETCHES].count >
      (program->stage == MODEL_FRAGMENT ? MAX_PREFETCHES : 0))
    return FAIL_WITH(error, "the program has too many prefetches for its stage");
  return program->stage != MODEL_COMPUTE ||
         check_workgroup_size(program->workgroup_size, MAX_INVOCATIONS, error);
}

static bool has_control_header(const struct sn_a6xx_program *program) {
  return program->stage == MODEL_CONTROL || program->flags & SN_A6XX_CHAINS_TO_CONTROL;
}

static bool has_geometry_header(const struct sn_a6xx_program *program) {
  return program->stage == MODEL_GEOMETRY || program->flags & SN_A6XX_CHAINS_TO_GEOMETRY;
}

static bool check_primitive(const struct sn_a6xx_program *program, struct error *error) {
  uint32_t stage = program->stage;
  if ((program->flags & SN_A6XX_CHAINS_TO_CONTROL &&
       (stage != MODEL_VERTEX || has_geometry_header(program))) ||
      (program->flags & SN_A6XX_CHAINS_TO_GEOMETRY && stage != MODEL_VERTEX &&
       stage != MODEL_EVALUATION))
    return FAIL_WITH(error, "this stage cannot chain to that one");
  if (!program_chains(program) && (stage < MODEL_CONTROL || stage > MODEL_GEOMETRY))
    return true;
  struct sn_a6xx_primitive shape = program->primitive;
  if (program->wave_size != 64)
    return FAIL_WITH(error, "this stage has waves of 64 lanes");
  return (shape.invocations <= MAX_GEOMETRY_INVOCATIONS && shape.output_words <= MAX_RECORD_WORDS &&
          shape.output_vertices <=
              (stage == MODEL_GEOMETRY ? MAX_GEOMETRY_VERTICES : MAX_PATCH_VERTICES)) ||
         FAIL_WITH(error, "a primitive has too many invocations, vertices or outputs");
}

static bool has_system_value(const struct sn_a6xx_program *program, uint32_t kind) {
  bool evaluates = program->stage == MODEL_EVALUATION;
  switch (kind) {
  case SN_A6XX_CONTROL_HEADER:
    return has_control_header(program);
  case SN_A6XX_GEOMETRY_HEADER:
    return has_geometry_header(program);
  case SN_A6XX_PATCH_INDEX:
    return evaluates || has_control_header(program);
  case SN_A6XX_PRIMITIVE_ID:
    return evaluates || has_control_header(program) || has_geometry_header(program);
  case SN_A6XX_TESS_COORD:
    return evaluates;
  default:
    return program->stage == (kind <= SN_A6XX_VIEW_ID        ? MODEL_VERTEX
                              : kind <= SN_A6XX_WORKGROUP_ID ? MODEL_COMPUTE
                                                             : MODEL_FRAGMENT);
  }
}

// The shader that is chained to gets nothing anew, so both must expect these in the same registers.
static bool check_header_registers(const struct sn_a6xx_program *program, struct error *error) {
  static const uint32_t control[] = {SN_A6XX_CONTROL_HEADER, SN_A6XX_PATCH_INDEX,
                                     SN_A6XX_PRIMITIVE_ID};
  static const uint32_t geometry[] = {SN_A6XX_GEOMETRY_HEADER, SN_A6XX_PRIMITIVE_ID};
  const uint32_t *kinds = has_control_header(program) ? control : geometry;
  size_t count = has_control_header(program)    ? COUNT_OF(control)
                 : has_geometry_header(program) ? COUNT_OF(geometry)
                                                : 0;
  for (uint32_t reg = 0; reg < count; reg++) {
    bool found = false;
    FOR_EACH_ROW (sn_a6xx_system_value, value, program, SN_A6XX_SYSTEM_VALUES)
      found |= value->kind == kinds[reg] && value->reg == reg;
    if (!found)
      return FAIL_WITH(error, "system value %u must lie in r0.%c", kinds[reg], "xyz"[reg]);
  }
  return true;
}

static bool is_place(const struct sn_a6xx_program *program, uint32_t location, uint32_t component) {
  if (location >= SN_A6XX_BUILT_IN)
    return true;
  bool has_patches = program->stage == MODEL_CONTROL || program->stage == MODEL_EVALUATION;
  return (location & ~(has_patches ? SN_A6XX_PER_PATCH : 0U)) < MAX_LOCATIONS && component < 4;
}

static bool check_tables(const struct sn_a6xx_program *program, struct error *error) {
  FOR_EACH_ROW (sn_a6xx_binding, binding, program, SN_A6XX_BINDINGS)
    if (binding->base >= NUM_BASES)
      return FAIL_WITH(error, "there is no hardware set %u", binding->base);
  FOR_EACH_ROW (sn_a6xx_constants, range, program, SN_A6XX_CONSTANTS)
    if ((uint64_t)range->first_word + range->num_words > 4 * (uint64_t)program->constant_vec4s ||
        range->source > SN_A6XX_FROM_DRIVER || range->offset % 4)
      return FAIL_WITH(error, "the constants from word %u have no source, or lie past c%u",
                       range->first_word, program->constant_vec4s);
  FOR_EACH_ROW (sn_a6xx_system_value, value, program, SN_A6XX_SYSTEM_VALUES)
    if (value->kind >= SN_A6XX_SYSTEM_VALUE_COUNT || !has_system_value(program, value->kind))
      return FAIL_WITH(error, "this stage has no system value %u", value->kind);
  FOR_EACH_ROW (sn_a6xx_input, input, program, SN_A6XX_INPUTS)
    if (!is_place(program, input->location, input->component))
      return FAIL_WITH(error, "there is no input %u.%u", input->location, input->component);
  FOR_EACH_ROW (sn_a6xx_output, output, program, SN_A6XX_OUTPUTS)
    if (!is_place(program, output->location, output->component))
      return FAIL_WITH(error, "there is no output %u.%u", output->location, output->component);
  return true;
}

const struct sn_a6xx_program *a6xx_find_program(const void *binary, size_t size, enum stage stage,
                                                const char *entry, struct error *error) {
  const struct sn_a6xx_file *file = binary;
  if (!container_check_header(&a6xx_container, file, size, error))
    return NULL;
  const struct sn_a6xx_program *found = NULL;
  const struct sn_a6xx_program *program = (const void *)(file + 1);
  size_t room = size - sizeof *file;
  for (uint32_t i = 0; i < file->num_programs; i++) {
    if (!container_check_program(&a6xx_container, program, room, error) ||
        !check_limits(program, error) || !check_primitive(program, error) ||
        !check_tables(program, error) || !check_header_registers(program, error))
      return NULL;
    if (program->stage == stage_model(stage) &&
        !strcmp(sn_a6xx_section(program, SN_A6XX_NAME), entry))
      found = program;
    room -= program->bytes;
    program = sn_a6xx_next_program(program);
  }
  if (!found)
    error_format(error, "the binary has no entry point \"%s\" of that stage", entry);
  return found;
}
