// Integer, boolean and bit operations on one component.
#include "bench/check/interpreter/scalar.h"
#include "compiler/base/macros.h"
#include "compiler/ir/nodes.h"

static uint64_t highest_bit(uint64_t bits) {
  return bits ? 63 - (uint64_t)__builtin_clzll(bits) : UINT64_MAX;
}

static uint64_t reversed(uint64_t bits, uint32_t width) {
  uint64_t result = 0;
  for (uint32_t i = 0; i < width; i++)
    result = result << 1 | (bits >> i & 1);
  return result;
}

static uint64_t shifted(sn_opcode op, uint64_t bits, uint32_t width, uint64_t count) {
  count &= width - 1;
  if (op == SN_OP_SHIFT_LEFT_LOGICAL)
    return bits << count;
  return op == SN_OP_SHIFT_RIGHT_LOGICAL ? bits >> count
                                         : (uint64_t)signed_bits(bits >> count, width - count);
}

static uint64_t unary_bits(sn_opcode op, uint64_t a, uint32_t width) {
  int64_t number = signed_bits(a, width);
  switch (op) {
  case SN_OP_SNEGATE:
    return -a;
  case SN_OP_NOT:
  case SN_OP_LOGICAL_NOT:
    return ~a;
  case SN_OP_SABS:
    return number < 0 ? -a : a;
  case SN_OP_SSIGN:
    return (number > 0) - (number < 0);
  case SN_OP_SCONVERT:
    return number;
  case SN_OP_BIT_REVERSE:
    return reversed(a, width);
  case SN_OP_BIT_COUNT:
    return __builtin_popcountll(a);
  case SN_OP_FIND_ILSB:
    return highest_bit(a & -a);
  case SN_OP_FIND_UMSB:
    return highest_bit(a);
  case SN_OP_FIND_SMSB:
    return highest_bit(number < 0 ? ~number : number);
  default: // uconvert, convert_ptr_to_u
    return a;
  }
}

// Does the operation break the promise of its `nsw` or `nuw`?
static bool wraps(const struct scalar_op *op, uint64_t a, uint64_t b) {
  int64_t x = signed_bits(a, op->width);
  int64_t y = signed_bits(b, op->width);
  int64_t as_signed = 0;
  uint64_t as_unsigned = 0;
  bool signed_wrap = false;
  bool unsigned_wrap = false;
  if (op->op == SN_OP_IADD) {
    signed_wrap = __builtin_add_overflow(x, y, &as_signed);
    unsigned_wrap = __builtin_add_overflow(a, b, &as_unsigned);
  } else if (op->op == SN_OP_ISUB) {
    signed_wrap = __builtin_sub_overflow(x, y, &as_signed);
    unsigned_wrap = __builtin_sub_overflow(a, b, &as_unsigned);
  } else if (op->op == SN_OP_IMUL) {
    signed_wrap = __builtin_mul_overflow(x, y, &as_signed);
    unsigned_wrap = __builtin_mul_overflow(a, b, &as_unsigned);
  }
  signed_wrap |= signed_bits(as_signed, op->width) != as_signed;
  unsigned_wrap |= as_unsigned > low_bits(op->width);
  return (signed_wrap && op->flags & SN_NO_SIGNED_WRAP) ||
         (unsigned_wrap && op->flags & SN_NO_UNSIGNED_WRAP);
}

// The state of a result that either operand decides alone when it is surely `absorbing`. Without
// this, `a && b` would be poison as an instruction where it was not as a branch.
static uint32_t absorbed_state(const struct cell *in, uint64_t absorbing) {
  bool decided = (in[0].bits == absorbing && cell_is_certain(in[0])) ||
                 (in[1].bits == absorbing && cell_is_certain(in[1]));
  return (cell_taint(in[0]) | cell_taint(in[1])) & (decided ? CELL_RELAXED : CELL_INHERITED);
}

static struct cell clamped(const struct scalar_op *op, const struct cell *in) {
  uint64_t bias = op->op == SN_OP_SCLAMP ? (uint64_t)1 << (op->width - 1) : 0;
  uint64_t x = in[0].bits ^ bias;
  uint64_t low = in[1].bits ^ bias;
  uint64_t high = in[2].bits ^ bias;
  uint32_t state = cell_taint(in[0]) | cell_taint(in[1]) | cell_taint(in[2]);
  return cell_of(SN_MIN(SN_MAX(x, low), high) ^ bias, state | (low > high ? CELL_UNDEFINED : 0));
}

