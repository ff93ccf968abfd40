// Structs pair by name; namesakes by the units that use them, or by their fields; and a struct
// whose tag has changed by its typedef.
#include "bench/layout/pairs.h"

#include <string.h>

static json_t *group_by_name(const json_t *rows) {
  json_t *groups = must(json_object());
  FOR_EACH (row, rows)
    json_array_append(group_of(groups, get_text(row, "name")), row);
  return groups;
}

// How alike two types of one name are: the share of their field names in common, from 0 to 1, with
// a little more for an equal size. Equal layouts score highest.
static double likeness(const json_t *a, const json_t *b) {
  const json_t *fields = json_object_get(b, "fields");
  if (!differ(a, b, "size") && json_equal(json_object_get(a, "fields"), fields))
    return 2;
  json_t *names = fields_by_name(a);
  size_t shared = 0;
  FOR_EACH (field, fields)
    shared += json_object_get(names, get_text(field, "name")) != NULL;
  size_t all = json_object_size(names) + json_array_size(fields) - shared;
  json_decref(names);
  return (all ? (double)shared / (double)all : 1) + (differ(a, b, "size") ? 0 : 1e-6);
}

// Two builds may lie in different folders, so only the file's name counts.
static bool is_used_by(const json_t *layout, const char *unit) {
  FOR_EACH (own, json_object_get(layout, "units"))
    if (strcmp(basename(json_string_value(own)), basename(unit)) == 0)
      return true;
  return false;
}

// The layout most like `layout` and at least `least` so, among those that `unit` uses if given.
static json_t *closest(const json_t *candidates, const json_t *layout, const char *unit,
                       double least) {
  json_t *best = NULL;
  FOR_EACH (candidate, candidates) {
    double score = !unit || is_used_by(candidate, unit) ? likeness(candidate, layout) : -1;
    if (score > least || (!best && score == least)) {
      best = candidate;
      least = score;
    }
  }
  return best;
}

static void add_pair(json_t *pairs, json_t *base, json_t *new) {
  FOR_EACH (pair, pairs)
    if (json_object_get(pair, "base") == base && json_object_get(pair, "new") == new)
      return;
  json_array_append_new(
      pairs, must(json_pack("{s:s, s:O*, s:O*}", "name", get_text(new ? new : base, "name"), "base",
                            base, "new", new)));
}

static bool is_paired(const json_t *pairs, const char *side, const json_t *layout) {
  FOR_EACH (pair, pairs)
    if (json_object_get(pair, side) == layout)
      return true;
  return false;
}

// Pairs the types of one name: by the units that use them, and failing that by their fields.
static json_t *pair_variants(const json_t *bases, const json_t *news) {
  json_t *pairs = must(json_array());
  bool is_unique = json_array_size(bases) == 1 && json_array_size(news) == 1;
  FOR_EACH (new, news) {
    FOR_EACH (unit, json_object_get(new, "units")) {
      json_t *base = closest(bases, new, json_string_value(unit), 0);
      if (base)
        add_pair(pairs, base, new);
    }
    if (!is_paired(pairs, "new", new))
      add_pair(pairs, closest(bases, new, NULL, is_unique ? 0 : 0.5), new);
  }
  // Two types become one when the first changes to match the second.
  FOR_EACH (base, bases)
    if (!is_paired(pairs, "base", base))
      add_pair(pairs, base, json_array_size(news) == 1 ? closest(news, base, NULL, 0.5) : NULL);
  return pairs;
}

// The pair that `lost`, {name or typedef: pair}, has under the name or a typedef of `new`.
static json_t *former_self(const json_t *lost, const json_t *new) {
  json_t *pair = json_object_get(lost, get_text(new, "name"));
  FOR_EACH (alias, json_object_get(new, "typedefs"))
    pair = pair ? pair : json_object_get(lost, json_string_value(alias));
  return pair;
}

// A lost struct and a new one are the same if a typedef names both: only the tag has changed.
static json_t *join_retagged(const json_t *pairs) {
  json_t *lost = must(json_object());
  FOR_EACH (pair, pairs) {
    if (json_object_get(pair, "new"))
      continue;
    json_object_set(lost, get_text(pair, "name"), pair);
    FOR_EACH (alias, json_object_get(json_object_get(pair, "base"), "typedefs"))
      json_object_set(lost, json_string_value(alias), pair);
  }
  FOR_EACH (pair, pairs) {
    json_t *former =
        json_object_get(pair, "base") ? NULL : former_self(lost, json_object_get(pair, "new"));
    if (!former || has_text(former, "name", get_text(pair, "name"))) // namesakes were found unlike
      continue;
    json_object_set(pair, "base", json_object_get(former, "base"));
    json_object_set_new(former, "is_joined", json_true());
  }
  json_t *kept = must(json_array());
  FOR_EACH (pair, pairs)
    if (!get_flag(pair, "is_joined"))
      json_array_append(kept, pair);
  json_decref(lost);
  return kept;
}

json_t *pair_layouts(const json_t *base, const json_t *new) {
  json_t *bases = group_by_name(base);
  json_t *news = group_by_name(new);
  FOR_EACH (layout, base)
    group_of(news, get_text(layout, "name"));
  json_t *pairs = must(json_array());
  const char *name = NULL;
  json_t *variants = NULL;
  json_object_foreach (news, name, variants) {
    json_t *some = pair_variants(json_object_get(bases, name), variants);
    json_array_extend(pairs, some);
    json_decref(some);
  }
  json_decref(bases);
  json_decref(news);
  json_t *joined = join_retagged(pairs);
  json_decref(pairs);
  return joined;
}
