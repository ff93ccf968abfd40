// Picks from the history's document what bears on the commits asked for, and lays it out.
#include "bench/history/print.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/support/memory.h"
#include "bench/support/text.h"

enum { MOST_OTHER_EVENTS = 10, MOST_BRANCHES = 3, SUBJECT_WIDTH = 44 };

struct view {
  const struct page *page;
  const struct focus *focus;
  json_t *ids;    // the focus's, as keys
  json_t *series; // those with a run in focus
  json_t *regressions, *improvements, *others;
  struct findings findings;
};

static bool has_commit(const struct view *view, const json_t *point) {
  return !view->focus->commits || json_object_get(view->focus->commits, get_text(point, "commit"));
}

// A branch's first point belongs to the line that it forks from.
static bool in_focus(const struct view *view, const json_t *series, size_t index) {
  const json_t *point = json_array_get(json_object_get(series, "points"), index);
  return has_text(point, "status", "ok") && has_commit(view, point) &&
         (index || !get_flag(series, "branch")) &&
         (!view->focus->ids ||
          json_object_get(view->ids, count_label(get_integer(point, "id")).text));
}

static bool event_in_focus(const struct view *view, const json_t *series, const json_t *event) {
  FOR_EACH (trip, json_object_get(event, "trips"))
    if (in_focus(view, series, (size_t)json_integer_value(trip)))
      return true;
  return has_text(event, "kind", "step") &&
         in_focus(view, series, (size_t)get_integer(event, "to"));
}

static void gather(struct view *view, json_t *series) {
  size_t runs = 0;
  bool has_earlier = false;
  FOR_EACH (point, json_object_get(series, "points")) {
    if (in_focus(view, series, point_index)) {
      runs++;
      view->findings.empty += !get_integer(point, "shaders");
      view->findings.compared += has_earlier;
    }
    has_earlier |= has_text(point, "status", "ok");
  }
  if (!runs)
    return;
  view->findings.runs += runs;
  json_array_append(view->series, series);
  FOR_EACH (event, json_object_get(series, "events")) {
    json_t *list = !event_in_focus(view, series, event) ? view->others
                   : get_flag(event, "regression")      ? view->regressions
                                                        : view->improvements;
    const json_t *point =
        json_array_get(json_object_get(series, "points"), (size_t)get_integer(event, "to"));
    json_array_append_new(list, json_pack("{s:O, s:O, s:I}", "series", series, "event", event,
                                          "time", (json_int_t)get_integer(point, "time")));
  }
}

// ---- Verdict and events ----

static void print_verdict(const struct view *view) {
  const struct findings *findings = &view->findings;
  struct label runs = plural_label(findings->runs, "run");
  if (!findings->runs)
    page_title(view->page, "No run is stored%s.",
               view->focus->commits || view->focus->target ? " for what was asked" : "");
  else if (findings->regressions)
    page_title(view->page, "%s in %s.", plural_label(findings->regressions, "regression").text,
               runs.text);
  else if (findings->empty == findings->runs)
    page_title(view->page, "No shader could be measured in %s; `run` gives the causes.", runs.text);
  else if (findings->compared)
    page_title(view->page, "No regression in %s.", runs.text);
  else
    page_title(view->page, "%s, with no earlier one to compare with.", runs.text);
}

static void print_events(const struct view *view, const char *heading, const json_t *list,
                         size_t most) {
  size_t count = json_array_size(list);
  if (!count)
    return;
  page_heading(view->page, "%s", heading);
  json_t *sorted = sorted_by(list, "time", false);
  size_t first = count > most ? count - most : 0;
  if (first)
    page_line(view->page, "(and %zu older; --json has them all)", first);
  for (size_t i = first; i < count; i++) {
    const json_t *event = json_object_get(json_array_get(sorted, i), "event");
    const json_t *series = json_object_get(json_array_get(sorted, i), "series");
    page_line(view->page, "%-5s  %s: %s", get_text(event, "kind"), get_text(series, "target"),
              get_text(event, "text"));
  }
  json_decref(sorted);
}

// ---- Tables ----

static struct label date_label(int64_t seconds) {
  struct label label = {"-"};
  struct tm parts;
  if (seconds && gmtime_r(&(time_t){seconds}, &parts))
    strftime(label.text, sizeof label.text, "%Y-%m-%d", &parts);
  return label;
}

