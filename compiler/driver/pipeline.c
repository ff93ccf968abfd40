#include "compiler/driver/pipeline.h"

#include "compiler/analysis/validate.h"
#include "compiler/driver/back_end.h"
#include "compiler/driver/pass_list.h"
#include "compiler/ir/text.h"
#include "compiler/opt/evaluate.h"
#include "compiler/opt/fold.h"
#include "compiler/spirv/reader.h"

static bool runs_optimiser(const sinter_context *c) {
  return c->options.optimise && !c->options.passes;
}

static uint32_t read_spirv(sinter_context *c, uint32_t ordinal) {
  struct sn_read_options options = {.simplify = runs_optimiser(c) ? sn_fold : NULL,
                                    .evaluate =
                                        c->options.spec_count || ordinal ? sn_evaluate : NULL,
                                    .skip_dead_functions = runs_optimiser(c),
                                    .entry = c->options.entry,
                                    .ordinal = ordinal,
                                    .specs = c->options.specs,
                                    .spec_count = c->options.spec_count};
  sn_begin_pass(c, "read-spirv");
  sn_module_reset(&c->module);
  uint32_t entry_points = sn_read_spirv(&c->module, c->input, c->input_size, &options);
  sn_end_pass(c, "read-spirv", true);
  return entry_points;
}

// For input of at least a word that no reader takes.
static const char *advice_for(const unsigned char *input, size_t size) {
  if (memcmp(input, "\xff\xfe", 2) == 0 || memcmp(input, "\xfe\xff", 2) == 0)
    return "; this is UTF-16, and IR text must be UTF-8";
  if (!memchr(input, '\0', SN_MIN(size, 256)))
    return "; IR text starts with `sinter-ir`, and GLSL or assembly needs its own compiler first";
  return "";
}

uint32_t sn_read_input(sinter_context *c, uint32_t ordinal) {
  if (!c->input_size)
    sn_fail(&c->env, SINTER_ERROR_INPUT, "the file is empty");
  if (sn_looks_like_spirv(c->input, c->input_size))
    return read_spirv(c, ordinal);
  if (sn_looks_like_text(c->input, c->input_size)) {
    sn_read_text(c);
    if (runs_optimiser(c))
      sn_run_pass(c, SN_PASS_FOLD);
    return 1;
  }
  if (c->input_size < sizeof(uint32_t))
    sn_fail(&c->env, SINTER_ERROR_INPUT, "not SPIR-V: the file is too short for the magic number");
  sn_fail(&c->env, SINTER_ERROR_INPUT, "not SPIR-V: it does not start with the magic number%s",
          advice_for(c->input, c->input_size));
}

void sn_write_text(sinter_context *c) {
  sn_begin_pass(c, "write-ir");
  struct sn_text text = sn_text_begin(&c->env.output);
  sn_print_module(&c->module, &text);
  c->output = sn_text_end(&text, &c->output_size);
  sn_end_pass(c, "write-ir", true);
}

void sn_run_chosen_passes(sinter_context *c) {
  if (runs_optimiser(c))
    sn_optimise(c);
  const char *list = c->options.passes ? c->options.passes : "";
  for (enum sn_pass pass; (pass = sn_next_listed_pass(&list)) != SN_PASS_COUNT;)
    sn_run_pass(c, pass);
}

void sn_run_pipeline(sinter_context *c) {
  struct sn_back_end back_end = sn_back_end_at(c->target);
  if (back_end.compile) {
    sn_compile_for_machine(c, &back_end);
    return;
  }
  sn_read_input(c, 0);
  sn_run_chosen_passes(c);
  if (c->options.emit == SINTER_EMIT_IR)
    sn_write_text(c);
  else
    sn_finish_spirv(c);
}
