// Jansson, with shorthands for records. Readers treat a missing field as zero or empty, which is
// what lets one version of a format read another.
#ifndef BENCH_SUPPORT_JSON_H
#define BENCH_SUPPORT_JSON_H

#include <jansson.h>
#include <stdint.h>

#include "bench/support/memory.h"
#include "bench/support/statistics.h"

// Runs the statement that follows with `item` set to each element of an array; null is empty.
#define FOR_EACH(item, array)                                                                      \
  for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                     \
    for (json_t * (item); ((item) = json_array_get(array, item##_index)); item##_index++)

int64_t get_integer(const json_t *record, const char *key);
double get_number(const json_t *record, const char *key);
const char *get_text(const json_t *record, const char *key);
bool get_flag(const json_t *record, const char *key);
bool has_text(const json_t *record, const char *key, const char *text);

void set_integer(json_t *record, const char *key, int64_t value);
void set_number(json_t *record, const char *key, double value);

// Stores text_printable(text), since JSON cannot hold arbitrary bytes.
void set_text(json_t *record, const char *key, const char *text);

// Appends text_printable(text) to an array, and frees `text`.
void append_printable(json_t *array, char *text);

// Whether an array holds this string.
bool holds_text(const json_t *array, const char *text);

// Adds a field of `source` to the same field of `record`, or raises it to that value. A sum
// saturates.
void add_field(json_t *record, const json_t *source, const char *key);
void raise_field(json_t *record, const json_t *source, const char *key);

// Makes `record` share the field with `source`, if that has it.
void copy_field(json_t *record, const json_t *source, const char *key);

// The record in `array` whose "name" is `name`, or null; named_row appends it if need be.
json_t *find_row(const json_t *array, const char *name);
json_t *named_row(json_t *array, const char *name);

// A new array of the records that have the number `key`, largest or smallest first. Stable.
json_t *sorted_by(const json_t *array, const char *key, bool largest_first);

// An object's keys in order, and then a null. The caller frees the array.
const char **sorted_keys(json_t *record);

// Adds each number of an array.
void samples_add_all(struct samples *samples, const json_t *array);

// Jansson takes ten times the bytes of a record's text. So a record that only waits to be saved can
// be folded: it becomes its text, and only the `visible` fields, a list that a null ends, can still
// be read. json_save unfolds the records in a document's own arrays, one at a time.
void fold_record(json_t *record, const char *const *visible);
bool is_folded(const json_t *record);

// A new reference to the whole record: a copy if it is folded, and otherwise itself.
json_t *unfolded(const json_t *record);

// Reads a stored document of at most 1 GiB, with or without a byte-order mark, and checks that it
// is of this `format` and of `version` or older. The error names the file.
json_t *json_load_document(const char *path, const char *format, int version, struct error *error);

// The same for text that has been read; errors call it `name`.
json_t *json_parse_document(const struct bytes *text, const char *name, const char *format,
                            int version, struct error *error);

// The reading alone, for a caller that takes several formats. `format` says which, in errors.
json_t *json_load_object(const char *path, const char *format, struct error *error);

// The same check of `format` and `version`, for a document in memory.
bool json_check_format(const json_t *document, const char *format, int version,
                       struct error *error);

// Writes a document atomically. A null path is an output that was not asked for.
bool json_save(const json_t *document, const char *path, struct error *error);

#endif
