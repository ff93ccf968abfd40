// Prints the verdict, then the changes or the layouts, then the suggestions.
#include "bench/report/structs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/heat/heat.h"
#include "bench/layout/layout.h"
#include "bench/report/price.h"
#include "bench/support/text.h"

enum { WIDEST_CELL = 60, MOST_MOVES = 6 };

static void take_cell(struct table *table, char *text) {
  table_cell(table, text);
  free(text);
}

static void number_cell(struct table *table, const json_t *record, const char *key) {
  take_cell(table, json_object_get(record, key)
                       ? format_string("%" PRId64, get_integer(record, key))
                       : format_string("-"));
}

// The names of templates can fill a screen.
static void clipped_cell(struct table *table, const char *text) {
  int length = WIDEST_CELL;
  if (strlen(text) <= WIDEST_CELL + 3) {
    table_cell(table, text);
    return;
  }
  while ((text[length] & 0xc0) == 0x80)
    length--;
  take_cell(table, format_string("%.*s...", length, text));
}

// Tells types of one name apart by the first unit that uses each.
static char *with_unit(const char *text, const json_t *layout) {
  const json_t *units = json_object_get(layout, "units");
  if (!json_array_size(units))
    return format_string("%s", text);
  return format_string("%s (in %s%s)", text, json_string_value(json_array_get(units, 0)),
                       json_array_size(units) > 1 ? " and others" : "");
}

// "arena 24, gc 32"; with `after`, "arena 24 -> 32, gc stays 32".
static char *classes_text(const json_t *before, const json_t *after) {
  char *text = format_string("%s", "");
  const char *name = NULL;
  json_t *size = NULL;
  json_object_foreach (json_object_get(before, "size_classes"), name, size) {
    int64_t from = json_integer_value(size);
    int64_t to = get_integer(json_object_get(after, "size_classes"), name);
    char *head = format_string("%s%s%s%s %" PRId64, text, *text ? ", " : "", name,
                               after && to == from ? " stays" : "", from);
    free(text);
    text =
        after && to != from ? format_string("%s -> %" PRId64, head, to) : format_string("%s", head);
    free(head);
  }
  return text;
}

static void print_classes(const struct page *page, const json_t *before, const json_t *after) {
  char *text = classes_text(before, after);
  page_line(page, "size classes: %s", text);
  free(text);
}

static void gap_row(struct table *table, int64_t start, int64_t bits, const char *what) {
  take_cell(table, format_string(start % 8 ? "%" PRId64 ":%d" : "%" PRId64 "%.0d", start / 8,
                                 (int)(start % 8)));
  take_cell(table, bits % 8 ? format_string("%s", plural_label((size_t)bits, "bit").text)
                            : format_string("%" PRId64, bits / 8));
  table_cell(table, what);
  table_cell(table, "");
}

// The bits left in a byte get a row of their own, so that a hole is told in bytes.
static void gap_rows(struct table *table, int64_t start, int64_t end, const char *what) {
  int64_t odd = start % 8 && end - start > 8 - start % 8 ? 8 - start % 8 : 0;
  if (odd)
    gap_row(table, start, odd, "(unused)");
  if (end > start + odd)
    gap_row(table, start + odd, end - start - odd, (end - start - odd) % 8 ? "(unused)" : what);
}

static void field_row(struct table *table, const json_t *field) {
  int64_t bits = get_integer(field, "bit_size");
  int64_t offset = get_integer(field, "offset");
  if (bits) {
    take_cell(table,
              format_string("%" PRId64 ":%" PRId64, offset, get_integer(field, "bit_offset")));
    table_cell(table, plural_label((size_t)bits, "bit").text);
  } else {
    number_cell(table, field, "offset");
    number_cell(table, field, "size");
  }
  clipped_cell(table, get_flag(field, "is_virtual") ? "(virtual base)"
                      : get_flag(field, "is_base")  ? "(base)"
                                                    : get_text(field, "name"));
  clipped_cell(table, get_text(field, "type"));
}

static void print_fields(const struct page *page, const json_t *layout) {
  struct table table = table_create("offset|size|<field|<type");
  json_t *fields = sorted_by(json_object_get(layout, "fields"), "offset", false);
  int64_t end = 0;
  int64_t line = 0;
  FOR_EACH (field, fields) {
    int64_t offset = get_integer(field, "offset");
    int64_t start = offset * 8 + get_integer(field, "bit_offset");
    int64_t bits = get_integer(field, "bit_size");
    gap_rows(&table, end, start, "(hole)");
    if (offset / CACHE_LINE_BYTES > line) {
      line = offset / CACHE_LINE_BYTES;
      table_cell(&table, "");
      table_cell(&table, "");
      take_cell(&table, format_string("-- cache line %" PRId64 " --", line + 1));
      table_cell(&table, "");
    }
    field_row(&table, field);
    start += bits ? bits : get_integer(field, "size") * 8;
    end = start > end ? start : end;
  }
  gap_rows(&table, end, get_integer(layout, "size") * 8, "(padding)");
  page_table(page, &table);
  json_decref(fields);
}

