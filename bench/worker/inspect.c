// The request "inspect": what one compile allocates, holds and produces.
#include "bench/support/clock.h"
#include "bench/worker/requests.h"

struct watch {
  struct server *server;
  json_t *reply;
  uint64_t most_node_bytes;
};

static void announce_pass(void *user, const char *name) {
  const struct watch *watch = user;
  server_note_pass(watch->server, name);
}

// Keeps the census of the point between passes at which the IR is largest.
static void count_nodes(struct watch *watch, const char *pass) {
  const struct compiler *compiler = watch->server->compiler;
  sinter_node_count rows[128];
  size_t count = sinter_count_nodes(compiler->context, rows, COUNT_OF(rows));
  json_t *nodes = must(json_array());
  uint64_t bytes = 0;
  for (size_t i = 0; i < count && i < COUNT_OF(rows); i++) {
    json_t *node = named_row(nodes, rows[i].type);
    set_integer(node, "count", (int64_t)rows[i].count);
    set_integer(node, "bytes", (int64_t)rows[i].bytes);
    bytes += rows[i].bytes;
  }
  if (bytes > watch->most_node_bytes) {
    watch->most_node_bytes = bytes;
    json_object_set(watch->reply, "nodes", nodes);
    set_text(watch->reply, "nodes_after", pass);
  }
  json_decref(nodes);
}

static void add_held(json_t *run, const sinter_context *context) {
  sinter_node_count rows[16];
  size_t count = sinter_count_held(context, rows, COUNT_OF(rows));
  json_t *held = must(json_object());
  uint64_t bytes = 0;
  for (size_t i = 0; i < count && i < COUNT_OF(rows); i++) {
    set_integer(held, rows[i].type, (int64_t)rows[i].count);
    bytes += rows[i].bytes;
  }
  json_object_set_new(run, "held", held);
  set_integer(run, "held_bytes", (int64_t)bytes);
}

static void inspect_pass(void *user, const sinter_pass_report *report) {
  struct watch *watch = user;
  const struct compiler *compiler = watch->server->compiler;
  json_t *run = describe_run(report);
  add_held(run, compiler->context);
  json_array_append_new(json_object_get(watch->reply, "runs"), run);
  count_nodes(watch, report->name);
}

static json_t *describe_entry_points(const sinter_context *context) {
  json_t *entry_points = must(json_array());
  const sinter_entry_point *entry = NULL;
  for (size_t i = 0; (entry = sinter_entry_point_at(context, i)); i++) {
    json_t *statistics = must(json_object());
    for (size_t j = 0; j < entry->statistic_count; j++)
      set_integer(statistics, entry->statistics[j].name, (int64_t)entry->statistics[j].value);
    json_t *record = must(json_object());
    set_text(record, "name", entry->name);
    set_text(record, "stage", entry->stage);
    json_object_set_new(record, "statistics", statistics);
    json_array_append_new(entry_points, record);
  }
  return entry_points;
}

void serve_inspect(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  const struct compiler *compiler = server->compiler;
  struct watch watch = {.server = server, .reply = reply};
  sinter_observer observer = {&watch, announce_pass, inspect_pass, NULL};
  set_integer(reply, "node_alignment", (int64_t)sinter_node_alignment());
  json_object_set_new(reply, "runs", json_array());
  int64_t start = cpu_ns();
  sinter_status status = compile_module(server, &observer);
  set_integer(reply, "cpu_ns", cpu_ns() - start);
  if (accept_status(compiler, status, reply))
    json_object_set_new(reply, "entry_points", describe_entry_points(compiler->context));
}
