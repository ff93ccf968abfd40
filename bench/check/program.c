#include "bench/check/program.h"

#include <stdlib.h>

#include "compiler/analysis/validate.h"
#include "compiler/ir/notes.h"
#include "compiler/ir/text.h"
#include "compiler/spirv/reader.h"

struct program *program_create(void) {
  struct program *program = allocate(1, sizeof *program);
  bool ready = sn_env_init(&program->env) && sn_module_init(&program->module, &program->env);
  return must(ready ? program : NULL);
}

void program_destroy(struct program *program) {
  sn_module_finish(&program->module);
  sn_env_finish(&program->env);
  free(program);
}

struct reading {
  struct sn_module *module;
  const void *input;
  size_t size;
};

static void read_and_validate(void *argument) {
  const struct reading *reading = argument;
  struct sn_module *m = reading->module;
  sn_module_reset(m);
  if (sn_looks_like_spirv(reading->input, reading->size))
    sn_read_spirv(m, reading->input, reading->size, &(struct sn_read_options){0});
  else if (sn_looks_like_text(reading->input, reading->size))
    sn_parse_module(m, reading->input, reading->size);
  else
    sn_fail(m->env, SINTER_ERROR_INPUT, "it is neither SPIR-V nor IR text");
  sn_validate(m);
}

sinter_status program_read(struct program *program, const void *input, size_t size,
                           struct error *error) {
  sn_arena_drop_to(&program->env.output, 0);
  struct reading reading = {&program->module, input, size};
  sinter_status status = sn_try(&program->env, read_and_validate, &reading);
  sn_arena_drop_to(&program->env.scratch, 0);
  if (status != SINTER_OK)
    error_format(error, "%s", program->env.message);
  return status;
}

bool program_entry_point(struct program *program, size_t index, struct entry_point *entry) {
  const struct sn_module *m = &program->module;
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) != SN_OP_ENTRY_POINT || index--)
      continue;
    const char *name = sn_string(m, v, 1);
    size_t size = strlen(name) + 1;
    *entry = (struct entry_point){
        .declaration = v,
        .name = memcpy(sn_arena_allocate(&program->env.output, size), name, size)};
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
      if (stage_model(stage) == sn_literal(m, v, 0)) {
        entry->stage = stage;
        entry->runnable = true;
      }
    }
    return true;
  }
  return false;
}
