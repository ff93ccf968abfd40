// Turns the shaders that a script's pipelines use into SPIR-V, with glslang and SPIRV-Tools. A tool
// that tools/install-peers installed is preferred to the one in PATH, which may be too old.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/check/amber/script.h"
#include "bench/support/files.h"
#include "bench/support/process.h"
#include "bench/support/scratch.h"

enum { TOOL_SECONDS = 120 };

// glslang takes the two versions apart.
static const struct target_env {
  const char *name;
  const char *vulkan;
  const char *spirv;
} target_envs[] = {
    {"spv1.0", "vulkan1.0", "spirv1.0"},    {"spv1.1", "vulkan1.1", "spirv1.1"},
    {"spv1.2", "vulkan1.1", "spirv1.2"},    {"spv1.3", "vulkan1.1", "spirv1.3"},
    {"spv1.4", "vulkan1.1", "spirv1.4"},    {"spv1.5", "vulkan1.2", "spirv1.5"},
    {"spv1.6", "vulkan1.3", "spirv1.6"},    {"vulkan1.0", "vulkan1.0", "spirv1.0"},
    {"vulkan1.1", "vulkan1.1", "spirv1.3"}, {"vulkan1.1spv1.4", "vulkan1.1", "spirv1.4"},
    {"vulkan1.2", "vulkan1.2", "spirv1.5"}, {"vulkan1.3", "vulkan1.3", "spirv1.6"},
    {"vulkan1.4", "vulkan1.4", "spirv1.6"},
};

struct workshop {
  char *input; // two files in a scratch folder
  char *output;
  struct error *reason;
};

// One use of a tool.
struct job {
  const char *tool;
  const char *package; // Debian's
  const struct bytes *input;
  struct bytes *output;
  unsigned line;        // of the statement that asks for it
  unsigned source_line; // of the input, if that is in the script
};

// Reports a tool's first error. glslang writes "ERROR: FILE:LINE: cause", and spirv-as
// "error: LINE: COLUMN: cause".
static enum verdict explain(const struct workshop *shop, const struct job *job,
                            const struct process_result *result, bool is_peer) {
  const char *text = strstr(result->output.data, "ERROR: ");
  text = text ? text : strstr(result->messages.data, "ERROR: ");
  text = text ? text + strlen("ERROR: ") : result->messages.data;
  if (result->end != PROCESS_EXITED || !*text) {
    struct error end;
    process_describe(result, &end);
    error_format(shop->reason, "line %u: %s %s", job->line, job->tool, end.text);
    return VERDICT_FAIL;
  }
  if (strncmp(text, "error: ", strlen("error: ")) == 0)
    text += strlen("error: ");
  if (strncmp(text, shop->input, strlen(shop->input)) == 0)
    text += strlen(shop->input) + 1;
  unsigned long line = job->line;
  if (job->source_line && isdigit((unsigned char)*text)) {
    line = job->source_line + strtoul(text, NULL, 10) - 1;
    text += strspn(text, "0123456789: ");
  }
  int length = (int)strcspn(text, "\n");
  while (length && text[length - 1] == ' ')
    length--;
  // An old tool cannot be told from a wrong script by more than the words of its refusal.
  bool too_old = !is_peer && (memmem(text, (size_t)length, "extension not supported", 23) ||
                              memmem(text, (size_t)length, "target-env", 10));
  error_format(shop->reason, "line %lu: %s: %.*s%s", line, job->tool, length, text,
               too_old ? "; tools/install-peers installs a newer one" : "");
  return too_old ? VERDICT_SKIP : VERDICT_FAIL;
}

// `arguments` ends with a null. The tool's files follow them.
static enum verdict run_tool(const struct workshop *shop, const struct job *job,
                             const char *const *arguments) {
  if (!file_write(shop->input, job->input->data, job->input->size, shop->reason))
    return VERDICT_FAIL;
  char *relative = format_string("bin/%s", job->tool);
  char *peer = peers_path(relative);
  bool is_peer = access(peer, X_OK) == 0;
  size_t count = 0;
  while (arguments[count])
    count++;
  const char **argv = (const char **)allocate(count + 5, sizeof *argv);
  argv[0] = is_peer ? peer : job->tool;
  for (size_t i = 0; i < count; i++)
    argv[1 + i] = arguments[i];
  argv[count + 1] = shop->input;
  argv[count + 2] = "-o";
  argv[count + 3] = shop->output;

  enum verdict verdict = VERDICT_PASS;
  struct process_result result;
  struct error error;
  unlink(shop->output);
  if (!process_run(argv, TOOL_SECONDS, &result, &error)) {
    error_format(shop->reason, "line %u: %s; install the Debian package %s", job->line, error.text,
                 job->package);
    verdict = VERDICT_SKIP;
  } else if (!process_succeeded(&result)) {
    verdict = explain(shop, job, &result, is_peer);
  } else if (!file_read(shop->output, MAX_FILE_BYTES, job->output, &error)) {
    error_format(shop->reason, "line %u: the output of %s: %s", job->line, job->tool, error.text);
    verdict = VERDICT_FAIL;
  }
  process_result_free(&result);
  free((void *)argv);
  free(peer);
  free(relative);
  return verdict;
}

