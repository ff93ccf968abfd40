// Turns the stored lines and their events into one document.
#include "bench/history/history.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/history/events.h"
#include "bench/history/figures.h"
#include "bench/history/store.h"
#include "bench/revision/repository.h"

char *history_default_path(struct repository *repository) {
  return format_string("%s/sinter-history.db", repository->common_folder);
}

// Where each figure goes in a point, worked out once.
struct layout {
  size_t instructions, peak, time;
  size_t *pass_peaks; // for the figure of a pass's peak, that of its instructions
};

static const char *after(const char *name, const char *prefix) {
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

static struct layout plan_layout(const struct lines *lines) {
  struct layout layout = {lines_figure(lines, "instructions"), lines_figure(lines, "peak"),
                          lines_figure(lines, FIGURE_TIME),
                          allocate(lines->figure_count, sizeof *layout.pass_peaks)};
  for (size_t i = 0; i < lines->figure_count; i++) {
    const char *pass = after(lines->figures[i], "pass:");
    char *name = pass ? format_string(FIGURE_PASS_PEAK "%s", pass) : NULL;
    layout.pass_peaks[i] = name ? lines_figure(lines, name) : lines->figure_count;
    free(name);
  }
  return layout;
}

static void set_measured(json_t *record, const char *key, int64_t value) {
  if (value != NOT_MEASURED)
    set_integer(record, key, value);
}

static void set_figures(json_t *record, const struct lines *lines, const struct layout *layout,
                        const int64_t *values) {
  set_measured(record, "instructions", values[layout->instructions]);
  set_measured(record, "peak_bytes", values[layout->peak]);
  set_measured(record, "time_ns", values[layout->time]);
  json_t *code = must(json_object());
  json_t *structs = must(json_object());
  json_t *passes = must(json_array());
  bool has_counts = values[layout->instructions] != NOT_MEASURED;
  for (size_t i = 0; i < lines->figure_count; i++) {
    if (values[i] == NOT_MEASURED)
      continue;
    const char *name = lines->figures[i];
    const char *pass = after(name, has_counts ? "pass:" : FIGURE_PASS_PEAK);
    if (pass) {
      json_t *row = must(json_pack("{s:s}", "name", pass));
      set_measured(row, "instructions", has_counts ? values[i] : NOT_MEASURED);
      set_measured(row, "peak_bytes", values[has_counts ? layout->pass_peaks[i] : i]);
      json_array_append_new(passes, row);
    } else if (after(name, "code:")) {
      set_integer(code, after(name, "code:"), values[i]);
    } else if (after(name, "struct:")) {
      set_integer(structs, after(name, "struct:"), values[i]);
    }
  }
  json_object_set_new(record, "code", code);
  json_object_set_new(record, "structs", structs);
  json_object_set_new(record, "passes", passes);
}

static json_t *describe_point(const struct lines *lines, const struct layout *layout,
                              const struct point *point) {
  const struct commit *commit = point->commit;
  json_t *record = must(json_pack("{s:s, s:s, s:I, s:s}", "commit", commit->hash, "subject",
                                  commit->subject, "time", (json_int_t)commit->time, "status",
                                  point->id ? "ok" : "does-not-build"));
  if (point->id) {
    set_integer(record, "id", point->id);
    set_integer(record, "shaders", point->shaders);
    set_figures(record, lines, layout, point->values);
  } else {
    set_text(record, "message", commit->failure);
  }
  return record;
}

static json_t *describe_series(const struct line *line) {
  const json_t *stored = line->series;
  json_t *series = must(json_pack("{s:b}", "branch", line->is_branch));
  static const char *const fields[] = {"id", "target", "options", "corpus", "toolchain"};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    copy_field(series, stored, fields[i]);
  set_text(series, "machine", get_text(stored, "cpu"));
  char *text = format_string("%s %s%s%.7s, corpus %.8s, %s", get_text(stored, "target"),
                             get_text(stored, "options"), line->is_branch ? ", branch from " : "",
                             line->is_branch ? line->points[0].commit->hash : "",
                             get_text(stored, "corpus"), get_text(stored, "toolchain"));
  set_text(series, "description", text);
  free(text);
  return series;
}

json_t *history_describe_open(struct database *database, const struct thresholds *thresholds,
                              struct error *error) {
  database_begin(database, DATABASE_READ);
  struct lines lines;
  lines_load(&lines, database);
  struct layout layout = plan_layout(&lines);
  json_t *all = must(json_array());
  for (size_t index = 0; index < lines.count; index++) {
    const struct line *line = &lines.items[index];
    json_t *series = describe_series(line);
    json_t *points = must(json_array());
    for (size_t i = 0; i < line->count; i++)
      json_array_append_new(points, describe_point(&lines, &layout, &line->points[i]));
    json_object_set_new(series, "points", points);
    json_object_set_new(series, "events", events_find(&lines, line, database, thresholds, points));
    json_array_append_new(all, series);
  }
  free(layout.pass_peaks);
  lines_free(&lines);
  json_t *history = must(json_pack("{s:s, s:i, s:o}", "format", HISTORY_FORMAT, "version",
                                   HISTORY_VERSION, "series", all));
  if (database_end(database, error))
    return history;
  json_decref(history);
  return NULL;
}

json_t *history_describe(const char *database, const struct thresholds *thresholds,
                         struct error *error) {
  struct database opened;
  json_t *history = store_open(&opened, database, DATABASE_READ, error)
                        ? history_describe_open(&opened, thresholds, error)
                        : NULL;
  database_close(&opened);
  return history;
}

json_t *history_load_run(const char *database, int64_t id, struct error *error) {
  struct database opened;
  database_open(&opened, database, DATABASE_READ);
  json_t *run = store_read_run(&opened, id);
  if (!database_end(&opened, error)) {
    json_decref(run);
    run = NULL;
  } else if (!run) {
    error_format(error, "%s: there is no run %" PRId64, database, id);
  }
  database_close(&opened);
  return run;
}
