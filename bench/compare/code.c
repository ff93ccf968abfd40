// Compares the generated code as shader-db does: for each figure, the programs that it helped and
// hurt, and a verdict only where the 95% intervals of the absolute and the relative change agree.
#include "bench/compare/code.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/compare/pairing.h"
#include "bench/support/memory.h"

const char *const code_wanted_figures[] = {"waves", "threads", NULL};

bool code_wants_more(const char *figure) {
  for (const char *const *wanted = code_wanted_figures; *wanted; wanted++)
    if (strcmp(figure, *wanted) == 0)
      return true;
  return false;
}

bool code_is_gated(const char *figure) {
  return code_wants_more(figure) || strcmp(figure, "inst") == 0 || strcmp(figure, "calls") == 0 ||
         strcmp(figure, "spills") == 0;
}

const char *code_long_name(const char *figure) {
  return strcmp(figure, "inst") == 0 ? "instructions" : figure;
}

static double mean_of(const struct samples *samples) {
  double sum = 0;
  for (size_t i = 0; i < samples->count; i++)
    sum += samples->values[i];
  return sum / (double)samples->count;
}

static json_t *describe_samples(const struct samples *samples) {
  double least = INFINITY;
  double most = -INFINITY;
  for (size_t i = 0; i < samples->count; i++) {
    least = fmin(least, samples->values[i]);
    most = fmax(most, samples->values[i]);
  }
  return must(json_pack("{s:f, s:f, s:f, s:f}", "min", least, "max", most, "mean", mean_of(samples),
                        "median", samples_median(samples)));
}

// The 97.5th percentile of Student's t. From 5 degrees on, Fisher's series is right to 3 decimals.
static double student_quantile(size_t degrees) {
  static const double first[] = {12.7062, 4.3027, 3.1824, 2.7764};
  if (degrees <= COUNT_OF(first))
    return first[degrees - 1];
  double x = 1 / (double)degrees;
  return 1.959964 + x * (2.372272 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

// Stores the 95% interval of the mean under `key`, and gives its sign: 0 if it includes zero.
static int set_interval(json_t *figure, const char *key, const struct samples *samples) {
  if (samples->count < 2)
    return 0;
  double mean = mean_of(samples);
  double squares = 0;
  for (size_t i = 0; i < samples->count; i++)
    squares += (samples->values[i] - mean) * (samples->values[i] - mean);
  double count = (double)samples->count;
  double reach = student_quantile(samples->count - 1) * sqrt(squares / (count - 1) / count);
  json_object_set_new(figure, key, json_pack("[f, f]", mean - reach, mean + reach));
  return (mean - reach > 0) - (mean + reach < 0);
}

struct movements {
  struct samples absolute;
  struct samples relative; // in percent; a program that rose from zero has none
};

// `direction` keeps the programs that rose (1) or fell (-1), as sizes; or all (0), with signs.
static struct movements gather(const json_t *programs, int direction) {
  struct movements movements = {0};
  double sign = direction ? direction : 1;
  FOR_EACH (program, programs) {
    if (direction * change_rise(program) < 0)
      continue;
    samples_add(&movements.absolute, sign * change_rise(program));
    if (isfinite(change_percent(program)))
      samples_add(&movements.relative, sign * change_percent(program));
  }
  return movements;
}

static void movements_free(struct movements *movements) {
  samples_free(&movements->absolute);
  samples_free(&movements->relative);
}

static json_t *describe_group(const json_t *programs, int direction) {
  struct movements movements = gather(programs, direction);
  json_t *group = must(json_pack("{s:I}", "count", (json_int_t)movements.absolute.count));
  if (movements.absolute.count)
    json_object_set_new(group, "absolute", describe_samples(&movements.absolute));
  if (movements.relative.count)
    json_object_set_new(group, "relative", describe_samples(&movements.relative));
  movements_free(&movements);
  return group;
}

static void finish_figure(json_t *figure) {
  json_t *programs = changes_sorted(json_incref(json_object_get(figure, "shaders")));
  json_object_set_new(figure, "shaders", programs);
  int64_t affected[SIDES] = {0};
  FOR_EACH (program, programs) {
    affected[BASE] += get_integer(program, "base");
    affected[NEW] += get_integer(program, "new");
  }
  set_integer(figure, "affected_base", affected[BASE]);
  set_integer(figure, "affected_new", affected[NEW]);
  int worse = code_wants_more(get_text(figure, "name")) ? -1 : 1;
  json_object_set_new(figure, "helped", describe_group(programs, -worse));
  json_object_set_new(figure, "hurt", describe_group(programs, worse));

  struct movements all = gather(programs, 0);
  int absolute = set_interval(figure, "absolute_interval", &all.absolute);
  int relative = set_interval(figure, "relative_interval", &all.relative);
  set_text(figure, "verdict",
           all.absolute.count == 0             ? "unchanged"
           : !absolute || absolute != relative ? "inconclusive"
           : absolute == worse                 ? "HURT"
                                               : "helped");
  movements_free(&all);
}

static void add_program(json_t *figures, const char *name, const json_t *base, const json_t *new) {
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (json_object_get(base, "statistics"), key, value) {
    const json_t *other = json_object_get(json_object_get(new, "statistics"), key);
    if (!other)
      continue;
    json_t *figure = change_at(figures, key);
    if (!json_object_get(figure, "shaders"))
      json_object_set_new(figure, "shaders", json_array());
    change_add(figure, BASE, json_integer_value(value));
    change_add(figure, NEW, json_integer_value(other));
    if (!json_equal(value, other))
      json_array_append_new(
          json_object_get(figure, "shaders"),
          change_create(name, json_integer_value(value), json_integer_value(other)));
  }
}

// A compile keeps the order of a module's entry points.
static void add_pair(json_t *figures, const struct pair *pair) {
  const json_t *entries = json_object_get(pair->shader[BASE], "entry_points");
  const char *shader = get_text(pair->shader[BASE], "name");
  FOR_EACH (entry, entries) {
    char *name = json_array_size(entries) == 1
                     ? format_string("%s", shader)
                     : format_string("%s (%s %s)", shader, get_text(entry, "stage"),
                                     get_text(entry, "name"));
    add_program(figures, name, entry,
                json_array_get(json_object_get(pair->shader[NEW], "entry_points"), entry_index));
    free(name);
  }
}

void compare_code(const struct pairing *pairing, json_t *result) {
  json_t *figures = must(json_object());
  int64_t changed = 0;
  for (size_t i = 0; i < pairing->count; i++) {
    const struct pair *pair = &pairing->pairs[i];
    add_pair(figures, pair);
    changed += !has_text(pair->shader[NEW], "output_sha256",
                         get_text(pair->shader[BASE], "output_sha256"));
  }
  json_t *code = must(json_array());
  const char *name = NULL;
  json_t *figure = NULL;
  json_object_foreach (figures, name, figure) {
    finish_figure(figure);
    json_array_append(code, figure);
  }
  json_decref(figures);
  json_object_set_new(result, "code", code);
  if (pairs_have(pairing, "output_sha256"))
    set_integer(result, "changed_outputs", changed);
}
