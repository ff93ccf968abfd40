// A worker whose times are made up, for tests. Its environment decides them:
//
//   FAKE_COST     the nanoseconds of the pass "suspect", for each byte; "steady" takes 100
//   FAKE_LUCK     a file that counts the starts; each process then stays up to 20% slow for life
//   FAKE_REFUSES  a module that it refuses
//   FAKE_LOG      a file that gets a line for each turn: the cost, its cores and its process
//
// The modules "crash" and "hang" do that, "slow" claims an hour, and "flaky" fails when warm.
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/worker/server.h"

struct fake {
  double cost;
  double luck;
};

static bool is(const struct server *server, const char *word) {
  return word && strcmp(server->module.data, word) == 0;
}

static json_int_t scaled(const struct server *server, double cost) {
  const struct fake *fake = server->compiler;
  return llround(cost * fake->luck * (double)server->module.size);
}

static void log_turn(const struct fake *fake) {
  const char *path = getenv("FAKE_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (!log)
    return;
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  fprintf(log, "%g %d %d\n", fake->cost, CPU_COUNT(&cores), getpid());
  fclose(log);
}

static bool compile(struct server *server, bool keep_output, int64_t *cpu_time, json_t *reply) {
  (void)keep_output;
  const struct fake *fake = server->compiler;
  if (is(server, "crash"))
    _exit(3);
  while (is(server, "hang"))
    pause();
  *cpu_time = is(server, "slow") ? 3600000000000 : scaled(server, 100 + fake->cost);
  return !is(server, getenv("FAKE_REFUSES")) || reply_fail(reply, "refused", "not SPIR-V");
}

static void serve_configure(struct server *server, const json_t *request, json_t *reply) {
  (void)server;
  if (!has_text(request, "target", "spirv"))
    reply_fail(reply, "usage", "unknown target");
}

static void serve_time_passes(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  const struct fake *fake = server->compiler;
  if (is(server, "flaky"))
    _exit(3);
  log_turn(fake);
  // The first compile of "steady" stalls, by an amount that depends on the side.
  json_object_set_new(reply, "passes",
                      json_pack("[{s:s, s:[I, I]}, {s:s, s:[I]}]", "name", "steady", "ns",
                                scaled(server, 1000 * fake->cost), scaled(server, 100), "name",
                                "suspect", "ns", scaled(server, fake->cost)));
}

static double draw_luck(const char *path) {
  FILE *starts = path ? fopen(path, "a") : NULL;
  if (!starts)
    return 1;
  fputc('.', starts);
  double start = (double)ftell(starts);
  fclose(starts);
  return 1 + 0.2 * fmod(start * start * M_SQRT2, 1);
}

int main(void) {
  static const struct request_handler handlers[] = {
      {"configure", serve_configure},
      {"time-passes", serve_time_passes},
      {NULL, NULL},
  };
  const char *cost = getenv("FAKE_COST");
  struct fake fake = {cost ? strtod(cost, NULL) : 100, draw_luck(getenv("FAKE_LUCK"))};
  struct server server = {.compile = compile, .handlers = handlers, .compiler = &fake};
  return server_run(&server, json_pack("{s:s}", "name", "sinter"));
}