static void print_layout(const struct page *page, const json_t *layout) {
  char *name = with_unit(get_text(layout, "name"), layout);
  page_heading(page, "%s %s: %s, %saligned to %" PRId64 "%s", get_text(layout, "kind"), name,
               plural_label((size_t)get_integer(layout, "size"), "byte").text,
               get_flag(layout, "is_packed") ? "packed, " : "", get_integer(layout, "alignment"),
               get_flag(layout, "is_inferred") ? " (bases or sizes partly inferred)" : "");
  free(name);
  print_fields(page, layout);
}

// One column for each allocator, and one for budgets if there are any.
static struct table overview_table(const json_t *layouts, bool *has_budgets) {
  FOR_EACH (layout, layouts)
    *has_budgets |= json_object_get(layout, "budget") != NULL;
  struct bytes titles = {0};
  const char *first = *has_budgets ? "budget|size" : "size";
  const char *figures = "|holes|hole bytes|padding|unused bits|lines|";
  bytes_append(&titles, first, strlen(first));
  bytes_append(&titles, figures, strlen(figures));
  const char *name = NULL;
  json_t *size = NULL;
  json_object_foreach (json_object_get(json_array_get(layouts, 0), "size_classes"), name, size) {
    bytes_append(&titles, name, strlen(name));
    bytes_append(&titles, "|", 1);
  }
  bytes_append(&titles, "<struct", strlen("<struct"));
  struct table table = table_create(titles.data);
  bytes_free(&titles);
  return table;
}

static void print_overview(const struct page *page, const json_t *layouts) {
  static const char *const keys[] = {"budget",  "size",        "holes",      "hole_bytes",
                                     "padding", "unused_bits", "cache_lines"};
  bool has_budgets = false;
  struct table table = overview_table(layouts, &has_budgets);
  FOR_EACH (layout, layouts) {
    for (size_t i = !has_budgets; i < COUNT_OF(keys); i++)
      number_cell(&table, layout, keys[i]);
    json_t *classes = json_object_get(layout, "size_classes");
    const char *name = NULL;
    json_t *size = NULL;
    json_object_foreach (classes, name, size)
      number_cell(&table, classes, name);
    char *title = with_unit(get_text(layout, "name"), layout);
    take_cell(&table, format_string("%s%s", title, get_flag(layout, "is_over") ? "  OVER" : ""));
    free(title);
  }
  page_heading(page, "Sizes, and the size class under each allocator");
  page_table(page, &table);
}

static void print_field_changes(const struct page *page, const json_t *rows) {
  struct table table = table_create("<change|<field|<");
  size_t moves = 0;
  FOR_EACH (row, rows) {
    if (has_text(row, "change", "moved") && !*get_text(row, "through") && ++moves > MOST_MOVES)
      continue;
    const char *through = get_text(row, "through");
    table_cell(&table, get_text(row, "change"));
    clipped_cell(&table, get_text(row, "name"));
    take_cell(&table, format_string("%s%s%s", get_text(row, "text"), *through ? ", through " : "",
                                    through));
  }
  page_table(page, &table);
  if (moves > MOST_MOVES)
    page_line(page, "and %s moved", plural_label(moves - MOST_MOVES, "more field").text);
}

static void print_change(const struct page *page, const json_t *change, bool in_detail) {
  static const char *const figures[][2] = {{"alignment", "alignment"},
                                           {"hole_bytes", "bytes in holes"},
                                           {"padding", "padding"},
                                           {"cache_lines", "cache lines"}};
  const json_t *base = json_object_get(change, "base");
  const json_t *new = json_object_get(change, "new");
  char *text = with_unit(get_text(change, "text"), new ? new : base);
  if (in_detail)
    page_heading(page, "%s", text);
  else
    page_line(page, "%s", text);
  free(text);
  if (!in_detail)
    return;
  if (json_array_size(json_object_get(change, "fields")))
    print_field_changes(page, json_object_get(change, "fields"));
  for (size_t i = 0; i < COUNT_OF(figures); i++)
    if (get_integer(base, figures[i][0]) != get_integer(new, figures[i][0]))
      page_line(page, "%s: %" PRId64 " -> %" PRId64, figures[i][1],
                get_integer(base, figures[i][0]), get_integer(new, figures[i][0]));
  if (get_integer(base, "size") != get_integer(new, "size"))
    print_classes(page, base, new);
  if (json_object_get(change, "budget"))
    page_line(page, "%s its budget of %" PRId64,
              get_integer(new, "size") > get_integer(change, "budget") ? "over" : "within",
              get_integer(change, "budget"));
}

