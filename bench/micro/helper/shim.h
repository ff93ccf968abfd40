// google-benchmark for C. A benchmark is a function that sets up, loops and reports:
//
//   static void sum(struct shim_state *state, void *user) {
//     int64_t count = shim_argument(state, 0);   // untimed
//     SHIM_LOOP(state)
//       SHIM_KEEP(add_up(user, count));
//     shim_counter(state, "items", count);       // untimed
//   }
//
//   shim_add_range(shim_register("sum", sum, numbers), 8, 4096, 8);
//   shim_run(0.1, 5, print, NULL);
#ifndef BENCH_MICRO_HELPER_SHIM_H
#define BENCH_MICRO_HELPER_SHIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct shim_benchmark;
struct shim_state;

// It is called several times, while the library looks for the number of iterations.
typedef void shim_function(struct shim_state *state, void *user);

// ---- Registering and running ----

struct shim_benchmark *shim_register(const char *name, shim_function *function, void *user);

// Adds one instance with these arguments.
void shim_add_arguments(struct shim_benchmark *benchmark, const int64_t *values, size_t count);

// Adds an instance of one argument for `low`, `high`, and each power of `multiplier` between.
void shim_add_range(struct shim_benchmark *benchmark, int64_t low, int64_t high, int multiplier);

struct shim_figure {
  const char *name;
  double value;
};

// One repetition of one instance. Its pointers last until the call that reports it returns.
struct shim_result {
  const char *name;  // with the arguments: "sum/64"
  const char *error; // null, or the message of shim_fail
  int64_t iterations;
  double cpu_ns; // of all iterations
  const struct shim_figure *counters;
  size_t counter_count;
};

typedef void shim_reporter(const struct shim_result *result, void *user);

// Runs all that is registered, and then forgets it.
void shim_run(double min_seconds, int repetitions, shim_reporter *report, void *user);

// ---- Inside a benchmark ----

int64_t shim_argument(struct shim_state *state, size_t index);
void shim_counter(struct shim_state *state, const char *name, double value);

// Before or after the loop. A loop that follows runs no iteration.
void shim_fail(struct shim_state *state, const char *message);

// For set-up inside the loop. The pair reads clocks, and so suits only long iterations.
void shim_pause(struct shim_state *state);
void shim_resume(struct shim_state *state);

// The iterations to run now, or 0 at the end. The first call starts the clock; the last stops it.
int64_t shim_next_batch(struct shim_state *state);

// Repeats the statement that follows, which must not break or return. The count is kept in C, so an
// iteration makes no call.
#define SHIM_LOOP(state)                                                                           \
  for (int64_t shim_left; (shim_left = shim_next_batch(state)) != 0;)                              \
    for (; shim_left != 0; shim_left--)

// The optimiser must compute the value, and assume that all memory is read and written here.
#define SHIM_KEEP(value) __asm__ volatile("" : : "r,m"(value) : "memory")
#define SHIM_CLOBBER() __asm__ volatile("" : : : "memory")

// An empty loop in the library's own idiom, against which SHIM_LOOP is measured.
shim_function shim_native_empty_loop;

#ifdef __cplusplus
}
#endif

#endif
