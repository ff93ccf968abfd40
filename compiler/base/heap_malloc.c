// The strategy "malloc": a block for each node. `storage` lists the nodes that the running pass has
// released, which are freed when it ends.
#include <stdlib.h>

#include "compiler/base/heap_strategy.h"

#ifdef SN_HEAP_TABLE

const char *sn_heap_strategy(void) {
  return "malloc";
}

void *sn_strategy_obtain(struct sn_heap *heap, size_t bytes) {
  return sn_heap_malloc(heap, bytes);
}

void sn_heap_release(struct sn_heap *heap, sn_handle node, size_t bytes) {
  memcpy(heap->storage.base + sn_arena_extend(&heap->storage, sizeof node), &node, sizeof node);
  heap->dead_bytes += bytes;
}

enum sn_collection sn_heap_collection_due(const struct sn_heap *heap, sinter_compaction policy) {
  (void)policy;
  return heap->storage.top ? SN_COLLECT_RELEASED : SN_COLLECT_NOTHING;
}

void sn_heap_mark(struct sn_heap *heap, sn_handle node) {
  (void)heap;
  (void)node;
}

static void free_node(struct sn_heap *heap, sn_handle node) {
  free(sn_resolve(heap, node));
  heap->held_bytes -= sn_node_sizes(heap)[node];
  sn_node_sizes(heap)[node] = 0;
}

void sn_heap_collect(struct sn_heap *heap) {
  const sn_handle *released = (const sn_handle *)heap->storage.base;
  for (size_t i = 0; i < heap->storage.top / sizeof *released; i++)
    free_node(heap, released[i]);
  sn_arena_drop_to(&heap->storage, 0);
  heap->dead_bytes = 0;
}

void sn_strategy_free_all(struct sn_heap *heap) {
  for (sn_handle node = 0, end = sn_num_handles(heap); node < end; node++) {
    if (sn_node_sizes(heap)[node])
      free_node(heap, node);
  }
}

size_t sn_strategy_weigh(const struct sn_heap *heap, sinter_block_weigher *weigh, void *user) {
  size_t held = 0;
  for (sn_handle node = 0; node < sn_num_handles(heap); node++) {
    if (sn_node_sizes(heap)[node])
      held += weigh(user, sn_resolve(heap, node), sn_node_sizes(heap)[node]);
  }
  return held;
}

#endif
