// Tables of constants that are indexed at run time. They lie in SN_A6XX_DATA, each scalar, vector
// and column in a vec4 of its own, and are read as a uniform buffer.
//
// A table is a Private variable with its initialiser, or a Function variable in which each word is
// only ever given one constant, which is how front ends spell `const`. Where those stores stand
// does not matter: a load that came first would be undefined. Time is linear in the table and its
// uses.
#include "compiler/a6xx/select_memory.h"
#include "compiler/analysis/memory.h"

enum {
  MAX_VECTORS = 32767, // what a uniform buffer's descriptor can state
  UNIFORM_BUFFER = 6,  // VkDescriptorType
  IN_TABLE = 1 << 30,  // marks a variable's place
  UNKNOWN = 1 << 30,   // a word that depends on an index
};

// A constant, or a pointer, and the word of the table where it starts.
struct piece {
  sn_ref ref;
  uint32_t word;
};

struct pieces SN_VECTOR(struct piece);

static sn_type pointee_of(const struct sn_module *m, sn_value pointer) {
  return sn_pointee(m, sn_type_of(m, pointer));
}

static uint32_t vectors_before_member(const struct sn_selector *s, sn_value step) {
  sn_type outer = pointee_of(s->m, sn_src_value(s->m, step, 0));
  uint32_t vectors = 0;
  for (uint32_t i = 0; i < sn_literal(s->m, step, 0); i++)
    vectors += sn_vectors_in(s, sn_element_type(s->m, outer, i));
  return vectors;
}

static uint32_t word_after_step(const struct sn_selector *s, sn_value step, uint32_t word) {
  const struct sn_module *m = s->m;
  sn_type outer = pointee_of(m, sn_src_value(m, step, 0));
  uint64_t index;
  if (word == UNKNOWN)
    return UNKNOWN;
  if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
    return word + 4 * vectors_before_member(s, step);
  if (!sn_scalar_constant(m, sn_src(m, step, 1), &index) || index >= sn_num_elements(m, outer))
    return UNKNOWN;
  uint32_t stride = sn_components(m, outer) ? 1 : 4 * sn_vectors_in(s, pointee_of(m, step));
  return word + (uint32_t)index * stride;
}

// False if the variable has any use but loads, and stores of constants to known words.
static bool find_stores(const struct sn_selector *s, sn_value variable, struct pieces *stored) {
  const struct sn_module *m = s->m;
  struct pieces pointers = {0};
  sn_push(m->env, &pointers, (struct piece){sn_whole(variable), 0});
  while (pointers.count) {
    struct piece pointer = sn_pop(&pointers);
    sn_for_uses (m, use, pointer.ref.value) {
      sn_value user = sn_user(m, use);
      sn_opcode op = sn_op(m, user);
      if (op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY)
        sn_push(m->env, &pointers,
                (struct piece){sn_whole(user), word_after_step(s, user, pointer.word)});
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
static bool fill_words(const struct sn_selector *s, struct pieces *stack, uint64_t *words) {
  const struct sn_module *m = s->m;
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
        uint32_t vectors = sn_vectors_in(s, sn_type_of(m, piece.ref.value));
        if (vectors)
          sn_push(m->env, stack, piece);
        piece.word += 4 * vectors;
      }
    } else if (sn_op(m, v) == SN_OP_CONSTANT_NULL) {
      for (uint32_t i = 4 * sn_vectors_in(s, sn_type_of(m, v)); i-- > 0;)
        agrees &= give_word(&words[piece.word + i], 0);
    } else {
      agrees = sn_op(m, v) == SN_OP_UNDEF;
    }
  }
  return agrees;
}

static void bind_tables(struct sn_selector *s) {
  if (s->resources->has_tables)
    return;
  s->resources->has_tables = true;
  sn_marray_push(s->p, &s->out->bindings,
                 (struct sn_a6xx_binding){.set = SN_A6XX_DATA_SET,
                                          .kind = UNIFORM_BUFFER,
                                          .count = 1,
                                          .base = SN_A6XX_DATA_BASE,
                                          .stride = 1});
}

