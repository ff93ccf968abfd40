// Instructions and bytes are exact, so they are measured once. Noise only ever adds time, so a time
// is the least of its samples; sizes take turns, so that a busy spell hits them alike.
#include "bench/scaling/scaling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  LAST = SIZE_COUNT - 1,
  REPETITIONS = 2, // the first warms the caches for its size
  PATIENCE = 6,    // an alarm about time alone must last this many times the rounds
};

static struct cost_curve *pass_named(struct axis_result *result, const char *name) {
  for (size_t i = 0; i < result->pass_count; i++)
    if (strcmp(result->passes[i].name, name) == 0)
      return &result->passes[i];
  result->passes = grow(result->passes, result->pass_count, sizeof *result->passes);
  result->passes[result->pass_count] = (struct cost_curve){.name = format_string("%s", name)};
  return &result->passes[result->pass_count++];
}

static void keep_memory(struct axis_result *result, int size, const json_t *reply) {
  double *peak = &result->total.costs[RESOURCE_MEMORY][size];
  result->total.runs[size] = 1;
  FOR_EACH (run, json_object_get(reply, "runs")) {
    struct cost_curve *pass = pass_named(result, get_text(run, "name"));
    pass->runs[size]++;
    pass->costs[RESOURCE_MEMORY][size] += get_number(run, "allocated_bytes");
    *peak = fmax(*peak, get_number(run, "peak_bytes"));
  }
}

