// Callgrind dumps into a file in this process's memory, as for the compiler's counts.
#include "bench/micro/count.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/count/dump.h"
#include "bench/support/files.h"
#include "bench/support/progress.h"
#include "bench/worker/client.h"

enum { MOST_DUMP_BYTES = 1 << 26 };

char *micro_helper_path(const json_t *record) {
  char *relative = format_string("libexec/sinter/%s", get_text(record, "helper"));
  char *path = installed_path(relative);
  free(relative);
  return path;
}

static void add_instructions(void *user, const struct dump_function *function) {
  *(int64_t *)user += function->costs[EVENT_INSTRUCTIONS];
}

static bool count_one(struct worker *worker, const char *dumps, json_t *record,
                      struct error *error) {
  json_t *request = must(json_deep_copy(json_object_get(record, "request")));
  set_text(request, "request", "count-benchmark");
  set_integer(request, "instructions", COUNTED_INSTRUCTIONS);
  json_t *reply = worker_ask(worker, request);
  struct bytes text = {0};
  int64_t instructions = 0;
  bool fine = (reply_is_ok(reply) || FAIL_WITH(error, "%s", get_text(reply, "message"))) &&
              file_read(dumps, MOST_DUMP_BYTES, &text, error) &&
              dump_read(text.data, add_instructions, &instructions, error) &&
              ((instructions && truncate(dumps, 0) == 0) || FAIL_WITH(error, "no counts came"));
  if (fine)
    set_number(record, "instructions", (double)instructions / get_number(reply, "items"));
  else
    error_format(error, "cannot count %s: %s; --no-counts leaves the counts out",
                 get_text(record, "name"), error->text);
  bytes_free(&text);
  json_decref(reply);
  return fine;
}

// Counts all of `batch` in one process.
static bool count_batch(const json_t *batch, struct error *error) {
  int descriptor = memfd_create("callgrind", MFD_CLOEXEC);
  char *dumps = format_string("/proc/%d/fd/%d", getpid(), descriptor);
  char *output = format_string("--callgrind-out-file=%s", dumps);
  char *helper = micro_helper_path(json_array_get(batch, 0));
  // jemalloc gives pages back by the clock, and a tunable of glibc would change what code runs.
  const char *const argv[] = {"env",
                              "--unset=GLIBC_TUNABLES",
                              "LD_BIND_NOW=1",
                              "MALLOC_CONF=dirty_decay_ms:-1,muzzy_decay_ms:-1",
                              "valgrind",
                              "--command-line-only=yes",
                              "--tool=callgrind",
                              "--quiet",
                              "--vgdb=no",
                              "--combine-dumps=yes",
                              "--compress-strings=no", // so that each dump can be read alone
                              "--instr-atstart=no",
                              "--collect-atstart=no",
                              output,
                              helper,
                              NULL};
  struct worker worker = {.argv = argv, .timeout_seconds = 120};
  bool fine = worker_open(&worker, error);
  FOR_EACH (record, batch) {
    progress_show(stderr, record_index, json_array_size(batch), get_text(record, "name"));
    fine = fine && count_one(&worker, dumps, record, error);
  }
  progress_clear(stderr);
  worker_close(&worker);
  free(helper);
  free(output);
  free(dumps);
  close(descriptor);
  return fine;
}

// The arena has no memory of earlier benchmarks, so they can share a process. With another
// allocator, a count would depend on what the filter had let run before it.
bool micro_count(json_t *records, struct error *error) {
  json_t *batches = must(json_object());
  FOR_EACH (record, records) {
    if (!has_text(record, "size", "L1") || json_object_get(record, "message"))
      continue;
    const char *key = has_text(record, "allocator", "arena") ? "" : get_text(record, "name");
    if (!json_object_get(batches, key))
      json_object_set_new(batches, key, json_array());
    json_array_append(json_object_get(batches, key), record);
  }
  bool fine = true;
  const char *key = NULL;
  json_t *batch = NULL;
  json_object_foreach (batches, key, batch)
    fine = fine && count_batch(batch, error);
  json_decref(batches);
  return fine;
}
