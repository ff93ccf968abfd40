// Scripts under an executor that runs no shader: it looks at each workload, and counts the runs in
// the first byte of the first memory if asked to. So these tests need no tool.
#include <string.h>

#include "bench/check/runners.h"
#include "tools/testing/test.h"

#define SHADER "#!amber\nSHADER compute s SPIRV-HEX\n0x03 0x02 23 07\nEND\n"
#define IDLE "PIPELINE compute p\nATTACH s\nEND\nRUN p 1 1 1\n"
#define HEAD SHADER IDLE // eight lines
#define TRUE_EXPECTATION "BUFFER t DATA_TYPE int8 DATA 1 END\nEXPECT t IDX 0 EQ 1\n"

struct probe {
  void (*inspect)(const struct workload *workload, unsigned run);
  bool counts;
  enum run_status status;
  unsigned runs;
  struct error reason;
};

static void pretend(void *user, const void *spirv, size_t size, const struct workload *workload,
                    struct outcome *outcome) {
  struct probe *probe = user;
  CHECK(size == 4 && memcmp(spirv, "\x03\x02\x23\x07", 4) == 0);
  if (probe->inspect)
    probe->inspect(workload, probe->runs);
  probe->runs++;
  outcome_init(outcome, workload);
  if (probe->counts)
    outcome->results[0].data[0]++;
  if (probe->status != RUN_FINISHED)
    (void)OUTCOME_STOP(outcome, probe->status, "it stopped");
}

static enum verdict run_in(const char *folder, const char *script, struct probe *probe) {
  const char *path = test_format("%s/a test.amber", folder);
  test_write_file(path, script, strlen(script));
  return amber_run(path, &(struct executor){probe, pretend}, &probe->reason);
}

static void check_passes_with(const char *script, struct probe *probe) {
  if (run_in(test_temp_dir(), script, probe) != VERDICT_PASS)
    FAIL("%s", probe->reason.text);
}

static void check_passes(const char *script) {
  check_passes_with(script, &(struct probe){0});
}

static void check_ends(const char *script, enum verdict verdict, const char *reason) {
  struct probe probe = {0};
  enum verdict actual = run_in(test_temp_dir(), script, &probe);
  CHECK_CONTAINS(probe.reason.text, reason);
  CHECK_EQ(actual, verdict);
}

// ---- Buffers ----

static const struct layout {
  const char *buffer;
  const char *bytes; // in hexadecimal, four to a group
} layouts[] = {
    {"DATA_TYPE int8 DATA -128 127 255 0x10 END", "807fff10"},
    {"DATA_TYPE uint16 SIZE 2 SERIES_FROM 65535 INC_BY 2", "ffff0100"},
    {"DATA_TYPE int32 SIZE 2 SERIES_FROM 1 INC_BY -3", "01000000 feffffff"},
    {"DATA_TYPE int16 SIZE 2 FILL -2.0", "fefffeff"},
    {"DATA_TYPE uint32 DATA 010 END", "0a000000"},
    {"DATA_TYPE uint64 DATA 18446744073709551614 END", "feffffff ffffffff"},
    {"DATA_TYPE int64 DATA -9223372036854775808 END", "00000000 00000080"},
    {"DATA_TYPE float DATA 1 -.5 0x10 1e1 END", "0000803f 000000bf 00008041 00002041"},
    {"DATA_TYPE float SIZE 2 FILL -0.0", "00000080 00000080"},
    {"DATA_TYPE float SIZE 2 SERIES_FROM 1 INC_BY 0.5", "0000803f 0000c03f"},
    {"DATA_TYPE double DATA 2 END", "00000000 00000040"},
    {"DATA_TYPE float16 DATA 1 -2 65504 1.0009 6e-8 1e6 END", "003c00c0 ff7b003c 0100007c"},
    {"DATA_TYPE vec3<uint8> DATA 1 2 3\n# a comment\n4 5 6\nEND", "01020300 04050600"},
    {"DATA_TYPE mat2x3<int8> SIZE 1 FILL 7", "07070700 07070700"},
    {"DATA_TYPE mat2x2<int8> STD430 DATA 1 2 3 4 END", "01020304"},
    {"DATA_TYPE mat2x2<int32> STD140 DATA 1 2 3 4 END",
     "01000000 02000000 00000000 00000000 03000000 04000000 00000000 00000000"},
    {"DATA_TYPE int32 STD140 DATA 1 2 END", "01000000 02000000"},
    {"DATA_TYPE int32[] STD140 DATA 1 END", "01000000 00000000 00000000 00000000"},
    {"DATA_TYPE vec2<int16>[] DATA 1 2 END", "01000200"},
    {"FORMAT R8G8B8_UNORM DATA 1 2 3 4 5 6 END", "01020304 0506"},
    {"FORMAT R5G6B5_UNORM_PACK16 DATA 0x1234 END", "3412"},
    {"DATA_TYPE uint8 WIDTH 2 HEIGHT 2 FILL 9", "09090909"},
};

