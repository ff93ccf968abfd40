// The suite's side of the worker protocol. A worker that crashes or hangs fails the request at
// hand, and the next request starts a new one.
#ifndef BENCH_WORKER_CLIENT_H
#define BENCH_WORKER_CLIENT_H

#include <sys/types.h>

#include "bench/worker/channel.h"

struct worker {
  const char *const *argv;
  const json_t *configuration; // the fields of a "configure" request, or null for none
  double timeout_seconds;      // for one compile

  json_t *hello;        // the worker's greeting
  struct bytes payload; // that of the last reply
  pid_t pid;            // 0: not running
  struct channel channel;
};

// Starts the worker that the first three members describe. Close it even after a failure.
bool worker_open(struct worker *worker, struct error *error);
void worker_close(struct worker *worker);

// Each of these returns a reply for the caller to release. Its "status" is "ok", or comes with a
// "message": the worker's own, or "crashed" or "hung" if it gave no answer.

json_t *worker_load(struct worker *worker, const struct bytes *module);

// Takes over `request`. The time limit is multiplied by its "repetitions".
json_t *worker_ask(struct worker *worker, json_t *request);

// A request that has only a name and a number of repetitions.
json_t *worker_repeat(struct worker *worker, const char *name, int repetitions);

bool reply_is_ok(const json_t *reply);

#endif
