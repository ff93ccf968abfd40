// Runs the compiler on several allocators, and writes what each costs into one document.
// docs/allocators.md gives the method, and docs/formats.md the document.
#ifndef BENCH_ALLOCATORS_ALLOCATORS_H
#define BENCH_ALLOCATORS_ALLOCATORS_H

#include "bench/allocators/roster.h"
#include "bench/corpus/corpus.h"

#define ALLOCATORS_FORMAT "sinter-allocators"
#define ALLOCATORS_VERSION 1

struct allocators_settings {
  int sample; // the most shaders to time and count; 0: a number that bounds the work
  bool takes_all;
  int rounds;
  int threads;
  int jobs; // for counting; 0: every core
  bool counts;
  double timeout_seconds; // for one compile
};

// The corpus is a snapshot's. A strategy that fails is marked in the document, and the rest go on.
// Null: the set-up is broken.
json_t *allocators_measure(struct roster *roster, const struct allocators_settings *settings,
                           const struct corpus *corpus, struct error *error);

#endif
