// Constant evaluation at the edges of each operation's domain.
#include "compiler/opt/evaluate.h"

#include <float.h>
#include <math.h>

#include "compiler/analysis/float_controls.h"
#include "tools/testing/test.h"

enum {
  BOOL = SN_SHAPE_BOOL,
  I8 = SN_SHAPE(SN_BASE_SINT, 8, 1),
  I32 = SN_SHAPE_I32,
  I64 = SN_SHAPE(SN_BASE_SINT, 64, 1),
  U32 = SN_SHAPE_U32,
  U64 = SN_SHAPE(SN_BASE_UINT, 64, 1),
  F16 = SN_SHAPE(SN_BASE_FLOAT, 16, 1),
  F32 = SN_SHAPE_F32,
  F64 = SN_SHAPE(SN_BASE_FLOAT, 64, 1),
};

// No case below has these bits as its result.
static const uint64_t DECLINED = 0xdec11dedULL << 16;

static uint64_t evaluate(sn_opcode op, sn_shape result, sn_shape source, uint32_t controls,
                         const uint64_t srcs[4]) {
  struct sn_lane lane = {.op = op, .result = result, .float_controls = SN_FLOAT_KNOWN | controls};
  for (uint32_t i = 0; i < SN_COUNT(lane.srcs); i++) {
    lane.shapes[i] = source;
    lane.srcs[i] = srcs[i] & sn_shape_mask(source);
  }
  uint64_t bits;
  return sn_evaluate_lane(&lane, &bits) ? bits : DECLINED;
}

