// The driver's side of the emulator, through its hooks and with no code: what a program that is
// wrong would meet, and what v3dv's programs do not reach.
#include "bench/check/v3d/tile.h"
#include "tools/testing/test.h"

enum { FORMAT_RGBA8 = 4, BUFFER_BYTES = 24 };
static const uint64_t NOP = 0x3c003186bb800000;
static const uint64_t THREAD_SWITCH = 0x3c203186bb800000;

// ---- Files ----

struct binary {
  struct sn_v3d_file file;
  struct sn_v3d_program program;
  struct sections {
    uint64_t code[4];
    char name[8];
    struct sn_v3d_uniform uniforms[6];
    struct sn_v3d_binding bindings[3];
    struct sn_v3d_port ports[2];
  } sections;
};

#define OFFSET_OF(field) (sizeof(struct sn_v3d_program) + offsetof(struct sections, field))

enum { STORAGE, UNIFORM, UNBOUND, IMAGE, SCRATCH, STRIDE }; // the uniforms

static struct binary make_binary(void) {
  return (struct binary){
      {SN_V3D_MAGIC, SN_V3D_VERSION, .num_entry_points = 1},
      {.bytes = sizeof(struct binary) - sizeof(struct sn_v3d_file),
       .stage = MODEL_COMPUTE,
       .flags = SN_V3D_SINGLE_SEGMENT | SN_V3D_WRITES_MEMORY,
       .threads = 4,
       .scratch_bytes = 64,
       .workgroup_size = {1, 1, 1},
       .sections = {[SN_V3D_CODE] = {OFFSET_OF(code), 4},
                    [SN_V3D_NAME] = {OFFSET_OF(name), sizeof "main"},
                    [SN_V3D_UNIFORMS] = {OFFSET_OF(uniforms), 6},
                    [SN_V3D_BINDINGS] = {OFFSET_OF(bindings), 3},
                    [SN_V3D_INPUTS] = {OFFSET_OF(ports), 0}}},
      {.code = {NOP, THREAD_SWITCH, NOP, NOP},
       .name = "main",
       .uniforms = {[STORAGE] = {SN_V3D_BUFFER_ADDRESS, .binding = 0},
                    [UNIFORM] = {SN_V3D_BUFFER_ADDRESS, .binding = 1},
                    [UNBOUND] = {SN_V3D_BUFFER_ADDRESS, .binding = 0, .element = 1},
                    [IMAGE] = {SN_V3D_TEXTURE_STATE, .binding = 2},
                    [SCRATCH] = {.kind = SN_V3D_SCRATCH_ADDRESS},
                    [STRIDE] = {.kind = SN_V3D_SCRATCH_STRIDE}},
       .bindings = {{0, 0, DESCRIPTOR_STORAGE_BUFFER, 2},
                    {0, 1, DESCRIPTOR_UNIFORM_BUFFER, 1},
                    {0, 2, DESCRIPTOR_STORAGE_TEXEL_BUFFER, 1}}}};
}

static const char *refusal(const struct binary *binary, size_t size) {
  struct error error;
  return v3d_find_program(binary, size, STAGE_COMPUTE, "main", &error)
             ? ""
             : test_format("%s", error.text);
}

#define CHECK_REFUSED(change, cause)                                                               \
  do {                                                                                             \
    struct binary binary = make_binary();                                                          \
    binary.change;                                                                                 \
    CHECK_CONTAINS(refusal(&binary, sizeof binary), cause);                                        \
  } while (0)

TEST(a_file_that_is_cut_short_is_refused) {
  struct binary binary = make_binary();
  CHECK_STR(refusal(&binary, sizeof binary), "");
  for (size_t size = 0; size < sizeof binary; size++)
    CHECK(*refusal(&binary, size));
}

