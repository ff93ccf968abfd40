// The first note's `prev` is the last note, so that adding one is O(1).
#include "compiler/ir/notes.h"

static uint32_t kind_of(sn_opcode note) {
  return note == SN_OP_NAME || note == SN_OP_MEMBER_NAME ? SN_NAMED : SN_DECORATED;
}

void sn_attach_note(struct sn_module *m, sn_value v, sn_value note) {
  sn_value first = sn_first_note(m, v);
  if (first) {
    sn_instr_node(m, sn_prev(m, first))->next = note;
  } else {
    if (SN_UNLIKELY(sn_index(m, v) >= m->notes.capacity))
      sn_table_reserve(m, &m->notes, sn_index(m, v) + 1);
    first = note;
    sn_table_words(m, m->notes)[sn_index(m, v)] = first;
  }
  sn_instr_node(m, first)->prev = note;
  sn_instr_node(m, v)->flags |= kind_of(sn_op(m, note));
}

sn_value sn_add_note(struct sn_module *m, sn_value v, const struct sn_expr *note) {
  sn_value added = sn_create(m, note);
  sn_attach_note(m, v, added);
  return added;
}

void sn_delete_notes(struct sn_module *m, sn_value v) {
  sn_for_notes (m, note, v)
    sn_delete(m, note);
  sn_instr_node(m, v)->flags &= SN_SEMANTIC_FLAGS;
}

void sn_copy_notes(struct sn_module *m, sn_value to, sn_value from, uint32_t kinds) {
  sn_for_notes (m, note, from) {
    if (kind_of(sn_op(m, note)) & kinds) {
      struct sn_expr copy = sn_expr_of(m, note, sn_scratch(m->env, sn_ref, sn_num_srcs(m, note)));
      sn_add_note(m, to, &copy);
    }
  }
}

const uint32_t *sn_decoration(const struct sn_module *m, sn_value v, uint32_t decoration) {
  sn_for_notes (m, note, v) {
    if (sn_op(m, note) == SN_OP_DECORATE && sn_literal(m, note, 0) == decoration)
      return sn_literals(m, note) + 1;
  }
  return NULL;
}

const uint32_t *sn_member_decoration(const struct sn_module *m, sn_type structure, uint32_t member,
                                     uint32_t decoration) {
  sn_for_notes (m, note, structure) {
    const uint32_t *words = sn_literals(m, note);
    if (sn_op(m, note) == SN_OP_MEMBER_DECORATE && words[0] == member && words[1] == decoration)
      return words + 2;
  }
  return NULL;
}

const char *sn_string(const struct sn_module *m, sn_value v, uint32_t literal) {
  const uint32_t *words = sn_literals(m, v) + literal;
  uint32_t available = sn_num_literals(m, v) - literal;
  size_t bytes = sizeof *words * SN_MIN(sn_string_words(words, available), available);
  char *string = sn_scratch(m->env, char, bytes + 1);
  for (size_t i = 0; i < bytes; i++)
    string[i] = (char)(words[i / 4] >> i % 4 * 8);
  string[bytes] = '\0';
  return string;
}

void sn_set_location(struct sn_module *m, sn_value v, sn_value location) {
  if (location == sn_location(m, v))
    return;
  sn_table_reserve(m, &m->locations, sn_index(m, v) + 1);
  sn_table_words(m, m->locations)[sn_index(m, v)] = location;
}
