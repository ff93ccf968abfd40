// Counts are exact, so no statistics are needed to find a change: a step is a move between two
// neighbouring runs that the gate's thresholds would not pass.
//
// Creep is what the other moves add up to. A running sum of them starts afresh whenever it is back
// at zero, as in a CUSUM chart; the climb to its highest point is creep if it passes the limit.
// Steps for the worse stay out of the sum, being reported already. Gains of any size go in.
#include "bench/history/events.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/compare/code.h"
#include "bench/compare/thresholds.h"
#include "bench/history/figures.h"
#include "bench/history/metric.h"
#include "bench/history/store.h"
#include "bench/support/text.h"

// From one run to the next. Where they measured different things, it is over those they share.
struct move {
  size_t from, to; // indices of points
  int64_t *base, *new;
  bool owns_values;
};

struct finder {
  const struct lines *lines;
  const struct line *line;
  const struct thresholds *thresholds;
  size_t total, between; // the figures "instructions" and FIGURE_BETWEEN_PASSES
  struct move *moves;
  size_t move_count;
  json_t *events;
};

// A metric, with the index of its figure.
struct subject {
  struct metric metric;
  size_t figure;
};

// ---- Moves ----

static int64_t *shared_values(const struct lines *lines, const json_t *run, const json_t *other,
                              json_t *left_out) {
  json_t *figures = figures_shared(run, other, left_out);
  int64_t *values = allocate(lines->figure_count + 1, sizeof *values);
  for (size_t i = 0; i <= lines->figure_count; i++) {
    const json_t *value =
        i < lines->figure_count ? json_object_get(figures, lines->figures[i]) : NULL;
    values[i] = value ? json_integer_value(value) : NOT_MEASURED;
  }
  json_decref(figures);
  return values;
}

// A pass that is missing from a run with counts did not run.
static int64_t value_in(const struct finder *finder, const int64_t *values, size_t figure) {
  bool is_zero = values[figure] == NOT_MEASURED && values[finder->total] != NOT_MEASURED &&
                 strncmp(finder->lines->figures[figure], "pass", 4) == 0;
  return is_zero ? 0 : values[figure];
}

// False, with zeros, if either side lacks the figure.
static bool read_move(const struct finder *finder, const struct move *move, size_t figure,
                      int64_t *base, int64_t *new) {
  *base = value_in(finder, move->base, figure);
  *new = value_in(finder, move->new, figure);
  if (*base >= 0 && *new >= 0)
    return true;
  *base = *new = 0;
  return false;
}

static double worsening(const struct finder *finder, const struct move *move,
                        const struct subject *subject) {
  int64_t base = 0;
  int64_t new = 0;
  read_move(finder, move, subject->figure, &base, &new);
  return (double)metric_worsening(&subject->metric, base, new);
}

static double allowance(const struct finder *finder, const struct move *move,
                        const struct subject *subject) {
  int64_t base = value_in(finder, move->base, subject->figure);
  return base < 0 ? INFINITY
                  : metric_allowance(&subject->metric, finder->thresholds, base,
                                     move->base[finder->total]);
}

// What a move adds to the sum of creep.
static double drift(const struct finder *finder, size_t move, const struct subject *subject) {
  double change = worsening(finder, &finder->moves[move], subject);
  return change > allowance(finder, &finder->moves[move], subject) ? 0 : change;
}

// ---- Events ----

// The pass whose figure under `prefix` moved furthest the same way as the subject, or null.
static const char *blame_by(const struct finder *finder, const struct subject *subject,
                            const char *prefix, size_t first, size_t last, bool is_creep) {
  double sign = is_creep || worsening(finder, &finder->moves[first], subject) > 0 ? 1 : -1;
  const char *culprit = NULL;
  double most = 0;
  for (size_t figure = 0; figure < finder->lines->figure_count; figure++) {
    const char *name = finder->lines->figures[figure];
    if (strncmp(name, prefix, strlen(prefix)) != 0)
      continue;
    double sum = 0;
    for (size_t i = first; i <= last; i++)
      if (!is_creep || drift(finder, i, subject) != 0)
        sum += sign * worsening(finder, &finder->moves[i], &(struct subject){.figure = figure});
    if (sum > most) {
      most = sum;
      culprit = name + strlen(prefix);
    }
  }
  return culprit;
}

