// Adds up Callgrind's dumps: by pass for the shader at hand, and by source file and function over
// all shaders. A profile is {pass: {files: {name: count}, functions: {name: count}}}.
#ifndef BENCH_COUNT_TALLY_H
#define BENCH_COUNT_TALLY_H

#include "bench/support/json.h"

struct tally {
  const char *root; // of the worker's sources
  bool simulate;
  json_t *profile; // null: keep none
};

// Reads the dumps of one compile, which it spoils, into the profile and the counts of `reply`.
bool tally_compile(const struct tally *tally, char *dumps, json_t *reply, struct error *error);

void profile_add(json_t *profile, json_t *other);

// Sets `passes` and `driver`, in an order that does not depend on the order of the compiles.
void profile_describe(json_t *profile, json_t *summary);

#endif
