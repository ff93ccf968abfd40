// The sizes that structs may reach on purpose:
//
//   {"format": "sinter-budgets", "version": 1, "structs": {"sn_src": 16}}
#ifndef BENCH_LAYOUT_BUDGETS_H
#define BENCH_LAYOUT_BUDGETS_H

#include "bench/revision/repository.h"
#include "bench/support/json.h"

#define BUDGETS_FORMAT "sinter-budgets"
#define BUDGETS_PATH "reports/budgets.json"
enum { BUDGETS_VERSION = 1 };

// The budgets in `path`, else those that `revision` holds, else none: {name: bytes}, perhaps empty.
// The first three arguments may be null. Null: the file is faulty.
json_t *budgets_choose(const char *path, struct repository *repository,
                       const struct revision *revision, struct error *error);

// Whether the struct has a budget, and `size` is within it. `budgets` may be null.
bool budgets_allow(const json_t *budgets, const char *name, int64_t size);

// Sets the budget of each of `layouts` to its size. The rest of an existing file is kept.
bool budgets_write(const char *path, const json_t *layouts, struct error *error);

#endif
