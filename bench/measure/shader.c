// Each figure comes from a compile of its own kind, so that none disturbs another: counts from one
// that is walked after every pass, the shader's time from ones with no hooks, and the passes'
// times from ones with the lightest hooks.
#include "bench/measure/shader.h"

#include "bench/corpus/survey.h"

// A shader this slow is timed well enough by a few repetitions.
enum { SLOW_COMPILE_NS = 100 * 1000 * 1000, SLOW_REPETITIONS = 3 };

static void add_counts(json_t *total, const json_t *run) {
  add_field(total, run, "allocations");
  add_field(total, run, "allocated_bytes");
  raise_field(total, run, "peak_bytes");
}

static void keep_inspection(json_t *record, const json_t *reply) {
  json_t *passes = must(json_array());
  FOR_EACH (run, json_object_get(reply, "runs")) {
    json_t *pass = named_row(passes, get_text(run, "name"));
    set_integer(pass, "runs", get_integer(pass, "runs") + 1);
    set_integer(pass, "unchanged_runs",
                get_integer(pass, "unchanged_runs") + !get_flag(run, "changed"));
    add_counts(pass, run);
    add_counts(record, run);
  }
  json_object_set_new(record, "passes", passes);
  copy_field(record, reply, "nodes");
  copy_field(record, reply, "nodes_after");
  copy_field(record, reply, "entry_points");
}

static void keep_median(json_t *record, const json_t *times) {
  struct samples samples = {0};
  samples_add_all(&samples, times);
  set_integer(record, "time_ns", (int64_t)samples_median(&samples));
  set_integer(record, "spread_ns", (int64_t)samples_spread(&samples));
  samples_free(&samples);
}

static void keep_compile_times(json_t *record, const json_t *reply) {
  keep_median(record, json_object_get(reply, "cpu_ns"));
  json_object_set(record, "samples_ns", json_object_get(reply, "cpu_ns"));
}

static void keep_pass_times(json_t *record, const json_t *reply) {
  FOR_EACH (pass, json_object_get(reply, "passes"))
    keep_median(named_row(json_object_get(record, "passes"), get_text(pass, "name")),
                json_object_get(pass, "ns"));
}

// Replaces the last reply with the next, and says whether the shader is still good.
static bool advance(json_t *record, json_t **reply, json_t *next) {
  json_decref(*reply);
  *reply = next;
  return record_accept(record, next);
}

void measure_shader(void *user, const struct bytes *module, json_t *record) {
  const struct shader_meter *meter = user;
  struct worker *worker = meter->worker;
  json_t *figures = must(json_object());
  json_t *reply = NULL;
  bool good = advance(record, &reply, worker_load(worker, module)) &&
              advance(record, &reply, worker_ask(worker, json_pack("{s:s}", "request", "inspect")));
  int repetitions = meter->repetitions;
  if (get_integer(reply, "cpu_ns") > SLOW_COMPILE_NS && repetitions > SLOW_REPETITIONS)
    repetitions = SLOW_REPETITIONS;

  if (good) {
    keep_inspection(figures, reply);
    good = advance(record, &reply, worker_repeat(worker, "time", repetitions));
  }
  if (good) {
    keep_compile_times(figures, reply);
    good = advance(record, &reply, worker_repeat(worker, "time-passes", repetitions));
  }
  if (good) {
    keep_pass_times(figures, reply);
    json_object_update(record, figures);
    if (meter->trace)
      trace_add(meter->trace, get_text(record, "name"), json_object_get(reply, "timeline"));
  }
  json_decref(reply);
  json_decref(figures);
}
