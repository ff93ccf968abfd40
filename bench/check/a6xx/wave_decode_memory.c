// Decodes categories 5 and 6: textures, derivatives, and every kind of memory.
#include "bench/check/a6xx/wave_code.h"

enum { BINDLESS_SETS = 5 };

// ---- Category 5 ----

enum { DSX = 14, DSY, FINE_DSX = 24, FINE_DSY };

// Where the texture and the sampler come from. Source 2 is a pair of registers that holds them.
static const char *decode_descriptors(struct instruction *instr) {
  enum { UNIFORM, A1_UNIFORM, VARYING, A1_VARYING, BOUND_VARYING, SET_UNIFORM, FIXED, A1_FIXED };
  uint64_t word = instr->word;
  struct texture_fields *texture = &instr->texture;
  texture->base = WAVE_NOT_BINDLESS;
  if (!flag(word, 51)) {
    texture->sampler = field(word, 21, 24);
    texture->texture = field(word, 25, 31);
    return flag(word, 47) || field(word, 19, 20) ? UNKNOWN_WORD : NULL;
  }
  uint32_t mode = field(word, 29, 31);
  bool bindless = mode != UNIFORM && mode != BOUND_VARYING;
  if (bindless)
    texture->base = field(word, 19, 20) << 1 | flag(word, 47);
  texture->uses_a1 = mode == A1_UNIFORM || mode == A1_VARYING || mode == A1_FIXED;
  texture->is_uniform = mode == UNIFORM || mode == A1_UNIFORM || mode == SET_UNIFORM;
  if (mode == FIXED) {
    texture->sampler = field(word, 21, 24);
    texture->texture = field(word, 25, 28);
  } else if (mode == A1_FIXED) {
    texture->sampler = field(word, 21, 28);
  } else {
    instr->src[2] = register_operand(field(word, 21, 28), !bindless);
  }
  return bindless && texture->base >= BINDLESS_SETS ? "there are five descriptor sets" : NULL;
}

static uint32_t count_texture_sources(uint32_t op, bool has_offset) {
  if (has_offset || op == WAVE_ISAML || op == WAVE_SAMB || op == WAVE_SAML)
    return 2;
  return op != WAVE_GETBUF && op != WAVE_GETINFO && op != WAVE_RGETINFO;
}

const char *wave_decode_texture(struct instruction *instr) {
  uint64_t word = instr->word;
  uint32_t op = field(word, 54, 58);
  struct texture_fields *texture = &instr->texture;
  *texture = (struct texture_fields){.op = op,
                                     .mask = field(word, 40, 43),
                                     .type = field(word, 44, 46),
                                     .is_3d = flag(word, 48),
                                     .is_array = flag(word, 49),
                                     .is_shadow = flag(word, 50),
                                     .has_offset = flag(word, 52),
                                     .is_projected = flag(word, 53),
                                     .is_fine = op == FINE_DSX || op == FINE_DSY,
                                     .is_vertical = op == DSY || op == FINE_DSY,
                                     .has_sampler = op <= WAVE_GETLOD ||
                                                    (op >= WAVE_GATHER4R && op <= WAVE_SAMGP3)};
  texture->has_texture = texture->has_sampler || (op >= WAVE_GETSIZE && op <= WAVE_GETINFO);
  if (op == 31)
    return "the Adreno 630 has no quad shuffles or clustered broadcasts";
  if (op == 8 || op == 9 || op > WAVE_RGETINFO || flag(word, 18))
    return UNKNOWN_WORD;
  if (texture->type >= WAVE_U8)
    return "8-bit types are not modelled";
  instr->action = op == DSX || op == DSY || texture->is_fine ? DO_DERIVE : DO_TEXTURE;
  instr->dst[0] = register_operand(field(word, 32, 39), is_half_type(texture->type));
  instr->num_sources = count_texture_sources(op, texture->has_offset);
  for (uint32_t i = 0; i < 2; i++) {
    uint32_t number = field(word, 1 + 8 * i, 8 + 8 * i);
    if (i < instr->num_sources)
      instr->src[i] = register_operand(number, !flag(word, 0));
    if (i >= instr->num_sources && number)
      return UNKNOWN_WORD;
  }
  return decode_descriptors(instr);
}

// ---- Category 6 ----

static struct operand full_register(uint64_t word, uint32_t low) {
  return register_operand(field(word, low, low + 7), false);
}

static struct operand typed_register(const struct instruction *instr, uint32_t low) {
  return register_operand(field(instr->word, low, low + 7), is_half_type(instr->memory.type));
}

static struct operand register_or_immediate(uint64_t word, uint32_t low, bool is_immediate) {
  return is_immediate ? immediate_operand(field(word, low, low + 7)) : full_register(word, low);
}

