// A corpus as it was at one moment: GLSL compiled, standard input read, and every module kept in a
// scratch folder, so that each of several measurements sees the same bytes.
#ifndef BENCH_CORPUS_SNAPSHOT_H
#define BENCH_CORPUS_SNAPSHOT_H

#include "bench/corpus/corpus.h"
#include "bench/support/hash.h"
#include "bench/support/scratch.h"

struct snapshot {
  // The same names, with paths to SPIR-V in the scratch folder. A shader that could not be loaded
  // has a `status` and no file, and `survey` replays its failure.
  struct corpus corpus;
  struct hash hash; // of names, contents and failures: a cache key
  struct scratch scratch;
};

// Takes `paths` as corpus_open does.
bool snapshot_open(struct snapshot *snapshot, const char *const *paths, size_t count,
                   struct error *error);

// The same, of a corpus that is open, and that may be closed afterwards.
bool snapshot_take(struct snapshot *snapshot, const struct corpus *source, struct error *error);

// Needed even after a failure, and harmless on a zeroed snapshot.
void snapshot_close(struct snapshot *snapshot);

#endif
