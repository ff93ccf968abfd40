// Structs, unions and classes as the DWARF reader collects them. A program repeats a type in every
// unit that uses it; the catalogue keeps one record of each.
#ifndef BENCH_LAYOUT_RECORD_H
#define BENCH_LAYOUT_RECORD_H

#include "bench/support/json.h"

// Sizes and offsets beyond this are damage. It keeps sums of bits far from overflowing.
#define RECORD_MOST_BYTES ((int64_t)1 << 56)

enum { RECORD_MOST_DEPTH = 256 }; // of types within types

struct field {
  char *name;
  char *type;
  int64_t first_bit;
  int64_t bit_size;     // 0 unless it is a bitfield
  int64_t size;         // of a bitfield, that of its declared type
  int64_t element_size; // -1 while the unit only declares the type
  int64_t count;        // of elements; 1 unless it is an array
  int64_t alignment;    // that its type has by nature
  int64_t declared_alignment;
  char *embeds;            // the struct that it holds by value, if any,
  struct record *embedded; // and its record, if known
  bool is_array;
  bool is_base;
  bool is_virtual;
  bool is_vtable;
};

struct record {
  char *name;
  const char *kind;
  int64_t size;
  int64_t alignment; // as declared, or 0, until the record is settled
  int64_t data_end;  // where its last field ends, virtual bases aside
  struct field *fields;
  size_t field_count;
  json_t *units;          // the names of those that use it
  json_t *typedefs;       // the set of the typedefs of its tag, or null
  struct record *variant; // the next different type of this name
  bool has_variants;
  bool is_settled;
  bool is_packed;
  bool is_inferred; // the DWARF leaves out the place or the size of a field
};

struct catalogue {
  struct record **records;
  size_t count;
  json_t *first_of_name; // {name: index}
  int64_t pointer_size;
};

// The first record of this name, or null.
struct record *catalogue_find(const struct catalogue *catalogue, const char *name);

// Takes over `record`, and returns it, or the equal one that was there before.
struct record *catalogue_add(struct catalogue *catalogue, struct record *record);

void catalogue_free(struct catalogue *catalogue);

// Fills a zeroed catalogue from the file's DWARF. Free it after a failure too.
bool catalogue_read(struct catalogue *catalogue, const char *elf, struct error *error);

// Works out what the DWARF does not say, once every unit is read: the sizes of fields whose types
// other units define, alignments, the extent of bases and the places of virtual ones.
void record_settle(const struct catalogue *catalogue, struct record *record);

static inline int64_t round_up(int64_t value, int64_t step) {
  return (value + step - 1) / step * step;
}

// The product of two sizes or counts, held at RECORD_MOST_BYTES.
static inline int64_t bounded_product(int64_t a, int64_t b) {
  return b > 0 && a > RECORD_MOST_BYTES / b ? RECORD_MOST_BYTES : a * b;
}

static inline int64_t field_end_bit(const struct field *field) {
  return field->first_bit + (field->bit_size ? field->bit_size : field->size * 8);
}

#endif
