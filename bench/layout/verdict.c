// Sums up a document in one sentence, which names the first struct at fault and its field.
#include "bench/layout/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

#include "bench/support/text.h"

static size_t count_flagged(const json_t *rows, const char *flag, const json_t **first) {
  size_t count = 0;
  FOR_EACH (row, rows)
    if (get_flag(row, flag) && count++ == 0)
      *first = row;
  return count;
}

static struct label others_label(size_t count) {
  struct label label = {""};
  if (count > 1)
    snprintf(label.text, sizeof label.text, "; and %.16s",
             plural_label(count - 1, "more struct").text);
  return label;
}

static char *summarise_layouts(const json_t *layouts) {
  int64_t spare = 0;
  size_t wasteful = 0;
  FOR_EACH (layout, layouts) {
    int64_t own = get_integer(layout, "hole_bytes") + get_integer(layout, "padding");
    spare += own;
    wasteful += own > 0;
  }
  struct label all = plural_label(json_array_size(layouts), "struct");
  return wasteful ? format_string("%s; %s with holes or padding, %s in all", all.text,
                                  count_label((int64_t)wasteful).text,
                                  plural_label((size_t)spare, "byte").text)
                  : format_string("%s, with no holes and no padding", all.text);
}

static char *summarise_pass(const json_t *layouts, const json_t *changes, size_t budgeted) {
  const json_t *first = json_array_get(changes, 0);
  size_t grown = count_flagged(changes, "has_grown", &first);
  if (grown)
    return format_string("growth is allowed: %s%s", get_text(first, "text"),
                         others_label(grown).text);
  if (first)
    return format_string("nothing grew; %s%s", get_text(first, "text"),
                         others_label(json_array_size(changes)).text);
  if (changes)
    return format_string("no layout changed (%s)",
                         plural_label(json_array_size(layouts), "struct").text);
  return format_string("%s within budget", plural_label(budgeted, "struct").text);
}

bool structs_judge(json_t *document, const json_t *budgets) {
  const json_t *layouts = json_object_get(document, "structs");
  const json_t *changes = json_object_get(document, "changes");
  size_t budgeted = 0;
  FOR_EACH (layout, layouts) {
    json_t *budget = json_object_get(budgets, get_text(layout, "name"));
    if (!budget)
      continue;
    budgeted++;
    json_object_set(layout, "budget", budget);
    json_object_set_new(layout, "is_over",
                        json_boolean(get_integer(layout, "size") > json_integer_value(budget)));
  }
  const json_t *first = NULL;
  char *summary = NULL;
  size_t over = count_flagged(changes, "is_over", &first);
  if (over)
    summary = format_string("%s%s", get_text(first, "text"), others_label(over).text);
  else if ((over = count_flagged(layouts, "is_over", &first)))
    summary = format_string("%s is %" PRId64 " bytes, over its budget of %" PRId64 "%s",
                            get_text(first, "name"), get_integer(first, "size"),
                            get_integer(first, "budget"), others_label(over).text);
  else if (changes || budgeted)
    summary = summarise_pass(layouts, changes, budgeted);
  if (summary)
    set_text(document, "verdict", over ? "fail" : "pass");
  else
    summary = summarise_layouts(layouts);
  set_text(document, "summary", summary);
  free(summary);
  return over == 0;
}
