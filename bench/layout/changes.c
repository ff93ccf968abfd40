// Compares each pair of layouts field by field, and follows each change into the structs that
// embed it.
#include "bench/layout/changes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/layout/budgets.h"
#include "bench/layout/layout.h"
#include "bench/layout/pairs.h"
#include "bench/support/text.h"

// Takes over `text`.
static void put_text(json_t *record, char *text) {
  set_text(record, "text", text);
  free(text);
}

static char *extent_text(const json_t *field) {
  int64_t bits = get_integer(field, "bit_size");
  bool is_flexible = get_flag(field, "is_flexible");
  int64_t count = bits ? bits : get_integer(field, is_flexible ? "element_size" : "size");
  return format_string("%" PRId64 " %s%s%s", count, bits ? "bit" : "byte", count == 1 ? "" : "s",
                       is_flexible ? " each" : "");
}

static char *place_text(const json_t *field) {
  int64_t offset = get_integer(field, "offset");
  return json_object_get(field, "bit_size")
             ? format_string("%" PRId64 ":%" PRId64, offset, get_integer(field, "bit_offset"))
             : format_string("%" PRId64, offset);
}

static char *transition(char *(*text_of)(const json_t *), const json_t *base, const json_t *new) {
  char *before = text_of(base);
  char *after = text_of(new);
  char *text = format_string("%s -> %s", before, after);
  free(before);
  free(after);
  return text;
}

// gcc's "long unsigned int" is clang's "unsigned long": the same words, but for "int".
static uint64_t type_words(const char *type) {
  uint64_t sum = 0;
  while (*(type += strspn(type, " "))) {
    size_t length = strchr("[*<>,()", *type) ? 1 : strcspn(type, " [*<>,()");
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
      hash = (hash ^ (unsigned char)type[i]) * 0x100000001b3;
    sum += length == 3 && strncmp(type, "int", 3) == 0 ? 0 : hash ^ (hash >> 29);
    type += length;
  }
  return sum;
}

// Returns the kind of change and sets its words, or returns null.
static const char *classify(const json_t *base, const json_t *new, char **text) {
  if (!base || !new) {
    const json_t *field = new ? new : base;
    char *extent = extent_text(field);
    char *place = place_text(field);
    *text = format_string("%s, %s at %s", get_text(field, "type"), extent, place);
    free(extent);
    free(place);
    return new ? "added" : "removed";
  }
  bool is_bitfield = json_object_get(base, "bit_size") || json_object_get(new, "bit_size");
  if (differ(base, new, is_bitfield ? "bit_size" : "size") ||
      (get_flag(new, "is_flexible") && differ(base, new, "element_size"))) {
    *text = transition(extent_text, base, new);
    return "resized";
  }
  if (type_words(get_text(base, "type")) != type_words(get_text(new, "type"))) {
    *text = format_string("%s -> %s", get_text(base, "type"), get_text(new, "type"));
    return "retyped";
  }
  if (differ(base, new, "alignment")) {
    *text = format_string("aligned to %" PRId64 " -> %" PRId64, get_integer(base, "alignment"),
                          get_integer(new, "alignment"));
    return "retyped";
  }
  if (!differ(base, new, "offset") && !differ(base, new, "bit_offset"))
    return NULL;
  *text = transition(place_text, base, new);
  return "moved";
}

// `changed` is the set of the names of the structs that have changed.
static void compare_field(json_t *rows, json_t *base, json_t *new, const json_t *changed) {
  char *text = NULL;
  const char *kind = classify(base, new, &text);
  const char *embeds = get_text(new, "embeds");
  bool is_through = base && has_text(base, "embeds", embeds) && json_object_get(changed, embeds);
  if (!kind && !is_through)
    return;
  json_t *row = must(json_pack("{s:s, s:s, s:O*, s:O*}", "name", get_text(new ? new : base, "name"),
                               "change", kind ? kind : "inside", "base", base, "new", new));
  put_text(row, text ? text : format_string("same place and size"));
  if (is_through)
    set_text(row, "through", embeds);
  json_array_append_new(rows, row);
}

