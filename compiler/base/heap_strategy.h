// What a strategy of the table build defines. It is one file, chosen when a program is linked:
//
//   heap_control.c  the arena through the table, which prices the table alone
//   heap_gc.c       size-class slabs, with mark and sweep
//   heap_malloc.c   a call to malloc for each node
//
// Besides the functions below, it defines those that heap.h leaves to it. It may keep what it likes
// in `storage`, which is emptied with the heap, and it lowers `held_bytes` for each node it frees.
#ifndef SN_BASE_HEAP_STRATEGY_H
#define SN_BASE_HEAP_STRATEGY_H

#include "compiler/base/heap.h"

#ifdef SN_HEAP_TABLE

void *sn_strategy_obtain(struct sn_heap *heap, size_t bytes);
void sn_strategy_free_all(struct sn_heap *heap);

// All the memory that it holds for nodes, with each block of malloc's weighed by the caller.
size_t sn_strategy_weigh(const struct sn_heap *heap, sinter_block_weigher *weigh, void *user);

// malloc, failing with SINTER_ERROR_MEMORY.
void *sn_heap_malloc(struct sn_heap *heap, size_t bytes);

static inline uint32_t *sn_node_sizes(const struct sn_heap *heap) {
  return (uint32_t *)heap->sizes.base;
}

static inline uint32_t sn_num_handles(const struct sn_heap *heap) {
  return (uint32_t)(heap->sizes.top / sizeof(uint32_t));
}

#endif

#endif
