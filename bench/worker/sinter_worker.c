// sinter-worker: the only part of the suite that links libsinter. It holds one warm context and
// reports what compiles cost; every median, total and table is the client's work, so that a
// newer suite can measure an older revision's worker.
#include <stdlib.h>
#include <string.h>
#include <valgrind/callgrind.h>

#include "bench/support/clock.h"
#include "bench/worker/server.h"
#include "compiler/include/sinter.h"

// One run of one pass, in one of the compiles of a request.
struct pass_run {
  sinter_pass_report report;
  size_t repetition;
  int64_t start_ns; // from the start of its compile
};

struct compiler {
  sinter_context *context;
  sinter_options options;
  json_t *configuration; // owns the strings in `options`
};

// What the hooks gather during one request.
struct watch {
  struct server *server;
  struct pass_run *runs;
  size_t run_count;
  size_t repetition;
  int64_t compile_start;
  int64_t pass_start;
  bool uses_cpu_clock; // in place of the times that the library reports
  int64_t pass_start_cpu;
  json_t *reply;
  uint64_t most_node_bytes;
};

static bool accept_status(const struct compiler *compiler, sinter_status status, json_t *reply) {
  if (status == SINTER_OK)
    return true;
  const char *name = status == SINTER_ERROR_UNSUPPORTED ? "unsupported"
                     : status == SINTER_ERROR_USAGE     ? "usage"
                     : status == SINTER_ERROR_INTERNAL  ? "fault"
                                                        : "refused";
  return reply_fail(reply, name, sinter_error(compiler->context));
}

static sinter_status compile_module(struct server *server, const sinter_observer *observer) {
  struct compiler *compiler = server->compiler;
  compiler->options.observer = observer;
  return sinter_compile(compiler->context, &compiler->options, server->module.data,
                        server->module.size);
}

static bool compile_unwatched(struct server *server, bool keep_output, int64_t *cpu_time,
                              json_t *reply) {
  struct compiler *compiler = server->compiler;
  int64_t start = cpu_ns();
  sinter_status status = compile_module(server, NULL);
  *cpu_time = cpu_ns() - start;
  if (keep_output) {
    size_t size = 0;
    const void *output = sinter_output(compiler->context, &size);
    bytes_append(&server->output, output, size);
  }
  return accept_status(compiler, status, reply);
}

// ---- configure ----

static void serve_configure(struct server *server, const json_t *request, json_t *reply) {
  struct compiler *compiler = server->compiler;
  json_decref(compiler->configuration);
  json_t *kept = compiler->configuration = must(json_deep_copy(request));
  compiler->options = (sinter_options)SINTER_DEFAULT_OPTIONS;
  compiler->options.target = json_string_value(json_object_get(kept, "target"));
  compiler->options.passes = json_string_value(json_object_get(kept, "passes"));
  if (json_object_get(kept, "optimise"))
    compiler->options.optimise = get_flag(kept, "optimise");
  accept_status(compiler, sinter_check_options(compiler->context, &compiler->options), reply);
}

// ---- inspect ----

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

static json_t *describe_run(const sinter_pass_report *report) {
  return must(json_pack("{s:s, s:b, s:I, s:I, s:I}", "name", report->name, "changed",
                        report->changed, "allocations", (json_int_t)report->allocations,
                        "allocated_bytes", (json_int_t)report->allocated_bytes, "peak_bytes",
                        (json_int_t)report->peak_bytes));
}

