// The pipeline for --target=a6xx. The module is read again for each of its entry points, since
// lowering leaves it fit for one.
#include "compiler/a6xx/disassemble.h"
#include "compiler/a6xx/program.h"
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/machine/passes.h"

struct results {
  sinter_entry_point *entry_points;
  sinter_statistic (*statistics)[SN_A6XX_STATISTICS];
  struct sn_a6xx_file *file; // at the top of the output, where the programs follow it
};

static sn_value only_entry_point(const struct sn_module *m) {
  sn_value found = SN_NO_VALUE;
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_ENTRY_POINT && found)
      sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "IR text for a6xx must have one entry point");
    if (sn_op(m, v) == SN_OP_ENTRY_POINT)
      found = v;
  }
  if (!found)
    sn_fail(m->env, SINTER_ERROR_INPUT, "the module has no entry point");
  return found;
}

static void run_back_end(sinter_context *c, struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  sn_begin_pass(c, "select");
  sn_a6xx_select(a, &c->module, only_entry_point(&c->module));
  sn_a6xx_plan_waves(a, c->options.max_registers);
  sn_end_machine_pass(c, p, "select", true);
#define X(name, call)                                                                              \
  sn_begin_pass(c, name);                                                                          \
  sn_end_machine_pass(c, p, name, call);
#include "compiler/driver/a6xx_passes.def"
#undef X
}

static void compile_entry_point(sinter_context *c, const struct results *results, uint32_t index) {
  struct sn_a6xx a;
  uint32_t stage = sn_literal(&c->module, only_entry_point(&c->module), 0);
  sn_a6xx_init(&a, &c->env, &c->spare.heap, stage);
  run_back_end(c, &a);
  sn_begin_pass(c, "write-a6xx");
  const char *name = sn_string(&c->module, only_entry_point(&c->module), 1);
  const struct sn_a6xx_program *program = sn_a6xx_write(&a, name, &c->env.output);
  sn_a6xx_count(&a, results->statistics[index]);
  results->entry_points[index] =
      (sinter_entry_point){sn_a6xx_section(program, SN_A6XX_NAME), sn_stage_name(stage),
                           results->statistics[index], SN_A6XX_STATISTICS};
  sn_end_machine_pass(c, &a.code, "write-a6xx", true);
}

// Returns the number of entry points that the input has.
static uint32_t lower_entry_point(sinter_context *c, uint32_t index) {
  uint32_t count = sn_read_input(c, index + 1);
  sn_a6xx_admit(&c->module, only_entry_point(&c->module));
  sn_run_chosen_passes(c);
  sn_lower_for_machine(c);
  return count;
}

static struct results start_results(struct sn_arena *out, uint32_t count) {
  struct results results;
  results.entry_points = sn_arena_allocate(out, count * sizeof *results.entry_points);
  results.statistics = sn_arena_allocate(out, count * sizeof *results.statistics);
  results.file = sn_arena_allocate(out, sizeof *results.file);
  *results.file = (struct sn_a6xx_file){SN_A6XX_MAGIC, SN_A6XX_VERSION, count, 0};
  return results;
}

void sn_compile_a6xx(sinter_context *c) {
  struct sn_arena *out = &c->env.output;
  uint32_t count = lower_entry_point(c, 0);
  if (c->options.emit == SINTER_EMIT_IR) {
    sn_write_text(c);
    return;
  }
  struct results results = start_results(out, count);
  for (uint32_t index = 0; index < count; index++) {
    if (index)
      lower_entry_point(c, index);
    sn_heap_reset(&c->spare.heap);
    compile_entry_point(c, &results, index);
  }
  c->entry_points = results.entry_points;
  c->num_entry_points = count;
  c->output = results.file;
  c->output_size = (size_t)(out->base + out->top - (char *)results.file);
  if (c->options.emit == SINTER_EMIT_ASSEMBLY) {
    struct sn_text text = sn_text_begin(out);
    sn_a6xx_disassemble_file(results.file, &text);
    c->output = sn_text_end(&text, &c->output_size);
  }
}