struct cell scalar_integer(const struct scalar_op *op, const struct cell *in) {
  uint64_t mask = low_bits(op->width);
  uint64_t a = in[0].bits;
  if (!op->second_width)
    return cell_of(unary_bits(op->op, a, op->source_width) & mask, cell_taint(in[0]));
  uint64_t b = in[1].bits;
  uint32_t state = cell_taint(in[0]) | cell_taint(in[1]);
  uint32_t wrap =
      op->flags & (SN_NO_SIGNED_WRAP | SN_NO_UNSIGNED_WRAP) && wraps(op, a, b) ? CELL_UNDEFINED : 0;
  switch (op->op) {
  case SN_OP_IADD:
    return cell_of((a + b) & mask, state | wrap);
  case SN_OP_ISUB:
    return cell_of((a - b) & mask, state | wrap);
  case SN_OP_IMUL:
    return cell_of(a * b & mask, absorbed_state(in, 0) | wrap);
  case SN_OP_BITWISE_AND:
  case SN_OP_LOGICAL_AND:
    return cell_of(a & b, absorbed_state(in, 0));
  case SN_OP_BITWISE_OR:
  case SN_OP_LOGICAL_OR:
    return cell_of(a | b, absorbed_state(in, mask));
  case SN_OP_BITWISE_XOR:
    return cell_of(a ^ b, state);
  case SN_OP_UMIN:
    return cell_of(SN_MIN(a, b), state);
  case SN_OP_UMAX:
    return cell_of(SN_MAX(a, b), state);
  case SN_OP_SMIN:
    return cell_of(signed_bits(a, op->width) < signed_bits(b, op->width) ? a : b, state);
  case SN_OP_SMAX:
    return cell_of(signed_bits(a, op->width) > signed_bits(b, op->width) ? a : b, state);
  case SN_OP_UCLAMP:
  case SN_OP_SCLAMP:
    return clamped(op, in);
  default:
    return cell_of(shifted(op->op, a, op->width, b) & mask,
                   state | (b >= op->width ? CELL_UNDEFINED : 0));
  }
}

// The caller reports a zero divisor and the one signed overflow; here they give poison.
struct cell scalar_integer_division(const struct scalar_op *op, const struct cell *in) {
  uint32_t state = cell_taint(in[0]) | cell_taint(in[1]);
  if (!in[1].bits)
    return UNDEFINED_CELL;
  if (op->op == SN_OP_UDIV || op->op == SN_OP_UMOD)
    return cell_of(op->op == SN_OP_UDIV ? in[0].bits / in[1].bits : in[0].bits % in[1].bits, state);
  int64_t a = signed_bits(in[0].bits, op->width);
  int64_t b = signed_bits(in[1].bits, op->width);
  if (b == -1 && in[0].bits == (uint64_t)1 << (op->width - 1))
    return UNDEFINED_CELL;
  int64_t result = op->op == SN_OP_SDIV ? a / b : a % b;
  if (op->op == SN_OP_SMOD && result && (result < 0) != (b < 0))
    result += b;
  return cell_of(result & low_bits(op->width), state);
}

static bool compare_integers(sn_opcode op, uint64_t a, uint64_t b, uint32_t width) {
  switch (op) {
  case SN_OP_IEQUAL:
  case SN_OP_LOGICAL_EQUAL:
  case SN_OP_PTR_EQUAL:
    return a == b;
  case SN_OP_ULESS_THAN:
    return a < b;
  case SN_OP_ULESS_THAN_EQUAL:
    return a <= b;
  case SN_OP_UGREATER_THAN:
    return a > b;
  case SN_OP_UGREATER_THAN_EQUAL:
    return a >= b;
  case SN_OP_SLESS_THAN:
    return signed_bits(a, width) < signed_bits(b, width);
  case SN_OP_SLESS_THAN_EQUAL:
    return signed_bits(a, width) <= signed_bits(b, width);
  case SN_OP_SGREATER_THAN:
    return signed_bits(a, width) > signed_bits(b, width);
  case SN_OP_SGREATER_THAN_EQUAL:
    return signed_bits(a, width) >= signed_bits(b, width);
  default:
    return a != b;
  }
}

struct cell scalar_integer_comparison(const struct scalar_op *op, const struct cell *in) {
  return cell_of(compare_integers(op->op, in[0].bits, in[1].bits, op->source_width),
                 cell_taint(in[0]) | cell_taint(in[1]));
}

struct cell scalar_bit_field(const struct scalar_op *op, const struct cell *in) {
  const struct cell *field = in + (op->op == SN_OP_BIT_FIELD_INSERT ? 2 : 1);
  uint64_t offset = field[0].bits;
  uint64_t count = field[1].bits;
  if (offset > op->width || count > op->width - offset)
    return UNDEFINED_CELL;
  uint32_t state =
      cell_taint(in[0]) | cell_taint(in[1]) | cell_taint(field[0]) | cell_taint(field[1]);
  if (!count)
    return cell_of(op->op == SN_OP_BIT_FIELD_INSERT ? in[0].bits : 0, state);
  uint64_t mask = low_bits(count) << offset;
  if (op->op == SN_OP_BIT_FIELD_INSERT)
    return cell_of((in[0].bits & ~mask) | (in[1].bits << offset & mask), state);
  uint64_t bits = (in[0].bits & mask) >> offset;
  if (op->op == SN_OP_BIT_FIELD_SEXTRACT)
    bits = signed_bits(bits, count) & low_bits(op->width);
  return cell_of(bits, state);
}

struct cell scalar_select(const struct scalar_op *op, const struct cell *in) {
  (void)op;
  bool either_will_do =
      in[1].bits == in[2].bits && cell_is_certain(in[1]) && cell_is_certain(in[2]);
  return cell_tainted(in[in[0].bits ? 1 : 2], either_will_do ? 0 : cell_taint(in[0]));
}
