// Splits any instruction's words into sources and literals, by its signature, and checks their
// types.
#include "compiler/spirv/reader_internal.h"

sn_ref sn_read_any(struct sn_reader *r, uint32_t id) {
  struct sn_id *entry = sn_id_entry(r, id);
  if (entry->kind == SN_ID_FUNCTION)
    return sn_whole(sn_want_function(r, id));
  if (entry->kind == SN_ID_CLOSED)
    return sn_read_value_from(r, id, r->b.block);
  if (!entry->value)
    sn_malformed(r, "id %u is not defined before this use", id);
  return (sn_ref){entry->value, entry->swizzle};
}

static void read_mixed_operands(struct sn_reader *r, const char *signature, const uint32_t *words,
                                uint32_t count, struct sn_expr *expr) {
  sn_reserve(r->env, &r->literals, count);
  expr->literals = r->literals.items;
  struct sn_operand_walk walk = sn_begin_operands(signature);
  for (uint32_t i = 0; i < count; i++) {
    char letter = sn_next_operand(&walk);
    if (letter == 'i') {
      r->srcs.items[expr->num_srcs++] = sn_read_any(r, words[i]);
    } else if (letter) {
      r->literals.items[expr->num_literals++] = words[i];
      sn_saw_literal(&walk, letter, words[i]);
    } else if (walk.unknown) {
      sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "an operand is from an unknown extension");
    } else {
      sn_malformed(r, "there are too many operands");
    }
  }
  if (!sn_operands_may_end(&walk))
    sn_malformed(r, "operands are missing");
}

void sn_read_operands(struct sn_reader *r, const char *signature, const uint32_t *words,
                      uint32_t count, struct sn_expr *expr) {
  sn_reserve(r->env, &r->srcs, count);
  sn_ref *srcs = r->srcs.items;
  uint32_t i = 0;
  for (; i < count && signature[i] == 'i'; i++) {
    const struct sn_id *entry = sn_id_entry(r, words[i]);
    bool is_open = entry->kind == SN_ID_VALUE;
    srcs[i] = is_open ? (sn_ref){entry->value, entry->swizzle} : sn_read_any(r, words[i]);
  }
  expr->srcs = srcs;
  expr->num_srcs = i;
  expr->num_literals = 0;
  if (i < count || (signature[i] && signature[i] != '?'))
    read_mixed_operands(r, signature + i, words + i, count - i, expr);
}

static void refuse(void *reader, const char *fault) {
  sn_malformed(reader, "%s", fault);
}

void sn_check_expr(struct sn_reader *r, const struct sn_expr *expr) {
  if (!sn_is_uniformly_typed(r->m, expr))
    sn_check_types(&(struct sn_typing){r->m, expr, r->function, refuse, r});
}

struct sn_id *sn_read_expr(struct sn_reader *r, sn_opcode op, const uint32_t *instr,
                           struct sn_expr *expr) {
  enum sn_result result = sn_op_result(op);
  uint32_t first = result == SN_RESULT_VALUE ? 3 : 1 + (result != SN_RESULT_NONE);
  sn_need_words(r, instr, first);
  *expr = (struct sn_expr){.op = op};
  if (result == SN_RESULT_VALUE)
    expr->type = sn_read_type(r, instr[1]);
  sn_read_operands(r, sn_op_signature(op), instr + first, sn_word_count(instr) - first, expr);
  sn_check_expr(r, expr);
  return result == SN_RESULT_NONE ? NULL : sn_new_id(r, instr[first - 1]);
}
