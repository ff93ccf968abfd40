// Command-line options from a table, which also writes their help.
#ifndef BENCH_SUPPORT_OPTIONS_H
#define BENCH_SUPPORT_OPTIONS_H

#include <stddef.h>
#include <stdio.h>

#include "bench/support/error.h"

// The values of an option that may be repeated, in order. The caller frees `items`.
struct text_list {
  const char **items;
  size_t count;
};

// Exactly one of the five destinations is set. A table ends with an option that has no name.
struct cli_option {
  const char *name;  // as typed: "--out", "-O0"
  const char *value; // the value's name in the help, "FILE"; null for a flag
  const char *help;
  bool *flag;
  const char **text;
  struct text_list *list;
  int *count;      // 1 to 1,000,000
  double *seconds; // above 0, at most 1,000,000
  bool clears;     // the flag is set to false, not true
};

// What is left when the options are taken out, in order. `items` points into argv.
struct operands {
  const char *const *items;
  size_t count;
};

enum options_result { OPTIONS_PARSED, OPTIONS_HELP, OPTIONS_WRONG };

// Parses argv[1] onwards, and reorders it. Takes `--x=V` and `--x V`; `--` ends the options.
enum options_result options_parse(const struct cli_option *options, int argc, char **argv,
                                  struct operands *operands, struct error *error);

void options_print_help(const struct cli_option *options, FILE *out);

#endif
