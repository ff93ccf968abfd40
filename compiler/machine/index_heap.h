// A binary heap of instruction indices, which gives up the oldest first.
#ifndef SN_MACHINE_INDEX_HEAP_H
#define SN_MACHINE_INDEX_HEAP_H

#include <stdint.h>

struct sn_index_heap {
  uint32_t *items; // with room for all that it may hold
  uint32_t count;
};

static inline void sn_index_heap_push(struct sn_index_heap *heap, uint32_t at) {
  uint32_t i = heap->count++;
  for (; i && heap->items[(i - 1) / 2] > at; i = (i - 1) / 2)
    heap->items[i] = heap->items[(i - 1) / 2];
  heap->items[i] = at;
}

static inline uint32_t sn_index_heap_pop(struct sn_index_heap *heap) {
  uint32_t oldest = heap->items[0];
  uint32_t moved = heap->items[--heap->count];
  uint32_t i = 0;
  for (uint32_t child = 1; child < heap->count; i = child, child = 2 * i + 1) {
    child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
    if (moved < heap->items[child])
      break;
    heap->items[i] = heap->items[child];
  }
  heap->items[i] = moved;
  return oldest;
}

#endif
