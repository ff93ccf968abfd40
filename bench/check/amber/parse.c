// The top level of a script: its header, requirements, shaders and names.
#include <stdlib.h>
#include <string.h>

#include "bench/check/amber/parser.h"
#include "bench/support/files.h"

// ---- Names and files ----

static struct word name_at(struct scope scope, size_t index) {
  const void *item = (const char *)scope.items + index * scope.item_size;
  return *(const struct word *)item;
}

static size_t find_name(struct scope scope, struct word name) {
  for (size_t i = 0; i < scope.count; i++)
    if (words_equal(name_at(scope, i), name))
      return i;
  return scope.count;
}

struct word parse_new_name(struct lexer *lexer, struct scope scope) {
  struct word name = lexer_word(lexer, "a name");
  if (find_name(scope, name) < scope.count)
    lexer_fail(lexer, "there is already a %s \"%.*s\"", scope.kind, SHOW_WORD(name));
  if (scope.count == MAX_NAMES)
    lexer_fail(lexer, "more than the limit of %d %ss", MAX_NAMES, scope.kind);
  return name;
}

uint32_t parse_name(struct lexer *lexer, struct scope scope) {
  struct word name = lexer_word(lexer, "a name");
  size_t index = find_name(scope, name);
  for (size_t i = 0; index == scope.count && i < scope.count; i++)
    if (words_differ_in_case(name_at(scope, i), name))
      lexer_fail(lexer, "letter case matters: the %s \"%.*s\" was declared as \"%.*s\"", scope.kind,
                 SHOW_WORD(name), SHOW_WORD(name_at(scope, i)));
  if (index == scope.count)
    lexer_fail(lexer, "no %s \"%.*s\" has been declared", scope.kind, SHOW_WORD(name));
  return (uint32_t)index;
}

void parse_file(struct parser *parser, bool as_text, struct bytes *contents) {
  char *name = lexer_path(&parser->lexer);
  char *path = name[0] == '/' ? format_string("%s", name) : path_beside(parser->path, name);
  struct error error;
  if (lexer_ok(&parser->lexer) &&
      !(as_text ? lexer_read_file : file_read)(path, MAX_FILE_BYTES, contents, &error))
    lexer_fail(&parser->lexer, "%s: %s", path, error.text);
  free(path);
  free(name);
}

// ---- Shaders ----

static void parse_virtual_file(struct parser *parser) {
  struct lexer *lexer = &parser->lexer;
  struct script_file file = {.name = parse_new_name(lexer, SCOPE(parser, file))};
  file.line = lexer->line + 1;
  file.contents = lexer_verbatim(lexer, "VIRTUAL_FILE");
  APPEND(parser->script, files) = file;
}

static void parse_shader_source(struct parser *parser, struct script_shader *shader) {
  struct lexer *lexer = &parser->lexer;
  if (lexer_accept(lexer, "FILE")) {
    parse_file(parser, shader->format != SHADER_SPIRV_BIN, &shader->source);
    return;
  }
  if (shader->format == SHADER_SPIRV_BIN)
    lexer_unexpected(lexer, "FILE");
  struct script_file file = {.contents = {"", 0}, .line = lexer->line + 1};
  if (lexer_accept(lexer, "VIRTUAL_FILE")) {
    uint32_t index = parse_name(lexer, SCOPE(parser, file));
    if (lexer_ok(lexer))
      file = parser->script->files[index];
  } else {
    file.contents = lexer_verbatim(lexer, "SHADER");
  }
  bytes_append(&shader->source, file.contents.text, file.contents.length);
  shader->source_line = file.line;
}

