// The table of kinds, and for each what goes into the page besides its view in page/.
#include "bench/report/html/kinds.h"

#include <stdlib.h>

#include "bench/measure/run_file.h"
#include "bench/report/html/markup.h"
#include "bench/support/text.h"

static bool is_list_of_records(const json_t *list) {
  FOR_EACH (record, list)
    if (!json_is_object(record))
      return false;
  return json_is_array(list);
}

// Null for what is no verdict.
static const char *verdict_title(const json_t *comparison) {
  static const char *const titles[][2] = {
      {"pass", "Pass"}, {"fail", "Fail"}, {"none", "Nothing in common"}};
  for (size_t i = 0; i < COUNT_OF(titles); i++)
    if (has_text(comparison, "verdict", titles[i][0]))
      return titles[i][1];
  return NULL;
}

static bool check_sides(const json_t *comparison, struct error *error) {
  if (!verdict_title(comparison))
    return FAIL_WITH(error, "damaged: it has no verdict");
  return (json_object_get(comparison, "base") && json_object_get(comparison, "new")) ||
         FAIL_WITH(error, "damaged: it does not say what it compares");
}

static bool check_comparison(const json_t *comparison, struct error *error) {
  const json_t *targets = json_object_get(comparison, "targets");
  if (!check_sides(comparison, error))
    return false;
  return (is_list_of_records(targets) && json_array_size(targets) > 0) ||
         FAIL_WITH(error, "damaged: it has no targets");
}

static bool is_index(const json_t *record, const char *key, size_t limit) {
  const json_t *index = json_object_get(record, key);
  return json_is_integer(index) && (uint64_t)json_integer_value(index) < limit;
}

static bool check_series(const json_t *series, struct error *error) {
  const json_t *points = json_object_get(series, "points");
  const json_t *events = json_object_get(series, "events");
  if (!is_list_of_records(points) || !is_list_of_records(events) || !json_array_size(points))
    return FAIL_WITH(error, "damaged: a series lacks its points or its events");
  FOR_EACH (event, events)
    if (!is_index(event, "from", json_array_size(points)) ||
        !is_index(event, "to", json_array_size(points)))
      return FAIL_WITH(error, "damaged: an event names a point that is not there");
  return true;
}

static bool check_history(const json_t *history, struct error *error) {
  const json_t *list = json_object_get(history, "series");
  FOR_EACH (series, list)
    if (!check_series(series, error))
      return false;
  return json_is_array(list) || FAIL_WITH(error, "damaged: it has no series");
}

static void list_texts(struct bytes *page, const json_t *records) {
  markup_raw(page, "<ul>\n");
  FOR_EACH (record, records)
    markup_element(page, "li", get_text(record, "text"));
  markup_raw(page, "</ul>\n");
}

static void summarise_comparison(struct bytes *page, const json_t *comparison) {
  markup_element(page, "h2", verdict_title(comparison));
  markup_element(page, "p", get_text(comparison, "summary"));
  FOR_EACH (target, json_object_get(comparison, "targets"))
    list_texts(page, json_object_get(target, "findings"));
}

static void summarise_history(struct bytes *page, const json_t *history) {
  markup_element(page, "h2", "History");
  FOR_EACH (series, json_object_get(history, "series")) {
    markup_element(page, "p", get_text(series, "description"));
    list_texts(page, json_object_get(series, "events"));
  }
}

static void summarise_run(struct bytes *page, const json_t *run) {
  int64_t measured = get_integer(json_object_get(run, "corpus"), "measured");
  char *text = format_string("%s measured at %.12s", plural_label((size_t)measured, "shader").text,
                             get_text(json_object_get(run, "build"), "revision"));
  markup_element(page, "h2", "Run");
  markup_element(page, "p", text);
  free(text);
}

// Whether each record of an array has a name, and the number `key` unless that is null.
static bool is_named_list(const json_t *list, const char *key) {
  FOR_EACH (record, list)
    if (!json_is_string(json_object_get(record, "name")) ||
        (key && !json_is_number(json_object_get(record, key))))
      return false;
  return json_is_array(list);
}

static bool check_layout(const json_t *layout, struct error *error) {
  const json_t *fields = json_object_get(layout, "fields");
  return (json_is_integer(json_object_get(layout, "size")) && is_named_list(fields, "offset") &&
          is_named_list(fields, "size")) ||
         FAIL_WITH(error, "damaged: the layout of %s is incomplete", get_text(layout, "name"));
}

