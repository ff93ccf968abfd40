// Which memory a pointer reaches, and what an instruction does to memory.
#ifndef SN_ANALYSIS_MEMORY_H
#define SN_ANALYSIS_MEMORY_H

#include "compiler/ir/ir.h"

// With an enum sn_memory: every access must happen, as written.
enum { SN_MEMORY_VOLATILE = 1 << 7 };

// Remembers each pointer's answer, by index, for the length of one pass. Starts as zeros.
struct sn_memory_cache SN_VECTOR(uint8_t);

// A deref's parent. None for the start of a chain: a variable, a parameter, a cast, a phi, ...
static inline sn_value sn_deref_parent(const struct sn_module *m, sn_value pointer) {
  bool is_step = sn_is(m, pointer, SN_DEREF) && sn_op(m, pointer) != SN_OP_DEREF_CAST;
  return is_step ? sn_src_value(m, pointer, 0) : SN_NO_VALUE;
}

static inline sn_value sn_deref_root(const struct sn_module *m, sn_value pointer) {
  for (sn_value parent; (parent = sn_deref_parent(m, pointer));)
    pointer = parent;
  return pointer;
}

uint32_t sn_find_pointer_memory(const struct sn_module *m, struct sn_memory_cache *cache,
                                sn_value pointer);

// One enum sn_memory, perhaps with SN_MEMORY_VOLATILE.
static inline uint32_t sn_pointer_memory(const struct sn_module *m, struct sn_memory_cache *cache,
                                         sn_value pointer) {
  uint32_t index = sn_index(m, pointer);
  uint32_t known = index < cache->capacity ? cache->items[index] : 0;
  return known ? known : sn_find_pointer_memory(m, cache, pointer);
}

// Has a load, store or copy no memory operands but hints?
static inline bool sn_access_is_plain(const struct sn_module *m, sn_value v) {
  const uint32_t hints = SN_MemoryAccessAligned | SN_MemoryAccessNontemporal;
  uint32_t count = sn_num_literals(m, v);
  return !count || (count <= 1U + !!(sn_literal(m, v, 0) & SN_MemoryAccessAligned) &&
                    !(sn_literal(m, v, 0) & ~hints));
}

// Is it a load whose result is the same wherever it runs?
static inline bool sn_is_invariant_load(const struct sn_module *m, struct sn_memory_cache *cache,
                                        sn_value v) {
  return sn_op(m, v) == SN_OP_LOAD && sn_access_is_plain(m, v) &&
         sn_pointer_memory(m, cache, sn_src_value(m, v, 0)) == SN_MEMORY_READ_ONLY;
}

// Must it stay even if nothing uses its result?
bool sn_has_side_effect(const struct sn_module *m, struct sn_memory_cache *cache, sn_value v);

// The enum sn_memory that it may read and write, through pointers or otherwise.
uint32_t sn_memory_read_by(const struct sn_module *m, struct sn_memory_cache *cache, sn_value v);
uint32_t sn_memory_written_by(const struct sn_module *m, struct sn_memory_cache *cache, sn_value v);

#endif
