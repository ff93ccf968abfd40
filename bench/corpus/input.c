// Tells shader files by their names, and turns GLSL into SPIR-V.
#include "bench/corpus/input.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/support/files.h"
#include "bench/support/process.h"
#include "bench/support/scratch.h"

#define GLSLANG "glslangValidator"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { GLSLANG_SECONDS = 120 };

static const char *const stages[] = {"vert", "tesc", "tese", "geom",  "frag",  "comp",  "mesh",
                                     "task", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall"};

// Whether the first `length` characters of `path` end in a dot and `extension`.
static bool has_extension(const char *path, size_t length, const char *extension) {
  size_t size = strlen(extension);
  return length > size && path[length - size - 1] == '.' &&
         strncasecmp(path + length - size, extension, size) == 0;
}

static const char *stage_of(const char *path) {
  size_t length = strlen(path);
  if (has_extension(path, length, "glsl"))
    length -= strlen(".glsl");
  for (size_t i = 0; i < COUNT_OF(stages); i++)
    if (has_extension(path, length, stages[i]))
      return stages[i];
  return NULL;
}

enum input_kind input_kind_of(const char *path) {
  return has_extension(path, strlen(path), "spv") ? INPUT_SPIRV
         : stage_of(path)                         ? INPUT_GLSL
                                                  : INPUT_OTHER;
}

bool input_require_glsl_compiler(struct error *error) {
  return process_require(GLSLANG, "glslang-tools", error);
}

static bool has_version_directive(const char *source) {
  for (const char *mark = strchr(source, '#'); mark; mark = strchr(mark + 1, '#'))
    if (strncmp(mark + 1 + strspn(mark + 1, " \t"), "version", strlen("version")) == 0)
      return true;
  return false;
}

// glslang prints its errors on standard output; the first is the one to act on.
static bool explain_failure(const struct process_result *result, struct error *error) {
  const char *line = strstr(result->output.data, "ERROR: ");
  if (!line) {
    process_describe(result, error);
    return FAIL_WITH(error, GLSLANG " %s", error->text);
  }
  line += strlen("ERROR: ");
  int length = (int)strcspn(line, "\r\n");
  while (length && line[length - 1] == ' ')
    length--;
  bool marked = strstr(result->output.data, "'\xef' : unexpected token");
  return FAIL_WITH(error, GLSLANG ": %.*s%s", length, line,
                   marked ? " (a byte-order mark in an included file?)" : "");
}

static bool run_glslang(const char *path, const char *source_path, const char *include_folder,
                        const char *output_path, struct error *error) {
  char *own_folder = path_beside(path, ".");
  char *beside = format_string("-I%s", own_folder);
  char *further = format_string("-I%s", include_folder ? include_folder : own_folder);
  char *furthest = format_string("%s/include", further);
  char *source = format_string("%s%s", *source_path == '-' ? "./" : "", source_path);
  // glslang searches the last -I first.
  const char *argv[] = {GLSLANG,        "--target-env", "vulkan1.2", "--quiet", "-S",
                        stage_of(path), furthest,       further,     beside,    "-o",
                        output_path,    source,         NULL};
  struct process_result result;
  bool compiled = false;
  if (process_run(argv, GLSLANG_SECONDS, &result, error))
    compiled = process_succeeded(&result) || explain_failure(&result, error);
  else
    input_require_glsl_compiler(error);
  process_result_free(&result);
  free(source);
  free(furthest);
  free(further);
  free(beside);
  free(own_folder);
  return compiled;
}

static bool compile_glsl(const char *path, const struct bytes *source, const char *include_folder,
                         struct bytes *module, struct error *error) {
  struct scratch scratch;
  if (!scratch_open(&scratch, error))
    return false;
  // Editors on Windows write a byte-order mark, which glslang refuses: it gets a copy without.
  size_t mark = strlen(BYTE_ORDER_MARK);
  bool marked = strncmp(source->data, BYTE_ORDER_MARK, mark) == 0;
  char *copy = format_string("%s/%s", scratch.path, basename(path));
  char *output = format_string("%s/module.spv", scratch.path);
  bool compiled = (!marked || file_write(copy, source->data + mark, source->size - mark, error)) &&
                  run_glslang(path, marked ? copy : path, include_folder, output, error) &&
                  file_read(output, LARGEST_INPUT, module, error);
  free(output);
  free(copy);
  scratch_close(&scratch);
  return compiled;
}

enum input_status input_load(const char *path, const char *include_folder, struct bytes *module,
                             struct error *error) {
  if (!stage_of(path) && has_extension(path, strlen(path), "glsl")) {
    error_format(error, "the name gives no stage; call it NAME.frag or NAME.frag.glsl, or so");
    return INPUT_FAILED;
  }
  if (!stage_of(path))
    return file_read(path, LARGEST_INPUT, module, error) ? INPUT_LOADED : INPUT_FAILED;

  struct bytes source = {0};
  if (!file_read(path, LARGEST_INPUT, &source, error))
    return INPUT_FAILED;
  enum input_status status = INPUT_FAILED;
  if (memchr(source.data, '\0', source.size)) {
    error_format(error, "it holds NUL bytes, so it is binary or UTF-16; GLSL must be UTF-8");
  } else if (!has_version_directive(source.data)) {
    error_format(error, "no #version, so it is an include file and not a shader");
    status = INPUT_INCLUDE;
  } else if (compile_glsl(path, &source, include_folder, module, error)) {
    status = INPUT_LOADED;
  }
  bytes_free(&source);
  return status;
}
