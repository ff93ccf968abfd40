// Sets a program up, sizes its waves, and writes it out with its tables.
#include "compiler/a6xx/program.h"

#include "compiler/a6xx/instr.h"
#include "compiler/lower/stage.h"
#include "compiler/machine/output.h"

enum {
  CORE_VEC4S = 96,    // for each lane of a pair of 64-lane waves
  MOST_WAVES = 16,    // of one core, which starts them in pairs
  STACK_ENTRIES = 64, // likewise shared by the waves
  SHARED_BYTES = 32 << 10,
  SHARED_GRAIN = 1 << 10,
  UNITS_PER_VEC4 = 8,
  LINKED_CONSTANT_WORDS = 4 * 80,
};

static uint32_t affordable_units(const struct sn_machine *p, uint32_t units);

// The graphics stages share 640 vec4s of constants, so the fragment shader takes half, and the rest
// go to one stage or to as many as four. A compute shader has 256.
void sn_a6xx_init(struct sn_a6xx *a, struct sn_env *env, struct sn_heap *heap, uint32_t stage) {
  *a = (struct sn_a6xx){
      .target = {.half_units = SN_A6XX_HALF_UNITS,
                 .op_name = sn_a6xx_op_name,
                 .affordable_units = affordable_units,
                 .move_op = SN_A6XX_MOV,
                 .spill_units = 2},
      .program.stage = stage,
      .constant_limit = 4 * (stage == SN_ExecutionModelGLCompute ? 256 : 320),
  };
  if (sn_reads_primitives(stage))
    a->constant_limit = LINKED_CONSTANT_WORDS;
  sn_a6xx_describe_latencies(&a->target);
  sn_machine_init(&a->code, env, heap, &a->target);
}

void sn_a6xx_chain_to(struct sn_a6xx *a, uint32_t next_stage) {
  bool is_vertex = a->program.stage == SN_ExecutionModelVertex;
  if (is_vertex && next_stage == SN_ExecutionModelTessellationControl)
    a->program.flags |= SN_A6XX_CHAINS_TO_CONTROL;
  else if (next_stage == SN_ExecutionModelGeometry &&
           (is_vertex || a->program.stage == SN_ExecutionModelTessellationEvaluation))
    a->program.flags |= SN_A6XX_CHAINS_TO_GEOMETRY;
  if (sn_a6xx_chains(&a->program))
    a->constant_limit = LINKED_CONSTANT_WORDS;
}

// ---- Waves ----

static uint32_t divide_up(uint32_t a, uint32_t b) {
  return (a + b - 1) / b;
}

static uint32_t workgroup_lanes(const struct sn_a6xx_program *program) {
  const uint32_t *size = program->workgroup_size;
  return program->stage == SN_ExecutionModelGLCompute ? size[0] * size[1] * size[2] : 1;
}

static uint32_t pairs_per_workgroup(const struct sn_a6xx_program *program) {
  return SN_MAX(divide_up(workgroup_lanes(program), 2 * program->wave_size), 1);
}

static uint32_t wave_size_of(const struct sn_a6xx_program *program) {
  if (program->wave_size)
    return program->wave_size;
  return program->stage == SN_ExecutionModelFragment || workgroup_lanes(program) > 64 ? 128 : 64;
}

// Waves that meet at a barrier must all be resident, so they share the core's registers.
static uint32_t register_limit(const struct sn_a6xx *a, bool has_barrier) {
  uint32_t size = wave_size_of(&a->program);
  uint32_t pairs = SN_MAX(divide_up(workgroup_lanes(&a->program), 2 * size), 1);
  uint32_t vec4s = SN_A6XX_REGISTER_UNITS / UNITS_PER_VEC4;
  if (has_barrier)
    vec4s = SN_MIN(vec4s, CORE_VEC4S / (pairs * size / 64));
  return UNITS_PER_VEC4 * (a->most_vec4s ? SN_MIN(vec4s, a->most_vec4s) : vec4s);
}

uint32_t sn_a6xx_sure_units(const struct sn_a6xx *a) {
  return register_limit(a, true);
}

void sn_a6xx_plan_waves(struct sn_a6xx *a) {
  a->program.wave_size = wave_size_of(&a->program);
  a->code.register_limit = register_limit(a, a->program.flags & SN_A6XX_HAS_BARRIER);
}

static uint32_t affordable_units(const struct sn_machine *p, uint32_t units) {
  const struct sn_a6xx *a = (const struct sn_a6xx *)p; // its first member
  uint32_t vec4s = CORE_VEC4S * 64 / a->program.wave_size;
  uint32_t pairs = SN_MIN(vec4s / SN_MAX(divide_up(units, UNITS_PER_VEC4), 1), MOST_WAVES / 2);
  return UNITS_PER_VEC4 * (vec4s / SN_MAX(pairs, 1));
}

static uint32_t resident_waves(const struct sn_a6xx_program *program) {
  uint32_t pairs = MOST_WAVES / 2;
  if (program->full_registers)
    pairs = SN_MIN(pairs, CORE_VEC4S / (program->full_registers * program->wave_size / 64));
  if (program->branch_stack)
    pairs = SN_MIN(pairs, SN_MAX(STACK_ENTRIES / program->branch_stack, 1));
  if (program->shared_bytes)
    pairs = SN_MIN(
        pairs, pairs_per_workgroup(program) *
                   (SHARED_BYTES / SHARED_GRAIN / divide_up(program->shared_bytes, SHARED_GRAIN)));
  return 2 * pairs;
}

