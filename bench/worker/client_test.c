// The protocol from the client's side: against the real server, and against scripts that stand for
// workers of other revisions.
#include "bench/worker/client.h"

#include <stdlib.h>
#include <string.h>

#include "tools/testing/test.h"

// Releases the reply.
static const char *outcome(json_t *reply) {
  const char *text = test_format("%s: %s", get_text(reply, "status"), get_text(reply, "message"));
  json_decref(reply);
  return text;
}

TEST(large_payloads_cross_both_ways_and_unknown_requests_are_survived) {
  struct worker worker = {.argv = (const char *[]){"bench/testing/fake-worker.sanitized", NULL},
                          .timeout_seconds = 30};
  struct error error;
  CHECK(worker_open(&worker, &error));
  struct bytes module = {0};
  for (uint32_t i = 0; i < 300000; i++)
    bytes_append(&module, &i, sizeof i);
  CHECK_STR(outcome(worker_load(&worker, &module)), "ok: ");
  CHECK_CONTAINS(outcome(worker_repeat(&worker, "teleport", 1)), "unknown-request");
  CHECK_STR(outcome(worker_repeat(&worker, "inspect", 1)), "ok: ");
  CHECK_STR(outcome(worker_repeat(&worker, "time-passes", 3)), "ok: ");
  json_t *request = json_pack("{s:s, s:i, s:b, s:i}", "request", "time", "repetitions", 2, "output",
                              true, "field_of_the_future", 1);
  CHECK_STR(outcome(worker_ask(&worker, request)), "ok: ");
  CHECK_EQ(worker.payload.size, module.size);
  CHECK_EQ(memcmp(worker.payload.data, module.data, module.size), 0);
  bytes_free(&module);
  worker_close(&worker);
}

// Why the script is no worker, or else the outcome of loading a module too large for a pipe.
static const char *load_into(const char *script, double timeout_seconds) {
  struct worker worker = {.argv = (const char *[]){"sh", "-c", script, NULL},
                          .timeout_seconds = timeout_seconds};
  struct bytes module = {allocate(1 << 20, 1), 1 << 20, 1 << 20};
  struct error error;
  const char *text = worker_open(&worker, &error) ? outcome(worker_load(&worker, &module))
                                                  : test_format("%s", error.text);
  worker_close(&worker);
  bytes_free(&module);
  return text;
}

#define HELLO "echo '{\"protocol\":1,\"new\":[]}';"
#define DRAIN "exec cat 3>&1 >/dev/null"

TEST(unknown_fields_and_notes_are_ignored) {
  CHECK_STR(load_into(HELLO "echo '{\"note\":\"new\"}\n{\"status\":\"ok\",\"new\":1}';" DRAIN, 30),
            "ok: ");
}

TEST(what_is_not_a_worker_is_refused) {
  CHECK_CONTAINS(load_into("echo '{\"protocol\":2}'", 30), "protocol 2, newer than");
  CHECK_CONTAINS(load_into("echo '{}'", 30), "names no protocol");
  CHECK_CONTAINS(load_into("echo hello", 30), "not the worker protocol");
  CHECK_CONTAINS(load_into("exit 7", 30), "exited with status 7 as it started");
  CHECK_CONTAINS(load_into(HELLO "echo '{\"payload\":-1}';" DRAIN, 30), "not the worker protocol");
}

TEST(a_worker_that_stops_reading_cannot_block_or_end_the_suite) {
  CHECK_CONTAINS(load_into(HELLO "exec sleep 600", 0.1), "hung: ");
  CHECK_STR(load_into(HELLO "exit 4", 30), "crashed: the worker exited with status 4");
}

TEST(figures_that_could_overflow_a_sum_are_a_fault) {
  static const char *const figures[] = {"-9223372036854775808", "[{\"ns\":1e300}]",
                                        "[4503599627370496,4503599627370496]"};
  for (size_t i = 0; i < COUNT_OF(figures); i++)
    CHECK_STR(
        load_into(test_format(HELLO "echo '{\"status\":\"ok\",\"x\":%s}';" DRAIN, figures[i]), 30),
        "fault: the worker's figures are too large to be true");
}
