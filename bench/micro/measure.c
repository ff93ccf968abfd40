// Times the chosen benchmarks. Their repetitions are spread over rounds, each of which goes through
// all of them with a new process for each, so that neither a busy spell nor one process's luck with
// its pages colours every sample of a benchmark.
#include <stdlib.h>

#include "bench/count/counter.h"
#include "bench/measure/provenance.h"
#include "bench/micro/count.h"
#include "bench/micro/micro.h"
#include "bench/micro/sizes.h"
#include "bench/support/files.h"
#include "bench/support/progress.h"

enum {
  MOST_ROUNDS = 3,
  EMPTY_TURNS = 5, // for each repetition; an empty loop feels every neighbour on its core
  PATIENCE_SECONDS = 120,
};

static void sample(struct worker *worker, json_t *record, int repetitions, double min_seconds) {
  if (json_object_get(record, "message"))
    return;
  json_t *request = must(json_deep_copy(json_object_get(record, "request")));
  set_text(request, "request", "time-benchmark");
  set_integer(request, "repetitions", repetitions);
  set_number(request, "min_time_seconds", min_seconds);
  worker->timeout_seconds = PATIENCE_SECONDS + 100 * min_seconds;
  json_t *reply = worker_ask(worker, request);
  if (reply_is_ok(reply)) {
    copy_field(record, reply, "items");
    copy_field(record, reply, "working_set_bytes");
    copy_field(record, reply, "counters");
    if (!json_object_get(record, "samples_ns"))
      json_object_set_new(record, "samples_ns", json_array());
    json_array_extend(json_object_get(record, "samples_ns"), json_object_get(reply, "samples_ns"));
  } else {
    set_text(record, "message", get_text(reply, "message"));
    json_object_del(record, "samples_ns");
  }
  json_decref(reply);
}

// The two empty loops take turns, ABBA, so that sample i of each met the same machine.
static void sample_in_turns(struct worker *worker, json_t *const pair[2], int repetitions,
                            double min_seconds) {
  for (int turn = 0; turn < repetitions * EMPTY_TURNS; turn++)
    for (int place = 0; place < 2; place++)
      sample(worker, pair[(turn + place) % 2], 1, min_seconds);
}

static bool find_empty_loops(const json_t *records, json_t *pair[2]) {
  pair[0] = find_row(records, "empty/native");
  pair[1] = find_row(records, "empty/shim");
  return pair[0] && pair[1];
}

static bool run_round(json_t *records, const struct micro_settings *settings, int round, int rounds,
                      struct error *error) {
  int repetitions = (settings->repetitions + rounds - 1 - round) / rounds;
  size_t count = json_array_size(records);
  json_t *empty[2];
  bool has_both = find_empty_loops(records, empty);
  bool fine = true;
  FOR_EACH (record, records) {
    if (!fine || (has_both && record == empty[1]))
      continue;
    progress_show(stderr, round * count + record_index, rounds * count, get_text(record, "name"));
    char *path = micro_helper_path(record);
    struct worker worker = {.argv = (const char *[]){path, NULL},
                            .timeout_seconds = PATIENCE_SECONDS};
    fine = worker_open(&worker, error);
    if (fine && has_both && record == empty[0])
      sample_in_turns(&worker, empty, repetitions, settings->min_time_seconds);
    else if (fine)
      sample(&worker, record, repetitions, settings->min_time_seconds);
    worker_close(&worker);
    free(path);
  }
  progress_clear(stderr);
  return fine;
}

// ---- The document ----

static void summarise(json_t *record) {
  json_object_del(record, "helper");
  json_object_del(record, "request");
  struct samples samples = {0};
  samples_add_all(&samples, json_object_get(record, "samples_ns"));
  if (samples.count) {
    set_number(record, "time_ns", samples_median(&samples));
    set_number(record, "spread_ns", samples_spread(&samples));
  }
  samples_free(&samples);
}

// The median of the turns' ratios, which a change of speed between turns does not move.
static void add_shim_ratio(json_t *results, const json_t *records) {
  json_t *empty[2];
  find_empty_loops(records, empty);
  struct samples ratios = {0};
  FOR_EACH (shim, json_object_get(empty[1], "samples_ns")) {
    const json_t *natives = json_object_get(empty[0], "samples_ns");
    double native = json_number_value(json_array_get(natives, shim_index));
    if (native > 0)
      samples_add(&ratios, json_number_value(shim) / native);
  }
  if (ratios.count)
    json_object_set_new(
        results, "shim",
        json_pack("{s:f, s:f}", "ratio", samples_median(&ratios), "limit", MICRO_SHIM_LIMIT));
  samples_free(&ratios);
}

static json_t *create_results(const struct micro_settings *settings) {
  json_t *options = must(json_pack("{s:i, s:f}", "repetitions", settings->repetitions,
                                   "min_time_seconds", settings->min_time_seconds));
  if (settings->filter)
    set_text(options, "filter", settings->filter);
  char *path = installed_path("libexec/sinter/sinter-micro");
  struct worker helper = {
      .argv = (const char *[]){path, NULL}, .configuration = options, .hello = json_null()};
  json_t *results = provenance_create(MICRO_FORMAT, MICRO_VERSION, &helper);
  json_object_del(results, "worker");
  json_object_set_new(results, "caches", caches_read(CACHES_FOLDER));
  free(path);
  json_decref(options);
  return results;
}

static bool wants_counts(const struct micro_settings *settings, const json_t *records) {
  FOR_EACH (record, records)
    if (has_text(record, "size", size_names[SIZE_L1]))
      return settings->counts;
  return false;
}

static bool fill_results(json_t *results, json_t *records, const struct micro_settings *settings,
                         struct error *error) {
  bool counts = wants_counts(settings, records);
  if (counts && json_object_set_new(results, "counter", counter_describe(false, error)) != 0)
    return FAIL_WITH(error, "%s; or pass --no-counts", error->text);
  int rounds = settings->repetitions < MOST_ROUNDS ? settings->repetitions : MOST_ROUNDS;
  for (int round = 0; round < rounds; round++)
    if (!run_round(records, settings, round, rounds, error))
      return false;
  if (counts && !micro_count(records, error))
    return false;
  FOR_EACH (record, records)
    summarise(record);
  add_shim_ratio(results, records);
  json_object_set(results, "benchmarks", records);
  return true;
}

json_t *micro_measure(const struct micro_settings *settings, struct error *error) {
  json_t *records = micro_choose(settings->filter, error);
  json_t *results = records ? create_results(settings) : NULL;
  if (results && !fill_results(results, records, settings, error)) {
    json_decref(results);
    results = NULL;
  }
  json_decref(records);
  return results;
}

size_t micro_count_failures(const json_t *results) {
  size_t failures = 0;
  FOR_EACH (record, json_object_get(results, "benchmarks"))
    failures += json_object_get(record, "message") != NULL;
  return failures;
}
