// Picks a few modules in which each pass has the share of the cost that it has in all of them.
#ifndef BENCH_IMPORT_SUBSET_H
#define BENCH_IMPORT_SUBSET_H

#include <stddef.h>

enum { RANDOM_SUBSETS = 201 };

struct cost_table {
  size_t modules;
  size_t passes;
  double *cells; // a row for each module
};

// How far the passes' shares are from those of the whole, as fractions of the total.
struct share_error {
  double worst;     // in any one pass
  double misplaced; // the cost that would have to move between passes: half the sum of the errors
};

struct subset {
  size_t *rows;
  size_t count;
  double cost; // as a fraction of the whole's
  // For each pass:
  double *whole_shares;
  double *shares;
  double *random_errors; // the median over random subsets of the same count, as is `random_error`
  struct share_error error;
  struct share_error random_error;
};

// Picks `count` rows, or all if there are no more. The result depends on the table alone.
struct subset subset_pick(const struct cost_table *table, size_t count);
void subset_free(struct subset *subset);

#endif
