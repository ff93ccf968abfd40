// The two builds of clocks.h as a lineup of workers.
#ifndef BENCH_CLOCKS_PAIR_H
#define BENCH_CLOCKS_PAIR_H

#include "bench/clocks/clocks.h"
#include "bench/clocks/crew.h"

// It points into itself, so it must not be moved.
struct pair {
  struct lineup lineup;
  struct side sides[2];
  const char *argv[2][2];
  json_t *configuration;
};

void pair_init(struct pair *pair, const struct clock_side sides[2],
               const struct clock_settings *settings);
void pair_free(struct pair *pair);

#endif
