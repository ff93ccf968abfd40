// Each byte of a heap has a shadow that says which struct it is in, and where. An access is split
// at the edges of structs and counted by its span; fields are the suite's business, which has the
// DWARF. So nothing here changes when a struct does.
#include "bench/heat/runtime.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/base/heap.h"
#include "compiler/ir/heat.h"

enum { LARGEST = SN_HEAP_SINK_BYTES }; // no node's struct is larger than the sink
_Static_assert(LARGEST <= 1 << 12, "an offset must fit its shadow");

struct shadow {
  uint16_t type : 4;
  uint16_t offset : 12;
};

struct heap {
  uintptr_t base;
  size_t marked; // bytes
  size_t capacity;
  struct shadow *shadows;
};

enum access { READ, WRITE };

struct span {
  uint64_t counts[2]; // by enum access
  struct span *next;  // of those that have a count
};

static struct heap heaps[2]; // the module's, and the one that it is copied into
static size_t struct_bytes[SN_HEAT_TYPE_COUNT];
static struct span spans[SN_HEAT_TYPE_COUNT * LARGEST * LARGEST]; // by type, first and last byte
static struct span *touched;

// ---- The shadow ----

static struct heap *heap_at(const void *base) {
  if (heaps[0].base != (uintptr_t)base) {
    struct heap other = heaps[1];
    heaps[1] = heaps[0];
    heaps[0] = other;
  }
  if (heaps[0].base != (uintptr_t)base) {
    heaps[0].base = (uintptr_t)base;
    heaps[0].marked = 0;
  }
  return &heaps[0];
}

void sn_heat_reset(const void *base) {
  heap_at(base)->marked = 0;
}

void sn_heat_mark(const void *base, const void *start, enum sn_heat_type type, size_t bytes,
                  size_t count) {
  struct heap *heap = heap_at(base);
  size_t at = (uintptr_t)start - heap->base;
  size_t end = at + bytes * count;
  if (end > heap->capacity) {
    heap->capacity = 2 * end;
    heap->shadows = must(realloc(heap->shadows, heap->capacity * sizeof *heap->shadows));
  }
  for (; heap->marked < end; heap->marked++)
    heap->shadows[heap->marked] = (struct shadow){SN_HEAT_WORDS, 0};
  struct_bytes[type] = bytes;
  for (size_t i = 0; i < count; i++)
    for (size_t offset = 0; offset < bytes; offset++)
      heap->shadows[at++] = (struct shadow){type, offset};
}

// ---- Counting ----

static void count_in(const struct heap *heap, size_t at, size_t bytes, enum access access) {
  size_t end = SN_MIN(at + bytes, heap->marked);
  while (at < end) {
    struct shadow shadow = heap->shadows[at];
    if (shadow.type == SN_HEAT_WORDS) {
      at++;
      continue;
    }
    size_t length = SN_MIN(end - at, struct_bytes[shadow.type] - shadow.offset);
    size_t first = (size_t)shadow.type * LARGEST + shadow.offset;
    struct span *span = &spans[first * LARGEST + length - 1];
    if (!span->counts[READ] && !span->counts[WRITE]) {
      span->next = touched;
      touched = span;
    }
    span->counts[access]++;
    at += length;
  }
}

static void count_access(const void *address, size_t bytes, enum access access) {
  for (size_t i = 0; i < COUNT_OF(heaps); i++)
    if ((uintptr_t)address - heaps[i].base < heaps[i].marked)
      count_in(&heaps[i], (uintptr_t)address - heaps[i].base, bytes, access);
}

json_t *heat_take_spans(void) {
#define X(enumerator, tag) [enumerator] = #tag,
  static const char *const names[] = {SN_HEAT_TYPES(X)};
#undef X
  json_t *list = must(json_array());
  for (; touched; touched = touched->next) {
    int index = (int)(touched - spans);
    json_array_append_new(
        list, must(json_pack("[siiII]", names[index / LARGEST / LARGEST], index / LARGEST % LARGEST,
                             index % LARGEST + 1, (json_int_t)touched->counts[READ],
                             (json_int_t)touched->counts[WRITE])));
    touched->counts[READ] = touched->counts[WRITE] = 0;
  }
  return list;
}

// ---- What instrumented code calls ----

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): gcc chooses the names
#define CALLBACKS(bytes)                                                                           \
  void __tsan_read##bytes(void *address) {                                                         \
    count_access(address, bytes, READ);                                                            \
  }                                                                                                \
  void __tsan_write##bytes(void *address) {                                                        \
    count_access(address, bytes, WRITE);                                                           \
  }
CALLBACKS(1)
CALLBACKS(2)
CALLBACKS(4)
CALLBACKS(8)
CALLBACKS(16)

void __tsan_read_range(void *address, size_t bytes) {
  count_access(address, bytes, READ);
}

void __tsan_write_range(void *address, size_t bytes) {
  count_access(address, bytes, WRITE);
}

void __tsan_init(void) {}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// gcc leaves libc's functions to the sanitizer's library, so the build renames them to these.
void *sn_heat_memmove(void *to, const void *from, size_t bytes) {
  count_access(from, bytes, READ);
  count_access(to, bytes, WRITE);
  return memmove(to, from, bytes);
}

void *sn_heat_memcpy(void *to, const void *from, size_t bytes) {
  return sn_heat_memmove(to, from, bytes);
}

void *sn_heat_memset(void *to, int byte, size_t bytes) {
  count_access(to, bytes, WRITE);
  return memset(to, byte, bytes);
}

int sn_heat_memcmp(const void *a, const void *b, size_t bytes) {
  count_access(a, bytes, READ);
  count_access(b, bytes, READ);
  return memcmp(a, b, bytes);
}
