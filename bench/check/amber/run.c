// Runs a script's commands in order. Each RUN becomes a workload that holds a copy of the buffers
// it binds, and what the executor leaves in them is what later commands see.
#include <stdlib.h>
#include <string.h>

#include "bench/check/amber/script.h"
#include "bench/support/text.h"

// A script has no other seed to fall back on, so it gets longer than a seeded workload.
enum { STEP_LIMIT = 500 * 1000 * 1000 };

enum { UNBOUND = -1 };

struct dispatch {
  struct workload workload;
  int memory_of[MAX_NAMES]; // for each buffer
  int image_of[MAX_NAMES];
};

// A buffer that is bound twice is one memory, so that its bindings alias.
static uint32_t bind_memory(struct dispatch *dispatch, const struct amber_script *script,
                            uint32_t index) {
  if (dispatch->memory_of[index] == UNBOUND) {
    const struct script_buffer *buffer = &script->buffers[index];
    uint32_t memory = workload_add_memory(&dispatch->workload, buffer_size(buffer));
    memcpy(dispatch->workload.memories[memory].data, buffer->data, buffer_size(buffer));
    dispatch->memory_of[index] = (int)memory;
  }
  return (uint32_t)dispatch->memory_of[index];
}

static uint32_t bind_image(struct dispatch *dispatch, const struct amber_script *script,
                           uint32_t index) {
  if (dispatch->image_of[index] == UNBOUND) {
    const struct script_buffer *buffer = &script->buffers[index];
    struct image image = {.memory = bind_memory(dispatch, script, index),
                          .dim = buffer->dim,
                          .format = buffer->element.format,
                          .layers = 1,
                          .levels = 1,
                          .samples = 1};
    memcpy(image.size, buffer->extent, sizeof image.size);
    dispatch->image_of[index] = (int)dispatch->workload.num_images;
    WORKLOAD_ADD(&dispatch->workload, images) = image;
  }
  return (uint32_t)dispatch->image_of[index];
}

static void prepare(struct dispatch *dispatch, const struct amber_script *script,
                    const struct script_command *run) {
  const struct script_pipeline *pipeline = &script->pipelines[run->subject];
  struct workload *workload = &dispatch->workload;
  char *entry = word_string(pipeline->entry);
  workload_init(workload, STAGE_COMPUTE, entry);
  free(entry);
  for (size_t i = 0; i < MAX_NAMES; i++)
    dispatch->memory_of[i] = dispatch->image_of[i] = UNBOUND;
  memcpy(workload->groups, run->groups, sizeof workload->groups);
  workload->step_limit = STEP_LIMIT;
  workload->requires_subgroup_size = pipeline->subgroup_size != 0;
  if (workload->requires_subgroup_size)
    workload->subgroup_size = pipeline->subgroup_size;
  for (size_t i = 0; i < pipeline->num_specialisations; i++)
    WORKLOAD_ADD(workload, specialisations) = pipeline->specialisations[i];
  for (size_t i = 0; i < pipeline->num_descriptors; i++) {
    struct descriptor descriptor = pipeline->descriptors[i];
    if (descriptor.kind >= DESCRIPTOR_UNIFORM_TEXEL_BUFFER) {
      descriptor.range.memory = bind_memory(dispatch, script, descriptor.range.memory);
    } else if (descriptor.kind != DESCRIPTOR_SAMPLER) {
      descriptor.image = bind_image(dispatch, script, descriptor.range.memory);
      descriptor.range = (struct memory_range){0};
    }
    WORKLOAD_ADD(workload, descriptors) = descriptor;
  }
  if (pipeline->push_constants.size) {
    // Never shared with a descriptor: push constants are copied before the shader starts.
    const struct script_buffer *buffer = &script->buffers[pipeline->push_constants.memory];
    uint32_t size = (pipeline->push_constants.size + 3) / 4 * 4;
    uint32_t memory = workload_add_memory(workload, size);
    memcpy(workload->memories[memory].data, buffer->data, buffer_size(buffer));
    workload->push_constants = (struct memory_range){memory, 0, size};
  }
}