TEST(a_file_that_no_driver_could_load_is_refused) {
  CHECK_REFUSED(file.version++, "version");
  CHECK_REFUSED(file.num_entry_points++, "does not fit the file");
  CHECK_REFUSED(program.sections[SN_V3D_UNIFORMS].count = UINT32_MAX, "section 2");
  CHECK_REFUSED(program.sections[SN_V3D_NAME].count--, "name has no end");
  CHECK_REFUSED(program.threads = 3, "3 threads");
  CHECK_REFUSED(program.workgroup_size[1] = 257, "1 to 256 invocations");
  CHECK_REFUSED(program.shared_bytes = 1 << 30, "shared memory");
  CHECK_REFUSED(program.flags |= SN_V3D_IS_COORDINATE, "coordinate variant");
  CHECK_REFUSED(program.stage = MODEL_VERTEX, "position words");
  CHECK_REFUSED(program.sections[SN_V3D_INPUTS].count = 1, "compute inputs");
}

TEST(an_attribute_is_fetched_from_its_first_component_on) {
  struct binary binary = make_binary();
  binary.program.stage = MODEL_VERTEX;
  binary.program.sections[SN_V3D_INPUTS].count = 2;
  binary.sections.ports[1].component = 2;
  CHECK_CONTAINS(refusal(&binary, sizeof binary), "0.2 there among the vertex inputs");
}

// ---- Memory and images ----

// All three descriptors are the first bytes of one larger memory.
struct rig {
  struct binary binary;
  struct workload workload;
  struct outcome outcome;
  struct job job;
};

static void rig_open(struct rig *rig) {
  rig->binary = make_binary();
  workload_init(&rig->workload, STAGE_COMPUTE, "main");
  uint32_t memory = workload_add_memory(&rig->workload, 64);
  FOR_EACH_ROW (sn_v3d_binding, binding, &rig->binary.program, SN_V3D_BINDINGS)
    WORKLOAD_ADD(&rig->workload, descriptors) = (struct descriptor){
        0, binding->binding, 0, binding->kind, {memory, 0, BUFFER_BYTES}, .format = FORMAT_RGBA8};
  outcome_init(&rig->outcome, &rig->workload);
  if (!job_open(&rig->job, &rig->binary.program, &rig->workload, &rig->outcome))
    FAIL("%s", rig->outcome.reason.text);
}

static void rig_close(struct rig *rig) {
  job_close(&rig->job);
  outcome_free(&rig->outcome);
  workload_free(&rig->workload);
}

static const char *access_error(struct rig *rig, uint32_t uniform, uint32_t offset, bool writes) {
  struct qpu_bytes bytes;
  struct error error;
  return job_access(&rig->job, rig->job.uniforms[uniform] + offset, 4, writes, &bytes, &error)
             ? ""
             : test_format("%s", error.text);
}

TEST(a_buffer_ends_where_its_range_does) {
  struct rig rig;
  rig_open(&rig);
  CHECK_STR(access_error(&rig, STORAGE, BUFFER_BYTES - 4, true), "");
  CHECK_CONTAINS(access_error(&rig, STORAGE, BUFFER_BYTES, true), "outside bytes 0 to 24");
  CHECK_CONTAINS(access_error(&rig, STORAGE, 32, false), "outside bytes 0 to 24");
  CHECK_CONTAINS(access_error(&rig, STORAGE, -4U, false), "lies in no buffer");
  CHECK_CONTAINS(access_error(&rig, UNIFORM, 0, true), "can only be read");
  CHECK_CONTAINS(access_error(&rig, UNBOUND, 0, false), "nothing is bound as buffer 0.0[1]");
  struct qpu_bytes bytes;
  struct error error;
  CHECK(job_access(&rig.job, rig.job.uniforms[UNIFORM] + 16, 16, false, &bytes, &error));
  CHECK(!bytes.undefined[7] && bytes.undefined[8]);
  rig_close(&rig);
}

