// The requests "memory" and "cold": what one compile takes from the allocator and the kernel.
#include <string.h>

#include "bench/support/clock.h"
#include "bench/worker/holdings.h"
#include "bench/worker/requests.h"

// ---- memory ----

enum { MOST_PASSES = 128 };

struct pass_total {
  const char *name;
  int64_t runs;
  int64_t allocations;
  int64_t allocated_bytes;
  int64_t page_faults;
  struct weight heaviest;
};

// Of a fixed size, since the hooks must leave the allocator alone.
struct watch {
  const sinter_context *context;
  int64_t faults_at_start;
  size_t count;
  struct pass_total passes[MOST_PASSES];
};

static void start_pass(void *user, const char *name) {
  (void)name;
  struct watch *watch = user;
  watch->faults_at_start = page_faults();
}

static void end_pass(void *user, const sinter_pass_report *report) {
  struct watch *watch = user;
  int64_t faults = page_faults() - watch->faults_at_start;
  size_t i = 0;
  while (i < watch->count && strcmp(watch->passes[i].name, report->name) != 0)
    i++;
  if (i == MOST_PASSES)
    return;
  watch->count += i == watch->count;
  struct pass_total *pass = &watch->passes[i];
  pass->name = report->name;
  pass->runs++;
  pass->allocations += (int64_t)report->allocations;
  pass->allocated_bytes += (int64_t)report->allocated_bytes;
  pass->page_faults += faults;
  struct weight weight = weigh(watch->context);
  if (weight_peak(&weight) >= weight_peak(&pass->heaviest))
    pass->heaviest = weight;
}

static json_t *describe_pass(const struct pass_total *pass) {
  json_t *record = must(json_object());
  set_text(record, "name", pass->name);
  set_integer(record, "runs", pass->runs);
  set_integer(record, "allocations", pass->allocations);
  set_integer(record, "allocated_bytes", pass->allocated_bytes);
  set_integer(record, "page_faults", pass->page_faults);
  describe_weight(record, &pass->heaviest);
  return record;
}

void serve_memory(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  const struct compiler *compiler = server->compiler;
  struct watch watch = {.context = compiler->context};
  sinter_observer observer = {&watch, start_pass, end_pass, NULL};
  find_malloc();
  if (!accept_status(compiler, compile_module(server, &observer), reply))
    return;
  set_integer(reply, "rss_bytes", resident_bytes());
  describe_process(reply, compiler->idle_rss_bytes);
  json_t *passes = must(json_array());
  const struct weight *heaviest = &watch.passes[0].heaviest;
  int64_t faults = 0;
  for (const struct pass_total *pass = watch.passes; pass < watch.passes + watch.count; pass++) {
    json_array_append_new(passes, describe_pass(pass));
    faults += pass->page_faults;
    if (weight_peak(&pass->heaviest) > weight_peak(heaviest))
      heaviest = &pass->heaviest;
  }
  json_t *peak = must(json_object());
  describe_weight(peak, heaviest);
  set_integer(reply, "page_faults", faults);
  json_object_set_new(reply, "peak", peak);
  json_object_set_new(reply, "passes", passes);
}

// ---- cold ----

void serve_cold(struct server *server, const json_t *request, json_t *reply) {
  (void)request;
  const struct compiler *warm = server->compiler;
  struct compiler cold = {.options = warm->options};
  cold.options.observer = NULL;
  int64_t rss = resident_bytes();
  int64_t faults = page_faults();
  int64_t start = cpu_ns();
  cold.context = must(sinter_context_create());
  int64_t created = cpu_ns();
  sinter_status status =
      sinter_compile(cold.context, &cold.options, server->module.data, server->module.size);
  int64_t compiled = cpu_ns();
  faults = page_faults() - faults;
  rss = resident_bytes() - rss;
  accept_status(&cold, status, reply);
  int64_t destroying = cpu_ns();
  sinter_context_destroy(cold.context);
  int64_t destroy_ns = cpu_ns() - destroying;
  describe_process(reply, warm->idle_rss_bytes);
  set_integer(reply, "cpu_ns", compiled - start + destroy_ns);
  set_integer(reply, "create_ns", created - start);
  set_integer(reply, "compile_ns", compiled - created);
  set_integer(reply, "destroy_ns", destroy_ns);
  set_integer(reply, "page_faults", faults);
  set_integer(reply, "rss_growth_bytes", rss);
}
