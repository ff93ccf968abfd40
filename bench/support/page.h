// Reports as headings, lines and tables, written as plain text or as Markdown.
// All text is literal: in Markdown, whatever could be read as markup is escaped.
#ifndef BENCH_SUPPORT_PAGE_H
#define BENCH_SUPPORT_PAGE_H

#include <stdio.h>

#include "bench/support/memory.h"

struct page {
  FILE *out;
  bool markdown;
};

// A Markdown page in memory. It must stay where it is from opening to saving.
struct markdown_file {
  struct page page;
  struct bytes text;
};

const struct page *markdown_open(struct markdown_file *file);

// Writes the page atomically, and frees it. A null path is an output that was not asked for.
bool markdown_save(struct markdown_file *file, const char *path, struct error *error);

void page_title(const struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);
void page_heading(const struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);

// A line that stands alone; in Markdown, an item of a list.
void page_line(const struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);

// Cells fill rows from left to right; the first row holds the column titles.
struct table {
  size_t column_count;
  bool left_aligned[16];
  char **cells;
  size_t cell_count;
};

// `titles` are separated by '|'. A column is aligned right unless its title starts with '<'.
struct table table_create(const char *titles);
void table_cell(struct table *table, const char *text);

// Prints the table and frees it.
void page_table(const struct page *page, struct table *table);

#endif
