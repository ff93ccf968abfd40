// One long-lived process for each entrant: a stream of compiles with memory read along it, and then
// the same shaders on several threads.
#include "bench/allocators/stages.h"
#include "bench/support/progress.h"

// A lap is one compile of each shader. Memory is read at the ends of laps, so that all readings
// follow the same shader.
enum { POINTS = 20, LAPS_FOR_POINT = 3, THREAD_LAPS = 2, THREAD_TRIALS = 5 };

// Less than this is a few pages of an allocator that is settling.
enum { LEAST_CREEP = 256 << 10 };

static bool hold_sample(struct entrant *entrant, struct worker *worker,
                        const struct sample *sample) {
  bool good = true;
  for (size_t i = 0; good && i < sample->count; i++) {
    json_decref(worker_load(worker, &sample->modules[i]));
    json_t *reply = worker_repeat(worker, "hold", 1);
    good = entrant_accept(entrant, reply, "before the stream");
    json_decref(reply);
  }
  return good;
}

static int64_t rss_at_quarter(const json_t *points, size_t quarter) {
  return get_integer(json_array_get(points, json_array_size(points) * quarter / 4 - 1),
                     "rss_bytes");
}

// The first half is for warming up. One step in the second half is not yet a trend.
void stream_judge(json_t *stream) {
  const json_t *points = json_object_get(stream, "points");
  int64_t middle = rss_at_quarter(points, 2);
  int64_t late = rss_at_quarter(points, 3);
  int64_t end = rss_at_quarter(points, 4);
  set_integer(stream, "rss_bytes", end);
  set_integer(stream, "creep_bytes", end - middle);
  bool creeps = late - middle >= LEAST_CREEP / 4 && end - late >= LEAST_CREEP / 4 &&
                end - middle >= LEAST_CREEP;
  json_object_set_new(stream, "creeps", json_boolean(creeps));
}

static bool run_stream(struct entrant *entrant, struct worker *worker, size_t shaders) {
  json_int_t compiles = (json_int_t)shaders * POINTS * LAPS_FOR_POINT;
  json_t *reply = worker_ask(worker, json_pack("{s:s, s:I, s:i}", "request", "stream",
                                               "repetitions", compiles, "samples", POINTS));
  bool good = entrant_accept(entrant, reply, "in the stream");
  if (good) {
    json_t *stream = must(json_pack("{s:I}", "compiles", compiles));
    json_object_set(stream, "points", json_object_get(reply, "samples"));
    copy_field(stream, reply, "page_faults");
    copy_field(stream, reply, "peak_rss_bytes");
    stream_judge(stream);
    json_object_set_new(entrant->record, "stream", stream);
  }
  json_decref(reply);
  return good;
}

static json_t *ask_threads(struct worker *worker, int threads, size_t shaders) {
  return worker_ask(worker, json_pack("{s:s, s:i, s:I}", "request", "threads", "threads", threads,
                                      "repetitions", (json_int_t)shaders * THREAD_LAPS));
}

// Every thread does the work that the single one did, so perfect scaling leaves the wall unchanged.
static void run_threads(struct entrant *entrant, struct worker *worker, size_t shaders, int count) {
  json_t *threads = must(json_pack("{s:i}", "count", count));
  struct samples speedups = {0};
  struct samples costs = {0};
  for (int trial = 0; trial < THREAD_TRIALS && entrant_is_in(entrant); trial++) {
    json_t *one = ask_threads(worker, 1, shaders);
    json_t *many =
        entrant_accept(entrant, one, "on one thread") ? ask_threads(worker, count, shaders) : NULL;
    if (many && entrant_accept(entrant, many, "on several threads")) {
      samples_add(&speedups, count * get_number(one, "wall_ns") / get_number(many, "wall_ns"));
      samples_add(&costs, get_number(many, "cpu_ns") / count / get_number(one, "cpu_ns"));
      raise_field(threads, many, "peak_rss_bytes");
    }
    json_decref(many);
    json_decref(one);
  }
  set_number(threads, "speedup", samples_median(&speedups));
  set_number(threads, "cpu_ratio", samples_median(&costs));
  json_object_set_new(entrant->record, "threads", threads);
  samples_free(&costs);
  samples_free(&speedups);
}

void stage_endurance(struct contest *contest) {
  const struct sample *sample = &contest->sample;
  for (size_t i = 0; i < contest->roster->count; i++) {
    struct entrant *entrant = &contest->roster->entrants[i];
    if (!entrant_is_in(entrant))
      continue;
    progress_show(stderr, i, contest->roster->count, "stream and threads");
    struct worker worker;
    if (entrant_start(entrant, &worker, contest->settings->timeout_seconds) &&
        hold_sample(entrant, &worker, sample) && run_stream(entrant, &worker, sample->count))
      run_threads(entrant, &worker, sample->count, contest->settings->threads);
    if (entrant_is_in(entrant))
      entrant_prove(entrant, &worker);
    worker_close(&worker);
  }
}
