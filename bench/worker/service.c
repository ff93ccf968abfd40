// The table of what sinter-worker serves, and the warm context that its requests share.
#include <stdlib.h>

#include "bench/support/clock.h"
#include "bench/worker/holdings.h"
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

static bool choose_compaction(sinter_options *options, const json_t *request, json_t *reply) {
  static const char *const names[] = {[SINTER_COMPACTION_DEFAULT] = "default",
                                      [SINTER_COMPACTION_NEVER] = "never",
                                      [SINTER_COMPACTION_EAGER] = "eager"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (has_text(request, "compaction", names[i])) {
      options->compaction = (sinter_compaction)i;
      return true;
    }
  }
  return !json_object_get(request, "compaction") ||
         reply_fail(reply, "usage", "compaction must be default, never or eager");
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
  compiler->options.heap_steps = get_flag(kept, "heap_steps");
  if (choose_compaction(&compiler->options, kept, reply))
    accept_status(compiler, sinter_check_options(compiler->context, &compiler->options), reply);
}

static json_t *describe_library(void) {
  json_t *targets = must(json_array());
  for (size_t i = 0; sinter_target_name(i); i++)
    json_array_append_new(targets, json_string(sinter_target_name(i)));
  return must(json_pack("{s:s, s:s, s:s, s:o}", "name", "sinter", "version", sinter_version(),
                        "allocator", sinter_allocator(), "targets", targets));
}

enum exit_status serve_libsinter(enum exit_status (*loop)(struct server *, json_t *hello)) {
  static const struct request_handler handlers[] = {
      {"configure", serve_configure},
      {"inspect", serve_inspect},
      {"time-passes", serve_time_passes},
      {"mark-passes", serve_mark_passes},
      {"count", serve_count},
      {"retention", serve_retention},
      {"hardware-passes", serve_hardware_passes},
      {"allocator", serve_allocator},
      {"memory", serve_memory},
      {"cold", serve_cold},
      {"hold", serve_hold},
      {"stream", serve_stream},
      {"threads", serve_threads},
      {NULL, NULL},
  };
  struct compiler compiler = {.context = must(sinter_context_create()),
                              .options = SINTER_DEFAULT_OPTIONS,
                              .idle_rss_bytes = resident_bytes()};
  struct server server = {
      .compile = compile_unwatched, .handlers = handlers, .compiler = &compiler};
  enum exit_status status = loop(&server, describe_library());
  sinter_context_destroy(compiler.context);
  json_decref(compiler.configuration);
  for (size_t i = 0; i < compiler.held_count; i++)
    bytes_free(&compiler.held[i]);
  free(compiler.held);
  return status;
}
