// Turns records into layouts, and measures the room that their fields leave unused.
#include "bench/layout/layout.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "bench/layout/record.h"
#include "bench/worker/size_class.h"

#define IR_NAMES "sn_instr", "sn_src", "sn_block", "sn_region", "sn_preds"
const char *const layout_ir_names[] = {IR_NAMES, NULL};
const char *const layout_own_names[] = {IR_NAMES,    "sn_minstr",   "sn_operand",
                                        "sn_mblock", "sn_v3d_word", NULL};

// A name such as "box<char *[2]>" is tried as it stands before it is taken for a pattern.
// Whether a list of names and patterns takes this name.
static bool layout_name_matches(const char *const *names, const char *name) {
  for (size_t i = 0; names && names[i]; i++)
    if (strcmp(names[i], name) == 0 || fnmatch(names[i], name, 0) == 0)
      return true;
  return !names;
}

bool layout_matches(const char *const *names, const json_t *layout) {
  FOR_EACH (alias, json_object_get(layout, "typedefs"))
    if (layout_name_matches(names, json_string_value(alias)))
      return true;
  return layout && layout_name_matches(names, get_text(layout, "name"));
}

json_t *layout_size_classes(int64_t size) {
  json_t *classes = must(json_object());
  const char *allocator = NULL;
  for (size_t i = 0; (allocator = size_class_allocator(i)); i++)
    set_integer(classes, allocator, (int64_t)size_class(allocator, (size_t)size));
  return classes;
}

struct span {
  int64_t start;
  int64_t end;
};

static int compare_spans(const void *left, const void *right) {
  const struct span *a = left;
  const struct span *b = right;
  return (a->start > b->start) - (a->start < b->start);
}

// The bits that a field keeps from others. As in pahole, a bitfield keeps its whole unit of
// storage, up to any plain field in it, so that the rest counts as unused bits, not as a hole.
static struct span reserved_span(const struct record *record, const struct field *field) {
  struct span span = {field->first_bit, field_end_bit(field)};
  if (field->bit_size) {
    int64_t unit = record->is_packed ? 8 : field->alignment * 8;
    span = (struct span){span.start / unit * unit, round_up(span.end, unit)};
    const struct field *end = record->fields + record->field_count;
    for (const struct field *next = field + 1; next < end && next->first_bit < span.end; next++)
      if (!next->bit_size && next->first_bit >= field_end_bit(field))
        span.end = next->first_bit;
  }
  return span;
}

static struct span used_span(const struct record *record, const struct field *field) {
  (void)record;
  return (struct span){field->first_bit, field_end_bit(field)};
}

struct coverage {
  int64_t bits;
  int64_t gaps;
  int64_t end;
};

static struct coverage cover(const struct record *record,
                             struct span (*span_of)(const struct record *, const struct field *)) {
  struct span *spans = allocate(record->field_count, sizeof *spans);
  for (size_t i = 0; i < record->field_count; i++)
    spans[i] = span_of(record, &record->fields[i]);
  qsort(spans, record->field_count, sizeof *spans, compare_spans);
  struct coverage coverage = {0};
  for (size_t i = 0; i < record->field_count; i++) {
    int64_t start = spans[i].start > coverage.end ? spans[i].start : coverage.end;
    int64_t end = spans[i].end < record->size * 8 ? spans[i].end : record->size * 8;
    if (end < start)
      continue;
    coverage.gaps += start > coverage.end;
    coverage.bits += end - start;
    coverage.end = end;
  }
  free(spans);
  return coverage;
}

static void set_flag_if(json_t *object, const char *key, bool is_set) {
  if (is_set)
    json_object_set_new(object, key, json_true());
}

// Whether the field is a struct that ends, at any depth, in a flexible array.
static bool has_flexible_end(const struct field *field) {
  for (int i = 0; i < RECORD_MOST_DEPTH && field->embedded && field->embedded->field_count; i++) {
    field = &field->embedded->fields[field->embedded->field_count - 1];
    if (field->is_array && field->count == 0)
      return true;
  }
  return false;
}

