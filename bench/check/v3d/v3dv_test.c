// Runs v3dv/, which Mesa's v3dv compiled from our shaders, on the emulator, against the
// interpreter. v3dv's code works on silicon, so a failure here is a fault of the emulator.
#include <stdlib.h>

#include "bench/check/emulator/stored.h"
#include "bench/check/v3d/job.h"
#include "tools/testing/test.h"

#define MODULES "bench/check/v3d/"
#define STORED MODULES "v3dv/"

enum { LEAST_SHADERS = 35 };

static void append_program(struct bytes *binary, const json_t *stored) {
  static const char *const keys[SN_V3D_SECTION_COUNT] = {[SN_V3D_CODE] = "code",
                                                         [SN_V3D_UNIFORMS] = "uniforms",
                                                         [SN_V3D_BINDINGS] = "bindings",
                                                         [SN_V3D_INPUTS] = "inputs",
                                                         [SN_V3D_OUTPUTS] = "outputs"};
  struct sn_v3d_program program = {.stage = (uint32_t)get_integer(stored, "stage"),
                                   .flags = (uint32_t)get_integer(stored, "flags"),
                                   .threads = (uint32_t)get_integer(stored, "threads"),
                                   .shared_bytes = (uint32_t)get_integer(stored, "shared_bytes"),
                                   .scratch_bytes = (uint32_t)get_integer(stored, "scratch_bytes")};
  stored_workgroup_size(stored, program.workgroup_size);
  stored_append_program(binary, &v3d_container, &program, keys, stored);
}

// `edit`, unless it is null, changes the entry point's first program. The error is empty if the
// results agree.
static struct error verdict(const char *name, void (*edit)(struct sn_v3d_program *)) {
  struct error error = {0};
  json_t *stored =
      json_load_document(test_format(STORED "%s.json", name), "sinter-v3d-program", 1, &error);
  if (!stored)
    return error;
  struct sn_v3d_file file = {SN_V3D_MAGIC, SN_V3D_VERSION, .num_entry_points = 1};
  struct bytes binary = {0};
  bytes_append(&binary, &file, sizeof file);
  FOR_EACH (program, json_object_get(stored, "programs"))
    append_program(&binary, program);
  if (edit)
    edit((struct sn_v3d_program *)(void *)(binary.data + sizeof file));
  const char *modules = strstr(name, ".comp") ? STORED_COMPUTE_MODULES : MODULES;
  if (stored_agrees(&v3d_emulator, &binary, test_format("%s%s.spv", modules, name), &error))
    error = (struct error){0};
  bytes_free(&binary);
  json_decref(stored);
  return error;
}

static void check_shader(const void *name) {
  struct error error = verdict(name, NULL);
  CHECK_STR(error.text, "");
}

TEST(v3dvs_code_gives_the_reference_result) {
  const char *const *paths = test_glob(STORED "*.json");
  size_t count = 0;
  for (; paths[count]; count++) {
    const char *file = paths[count] + strlen(STORED);
    const char *name = test_format("%.*s", (int)(strlen(file) - strlen(".json")), file);
    test_case(check_shader, name, "%s", name);
  }
  CHECK(count >= LEAST_SHADERS);
}

// ---- The checks are on ----

#define ROWS(tag, program, section) ((struct tag *)sn_v3d_section(program, section))

static void change_uniforms(struct sn_v3d_program *program, uint32_t kind, uint32_t flipped) {
  for (uint32_t i = 0; i < count_rows(program, SN_V3D_UNIFORMS); i++)
    if (ROWS(sn_v3d_uniform, program, SN_V3D_UNIFORMS)[i].kind == kind)
      ROWS(sn_v3d_uniform, program, SN_V3D_UNIFORMS)[i].data ^= flipped;
}

static void swap_viewport_scales(struct sn_v3d_program *program) {
  for (uint32_t i = 0; i < count_rows(program, SN_V3D_UNIFORMS); i++) {
    struct sn_v3d_uniform *uniform = &ROWS(sn_v3d_uniform, program, SN_V3D_UNIFORMS)[i];
    uniform->data ^= uniform->kind == SN_V3D_VIEWPORT_SCALE && uniform->data < 2;
  }
}