TEST(a_thread_reaches_only_its_own_scratch_memory) {
  struct rig rig;
  rig_open(&rig);
  struct thread thread = {.qpu = qpu_create(rig.job.code)};
  job_start_thread(&rig.job, &thread, &(struct qpu_launch){.lanes = 1});
  qpu_free(thread.qpu);
  uint32_t start = thread.index * rig.job.uniforms[STRIDE];
  CHECK_STR(access_error(&rig, SCRATCH, start + 60, true), "");
  CHECK_CONTAINS(access_error(&rig, SCRATCH, start + 64, false), "of scratch memory");
  CHECK_CONTAINS(access_error(&rig, SCRATCH, 0, true), "of scratch memory");
  CHECK_STR(access_error(&rig, SCRATCH, 12, false), ""); // the spare vector
  CHECK_CONTAINS(access_error(&rig, SCRATCH, 16, false), "of scratch memory");
  rig_close(&rig);
}

static const char *lookup_error(struct rig *rig, struct qpu_lookup *lookup) {
  struct error error;
  return job_lookup(&rig->job, lookup, &error) ? "" : test_format("%s", error.text);
}

TEST(an_image_store_is_raw_and_a_load_converts) {
  struct rig rig;
  rig_open(&rig);
  struct qpu_lookup lookup = {.kind = QPU_TMUSF,
                              .config = {rig.job.uniforms[IMAGE], 0, QPU_TMU_REGULAR << 20},
                              .parameters[QPU_S].lane = {2},
                              .num_data = 2,
                              .data[0].lane = {0xff00ff00},
                              .lanes = 1};
  CHECK_CONTAINS(lookup_error(&rig, &lookup), "2 words to a texel of 4 bytes");
  lookup.num_data = 1;
  CHECK_STR(lookup_error(&rig, &lookup), "");
  CHECK_EQ(rig.outcome.results[0].data[9], 0xff);
  lookup.num_data = 0;
  lookup.config[0] |= 3;
  CHECK_STR(lookup_error(&rig, &lookup), "");
  CHECK_EQ(lookup.result[1].lane[0], 0x3c000000);
  lookup.config[1] = 1;
  CHECK_STR(lookup_error(&rig, &lookup), "");
  CHECK_EQ(lookup.result[1].lane[0], bits_of(1));
  lookup.kind = QPU_TMUS;
  CHECK_CONTAINS(lookup_error(&rig, &lookup), "no sampler state");
  lookup.config[0] = rig.job.uniforms[STORAGE];
  CHECK_CONTAINS(lookup_error(&rig, &lookup), "no texture state");
  rig_close(&rig);
}

// ---- The tile buffer ----

// A `config` of 0 stands for a write of tlb.
static const char *write_error(struct tile *tile, uint32_t config, uint32_t word) {
  struct error error;
  return tile_write(tile, config ? &config : NULL, 1, &(struct qpu_vector){.lane = {word}}, &error)
             ? ""
             : test_format("%s", error.text);
}

TEST(one_word_configures_a_depth_and_then_colours) {
  struct tile tile;
  tile_start(&tile);
  CHECK_STR(write_error(&tile, 0xffec348c, bits_of(2)), "");
  CHECK_STR(write_error(&tile, 0, 77), "");
  CHECK_STR(write_error(&tile, 0, 0x3c004000), "");
  CHECK_STR(write_error(&tile, 0, 0x3c004000), "");
  struct output_record record = {0};
  tile_read(&tile, 0, &record);
  CHECK_EQ(record.depth, bits_of(1));
  CHECK_EQ(record.locations[1][0], 77);
  CHECK_EQ(record.locations[1][1], QPU_UNDEFINED_WORD);
  CHECK_EQ(record.locations[2][0], bits_of(1));
  CHECK_EQ(record.locations[0][0], bits_of(2));
  CHECK_CONTAINS(write_error(&tile, 0xffffff84, 0), "in the middle of a colour");
  CHECK_STR(write_error(&tile, 0, 0), "");
  CHECK_CONTAINS(write_error(&tile, 0, 0), "render target 0 twice");
  CHECK_CONTAINS(write_error(&tile, 0xffffff84, 0), "before any colour");
  CHECK_CONTAINS(write_error(&tile, 0xffffff1c, 0), "no render target 4");
}
