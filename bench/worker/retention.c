// The request "retention": what one more warm compile adds to the memory that the process holds.
#include <malloc.h>

#include "bench/worker/holdings.h"
#include "bench/worker/requests.h"

// The second lets settle whatever the first has left in the context.
enum { WARMING_COMPILES = 2 };

struct holdings {
  int64_t malloc_bytes;
  int64_t mapped_bytes; // the blocks that malloc maps one by one are among these
  int64_t arena_bytes;  // the compile's peak, which rises if an arena is not reset
};

struct retention {
  struct holdings before;
  struct holdings after;
};

static void raise_peak(void *user, const sinter_pass_report *report) {
  struct holdings *holdings = user;
  if ((int64_t)report->peak_bytes > holdings->arena_bytes)
    holdings->arena_bytes = (int64_t)report->peak_bytes;
}

static sinter_status compile_and_weigh(struct server *server, void *user) {
  struct retention *retention = user;
  sinter_observer observer = {&retention->after, NULL, raise_peak, NULL};
  sinter_status status = SINTER_OK;
  for (int i = 0; i <= WARMING_COMPILES && status == SINTER_OK; i++) {
    retention->before = retention->after;
    retention->after.arena_bytes = 0;
    status = compile_module(server, &observer);
    retention->after.malloc_bytes = (int64_t)mallinfo2().uordblks;
    retention->after.mapped_bytes = mapped_bytes();
  }
  return status;
}

static int64_t rise(int64_t before, int64_t after) {
  return after > before ? after - before : 0;
}

void serve_retention(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  struct retention retention = {0};
  if (!run_isolated(server, compile_and_weigh, &retention, reply))
    return;
  if (!retention.after.mapped_bytes) {
    reply_fail(reply, "unavailable", "cannot read /proc/self/status");
    return;
  }
  int64_t in_malloc = rise(retention.before.malloc_bytes, retention.after.malloc_bytes);
  int64_t in_mappings = rise(retention.before.mapped_bytes, retention.after.mapped_bytes);
  int64_t in_arenas = rise(retention.before.arena_bytes, retention.after.arena_bytes);
  set_integer(reply, "leaked_bytes", in_malloc + in_mappings + in_arenas);
  set_integer(reply, "malloc_bytes", in_malloc);
  set_integer(reply, "mapped_bytes", in_mappings);
  set_integer(reply, "arena_bytes", in_arenas);
}
