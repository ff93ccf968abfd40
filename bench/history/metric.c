// Parses a metric's name, and finds its value and its threshold.
#include "bench/history/metric.h"

#include <stdlib.h>
#include <string.h>

#include "bench/compare/code.h"
#include "bench/compare/compare.h"
#include "bench/compare/thresholds.h"
#include "bench/support/memory.h"
#include "bench/support/text.h"

// A name that ends in a colon takes a subject.
static const char *const kind_names[] = {
    [METRIC_INSTRUCTIONS] = "instructions",
    [METRIC_PASS] = "pass:",
    [METRIC_PEAK] = "peak",
    [METRIC_CODE] = "code:",
    [METRIC_STRUCT] = "struct:",
};

bool metric_parse(const char *text, struct metric *metric, struct error *error) {
  for (size_t kind = 0; kind < COUNT_OF(kind_names); kind++) {
    size_t length = strlen(kind_names[kind]);
    bool takes_subject = kind_names[kind][length - 1] == ':';
    if (strncmp(text, kind_names[kind], length) == 0 && takes_subject == (text[length] != '\0')) {
      *metric = (struct metric){(enum metric_kind)kind, text, text + length};
      return true;
    }
  }
  char *shown = text_printable(text);
  error_format(error,
               "unknown metric \"%s\"; choose instructions, pass:NAME, peak, code:NAME or "
               "struct:NAME",
               shown);
  free(shown);
  return false;
}

static bool read_field(const json_t *record, const char *key, int64_t *value) {
  const json_t *field = json_object_get(record, key);
  *value = json_integer_value(field);
  return json_is_integer(field);
}

// The run's own total is the largest peak, which would hide a rise in every other shader.
static bool read_peak(const json_t *run, int64_t *value) {
  bool found = false;
  uint64_t sum = 0;
  FOR_EACH (shader, json_object_get(run, "shaders")) {
    if (has_text(shader, "status", "ok") && read_field(shader, "peak_bytes", value)) {
      sum += (uint64_t)*value;
      found = true;
    }
  }
  *value = (int64_t)sum;
  return found;
}

static json_t *statistics_of(const json_t *run) {
  return json_object_get(json_object_get(run, "code"), "statistics");
}

bool metric_read(const struct metric *metric, const json_t *run, int64_t *value) {
  const json_t *total = json_object_get(run, "total");
  switch (metric->kind) {
  case METRIC_INSTRUCTIONS:
    *value = (int64_t)((uint64_t)get_integer(total, "instructions") +
                       (uint64_t)get_integer(total, "driver_instructions"));
    return json_is_integer(json_object_get(total, "instructions"));
  case METRIC_PASS:
    if (strcmp(metric->subject, BETWEEN_PASSES) == 0)
      return read_field(total, "driver_instructions", value);
    *value = get_integer(find_row(json_object_get(run, "passes"), metric->subject), "instructions");
    return json_object_get(total, "instructions") != NULL;
  case METRIC_PEAK:
    return read_peak(run, value);
  case METRIC_CODE:
    return read_field(statistics_of(run), metric->subject, value);
  case METRIC_STRUCT:
    return read_field(find_row(json_object_get(run, "structs"), metric->subject), "size", value);
  }
  return false;
}

static void add_metric(json_t *all, const json_t *run, enum metric_kind kind, const char *subject) {
  char *name = format_string("%s%s", kind_names[kind], subject);
  int64_t value = 0;
  if (metric_read(&(struct metric){kind, name, subject}, run, &value))
    set_integer(all, name, value);
  free(name);
}

json_t *metric_read_all(const json_t *run) {
  json_t *all = must(json_object());
  add_metric(all, run, METRIC_INSTRUCTIONS, "");
  FOR_EACH (pass, json_object_get(run, "passes"))
    add_metric(all, run, METRIC_PASS, get_text(pass, "name"));
  add_metric(all, run, METRIC_PASS, BETWEEN_PASSES);
  add_metric(all, run, METRIC_PEAK, "");
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (statistics_of(run), name, value)
    add_metric(all, run, METRIC_CODE, name);
  FOR_EACH (layout, json_object_get(run, "structs"))
    add_metric(all, run, METRIC_STRUCT, get_text(layout, "name"));
  return all;
}

bool metric_needs_counts(const struct metric *metric) {
  return metric->kind == METRIC_INSTRUCTIONS || metric->kind == METRIC_PASS;
}

int64_t metric_worsening(const struct metric *metric, int64_t base, int64_t new) {
  bool more_is_better = metric->kind == METRIC_CODE && code_wants_more(metric->subject);
  return more_is_better ? base - new : new - base;
}

double metric_allowance(const struct metric *metric, const struct thresholds *thresholds,
                        int64_t base, int64_t base_total) {
  switch (metric->kind) {
  case METRIC_INSTRUCTIONS:
    return (double)base * thresholds->total_percent / 100;
  case METRIC_PASS: {
    double own = (double)base * thresholds->pass_percent / 100;
    double least = (double)base_total * thresholds->pass_floor_percent / 100;
    return own > least ? own : least;
  }
  case METRIC_PEAK:
    return (double)base * thresholds->peak_percent / 100;
  case METRIC_CODE:
    return (double)base * thresholds->code_percent / 100;
  case METRIC_STRUCT:
    return thresholds->struct_bytes;
  }
  return 0;
}
