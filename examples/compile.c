// Compiles the SPIR-V module on standard input, and writes the binary to standard output.
//
//   cc compile.c -o compile $(pkg-config --cflags --libs sinter)
//   ./compile a6xx <shader.spv >shader.bin
#include <sinter.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static char input[16 << 20];
  size_t size = fread(input, 1, sizeof input, stdin);
  sinter_context *context = feof(stdin) ? sinter_context_create() : NULL;
  if (!context) {
    fputs("the input is unreadable or too large, or memory ran out\n", stderr);
    return 2;
  }

  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = argc > 1 ? argv[1] : "spirv";
  int status = 1;
  if (sinter_compile(context, &options, input, size) == SINTER_OK) {
    const void *output = sinter_output(context, &size); // the context owns it
    status = fwrite(output, 1, size, stdout) == size && fflush(stdout) == 0 ? 0 : 2;
    const sinter_entry_point *entry;
    for (size_t i = 0; (entry = sinter_entry_point_at(context, i)); i++)
      fprintf(stderr, "%s: a %s shader\n", entry->name, entry->stage);
  } else
    fprintf(stderr, "%s\n", sinter_error(context));
  sinter_context_destroy(context);
  return status;
}
