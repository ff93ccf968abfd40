// Checks a file of compiler/v3d/binary.h as a careful driver would, before anything trusts it.
#include "bench/check/v3d/job.h"

// Shared and scratch memory are ordinary memory, so only what the emulator allocates limits them.
enum { MAX_PRIVATE_BYTES = 1 << 24, MAX_INVOCATIONS = 256 };

static const size_t row_sizes[SN_V3D_SECTION_COUNT] = {
    [SN_V3D_CODE] = sizeof(uint64_t),
    [SN_V3D_NAME] = 1,
    [SN_V3D_UNIFORMS] = sizeof(struct sn_v3d_uniform),
    [SN_V3D_BINDINGS] = sizeof(struct sn_v3d_binding),
    [SN_V3D_DATA] = sizeof(uint32_t),
    [SN_V3D_INPUTS] = sizeof(struct sn_v3d_port),
    [SN_V3D_OUTPUTS] = sizeof(struct sn_v3d_port),
};

const struct container v3d_container = {
    .target = "v3d",
    .magic = SN_V3D_MAGIC,
    .version = SN_V3D_VERSION,
    .file_header = sizeof(struct sn_v3d_file),
    .program_header = sizeof(struct sn_v3d_program),
    .section_table = offsetof(struct sn_v3d_program, sections),
    .num_sections = SN_V3D_SECTION_COUNT,
    .name_section = SN_V3D_NAME,
    .row_sizes = row_sizes,
};

static bool check_limits(const struct sn_v3d_program *program, struct error *error) {
  bool computes = program->stage == MODEL_COMPUTE;
  if (!computes && program->stage != MODEL_VERTEX && program->stage != MODEL_FRAGMENT)
    return FAIL_WITH(error, "no program can have the execution model %u", program->stage);
  if (program->threads != 2 && program->threads != 4)
    return FAIL_WITH(error, "a QPU cannot run %u threads", program->threads);
  if (program->shared_bytes > (computes ? MAX_PRIVATE_BYTES : 0))
    return FAIL_WITH(error, "there are not %u bytes of shared memory", program->shared_bytes);
  if (program->scratch_bytes > MAX_PRIVATE_BYTES)
    return FAIL_WITH(error, "there are not %u bytes of scratch memory", program->scratch_bytes);
  if ((program->shared_bytes | program->scratch_bytes) % 4)
    return FAIL_WITH(error, "shared and scratch memory must be whole words");
  if (!computes && program->flags & SN_V3D_HAS_BARRIER)
    return FAIL_WITH(error, "only a compute program can have a barrier");
  return !computes || check_workgroup_size(program->workgroup_size, MAX_INVOCATIONS, error);
}

// Checks the program at `*offset`, and moves that past it.
static const struct sn_v3d_program *take_program(const void *binary, size_t size, size_t *offset,
                                                 bool is_coordinate, struct error *error) {
  const struct sn_v3d_program *program = (const void *)((const char *)binary + *offset);
  if (!container_check_program(&v3d_container, program, size - *offset, error) ||
      !check_limits(program, error))
    return NULL;
  if (is_coordinate != (bool)(program->flags & SN_V3D_IS_COORDINATE) ||
      (is_coordinate && program->stage != MODEL_VERTEX)) {
    error_format(error, "a coordinate variant must follow each vertex program, and no other");
    return NULL;
  }
  *offset += program->bytes;
  return v3d_check_ports(program, error) ? program : NULL;
}

const struct sn_v3d_program *v3d_find_program(const void *binary, size_t size, enum stage stage,
                                              const char *entry, struct error *error) {
  const struct sn_v3d_file *file = binary;
  if (!container_check_header(&v3d_container, file, size, error))
    return NULL;
  const struct sn_v3d_program *found = NULL;
  size_t offset = sizeof *file;
  for (uint32_t i = 0; i < file->num_entry_points; i++) {
    const struct sn_v3d_program *program = take_program(binary, size, &offset, false, error);
    if (!program ||
        (program->stage == MODEL_VERTEX && !take_program(binary, size, &offset, true, error)))
      return NULL;
    if (program->stage == stage_model(stage) &&
        !strcmp(sn_v3d_section(program, SN_V3D_NAME), entry))
      found = program;
  }
  if (!found)
    error_format(error, "the binary has no entry point \"%s\" of that stage", entry);
  return found;
}
