// Selects the scalar arithmetic that lowering leaves.
#include "compiler/a6xx/select.h"

// The operations that are one instruction on the same sources; 0 for the others.
static uint32_t plain_operation(sn_opcode op, bool half) {
  switch (op) {
#define PLAIN(from, to)                                                                            \
  case SN_OP_##from:                                                                               \
    return (to);
    PLAIN(FADD, SN_A6XX_ADD_F)
    PLAIN(FMUL, SN_A6XX_MUL_F)
    PLAIN(FMA, half ? SN_A6XX_MAD_F16 : SN_A6XX_MAD_F32)
    PLAIN(FMIN, SN_A6XX_MIN_F)
    PLAIN(FMAX, SN_A6XX_MAX_F)
    PLAIN(FSIGN, SN_A6XX_SIGN_F)
    PLAIN(FLOOR, SN_A6XX_FLOOR_F)
    PLAIN(CEIL, SN_A6XX_CEIL_F)
    PLAIN(TRUNC, SN_A6XX_TRUNC_F)
    PLAIN(ROUND_EVEN, SN_A6XX_RNDNE_F)
    PLAIN(INVERSE_SQRT, half ? SN_A6XX_HRSQ : SN_A6XX_RSQ)
    PLAIN(EXP2, half ? SN_A6XX_HEXP2 : SN_A6XX_EXP2)
    PLAIN(LOG2, half ? SN_A6XX_HLOG2 : SN_A6XX_LOG2)
    PLAIN(SQRT, SN_A6XX_SQRT)
    PLAIN(SIN, SN_A6XX_SIN)
    PLAIN(COS, SN_A6XX_COS)
    PLAIN(IADD, SN_A6XX_ADD_U)
    PLAIN(ISUB, SN_A6XX_SUB_U)
    PLAIN(SMIN, SN_A6XX_MIN_S)
    PLAIN(SMAX, SN_A6XX_MAX_S)
    PLAIN(UMIN, SN_A6XX_MIN_U)
    PLAIN(UMAX, SN_A6XX_MAX_U)
    PLAIN(BITWISE_AND, SN_A6XX_AND_B)
    PLAIN(BITWISE_OR, SN_A6XX_OR_B)
    PLAIN(BITWISE_XOR, SN_A6XX_XOR_B)
    PLAIN(NOT, SN_A6XX_NOT_B)
    PLAIN(LOGICAL_AND, SN_A6XX_AND_B)
    PLAIN(LOGICAL_OR, SN_A6XX_OR_B)
    PLAIN(LOGICAL_NOT_EQUAL, SN_A6XX_XOR_B)
    PLAIN(BIT_REVERSE, half ? 0 : SN_A6XX_BFREV_B)
#undef PLAIN
  default:
    return 0;
  }
}

struct comparison {
  uint32_t op; // 0: the operation is no comparison that the hardware has
  enum sn_a6xx_condition condition;
};

