// Prints a micro file: a table for each operation, with a column for each size.
#include <stdlib.h>
#include <string.h>

#include "bench/micro/micro.h"
#include "bench/micro/sizes.h"

// A time whose spread is more than this share of it is marked.
#define NOISY 0.1

struct label micro_figure_label(double figure) {
  struct label label;
  int decimals = figure < 0.9995 ? 3 : figure < 9.995 ? 2 : figure < 99.95 ? 1 : 0;
  snprintf(label.text, sizeof label.text, "%.*f", decimals, figure);
  return label;
}

static void take_cell(struct table *table, char *text) {
  table_cell(table, text);
  free(text);
}

static bool share(const json_t *first, const json_t *second, const char *key) {
  return strcmp(get_text(first, key), get_text(second, key)) == 0;
}

// The record in `group` that is like `like`, but of this size and, if given, this variant.
static const json_t *find_cell(const json_t *group, const json_t *like, const char *variant,
                               const char *size) {
  FOR_EACH (record, group)
    if (share(record, like, "order") && strcmp(get_text(record, "size"), size) == 0 &&
        strcmp(get_text(record, "variant"), variant) == 0)
      return record;
  return NULL;
}

static char *describe_time(const json_t *group, const json_t *record) {
  if (!json_object_get(record, "time_ns"))
    return must(strdup(record ? "failed" : "-"));
  double time = get_number(record, "time_ns");
  const char *mark = get_number(record, "spread_ns") > NOISY * time ? "~" : "";
  const json_t *first = find_cell(group, record, get_text(json_array_get(group, 0), "variant"),
                                  get_text(record, "size"));
  if (first == record || get_number(first, "time_ns") <= 0)
    return format_string("%s%s", mark, micro_figure_label(time).text);
  return format_string("(%.2fx) %s%s", time / get_number(first, "time_ns"), mark,
                       micro_figure_label(time).text);
}

static void add_row(struct table *table, const json_t *group, const json_t *like,
                    const bool has_size[SIZES]) {
  const char *variant = get_text(like, "variant");
  take_cell(table, format_string("%s%s%s", variant, *variant ? "/" : "", get_text(like, "order")));
  double least = 0, most = 0, instructions = 0;
  for (enum size size = 0; size < SIZES; size++) {
    const json_t *record = find_cell(group, like, variant, size_names[size]);
    if (has_size[size])
      take_cell(table, describe_time(group, record));
    double bytes = get_number(record, "working_set_bytes");
    least = least > 0 ? least : bytes;
    most = bytes > most ? bytes : most;
    instructions += get_number(record, "instructions");
  }
  table_cell(table, instructions > 0 ? micro_figure_label(instructions).text : "-");
  take_cell(table, format_string("%s%s%s", bytes_label(least).text, most > least ? " to " : "",
                                 most > least ? bytes_label(most).text : ""));
}

static void print_sized(const struct page *page, const json_t *group) {
  bool has_size[SIZES] = {false};
  struct bytes titles = {0};
  bytes_append(&titles, "<benchmark|", strlen("<benchmark|"));
  for (enum size size = 0; size < SIZES; size++) {
    FOR_EACH (record, group)
      has_size[size] |= has_text(record, "size", size_names[size]);
    if (has_size[size]) {
      bytes_append(&titles, size_names[size], strlen(size_names[size]));
      bytes_append(&titles, "|", 1);
    }
  }
  bytes_append(&titles, "instr.|working set", strlen("instr.|working set"));
  struct table table = table_create(titles.data);
  static const char *const orders[] = {"sequential", "scattered"};
  for (size_t i = 0; i < COUNT_OF(orders); i++) {
    const json_t *last = NULL;
    FOR_EACH (record, group) {
      if (has_text(record, "order", orders[i]) && !(last && share(record, last, "variant"))) {
        add_row(&table, group, record, has_size);
        last = record;
      }
    }
  }
  page_table(page, &table);
  bytes_free(&titles);
}

static void print_bare(const struct page *page, const json_t *group) {
  struct table table = table_create("<benchmark|time");
  FOR_EACH (record, group) {
    double time = get_number(record, "time_ns");
    table_cell(&table, get_text(record, "variant"));
    table_cell(&table, time > 0 ? micro_figure_label(time).text : "failed");
  }
  page_table(page, &table);
}

static void print_operations(const struct page *page, const json_t *records) {
  json_t *group = must(json_array());
  FOR_EACH (record, records) {
    json_array_append(group, record);
    if (share(record, json_array_get(records, record_index + 1), "operation"))
      continue;
    page_heading(page, "%s: ns for each %s", get_text(record, "operation"),
                 get_text(record, "item"));
    (json_object_get(record, "size") ? print_sized : print_bare)(page, group);
    json_array_clear(group);
  }
  json_decref(group);
}

static void print_conditions(const struct page *page, const json_t *results) {
  const json_t *build = json_object_get(results, "build");
  const json_t *machine = json_object_get(results, "machine");
  const json_t *options = json_object_get(results, "options");
  const json_t *caches = json_object_get(results, "caches");
  struct bytes text = {0};
  FOR_EACH (cache, caches) {
    char *part = format_string(", %s %s", get_text(cache, "name"),
                               bytes_label(get_number(cache, "bytes")).text);
    bytes_append(&text, part, strlen(part));
    free(part);
  }
  page_line(page, "Build: %.12s%s %s", get_text(build, "revision"),
            get_flag(build, "dirty") ? " with changes" : "", get_text(build, "compiler"));
  page_line(page, "Machine: %s%s; load %.1f on %s", get_text(machine, "cpu"),
            text.size ? text.data : ", caches unknown and assumed", get_number(machine, "load"),
            plural_label((size_t)get_integer(machine, "cores"), "core").text);
  bytes_free(&text);
  if (!sizes_outgrow_caches(caches, get_integer(machine, "memory_bytes")))
    page_line(page, "Warning: the bound on memory keeps the size \"memory\" under twice the last "
                    "cache");
  page_line(page, "Times: medians of %s of at least %s of CPU time; ~ marks a spread over %g%%",
            plural_label((size_t)get_integer(options, "repetitions"), "repetition").text,
            time_label(get_number(options, "min_time_seconds") * 1e9).text, NOISY * 100);
  page_line(page,
            "Ratios are to a table's first variant; instr. is exact instructions for each item");
}

void micro_report(const struct page *page, const json_t *results) {
  const json_t *records = json_object_get(results, "benchmarks");
  size_t failures = micro_count_failures(results);
  page_title(page, "%s, %s", plural_label(json_array_size(records), "microbenchmark").text,
             failures ? "not all of which did their work" : "each checked for its work");
  FOR_EACH (record, records)
    if (json_object_get(record, "message"))
      page_line(page, "FAIL %s: %s", get_text(record, "name"), get_text(record, "message"));
  const json_t *shim = json_object_get(results, "shim");
  if (shim)
    page_line(page, "The shim's empty loop costs %.2f times google-benchmark's own: %s %g",
              get_number(shim, "ratio"),
              get_number(shim, "ratio") <= MICRO_SHIM_LIMIT ? "within the limit of"
                                                            : "OVER the limit of",
              MICRO_SHIM_LIMIT);
  print_conditions(page, results);
  print_operations(page, records);
}
