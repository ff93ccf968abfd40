// Selects integer arithmetic, in 32 bits.
#include "compiler/v3d/select_alu.h"

enum { SMALL_FACTOR_BITS = 23 }; // what smul24 takes as positive
enum { WIDTH_SEARCH = 6 };       // instructions

struct sn_operand sn_v3d_compute(struct sn_v3d_selector *s, uint32_t op, struct sn_operand a,
                                 struct sn_operand b) {
  struct sn_operand known = sn_v3d_fold(op, a, b);
  return known.components ? known : sn_v3d_alu2(s, op, a, b);
}

struct sn_operand sn_v3d_add(struct sn_v3d_selector *s, struct sn_operand a, struct sn_operand b) {
  return sn_v3d_compute(s, SN_V3D_ADD, a, b);
}

// ---- Ranges ----

// A bound on the bits below the leading zeros. Each instruction that it looks at costs one of the
// budget, which so limits the recursion.
static uint32_t width_within(struct sn_v3d_selector *s, struct sn_operand a, uint32_t *budget) {
  if (a.kind == SN_OPERAND_IMMEDIATE)
    return a.value ? 32 - __builtin_clz(a.value) : 0;
  const struct sn_minstr *maker = *budget ? sn_v3d_maker(s, a) : NULL;
  if (!maker || maker->num_srcs != 2 || sn_v3d_condition_srcs(maker))
    return 32;
  --*budget;
  const struct sn_operand *x = sn_srcs(s->p, maker);
  uint32_t count = x[1].kind == SN_OPERAND_IMMEDIATE ? x[1].value % 32 : 0;
  uint32_t second = width_within(s, x[1], budget);
  uint32_t first = width_within(s, x[0], budget);
  switch (maker->op) {
  case SN_V3D_AND:
  case SN_V3D_UMIN:
    return SN_MIN(first, second);
  case SN_V3D_OR:
  case SN_V3D_XOR:
    return SN_MAX(first, second);
  case SN_V3D_ADD:
    return SN_MIN(SN_MAX(first, second) + 1, 32);
  case SN_V3D_SHR:
    return first - SN_MIN(first, count);
  case SN_V3D_SHL:
    return count ? SN_MIN(first + count, 32) : 32;
  case SN_V3D_SMUL24:
    return SN_MAX(first, second) <= SMALL_FACTOR_BITS ? SN_MIN(first + second, 32) : 32;
  case SN_V3D_VFPACK:
    return second ? 32 : 16;
  default:
    return 32;
  }
}

static uint32_t width_of(struct sn_v3d_selector *s, struct sn_operand a) {
  uint32_t budget = WIDTH_SEARCH;
  return width_within(s, a, &budget);
}

struct sn_operand sn_v3d_low_bits(struct sn_v3d_selector *s, struct sn_operand a, uint32_t bits) {
  return width_of(s, a) <= bits ? a : sn_v3d_with_bits(s, SN_V3D_AND, a, (1U << bits) - 1);
}

struct sn_operand sn_v3d_sign_extend(struct sn_v3d_selector *s, struct sn_operand a,
                                     uint32_t bits) {
  struct sn_operand masked[2];
  if (sn_v3d_is_made_by(s, a, SN_V3D_AND, masked) &&
      sn_v3d_is_immediate(masked[1], (1U << bits) - 1))
    a = masked[0];
  return sn_v3d_with_bits(s, SN_V3D_ASR, sn_v3d_with_bits(s, SN_V3D_SHL, a, 32 - bits), 32 - bits);
}

// ---- Operations ----

// A full product takes the multiplier twice. umul24 by itself would add what it finds in the top
// half, which a thread switch leaves undefined.
struct sn_operand sn_v3d_multiply(struct sn_v3d_selector *s, struct sn_operand a,
                                  struct sn_operand b) {
  struct sn_operand known = sn_v3d_fold(SN_V3D_IMUL, a, b);
  if (known.components)
    return known;
  if (a.kind == SN_OPERAND_IMMEDIATE)
    return sn_v3d_multiply(s, b, a);
  if (b.kind == SN_OPERAND_IMMEDIATE && __builtin_popcount(b.value) == 1)
    return sn_v3d_with_bits(s, SN_V3D_SHL, a, __builtin_ctz(b.value));
  bool is_short = width_of(s, b) <= SMALL_FACTOR_BITS && width_of(s, a) <= SMALL_FACTOR_BITS;
  return sn_v3d_alu2(s, is_short ? SN_V3D_SMUL24 : SN_V3D_IMUL, a, b);
}

// The groups of `bits` bits that lie above those of the mask, moved down onto them.
static struct sn_operand upper_groups(struct sn_v3d_selector *s, struct sn_operand a, uint32_t bits,
                                      uint32_t mask) {
  return sn_v3d_with_bits(s, SN_V3D_AND, sn_v3d_with_bits(s, SN_V3D_SHR, a, bits), mask);
}

// Sums of 2, 4 and 8 bits, and a product that adds the four bytes up in the highest.
static struct sn_operand count_bits(struct sn_v3d_selector *s, struct sn_operand a) {
  a = sn_v3d_compute(s, SN_V3D_SUB, a, upper_groups(s, a, 1, 0x55555555));
  struct sn_operand lower = sn_v3d_with_bits(s, SN_V3D_AND, a, 0x33333333);
  a = sn_v3d_add(s, lower, upper_groups(s, a, 2, 0x33333333));
  a = sn_v3d_add(s, a, sn_v3d_with_bits(s, SN_V3D_SHR, a, 4));
  a = sn_v3d_with_bits(s, SN_V3D_AND, a, 0x0f0f0f0f);
  return sn_v3d_with_bits(s, SN_V3D_SHR, sn_v3d_with_bits(s, SN_V3D_IMUL, a, 0x01010101), 24);
}

