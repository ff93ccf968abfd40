#include "compiler/testing/mutate_spirv.h"

#include <stdlib.h>

#include "compiler/base/hash.h"
#include "compiler/spirv/opcodes.h"

enum { BOUND_WORD = 3, TRIES = 64 };

struct mutator {
  uint32_t *words;
  size_t count;
  size_t capacity;
  uint64_t *state;
  uint32_t *starts; // of the instructions that lie whole in the module
  uint32_t num_instrs;
};

static uint32_t below(const struct mutator *u, uint32_t limit) {
  *u->state += 0x9e3779b97f4a7c15U;
  return sn_hash_finish(*u->state) % limit;
}

static uint32_t length_of(const uint32_t *instr) {
  return instr[0] >> 16;
}

static sn_opcode op_of(const uint32_t *instr) {
  return sn_op_from_spirv(instr[0] & 0xffff);
}

// The word that holds the id which it defines; 0 if there is none.
static uint32_t result_word(const uint32_t *instr) {
  enum sn_result result = sn_op_result(op_of(instr));
  uint32_t word = result == SN_RESULT_VALUE ? 2 : result != SN_RESULT_NONE;
  return word < length_of(instr) ? word : 0;
}

static uint32_t *instr_at(const struct mutator *u, uint32_t index) {
  return u->words + u->starts[index];
}

static const uint32_t *definition_of(const struct mutator *u, uint32_t id) {
  for (uint32_t i = 0; i < u->num_instrs; i++) {
    const uint32_t *instr = instr_at(u, i);
    if (result_word(instr) && instr[result_word(instr)] == id)
      return instr;
  }
  return NULL;
}

static bool are_alike(const uint32_t *a, const uint32_t *b, bool strictly) {
  if (sn_op_result(op_of(a)) != sn_op_result(op_of(b)))
    return false;
  if (result_word(a) == 2)
    return !strictly || a[1] == b[1];
  return op_of(a) == op_of(b) || (!strictly && sn_op_result(op_of(a)) == SN_RESULT_TYPE);
}

static uint32_t *pick_operand(const struct mutator *u, uint32_t index) {
  uint32_t *instr = instr_at(u, index);
  return length_of(instr) > 1 ? &instr[1 + below(u, length_of(instr) - 1)] : instr;
}

static void swap_id(const struct mutator *u, uint32_t index) {
  uint32_t *operand = pick_operand(u, index);
  const uint32_t *old = definition_of(u, *operand);
  bool strictly = below(u, 4);
  for (uint32_t i = 0; old && i < TRIES; i++) {
    const uint32_t *other = instr_at(u, below(u, below(u, 8) ? index + 1 : u->num_instrs));
    if (other != old && result_word(other) && are_alike(old, other, strictly)) {
      *operand = other[result_word(other)];
      return;
    }
  }
}

static uint32_t edge_value(const struct mutator *u, uint32_t old) {
  switch (below(u, 6)) {
  case 0:
    return old + below(u, 9) - 4;
  case 1:
    return old ^ 1U << below(u, 32);
  case 2:
    return (1U << below(u, 32)) - below(u, 2);
  case 3:
    return -below(u, 4);
  case 4:
    return 4416 + below(u, 1024); // where the extensions' enumerants lie
  default:
    return below(u, 64);
  }
}

static void change_literal(const struct mutator *u, uint32_t index) {
  uint32_t *operand = pick_operand(u, index);
  *operand = edge_value(u, *operand);
}

// Sizes, indices, locations and layouts come from constants and decorations.
static void change_declaration(const struct mutator *u) {
  for (uint32_t i = 0; i < TRIES; i++) {
    uint32_t *instr = instr_at(u, below(u, u->num_instrs));
    sn_opcode op = op_of(instr);
    bool declares = op == SN_OP_CONSTANT || op == SN_OP_SPEC_CONSTANT || op == SN_OP_DECORATE ||
                    op == SN_OP_MEMBER_DECORATE || op == SN_OP_EXECUTION_MODE ||
                    sn_op_result(op) == SN_RESULT_TYPE;
    if (declares && length_of(instr) > 2) {
      uint32_t *operand = &instr[length_of(instr) - 1 - (below(u, 4) == 0)];
      *operand = edge_value(u, *operand);
      return;
    }
  }
}

