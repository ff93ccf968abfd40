// Lays out report text and tables for a terminal or for Markdown.
#include "bench/support/page.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/files.h"
#include "bench/support/text.h"

// The punctuation with which `text` would open a list, as in "- a" and "1. a", or null.
static const char *list_marker(const char *text) {
  const char *mark = text + strspn(text, "0123456789");
  return *mark && strchr(mark == text ? "-+" : ".)", *mark) && mark[1] == ' ' ? mark : NULL;
}

static void put_literal(const struct page *page, const char *text) {
  const char *marker = list_marker(text);
  for (; *text; text++) {
    if (page->markdown && (text == marker || strchr("\\`*_[]<>|&~$#", *text)))
      fputc('\\', page->out);
    fputc(*text, page->out);
    // No backslash stops a forge from notifying the owner of "@name"; a zero-width space does.
    if (page->markdown && *text == '@')
      fputs("&#8203;", page->out);
  }
}

PRINTF_LIKE(3, 0)
static void put_line(const struct page *page, const char *before, const char *format,
                     va_list arguments) {
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  fputs(before, page->out);
  put_literal(page, must(length < 0 ? NULL : text));
  fputc('\n', page->out);
  free(text);
}

#define PUT_LINE(page, before, format)                                                             \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    put_line(page, before, format, arguments);                                                     \
    va_end(arguments);                                                                             \
  } while (0)

const struct page *markdown_open(struct markdown_file *file) {
  *file = (struct markdown_file){.page.markdown = true};
  file->page.out = must(open_memstream(&file->text.data, &file->text.size));
  return &file->page;
}

bool markdown_save(struct markdown_file *file, const char *path, struct error *error) {
  fclose(file->page.out);
  bool saved = !path || file_write(path, file->text.data, file->text.size, error);
  bytes_free(&file->text);
  return saved;
}

void page_title(const struct page *page, const char *format, ...) {
  PUT_LINE(page, page->markdown ? "# " : "", format);
  if (page->markdown)
    fputc('\n', page->out);
}

void page_heading(const struct page *page, const char *format, ...) {
  PUT_LINE(page, page->markdown ? "\n## " : "\n", format);
  if (page->markdown)
    fputc('\n', page->out);
}

void page_line(const struct page *page, const char *format, ...) {
  PUT_LINE(page, page->markdown ? "- " : "  ", format);
}

static void add_cell(struct table *table, char *text) {
  table->cells = grow(table->cells, table->cell_count, sizeof *table->cells);
  table->cells[table->cell_count++] = text;
}

struct table table_create(const char *titles) {
  struct table table = {0};
  while (*titles && table.column_count < COUNT_OF(table.left_aligned)) {
    bool left = *titles == '<';
    size_t length = strcspn(titles, "|");
    table.left_aligned[table.column_count++] = left;
    add_cell(&table, must(strndup(titles + left, length - left)));
    titles += length + (titles[length] == '|');
  }
  return table;
}

void table_cell(struct table *table, const char *text) {
  add_cell(table, must(strdup(text)));
}

static void print_text(FILE *out, const struct table *table) {
  size_t widths[COUNT_OF(table->left_aligned)] = {0};
  for (size_t i = 0; i < table->cell_count; i++) {
    size_t width = text_width(table->cells[i]);
    if (width > widths[i % table->column_count])
      widths[i % table->column_count] = width;
  }
  // Spaces are owed until text follows them, so that no line ends in one.
  size_t owed = 0;
  for (size_t i = 0; i < table->cell_count; i++) {
    size_t column = i % table->column_count;
    size_t slack = widths[column] - text_width(table->cells[i]);
    owed += 2 + (table->left_aligned[column] ? 0 : slack);
    if (*table->cells[i]) {
      fprintf(out, "%*s%s", (int)owed, "", table->cells[i]);
      owed = 0;
    }
    owed += table->left_aligned[column] ? slack : 0;
    if (column + 1 == table->column_count) {
      fputc('\n', out);
      owed = 0;
    }
  }
}

static void print_markdown(const struct page *page, const struct table *table) {
  for (size_t i = 0; i < table->cell_count; i++) {
    fputs("| ", page->out);
    put_literal(page, table->cells[i]);
    fputs((i + 1) % table->column_count ? " " : " |\n", page->out);
    if (i + 1 == table->column_count) {
      for (size_t column = 0; column < table->column_count; column++)
        fputs(table->left_aligned[column] ? "|---" : "|--:", page->out);
      fputs("|\n", page->out);
    }
  }
}

void page_table(const struct page *page, struct table *table) {
  if (page->markdown)
    print_markdown(page, table);
  else
    print_text(page->out, table);
  for (size_t i = 0; i < table->cell_count; i++)
    free(table->cells[i]);
  free(table->cells);
  *table = (struct table){0};
}
