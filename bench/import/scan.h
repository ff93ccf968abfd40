// Finds SPIR-V modules among other bytes, at any alignment and in either byte order.
#ifndef BENCH_IMPORT_SCAN_H
#define BENCH_IMPORT_SCAN_H

#include "bench/import/finder.h"
#include "bench/import/window.h"

// Reports each module up to the end of the source, in linear time. What opens like a module but is
// not a whole one is a LOSS_DAMAGE. Returns the number of magic numbers that open nothing.
uint64_t scan_for_modules(struct window *window, const struct finder *finder);

// The module that starts at the window's position, which does not move.
bool scan_one_module(struct window *window, struct found_module *module, struct error *error);

// Whether the window is at SPIR-V's magic number.
bool scan_is_at_magic(struct window *window);

#endif
