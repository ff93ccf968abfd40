// Reads and writes budgets. People type these, so whatever is not understood is an error.
#include "bench/layout/budgets.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "bench/support/text.h"

static bool refuse(const char *before, const char *key, const char *after, struct error *error) {
  char *printable = text_printable(key);
  error_format(error, "%s\"%.200s\"%s", before, printable, after);
  free(printable);
  return false;
}

// Returns the document's own {name: bytes}, or null.
static json_t *find_sizes(json_t *document, struct error *error) {
  json_t *sizes = NULL;
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (document, key, value) {
    if (strcasecmp(key, "structs") == 0 && !sizes) {
      sizes = value;
    } else if (strcmp(key, "format") != 0 && strcmp(key, "version") != 0 &&
               strcasecmp(key, "comment") != 0) {
      refuse("unexpected key ", key, "; budgets stand in one \"structs\" object", error);
      return NULL;
    }
  }
  if (json_is_object(sizes))
    return sizes;
  error_format(error, "it needs an object such as \"structs\": {\"sn_src\": 16}");
  return NULL;
}

// Also turns 16.0 into 16.
static bool check_sizes(json_t *sizes, struct error *error) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (sizes, name, value) {
    double bytes = json_number_value(value);
    if (!json_is_number(value) || bytes < 0 || bytes > 1e15 || bytes != (double)(int64_t)bytes)
      return refuse("the budget of ", name,
                    " takes a whole number of bytes, with no quotes and no unit", error);
    set_integer(sizes, name, (int64_t)bytes);
  }
  return true;
}

// `document` is null after a failure to read it.
static json_t *checked_sizes(json_t *document, const char *file, struct error *error) {
  if (!document)
    return NULL;
  json_t *sizes = find_sizes(document, error);
  if (sizes && check_sizes(sizes, error))
    return sizes;
  error_format(error, "%s: %s", file, error->text);
  return NULL;
}

json_t *budgets_choose(const char *path, struct repository *repository,
                       const struct revision *revision, struct error *error) {
  struct bytes text = {0};
  struct error absent;
  if (!path &&
      (!revision || !revision_read_file(repository, revision, BUDGETS_PATH, &text, &absent)))
    return must(json_object());
  char *file = path ? format_string("%s", path)
                    : format_string(BUDGETS_PATH " of %s", revision_label(revision).text);
  json_t *document = path
                         ? json_load_document(path, BUDGETS_FORMAT, BUDGETS_VERSION, error)
                         : json_parse_document(&text, file, BUDGETS_FORMAT, BUDGETS_VERSION, error);
  json_t *sizes = json_incref(checked_sizes(document, file, error));
  json_decref(document);
  free(file);
  bytes_free(&text);
  return sizes;
}

bool budgets_allow(const json_t *budgets, const char *name, int64_t size) {
  return json_object_get(budgets, name) && size <= get_integer(budgets, name);
}

bool budgets_write(const char *path, const json_t *layouts, struct error *error) {
  struct stat status;
  bool exists = strcmp(path, "-") != 0 && stat(path, &status) == 0 && status.st_size > 0;
  json_t *document = exists ? json_load_document(path, BUDGETS_FORMAT, BUDGETS_VERSION, error)
                            : must(json_pack("{s:s, s:i, s:{}}", "format", BUDGETS_FORMAT,
                                             "version", BUDGETS_VERSION, "structs"));
  json_t *sizes = checked_sizes(document, path, error);
  // Types that share a name share a budget, which must hold the largest.
  json_t *largest = must(json_object());
  FOR_EACH (layout, layouts)
    if (get_integer(layout, "size") >= get_integer(largest, get_text(layout, "name")))
      set_integer(largest, get_text(layout, "name"), get_integer(layout, "size"));
  bool saved = sizes && json_object_update(sizes, largest) == 0 && json_save(document, path, error);
  json_decref(largest);
  json_decref(document);
  return saved;
}
