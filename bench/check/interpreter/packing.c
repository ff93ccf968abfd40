// Operations that regroup bits: casts, packed words, and integer results wider than their sources.
#include "bench/check/interpreter/packing.h"

#include <math.h>

#include "bench/check/interpreter/operations.h"

void lane_bitcast(const struct step *step, uint32_t lane, struct cell *out) {
  uint32_t from = step->op.source_width;
  uint32_t to = step->op.width;
  for (uint32_t i = 0; i < step->count; i++) {
    struct cell first = step_in(step, 0, lane, i * to / from);
    if (from == to && step->in[0].type->scalar != SN_SHAPE_POINTER) {
      out[i] = first;
      continue;
    }
    out[i] = cell_of(first.bits >> i * to % from & low_bits(to), cell_taint(first));
    for (uint32_t part = 1; part < to / from; part++) {
      struct cell next = step_in(step, 0, lane, i * to / from + part);
      out[i].bits |= next.bits << part * from;
      out[i].state |= cell_taint(next);
    }
  }
}

// ---- Normalised integers and halves ----

static const struct float_mode single = {.bits = 32};
static const struct float_mode half = {.bits = 16};

struct real normalised_to_real(uint64_t bits, uint32_t width, bool is_signed) {
  double steps = (double)low_bits(width - is_signed);
  double value = fmax((is_signed ? (double)signed_bits(bits, width) : (double)bits) / steps, -1);
  return real_within(single, real_exactly(value), value == 0 || fabs(value) == 1 ? 0 : 2);
}

struct real real_to_steps(struct real x, uint32_t width, bool is_signed) {
  x = real_min(single, real_max(single, x, real_exactly(is_signed ? -1 : 0)), real_exactly(1));
  return real_multiply(single, x, real_exactly((double)low_bits(width - is_signed)));
}

static struct cell pack_normalised(struct real x, uint32_t width, bool is_signed) {
  struct real steps = real_to_steps(x, width, is_signed);
  steps.state |= fabs(steps.value - trunc(steps.value)) == 0.5 ? CELL_DOUBTFUL : 0;
  steps = real_stepped(single, steps, rint);
  return cell_of((int64_t)steps.value & low_bits(width), steps.state & CELL_INHERITED);
}

void lane_pack(const struct step *step, uint32_t lane, struct cell *out) {
  sn_opcode op = step->op.op;
  uint32_t width = 32 / step->in[0].count;
  *out = cell_of(0, 0);
  for (uint32_t i = 0; i < step->in[0].count; i++) {
    struct cell source = step_in(step, 0, lane, i);
    struct real x = real_from_cell(step->op.from, source);
    struct cell part;
    if (op == SN_OP_PACK_HALF2X16) {
      part = real_to_cell(half, real_rounded(half, x));
      if (x.value == 0 && cell_is_certain(source))
        part.state = source.state;
    } else {
      part = pack_normalised(x, width, op == SN_OP_PACK_SNORM4X8 || op == SN_OP_PACK_SNORM2X16);
    }
    out->bits |= part.bits << i * width;
    out->state |= cell_taint(part);
  }
}

void lane_unpack(const struct step *step, uint32_t lane, struct cell *out) {
  sn_opcode op = step->op.op;
  uint32_t width = 32 / step->count;
  bool is_signed = op == SN_OP_UNPACK_SNORM4X8 || op == SN_OP_UNPACK_SNORM2X16;
  struct cell word = step_in(step, 0, lane, 0);
  for (uint32_t i = 0; i < step->count; i++) {
    uint64_t bits = word.bits >> i * width & low_bits(width);
    struct real x = op == SN_OP_UNPACK_HALF2X16
                        ? real_rounded(step->op.to, real_from_cell(half, cell_of(bits, 0)))
                        : normalised_to_real(bits, width, is_signed);
    out[i] = cell_tainted(real_to_cell(step->op.to, x), cell_taint(word));
  }
}

// ---- Wide integers ----