static void keep_instructions(struct axis_result *result, int size, const json_t *reply) {
  FOR_EACH (pass, json_object_get(reply, "passes")) {
    double count = get_number(pass, "instructions");
    pass_named(result, get_text(pass, "name"))->costs[RESOURCE_INSTRUCTIONS][size] = count;
    result->total.costs[RESOURCE_INSTRUCTIONS][size] += count;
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

static json_t *count_module(struct counter *counter, const struct bytes *module) {
  struct error error;
  json_t *reply = counter_count(counter, module, &error);
  if (!reply) {
    reply = must(json_pack("{s:s}", "status", "fault"));
    set_text(reply, "message", error.text);
  }
  return reply;
}

static bool inspect_size(const struct scaling_meter *meter, struct axis_result *result, int size,
                         const struct bytes *module) {
  return accept(result, size, worker_load(meter->worker, module), NULL) &&
         accept(result, size, worker_repeat(meter->worker, "inspect", 1), keep_memory);
}

// "inspect" goes first, since it names the pass in which a worker dies or hangs.
static bool count_size(const struct scaling_meter *meter, struct axis_result *result, int size,
                       const struct bytes *module) {
  return inspect_size(meter, result, size, module) &&
         accept(result, size, count_module(meter->counter, module), keep_instructions);
}

static bool time_size(struct worker *worker, struct axis_result *result, int size,
                      const struct bytes *module) {
  if (!accept(result, size, worker_load(worker, module), NULL) ||
      !accept(result, size, worker_repeat(worker, "time", REPETITIONS), keep_times))
    return false;
  json_t *request = json_pack("{s:s, s:i, s:b}", "request", "time-passes", "repetitions",
                              REPETITIONS, "cpu_clock", true);
  return accept(result, size, worker_ask(worker, request), keep_times);
}

static double allowed_for_pass(enum resource resource) {
  return resource == RESOURCE_MEMORY ? ALLOWED_ALLOCATION : ALLOWED_GROWTH;
}

// Fits every curve of one resource, and returns whether any grows too fast.
static bool fit(struct axis_result *result, enum resource resource) {
  struct cost_curve *total = &result->total;
  total->growth[resource] =
      growth_fit(result->units, total->costs[resource], total->runs, ALLOWED_GROWTH, 0);
  bool too_fast = total->growth[resource].too_fast;
  double allowed = allowed_for_pass(resource);
  for (size_t i = 0; i < result->pass_count; i++) {
    struct cost_curve *pass = &result->passes[i];
    pass->growth[resource] = growth_fit(result->units, pass->costs[resource], pass->runs, allowed,
                                        total->costs[resource][LAST]);
    too_fast |= pass->growth[resource].too_fast;
  }
  return too_fast;
}

// ---- Steps ----

static bool suspects_a_pass(const struct axis_result *result, enum resource resource) {
  for (size_t i = 0; i < result->pass_count; i++)
    if (result->passes[i].growth[resource].too_fast)
      return true;
  return false;
}

// Measures the largest size doubled `probe` times, into the first size of `larger`.
static bool measure_probe(const struct scaling_meter *meter, const struct axis_result *result,
                          int probe, struct axis_result *larger) {
  struct generated_module made = generate_axis(result->axis, (uint32_t)meter->units << probe);
  struct bytes module = {.data = (char *)made.words, .size = made.size};
  bool good = inspect_size(meter, larger, 0, &module) &&
              (!suspects_a_pass(result, RESOURCE_INSTRUCTIONS) ||
               accept(larger, 0, count_module(meter->counter, &module), keep_instructions));
  free(made.words);
  return good;
}

static void judge_probe(struct cost_curve *pass, struct axis_result *larger, int probes) {
  for (enum resource resource = 0; resource < RESOURCE_TIME; resource++) {
    struct growth *growth = &pass->growth[resource];
    if (!growth->too_fast)
      continue;
    double costs[1 + MOST_PROBES] = {pass->costs[resource][LAST]};
    for (int i = 0; i < probes; i++)
      costs[1 + i] = pass_named(&larger[i], pass->name)->costs[resource][0];
    growth->is_step = growth_has_settled(costs, probes, allowed_for_pass(resource));
    growth->too_fast = !growth->is_step;
  }
}

// A pass may do more for each unit once a threshold is crossed: the registers run out, or a shared
// array doubles. Only larger shaders tell that from growth, so without them the alarm stands.
// Returns whether one does.
static bool rule_out_steps(const struct scaling_meter *meter, struct axis_result *result) {
  struct axis_result larger[MOST_PROBES] = {0};
  int probes = 0;
  bool suspects;
  while ((suspects = suspects_a_pass(result, RESOURCE_INSTRUCTIONS) ||
                     suspects_a_pass(result, RESOURCE_MEMORY)) &&
         probes < MOST_PROBES && meter->units << (probes + 1) <= AXIS_MAX_UNITS &&
         measure_probe(meter, result, probes + 1, &larger[probes])) {
    probes++;
    for (size_t i = 0; i < result->pass_count; i++)
      judge_probe(&result->passes[i], larger, probes);
  }
  for (int i = 0; i < MOST_PROBES; i++)
    axis_result_free(&larger[i]);
  return suspects;
}

// ---- An axis ----

static void measure_sizes(const struct scaling_meter *meter, struct axis_result *result,
                          const struct bytes modules[SIZE_COUNT]) {
  for (int size = 0; size < SIZE_COUNT; size++)
    if (!count_size(meter, result, size, &modules[size]))
      return;
  bool too_fast = fit(result, RESOURCE_INSTRUCTIONS);
  too_fast |= fit(result, RESOURCE_MEMORY);
  // The total has no such excuse.
  if (too_fast && !result->total.growth[RESOURCE_INSTRUCTIONS].too_fast &&
      !result->total.growth[RESOURCE_MEMORY].too_fast)
    too_fast = rule_out_steps(meter, result);
  bool slow = false;
  for (int round = 0; round < meter->rounds * (slow && !too_fast ? PATIENCE : 1); round++) {
    for (int size = 0; size < SIZE_COUNT; size++)
      if (!time_size(meter->worker, result, size, &modules[size]))
        return;
    slow = fit(result, RESOURCE_TIME) && meter->gates_time;
  }
  result->verdict = too_fast || slow ? AXIS_TOO_FAST : AXIS_LINEAR;
}

struct axis_result scaling_measure(const struct scaling_meter *meter, const struct axis *axis) {
  struct axis_result result = {.axis = axis, .total.name = format_string("total")};
  struct bytes modules[SIZE_COUNT];
  for (int size = 0; size < SIZE_COUNT; size++) {
    result.units[size] = round(meter->units * pow(SIZE_SPAN, (double)(size - LAST) / LAST));
    struct generated_module module = generate_axis(axis, (uint32_t)result.units[size]);
    modules[size] = (struct bytes){.data = (char *)module.words, .size = module.size};
    result.input_bytes[size] = (double)module.size;
  }
  measure_sizes(meter, &result, modules);
  for (int size = 0; size < SIZE_COUNT; size++)
    free(modules[size].data);
  return result;
}

void axis_result_free(struct axis_result *result) {
  for (size_t i = 0; i < result->pass_count; i++)
    free(result->passes[i].name);
  free(result->passes);
  free(result->total.name);
}