static void add_subject(struct table *table, const char *subject) {
  size_t length = 0;
  for (size_t width = 0; subject[length]; length++)
    if (((unsigned char)subject[length] & 0xc0) != 0x80 && ++width > SUBJECT_WIDTH)
      break;
  char *text = format_string("%.*s%s", (int)length, subject, subject[length] ? "..." : "");
  table_cell(table, text);
  free(text);
}

static struct label change_label(const json_t *change) {
  struct label label = {""};
  double base = get_number(change, "base");
  double new = get_number(change, "new");
  if (new != base)
    snprintf(label.text, sizeof label.text, "%+.2f%%", 100 * (new - base) / base);
  return label;
}

static const char *mark_of(const json_t *series, size_t index) {
  const char *mark = "";
  FOR_EACH (event, json_object_get(series, "events")) {
    size_t to = (size_t)get_integer(event, "to");
    if (has_text(event, "kind", "creep")) {
      if (!*mark && (size_t)get_integer(event, "from") < index && index <= to)
        mark = "creep";
    } else if (to == index) {
      if (get_flag(event, "regression"))
        return "WORSE";
      mark = "better";
    }
  }
  return mark;
}

static void add_row(struct table *table, const json_t *series, size_t index) {
  const json_t *point = json_array_get(json_object_get(series, "points"), index);
  bool builds = has_text(point, "status", "ok");
  struct label hash;
  snprintf(hash.text, sizeof hash.text, "%.7s", get_text(point, "commit"));
  table_cell(table, hash.text);
  table_cell(table, date_label(get_integer(point, "time")).text);
  table_cell(table, json_object_get(point, "instructions")
                        ? count_label(get_integer(point, "instructions")).text
                        : (builds ? "-" : "does not build"));
  table_cell(table, change_label(json_object_get(point, "change")).text);
  table_cell(table, builds ? bytes_label(get_number(point, "peak_bytes")).text : "");
  table_cell(table, json_object_get(point, "time_ns")
                        ? time_label(get_number(point, "time_ns")).text
                        : "");
  table_cell(table, builds ? mark_of(series, index) : "");
  add_subject(table, get_text(point, "subject"));
}

// The table ends at the last commit that was asked for.
static void print_series(const struct view *view, const json_t *series) {
  const json_t *points = json_object_get(series, "points");
  size_t end = json_array_size(points);
  while (end > 1 && !has_commit(view, json_array_get(points, end - 1)))
    end--;
  size_t first = end > view->focus->rows ? end - view->focus->rows : 0;
  page_heading(view->page, "%s", get_text(series, "description"));
  struct table table = table_create("<commit|<date|instructions|change|peak|time|<|<subject");
  for (size_t i = first; i < end; i++)
    add_row(&table, series, i);
  page_table(view->page, &table);
  if (first)
    page_line(view->page, "(and %s earlier; --last N shows more)",
              count_label((int64_t)first).text);
}

// A history that CI feeds has a branch for every pull request, too many to list.
static void print_tables(const struct view *view) {
  size_t branches = 0;
  FOR_EACH (series, view->series)
    branches += get_flag(series, "branch");
  bool is_overview = !view->focus->commits && !view->focus->ids;
  bool hides_branches = is_overview && branches > MOST_BRANCHES;
  FOR_EACH (series, view->series)
    if (!hides_branches || !get_flag(series, "branch"))
      print_series(view, series);
  if (hides_branches)
    page_heading(view->page, "%zu side branches are left out; `track --show REVISION` shows one.",
                 branches);
}

struct findings history_print(const struct page *page, const json_t *history,
                              const struct focus *focus) {
  struct view view = {page,
                      focus,
                      .ids = must(json_object()),
                      .series = must(json_array()),
                      .regressions = must(json_array()),
                      .improvements = must(json_array()),
                      .others = must(json_array())};
  FOR_EACH (id, focus->ids)
    json_object_set_new(view.ids, count_label(json_integer_value(id)).text, json_true());
  FOR_EACH (series, json_object_get(history, "series"))
    if (!focus->target || has_text(series, "target", focus->target))
      gather(&view, series);
  view.findings.regressions = json_array_size(view.regressions);
  print_verdict(&view);
  print_events(&view, "Regressions", view.regressions, SIZE_MAX);
  print_events(&view, "Improvements", view.improvements, focus->rows);
  print_events(&view, "At other commits", view.others, MOST_OTHER_EVENTS);
  print_tables(&view);
  json_t *const owned[] = {view.ids, view.series, view.regressions, view.improvements, view.others};
  for (size_t i = 0; i < COUNT_OF(owned); i++)
    json_decref(owned[i]);
  return view.findings;
}
