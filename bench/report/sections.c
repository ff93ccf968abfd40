// Prints where a result came from, and what it leaves out.
#include "bench/report/sections.h"

#include "bench/corpus/survey.h"
#include "bench/support/text.h"

void count_cell(struct table *table, const json_t *record, const char *key) {
  table_cell(table,
             json_object_get(record, key) ? count_label(get_integer(record, key)).text : "-");
}

void time_cell(struct table *table, const json_t *record, const char *key) {
  table_cell(table, json_object_get(record, key) ? time_label(get_number(record, key)).text : "-");
}

void bytes_cell(struct table *table, const json_t *record, const char *key) {
  table_cell(table, json_object_get(record, key) ? bytes_label(get_number(record, key)).text : "-");
}

void spread_cell(struct table *table, const json_t *record) {
  table_cell(table,
             percent_label(get_number(record, "spread_ns"), get_number(record, "time_ns")).text);
}

void report_provenance(const struct page *page, const json_t *document) {
  const json_t *build = json_object_get(document, "build");
  const json_t *worker = json_object_get(document, "worker");
  const json_t *machine = json_object_get(document, "machine");
  const json_t *corpus = json_object_get(document, "corpus");
  const char *compiler = get_text(build, "compiler");
  page_line(page, "build:   Sinter %s at %.12s%s, %s allocator%s%s", get_text(worker, "version"),
            get_text(build, "revision"), get_flag(build, "dirty") ? " with changes" : "",
            get_text(worker, "allocator"), *compiler ? ", " : "", compiler);
  struct label load = {""};
  if (json_object_get(machine, "load"))
    snprintf(load.text, sizeof load.text, ", load %.1f", get_number(machine, "load"));
  page_line(page, "machine: %s, %s%s", get_text(machine, "cpu"),
            plural_label((size_t)get_integer(machine, "cores"), "core").text, load.text);
  if (!corpus)
    return;
  page_line(page, "corpus:  %s, %s, hash %.12s",
            plural_label((size_t)get_integer(corpus, "measured"), "shader").text,
            plural_label((size_t)get_integer(corpus, "body_instructions"), "body instruction").text,
            get_text(corpus, "sha256"));
}

static void list_unmeasured(const struct page *page, const json_t *document, bool skipped) {
  int64_t count = get_integer(json_object_get(document, "corpus"), skipped ? "skipped" : "failed");
  if (count == 0)
    return;
  page_heading(page, "%s: %s", skipped ? "Skipped" : "Failed",
               plural_label((size_t)count, "shader").text);
  FOR_EACH (shader, json_object_get(document, "shaders"))
    if (!record_is_measured(shader) && record_is_skipped(shader) == skipped)
      page_line(page, "%s: %s: %s", get_text(shader, "name"), get_text(shader, "status"),
                get_text(shader, "message"));
}

void report_unmeasured(const struct page *page, const json_t *document) {
  list_unmeasured(page, document, true);
  list_unmeasured(page, document, false);
}
