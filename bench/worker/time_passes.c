// The request "time-passes": how long each pass takes in each of several compiles.
#include <stdlib.h>

#include "bench/support/clock.h"
#include "bench/worker/requests.h"

// One run of one pass, in one of the compiles of a request.
struct pass_run {
  sinter_pass_report report;
  size_t repetition;
  int64_t start_ns; // from the start of its compile
};

struct watch {
  struct pass_run *runs;
  size_t run_count;
  size_t repetition;
  int64_t compile_start;
  int64_t pass_start;
  bool uses_cpu_clock; // in place of the times that the library reports
  int64_t pass_start_cpu;
};

static void start_pass(void *user, const char *name) {
  (void)name;
  struct watch *watch = user;
  watch->pass_start = monotonic_ns();
  if (watch->uses_cpu_clock)
    watch->pass_start_cpu = cpu_ns();
}

// JSON is built after the last compile, so that little runs between passes to cool the caches.
static void record_pass(void *user, const sinter_pass_report *report) {
  struct watch *watch = user;
  struct pass_run run = {*report, watch->repetition, watch->pass_start - watch->compile_start};
  if (watch->uses_cpu_clock)
    run.report.nanoseconds = (uint64_t)(cpu_ns() - watch->pass_start_cpu);
  watch->runs = grow(watch->runs, watch->run_count, sizeof *watch->runs);
  watch->runs[watch->run_count++] = run;
}

// For each pass, its time in each compile, with its runs in that compile added up.
static json_t *describe_pass_times(const struct watch *watch) {
  json_t *passes = must(json_array());
  for (size_t i = 0; i < watch->run_count; i++) {
    const struct pass_run *run = &watch->runs[i];
    json_t *pass = named_row(passes, run->report.name);
    if (!json_object_get(pass, "ns"))
      json_object_set_new(pass, "ns", json_array());
    json_t *times = json_object_get(pass, "ns");
    while (json_array_size(times) <= run->repetition)
      json_array_append_new(times, json_integer(0));
    json_t *time = json_array_get(times, run->repetition);
    json_integer_set(time, json_integer_value(time) + (json_int_t)run->report.nanoseconds);
  }
  return passes;
}

static json_t *describe_last_compile(const struct watch *watch) {
  json_t *timeline = must(json_array());
  for (size_t i = 0; i < watch->run_count; i++) {
    const struct pass_run *run = &watch->runs[i];
    if (run->repetition + 1 != watch->repetition)
      continue;
    json_t *event = describe_run(&run->report);
    set_integer(event, "start_ns", run->start_ns);
    set_integer(event, "ns", (int64_t)run->report.nanoseconds);
    json_array_append_new(timeline, event);
  }
  return timeline;
}

void serve_time_passes(struct server *server, const json_t *request, json_t *reply) {
  struct watch watch = {.uses_cpu_clock = get_flag(request, "cpu_clock")};
  sinter_observer observer = {&watch, start_pass, record_pass, NULL};
  int64_t repetitions = get_integer(request, "repetitions");
  sinter_status status = SINTER_OK;
  for (; (int64_t)watch.repetition < repetitions && status == SINTER_OK; watch.repetition++) {
    watch.compile_start = monotonic_ns();
    status = compile_module(server, &observer);
  }
  if (accept_status(server->compiler, status, reply)) {
    json_object_set_new(reply, "passes", describe_pass_times(&watch));
    json_object_set_new(reply, "timeline", describe_last_compile(&watch));
  }
  free(watch.runs);
}
