// The run-time half of the counting build. There, libsinter is compiled with -fsanitize=thread, so
// that gcc puts a call before each load and store, and is linked with this in place of the
// sanitizer's library. It serves one context on one thread.
#ifndef BENCH_HEAT_RUNTIME_H
#define BENCH_HEAT_RUNTIME_H

#include "bench/support/json.h"

// The accesses to nodes since the last call: [struct's name, offset, bytes, reads, writes] for each
// span of a struct that was touched as one.
json_t *heat_take_spans(void);

#endif
