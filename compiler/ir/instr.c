#include "compiler/ir/instr.h"

#include "compiler/ir/notes.h"

void sn_fail_too_many_operands(struct sn_module *m, sn_opcode op) {
  sn_fail(m->env, SINTER_ERROR_LIMIT, "%s has more than %d operands", sn_op_name(op),
          SN_MAX_OPERANDS);
}

static SN_ALWAYS_INLINE sn_value create(struct sn_module *m, const struct sn_expr *expr,
                                        uint32_t num_literals, uint32_t tail_words) {
  uint32_t num_srcs = expr->num_srcs;
  sn_value v = sn_allocate_instr(m, expr->op, expr->type, num_srcs, num_literals, tail_words);
  struct sn_instr *instr = sn_instr_node(m, v);
  instr->flags = expr->flags;
  for (uint32_t i = 0; i < num_srcs; i++)
    sn_init_src(m, v, i, expr->srcs[i]);
  uint32_t *words = (uint32_t *)(instr->srcs + num_srcs);
  // One loop, which the compiler cannot turn into calls that cost more than these few words.
  for (uint32_t i = 0; i < num_literals + tail_words; i++)
    words[i] = i < num_literals ? expr->literals[i] : 0;
  return v;
}

// Most instructions end with their sources, and their own copy of the code has no words to count.
sn_value sn_create(struct sn_module *m, const struct sn_expr *expr) {
  uint32_t tail_words = sn_tail_words(expr->op);
  if (!expr->num_literals && !tail_words)
    return create(m, expr, 0, 0);
  return create(m, expr, expr->num_literals, tail_words);
}

void sn_truncate_srcs(struct sn_module *m, sn_value v, uint32_t count) {
  struct sn_instr *instr = sn_instr_node(m, v);
  for (uint32_t i = count; i < instr->num_srcs; i++)
    sn_unlink_use(m, sn_use_at(m, v, i));
  size_t words = instr->num_literals + sn_tail_words(instr->op);
  sn_mark_instr(m, v, count, instr->num_literals, sn_tail_words(instr->op));
  memmove(instr->srcs + count, instr->srcs + instr->num_srcs, words * sizeof(uint32_t));
  instr->num_srcs = count;
}

// The list moves as a whole, so only its two ends are relinked.
void sn_replace_uses(struct sn_module *m, sn_value v, sn_ref ref) {
  sn_use first = sn_first_use(m, v);
  if (!first)
    return;
  sn_use last = first;
  for (sn_use use = first; use; use = sn_next_use(m, use)) {
    struct sn_src *src = sn_src_node(m, use);
    src->value = ref.value;
    if (ref.swizzle)
      src->swizzle = sn_swizzled(m, ref, src->swizzle).swizzle;
    last = use;
  }
  sn_use rest = sn_first_use(m, ref.value);
  sn_src_node(m, last)->next_use = rest;
  sn_src_node(m, rest)->prev_use = last;
  sn_instr_node(m, ref.value)->first_use = first;
  sn_instr_node(m, v)->first_use = SN_NO_USE;
}

void sn_delete(struct sn_module *m, sn_value v) {
  struct sn_instr *instr = sn_instr_node(m, v);
  if (SN_UNLIKELY(instr->flags & (SN_NAMED | SN_DECORATED)))
    sn_delete_notes(m, v);
  if (instr->block)
    sn_remove(m, v);
  uint32_t inline_srcs = instr->num_srcs;
  sn_value holder = v;
  if (instr->op == SN_OP_PHI) {
    holder = *sn_tail(m, v);
    inline_srcs = 0;
    sn_heap_release(&m->heap, holder, sn_instr_bytes(sn_num_srcs(m, holder), 0));
  }
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    sn_unlink_use(m, holder + sn_use_steps(i));
  sn_heap_release(&m->heap, v,
                  sn_instr_bytes(inline_srcs, instr->num_literals + sn_tail_words(instr->op)));
  instr->op = SN_OP_DELETED;
  instr->num_srcs = 0;
  instr->num_literals = 0;
}
