// Each is one use of an inline accessor, so that its accesses can be counted from the source.
#include "bench/heat/probes.h"

void probe_link_use(struct sn_module *m, sn_use use, sn_value value) {
  sn_link_use(m, use, (sn_ref){value, 0});
}

uint32_t probe_count_uses(const struct sn_module *m, sn_value value) {
  uint32_t count = 0;
  for (sn_use use = sn_first_use(m, value); use; use = sn_next_use(m, use))
    count++;
  return count;
}

uint32_t probe_read_literal(const uint32_t *literal) {
  return *literal;
}

sn_block probe_read_merge(const struct sn_region *region) {
  return region->merge;
}

void probe_copy(void *to, const void *from, size_t bytes) {
  memcpy(to, from, bytes);
}