static void change_opcode(const struct mutator *u, uint32_t index) {
  uint32_t *instr = instr_at(u, index);
  sn_opcode old = op_of(instr);
  if (old == SN_OP_EXT_INST && length_of(instr) > 4) {
    instr[4] = 1 + below(u, SN_OP_COUNT - SN_OP_FIRST_GLSL);
    return;
  }
  for (uint32_t i = 0; i < TRIES; i++) {
    uint32_t opcode = below(u, 2) ? sn_spirv_opcode_of[old] + below(u, 17) - 8
                                  : sn_spirv_opcode_of[below(u, SN_OP_FIRST_GLSL)];
    sn_opcode op = sn_op_from_spirv(opcode);
    if (op && op != old && sn_op_result(op) == sn_op_result(old) &&
        strcmp(sn_op_signature(op), sn_op_signature(old)) == 0) {
      instr[0] = length_of(instr) << 16 | opcode;
      return;
    }
  }
}

static void remove_words(struct mutator *u, size_t at, size_t count) {
  memmove(u->words + at, u->words + at + count, (u->count - at - count) * sizeof *u->words);
  u->count -= count;
}

// False if there is no room.
static bool open_gap(struct mutator *u, size_t at, size_t count) {
  if (u->count + count > u->capacity)
    return false;
  memmove(u->words + at + count, u->words + at, (u->count - at) * sizeof *u->words);
  u->count += count;
  return true;
}

// Either the copy gets a new id, or the original goes.
static void copy_instr(struct mutator *u, uint32_t index) {
  size_t length = length_of(instr_at(u, index));
  size_t from = u->starts[index];
  uint32_t near = index + below(u, 33) - 16;
  size_t to = u->starts[near < u->num_instrs && below(u, 4) ? near : below(u, u->num_instrs)];
  if (!open_gap(u, to, length))
    return;
  from += to <= from ? length : 0;
  uint32_t *copy = memcpy(u->words + to, u->words + from, length * sizeof *u->words);
  if (below(u, 2))
    remove_words(u, from, length);
  else if (result_word(copy))
    copy[result_word(copy)] = u->words[BOUND_WORD]++;
}

static void resize_instr(struct mutator *u, uint32_t index) {
  uint32_t *instr = instr_at(u, index);
  size_t end = u->starts[index] + length_of(instr);
  if (length_of(instr) > 1 && below(u, 2)) {
    instr[0] -= 1 << 16;
    remove_words(u, end - 1, 1);
  } else if (length_of(instr) < UINT16_MAX && open_gap(u, end, 1)) {
    u->words[end] = below(u, 2) ? u->words[end - 1] : edge_value(u, 0);
    instr[0] += 1 << 16;
  }
}

static void mutate(struct mutator *u) {
  uint32_t index = below(u, u->num_instrs);
  uint32_t choice = below(u, 16);
  if (choice < 5)
    swap_id(u, index);
  else if (choice < 8)
    change_declaration(u);
  else if (choice < 10)
    change_literal(u, index);
  else if (choice < 12)
    change_opcode(u, index);
  else if (choice < 14)
    copy_instr(u, index);
  else if (choice < 15)
    remove_words(u, u->starts[index], length_of(instr_at(u, index)));
  else
    resize_instr(u, index);
}

size_t sn_mutate_spirv(uint32_t *words, size_t count, size_t capacity, uint64_t *state) {
  struct mutator u = {words, count, capacity, state, calloc(count + 1, sizeof *u.starts), 0};
  for (size_t at = SN_SPIRV_HEADER_WORDS;
       u.starts && at < count && length_of(words + at) - 1 < count - at;
       at += length_of(words + at))
    u.starts[u.num_instrs++] = at;
  if (u.num_instrs)
    mutate(&u);
  free(u.starts);
  return u.count;
}
