// Sums pass reports by name. There are a few dozen passes, so a row is found by a linear search.
#include "compiler/cli/pass_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cli/message.h"

struct pass_row {
  char *name;
  uint64_t order; // the first input that ran the pass, then the row's place in that thread's table
  uint64_t nanoseconds;
  uint64_t runs;
  uint64_t idle_runs;
  uint64_t allocations;
  uint64_t allocated_bytes;
  uint64_t peak_bytes;
};

static struct pass_row *find_row(struct pass_table *table, const char *name) {
  for (size_t i = 0; i < table->count; i++)
    if (strcmp(table->rows[i].name, name) == 0)
      return &table->rows[i];
  table->rows = or_exit(reallocarray(table->rows, table->count + 1, sizeof *table->rows));
  struct pass_row *row = &table->rows[table->count++];
  *row = (struct pass_row){.name = or_exit(strdup(name)), .order = UINT64_MAX};
  return row;
}

static void accumulate(struct pass_row *sum, const struct pass_row *row) {
  if (row->order < sum->order)
    sum->order = row->order;
  sum->nanoseconds += row->nanoseconds;
  sum->runs += row->runs;
  sum->idle_runs += row->idle_runs;
  sum->allocations += row->allocations;
  sum->allocated_bytes += row->allocated_bytes;
  if (row->peak_bytes > sum->peak_bytes)
    sum->peak_bytes = row->peak_bytes;
}

void pass_table_add(struct pass_table *table, const sinter_pass_report *report, size_t input) {
  struct pass_row run = {
      .order = (uint64_t)input << 32 | table->count,
      .nanoseconds = report->nanoseconds,
      .runs = 1,
      .idle_runs = !report->changed,
      .allocations = report->allocations,
      .allocated_bytes = report->allocated_bytes,
      .peak_bytes = report->peak_bytes,
  };
  accumulate(find_row(table, report->name), &run);
}

void pass_table_merge(struct pass_table *table, const struct pass_table *other) {
  for (size_t i = 0; i < other->count; i++)
    accumulate(find_row(table, other->rows[i].name), &other->rows[i]);
}

static int compare_order(const void *left, const void *right) {
  const struct pass_row *a = left, *b = right;
  return (a->order > b->order) - (a->order < b->order);
}

static void print_row(FILE *stream, const char *name, int width, const struct pass_row *row,
                      uint64_t total_nanoseconds) {
  double share = total_nanoseconds ? (double)row->nanoseconds / (double)total_nanoseconds : 0;
  fprintf(stream,
          "%-*s %11.1f %6.1f%% %7" PRIu64 " %9" PRIu64 " %11" PRIu64 " %12" PRIu64 " %11" PRIu64
          "\n",
          width, name, (double)row->nanoseconds / 1e3, 100 * share, row->runs, row->idle_runs,
          row->allocations, row->allocated_bytes, row->peak_bytes);
}

void pass_table_print(struct pass_table *table, FILE *stream) {
  if (table->count == 0)
    return;
  qsort(table->rows, table->count, sizeof *table->rows, compare_order);
  struct pass_row total = {0};
  int width = (int)strlen("total");
  for (size_t i = 0; i < table->count; i++) {
    accumulate(&total, &table->rows[i]);
    int length = (int)strlen(table->rows[i].name);
    width = length > width ? length : width;
  }
  fprintf(stream, "%-*s %11s %7s %7s %9s %11s %12s %11s\n", width, "pass", "time (us)", "share",
          "runs", "no change", "allocations", "bytes", "peak bytes");
  for (size_t i = 0; i < table->count; i++)
    print_row(stream, table->rows[i].name, width, &table->rows[i], total.nanoseconds);
  print_row(stream, "total", width, &total, total.nanoseconds);
}

void pass_table_free(struct pass_table *table) {
  for (size_t i = 0; i < table->count; i++)
    free(table->rows[i].name);
  free(table->rows);
}
