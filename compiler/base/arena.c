#include "compiler/base/arena.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "compiler/base/env.h"

#if defined(SN_ADDRESS_SANITIZER) && defined(SN_HEAP_TABLE)
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum {
  COMMIT_STEP = 2 << 20, // a huge page, and so a multiple of every smaller one
  // A context has a handful of arenas, and must leave most of a limited address space to its host.
  SHARES_OF_ADDRESS_SPACE = 16,
};

static size_t wanted_reservation(void) {
  size_t wanted = sizeof(void *) >= 8 ? (size_t)1 << 30 : (size_t)1 << 26;
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    while (wanted > COMMIT_STEP && wanted > limit.rlim_cur / SHARES_OF_ADDRESS_SPACE)
      wanted /= 2;
  }
  return wanted;
}

bool sn_arena_init(struct sn_arena *arena, struct sn_env *env) {
  *arena = (struct sn_arena){.env = env};
  for (size_t bytes = wanted_reservation(); bytes >= COMMIT_STEP; bytes /= 2) {
    void *base = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base != MAP_FAILED) {
      arena->base = base;
      arena->reserved = bytes;
      // Only a large module gets past the first step, and walking its lists would miss the TLB at
      // most nodes. This is advice: nothing depends on whether the kernel takes it.
      (void)madvise(arena->base + COMMIT_STEP, bytes - COMMIT_STEP, MADV_HUGEPAGE);
      return true;
    }
  }
  return false;
}

void sn_arena_finish(struct sn_arena *arena) {
  if (arena->base) {
    ASAN_UNPOISON_MEMORY_REGION(arena->base, arena->committed);
    munmap(arena->base, arena->reserved);
  }
  *arena = (struct sn_arena){0};
}

void sn_arena_commit(struct sn_arena *arena, size_t bytes) {
  if (bytes > arena->reserved - arena->top) {
    sn_fail(arena->env, SINTER_ERROR_MEMORY, "out of memory: an arena of %zu MiB is full",
            arena->reserved >> 20);
  }
  size_t committed = (arena->top + bytes + COMMIT_STEP - 1) / COMMIT_STEP * COMMIT_STEP;
  char *start = arena->base + arena->committed;
  if (mprotect(start, committed - arena->committed, PROT_READ | PROT_WRITE) != 0)
    sn_fail(arena->env, SINTER_ERROR_MEMORY, "out of memory: the system refused more pages");
  ASAN_POISON_MEMORY_REGION(start, committed - arena->committed);
  arena->committed = committed;
}

void sn_arena_drop_to(struct sn_arena *arena, size_t top) {
  ASAN_POISON_MEMORY_REGION(arena->base + top, arena->top - top);
  arena->high_water = SN_MAX(arena->high_water, arena->top);
  arena->dropped += arena->top - top;
  arena->top = top;
}

#ifdef SN_HEAP_TABLE
void sn_arena_note_allocation(struct sn_arena *arena, size_t bytes) {
  struct sn_env *env = arena->env;
  if (env->allocations_until_failure && --env->allocations_until_failure == 0)
    sn_fail(env, SINTER_ERROR_MEMORY, "out of memory: injected for %zu bytes", bytes);
  ASAN_UNPOISON_MEMORY_REGION(arena->base + arena->top, bytes);
}
#endif

static SN_ALWAYS_INLINE void *allocate(struct sn_arena *arena, size_t gap, size_t bytes) {
  char *start = arena->base + sn_arena_extend(arena, gap + SN_MIN(bytes, SIZE_MAX - gap));
  ASAN_POISON_MEMORY_REGION(start, gap);
  return start + gap;
}

static SN_OUT_OF_LINE void *commit_and_allocate(struct sn_arena *arena, size_t gap, size_t bytes) {
  return allocate(arena, gap, bytes);
}

void *sn_arena_allocate(struct sn_arena *arena, size_t bytes) {
  size_t gap = (-arena->top & 7) + RED_ZONE;
  if (SN_UNLIKELY(bytes > INT32_MAX || !sn_arena_has_room(arena, gap + bytes)))
    return commit_and_allocate(arena, gap, bytes);
  return allocate(arena, gap, bytes);
}
