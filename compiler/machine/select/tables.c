#include "compiler/machine/select/tables.h"

#include "compiler/analysis/variable_uses.h"

enum { MOST_VECTORS = 1 << 24, UNKNOWN = 1 << 30 /* a word that depends on an index */ };

void sn_measure_type(const struct sn_module *m, uint32_t *sizes, sn_type type) {
  uint64_t vectors = 0;
  if (sn_op(m, type) == SN_OP_TYPE_ARRAY) {
    vectors =
        (uint64_t)sn_num_elements(m, type) * sn_type_vectors(m, sizes, sn_element_type(m, type, 0));
  } else {
    for (uint32_t i = 0; i < sn_num_srcs(m, type); i++)
      vectors += sn_type_vectors(m, sizes, sn_src_value(m, type, i));
  }
  sizes[sn_index(m, type)] = SN_MIN(vectors, MOST_VECTORS);
}

// A constant, or a pointer, and the word of the table where it starts.
struct piece {
  sn_ref ref;
  uint32_t word;
};

struct pieces SN_VECTOR(struct piece);

uint32_t sn_vectors_before_member(const struct sn_module *m, const uint32_t *sizes, sn_value step) {
  sn_type outer = sn_pointee_of(m, sn_src_value(m, step, 0));
  uint32_t vectors = 0;
  for (uint32_t i = 0; i < sn_literal(m, step, 0); i++)
    vectors += sn_type_vectors(m, sizes, sn_element_type(m, outer, i));
  return vectors;
}

static uint32_t word_after_step(const struct sn_module *m, const uint32_t *sizes, sn_value step,
                                uint32_t word) {
  sn_type outer = sn_pointee_of(m, sn_src_value(m, step, 0));
  uint64_t index;
  if (word == UNKNOWN)
    return UNKNOWN;
  if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
    return word + 4 * sn_vectors_before_member(m, sizes, step);
  if (!sn_scalar_constant(m, sn_src(m, step, 1), &index) || index >= sn_num_elements(m, outer))
    return UNKNOWN;
  uint32_t stride =
      sn_components(m, outer) ? 1 : 4 * sn_type_vectors(m, sizes, sn_pointee_of(m, step));
  return word + (uint32_t)index * stride;
}

// False if the variable has any use but loads, and stores of constants to known words.
static bool find_stores(const struct sn_module *m, const uint32_t *sizes, sn_value variable,
                        struct pieces *stored) {
  struct pieces pointers = {0};
  sn_push(m->env, &pointers, (struct piece){sn_whole(variable), 0});
  while (pointers.count) {
    struct piece pointer = sn_pop(&pointers);
    sn_for_uses (m, use, pointer.ref.value) {
      sn_value user = sn_user(m, use);
      sn_opcode op = sn_op(m, user);
      if (op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY)
        sn_push(m->env, &pointers,
                (struct piece){sn_whole(user), word_after_step(m, sizes, user, pointer.word)});
      else if (op == SN_OP_STORE && pointer.word != UNKNOWN)
        sn_push(m->env, stored, (struct piece){sn_src(m, user, 1), pointer.word});
      else if (op != SN_OP_LOAD && !sn_op_is(op, SN_PREAMBLE | SN_WEAK))
        return false;
      if (op == SN_OP_STORE && !sn_is(m, sn_src_value(m, user, 1), SN_CONSTANT))
        return false;
    }
  }
  return true;
}

// The table while it is filled: a word that is given has bit 32 set.
static bool give_word(uint64_t *word, uint32_t bits) {
  uint64_t given = (uint64_t)1 << 32 | bits;
  bool agrees = !*word || *word == given;
  *word = given;
  return agrees;
}

// False if two pieces disagree.
static bool fill_words(const struct sn_module *m, const uint32_t *sizes, struct pieces *stack,
                       uint64_t *words) {
  bool agrees = true;
  while (stack->count && agrees) {
    struct piece piece = sn_pop(stack);
    sn_value v = piece.ref.value;
    if (sn_is_constant(m, v)) {
      for (uint32_t i = 0; i < sn_ref_components(m, piece.ref); i++)
        agrees &= give_word(&words[piece.word + i], (uint32_t)sn_constant_bits(m, piece.ref, i));
    } else if (sn_op(m, v) == SN_OP_CONSTANT_COMPOSITE) {
      for (uint32_t i = 0; i < sn_num_srcs(m, v); i++) {
        piece.ref = sn_src(m, v, i);
        uint32_t vectors = sn_type_vectors(m, sizes, sn_type_of(m, piece.ref.value));
        if (vectors)
          sn_push(m->env, stack, piece);
        piece.word += 4 * vectors;
      }
    } else if (sn_op(m, v) == SN_OP_CONSTANT_NULL) {
      for (uint32_t i = 4 * sn_type_vectors(m, sizes, sn_type_of(m, v)); i-- > 0;)
        agrees &= give_word(&words[piece.word + i], 0);
    } else {
      agrees = sn_op(m, v) == SN_OP_UNDEF;
    }
  }
  return agrees;
}

const uint64_t *sn_table_of(const struct sn_module *m, const uint32_t *sizes, sn_value variable) {
  struct pieces pieces = {0};
  if (!find_stores(m, sizes, variable, &pieces))
    return NULL;
  if (sn_num_srcs(m, variable))
    sn_push(m->env, &pieces, (struct piece){sn_src(m, variable, 0), 0});
  uint32_t vectors = sn_type_vectors(m, sizes, sn_pointee_of(m, variable));
  uint64_t *words = sn_scratch_zeroed(m->env, uint64_t, 4 * vectors);
  return fill_words(m, sizes, &pieces, words) ? words : NULL;
}
