// The end of the pipeline for --target=spirv.
#include "compiler/base/text.h"
#include "compiler/driver/pass_manager.h"
#include "compiler/driver/pipeline.h"
#include "compiler/spirv/disassemble.h"
#include "compiler/spirv/writer.h"

static void *keep(sinter_context *c, const void *bytes, size_t size) {
  return memcpy(sn_arena_allocate(&c->env.output, size), bytes, size);
}

static void describe_entry_points(sinter_context *c, const struct sn_spirv_statistics *counts) {
  const struct sn_module *m = &c->module;
  size_t count = 0;
  sn_for_instrs (m, v, m->preamble)
    count += sn_op(m, v) == SN_OP_ENTRY_POINT;
  sinter_entry_point *entry = sn_arena_allocate(&c->env.output, count * sizeof *entry);
  c->entry_points = entry;
  c->num_entry_points = count;
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) != SN_OP_ENTRY_POINT)
      continue;
    const char *name = sn_string(m, v, 1);
    const sinter_statistic statistics[] = {{"inst", counts->instructions},
                                           {"blocks", counts->blocks},
                                           {"loops", counts->loops},
                                           {"calls", counts->calls}};
    entry->name = keep(c, name, strlen(name) + 1);
    entry->stage = sn_stage_name(sn_literal(m, v, 0));
    entry->statistics = keep(c, statistics, sizeof statistics);
    entry->statistic_count = SN_COUNT(statistics);
    entry++;
    counts++;
  }
}

void sn_finish_spirv(sinter_context *c) {
  sn_run_pass(c, SN_PASS_LEGALISE_EXITS);
  sn_begin_pass(c, "write-spirv");
  struct sn_spirv_binary binary = sn_write_spirv(&c->module);
  describe_entry_points(c, binary.statistics);
  c->output = binary.words;
  c->output_size = binary.num_words * sizeof *binary.words;
  if (c->options.emit == SINTER_EMIT_ASSEMBLY) {
    struct sn_text text = sn_text_begin(&c->env.output);
    sn_disassemble_spirv(&c->env, binary.words, binary.num_words, &text);
    c->output = sn_text_end(&text, &c->output_size);
  }
  sn_end_pass(c, "write-spirv", true);
}
