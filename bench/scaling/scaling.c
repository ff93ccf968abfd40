// Instructions and bytes are exact, so they are measured once, and the shaders of all axes are
// counted together on every core. The clocks start when that is over. Noise only ever adds time, so
// a time is the least of its samples; sizes take turns, so that a busy spell hits them alike.
#include "bench/scaling/scaling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/progress.h"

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

static bool has_ended(const struct axis_result *result) {
  return result->verdict == AXIS_SKIPPED || result->verdict == AXIS_FAILED;
}

// False if the reply ends the axis. `keep` may be null.
static bool take(struct axis_result *result, int size, const json_t *reply, reply_keeper *keep) {
  bool good = reply_is_ok(reply);
  if (!good) {
    result->verdict = has_text(reply, "status", "unsupported") ? AXIS_SKIPPED : AXIS_FAILED;
    error_format(&result->cause, "at %.0f units: %s", result->units[size],
                 get_text(reply, "message"));
  } else if (keep) {
    keep(result, size, reply);
  }
  return good;
}

// The same, and takes over the reply.
static bool accept(struct axis_result *result, int size, json_t *reply, reply_keeper *keep) {
  bool good = take(result, size, reply, keep);
  json_decref(reply);
  return good;
}

static void generate(const struct axis_result *result, int size, struct bytes *module) {
  struct generated_module made = generate_axis(result->axis, (uint32_t)result->units[size]);
  bytes_append(module, made.words, made.size);
  free(made.words);
}

// This goes before the count, since it names the pass in which a worker dies or hangs.
static bool inspect_size(struct worker *worker, struct axis_result *result, int size) {
  struct bytes module = {0};
  generate(result, size, &module);
  result->input_bytes[size] = (double)module.size;
  bool good = accept(result, size, worker_load(worker, &module), NULL) &&
              accept(result, size, worker_repeat(worker, "inspect", 1), keep_memory);
  bytes_free(&module);
  return good;
}

// ---- Counting ----

struct sample {
  struct axis_result *result;
  int size;
};

struct batch {
  struct sample *samples;
  size_t count;
  size_t num_done;
};

static void add_sample(struct batch *batch, struct axis_result *result, int size) {
  batch->samples = grow(batch->samples, batch->count, sizeof *batch->samples);
  batch->samples[batch->count++] = (struct sample){result, size};
}

static bool load_sample(void *batch, size_t i, struct bytes *module) {
  struct sample sample = ((struct batch *)batch)->samples[i];
  if (has_ended(sample.result))
    return false;
  generate(sample.result, sample.size, module);
  return true;
}

static void keep_sample(void *user, size_t i, const json_t *reply) {
  struct batch *batch = user;
  struct sample sample = batch->samples[i];
  progress_show(stderr, ++batch->num_done, batch->count, sample.result->axis->name);
  if (!has_ended(sample.result))
    take(sample.result, sample.size, reply, keep_instructions);
}

// Frees the batch. A context's first compile differs from its later ones only by the calls that
// commit its pages, which grow with its memory, so no compile is spent on warming it.
static bool count_batch(const struct scaling_meter *meter, struct batch *batch,
                        struct error *error) {
  if (!batch->count)
    return true;
  struct count_settings settings = *meter->counting;
  settings.is_cold = true;
  json_t *profile = count_modules(
      &settings, &(struct count_job){batch->count, batch, load_sample, keep_sample}, error);
  bool good = profile != NULL;
  json_decref(profile);
  free(batch->samples);
  return good;
}

// ---- Times and fits ----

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

// Fits every curve of one resource.
static void fit(struct axis_result *result, enum resource resource) {
  struct cost_curve *total = &result->total;
  total->growth[resource] =
      growth_fit(result->units, total->costs[resource], total->runs, ALLOWED_GROWTH, 0);
  double allowed = allowed_for_pass(resource);
  for (size_t i = 0; i < result->pass_count; i++) {
    struct cost_curve *pass = &result->passes[i];
    pass->growth[resource] = growth_fit(result->units, pass->costs[resource], pass->runs, allowed,
                                        total->costs[resource][LAST]);
  }
}

// ---- Steps ----

static bool suspects_a_pass(const struct axis_result *result, enum resource resource) {
  for (size_t i = 0; i < result->pass_count; i++)
    if (result->passes[i].growth[resource].too_fast)
      return true;
  return false;
}

// A pass may do more for each unit once a threshold is crossed: the registers run out, or a shared
// array doubles. Only larger shaders tell that from growth, so without them the alarm stands. The
// total has no such excuse.
static bool may_be_step(const struct axis_result *result) {
  const struct growth *total = result->total.growth;
  return !has_ended(result) && !total[RESOURCE_INSTRUCTIONS].too_fast &&
         !total[RESOURCE_MEMORY].too_fast &&
         (suspects_a_pass(result, RESOURCE_INSTRUCTIONS) ||
          suspects_a_pass(result, RESOURCE_MEMORY));
}

