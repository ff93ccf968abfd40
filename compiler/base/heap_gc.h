// The sizes that the gc strategy works in.
#ifndef SN_BASE_HEAP_GC_H
#define SN_BASE_HEAP_GC_H

#include <stddef.h>

enum {
  SN_GC_HEADER_BYTES = 8,
  SN_GC_CLASS_STEP = 16,
  SN_GC_CLASSES = 32,
  SN_GC_LARGEST_CELL = SN_GC_CLASSES * SN_GC_CLASS_STEP, // a larger one has a slab to itself
  SN_GC_SLAB_BYTES = 8 << 10,
};

// A cell is a header and a node.
static inline size_t sn_gc_cell_bytes(size_t node_bytes) {
  return (SN_GC_HEADER_BYTES + node_bytes + SN_GC_CLASS_STEP - 1) & -(size_t)SN_GC_CLASS_STEP;
}

#endif
