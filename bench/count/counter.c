// Callgrind appends its dumps to a file in this process's memory, which it opens through /proc and
// which is emptied after each module. So nothing lies on disk, however the suite ends.
#include "bench/count/counter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/count/names.h"
#include "bench/count/tally.h"
#include "bench/support/files.h"
#include "bench/support/process.h"
#include "bench/worker/client.h"

enum {
  SLOWDOWN = 100, // of two compiles under Callgrind, against one without
  MOST_DUMP_BYTES = 1 << 30,
  MOST_VARIABLES = 16,
  MOST_ARGUMENTS = 32 + MOST_VARIABLES,
  LINE_BYTES = 64,
};

// Not the host's, so that machines agree. The last level has the size of one core's L2.
static const struct cache {
  const char *name;
  int bytes;
  int ways;
} caches[] = {{"I1", 32 << 10, 8}, {"D1", 32 << 10, 8}, {"LL", 1 << 20, 16}};

// ---- Plans ----

json_t *counter_describe(bool simulate, struct error *error) {
  struct process_result result;
  const char *const argv[] = {"valgrind", "--command-line-only=yes", "--version", NULL};
  if (!process_run(argv, 60, &result, error)) {
    error_format(error, "%s; counting needs the Debian package valgrind", error->text);
    return NULL;
  }
  json_t *description = NULL;
  char *version = strchr(result.output.data, '-');
  if (process_succeeded(&result) && version) {
    description = must(json_pack("{s:s}", "tool", "callgrind"));
    version[strcspn(version, "\n")] = '\0';
    set_text(description, "version", version + 1);
  } else {
    error_format(error, "valgrind gives no version; install the Debian package valgrind again");
  }
  process_result_free(&result);
  for (size_t i = 0; description && simulate && i < COUNT_OF(caches); i++) {
    if (i == 0)
      json_object_set_new(description, "caches", json_array());
    json_array_append_new(json_object_get(description, "caches"),
                          json_pack("{s:s, s:i, s:i, s:i}", "name", caches[i].name, "bytes",
                                    caches[i].bytes, "ways", caches[i].ways, "line_bytes",
                                    LINE_BYTES));
  }
  return description;
}

// Callgrind's options depend on the greeting, so the worker is first started without it.
static bool question_worker(struct count_plan *plan, struct error *error) {
  struct worker native = {.argv = (const char *[]){plan->worker, NULL},
                          .configuration = plan->settings.configuration};
  bool usable = worker_open(&native, error);
  const json_t *requests = json_object_get(native.hello, "requests");
  plan->has_count = holds_text(requests, "count");
  if (usable && !plan->has_count && !holds_text(requests, "mark-passes"))
    usable = FAIL_WITH(error, "%s cannot count instructions: it marks no passes", plan->worker);
  worker_close(&native);
  return usable;
}

bool count_plan_make(struct count_plan *plan, const struct count_settings *settings,
                     struct error *error) {
  *plan = (struct count_plan){.settings = *settings, .worker = realpath(settings->worker, NULL)};
  if (!plan->worker)
    return FAIL_WITH(error, "cannot run %s: %s", settings->worker, strerror(errno));
  if (strchr(plan->worker, '\n'))
    return FAIL_WITH(error, "Callgrind cannot count a worker whose path holds a line break");
  plan->root = source_root(plan->worker);
  plan->description = counter_describe(settings->simulate, error);
  return plan->description && question_worker(plan, error);
}

void count_plan_free(struct count_plan *plan) {
  free(plan->worker);
  free(plan->root);
  json_decref(plan->description);
}

// ---- Counters ----

struct memory_file {
  int descriptor;
  char *path;
};

struct counter {
  const struct count_plan *plan;
  struct tally tally;
  struct worker worker;
  char *argv[MOST_ARGUMENTS];
  size_t argc;
  struct memory_file dumps;
  struct memory_file log; // Valgrind's own messages
};

static struct memory_file memory_file_create(void) {
  int descriptor = memfd_create("callgrind", MFD_CLOEXEC);
  return (struct memory_file){descriptor, format_string("/proc/%d/fd/%d", getpid(), descriptor)};
}

static void memory_file_destroy(const struct memory_file *file) {
  close(file->descriptor);
  free(file->path);
}

#define ADD_ARGUMENT(counter, ...) ((counter)->argv[(counter)->argc++] = format_string(__VA_ARGS__))

// The locale, a preloaded library or a tunable of glibc would change what code runs. Binding every
// symbol at the start keeps the dynamic linker out of the first compile that needs one.
static void add_environment(struct counter *counter) {
  static const char *const kept[] = {"PATH", "TMPDIR", "LD_LIBRARY_PATH", "VALGRIND_LIB"};
  ADD_ARGUMENT(counter, "env");
  ADD_ARGUMENT(counter, "-i");
  ADD_ARGUMENT(counter, "LD_BIND_NOW=1");
  for (size_t i = 0; i < COUNT_OF(kept); i++) {
    const char *value = getenv(kept[i]);
    if (value)
      ADD_ARGUMENT(counter, "%s=%s", kept[i], value);
  }
  const char *const *extra = counter->plan->settings.environment;
  for (size_t i = 0; extra && extra[i] && i < MOST_VARIABLES; i++)
    ADD_ARGUMENT(counter, "%s", extra[i]);
}