static const char *seen_bytes;

static void keep_bytes(const struct workload *workload, unsigned run) {
  (void)run;
  seen_bytes = "";
  for (size_t i = 0; i < workload->memories[0].size; i++)
    seen_bytes = test_format("%s%s%02x", seen_bytes, i && i % 4 == 0 ? " " : "",
                             workload->memories[0].data[i]);
}

#define BIND_B                                                                                     \
  "PIPELINE compute p\nATTACH s\nBIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\n"

TEST(buffers_are_laid_out) {
  for (size_t i = 0; i < COUNT_OF(layouts); i++) {
    check_passes_with(test_format(SHADER "BUFFER b %s\n" BIND_B "RUN p 1 1 1\n" TRUE_EXPECTATION,
                                  layouts[i].buffer),
                      &(struct probe){.inspect = keep_bytes});
    CHECK_STR(seen_bytes, layouts[i].bytes);
  }
}

TEST(files_are_found_beside_the_script) {
  const char *folder = test_temp_dir();
  test_write_file(test_format("%s/my data.bin", folder), "\1\0\2\0", 4);
  test_write_file(test_format("%s/data.txt", folder), "1\r\n2\r\n", 6);
  test_write_file(test_format("%s/module", folder), "\x03\x02\x23\x07", 4);
  struct probe probe = {0};
  CHECK_EQ(run_in(folder,
                  "#!amber\nSHADER compute s SPIRV-BIN FILE module\n" IDLE
                  "BUFFER a DATA_TYPE int16 SIZE 2 FILE BINARY \"my data.bin\"\n"
                  "BUFFER b DATA_TYPE int16 SIZE 2 FILE TEXT data.txt\n"
                  "EXPECT a EQ_BUFFER b\nEXPECT a IDX 2 EQ 2\n",
                  &probe),
           VERDICT_PASS);
  CHECK_EQ(run_in(folder, HEAD "BUFFER a DATA_TYPE int16 SIZE 3 FILE BINARY module\n", &probe),
           VERDICT_FAIL);
  CHECK_STR(probe.reason.text, "line 9: the file has 4 bytes, and the buffer 6");
  check_passes("#!amber\nVIRTUAL_FILE v\n03 02 23 07\nEND\n"
               "SHADER compute s SPIRV-HEX VIRTUAL_FILE v\n" IDLE TRUE_EXPECTATION);
}

// ---- Pipelines ----

static void check_range(const struct workload *workload, uint32_t binding, uint32_t element,
                        uint32_t offset, uint32_t size) {
  const struct descriptor *descriptor = workload_descriptor(workload, 1, binding, element);
  CHECK(descriptor);
  CHECK_EQ(descriptor->range.offset, offset);
  CHECK_EQ(descriptor->range.size, size);
}

static void inspect_derived(const struct workload *workload, unsigned run) {
  CHECK_STR(workload->entry, "other");
  CHECK(workload->groups[0] == 2 && workload->groups[1] == 3 && workload->groups[2] == 4);
  CHECK_EQ(workload->subgroup_size, 32);
  CHECK(workload->requires_subgroup_size);
  CHECK_EQ(workload->push_constants.size, 4);
  CHECK_EQ(workload->num_memories, 2); // b once, and the push constants
  CHECK_EQ(workload->num_specialisations, 2);
  CHECK_EQ(workload->specialisations[0].bits, run ? 0xffffffff : 5);
  CHECK_EQ(workload->specialisations[1].bits, 0x3fc00000);
  check_range(workload, 3, 0, 12, 4);
  CHECK_EQ(workload_descriptor(workload, 1, 3, 0)->kind, DESCRIPTOR_UNIFORM_BUFFER);
  CHECK_EQ(workload->num_descriptors, run ? 2 : 3);
  check_range(workload, 2, 0, 0, run ? 64 : 8);
  if (!run)
    check_range(workload, 2, 1, 16, 48);
}

