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
  uint32_t *words = (uint32_t *)(instr->srcs + num_srcs);
  // Most have one literal, and no loop may become a call that costs more than these few words.
  if (num_literals + tail_words == 1) {
    words[0] = num_literals ? expr->literals[0] : 0;
  } else {
    for (uint32_t i = 0; i < num_literals + tail_words; i++)
      words[i] = i < num_literals ? expr->literals[i] : 0;
  }
  const sn_ref *srcs = expr->srcs;
  for (uint32_t i = 0; i < num_srcs; i++)
    sn_init_src(m, v, i, srcs[i]);
  return v;
}

static SN_OUT_OF_LINE sn_value create_any(struct sn_module *m, const struct sn_expr *expr) {
  return create(m, expr, expr->num_literals, sn_tail_words(expr->op));
}

static SN_ALWAYS_INLINE sn_value create_without_tail(struct sn_module *m,
                                                     const struct sn_expr *expr,
                                                     uint32_t num_literals) {
  if (SN_UNLIKELY(sn_heap_must_grow(&m->heap, sn_instr_bytes(expr->num_srcs, num_literals))))
    return create_any(m, expr);
  return create(m, expr, num_literals, 0);
}

static SN_OUT_OF_LINE sn_value create_with_literals(struct sn_module *m,
                                                    const struct sn_expr *expr) {
  return create_without_tail(m, expr, expr->num_literals);
}

// Most instructions end with their sources, and their own copy of the code has no words to count.
sn_value sn_create(struct sn_module *m, const struct sn_expr *expr) {
  if (sn_op_is(expr->op, SN_HAS_TAIL))
    return create_any(m, expr);
  return expr->num_literals ? create_with_literals(m, expr) : create_without_tail(m, expr, 0);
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

// `holder` is the node that has the sources, and `bytes` the size of the instruction's own.
static SN_ALWAYS_INLINE void delete_node(struct sn_module *m, sn_value v, sn_value holder,
                                         size_t bytes) {
  struct sn_instr *instr = sn_instr_node(m, v);
  if (instr->block)
    sn_remove(m, v);
  for (sn_use use = holder + sn_use_steps(0), end = holder + sn_use_steps(instr->num_srcs);
       use != end; use += sn_use_steps(1) - sn_use_steps(0))
    sn_unlink_use(m, use);
  sn_heap_release(&m->heap, v, bytes);
  instr->op = SN_OP_DELETED;
  instr->num_srcs = 0;
  instr->num_literals = 0;
}

static SN_OUT_OF_LINE void delete_any(struct sn_module *m, sn_value v) {
  struct sn_instr *instr = sn_instr_node(m, v);
  if (instr->flags & (SN_NAMED | SN_DECORATED))
    sn_delete_notes(m, v);
  uint32_t inline_srcs = instr->num_srcs;
  sn_value holder = v;
  if (instr->op == SN_OP_PHI) {
    holder = *sn_tail(m, v);
    inline_srcs = 0;
    sn_heap_release(&m->heap, holder, sn_instr_bytes(sn_num_srcs(m, holder), 0));
  }
  delete_node(m, v, holder,
              sn_instr_bytes(inline_srcs, instr->num_literals + sn_tail_words(instr->op)));
}

void sn_delete(struct sn_module *m, sn_value v) {
  const struct sn_instr *instr = sn_instr_node(m, v);
  if (SN_UNLIKELY(instr->flags & (SN_NAMED | SN_DECORATED) || sn_op_is(instr->op, SN_HAS_TAIL)))
    delete_any(m, v);
  else
    delete_node(m, v, v, sn_instr_bytes(instr->num_srcs, instr->num_literals));
}
