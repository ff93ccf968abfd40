// Recognises and reads micro files.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/micro/micro.h"
#include "bench/support/files.h"

// A pipe can be read only once. The search spares a large run file a second parse.
bool micro_is_file(const char *path) {
  struct stat status;
  struct bytes text = {0};
  struct error ignored;
  bool is_micro = false;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
      file_read(path, 1 << 30, &text, &ignored) && strstr(text.data, "\"" MICRO_FORMAT "\"")) {
    json_t *document = json_load_object(path, MICRO_FORMAT, &ignored);
    is_micro = !document || has_text(document, "format", MICRO_FORMAT);
    json_decref(document);
  }
  bytes_free(&text);
  return is_micro;
}

static bool is_positive(const json_t *number) {
  return json_number_value(number) > 0;
}

// The field that is wrong, or null. `names` collects those that have been met.
static const char *find_fault(const json_t *record, json_t *names) {
  const char *name = get_text(record, "name");
  if (!*name || json_object_get(names, name))
    return "name";
  json_object_set_new(names, name, json_true());
  if (json_is_string(json_object_get(record, "message")))
    return NULL;
  const json_t *samples = json_object_get(record, "samples_ns");
  if (!json_array_size(samples))
    return "samples_ns";
  FOR_EACH (sample, samples)
    if (!json_is_number(sample) || json_number_value(sample) < 0)
      return "samples_ns";
  if (!is_positive(json_object_get(record, "items")))
    return "items";
  const json_t *instructions = json_object_get(record, "instructions");
  return instructions && !is_positive(instructions) ? "instructions" : NULL;
}

static bool check_shape(const json_t *results, const char *path, struct error *error) {
  const json_t *records = json_object_get(results, "benchmarks");
  if (!json_array_size(records))
    return FAIL_WITH(error, "%s: damaged: it lists no benchmarks", path);
  json_t *names = must(json_object());
  const char *fault = NULL;
  FOR_EACH (record, records)
    if (!fault && (fault = find_fault(record, names)))
      error_format(error, "%s: damaged: benchmarks[%zu].%s is missing or wrong", path, record_index,
                   fault);
  json_decref(names);
  return !fault;
}

json_t *micro_file_load(const char *path, struct error *error) {
  json_t *results = json_load_document(path, MICRO_FORMAT, MICRO_VERSION, error);
  if (results && !check_shape(results, path, error)) {
    json_decref(results);
    return NULL;
  }
  return results;
}