TEST(a_derived_pipeline_replaces_only_what_it_names) {
  struct probe probe = {.inspect = inspect_derived};
  check_passes_with(
      SHADER "DEVICE_FEATURE shaderInt64\nSET ENGINE_DATA fence_timeout_ms 5\n"
             "BUFFER b DATA_TYPE uint8 SIZE 64 FILL 0\nBUFFER c DATA_TYPE int16 DATA 1 END\n"
             "PIPELINE compute p\n"
             "ATTACH s ENTRY_POINT other SPECIALIZE 1 AS int32 5 \\\n SPECIALIZE 2 AS float 1.5\n"
             "SUBGROUP s\nFULLY_POPULATED on\nREQUIRED_SIZE 32\nEND\n"
             "BIND BUFFER c AS push_constant\n"
             "BIND BUFFER_ARRAY b b AS storage DESCRIPTOR_SET 1 BINDING 2 \\\n"
             "  DESCRIPTOR_OFFSET 0 16 DESCRIPTOR_RANGE 8 -1\n"
             "BIND BUFFER b AS uniform_dynamic DESCRIPTOR_SET 1 BINDING 3 OFFSET 4 \\\n"
             "  DESCRIPTOR_OFFSET 8 DESCRIPTOR_RANGE 4\nEND\n"
             "DERIVE_PIPELINE q FROM p\nATTACH s SPECIALIZE 1 AS int32 -1\n"
             "BIND BUFFER b AS storage DESCRIPTOR_SET 1 BINDING 2\nEND\n"
             "RUN p 2 3 4\nRUN TIMED_EXECUTION q 2 3 4\n" TRUE_EXPECTATION,
      &probe);
  CHECK_EQ(probe.runs, 2);
}

TEST(commands_run_in_order) {
  const char *script = SHADER "BUFFER b DATA_TYPE uint8 DATA 0 END\n"
                              "BUFFER c DATA_TYPE uint8 DATA 9 END\n" BIND_B
                              "REPEAT 3\nCOPY b TO c\nRUN p 1 1 1\nEXPECT b IDX 0 LE %d\nEND\n"
                              "REPEAT 2\nEND\nEXPECT b IDX 0 EQ 3\nEXPECT c IDX 0 EQ 2\n";
  check_passes_with(test_format(script, 3), &(struct probe){.counts = true});
  struct probe probe = {.counts = true};
  CHECK_EQ(run_in(test_temp_dir(), test_format(script, 1), &probe), VERDICT_FAIL);
  CHECK_STR(probe.reason.text, "line 14, repeat 2: \"b\" has 2 at byte 0, expected at most 1");
}

TEST(a_run_that_does_not_finish_is_never_a_pass) {
  for (enum run_status status = RUN_UNDEFINED; status <= RUN_FAILED; status++) {
    struct probe probe = {.status = status};
    CHECK_EQ(run_in(test_temp_dir(), HEAD TRUE_EXPECTATION, &probe),
             status == RUN_FAILED ? VERDICT_FAIL : VERDICT_SKIP);
    CHECK_STR(probe.reason.text, "line 8: it stopped");
  }
}

// ---- Expectations ----

#define BUFFERS                                                                                    \
  "BUFFER i DATA_TYPE int32 DATA -1 100 END\n"                                                     \
  "BUFFER u DATA_TYPE uint64 DATA 18446744073709551615 END\n"                                      \
  "BUFFER f DATA_TYPE float DATA 0.1 nan inf 0 END\n"                                              \
  "BUFFER g DATA_TYPE float DATA 0.1 nan inf -0.0 END\n"                                           \
  "BUFFER h DATA_TYPE float16 DATA 0.5 END\n"                                                      \
  "BUFFER v DATA_TYPE vec3<float> DATA 1 2 3 4 5 6 END\n"                                          \
  "BUFFER x FORMAT B8G8R8A8_UNORM WIDTH 2 HEIGHT 1 DATA 0 0 0 0 10 20 30 40 END\n"                 \
  "BUFFER y FORMAT B8G8R8A8_UNORM WIDTH 2 HEIGHT 1 DATA 10 20 30 104 0 0 0 0 END\n"

