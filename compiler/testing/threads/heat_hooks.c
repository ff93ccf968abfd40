// What the .heat variant calls, for a program that has ThreadSanitizer in place of bench/heat's
// runtime. The sanitizer intercepts libc's functions, so it sees these accesses too.
#include <string.h>

#include "compiler/ir/heat.h"

void sn_heat_reset(const void *base) {
  (void)base;
}

void sn_heat_mark(const void *base, const void *start, enum sn_heat_type type, size_t bytes,
                  size_t count) {
  (void)base, (void)start, (void)type, (void)bytes, (void)count;
}

void *sn_heat_memcpy(void *to, const void *from, size_t bytes) {
  return memcpy(to, from, bytes);
}

void *sn_heat_memmove(void *to, const void *from, size_t bytes) {
  return memmove(to, from, bytes);
}

void *sn_heat_memset(void *to, int byte, size_t bytes) {
  return memset(to, byte, bytes);
}

int sn_heat_memcmp(const void *a, const void *b, size_t bytes) {
  return memcmp(a, b, bytes);
}
