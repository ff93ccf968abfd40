// The requests "mark-passes" and "count", which tell Callgrind where passes begin and end.
#include <string.h>
#include <valgrind/callgrind.h>

#include "bench/worker/holdings.h"
#include "bench/worker/requests.h"

// ---- mark-passes ----

static void zero_counts(void *user, const char *name) {
  (void)user;
  (void)name;
  CALLGRIND_ZERO_STATS;
}

static void dump_counts(void *user, const sinter_pass_report *report) {
  (void)user;
  CALLGRIND_DUMP_STATS_AT(report->name);
}

void serve_mark_passes(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  sinter_observer observer = {NULL, zero_counts, dump_counts, NULL};
  accept_status(server->compiler, compile_module(server, &observer), reply);
}

// ---- count ----

// Zeroing walks every block that Callgrind has seen; turning collection on or off costs nothing.
static void toggle_at_begin(void *user, const char *name) {
  (void)user;
  (void)name;
  CALLGRIND_TOGGLE_COLLECT;
}

static void toggle_at_end(void *user, const sinter_pass_report *report) {
  (void)user;
  (void)report;
  CALLGRIND_TOGGLE_COLLECT;
}

static void toggle_and_dump(void *user, const sinter_pass_report *report) {
  toggle_at_end(user, report);
  dump_counts(user, report);
}

// Callgrind's branch predictor cannot be reset, but it can be made to forget: its 2-bit counters,
// chosen by 7 bits of a branch's address and the last 7 outcomes, end in one state after enough of
// the same random branches. The nops keep the branches apart, and spread their addresses.
static void overwrite_branch_history(void) {
#define BRANCH(nops)                                                                               \
  random = random * 1664525 + 1013904223;                                                          \
  if (random >> 31)                                                                                \
    __asm__ volatile("nop");                                                                       \
  __asm__ volatile(nops);
#define FOUR_TIMES(code) code code code code
  uint32_t random = 1;
  for (int round = 0; round < 2048; round++) {
    FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(BRANCH("") BRANCH("nop")))))
  }
#undef FOUR_TIMES
#undef BRANCH
}

// Warms the context, and counts what lies between the passes.
static sinter_status count_driver(struct server *server) {
  sinter_observer between = {NULL, toggle_at_begin, toggle_at_end, NULL};
  CALLGRIND_TOGGLE_COLLECT;
  sinter_status status = compile_module(server, &between);
  CALLGRIND_TOGGLE_COLLECT;
  CALLGRIND_DUMP_STATS_AT(DRIVER_LABEL);
  return status;
}

struct count_request {
  bool simulates;
  bool is_cold;
};

static sinter_status count_compiles(struct server *server, void *user) {
  const struct count_request *request = user;
  settle_jemalloc();
  if (request->simulates)
    overwrite_branch_history();
  sinter_status status = request->is_cold ? SINTER_OK : count_driver(server);
  sinter_observer within = {NULL, toggle_at_begin, toggle_and_dump, NULL};
  return status == SINTER_OK ? compile_module(server, &within) : status;
}

void serve_count(struct server *server, const json_t *request, json_t *reply) {
  struct count_request asked = {get_flag(request, "simulate"), get_flag(request, "cold")};
  if (strcmp(sinter_allocator(), "arena") != 0)
    settle_glibc();
  CALLGRIND_START_INSTRUMENTATION;
  // A failure within a pass leaves its thread collecting. That must not go to the next module.
  if (!run_isolated(server, count_compiles, &asked, reply))
    CALLGRIND_DUMP_STATS;
}