static const struct expectation {
  const char *holds;
  const char *misses;
  const char *message;
} expectations[] = {
    {"i IDX 0 EQ 0xffffffff 100", "i IDX 0 EQ -1 99", "\"i\" has 100 at byte 4, expected 99"},
    {"i IDX 4 NE 99", "i IDX 4 NE 100", "expected other than 100"},
    {"i IDX 0 LT 0 101", "i IDX 0 LT -1", "has -1 at byte 0, expected less than -1"},
    {"i IDX 0 LE -1", "i IDX 0 LE -2", "expected at most -2"},
    {"u IDX 0 GT 18446744073709551614", "u IDX 0 GT -1", "expected more than"},
    {"i IDX 4 GE 100", "i IDX 0 GE 0", "expected at least 0"},
    {"u IDX 0 TOLERANCE 1 EQ -2", "u IDX 0 TOLERANCE 1 EQ -3", "about 18446744073709551613"},
    {"i IDX 4 TOLERANCE 10% EQ 111", "i IDX 4 TOLERANCE 10% EQ 90", "expected about 90"},
    {"f IDX 0 EQ 0.1 NaN inf -0.0", "f IDX 0 EQ 0.10000001", "has 0.100000001"},
    {"f IDX 4 NE 1", "f IDX 4 TOLERANCE 1e30 EQ 1", "has nan"},
    {"f IDX 8 GT 1e38", "f IDX 4 LE 1", "has nan"},
    {"f IDX 8 TOLERANCE 1% EQ inf", "f IDX 0 TOLERANCE 1% EQ inf", "expected about inf"},
    {"h IDX 0 EQ 0.5", "h IDX 0 EQ 0.5001", "has 0.5 at"},
    {"v IDX 0 EQ 1 2 3 4", "v IDX 0 EQ 1 2 3 0", "has 4 at byte 16"},
    {"v IDX 0 TOLERANCE .5 EQ 1.5 2.5 3.5", "v IDX 0 TOLERANCE .5 .5 EQ 1.5 2.5 3.5", "byte 8"},
    {"f EQ_BUFFER f", "f EQ_BUFFER g", "\"f\" has 0 at byte 12, and \"g\" has -0"},
    {"f RMSE_BUFFER g TOLERANCE 0", "x RMSE_BUFFER y TOLERANCE 43", "is 43.6"},
    {"x EQ_HISTOGRAM_EMD_BUFFER y TOLERANCE 0.125", "x EQ_HISTOGRAM_EMD_BUFFER y TOLERANCE 0.12",
     "is 0.125"},
    {"x IDX 1 0 SIZE 1 1 EQ_RGB 30 20 10", "x IDX 0 0 SIZE 2 1 EQ_RGB 0 0 0", "R = 30 at (1, 0)"},
    {"x IDX 1 0 SIZE 1 1 EQ_RGBA 30 20 10 41 TOLERANCE 5%",
     "x IDX 1 0 SIZE 1 1 EQ_RGBA 30 20 10 41", "A = 40"},
};

TEST(each_expectation_can_hold_and_miss) {
  for (size_t i = 0; i < COUNT_OF(expectations); i++) {
    check_passes(test_format(HEAD BUFFERS "EXPECT %s\n", expectations[i].holds));
    check_ends(test_format(HEAD BUFFERS "EXPECT %s\n", expectations[i].misses), VERDICT_FAIL,
               expectations[i].message);
  }
}

// ---- Scripts that are not run ----

#define B "BUFFER b DATA_TYPE int32 DATA 1 END\n"
#define BIND(rest) B "PIPELINE compute q\nATTACH s\nBIND BUFFER b AS " rest "\nEND\n"

struct refusal {
  const char *tail; // from line 9
  const char *message;
};

