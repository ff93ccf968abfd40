// A thread tends each counter: it waits for Callgrind and reads the dumps. The calling thread hands
// the next module to whichever is free, so no more modules are in memory than there are counters.
#include "bench/count/count.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "bench/count/counter.h"
#include "bench/count/tally.h"

// A lane's thread may touch its module, reply and profile while BUSY, and the caller otherwise.
enum lane_state { LANE_IDLE, LANE_BUSY, LANE_ANSWERED, LANE_DISMISSED };

struct lane {
  struct crew *crew;
  pthread_t thread;
  enum lane_state state;
  size_t index;
  struct bytes module;
  json_t *reply; // null: see `error`
  struct error error;
  json_t *profile;
};

struct crew {
  const struct count_plan *plan;
  pthread_mutex_t lock; // guards each lane's state
  pthread_cond_t changed;
  struct lane *lanes;
  size_t lane_count;
};

static void set_state(struct lane *lane, enum lane_state state) {
  pthread_mutex_lock(&lane->crew->lock);
  lane->state = state;
  pthread_cond_broadcast(&lane->crew->changed);
  pthread_mutex_unlock(&lane->crew->lock);
}

static bool await_module(const struct lane *lane) {
  pthread_mutex_lock(&lane->crew->lock);
  while (lane->state != LANE_BUSY && lane->state != LANE_DISMISSED)
    pthread_cond_wait(&lane->crew->changed, &lane->crew->lock);
  bool busy = lane->state == LANE_BUSY;
  pthread_mutex_unlock(&lane->crew->lock);
  return busy;
}

static void *tend_counter(void *argument) {
  struct lane *lane = argument;
  struct counter *counter = counter_create(lane->crew->plan, lane->profile);
  while (await_module(lane)) {
    lane->reply = counter_count(counter, &lane->module, &lane->error);
    set_state(lane, LANE_ANSWERED);
  }
  counter_destroy(counter);
  return NULL;
}

static struct lane *await_answer(struct crew *crew) {
  struct lane *lane = NULL;
  pthread_mutex_lock(&crew->lock);
  while (!lane) {
    for (size_t i = 0; !lane && i < crew->lane_count; i++)
      lane = crew->lanes[i].state == LANE_ANSWERED ? &crew->lanes[i] : NULL;
    if (!lane)
      pthread_cond_wait(&crew->changed, &crew->lock);
  }
  lane->state = LANE_IDLE;
  pthread_mutex_unlock(&crew->lock);
  return lane;
}

// False when no module is left.
static bool hand_out(struct lane *lane, const struct count_job *job, size_t *next) {
  while (*next < job->count) {
    lane->index = (*next)++;
    bytes_free(&lane->module);
    if (job->load(job->user, lane->index, &lane->module)) {
      set_state(lane, LANE_BUSY);
      return true;
    }
  }
  return false;
}

static bool count_all(struct crew *crew, const struct count_job *job, struct error *error) {
  size_t next = 0;
  size_t busy = 0;
  for (size_t i = 0; i < crew->lane_count; i++)
    busy += hand_out(&crew->lanes[i], job, &next);
  bool good = true;
  while (busy) {
    struct lane *lane = await_answer(crew);
    if (good && !lane->reply)
      good = FAIL_WITH(error, "%s", lane->error.text);
    if (good)
      job->done(job->user, lane->index, lane->reply);
    json_decref(lane->reply);
    busy -= !good || !hand_out(lane, job, &next);
  }
  return good;
}

static size_t wanted_lanes(int jobs, size_t modules) {
  cpu_set_t cores;
  if (jobs <= 0)
    jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return (size_t)jobs < modules ? (size_t)jobs : modules;
}

static bool hire(struct crew *crew, size_t count, struct error *error) {
  crew->lanes = allocate(count + 1, sizeof *crew->lanes);
  for (; crew->lane_count < count; crew->lane_count++) {
    struct lane *lane = &crew->lanes[crew->lane_count];
    *lane = (struct lane){.crew = crew, .profile = must(json_object())};
    int cause = pthread_create(&lane->thread, NULL, tend_counter, lane);
    if (cause != 0) {
      json_decref(lane->profile);
      return FAIL_WITH(error, "cannot start %zu jobs: %s", count, strerror(cause));
    }
  }
  return true;
}

// Returns the profiles of all lanes, added up.
static json_t *dismiss(struct crew *crew) {
  for (size_t i = 0; i < crew->lane_count; i++)
    set_state(&crew->lanes[i], LANE_DISMISSED);
  json_t *profile = must(json_object());
  for (size_t i = 0; i < crew->lane_count; i++) {
    struct lane *lane = &crew->lanes[i];
    pthread_join(lane->thread, NULL);
    profile_add(profile, lane->profile);
    json_decref(lane->profile);
    bytes_free(&lane->module);
  }
  free(crew->lanes);
  return profile;
}

json_t *count_modules(const struct count_settings *settings, const struct count_job *job,
                      struct error *error) {
  struct count_plan plan;
  struct crew crew = {
      .plan = &plan, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
  bool good = count_plan_make(&plan, settings, error) &&
              hire(&crew, wanted_lanes(settings->jobs, job->count), error) &&
              count_all(&crew, job, error);
  json_t *profile = dismiss(&crew);
  json_t *summary = good ? must(json_pack("{s:O}", "counter", plan.description)) : NULL;
  if (summary)
    profile_describe(profile, summary);
  json_decref(profile);
  count_plan_free(&plan);
  return summary;
}
