// Choosing a device, and the ways in which a run ends without a result.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/check/vulkan/fixture.h"

static const char stores_seven[] =
    "layout(binding = 0) buffer Out { uint word; }; void main() { word = 7; }";

static struct workload one_word(void) {
  struct workload workload;
  workload_init(&workload, STAGE_COMPUTE, "main");
  fixture_buffer(&workload, DESCRIPTOR_STORAGE_BUFFER, 0, NULL, 4);
  return workload;
}

static void check_still_runs(struct device *device) {
  struct workload workload = one_word();
  const struct outcome *outcome = fixture_try(device, stores_seven, &workload);
  workload_free(&workload);
  CHECK_EQ(outcome->status, RUN_FINISHED);
  CHECK_EQ(word_at(outcome->results[0].data, 0), 7);
}

static void check_stops(const char *source, struct workload *workload, enum run_status status,
                        const char *reason) {
  const struct outcome *outcome = fixture_try(fixture_device(), source, workload);
  workload_free(workload);
  CHECK_CONTAINS(outcome->reason.text, reason);
  CHECK_EQ(outcome->status, status);
}

static struct device *start_with(const char *variable, const char *value, struct error *error) {
  const char *before = getenv(variable) ? test_format("%s", getenv(variable)) : "";
  setenv(variable, value, true);
  struct device *device = device_start(VULKAN_WORKER, 120, error);
  setenv(variable, before, true);
  return device;
}

TEST(names_a_capability_that_is_not_offered) {
  fixture_device();
  struct workload workload = one_word();
  check_stops("#extension GL_NV_shader_sm_builtins : require\n"
              "layout(binding = 0) buffer Out { uint word; }; void main() { word = gl_SMIDNV; }",
              &workload, RUN_UNSUPPORTED, "does not offer ShaderSMBuiltinsNV");
}

TEST(names_a_limit_that_is_passed) {
  fixture_device();
  struct workload workload = one_word();
  workload.descriptors[0].set = 99;
  check_stops(stores_seven, &workload, RUN_UNSUPPORTED, "100 descriptor sets");
}

TEST(refuses_a_missing_entry_point_and_what_is_not_spirv) {
  struct device *device = fixture_device();
  struct workload workload = one_word();
  struct outcome outcome;
  device_run(device, "twenty-four bytes of text", 24, &workload, &outcome);
  CHECK_EQ(outcome.status, RUN_FAILED);
  CHECK_CONTAINS(outcome.reason.text, "not SPIR-V");
  outcome_free(&outcome);
  workload.entry[0] = 'r';
  check_stops(stores_seven, &workload, RUN_FAILED, "\"rain\"");
}

TEST(a_crash_costs_one_run) {
  fixture_device();
  struct workload workload = one_word();
  fixture_buffer(&workload, DESCRIPTOR_STORAGE_BUFFER, 1, (uint64_t[]){16}, 8);
  check_stops("#extension GL_EXT_buffer_reference : require\n"
              "layout(buffer_reference) buffer Word { uint word; };\n"
              "layout(binding = 1) buffer In { Word wild; }; void main() { wild.word = 1; }",
              &workload, RUN_FAILED, "crashed");
  check_still_runs(fixture_device());
}

TEST(a_hang_is_the_step_limit) {
  const char *path = test_format("%s/worker", test_temp_dir());
  const char *script = "#!/bin/sh\necho '{\"protocol\":1}'\nexec sleep 600\n";
  test_write_file(path, script, strlen(script));
  CHECK_EQ(chmod(path, 0755), 0);
  struct error error;
  struct device *device = device_start(path, 0.01, &error);
  CHECK(device);
  struct workload workload = one_word();
  CHECK_EQ(fixture_try(device, stores_seven, &workload)->status, RUN_STEP_LIMIT);
  workload_free(&workload);
  device_close(device);
}

