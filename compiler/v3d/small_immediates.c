// Fits constants to the two ways in that a word has for them: one small immediate, and one word of
// the stream. An operation is restated if that makes its immediate small. Of two sources that need
// the same way in, the second gets a move. One rewrite; linear.
#include "compiler/v3d/backend.h"

static bool is_small(uint32_t bits) {
  return sn_v3d_small_immediate(bits) != SN_V3D_NOT_SMALL;
}

static void try_form(struct sn_minstr *instr, struct sn_operand *second, uint32_t op,
                     uint32_t bits) {
  if (is_small(bits)) {
    instr->op = op;
    second->value = bits;
  }
}

// No small float is negative, no small integer is 16, and a shift reads five bits of its count.
static void restate(struct sn_minstr *instr, struct sn_operand *x) {
  if (x[0].kind == SN_OPERAND_IMMEDIATE && sn_v3d_op_is(instr->op, SN_V3D_COMMUTES)) {
    struct sn_operand first = x[0];
    x[0] = x[1];
    x[1] = first;
  }
  if (x[1].kind != SN_OPERAND_IMMEDIATE || x[1].flags || is_small(x[1].value))
    return;
  switch (instr->op) {
  case SN_V3D_FADD:
  case SN_V3D_FSUB:
    try_form(instr, &x[1], SN_V3D_FADD + SN_V3D_FSUB - instr->op, x[1].value ^ 1U << 31);
    break;
  case SN_V3D_ADD:
  case SN_V3D_SUB:
    try_form(instr, &x[1], SN_V3D_ADD + SN_V3D_SUB - instr->op, -x[1].value);
    break;
  case SN_V3D_SHL:
  case SN_V3D_SHR:
  case SN_V3D_ASR:
  case SN_V3D_ROR:
    try_form(instr, &x[1], instr->op, x[1].value - 32);
    break;
  default:
    break;
  }
}

// The two sources are given by their places in `operands`, which a move may shift.
static void separate(struct sn_machine *p, uint32_t first, uint32_t second) {
  struct sn_operand a = p->operands.items[first];
  struct sn_operand b = p->operands.items[second];
  if (sn_is_temp(a) || sn_is_temp(b) || (a.kind == b.kind && a.value == b.value) ||
      sn_v3d_needs_stream(a) != sn_v3d_needs_stream(b))
    return;
  struct sn_operand moved = sn_new_temp(p, false, 1);
  uint32_t modifiers = b.flags;
  b.flags = 0;
  sn_append(p, SN_V3D_MOV, &moved, 1, &b, 1);
  moved.flags = modifiers;
  p->operands.items[second] = moved;
}

static void fit(struct sn_machine *p, struct sn_minstr *instr) {
  uint32_t at = instr->operands + instr->num_dsts;
  uint32_t end = at + instr->num_srcs;
  for (uint32_t own = at + sn_v3d_condition_srcs(instr); at < own; at += 2)
    separate(p, at, at + 1);
  if (sn_v3d_ops[instr->op].num_srcs == 2) {
    restate(instr, &p->operands.items[at]);
    separate(p, at, at + 1);
  }
  for (; (instr->op == SN_V3D_LOOKUP || instr->op == SN_MOP_END) && at < end; at += 2) {
    uint32_t port = p->operands.items[at].value;
    if (port == SN_V3D_PLUS || port == SN_V3D_UPPER_HALF)
      separate(p, at - 1, at + 1);
  }
}

bool sn_v3d_small_immediates(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    for (uint32_t i = 0; i < old.count; i++) {
      fit(p, &old.items[i]);
      sn_keep(p, &old.items[i]);
    }
  }
  sn_rewrite_end(p);
  return true;
}