static const char *decode_count(struct instruction *instr, uint32_t count) {
  instr->memory.count = count;
  return count < 1 || count > 4 ? "an access moves one to four components" : NULL;
}

// ldg.a and stg.a add a scaled register and a few words.
static const char *decode_index(struct instruction *instr, uint32_t low) {
  instr->src[SOURCE_INDEX] = full_register(instr->word, low);
  instr->memory.index_shift = 2 + field(instr->word, 12, 13);
  instr->memory.offset = 4 * (int32_t)field(instr->word, 9, 10);
  return flag(instr->word, 11) ? UNKNOWN_WORD : decode_count(instr, field(instr->word, 24, 31));
}

static const char *decode_load(struct instruction *instr, enum space space) {
  uint64_t word = instr->word;
  instr->action = DO_LOAD;
  instr->memory.space = space;
  instr->memory.offset = sign_extend(field(word, 1, 13), 13);
  instr->dst[0] = typed_register(instr, 32);
  instr->src[SOURCE_ADDRESS] = full_register(word, 14);
  if (!flag(word, 0) || !flag(word, 23))
    return UNKNOWN_WORD;
  if (space == SPACE_GLOBAL && flag(word, 22))
    return decode_index(instr, 1);
  return decode_count(instr, field(word, 24, 31));
}

static const char *decode_store(struct instruction *instr, enum space space) {
  uint64_t word = instr->word;
  instr->action = DO_STORE;
  instr->memory.space = space;
  instr->memory.offset = sign_extend(field(word, 9, 13) << 8 | field(word, 32, 39), 13);
  instr->src[SOURCE_DATA] = typed_register(instr, 1);
  instr->src[SOURCE_ADDRESS] = full_register(word, 41);
  if (!flag(word, 23) || !flag(word, 40) || (space == SPACE_SCRATCH && flag(word, 0))) {
    return UNKNOWN_WORD;
  }
  if (space == SPACE_GLOBAL && flag(word, 52))
    return decode_index(instr, 32);
  return decode_count(instr, field(word, 24, 31));
}

static const char *decode_atomic_kind(struct instruction *instr, uint32_t opcode) {
  instr->action = DO_ATOMIC;
  instr->memory.atomic = opcode - 16;
  instr->memory.count = 1;
  bool is_integer = instr->memory.type == WAVE_U32 || instr->memory.type == WAVE_S32;
  return is_integer ? NULL : "atomics take 32-bit integers";
}

// In shared memory, or at a device address.
static const char *decode_atomic(struct instruction *instr, uint32_t opcode) {
  uint64_t word = instr->word;
  if (!flag(word, 0) || field(word, 1, 8) || field(word, 41, 48) || flag(word, 53) ||
      (flag(word, 52) && flag(word, 22))) {
    return UNKNOWN_WORD;
  }
  instr->memory.space = flag(word, 52) ? SPACE_GLOBAL : SPACE_SHARED;
  instr->dst[0] = full_register(word, 32);
  instr->src[SOURCE_ADDRESS] = register_or_immediate(word, 14, flag(word, 22));
  instr->src[SOURCE_DATA] = register_or_immediate(word, 24, flag(word, 23));
  return decode_atomic_kind(instr, opcode);
}

static const char *decode_uniform_load(struct instruction *instr) {
  uint64_t word = instr->word;
  if (!flag(word, 22) || field(word, 49, 50) != 3)
    return UNKNOWN_WORD;
  instr->memory.space = SPACE_UNIFORM;
  instr->memory.type = WAVE_U32;
  instr->src[SOURCE_ADDRESS] = register_or_immediate(word, 24, flag(word, 23));
  if (flag(word, 52)) {
    instr->action = DO_COPY_CONSTANTS;
    instr->memory.count = 4 * (field(word, 32, 39) + 1);
  } else {
    instr->action = DO_LOAD;
    instr->memory.offset = 4 * (int32_t)field(word, 9, 10);
    instr->dst[0] = full_register(word, 32);
  }
  return NULL;
}

