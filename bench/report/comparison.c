// Prints a comparison. A section in which nothing moved is one line.
#include "bench/report/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "bench/compare/change.h"
#include "bench/compare/compare.h"
#include "bench/report/price.h"
#include "bench/support/memory.h"

// Passes get lists of their own while they moved by a tenth of the largest movement.
enum { MOST_PASSES_EXPLAINED = 3, EXPLAINED_FRACTION = 10 };

enum unit { COUNT, BYTES };

static void add_row(struct table *table, const char *name, const json_t *change, enum unit unit) {
  table_cell(table, name);
  for (enum side side = BASE; side < SIDES; side++) {
    int64_t value = get_integer(change, side == BASE ? "base" : "new");
    table_cell(table, (unit == BYTES ? bytes_label((double)value) : count_label(value)).text);
  }
  table_cell(table, (unit == BYTES ? change_bytes_label(change) : change_count_label(change)).text);
  table_cell(table, change_percent_label(change).text);
}

static void add_rows(struct table *table, const char *kind, const json_t *changes, enum unit unit,
                     size_t top) {
  json_t *moved = changes_by_size(changes);
  FOR_EACH (change, moved) {
    if (change_index == top)
      break;
    table_cell(table, change_index ? "" : kind);
    add_row(table, get_text(change, "name"), change, unit);
  }
  json_decref(moved);
}

static void print_verdict(const struct page *page, const json_t *comparison) {
  const json_t *targets = json_object_get(comparison, "targets");
  page_title(page, "%s: %s", comparison_failed(comparison) ? "FAIL" : "PASS",
             get_text(comparison, "summary"));
  bool is_headline = true;
  FOR_EACH (target, targets) {
    bool several = json_array_size(targets) > 1;
    char *prefix =
        format_string("%s%s", several ? get_text(target, "target") : "", several ? ": " : "");
    FOR_EACH (finding, json_object_get(target, "findings")) {
      if (!is_headline)
        page_line(page, "also:    %s%s", prefix, get_text(finding, "text"));
      is_headline = false;
    }
    FOR_EACH (warning, json_object_get(target, "warnings"))
      page_line(page, "warning: %s%s", prefix, json_string_value(warning));
    free(prefix);
  }
  FOR_EACH (warning, json_object_get(comparison, "warnings"))
    page_line(page, "warning: %s", json_string_value(warning));
  page_line(page, "BASE:    %s", get_text(json_object_get(comparison, "base"), "label"));
  page_line(page, "NEW:     %s", get_text(json_object_get(comparison, "new"), "label"));
}

static void print_lost(const struct page *page, const json_t *target, size_t top) {
  const json_t *lost = json_object_get(target, "lost");
  if (json_array_size(lost) == 0)
    return;
  page_heading(page, "No longer compiled for %s: %zu", get_text(target, "target"),
               json_array_size(lost));
  FOR_EACH (shader, lost)
    if (shader_index < top)
      page_line(page, "%s: %s: %s", get_text(shader, "name"), get_text(shader, "status"),
                get_text(shader, "message"));
}

static void add_share(struct table *table, const json_t *change, const json_t *total) {
  json_t *share = change_create("", get_integer(total, "base"), get_integer(total, "base"));
  change_add(share, NEW, (int64_t)change_rise(change));
  table_cell(table, change_percent_label(share).text);
  json_decref(share);
}

static void explain_pass(const struct page *page, const json_t *pass, size_t top) {
  page_heading(page, "Behind %s (%s)", get_text(pass, "name"), change_count_label(pass).text);
  struct table table = table_create("<by|<name|BASE|NEW|change|%");
  add_rows(&table, "function", json_object_get(pass, "functions"), COUNT, top);
  add_rows(&table, "file", json_object_get(pass, "files"), COUNT, top);
  add_rows(&table, "shader", json_object_get(pass, "shaders"), COUNT, top);
  add_rows(&table, "simulated", json_object_get(pass, "simulated"), COUNT, SIZE_MAX);
  page_table(page, &table);
}