// Bytes, in the order of the file.
static enum verdict decode_hex(struct script_shader *shader, struct error *reason) {
  unsigned first = shader->source_line;
  struct error problem;
  struct lexer lexer = {.at = shader->source.data, .line = first ? first : 1, .problem = &problem};
  while (lexer_more(&lexer)) {
    struct word word = lexer_peek(&lexer);
    char *end;
    unsigned long value = strtoul(word.text, &end, 16);
    if (end != word.text + word.length || value > UINT8_MAX)
      lexer_unexpected(&lexer, "a byte in hexadecimal");
    lexer_word(&lexer, "a byte");
    bytes_append(&shader->spirv, &(uint8_t){(uint8_t)value}, 1);
  }
  if (!lexer_ok(&lexer) && first)
    *reason = problem;
  else if (!lexer_ok(&lexer))
    error_format(reason, "line %u: in the shader's file, %s", shader->line, problem.text);
  return lexer.verdict;
}

static const struct target_env *find_target_env(struct word name) {
  for (size_t i = 0; i < COUNT_OF(target_envs); i++)
    if (word_is(name, target_envs[i].name))
      return &target_envs[i];
  return NULL;
}

static enum verdict compile_shader(const struct workshop *shop, struct script_shader *shader) {
  const struct target_env *env = find_target_env(shader->target_env);
  if (!env) {
    error_format(shop->reason,
                 "line %u: \"%.*s\" is no target environment, such as spv1.3 or vulkan1.2",
                 shader->line, SHOW_WORD(shader->target_env));
    return VERDICT_FAIL;
  }
  struct job job = {"spirv-as",     "spirv-tools", &shader->source,
                    &shader->spirv, shader->line,  shader->source_line};
  switch (shader->format) {
  case SHADER_GLSL:
    job.tool = "glslangValidator";
    job.package = "glslang-tools";
    return run_tool(shop, &job,
                    (const char *[]){"--target-env", env->vulkan, "--target-env", env->spirv,
                                     "--quiet", "-S", "comp", NULL});
  case SHADER_SPIRV_ASM:
    return run_tool(shop, &job, (const char *[]){"--target-env", env->name, NULL});
  case SHADER_SPIRV_HEX:
    return decode_hex(shader, shop->reason);
  default:
    bytes_append(&shader->spirv, shader->source.data, shader->source.size);
    return VERDICT_PASS;
  }
}

static enum verdict optimise_shader(const struct workshop *shop, struct script_pipeline *pipeline,
                                    const struct script_shader *shader) {
  char **flags = (char **)allocate(pipeline->num_optimisations + 1, sizeof *flags);
  for (size_t i = 0; i < pipeline->num_optimisations; i++)
    flags[i] = word_string(pipeline->optimisations[i]);
  struct job job = {"spirv-opt",          "spirv-tools",  &shader->spirv,
                    &pipeline->optimised, pipeline->line, 0};
  enum verdict verdict = run_tool(shop, &job, (const char *const *)flags);
  for (size_t i = 0; i < pipeline->num_optimisations; i++)
    free(flags[i]);
  free((void *)flags);
  return verdict;
}

enum verdict script_compile(struct amber_script *script, struct error *reason) {
  struct scratch scratch;
  if (!scratch_open(&scratch, reason))
    return VERDICT_FAIL;
  struct workshop shop = {format_string("%s/input", scratch.path),
                          format_string("%s/output", scratch.path), reason};
  enum verdict verdict = VERDICT_PASS;
  for (size_t i = 0; i < script->num_pipelines && verdict == VERDICT_PASS; i++) {
    struct script_pipeline *pipeline = &script->pipelines[i];
    struct script_shader *shader = &script->shaders[pipeline->shader];
    if (!shader->spirv.size)
      verdict = compile_shader(&shop, shader);
    if (verdict == VERDICT_PASS && !shader->spirv.size) {
      error_format(reason, "line %u: the shader is empty", shader->line);
      verdict = VERDICT_FAIL;
    }
    if (verdict == VERDICT_PASS && pipeline->num_optimisations)
      verdict = optimise_shader(&shop, pipeline, shader);
  }
  free(shop.input);
  free(shop.output);
  scratch_close(&scratch);
  return verdict;
}