static const struct refusal mistakes[] = {
    {"run p 1 1 1", "line 9: letter case matters: write \"run\" as RUN"},
    {"RUN q 1 1 1", "line 9: no pipeline \"q\" has been declared"},
    {"RUN p 1 \\\n1", "line 10: expected a number of workgroups from 0 to 65535 before the end"},
    {"RUN p 1 1 1 1", "line 9: expected the end of the line, found \"1\""},
    {"RUN p 1\xc2\xa0 1 1", "which is not ASCII"},
    {"\x1b[0m", "found \"\\x1b[0m\""},
    {B B, "line 10: there is already a buffer \"b\""},
    {"BUFFER b DATA_TYPE vec5<float> DATA 1 END", "neither a data type nor a format"},
    {"BUFFER b FORMAT R8_SFLOAT DATA 1 END", "neither a data type nor a format"},
    {"BUFFER b DATA_TYPE int8 DATA\n1\n256 END", "line 11: expected an integer of 8 bits"},
    {"BUFFER b DATA_TYPE int8 DATA -129 END", "expected an integer of 8 bits"},
    {"BUFFER b DATA_TYPE int32 DATA 1.5 END", "found \"1.5\""},
    {"BUFFER b DATA_TYPE float DATA 1,5 END", "found \"1,5\""},
    {"BUFFER b DATA_TYPE vec2<float> DATA 1 2 3 END", "3 values do not make"},
    {"BUFFER b DATA_TYPE float DATA\n1\n", "line 9: this DATA has no END"},
    {"BUFFER b DATA_TYPE int8 SIZE 1 FILE TEXT absent", "absent: No such file"},
    {"BUFFER b DATA_TYPE mat4x4<double> SIZE 4294967295 FILL 0", "the limit of 256 MiB"},
    {"IMAGE b DATA_TYPE int8 DIM_3D WIDTH 65536 HEIGHT 65536 DEPTH 65536", "the limit of 256 MiB"},
    {"SHADER compute t GLSL\nvoid main() {}\nENDING", "line 9: this SHADER has no END"},
    {"SHADER compute t SPIRV-HEX\n0x100\nEND\nPIPELINE compute q\nATTACH t\nEND\n" TRUE_EXPECTATION,
     "line 10: expected a byte in hexadecimal"},
    {"PIPELINE compute q\nEND", "line 10: the pipeline has no shader"},
    {"PIPELINE compute q\nATTACH s\nSHADER_OPTIMIZATION s\n-o\nEND\nEND",
     "line 12: expected a pass"},
    {BIND("storage DESCRIPTOR_SET 0 BINDING 0 DESCRIPTOR_OFFSET 4"), "past the 4 bytes of \"b\""},
    {BIND("storage DESCRIPTOR_SET 0 BINDING 0 DESCRIPTOR_RANGE 5"), "past the 4 bytes of \"b\""},
    {BIND("storage_image DESCRIPTOR_SET 0 BINDING 0"), "line 12: \"b\" has no width"},
    {B "EXPECT b IDX 1 EQ 0", "line 10: the values reach past the 4 bytes"},
    {B "EXPECT b IDX 0 EQ", "expected an integer of 32 bits before the end"},
    {B "EXPECT b IDX 0 0 SIZE 1 1 EQ_RGB 0 0 0", "the rectangle reaches past"},
    {B "BUFFER c DATA_TYPE float DATA 1 END\nCOPY b TO c", "differ in type"},
    {B "BUFFER c DATA_TYPE int32 DATA 1 2 END\nEXPECT b EQ_BUFFER c", "differ in size"},
    {"REPEAT 2\nREPEAT 2\nEND\nEND", "line 10: expected RUN, COPY, EXPECT or END"},
    {"REPEAT 60000\nRUN p 1 1 1\nRUN p 1 1 1\nEND", "the limit of 100000 commands"},
};

static const struct refusal skips[] = {
    {"SHADER vertex v PASSTHROUGH", "line 9: only compute scripts are run"},
    {"PIPELINE graphics g", "this is a graphics pipeline"},
    {"BUFFER frame FORMAT B8G8R8A8_UNORM", "takes its size from a framebuffer"},
    {"SHADER compute t HLSL\nEND", "no compiler for HLSL"},
    {"SAMPLER t UNNORMALIZED_COORDS", "not implemented"},
    {"", "the script expects nothing"},
};

