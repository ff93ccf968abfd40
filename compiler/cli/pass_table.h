// The table of --time-passes: each pass's cost, summed over all inputs.
#ifndef SN_COMPILER_CLI_PASS_TABLE_H
#define SN_COMPILER_CLI_PASS_TABLE_H

#include <stdio.h>

#include "compiler/include/sinter.h"

// Starts as all zeros.
struct pass_table {
  struct pass_row *rows;
  size_t count;
};

// `input` is the index of the input that the pass ran on; it must not fall between calls.
void pass_table_add(struct pass_table *table, const sinter_pass_report *report, size_t input);
void pass_table_merge(struct pass_table *table, const struct pass_table *other);

// Rows are in the order in which one thread would first have met them.
void pass_table_print(struct pass_table *table, FILE *stream);
void pass_table_free(struct pass_table *table);

#endif
