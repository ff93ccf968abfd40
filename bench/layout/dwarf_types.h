// What a type in DWARF is called, and what it is made of.
#ifndef BENCH_LAYOUT_DWARF_TYPES_H
#define BENCH_LAYOUT_DWARF_TYPES_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "bench/layout/record.h"

// A DIE that names a type or a scope, or that imports a unit.
struct scope_entry {
  Dwarf_Die die;
  ptrdiff_t parent;      // -1 at the top of the unit
  char *name;            // qualified, once it has been asked for
  struct record *record; // once it has been read
};

// DIEs do not know their parents, so qualified names need a table of each unit, in file order.
struct scope_table {
  Dwarf_CU *unit;
  struct scope_entry *entries;
  size_t count;
  bool is_cplusplus;
  bool is_shared; // other units refer to it
  bool was_visited;
};

struct type_reader {
  void *tables; // a tsearch tree
  struct scope_table *current;
  int64_t pointer_size;
  int64_t scalar_alignment; // the most that the ABI gives an integer or a double
  const char *fault;        // the first sign of damage
};

// The table of the unit that holds `die`.
struct scope_table *scope_table_of(struct type_reader *reader, Dwarf_Die *die);

// Frees the table of a unit that has been read, unless another unit may ask for it again.
void scope_table_release(struct type_reader *reader, struct scope_table *table);

void type_reader_free(struct type_reader *reader);

// Null if the DIE is not one of those that tables hold.
struct scope_entry *scope_entry_of(struct type_reader *reader, Dwarf_Die *die);

// "ns::outer::inner". It lasts as long as the table.
const char *qualified_name(struct type_reader *reader, Dwarf_Die *die);

// The type of a member or a variable as C spells it, for the caller to free.
char *type_text(struct type_reader *reader, Dwarf_Die *owner);

// The type of a member or a variable, without its typedefs, qualifiers and array bounds.
struct type_shape {
  Dwarf_Die element;
  Dwarf_Die last_typedef; // its `addr` is null if there is none
  int64_t element_size;   // -1 if the type is only declared
  int64_t count;
  int64_t alignment; // 1 for a struct, whose own is not known yet
  bool is_array;
};
struct type_shape type_shape_of(struct type_reader *reader, Dwarf_Die *owner);

bool is_aggregate_tag(int tag);

// Sets `target` to the DIE that an attribute refers to, looking through to type units.
bool die_follow(struct type_reader *reader, Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);

// A constant from 0 to RECORD_MOST_BYTES, or `absent`.
int64_t die_number(Dwarf_Die *die, unsigned attribute, int64_t absent);

// DW_AT_alignment, or 0.
int64_t die_alignment(Dwarf_Die *die);

#endif
