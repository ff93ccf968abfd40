// Decodes a program, its flow and barrier instructions here and the others in wave_decode_*.c, and
// makes the checks that need no run: targets, the footprint and the size of the constant file.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/check/a6xx/wave_code.h"
#include "bench/support/memory.h"

enum { CONTROL_STAGE = 1, GEOMETRY_STAGE = 3, FRAGMENT_STAGE = 4, MAX_SCRATCH_BYTES = 1 << 20 };

bool wave_has_register(const struct wave_code *code, uint32_t reg) {
  uint32_t number = reg % HALF;
  bool half = reg & HALF;
  if (number < FIRST_SHARED)
    return number / (half ? 8 : 4) < code->program.full_registers;
  if (number < END_OF_SHARED)
    return !half;
  return number == REGISTER_A0 || number == REGISTER_A1 ||
         (number >= REGISTER_P0 && number <= REGISTER_NOWHERE);
}

struct register_name wave_register_name(uint32_t reg) {
  struct register_name name;
  uint32_t number = reg % HALF;
  char component = "xyzw"[number % 4];
  if (number == REGISTER_A0 || number == REGISTER_A1) {
    snprintf(name.text, sizeof name.text, "a%u.x", number % 2);
  } else if (number / 4 == REGISTER_P0 / 4) {
    snprintf(name.text, sizeof name.text, "p0.%c", component);
  } else {
    snprintf(name.text, sizeof name.text, "%sr%u.%c", reg & HALF ? "h" : "", number / 4, component);
  }
  return name;
}

// An inverting bit, and above it a component of p0.
static void add_predicate(struct instruction *instr, uint32_t bit) {
  struct operand *source = &instr->src[instr->num_sources++];
  *source = register_operand(REGISTER_P0 + field(instr->word, bit + 1, bit + 2), false);
  source->negate = flag(instr->word, bit);
}

static const char *decode_branch(struct instruction *instr) {
  static const uint8_t kinds[8] = {DO_BRANCH,  DO_BRANCH_IF_EITHER, DO_BRANCH_IF_BOTH,
                                   DO_NOTHING, DO_BRANCH_IF_ANY,    DO_BRANCH_IF_ALL};
  instr->action = kinds[field(instr->word, 37, 39)];
  if (instr->action == DO_NOTHING)
    return UNKNOWN_WORD;
  add_predicate(instr, 52);
  if (instr->action == DO_BRANCH_IF_EITHER || instr->action == DO_BRANCH_IF_BOTH) {
    add_predicate(instr, 45);
  }
  return NULL;
}

static const char *decode_flow(struct instruction *instr, uint32_t position) {
  uint64_t word = instr->word;
  uint32_t opcode = field(word, 55, 58) | flag(word, 49) << 4;
  instr->repeats = field(word, 40, 42);
  instr->target = position + (uint32_t)word;
  if (flag(word, 48) || instr->repeats > (opcode == 0 ? 5 : 0))
    return UNKNOWN_WORD;
  bool stray = field(word, 32, 39) || field(word, 45, 47);
  switch (opcode) {
  case 1:
    return decode_branch(instr);
  case 2:
    instr->action = DO_JUMP;
    return NULL;
  case 21:
    instr->action = DO_ELECT;
    return NULL;
  case 23:
    instr->action = DO_START_PREAMBLE;
    return NULL;
  case 5:
    instr->action = DO_KILL;
    add_predicate(instr, 52);
    return stray ? UNKNOWN_WORD : NULL;
  case 0:
    instr->action = DO_NOTHING;
    break;
  case 6:
    instr->action = DO_END;
    break;
  case 9:
    instr->action = DO_CHAIN_MASK;
    break;
  case 10:
    instr->action = DO_CHAIN;
    break;
  case 24:
    instr->action = DO_END_PREAMBLE;
    break;
  default:
    return UNKNOWN_WORD;
  }
  return stray || field(word, 52, 54) ? UNKNOWN_WORD : NULL;
}

