// The programs sinter-micro*: workers that list their benchmarks in the greeting, and serve
// "time-benchmark" and "count-benchmark" for the one at an `index` in that list.
#include <string.h>

#include "bench/micro/helper/harness.h"
#include "bench/micro/helper/proof.h"
#include "bench/worker/server.h"

static const struct benchmark *benchmark_at(int64_t index) {
  for (const struct benchmark *const *topic = topics; *topic; topic++)
    for (const struct benchmark *benchmark = *topic; benchmark->operation; benchmark++)
      if (index-- == 0)
        return benchmark;
  return NULL;
}

static void serve_benchmark(struct server *server, const json_t *request, json_t *reply) {
  (void)server;
  struct error error;
  const struct benchmark *benchmark = benchmark_at(get_integer(request, "index"));
  bool counts = has_text(request, "request", "count-benchmark");
  if (!benchmark)
    reply_fail(reply, "usage", "there is no such benchmark");
  else if (!(counts ? harness_count : harness_time)(benchmark, request, reply, &error))
    reply_fail(reply, "fault", error.text);
}

static bool refuse_compile(struct server *server, bool keep_output, int64_t *cpu_time,
                           json_t *reply) {
  (void)server;
  (void)keep_output;
  *cpu_time = 0;
  return reply_fail(reply, "usage", "this worker runs only microbenchmarks");
}

static json_t *describe(const struct benchmark *benchmark) {
  const char *variant = benchmark->variant;
  if (variant && strcmp(variant, VARIANT_OF_ALLOCATOR) == 0)
    variant = proof_allocator();
  return json_pack("{s:s, s:s*, s:s, s:b}", "operation", benchmark->operation, "variant", variant,
                   "item", benchmark->item, "has_sizes", !benchmark->loop);
}

static json_t *create_greeting(void) {
  json_t *list = must(json_array());
  for (int64_t index = 0; benchmark_at(index); index++)
    json_array_append_new(list, describe(benchmark_at(index)));
  json_t *hello = must(json_pack("{s:s, s:o}", "name", "sinter-micro", "benchmarks", list));
  set_text(hello, "allocator", proof_allocator());
  return hello;
}

int main(void) {
  static const struct request_handler handlers[] = {
      {"time-benchmark", serve_benchmark}, {"count-benchmark", serve_benchmark}, {0}};
  struct server server = {.compile = refuse_compile, .handlers = handlers};
  return server_run(&server, create_greeting());
}