// Exchanges neighbouring groups of 1, 2, 4, 8 and 16 bits.
static struct sn_operand reverse_bits(struct sn_v3d_selector *s, struct sn_operand a) {
  for (uint32_t bits = 1; bits < 16; bits *= 2) {
    uint32_t mask = UINT32_MAX / ((1U << bits) + 1);
    struct sn_operand lower = sn_v3d_with_bits(s, SN_V3D_AND, a, mask);
    lower = sn_v3d_with_bits(s, SN_V3D_SHL, lower, bits);
    a = sn_v3d_compute(s, SN_V3D_OR, lower, upper_groups(s, a, bits, mask));
  }
  return sn_v3d_with_bits(s, SN_V3D_ROR, a, 16);
}

// clz gives 32 for zero, so this gives -1.
static struct sn_operand highest_bit(struct sn_v3d_selector *s, struct sn_operand a) {
  return sn_v3d_alu2(s, SN_V3D_SUB, sn_immediate(31), sn_v3d_alu1(s, SN_V3D_CLZ, a));
}

// Whether `word` is a float rounded to the lower half and then moved up by `shift`.
static bool is_packed_float(struct sn_v3d_selector *s, struct sn_operand word, uint32_t shift,
                            struct sn_operand *number) {
  struct sn_operand x[2] = {word};
  if ((shift && !(sn_v3d_is_made_by(s, word, SN_V3D_SHL, x) && sn_v3d_is_immediate(x[1], shift))) ||
      !sn_v3d_is_made_by(s, x[0], SN_V3D_VFPACK, x) || !sn_v3d_is_immediate(x[1], 0))
    return false;
  *number = x[0];
  return true;
}

struct sn_operand sn_v3d_merge_bits(struct sn_v3d_selector *s, struct sn_operand a,
                                    struct sn_operand b) {
  struct sn_operand low;
  struct sn_operand high;
  if ((is_packed_float(s, a, 0, &low) && is_packed_float(s, b, 16, &high)) ||
      (is_packed_float(s, b, 0, &low) && is_packed_float(s, a, 16, &high)))
    return sn_v3d_alu2(s, SN_V3D_VFPACK, low, high);
  return sn_v3d_compute(s, SN_V3D_OR, a, b);
}

// The operations that are one instruction on the same two sources; 0 for the others.
static uint32_t plain_operation(sn_opcode op) {
  switch (op) {
#define PLAIN(from, to)                                                                            \
  case SN_OP_##from:                                                                               \
    return SN_V3D_##to;
    PLAIN(IADD, ADD)
    PLAIN(ISUB, SUB)
    PLAIN(SMIN, MIN)
    PLAIN(SMAX, MAX)
    PLAIN(UMIN, UMIN)
    PLAIN(UMAX, UMAX)
    PLAIN(BITWISE_AND, AND)
    PLAIN(BITWISE_XOR, XOR)
    PLAIN(SHIFT_LEFT_LOGICAL, SHL)
    PLAIN(SHIFT_RIGHT_LOGICAL, SHR)
    PLAIN(SHIFT_RIGHT_ARITHMETIC, ASR)
#undef PLAIN
  default:
    return 0;
  }
}

struct sn_operand sn_v3d_select_integer(struct sn_v3d_selector *s, sn_value v,
                                        const struct sn_operand *x) {
  sn_opcode op = sn_op(s->m, v);
  switch (op) {
  case SN_OP_UCONVERT:
  case SN_OP_SCONVERT:
    return x[0];
  case SN_OP_CONVERT_U_TO_F:
  case SN_OP_CONVERT_S_TO_F:
    return sn_v3d_alu1(s, op == SN_OP_CONVERT_U_TO_F ? SN_V3D_UTOF : SN_V3D_ITOF, x[0]);
  case SN_OP_IMUL:
    return sn_v3d_multiply(s, x[0], x[1]);
  case SN_OP_BITWISE_OR:
    return sn_v3d_merge_bits(s, x[0], x[1]);
  case SN_OP_NOT:
    return sn_v3d_alu1(s, SN_V3D_NOT, x[0]);
  case SN_OP_SNEGATE:
    return sn_v3d_alu1(s, SN_V3D_NEG, x[0]);
  case SN_OP_SABS: // either ALU can subtract
    return sn_v3d_alu2(s, SN_V3D_MAX, x[0], sn_v3d_alu2(s, SN_V3D_SUB, sn_immediate(0), x[0]));
  case SN_OP_BIT_COUNT:
    return count_bits(s, x[0]);
  case SN_OP_BIT_REVERSE:
    return sn_v3d_with_bits(s, SN_V3D_SHR, reverse_bits(s, x[0]),
                            32 - sn_shape_bits(sn_shape_of(s->m, v)));
  case SN_OP_FIND_UMSB:
    return highest_bit(s, x[0]);
  case SN_OP_FIND_SMSB:
    return highest_bit(
        s, sn_v3d_compute(s, SN_V3D_XOR, x[0], sn_v3d_with_bits(s, SN_V3D_ASR, x[0], 31)));
  default:
    return plain_operation(op) ? sn_v3d_compute(s, plain_operation(op), x[0], x[1])
                               : (struct sn_operand){0};
  }
}