TEST(mistakes_name_their_line_and_cause) {
  for (size_t i = 0; i < COUNT_OF(mistakes); i++)
    check_ends(test_format(HEAD "%s", mistakes[i].tail), VERDICT_FAIL, mistakes[i].message);
  check_ends("", VERDICT_FAIL, "line 1: an AmberScript starts with #!amber");
}

TEST(what_is_not_implemented_is_skipped) {
  for (size_t i = 0; i < COUNT_OF(skips); i++)
    check_ends(test_format(HEAD "%s", skips[i].tail), VERDICT_SKIP, skips[i].message);
  check_ends(SHADER TRUE_EXPECTATION, VERDICT_SKIP, "the script runs no shader");
}

TEST(line_endings_and_marks_do_not_matter) {
  static const char *const endings[] = {"\r\n", "\r", " \t\n"};
  const char *clean = HEAD "BUFFER b DATA_TYPE int32 \\\n DATA 1 END# one\nEXPECT\tb IDX 0 EQ 2";
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    const char *script = "\xef\xbb\xbf";
    for (const char *c = clean; *c; c++)
      script = test_format("%s%s", script, *c == '\n' ? endings[i] : (char[]){*c, 0});
    check_ends(script, VERDICT_FAIL, "line 11: \"b\" has 1 at byte 0, expected 2");
  }
}

// Under the sanitizers, this shows that no path through the parser relies on a later word.
TEST(a_script_cut_short_anywhere_is_refused_with_a_reason) {
  const char *whole = SHADER
      "IMAGE i DATA_TYPE vec2<float> DIM_2D WIDTH 1 HEIGHT 1 DATA 1 2 END\n"
      "BUFFER b DATA_TYPE int8 SIZE 4 SERIES_FROM 0 INC_BY 1\nSAMPLER t MIN_LOD 0.5\n"
      "PIPELINE compute p\nATTACH s SPECIALIZE 0 AS float 1\nBIND BUFFER b AS push_constant\n"
      "BIND BUFFER_ARRAY i i AS combined_image_sampler SAMPLER t DESCRIPTOR_SET 0 BINDING 0\n"
      "BIND SAMPLER_ARRAY t t DESCRIPTOR_SET 0 BINDING 1\nEND\n"
      "DERIVE_PIPELINE q FROM p\nEND\nREPEAT 2\nRUN q 1 1 1\nCOPY b TO b\n"
      "EXPECT b RMSE_BUFFER b TOLERANCE 0\nEXPECT i IDX 0 TOLERANCE 1% EQ 1 2\nEND";
  check_passes(whole);
  const char *folder = test_temp_dir();
  for (int length = 0; whole[length]; length++) {
    struct probe probe = {0};
    CHECK(run_in(folder, test_format("%.*s", length, whole), &probe) != VERDICT_PASS);
    CHECK(probe.reason.text[0]);
  }
}

TEST(a_word_in_the_wrong_case_is_named) {
  check_ends(HEAD "buffer b DATA_TYPE int8 DATA 1 END\n", VERDICT_FAIL,
             "line 9: letter case matters: write \"buffer\" as BUFFER");
  check_ends("#!amber\nSHADER Compute s GLSL\n", VERDICT_FAIL, "write \"Compute\" as compute");
  check_ends(HEAD "BUFFER b DATA_TYPE int8 DATA 1 end\n", VERDICT_FAIL, "write \"end\" as END");
  check_ends(HEAD "RUN P 1 1 1\n", VERDICT_FAIL, "the pipeline \"P\" was declared as \"p\"");
  check_ends(HEAD "BUFFER b DATA_TYPE INT8 DATA 1 END\n", VERDICT_FAIL, "letter case matters");
  check_ends("#!amber\nSHADER compute s GLSL\nend\n", VERDICT_FAIL, "no END, in capitals");
}

TEST(one_file_cannot_be_multiplied_by_naming_it_in_many_shaders) {
  const char *shaders = "";
  for (int i = 0; i < 64; i++)
    shaders = test_format("%sSHADER compute s%d GLSL VIRTUAL_FILE v\n", shaders, i);
  check_ends(test_format("#!amber\nVIRTUAL_FILE v\n%*s\nEND\n%s", 1 << 20, "", shaders),
             VERDICT_FAIL, "line 68: the shaders are larger than the limit of 64 MiB");
}
