// vulkan-worker: opens a device, then runs each job that it is sent. docs/check/vulkan-judge.md
// defines how the device is chosen, and the messages.
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "bench/check/vulkan/admission.h"
#include "bench/check/vulkan/probe.h"
#include "bench/check/vulkan/run.h"
#include "bench/support/files.h"
#include "bench/worker/server.h"

#define LAVAPIPE_MANIFESTS "share/vulkan/icd.d/lvp_icd*.json"

struct judge {
  struct gpu gpu;
  struct pipeline_cache cache;
};

// The user's own settings win. Without threads, lavapipe runs workgroups and pixels in one order.
static const char *const driver_settings[][2] = {
    {"LP_NUM_THREADS", "0"},
    {"GALLIVM_PERF", "nopt,no_aos_sampling,no_rho_approx,no_quad_lod"},
    {"MESA_SHADER_CACHE_DISABLE", "true"},
    {"MESA_VK_IGNORE_CONFORMANCE_WARNING", "true"},
    {"NODEVICE_SELECT", "1"},
};

// Hides every other driver from the loader, which knows one of these names by its age.
static void use_driver(const char *manifest) {
  setenv("VK_DRIVER_FILES", manifest, true);
  setenv("VK_ICD_FILENAMES", manifest, true);
}

static bool use_lavapipe_under(const char *prefix) {
  char *pattern = format_string("%s/" LAVAPIPE_MANIFESTS, prefix);
  glob_t found;
  bool present = glob(pattern, 0, NULL, &found) == 0;
  if (present)
    use_driver(found.gl_pathv[0]);
  globfree(&found);
  free(pattern);
  return present;
}

static bool open_device(struct gpu *gpu, struct error *error) {
  for (size_t i = 0; i < COUNT_OF(driver_settings); i++)
    setenv(driver_settings[i][0], driver_settings[i][1], false);
  const char *choice = getenv("SINTER_VULKAN_DEVICE");
  if (choice && *choice) {
    const char *suffix = strrchr(choice, '.');
    bool is_manifest = suffix && !strcmp(suffix, ".json");
    if (is_manifest)
      use_driver(choice);
    return gpu_open(gpu, is_manifest ? "" : choice, error) ||
           FAIL_WITH(error, "SINTER_VULKAN_DEVICE=%s: %s", choice, error->text);
  }
  char *peers = peers_path(".");
  bool found = use_lavapipe_under(peers) || use_lavapipe_under("/usr");
  free(peers);
  if (!found)
    error_format(error, "it is not installed");
  return (found && gpu_open(gpu, "", error)) ||
         FAIL_WITH(error, "no lavapipe: %s; install mesa-vulkan-drivers or run tools/install-peers",
                   error->text);
}

static volatile sig_atomic_t reply_descriptor;

// A driver cannot be interrupted, so the handler answers for it and ends the process.
static void give_up_on_driver(int signal) {
  (void)signal;
  static const char reply[] =
      "{\"status\":\"hung\",\"message\":\"the driver is past its limit of CPU time\"}\n";
  _exit(write(reply_descriptor, reply, sizeof reply - 1) < 0 ? EXIT_BROKEN : EXIT_FINE);
}

// Zero lifts the limit.
static void limit_cpu_time(const struct server *server, double seconds) {
  int64_t microseconds = (int64_t)(seconds * 1e6);
  struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
  reply_descriptor = server->channel.out;
  signal(SIGPROF, give_up_on_driver);
  setitimer(ITIMER_PROF, &timer, NULL);
}

// "admit" only checks the job, and "run" also runs it.
static void serve_job(struct server *server, const json_t *request, json_t *reply) {
  struct judge *judge = server->compiler;
  struct job job;
  struct outcome outcome = {0};
  if (!job_decode(&job, &server->module, &outcome.reason)) {
    outcome.status = RUN_FAILED;
  } else if (has_text(request, "request", "admit")) {
    admit_job(&judge->gpu, &job, &outcome);
  } else {
    outcome_init(&outcome, &job.workload);
    limit_cpu_time(server, get_number(request, "cpu_seconds"));
    run_job(&judge->gpu, &judge->cache, &job, &outcome);
    limit_cpu_time(server, 0);
  }
  if (outcome.status != RUN_FINISHED)
    reply_fail(reply, outcome.status == RUN_UNSUPPORTED ? "unsupported" : "failed",
               outcome.reason.text);
  for (size_t i = 0; outcome.status == RUN_FINISHED && i < outcome.num_results; i++)
    bytes_append(&server->output, outcome.results[i].data, outcome.results[i].size);
  outcome_free(&outcome);
  job_free(&job);
}

static bool refuse_to_time(struct server *server, bool keep_output, int64_t *cpu_time,
                           json_t *reply) {
  (void)server, (void)keep_output;
  *cpu_time = 0;
  return reply_fail(reply, "unknown-request", "this worker times nothing");
}

int main(void) {
  // A driver's crash is an answer, and its core would hold all of LLVM.
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  static const struct request_handler handlers[] = {{"admit", serve_job}, {"run", serve_job}, {0}};
  struct judge judge = {0};
  struct server server = {.compile = refuse_to_time, .compiler = &judge, .handlers = handlers};
  json_t *hello = must(json_pack("{s:s}", "name", "vulkan"));
  struct error error;
  uint32_t loop_limit = 0;
  if (open_device(&judge.gpu, &error) && probe_loop_limit(&judge.gpu, &loop_limit, &error)) {
    const struct features *features = &judge.gpu.features;
    set_text(hello, "device", judge.gpu.properties.deviceName);
    set_text(hello, "driver", features->properties12.driverInfo);
    set_integer(hello, "subgroup_size", features->properties11.subgroupSize);
    set_integer(hello, "loop_limit", loop_limit);
  } else {
    set_text(hello, "unavailable", error.text);
    server.handlers = &handlers[COUNT_OF(handlers) - 1];
  }
  enum exit_status status = server_run(&server, hello);
  pipeline_cache_free(&judge.cache);
  gpu_close(&judge.gpu);
  return status;
}
