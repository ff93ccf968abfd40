// What the figures of generated code mean.
#ifndef BENCH_COMPARE_CODE_H
#define BENCH_COMPARE_CODE_H

#include <stdbool.h>

// The figures of which more is better, such as waves. A null ends the list.
extern const char *const code_wanted_figures[];
bool code_wants_more(const char *figure);

// Whether the gate watches it. The others, such as blocks and nops, only explain these.
bool code_is_gated(const char *figure);

// As shader-db's report spells it: "instructions" for "inst".
const char *code_long_name(const char *figure);

#endif
