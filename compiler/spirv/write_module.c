#include "compiler/spirv/writer_internal.h"

// Sinter has no number in Khronos' registry of generators, and 0 says so.
enum { GENERATOR = 0 };

static enum sn_section section_of(sn_opcode op) {
  switch (op) {
  case SN_OP_CAPABILITY:
    return SN_SECTION_CAPABILITIES;
  case SN_OP_EXTENSION:
    return SN_SECTION_EXTENSIONS;
  case SN_OP_ENTRY_POINT:
    return SN_SECTION_ENTRY_POINTS;
  case SN_OP_EXECUTION_MODE:
  case SN_OP_EXECUTION_MODE_ID:
    return SN_SECTION_EXECUTION_MODES;
  case SN_OP_SOURCE:
  case SN_OP_SOURCE_CONTINUED:
  case SN_OP_SOURCE_EXTENSION:
    return SN_SECTION_SOURCES;
  case SN_OP_MODULE_PROCESSED:
    return SN_SECTION_PROCESSES;
  default:
    return SN_SECTION_MEMORY_MODEL;
  }
}

static void write_preamble(struct sn_writer *w) {
  struct sn_module *m = w->m;
  sn_for_instrs (m, v, m->preamble) {
    sn_reserve(w->env, &w->operands, sn_num_srcs(m, v) + 1);
    for (uint32_t i = 0; i < sn_num_srcs(m, v); i++)
      w->operands.items[i] = sn_id_of(w, sn_src_value(m, v, i));
    sn_opcode op = sn_op(m, v);
    sn_write_by_signature(w, section_of(op), sn_spirv_opcode_of[op], NULL, 0, v, w->operands.items);
  }
}

// What stays even when no code uses it: the interface, what the application can specialise,
// WorkgroupSize, and debug information.
static bool is_root(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  return op == SN_OP_VARIABLE || op == SN_OP_UNTYPED_VARIABLE_KHR || sn_op_is(op, SN_SIDE_EFFECT) ||
         (sn_flags(m, v) & SN_DECORATED && sn_type_of(m, v));
}

// ---- Statistics ----

struct sn_function_tally {
  struct sn_spirv_statistics own;
  uint32_t first_callee; // in w->callees; there are own.calls of them
  uint32_t visit;
};

static struct sn_function_tally *write_functions(struct sn_writer *w) {
  struct sn_module *m = w->m;
  uint32_t count = 0;
  sn_for_functions (m, function)
    sn_written(w, function)->label = count++;
  struct sn_function_tally *tallies = sn_scratch(w->env, struct sn_function_tally, count);
  sn_for_functions (m, function) {
    uint32_t first_callee = w->callees.count;
    w->counts = (struct sn_spirv_statistics){0};
    sn_write_function(w, function);
    tallies[sn_written(w, function)->label] =
        (struct sn_function_tally){w->counts, first_callee, 0};
  }
  return tallies;
}

static struct sn_spirv_statistics add_up(struct sn_writer *w, struct sn_function_tally *tallies,
                                         sn_value entry, uint32_t visit) {
  struct sn_spirv_statistics total = {0};
  sn_push(w->env, &w->operands, entry);
  while (w->operands.count) {
    sn_value function = sn_pop(&w->operands);
    if (sn_op(w->m, function) != SN_OP_FUNCTION)
      sn_fail(w->env, SINTER_ERROR_INPUT, "a call does not name a function");
    struct sn_function_tally *tally = &tallies[sn_written(w, function)->label];
    if (tally->visit == visit)
      continue;
    tally->visit = visit;
    total.instructions += tally->own.instructions;
    total.blocks += tally->own.blocks;
    total.loops += tally->own.loops;
    total.calls += tally->own.calls;
    for (uint32_t i = 0; i < tally->own.calls; i++)
      sn_push(w->env, &w->operands, w->callees.items[tally->first_callee + i]);
  }
  return total;
}

struct sn_statistics_list SN_VECTOR(struct sn_spirv_statistics);

static const struct sn_spirv_statistics *tally_entry_points(struct sn_writer *w,
                                                            struct sn_function_tally *tallies) {
  struct sn_statistics_list list = {0};
  sn_for_instrs (w->m, v, w->m->preamble) {
    if (sn_op(w->m, v) == SN_OP_ENTRY_POINT)
      sn_push(w->env, &list, add_up(w, tallies, sn_src_value(w->m, v, 0), list.count + 1));
  }
  return list.items;
}

// ---- The whole ----

static struct sn_spirv_binary join_sections(struct sn_writer *w) {
  if (w->next_id > SN_SPIRV_MAX_ID_BOUND) {
    sn_fail(w->env, SINTER_ERROR_LIMIT, "the output needs more than SPIR-V's %d ids",
            SN_SPIRV_MAX_ID_BOUND);
  }
  const uint32_t header[] = {SN_SPIRV_MAGIC, w->m->spirv_version, GENERATOR, w->next_id, 0};
  size_t count = SN_COUNT(header);
  for (size_t i = 0; i < SN_SECTION_COUNT; i++)
    count += w->sections[i].count;
  uint32_t *words = sn_arena_allocate(&w->env->output, count * sizeof *words);
  uint32_t *end = mempcpy(words, header, sizeof header);
  for (size_t i = 0; i < SN_SECTION_COUNT; i++) {
    if (w->sections[i].count)
      end = mempcpy(end, w->sections[i].items, w->sections[i].count * sizeof *words);
  }
  return (struct sn_spirv_binary){.words = words, .num_words = count};
}

struct sn_spirv_binary sn_write_spirv(struct sn_module *m) {
  struct sn_writer w = {.m = m, .env = m->env, .next_id = 1};
  w.blocks = sn_scratch_zeroed(m->env, struct sn_written_block, m->num_blocks);
  sn_admit_new_values(&w);
  // Guesses that spare most modules the first few doublings.
  sn_reserve(m->env, &w.sections[SN_SECTION_FUNCTIONS], SN_MIN(m->num_values * 3, 4096));
  sn_reserve(m->env, &w.sections[SN_SECTION_GLOBALS], 256);
  sn_reserve(m->env, &w.sections[SN_SECTION_DECORATIONS], 128);
  struct sn_values held_back = {0};
  sn_for_instrs (m, v, m->globals) {
    if (!is_root(m, v))
      continue;
    if (sn_hold_back(&w, v))
      sn_push(m->env, &held_back, v);
    else
      sn_write_global(&w, v);
  }
  write_preamble(&w);
  struct sn_function_tally *tallies = write_functions(&w);
  w.functions_written = true;
  for (uint32_t i = 0; i < held_back.count; i++)
    sn_write_global(&w, held_back.items[i]);
  struct sn_spirv_binary binary = join_sections(&w);
  binary.statistics = tally_entry_points(&w, tallies);
  return binary;
}