static struct comparison comparison_of(sn_opcode op) {
  switch (op) {
#define COMPARE(from, kind, condition)                                                             \
  case SN_OP_##from:                                                                               \
    return (struct comparison){SN_A6XX_CMPS_##kind, SN_A6XX_##condition};
    COMPARE(FORD_EQUAL, F, EQ)
    COMPARE(FUNORD_NOT_EQUAL, F, NE)
    COMPARE(FORD_LESS_THAN, F, LT)
    COMPARE(FORD_LESS_THAN_EQUAL, F, LE)
    COMPARE(FORD_GREATER_THAN, F, GT)
    COMPARE(FORD_GREATER_THAN_EQUAL, F, GE)
    COMPARE(LOGICAL_EQUAL, S, EQ)
    COMPARE(IEQUAL, S, EQ)
    COMPARE(INOT_EQUAL, S, NE)
    COMPARE(SLESS_THAN, S, LT)
    COMPARE(SLESS_THAN_EQUAL, S, LE)
    COMPARE(SGREATER_THAN, S, GT)
    COMPARE(SGREATER_THAN_EQUAL, S, GE)
    COMPARE(ULESS_THAN, U, LT)
    COMPARE(ULESS_THAN_EQUAL, U, LE)
    COMPARE(UGREATER_THAN, U, GT)
    COMPARE(UGREATER_THAN_EQUAL, U, GE)
#undef COMPARE
  default:
    return (struct comparison){0};
  }
}

static struct sn_operand with_flag(struct sn_operand operand, uint32_t flag) {
  operand.flags |= flag;
  return operand;
}

static bool is_immediate(struct sn_operand operand, uint32_t bits) {
  return operand.kind == SN_OPERAND_IMMEDIATE && operand.value == bits;
}

static bool is_float_one(struct sn_operand operand) {
  return is_immediate(operand, sn_is_half(operand) ? 0x3c00 : 0x3f800000);
}

static struct sn_minstr *last_instr(struct sn_selector *s) {
  return &s->p->instrs.items[s->p->instrs.count - 1];
}

// `full` is one of the three 32-bit types, each of which follows its 16-bit one.
static enum sn_a6xx_type sized(enum sn_a6xx_type full, bool half) {
  return full - half;
}

static struct sn_operand convert(struct sn_selector *s, sn_value v, struct sn_operand a,
                                 enum sn_a6xx_type from, enum sn_a6xx_type to) {
  from = sized(from, sn_is_half(a));
  to = sized(to, sn_takes_half(s, v));
  struct sn_operand result = sn_convert(s, a, from, to);
  // Only the default, towards zero, folds into the instruction before; relaxed values can bear it.
  bool narrows = from == SN_A6XX_F32 && to == SN_A6XX_F16 && !(sn_flags(s->m, v) & SN_RELAXED);
  if (narrows || (from > SN_A6XX_F32 && to <= SN_A6XX_F32))
    sn_a6xx_set_field(last_instr(s), SN_A6XX_FIELD_ROUNDING, SN_A6XX_TO_EVEN);
  return result;
}

static struct sn_operand resize(struct sn_selector *s, struct sn_operand a, bool half) {
  if (a.kind == SN_OPERAND_IMMEDIATE)
    return sn_make_operand(SN_OPERAND_IMMEDIATE, half ? a.value & UINT16_MAX : a.value, half);
  return sn_convert(s, a, sized(SN_A6XX_U32, sn_is_half(a)), sized(SN_A6XX_U32, half));
}

static struct sn_operand shift(struct sn_selector *s, uint32_t op, const struct sn_operand *x) {
  return sn_alu2(s, op, x[0], resize(s, x[1], sn_is_half(x[0])));
}

// cbits.b counts only the low half of a full register.
static struct sn_operand count_bits(struct sn_selector *s, struct sn_operand a) {
  struct sn_operand low = sn_alu1(s, SN_A6XX_CBITS_B, resize(s, a, true));
  if (sn_is_half(a))
    return low;
  struct sn_operand high = resize(s, sn_alu2(s, SN_A6XX_SHR_B, a, sn_immediate(16)), true);
  return sn_alu2(s, SN_A6XX_ADD_U, low, sn_alu1(s, SN_A6XX_CBITS_B, high));
}

// clz gives -1 where there is no such bit, which is also the answer then.
static struct sn_operand find_highest_bit(struct sn_selector *s, uint32_t op, struct sn_operand a) {
  struct sn_operand zeros = sn_alu1(s, op, a);
  struct sn_operand found = sn_compare(s, SN_A6XX_CMPS_S, SN_A6XX_GE, zeros, sn_immediate(0));
  return sn_choose(s, found, sn_alu2(s, SN_A6XX_SUB_U, sn_immediate(31), zeros), zeros);
}

static struct sn_operand choose(struct sn_selector *s, sn_value v, struct sn_operand condition,
                                struct sn_operand yes, struct sn_operand no) {
  bool is_float = sn_shape_is_float(sn_shape_of(s->m, v));
  if (is_immediate(no, 0) && (is_float ? is_float_one(yes) : is_immediate(yes, 1)))
    return sn_convert(s, condition, SN_A6XX_U16,
                      sized(is_float ? SN_A6XX_F32 : SN_A6XX_U32, sn_is_half(yes)));
  return sn_choose(s, condition, yes, no);
}

static struct sn_operand saturate(struct sn_selector *s, struct sn_operand a) {
  struct sn_operand result = sn_alu2(s, SN_A6XX_MAX_F, a, a);
  last_instr(s)->flags |= SN_A6XX_SAT;
  return result;
}

// An operand with no components if the operation is not one of these.
static struct sn_operand select_special(struct sn_selector *s, sn_value v,
                                        const struct sn_operand *x) {
  const struct sn_operand none = {0};
  switch (sn_op(s->m, v)) {
  case SN_OP_FSUB:
    return sn_alu2(s, SN_A6XX_ADD_F, x[0], with_flag(x[1], SN_NEGATE));
  case SN_OP_FNEGATE:
    return sn_alu1(s, SN_A6XX_ABSNEG_F, with_flag(x[0], SN_NEGATE));
  case SN_OP_FABS:
    return sn_alu1(s, SN_A6XX_ABSNEG_F, with_flag(x[0], SN_ABSOLUTE));
  case SN_OP_SNEGATE:
    return sn_alu1(s, SN_A6XX_ABSNEG_S, with_flag(x[0], SN_NEGATE));
  case SN_OP_SABS:
    return sn_alu1(s, SN_A6XX_ABSNEG_S, with_flag(x[0], SN_ABSOLUTE));
  case SN_OP_FDIV:
    return is_float_one(x[0]) ? sn_alu1(s, SN_A6XX_RCP, x[1])
                              : sn_alu2(s, SN_A6XX_MUL_F, x[0], sn_alu1(s, SN_A6XX_RCP, x[1]));
  case SN_OP_FCLAMP:
    return is_immediate(x[1], 0) && is_float_one(x[2])
               ? saturate(s, x[0])
               : sn_alu2(s, SN_A6XX_MIN_F, sn_alu2(s, SN_A6XX_MAX_F, x[0], x[1]), x[2]);
  case SN_OP_IMUL:
    return sn_multiply(s, x[0], x[1]);
  case SN_OP_SHIFT_LEFT_LOGICAL:
    return shift(s, SN_A6XX_SHL_B, x);
  case SN_OP_SHIFT_RIGHT_LOGICAL:
    return shift(s, SN_A6XX_SHR_B, x);
  case SN_OP_SHIFT_RIGHT_ARITHMETIC:
    return shift(s, SN_A6XX_ASHR_B, x);
  case SN_OP_LOGICAL_NOT:
    return sn_compare(s, SN_A6XX_CMPS_S, SN_A6XX_EQ, x[0], sn_immediate(0));
  case SN_OP_BIT_COUNT:
    return resize(s, count_bits(s, x[0]), sn_takes_half(s, v));
  case SN_OP_FIND_UMSB:
    return sn_is_half(x[0]) ? none : find_highest_bit(s, SN_A6XX_CLZ_B, x[0]);
  case SN_OP_FIND_SMSB:
    return sn_is_half(x[0]) ? none : find_highest_bit(s, SN_A6XX_CLZ_S, x[0]);
  case SN_OP_FCONVERT:
    return convert(s, v, x[0], SN_A6XX_F32, SN_A6XX_F32);
  case SN_OP_UCONVERT:
    return convert(s, v, x[0], SN_A6XX_U32, SN_A6XX_U32);
  case SN_OP_SCONVERT:
    return convert(s, v, x[0], SN_A6XX_S32, SN_A6XX_S32);
  case SN_OP_CONVERT_F_TO_U:
    return convert(s, v, x[0], SN_A6XX_F32, SN_A6XX_U32);
  case SN_OP_CONVERT_F_TO_S:
    return convert(s, v, x[0], SN_A6XX_F32, SN_A6XX_S32);
  case SN_OP_CONVERT_U_TO_F:
    return convert(s, v, x[0], SN_A6XX_U32, SN_A6XX_F32);
  case SN_OP_CONVERT_S_TO_F:
    return convert(s, v, x[0], SN_A6XX_S32, SN_A6XX_F32);
  default:
    return none;
  }
}

static bool select_scalar(struct sn_selector *s, sn_value v) {
  const struct sn_module *m = s->m;
  struct sn_operand x[3] = {0};
  uint32_t count = sn_num_srcs(m, v);
  if (!sn_is(m, v, SN_LANEWISE) || sn_components(m, v) != 1 || count == 0 || count > SN_COUNT(x))
    return false;
  for (uint32_t i = 0; i < count; i++)
    x[i] = sn_get_src(s, v, i);
  uint32_t op = plain_operation(sn_op(m, v), sn_takes_half(s, v));
  struct comparison comparison = comparison_of(sn_op(m, v));
  struct sn_operand result = comparison.op
                                 ? sn_compare(s, comparison.op, comparison.condition, x[0], x[1])
                             : !op        ? select_special(s, v, x)
                             : count == 1 ? sn_alu1(s, op, x[0])
                             : count == 2 ? sn_alu2(s, op, x[0], x[1])
                                          : sn_alu3(s, op, x[0], x[1], x[2]);
  sn_define(s, v, 0, result);
  return result.components;
}

// Component `i` of a bitcast, which may regroup halves and words.
static struct sn_operand cast_part(struct sn_selector *s, sn_ref from, bool half, uint32_t i) {
  if (sn_takes_half(s, from.value) == half)
    return sn_get(s, from, i);
  if (half) {
    struct sn_operand word = sn_get(s, from, i / 2);
    return resize(s, i % 2 ? sn_alu2(s, SN_A6XX_SHR_B, word, sn_immediate(16)) : word, true);
  }
  struct sn_operand high = resize(s, sn_get(s, from, 2 * i + 1), false);
  high = sn_alu2(s, SN_A6XX_SHL_B, high, sn_immediate(16));
  return sn_alu2(s, SN_A6XX_OR_B, high, resize(s, sn_get(s, from, 2 * i), false));
}

static struct sn_operand select_part(struct sn_selector *s, sn_value v, uint32_t i) {
  const struct sn_module *m = s->m;
  sn_ref first = sn_src(m, v, 0);
  if (sn_op(m, v) == SN_OP_VEC)
    return sn_get_src(s, v, i);
  if (sn_op(m, v) != SN_OP_SELECT)
    return cast_part(s, first, sn_takes_half(s, v), i);
  return choose(s, v, sn_get(s, first, sn_ref_components(m, first) > 1 ? i : 0),
                sn_get(s, sn_src(m, v, 1), i), sn_get(s, sn_src(m, v, 2), i));
}

static bool is_logical_pointer(const struct sn_module *m, sn_value v) {
  return sn_is_pointer(m, v) &&
         sn_storage_class(m, sn_type_of(m, v)) != SN_StorageClassPhysicalStorageBuffer;
}

bool sn_select_alu(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  if (op != SN_OP_MOV && op != SN_OP_VEC && op != SN_OP_BITCAST && op != SN_OP_SELECT)
    return select_scalar(s, v);
  if (!sn_num_parts(s, v) || is_logical_pointer(s->m, v))
    return false;
  for (uint32_t i = 0; i < sn_num_parts(s, v); i++)
    sn_define(s, v, i, select_part(s, v, i));
  return true;
}