static void print_changes(const struct page *page, const json_t *changes, size_t top) {
  bool has_listed = false;
  FOR_EACH (change, changes) {
    bool in_detail =
        change_index < top && json_object_get(change, "base") && json_object_get(change, "new");
    if (!in_detail && !has_listed)
      page_heading(page, "%s", change_index < top ? "New and gone" : "In brief (--top shows more)");
    has_listed |= !in_detail;
    print_change(page, change, in_detail);
  }
}

static void print_suggestion(const struct page *page, const json_t *layout) {
  const json_t *suggestion = json_object_get(layout, "suggestion");
  char *name = with_unit(get_text(layout, "name"), layout);
  page_heading(page, "%s can shrink from %" PRId64 " to %" PRId64 " bytes", name,
               get_integer(layout, "size"), get_integer(suggestion, "size"));
  free(name);
  struct bytes order = {0};
  FOR_EACH (field, json_object_get(suggestion, "order")) {
    bytes_append(&order, ", ", field_index ? 2 : 0);
    bytes_append(&order, json_string_value(field), json_string_length(field));
  }
  page_line(page, "order: %s", order.data);
  bytes_free(&order);
  print_classes(page, layout, suggestion);
  const char *allocator = NULL;
  json_t *size = NULL;
  json_object_foreach (json_object_get(layout, "size_classes"), allocator, size)
    if (json_equal(size, json_object_get(json_object_get(suggestion, "size_classes"), allocator)))
      page_line(page, "saves nothing as an allocation of its own under %s: same size class",
                allocator);
  page_line(page, "confirmed by %s", get_text(suggestion, "confirmed_by"));
}

static void print_suggestions(const struct page *page, const json_t *layouts, size_t top) {
  size_t count = 0;
  FOR_EACH (layout, layouts) {
    if (json_object_get(layout, "suggestion")) {
      print_suggestion(page, layout);
      count++;
    } else if (json_object_get(layout, "no_suggestion") && json_array_size(layouts) <= top) {
      page_heading(page, "No order for %s: %s.", get_text(layout, "name"),
                   get_text(layout, "no_suggestion"));
      count++;
    }
  }
  if (count == 0)
    page_heading(page, "No order of fields was found that makes a struct smaller.");
}

static void print_cross_check(const struct page *page, const json_t *document, size_t top) {
  const json_t *layouts = json_object_get(document, "structs");
  size_t checked = 0;
  size_t agreed = 0;
  FOR_EACH (layout, layouts) {
    checked += json_object_get(layout, "pahole") != NULL;
    agreed += get_flag(json_object_get(layout, "pahole"), "agrees");
  }
  if (json_object_get(document, "pahole_error"))
    page_heading(page, "Not cross-checked: %s.", get_text(document, "pahole_error"));
  if (checked)
    page_heading(page, "pahole lists %zu of these, and agrees on size, holes and padding for %zu.",
                 checked, agreed);
  FOR_EACH (layout, layouts) {
    const json_t *other = json_object_get(layout, "pahole");
    if (other && !get_flag(other, "agrees") && top > 0) {
      page_line(page, "%s: it has size %" PRId64 ", %" PRId64 " bytes in holes, padding %" PRId64,
                get_text(layout, "name"), get_integer(other, "size"),
                get_integer(other, "hole_bytes"), get_integer(other, "padding"));
      top--;
    }
  }
}

void report_structs(const struct page *page, const json_t *document, size_t top) {
  const json_t *layouts = json_object_get(document, "structs");
  const json_t *changes = json_object_get(document, "changes");
  bool has_failed = has_text(document, "verdict", "fail");
  page_title(page, "%s%s",
             has_failed                       ? "FAIL: "
             : *get_text(document, "verdict") ? "PASS: "
                                              : "",
             get_text(document, "summary"));
  if (changes) {
    page_line(page, "base: %s", get_text(document, "base_file"));
    page_line(page, "new:  %s", get_text(document, "file"));
    print_changes(page, changes, top);
    report_prices(page, document);
  } else {
    print_overview(page, layouts);
    if (json_array_size(layouts) > top)
      page_heading(page, "To see fields, narrow this to %zu structs with --match, or raise --top.",
                   top);
    else
      FOR_EACH (layout, layouts)
        print_layout(page, layout);
    print_cross_check(page, document, top);
  }
  heat_report(page, layouts, json_object_get(document, "heat_corpus"));
  if (get_flag(document, "has_suggestions"))
    print_suggestions(page, layouts, top);
  if (has_failed)
    page_heading(page, "If the growth is meant, allow it in a budgets file: --write-budgets FILE.");
}
