#include "compiler/base/vector.h"

void *sn_vector_grow(struct sn_env *env, const void *items, uint32_t count, uint32_t *capacity,
                     size_t needed, size_t item_bytes, bool zeroed) {
  size_t grown = SN_MAX(needed + needed / 8 + 16, (size_t)*capacity * 2);
  if (grown > INT32_MAX / item_bytes)
    sn_fail(env, SINTER_ERROR_MEMORY, "out of memory: a list outgrew 2 GiB");
  char *copy = sn_scratch_bytes(env, grown * item_bytes);
  if (count)
    memcpy(copy, items, count * item_bytes);
  if (zeroed)
    memset(copy + count * item_bytes, 0, (grown - count) * item_bytes);
  *capacity = (uint32_t)grown;
  return copy;
}