// The pass behind these moves, or null. Memory that a pass holds on to raises the peak of every
// later one, so blame goes by requests, as the gate's does.
static const char *blame(const struct finder *finder, const struct subject *subject, size_t first,
                         size_t last, bool is_creep) {
  enum metric_kind kind = subject->metric.kind;
  if (kind == METRIC_INSTRUCTIONS)
    return blame_by(finder, subject, "pass:", first, last, is_creep);
  if (kind != METRIC_PEAK)
    return kind == METRIC_PASS ? subject->metric.subject : NULL;
  const char *pass = blame_by(finder, subject, FIGURE_PASS_ALLOCATED, first, last, is_creep);
  return pass ? pass : blame_by(finder, subject, FIGURE_PASS_PEAK, first, last, is_creep);
}

static json_t *add_event(struct finder *finder, const char *kind, const char *metric, size_t from,
                         size_t to, int64_t base, int64_t new, bool is_regression) {
  json_t *event =
      must(json_pack("{s:s, s:s, s:I, s:I, s:I, s:I, s:b}", "kind", kind, "metric", metric, "from",
                     (json_int_t)from, "to", (json_int_t)to, "base", (json_int_t)base, "new",
                     (json_int_t) new, "regression", is_regression));
  json_array_append_new(finder->events, event);
  return event;
}

// Ends the event's text with where it happened, and takes `what` over.
static void set_sentence(const struct finder *finder, json_t *event, char *what) {
  const struct commit *from = finder->line->points[get_integer(event, "from")].commit;
  const struct commit *to = finder->line->points[get_integer(event, "to")].commit;
  size_t span = to->depth - from->depth;
  set_integer(event, "commits", (int64_t)span);
  char *text = span == 1 ? format_string("%s, at %.7s: %s", what, to->hash, to->subject)
                         : format_string("%s, %s the %s of %.7s..%.7s", what,
                                         has_text(event, "kind", "step") ? "within" : "over",
                                         plural_label(span, "commit").text, from->hash, to->hash);
  set_text(event, "text", text);
  free(text);
  free(what);
}

static void explain(const struct finder *finder, json_t *event, const char *pass) {
  int64_t base = get_integer(event, "base");
  int64_t new = get_integer(event, "new");
  const char *metric = get_text(event, "metric");
  struct label size = {"from nothing"};
  if (base)
    snprintf(size.text, sizeof size.text, "%.2f%%",
             fabs(100 * (double)(new - base) / (double)base));
  const char *verb = has_text(event, "kind", "step") ? (new > base ? "rose" : "fell")
                                                     : (new > base ? "crept up" : "crept down");
  bool names_pass = pass && strncmp(metric, "pass:", 5) != 0;
  if (pass)
    set_text(event, "pass", pass);
  set_sentence(finder, event,
               format_string("%s %s %s (%s to %s)%s%s", metric, verb, size.text,
                             count_label(base).text, count_label(new).text,
                             names_pass ? ", most in " : "", names_pass ? pass : ""));
}

static void add_coverage_event(struct finder *finder, const struct move *move, json_t *names,
                               bool are_lost) {
  size_t count = json_array_size(names);
  if (count) {
    const struct point *points = finder->line->points;
    json_t *event = add_event(finder, "step", "shaders", move->from, move->to,
                              points[move->from].shaders, points[move->to].shaders, are_lost);
    set_sentence(finder, event,
                 format_string("%s %s compiling (%s%s)", plural_label(count, "shader").text,
                               are_lost ? "stopped" : "started",
                               json_string_value(json_array_get(names, 0)),
                               count > 1 ? ", ..." : ""));
  }
  json_decref(names);
}

