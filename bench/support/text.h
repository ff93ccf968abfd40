// Text for people: quantities with units, and names made safe to show.
#ifndef BENCH_SUPPORT_TEXT_H
#define BENCH_SUPPORT_TEXT_H

#include <stddef.h>
#include <stdint.h>

// A short string by value: `printf("%s", time_label(ns).text)` needs no buffer and no free.
struct label {
  char text[40];
};

struct label time_label(double nanoseconds); // "850 ns", "12.3 us", "1.20 s"
struct label bytes_label(double bytes);      // "512 B", "1.50 KiB"
struct label count_label(int64_t count);     // "845,634"
struct label ratio_label(double ratio);      // "0.985x", "83.1x"

// "12.3%", or "-" when `whole` is zero.
struct label percent_label(double part, double whole);

// "1 shader", "1,024 shaders".
struct label plural_label(size_t count, const char *noun);

// A copy that is valid UTF-8 on one line: control characters and stray bytes become \xNN.
char *text_printable(const char *text);

// The columns that a UTF-8 string takes in a terminal.
size_t text_width(const char *text);

#endif