static void parse_shader(struct parser *parser) {
  static const char *const other_stages[] = {"vertex",
                                             "fragment",
                                             "geometry",
                                             "tessellation_evaluation",
                                             "tessellation_control",
                                             "ray_generation",
                                             "any_hit",
                                             "closest_hit",
                                             "miss",
                                             "intersection",
                                             "callable",
                                             NULL};
  static const char *const other_formats[] = {"HLSL", "OPENCL-C", NULL};
  static const char *const formats[] = {"GLSL", "SPIRV-ASM", "SPIRV-HEX", "SPIRV-BIN", NULL};
  struct lexer *lexer = &parser->lexer;
  int other = lexer_accept_any(lexer, other_stages);
  if (other >= 0)
    lexer_skip(lexer, "only compute scripts are run, and this is a %s shader", other_stages[other]);
  lexer_choice(lexer, (const char *[]){"compute", "multi", NULL}, "a shader type");

  struct script_shader shader = {.line = lexer->line, .target_env = {"spv1.0", 6}};
  shader.name = parse_new_name(lexer, SCOPE(parser, shader));
  other = lexer_accept_any(lexer, other_formats);
  if (other >= 0)
    lexer_skip(lexer, "there is no compiler for %s shaders", other_formats[other]);
  shader.format = lexer_choice(lexer, formats, "GLSL, SPIRV-ASM, SPIRV-HEX or SPIRV-BIN");
  if (lexer_accept(lexer, "TARGET_ENV"))
    shader.target_env = lexer_word(lexer, "a target environment");
  parse_shader_source(parser, &shader);
  parser->shader_bytes += shader.source.size;
  if (parser->shader_bytes > MAX_SHADER_BYTES)
    lexer_fail(lexer, "the shaders are larger than the limit of %d MiB in all",
               MAX_SHADER_BYTES >> 20);
  APPEND(parser->script, shaders) = shader;
}

// ---- Statements ----

// A runner learns what a module needs from its capabilities and execution modes.
static void parse_requirement(struct parser *parser) {
  lexer_word(&parser->lexer, "a name");
}

static void parse_engine_data(struct parser *parser) {
  lexer_require(&parser->lexer, "ENGINE_DATA");
  lexer_require(&parser->lexer, "fence_timeout_ms");
  lexer_integer(&parser->lexer, "a time", 0, UINT32_MAX);
}

static const struct statement {
  const char *keyword;
  void (*parse)(struct parser *parser); // null: not implemented
} statements[] = {
    {"SHADER", parse_shader},
    {"VIRTUAL_FILE", parse_virtual_file},
    {"BUFFER", parse_buffer},
    {"IMAGE", parse_image},
    {"SAMPLER", parse_sampler},
    {"PIPELINE", parse_pipeline},
    {"DERIVE_PIPELINE", parse_derived_pipeline},
    {"DEVICE_FEATURE", parse_requirement},
    {"DEVICE_EXTENSION", parse_requirement},
    {"DEVICE_PROPERTY", parse_requirement},
    {"INSTANCE_EXTENSION", parse_requirement},
    {"SET", parse_engine_data},
    {"STRUCT", NULL},
    {"ACCELERATION_STRUCTURE", NULL},
};

static void parse_statement(struct parser *parser) {
  struct lexer *lexer = &parser->lexer;
  for (size_t i = 0; i < COUNT_OF(statements); i++) {
    if (!lexer_accept(lexer, statements[i].keyword))
      continue;
    if (statements[i].parse)
      statements[i].parse(parser);
    else
      lexer_skip(lexer, "%s is not implemented", statements[i].keyword);
    return;
  }
  if (!parse_command(parser))
    lexer_unexpected(lexer, "a command in capitals, such as BUFFER or RUN");
}

static bool has_command(const struct amber_script *script, enum command_kind first,
                        enum command_kind last) {
  for (size_t i = 0; i < script->num_commands; i++)
    if (script->commands[i].kind >= first && script->commands[i].kind <= last)
      return true;
  return false;
}

enum verdict script_parse(const char *path, struct amber_script *script, struct error *reason) {
  if (!lexer_read_file(path, MAX_FILE_BYTES, &script->text, reason))
    return VERDICT_FAIL;
  const char *text = script->text.data;
  struct parser parser = {
      .lexer = {.at = text, .line = 1, .problem = reason}, .path = path, .script = script};
  if (strncmp(text + strspn(text, " \t\n"), "#!amber", 7) != 0)
    lexer_fail(&parser.lexer, "an AmberScript starts with #!amber, in lower case");
  while (lexer_more(&parser.lexer)) {
    parse_statement(&parser);
    lexer_end_statement(&parser.lexer);
  }
  if (lexer_ok(&parser.lexer) && !has_command(script, COMMAND_RUN, COMMAND_RUN)) {
    error_format(reason, "the script runs no shader");
    return VERDICT_SKIP;
  }
  if (lexer_ok(&parser.lexer) && !has_command(script, EXPECT_VALUES, EXPECT_HISTOGRAM)) {
    error_format(reason, "the script expects nothing");
    return VERDICT_SKIP;
  }
  return parser.lexer.verdict;
}
