// The requests by which sinter-worker measures a compile. docs/formats.md defines their replies.
#ifndef BENCH_WORKER_REQUESTS_H
#define BENCH_WORKER_REQUESTS_H

#include "bench/worker/compiler.h"

// Makes a context, and serves all of these in `loop`, which is server_run or its like.
enum exit_status serve_libsinter(enum exit_status (*loop)(struct server *, json_t *hello));

void serve_inspect(struct server *server, const json_t *request, json_t *reply);
void serve_time_passes(struct server *server, const json_t *request, json_t *reply);
void serve_mark_passes(struct server *server, const json_t *request, json_t *reply);
void serve_count(struct server *server, const json_t *request, json_t *reply);
void serve_retention(struct server *server, const json_t *request, json_t *reply);
void serve_hardware_passes(struct server *server, const json_t *request, json_t *reply);
void serve_allocator(struct server *server, const json_t *request, json_t *reply);
void serve_memory(struct server *server, const json_t *request, json_t *reply);
void serve_cold(struct server *server, const json_t *request, json_t *reply);
void serve_hold(struct server *server, const json_t *request, json_t *reply);
void serve_stream(struct server *server, const json_t *request, json_t *reply);
void serve_threads(struct server *server, const json_t *request, json_t *reply);

#endif
