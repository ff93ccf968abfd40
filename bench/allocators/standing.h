// How two strategies stand in time, by the rules that verdict.h states.
#ifndef BENCH_ALLOCATORS_STANDING_H
#define BENCH_ALLOCATORS_STANDING_H

#include "bench/clocks/rank.h"
#include "bench/support/json.h"

enum standing_verdict { STANDING_FASTER, STANDING_TIE, STANDING_UNSURE, STANDING_SLOWER };

struct standing {
  struct evidence time; // its `p` is corrected for all the pairs
  double work;          // the ratio of the exact counts; 0 if they were not taken
  bool is_elapsed;      // `time` is elapsed time, since the strategy waits off the processor
  enum standing_verdict verdict;
};

// Entry [base * count + other] says how strategy `other` stands against `base`. The caller frees.
struct standing *standings_create(const json_t *strategies);

// {ratio, low, high, p, verdict, clock, instructions_ratio}
json_t *standing_describe(const struct standing *standing);

// The paired ratio of two arrays of rounds, and its record: {ratio, low, high, p}.
struct evidence rounds_compare(const json_t *base, const json_t *other);
json_t *ratio_describe(const struct evidence *evidence);

// Sets `time_ns`, `low_ns` and `high_ns` from an array of rounds.
void rounds_summarise(json_t *record, const json_t *rounds);

#endif
