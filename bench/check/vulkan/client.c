// Sends jobs to vulkan-worker, so that sinter-bench links no driver and outlives any.
#include "bench/check/vulkan/client.h"

#include <stdlib.h>
#include <string.h>

#include "bench/check/vulkan/wire.h"
#include "bench/support/files.h"
#include "bench/worker/client.h"

// The limit is on CPU time, so that a busy machine changes no verdict. The clock on the wall
// catches a device that hangs while the helper sleeps.
enum { CPU_SECONDS = 30, WALL_PER_CPU_SECOND = 16 };

struct device {
  char *argv[2];
  struct worker worker;
  double cpu_seconds;
  char *name;
  uint32_t subgroup_size;
  uint32_t loop_limit;
};

struct device *device_start(const char *program, double cpu_seconds, struct error *error) {
  struct device *device = allocate(1, sizeof *device);
  device->argv[0] = format_string("%s", program);
  device->worker = (struct worker){.argv = (const char *const *)device->argv,
                                   .timeout_seconds = WALL_PER_CPU_SECOND * cpu_seconds};
  device->cpu_seconds = cpu_seconds;
  bool opened = worker_open(&device->worker, error);
  const json_t *hello = device->worker.hello;
  if (opened && json_object_get(hello, "unavailable"))
    opened = FAIL_WITH(error, "%s", get_text(hello, "unavailable"));
  if (!opened) {
    device_close(device);
    return NULL;
  }
  device->name = format_string("%s, %s", get_text(hello, "device"), get_text(hello, "driver"));
  device->subgroup_size = (uint32_t)get_integer(hello, "subgroup_size");
  device->loop_limit = (uint32_t)get_integer(hello, "loop_limit");
  return device;
}

struct device *device_open(struct error *error) {
  char *program = installed_path("libexec/sinter/vulkan-worker");
  struct device *device = device_start(program, CPU_SECONDS, error);
  free(program);
  return device;
}

void device_close(struct device *device) {
  if (!device)
    return;
  worker_close(&device->worker);
  free(device->argv[0]);
  free(device->name);
  free(device);
}

const char *device_name(const struct device *device) {
  return device->name;
}

uint32_t device_subgroup_size(const struct device *device) {
  return device->subgroup_size;
}

uint32_t device_loop_limit(const struct device *device) {
  return device->loop_limit;
}

static bool take_results(const struct bytes *payload, struct outcome *outcome) {
  size_t size = 0;
  for (size_t i = 0; i < outcome->num_results; i++)
    size += outcome->results[i].size;
  if (size != payload->size)
    return OUTCOME_STOP(outcome, RUN_FAILED, "vulkan-worker sent %zu bytes of results, not %zu",
                        payload->size, size);
  for (size_t i = 0, at = 0; size && i < outcome->num_results; at += outcome->results[i++].size)
    memcpy(outcome->results[i].data, payload->data + at, outcome->results[i].size);
  return true;
}

static json_t *ask(struct device *device, const char *request, const void *spirv, size_t size,
                   const struct workload *workload) {
  struct bytes job = {0};
  job_encode(&job, spirv, size, workload);
  json_t *reply = worker_load(&device->worker, &job);
  bytes_free(&job);
  if (!reply_is_ok(reply))
    return reply;
  json_decref(reply);
  return worker_ask(&device->worker, json_pack("{s:s, s:f}", "request", request, "cpu_seconds",
                                               device->cpu_seconds * (1 + workload->extra_time)));
}

bool device_offers(struct device *device, const void *spirv, size_t size,
                   const struct workload *workload, struct error *missing) {
  json_t *reply = ask(device, "admit", spirv, size, workload);
  bool offered = !has_text(reply, "status", "unsupported") ||
                 FAIL_WITH(missing, "%s", get_text(reply, "message"));
  json_decref(reply);
  return offered;
}

void device_run(struct device *device, const void *spirv, size_t size,
                const struct workload *workload, struct outcome *outcome) {
  outcome_init(outcome, workload);
  if (workload->requires_subgroup_size && workload->subgroup_size != device->subgroup_size) {
    (void)OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "the device's subgroups are of %u, not %u",
                       device->subgroup_size, workload->subgroup_size);
    return;
  }
  json_t *reply = ask(device, "run", spirv, size, workload);
  if (reply_is_ok(reply)) {
    take_results(&device->worker.payload, outcome);
  } else {
    outcome->status = has_text(reply, "status", "unsupported") ? RUN_UNSUPPORTED
                      : has_text(reply, "status", "hung")      ? RUN_STEP_LIMIT
                                                               : RUN_FAILED;
    error_format(&outcome->reason, "%s", get_text(reply, "message"));
  }
  // A driver that failed may have lost its device, so the next run gets a new process.
  if (outcome->status == RUN_FAILED || outcome->status == RUN_STEP_LIMIT)
    worker_close(&device->worker);
  json_decref(reply);
}
