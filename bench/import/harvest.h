// Takes the modules of files and folders into a depot, and says what it passes over and why.
#ifndef BENCH_IMPORT_HARVEST_H
#define BENCH_IMPORT_HARVEST_H

#include "bench/import/depot.h"
#include "bench/support/page.h"

struct harvest {
  struct depot *depot;
  const char *output;      // the corpus's folder, which is no source even if it lies in one
  const struct page *page; // gets a line for each skip
  bool is_verbose;         // without it, only the first few skips of a kind get one

  // Totals over all sources.
  size_t files; // that gave a module
  size_t modules;
  size_t passed_over; // entries of folders that are not sources
  size_t skipped;     // all other skips
  size_t failed;      // those of `skipped` that are damage, or a source that was of no use
};

// False only if the depot cannot be written. The source "-" is standard input.
bool harvest_source(struct harvest *harvest, const char *source, struct error *error);

#endif
