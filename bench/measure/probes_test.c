// Growth probes on a worker that never answers.
#include "bench/measure/probes.h"

#include "tools/testing/test.h"

TEST(a_probe_that_hangs_is_a_status) {
  struct worker native = {
      .argv = (const char *[]){"sh", "-c", "echo '{\"protocol\": 1}'; exec sleep 60", NULL},
      .timeout_seconds = 0.01};
  struct count_settings settings = {
      .worker = "bench/testing/fake-worker", .timeout_seconds = 10, .jobs = 1};
  struct error error;
  json_t *growth = probes_take(&native, &settings, &error);
  json_t *sizes = probes_describe("spirv");
  CHECK_EQ(json_array_size(growth), json_object_size(sizes));
  FOR_EACH (probe, growth) {
    CHECK_STR(get_text(probe, "status"), "hung");
    CHECK(!json_object_get(probe, "instructions"));
  }
  json_decref(sizes);
  json_decref(growth);
  worker_close(&native);
}
