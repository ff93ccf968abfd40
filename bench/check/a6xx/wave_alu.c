// Runs categories 1 to 4. A repeated instruction is a run of single ones, a cycle each.
//
// Floats are computed as doubles and rounded once to their width, which is exact for sums, products
// and roots. The special functions are libm's, so more precise than the hardware's.
#include "bench/check/a6xx/wave_numbers.h"
#include "bench/check/a6xx/wave_state.h"

static bool holds(enum condition condition, double a, double b) {
  switch (condition) {
  case IF_LESS:
    return a < b;
  case IF_AT_MOST:
    return a <= b;
  case IF_GREATER:
    return a > b;
  case IF_AT_LEAST:
    return a >= b;
  case IF_EQUAL:
    return a == b;
  default:
    return a != b;
  }
}

// ---- Floats ----

// Of a NaN and a number, the number; -0 is less than +0.
static double least(double a, double b) {
  return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static double compute_float(enum action action, bool half, const double *x) {
  switch (action) {
  case DO_ADD:
    return x[0] + x[1];
  case DO_MULTIPLY:
    return x[0] * x[1];
  case DO_MULTIPLY_ADD:
    return float_value(float_bits(x[0] * x[1], half, TO_NEAREST_EVEN), half) + x[2];
  case DO_MIN:
    return least(x[0], x[1]);
  case DO_MAX:
    return -least(-x[0], -x[1]);
  case DO_SIGN:
    return x[0] == 0 ? x[0] : (x[0] > 0) - (x[0] < 0);
  case DO_FLOOR:
    return floor(x[0]);
  case DO_CEIL:
    return ceil(x[0]);
  case DO_ROUND_EVEN:
    return nearbyint(x[0]);
  case DO_TRUNCATE:
    return trunc(x[0]);
  case DO_RECIPROCAL:
    return 1 / x[0];
  case DO_INVERSE_ROOT:
    return 1 / sqrt(x[0]);
  case DO_ROOT:
    return sqrt(x[0]);
  case DO_LOG2:
    return log2(x[0]);
  case DO_EXP2:
    return exp2(x[0]);
  case DO_SIN:
    return sin(x[0]);
  case DO_COS:
    return cos(x[0]);
  default:
    return x[0];
  }
}

static uint32_t float_lane(const struct instruction *instr, const struct lanes *sources,
                           uint32_t lane) {
  bool half = instr->src[0].half;
  double x[3] = {0};
  for (uint32_t i = 0; i < instr->num_sources; i++) {
    x[i] = float_value(sources[i].of[lane], half);
    if (instr->src[i].absolute)
      x[i] = fabs(x[i]);
    if (instr->src[i].negate)
      x[i] = -x[i];
  }
  if (instr->action == DO_COMPARE)
    return holds(instr->alu.condition, x[0], x[1]);
  double result = compute_float(instr->action, half, x);
  if (instr->alu.saturates)
    result = result > 0 ? least(result, 1) : 0;
  uint32_t bits = float_bits(result, half, TO_NEAREST_EVEN);
  if (half == instr->dst[0].half)
    return bits;
  return float_bits(float_value(bits, half), !half, TOWARD_ZERO);
}

// ---- Integers ----

static int64_t extend(int64_t value, uint32_t width, bool is_signed) {
  return is_signed ? sign_extend((uint32_t)value, width) : value & (((int64_t)1 << width) - 1);
}

static int64_t reverse(int64_t value, uint32_t width) {
  int64_t reversed = 0;
  for (uint32_t bit = 0; bit < width; bit++)
    reversed = reversed << 1 | (value >> bit & 1);
  return reversed;
}

// The bits above the highest that differs from the sign, or -1 if none does.
static int64_t leading_bits(int64_t value, uint32_t width) {
  uint32_t bits = (uint32_t)(value < 0 ? ~value : value);
  return bits ? __builtin_clz(bits) - (32 - (int64_t)width) : -1;
}

// `x` holds the sources extended to 64 bits. The result may exceed the width.
static int64_t compute_integer(const struct instruction *instr, uint32_t width, bool is_signed,
                               const int64_t *x) {
  uint32_t first_shift = x[0] & (width - 1);
  uint32_t second_shift = x[1] & (width - 1);
  switch (instr->action) {
  case DO_ADD:
    return (x[0] + x[1]) >> instr->alu.halves;
  case DO_SUBTRACT:
    return x[0] - x[1];
  case DO_MULTIPLY_16:
    return (x[0] & 0xffff) * (x[1] & 0xffff);
  case DO_MULTIPLY_24:
  case DO_MULTIPLY_ADD:
    return extend(x[0], 24, is_signed) * extend(x[1], 24, is_signed) + x[2];
  case DO_MULTIPLY_HIGH_ADD:
    return ((x[0] & 0xffff) * (x[1] >> 16) << 16) + x[2];
  case DO_MIN:
    return x[0] < x[1] ? x[0] : x[1];
  case DO_MAX:
    return x[0] > x[1] ? x[0] : x[1];
  case DO_COMPARE:
    return holds(instr->alu.condition, (double)x[0], (double)x[1]);
  case DO_SELECT:
    return x[1] ? x[0] : x[2];
  case DO_AND:
    return x[0] & x[1];
  case DO_OR:
    return x[0] | x[1];
  case DO_XOR:
    return x[0] ^ x[1];
  case DO_NOT:
    return ~x[0];
  case DO_REVERSE:
    return reverse(x[0], width);
  case DO_LEADING_BITS:
    return leading_bits(x[0], width);
  case DO_COUNT_BITS:
    return __builtin_popcount((uint32_t)x[0]);
  case DO_SHIFT_LEFT:
    return x[0] << second_shift;
  case DO_SHIFT_RIGHT:
    return x[0] >> second_shift;
  case DO_SHIFT_SIGNED:
    return extend(x[0], width, true) >> second_shift;
  case DO_RIGHT_AND:
    return (x[1] >> first_shift) & x[2];
  case DO_LEFT_AND:
    return (x[1] << first_shift) & x[2];
  case DO_RIGHT_OR:
    return (x[1] >> first_shift) | x[2];
  case DO_LEFT_OR:
    return (x[1] << first_shift) | x[2];
  case DO_AND_OR:
    return (x[1] & x[0]) | x[2];
  default:
    return x[0];
  }
}

static int64_t saturate(int64_t value, uint32_t width, bool is_signed) {
  int64_t range = (int64_t)1 << width;
  int64_t lowest = is_signed ? -range / 2 : 0;
  if (value < lowest)
    return lowest;
  return value < lowest + range ? value : lowest + range - 1;
}

static uint32_t integer_lane(const struct instruction *instr, const struct lanes *sources,
                             uint32_t lane) {
  uint32_t width = instr->src[0].half ? 16 : 32;
  bool is_signed = instr->alu.domain == DOMAIN_SIGNED;
  int64_t x[3] = {0};
  for (uint32_t i = 0; i < instr->num_sources; i++) {
    x[i] = extend(sources[i].of[lane], width, is_signed);
    if (instr->src[i].absolute && x[i] < 0)
      x[i] = -x[i];
    if (instr->src[i].negate)
      x[i] = is_signed ? -x[i] : extend(~x[i], width, false);
  }
  int64_t result = compute_integer(instr, width, is_signed, x);
  if (instr->alu.saturates)
    result = saturate(result, width, is_signed);
  // A 24-bit product keeps 32 bits even when its sources are half.
  return (uint32_t)(instr->action == DO_MULTIPLY_24 ? result : extend(result, width, is_signed));
}

// ---- Undefined values ----

// The lanes where a defined source settles an `and` or an `or` alone. Booleans are 0 or 1, so 1
// settles an `or` of half registers.
static lane_mask settled_lanes(const struct instruction *instr, const struct lanes *source,
                               struct operand operand, lane_mask lanes) {
  lane_mask settled = 0;
  if (operand.negate)
    return 0;
  uint32_t settling = instr->action == DO_AND ? 0 : operand.half ? 1 : UINT32_MAX;
  FOR_EACH_LANE (lane, lanes & ~source->undefined) {
    if (source->of[lane] == settling)
      settled |= lane_bit(lane);
  }
  return settled;
}

static lane_mask undefined_result(const struct wave *wave, const struct instruction *instr,
                                  const struct lanes *sources) {
  lane_mask undefined = 0;
  for (uint32_t i = 0; i < instr->num_sources; i++)
    undefined |= sources[i].undefined;
  undefined &= wave->active;
  if (instr->action == DO_AND || instr->action == DO_OR) {
    return undefined & ~settled_lanes(instr, &sources[0], instr->src[0], undefined) &
           ~settled_lanes(instr, &sources[1], instr->src[1], undefined);
  }
  if (instr->action != DO_SELECT)
    return undefined;
  lane_mask chosen = sources[1].undefined;
  FOR_EACH_LANE (lane, undefined) {
    chosen |= sources[sources[1].of[lane] ? 0 : 2].undefined & lane_bit(lane);
  }
  return chosen;
}

// ---- Steps ----

static void read_source(struct wave *wave, const struct instruction *instr, uint32_t index,
                        uint32_t step, struct lanes *value) {
  // A multiply-add wants its addend two cycles after its factors.
  bool is_addend =
      index == 2 && (instr->action == DO_MULTIPLY_ADD || instr->action == DO_MULTIPLY_HIGH_ADD);
  uint32_t delay = instr->category == 4 ? LONG_DELAY : ALU_DELAY - 2 * is_addend;
  if (instr->action == DO_PARALLEL_MOVES)
    delay -= index;
  struct operand source = instr->src[index];
  wave_read_operand(wave, source, source.advances ? step : 0, delay,
                    instr->alu.domain == DOMAIN_FLOAT, value);
}

static void convert_lanes(const struct wave *wave, struct alu_fields alu, struct lanes *value) {
  if (alu.from == alu.to)
    return;
  FOR_EACH_LANE (lane, wave->active) {
    value->of[lane] = wave_convert(value->of[lane], alu.from, alu.to, alu.rounding);
  }
}

static void interpolate(struct wave *wave, const struct instruction *instr, uint32_t step,
                        struct lanes *result) {
  struct lanes ij[2];
  bool is_flat = instr->action == DO_READ_FLAT;
  for (uint32_t i = 0; i < 2 && !is_flat; i++) {
    uint32_t reg = register_of(instr->src[1], i + (instr->src[1].advances ? step : 0));
    wave_read(wave, reg, ALU_DELAY, &ij[i]);
  }
  uint32_t slot = (uint32_t)instr->src[0].value + (instr->src[0].advances ? step : 0);
  wave_read_varying(wave, slot, is_flat ? NULL : ij, result);
  if (!instr->dst[0].half || is_flat)
    return;
  convert_lanes(wave, (struct alu_fields){.from = WAVE_F32, .to = WAVE_F16}, result);
}

static void compute(struct wave *wave, const struct instruction *instr, uint32_t step,
                    struct lanes *result) {
  struct lanes sources[3];
  for (uint32_t i = 0; i < instr->num_sources; i++)
    read_source(wave, instr, i, step, &sources[i]);
  if (instr->alu.domain == DOMAIN_FLOAT) {
    FOR_EACH_LANE (lane, wave->active)
      result->of[lane] = float_lane(instr, sources, lane);
  } else {
    FOR_EACH_LANE (lane, wave->active)
      result->of[lane] = integer_lane(instr, sources, lane);
  }
  result->undefined = undefined_result(wave, instr, sources);
}

static void run_once(struct wave *wave, const struct instruction *instr, uint32_t step) {
  struct lanes result;
  struct operand dst = instr->dst[0];
  uint32_t reg = register_of(dst, step);
  if (dst.kind == OPERAND_REGISTER && reg % HALF == REGISTER_NOWHERE)
    return;
  if (dst.kind == OPERAND_REGISTER)
    wave_check_write(wave, reg);
  switch (instr->action) {
  case DO_MOVE:
    read_source(wave, instr, 0, step, &result);
    convert_lanes(wave, instr->alu, &result);
    break;
  case DO_BALLOT:
    wave_read_operand(wave, immediate_operand((uint32_t)(wave->active >> (32 * step))), 0, 0, false,
                      &result);
    break;
  case DO_INTERPOLATE:
  case DO_READ_FLAT:
    interpolate(wave, instr, step, &result);
    break;
  default:
    compute(wave, instr, step, &result);
  }
  if (dst.kind == OPERAND_REGISTER) {
    wave_write(wave, reg, instr->category == 4 ? AFTER_SS : AFTER_DELAY, &result);
  } else {
    wave_write_indexed(wave, dst, step, &result);
  }
}

// Move i reads and writes in cycle i, but sees none of the others' results.
static void run_parallel_moves(struct wave *wave, const struct instruction *instr) {
  struct lanes values[4];
  for (uint32_t i = 0; i < instr->num_sources; i++) {
    wave_check_write(wave, register_of(instr->dst[i], 0));
    read_source(wave, instr, i, 0, &values[i]);
    convert_lanes(wave, instr->alu, &values[i]);
  }
  for (uint32_t i = 0; i < instr->num_sources; i++) {
    wave_write(wave, register_of(instr->dst[i], 0), AFTER_DELAY, &values[i]);
    wave_pass_slots(wave, 1);
  }
}

void wave_run_alu(struct wave *wave, const struct instruction *instr) {
  if (instr->action == DO_PARALLEL_MOVES) {
    run_parallel_moves(wave, instr);
    return;
  }
  for (uint32_t step = 0; step <= instr->repeats; step++) {
    run_once(wave, instr, step);
    wave_pass_slots(wave, instr->category != 4);
  }
  wave_pass_slots(wave, instr->nops);
  if (!instr->alu.releases_varyings)
    return;
  if (wave->varying_ss_epoch == wave->ss_epoch) {
    wave_stop(wave, WAVE_FAILED, "missing (ss): (ei) releases varyings that ldlv may be reading");
  }
  wave->released_varyings = true;
}
