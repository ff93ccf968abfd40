// The pipeline for --target=a6xx, from the lowered module to its program in the binary.
#include "compiler/a6xx/disassemble.h"
#include "compiler/a6xx/program.h"
#include "compiler/driver/back_end.h"
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/machine/passes.h"

static const struct sn_pass_name passes[] = {
    {"select"},
#define X(name, call) {name},
#define OPTIONAL X
#include "compiler/driver/a6xx_passes.def"
#undef OPTIONAL
#undef X
};

static void run_back_end(sinter_context *c, struct sn_a6xx *a, sn_value entry_point) {
  struct sn_machine *p = &a->code;
  a->most_vec4s = c->options.max_registers;
  sn_begin_pass(c, "select");
  sn_a6xx_select(a, &c->module, entry_point);
  sn_a6xx_plan_waves(a);
  sn_end_machine_pass(c, p, "select", true);
#define X(name, call) SN_MACHINE_PASS(c, p, name, call);
#define OPTIONAL(name, call) SN_OPTIONAL_MACHINE_PASS(c, p, name, call);
#include "compiler/driver/a6xx_passes.def"
#undef OPTIONAL
#undef X
}

static void compile(sinter_context *c, struct sn_machine_job *job) {
  const struct sn_module *m = &c->module;
  struct sn_a6xx a;
  sn_a6xx_init(&a, &c->env, job->heap, sn_literal(m, job->entry_point, 0));
  sn_a6xx_chain_to(&a, sn_next_stage(c));
  run_back_end(c, &a, job->entry_point);
  sn_begin_pass(c, "write-a6xx");
  const struct sn_a6xx_program *program =
      sn_a6xx_write(&a, sn_string(m, job->entry_point, 1), &c->env.output);
  job->name = sn_a6xx_section(program, SN_A6XX_NAME);
  sn_a6xx_count(&a, job->statistics);
  sn_end_machine_pass(c, &a.code, "write-a6xx", true);
}

static const void *start_file(struct sn_arena *out, uint32_t num_programs) {
  struct sn_a6xx_file *file = sn_arena_allocate(out, sizeof *file);
  *file = (struct sn_a6xx_file){SN_A6XX_MAGIC, SN_A6XX_VERSION, num_programs, 0};
  return file;
}

static void disassemble(const void *file, struct sn_text *text) {
  sn_a6xx_disassemble_file(file, text);
}

struct sn_back_end sn_a6xx_back_end(void) {
  return (struct sn_back_end){.passes = passes,
                              .num_passes = SN_COUNT(passes),
                              .writer = "write-a6xx",
                              .num_statistics = SN_A6XX_STATISTICS,
                              .has_half_registers = true,
                              .admit = sn_a6xx_admit,
                              .start_file = start_file,
                              .compile = compile,
                              .disassemble = disassemble};
}