static void add_move(struct finder *finder, struct database *database, size_t from, size_t to) {
  const struct point *points = finder->line->points;
  struct move move = {from, to, points[from].values, points[to].values, false};
  move.owns_values =
      points[from].coverage != points[to].coverage ||
      (move.base[finder->between] == NOT_MEASURED) != (move.new[finder->between] == NOT_MEASURED);
  if (move.owns_values) {
    json_t *base = store_read_run(database, points[from].id);
    json_t *new = store_read_run(database, points[to].id);
    json_t *lost = must(json_array());
    json_t *gained = must(json_array());
    move.base = shared_values(finder->lines, base, new, lost);
    move.new = shared_values(finder->lines, new, base, gained);
    add_coverage_event(finder, &move, lost, true);
    add_coverage_event(finder, &move, gained, false);
    json_decref(base);
    json_decref(new);
  }
  finder->moves[finder->move_count++] = move;
}

// ---- Steps ----

static bool is_step(const struct finder *finder, size_t move, const struct subject *subject) {
  return fabs(worsening(finder, &finder->moves[move], subject)) >
         allowance(finder, &finder->moves[move], subject);
}

// Whether a pass's step is left to the total. As at the gate, a pass may come, go or be renamed,
// and may take over work if the total gains by it. Nor is it told twice.
static bool is_left_to_total(const struct finder *finder, size_t move,
                             const struct subject *subject) {
  if (subject->metric.kind != METRIC_PASS)
    return false;
  int64_t base = 0;
  int64_t new = 0;
  read_move(finder, &finder->moves[move], subject->figure, &base, &new);
  if (!base || !new)
    return true;
  struct subject total = {{METRIC_INSTRUCTIONS, "instructions", ""}, finder->total};
  if (finder->total == finder->lines->figure_count || !is_step(finder, move, &total))
    return false;
  const char *pass = blame(finder, &total, move, move, false);
  return (new > base &&worsening(finder, &finder->moves[move], &total) < 0) ||
         (pass && strcmp(pass, subject->metric.subject) == 0);
}

static void find_steps(struct finder *finder, const struct subject *subject) {
  for (size_t i = 0; i < finder->move_count; i++) {
    if (!is_step(finder, i, subject) || is_left_to_total(finder, i, subject))
      continue;
    const struct move *move = &finder->moves[i];
    int64_t base = 0;
    int64_t new = 0;
    read_move(finder, move, subject->figure, &base, &new);
    json_t *event = add_event(finder, "step", subject->metric.name, move->from, move->to, base, new,
                              worsening(finder, move, subject) > 0);
    explain(finder, event, blame(finder, subject, i, i, false));
  }
}

// ---- Creep ----

// The moves from `first` to `last`, whose drift adds up to `rise`.
struct climb {
  size_t first, last;
  double rise;
};

// A metric's allowance is scaled as the total's is, from total_percent to creep_percent.
static double creep_limit(const struct finder *finder, size_t first,
                          const struct subject *subject) {
  const struct thresholds *thresholds = finder->thresholds;
  if (thresholds->total_percent <= 0)
    return INFINITY;
  return allowance(finder, &finder->moves[first], subject) * thresholds->creep_percent /
         thresholds->total_percent;
}

// Drops the nearly flat ends, up to a hundredth of the rise each, which would blur where it was.
static void trim(const struct finder *finder, const struct subject *subject, struct climb *climb,
                 double limit) {
  double spare = fmin(climb->rise / 100, fmod(climb->rise, limit) / 2);
  double dropped = 0;
  for (; climb->first < climb->last && dropped + drift(finder, climb->first, subject) < spare;
       climb->first++)
    dropped += drift(finder, climb->first, subject);
  climb->rise -= dropped;
  for (dropped = 0;
       climb->first < climb->last && dropped + drift(finder, climb->last, subject) < spare;
       climb->last--)
    dropped += drift(finder, climb->last, subject);
  climb->rise -= dropped;
}

