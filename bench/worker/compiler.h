// libsinter as the requests of sinter-worker use it.
#ifndef BENCH_WORKER_COMPILER_H
#define BENCH_WORKER_COMPILER_H

#include "bench/worker/server.h"
#include "compiler/include/sinter.h"

struct compiler {
  sinter_context *context;
  sinter_options options;
  json_t *configuration; // owns the strings in `options`
  struct bytes *held;    // the modules of a stream
  size_t held_count;
  int64_t idle_rss_bytes; // before the first request
};

sinter_status compile_module(struct server *server, const sinter_observer *observer);

// Unless the status is SINTER_OK, fails the reply with the library's message and is false.
bool accept_status(const struct compiler *compiler, sinter_status status, json_t *reply);

json_t *describe_run(const sinter_pass_report *report);

// Its server is good only for compile_module.
typedef sinter_status isolated_work(struct server *server, void *user);

// Runs `work` with a new context, thread and page-aligned copy of the module, so that what it
// measures does not depend on earlier requests. False: it has failed the reply.
bool run_isolated(const struct server *server, isolated_work *work, void *user, json_t *reply);

#endif
