// Strips from Callgrind's names all that belongs to one build or one machine.
#include "bench/count/names.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/memory.h"

char *source_root(const char *program) {
  int descriptor = open(program, O_RDONLY | O_CLOEXEC);
  Dwarf *dwarf = dwarf_begin(descriptor, DWARF_C_READ);
  const char *root = NULL;
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;
  Dwarf_Attribute attribute;
  while (!root && dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
    root = dwarf_formstring(dwarf_attr(&die, DW_AT_comp_dir, &attribute));
  char *copy = format_string("%s", root ? root : "");
  dwarf_end(dwarf);
  close(descriptor);
  return copy;
}

static const char *last_component(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// The file name of a shared library, or null for the worker itself.
static const char *library_name(const char *object) {
  const char *name = last_component(object);
  const char *suffix = strstr(name, ".so");
  return suffix && (!suffix[3] || suffix[3] == '.') ? name : NULL;
}

static const char *without_prefix(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(text, prefix, length) == 0 ? text + length : text;
}

static const char *relative_path(const char *root, const char *file) {
  const char *rest = without_prefix(file, root);
  if (rest != file && *rest == '/')
    file = rest + 1;
  file = without_prefix(file, "./");
  // Generated sources lie under bazel-out/CONFIGURATION/bin.
  const char *generated = without_prefix(file, "bazel-out/") != file ? strstr(file, "/bin/") : NULL;
  return generated ? generated + strlen("/bin/") : file;
}

static void append(struct row_name *name, const char *text, size_t length) {
  size_t used = strlen(name->text);
  length = strnlen(text, length < sizeof name->text - used ? length : sizeof name->text - used - 1);
  *(char *)mempcpy(name->text + used, text, length) = '\0';
}

void name_file(const char *root, const char *object, const char *file, struct row_name *name) {
  const char *text = library_name(object);
  if (!text)
    text = strcmp(file, "???") == 0 ? "(no source)" : relative_path(root, file);
  *name->text = '\0';
  append(name, text, SIZE_MAX);
}

static bool is_c_file(const char *file) {
  const char *suffix = strrchr(file, '.');
  return suffix && strcmp(suffix, ".c") == 0;
}

// Callgrind files a function under its first instruction, which may come from an inlined header.
static const char *defining_file(const struct dump_function *function) {
  if (is_c_file(function->file))
    return last_component(function->file);
  for (size_t i = 0; i < function->share_count; i++)
    if (is_c_file(function->shares[i].file))
      return last_component(function->shares[i].file);
  return NULL;
}

// glibc picks one of several versions by the processor: __memset_avx2_unaligned_erms.
static size_t without_processor(const char *symbol, size_t length) {
  static const char *const marks[] = {"_avx", "_evex", "_sse", "_ssse", "_erms", "_fma"};
  for (size_t i = 0; i < COUNT_OF(marks); i++) {
    const char *mark = memmem(symbol, length, marks[i], strlen(marks[i]));
    if (mark)
      length = (size_t)(mark - symbol);
  }
  return length;
}

void name_function(const struct dump_function *function, struct row_name *name) {
  const char *library = library_name(function->object);
  const char *symbol = function->name;
  if (without_prefix(symbol, "0x") != symbol || strcmp(symbol, "???") == 0)
    symbol = "(PLT or no symbol)";
  if (library)
    symbol += strspn(symbol, "_");
  // No C identifier holds these. They start .part.0, '2 for recursion, and @GLIBC_2.29.
  size_t length = strcspn(symbol, ".'@");
  *name->text = '\0';
  append(name, symbol, library ? without_processor(symbol, length) : length);
  const char *home = library ? library : defining_file(function);
  if (home) {
    append(name, " (", SIZE_MAX);
    append(name, home, SIZE_MAX);
    append(name, ")", SIZE_MAX);
  }
}
