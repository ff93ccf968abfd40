// What two runs have in common. Each step of a comparison reads this and adds to its result.
#ifndef BENCH_COMPARE_PAIRING_H
#define BENCH_COMPARE_PAIRING_H

#include "bench/compare/change.h"

// One module's records.
struct pair {
  const json_t *shader[SIDES];
};

struct pairing {
  const json_t *run[SIDES];
  struct pair *pairs; // the modules that both sides compiled
  size_t count;
  size_t unmatched[SIDES]; // compiled by this side, and never given to the other
  bool is_whole;           // the pairs are all that either side compiled
  bool shares_counts;
  bool shares_clocks;
};

// Pairs modules by content, so names and folders may differ. Sets "shared", "lost" and "gained".
struct pairing pairing_create(const json_t *base, const json_t *new, json_t *result);
void pairing_free(struct pairing *pairing);

// Whether both records of every pair have this field.
bool pairs_have(const struct pairing *pairing, const char *key);

// Sets "warnings", and decides whether counts and clocks can be compared.
void check_conditions(struct pairing *pairing, json_t *result);

// Sets "instructions", "events", "peak_bytes", "leaked_bytes", "passes", "shaders" and "structs".
void compare_costs(const struct pairing *pairing, json_t *result);

// Sets "growth".
void compare_growth(const struct pairing *pairing, json_t *result);

// Sets "code" and "changed_outputs".
void compare_code(const struct pairing *pairing, json_t *result);

#endif