static json_t *compare_fields(const json_t *pair, const json_t *changed) {
  const json_t *base = json_object_get(pair, "base");
  const json_t *new = json_object_get(pair, "new");
  json_t *rows = must(json_array());
  if (!base || !new)
    return rows;
  json_t *before = fields_by_name(base);
  json_t *after = fields_by_name(new);
  FOR_EACH (field, json_object_get(new, "fields"))
    compare_field(rows, json_object_get(before, get_text(field, "name")), field, changed);
  FOR_EACH (field, json_object_get(base, "fields"))
    if (!json_object_get(after, get_text(field, "name")))
      compare_field(rows, field, NULL, changed);
  json_decref(before);
  json_decref(after);
  return rows;
}

static bool has_changed(const json_t *pair, const json_t *changed) {
  const json_t *base = json_object_get(pair, "base");
  const json_t *new = json_object_get(pair, "new");
  json_t *rows = compare_fields(pair, changed);
  bool result = json_array_size(rows) || !base || !new || differ(base, new, "size") ||
                differ(base, new, "alignment");
  json_decref(rows);
  return result;
}

// Adds to the set `names` all that `links`, {name: [name]}, leads to from it. A name that is added
// is given one more than the value of the name that led to it.
static void spread(json_t *names, const json_t *links) {
  const char *name = NULL;
  json_t *depth = NULL;
  json_object_foreach (names, name, depth) // visits the added ones too: objects keep their order
    FOR_EACH (next, json_object_get(links, name))
      if (!json_object_get(names, json_string_value(next)))
        set_integer(names, json_string_value(next), json_integer_value(depth) + 1);
}

// {name: [name]}, from each struct to those that embed it, or to those that it embeds.
static json_t *embedding_links(const json_t *layouts, bool is_outward) {
  json_t *links = must(json_object());
  FOR_EACH (layout, layouts) {
    FOR_EACH (field, json_object_get(layout, "fields")) {
      json_t *inner = json_object_get(field, "embeds");
      json_t *outer = json_object_get(layout, "name");
      if (inner)
        json_array_append(group_of(links, json_string_value(is_outward ? inner : outer)),
                          is_outward ? outer : inner);
    }
  }
  return links;
}

static json_t *matching_names(const json_t *pairs, const char *const *names, const json_t *links) {
  json_t *set = must(json_object());
  FOR_EACH (pair, pairs)
    if (layout_matches(names, json_object_get(pair, "base")) ||
        layout_matches(names, json_object_get(pair, "new")))
      set_integer(set, get_text(pair, "name"), 0);
  spread(set, links);
  return set;
}

static const json_t *flexible_array_of(const json_t *layout) {
  const json_t *fields = json_object_get(layout, "fields");
  const json_t *last = json_array_get(fields, json_array_size(fields) - 1);
  return get_flag(last, "is_flexible") ? last : NULL;
}

// Objects that end in a flexible array can grow where `sizeof` does not show it. Says how, or
// returns null. An element that is the same struct as before answers for its own growth.
static const char *hidden_growth(const json_t *base, const json_t *new) {
  const json_t *before = flexible_array_of(base);
  const json_t *after = flexible_array_of(new);
  if (!before || !after)
    return NULL;
  if (get_integer(after, "offset") > get_integer(before, "offset"))
    return ", but its flexible array starts later";
  const char *element = get_text(after, "embeds");
  bool is_same_struct = *element && has_text(before, "embeds", element);
  return !is_same_struct && get_integer(after, "element_size") > get_integer(before, "element_size")
             ? ", but its flexible array has larger elements"
             : NULL;
}

// The field that best explains a change: of those that did more than move, the one that grew most.
static const json_t *chief_cause(const json_t *rows, size_t *count) {
  const json_t *best = NULL;
  int64_t most = INT64_MIN;
  FOR_EACH (row, rows) {
    bool has_moved = has_text(row, "change", "moved");
    int64_t gain = get_integer(json_object_get(row, "new"), "size") -
                   get_integer(json_object_get(row, "base"), "size");
    int64_t weight = has_moved ? -2 : has_text(row, "change", "inside") ? -1 : llabs(gain) * 2;
    weight += gain > 0 ? INT32_MAX : 0;
    *count += !has_moved;
    if (weight > most) {
      best = row;
      most = weight;
    }
  }
  return best;
}