TEST(extra_time_raises_the_limit_that_the_worker_is_given) {
  const char *path = test_format("%s/worker", test_temp_dir());
  const char *script = "#!/bin/sh\necho '{\"protocol\":1}'\necho '{\"status\":\"ok\"}'\n"
                       "grep -a -m 1 -o '\"cpu_seconds\":[0-9.]*' >\"$0.seen\"\n";
  test_write_file(path, script, strlen(script));
  CHECK_EQ(chmod(path, 0755), 0);
  struct error error;
  struct device *device = device_start(path, 2, &error);
  CHECK(device);
  struct workload workload = one_word();
  workload.extra_time = 3;
  fixture_try(device, stores_seven, &workload);
  workload_free(&workload);
  device_close(device);
  CHECK_CONTAINS(test_read_file(test_format("%s.seen", path), NULL), ":8.0");
}

TEST(an_endless_run_is_the_step_limit_and_costs_one_run) {
  fixture_device();
  struct error error;
  struct device *device = device_start(VULKAN_WORKER, 1, &error);
  CHECK(device);
  struct workload workload = one_word();
  workload.groups[0] = workload.groups[1] = 60000; // for a device that cuts loops short
  const struct outcome *outcome = fixture_try(device,
                                              "layout(binding = 0) buffer Out { uint word; };\n"
                                              "void main() { while (atomicOr(word, 2) != 1) {} }",
                                              &workload);
  workload_free(&workload);
  CHECK_EQ(outcome->status, RUN_STEP_LIMIT);
  check_still_runs(device);
  device_close(device);
}

TEST(without_the_peers_it_takes_debians_lavapipe) {
  struct error error;
  struct device *device = start_with("SINTER_PEERS", test_temp_dir(), &error);
  if (!device)
    SKIP("%s", error.text);
  CHECK_CONTAINS(device_name(device), "llvmpipe");
  check_still_runs(device);
  device_close(device);
}

static void check_loop_limit(struct device *device) {
  struct workload workload = one_word();
  memcpy(workload.memories[0].data, &(uint32_t){100000}, 4);
  const struct outcome *outcome =
      fixture_try(device,
                  "layout(binding = 0) buffer Out { uint word; };\n"
                  "void main() { uint i = 0; while (i < word) i += 1 + (i >> 30); word = i; }",
                  &workload);
  workload_free(&workload);
  uint32_t limit = device_loop_limit(device);
  CHECK_EQ(word_at(outcome->results[0].data, 0), limit ? limit : 100000);
}

TEST(the_loop_limit_is_where_loops_end) {
  check_loop_limit(fixture_device());
  struct error error;
  struct device *debians = start_with("SINTER_PEERS", test_temp_dir(), &error);
  if (debians)
    check_loop_limit(debians);
  device_close(debians);
}

TEST(names_a_matrix_shape_that_is_not_offered) {
  // clang-format off
  const uint32_t words[] = {
      0x07230203, 0x10600, 0, 9, 0,               // the header
      2 << 16 | 17, 6022,                         // OpCapability CooperativeMatrixKHR
      5 << 16 | 15, 5, 1, 0x6e69616d, 0,          // OpEntryPoint GLCompute %1 "main"
      4 << 16 | 21, 2, 32, 0,                     // %2 = OpTypeInt 32 0
      4 << 16 | 43, 2, 3, 3,                      // %3 = OpConstant %2 3, also Subgroup
      4 << 16 | 43, 2, 4, 2,                      // %4 = OpConstant %2 2, also Accumulator
      7 << 16 | 4456, 5, 2, 3, 3, 4, 4};          // %5 = OpTypeCooperativeMatrixKHR
  // clang-format on
  struct device *device = fixture_device();
  struct workload workload = one_word();
  struct outcome outcome;
  device_run(device, words, sizeof words, &workload, &outcome);
  outcome_free(&outcome);
  workload_free(&workload);
  CHECK_EQ(outcome.status, RUN_UNSUPPORTED);
  if (strstr(outcome.reason.text, "CooperativeMatrixKHR"))
    SKIP("%s", outcome.reason.text);
  CHECK_CONTAINS(outcome.reason.text, "matrix of 3 by 2 32-bit integers");
}

TEST(a_device_that_is_not_there_is_named) {
  const char *choices[] = {"no such card", test_format("%s/none.json", test_temp_dir())};
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    struct error error;
    CHECK(!start_with("SINTER_VULKAN_DEVICE", choices[i], &error));
    CHECK_CONTAINS(error.text, test_format("SINTER_VULKAN_DEVICE=%s: ", choices[i]));
  }
}
