// The catalogue of records, and the facts of a layout that follow from the ABI, not from DWARF.
#include "bench/layout/record.h"

#include <stdlib.h>
#include <string.h>

static void record_free(struct record *record) {
  for (size_t i = 0; i < record->field_count; i++) {
    free(record->fields[i].name);
    free(record->fields[i].type);
    free(record->fields[i].embeds);
  }
  json_decref(record->units);
  json_decref(record->typedefs);
  free(record->fields);
  free(record->name);
  free(record);
}

void catalogue_free(struct catalogue *catalogue) {
  for (size_t i = 0; i < catalogue->count; i++)
    record_free(catalogue->records[i]);
  free(catalogue->records);
  json_decref(catalogue->first_of_name);
}

struct record *catalogue_find(const struct catalogue *catalogue, const char *name) {
  const json_t *index = json_object_get(catalogue->first_of_name, name);
  return index ? catalogue->records[json_integer_value(index)] : NULL;
}

// The names of types do not count: compilers spell them differently, and so do typedefs.
static bool fields_agree(const struct field *a, const struct field *b) {
  return a->first_bit == b->first_bit && a->bit_size == b->bit_size && a->count == b->count &&
         (a->element_size == b->element_size || a->element_size < 0 || b->element_size < 0) &&
         strcmp(a->name, b->name) == 0;
}

static bool records_agree(const struct record *a, const struct record *b) {
  if (a->size != b->size || a->field_count != b->field_count)
    return false;
  for (size_t i = 0; i < a->field_count; i++)
    if (!fields_agree(&a->fields[i], &b->fields[i]))
      return false;
  return true;
}

struct record *catalogue_add(struct catalogue *catalogue, struct record *record) {
  struct record *last = NULL;
  for (struct record *old = catalogue_find(catalogue, record->name); old; old = old->variant) {
    if (records_agree(old, record)) {
      record_free(record);
      return old;
    }
    last = old;
  }
  if (!catalogue->first_of_name)
    catalogue->first_of_name = must(json_object());
  if (last) {
    last->variant = record;
    last->has_variants = record->has_variants = true;
  } else {
    json_object_set_new_nocheck(catalogue->first_of_name, record->name,
                                json_integer((json_int_t)catalogue->count));
  }
  record->units = must(json_array());
  catalogue->records = grow(catalogue->records, catalogue->count, sizeof(struct record *));
  catalogue->records[catalogue->count++] = record;
  return record;
}

// The bytes from a field to the next one that starts after it, or to the end of the record.
static int64_t room_of(const struct record *record, const struct field *field) {
  int64_t end = record->size * 8;
  for (size_t i = 0; i < record->field_count; i++) {
    const struct field *other = &record->fields[i];
    if (other->first_bit > field->first_bit && other->first_bit < end)
      end = other->first_bit;
  }
  return end > field->first_bit ? (end - field->first_bit) / 8 : 0;
}

static bool has_virtual_bases(const struct record *record) {
  return record->field_count && record->fields[record->field_count - 1].is_virtual;
}

// An empty base takes no room, and what follows a base may lie in its tail padding.
static int64_t extent_of_base(const struct record *record, const struct field *field) {
  const struct record *base = field->embedded;
  if (field->is_virtual || base->data_end == 0 || has_virtual_bases(base))
    return base->data_end;
  int64_t room = room_of(record, field);
  return base->size < room ? base->size : room;
}

static void settle_record(const struct catalogue *catalogue, struct record *record, int depth);

static void settle_field(const struct catalogue *catalogue, struct record *record,
                         struct field *field, int depth) {
  if (field->embeds && !field->embedded)
    field->embedded = catalogue_find(catalogue, field->embeds);
  if (field->embedded) {
    settle_record(catalogue, field->embedded, depth + 1);
    if (field->element_size < 0)
      field->element_size = field->embedded->size;
    if (field->embedded->alignment > field->alignment)
      field->alignment = field->embedded->alignment;
  }
  field->size = bounded_product(field->element_size, field->count);
  if (field->element_size < 0) {
    field->size = field->is_virtual || field->count == 0 ? 0 : room_of(record, field);
    record->is_inferred = true;
  } else if (field->is_base && field->embedded) {
    field->size = extent_of_base(record, field);
  }
}

