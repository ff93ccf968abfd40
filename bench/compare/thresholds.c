// Reads a thresholds file. People type these, so a key that is not known is an error: a misspelt
// limit must not leave the default in force unnoticed.
#include "bench/compare/thresholds.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/support/text.h"

static const struct threshold {
  const char *key;
  size_t offset;
} known[] = {
#define X(name, value) {#name, offsetof(struct thresholds, name)},
    THRESHOLDS(X)
#undef X
};

struct thresholds thresholds_default(void) {
#define X(name, value) .name = (value),
  return (struct thresholds){THRESHOLDS(X)};
#undef X
}

bool thresholds_choose_at_head(struct thresholds *thresholds, const char *path,
                               struct repository *repository, struct error *error) {
  struct revision head = {0};
  bool has_head = repository && revision_resolve(repository, "HEAD", &head, error);
  bool chosen = thresholds_choose(thresholds, path, repository, has_head ? &head : NULL, error);
  revision_free(&head);
  return chosen;
}

json_t *thresholds_describe(const struct thresholds *thresholds) {
  json_t *record = must(json_object());
#define X(name, value) set_number(record, #name, thresholds->name);
  THRESHOLDS(X)
#undef X
  return record;
}

static bool take_value(struct thresholds *thresholds, bool *seen, const char *key,
                       const json_t *value, struct error *error) {
  if (strcmp(key, "format") == 0 || strcmp(key, "version") == 0 || strcasecmp(key, "comment") == 0)
    return true;
  size_t i = 0;
  while (i < COUNT_OF(known) && strcasecmp(key, known[i].key) != 0)
    i++;
  if (i == COUNT_OF(known)) {
    char *printable = text_printable(key);
    error_format(error, "unknown threshold \"%.60s\"; docs/compare.md lists them", printable);
    free(printable);
    return false;
  }
  if (seen[i])
    return FAIL_WITH(error, "%s is given twice", known[i].key);
  if (!json_is_number(value) || json_number_value(value) < 0)
    return FAIL_WITH(error, "%s takes a number from 0 up, with no quotes and no unit",
                     known[i].key);
  seen[i] = true;
  *(double *)((char *)thresholds + known[i].offset) = json_number_value(value);
  return true;
}

// Takes over `document`, which is null after a failure to read it.
static bool take_document(struct thresholds *thresholds, json_t *document, const char *name,
                          struct error *error) {
  bool seen[COUNT_OF(known)] = {0};
  bool good = document;
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (document, key, value)
    if (good && !take_value(thresholds, seen, key, value, error))
      good = FAIL_WITH(error, "%s: %s", name, error->text);
  json_decref(document);
  return good;
}

bool thresholds_choose(struct thresholds *thresholds, const char *path,
                       struct repository *repository, const struct revision *revision,
                       struct error *error) {
  *thresholds = thresholds_default();
  if (path)
    return take_document(thresholds,
                         json_load_document(path, THRESHOLDS_FORMAT, THRESHOLDS_VERSION, error),
                         path, error);
  struct bytes text = {0};
  struct error absent;
  if (!revision || !revision_read_file(repository, revision, THRESHOLDS_PATH, &text, &absent))
    return true;
  char *name = format_string(THRESHOLDS_PATH " of %s", revision_label(revision).text);
  bool good = take_document(
      thresholds, json_parse_document(&text, name, THRESHOLDS_FORMAT, THRESHOLDS_VERSION, error),
      name, error);
  free(name);
  bytes_free(&text);
  return good;
}
