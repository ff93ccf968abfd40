// Each figure comes from a compile of its own kind, so that none disturbs another: counts from one
// that is walked after every pass, the shader's time from ones with no hooks, and the passes'
// times from ones with the lightest hooks.
#include "bench/measure/shader.h"

#include "bench/corpus/survey.h"
#include "bench/layout/price.h"
#include "bench/support/hash.h"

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
  price_keep_peaks(record, json_object_get(reply, "runs"));
  copy_field(record, reply, "node_alignment");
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

void keep_with_passes(json_t *record, const json_t *reply, const char *key) {
  copy_field(record, reply, key);
  FOR_EACH (pass, json_object_get(reply, "passes"))
    copy_field(named_row(json_object_get(record, "passes"), get_text(pass, "name")), pass, key);
}

// The measurement of one shader. Its figures join the record only once all are taken.
struct visit {
  const struct shader_meter *meter;
  json_t *record;
  json_t *figures;
  json_t *reply; // the latest
};

// Replaces the last reply with the next, and says whether the shader is still good.
static bool advance(struct visit *visit, json_t *next) {
  json_decref(visit->reply);
  visit->reply = next;
  return has_text(next, "status", "unknown-request") || has_text(next, "status", "unavailable") ||
         record_accept(visit->record, next);
}

// A request that an older worker or this machine cannot serve leaves a reply without figures.
static bool ask(struct visit *visit, const char *name) {
  return advance(visit, worker_ask(visit->meter->worker, json_pack("{s:s}", "request", name)));
}

static bool take_output_and_leaks(struct visit *visit) {
  struct worker *worker = visit->meter->worker;
  json_t *request = json_pack("{s:s, s:i, s:b}", "request", "time", "repetitions", 1, "output", 1);
  if (!advance(visit, worker_ask(worker, request)))
    return false;
  const struct bytes *output = &worker->payload;
  set_text(visit->figures, "output_sha256",
           hash_of(output->size ? output->data : "", output->size).text);
  if (!ask(visit, "retention"))
    return false;
  copy_field(visit->figures, visit->reply, "leaked_bytes");
  return true;
}

// Hardware counters vary from run to run, so they belong with the clocks.
static bool take_clocks(struct visit *visit, int repetitions) {
  const struct shader_meter *meter = visit->meter;
  if (!advance(visit, worker_repeat(meter->worker, "time", repetitions)))
    return false;
  keep_compile_times(visit->figures, visit->reply);
  if (!advance(visit, worker_repeat(meter->worker, "time-passes", repetitions)))
    return false;
  keep_pass_times(visit->figures, visit->reply);
  if (meter->trace)
    trace_add(meter->trace, get_text(visit->record, "name"),
              json_object_get(visit->reply, "timeline"));
  if (!ask(visit, "hardware-passes"))
    return false;
  keep_with_passes(visit->figures, visit->reply, "hardware");
  return true;
}

void fold_shader(json_t *record) {
  static const char *const visible[] = {"name",
                                        "folder",
                                        "status",
                                        "message",
                                        "sha256",
                                        "input_bytes",
                                        "body_instructions",
                                        "instructions",
                                        "time_ns",
                                        "peak_bytes",
                                        NULL};
  fold_record(record, visible);
}

void measure_shader(void *user, const struct bytes *module, json_t *record) {
  const struct shader_meter *meter = user;
  struct visit visit = {meter, record, must(json_object()), NULL};
  if (advance(&visit, worker_load(meter->worker, module)) && ask(&visit, "inspect")) {
    keep_inspection(visit.figures, visit.reply);
    int repetitions = meter->repetitions;
    if (get_integer(visit.reply, "cpu_ns") > SLOW_COMPILE_NS && repetitions > SLOW_REPETITIONS)
      repetitions = SLOW_REPETITIONS;
    if (take_output_and_leaks(&visit) && (repetitions == 0 || take_clocks(&visit, repetitions)))
      json_object_update(record, visit.figures);
  }
  json_decref(visit.reply);
  json_decref(visit.figures);
  if (meter->folds)
    fold_shader(record);
}
