// The requests "retention" and "hardware-passes". Both run in shipped builds of the worker: a
// sanitizer replaces the malloc that the first one questions.
#include <stdlib.h>
#include <string.h>

#include "bench/worker/client.h"
#include "shaders/generate/program.h"
#include "tools/testing/test.h"

static const char *const fake_worker[] = {"bench/testing/fake-worker", NULL};
static const char *const real_worker[] = {"bench/worker/sinter-worker", NULL};

static void load(struct worker *worker, const void *data, size_t size) {
  json_t *reply = worker_load(worker, &(struct bytes){.data = (char *)data, .size = size});
  CHECK(reply_is_ok(reply));
  json_decref(reply);
}

static void load_program(struct worker *worker, uint32_t seed) {
  struct generated_module program = generate_program(seed);
  load(worker, program.words, program.size);
  free(program.words);
}

static int64_t leaked_bytes(struct worker *worker) {
  json_t *reply = worker_repeat(worker, "retention", 1);
  CHECK(json_object_get(reply, "leaked_bytes"));
  int64_t bytes = get_integer(reply, "leaked_bytes");
  json_decref(reply);
  return bytes;
}

TEST(each_kind_of_leak_is_weighed_however_often_it_is_asked) {
  static const struct leak {
    const char *module;
    int64_t bytes;
  } leaks[] = {{"fine", 0},
               {"leak", 2 * 32}, // dce runs twice, and malloc's least block is 32 bytes
               {"borrow", 0},
               {"leak-mapping", 2 << 16},
               {"leak-arena", 2 * 24}};
  struct worker worker = {.argv = fake_worker, .timeout_seconds = 60};
  for (size_t i = 0; i < 40 * COUNT_OF(leaks); i++) {
    const struct leak *leak = &leaks[i % COUNT_OF(leaks)];
    load(&worker, leak->module, strlen(leak->module));
    CHECK_EQ(leaked_bytes(&worker), leak->bytes);
  }
  worker_close(&worker);
}

TEST(the_real_compiler_leaks_nothing) {
  struct worker worker = {.argv = real_worker, .timeout_seconds = 60};
  for (uint32_t seed = 1; seed <= 30; seed++) {
    load_program(&worker, seed);
    CHECK_EQ(leaked_bytes(&worker), 0);
  }
  load(&worker, "", 0);
  json_t *reply = worker_repeat(&worker, "retention", 1);
  CHECK_STR(get_text(reply, "status"), "refused");
  json_decref(reply);
  worker_close(&worker);
}

static void check_event(bool software, const char *event) {
  struct worker worker = {.argv = real_worker, .timeout_seconds = 60};
  load_program(&worker, 1);
  json_t *reply = worker_ask(
      &worker, json_pack("{s:s, s:b}", "request", "hardware-passes", "software", software));
  worker_close(&worker);
  if (has_text(reply, "status", "unavailable")) {
    const char *reason = test_format("%s", get_text(reply, "message"));
    json_decref(reply);
    SKIP("%s", reason);
  }
  int64_t sum = 0;
  FOR_EACH (pass, json_object_get(reply, "passes"))
    sum += get_integer(json_object_get(pass, "hardware"), event);
  CHECK(sum > 0 && find_row(json_object_get(reply, "passes"), "simplify"));
  CHECK_EQ(get_integer(json_object_get(reply, "hardware"), event), sum);
  json_decref(reply);
}

TEST(software_events_are_read_for_each_pass) {
  check_event(true, "task_clock_ns");
}

TEST(hardware_events_are_read_for_each_pass) {
  check_event(false, "instructions");
}
