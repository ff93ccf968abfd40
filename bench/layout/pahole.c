// Reads the summary comments that end pahole's listing of a struct:
//
//   /* size: 24, cachelines: 1, members: 3 */
//   /* sum members: 13, holes: 1, sum holes: 7 */
//   /* padding: 4 */
//
// No one query finds every struct. A listing misses typedef'd anonymous ones, and a query by name
// can stop at `typedef struct x x`. So it asks by name, and then for a listing.
#include "bench/layout/pahole.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/process.h"

enum { PAHOLE_SECONDS = 120, CROSS_CHECK_SECONDS = 10 };

bool pahole_require(struct error *error) {
  return process_require("pahole", "dwarves", error);
}

// A figure is left out when it is zero. Each label starts with the punctuation before it, since
// "holes" and "padding" also end longer labels.
static int64_t figure(const char *summary, const char *label) {
  const char *found = strstr(summary, label);
  return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

// Cuts a listing down to the first struct whose first line starts with `opening`.
static char *isolate(char *listing, const char *opening) {
  char *start = strstr(listing, opening);
  while (start && start != listing && start[-1] != '\n')
    start = strstr(start + 1, opening);
  char *end = start ? strstr(start, "\n}") : NULL;
  if (!end)
    return NULL;
  *end = '\0';
  return start;
}

static bool parse(const char *text, struct struct_layout *layout) {
  const char *summary = text ? strstr(text, "\n\t/* size: ") : NULL;
  if (!summary)
    return false;
  *layout = (struct struct_layout){
      .size = figure(summary, "/* size: "),
      .members = figure(summary, ", members: "),
      .holes = figure(summary, ", holes: "),
      .hole_bytes = figure(summary, ", sum holes: "),
      .padding = figure(summary, "/* padding: "),
      .unused_bits = figure(summary, ", sum bit holes: ") + figure(summary, "/* bit_padding: "),
  };
  return true;
}

static bool query(const char *elf, const char *option, const char *name, const char *opening,
                  struct struct_layout *layout, struct error *error) {
  const char *argv[] = {"pahole", "--format_path=dwarf", option, name, "--", elf, NULL};
  struct process_result result;
  if (!process_run(argv, PAHOLE_SECONDS, &result, error))
    return false;
  bool found = parse(isolate(result.output.data, opening), layout);
  if (!found && result.end != PROCESS_EXITED) {
    process_describe(&result, error);
    error_format(error, "%s: pahole %s", elf, error->text);
  } else if (!found) {
    error_format(error, "%s: pahole finds no struct %s; it needs a build with -g, not stripped",
                 elf, name);
  }
  process_result_free(&result);
  return found;
}

bool pahole_layout(const char *elf, const char *name, struct struct_layout *layout,
                   struct error *error) {
  if (access(elf, R_OK) != 0)
    return FAIL_WITH(error, "%s: %s", elf, strerror(errno));
  char *opening = format_string("struct %s {", name);
  bool found = query(elf, "--class_name", name, "", layout, error) ||
               query(elf, "--prefix_filter", name, opening, layout, error);
  free(opening);
  return found;
}

// pahole mistakes bases for holes, and knows neither namespaces nor which unit a type is from.
static bool is_plain(const json_t *layout) {
  FOR_EACH (field, json_object_get(layout, "fields"))
    if (get_flag(field, "is_base") || get_flag(field, "is_vtable"))
      return false;
  return !has_text(layout, "kind", "union") && !json_object_get(layout, "units");
}

// `text` runs from "struct NAME {" or "typedef struct {" up to the line `last`, "} NAME;".
static void cross_check(const char *text, const char *last, const json_t *by_name) {
  const char *name = strncmp(text, "typedef struct {", 16) == 0 ? last : text;
  name += strcspn(name, " ");
  name += *name == ' ';
  json_t *layout = json_object_getn(by_name, name, strcspn(name, " ;\n"));
  struct struct_layout found;
  if (!layout || !parse(text, &found) ||
      found.members != (int64_t)json_array_size(json_object_get(layout, "fields")))
    return;
  json_t *figures = must(json_object());
  set_integer(figures, "size", found.size);
  set_integer(figures, "holes", found.holes);
  set_integer(figures, "hole_bytes", found.hole_bytes);
  set_integer(figures, "padding", found.padding);
  bool agrees = true;
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (figures, key, value)
    agrees &= json_equal(value, json_object_get(layout, key));
  json_object_set_new(figures, "agrees", json_boolean(agrees));
  // A namesake in some namespace must not displace the struct itself.
  if (agrees || !json_object_get(layout, "pahole"))
    json_object_set(layout, "pahole", figures);
  json_decref(figures);
}

bool pahole_cross_check(const char *elf, json_t *layouts, struct error *error) {
  const char *argv[] = {"pahole", "--format_path=dwarf", "--anon_include", "--", elf, NULL};
  struct process_result result;
  if (!pahole_require(error) || !process_run(argv, CROSS_CHECK_SECONDS, &result, error))
    return false;
  json_t *by_name = must(json_object());
  FOR_EACH (layout, layouts)
    if (is_plain(layout))
      json_object_set(by_name, get_text(layout, "name"), layout);
  bool good = process_succeeded(&result);
  char *end = NULL;
  for (char *text = result.output.data; good && text && (end = strstr(text, "\n}"));) {
    *end = '\0';
    cross_check(text + strspn(text, "\n"), end + 1, by_name);
    text = strchr(end + 1, '\n');
  }
  if (!good) {
    process_describe(&result, error);
    error_format(error, "pahole %s", error->text);
  }
  json_decref(by_name);
  process_result_free(&result);
  return good;
}
