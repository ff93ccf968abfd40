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
  struct device *device = device_start(path, 0.05, &error);
  CHECK(device);
  struct workload workload = one_word();
  CHECK_EQ(fixture_try(device, stores_seven, &workload)->status, RUN_STEP_LIMIT);
  workload_free(&workload);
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

TEST(a_device_that_is_not_there_is_named) {
  const char *choices[] = {"no such card", test_format("%s/none.json", test_temp_dir())};
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    struct error error;
    CHECK(!start_with("SINTER_VULKAN_DEVICE", choices[i], &error));
    CHECK_CONTAINS(error.text, test_format("SINTER_VULKAN_DEVICE=%s: ", choices[i]));
  }
}
