// Prints SPIR-V so that `spirv-as --preserve-numeric-ids` gives back the same instructions.
//
// Names come from spellings.def, and from the IR's enumerants where that has no row. Its signatures
// use the letters of compiler/ir/op.h, further kinds of enumerant (a digit is a mask), and these:
//
//   t  the result's type       n  a number of the result's type     p  OpSpecConstantOp's operation
//   r  the result              w  a switch's literals and labels    e  an extended instruction
//
// A word that has no spelling is written as `!number`. After one, spirv-as no longer knows what it
// is reading, so the rest of that instruction is written the same way.
#include "compiler/spirv/disassemble.h"

#include <assert.h>
#include <inttypes.h>

#include "compiler/base/float16.h"
#include "compiler/ir/text_number.h"
#include "compiler/spirv/opcodes.h"

// ---- Spellings ----

// Each row's name and signature, packed so that the table needs neither pointers nor padding.
static const struct spelling_pool {
#define X(kind, letter, name, value, signature) char kind##_##name[sizeof(#name "\0" signature)];
#include "compiler/spirv/spellings.def"
#undef X
} pool = {
#define X(kind, letter, name, value, signature) #name "\0" signature,
#include "compiler/spirv/spellings.def"
#undef X
};

static const struct spelling_row {
  uint32_t value;
  uint16_t offset;
  char kind;
} rows[] = {
#define X(kind, letter, name, value, signature)                                                    \
  {value, offsetof(struct spelling_pool, kind##_##name), letter},
#include "compiler/spirv/spellings.def"
#undef X
};

enum { OPCODES = 'o', OTHER_NON_SEMANTIC_SET = 'z' };

static const struct extended_set {
  char kind;
  char name[48];
} extended_sets[] = {
    {'a', "GLSL.std.450"},
    {'b', "NonSemantic.Shader.DebugInfo.100"},
    {'d', "SPV_AMD_gcn_shader"},
    {'f', "SPV_AMD_shader_ballot"},
    {'g', "SPV_AMD_shader_explicit_vertex_parameter"},
    {'h', "SPV_AMD_shader_trinary_minmax"},
};

struct spelling {
  const char *name; // null: there is none
  const char *signature;
};

static struct spelling spelling_of(char kind, uint32_t value) {
  size_t low = 0;
  for (size_t high = SN_COUNT(rows); low < high;) {
    size_t middle = (low + high) / 2;
    if (rows[middle].kind < kind || (rows[middle].kind == kind && rows[middle].value < value))
      low = middle + 1;
    else
      high = middle;
  }
  if (low < SN_COUNT(rows) && rows[low].kind == kind && rows[low].value == value) {
    const char *name = (const char *)&pool + rows[low].offset;
    return (struct spelling){name, name + strlen(name) + 1};
  }
  const struct sn_enumerant *enumerant = sn_enumerant_by_value(kind, value);
  if (!enumerant)
    return (struct spelling){NULL, ""};
  return (struct spelling){enumerant->name, enumerant->parameters};
}

// ---- Operands ----

// What later instructions need to know of an id. A value has the facts of its type.
struct id_facts {
  uint8_t width; // 0: not a number that can be spelled
  bool is_float;
  bool is_signed;
  char set_kind; // of an imported set; 0 if it is not known
};

struct disassembler {
  struct sn_text *out;
  struct id_facts *ids;
  const uint32_t *instr;
  const uint32_t *next; // the first word that is not yet printed
  const uint32_t *end;
};

static void put_rest_raw(struct disassembler *d) {
  while (d->next < d->end)
    sn_text_printf(d->out, " !0x%08" PRIx32, *d->next++);
}

static void put_id(struct disassembler *d) {
  sn_text_printf(d->out, " %%%" PRIu32, *d->next++);
}

static void put_literal(struct disassembler *d) {
  sn_text_printf(d->out, " %" PRIu32, *d->next++);
}

static char character_at(const uint32_t *words, size_t index) {
  return (char)(words[index / 4] >> index % 4 * 8);
}

static void put_string(struct disassembler *d) {
  size_t length = 0;
  size_t room = (size_t)(d->end - d->next) * 4;
  sn_text_puts(d->out, " \"");
  for (; length < room - 1 && character_at(d->next, length); length++) {
    char character = character_at(d->next, length);
    if (character == '"' || character == '\\')
      sn_text_puts(d->out, "\\");
    sn_text_append(d->out, &character, 1);
  }
  sn_text_puts(d->out, "\"");
  d->next += length / 4 + 1;
}

// Infinities, NaNs and subnormals are hexadecimal floats; the first two have the exponent that
// follows the largest.
static void put_float(struct sn_text *out, int width, uint64_t bits) {
  int fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  int bias = (1 << (width - fraction_bits - 2)) - 1;
  int exponent = (int)(bits >> fraction_bits) & (2 * bias + 1);
  uint64_t fraction = bits << (64 - fraction_bits); // aligned at the top
  if (exponent <= 2 * bias && (exponent || !fraction)) {
    if (width == 16) { // spirv-as truncates to half precision, so the digits must be exact
      float widened = (float)sn_half_to_double((uint16_t)bits);
      uint32_t word;
      memcpy(&word, &widened, sizeof word);
      bits = word;
    }
    sn_put_number(out, width == 64 ? SN_SHAPE(SN_BASE_FLOAT, 64, 1) : SN_SHAPE_F32, bits);
    return;
  }
  if (!exponent) {
    exponent = -__builtin_clzll(fraction);
    fraction = fraction << -exponent << 1;
  }
  sn_text_puts(out, bits >> (width - 1) & 1 ? "-0x1" : "0x1");
  sn_text_puts(out, fraction ? "." : "");
  for (; fraction; fraction <<= 4)
    sn_text_printf(out, "%x", (unsigned)(fraction >> 60));
  sn_text_printf(out, "p%+d", exponent - bias);
}

static void put_number(struct disassembler *d, struct id_facts type) {
  if (!type.width || (type.width == 64 && d->end - d->next < 2)) {
    put_rest_raw(d);
    return;
  }
  uint64_t bits = *d->next++;
  if (type.width == 64)
    bits |= (uint64_t)*d->next++ << 32;
  sn_text_puts(d->out, " ");
  if (type.is_float)
    put_float(d->out, type.width, bits);
  else if (type.is_signed)
    sn_text_printf(d->out, "%" PRId64, type.width == 64 ? (int64_t)bits : (int32_t)bits);
  else
    sn_text_printf(d->out, "%" PRIu64, bits);
}

// NOLINTBEGIN(misc-no-recursion): as deep as the tables nest, whatever the input
static void put_operands(struct disassembler *d, const char *signature);

static void put_enumerant(struct disassembler *d, char kind) {
  struct spelling spelling = spelling_of(kind, *d->next);
  if (!spelling.name) {
    put_rest_raw(d);
    return;
  }
  d->next++;
  sn_text_printf(d->out, " %s", spelling.name);
  put_operands(d, spelling.signature);
}

static void put_mask(struct disassembler *d, char kind) {
  uint32_t mask = *d->next;
  for (uint32_t bits = mask; bits; bits &= bits - 1) {
    if (!spelling_of(kind, bits & -bits).name) {
      put_rest_raw(d);
      return;
    }
  }
  d->next++;
  for (uint32_t bits = mask; bits; bits &= bits - 1)
    sn_text_printf(d->out, "%c%s", bits == mask ? ' ' : '|', spelling_of(kind, bits & -bits).name);
  for (uint32_t bits = mask; bits; bits &= bits - 1)
    put_operands(d, spelling_of(kind, bits & -bits).signature);
}

// The set's id is the word before. Non-semantic sets take only ids, and their numbers are accepted.
// So DebugPrintf, whose name older assemblers do not know, goes by its number.
static void put_extended_instruction(struct disassembler *d) {
  char kind = d->ids[d->next[-1]].set_kind;
  if (kind == OTHER_NON_SEMANTIC_SET)
    put_literal(d);
  else
    put_enumerant(d, kind);
}

static void put_operand(struct disassembler *d, char letter) {
  switch (letter) {
  case 'i':
  case '*':
    put_id(d);
    break;
  case 'l':
  case '+':
    put_literal(d);
    break;
  case 's':
    put_string(d);
    break;
  case 'n':
    put_number(d, d->ids[d->instr[1]]);
    break;
  case 'w':
    put_number(d, d->ids[d->instr[1]]);
    if (d->next < d->end)
      put_id(d);
    break;
  case 'e':
    put_extended_instruction(d);
    break;
  case 'p':
    put_enumerant(d, OPCODES);
    break;
  default:
    if (*d->next && (sn_kind_is_mask(letter) || (letter >= '0' && letter <= '9')))
      put_mask(d, letter);
    else
      put_enumerant(d, letter);
  }
}

// Leaves out the result and its type.
static void put_operands(struct disassembler *d, const char *signature) {
  while (*signature && d->next < d->end) {
    if (!strchr("?tr", *signature))
      put_operand(d, *signature);
    signature += !strchr("*+w", *signature);
  }
}
// NOLINTEND(misc-no-recursion)

// ---- Instructions ----

static bool starts_with(const uint32_t *words, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (character_at(words, i) != text[i])
      return false;
  }
  return true;
}

static char kind_of_set(const uint32_t *name) {
  for (size_t i = 0; i < SN_COUNT(extended_sets); i++) {
    if (starts_with(name, extended_sets[i].name, strlen(extended_sets[i].name) + 1))
      return extended_sets[i].kind;
  }
  return starts_with(name, "NonSemantic.", strlen("NonSemantic.")) ? OTHER_NON_SEMANTIC_SET : 0;
}

static struct id_facts facts_of_untyped(const uint32_t *instr) {
  switch (instr[0] & 0xffff) {
  case SN_SPV_TYPE_INT:
    return (struct id_facts){.width = (uint8_t)instr[2], .is_signed = instr[3] != 0};
  case SN_SPV_TYPE_FLOAT: // a fourth word names an encoding other than IEEE's
    if (instr[0] >> 16 != 3 || (instr[2] != 16 && instr[2] != 32 && instr[2] != 64))
      return (struct id_facts){0};
    return (struct id_facts){.width = (uint8_t)instr[2], .is_float = true};
  case SN_SPV_EXT_INST_IMPORT:
    return (struct id_facts){.set_kind = kind_of_set(instr + 2)};
  default:
    return (struct id_facts){0};
  }
}

static void put_instruction(struct disassembler *d) {
  enum { RESULT_COLUMNS = 12 };
  struct spelling spelling = spelling_of(OPCODES, d->instr[0] & 0xffff);
  assert(spelling.name); // the writer knows no opcode that the table lacks
  uint32_t type = spelling.signature[0] == 't' ? *d->next++ : 0;
  if (type || spelling.signature[0] == 'r') {
    uint32_t result = *d->next++;
    d->ids[result] = type ? d->ids[type] : facts_of_untyped(d->instr);
    int padding = RESULT_COLUMNS;
    for (uint32_t digits = result; digits; digits /= 10)
      padding--;
    sn_text_printf(d->out, "%*s%" PRIu32 " = Op%s", padding, "%", result, spelling.name);
  } else {
    sn_text_printf(d->out, "%*s   Op%s", RESULT_COLUMNS, "", spelling.name);
  }
  if (type)
    sn_text_printf(d->out, " %%%" PRIu32, type);
  put_operands(d, spelling.signature);
  put_rest_raw(d);
  sn_text_puts(d->out, "\n");
}

void sn_disassemble_spirv(struct sn_env *env, const uint32_t *words, size_t num_words,
                          struct sn_text *out) {
  uint32_t version = words[1];
  uint32_t bound = words[3];
  sn_text_printf(out, "; SPIR-V\n; Version: %" PRIu32 ".%" PRIu32 "\n; Bound: %" PRIu32 "\n",
                 version >> 16, version >> 8 & 0xff, bound);
  struct disassembler d = {.out = out, .ids = sn_scratch_zeroed(env, struct id_facts, bound)};
  for (d.instr = words + SN_SPIRV_HEADER_WORDS; d.instr < words + num_words; d.instr = d.end) {
    d.next = d.instr + 1;
    d.end = d.instr + (d.instr[0] >> 16);
    put_instruction(&d);
  }
}
