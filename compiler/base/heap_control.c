// The strategy "control": the shipped arena behind the table. It counts dead bytes as that does, so
// it is compacted at the same points, and the two differ by the table alone.
#include "compiler/base/heap_strategy.h"

#ifdef SN_HEAP_TABLE

const char *sn_heap_strategy(void) {
  return "control";
}

void *sn_strategy_obtain(struct sn_heap *heap, size_t bytes) {
  return heap->storage.base + sn_arena_extend(&heap->storage, bytes);
}

void sn_heap_release(struct sn_heap *heap, sn_handle node, size_t bytes) {
  (void)node;
  heap->dead_bytes += bytes;
}

enum sn_collection sn_heap_collection_due(const struct sn_heap *heap, sinter_compaction policy) {
  (void)heap;
  (void)policy;
  return SN_COLLECT_NOTHING;
}

void sn_heap_mark(struct sn_heap *heap, sn_handle node) {
  (void)heap;
  (void)node;
}

void sn_heap_collect(struct sn_heap *heap) {
  (void)heap;
}

void sn_strategy_free_all(struct sn_heap *heap) {
  (void)heap;
}

size_t sn_strategy_weigh(const struct sn_heap *heap, sinter_block_weigher *weigh, void *user) {
  (void)weigh;
  (void)user;
  return heap->storage.top;
}

#endif
