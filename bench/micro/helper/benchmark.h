// What a benchmark is, and the bed that it runs in.
//
// A benchmark is set up once, untimed, and then stepped any number of times. A step must leave the
// bed ready for the next, since stopping the clock costs as much as a small step. Each step returns
// a figure that only the work can give, and the harness holds it against `expected`.
#ifndef BENCH_MICRO_HELPER_BENCHMARK_H
#define BENCH_MICRO_HELPER_BENCHMARK_H

#include "bench/micro/helper/shim.h"
#include "compiler/ir/module.h"

struct bed {
  // Given to `set_up`.
  const struct benchmark *benchmark;
  uint32_t instructions;   // how large a program to work on; even, and at least 4
  bool is_scattered;       // its nodes lie in a random order
  struct sn_env env;       // scratch memory is emptied after each step
  struct sn_arena storage; // for all that outlives a step
  struct sn_module module; // both start empty
  struct sn_module spare;
  uint64_t steps; // how many have ended

  // Filled by `set_up`.
  void *state;
  uint64_t items;             // that one step handles
  uint64_t expected;          // what each step returns
  size_t working_set_bytes;   // the harness adds what a step takes of scratch memory and `spare`
  struct shim_figure counter; // optional; `check` may fill it too
};

// A variant that stands for the name of the allocator that this program turns out to have.
#define VARIANT_OF_ALLOCATOR "*"

struct benchmark {
  const char *operation;
  const char *variant; // null if the operation has only one
  const char *item;
  size_t parameter; // the benchmark's own
  void (*set_up)(struct bed *bed);
  uint64_t (*step)(struct bed *bed);
  void (*check)(struct bed *bed); // optional; untimed, after the last step
  shim_function *loop;            // in place of those three, for a bare loop with no size
};

// Each topic is an array that ends with a benchmark that has no operation.
extern const struct benchmark empty_benchmarks[];
extern const struct benchmark allocate_benchmarks[];
extern const struct benchmark use_benchmarks[];
extern const struct benchmark pointer_use_benchmarks[];
extern const struct benchmark walk_benchmarks[];
extern const struct benchmark numbering_benchmarks[];
extern const struct benchmark copy_benchmarks[];
extern const struct benchmark serialise_benchmarks[];

// Those that this program offers; ends with null.
extern const struct benchmark *const topics[];

// Fails the benchmark unless the condition holds.
#define REQUIRE(bed, condition)                                                                    \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : sn_fail(&(bed)->env, SINTER_ERROR_INTERNAL, "%s:%d: %s", __FILE__, __LINE__, #condition))

#define BED_ARRAY(bed, type, count)                                                                \
  ((type *)sn_arena_allocate(&(bed)->storage, sizeof(type) * (size_t)(count)))

// The numbers below `count`: rising, or in a fixed random order if the bed is scattered.
uint32_t *bed_order(struct bed *bed, uint32_t count);

static inline size_t held_bytes(const struct sn_module *m) {
  return sn_heap_usage(&m->heap).held_bytes;
}

#endif
