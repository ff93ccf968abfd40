// Sets a program up, and writes it out: its words, the uniform stream that they read, its tables.
#include "compiler/v3d/program.h"

#include "compiler/machine/output.h"

enum { ALL_UNITS = 2 * SN_V3D_REGISTERS };

// Four threads have half the file each, and two have all of it.
static uint32_t affordable_units(const struct sn_machine *p, uint32_t units) {
  (void)p;
  return units <= ALL_UNITS / 2 ? ALL_UNITS / 2 : ALL_UNITS;
}

static sinter_node_count count_words(const struct sn_machine *p, bool held) {
  const struct sn_v3d *v = (const struct sn_v3d *)p; // its first member
  uint64_t count = held ? v->words.storage.taken : v->words.count;
  return (sinter_node_count){"sn_v3d_word", count, count * sizeof(struct sn_v3d_word)};
}

void sn_v3d_init(struct sn_v3d *v, struct sn_env *env, struct sn_heap *heap, uint32_t stage,
                 uint32_t most_registers) {
  *v = (struct sn_v3d){
      .target = {.op_name = sn_v3d_op_name,
                 .affordable_units = affordable_units,
                 .count_own = count_words,
                 .move_op = SN_V3D_MOV,
                 .spill_units = 2},
      .program.stage = stage,
      .most_registers = most_registers,
  };
  sn_v3d_describe_latencies(&v->target);
  sn_machine_init(&v->code, env, heap, &v->target);
  v->code.register_limit =
      most_registers && most_registers < SN_V3D_REGISTERS ? 2 * most_registers : ALL_UNITS;
}

// ---- The binary ----

// Also returns, for each word and for the end, how much of the stream lies before it.
static const uint32_t *encode_words(const struct sn_v3d *v, uint64_t *code) {
  uint32_t *places = sn_scratch(v->code.env, uint32_t, v->words.count + 1);
  uint32_t place = 0;
  for (uint32_t at = 0; at < v->words.count; at++) {
    const struct sn_v3d_word *word = &v->words.items[at];
    if (!sn_v3d_encode(word, &code[at]))
      sn_fail(v->code.env, SINTER_ERROR_INTERNAL, "word %u (%s; %s) cannot be encoded", at,
              word->add.op ? sn_v3d_op_name(word->add.op) : "nop",
              word->mul.op ? sn_v3d_op_name(word->mul.op) : "nop");
    places[at] = place;
    place += word->branch_if || word->stream_kind != SN_OPERAND_UNDEFINED;
  }
  places[v->words.count] = place;
  return places;
}

// A branch that is taken moves the stream by its own word, in bytes from the next.
static void fill_stream(const struct sn_v3d *v, const uint32_t *places,
                        struct sn_v3d_uniform *stream) {
  for (uint32_t at = 0; at < v->words.count; at++) {
    const struct sn_v3d_word *word = &v->words.items[at];
    if (word->branch_if) {
      uint32_t target = at + 1 + SN_V3D_BRANCH_SLOTS + word->distance;
      *stream++ = (struct sn_v3d_uniform){.data = 4 * (places[target] - places[at + 1])};
    } else if (word->stream_kind == SN_OPERAND_UNIFORM) {
      *stream++ = v->uniforms.items[word->stream_value];
    } else if (word->stream_kind != SN_OPERAND_UNDEFINED) {
      *stream++ = (struct sn_v3d_uniform){.data = word->stream_value};
    }
  }
}

const struct sn_v3d_program *sn_v3d_write(struct sn_v3d *v, const char *name,
                                          struct sn_arena *out) {
  struct sn_v3d_program *program = (void *)(out->base + sn_arena_extend(out, sizeof *program));
  *program = v->program;
  program->bytes = sizeof *program;
  uint64_t *code = sn_add_section(program, out, SN_V3D_CODE, NULL, v->words.count, sizeof *code);
  const uint32_t *places = encode_words(v, code);
  sn_add_section(program, out, SN_V3D_NAME, name, strlen(name) + 1, 1);
  struct sn_v3d_uniform *stream =
      sn_add_section(program, out, SN_V3D_UNIFORMS, NULL, places[v->words.count], sizeof *stream);
  fill_stream(v, places, stream);
  sn_add_table(program, out, SN_V3D_BINDINGS, &v->bindings);
  sn_add_table(program, out, SN_V3D_DATA, &v->data);
  sn_add_table(program, out, SN_V3D_INPUTS, &v->inputs);
  sn_add_table(program, out, SN_V3D_OUTPUTS, &v->outputs);
  return program;
}

// ---- Statistics ----

// As v3dv counts, a nop is a word that does nothing at all. The end is no switch, and the last
// switch is one though it is signalled twice.
void sn_v3d_count(const struct sn_v3d *v, const struct sn_v3d_program *written,
                  sinter_statistic statistics[SN_V3D_STATISTICS]) {
  uint32_t uniforms = written->sections[SN_V3D_UNIFORMS].count;
  if (written->flags & SN_V3D_IS_COORDINATE) {
    statistics[SN_V3D_STATISTICS - 2].value = v->words.count;
    statistics[SN_V3D_STATISTICS - 1].value = uniforms;
    return;
  }
  uint64_t nops = 0, switches = 0, loops = 0;
  uint32_t previous = 0;
  for (uint32_t at = 0; at < v->words.count; at++) {
    const struct sn_v3d_word *word = &v->words.items[at];
    nops += !(word->add.op | word->mul.op | word->signals | word->branch_if);
    switches += (word->signals & ~previous & SN_V3D_SIGNAL_THRSW) != 0;
    previous = word->signals;
  }
  for (uint32_t block = 0; block < v->code.blocks.count; block++)
    loops += v->code.blocks.items[block].loop_end != 0;
  const sinter_statistic all[SN_V3D_STATISTICS] = {
      {"inst", v->words.count},
      {"threads", written->threads},
      {"uniforms", uniforms},
      {"spills", v->code.num_spills},
      {"fills", v->code.num_reloads},
      {"nops", nops},
      {"loops", loops},
      {"switches", switches - 1},
      {"coord_inst", 0},
      {"coord_uniforms", 0},
  };
  memcpy(statistics, all, sizeof all);
}
