// Usage: compile_rules FILE >TABLES.c
#include <err.h>
#include <stdarg.h>
#include <stdlib.h>

#include "tools/rules/rules.h"

enum { MAX_FILE_BYTES = 1 << 20 };

_Noreturn void refuse(const struct rule_file *file, struct token at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d:%d: ", file->path, at.line, at.column);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(1);
}

int main(int argc, char **argv) {
  static char text[MAX_FILE_BYTES + 1];
  static struct rule_file file;
  if (argc != 2)
    errx(2, "usage: compile_rules FILE >TABLES.c");
  file.path = argv[1];
  FILE *in = fopen(file.path, "rb");
  size_t size = in ? fread(text, 1, sizeof text, in) : 0;
  if (!in || ferror(in) || fclose(in))
    err(1, "%s", file.path);
  if (size > MAX_FILE_BYTES)
    errx(1, "%s: longer than %d bytes", file.path, MAX_FILE_BYTES);
  if (strlen(text) != size)
    errx(1, "%s: holds a NUL; save it as UTF-8", file.path);
  parse_rules(&file, text);
  check_rules(&file);
  emit_rules(&file, stdout);
  if (ferror(stdout) || fclose(stdout))
    err(1, "cannot write the tables");
  return 0;
}
