// Prints a comparison of two micro files: the verdict, the counts that moved, then every time.
#include <stdlib.h>

#include "bench/micro/micro.h"

static void print_side(const struct page *page, const char *title, const json_t *side) {
  const json_t *build = json_object_get(side, "build");
  char *revision = text_printable(get_text(build, "revision"));
  page_line(page, "%s: %s (%.7s%s)", title, get_text(side, "label"), revision,
            get_flag(build, "dirty") ? " with changes" : "");
  free(revision);
}

static void print_unshared(const struct page *page, const char *side, const json_t *names) {
  if (json_array_size(names))
    page_line(page, "Only in %s: %s, such as %s", side,
              plural_label(json_array_size(names), "benchmark").text,
              json_string_value(json_array_get(names, 0)));
}

static void print_counts(const struct page *page, const json_t *rows) {
  struct table table = {0};
  FOR_EACH (row, rows) {
    double base = get_number(json_object_get(row, "instructions"), "base");
    double new = get_number(json_object_get(row, "instructions"), "new");
    if (base == new)
      continue;
    if (!table.column_count)
      table = table_create("<benchmark|base|new|change|<gate");
    struct label change;
    snprintf(change.text, sizeof change.text, "%+.2f%%", (new / base - 1) * 100);
    table_cell(&table, get_text(row, "name"));
    table_cell(&table, micro_figure_label(base).text);
    table_cell(&table, micro_figure_label(new).text);
    table_cell(&table, change.text);
    table_cell(&table, get_flag(row, "is_over") ? "FAIL" : "ok");
  }
  if (table.column_count) {
    page_heading(page, "Instructions for each item, where they moved");
    page_table(page, &table);
  }
}

static void add_clock(struct table *table, const char *name, const json_t *clock) {
  struct label interval = {"-"}, p;
  if (json_object_get(clock, "low"))
    snprintf(interval.text, sizeof interval.text, "%.2f to %.2f", get_number(clock, "low"),
             get_number(clock, "high"));
  snprintf(p.text, sizeof p.text, "%.2g", get_number(clock, "p"));
  bool has_verdict = has_text(clock, "verdict", "slower") || has_text(clock, "verdict", "faster");
  table_cell(table, name);
  table_cell(table, micro_figure_label(get_number(clock, "base_ns")).text);
  table_cell(table, micro_figure_label(get_number(clock, "new_ns")).text);
  table_cell(table, ratio_label(get_number(clock, "ratio")).text);
  table_cell(table, interval.text);
  table_cell(table, p.text);
  table_cell(table, has_verdict                      ? get_text(clock, "verdict")
                    : get_flag(clock, "runs_differ") ? "runs differ"
                                                     : "none");
}

static void print_clocks(const struct page *page, const json_t *rows) {
  page_heading(page, "Time for each item, in ns");
  struct table table = table_create("<benchmark|base|new|ratio|95% interval|p|<evidence");
  FOR_EACH (row, rows)
    if (get_integer(json_object_get(row, "clock"), "rounds"))
      add_clock(&table, get_text(row, "name"), json_object_get(row, "clock"));
  page_table(page, &table);
}

void micro_report_comparison(const struct page *page, const json_t *comparison) {
  const json_t *rows = json_object_get(comparison, "benchmarks");
  page_title(page, "%s: %s", has_text(comparison, "verdict", "fail") ? "FAIL" : "PASS",
             get_text(comparison, "summary"));
  print_side(page, "Base", json_object_get(comparison, "base"));
  print_side(page, "New", json_object_get(comparison, "new"));
  FOR_EACH (warning, json_object_get(comparison, "warnings"))
    page_line(page, "Warning: %s", json_string_value(warning));
  print_unshared(page, "BASE", json_object_get(comparison, "only_in_base"));
  print_unshared(page, "NEW", json_object_get(comparison, "only_in_new"));
  FOR_EACH (row, rows)
    if (json_object_get(row, "message"))
      page_line(page, "Failed in NEW: %s: %s", get_text(row, "name"), get_text(row, "message"));
  page_line(page, "Separate runs confound the build with the machine's state, so times never gate, "
                  "and a verdict needs a factor of two.");
  page_line(page, "p is Mann-Whitney's, with Holm's correction over all benchmarks.");
  print_counts(page, rows);
  print_clocks(page, rows);
}