// The points at which the sum passes the limit, twice the limit and so on. Only these count against
// a commit, or else old creep would fail every later one that adds a single instruction.
static json_t *find_trips(const struct finder *finder, const struct subject *subject,
                          const struct climb *climb, double limit) {
  json_t *trips = must(json_array());
  double sum = 0;
  double next = limit;
  for (size_t i = climb->first; i <= climb->last; i++) {
    sum += drift(finder, i, subject);
    if (sum > next) {
      json_array_append_new(trips, json_integer((json_int_t)finder->moves[i].to));
      next = limit * ceil(sum / limit);
    }
  }
  return trips;
}

static void add_creep(struct finder *finder, const struct subject *subject, struct climb climb) {
  double limit = climb.rise > 0 ? creep_limit(finder, climb.first, subject) : 0;
  if (limit <= 0 || climb.rise <= limit)
    return;
  json_t *trips = find_trips(finder, subject, &climb, limit);
  trim(finder, subject, &climb, limit);
  const struct move *first = &finder->moves[climb.first];
  int64_t base = value_in(finder, first->base, subject->figure);
  int64_t new = base + metric_worsening(&subject->metric, 0, llround(climb.rise));
  json_t *event = add_event(finder, "creep", subject->metric.name, first->from,
                            finder->moves[climb.last].to, base, new, true);
  json_object_set_new(event, "trips", trips);
  explain(finder, event, blame(finder, subject, climb.first, climb.last, true));
}

static void find_creep(struct finder *finder, const struct subject *subject) {
  struct climb climb = {0};
  double sum = 0;
  for (size_t i = 0; i < finder->move_count; i++) {
    sum += drift(finder, i, subject);
    if (sum > climb.rise) {
      climb.rise = sum;
      climb.last = i;
    } else if (sum <= 0) {
      add_creep(finder, subject, climb);
      climb = (struct climb){.first = i + 1};
      sum = 0;
    }
  }
  add_creep(finder, subject, climb);
}

static void note_change(const struct finder *finder, const struct move *move, json_t *points) {
  int64_t base = move->base[finder->total];
  int64_t new = move->new[finder->total];
  if (base > 0 && new > 0)
    json_object_set_new(json_array_get(points, move->to), "change",
                        json_pack("{s:I, s:I}", "base", (json_int_t)base, "new", (json_int_t) new));
}

json_t *events_find(const struct lines *lines, const struct line *line, struct database *database,
                    const struct thresholds *thresholds, json_t *points) {
  struct finder finder = {lines,
                          line,
                          thresholds,
                          lines_figure(lines, "instructions"),
                          lines_figure(lines, FIGURE_BETWEEN_PASSES),
                          allocate(line->count, sizeof *finder.moves),
                          .events = must(json_array())};
  for (size_t to = 0, from = SIZE_MAX; to < line->count; to++) {
    if (!line->points[to].id)
      continue;
    if (from != SIZE_MAX)
      add_move(&finder, database, from, to);
    from = to;
  }
  for (struct subject subject = {0}; subject.figure < lines->figure_count; subject.figure++) {
    struct error only_evidence;
    if (metric_parse(lines->figures[subject.figure], &subject.metric, &only_evidence) &&
        (subject.metric.kind != METRIC_CODE || code_is_gated(subject.metric.subject))) {
      find_steps(&finder, &subject);
      find_creep(&finder, &subject);
    }
  }
  for (size_t i = 0; i < finder.move_count; i++) {
    note_change(&finder, &finder.moves[i], points);
    if (finder.moves[i].owns_values) {
      free(finder.moves[i].base);
      free(finder.moves[i].new);
    }
  }
  free(finder.moves);
  json_t *events = sorted_by(finder.events, "to", false);
  json_decref(finder.events);
  return events;
}
