// The shipped heap: nodes are bumped from one arena, and only compaction gives memory back.
#include "compiler/base/heap.h"

#ifndef SN_HEAP_TABLE

const char *sn_heap_strategy(void) {
  return "arena";
}

bool sn_heap_init(struct sn_heap *heap, struct sn_env *env) {
  heap->dead_bytes = 0;
  return sn_arena_init(&heap->arena, env);
}

void sn_heap_finish(struct sn_heap *heap) {
  sn_arena_finish(&heap->arena);
}

void sn_heap_clear(struct sn_heap *heap) {
  sn_arena_drop_to(&heap->arena, 0);
  heap->dead_bytes = 0;
}

void sn_heap_reset(struct sn_heap *heap) {
  sn_heap_clear(heap);
  sn_arena_extend(&heap->arena, SN_HEAP_SINK_BYTES);
  memset(heap->arena.base, 0, SN_HEAP_SINK_BYTES);
}

void sn_heap_swap(struct sn_heap *a, struct sn_heap *b) {
  struct sn_heap was_a = *a;
  *a = *b;
  *b = was_a;
}

void sn_heap_weigh(const struct sn_heap *heap, sinter_block_weigher *weigh, void *user,
                   sinter_heap_weight *weight) {
  (void)weigh;
  (void)user;
  weight->requested_bytes += heap->arena.top;
  weight->held_bytes += heap->arena.top;
}

struct sn_heap_usage sn_heap_usage(const struct sn_heap *heap) {
  const struct sn_arena *arena = &heap->arena;
  return (struct sn_heap_usage){arena->allocations, arena->dropped + arena->top, arena->top};
}

#endif
