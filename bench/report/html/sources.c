// Reads a report's inputs, and works out what the page cannot: the comparisons between runs.
#include "bench/report/html/sources.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/compare/compare.h"
#include "bench/history/history.h"
#include "bench/measure/run_file.h"
#include "bench/report/html/kinds.h"

// These bound the time that a long history takes, and the size of its page.
enum { MAX_EVENT_COMPARISONS = 16, KEPT_MOVES = 100 };

// Only a regular file is probed, since reading would use up the start of a pipe.
static bool is_database(const char *path) {
  static const char magic[] = "SQLite format 3";
  char start[sizeof magic];
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
  if (!file)
    return false;
  bool matches = fread(start, sizeof start, 1, file) == 1 && !memcmp(start, magic, sizeof magic);
  fclose(file);
  return matches;
}

static json_t *load_document(const char *path, struct error *error) {
  json_t *document = json_load_object(path, "sinter-bench", error);
  if (!document)
    return NULL;
  const struct html_kind *kind = html_kind_of(document);
  if (!kind)
    error_format(error, "not a run, comparison, history, structs, allocators or micro file");
  else if (json_check_format(document, kind->format, kind->version, error) &&
           kind->check(document, error))
    return document;
  error_format(error, "%s: %s", path, error->text);
  json_decref(document);
  return NULL;
}

static double move_of(const json_t *change) {
  return fabs(get_number(change, "new") - get_number(change, "base"));
}

// The list is sorted from the largest rise to the largest fall, so the largest moves are its ends.
static void keep_largest_moves(json_t *target, json_t *pass, const char *key) {
  const json_t *list = json_object_get(pass, key);
  if (json_array_size(list) <= KEPT_MOVES)
    return;
  json_t *kept = must(json_array());
  size_t first = 0;
  size_t last = json_array_size(list) - 1;
  while (json_array_size(kept) < KEPT_MOVES) {
    bool rises = move_of(json_array_get(list, first)) >= move_of(json_array_get(list, last));
    json_array_append(kept, json_array_get(list, rises ? first++ : last--));
  }
  json_object_set_new(pass, key, kept);
  set_integer(target, "kept", KEPT_MOVES);
}

// What an event's drill-down shows of a comparison.
static json_t *abridge(const json_t *target, const json_t *event) {
  static const char *const fields[] = {"verdict", "findings", "warnings", "instructions", "passes"};
  json_t *brief = must(json_object());
  copy_field(brief, event, "from");
  copy_field(brief, event, "to");
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    copy_field(brief, target, fields[i]);
  FOR_EACH (pass, json_object_get(brief, "passes")) {
    keep_largest_moves(brief, pass, "functions");
    keep_largest_moves(brief, pass, "files");
    keep_largest_moves(brief, pass, "shaders");
  }
  return brief;
}

struct history_source {
  const char *path;
  const struct thresholds *thresholds;
  size_t comparisons_left;
};

static json_t *load_end(const struct history_source *source, const json_t *series,
                        const json_t *event, const char *end, struct error *error) {
  const json_t *point =
      json_array_get(json_object_get(series, "points"), (size_t)get_integer(event, end));
  return history_load_run(source->path, get_integer(point, "id"), error);
}

// Events of several metrics between the same two commits share one comparison.
static bool compare_event(struct history_source *source, json_t *series, const json_t *event,
                          struct error *error) {
  json_t *comparisons = json_object_get(series, "comparisons");
  FOR_EACH (known, comparisons)
    if (get_integer(known, "from") == get_integer(event, "from") &&
        get_integer(known, "to") == get_integer(event, "to"))
      return true;
  json_t *base = load_end(source, series, event, "from", error);
  json_t *new = base ? load_end(source, series, event, "to", error) : NULL;
  bool loaded = new != NULL;
  if (loaded) {
    json_t *target = compare_runs(base, new, source->thresholds);
    json_array_append_new(comparisons, abridge(target, event));
    json_decref(target);
    source->comparisons_left--;
  }
  json_decref(base);
  json_decref(new);
  return loaded;
}

static bool compare_events(struct history_source *source, json_t *series, bool regressions,
                           struct error *error) {
  json_t *events = sorted_by(json_object_get(series, "events"), "to", true);
  bool good = true;
  FOR_EACH (event, events)
    if (good && source->comparisons_left && get_flag(event, "regression") == regressions)
      good = compare_event(source, series, event, error);
  json_decref(events);
  return good;
}

// The series that the page opens with comes first, and regressions come before gains.
static bool add_comparisons(struct history_source *source, const json_t *list, size_t newest,
                            struct error *error) {
  size_t count = json_array_size(list);
  FOR_EACH (series, list)
    json_object_set_new(series, "comparisons", must(json_array()));
  for (size_t i = 0; i < 2 * count; i++)
    if (!compare_events(source, json_array_get(list, (newest + i) % count), i < count, error))
      return false;
  return true;
}

// The last measured point of a series, or null.
static const json_t *tip_of(const json_t *series) {
  const json_t *tip = NULL;
  FOR_EACH (point, json_object_get(series, "points"))
    if (has_text(point, "status", "ok"))
      tip = point;
  return tip;
}

static bool add_history(json_t *documents, const char *path, const struct thresholds *thresholds,
                        struct error *error) {
  json_t *history = history_describe(path, thresholds, error);
  if (!history)
    return false;
  set_text(history, "label", path);
  json_array_append_new(documents, history);
  const json_t *list = json_object_get(history, "series");
  const json_t *tip = NULL;
  FOR_EACH (series, list) {
    if (!tip || get_integer(tip_of(series), "time") > get_integer(tip, "time")) {
      tip = tip_of(series);
      set_integer(history, "newest", (int64_t)series_index);
    }
  }
  if (!tip)
    return true;
  struct history_source source = {path, thresholds, MAX_EVENT_COMPARISONS};
  return add_comparisons(&source, list, (size_t)get_integer(history, "newest"), error) &&
         json_array_append_new(documents, history_load_run(path, get_integer(tip, "id"), error)) ==
             0;
}

static void add_comparison(json_t *documents, const json_t *base, const json_t *new,
                           const struct thresholds *thresholds) {
  json_t *targets = must(json_pack("[o]", compare_runs(base, new, thresholds)));
  json_array_append_new(
      documents, comparison_create(get_text(base, "label"), get_text(new, "label"), targets));
}

json_t *html_gather(const char *const *paths, size_t count, const struct thresholds *thresholds,
                    struct error *error) {
  json_t *documents = must(json_array());
  json_t *runs = must(json_array());
  bool good = true;
  for (size_t i = 0; good && i < count; i++) {
    if (is_database(paths[i])) {
      good = add_history(documents, paths[i], thresholds, error);
      continue;
    }
    json_t *document = load_document(paths[i], error);
    good = json_array_append_new(documents, document) == 0;
    if (good)
      set_text(document, "label", paths[i]);
    if (has_text(document, "format", RUN_FORMAT))
      json_array_append(runs, document);
  }
  if (good && json_array_size(runs) == 2)
    add_comparison(documents, json_array_get(runs, 0), json_array_get(runs, 1), thresholds);
  json_decref(runs);
  if (good)
    return documents;
  json_decref(documents);
  return NULL;
}
