// The pipeline for --target=v3d, from the lowered module to its programs in the binary.
#include "compiler/driver/back_end.h"
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/machine/passes.h"
#include "compiler/v3d/disassemble.h"
#include "compiler/v3d/program.h"

static const struct sn_pass_name passes[] = {
    {"keep-coordinates"},
    {"select"},
#define X(name, call) {name},
#define OPTIONAL X
#include "compiler/driver/v3d_passes.def"
#undef OPTIONAL
#undef X
};

static void run_back_end(sinter_context *c, struct sn_v3d *v, sn_value entry_point) {
  struct sn_machine *p = &v->code;
  SN_MACHINE_PASS(c, p, "select", (sn_v3d_select(v, &c->module, entry_point), true));
#define X(name, call) SN_MACHINE_PASS(c, p, name, call);
#define OPTIONAL(name, call) SN_OPTIONAL_MACHINE_PASS(c, p, name, call);
#include "compiler/driver/v3d_passes.def"
#undef OPTIONAL
#undef X
}

static void compile_variant(sinter_context *c, struct sn_machine_job *job, bool is_coordinate) {
  struct sn_module *m = &c->module;
  struct sn_v3d v;
  sn_v3d_init(&v, &c->env, job->heap, sn_literal(m, job->entry_point, 0), c->options.max_registers);
  if (is_coordinate) {
    v.program.flags |= SN_V3D_IS_COORDINATE;
    sn_begin_pass(c, "keep-coordinates");
    bool has_dead_code = sn_v3d_keep_coordinates(m, job->entry_point);
    sn_end_machine_pass(c, &v.code, "keep-coordinates", has_dead_code);
    if (has_dead_code)
      sn_run_pass(c, SN_PASS_DEAD_CODE);
  }
  run_back_end(c, &v, job->entry_point);
  sn_begin_pass(c, "write-v3d");
  const struct sn_v3d_program *program =
      sn_v3d_write(&v, sn_string(m, job->entry_point, 1), &c->env.output);
  if (c->options.validate)
    sn_v3d_validate(&c->env, program);
  job->name = sn_v3d_section(program, SN_V3D_NAME);
  sn_v3d_count(&v, program, job->statistics);
  sn_end_machine_pass(c, &v.code, "write-v3d", true);
}

static void compile(sinter_context *c, struct sn_machine_job *job) {
  compile_variant(c, job, false);
  if (sn_literal(&c->module, job->entry_point, 0) == SN_ExecutionModelVertex) {
    sn_heap_reset(job->heap);
    compile_variant(c, job, true);
  }
}

static const void *start_file(struct sn_arena *out, uint32_t num_entry_points) {
  struct sn_v3d_file *file = sn_arena_allocate(out, sizeof *file);
  *file = (struct sn_v3d_file){SN_V3D_MAGIC, SN_V3D_VERSION, num_entry_points, 0};
  return file;
}

static void disassemble(const void *file, struct sn_text *text) {
  sn_v3d_disassemble_file(file, text);
}

struct sn_back_end sn_v3d_back_end(void) {
  return (struct sn_back_end){.passes = passes,
                              .num_passes = SN_COUNT(passes),
                              .writer = "write-v3d",
                              .num_statistics = SN_V3D_STATISTICS,
                              .is_unfused = true,
                              .admit = sn_v3d_admit,
                              .start_file = start_file,
                              .compile = compile,
                              .disassemble = disassemble};
}