static void inspect_pass(void *user, const sinter_pass_report *report) {
  struct watch *watch = user;
  json_array_append_new(json_object_get(watch->reply, "runs"), describe_run(report));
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

static void serve_inspect(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  const struct compiler *compiler = server->compiler;
  struct watch watch = {.server = server, .reply = reply};
  sinter_observer observer = {&watch, announce_pass, inspect_pass, NULL};
  json_object_set_new(reply, "runs", json_array());
  int64_t start = cpu_ns();
  sinter_status status = compile_module(server, &observer);
  set_integer(reply, "cpu_ns", cpu_ns() - start);
  if (accept_status(compiler, status, reply))
    json_object_set_new(reply, "entry_points", describe_entry_points(compiler->context));
}

// ---- time-passes ----

static void start_pass(void *user, const char *name) {
  (void)name;
  struct watch *watch = user;
  watch->pass_start = monotonic_ns();
  if (watch->uses_cpu_clock)
    watch->pass_start_cpu = cpu_ns();
}

// JSON is built after the last compile, so that little runs between passes to cool the caches.
static void record_pass(void *user, const sinter_pass_report *report) {
  struct watch *watch = user;
  struct pass_run run = {*report, watch->repetition, watch->pass_start - watch->compile_start};
  if (watch->uses_cpu_clock)
    run.report.nanoseconds = (uint64_t)(cpu_ns() - watch->pass_start_cpu);
  watch->runs = grow(watch->runs, watch->run_count, sizeof *watch->runs);
  watch->runs[watch->run_count++] = run;
}

// For each pass, its time in each compile, with its runs in that compile added up.
static json_t *describe_pass_times(const struct watch *watch) {
  json_t *passes = must(json_array());
  for (size_t i = 0; i < watch->run_count; i++) {
    const struct pass_run *run = &watch->runs[i];
    json_t *pass = named_row(passes, run->report.name);
    if (!json_object_get(pass, "ns"))
      json_object_set_new(pass, "ns", json_array());
    json_t *times = json_object_get(pass, "ns");
    while (json_array_size(times) <= run->repetition)
      json_array_append_new(times, json_integer(0));
    json_t *time = json_array_get(times, run->repetition);
    json_integer_set(time, json_integer_value(time) + (json_int_t)run->report.nanoseconds);
  }
  return passes;
}

static json_t *describe_last_compile(const struct watch *watch) {
  json_t *timeline = must(json_array());
  for (size_t i = 0; i < watch->run_count; i++) {
    const struct pass_run *run = &watch->runs[i];
    if (run->repetition + 1 != watch->repetition)
      continue;
    json_t *event = describe_run(&run->report);
    set_integer(event, "start_ns", run->start_ns);
    set_integer(event, "ns", (int64_t)run->report.nanoseconds);
    json_array_append_new(timeline, event);
  }
  return timeline;
}

static void serve_time_passes(struct server *server, const json_t *request, json_t *reply) {
  struct watch watch = {.server = server, .uses_cpu_clock = get_flag(request, "cpu_clock")};
  sinter_observer observer = {&watch, start_pass, record_pass, NULL};
  int64_t repetitions = get_integer(request, "repetitions");
  sinter_status status = SINTER_OK;
  for (; (int64_t)watch.repetition < repetitions && status == SINTER_OK; watch.repetition++) {
    watch.compile_start = monotonic_ns();
    status = compile_module(server, &observer);
  }
  if (accept_status(server->compiler, status, reply)) {
    json_object_set_new(reply, "passes", describe_pass_times(&watch));
    json_object_set_new(reply, "timeline", describe_last_compile(&watch));
  }
  free(watch.runs);
}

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

static void serve_mark_passes(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  sinter_observer observer = {NULL, zero_counts, dump_counts, NULL};
  accept_status(server->compiler, compile_module(server, &observer), reply);
}

static json_t *describe_library(void) {
  json_t *targets = must(json_array());
  for (size_t i = 0; sinter_target_name(i); i++)
    json_array_append_new(targets, json_string(sinter_target_name(i)));
  return must(json_pack("{s:s, s:s, s:s, s:o}", "name", "sinter", "version", sinter_version(),
                        "allocator", sinter_allocator(), "targets", targets));
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc != 1) {
    complain("takes no arguments: sinter-bench runs it, and speaks to it on standard input");
    return EXIT_BROKEN;
  }
  static const struct request_handler handlers[] = {
      {"configure", serve_configure},
      {"inspect", serve_inspect},
      {"time-passes", serve_time_passes},
      {"mark-passes", serve_mark_passes},
      {NULL, NULL},
  };
  struct compiler compiler = {must(sinter_context_create()), SINTER_DEFAULT_OPTIONS, NULL};
  struct server server = {
      .compile = compile_unwatched, .handlers = handlers, .compiler = &compiler};
  enum exit_status status = server_run(&server, describe_library());
  sinter_context_destroy(compiler.context);
  json_decref(compiler.configuration);
  return status;
}
