// Times `sinter --stats FILES...` through hyperfine. hyperfine finishes one command before it
// starts the next, so each round is a call of its own, with four commands run once: ABBA or BAAB.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/clocks/evidence.h"
#include "bench/clocks/interleave.h"
#include "bench/clocks/pair.h"
#include "bench/support/clock.h"
#include "bench/support/process.h"
#include "bench/support/scratch.h"

// A command is one argument of hyperfine, and Linux limits an argument to 128 KiB.
enum { LONGEST_ARGUMENTS = 120 * 1024, RUNS = 4, ROUND_COST = 2 };

struct race {
  const struct clock_side *sides;
  char *results;          // where hyperfine writes its JSON
  struct bytes arguments; // of both sides, quoted
  int64_t deadline;
  struct samples elapsed[2];
  struct samples cpu[2];
};

// With -N no shell runs, but hyperfine splits a command into words as one would.
static void append_word(struct bytes *command, const char *word) {
  bytes_append(command, " '", 2);
  for (; *word; word++)
    bytes_append(command, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
  bytes_append(command, "'", 1);
}

static void append_options(struct bytes *command, const struct clock_settings *settings) {
  append_word(command, "--stats");
  append_word(command, "--target");
  append_word(command, settings->target);
  append_word(command, settings->optimise ? "-O" : "-O0");
  if (settings->passes) {
    append_word(command, "--passes");
    append_word(command, settings->passes);
  }
}

// The modules get short names of their own, since hyperfine takes only UTF-8 and more fit that way.
// They are in a random order, so those that fit are still a random sample.
static bool append_modules(struct bytes *command, struct selection *selection, const char *folder,
                           struct error *error) {
  size_t room = (size_t)fmin(LONGEST_ARGUMENTS, (double)sysconf(_SC_ARG_MAX) / (2 * RUNS));
  size_t count = 0;
  bool written = true;
  for (; written && count < selection->count && command->size < room; count++) {
    char *path = format_string("%s/%zu.spv", folder, count);
    written = scratch_write(path, &selection->modules[count], error);
    append_word(command, path);
    free(path);
  }
  while (selection->count > count)
    selection_remove(selection, selection->count - 1);
  return written;
}

// Takes the faster of each side's two runs.
static bool keep_results(struct race *race, const size_t side_of[RUNS], struct error *error) {
  json_t *document = json_load_file(race->results, 0, NULL);
  double elapsed[2] = {INFINITY, INFINITY};
  double cpu[2] = {INFINITY, INFINITY};
  bool is_sound = true;
  for (size_t i = 0; i < RUNS && is_sound; i++) {
    const json_t *run = json_array_get(json_object_get(document, "results"), i);
    const json_t *time = json_array_get(json_object_get(run, "times"), 0);
    const json_t *code = json_array_get(json_object_get(run, "exit_codes"), 0);
    size_t side = side_of[i];
    if (!time || !code)
      is_sound = FAIL_WITH(error, "hyperfine's JSON has no times or no exit codes");
    else if (!json_is_integer(code) || json_integer_value(code) != 0)
      is_sound = FAIL_WITH(
          error, "%s --stats failed (status %d) on shaders that its worker compiles",
          race->sides[side].sinter, json_is_integer(code) ? (int)json_integer_value(code) : -1);
    elapsed[side] = fmin(elapsed[side], json_number_value(time));
    cpu[side] = fmin(cpu[side], get_number(run, "user") + get_number(run, "system"));
  }
  for (size_t side = 0; side < 2 && is_sound; side++) {
    samples_add(&race->elapsed[side], elapsed[side] * 1e9);
    samples_add(&race->cpu[side], cpu[side] * 1e9);
  }
  json_decref(document);
  return is_sound;
}

// A round that the deadline cuts short is no failure, and gives no sample.
static bool run_hyperfine(struct race *race, const struct bytes commands[2], const size_t order[2],
                          struct error *error) {
  const size_t side_of[RUNS] = {order[0], order[1], order[1], order[0]};
  double seconds = fmax(0.001, (double)(race->deadline - monotonic_ns()) / 1e9);
  char *limit = format_string("%.4f", seconds);
  // `timeout` ends the whole process group; killing hyperfine alone would leave its command
  // running.
  const char *argv[] = {"timeout",
                        "--signal=KILL",
                        limit,
                        "hyperfine",
                        "-N",
                        "--runs=1",
                        "--style=none",
                        "--ignore-failure",
                        "--export-json",
                        race->results,
                        commands[side_of[0]].data,
                        commands[side_of[1]].data,
                        commands[side_of[2]].data,
                        commands[side_of[3]].data,
                        NULL};
  struct process_result result;
  bool is_sound = process_run(argv, seconds + 1, &result, error);
  if (is_sound && process_succeeded(&result)) {
    is_sound = keep_results(race, side_of, error);
  } else if (is_sound && monotonic_ns() < race->deadline - 1000000) {
    process_describe(&result, error);
    is_sound = FAIL_WITH(error, "hyperfine %s: %.*s", error->text,
                         (int)strcspn(result.messages.data, "\n"), result.messages.data);
  }
  process_result_free(&result);
  free(limit);
  return is_sound;
}

static bool play_round(struct race *race, const size_t order[2], struct error *error) {
  cpu_set_t allowed = core_hold();
  struct fresh_program programs[2] = {{0}, {0}};
  struct bytes commands[2] = {{0}, {0}};
  bool is_sound = true;
  for (size_t i = 0; i < 2 && is_sound; i++) {
    size_t side = order[i];
    is_sound = fresh_program_open(&programs[side], race->sides[side].sinter, error);
    if (is_sound) {
      append_word(&commands[side], programs[side].path);
      bytes_append(&commands[side], race->arguments.data, race->arguments.size);
    }
  }
  is_sound = is_sound && run_hyperfine(race, commands, order, error);
  for (size_t side = 0; side < 2; side++) {
    fresh_program_close(&programs[side]);
    bytes_free(&commands[side]);
  }
  core_release(&allowed);
  return is_sound;
}

static json_t *describe(const struct race *race, const struct selection *selection) {
  char *shaders = selection_describe(selection);
  char *method = format_string("elapsed time of one sinter --stats process on %s; interleaved "
                               "rounds of hyperfine; signed-rank test",
                               shaders);
  struct evidence elapsed = rank_paired(&race->elapsed[0], &race->elapsed[1]);
  struct evidence cpu = rank_paired(&race->cpu[0], &race->cpu[1]);
  json_t *record = evidence_describe(&elapsed, method);
  set_integer(record, "shaders", (int64_t)selection->count);
  json_object_set_new(record, "cpu", evidence_describe(&cpu, "CPU time in the same rounds"));
  free(method);
  free(shaders);
  return record;
}

json_t *clocks_process(const struct clock_side sides[2], const struct clock_settings *settings,
                       const struct corpus *corpus, struct error *error) {
  struct race race = {.sides = sides, .deadline = deadline_after(settings->budget_seconds)};
  struct scratch scratch;
  if (!process_require("hyperfine", "hyperfine", error) || !scratch_open(&scratch, error))
    return NULL;
  race.results = format_string("%s/results.json", scratch.path);
  append_options(&race.arguments, settings);
  struct pair pair;
  pair_init(&pair, sides, settings);
  struct selection selection;
  bool is_sound = selection_make(&selection, &pair.lineup, corpus, ROUND_COST, error) &&
                  append_modules(&race.arguments, &selection, scratch.path, error);
  struct turns turns = turns_create(2, pair.lineup.seed);
  while (is_sound && selection.count && race.elapsed[0].count < MOST_ROUNDS &&
         monotonic_ns() < race.deadline)
    is_sound = play_round(&race, turns_next(&turns), error);
  json_t *record = is_sound ? describe(&race, &selection) : NULL;

  for (size_t side = 0; side < 2; side++) {
    samples_free(&race.elapsed[side]);
    samples_free(&race.cpu[side]);
  }
  turns_free(&turns);
  selection_free(&selection);
  pair_free(&pair);
  bytes_free(&race.arguments);
  free(race.results);
  scratch_close(&scratch);
  return record;
}
