// The layouts of the structs, unions and classes in an ELF file's DWARF, as JSON.
//
//   LAYOUT  {name, kind, size, alignment, holes, hole_bytes, padding, unused_bits, cache_lines,
//            size_classes: {allocator: bytes}, fields: [FIELD], is_packed?, is_inferred?, units?}
//   FIELD   {name, type, offset, size, alignment, bit_offset?, bit_size?, element_size?, embeds?,
//            is_flexible?, has_flexible_end?, is_base?, is_virtual?, is_vtable?}
//
// A bitfield starts `bit_offset` bits (0 to 7) into the byte at `offset`, and touches `size` bytes.
// Where different types share a name, each has its own layout, with the `units` that use it.
// docs/structs.md describes the rest.
#ifndef BENCH_LAYOUT_LAYOUT_H
#define BENCH_LAYOUT_LAYOUT_H

#include "bench/support/json.h"

#define STRUCTS_FORMAT "sinter-structs"
enum { STRUCTS_VERSION = 1, CACHE_LINE_BYTES = 64 };

// The names of the structs that the IR's nodes are made of, and a null.
extern const char *const layout_ir_names[];

// The same, with those of the machine IR.
extern const char *const layout_own_names[];

// An array of LAYOUTs in the order of their names. `names` holds names or shell patterns and ends
// with a null; a null list takes every type. The array is empty if nothing matches. Null: the file
// cannot be read or describes no types.
json_t *layouts_read(const char *elf, const char *const *names, struct error *error);

// The same for the name or any typedef of a layout; false for null.
bool layout_matches(const char *const *names, const json_t *layout);

// {allocator: the bytes that it sets aside for a request of `size`}.
json_t *layout_size_classes(int64_t size);

#endif
