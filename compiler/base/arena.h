// A bump allocator over a reserved range of addresses that never moves.
//
// Pages are committed as the top first reaches them and stay committed when it drops, so a warm
// compile makes no system call.
#ifndef SN_BASE_ARENA_H
#define SN_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "compiler/base/macros.h"

struct sn_env;

struct sn_arena {
  char *base;
  size_t top;
  size_t committed;
  uint64_t allocations; // since the arena was made
  uint64_t dropped;     // bytes given back since then; with `top`, all that was ever allocated
  size_t high_water;    // the highest top that was dropped from; the meter resets it
  size_t reserved;
  struct sn_env *env;
};

// Reserves 1 GiB, or less under `ulimit -v` and on 32-bit hosts. False when there is no room.
bool sn_arena_init(struct sn_arena *arena, struct sn_env *env);
void sn_arena_finish(struct sn_arena *arena);

// Makes room for `bytes` above the top, or fails with SINTER_ERROR_MEMORY.
void sn_arena_commit(struct sn_arena *arena, size_t bytes) __attribute__((cold));

// Gives back all that lies above `top`, an earlier value of arena->top.
void sn_arena_drop_to(struct sn_arena *arena, size_t top);

#ifdef SN_HEAP_TABLE
// Injects the failure that a test asked for, and tells AddressSanitizer which bytes are in use.
void sn_arena_note_allocation(struct sn_arena *arena, size_t bytes);
#endif

static inline bool sn_arena_has_room(const struct sn_arena *arena, size_t bytes) {
  return bytes <= arena->committed - arena->top;
}

// Adds `bytes` directly above the top, with no alignment or gap, and returns their offset.
static inline size_t sn_arena_extend(struct sn_arena *arena, size_t bytes) {
  if (SN_UNLIKELY(!sn_arena_has_room(arena, bytes)))
    sn_arena_commit(arena, bytes);
#ifdef SN_HEAP_TABLE
  sn_arena_note_allocation(arena, bytes);
#endif
  size_t offset = arena->top;
  arena->top = offset + bytes;
  arena->allocations++;
  return offset;
}

// Returns `bytes` of uninitialised memory, aligned for any scalar of up to 8 bytes.
void *sn_arena_allocate(struct sn_arena *arena, size_t bytes) __attribute__((returns_nonnull));

#endif
