// Every half, against IEEE 754's formula in the host's doubles.
#include "compiler/base/float16.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "tools/testing/test.h"

enum { SIGN = 0x8000, INFINITE = 0x7c00 };

// For INFINITE it gives 65536, the value that rounding takes the next half to have.
static double magnitude(uint32_t half) {
  int exponent = (int)(half >> 10);
  return exponent ? ldexp(1024 + half % 1024, exponent - 25) : ldexp(half, -24);
}

static void check_rounds(double number, uint32_t half) {
  CHECK_EQ(sn_half_from_double(number), half);
  CHECK_EQ(sn_half_from_double(-number), half | SIGN);
}

TEST(every_finite_half_widens_exactly) {
  for (uint32_t half = 0; half < INFINITE; half++) {
    CHECK(sn_half_to_double(half) == magnitude(half) && !signbit(sn_half_to_double(half)));
    CHECK(sn_half_to_double(half | SIGN) == -magnitude(half));
    CHECK(signbit(sn_half_to_double(half | SIGN)));
  }
}

TEST(every_boundary_rounds_once_to_nearest_even) {
  for (uint32_t half = 0; half < INFINITE; half++) {
    double middle = (magnitude(half) + magnitude(half + 1)) / 2;
    check_rounds(magnitude(half), half);
    check_rounds(nextafter(middle, 0), half);
    check_rounds(middle, half + half % 2);
    check_rounds(nextafter(middle, INFINITY), half + 1);
  }
}

TEST(numbers_out_of_range_become_zero_or_infinity) {
  for (int exponent = 16; exponent < DBL_MAX_EXP; exponent++) {
    check_rounds(ldexp(1.5, exponent), INFINITE);
    check_rounds(ldexp(1.5, -10 - exponent), 0);
  }
  check_rounds(INFINITY, INFINITE);
  CHECK(sn_half_to_double(INFINITE | SIGN) == -INFINITY);
}

TEST(a_nan_keeps_its_sign_and_payload) {
  for (uint32_t half = INFINITE + 1; half < SIGN; half++) {
    CHECK(isnan(sn_half_to_double(half)));
    CHECK_EQ(sn_half_from_double(sn_half_to_double(half)), half);
    CHECK_EQ(sn_half_from_double(sn_half_to_double(half | SIGN)), half | SIGN);
  }
  double low_payload;
  memcpy(&low_payload, &(uint64_t){0x7ff0000000000001}, sizeof low_payload);
  CHECK_EQ(sn_half_from_double(low_payload), 0x7e00);
}
