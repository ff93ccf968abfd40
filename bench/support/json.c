// Reads, updates, sorts and saves JSON records.
#include "bench/support/json.h"

#include <stdlib.h>
#include <string.h>

#include "bench/support/files.h"
#include "bench/support/text.h"

int64_t get_integer(const json_t *record, const char *key) {
  return json_integer_value(json_object_get(record, key));
}

double get_number(const json_t *record, const char *key) {
  return json_number_value(json_object_get(record, key));
}

const char *get_text(const json_t *record, const char *key) {
  const char *text = json_string_value(json_object_get(record, key));
  return text ? text : "";
}

bool get_flag(const json_t *record, const char *key) {
  const json_t *flag = json_object_get(record, key);
  return json_is_true(flag);
}

bool has_text(const json_t *record, const char *key, const char *text) {
  return strcmp(get_text(record, key), text) == 0;
}

void set_integer(json_t *record, const char *key, int64_t value) {
  json_object_set_new(record, key, must(json_integer(value)));
}

void set_number(json_t *record, const char *key, double value) {
  json_object_set_new(record, key, json_real(value));
}

void set_text(json_t *record, const char *key, const char *text) {
  char *printable = text_printable(text);
  json_object_set_new(record, key, must(json_string(printable)));
  free(printable);
}

void add_field(json_t *record, const json_t *source, const char *key) {
  set_integer(record, key, get_integer(record, key) + get_integer(source, key));
}

void raise_field(json_t *record, const json_t *source, const char *key) {
  if (get_integer(source, key) >= get_integer(record, key))
    set_integer(record, key, get_integer(source, key));
}

void copy_field(json_t *record, const json_t *source, const char *key) {
  json_t *value = json_object_get(source, key);
  if (value)
    json_object_set(record, key, value);
}

json_t *find_row(const json_t *array, const char *name) {
  FOR_EACH (row, array)
    if (has_text(row, "name", name))
      return row;
  return NULL;
}

json_t *named_row(json_t *array, const char *name) {
  json_t *row = find_row(array, name);
  if (!row) {
    row = must(json_object());
    set_text(row, "name", name);
    json_array_append_new(array, row);
  }
  return row;
}

struct sort_key {
  double value;
  size_t index;
};

static int compare_keys(const void *left, const void *right) {
  const struct sort_key *a = left;
  const struct sort_key *b = right;
  if (a->value != b->value)
    return a->value < b->value ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

json_t *sorted_by(const json_t *array, const char *key, bool largest_first) {
  struct sort_key *keys = allocate(json_array_size(array), sizeof *keys);
  size_t count = 0;
  FOR_EACH (row, array)
    if (json_object_get(row, key))
      keys[count++] = (struct sort_key){(largest_first ? -1 : 1) * get_number(row, key), row_index};
  qsort(keys, count, sizeof *keys, compare_keys);
  json_t *sorted = must(json_array());
  for (size_t i = 0; i < count; i++)
    json_array_append(sorted, json_array_get(array, keys[i].index));
  free(keys);
  return sorted;
}

void samples_add_all(struct samples *samples, const json_t *array) {
  FOR_EACH (value, array)
    samples_add(samples, json_number_value(value));
}

static int append_text(const char *text, size_t size, void *buffer) {
  bytes_append(buffer, text, size);
  return 0;
}

bool json_save(const json_t *document, const char *path, struct error *error) {
  if (!path)
    return true;
  struct bytes text = {0};
  json_dump_callback(document, append_text, &text, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
  bytes_append(&text, "\n", 1);
  bool saved = file_write(path, text.data, text.size, error);
  bytes_free(&text);
  return saved;
}
