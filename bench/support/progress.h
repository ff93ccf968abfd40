// A progress bar on standard error. It shows only on a terminal, and leaves nothing behind.
#ifndef BENCH_SUPPORT_PROGRESS_H
#define BENCH_SUPPORT_PROGRESS_H

#include <stdio.h>

// Draws the bar with `done` of `total` steps behind it and the name of the present one.
void progress_show(FILE *terminal, size_t done, size_t total, const char *step);

void progress_clear(FILE *terminal);

#endif
