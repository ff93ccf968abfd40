// The evidence of a rank test on times, as the record that clocks.h describes.
#ifndef BENCH_CLOCKS_EVIDENCE_H
#define BENCH_CLOCKS_EVIDENCE_H

#include "bench/clocks/rank.h"
#include "bench/support/json.h"

#define NO_EVIDENCE "no evidence of change"

json_t *evidence_describe(const struct evidence *evidence, const char *method);

#endif
