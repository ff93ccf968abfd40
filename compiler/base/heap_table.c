// The table build's heap. A strategy is three definitions: its name, obtain and give_back.
//
//   control  the arena through the table, which prices the table alone
//   malloc   a call to malloc for each node (SN_HEAP_MALLOC, and always under AddressSanitizer)
#include "compiler/base/heap.h"

#ifdef SN_HEAP_TABLE

#include <stdlib.h>

#if defined(SN_HEAP_MALLOC) || defined(SN_ADDRESS_SANITIZER)

const char *sn_heap_strategy(void) {
  return "malloc";
}

static void *obtain(struct sn_heap *heap, size_t bytes) {
  void *node = malloc(bytes);
  if (!node)
    sn_fail(heap->arena.env, SINTER_ERROR_MEMORY, "out of memory: malloc refused %zu bytes", bytes);
  return node;
}

static void give_back(struct sn_heap *heap, void *node, size_t bytes) {
  free(node);
  heap->held_bytes -= bytes;
  heap->dead_bytes -= SN_MIN(heap->dead_bytes, bytes);
}

#else

const char *sn_heap_strategy(void) {
  return "control";
}

static void *obtain(struct sn_heap *heap, size_t bytes) {
  return heap->storage.base + sn_arena_extend(&heap->storage, bytes);
}

static void give_back(struct sn_heap *heap, void *node, size_t bytes) {
  (void)heap;
  (void)node;
  (void)bytes;
}

#endif

static void **table_of(const struct sn_heap *heap) {
  return (void **)heap->arena.base;
}
static uint32_t *sizes_of(const struct sn_heap *heap) {
  return (uint32_t *)heap->sizes.base;
}

static void free_node(struct sn_heap *heap, sn_handle node) {
  give_back(heap, table_of(heap)[node], sizes_of(heap)[node]);
  sizes_of(heap)[node] = 0;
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
      sn_arena_init(&heap->doomed, env) && sn_arena_init(&heap->storage, env))
    return true;
  sn_heap_finish(heap);
  return false;
}

void sn_heap_finish(struct sn_heap *heap) {
  if (heap->storage.base)
    sn_heap_clear(heap);
  sn_arena_finish(&heap->arena);
  sn_arena_finish(&heap->sizes);
  sn_arena_finish(&heap->doomed);
  sn_arena_finish(&heap->storage);
}

void sn_heap_clear(struct sn_heap *heap) {
  for (sn_handle node = 0; node < heap->sizes.top / sizeof(uint32_t); node++) {
    if (sizes_of(heap)[node])
      free_node(heap, node);
  }
  sn_arena_drop_to(&heap->arena, 0);
  sn_arena_drop_to(&heap->sizes, 0);
  sn_arena_drop_to(&heap->doomed, 0);
  sn_arena_drop_to(&heap->storage, 0);
  heap->dead_bytes = 0;
  heap->held_bytes = 0;
}

void sn_heap_reset(struct sn_heap *heap) {
  sn_heap_clear(heap);
  add_entries(heap, 1);
  table_of(heap)[0] = memset(heap->sink, 0, sizeof heap->sink);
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
  char *address = obtain(heap, bytes);
  sizes_of(heap)[node] = (uint32_t)bytes;
  table_of(heap)[node] = address;
  for (uint32_t slot = 0; slot < parts; slot++)
    table_of(heap)[node + 1 + slot] = address + header_bytes + part_bytes * slot;
  heap->allocations++;
  heap->allocated_bytes += bytes;
  heap->held_bytes += bytes;
  return node;
}

void sn_heap_release(struct sn_heap *heap, sn_handle node, size_t bytes) {
  memcpy(heap->doomed.base + sn_arena_extend(&heap->doomed, sizeof node), &node, sizeof node);
  heap->dead_bytes += bytes;
}

void sn_heap_collect(struct sn_heap *heap) {
  const sn_handle *doomed = (const sn_handle *)heap->doomed.base;
  for (size_t i = 0; i < heap->doomed.top / sizeof *doomed; i++)
    free_node(heap, doomed[i]);
  sn_arena_drop_to(&heap->doomed, 0);
}

struct sn_heap_usage sn_heap_usage(const struct sn_heap *heap) {
  return (struct sn_heap_usage){heap->allocations, heap->allocated_bytes, heap->held_bytes};
}

#endif
