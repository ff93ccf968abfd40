// Smaller orders of fields, each confirmed by a compiler.
#ifndef BENCH_LAYOUT_SUGGEST_H
#define BENCH_LAYOUT_SUGGEST_H

#include "bench/support/json.h"

// Gives a layout `suggestion`: {size, order: [name], size_classes, confirmed_by}; or, if it has
// room to spare that no confirmed order saves, `no_suggestion`: why. False: `cc` does not work.
bool layouts_suggest(json_t *layouts, struct error *error);

#endif
