// The stored runs in memory, arranged by the commit graph into lines: chains of runs of one series
// in which each commit is a first-parent ancestor of the next.
//
//   a - b - c - d - e      the longest chain is the series' main line: a b c d e
//        \                 any other starts with the point where it forks: b x y
//         x - y
#ifndef BENCH_HISTORY_LINES_H
#define BENCH_HISTORY_LINES_H

#include "bench/history/database.h"
#include "bench/support/json.h"

#define NOT_MEASURED INT64_MIN

struct commit {
  char *hash;
  char *subject;
  char *failure; // why it does not build, or null
  int64_t time;
  size_t depth; // the number of its known ancestors
  struct commit *parent, *first_child, *next_sibling;
};

struct point {
  const struct commit *commit;
  int64_t id; // of the run; 0 for a commit that does not build, which has nothing below
  int64_t shaders;
  uint32_t coverage; // equal where the same shaders were measured
  int64_t *values;   // by the index of the figure, or NOT_MEASURED
};

struct line {
  json_t *series; // id, target, options, corpus, toolchain, cpu
  bool is_branch;
  struct point *points; // oldest first
  size_t count;
};

struct lines {
  struct line *items;
  size_t count;
  char **figures; // their names
  size_t figure_count;
  struct commit *commits;
  size_t commit_count;
  int64_t **values; // what the points share
  size_t run_count;
};

// The caller holds the transaction. Time and memory are linear in what is stored for each series.
void lines_load(struct lines *lines, struct database *database);
void lines_free(struct lines *lines);

// The index of a figure, or figure_count, at which every point has NOT_MEASURED.
size_t lines_figure(const struct lines *lines, const char *name);

#endif
