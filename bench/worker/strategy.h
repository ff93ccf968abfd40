// The ways of allocating IR nodes that can be measured, how to start a worker on each, and how to
// prove that it served. jemalloc, like any outside allocator, is the malloc worker with a preload.
//
// The requests for this, in brief; docs/formats.md defines them. Every sinter-worker serves them.
//
//   configure  also takes `compaction` and `heap_steps`. With the latter, every request that goes
//              by pass (time-passes, count, inspect, memory) has two more rows: "teardown", which
//              frees the previous module, and "collect", which frees or sweeps between passes.
//              "time" covers both, with or without it.
//   allocator  -> {allocator, malloc_object, backing, node_bytes, malloc_blocks, backing_bytes}
//   memory     one compile of the loaded module in the warm context
//              -> {page_faults, rss_bytes, peak_rss_bytes, idle_rss_bytes, peak: WEIGHT, passes:
//                  [{name, runs, allocations, allocated_bytes, page_faults, rss_bytes, ...WEIGHT}]}
//   cold       makes a context, compiles once, destroys it; ask it first of a new worker
//              -> {cpu_ns, create_ns, compile_ns, destroy_ns, page_faults, rss_growth_bytes,
//                  peak_rss_bytes}
//   hold       adds the loaded module to those that the next two compile in turn -> {held}
//   stream     {repetitions: compiles, samples} -> {cpu_ns, page_faults, peak_rss_bytes,
//                  idle_rss_bytes, samples: [{compiles, cpu_ns, page_faults, rss_bytes,
//                  ...WEIGHT}]}
//   threads    {threads, repetitions: compiles by each} -> {wall_ns, cpu_ns, thread_cpu_ns: [],
//                  page_faults, rss_bytes, peak_rss_bytes, idle_rss_bytes}
//
//   WEIGHT = live_bytes       nodes that the module can reach
//            requested_bytes  nodes not yet given back, at the sizes asked for
//            held_bytes       what the strategy holds for those, with all headers, classes and
//            slabs table_bytes      the handle table, which the shipped arena does without
//            scratch_bytes    scratch memory and output, alike under all strategies
//            peak_bytes       held_bytes + scratch_bytes
//            statistics       {source: "glibc" | "jemalloc", allocated_bytes, resident_bytes}: the
//                             allocator's own account of the whole process, if it gives one
#ifndef BENCH_WORKER_STRATEGY_H
#define BENCH_WORKER_STRATEGY_H

#include "bench/worker/client.h"

#define TEARDOWN_STEP "teardown"
#define COLLECT_STEP "collect"

struct strategy {
  const char *name;
  const char *worker;     // a file in libexec/sinter
  const char *allocator;  // what that worker must call its heap
  const char *compaction; // null: the default
  const char *library;    // to preload: a path, or a name for the dynamic linker to find; or null
  const char *summary;
};

// The built-in strategies, by index; null past the last.
const struct strategy *strategy_at(size_t index);
const struct strategy *strategy_named(const char *name);

// The malloc worker on an outside allocator. It keeps both pointers.
struct strategy strategy_with_library(const char *name, const char *library);

// All that starts a strategy's worker. The arrays end with null.
struct strategy_launch {
  struct strategy strategy;
  char *worker;                     // its path
  const char *argv[16];             // for struct worker; sets the environment itself
  json_t *configuration;            // for struct worker and struct count_settings
  const char *environment[2];       // NAME=VALUE, as argv sets it
  const char *count_environment[4]; // for struct count_settings; makes counts repeat
  char *preload;
  int library_descriptor;
};

// `configuration` holds the target and the like, or is null. Free the launch even after a failure,
// and only after its workers.
bool strategy_prepare(struct strategy_launch *launch, const struct strategy *strategy,
                      const char *libexec, const json_t *configuration, struct error *error);
void strategy_launch_free(struct strategy_launch *launch);

// Asks a worker, which has loaded a module that compiles, who serves its nodes. Returns the reply
// to "allocator"; or null, with the cause, if that is not what the strategy promises.
json_t *strategy_prove(const struct strategy_launch *launch, struct worker *worker,
                       struct error *error);

#endif
