// The requests "hold", "stream" and "threads": many compiles in a row, as in a driver, with no
// message between them to disturb the allocator.
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "bench/support/clock.h"
#include "bench/worker/holdings.h"
#include "bench/worker/requests.h"

enum { MOST_SAMPLES = 1024, MOST_THREADS = 256 };

void serve_hold(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  struct compiler *compiler = server->compiler;
  compiler->held = grow(compiler->held, compiler->held_count, sizeof *compiler->held);
  struct bytes *copy = &compiler->held[compiler->held_count++];
  *copy = (struct bytes){0};
  bytes_append(copy, server->module.data, server->module.size);
  set_integer(reply, "held", (int64_t)compiler->held_count);
}

// Compiles those of the endless round of held modules from `first` up to `end`.
static sinter_status compile_held(const struct compiler *compiler, int64_t first, int64_t end) {
  sinter_options options = compiler->options;
  options.observer = NULL;
  sinter_status status = SINTER_OK;
  for (int64_t i = first; i < end && status == SINTER_OK; i++) {
    const struct bytes *module = &compiler->held[(size_t)i % compiler->held_count];
    status = sinter_compile(compiler->context, &options, module->data, module->size);
  }
  return status;
}

static bool check_work(const struct compiler *compiler, int64_t compiles, json_t *reply) {
  if (!compiler->held_count)
    return reply_fail(reply, "usage", "no module is held: send \"load\", then \"hold\"");
  return (compiles >= 1 && compiles <= INT32_MAX) ||
         reply_fail(reply, "usage", "repetitions must be from 1 to 2147483647");
}

// ---- stream ----

// Time and faults are summed from the start, without those of the sampling.
struct sample {
  int64_t compiles;
  int64_t cpu_ns;
  int64_t page_faults;
  struct weight weight;
};

static void describe_samples(json_t *reply, const struct sample *samples, int64_t count) {
  json_t *records = must(json_array());
  for (const struct sample *sample = samples; sample < samples + count; sample++) {
    json_t *record = must(json_object());
    set_integer(record, "compiles", sample->compiles);
    set_integer(record, "cpu_ns", sample->cpu_ns);
    set_integer(record, "page_faults", sample->page_faults);
    describe_weight(record, &sample->weight);
    json_array_append_new(records, record);
  }
  set_integer(reply, "cpu_ns", samples[count - 1].cpu_ns);
  set_integer(reply, "page_faults", samples[count - 1].page_faults);
  json_object_set_new(reply, "samples", records);
}

void serve_stream(struct server *server, const json_t *request, json_t *reply) {
  const struct compiler *compiler = server->compiler;
  int64_t compiles = get_integer(request, "repetitions");
  if (!check_work(compiler, compiles, reply))
    return;
  int64_t count = get_integer(request, "samples");
  count = count < 1 ? 1 : count > MOST_SAMPLES ? MOST_SAMPLES : count;
  count = count > compiles ? compiles : count;
  // Its pages are touched now, or filling them would look like creep.
  struct sample *samples = allocate((size_t)count, sizeof *samples);
  for (int64_t i = 0; i < count; i++)
    samples[i].compiles = compiles * (i + 1) / count;
  find_malloc();
  struct sample last = {0};
  sinter_status status = SINTER_OK;
  for (int64_t i = 0; i < count && status == SINTER_OK; i++) {
    int64_t faults = page_faults();
    int64_t start = cpu_ns();
    status = compile_held(compiler, last.compiles, samples[i].compiles);
    last.cpu_ns += cpu_ns() - start;
    last.page_faults += page_faults() - faults;
    last.compiles = samples[i].compiles;
    last.weight = weigh(compiler->context);
    samples[i] = last;
  }
  if (accept_status(compiler, status, reply)) {
    describe_process(reply, compiler->idle_rss_bytes);
    describe_samples(reply, samples, count);
  }
  free(samples);
}

// ---- threads ----

struct runner {
  pthread_t thread;
  struct compiler compiler;
  sem_t *start;
  int64_t compiles;
  sinter_status status;
  int64_t cpu_ns;
};

static void *run(void *argument) {
  struct runner *runner = argument;
  while (sem_wait(runner->start) != 0)
    continue;
  int64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
  runner->status = compile_held(&runner->compiler, 0, runner->compiles);
  runner->cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
  return NULL;
}

static bool start_runner(struct runner *runner) {
  runner->compiler.context = sinter_context_create();
  if (runner->compiler.context && pthread_create(&runner->thread, NULL, run, runner) == 0)
    return true;
  sinter_context_destroy(runner->compiler.context);
  return false;
}

static void race(struct runner *runners, int64_t count, sem_t *start, json_t *reply) {
  int64_t faults = page_faults();
  int64_t started = monotonic_ns();
  for (int64_t i = 0; i < count; i++)
    sem_post(start);
  for (int64_t i = 0; i < count; i++)
    pthread_join(runners[i].thread, NULL);
  set_integer(reply, "wall_ns", monotonic_ns() - started);
  set_integer(reply, "page_faults", page_faults() - faults);
  set_integer(reply, "rss_bytes", resident_bytes());
  describe_process(reply, runners->compiler.idle_rss_bytes);
  json_t *times = must(json_array());
  int64_t total = 0;
  for (int64_t i = 0; i < count; i++) {
    json_array_append_new(times, json_integer(runners[i].cpu_ns));
    total += runners[i].cpu_ns;
    accept_status(&runners[i].compiler, runners[i].status, reply);
    sinter_context_destroy(runners[i].compiler.context);
  }
  set_integer(reply, "cpu_ns", total);
  json_object_set_new(reply, "thread_cpu_ns", times);
}

void serve_threads(struct server *server, const json_t *request, json_t *reply) {
  const struct compiler *compiler = server->compiler;
  int64_t compiles = get_integer(request, "repetitions");
  int64_t wanted = get_integer(request, "threads");
  if (!check_work(compiler, compiles, reply))
    return;
  if (wanted < 1 || wanted > MOST_THREADS) {
    reply_fail(reply, "usage", "threads must be from 1 to 256");
    return;
  }
  sem_t start;
  sem_init(&start, 0, 0);
  struct runner *runners = allocate((size_t)wanted, sizeof *runners);
  int64_t count = 0;
  for (; count < wanted; count++) {
    runners[count] = (struct runner){.compiler = *compiler, .start = &start, .compiles = compiles};
    if (!start_runner(&runners[count]))
      break;
  }
  race(runners, count, &start, reply);
  if (count < wanted)
    reply_fail(reply, "refused", "the system refused a thread, or the memory for its context");
  free(runners);
  sem_destroy(&start);
}