static void print_instructions(const struct page *page, const json_t *target, size_t top) {
  const json_t *total = json_object_get(target, "instructions");
  if (!total)
    return;
  const json_t *passes = json_object_get(target, "passes");
  json_t *moved = changes_by_size(passes);
  page_heading(page, "Instructions to compile %s for %s (exact counts)",
               plural_label((size_t)get_integer(target, "shared"), "shader").text,
               get_text(target, "target"));
  struct table table = table_create("<pass|BASE|NEW|change|%|of total");
  add_row(&table, "total", total, COUNT);
  add_share(&table, total, total);
  FOR_EACH (pass, moved) {
    add_row(&table, get_text(pass, "name"), pass, COUNT);
    add_share(&table, pass, total);
  }
  page_table(page, &table);
  size_t still = json_array_size(passes) - json_array_size(moved);
  if (still)
    page_line(page, "%s%zu did not move.", json_array_size(moved) ? "The other " : "All ", still);
  double least = fmax(fabs(change_rise(json_array_get(moved, 0))) / EXPLAINED_FRACTION,
                      get_number(total, "base") / 1e4);
  FOR_EACH (pass, moved)
    if (pass_index < MOST_PASSES_EXPLAINED && fabs(change_rise(pass)) >= least)
      explain_pass(page, pass, top);
  json_decref(moved);
}

static void print_events(const struct page *page, const json_t *target) {
  if (!json_object_get(target, "simulated") && !json_object_get(target, "hardware"))
    return;
  page_heading(page, "Other events (not gated)");
  struct table table = table_create("<source|<event|BASE|NEW|change|%");
  static const char *const groups[] = {"simulated", "hardware"};
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    FOR_EACH (event, json_object_get(target, groups[i])) {
      table_cell(&table, event_index ? "" : groups[i]);
      add_row(&table, get_text(event, "name"), event, COUNT);
    }
  page_table(page, &table);
}

static void print_growth(const struct page *page, const json_t *target, size_t top) {
  const json_t *rows = json_object_get(target, "growth");
  if (json_array_size(rows) == 0)
    return;
  page_heading(page, "Growth: instructions for ten times the input");
  if (fabs(change_percent(json_array_get(rows, 0))) < 1) {
    page_line(page, "None of the %zu probes rose by 1%%.", json_array_size(rows));
    return;
  }
  struct table table = table_create("<probe|BASE|NEW|%|<pass that rose most");
  FOR_EACH (row, rows) {
    if (row_index == top || change_percent(row) < 1)
      break;
    table_cell(&table, get_text(row, "name"));
    table_cell(&table, ratio_label(get_number(row, "base")).text);
    table_cell(&table, ratio_label(get_number(row, "new")).text);
    table_cell(&table, change_percent_label(row).text);
    table_cell(&table, get_text(row, "pass"));
  }
  page_table(page, &table);
}

// Each row's change under `key`, named after the row.
static json_t *column_of(const json_t *rows, const char *key) {
  json_t *column = must(json_array());
  FOR_EACH (row, rows) {
    const json_t *change = json_object_get(row, key);
    json_array_append_new(column, change_create(get_text(row, "name"), get_integer(change, "base"),
                                                get_integer(change, "new")));
  }
  return column;
}

static void print_memory(const struct page *page, const json_t *target, size_t top) {
  page_heading(page, "Memory");
  struct table table = table_create("<figure|<of|BASE|NEW|change|%");
  table_cell(&table, "peak");
  add_row(&table, "all shaders, summed", json_object_get(target, "peak_bytes"), BYTES);
  json_t *peaks = column_of(json_object_get(target, "shaders"), "peak_bytes");
  json_t *requests = column_of(json_object_get(target, "passes"), "allocated_bytes");
  add_rows(&table, "", peaks, BYTES, top);
  add_rows(&table, "allocated", requests, BYTES, top);
  const json_t *leak = json_object_get(target, "leaked_bytes");
  if (get_integer(leak, "base") || get_integer(leak, "new")) {
    table_cell(&table, "leaked");
    add_row(&table, "all shaders, summed", leak, BYTES);
  }
  const json_t *structs = json_object_get(target, "structs");
  size_t cells = table.cell_count;
  add_rows(&table, "struct size", structs, BYTES, SIZE_MAX);
  bool structs_moved = table.cell_count > cells;
  page_table(page, &table);
  if (!structs_moved && json_array_size(structs))
    page_line(page, "All %zu IR structs keep their sizes.", json_array_size(structs));
  FOR_EACH (row, structs)
    if (get_flag(row, "is_budgeted"))
      page_line(page, "NEW's budgets allow %s its %s.", get_text(row, "name"),
                bytes_label(get_number(row, "new")).text);
  report_prices(page, target);
  json_decref(peaks);
  json_decref(requests);
}