static bool check_structs(const json_t *report, struct error *error) {
  const json_t *structs = json_object_get(report, "structs");
  FOR_EACH (layout, structs)
    if (!check_layout(layout, error))
      return false;
  FOR_EACH (change, json_object_get(report, "changes")) {
    const json_t *base = json_object_get(change, "base");
    const json_t *new = json_object_get(change, "new");
    if (!check_layout(base ? base : new, error) || (new && !check_layout(new, error)))
      return false;
  }
  return is_named_list(structs, NULL) || FAIL_WITH(error, "damaged: it has no list of structs");
}

static bool check_allocators(const json_t *report, struct error *error) {
  return is_named_list(json_object_get(report, "strategies"), NULL) ||
         FAIL_WITH(error, "damaged: it has no list of strategies");
}

static bool check_micro(const json_t *report, struct error *error) {
  const json_t *benchmarks = json_object_get(report, "benchmarks");
  FOR_EACH (benchmark, benchmarks)
    if (!json_is_number(json_object_get(benchmark, "time_ns")) && !*get_text(benchmark, "message"))
      return FAIL_WITH(error, "damaged: a benchmark has neither a time nor a message");
  return is_named_list(benchmarks, NULL) ||
         FAIL_WITH(error, "damaged: it has no list of timed benchmarks");
}

static bool check_micro_comparison(const json_t *comparison, struct error *error) {
  return check_sides(comparison, error) &&
         (is_named_list(json_object_get(comparison, "benchmarks"), NULL) ||
          FAIL_WITH(error, "damaged: it has no list of benchmarks"));
}

// For a document that brings its own summary.
static void summarise_as(struct bytes *page, const json_t *document, const char *title) {
  markup_element(page, "h2", title);
  markup_element(page, "p", get_text(document, "summary"));
}

static void summarise_structs(struct bytes *page, const json_t *report) {
  summarise_as(page, report, verdict_title(report) ? verdict_title(report) : "Layouts");
  list_texts(page, json_object_get(report, "prices"));
}

static void summarise_allocators(struct bytes *page, const json_t *report) {
  summarise_as(page, report, "Allocators");
}

static void summarise_micro(struct bytes *page, const json_t *report) {
  size_t count = json_array_size(json_object_get(report, "benchmarks"));
  markup_element(page, "h2", "Micro");
  markup_element(page, "p", plural_label(count, "benchmark").text);
}

// A shader's passes are most of a run file. Each becomes [instructions, time, peak], in the order
// of the run's passes, with null for what was not measured.
static json_t *condense_shader(const json_t *shader, const json_t *passes) {
  static const char *const fields[] = {"name",    "status",     "message",          "instructions",
                                       "time_ns", "peak_bytes", "body_instructions"};
  json_t *brief = must(json_object());
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    copy_field(brief, shader, fields[i]);
  json_t *costs = must(json_array());
  FOR_EACH (pass, passes) {
    const json_t *own = find_row(json_object_get(shader, "passes"), get_text(pass, "name"));
    json_array_append_new(costs, json_pack("[O?O?O?]", json_object_get(own, "instructions"),
                                           json_object_get(own, "time_ns"),
                                           json_object_get(own, "peak_bytes")));
  }
  json_object_set_new(brief, "costs", costs);
  return brief;
}

static json_t *condense_run(const json_t *run) {
  json_t *brief = must(json_copy((json_t *)run));
  json_t *shaders = must(json_array());
  FOR_EACH (shader, json_object_get(run, "shaders"))
    json_array_append_new(shaders, condense_shader(shader, json_object_get(run, "passes")));
  json_object_set_new(brief, "shaders", shaders);
  return brief;
}

const struct html_kind html_kinds[] = {
    {"sinter-comparison", 1, check_comparison, NULL, summarise_comparison},
    {"sinter-micro-comparison", 1, check_micro_comparison, NULL, summarise_comparison},
    {"sinter-structs", 1, check_structs, NULL, summarise_structs},
    {"sinter-allocators", 1, check_allocators, NULL, summarise_allocators},
    {"sinter-micro", 1, check_micro, NULL, summarise_micro},
    {"sinter-history", 1, check_history, NULL, summarise_history},
    {"sinter-run", 1, run_file_check, condense_run, summarise_run},
    {0},
};

const struct html_kind *html_kind_of(const json_t *document) {
  for (const struct html_kind *kind = html_kinds; kind->format; kind++)
    if (has_text(document, "format", kind->format))
      return kind;
  return NULL;
}
