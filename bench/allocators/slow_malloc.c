// glibc's malloc with a planted cost, to preload where the verdict is put on trial. Two
// variables set the cost, and macros of the same names set their defaults:
//
//   SLOW_MALLOC_STEPS  the steps of work in each call, in hundredths (100)
//   SLOW_MALLOC_KIND   what a step is: "spin" (a multiplication, the default), "misses" (a read of
//                      another cache line), "clock" (a nanosecond of watching the clock, paid in
//                      bursts) or "leak" (a byte that is never freed)
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *glibc_malloc(size_t size) __asm__("__libc_malloc");

#ifndef SLOW_MALLOC_STEPS
#define SLOW_MALLOC_STEPS 100
#endif
#ifndef SLOW_MALLOC_KIND
#define SLOW_MALLOC_KIND "spin"
#endif

enum { FIELD_WORDS = 1 << 19, LEAK_BYTES = 4096, BURST_NS = 20 * 1000 };

static long hundredths;
static char kind;
static volatile uint64_t field[FIELD_WORDS];

// Other models of thread-local storage may call malloc.
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
static THREAD_LOCAL long debt;
static THREAD_LOCAL volatile uint64_t state;
static THREAD_LOCAL void *volatile leaked;

__attribute__((constructor)) static void read_settings(void) {
  const char *steps = getenv("SLOW_MALLOC_STEPS");
  const char *name = getenv("SLOW_MALLOC_KIND");
  hundredths = steps ? strtol(steps, NULL, 10) : SLOW_MALLOC_STEPS;
  kind = *(name ? name : SLOW_MALLOC_KIND);
  for (size_t i = 0; kind == 'm' && i < FIELD_WORDS; i += 512)
    field[i] = 0; // or all of it would be the kernel's one page of zeros
}

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void pay(long steps) {
  if (kind == 'l') {
    leaked = glibc_malloc(LEAK_BYTES);
    if (leaked)
      memset(leaked, 1, LEAK_BYTES);
  } else if (kind == 'c') {
    for (int64_t end = now_ns() + steps; now_ns() < end;)
      continue;
  } else {
    state = state * 6364136223846793005U + 1442695040888963407U;
    if (kind == 'm')
      state += field[(state >> 40) % FIELD_WORDS];
  }
}

void *malloc(size_t size) {
  long steps = kind == 'l' ? LEAK_BYTES : kind == 'c' ? BURST_NS : 1;
  for (debt += hundredths; debt >= 100 * steps; debt -= 100 * steps)
    pay(steps);
  return glibc_malloc(size);
}
