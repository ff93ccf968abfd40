// The table build's heap: the table itself. heap_strategy.h says who supplies the nodes.
#include <stdlib.h>

#include "compiler/base/heap_strategy.h"

#ifdef SN_HEAP_TABLE

void *sn_heap_malloc(struct sn_heap *heap, size_t bytes) {
  void *block = malloc(bytes);
  if (!block)
    sn_fail(heap->arena.env, SINTER_ERROR_MEMORY, "out of memory: malloc refused %zu bytes", bytes);
  return block;
}

static void **table_of(const struct sn_heap *heap) {
  return (void **)heap->arena.base;
}

// The entries own nothing until their size is set, so a failure between the steps leaks nothing.
static sn_handle add_entries(struct sn_heap *heap, size_t count) {
  size_t offset = sn_arena_extend(&heap->sizes, count * sizeof(uint32_t));
  memset(heap->sizes.base + offset, 0, count * sizeof(uint32_t));
  sn_arena_extend(&heap->arena,
                  heap->sizes.top / sizeof(uint32_t) * sizeof(void *) - heap->arena.top);
  return (sn_handle)(offset / sizeof(uint32_t));
}

bool sn_heap_init(struct sn_heap *heap, struct sn_env *env) {
  *heap = (struct sn_heap){0};
  if (sn_arena_init(&heap->arena, env) && sn_arena_init(&heap->sizes, env) &&
      sn_arena_init(&heap->storage, env))
    return true;
  sn_heap_finish(heap);
  return false;
}

void sn_heap_finish(struct sn_heap *heap) {
  if (heap->storage.base)
    sn_heap_clear(heap);
  sn_arena_finish(&heap->arena);
  sn_arena_finish(&heap->sizes);
  sn_arena_finish(&heap->storage);
}

void sn_heap_clear(struct sn_heap *heap) {
  sn_strategy_free_all(heap);
  sn_arena_drop_to(&heap->arena, 0);
  sn_arena_drop_to(&heap->sizes, 0);
  sn_arena_drop_to(&heap->storage, 0);
  heap->dead_bytes = 0;
  heap->held_bytes = 0;
}

void sn_heap_reset(struct sn_heap *heap) {
  sn_heap_clear(heap);
  add_entries(heap, 1);
  table_of(heap)[0] = memset(heap->sink, 0, sizeof heap->sink);
  heap->held_bytes = sizeof heap->sink; // as in the arena, so that both compact at the same size
}

void sn_heap_swap(struct sn_heap *a, struct sn_heap *b) {
  struct sn_heap was_a = *a;
  *a = *b;
  *b = was_a;
  if (a->arena.top)
    table_of(a)[0] = a->sink;
  if (b->arena.top)
    table_of(b)[0] = b->sink;
}

sn_handle sn_heap_allocate_parts(struct sn_heap *heap, size_t bytes, size_t header_bytes,
                                 size_t part_bytes, uint32_t parts) {
  sn_handle node = add_entries(heap, 1 + (size_t)parts);
  char *address = sn_strategy_obtain(heap, bytes);
  sn_node_sizes(heap)[node] = (uint32_t)bytes;
  table_of(heap)[node] = address;
  for (uint32_t slot = 0; slot < parts; slot++)
    table_of(heap)[node + 1 + slot] = address + header_bytes + part_bytes * slot;
  heap->allocations++;
  heap->allocated_bytes += bytes;
  heap->held_bytes += bytes;
  return node;
}

void sn_heap_weigh(const struct sn_heap *heap, sinter_block_weigher *weigh, void *user,
                   sinter_heap_weight *weight) {
  weight->requested_bytes += heap->held_bytes;
  weight->held_bytes +=
      sn_strategy_weigh(heap, weigh, user) + (heap->held_bytes ? sizeof heap->sink : 0);
  weight->table_bytes += heap->arena.top + heap->sizes.top;
}

struct sn_heap_usage sn_heap_usage(const struct sn_heap *heap) {
  return (struct sn_heap_usage){heap->allocations, heap->allocated_bytes, heap->held_bytes};
}

#endif