static const char *decode_barrier(struct instruction *instr) {
  uint32_t opcode = field(instr->word, 55, 58);
  instr->action = opcode ? DO_FENCE : DO_BARRIER;
  return opcode > 1 || !flag(instr->word, 49) ? UNKNOWN_WORD : NULL;
}

static const char *decode_word(struct instruction *instr, uint64_t word, uint32_t position) {
  instr->word = word;
  instr->category = field(word, 61, 63);
  instr->sy = flag(word, 60);
  instr->jp = flag(word, 59);
  instr->ss = instr->category < 5 && flag(word, 44);
  switch (instr->category) {
  case 0:
    return decode_flow(instr, position);
  case 1:
    return wave_decode_move(instr);
  case 2:
    return wave_decode_binary(instr);
  case 3:
    return wave_decode_ternary(instr);
  case 4:
    return wave_decode_special(instr);
  case 5:
    return wave_decode_texture(instr);
  case 6:
    return wave_decode_memory(instr);
  default:
    return decode_barrier(instr);
  }
}

// The further components of a vector, and indexed operands, are checked when they are used.
static bool check_operand(const struct wave_code *code, const struct instruction *instr,
                          struct operand operand, struct error *cause) {
  uint32_t last = operand.advances ? instr->repeats : 0;
  if (operand.kind == OPERAND_CONSTANT &&
      ((uint32_t)operand.value + last) / 4 >= code->program.constant_vec4s) {
    return FAIL_WITH(cause, "c%u is beyond the %u declared constants",
                     ((uint32_t)operand.value + last) / 4, code->program.constant_vec4s);
  }
  if (operand.kind != OPERAND_REGISTER)
    return true;
  for (uint32_t step = 0; step <= last; step++) {
    uint32_t reg = register_of(operand, step);
    if (!wave_has_register(code, reg)) {
      return FAIL_WITH(cause, "%s is outside the footprint of %u registers",
                       wave_register_name(reg).text, code->program.full_registers);
    }
    if (instr->category >= 5 && reg % HALF >= FIRST_SHARED) {
      return FAIL_WITH(cause, "category %u cannot use %s", instr->category,
                       wave_register_name(reg).text);
    }
  }
  return true;
}

// Arithmetic uses the registers from r48 up only in the ways that Mesa does on this GPU.
static const char *check_special_registers(const struct instruction *instr) {
  if (instr->category < 1 || instr->category > 4)
    return NULL;
  for (uint32_t i = 0; i < instr->num_sources; i++) {
    if (instr->src[i].kind == OPERAND_REGISTER && instr->src[i].value >= END_OF_SHARED)
      return "arithmetic cannot read a0, a1, p0 or r63";
  }
  int32_t dst = instr->dst[0].kind == OPERAND_REGISTER ? instr->dst[0].value : 0;
  if (dst >= FIRST_SHARED && dst < REGISTER_P0 && instr->category != 1)
    return "only a move writes a shared register, a0 or a1";
  if (dst >= REGISTER_P0 && dst < REGISTER_NOWHERE && instr->category != 2)
    return "only category 2 writes p0";
  if (is_shared_register((uint32_t)dst) && instr->alu.from != instr->alu.to &&
      (is_float_type(instr->alu.from) || is_float_type(instr->alu.to))) {
    return "a conversion of floats cannot write a shared register";
  }
  return NULL;
}

static bool has_target(const struct instruction *instr) {
  return (instr->action >= DO_JUMP && instr->action <= DO_ELECT) ||
         instr->action == DO_START_PREAMBLE;
}

