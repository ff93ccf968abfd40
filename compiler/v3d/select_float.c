// Selects float arithmetic, in 32 bits. No source can be negated, so a negation is a product by -1,
// and sums and products read past it. Absolute values and widened halves are moves with a modifier,
// for propagate-copies.
#include "compiler/v3d/select_alu.h"

#define MINUS_ONE (SN_V3D_SIGN_BIT | SN_V3D_FLOAT_ONE)
enum { ONE_HALF = 0x3f000000, ONE_OVER_PI = 0x3ea2f983 };

static struct sn_operand modified(struct sn_operand a, uint32_t modifier) {
  a.flags |= modifier;
  return a;
}

// ---- Signs ----

// Replaces a negation by what it negates, and says whether there was one.
static bool strip_sign(struct sn_v3d_selector *s, struct sn_operand *a) {
  struct sn_operand x[2];
  if (!sn_v3d_is_made_by(s, *a, SN_V3D_FMUL, x) || !sn_v3d_is_immediate(x[1], MINUS_ONE))
    return false;
  *a = x[0];
  return true;
}

static struct sn_operand negation(struct sn_v3d_selector *s, struct sn_operand a) {
  if (a.kind == SN_OPERAND_IMMEDIATE)
    return sn_immediate(a.value ^ SN_V3D_SIGN_BIT);
  return strip_sign(s, &a) ? a : sn_v3d_alu2(s, SN_V3D_FMUL, a, sn_immediate(MINUS_ONE));
}

static struct sn_operand sum(struct sn_v3d_selector *s, struct sn_operand a, struct sn_operand b,
                             bool subtracts) {
  subtracts ^= strip_sign(s, &b);
  if (b.kind == SN_OPERAND_IMMEDIATE && subtracts)
    return sum(s, a, negation(s, b), false);
  if (!subtracts && strip_sign(s, &a))
    return sn_v3d_alu2(s, SN_V3D_FSUB, b, a);
  return sn_v3d_alu2(s, subtracts ? SN_V3D_FSUB : SN_V3D_FADD, a, b);
}

static bool is_only_added(const struct sn_module *m, sn_value v) {
  sn_opcode user = sn_op(m, sn_user(m, sn_first_use(m, v)));
  return sn_is_used_once(m, v) && (user == SN_OP_FADD || user == SN_OP_FSUB);
}

static bool has_own_negation(const struct sn_module *m, sn_value v) {
  sn_for_srcs (m, use, v) {
    sn_value source = sn_use_ref(m, use).value;
    if (sn_op(m, source) == SN_OP_FNEGATE && sn_is_used_once(m, source))
      return true;
  }
  return false;
}

// A factor's sign goes to a constant, or else to the result, where it may yet cancel or meet a sum;
// but not if that could make several negations of one.
static struct sn_operand product(struct sn_v3d_selector *s, sn_value v, struct sn_operand a,
                                 struct sn_operand b) {
  struct sn_operand x[] = {a, b};
  bool is_negative = strip_sign(s, &x[0]) != strip_sign(s, &x[1]);
  if (!is_negative)
    return sn_v3d_alu2(s, SN_V3D_FMUL, x[0], x[1]);
  if (a.kind == SN_OPERAND_IMMEDIATE || b.kind == SN_OPERAND_IMMEDIATE) {
    bool constant = b.kind == SN_OPERAND_IMMEDIATE;
    return sn_v3d_alu2(s, SN_V3D_FMUL, x[!constant], negation(s, x[constant]));
  }
  if (is_only_added(s->m, v) || has_own_negation(s->m, v))
    return negation(s, sn_v3d_alu2(s, SN_V3D_FMUL, x[0], x[1]));
  return sn_v3d_alu2(s, SN_V3D_FMUL, a, b);
}

static struct sn_operand absolute(struct sn_v3d_selector *s, struct sn_operand a) {
  strip_sign(s, &a);
  return sn_v3d_alu1(s, SN_V3D_FMOV, modified(a, SN_ABSOLUTE));
}

static struct sn_operand sign_of(struct sn_v3d_selector *s, struct sn_operand a) {
  struct sn_operand sign = sn_v3d_with_bits(s, SN_V3D_AND, a, SN_V3D_SIGN_BIT);
  struct sn_operand one = sn_v3d_with_bits(s, SN_V3D_OR, sign, SN_V3D_FLOAT_ONE);
  return sn_v3d_choose(s, sn_v3d_test(SN_V3D_FLOAT_EQUAL | SN_V3D_TEST_FAILS, a, sn_immediate(0)),
                       one, sign);
}

// ---- Halves ----

struct sn_operand sn_v3d_from_half(struct sn_v3d_selector *s, struct sn_operand half) {
  struct sn_operand x[2];
  if (sn_v3d_is_made_by(s, half, SN_V3D_AND, x) && sn_v3d_is_immediate(x[1], UINT16_MAX))
    half = x[0];
  bool is_high = sn_v3d_is_made_by(s, half, SN_V3D_SHR, x) && sn_v3d_is_immediate(x[1], 16);
  return sn_v3d_alu1(s, SN_V3D_FMOV,
                     is_high ? modified(x[0], SN_V3D_HIGH_HALF) : modified(half, SN_V3D_LOW_HALF));
}

