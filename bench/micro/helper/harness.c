// Every stage runs under an sn_try of its own, so that a failure never unwinds through C++.
#include "bench/micro/helper/harness.h"

#include <inttypes.h>
#include <stdlib.h>
#include <valgrind/callgrind.h>

struct trial {
  struct bed bed;
  struct shim_state *state;
  json_t *samples;
  struct error *error;
  bool has_failed;
};

uint32_t *bed_order(struct bed *bed, uint32_t count) {
  uint32_t *order = BED_ARRAY(bed, uint32_t, count);
  unsigned short seed[3] = {1, 2, 3};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t other = bed->is_scattered ? (uint32_t)nrand48(seed) % (i + 1) : i;
    order[i] = i;
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}

// ---- Stages ----

static inline void step(struct bed *bed) {
  uint64_t result = bed->benchmark->step(bed);
  if (result != bed->expected)
    sn_fail(&bed->env, SINTER_ERROR_INTERNAL, "a step gave %" PRIu64 " in place of %" PRIu64,
            result, bed->expected);
  if (bed->env.scratch.top)
    sn_arena_drop_to(&bed->env.scratch, 0);
  bed->steps++;
}

// The first step faults pages in, fills the caches, and shows what else a step needs.
static void set_up(void *argument) {
  struct bed *bed = argument;
  sn_module_reset(&bed->module);
  sn_module_reset(&bed->spare);
  bed->benchmark->set_up(bed);
  REQUIRE(bed, bed->items && bed->expected);
  size_t spare_bytes = held_bytes(&bed->spare);
  step(bed);
  bed->working_set_bytes += bed->env.scratch.high_water + held_bytes(&bed->spare) - spare_bytes;
}

static void loop(void *argument) {
  struct trial *trial = argument;
  SHIM_LOOP (trial->state)
    step(&trial->bed);
}

static void count_step(void *argument) {
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_TOGGLE_COLLECT;
  step(argument);
  CALLGRIND_TOGGLE_COLLECT;
  CALLGRIND_DUMP_STATS_AT("step");
  CALLGRIND_STOP_INSTRUMENTATION;
}

static void check(void *argument) {
  struct bed *bed = argument;
  if (bed->benchmark->check)
    bed->benchmark->check(bed);
}

// ---- Trials ----

static bool attempt(struct trial *trial, void (*stage)(void *), void *argument) {
  if (!trial->has_failed && sn_try(&trial->bed.env, stage, argument) != SINTER_OK) {
    error_format(trial->error, "%s", trial->bed.env.message);
    trial->has_failed = true;
  }
  return !trial->has_failed;
}

static bool open_trial(struct trial *trial, const struct benchmark *benchmark,
                       const json_t *request) {
  struct bed *bed = &trial->bed;
  int64_t instructions = get_integer(request, "instructions");
  bed->benchmark = benchmark;
  bed->instructions = (uint32_t)instructions;
  bed->is_scattered = get_flag(request, "is_scattered");
  if (instructions < 4 || instructions > INT32_MAX || instructions % 2)
    return FAIL_WITH(trial->error, "the instructions must be an even number from 4 up");
  if (!sn_env_init(&bed->env) || !sn_arena_init(&bed->storage, &bed->env) ||
      !sn_module_init(&bed->module, &bed->env) || !sn_module_init(&bed->spare, &bed->env))
    return FAIL_WITH(trial->error, "out of address space");
  return attempt(trial, set_up, bed);
}

static void close_trial(struct trial *trial, json_t *reply) {
  struct bed *bed = &trial->bed;
  set_integer(reply, "items", (int64_t)bed->items);
  set_integer(reply, "working_set_bytes", (int64_t)bed->working_set_bytes);
  if (bed->counter.name)
    json_object_set_new(reply, "counters",
                        json_pack("{s:f}", bed->counter.name, bed->counter.value));
  sn_module_finish(&bed->spare);
  sn_module_finish(&bed->module);
  sn_arena_finish(&bed->storage);
  sn_env_finish(&bed->env);
}

static void run_steps(struct shim_state *state, void *user) {
  struct trial *trial = user;
  trial->state = state;
  if (!attempt(trial, loop, trial))
    shim_fail(state, trial->error->text);
}

static void take_sample(const struct shim_result *result, void *user) {
  struct trial *trial = user;
  double items = (double)result->iterations * (double)trial->bed.items;
  if (!result->error)
    json_array_append_new(trial->samples, json_real(result->cpu_ns / items));
}

static void sample(struct trial *trial, shim_function *function, const json_t *request,
                   json_t *reply) {
  trial->samples = must(json_array());
  json_object_set_new(reply, "samples_ns", trial->samples);
  shim_register("benchmark", function, trial);
  shim_run(get_number(request, "min_time_seconds"), (int)get_integer(request, "repetitions"),
           take_sample, trial);
}

bool harness_time(const struct benchmark *benchmark, const json_t *request, json_t *reply,
                  struct error *error) {
  struct trial trial = {.error = error};
  if (benchmark->loop) {
    trial.bed.items = 1;
    sample(&trial, benchmark->loop, request, reply);
    set_integer(reply, "items", 1);
    return true;
  }
  bool fine = open_trial(&trial, benchmark, request);
  if (fine)
    sample(&trial, run_steps, request, reply);
  fine = fine && attempt(&trial, check, &trial.bed);
  close_trial(&trial, reply);
  return fine;
}

bool harness_count(const struct benchmark *benchmark, const json_t *request, json_t *reply,
                   struct error *error) {
  if (benchmark->loop)
    return FAIL_WITH(error, "a bare loop has no step to count");
  struct trial trial = {.error = error};
  bool fine = open_trial(&trial, benchmark, request) && attempt(&trial, count_step, &trial.bed) &&
              attempt(&trial, check, &trial.bed);
  close_trial(&trial, reply);
  return fine;
}