// A 128-bit two's-complement number.
struct wide {
  uint64_t low, high;
};

static struct wide widened(uint64_t bits, uint32_t width, bool is_signed) {
  int64_t number = signed_bits(bits, width);
  return is_signed ? (struct wide){number, number < 0 ? UINT64_MAX : 0} : (struct wide){bits, 0};
}

static struct wide wide_sum(struct wide a, struct wide b) {
  return (struct wide){a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
}

static struct wide wide_product(struct wide a, struct wide b) {
  uint64_t a0 = (uint32_t)a.low, a1 = a.low >> 32;
  uint64_t b0 = (uint32_t)b.low, b1 = b.low >> 32;
  uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
  uint64_t carry = (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
  return (struct wide){a.low * b.low, a1 * b1 + carry + a.low * b.high + a.high * b.low};
}

void lane_extended(const struct step *step, uint32_t lane, struct cell *out) {
  sn_opcode op = step->op.op;
  uint32_t width = step->op.width;
  uint32_t count = step->count / 2;
  for (uint32_t i = 0; i < count; i++) {
    struct cell a = step_in(step, 0, lane, i);
    struct cell b = step_in(step, 1, lane, i);
    struct wide x = widened(a.bits, width, op == SN_OP_SMUL_EXTENDED);
    struct wide y = widened(b.bits, width, op == SN_OP_SMUL_EXTENDED);
    struct wide result = op == SN_OP_IADD_CARRY ? wide_sum(x, y) : wide_product(x, y);
    if (width < 64)
      result.high = result.low >> width;
    if (op == SN_OP_ISUB_BORROW)
      result = (struct wide){a.bits - b.bits, a.bits < b.bits};
    out[i] = cell_of(result.low & low_bits(width), cell_taint(a) | cell_taint(b));
    out[count + i] = cell_of(result.high & low_bits(width), out[i].state);
  }
}

static uint64_t saturated(struct wide x, uint32_t width, bool is_signed) {
  struct wide kept = widened(x.low & low_bits(width), width, is_signed);
  if (kept.low == x.low && kept.high == x.high)
    return x.low;
  uint64_t greatest = low_bits(width - is_signed);
  return is_signed && x.high >> 63 ? ~greatest : greatest;
}

// A scalar source holds four bytes.
static struct wide dot_factor(const struct step *step, uint32_t source, uint32_t lane, uint32_t i,
                              bool is_signed, uint32_t *state) {
  bool packed = step->in[source].count == 1;
  struct cell cell = step_in(step, source, lane, packed ? 0 : i);
  *state |= cell_taint(cell);
  return packed ? widened(cell.bits >> 8 * i & 0xff, 8, is_signed)
                : widened(cell.bits, step->op.source_width, is_signed);
}

void lane_integer_dot(const struct step *step, uint32_t lane, struct cell *out) {
  sn_opcode op = step->op.op;
  uint32_t width = step->op.width;
  bool is_signed = op != SN_OP_UDOT && op != SN_OP_UDOT_ACC_SAT;
  bool second_signed = op == SN_OP_SDOT || op == SN_OP_SDOT_ACC_SAT;
  struct wide sum = {0};
  uint32_t state = 0;
  for (uint32_t i = 0; i < (step->in[0].count == 1 ? 4 : step->in[0].count); i++) {
    struct wide a = dot_factor(step, 0, lane, i, is_signed, &state);
    sum = wide_sum(sum, wide_product(a, dot_factor(step, 1, lane, i, second_signed, &state)));
  }
  if (step->num_in > 2) { // only the last addition saturates; an earlier overflow is undefined
    struct cell addend = step_in(step, 2, lane, 0);
    state |=
        cell_taint(addend) | (saturated(sum, width, is_signed) != sum.low ? CELL_UNDEFINED : 0);
    sum.low = saturated(wide_sum(sum, widened(addend.bits, width, is_signed)), width, is_signed);
  }
  *out = cell_of(sum.low & low_bits(width), state);
}
