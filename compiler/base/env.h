// What every part of one compile shares: the way out on an error, and memory that is not the IR's.
//
// Errors are values at the edge of the library. Inside it, sn_fail unwinds to the nearest sn_try,
// which returns the status. That cannot leak, since all memory belongs to an arena or a heap that
// outlives the call, and it spares the hot paths a check after every allocation.
#ifndef SN_BASE_ENV_H
#define SN_BASE_ENV_H

#include <setjmp.h>

#include "compiler/base/arena.h"
#include "compiler/include/sinter.h"

struct sn_env {
  struct sn_arena scratch; // emptied after each pass
  struct sn_arena output;  // what the caller reads after the compile
  const sinter_key *key;   // the caller's, or null
  jmp_buf *handler;
  sinter_status status;
  // Table build only: when not 0, the allocation that counts it down to 0 fails.
  uint64_t allocations_until_failure;
  char message[512];
};

// False when address space has run out.
bool sn_env_init(struct sn_env *env);
void sn_env_finish(struct sn_env *env);

// Runs `body`, and returns SINTER_OK or the status that it failed with. Calls may nest.
sinter_status sn_try(struct sn_env *env, void (*body)(void *), void *argument);

// Sets the message, with control characters replaced, and leaves through the nearest sn_try.
_Noreturn void sn_fail(struct sn_env *env, sinter_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

// Passes on a failure that an inner sn_try caught, with `where` before its message.
_Noreturn void sn_fail_within(struct sn_env *env, const char *where) __attribute__((cold));

static inline void *sn_scratch_bytes(struct sn_env *env, size_t bytes) {
  return sn_arena_allocate(&env->scratch, bytes);
}

static inline void *sn_scratch_zeroed_bytes(struct sn_env *env, size_t bytes) {
  return memset(sn_scratch_bytes(env, bytes), 0, bytes);
}

#define sn_scratch(env, type, count) ((type *)sn_scratch_bytes(env, sizeof(type) * (size_t)(count)))
#define sn_scratch_zeroed(env, type, count)                                                        \
  ((type *)sn_scratch_zeroed_bytes(env, sizeof(type) * (size_t)(count)))

#endif