// The variable's place, or 0 if it is no table.
static uint32_t place_table(struct sn_selector *s, sn_value variable) {
  const struct sn_module *m = s->m;
  uint32_t first = (s->out->data.count + 3) / 4;
  uint32_t vectors = sn_vectors_in(s, pointee_of(m, variable));
  struct pieces pieces = {0};
  if (first + vectors > MAX_VECTORS || !find_stores(s, variable, &pieces))
    return 0;
  if (sn_num_srcs(m, variable))
    sn_push(m->env, &pieces, (struct piece){sn_src(m, variable, 0), 0});
  uint64_t *words = sn_scratch_zeroed(m->env, uint64_t, 4 * vectors);
  if (!fill_words(s, &pieces, words))
    return 0;
  while (s->out->data.count < 4 * first)
    sn_marray_push(s->p, &s->out->data, 0);
  for (uint32_t i = 0; i < 4 * vectors; i++)
    sn_marray_push(s->p, &s->out->data, (uint32_t)words[i]);
  bind_tables(s);
  return IN_TABLE | first;
}

// Any other Function variable gets scratch memory at its first access, and so is tried only once.
bool sn_is_table(struct sn_selector *s, sn_value pointer) {
  uint32_t class = sn_class_of(s->m, pointer);
  if (class != SN_StorageClassFunction && class != SN_StorageClassPrivate)
    return false;
  sn_value variable = sn_variable_of(s, pointer);
  uint32_t *place = &s->resources->places[sn_index(s->m, variable)];
  if (!*place)
    *place = place_table(s, variable);
  if (!*place && class == SN_StorageClassPrivate)
    sn_refuse(s, "a Private variable is no table of at most %d constant vectors", MAX_VECTORS);
  return *place & IN_TABLE;
}

static void load_words(struct sn_selector *s, struct sn_address vector, struct sn_address lane,
                       uint32_t used, struct sn_operand *words) {
  struct sn_descriptor buffer = {.base = SN_A6XX_DATA_BASE, .slot = sn_immediate(0)};
  if (!sn_is_absent(lane.dynamic)) {
    lane.dynamic = sn_alu3(s, SN_A6XX_MAD_S24, sn_immediate(4), sn_sum(s, vector), lane.dynamic);
    sn_load_unaligned(s, buffer, lane, used, words);
  } else if (!sn_is_absent(vector.dynamic)) {
    sn_load_aligned(s, buffer, vector, lane.constant % 4, used, words);
  } else {
    for (uint32_t i = 0; i < SN_MAX_COMPONENTS; i++) {
      uint32_t word = 4 * vector.constant + lane.constant + i;
      words[i] = sn_immediate(word < s->out->data.count ? s->out->data.items[word] : 0);
    }
  }
}

void sn_load_table(struct sn_selector *s, sn_value load) {
  const struct sn_module *m = s->m;
  sn_value step = sn_src_value(m, load, 0);
  struct sn_address vector = {sn_absent(), 0};
  struct sn_address lane = {sn_absent(), 0};
  for (sn_value parent; (parent = sn_deref_parent(m, step)); step = parent) {
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
      vector.constant += vectors_before_member(s, step);
    else if (sn_components(m, pointee_of(m, parent)))
      sn_add_index(s, &lane, sn_src(m, step, 1), 1);
    else
      sn_add_index(s, &vector, sn_src(m, step, 1), sn_vectors_in(s, pointee_of(m, step)));
  }
  vector.constant += s->resources->places[sn_index(m, step)] - IN_TABLE;
  struct sn_operand words[SN_MAX_COMPONENTS];
  uint32_t used = sn_used_parts(m, load);
  load_words(s, vector, lane, used, words);
  for (; used; used &= used - 1) {
    struct sn_operand word = words[__builtin_ctz(used)];
    sn_define(s, load, __builtin_ctz(used),
              sn_takes_half(s, load) ? sn_convert(s, word, SN_A6XX_U32, SN_A6XX_U16) : word);
  }
}
