// Tries shaders in a random order, one compile on each side, until a round's time is spoken for.
#include "bench/clocks/selection.h"

#include <math.h>
#include <stdlib.h>

#include "bench/corpus/input.h"
#include "bench/support/clock.h"
#include "bench/support/text.h"

enum { WANTED_ROUNDS = 24, FEWEST_ROUNDS = 8, SMALL_SAMPLE = 10 };

// What the messages of a trial cost, and the most by which load is believed to stretch one.
enum { MESSAGES_NS = 100 * 1000, LARGEST_SLOWDOWN = 5 };

enum trial { TRIAL_PASSED, TRIAL_REFUSED, TRIAL_CRASHED, TRIAL_HUNG };

static enum trial try_module(const struct lineup *lineup, struct crew_member *crew,
                             const struct bytes *module, double *cpu_time) {
  enum trial trial = TRIAL_PASSED;
  for (size_t side = 0; side < lineup->count && trial == TRIAL_PASSED; side++) {
    json_t *reply = crew_time(&crew[side], module, 1);
    *cpu_time += json_number_value(json_array_get(json_object_get(reply, "cpu_ns"), 0));
    if (!reply_is_ok(reply))
      trial = crew[side].worker.pid               ? TRIAL_REFUSED
              : has_text(reply, "status", "hung") ? TRIAL_HUNG
                                                  : TRIAL_CRASHED;
    json_decref(reply);
  }
  return trial;
}

// A large shader drawn early must not stand for the whole corpus, so a small sample may cost
// double.
static bool has_room(const struct selection *selection, double share_spent) {
  return share_spent * WANTED_ROUNDS < (selection->count < SMALL_SAMPLE ? 2 : 1);
}

bool selection_make(struct selection *selection, const struct lineup *lineup,
                    const struct corpus *corpus, double round_cost, struct error *error) {
  *selection = (struct selection){.corpus_count = corpus->count};
  struct crew_member *crew = crew_start(lineup, NULL, error);
  int64_t deadline = deadline_after(lineup->budget_seconds / 4);
  double budget = lineup->budget_seconds * 1e9 / round_cost;
  double spent = 0;
  size_t *order = shuffled_indices(corpus->count, lineup->seed);
  for (size_t i = 0; crew && i < corpus->count && has_room(selection, spent / budget) &&
                     monotonic_ns() < deadline;
       i++) {
    const struct shader *shader = &corpus->shaders[order[i]];
    struct bytes module = {0};
    struct error unused;
    bool is_loaded = input_load(shader->path, shader->root, &module, &unused) == INPUT_LOADED;
    int64_t start = monotonic_ns();
    double cpu_time = 0;
    enum trial trial = is_loaded ? try_module(lineup, crew, &module, &cpu_time) : TRIAL_REFUSED;
    if (trial == TRIAL_PASSED && cpu_time <= budget / FEWEST_ROUNDS) {
      // A busy machine slows the rounds too, but one long stall says little about them.
      spent += fmin((double)(monotonic_ns() - start), LARGEST_SLOWDOWN * (cpu_time + MESSAGES_NS));
      selection->modules = grow(selection->modules, selection->count, sizeof module);
      selection->modules[selection->count++] = module;
      continue;
    }
    bytes_free(&module);
    ++*(trial == TRIAL_PASSED || trial == TRIAL_HUNG ? &selection->too_slow : &selection->failed);
    if (trial == TRIAL_CRASHED || trial == TRIAL_HUNG) {
      crew_stop(lineup, crew);
      crew = crew_start(lineup, NULL, error);
    }
  }
  bool is_sound = crew != NULL;
  free(order);
  crew_stop(lineup, crew);
  return is_sound;
}

void selection_remove(struct selection *selection, size_t index) {
  bytes_free(&selection->modules[index]);
  selection->modules[index] = selection->modules[--selection->count];
}

char *selection_describe(const struct selection *selection) {
  struct label whole = plural_label(selection->corpus_count, "shader");
  if (selection->count == selection->corpus_count)
    return format_string("%s%s", selection->count > 1 ? "all " : "", whole.text);
  size_t tried = selection->count + selection->failed + selection->too_slow;
  struct error failed = {""};
  struct error slow = {""};
  if (selection->failed)
    error_format(&failed, ", without %zu that a side does not compile", selection->failed);
  if (selection->too_slow)
    error_format(&slow, ", without %zu too slow for the time allowed", selection->too_slow);
  return format_string(
      "%s%s of %s%s%s", tried < selection->corpus_count ? "a random sample of " : "",
      count_label((int64_t)selection->count).text, whole.text, failed.text, slow.text);
}

void selection_free(struct selection *selection) {
  while (selection->count)
    selection_remove(selection, 0);
  free(selection->modules);
  selection->modules = NULL;
}
