// sinter-worker-heat: the counting build of libsinter behind the worker protocol. Its times mean
// nothing; the request "heat" is what it is for.
#include <stdlib.h>
#include <string.h>

#include "bench/heat/runtime.h"
#include "bench/worker/compiler.h"

struct watch {
  struct server *server;
  json_t *runs;
};

static void add_run(const struct watch *watch, const char *name) {
  json_t *spans = heat_take_spans();
  if (json_array_size(spans))
    json_array_append_new(watch->runs, must(json_pack("{s:s, s:O}", "name", name, "spans", spans)));
  json_decref(spans);
}

static void begin_pass(void *user, const char *name) {
  const struct watch *watch = user;
  add_run(watch, "(driver)");
  server_note_pass(watch->server, name);
}

static void end_pass(void *user, const sinter_pass_report *report) {
  add_run(user, report->name);
}

static void serve_heat(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  struct watch watch = {server, must(json_array())};
  json_object_set_new(reply, "runs", watch.runs);
  json_decref(heat_take_spans());
  sinter_status status =
      compile_module(server, &(sinter_observer){&watch, begin_pass, end_pass, NULL});
  add_run(&watch, "(driver)");
  accept_status(server->compiler, status, reply);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
enum exit_status __real_server_run(struct server *server, json_t *hello);

// The linker puts this between sinter-worker's main and its loop, to add the one request.
enum exit_status __wrap_server_run(struct server *server, json_t *hello) {
  size_t count = 0;
  while (server->handlers[count].name)
    count++;
  struct request_handler *handlers = allocate(count + 2, sizeof *handlers);
  memcpy(handlers, server->handlers, count * sizeof *handlers);
  handlers[count] = (struct request_handler){"heat", serve_heat};
  server->handlers = handlers;
  enum exit_status status = __real_server_run(server, hello);
  free(handlers);
  return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
