// Times all entrants in rounds, each with new processes on one core, as bench/clocks does. It
// differs in two ways. The shaders and rounds are fixed, so that load cannot change the question.
// And a turn counts its mean compile, not its fastest, since an allocator may do its work in
// bursts.
#include <math.h>
#include <stdlib.h>

#include "bench/allocators/stages.h"
#include "bench/allocators/standing.h"
#include "bench/clocks/crew.h"
#include "bench/support/progress.h"

// The first compile of a turn only refills the caches, which the other sides have used.
enum { TURN_COMPILES = 4, PASS_COMPILES = 2 };

// A few small shaders take several laps in a round, up to these totals, or it would be all noise.
enum { LAPS_TURNS = 32, LAPS_INSTRUCTIONS = 32 * 1000 };

// What one entrant's rounds have yielded. Each member is an object of arrays, an entry a round.
struct series {
  json_t *figures;
  json_t *passes;
};

struct player {
  struct entrant *entrant;
  struct series *series;
  struct crew_member *member;
  json_t *figures; // this round's
  json_t *passes;
};

struct round {
  const struct sample *sample;
  size_t laps;
  struct player *players;
  size_t count;
  struct turns turns;
};

static size_t laps_of(const struct sample *sample) {
  size_t instructions = 1;
  FOR_EACH (shader, sample->descriptions)
    instructions += (size_t)get_integer(shader, "body_instructions");
  size_t laps = 1;
  while ((laps + 1) * sample->count <= LAPS_TURNS && (laps + 1) * instructions <= LAPS_INSTRUCTIONS)
    laps++;
  return laps;
}

static bool take_cold_turn(const struct round *round, const struct player *player) {
  struct worker *worker = &player->member->worker;
  json_decref(worker_load(worker, &round->sample->modules[round->sample->middle]));
  json_t *reply = worker_repeat(worker, "cold", 1);
  bool good = entrant_accept(player->entrant, reply, "in a cold compile");
  set_number(player->figures, "cold_ns", get_number(reply, "cpu_ns"));
  set_number(player->figures, "cold_faults", get_number(reply, "page_faults"));
  set_number(player->figures, "cold_rss", get_number(reply, "peak_rss_bytes"));
  json_decref(reply);
  return good;
}

// The sums are for one lap.
static void add_time(const struct round *round, json_t *sums, const char *key, double time) {
  set_number(sums, key, get_number(sums, key) + time / (double)round->laps);
}

// Passes are timed by the wall, where another process can only add, so the faster compile counts.
static void add_passes(const struct round *round, const struct player *player,
                       const json_t *passes) {
  double elapsed[PASS_COMPILES] = {0};
  FOR_EACH (pass, passes) {
    double fastest = INFINITY;
    for (size_t i = 0; i < PASS_COMPILES; i++) {
      double time = json_number_value(json_array_get(json_object_get(pass, "ns"), i));
      elapsed[i] += time;
      fastest = fmin(fastest, time);
    }
    add_time(round, player->passes, get_text(pass, "name"), fastest);
  }
  add_time(round, player->figures, "elapsed_ns", fmin(elapsed[0], elapsed[1]));
}

static bool take_warm_turn(const struct round *round, const struct player *player, size_t shader) {
  json_t *reply = crew_time(player->member, &round->sample->modules[shader], TURN_COMPILES);
  if (reply_is_ok(reply)) {
    FOR_EACH (time, json_object_get(reply, "cpu_ns"))
      if (time_index > 0)
        add_time(round, player->figures, "cpu_ns", json_number_value(time) / (TURN_COMPILES - 1));
    json_decref(reply);
    reply = worker_repeat(&player->member->worker, "time-passes", PASS_COMPILES);
    add_passes(round, player, json_object_get(reply, "passes"));
  }
  bool good = entrant_accept(player->entrant, reply,
                             get_text(json_array_get(round->sample->descriptions, shader), "name"));
  json_decref(reply);
  return good;
}

// One that fails sits out the rest. The others' round is still whole.
static void play(struct round *round) {
  const size_t *order = turns_next(&round->turns);
  for (size_t i = 0; i < round->count; i++) {
    const struct player *player = &round->players[order[i]];
    if (take_cold_turn(round, player))
      entrant_prove(player->entrant, &player->member->worker);
  }
  size_t shaders = round->sample->count;
  for (size_t turn = 0; turn < round->laps * shaders; turn++) {
    order = turns_next(&round->turns);
    for (size_t i = 0; i < round->count; i++)
      if (entrant_is_in(round->players[order[i]].entrant))
        take_warm_turn(round, &round->players[order[i]], turn % shaders);
  }
}

// Takes over `values`.
static void append_each(json_t *arrays, json_t *values) {
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (values, key, value) {
    if (!json_object_get(arrays, key))
      json_object_set_new(arrays, key, json_array());
    json_array_append_new(json_object_get(arrays, key),
                          json_integer(llround(json_number_value(value))));
  }
  json_decref(values);
}

