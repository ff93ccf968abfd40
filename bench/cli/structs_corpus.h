// The parts of `sinter-bench structs` that compile a corpus: the price, and field heat.
#ifndef BENCH_CLI_STRUCTS_CORPUS_H
#define BENCH_CLI_STRUCTS_CORPUS_H

#include "bench/support/json.h"

struct structs_side {
  const json_t *layouts;
  const char *worker; // null for a user's file, which is read but never run
};

// In both, a null `corpus_path` is the built-in one.

// Adds "prices" and "peak_prediction" to the document, if a struct of the IR has changed in size.
bool structs_price(json_t *document, struct structs_side base, struct structs_side new,
                   const char *corpus_path, struct error *error);

// Adds heat to the document's "structs", and says under "heat_corpus" what was compiled.
bool structs_heat(json_t *document, const char *heat_worker, const char *corpus_path,
                  struct error *error);

#endif
