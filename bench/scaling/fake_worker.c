// A worker for tests whose figures are formulas of the module's size. It has the passes "steady"
// and "suspect", and the configured `passes` says what is wrong with the second.
#include <signal.h>
#include <valgrind/callgrind.h>

#include "bench/worker/server.h"

enum { THRESHOLD_BYTES = 36000 };

struct fake {
  json_t *configuration;
  int timings;
};

static bool suffers(const struct server *server, const char *fault) {
  const struct fake *fake = server->compiler;
  return has_text(fake->configuration, "passes", fault);
}

static json_int_t suspect_cost(const struct server *server, const char *fault) {
  json_int_t size = (json_int_t)server->module.size;
  // These three are too small to show in the total. The threshold lies just below 500 units.
  json_int_t beyond = size > THRESHOLD_BYTES ? size - THRESHOLD_BYTES : 0;
  if (suffers(server, "jump"))
    return beyond ? size / 4 : size / 100;
  if (suffers(server, "bend"))
    return size / 100 + beyond / 2;
  if (suffers(server, "slight-quadratic"))
    return size * size / 200000;
  return suffers(server, fault) ? size * size / 1000 : size;
}

// The noise lasts for 10 rounds of 4 sizes, and triples the time of the largest.
static json_int_t suspect_time(const struct server *server) {
  const struct fake *fake = server->compiler;
  bool noisy = suffers(server, "noise") && fake->timings < 40 && fake->timings % 4 == 3;
  return suspect_cost(server, "quadratic-time") * (noisy ? 3 : 1);
}

static bool compile(struct server *server, bool keep_output, int64_t *cpu_time, json_t *reply) {
  (void)keep_output;
  (void)reply;
  *cpu_time = (int64_t)server->module.size + suspect_time(server);
  return true;
}

static void serve_configure(struct server *server, const json_t *request, json_t *reply) {
  (void)reply;
  struct fake *fake = server->compiler;
  fake->configuration = json_deep_copy(request);
}

static json_t *run(const char *name, json_int_t bytes) {
  return json_pack("{s:s, s:I, s:I}", "name", name, "allocated_bytes", bytes, "peak_bytes", bytes);
}

static void serve_inspect(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  server_note_pass(server, "suspect");
  if (suffers(server, "crash"))
    raise(SIGKILL);
  if (suffers(server, "unsupported"))
    reply_fail(reply, "unsupported", "no compute stage");
  json_object_set_new(reply, "runs",
                      json_pack("[o, o]", run("steady", (json_int_t)server->module.size),
                                run("suspect", suspect_cost(server, "quadratic-memory"))));
}

static void serve_time_passes(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  struct fake *fake = server->compiler;
  json_object_set_new(reply, "passes",
                      json_pack("[{s:s, s:[I]}, {s:s, s:[I]}]", "name", "steady", "ns",
                                (json_int_t)server->module.size, "name", "suspect", "ns",
                                suspect_time(server)));
  fake->timings++;
}

static void spend(const char *pass, json_int_t steps) {
  CALLGRIND_ZERO_STATS;
  for (volatile json_int_t i = 0; i < steps; i++)
    continue;
  CALLGRIND_DUMP_STATS_AT(pass);
}

static void serve_mark_passes(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  (void)reply;
  spend("steady", (json_int_t)server->module.size);
  spend("suspect", suspect_cost(server, "quadratic-work"));
}

int main(void) {
  static const struct request_handler handlers[] = {
      {"configure", serve_configure},
      {"inspect", serve_inspect},
      {"time-passes", serve_time_passes},
      {"mark-passes", serve_mark_passes},
      {NULL, NULL},
  };
  struct fake fake = {0};
  struct server server = {.compile = compile, .handlers = handlers, .compiler = &fake};
  enum exit_status status = server_run(&server, json_pack("{s:s}", "name", "sinter"));
  json_decref(fake.configuration);
  return status;
}
