// The pass table shows the columns that the run measured, and stays within 120 characters. Under
// each large pass, rows by source file part the work that is fused into it.
#include "bench/report/passes.h"

#include <math.h>
#include <string.h>

#include "bench/measure/summary.h"
#include "bench/report/sections.h"
#include "bench/support/memory.h"
#include "bench/support/text.h"

// A pass with this share of all instructions lists the files that have this share of its own.
enum { LARGE_PASS_PERCENT = 15, LARGE_FILE_PERCENT = 3, MOST_FILES = 9, LONGEST_FILE = 22 };

// A table has room for no more.
enum { MOST_COUNTERS = 15 };

struct pass_table {
  struct table table;
  bool counts;
  bool clocks;
  bool simulated;  // its columns take the room of the spread, the runs and the bar
  const char *key; // what shares are of
  double whole;
};

static struct table create_table(const struct pass_table *t) {
  struct error titles;
  error_format(&titles, "<pass%s%s%s%s%s|allocated|peak bytes%s",
               t->counts ? "|instructions|share" : "",
               t->simulated ? "|L1 misses|LL misses|mispredicts" : "", t->clocks ? "|time" : "",
               t->clocks && !t->simulated ? "|spread" : "", t->clocks && !t->counts ? "|share" : "",
               t->simulated ? "" : "|runs|no change|<");
  return table_create(titles.text);
}

static void share_cell(struct pass_table *t, const json_t *record) {
  table_cell(&t->table, percent_label(get_number(record, t->key), t->whole).text);
}

static void bar_cell(struct pass_table *t, const json_t *pass) {
  const char *bar = t->counts ? "##########" : "####################";
  double share = t->whole > 0 ? fmin(1, get_number(pass, t->key) / t->whole) : 0;
  table_cell(&t->table, bar + strlen(bar) - (size_t)lround(share * (double)strlen(bar)));
}

static void add_pass_row(struct pass_table *t, const json_t *pass, bool with_bar) {
  struct table *table = &t->table;
  table_cell(table, get_text(pass, "name"));
  if (t->counts) {
    count_cell(table, pass, "instructions");
    share_cell(t, pass);
  }
  if (t->simulated) {
    const json_t *simulated = json_object_get(pass, "simulated");
    count_cell(table, simulated, "l1_misses");
    count_cell(table, simulated, "ll_misses");
    count_cell(table, simulated, "mispredicts");
  }
  if (t->clocks)
    time_cell(table, pass, "time_ns");
  if (t->clocks && !t->simulated)
    spread_cell(table, pass);
  if (t->clocks && !t->counts)
    share_cell(t, pass);
  bytes_cell(table, pass, "allocated_bytes");
  bytes_cell(table, pass, "peak_bytes");
  if (t->simulated)
    return;
  count_cell(table, pass, "runs");
  count_cell(table, pass, "unchanged_runs");
  bar_cell(t, with_bar ? pass : NULL);
}

static void add_file_row(struct pass_table *t, const char *path, int64_t instructions) {
  const char *slash = strrchr(path, '/');
  struct error name;
  error_format(&name, "  %.*s", LONGEST_FILE, slash ? slash + 1 : path);
  table_cell(&t->table, name.text);
  table_cell(&t->table, count_label(instructions).text);
  table_cell(&t->table, percent_label((double)instructions, t->whole).text);
  while (t->table.cell_count % t->table.column_count)
    table_cell(&t->table, "");
}

static void add_file_rows(struct pass_table *t, const json_t *pass) {
  const json_t *files = json_object_get(pass, "files");
  double own = get_number(pass, "instructions");
  if (json_array_size(files) < 2 || 100 * own < LARGE_PASS_PERCENT * t->whole)
    return;
  int64_t rest = 0;
  FOR_EACH (file, files) {
    if (file_index < MOST_FILES &&
        100 * get_number(file, "instructions") >= LARGE_FILE_PERCENT * own)
      add_file_row(t, get_text(file, "name"), get_integer(file, "instructions"));
    else
      rest += get_integer(file, "instructions");
  }
  if (rest)
    add_file_row(t, "other files", rest);
}

static json_t *sum_of(const json_t *passes) {
  json_t *all = must(json_pack("{s:s}", "name", "all passes"));
  FOR_EACH (pass, passes)
    add_pass(all, pass);
  return all;
}

static void add_hardware_row(struct table *table, const json_t *pass, json_t *counters) {
  table_cell(table, get_text(pass, "name"));
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (counters, name, value)
    count_cell(table, json_object_get(pass, "hardware"), name);
}

static void print_hardware(const struct page *page, const json_t *passes, const json_t *all) {
  json_t *counters = json_object_get(all, "hardware");
  if (!counters || json_object_size(counters) > MOST_COUNTERS)
    return;
  struct table table = table_create("<pass");
  table.column_count += json_object_size(counters);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (counters, name, value)
    table_cell(&table, name);
  FOR_EACH (pass, passes)
    add_hardware_row(&table, pass, counters);
  add_hardware_row(&table, all, counters);
  page_heading(page, "Hardware counters, over all shaders (they vary from run to run)");
  page_table(page, &table);
}

void report_passes(const struct page *page, const json_t *run) {
  const json_t *passes = json_object_get(run, "passes");
  json_t *all = sum_of(passes);
  struct pass_table t = {.counts = json_object_get(all, "instructions"),
                         .clocks = json_object_get(all, "time_ns"),
                         .simulated = json_object_get(all, "simulated")};
  t.key = t.counts ? "instructions" : "time_ns";
  t.whole = get_number(all, t.key);
  t.table = create_table(&t);
  size_t repetitions = (size_t)get_integer(json_object_get(run, "options"), "repetitions");
  if (t.clocks)
    page_heading(page, "Passes, over all shaders (%smedian of %s)",
                 t.counts ? "exact counts; times are the " : "",
                 plural_label(repetitions, "warm compile").text);
  else
    page_heading(page, "Passes, over all shaders");
  FOR_EACH (pass, passes) {
    add_pass_row(&t, pass, true);
    if (t.counts)
      add_file_rows(&t, pass);
  }
  add_pass_row(&t, all, false);
  page_table(page, &t.table);
  print_hardware(page, passes, all);
  json_decref(all);
}