static bool run_round(const struct contest *contest, struct series *series, unsigned long seed,
                      struct error *error) {
  static const char *const no_preload[] = {"LD_PRELOAD=", NULL};
  size_t most = contest->roster->count;
  struct round round = {
      &contest->sample, laps_of(&contest->sample), allocate(most, sizeof *round.players), 0, {0}};
  struct side *sides = allocate(most, sizeof *sides);
  const char **commands = allocate(2 * most, sizeof *commands);
  for (size_t i = 0; i < most; i++) {
    struct entrant *entrant = &contest->roster->entrants[i];
    const struct strategy_launch *launch = &entrant->launch;
    if (!entrant_is_in(entrant))
      continue;
    commands[2 * i] = launch->worker;
    sides[round.count] =
        (struct side){&commands[2 * i], launch->preload ? launch->environment : no_preload,
                      launch->configuration};
    round.players[round.count++] =
        (struct player){entrant, &series[i], NULL, must(json_object()), must(json_object())};
  }
  struct lineup lineup = {sides, round.count, contest->settings->timeout_seconds, INFINITY, seed};
  round.turns = turns_create(round.count, seed);
  cpu_set_t allowed = core_hold();
  struct crew_member *crew = crew_start(&lineup, turns_next(&round.turns), error);
  bool is_sound = crew != NULL;
  for (size_t i = 0; crew && i < round.count; i++)
    round.players[i].member = &crew[i];
  if (crew)
    play(&round);
  crew_stop(&lineup, crew);
  core_release(&allowed);
  for (size_t i = 0; i < round.count; i++) {
    append_each(round.players[i].series->figures, round.players[i].figures);
    append_each(round.players[i].series->passes, round.players[i].passes);
  }
  turns_free(&round.turns);
  free(commands);
  free(sides);
  free(round.players);
  return is_sound;
}

static int64_t median_of(const json_t *rounds) {
  struct samples samples = {0};
  samples_add_all(&samples, rounds);
  double median = samples_median(&samples);
  samples_free(&samples);
  return llround(median);
}

static json_t *describe_cold(const json_t *figures, const json_t *baseline) {
  json_t *cold = must(json_object());
  rounds_summarise(cold, json_object_get(figures, "cold_ns"));
  struct evidence time =
      rounds_compare(json_object_get(baseline, "cold_ns"), json_object_get(figures, "cold_ns"));
  json_object_set_new(cold, "time", ratio_describe(&time));
  set_integer(cold, "page_faults", median_of(json_object_get(figures, "cold_faults")));
  set_integer(cold, "peak_rss_bytes", median_of(json_object_get(figures, "cold_rss")));
  return cold;
}

static void describe(const struct entrant *entrant, const struct series *series,
                     const struct series *baseline) {
  json_t *record = entrant->record;
  rounds_summarise(record, json_object_get(series->figures, "cpu_ns"));
  json_object_set(record, "rounds_ns", json_object_get(series->figures, "cpu_ns"));
  json_object_set(record, "elapsed_rounds_ns", json_object_get(series->figures, "elapsed_ns"));
  json_object_set_new(record, "cold", describe_cold(series->figures, baseline->figures));
  const char *name = NULL;
  json_t *rounds = NULL;
  json_object_foreach (series->passes, name, rounds) {
    rounds_summarise(entrant_pass(entrant, name), rounds);
  }
  // A step that never ran cost nothing.
  const json_t *passes = json_object_get(record, "passes");
  set_integer(record, "sweep_ns", get_integer(find_row(passes, COLLECT_STEP), "time_ns"));
  set_integer(record, "teardown_ns", get_integer(find_row(passes, TEARDOWN_STEP), "time_ns"));
}

bool stage_rounds(struct contest *contest, struct error *error) {
  const struct roster *roster = contest->roster;
  struct series *series = allocate(roster->count, sizeof *series);
  for (size_t i = 0; i < roster->count; i++)
    series[i] = (struct series){must(json_object()), must(json_object())};
  size_t rounds = (size_t)contest->settings->rounds;
  bool is_sound = true;
  for (size_t i = 0; is_sound && i < rounds && entrant_is_in(&roster->entrants[0]); i++) {
    progress_show(stderr, i, rounds, "timing");
    is_sound = run_round(contest, series, i + 1, error);
  }
  for (size_t i = 0; is_sound && i < roster->count; i++)
    if (entrant_is_in(&roster->entrants[i]))
      describe(&roster->entrants[i], &series[i], &series[0]);
  for (size_t i = 0; i < roster->count; i++) {
    json_decref(series[i].figures);
    json_decref(series[i].passes);
  }
  free(series);
  return is_sound;
}
