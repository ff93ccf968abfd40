// Floating-point arithmetic with a running error bound.
//
// `value` is always what IEEE 754 gives. `error` bounds the distance to what any implementation
// that Vulkan allows may give. A result that needed no rounding adds nothing to it, so arithmetic
// on small integers and binary fractions stays exact, and a wrong rewrite cannot hide in it.
#ifndef BENCH_CHECK_INTERPRETER_REAL_H
#define BENCH_CHECK_INTERPRETER_REAL_H

#include "bench/check/interpreter/cell.h"

// In the order of SPIR-V's FPRoundingMode.
enum rounding { ROUND_NEAREST_EVEN, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN };
enum denormals { DENORMALS_EITHER, DENORMALS_KEPT, DENORMALS_FLUSHED };

// A width, and what the module and the instruction demand of it.
struct float_mode {
  uint8_t bits;
  uint8_t rounding;
  uint8_t denormals;
  bool keeps_specials; // signed zeros, infinities and NaNs
  bool exact;          // must be rounded once, as written
  bool may_be_half;    // values have `bits`, but another implementation may keep only 16
};

// The mode whose precision bounds an operation's error.
static inline struct float_mode coarsest(struct float_mode mode) {
  return mode.may_be_half ? (struct float_mode){.bits = 16} : mode;
}

struct real {
  double value;
  double error;
  uint32_t state; // enum cell_state
};

static inline struct real real_exactly(double value) {
  return (struct real){.value = value};
}

// Between a double and the bits of a float of 16, 32 or 64 bits, which must be able to hold it.
double real_decode(uint64_t bits, uint32_t width);
uint64_t real_encode(double value, uint32_t width);

// The float of the mode's width that `value` rounds to.
double real_round(struct float_mode mode, double value);
// The greatest distance between two neighbouring floats of this magnitude.
double real_ulp(struct float_mode mode, double magnitude);

struct real real_from_cell(struct float_mode mode, struct cell cell);
struct cell real_to_cell(struct float_mode mode, struct real x);

// A 32-bit float, with the error of holding it in 16 bits.
struct cell cell_maybe_half(struct cell cell);

// Rounds the result of an operation. `x.error` is what it inherited from its operands.
struct real real_rounded(struct float_mode mode, struct real x);
// The same for an operation that Vulkan allows to be off by `ulps` units in the last place.
struct real real_within(struct float_mode mode, struct real x, double ulps);

static inline struct real real_negate(struct real x) {
  x.value = -x.value;
  return x;
}

struct real real_add(struct float_mode mode, struct real a, struct real b);
struct real real_subtract(struct float_mode mode, struct real a, struct real b);
struct real real_multiply(struct float_mode mode, struct real a, struct real b);
struct real real_divide(struct float_mode mode, struct real a, struct real b);
struct real real_fma(struct float_mode mode, struct real a, struct real b, struct real c);
struct real real_sqrt(struct float_mode mode, struct real x);

// Where one operand is a NaN, these give the other.
struct real real_min(struct float_mode mode, struct real a, struct real b);
struct real real_max(struct float_mode mode, struct real a, struct real b);

// The state of a result that depends on which of the two is greater.
uint32_t real_order_state(struct float_mode mode, struct real a, struct real b);

// Applies a rising step function such as floor. The result is in doubt if a step is within reach.
struct real real_stepped(struct float_mode mode, struct real x, double (*function)(double));

// Applies a function that is monotonic, or has one minimum, within reach of `x`. Not yet rounded.
struct real real_mapped(struct real x, double (*function)(double));

#endif
