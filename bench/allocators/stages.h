// The stages of the comparison. Each adds figures to the records of the entrants that are still in.
#ifndef BENCH_ALLOCATORS_STAGES_H
#define BENCH_ALLOCATORS_STAGES_H

#include "bench/allocators/allocators.h"

// The shaders that are timed and counted, smallest first. No clock has a say in the choice.
struct sample {
  struct bytes *modules;
  size_t count;
  size_t middle;        // the index of the one for cold compiles and proofs
  json_t *descriptions; // their records
};

struct contest {
  struct roster *roster;
  const struct allocators_settings *settings;
  struct sample sample;
  json_t *document;
};

// census.c: every shader under every entrant, for its output and its memory. Makes the document.
// False: the baseline or a library does not start, or the library does not serve.
bool stage_census(struct contest *contest, const struct corpus *corpus, struct error *error);

// sample.c: `records` are those of the census, one for each shader of the corpus.
bool sample_take(struct sample *sample, const struct allocators_settings *settings,
                 const struct corpus *corpus, const json_t *records, struct error *error);
void sample_free(struct sample *sample);

// rounds.c: cold and warm times, interleaved. False: the set-up is broken.
bool stage_rounds(struct contest *contest, struct error *error);

// endurance.c: the long stream, and the threads.
void stage_endurance(struct contest *contest);

// Sets `creep_bytes` and `creeps` from the `points` of a stream.
void stream_judge(json_t *stream);

// counts.c: instructions and simulated caches. False: the baseline cannot be counted.
bool stage_counts(struct contest *contest, struct error *error);

// The row of a pass in an entrant's record, which is added if need be.
json_t *entrant_pass(const struct entrant *entrant, const char *name);

#endif