// ---- The binary ----

static void measure_footprint(struct sn_a6xx *a) {
  const struct sn_machine *p = &a->code;
  uint32_t units = p->register_units;
  uint32_t half_units = 0;
  for (uint32_t i = 0; i < p->instrs.count; i++) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    for (uint32_t j = 0; j < instr->num_dsts; j++) {
      struct sn_operand result = sn_dsts(p, instr)[j];
      if (sn_a6xx_category(instr->op) <= 3)
        result.components += sn_a6xx_field(instr, SN_A6XX_FIELD_REPEAT);
      uint32_t end = sn_is_temp(result) ? result.reg + sn_operand_units(result) : 0;
      units = SN_MAX(units, end);
      half_units = SN_MAX(half_units, sn_is_half(result) ? end : 0);
    }
  }
  a->program.full_registers = divide_up(units, UNITS_PER_VEC4);
  a->program.half_registers = divide_up(half_units, 4);
  a->program.constant_vec4s = divide_up(a->constant_words, 16) * 4;
}

static void place_outputs(struct sn_a6xx *a) {
  const struct sn_machine *p = &a->code;
  const struct sn_minstr *end = &p->instrs.items[p->instrs.count - 1];
  for (uint32_t i = 0; i < a->outputs.count; i++) {
    uint32_t *reg = &a->outputs.items[i].reg;
    struct sn_operand source = sn_srcs(p, end)[*reg / 16];
    *reg = !sn_is_temp(source)  ? SN_A6XX_NO_REGISTER
           : sn_is_half(source) ? (source.reg + *reg % 16) | SN_A6XX_HALF_REGISTER
                                : source.reg / 2 + *reg % 16;
  }
}

const struct sn_a6xx_program *sn_a6xx_write(struct sn_a6xx *a, const char *name,
                                            struct sn_arena *out) {
  uint32_t count = 0;
  const uint64_t *words = sn_a6xx_encode(a, &count);
  measure_footprint(a);
  if (a->program.stage != SN_ExecutionModelTessellationControl && !sn_a6xx_chains(&a->program))
    place_outputs(a);
  struct sn_a6xx_program *program = (void *)(out->base + sn_arena_extend(out, sizeof *program));
  *program = a->program;
  program->bytes = sizeof *program;
  sn_add_section(program, out, SN_A6XX_CODE, words, count, sizeof *words);
  sn_add_section(program, out, SN_A6XX_NAME, name, strlen(name) + 1, 1);
  sn_add_table(program, out, SN_A6XX_BINDINGS, &a->bindings);
  sn_add_table(program, out, SN_A6XX_CONSTANTS, &a->constants);
  sn_add_table(program, out, SN_A6XX_DATA, &a->data);
  sn_add_table(program, out, SN_A6XX_SYSTEM_VALUES, &a->system_values);
  sn_add_table(program, out, SN_A6XX_INPUTS, &a->inputs);
  sn_add_table(program, out, SN_A6XX_OUTPUTS, &a->outputs);
  sn_add_table(program, out, SN_A6XX_PREFETCHES, &a->prefetches);
  return program;
}

// ---- Statistics ----

// As Turnip counts: each repeat and each nop, stated or folded into a neighbour, is an instruction.
// The preamble, from shps to shpe, counts only towards its own figure.
void sn_a6xx_count(const struct sn_a6xx *a, sinter_statistic statistics[SN_A6XX_STATISTICS]) {
  const struct sn_machine *p = &a->code;
  uint64_t instructions = 0, nops = 0, moves = 0, conversions = 0, ss = 0, sy = 0, loops = 0;
  uint64_t preamble = 0;
  bool in_preamble = false;
  for (uint32_t i = 0; i < p->instrs.count; i++) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    if (instr->op == SN_MOP_INPUTS)
      continue;
    uint32_t issued = 1 + sn_a6xx_field(instr, SN_A6XX_FIELD_REPEAT);
    uint32_t delay = sn_a6xx_field(instr, SN_A6XX_FIELD_NOPS);
    if (in_preamble || instr->op == SN_A6XX_SHPS) {
      preamble += issued + delay;
      in_preamble = instr->op != SN_A6XX_SHPE;
      continue;
    }
    bool converts =
        sn_a6xx_field(instr, SN_A6XX_FIELD_TYPE) != sn_a6xx_field(instr, SN_A6XX_FIELD_SOURCE_TYPE);
    instructions += issued + delay;
    nops += instr->op == SN_A6XX_NOP ? issued : delay;
    *(converts ? &conversions : &moves) += instr->op == SN_A6XX_MOV ? issued : 0;
    ss += (instr->flags & SN_A6XX_SS) != 0;
    sy += (instr->flags & SN_A6XX_SY) != 0;
  }
  for (uint32_t block = 0; block < p->blocks.count; block++)
    loops += p->blocks.items[block].loop_end != 0;
  const sinter_statistic all[SN_A6XX_STATISTICS] = {
      {"inst", instructions},
      {"nops", nops},
      {"mov", moves},
      {"cov", conversions},
      {"full", a->program.full_registers},
      {"half", a->program.half_registers},
      {"constlen", a->program.constant_vec4s},
      {"ss", ss},
      {"sy", sy},
      {"spills", p->num_spills},
      {"fills", p->num_reloads},
      {"waves", resident_waves(&a->program)},
      {"loops", loops},
      {"preamble", preamble},
  };
  memcpy(statistics, all, sizeof all);
}