// DWARF lists only the direct virtual bases, but each indirect one has its place here too.
static void inherit_virtual_bases(struct record *record, const struct record *base) {
  for (size_t i = 0; base != record && i < base->field_count; i++) {
    struct field field = base->fields[i];
    bool is_new = field.is_virtual;
    for (size_t j = 0; is_new && j < record->field_count; j++)
      is_new = !record->fields[j].is_virtual || strcmp(record->fields[j].name, field.name) != 0;
    if (!is_new)
      continue;
    field.name = format_string("%s", field.name);
    field.type = format_string("%s", field.type);
    field.embeds = field.embeds ? format_string("%s", field.embeds) : NULL;
    field.size = field.embedded ? field.embedded->data_end : 0;
    record->fields = grow(record->fields, record->field_count, sizeof field);
    record->fields[record->field_count++] = field;
  }
}

static void move_virtual_bases_last(struct record *record) {
  size_t kept = 0;
  for (size_t i = 0; i < record->field_count; i++) {
    struct field field = record->fields[i];
    if (field.is_virtual)
      continue;
    memmove(&record->fields[kept + 1], &record->fields[kept], (i - kept) * sizeof field);
    record->fields[kept++] = field;
  }
}

// DWARF finds a virtual base through the vtable. The Itanium ABI puts each after all other data,
// but an empty one, and one that is only a vtable pointer and can share ours, at the start.
static void place_virtual_bases(struct record *record, int64_t pointer_size) {
  int64_t end = record->data_end;
  for (size_t i = 0; i < record->field_count; i++) {
    struct field *field = &record->fields[i];
    if (!field->is_virtual)
      continue;
    int64_t offset = round_up(end, field->alignment);
    bool is_primary = end == 0 || (field->size == pointer_size && field->embedded &&
                                   field->embedded->field_count && i == 0);
    if (field->size == 0 || is_primary || offset + field->size > record->size)
      offset = 0;
    field->first_bit = offset * 8;
    end = offset + field->size > end ? offset + field->size : end;
    record->is_inferred = true;
  }
}

// DWARF has no word for packing. It shows in an offset or a size that the fields' types forbid.
static void settle_alignment(struct record *record) {
  int64_t natural = 1;
  int64_t allowed = record->size ? record->size & -record->size : RECORD_MOST_BYTES;
  for (size_t i = 0; i < record->field_count; i++) {
    const struct field *field = &record->fields[i];
    int64_t alignment = field->declared_alignment ? field->declared_alignment : field->alignment;
    int64_t offset = field->first_bit / 8;
    if (alignment > natural)
      natural = alignment;
    if (field->bit_size && field->first_bit % (alignment * 8) + field->bit_size > field->size * 8)
      allowed = 1;
    if (!field->bit_size && !field->is_base && offset % alignment && (offset & -offset) < allowed)
      allowed = offset & -offset;
    record->is_packed |= alignment < field->alignment;
  }
  record->is_packed |= allowed < natural;
  if (!record->alignment)
    record->alignment = allowed < natural ? allowed : natural;
}

static void settle_record(const struct catalogue *catalogue, struct record *record, int depth) {
  if (record->is_settled || depth > RECORD_MOST_DEPTH)
    return;
  record->is_settled = true;
  size_t own_count = record->field_count;
  for (size_t i = 0; i < own_count; i++) {
    struct field *field = &record->fields[i];
    settle_field(catalogue, record, field, depth);
    int64_t end = (field_end_bit(field) + 7) / 8;
    if (!field->is_virtual && end > record->data_end)
      record->data_end = end;
    if (field->is_base && field->embedded)
      inherit_virtual_bases(record, field->embedded);
  }
  move_virtual_bases_last(record);
  place_virtual_bases(record, catalogue->pointer_size);
  settle_alignment(record);
}

void record_settle(const struct catalogue *catalogue, struct record *record) {
  settle_record(catalogue, record, 0);
}
