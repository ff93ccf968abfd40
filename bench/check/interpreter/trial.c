#include "bench/check/interpreter/trial.h"

#include <stdio.h>
#include <stdlib.h>

#include "compiler/analysis/validate.h"
#include "compiler/testing/fixture.h"

struct trial *trial_begin(enum stage stage) {
  static struct trial trial;
  workload_free(&trial.workload);
  outcome_free(&trial.outcome);
  trial.interpret = interpret;
  workload_init(&trial.workload, stage, "main");
  uint32_t memory = workload_add_memory(&trial.workload, TRIAL_BYTES);
  WORKLOAD_ADD(&trial.workload, descriptors) =
      (struct descriptor){.kind = DESCRIPTOR_STORAGE_BUFFER, .range = {memory, 0, TRIAL_BYTES}};
  return &trial;
}

static const char buffer[] =
    "type %Words = runtime_array<u32> [ArrayStride(4)]\n"
    "type %Buffer = struct<%Words> [Block, 0: Offset(0)]\n"
    "$words: ptr<StorageBuffer, %Buffer> = variable [DescriptorSet(0), Binding(0)]\n"
    "$index: ptr<Input, u32> = variable [BuiltIn(LocalInvocationIndex)]\n";

static const char put[] = "function $put(%at: u32, %word: u32) {\n"
                          "  %array = deref_struct $words, 0\n"
                          "  %element = deref_array %array, %at\n"
                          "  store %element, %word\n"
                          "}\n";

enum run_status trial_run(struct trial *trial, uint32_t lanes, const char *interface,
                          const char *declarations, const char *body) {
  static const char *const models[] = {"GLCompute",
                                       "Vertex",
                                       "Fragment",
                                       "Geometry",
                                       "TessellationControl",
                                       "TessellationEvaluation"};
  bool compute = trial->workload.stage == STAGE_COMPUTE;
  char *size = format_string("execution_mode $main, LocalSize(%u, 1, 1)\n", lanes);
  char *text = format_string("capability Shader\nmemory_model Logical, GLSL450\n"
                             "entry_point %s, $main, \"main\", %s\n%s%s%s\n%s"
                             "function $main() {\n%s\n}\n",
                             models[trial->workload.stage], compute ? "$index" : interface,
                             compute ? size : "", buffer, declarations, put, body);
  struct sn_module *m = sn_test_parse(text);
  free(text);
  free(size);
  sn_test_run(m, sn_validate);
  outcome_free(&trial->outcome);
  trial->interpret(m, &trial->workload, &trial->outcome);
  return trial->outcome.status;
}

struct trial *trial_compute(uint32_t lanes, const char *declarations, const char *body) {
  struct trial *trial = trial_begin(STAGE_COMPUTE);
  trial_run(trial, lanes, "", declarations, body);
  return trial;
}

struct trial *trial_value(const char *type, const char *body) {
  char *declarations = format_string(
      "type %%Pair = struct<u32, u32>\n"
      "type %%Split = struct<f32, i32>\n"
      "type %%Result = struct<%s> [Block, 0: Offset(0)]\n"
      "$out: ptr<StorageBuffer, %%Result> = variable [DescriptorSet(0), Binding(0)]\n",
      type);
  char *whole = format_string("%s\n%%place = deref_struct $out, 0\nstore %%place, %%result", body);
  struct trial *trial = trial_compute(1, declarations, whole);
  free(declarations);
  free(whole);
  return trial;
}

uint32_t result_word(const struct result *result, size_t index) {
  uint32_t word;
  memcpy(&word, result->data + 4 * index, sizeof word);
  return word;
}

float result_float(const struct result *result, size_t index) {
  float number;
  memcpy(&number, result->data + 4 * index, sizeof number);
  return number;
}

float result_error(const struct result *result, size_t index) {
  return result->errors ? result->errors[2 * index] : 0;
}

bool result_is_open(const struct result *result, size_t index) {
  return result->marks && result->marks[4 * index] & MARK_UNDEFINED;
}

static const char *describe(const struct trial *trial, size_t count, bool floats) {
  static char text[TRIAL_BYTES * 8];
  if (trial->outcome.status != RUN_FINISHED)
    return trial->outcome.reason.text;
  const struct result *result = &trial->outcome.results[0];
  char *end = text;
  for (size_t i = 0; i < count; i++) {
    if (result_is_open(result, i))
      end += sprintf(end, " ?");
    else if (!floats)
      end += sprintf(end, " %u", result_word(result, i));
    else
      end +=
          sprintf(end, result_error(result, i) > 0 ? " %.6g~" : " %.9g", result_float(result, i));
  }
  return text + 1;
}

const char *trial_words(const struct trial *trial, size_t count) {
  return describe(trial, count, false);
}

const char *trial_floats(const struct trial *trial, size_t count) {
  return describe(trial, count, true);
}
