// Noise only ever adds time, so each figure is the least of its samples. Sizes take turns, so that
// a busy spell hits them alike, and the clock is the worker's CPU time, which stops while it waits.
#include "bench/scaling/scaling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  LAST = SIZE_COUNT - 1,
  REPETITIONS = 2,                     // the first warms the caches for its size
  PATIENCE = 6,                        // an alarm about time must last this many times the rounds
  BLATANT_FACTOR = 3 * ALLOWED_GROWTH, // beyond what noise does to CPU time
};

static struct cost_curve *pass_named(struct axis_result *result, const char *name) {
  for (size_t i = 0; i < result->pass_count; i++)
    if (strcmp(result->passes[i].name, name) == 0)
      return &result->passes[i];
  result->passes = grow(result->passes, result->pass_count, sizeof *result->passes);
  result->passes[result->pass_count] = (struct cost_curve){.name = format_string("%s", name)};
  return &result->passes[result->pass_count++];
}

static void keep_counts(struct axis_result *result, int size, const json_t *reply) {
  double *peak = &result->total.costs[RESOURCE_MEMORY][size];
  result->total.runs[size] = 1;
  FOR_EACH (run, json_object_get(reply, "runs")) {
    struct cost_curve *pass = pass_named(result, get_text(run, "name"));
    pass->runs[size]++;
    pass->costs[RESOURCE_MEMORY][size] += get_number(run, "allocated_bytes");
    *peak = fmax(*peak, get_number(run, "peak_bytes"));
  }
}

static void keep_least(struct cost_curve *curve, int size, const json_t *times) {
  double *least = &curve->costs[RESOURCE_TIME][size];
  FOR_EACH (time, times)
    if (*least == 0 || json_number_value(time) < *least)
      *least = json_number_value(time);
}

static void keep_times(struct axis_result *result, int size, const json_t *reply) {
  keep_least(&result->total, size, json_object_get(reply, "cpu_ns"));
  FOR_EACH (pass, json_object_get(reply, "passes"))
    keep_least(pass_named(result, get_text(pass, "name")), size, json_object_get(pass, "ns"));
}

typedef void reply_keeper(struct axis_result *result, int size, const json_t *reply);

// Takes over the reply, and is false if it ends the axis. `keep` may be null.
static bool accept(struct axis_result *result, int size, json_t *reply, reply_keeper *keep) {
  bool good = reply_is_ok(reply);
  if (!good) {
    result->verdict = has_text(reply, "status", "unsupported") ? AXIS_SKIPPED : AXIS_FAILED;
    error_format(&result->cause, "at %.0f units: %s", result->units[size],
                 get_text(reply, "message"));
  } else if (keep) {
    keep(result, size, reply);
  }
  json_decref(reply);
  return good;
}

// The first round also counts, with a request that names the pass in which a worker dies or hangs.
static bool measure_size(struct worker *worker, struct axis_result *result, int size,
                         struct generated_module module, bool counts) {
  struct bytes bytes = {.data = (char *)module.words, .size = module.size};
  if (!accept(result, size, worker_load(worker, &bytes), NULL) ||
      (counts && !accept(result, size, worker_repeat(worker, "inspect", 1), keep_counts)) ||
      !accept(result, size, worker_repeat(worker, "time", REPETITIONS), keep_times))
    return false;
  json_t *request = json_pack("{s:s, s:i, s:b}", "request", "time-passes", "repetitions",
                              REPETITIONS, "cpu_clock", true);
  return accept(result, size, worker_ask(worker, request), keep_times);
}

// Sets the verdict, and returns whether it rests on a time that noise could explain.
static bool judge(struct axis_result *result) {
  bool doubtful = false;
  result->verdict = AXIS_LINEAR;
  for (size_t i = 0; i <= result->pass_count; i++) {
    bool is_total = i == result->pass_count;
    struct cost_curve *curve = is_total ? &result->total : &result->passes[i];
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
      double whole = is_total ? 0 : result->total.costs[resource][LAST];
      curve->growth[resource] =
          growth_fit(result->units, curve->costs[resource], curve->runs, whole);
      if (curve->growth[resource].too_fast)
        result->verdict = AXIS_TOO_FAST;
    }
    doubtful |= curve->growth[RESOURCE_TIME].too_fast;
  }
  return doubtful && result->total.growth[RESOURCE_TIME].factor < BLATANT_FACTOR;
}

static void measure_rounds(struct worker *worker, struct axis_result *result,
                           const struct generated_module modules[SIZE_COUNT], int rounds) {
  for (int round = 1;; round++) {
    for (int size = 0; size < SIZE_COUNT; size++)
      if (!measure_size(worker, result, size, modules[size], round == 1))
        return;
    bool doubtful = judge(result);
    if (round >= (doubtful ? PATIENCE * rounds : rounds))
      return;
  }
}

struct axis_result scaling_measure(struct worker *worker, const struct axis *axis, int units,
                                   int rounds) {
  struct axis_result result = {.axis = axis, .total.name = format_string("total")};
  struct generated_module modules[SIZE_COUNT];
  for (int size = 0; size < SIZE_COUNT; size++) {
    result.units[size] = round(units * pow(SIZE_SPAN, (double)(size - LAST) / LAST));
    modules[size] = generate_axis(axis, (uint32_t)result.units[size]);
    result.input_bytes[size] = (double)modules[size].size;
  }
  measure_rounds(worker, &result, modules, rounds);
  for (int size = 0; size < SIZE_COUNT; size++)
    free(modules[size].words);
  return result;
}

void axis_result_free(struct axis_result *result) {
  for (size_t i = 0; i < result->pass_count; i++)
    free(result->passes[i].name);
  free(result->passes);
  free(result->total.name);
}
