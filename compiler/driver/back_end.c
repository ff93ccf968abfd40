// The steps that every machine target shares. The module is read again for each of its entry
// points, since lowering leaves it fit for one.
#include "compiler/driver/back_end.h"

#include "compiler/driver/pass_list.h"
#include "compiler/driver/pipeline.h"
#include "compiler/ir/limits.h"

static const char target_names[][8] = {
    "spirv",
#define X(name, describe) name,
#include "compiler/driver/machine_targets.def"
#undef X
};

const char *sinter_target_name(size_t index) {
  return index < SN_COUNT(target_names) ? target_names[index] : NULL;
}

struct sn_back_end sn_back_end_at(size_t target) {
  size_t index = 0;
#define X(name, describe)                                                                          \
  if (++index == target)                                                                           \
    return describe();
#include "compiler/driver/machine_targets.def"
#undef X
  return (struct sn_back_end){.writer = "write-spirv"};
}

bool sn_back_end_has_pass(const struct sn_back_end *back_end, const char *name, size_t length) {
  for (size_t i = 0; i < back_end->num_passes; i++) {
    if (sn_is_called(back_end->passes[i].text, name, length))
      return true;
  }
  return false;
}

bool sn_wants_machine_pass(const sinter_context *c, const char *name) {
  return !c->names_machine_pass || sn_list_has_pass(c->options.passes, name);
}

static sn_value only_entry_point(const struct sn_module *m) {
  sn_value found = SN_NO_VALUE;
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_ENTRY_POINT && found)
      sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "IR text for a GPU must have one entry point");
    if (sn_op(m, v) == SN_OP_ENTRY_POINT)
      found = v;
  }
  if (!found)
    sn_fail(m->env, SINTER_ERROR_INPUT, "the module has no entry point");
  return found;
}

// Returns the number of entry points that the input has.
static uint32_t lower_entry_point(sinter_context *c, const struct sn_back_end *back_end,
                                  uint32_t index) {
  uint32_t count = sn_read_input(c, index + 1);
  if (count > SN_MAX_MACHINE_ENTRY_POINTS) {
    sn_fail(&c->env, SINTER_ERROR_LIMIT, "the module has more than %d entry points; choose one",
            SN_MAX_MACHINE_ENTRY_POINTS);
  }
  back_end->admit(&c->module, only_entry_point(&c->module));
  sn_run_chosen_passes(c);
  sn_lower_for_machine(c, back_end->is_unfused);
  if (back_end->has_half_registers)
    sn_run_pass(c, SN_PASS_NARROW_RELAXED);
  return count;
}

// The machine program borrows the spare module's heap, so the spare must count as empty.
static sinter_entry_point compile_entry_point(sinter_context *c, const struct sn_back_end *back_end,
                                              sinter_statistic *statistics) {
  sn_heap_reset(&c->spare.heap);
  c->spare.functions = 0;
  struct sn_machine_job job = {only_entry_point(&c->module), &c->spare.heap, statistics, NULL};
  const char *stage = sn_stage_name(sn_literal(&c->module, job.entry_point, 0));
  back_end->compile(c, &job);
  return (sinter_entry_point){job.name, stage, statistics, back_end->num_statistics};
}

void sn_compile_for_machine(sinter_context *c, const struct sn_back_end *back_end) {
  struct sn_arena *out = &c->env.output;
  size_t count = lower_entry_point(c, back_end, 0);
  if (c->options.emit == SINTER_EMIT_IR) {
    sn_write_text(c);
    return;
  }
  sinter_entry_point *entry_points = sn_arena_allocate(out, count * sizeof *entry_points);
  sinter_statistic *statistics =
      sn_arena_allocate(out, count * back_end->num_statistics * sizeof *statistics);
  const char *file = back_end->start_file(out, count);
  for (uint32_t index = 0; index < count; index++) {
    if (index)
      lower_entry_point(c, back_end, index);
    entry_points[index] =
        compile_entry_point(c, back_end, statistics + index * back_end->num_statistics);
  }
  c->entry_points = entry_points;
  c->num_entry_points = count;
  c->output = file;
  c->output_size = (size_t)(out->base + out->top - file);
  if (c->options.emit == SINTER_EMIT_ASSEMBLY) {
    struct sn_text text = sn_text_begin(out);
    back_end->disassemble(c->output, &text);
    c->output = sn_text_end(&text, &c->output_size);
  }
}
