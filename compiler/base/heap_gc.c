// The strategy "gc": a mark-and-sweep collector over size-class slabs, after the one that Mesa's
// NIR keeps its instructions in. Releasing a node does nothing: only the marks say what lives.
//
//   | struct slab | cell | cell | ... | untouched |        a cell is | bytes, mark | node |
//
// A slab is one block of malloc's, and its cells have one size. A class takes cells from its free
// list, then from the end of its newest slab. A node too large for any class has a slab to itself.
// The sweep visits every cell, builds the free lists anew in address order, and frees empty slabs.
#include "compiler/base/heap_gc.h"

#include <stdlib.h>

#include "compiler/base/heap_strategy.h"

#ifdef SN_HEAP_TABLE

#ifdef SN_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes) ((void)0)
#endif

// A heap is collected when it has doubled, which keeps the work linear in what is allocated; but
// not while it is so small that a sweep could free no more than a few slabs.
enum { LEAST_GROWTH_BYTES = 4 * SN_GC_SLAB_BYTES };

struct cell {
  uint32_t node_bytes; // 0: free
  uint32_t is_marked;
  struct cell *next_free; // where the node starts
};

struct slab {
  struct slab *next;
  size_t cell_bytes;
  uint32_t top; // offsets from the slab's start
  uint32_t end;
};

_Static_assert(offsetof(struct cell, next_free) == SN_GC_HEADER_BYTES, "a node follows its header");

// The first cell lies where its node, and so every other, is aligned to the step.
enum { FIRST_CELL = 2 * SN_GC_CLASS_STEP - SN_GC_HEADER_BYTES };
_Static_assert(sizeof(struct slab) <= FIRST_CELL, "the cells follow the slab's header");

struct size_class {
  struct cell *free;
  struct slab *newest;
};

// Lies in `storage`, from the first allocation on.
struct collector {
  struct size_class classes[SN_GC_CLASSES];
  struct slab *slabs;
  size_t surviving_bytes; // after the last sweep
};

const char *sn_heap_strategy(void) {
  return "gc";
}

static struct collector *collector_of(const struct sn_heap *heap) {
  return (struct collector *)heap->storage.base;
}

static struct slab *first_slab(const struct sn_heap *heap) {
  return heap->storage.top ? collector_of(heap)->slabs : NULL;
}

// Null for a large cell.
static struct size_class *class_of(const struct sn_heap *heap, size_t cell_bytes) {
  return cell_bytes <= SN_GC_LARGEST_CELL
             ? &collector_of(heap)->classes[cell_bytes / SN_GC_CLASS_STEP - 1]
             : NULL;
}

static struct cell *cell_at(struct slab *slab, size_t offset) {
  return (struct cell *)((char *)slab + offset);
}

// ---- Allocating ----

static struct slab *add_slab(struct sn_heap *heap, size_t bytes, size_t cell_bytes) {
  if (bytes > UINT32_MAX)
    sn_fail(heap->arena.env, SINTER_ERROR_MEMORY, "out of memory: a node of %zu bytes", bytes);
  struct slab *slab = sn_heap_malloc(heap, bytes);
  *slab = (struct slab){first_slab(heap), cell_bytes, FIRST_CELL, (uint32_t)bytes};
  ASAN_POISON_MEMORY_REGION(cell_at(slab, FIRST_CELL), bytes - FIRST_CELL);
  return collector_of(heap)->slabs = slab;
}

static struct cell *carve(struct slab *slab) {
  struct cell *cell = cell_at(slab, slab->top);
  slab->top += slab->cell_bytes;
  return cell;
}

static struct cell *take_cell(struct sn_heap *heap, size_t cell_bytes) {
  struct size_class *class = class_of(heap, cell_bytes);
  if (!class)
    return carve(add_slab(heap, FIRST_CELL + cell_bytes, cell_bytes));
  struct cell *cell = class->free;
  if (cell) {
    ASAN_UNPOISON_MEMORY_REGION(cell, sizeof *cell);
    class->free = cell->next_free;
    return cell;
  }
  if (!class->newest || class->newest->end - class->newest->top < cell_bytes)
    class->newest = add_slab(heap, SN_GC_SLAB_BYTES, cell_bytes);
  return carve(class->newest);
}

