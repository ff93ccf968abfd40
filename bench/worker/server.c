// Reads requests, dispatches them and writes replies.
#include "bench/worker/server.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

bool reply_fail(json_t *reply, const char *status, const char *message) {
  set_text(reply, "status", status);
  set_text(reply, "message", message);
  return false;
}

void server_note_pass(struct server *server, const char *pass) {
  json_t *note = must(json_pack("{s:s, s:s}", "note", "pass", "name", pass));
  channel_send(&server->channel, note, NULL, NO_DEADLINE);
  json_decref(note);
}

static void serve_time(struct server *server, const json_t *request, json_t *reply) {
  int64_t repetitions = get_integer(request, "repetitions");
  json_t *times = must(json_array());
  json_object_set_new(reply, "cpu_ns", times);
  for (int64_t i = 0; i < repetitions; i++) {
    int64_t cpu_time = 0;
    bool keep_output = i + 1 == repetitions && get_flag(request, "output");
    if (!server->compile(server, keep_output, &cpu_time, reply))
      return;
    json_array_append_new(times, json_integer(cpu_time));
  }
}

static void dispatch(struct server *server, const json_t *request, struct bytes *payload,
                     json_t *reply) {
  const struct request_handler *handler = server->handlers;
  while (handler->name && !has_text(request, "request", handler->name))
    handler++;
  if (handler->name) {
    handler->serve(server, request, reply);
  } else if (has_text(request, "request", "load")) {
    server->module.size = 0;
    bytes_append(&server->module, payload->data, payload->size);
  } else if (has_text(request, "request", "time")) {
    serve_time(server, request, reply);
  } else {
    reply_fail(reply, "unknown-request", "this worker does not know the request");
  }
}

static enum channel_status greet(struct server *server, json_t *hello) {
  json_t *requests = must(json_pack("[s, s]", "load", "time"));
  for (const struct request_handler *handler = server->handlers; handler->name; handler++)
    json_array_append_new(requests, json_string(handler->name));
  set_integer(hello, "protocol", WORKER_PROTOCOL);
  json_object_set_new(hello, "requests", requests);
  enum channel_status status = channel_send(&server->channel, hello, NULL, NO_DEADLINE);
  json_decref(hello);
  return status;
}

enum exit_status server_run(struct server *server, json_t *hello) {
  // A worker stuck in a compile must not outlive a suite that is killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);

  // A printf left in a pass goes to standard error, not into the protocol.
  server->channel = (struct channel){.in = STDIN_FILENO, .out = dup(STDOUT_FILENO)};
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return server_serve(server, hello);
}

enum exit_status server_serve(struct server *server, json_t *hello) {
  struct bytes payload = {0};
  json_t *request = NULL;
  enum channel_status status = greet(server, hello);
  while (status == CHANNEL_OK && (status = channel_receive(&server->channel, &request, &payload,
                                                           NO_DEADLINE)) == CHANNEL_OK) {
    json_t *reply = must(json_pack("{s:s}", "status", "ok"));
    server->output.size = 0;
    dispatch(server, request, &payload, reply);
    status = channel_send(&server->channel, reply, &server->output, NO_DEADLINE);
    json_decref(request);
    json_decref(reply);
  }
  bytes_free(&payload);
  bytes_free(&server->module);
  bytes_free(&server->output);
  bytes_free(&server->channel.pending);
  if (status == CHANNEL_CLOSED)
    return EXIT_FINE;
  complain("a request is not a message of the worker protocol");
  return EXIT_BROKEN;
}
