// Field heat as text: what is cold, then a table for each struct.
#include <stdlib.h>

#include "bench/heat/heat.h"
#include "bench/support/text.h"

enum { PASSES_SHOWN = 3 };

static void add_readers(struct table *table, const json_t *field) {
  char *text = format_string("%s", "");
  FOR_EACH (pass, json_object_get(field, "passes")) {
    if (pass_index == PASSES_SHOWN || !get_integer(pass, "reads"))
      break;
    char *longer = format_string("%s%s%s %.0f%%", text, *text ? ", " : "", get_text(pass, "name"),
                                 100 * get_number(pass, "reads") / get_number(field, "reads"));
    free(text);
    text = longer;
  }
  table_cell(table, text);
  free(text);
}

static const char *temperature(const json_t *field) {
  if (!get_integer(field, "reads"))
    return "unread";
  if (get_flag(field, "is_cold"))
    return "cold";
  return get_number(field, "writes") > 2 * get_number(field, "reads") ? "mostly written" : "";
}

static void print_fields(const struct page *page, const json_t *layout) {
  const json_t *heat = json_object_get(layout, "heat");
  page_heading(page, "Heat of %s: %s reads, %s writes", get_text(layout, "name"),
               count_label(get_integer(heat, "reads")).text,
               count_label(get_integer(heat, "writes")).text);
  struct table table = table_create("<field|bytes|reads|share|writes|<heat|<read most in");
  FOR_EACH (field, json_object_get(layout, "fields")) {
    if (!json_object_get(field, "reads"))
      continue;
    table_cell(&table, get_text(field, "name"));
    table_cell(&table, count_label(get_integer(field, "size")).text);
    table_cell(&table, count_label(get_integer(field, "reads")).text);
    table_cell(&table, percent_label(get_number(field, "reads"), get_number(heat, "reads")).text);
    table_cell(&table, count_label(get_integer(field, "writes")).text);
    table_cell(&table, temperature(field));
    add_readers(&table, field);
  }
  page_table(page, &table);
}

static size_t print_cold_fields(const struct page *page, const json_t *layout) {
  const json_t *heat = json_object_get(layout, "heat");
  size_t count = 0;
  FOR_EACH (field, get_flag(heat, "is_hot") ? json_object_get(layout, "fields") : NULL) {
    if (!get_flag(field, "is_cold"))
      continue;
    page_line(page, "%s.%s takes %s of its struct's bytes and %s of its reads.",
              get_text(layout, "name"), get_text(field, "name"),
              percent_label(get_number(field, "size"), get_number(layout, "size")).text,
              get_integer(field, "reads")
                  ? percent_label(get_number(field, "reads"), get_number(heat, "reads")).text
                  : "none");
    count++;
  }
  return count;
}

void heat_report(const struct page *page, const json_t *layouts, const json_t *corpus) {
  if (!corpus)
    return;
  page_heading(page, "Cold fields in hot structs, on %s",
               plural_label((size_t)get_integer(corpus, "measured"), "shader").text);
  size_t count = 0;
  FOR_EACH (layout, layouts)
    count += print_cold_fields(page, layout);
  if (!count)
    page_line(page, "None.");
  size_t left_out = (size_t)(get_integer(corpus, "failed") + get_integer(corpus, "skipped"));
  if (left_out)
    page_line(page, "Left out: %s that did not compile; `sinter-bench run` says why.",
              plural_label(left_out, "file").text);
  FOR_EACH (layout, layouts)
    if (json_object_get(layout, "heat"))
      print_fields(page, layout);
}