void *sn_strategy_obtain(struct sn_heap *heap, size_t bytes) {
  if (SN_UNLIKELY(!heap->storage.top)) {
    sn_arena_extend(&heap->storage, sizeof(struct collector));
    *collector_of(heap) = (struct collector){0};
  }
  struct cell *cell = take_cell(heap, sn_gc_cell_bytes(bytes));
  ASAN_UNPOISON_MEMORY_REGION(cell, SN_GC_HEADER_BYTES + bytes);
  cell->node_bytes = (uint32_t)bytes;
  cell->is_marked = false;
  return &cell->next_free;
}

void sn_heap_release(struct sn_heap *heap, sn_handle node, size_t bytes) {
  (void)heap;
  (void)node;
  (void)bytes;
}

// ---- Collecting ----

enum sn_collection sn_heap_collection_due(const struct sn_heap *heap, sinter_compaction policy) {
  if (!first_slab(heap) || policy == SINTER_COMPACTION_NEVER)
    return SN_COLLECT_NOTHING;
  size_t survivors = collector_of(heap)->surviving_bytes;
  bool has_grown = heap->held_bytes - survivors >= SN_MAX(survivors, LEAST_GROWTH_BYTES);
  return has_grown || policy == SINTER_COMPACTION_EAGER ? SN_COLLECT_UNMARKED : SN_COLLECT_NOTHING;
}

void sn_heap_mark(struct sn_heap *heap, sn_handle node) {
  if (node)
    ((struct cell *)((char *)sn_resolve(heap, node) - SN_GC_HEADER_BYTES))->is_marked = true;
}

// Returns whether any node survives. Only then do the free cells join their class's list.
static bool sweep_slab(struct sn_heap *heap, struct slab *slab, struct size_class *class) {
  struct cell *free_cells = class ? class->free : NULL;
  bool has_survivors = false;
  for (size_t offset = slab->top; offset > FIRST_CELL;) {
    offset -= slab->cell_bytes;
    struct cell *cell = cell_at(slab, offset);
    if (cell->is_marked) {
      cell->is_marked = false;
      has_survivors = true;
      continue;
    }
    heap->held_bytes -= cell->node_bytes;
    ASAN_UNPOISON_MEMORY_REGION(cell, sizeof *cell);
    *cell = (struct cell){.next_free = free_cells};
    ASAN_POISON_MEMORY_REGION(&cell->next_free, slab->cell_bytes - SN_GC_HEADER_BYTES);
    free_cells = cell;
  }
  if (class && has_survivors)
    class->free = free_cells;
  return has_survivors;
}

void sn_heap_collect(struct sn_heap *heap) {
  if (!first_slab(heap))
    return;
  struct collector *collector = collector_of(heap);
  for (size_t i = 0; i < SN_GC_CLASSES; i++)
    collector->classes[i].free = NULL;
  for (struct slab **link = &collector->slabs, *slab; (slab = *link);) {
    struct size_class *class = class_of(heap, slab->cell_bytes);
    if (sweep_slab(heap, slab, class)) {
      link = &slab->next;
      continue;
    }
    if (class && class->newest == slab)
      class->newest = NULL;
    *link = slab->next;
    free(slab);
  }
  collector->surviving_bytes = heap->held_bytes;
}

void sn_strategy_free_all(struct sn_heap *heap) {
  for (struct slab *slab = first_slab(heap), *next; slab; slab = next) {
    next = slab->next;
    free(slab);
  }
}

size_t sn_strategy_weigh(const struct sn_heap *heap, sinter_block_weigher *weigh, void *user) {
  size_t held = heap->storage.top;
  for (struct slab *slab = first_slab(heap); slab; slab = slab->next)
    held += weigh(user, slab, slab->end);
  return held;
}

#endif