static void move_the_coordinate_variants_matrix(struct sn_v3d_program *program) {
  change_uniforms((struct sn_v3d_program *)sn_v3d_next_program(program), SN_V3D_BUFFER_ADDRESS, 16);
}

static void move_buffers_far(struct sn_v3d_program *program) {
  change_uniforms(program, SN_V3D_BUFFER_ADDRESS, 1 << 12);
}

static void flip_the_result_size(struct sn_v3d_program *program) {
  change_uniforms(program, SN_V3D_SAMPLER_STATE, 1);
}

static void drop_the_last_input(struct sn_v3d_program *program) {
  program->sections[SN_V3D_INPUTS].count--;
}

static void drop_the_last_output(struct sn_v3d_program *program) {
  program->sections[SN_V3D_OUTPUTS].count--;
}

static void flip_perspective(struct sn_v3d_program *program) {
  ROWS(sn_v3d_port, program, SN_V3D_INPUTS)->flags ^= SN_V3D_NO_PERSPECTIVE;
}

static void hide_the_discard(struct sn_v3d_program *program) {
  program->flags &= ~(uint32_t)SN_V3D_KILLS;
}

static void hide_the_depth(struct sn_v3d_program *program) {
  program->flags &= ~(uint32_t)SN_V3D_WRITES_Z;
}

static void hide_the_stores(struct sn_v3d_program *program) {
  program->flags &= ~(uint32_t)SN_V3D_WRITES_MEMORY;
}

// It becomes a nop: only the two muxes differ.
static void drop_each_tmuwt(struct sn_v3d_program *program) {
  uint64_t *code = (uint64_t *)sn_v3d_section(program, SN_V3D_CODE);
  for (uint32_t i = 0; i < count_rows(program, SN_V3D_CODE); i++)
    if ((code[i] & 0xff03f000) == 0xbb015000)
      code[i] ^= 0x15000;
}

static void start_past_the_last_switch(struct sn_v3d_program *program) {
  program->flags |= SN_V3D_SINGLE_SEGMENT;
}

static void run_four_threads(struct sn_v3d_program *program) {
  program->threads = 4;
}

static const struct fault {
  const char *shader;
  void (*plant)(struct sn_v3d_program *);
  const char *error;
} faults[] = {
    {"shared_scan.comp", drop_each_tmuwt, "no tmuwt lies between a store and a barrier"},
    {"atomics.comp", start_past_the_last_switch, "as the thread ends"},
    {"spills.comp", run_four_threads, "beyond the thread's share"},
    {"floats.comp", run_four_threads, "overflows the TMU's input FIFO"},
    {"transform.vert", swap_viewport_scales, "screen word 0"},
    {"transform.vert", move_the_coordinate_variants_matrix, "screen word"},
    {"transform.vert", move_buffers_far, "of buffer 0.0[0], outside bytes"},
    {"transform.vert", drop_the_last_input, "the VPM has no input word"},
    {"transform.vert", drop_the_last_output, "the VPM has no output word"},
    {"interpolation.frag", drop_the_last_input, "it reads more than its"},
    {"interpolation.frag", flip_perspective, "location 0"},
    {"coverage.frag", hide_the_discard, "do not admit its discard"},
    {"coverage.frag", hide_the_depth, "whether it writes a depth"},
    {"lookups.frag", flip_the_result_size, "16-bit results fill only two words"},
    {"storage_images.frag", hide_the_stores, "do not admit its stores"},
};

static void check_fault(const void *data) {
  const struct fault *fault = data;
  struct error error = verdict(fault->shader, fault->plant);
  CHECK_CONTAINS(error.text, fault->error);
}

TEST(a_program_with_a_planted_fault_fails) {
  for (size_t i = 0; i < COUNT_OF(faults); i++)
    test_case(check_fault, &faults[i], "%s", faults[i].error);
}
