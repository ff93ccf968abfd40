// Decides which struct of one build is which of another.
#ifndef BENCH_LAYOUT_PAIRS_H
#define BENCH_LAYOUT_PAIRS_H

#include "bench/support/json.h"
#include "bench/support/memory.h"

// Takes two results of layouts_read. Returns a new array of {name, base?: LAYOUT, new?: LAYOUT}, in
// which a lost or a new struct has only one side.
json_t *pair_layouts(const json_t *base, const json_t *new);

// ---- What pairing and comparing both ask ----

// The array that `groups` keeps under `name`, made if need be.
static inline json_t *group_of(json_t *groups, const char *name) {
  if (!json_object_get(groups, name))
    json_object_set_new(groups, name, json_array());
  return json_object_get(groups, name);
}

static inline json_t *fields_by_name(const json_t *layout) {
  json_t *fields = must(json_object());
  FOR_EACH (field, json_object_get(layout, "fields"))
    json_object_set(fields, get_text(field, "name"), field);
  return fields;
}

static inline bool differ(const json_t *a, const json_t *b, const char *key) {
  return get_integer(a, key) != get_integer(b, key);
}

#endif
