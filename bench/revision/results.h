// Runs, cached by what decides them: the worker, the corpus, the request and the measuring tools.
// Two revisions that build the same worker share their results.
#ifndef BENCH_REVISION_RESULTS_H
#define BENCH_REVISION_RESULTS_H

#include "bench/corpus/snapshot.h"
#include "bench/measure/run.h"
#include "bench/revision/build.h"

// run_take on the build's worker, whatever request->worker says. The run's `build` names this
// revision. Without `use_cache` it measures again, and keeps that. Null: the set-up is broken.
json_t *results_take(const struct revision *revision, const struct build *build,
                     const struct run_request *request, const struct snapshot *snapshot,
                     bool use_cache, struct error *error);

// As revision_build, and gives the new list of the worker's targets. A worker that does not start
// is the revision's fault as much as one that does not compile, so that is BUILD_FAILED too.
enum build_outcome results_prepare(struct repository *repository, const struct revision *revision,
                                   struct build *build, json_t **targets, struct error *error);

#endif