#define UNDER(controls, op, result, source, ...)                                                   \
  evaluate(SN_OP_##op, result, source, controls, (const uint64_t[4]){__VA_ARGS__})
#define CONVERT(op, result, source, ...) UNDER(0, op, result, source, __VA_ARGS__)
#define LANE(op, shape, ...) UNDER(0, op, shape, shape, __VA_ARGS__)

static uint64_t f32(double number) {
  return sn_float_to_bits(number, F32);
}

static uint64_t f64(double number) {
  return sn_float_to_bits(number, F64);
}

TEST(integers_wrap_at_their_own_width) {
  CHECK_EQ(LANE(IADD, I8, 127, 1), 0x80);
  CHECK_EQ(LANE(IMUL, U32, 0x10000, 0x10001), 0x10000);
  CHECK_EQ(LANE(SNEGATE, I64, INT64_MIN), 1ULL << 63);
  CHECK_EQ(LANE(SABS, I32, INT32_MIN), 0x80000000);
  CHECK_EQ(CONVERT(SCONVERT, I32, I8, 0x80), 0xffffff80);
  CHECK_EQ(CONVERT(UCONVERT, U32, I8, 0x80), 0x80);
}

TEST(the_operation_decides_the_sign_and_not_the_type) {
  CHECK_EQ(CONVERT(SLESS_THAN, BOOL, U32, -1, 0), 1);
  CHECK_EQ(CONVERT(ULESS_THAN, BOOL, I32, -1, 0), 0);
  CHECK_EQ(LANE(SHIFT_RIGHT_ARITHMETIC, U32, 0x80000000, 31), 0xffffffff);
  CHECK_EQ(LANE(SHIFT_RIGHT_LOGICAL, I32, 0x80000000, 31), 1);
  CHECK_EQ(CONVERT(CONVERT_S_TO_F, F32, U32, -1), f32(-1));
}

TEST(remainders_take_the_sign_that_spirv_gives) {
  CHECK_EQ(LANE(SDIV, I8, -7, 2), 0xfd);
  CHECK_EQ(LANE(SREM, I8, -7, 3), 0xff);
  CHECK_EQ(LANE(SMOD, I8, -7, 3), 2);
  CHECK_EQ(LANE(SMOD, I8, 7, -3), 0xfe);
  CHECK_EQ(LANE(SMOD, I8, -6, 3), 0);
  CHECK_EQ(LANE(FMOD, F32, f32(-7), f32(3)), f32(2));
  CHECK_EQ(LANE(FREM, F32, f32(-7), f32(3)), f32(-1));
}

TEST(undefined_integer_results_are_declined) {
  CHECK_EQ(LANE(UDIV, U32, 1, 0), DECLINED);
  CHECK_EQ(LANE(SDIV, I64, INT64_MIN, -1), DECLINED);
  CHECK_EQ(LANE(SREM, I8, -128, -1), DECLINED);
  CHECK_EQ(LANE(SHIFT_LEFT_LOGICAL, I8, 1, 8), DECLINED);
  CHECK_EQ(LANE(SHIFT_RIGHT_LOGICAL, U64, 1, 64), DECLINED);
  CHECK_EQ(LANE(SCLAMP, I32, 0, 1, -1), DECLINED);
  CHECK_EQ(LANE(BIT_FIELD_UEXTRACT, U32, 1, 31, 2), DECLINED);
}

TEST(bit_fields_may_be_empty_or_whole) {
  CHECK_EQ(LANE(BIT_FIELD_SEXTRACT, I64, -1, 64, 0), 0);
  CHECK_EQ(LANE(BIT_FIELD_UEXTRACT, U64, -1, 0, 64), UINT64_MAX);
  CHECK_EQ(LANE(BIT_FIELD_SEXTRACT, I32, 0x80, 4, 4), 0xfffffff8);
  CHECK_EQ(LANE(BIT_FIELD_INSERT, U32, 0xffff, 0x10, 4, 4), 0xff0f);
  CHECK_EQ(LANE(BIT_FIELD_INSERT, U32, 7, -1, 32, 0), 7);
}

TEST(a_search_for_a_bit_may_find_none) {
  CHECK_EQ(LANE(FIND_ILSB, I32, 0), 0xffffffff);
  CHECK_EQ(LANE(FIND_UMSB, U32, -1), 31);
  CHECK_EQ(LANE(FIND_SMSB, I32, -1), 0xffffffff);
  CHECK_EQ(LANE(FIND_SMSB, I32, INT32_MIN), 30);
}

TEST(floats_convert_only_inside_the_range) {
  CHECK_EQ(CONVERT(CONVERT_F_TO_S, I32, F32, f32(-0x1p31)), 0x80000000);
  CHECK_EQ(CONVERT(CONVERT_F_TO_S, I32, F32, f32(0x1p31)), DECLINED);
  CHECK_EQ(CONVERT(CONVERT_F_TO_U, U32, F32, f32(-0.5)), 0);
  CHECK_EQ(CONVERT(CONVERT_F_TO_U, U32, F32, f32(-1)), DECLINED);
  CHECK_EQ(CONVERT(CONVERT_F_TO_U, U64, F64, f64(0x1p63)), 1ULL << 63);
  CHECK_EQ(CONVERT(CONVERT_F_TO_S, I32, F32, f32(NAN)), DECLINED);
  CHECK_EQ(CONVERT(FCONVERT, F16, F32, f32(65519)), 0x7bff);
  CHECK_EQ(CONVERT(FCONVERT, F16, F32, f32(65520)), DECLINED);
}

TEST(results_round_once_and_to_even) {
  CHECK_EQ(CONVERT(CONVERT_U_TO_F, F32, U32, (1 << 24) + 1), f32(0x1p24));
  CHECK_EQ(CONVERT(CONVERT_U_TO_F, F32, U64, (1ULL << 60) + (1ULL << 36) + 1), DECLINED);
  CHECK_EQ(CONVERT(FCONVERT, F16, F64, f64(1 + 0x1p-11)), 0x3c00);
  CHECK_EQ(CONVERT(FCONVERT, F16, F64, f64(1 + 0x1p-11 + 0x1p-40)), 0x3c01);
  CHECK_EQ(LANE(ROUND_EVEN, F32, f32(2.5)), f32(2));
  CHECK_EQ(LANE(ROUND, F32, f32(2.5)), DECLINED);
}

TEST(zeros_keep_their_sign) {
  CHECK_EQ(LANE(FNEGATE, F32, 0), 0x80000000);
  CHECK_EQ(LANE(FADD, F32, f32(-0.0), 0), 0);
  CHECK_EQ(LANE(CEIL, F32, f32(-0.5)), 0x80000000);
  CHECK_EQ(CONVERT(FORD_EQUAL, BOOL, F32, f32(-0.0), 0), 1);
}

TEST(a_nan_is_unordered) {
  CHECK_EQ(CONVERT(FORD_NOT_EQUAL, BOOL, F32, f32(NAN), 0), 0);
  CHECK_EQ(CONVERT(FUNORD_EQUAL, BOOL, F32, f32(NAN), 0), 1);
  CHECK_EQ(CONVERT(FUNORD_LESS_THAN, BOOL, F32, f32(NAN), 0), 1);
  CHECK_EQ(CONVERT(IS_NAN, BOOL, F16, 0x7c01), 1);
}

TEST(undefined_and_infinite_floats_are_declined) {
  CHECK_EQ(LANE(FMUL, F32, f32(FLT_MAX), f32(2)), DECLINED);
  CHECK_EQ(LANE(SQRT, F32, f32(-1)), DECLINED);
  CHECK_EQ(LANE(POW, F32, f32(-2), f32(2)), DECLINED);
  CHECK_EQ(LANE(ATAN2, F32, 0, 0), DECLINED);
  CHECK_EQ(LANE(FMIN, F32, f32(NAN), 0), DECLINED);
  CHECK_EQ(LANE(FRACT, F32, f32(-0x1p-30)), DECLINED);
}

TEST(float_controls_leave_the_result_to_the_device) {
  CHECK_EQ(LANE(FMUL, F32, f32(FLT_MIN), f32(0.5)), 0x400000);
  CHECK_EQ(UNDER(SN_FLOAT_DENORMAL_MODE, FMUL, F32, F32, f32(FLT_MIN), f32(0.5)), DECLINED);
  CHECK_EQ(UNDER(SN_FLOAT_DENORMAL_MODE, FORD_EQUAL, BOOL, F32, 1, 0), DECLINED);
  CHECK_EQ(UNDER(SN_FLOAT_ROUND_TO_ZERO, FDIV, F32, F32, f32(1), f32(3)), DECLINED);
}