static enum verdict run_pipeline(struct amber_script *script, const struct script_command *run,
                                 const struct executor *executor, struct error *reason) {
  const struct script_pipeline *pipeline = &script->pipelines[run->subject];
  const struct bytes *spirv =
      pipeline->num_optimisations ? &pipeline->optimised : &script->shaders[pipeline->shader].spirv;
  struct dispatch dispatch;
  prepare(&dispatch, script, run);
  struct outcome outcome = {0};
  executor->run(executor->user, spirv->data, spirv->size, &dispatch.workload, &outcome);
  enum verdict verdict = VERDICT_PASS;
  if (outcome.status == RUN_FINISHED) {
    for (size_t i = 0; i < script->num_buffers; i++)
      if (dispatch.memory_of[i] != UNBOUND)
        memcpy(script->buffers[i].data, outcome.results[dispatch.memory_of[i]].data,
               buffer_size(&script->buffers[i]));
  } else {
    *reason = outcome.reason;
    verdict = outcome.status == RUN_FAILED ? VERDICT_FAIL : VERDICT_SKIP;
  }
  outcome_free(&outcome);
  workload_free(&dispatch.workload);
  return verdict;
}

static enum verdict run_command(struct amber_script *script, const struct script_command *command,
                                const struct executor *executor, struct error *reason) {
  if (command->kind == COMMAND_RUN)
    return run_pipeline(script, command, executor, reason);
  if (command->kind == COMMAND_COPY) {
    const struct script_buffer *from = &script->buffers[command->subject];
    memmove(script->buffers[command->other].data, from->data, buffer_size(from));
    return VERDICT_PASS;
  }
  return script_expect(script, command, reason) ? VERDICT_PASS : VERDICT_FAIL;
}

static enum verdict run_commands(struct amber_script *script, const struct executor *executor,
                                 struct error *reason) {
  for (size_t next = 0; next < script->num_commands;) {
    const struct script_command *head = &script->commands[next];
    bool repeats = head->kind == COMMAND_REPEAT;
    size_t first = next + repeats;
    size_t count = repeats ? head->body : 1;
    for (size_t step = 0; step < count * (repeats ? head->repeats : 1); step++) {
      const struct script_command *command = &script->commands[first + step % count];
      struct error cause;
      enum verdict verdict = run_command(script, command, executor, &cause);
      if (verdict == VERDICT_PASS)
        continue;
      if (repeats)
        error_format(reason, "line %u, repeat %zu: %s", command->line, step / count + 1,
                     cause.text);
      else
        error_format(reason, "line %u: %s", command->line, cause.text);
      return verdict;
    }
    next = first + count;
  }
  return VERDICT_PASS;
}

static void script_free(struct amber_script *script) {
  for (size_t i = 0; i < script->num_shaders; i++) {
    bytes_free(&script->shaders[i].source);
    bytes_free(&script->shaders[i].spirv);
  }
  for (size_t i = 0; i < script->num_buffers; i++)
    free(script->buffers[i].data);
  for (size_t i = 0; i < script->num_pipelines; i++) {
    free(script->pipelines[i].descriptors);
    free(script->pipelines[i].specialisations);
    free(script->pipelines[i].optimisations);
    bytes_free(&script->pipelines[i].optimised);
  }
  for (size_t i = 0; i < script->num_commands; i++)
    free(script->commands[i].values);
  free(script->shaders);
  free(script->files);
  free(script->buffers);
  free(script->samplers);
  free(script->pipelines);
  free(script->commands);
  bytes_free(&script->text);
}

enum verdict amber_run(const char *path, const struct executor *executor, struct error *reason) {
  struct amber_script script = {0};
  enum verdict verdict = script_parse(path, &script, reason);
  if (verdict == VERDICT_PASS)
    verdict = script_compile(&script, reason);
  if (verdict == VERDICT_PASS)
    verdict = run_commands(&script, executor, reason);
  script_free(&script);
  if (verdict != VERDICT_PASS) { // the reason may quote the script
    char *printable = text_printable(reason->text);
    error_format(reason, "%s", printable);
    free(printable);
  }
  return verdict;
}
