// An installed tree in a temporary folder, with a fake libsinter and a fake peer, for end-to-end
// tests. Like the harness's own helpers, what these return lasts until the case ends.
#ifndef BENCH_TESTING_STAGE_H
#define BENCH_TESTING_STAGE_H

#include "bench/support/json.h"

struct outcome {
  int status;
  const char *output;
  const char *messages;
};

// Lays out the tree under ./prefix in a new folder, and makes that the current one.
void stage_create(void);

// Writes a text file, and the folders on its way.
void stage_write(const char *path, const char *text);

// Writes a module whose body has this many one-word instructions.
void stage_module(const char *path, size_t instructions);

// Runs the staged sinter-bench.
#define BENCH(...) stage_run((const char *[]){"prefix/bin/sinter-bench", __VA_ARGS__, NULL})
struct outcome stage_run(const char *const argv[]);

// The value at a path such as "passes.0.name" in a JSON file, as compact JSON; "absent" if none.
const char *stage_json(const char *file, const char *path);

#endif
