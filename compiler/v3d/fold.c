#include "compiler/v3d/fold.h"

static const struct sn_operand unknown = {0};

// Shifts read five bits of their count.
static struct sn_operand evaluate(uint32_t op, uint32_t a, uint32_t b) {
  switch (op) {
  case SN_V3D_ADD:
    return sn_immediate(a + b);
  case SN_V3D_SUB:
    return sn_immediate(a - b);
  case SN_V3D_IMUL:
    return sn_immediate(a * b);
  case SN_V3D_AND:
    return sn_immediate(a & b);
  case SN_V3D_OR:
    return sn_immediate(a | b);
  case SN_V3D_XOR:
    return sn_immediate(a ^ b);
  case SN_V3D_SHL:
    return sn_immediate(a << b % 32);
  case SN_V3D_SHR:
    return sn_immediate(a >> b % 32);
  case SN_V3D_ASR:
    return sn_immediate((uint32_t)((int32_t)a >> b % 32));
  case SN_V3D_MIN:
  case SN_V3D_MAX:
    return sn_immediate(((int32_t)a < (int32_t)b) == (op == SN_V3D_MIN) ? a : b);
  case SN_V3D_UMIN:
  case SN_V3D_UMAX:
    return sn_immediate((a < b) == (op == SN_V3D_UMIN) ? a : b);
  default:
    return unknown;
  }
}

static struct sn_operand with_immediate(uint32_t op, struct sn_operand a, uint32_t b) {
  switch (op) {
  case SN_V3D_ADD:
  case SN_V3D_SUB:
  case SN_V3D_XOR:
  case SN_V3D_SHL:
  case SN_V3D_SHR:
  case SN_V3D_ASR:
    return b ? unknown : a;
  case SN_V3D_IMUL:
    return b > 1 ? unknown : b ? a : sn_immediate(0);
  case SN_V3D_AND:
  case SN_V3D_OR:
    if (b && b != UINT32_MAX)
      return unknown;
    return !b == (op == SN_V3D_OR) ? a : sn_immediate(b);
  default:
    return unknown;
  }
}

struct sn_operand sn_v3d_fold(uint32_t op, struct sn_operand a, struct sn_operand b) {
  if (a.kind != SN_OPERAND_IMMEDIATE)
    return b.kind == SN_OPERAND_IMMEDIATE ? with_immediate(op, a, b.value) : unknown;
  if (b.kind == SN_OPERAND_IMMEDIATE)
    return evaluate(op, a.value, b.value);
  return sn_v3d_op_is(op, SN_V3D_COMMUTES) ? with_immediate(op, b, a.value) : unknown;
}
