// The table of strategies, their command lines, and the judging of a worker's evidence.
#include "bench/worker/strategy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct strategy strategies[] = {
    {"arena", "sinter-worker", "arena", NULL, NULL, "one arena, as shipped"},
    {"arena-no-compact", "sinter-worker", "arena", "never", NULL, "the arena, never compacted"},
    {"arena-compact", "sinter-worker", "arena", "eager", NULL,
     "the arena, compacted whenever most of it is dead"},
    {"control", "sinter-worker-control", "control", NULL, NULL, "the arena through the table"},
    {"gc", "sinter-worker-gc", "gc", NULL, NULL, "size-class slabs, with mark and sweep"},
    {"malloc", "sinter-worker-malloc", "malloc", NULL, NULL, "glibc's malloc for each node"},
    {"jemalloc", "sinter-worker-malloc", "malloc", NULL, "libjemalloc.so.2",
     "jemalloc for each node"},
};

const struct strategy *strategy_at(size_t index) {
  return index < COUNT_OF(strategies) ? &strategies[index] : NULL;
}

const struct strategy *strategy_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(strategies); i++)
    if (strcmp(strategies[i].name, name) == 0)
      return &strategies[i];
  return NULL;
}

struct strategy strategy_with_library(const char *name, const char *library) {
  struct strategy strategy = *strategy_named("malloc");
  strategy.name = name;
  strategy.library = library;
  strategy.summary = "a preloaded malloc for each node";
  return strategy;
}

// ---- Starting ----

// The dynamic linker splits LD_PRELOAD at spaces and colons and expands $, with no way to quote
// them. Such a path goes by a descriptor of this process.
static bool choose_preload(struct strategy_launch *launch, struct error *error) {
  const char *library = launch->strategy.library;
  if (!strchr(library, '/') && access(library, F_OK) != 0) {
    launch->preload = format_string("LD_PRELOAD=%s", library);
    return true;
  }
  char *path = realpath(library, NULL);
  launch->library_descriptor = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (launch->library_descriptor < 0)
    error_format(error, "cannot read %s: %s", library, strerror(errno));
  else if (strpbrk(path, " :$"))
    launch->preload =
        format_string("LD_PRELOAD=/proc/%d/fd/%d", getpid(), launch->library_descriptor);
  else
    launch->preload = format_string("LD_PRELOAD=%s", path);
  free(path);
  return launch->preload != NULL;
}

static void write_command(struct strategy_launch *launch) {
  const char **next = launch->argv;
  *next++ = "env";
  *next++ = "--unset=LD_PRELOAD";
  if (launch->preload)
    *next++ = launch->preload;
  // env would take such a path for one more variable.
  if (strchr(launch->worker, '=')) {
    *next++ = "sh";
    *next++ = "-c";
    *next++ = "exec \"$0\"";
  }
  *next = launch->worker;
}

bool strategy_prepare(struct strategy_launch *launch, const struct strategy *strategy,
                      const char *libexec, const json_t *configuration, struct error *error) {
  *launch = (struct strategy_launch){
      .strategy = *strategy,
      .worker = format_string("%s/%s", libexec, strategy->worker),
      .configuration = must(configuration ? json_deep_copy(configuration) : json_object()),
      .library_descriptor = -1};
  json_object_set_new(launch->configuration, "heap_steps", json_true());
  if (strategy->compaction)
    set_text(launch->configuration, "compaction", strategy->compaction);
  if (access(launch->worker, X_OK) != 0)
    return FAIL_WITH(error, "cannot run %s: %s", launch->worker, strerror(errno));
  if (strategy->library && !choose_preload(launch, error))
    return false;
  write_command(launch);
  launch->environment[0] = launch->preload;
  // jemalloc purges by the clock, and glibc moves its thresholds by what it has seen. Stopping them
  // spoils RSS, so it is for counts alone.
  launch->count_environment[0] = "MALLOC_CONF=dirty_decay_ms:-1,muzzy_decay_ms:-1";
  launch->count_environment[1] =
      "GLIBC_TUNABLES=glibc.malloc.mmap_threshold=0x1000000:"
      "glibc.malloc.trim_threshold=0x40000000:glibc.malloc.top_pad=0x4000000";
  launch->count_environment[2] = launch->preload;
  return true;
}

void strategy_launch_free(struct strategy_launch *launch) {
  if (launch->worker && launch->library_descriptor >= 0)
    close(launch->library_descriptor);
  free(launch->worker);
  free(launch->preload);
  json_decref(launch->configuration);
  *launch = (struct strategy_launch){0};
}

// ---- Proving ----

static bool judge_malloc(const struct strategy *strategy, const json_t *proof,
                         struct error *error) {
  const char *object = get_text(proof, "malloc_object");
  if (!strategy->library)
    return (get_flag(proof, "malloc_is_glibc") && has_text(proof, "backing", "glibc")) ||
           FAIL_WITH(error, "its nodes do not come from glibc: malloc is that of %s", object);
  if (!json_object_get(proof, "preloaded"))
    return FAIL_WITH(error, "%s did not load: it is missing, or no shared library for this machine",
                     strategy->library);
  if (!has_text(proof, "preloaded", object))
    return FAIL_WITH(error, "%s does not replace malloc, which is still that of %s",
                     strategy->library, object);
  return strategy->library != strategy_named("jemalloc")->library ||
         has_text(proof, "backing", "jemalloc") ||
         FAIL_WITH(error, "the statistics of %s do not show the nodes", object);
}

static bool judge(const struct strategy *strategy, const json_t *proof, struct error *error) {
  if (!reply_is_ok(proof))
    return FAIL_WITH(error, "%s", get_text(proof, "message"));
  if (!has_text(proof, "allocator", strategy->allocator))
    return FAIL_WITH(error, "%s allocates by \"%s\", not by \"%s\"", strategy->worker,
                     get_text(proof, "allocator"), strategy->allocator);
  bool is_arena = has_text(proof, "allocator", "arena") || has_text(proof, "allocator", "control");
  if (is_arena != has_text(proof, "backing", "none"))
    return FAIL_WITH(error, "its nodes %s from malloc", is_arena ? "come" : "do not come");
  return is_arena || judge_malloc(strategy, proof, error);
}

json_t *strategy_prove(const struct strategy_launch *launch, struct worker *worker,
                       struct error *error) {
  json_t *proof = worker_repeat(worker, "allocator", 1);
  if (judge(&launch->strategy, proof, error))
    return proof;
  error_format(error, "%s: %s", launch->strategy.name, error->text);
  json_decref(proof);
  return NULL;
}