// A storage buffer or an image. An atomic's register is its result, and its data follows.
static const char *decode_object_access(struct instruction *instr, uint32_t opcode) {
  enum { LDIB = 6, RESINFO = 15, STIB = 29 };
  uint64_t word = instr->word;
  struct memory_fields *memory = &instr->memory;
  struct operand value = typed_register(instr, 32);
  memory->space = flag(word, 11) ? SPACE_IMAGE : SPACE_STORAGE;
  memory->num_coordinates = field(word, 9, 10) + 1;
  if (field(word, 20, 23) != 6)
    return UNKNOWN_WORD;
  if (opcode == RESINFO) {
    instr->action = DO_MEASURE;
    instr->dst[0] = value;
    memory->count = 3;
    return flag(word, 0) ? UNKNOWN_WORD : NULL;
  }
  instr->src[SOURCE_ADDRESS] = full_register(word, 24);
  if (memory->space == SPACE_STORAGE && value.half)
    return "the Adreno 630 has no 16-bit storage";
  if (opcode == STIB && !flag(word, 52) && !flag(word, 0)) {
    instr->action = DO_STORE;
    instr->src[SOURCE_DATA] = value;
    return NULL;
  }
  instr->dst[0] = value;
  if (opcode == LDIB && !flag(word, 52)) {
    instr->action = DO_LOAD;
    return NULL;
  }
  uint32_t atomic = opcode - 16;
  if (!flag(word, 52) || atomic > WAVE_ATOMIC_XOR || atomic == WAVE_ATOMIC_INC ||
      atomic == WAVE_ATOMIC_DEC) {
    return UNKNOWN_WORD;
  }
  instr->src[SOURCE_DATA] = register_operand((uint32_t)value.value + 1, false);
  return decode_atomic_kind(instr, opcode);
}

// The encodings that name a descriptor.
static const char *decode_descriptor_access(struct instruction *instr) {
  enum { LDC = 30, GETFIBERID = 38 };
  enum { IMMEDIATE, UNIFORM, NONUNIFORM };
  uint64_t word = instr->word;
  uint32_t mode = field(word, 6, 7);
  uint32_t opcode = field(word, 14, 19);
  if (field(word, 4, 5) || flag(word, 40) || mode > NONUNIFORM)
    return UNKNOWN_WORD;
  if (opcode == GETFIBERID)
    return "the Adreno 630 has no getfiberid";
  if (flag(word, 8) && field(word, 1, 3) >= BINDLESS_SETS)
    return "there are five descriptor sets";
  instr->memory.base = flag(word, 8) ? field(word, 1, 3) : WAVE_NOT_BINDLESS;
  instr->memory.is_uniform = mode == UNIFORM;
  instr->memory.count = field(word, 12, 13) + 1;
  instr->src[SOURCE_DESCRIPTOR] = register_or_immediate(word, 41, mode == IMMEDIATE);
  return opcode == LDC ? decode_uniform_load(instr) : decode_object_access(instr, opcode);
}

static const char *decode_constant_store(struct instruction *instr) {
  uint64_t word = instr->word;
  instr->action = DO_STORE_CONSTANTS;
  instr->memory.offset = (int32_t)field(word, 32, 39);
  instr->memory.count = field(word, 24, 26);
  instr->src[SOURCE_DATA] = full_register(word, 1);
  if (is_half_type(instr->memory.type))
    return "a 16-bit stc is not modelled";
  return flag(word, 23) && instr->memory.count ? NULL : UNKNOWN_WORD;
}

static const char *decode_varying_load(struct instruction *instr) {
  uint64_t word = instr->word;
  instr->action = DO_LOAD_VARYINGS;
  instr->memory.offset = (int32_t)field(word, 1, 13);
  instr->dst[0] = typed_register(instr, 32);
  if (flag(word, 0) || field(word, 22, 23) != 3)
    return UNKNOWN_WORD;
  return decode_count(instr, field(word, 24, 31));
}

const char *wave_decode_memory(struct instruction *instr) {
  uint64_t word = instr->word;
  uint32_t opcode = field(word, 54, 58);
  instr->memory.type = field(word, 49, 51);
  if (opcode == 0 && flag(word, 53) && field(word, 14, 19) == 30) {
    return decode_descriptor_access(instr); // ldc, whose type has a bit that means nothing
  }
  if (instr->memory.type >= WAVE_U8)
    return "8-bit types are not modelled";
  switch (opcode) {
  case 0:
    if (flag(word, 53))
      return decode_descriptor_access(instr);
    return flag(word, 52) ? UNKNOWN_WORD : decode_load(instr, SPACE_GLOBAL);
  case 1:
    return decode_load(instr, SPACE_SHARED);
  case 2:
    return decode_load(instr, SPACE_SCRATCH);
  case 3:
    return decode_store(instr, SPACE_GLOBAL);
  case 4:
    return decode_store(instr, SPACE_SHARED);
  case 5:
    return decode_store(instr, SPACE_SCRATCH);
  case 10:
    return decode_load(instr, SPACE_LOCAL);
  case 11:
    return decode_store(instr, SPACE_LOCAL);
  case 28:
    return decode_constant_store(instr);
  case 31:
    return decode_varying_load(instr);
  default:
    return opcode >= 16 && opcode <= 26 ? decode_atomic(instr, opcode) : UNKNOWN_WORD;
  }
}
