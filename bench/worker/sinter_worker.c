// sinter-worker: the only part of the suite that links libsinter. It holds one warm context and
// reports what compiles cost; every median, total and table is the client's work, so that a
// newer suite can measure an older revision's worker.
#include "bench/support/clock.h"
#include "bench/worker/requests.h"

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
      {"count", serve_count},
      {"retention", serve_retention},
      {"hardware-passes", serve_hardware_passes},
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
