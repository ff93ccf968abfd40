// What selection asks about an access to memory: its offset, its components, and its ordering.
#ifndef SN_MACHINE_SELECT_MEMORY_H
#define SN_MACHINE_SELECT_MEMORY_H

#include "compiler/lower/layout.h"

static inline uint32_t sn_class_of(const struct sn_module *m, sn_value pointer) {
  return sn_storage_class(m, sn_type_of(m, pointer));
}

bool sn_is_accessed(const struct sn_module *m, sn_value variable);
// The components of a value that anything reads; a pointer or a handle has two.
uint32_t sn_used_parts(const struct sn_module *m, sn_value v);
// To the end of its last word.
uint64_t sn_block_bytes(const struct sn_layouts *layouts, sn_type block);

// ---- Offsets ----

enum { SN_DEEPEST_SUM = 4 }; // of those that are taken apart

// A number of bytes.
struct sn_offset {
  sn_ref dynamic; // or none
  uint32_t constant;
};

struct sn_offset sn_offset_of(const struct sn_module *m, sn_value offset_pointer);
// Is the dynamic part known to be a multiple of 1 << shift?
bool sn_offset_is_aligned(const struct sn_module *m, struct sn_offset offset, uint32_t shift);
// Is it a product with a constant, or a shift by one?
bool sn_is_product(const struct sn_module *m, sn_ref ref, sn_ref *index, uint32_t *stride);

// ---- Ordering ----

// SPIR-V's Scope and MemorySemantics.
enum { SN_SCOPE_WORKGROUP = 2, SN_SCOPE_INVOCATION = 4 };
enum {
  SN_ACQUIRES = 0x2 | 0x8 | 0x10,
  SN_RELEASES = 0x4 | 0x8 | 0x10,
  SN_OF_SHARED = 0x100,
  SN_OF_GLOBAL = 0x40 | 0x200 | 0x800,
};

// A scope, or semantics. Refuses one that is no constant.
uint32_t sn_scope_operand(const struct sn_module *m, sn_value v, uint32_t slot);

#endif
