// Usage: ir-seeds FOLDER FILE...
// Writes seeds for the IR's fuzzers: a module for each case of a .sir file and for each small
// SPIR-V file. They are text or, if SERIALISED is defined, the serialised form without its header.
#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/context.h"
#include "compiler/ir/serial_format.h"
#include "compiler/ir/serialise.h"

enum { MOST_FILE_BYTES = 1 << 20, MOST_SPIRV_BYTES = 4096 };

#ifdef SERIALISED
static const bool serialises = true;
#else
static const bool serialises = false;
#endif

static sinter_context *context;
static const char *folder;

static _Noreturn void give_up(const char *path) {
  perror(path);
  exit(1);
}

static void write_seed(const void *bytes, size_t size) {
  static unsigned count;
  char path[4096];
  snprintf(path, sizeof path, "%s/%u", folder, count++);
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
    give_up(path);
}

static void serialise(void *module) {
  struct sn_arena *out = &context->env.output;
  size_t start = out->top + SN_SERIAL_HEADER_BYTES;
  sn_serialise(module, out);
  write_seed(out->base + start, out->top - start);
}

// Text that was written by hand stays as it is, since it has forms that the printer never uses.
static void add_module(const char *input, size_t size, bool is_text) {
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.optimise = false;
  options.emit = SINTER_EMIT_IR;
  if (sinter_compile(context, &options, input, size) != SINTER_OK)
    return;
  if (serialises)
    sn_try(&context->env, serialise, &context->module);
  else if (is_text)
    write_seed(input, size);
  else
    write_seed(context->output, context->output_size);
}

// The length of the lines from `text` up to the next directive or case.
static int section_length(const char *text) {
  const char *end = text;
  while (*end && strncmp(end, "---", 3) != 0 && strncmp(end, "===", 3) != 0) {
    end += strcspn(end, "\n");
    end += *end == '\n';
  }
  return (int)(end - text);
}

// Any section makes a module after the prelude before it, if it is valid and holds a function.
static void add_cases(const char *text) {
  static char module[2 * MOST_FILE_BYTES + 64];
  const char *prelude = "";
  for (const char *body; (body = strchr(text, '\n')); text = body + section_length(body)) {
    body++;
    int size = snprintf(module, sizeof module, "sinter-ir 1 spirv 1.3\n%.*s%.*s",
                        section_length(prelude), prelude, section_length(body), body);
    if (strncmp(text, "--- prelude", strlen("--- prelude")) == 0)
      prelude = body;
    else if (strncmp(text, "--- expect", strlen("--- expect")) != 0 && strstr(module, "function"))
      add_module(module, (size_t)size, true);
  }
}

int main(int argc, char **argv) {
  static char contents[MOST_FILE_BYTES + 1];
  context = sinter_context_create();
  if (argc < 2 || !context)
    return 2;
  folder = argv[1];
  for (int i = 2; i < argc; i++) {
    FILE *file = fopen(argv[i], "rb");
    if (!file)
      give_up(argv[i]);
    size_t size = fread(contents, 1, MOST_FILE_BYTES, file);
    contents[size] = '\0';
    fclose(file);
    if (strcmp(argv[i] + strlen(argv[i]) - strlen(".sir"), ".sir") == 0)
      add_cases(contents);
    else if (size <= MOST_SPIRV_BYTES)
      add_module(contents, size, false);
  }
  sinter_context_destroy(context);
  return 0;
}
