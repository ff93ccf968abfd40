// Reads the shader modules of a Fossilize stream archive, as Steam and the capture layer write it.
#ifndef BENCH_IMPORT_FOSSILIZE_H
#define BENCH_IMPORT_FOSSILIZE_H

#include "bench/import/finder.h"
#include "bench/import/window.h"

bool fossilize_is_at_archive(struct window *window);

// Reports each module up to the end of the archive, and holds one entry at a time. It goes on after
// damage. Returns the number of entries that are not shader modules, such as pipelines.
uint64_t fossilize_read(struct window *window, const struct finder *finder);

#endif
