// Where IR nodes live, and the only code that knows the allocation strategy.
//
// A node is a header followed by equal parts, such as an instruction and its sources. A 32-bit
// handle names a node, and the node's handle plus a step for each slot names a part. Handle 0 is
// no node; it resolves to a small sink, so that list code may write through it without a branch.
//
//   shipped build   a handle is an offset into one arena, and a step is the size of a part
//   table build     a handle indexes a table of addresses, and a step is 1; each node comes from
//   (SN_HEAP_TABLE) the strategy that was linked in (heap_strategy.h)
//
// A released node stays readable until sn_heap_collect, which runs between passes. So a worklist
// may hold nodes that were deleted under it, whichever strategy is in use.
#ifndef SN_BASE_HEAP_H
#define SN_BASE_HEAP_H

#include "compiler/base/env.h"

typedef uint32_t sn_handle;

// Declares a handle type. Each is its own enum, so that the compiler refuses to mix them up.
#define SN_HANDLE_TYPE(name, none) typedef enum name##_handle{none, none##_LIMIT = INT32_MAX} name

enum { SN_HEAP_SINK_BYTES = 256 };

struct sn_heap {
  struct sn_arena arena; // the nodes, or the table of their addresses
  size_t dead_bytes;     // released, and still held
#ifdef SN_HEAP_TABLE
  struct sn_arena sizes;   // a uint32_t for each handle; 0 for parts
  struct sn_arena storage; // the strategy's own
  uint64_t allocations;
  uint64_t allocated_bytes;
  size_t held_bytes;
  uint64_t sink[SN_HEAP_SINK_BYTES / sizeof(uint64_t)];
#endif
};

struct sn_heap_usage {
  uint64_t allocations;     // since the heap was made
  uint64_t allocated_bytes; // likewise
  size_t held_bytes;        // in nodes not yet freed, at the sizes asked for
};

const char *sn_heap_strategy(void);

// False when address space has run out. The heap must be reset before its first use.
bool sn_heap_init(struct sn_heap *heap, struct sn_env *env);
void sn_heap_finish(struct sn_heap *heap);

// Frees every node. Clearing cannot fail; resetting also readies the heap for new nodes.
void sn_heap_clear(struct sn_heap *heap);
void sn_heap_reset(struct sn_heap *heap);

// Exchanges the nodes of two heaps that share an environment.
void sn_heap_swap(struct sn_heap *a, struct sn_heap *b);

struct sn_heap_usage sn_heap_usage(const struct sn_heap *heap);

// Adds the heap to `weight`, as sinter_weigh_heap describes.
void sn_heap_weigh(const struct sn_heap *heap, sinter_block_weigher *weigh, void *user,
                   sinter_heap_weight *weight);

// What sn_heap_collect would free, if it is worth calling.
enum sn_collection {
  SN_COLLECT_NOTHING,
  SN_COLLECT_RELEASED,
  SN_COLLECT_UNMARKED, // so first mark every live node; marking handle 0 does nothing
};

// Sizes are multiples of 4, and so is a node's alignment. `bytes` covers header, parts and tail.
#ifdef SN_HEAP_TABLE

sn_handle sn_heap_allocate_parts(struct sn_heap *heap, size_t bytes, size_t header_bytes,
                                 size_t part_bytes, uint32_t parts);

// The strategy defines these, and sn_heap_strategy.
void sn_heap_release(struct sn_heap *heap, sn_handle node, size_t bytes);
enum sn_collection sn_heap_collection_due(const struct sn_heap *heap, sinter_compaction policy);
void sn_heap_mark(struct sn_heap *heap, sn_handle node);
void sn_heap_collect(struct sn_heap *heap);

static inline void *sn_resolve(const struct sn_heap *heap, sn_handle handle) {
  return ((void **)heap->arena.base)[handle];
}

static inline bool sn_heap_must_grow(const struct sn_heap *heap, size_t bytes) {
  (void)heap;
  (void)bytes;
  return false;
}

#define SN_PART_STEPS(header_bytes, part_bytes, slot) (1 + (uint32_t)(slot))

#else

static inline sn_handle sn_heap_allocate_parts(struct sn_heap *heap, size_t bytes,
                                               size_t header_bytes, size_t part_bytes,
                                               uint32_t parts) {
  (void)header_bytes;
  (void)part_bytes;
  (void)parts;
  return (sn_handle)sn_arena_extend(&heap->arena, bytes);
}

// A hint: code that leaves this case to another function makes no call when it allocates.
static inline bool sn_heap_must_grow(const struct sn_heap *heap, size_t bytes) {
  return !sn_arena_has_room(&heap->arena, bytes);
}

static inline void sn_heap_release(struct sn_heap *heap, sn_handle node, size_t bytes) {
  (void)node;
  heap->dead_bytes += bytes;
}

static inline enum sn_collection sn_heap_collection_due(const struct sn_heap *heap,
                                                        sinter_compaction policy) {
  (void)heap;
  (void)policy;
  return SN_COLLECT_NOTHING;
}

static inline void sn_heap_mark(struct sn_heap *heap, sn_handle node) {
  (void)heap;
  (void)node;
}

static inline void sn_heap_collect(struct sn_heap *heap) {
  (void)heap;
}

static inline void *sn_resolve(const struct sn_heap *heap, sn_handle handle) {
  return heap->arena.base + handle;
}

#define SN_PART_STEPS(header_bytes, part_bytes, slot)                                              \
  ((uint32_t)(header_bytes) + (uint32_t)(part_bytes) * (uint32_t)(slot))

#endif

// Asks for what lies `distance` bytes from a node, where that says anything about other nodes.
static inline void sn_prefetch_near(const struct sn_heap *heap, sn_handle handle, int distance) {
#ifdef SN_HEAP_TABLE
  (void)heap;
  (void)handle;
  (void)distance;
#else
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie outside the arena
  __builtin_prefetch((const void *)((uintptr_t)sn_resolve(heap, handle) + (uintptr_t)distance));
#endif
}

static inline sn_handle sn_heap_allocate(struct sn_heap *heap, size_t bytes) {
  return sn_heap_allocate_parts(heap, bytes, bytes, 0, 0);
}

#endif
