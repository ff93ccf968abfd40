// Fuzzes the suite's side of the worker protocol. An input is all that a worker says, which the
// linker puts in a pipe in place of a process. The replies are made into a run, which is
// summed and printed.
#include <unistd.h>

#include "bench/measure/run_file.h"
#include "bench/measure/shader.h"
#include "bench/measure/summary.h"
#include "bench/report/report.h"
#include "bench/support/process.h"
#include "tools/fuzzing/fuzz.h"

enum { PIPE_BYTES = 1 << 16 };

static const uint8_t *replies;
static size_t replies_size;
static int requests; // held open, so that the client can write

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
bool __wrap_process_start(const char *const argv[], const int streams[3], pid_t *pid,
                          struct error *error) {
  (void)argv;
  requests = dup(streams[0]);
  *pid = 1;
  return write(streams[1], replies, replies_size) >= 0 || FAIL_WITH(error, "cannot fill the pipe");
}

void __wrap_process_wait(pid_t pid, int64_t deadline, struct process_result *result) {
  (void)pid, (void)deadline, (void)result;
  close(requests);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void measure(struct worker *worker, json_t *shaders, struct trace *trace, const char *name) {
  json_t *record = must(json_pack("{s:s, s:s}", "name", name, "status", "ok"));
  measure_shader(&(struct shader_meter){.worker = worker, .repetitions = 2, .trace = trace},
                 &(struct bytes){"m", 1, 1}, record);
  json_array_append_new(shaders, record);
}

static void report(json_t *hello, json_t *shaders) {
  json_t *run = must(json_pack("{s:s, s:i, s:O, s:{}, s:O}", "format", RUN_FORMAT, "version",
                               RUN_VERSION, "worker", hello, "options", "shaders", shaders));
  summarise_run(run, shaders);
  report_run(&(struct page){fuzz_sink(), false}, run, 10);
  json_decref(run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  replies = data;
  replies_size = size < PIPE_BYTES ? size : PIPE_BYTES;
  json_t *configuration = must(json_object());
  struct worker worker = {.argv = (const char *[]){"worker", NULL},
                          .configuration = configuration,
                          .timeout_seconds = 60};
  struct error error;
  if (worker_open(&worker, &error)) {
    json_t *shaders = must(json_array());
    struct trace trace = trace_create();
    measure(&worker, shaders, &trace, "first");
    measure(&worker, shaders, &trace, "second");
    report(worker.hello, shaders);
    json_decref(trace.document);
    json_decref(shaders);
  }
  worker_close(&worker);
  json_decref(configuration);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  return fuzz_mutate_json(data, size, max_size, seed);
}
