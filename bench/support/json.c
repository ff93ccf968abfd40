// Reads, updates, sorts and saves JSON records.
#include "bench/support/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

void append_printable(json_t *array, char *text) {
  char *printable = text_printable(text);
  json_array_append_new(array, must(json_string(printable)));
  free(printable);
  free(text);
}

bool holds_text(const json_t *array, const char *text) {
  FOR_EACH (item, array)
    if (json_is_string(item) && strcmp(json_string_value(item), text) == 0)
      return true;
  return false;
}

void add_field(json_t *record, const json_t *source, const char *key) {
  int64_t sum;
  if (__builtin_add_overflow(get_integer(record, key), get_integer(source, key), &sum))
    sum = get_integer(source, key) < 0 ? INT64_MIN : INT64_MAX;
  set_integer(record, key, sum);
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

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **sorted_keys(json_t *record) {
  const char **keys = allocate(json_object_size(record) + 1, sizeof *keys);
  size_t count = 0;
  for (void *at = json_object_iter(record); at; at = json_object_iter_next(record, at))
    keys[count++] = json_object_iter_key(at);
  qsort(keys, count, sizeof *keys, compare_names);
  return keys;
}

void samples_add_all(struct samples *samples, const json_t *array) {
  FOR_EACH (value, array)
    samples_add(samples, json_number_value(value));
}

static bool check_case_of(const json_t *document, const char *wanted, struct error *error) {
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach ((json_t *)document, key, value)
    if (strcasecmp(key, wanted) == 0 && !json_object_get(document, wanted))
      return FAIL_WITH(error, "letter case matters: write \"%s\" as \"%s\"", key, wanted);
  return true;
}

bool json_check_format(const json_t *document, const char *format, int version,
                       struct error *error) {
  if (!check_case_of(document, "format", error) || !check_case_of(document, "version", error))
    return false;
  if (!*get_text(document, "format"))
    return FAIL_WITH(error, "not a %s file: it names no format", format);
  if (!has_text(document, "format", format)) {
    char *found = text_printable(get_text(document, "format"));
    error_format(error, "not a %s file: its format is \"%.60s\"", format, found);
    free(found);
    return false;
  }
  int64_t found = get_integer(document, "version");
  if (found < 1)
    return FAIL_WITH(
        error, "damaged: its version is not a whole number from 1 up, with no point and no quotes");
  return found <= version ||
         FAIL_WITH(error,
                   "version %" PRId64 " of %s is newer than this sinter-bench's %d; use a newer "
                   "sinter-bench",
                   found, format, version);
}

// Whether the text up to `end` finishes with a comma and a closing bracket.
static bool ends_in_spare_comma(const char *text, const char *end) {
  if (end == text || (end[-1] != '}' && end[-1] != ']'))
    return false;
  do
    end--;
  while (end > text && isspace((unsigned char)end[-1]));
  return end > text && end[-1] == ',';
}

static json_t *parse_object(const char *text, const char *end, const char *format,
                            struct error *error) {
  if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
    text += 3;
  const char *first = text + strspn(text, " \t\r\n");
  if (first == end) {
    error_format(error, "the file is empty");
    return NULL;
  }
  if (*first != '{') {
    bool wide = strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
    error_format(error, "not a %s file: %s", format,
                 wide                             ? "it is UTF-16; save it as UTF-8"
                 : *first == '/' || *first == '#' ? "JSON allows no comments"
                                                  : "it holds no JSON object");
    return NULL;
  }
  json_error_t fault;
  json_t *document = json_loadb(text, (size_t)(end - text), JSON_REJECT_DUPLICATES, &fault);
  if (document)
    return document;
  enum json_error_code code = json_error_code(&fault);
  // Inside a word or a character, Jansson takes the end for a fault of syntax.
  bool cut = code == json_error_premature_end_of_input ||
             (fault.position == end - text && !strchr("}\n", end[-1]));
  char *cause = text_printable(fault.text);
  error_format(error, "damaged at line %d: %s", fault.line,
               cut                                 ? "the file is cut short"
               : code == json_error_stack_overflow ? "it is nested too deeply"
               : ends_in_spare_comma(text, text + fault.position)
                   ? "JSON allows no comma after the last item"
                   : cause);
  free(cause);
  return NULL;
}

static json_t *parse_named(const struct bytes *text, const char *name, const char *format,
                           struct error *error) {
  const char *start = text->size ? text->data : "";
  json_t *document = parse_object(start, start + text->size, format, error);
  if (!document)
    error_format(error, "%s: %s", name, error->text);
  return document;
}

// Passes on a document of the right format, and frees any other.
static json_t *admit(json_t *document, const char *name, const char *format, int version,
                     struct error *error) {
  if (!document || json_check_format(document, format, version, error))
    return document;
  json_decref(document);
  error_format(error, "%s: %s", name, error->text);
  return NULL;
}

json_t *json_parse_document(const struct bytes *text, const char *name, const char *format,
                            int version, struct error *error) {
  return admit(parse_named(text, name, format, error), name, format, version, error);
}

json_t *json_load_object(const char *path, const char *format, struct error *error) {
  struct bytes text = {0};
  if (!file_read(path, (size_t)1 << 30, &text, error)) {
    error_format(error, "%s: %s", path, error->text);
    return NULL;
  }
  json_t *document = parse_named(&text, path, format, error);
  bytes_free(&text);
  return document;
}

json_t *json_load_document(const char *path, const char *format, int version, struct error *error) {
  return admit(json_load_object(path, format, error), path, format, version, error);
}

// Not UTF-8, so that no file can have such a field.
#define FOLDED_TEXT "\xff"

void fold_record(json_t *record, const char *const *visible) {
  char *text = must(json_dumps(record, JSON_COMPACT));
  json_t *rest = must(json_object());
  for (; *visible; visible++)
    copy_field(rest, record, *visible);
  json_object_clear(record);
  json_object_update_new(record, rest);
  json_object_set_new_nocheck(record, FOLDED_TEXT, must(json_string_nocheck(text)));
  free(text);
}

bool is_folded(const json_t *record) {
  return json_object_get(record, FOLDED_TEXT);
}

json_t *unfolded(const json_t *record) {
  return is_folded(record) ? must(json_loads(get_text(record, FOLDED_TEXT), 0, NULL))
                           : json_incref((json_t *)record);
}

struct printer {
  FILE *file;
  const char *margin; // of the value that Jansson prints as if it stood alone
};

static int print_text(const char *text, size_t size, void *user) {
  const struct printer *printer = user;
  for (size_t i = 0; i < size; i++) {
    putc_unlocked(text[i], printer->file);
    if (text[i] == '\n')
      fputs(printer->margin, printer->file);
  }
  return 0;
}

static void print_value(FILE *file, const json_t *value, const char *margin) {
  json_t *whole = unfolded(value);
  json_dump_callback(whole, print_text, &(struct printer){file, margin},
                     JSON_INDENT(1) | JSON_REAL_PRECISION(12) | JSON_ENCODE_ANY);
  json_decref(whole);
}

static void print_field(FILE *file, const char *key, const json_t *value) {
  json_t *name = must(json_string(key));
  print_value(file, name, "");
  json_decref(name);
  fputs(": ", file);
  FOR_EACH (item, value) {
    fputs(item_index ? ",\n  " : "[\n  ", file);
    print_value(file, item, "  ");
  }
  if (json_array_size(value))
    fputs("\n ]", file);
  else
    print_value(file, value, " ");
}

// The same text as Jansson's own.
static bool print_document(FILE *file, const void *source) {
  json_t *document = (json_t *)source;
  const char *separator = "{\n ";
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (document, key, value) {
    fputs(separator, file);
    print_field(file, key, value);
    separator = ",\n ";
  }
  if (json_object_size(document))
    fputs("\n}", file);
  else
    print_value(file, document, "");
  return fputc('\n', file) != EOF && !ferror(file);
}

bool json_save(const json_t *document, const char *path, struct error *error) {
  return !path || file_print(path, (struct file_contents){print_document, document}, error);
}