// Probe n of an axis is its largest size doubled n + 1 times, as the first size of a result.
struct probes {
  struct axis_result larger[MOST_PROBES];
};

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

static bool take_probe(const struct scaling_meter *meter, struct axis_result *results,
                       struct probes *probes, size_t count, int probe, struct error *error) {
  struct batch batch = {0};
  for (size_t i = 0; i < count; i++) {
    struct axis_result *larger = &probes[i].larger[probe];
    *larger = (struct axis_result){.axis = results[i].axis, .units = {meter->units << (probe + 1)}};
    if (!may_be_step(&results[i]) || (probe && has_ended(larger - 1)))
      larger->verdict = AXIS_SKIPPED;
    else if (inspect_size(meter->worker, larger, 0) &&
             suspects_a_pass(&results[i], RESOURCE_INSTRUCTIONS))
      add_sample(&batch, larger, 0);
  }
  if (!count_batch(meter, &batch, error))
    return false;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; !has_ended(&probes[i].larger[probe]) && j < results[i].pass_count; j++)
      judge_probe(&results[i].passes[j], probes[i].larger, probe + 1);
  return true;
}

static bool rule_out_steps(const struct scaling_meter *meter, struct axis_result *results,
                           size_t count, struct error *error) {
  struct probes *probes = allocate(count, sizeof *probes);
  bool good = true;
  for (int probe = 0; good && probe < MOST_PROBES && meter->units << (probe + 1) <= AXIS_MAX_UNITS;
       probe++)
    good = take_probe(meter, results, probes, count, probe, error);
  for (size_t i = 0; i < count; i++)
    for (int probe = 0; probe < MOST_PROBES; probe++)
      axis_result_free(&probes[i].larger[probe]);
  free(probes);
  return good;
}

// ---- The axes ----

static void inspect_axis(const struct scaling_meter *meter, struct axis_result *result) {
  result->total.name = format_string("total");
  for (int size = 0; size < SIZE_COUNT; size++)
    result->units[size] = round(meter->units * pow(SIZE_SPAN, (double)(size - LAST) / LAST));
  for (int size = 0; size < SIZE_COUNT && !has_ended(result); size++)
    inspect_size(meter->worker, result, size);
}

// The largest come first, which keeps the cores evenly busy.
static bool count_axes(const struct scaling_meter *meter, struct axis_result *results, size_t count,
                       struct error *error) {
  struct batch batch = {0};
  for (int size = LAST; size >= 0; size--)
    for (size_t i = 0; i < count; i++)
      add_sample(&batch, &results[i], size);
  if (!count_batch(meter, &batch, error))
    return false;
  for (size_t i = 0; i < count; i++)
    for (enum resource resource = 0; !has_ended(&results[i]) && resource < RESOURCE_TIME;
         resource++)
      fit(&results[i], resource);
  return true;
}

static bool grows_too_fast(const struct axis_result *result, enum resource resource) {
  return result->total.growth[resource].too_fast || suspects_a_pass(result, resource);
}

static void time_sizes(const struct scaling_meter *meter, struct axis_result *result,
                       const struct bytes modules[SIZE_COUNT]) {
  bool too_fast =
      grows_too_fast(result, RESOURCE_INSTRUCTIONS) || grows_too_fast(result, RESOURCE_MEMORY);
  bool slow = false;
  for (int round = 0; round < meter->rounds * (slow && !too_fast ? PATIENCE : 1); round++) {
    for (int size = 0; size < SIZE_COUNT; size++)
      if (!time_size(meter->worker, result, size, &modules[size]))
        return;
    fit(result, RESOURCE_TIME);
    slow = meter->gates_time && grows_too_fast(result, RESOURCE_TIME);
  }
  result->verdict = too_fast || slow ? AXIS_TOO_FAST : AXIS_LINEAR;
}

static void time_axis(const struct scaling_meter *meter, struct axis_result *result) {
  struct bytes modules[SIZE_COUNT] = {0};
  for (int size = 0; size < SIZE_COUNT; size++)
    generate(result, size, &modules[size]);
  time_sizes(meter, result, modules);
  for (int size = 0; size < SIZE_COUNT; size++)
    bytes_free(&modules[size]);
}

bool scaling_measure(const struct scaling_meter *meter, struct axis_result *results, size_t count,
                     struct error *error) {
  for (size_t i = 0; i < count; i++) {
    progress_show(stderr, i, count, results[i].axis->name);
    inspect_axis(meter, &results[i]);
  }
  bool good =
      count_axes(meter, results, count, error) && rule_out_steps(meter, results, count, error);
  for (size_t i = 0; good && i < count; i++) {
    progress_show(stderr, i, count, results[i].axis->name);
    if (!has_ended(&results[i]))
      time_axis(meter, &results[i]);
  }
  progress_clear(stderr);
  return good;
}

void axis_result_free(struct axis_result *result) {
  for (size_t i = 0; i < result->pass_count; i++)
    free(result->passes[i].name);
  free(result->passes);
  free(result->total.name);
}