static void add_evidence(struct table *table, const char *name, const json_t *evidence) {
  table_cell(table, name);
  bool measured = json_object_get(evidence, "ratio");
  table_cell(table, measured ? time_label(get_number(evidence, "base_ns")).text : "-");
  table_cell(table, measured ? time_label(get_number(evidence, "new_ns")).text : "-");
  char *change = format_string("%+.1f%%", 100 * get_number(evidence, "ratio") - 100);
  char *interval = format_string("%+.1f%% to %+.1f%%", 100 * get_number(evidence, "low") - 100,
                                 100 * get_number(evidence, "high") - 100);
  table_cell(table, measured ? change : "-");
  table_cell(table, json_object_get(evidence, "low") ? interval : "-");
  table_cell(table, get_text(evidence, "verdict"));
  free(change);
  free(interval);
}

static void add_changed_passes(struct table *table, const json_t *passes, size_t top) {
  json_t *changes = must(json_array());
  FOR_EACH (pass, passes)
    if (has_text(pass, "verdict", "slower") || has_text(pass, "verdict", "faster"))
      json_array_append_new(changes, change_create(get_text(pass, "name"),
                                                   (int64_t)get_number(pass, "base_ns"),
                                                   (int64_t)get_number(pass, "new_ns")));
  json_t *largest = changes_by_size(changes);
  FOR_EACH (change, largest) {
    char *indented = format_string("  %s", get_text(change, "name"));
    if (change_index < top)
      add_evidence(table, indented, find_row(passes, get_text(change, "name")));
    free(indented);
  }
  json_decref(largest);
  json_decref(changes);
}

static void print_clocks(const struct page *page, const json_t *target, size_t top) {
  json_t *clocks = json_object_get(target, "clocks");
  if (json_object_size(clocks) == 0)
    return;
  page_heading(page, "Clocks (evidence; not gated)");
  struct table table = table_create("<clock|BASE|NEW|change|95% interval|<verdict");
  const char *name = NULL;
  json_t *evidence = NULL;
  json_object_foreach (clocks, name, evidence) {
    add_evidence(&table, name, evidence);
    add_changed_passes(&table, json_object_get(evidence, "passes"), top);
  }
  page_table(page, &table);
  json_object_foreach (clocks, name, evidence)
    page_line(page, "%s: %s", name, get_text(evidence, "method"));
}

// For the next step, which is to profile them.
static void print_builds(const struct page *page, const json_t *comparison) {
  const char *base = get_text(json_object_get(comparison, "base"), "sinter");
  const char *new = get_text(json_object_get(comparison, "new"), "sinter");
  if (!*base || !*new)
    return;
  page_heading(page, "The builds, with debug information");
  page_line(page, "BASE: %s", base);
  page_line(page, "NEW:  %s", new);
}

void report_comparison(const struct page *page, const json_t *comparison, size_t top) {
  print_verdict(page, comparison);
  FOR_EACH (target, json_object_get(comparison, "targets")) {
    print_lost(page, target, top);
    if (!get_integer(target, "shared"))
      continue;
    print_instructions(page, target, top);
    print_events(page, target);
    print_growth(page, target, top);
    print_memory(page, target, top);
    report_code(page, target, top);
    print_clocks(page, target, top);
  }
  if (!page->markdown && comparison_failed(comparison))
    print_builds(page, comparison);
}
