// Runs compiles, in the warm context or apart from all that came before.
#include "bench/worker/compiler.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { STACK_BYTES = 8 << 20 };

static const char *status_name(sinter_status status) {
  return status == SINTER_ERROR_UNSUPPORTED ? "unsupported"
         : status == SINTER_ERROR_USAGE     ? "usage"
         : status == SINTER_ERROR_INTERNAL  ? "fault"
                                            : "refused";
}

bool accept_status(const struct compiler *compiler, sinter_status status, json_t *reply) {
  return status == SINTER_OK ||
         reply_fail(reply, status_name(status), sinter_error(compiler->context));
}

sinter_status compile_module(struct server *server, const sinter_observer *observer) {
  struct compiler *compiler = server->compiler;
  compiler->options.observer = observer;
  return sinter_compile(compiler->context, &compiler->options, server->module.data,
                        server->module.size);
}

json_t *describe_run(const sinter_pass_report *report) {
  return must(json_pack("{s:s, s:b, s:I, s:I, s:I}", "name", report->name, "changed",
                        report->changed, "allocations", (json_int_t)report->allocations,
                        "allocated_bytes", (json_int_t)report->allocated_bytes, "peak_bytes",
                        (json_int_t)report->peak_bytes));
}

// ---- Isolation ----

struct isolation {
  const struct server *server;
  isolated_work *work;
  void *user;
  void *input;
  sinter_status status;
  struct error cause;
};

static char *copy_of(const char *text) {
  return text ? must(strdup(text)) : NULL;
}

static void *work_apart(void *argument) {
  struct isolation *isolation = argument;
  const struct compiler *warm = isolation->server->compiler;
  struct compiler compiler = {.context = must(sinter_context_create()), .options = warm->options};
  char *target = copy_of(warm->options.target);
  char *passes = copy_of(warm->options.passes);
  compiler.options.target = target;
  compiler.options.passes = passes;
  struct server server = {
      .compiler = &compiler,
      .module = {.data = isolation->input, .size = isolation->server->module.size}};
  isolation->status = isolation->work(&server, isolation->user);
  if (isolation->status != SINTER_OK)
    error_format(&isolation->cause, "%s", sinter_error(compiler.context));
  free(passes);
  free(target);
  sinter_context_destroy(compiler.context);
  return NULL;
}

// A thread starts on a stack whose alignment owes nothing to the environment, and with a malloc
// arena and cache that the requests' JSON has never touched.
bool run_isolated(const struct server *server, isolated_work *work, void *user, json_t *reply) {
  size_t size = server->module.size;
  void *input = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (input == MAP_FAILED)
    return reply_fail(reply, "refused", "out of memory for a copy of the module");
  if (size)
    memcpy(input, server->module.data, size);
  struct isolation isolation = {.server = server, .work = work, .user = user, .input = input};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, work_apart, &isolation) == 0;
  if (started)
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  munmap(input, size + 1);
  if (!started)
    return reply_fail(reply, "refused", "the system refused a thread for the compile");
  return isolation.status == SINTER_OK ||
         reply_fail(reply, status_name(isolation.status), isolation.cause.text);
}
