// Adds up, orders and labels changes.
#include "bench/compare/change.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/support/memory.h"

json_t *change_create(const char *name, int64_t base, int64_t new) {
  json_t *change = must(json_object());
  set_text(change, "name", name);
  set_integer(change, "base", base);
  set_integer(change, "new", new);
  return change;
}

void change_add(json_t *change, enum side side, int64_t amount) {
  const char *key = side == BASE ? "base" : "new";
  int64_t sum = 0;
  set_integer(change, key,
              __builtin_add_overflow(get_integer(change, key), amount, &sum) ? INT64_MAX : sum);
}

json_t *change_at(json_t *record, const char *key) {
  if (!json_object_get(record, key))
    json_object_set_new(record, key, change_create(key, 0, 0));
  return json_object_get(record, key);
}

double change_rise(const json_t *change) {
  return get_number(change, "new") - get_number(change, "base");
}

double change_percent(const json_t *change) {
  double rise = change_rise(change);
  return rise == 0 ? 0 : 100 * rise / get_number(change, "base");
}

struct label change_percent_label(const json_t *change) {
  double percent = change_percent(change);
  if (percent == 0)
    return (struct label){"0"};
  if (isinf(percent))
    return (struct label){"new"};
  if (fabs(percent) < 0.005)
    return (struct label){"<0.01%"};
  struct label label;
  snprintf(label.text, sizeof label.text, "%+.*f%%", fabs(percent) < 100 ? 2 : 0, percent);
  return label;
}

static struct label with_sign(double rise, struct label size) {
  if (rise == 0)
    return (struct label){"0"};
  struct label label;
  snprintf(label.text, sizeof label.text, "%c%.38s", rise < 0 ? '-' : '+', size.text);
  return label;
}

struct label change_count_label(const json_t *change) {
  double rise = change_rise(change);
  return with_sign(rise, count_label((int64_t)fmin(fabs(rise), 0x1p62)));
}

struct label change_bytes_label(const json_t *change) {
  return with_sign(change_rise(change), bytes_label(fabs(change_rise(change))));
}

struct ranked {
  double key;
  size_t index;
  json_t *change;
};

static int compare_ranked(const void *left, const void *right) {
  const struct ranked *a = left;
  const struct ranked *b = right;
  if (a->key != b->key)
    return a->key > b->key ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

static json_t *rank(const json_t *changes, bool only_moved, bool by_size) {
  struct ranked *rows = allocate(json_array_size(changes), sizeof *rows);
  size_t count = 0;
  FOR_EACH (change, changes) {
    double rise = change_rise(change);
    if (rise != 0 || !only_moved)
      rows[count++] = (struct ranked){by_size ? fabs(rise) : rise, change_index, change};
  }
  qsort(rows, count, sizeof *rows, compare_ranked);
  json_t *ranked = must(json_array());
  for (size_t i = 0; i < count; i++)
    json_array_append(ranked, rows[i].change);
  free(rows);
  return ranked;
}

static json_t *take_and_rank(json_t *changes, bool only_moved) {
  json_t *list = json_is_array(changes) ? json_incref(changes) : must(json_array());
  const char *name = NULL;
  json_t *change = NULL;
  json_object_foreach (changes, name, change)
    json_array_append(list, change);
  json_t *ranked = rank(list, only_moved, false);
  json_decref(list);
  json_decref(changes);
  return ranked;
}

json_t *changes_sorted(json_t *changes) {
  return take_and_rank(changes, false);
}

json_t *changes_that_moved(json_t *changes) {
  return take_and_rank(changes, true);
}

json_t *changes_by_size(const json_t *changes) {
  return rank(changes, true, true);
}
