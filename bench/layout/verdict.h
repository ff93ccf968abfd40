// The judgement on a document of `structs`.
#ifndef BENCH_LAYOUT_VERDICT_H
#define BENCH_LAYOUT_VERDICT_H

#include "bench/support/json.h"

// Reads `structs` and `changes`. Gives each layout its `budget` and `is_over`, and sets `summary`,
// and `verdict` too if there are changes or budgets to judge. False: the verdict is "fail".
bool structs_judge(json_t *document, const json_t *budgets);

#endif
