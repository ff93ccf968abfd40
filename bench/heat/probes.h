// Single operations on the IR, compiled as the counting build is, for heat_test.
#ifndef BENCH_HEAT_PROBES_H
#define BENCH_HEAT_PROBES_H

#include "compiler/ir/ir.h"

void probe_link_use(struct sn_module *m, sn_use use, sn_value value);
uint32_t probe_count_uses(const struct sn_module *m, sn_value value);
uint32_t probe_read_literal(const uint32_t *literal);
sn_block probe_read_merge(const struct sn_region *region);
void probe_copy(void *to, const void *from, size_t bytes);

#endif
