// The rounds of warm compiles. A turn is a few compiles, of which the fastest counts: the first
// refills the caches, and whatever else disturbs a compile can only slow it.
#include "bench/clocks/interleave.h"

#include <math.h>

#include "bench/support/clock.h"

// ROUND_COST is below the compiles of a turn, since a first compile costs more than a warm one.
enum { TOTAL_COMPILES = 4, PASS_COMPILES = 3, ROUND_COST = 6 };

struct schedule {
  const struct lineup *lineup;
  struct turns starts;
  struct turns compiles;
  int64_t deadline;
};

static void add_fastest(json_t *sums, const char *key, const json_t *times) {
  double fastest = INFINITY;
  FOR_EACH (time, times)
    fastest = fmin(fastest, json_number_value(time));
  if (isfinite(fastest))
    set_number(sums, key, get_number(sums, key) + fastest);
}

// The total comes from compiles with no hooks, and so is not the sum of the passes.
static bool take_turn(struct crew_member *member, const struct bytes *module, json_t *record) {
  json_t *reply = crew_time(member, module, TOTAL_COMPILES);
  bool is_timed = reply_is_ok(reply);
  if (is_timed) {
    add_fastest(record, "total", json_object_get(reply, "cpu_ns"));
    json_decref(reply);
    reply = worker_repeat(&member->worker, "time-passes", PASS_COMPILES);
    is_timed = reply_is_ok(reply) || has_text(reply, "status", "unknown-request");
    FOR_EACH (pass, json_object_get(reply, "passes"))
      add_fastest(json_object_get(record, "passes"), get_text(pass, "name"),
                  json_object_get(pass, "ns"));
  }
  json_decref(reply);
  return is_timed;
}

static bool take_turns(struct schedule *schedule, struct crew_member *crew,
                       const struct bytes *module, const json_t *round) {
  const size_t *order = turns_next(&schedule->compiles);
  for (size_t i = 0; i < schedule->lineup->count; i++)
    if (!take_turn(&crew[order[i]], module, json_array_get(round, order[i])))
      return false;
  return true;
}

// Keeps the round only if it is whole. A shader that fails late goes, and with it the earlier
// rounds, whose sums hold it.
static void play_round(struct schedule *schedule, struct crew_member *crew,
                       struct interleaving *result) {
  json_t *round = must(json_array());
  for (size_t side = 0; side < schedule->lineup->count; side++)
    json_array_append_new(round, json_pack("{s:{}}", "passes"));
  struct selection *selection = &result->selection;
  size_t done = 0;
  bool has_failed = false;
  while (done < selection->count && !has_failed && monotonic_ns() < schedule->deadline) {
    has_failed = !take_turns(schedule, crew, &selection->modules[done], round);
    done += !has_failed;
  }
  if (has_failed) {
    selection_remove(selection, done);
    selection->failed++;
    json_array_clear(result->rounds);
  } else if (done == selection->count) {
    json_array_append(result->rounds, round);
  }
  json_decref(round);
}

bool interleave(struct interleaving *result, const struct lineup *lineup,
                const struct corpus *corpus, struct error *error) {
  struct schedule schedule = {lineup, turns_create(lineup->count, lineup->seed + 1),
                              turns_create(lineup->count, lineup->seed + 2),
                              deadline_after(lineup->budget_seconds)};
  result->rounds = must(json_array());
  bool is_sound = selection_make(&result->selection, lineup, corpus, ROUND_COST, error);
  while (is_sound && result->selection.count && json_array_size(result->rounds) < MOST_ROUNDS &&
         monotonic_ns() < schedule.deadline) {
    cpu_set_t allowed = core_hold();
    struct crew_member *crew = crew_start(lineup, turns_next(&schedule.starts), error);
    is_sound = crew != NULL;
    if (crew)
      play_round(&schedule, crew, result);
    crew_stop(lineup, crew);
    core_release(&allowed);
  }
  turns_free(&schedule.starts);
  turns_free(&schedule.compiles);
  return is_sound;
}

struct samples interleaving_samples(const struct interleaving *result, size_t side,
                                    const char *pass) {
  struct samples samples = {0};
  FOR_EACH (round, result->rounds) {
    const json_t *record = json_array_get(round, side);
    samples_add(&samples, pass ? get_number(json_object_get(record, "passes"), pass)
                               : get_number(record, "total"));
  }
  return samples;
}

void interleaving_free(struct interleaving *result) {
  selection_free(&result->selection);
  json_decref(result->rounds);
  result->rounds = NULL;
}