static char *cause_text(json_t *change) {
  size_t count = 0;
  const json_t *row = chief_cause(json_object_get(change, "fields"), &count);
  if (!row)
    return format_string("its alignment or padding changed");
  copy_field(change, row, "through");
  char others[40] = "";
  if (count > 1)
    snprintf(others, sizeof others, " and %zu more", count - 1);
  const char *through = get_text(row, "through");
  if (!*through)
    return format_string("%s %s%s", get_text(row, "change"), get_text(row, "name"), others);
  if (get_flag(json_object_get(row, "new"), "is_base"))
    return format_string("derives from %s%s", through, others);
  return format_string("%s embeds %s%s", get_text(row, "name"), through, others);
}

static void judge(json_t *change, const json_t *budgets, bool is_watched) {
  const char *name = get_text(change, "name");
  const json_t *base = json_object_get(change, "base");
  const json_t *new = json_object_get(change, "new");
  int64_t before = get_integer(base, "size");
  int64_t after = get_integer(new, "size");
  const char *hidden = before == after ? hidden_growth(base, new) : NULL;
  bool has_grown = base && (after > before || hidden);
  json_object_set_new(change, "has_grown", json_boolean(has_grown));
  json_object_set_new(
      change, "is_over",
      json_boolean(has_grown && is_watched && !budgets_allow(budgets, name, after)));
  if (json_object_get(budgets, name))
    set_integer(change, "budget", get_integer(budgets, name));
  if (!base || !new) {
    put_text(change, format_string("%s is %s (%s)", name, new ? "new" : "gone",
                                   plural_label((size_t)(before + after), "byte").text));
    return;
  }
  char *cause = cause_text(change);
  put_text(change, before != after ? format_string("%s %" PRId64 " -> %" PRId64 ": %s", name,
                                                   before, after, cause)
                                   : format_string("%s stays %" PRId64 "%s: %s", name, after,
                                                   hidden ? hidden : "", cause));
  free(cause);
}

// {name: how many embeddings lie between it and a change of a struct's own}.
static json_t *depths_of(const json_t *changes, const json_t *outward) {
  json_t *depths = must(json_object());
  FOR_EACH (change, changes)
    if (!json_object_get(change, "through"))
      set_integer(depths, get_text(change, "name"), 0);
  spread(depths, outward);
  return depths;
}

// Failures, then other changes, then new and lost structs; within each, causes first.
static json_t *in_order_of_interest(const json_t *changes, const json_t *depths) {
  FOR_EACH (change, changes) {
    int64_t group = get_flag(change, "is_over")                                         ? 0
                    : json_object_get(change, "base") && json_object_get(change, "new") ? 1
                                                                                        : 2;
    int64_t depth = get_integer(depths, get_text(change, "name"));
    set_integer(change, "rank", group << 32 | depth);
  }
  json_t *sorted = sorted_by(changes, "rank", false);
  FOR_EACH (change, sorted)
    json_object_del(change, "rank");
  return sorted;
}

json_t *layouts_compare(const json_t *base, const json_t *new, const char *const *names,
                        const json_t *budgets) {
  json_t *pairs = pair_layouts(base, new);
  json_t *outward = embedding_links(new, true);
  json_t *inward = embedding_links(new, false);
  json_t *watched = matching_names(pairs, names, outward);
  json_t *parts = matching_names(pairs, names, inward);
  json_t *changed = must(json_object());
  FOR_EACH (pair, pairs)
    if (json_object_get(pair, "base") && json_object_get(pair, "new") && has_changed(pair, NULL))
      set_integer(changed, get_text(pair, "name"), 0);
  spread(changed, outward);
  json_t *changes = must(json_array());
  FOR_EACH (pair, pairs) {
    const char *name = get_text(pair, "name");
    bool is_watched = json_object_get(watched, name);
    if ((!is_watched && !json_object_get(parts, name)) || !has_changed(pair, changed))
      continue;
    json_object_set_new(pair, "fields", compare_fields(pair, changed));
    judge(pair, budgets, is_watched);
    json_array_append(changes, pair);
  }
  json_t *depths = depths_of(changes, outward);
  json_t *sorted = in_order_of_interest(changes, depths);
  json_t *spent[] = {pairs, outward, inward, watched, parts, changed, changes, depths};
  for (size_t i = 0; i < COUNT_OF(spent); i++)
    json_decref(spent[i]);
  return sorted;
}
