// Copies the test's data into the shape of an installed tree, and runs the suite there.
#include "bench/testing/stage.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/support/process.h"
#include "tools/testing/test.h"

#ifdef __SANITIZE_ADDRESS__
#define SUITE "bench/sinter-bench.sanitized"
#else
#define SUITE "bench/sinter-bench"
#endif

static void write_bytes(const char *path, const void *bytes, size_t size) {
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
    mkdir(test_format("%.*s", (int)(slash - path), path), 0777);
  test_write_file(path, bytes, size);
}

void stage_write(const char *path, const char *text) {
  write_bytes(path, text, strlen(text));
}

void stage_module(const char *path, size_t instructions) {
  uint32_t words[1024] = {0x07230203, 0x10000, 0, 1, 0};
  CHECK(5 + instructions <= COUNT_OF(words));
  for (size_t i = 0; i < instructions; i++)
    words[5 + i] = 1 << 16 | (i ? 0 : 54);
  write_bytes(path, words, 4 * (5 + instructions));
}

// A copy and not a link, because the suite finds the tree from its own real path.
static void install(const char *data, const char *from, const char *to) {
  size_t size = 0;
  const char *bytes = test_read_file(test_format("%s/%s", data, from), &size);
  write_bytes(to, bytes, size);
  CHECK_EQ(chmod(to, 0755), 0);
}

void stage_create(void) {
  static char data[PATH_MAX];
  CHECK(*data || getcwd(data, sizeof data));
  CHECK_EQ(chdir(data), 0);
  CHECK_EQ(chdir(test_temp_dir()), 0);
  install(data, SUITE, "prefix/bin/sinter-bench");
  install(data, "bench/testing/fake-worker", "prefix/libexec/sinter/sinter-worker");
  install(data, "bench/worker/spirv-opt-worker", "prefix/libexec/sinter/spirv-opt-worker");
  install(data, "bench/testing/libfake-spirv-opt.so", "peer/lib/libSPIRV-Tools-opt.so");
  stage_write("prefix/bin/sinter", "#!/bin/sh\necho \"$1 $#\" >>cold.log\n");
  CHECK_EQ(chmod("prefix/bin/sinter", 0755), 0);
  stage_write("prefix/share/sinter/build.json",
              "{\"revision\": \"abc123\", \"dirty\": true, \"flags\": \"-O2\"}");
  stage_module("prefix/share/sinter/corpus/a.spv", 10);
  stage_module("prefix/share/sinter/corpus/b.spv", 20);
  setenv("SINTER_PEERS", "peer", true);
}

struct outcome stage_run(const char *const argv[]) {
  struct process_result result;
  struct error error;
  if (!process_run(argv, 60, &result, &error))
    FAIL("%s", error.text);
  struct outcome outcome = {result.code, test_format("%s", result.output.data),
                            test_format("%s", result.messages.data)};
  process_result_free(&result);
  if (result.end != PROCESS_EXITED || strstr(outcome.messages, "Sanitizer") ||
      strstr(outcome.messages, "runtime error"))
    FAIL("sinter-bench ended badly: %s", outcome.messages);
  return outcome;
}

const char *stage_json(const char *file, const char *path) {
  json_t *document = json_load_file(file, 0, NULL);
  CHECK(document);
  json_t *value = document;
  for (char *rest = test_format("%s", path); rest;) {
    const char *step = strsep(&rest, ".");
    value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                 : json_object_get(value, step);
  }
  char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(4));
  const char *kept = test_format("%s", text ? text : "absent");
  free(text);
  json_decref(document);
  return kept;
}