static json_t *describe_field(const struct field *field) {
  json_t *object = must(json_object());
  set_text(object, "name", field->name);
  set_text(object, "type", field->type);
  set_integer(object, "offset", field->first_bit / 8);
  set_integer(object, "size", (field_end_bit(field) + 7) / 8 - field->first_bit / 8);
  set_integer(object, "alignment",
              field->declared_alignment ? field->declared_alignment : field->alignment);
  if (field->bit_size) {
    set_integer(object, "bit_offset", field->first_bit % 8);
    set_integer(object, "bit_size", field->bit_size);
  }
  if ((field->is_array || field->bit_size) && field->element_size >= 0)
    set_integer(object, "element_size", field->element_size);
  if (field->embeds)
    set_text(object, "embeds", field->embeds);
  set_flag_if(object, "is_flexible", field->is_array && field->count == 0);
  set_flag_if(object, "has_flexible_end", has_flexible_end(field));
  set_flag_if(object, "is_base", field->is_base);
  set_flag_if(object, "is_virtual", field->is_virtual);
  set_flag_if(object, "is_vtable", field->is_vtable);
  return object;
}

static json_t *keys_of(json_t *set) {
  json_t *keys = must(json_array());
  for (void *at = json_object_iter(set); at; at = json_object_iter_next(set, at))
    json_array_append_new(keys, json_string(json_object_iter_key(at)));
  return keys;
}

static json_t *describe(const struct record *record) {
  struct coverage reserved = cover(record, reserved_span);
  json_t *layout = must(json_object());
  set_text(layout, "name", record->name);
  set_text(layout, "kind", record->kind);
  set_integer(layout, "size", record->size);
  set_integer(layout, "alignment", record->alignment);
  set_integer(layout, "holes", reserved.gaps);
  set_integer(layout, "hole_bytes", (reserved.end - reserved.bits) / 8);
  set_integer(layout, "padding", record->size - reserved.end / 8);
  set_integer(layout, "unused_bits", reserved.bits - cover(record, used_span).bits);
  set_integer(layout, "cache_lines", round_up(record->size, CACHE_LINE_BYTES) / CACHE_LINE_BYTES);
  json_object_set_new(layout, "size_classes", layout_size_classes(record->size));
  set_flag_if(layout, "is_packed", record->is_packed);
  set_flag_if(layout, "is_inferred", record->is_inferred);
  if (record->has_variants)
    json_object_set(layout, "units", record->units);
  if (record->typedefs)
    json_object_set_new(layout, "typedefs", keys_of(record->typedefs));
  json_t *fields = must(json_array());
  for (size_t i = 0; i < record->field_count; i++)
    json_array_append_new(fields, describe_field(&record->fields[i]));
  json_object_set_new(layout, "fields", fields);
  return layout;
}

static int compare_names(const void *left, const void *right) {
  return strcmp((*(struct record *const *)left)->name, (*(struct record *const *)right)->name);
}

static bool record_matches(const char *const *names, const struct record *record) {
  json_t *set = record->typedefs;
  for (void *at = json_object_iter(set); at; at = json_object_iter_next(set, at))
    if (layout_name_matches(names, json_object_iter_key(at)))
      return true;
  return layout_name_matches(names, record->name);
}

static json_t *describe_matches(const struct catalogue *catalogue, const char *const *names) {
  struct record **firsts = allocate(catalogue->count, sizeof(struct record *));
  size_t count = 0;
  for (size_t i = 0; i < catalogue->count; i++) {
    struct record *record = catalogue->records[i];
    if (catalogue_find(catalogue, record->name) == record)
      firsts[count++] = record;
  }
  qsort(firsts, count, sizeof(struct record *), compare_names);
  json_t *layouts = must(json_array());
  for (size_t i = 0; i < count; i++) {
    for (struct record *record = firsts[i]; record; record = record->variant) {
      if (!record_matches(names, record))
        continue;
      record_settle(catalogue, record);
      json_array_append_new(layouts, describe(record));
    }
  }
  free(firsts);
  return layouts;
}

json_t *layouts_read(const char *elf, const char *const *names, struct error *error) {
  struct catalogue catalogue = {0};
  json_t *layouts =
      catalogue_read(&catalogue, elf, error) ? describe_matches(&catalogue, names) : NULL;
  catalogue_free(&catalogue);
  return layouts;
}
