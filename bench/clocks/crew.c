// Starts each side's worker from a fresh copy of its program, in its own environment.
#include "bench/clocks/crew.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t length_of(const char *const *list) {
  size_t length = 0;
  while (list && list[length])
    length++;
  return length;
}

static const char **merged_environment(const char *const *settings) {
  size_t own = length_of(settings);
  size_t inherited = length_of((const char *const *)environ);
  const char **merged = allocate(own + inherited + 1, sizeof *merged);
  size_t count = 0;
  for (; count < own; count++)
    merged[count] = settings[count];
  for (size_t i = 0; i < inherited; i++) {
    bool is_replaced = false;
    for (size_t j = 0; j < own; j++)
      is_replaced |= strncmp(environ[i], settings[j], strcspn(settings[j], "=") + 1) == 0;
    if (!is_replaced)
      merged[count++] = environ[i];
  }
  return merged;
}

static bool start_member(struct crew_member *member, const struct side *side, struct error *error) {
  if (!fresh_program_open(&member->program, side->argv[0], error))
    return false;
  size_t length = length_of(side->argv);
  member->argv = allocate(length + 1, sizeof *member->argv);
  memcpy(member->argv, side->argv, length * sizeof *member->argv);
  member->argv[0] = member->program.path;
  member->worker.argv = member->argv;
  member->worker.configuration = side->configuration;

  char **inherited = environ;
  const char **merged = merged_environment(side->environment);
  environ = (char **)merged;
  bool started = worker_open(&member->worker, error);
  environ = inherited;
  free(merged);
  return started || FAIL_WITH(error, "cannot time %s: %s", side->argv[0], error->text);
}

struct crew_member *crew_start(const struct lineup *lineup, const size_t *order,
                               struct error *error) {
  struct crew_member *crew = allocate(lineup->count, sizeof *crew);
  // No compile may take much of the budget, whatever its own limit.
  double limit = lineup->budget_seconds / 4;
  for (size_t i = 0; i < lineup->count; i++) {
    size_t side = order ? order[i] : i;
    crew[side].worker.timeout_seconds =
        lineup->timeout_seconds < limit ? lineup->timeout_seconds : limit;
    if (!start_member(&crew[side], &lineup->sides[side], error)) {
      crew_stop(lineup, crew);
      return NULL;
    }
  }
  return crew;
}

void crew_stop(const struct lineup *lineup, struct crew_member *crew) {
  for (size_t i = 0; crew && i < lineup->count; i++) {
    worker_close(&crew[i].worker);
    fresh_program_close(&crew[i].program);
    free(crew[i].argv);
  }
  free(crew);
}

json_t *crew_time(struct crew_member *member, const struct bytes *module, int repetitions) {
  json_t *reply = worker_load(&member->worker, module);
  if (!reply_is_ok(reply))
    return reply;
  json_decref(reply);
  return worker_repeat(&member->worker, "time", repetitions);
}