// vfpack rounds to nearest even. If that went the wrong way, the answer is the next half, whose
// bits differ by one.
struct sn_operand sn_v3d_to_half(struct sn_v3d_selector *s, sn_value v, struct sn_operand x) {
  enum { TO_EVEN, TO_ZERO, UPWARDS }; // SPIR-V's FPRoundingMode; the last is downwards
  struct sn_operand half = sn_v3d_alu2(s, SN_V3D_VFPACK, x, sn_immediate(0));
  const uint32_t *mode = sn_decoration(s->m, v, SN_DecorationFPRoundingMode);
  if (!mode || *mode == TO_EVEN)
    return half;
  struct sn_operand nearest = sn_v3d_from_half(s, half);
  struct sn_operand upwards = sn_immediate(1); // the step, in bits
  if (*mode == TO_ZERO) {
    x = absolute(s, x);
    nearest = absolute(s, nearest);
  } else {
    upwards = sn_v3d_with_bits(s, SN_V3D_OR, sn_v3d_with_bits(s, SN_V3D_ASR, x, 31), 1);
  }
  bool rises = *mode == UPWARDS;
  struct sn_operand next = sn_v3d_alu2(s, rises ? SN_V3D_ADD : SN_V3D_SUB, half, upwards);
  return sn_v3d_choose(s, sn_v3d_test(SN_V3D_FLOAT_LESS, rises ? nearest : x, rises ? x : nearest),
                       next, half);
}

// ---- Other operations ----

// The unit takes half turns from -1/2 to 1/2. Each whole one that is taken away turns the sign.
static struct sn_operand wave(struct sn_v3d_selector *s, struct sn_operand angle, bool is_cosine) {
  struct sn_operand turns = sn_v3d_alu2(s, SN_V3D_FMUL, angle, sn_immediate(ONE_OVER_PI));
  if (is_cosine)
    turns = sn_v3d_alu2(s, SN_V3D_FADD, turns, sn_immediate(ONE_HALF));
  struct sn_operand whole = sn_v3d_alu1(s, SN_V3D_FROUND, turns);
  struct sn_operand sine = sn_v3d_alu1(s, SN_V3D_SIN, sn_v3d_alu2(s, SN_V3D_FSUB, turns, whole));
  struct sn_operand sign = sn_v3d_with_bits(s, SN_V3D_SHL, sn_v3d_alu1(s, SN_V3D_FTOIN, whole), 31);
  return sn_v3d_alu2(s, SN_V3D_XOR, sine, sign);
}

static struct sn_operand to_signed(struct sn_v3d_selector *s, struct sn_operand a) {
  struct sn_operand x[2];
  return sn_v3d_is_made_by(s, a, SN_V3D_FROUND, x) ? sn_v3d_alu1(s, SN_V3D_FTOIN, x[0])
                                                   : sn_v3d_alu1(s, SN_V3D_FTOIZ, a);
}

// The operations that are one instruction on the same sources; 0 for the others.
static uint32_t plain_operation(sn_opcode op) {
  switch (op) {
#define PLAIN(from, to)                                                                            \
  case SN_OP_##from:                                                                               \
    return SN_V3D_##to;
    PLAIN(FMIN, FMIN)
    PLAIN(FMAX, FMAX)
    PLAIN(FLOOR, FFLOOR)
    PLAIN(CEIL, FCEIL)
    PLAIN(TRUNC, FTRUNC)
    PLAIN(ROUND_EVEN, FROUND)
    PLAIN(INVERSE_SQRT, RSQRT)
    PLAIN(EXP2, EXP)
    PLAIN(LOG2, LOG)
    PLAIN(CONVERT_F_TO_U, FTOUZ)
#undef PLAIN
  case SN_OP_DPDX:
  case SN_OP_DPDX_FINE:
  case SN_OP_DPDX_COARSE:
    return SN_V3D_FDX;
  case SN_OP_DPDY:
  case SN_OP_DPDY_FINE:
  case SN_OP_DPDY_COARSE:
    return SN_V3D_FDY;
  default:
    return 0;
  }
}

static struct sn_operand select_plain(struct sn_v3d_selector *s, uint32_t op,
                                      const struct sn_operand *x) {
  if (!op)
    return (struct sn_operand){0};
  return sn_v3d_ops[op].num_srcs == 1 ? sn_v3d_alu1(s, op, x[0]) : sn_v3d_alu2(s, op, x[0], x[1]);
}

struct sn_operand sn_v3d_select_float(struct sn_v3d_selector *s, sn_value v,
                                      const struct sn_operand *x) {
  sn_opcode op = sn_op(s->m, v);
  switch (op) {
  case SN_OP_FADD:
  case SN_OP_FSUB:
    return sum(s, x[0], x[1], op == SN_OP_FSUB);
  case SN_OP_FMUL:
    return product(s, v, x[0], x[1]);
  case SN_OP_FMA:
    return sum(s, product(s, v, x[0], x[1]), x[2], false);
  case SN_OP_FDIV: {
    struct sn_operand reciprocal = sn_v3d_alu1(s, SN_V3D_RECIP, x[1]);
    return sn_v3d_is_immediate(x[0], SN_V3D_FLOAT_ONE) ? reciprocal
                                                       : product(s, v, x[0], reciprocal);
  }
  case SN_OP_SQRT: // a product by the source would give a NaN for zero
    return sn_v3d_alu1(s, SN_V3D_RECIP, sn_v3d_alu1(s, SN_V3D_RSQRT, x[0]));
  case SN_OP_FNEGATE:
    return negation(s, x[0]);
  case SN_OP_FABS:
    return absolute(s, x[0]);
  case SN_OP_FSIGN:
    return sign_of(s, x[0]);
  case SN_OP_FCLAMP:
    return sn_v3d_alu2(s, SN_V3D_FMIN, sn_v3d_alu2(s, SN_V3D_FMAX, x[0], x[1]), x[2]);
  case SN_OP_SIN:
  case SN_OP_COS:
    return wave(s, x[0], op == SN_OP_COS);
  case SN_OP_FCONVERT:
    return x[0];
  case SN_OP_CONVERT_F_TO_S:
    return to_signed(s, x[0]);
  default:
    return select_plain(s, plain_operation(op), x);
  }
}
