// The worker's side of the protocol: the loop, and the requests that every worker serves alike.
#ifndef BENCH_WORKER_SERVER_H
#define BENCH_WORKER_SERVER_H

#include "bench/worker/channel.h"

struct server;

// Fills `reply`, whose status starts as "ok".
struct request_handler {
  const char *name;
  void (*serve)(struct server *server, const json_t *request, json_t *reply);
};

struct server {
  // Compiles `module` once with nothing watching, and gives the CPU time of the compile alone.
  // After a failure it has called reply_fail. With `keep_output` it fills `output`.
  bool (*compile)(struct server *server, bool keep_output, int64_t *cpu_time, json_t *reply);
  const struct request_handler *handlers; // the worker's own; ends with one that has no name
  void *compiler;

  struct channel channel;
  struct bytes module; // the last one loaded
  struct bytes output; // the payload of the next reply
};

// Sends `hello`, which it takes over, then serves standard input to its end.
enum exit_status server_run(struct server *server, json_t *hello);

// The same on the channel that `server` has been given.
enum exit_status server_serve(struct server *server, json_t *hello);

// Tells the client which pass is about to run, so that it can name it after a crash or a hang.
void server_note_pass(struct server *server, const char *pass);

// Returns false.
bool reply_fail(json_t *reply, const char *status, const char *message);

#endif