static void add_valgrind(struct counter *counter) {
  static const char *const always[] = {
      "valgrind",
      "--command-line-only=yes", // no .valgrindrc
      "--tool=callgrind",
      "--quiet",
      "--sigill-diagnostics=yes",
      "--vgdb=no", // its pipes would outlive a kill
      "--combine-dumps=yes",
      "--separate-recs=1",
      "--skip-plt=no", // zeroing misses the cost of skipped code, so a warm-up would be counted
  };
  for (size_t i = 0; i < COUNT_OF(always); i++)
    ADD_ARGUMENT(counter, "%s", always[i]);
  ADD_ARGUMENT(counter, "--callgrind-out-file=%s", counter->dumps.path);
  ADD_ARGUMENT(counter, "--log-file=%s", counter->log.path);
  if (counter->plan->has_count) {
    ADD_ARGUMENT(counter, "--instr-atstart=no");
    ADD_ARGUMENT(counter, "--collect-atstart=no");
  }
  if (!counter->tally.simulate)
    return;
  ADD_ARGUMENT(counter, "--cache-sim=yes");
  ADD_ARGUMENT(counter, "--branch-sim=yes");
  for (size_t i = 0; i < COUNT_OF(caches); i++)
    ADD_ARGUMENT(counter, "--%s=%d,%d,%d", caches[i].name, caches[i].bytes, caches[i].ways,
                 LINE_BYTES);
}

struct counter *counter_create(const struct count_plan *plan, json_t *profile) {
  struct counter *counter = allocate(1, sizeof *counter);
  counter->plan = plan;
  counter->tally = (struct tally){plan->root, plan->settings.simulate, profile};
  counter->dumps = memory_file_create();
  counter->log = memory_file_create();
  add_environment(counter);
  add_valgrind(counter);
  ADD_ARGUMENT(counter, "%s", plan->worker);
  counter->worker = (struct worker){.argv = (const char *const *)counter->argv,
                                    .configuration = plan->settings.configuration,
                                    .timeout_seconds = SLOWDOWN * plan->settings.timeout_seconds};
  return counter;
}

void counter_destroy(struct counter *counter) {
  if (!counter)
    return;
  worker_close(&counter->worker);
  memory_file_destroy(&counter->dumps);
  memory_file_destroy(&counter->log);
  for (size_t i = 0; i < counter->argc; i++)
    free(counter->argv[i]);
  free(counter);
}

// After the worker has died: whether Valgrind says that the cause lies with itself.
static bool blame_valgrind(const struct counter *counter, struct error *error) {
  static const char instruction[] = "Valgrind does not know an instruction in it; build it for a "
                                    "plainer processor, without -march=native or AVX-512";
  static const char dwarf[] = "Valgrind cannot read its debug information; build it with -gdwarf-4";
  static const struct symptom {
    const char *text;
    const char *cause;
  } symptoms[] = {
      {"unhandled instruction", instruction},
      {"corrupted debuginfo", dwarf},
      {"unhandled dwarf", dwarf},
      {"the 'impossible' happened", "Valgrind failed one of its own checks"},
      {"can not open cache simulation output", "Callgrind cannot write through /proc"},
  };
  struct bytes log = {0};
  struct error ignored;
  const char *cause = NULL;
  if (file_read(counter->log.path, MOST_DUMP_BYTES, &log, &ignored) && log.size)
    for (size_t i = 0; !cause && i < COUNT_OF(symptoms); i++)
      cause = strstr(log.data, symptoms[i].text) ? symptoms[i].cause : NULL;
  if (cause)
    error_format(error, "cannot count %s: %s", counter->plan->worker, cause);
  bytes_free(&log);
  return cause != NULL;
}

static bool start(struct counter *counter, struct error *error) {
  if (counter->dumps.descriptor < 0 || counter->log.descriptor < 0)
    return FAIL_WITH(error, "cannot open a file for each Callgrind; ask for fewer jobs");
  if (counter->worker.pid || worker_open(&counter->worker, error))
    return true;
  // The client's message starts with argv[0], which here is only the wrapper.
  const char *cause = strstr(error->text, "the worker");
  if (!blame_valgrind(counter, error))
    error_format(error, "cannot count %s: under Valgrind, %s", counter->plan->worker,
                 cause ? cause : error->text);
  return false;
}

// A worker that only marks passes counts in its long-lived context, which one compile warms.
static json_t *compile(struct counter *counter, const struct bytes *module) {
  static const char *const with_count[] = {"count", NULL};
  static const char *const with_marks[] = {"time", "mark-passes", NULL};
  json_t *reply = worker_load(&counter->worker, module);
  for (const char *const *request = counter->plan->has_count ? with_count : with_marks;
       *request && reply_is_ok(reply); request++) {
    json_decref(reply);
    reply = worker_ask(&counter->worker,
                       json_pack("{s:s, s:i, s:b, s:b}", "request", *request, "repetitions", 1,
                                 "simulate", counter->tally.simulate, "cold",
                                 counter->plan->settings.is_cold));
  }
  return reply;
}

static bool collect(const struct counter *counter, json_t *reply, struct error *error) {
  struct bytes dumps = {0};
  bool good = file_read(counter->dumps.path, MOST_DUMP_BYTES, &dumps, error) ||
              FAIL_WITH(error, "cannot read Callgrind's counts: %s", error->text);
  bytes_append(&dumps, "", 0);
  good = good && tally_compile(&counter->tally, dumps.data, reply, error);
  bytes_free(&dumps);
  return good;
}

json_t *counter_count(struct counter *counter, const struct bytes *module, struct error *error) {
  if (!start(counter, error))
    return NULL;
  if (ftruncate(counter->dumps.descriptor, 0) != 0) {
    error_format(error, "cannot empty Callgrind's file: %s", strerror(errno));
    return NULL;
  }
  json_t *reply = compile(counter, module);
  bool broken = reply_is_ok(reply) ? !collect(counter, reply, error)
                                   : !counter->worker.pid && blame_valgrind(counter, error);
  if (!broken)
    return reply;
  json_decref(reply);
  return NULL;
}