static bool check_stage(const struct wave_code *code, const struct instruction *instr,
                        struct error *cause) {
  uint32_t stage = code->program.stage;
  bool chains = code->program.flags & (SN_A6XX_CHAINS_TO_CONTROL | SN_A6XX_CHAINS_TO_GEOMETRY);
  bool is_first = instr == code->instructions;
  if (instr->action == DO_KILL && stage != FRAGMENT_STAGE && stage != GEOMETRY_STAGE)
    return FAIL_WITH(cause, "kill outside a fragment or geometry shader");
  if (instr->action == DO_BARRIER && stage == CONTROL_STAGE)
    return FAIL_WITH(cause, "bar hangs a control shader");
  if (is_first && (stage == CONTROL_STAGE || stage == GEOMETRY_STAGE) && !(instr->ss && instr->sy))
    return FAIL_WITH(cause, "missing (ss) or (sy): the stage before may still be storing");
  if (instr->action == (chains ? DO_END : DO_CHAIN))
    return FAIL_WITH(cause, "the program's flags say that it ends in %s", chains ? "chsh" : "end");
  if ((instr->action == DO_CHAIN) != (!is_first && instr[-1].action == DO_CHAIN_MASK))
    return FAIL_WITH(cause, "chsh must follow chmask");
  return true;
}

static bool check_instruction(const struct wave_code *code, const struct instruction *instr,
                              struct error *cause) {
  if (has_target(instr) && instr->target >= code->count) {
    return FAIL_WITH(cause, "its target is outside the program");
  }
  if (!check_stage(code, instr, cause))
    return false;
  for (uint32_t i = 0; i < 4; i++) {
    if (!check_operand(code, instr, instr->dst[i], cause))
      return false;
    if (!check_operand(code, instr, instr->src[i], cause))
      return false;
  }
  return true;
}

// A fine derivative is two words that differ in .p alone, and the second stands for both.
static const char *pair_fine_derivative(struct instruction *instr, const uint64_t *words,
                                        uint32_t position, uint32_t count) {
  if (instr->action != DO_DERIVE || !instr->texture.is_fine)
    return NULL;
  uint32_t twin = instr->texture.is_projected ? position - 1 : position + 1;
  uint64_t flags = 3ULL << 59;
  if (twin >= count || ((words[twin] ^ instr->word) & ~flags) != 1ULL << 53) {
    return "a fine derivative takes two words, the second with .p";
  }
  if (twin < position && (instr->sy || instr->jp))
    return "a flag parts the two words of a fine derivative";
  if (twin > position)
    instr->action = DO_NOTHING;
  return NULL;
}

static bool check_program(const struct sn_a6xx_program *program, struct error *error) {
  if (program->wave_size != 64 && program->wave_size != 128) {
    return FAIL_WITH(error, "a wave has 64 or 128 lanes, not %u", program->wave_size);
  }
  if (program->full_registers > FIRST_SHARED / 4) {
    return FAIL_WITH(error, "a footprint of %u registers exceeds the file's %u",
                     program->full_registers, FIRST_SHARED / 4);
  }
  if (program->constant_vec4s > WAVE_CONSTANT_WORDS / 4) {
    return FAIL_WITH(error, "%u constants exceed the file's %u", program->constant_vec4s,
                     WAVE_CONSTANT_WORDS / 4);
  }
  if (program->scratch_bytes > MAX_SCRATCH_BYTES) {
    return FAIL_WITH(error, "%u bytes of scratch memory exceed the emulator's %u",
                     program->scratch_bytes, MAX_SCRATCH_BYTES);
  }
  return true;
}

struct wave_code *wave_decode(const struct sn_a6xx_program *program, const uint64_t *words,
                              uint32_t num_words, struct error *error) {
  if (!check_program(program, error))
    return NULL;
  struct wave_code *code = allocate(1, sizeof *code + num_words * sizeof(struct instruction));
  code->program = *program;
  code->count = num_words;
  for (uint32_t i = 0; i < num_words; i++) {
    struct instruction *instr = &code->instructions[i];
    struct error cause;
    const char *fault = decode_word(instr, words[i], i);
    if (!fault)
      fault = pair_fine_derivative(instr, words, i, num_words);
    if (!fault)
      fault = check_special_registers(instr);
    if (!fault && !check_instruction(code, instr, &cause))
      fault = cause.text;
    if (fault) {
      error_format(error, "instruction %u (%016" PRIx64 "): %s", i, words[i], fault);
      free(code);
      return NULL;
    }
  }
  return code;
}

void wave_code_free(struct wave_code *code) {
  free(code);
}
