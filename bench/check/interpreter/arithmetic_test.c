// Each expected value is worked out from the SPIR-V or GLSL.std.450 specification.
#include <math.h>
#include <stdio.h>

#include "bench/check/interpreter/trial.h"

struct example {
  const char *type;
  const char *operation; // gives the result; earlier lines may stand before a `;`
  const char *expected;
};

static const struct trial *evaluate(const char *type, const char *operation) {
  char body[1024];
  const char *last = strrchr(operation, ';');
  snprintf(body, sizeof body, "%.*s\n%%result: %s = %s", last ? (int)(last - operation) : 0,
           operation, type, last ? last + 1 : operation);
  for (char *c = body; (c = strchr(c, ';'));)
    *c = '\n';
  return trial_value(type, body);
}

static void check_examples(const struct example *examples, size_t count) {
  for (const struct example *e = examples; e < examples + count; e++) {
    const struct trial *trial = evaluate(e->type, e->operation);
    size_t words = 1;
    for (const char *c = e->expected; *c; c++)
      words += *c == ' ';
    char actual[512];
    char expected[512];
    snprintf(expected, sizeof expected, "%s: %s", e->operation, e->expected);
    snprintf(actual, sizeof actual, "%s: %s", e->operation,
             strncmp(e->type, "f32", 3) ? trial_words(trial, words) : trial_floats(trial, words));
    CHECK_STR(actual, expected);
  }
}

#define CHECK_EXAMPLES(...)                                                                        \
  do {                                                                                             \
    static const struct example examples[] = {__VA_ARGS__};                                        \
    check_examples(examples, COUNT_OF(examples));                                                  \
  } while (0)

TEST(integers) {
  CHECK_EXAMPLES({"u32", "%q = udiv 4u, 4u; snegate %q", "4294967295"},
                 {"i32x2", "sdiv i32x2(-7, 7), i32x2(-2, 2)", "3 3"},
                 {"i32x2", "srem i32x2(-7, 7), i32x2(3, -3)", "4294967295 1"},
                 {"i32x2", "smod i32x2(-7, 7), i32x2(3, -3)", "2 4294967294"},
                 {"u32", "%s = iadd u8(200), u8(100); uconvert %s", "44"},
                 {"u32", "sconvert u16(0x8000)", "4294934528"},
                 {"u64", "imul u64(0x100000001), u64(0x100000003)", "3 4"},
                 {"u32", "shift_right_arithmetic 0x80000000u, 31u", "4294967295"},
                 {"u32", "shift_right_logical 0x80000000u, u8(31)", "1"},
                 {"i32x2", "sclamp i32x2(-9, 9), i32x2(0, -1), i32x2(2, 2)", "0 2"},
                 {"u32", "smin 0xffffffffu, 1u", "4294967295"},
                 {"u32", "%c = sless_than 0xffffffffu, 0u; select %c, 5u, 6u", "5"});
}

TEST(bits) {
  CHECK_EXAMPLES(
      {"u32", "bit_field_insert 0xffffu, 2u, 4u, 8u", "61487"},
      {"i32x2", "bit_field_sextract i32x2(0xf0, 0x70), 4u, 4u", "4294967295 7"},
      {"u32", "bit_field_uextract 7u, 32u, 0u", "0"}, {"u32", "bit_reverse 6u", "1610612736"},
      {"i32x3", "find_smsb i32x3(-1, -5, 8)", "4294967295 2 3"},
      {"i32x2", "find_ilsb i32x2(0, 12)", "4294967295 2"},
      {"u32", "bitcast u8x4(1, 2, 0, 0)", "513"},
      {"u32x2", "%h: u16x2 = bitcast 0x30004u; uconvert %h", "4 3"},
      {"u32", "%p: %Pair = umul_extended 0xffffffffu, 4u; composite_extract %p, 1", "3"},
      {"u32", "%p: %Pair = smul_extended 0xffffffffu, 4u; composite_extract %p, 1", "4294967295"},
      {"u32", "%p: %Pair = isub_borrow 1u, 2u; composite_extract %p, 1", "1"},
      {"u32", "%p: %Pair = iadd_carry 0xffffffffu, 1u; composite_extract %p, 1", "1"},
      {"i32", "sdot 0x01ff0203u, 0x0401ff05u, 0", "16"},
      {"i32", "sudot_acc_sat i8x2(-1, 100), u8x2(255, 200), 2147483640", "2147483647"},
      {"u32", "pack_unorm4x8 f32x4(0, 1, 2, 0.2)", "872414976"},
      {"u32", "pack_half2x16 f32x2(1, 0)", "15360"},
      {"f32x2", "unpack_half2x16 0xc0003c00u", "1 -2"},
      {"f32x2", "unpack_snorm2x16 0x80007fffu", "1 -1"});
}

TEST(exact_floats_have_no_error) {
  CHECK_EXAMPLES({"f32x2", "fadd f32x2(1.5, 3), f32x2(2, -4)", "3.5 -1"},
                 {"f32", "fdiv 3.0, 4.0", "0.75"}, {"f32", "fadd 0.1, 0.2 [exact]", "0.300000012"},
                 {"f32x2", "round_even f32x2(2.5, -3.5)", "2 -4"}, {"f32", "fract -0.25", "0.75"},
                 {"f32", "fmod -5.0, 4.0", "3"}, {"f32", "frem -5.0, 4.0", "-1"},
                 {"f32", "fmix 2.0, 4.0, 0.25", "2.5"},
                 {"f32x2", "step f32x2(1, 2), f32x2(1, 1)", "1 0"},
                 {"f32", "smooth_step 0.0, 2.0, 1.0", "0.5"}, {"f32", "ldexp 3.0, -2", "0.75"},
                 {"f32", "%p: %Split = frexp_struct 12.0; composite_extract %p, 0", "0.75"},
                 {"f32x3", "cross f32x3(1, 2, 3), f32x3(4, 5, 6)", "-3 6 -3"},
                 {"f32x2", "reflect f32x2(1, -1), f32x2(0, 1)", "1 1"},
                 {"f32x2", "face_forward f32x2(1, 2), f32x2(1, 0), f32x2(1, 0)", "-1 -2"},
                 {"f32", "fdot2_mix_acc32_valve f16x2(65504, 65504), f16x2(1, 1), 0.0", "131008"},
                 {"f32x2", "select boolx2(true, false), f32x2(1), f32x2(0)", "1 0"},
                 {"f32", "%x = fdiv 10.0, 3.0; fmin %x, 1.0", "1"});
}

#define MATRIX "%m: matrix<f32x2, 2> = composite_construct f32x2(1, 2), f32x2(3, 4);"

TEST(matrices_are_columns) {
  CHECK_EXAMPLES(
      {"f32x2", MATRIX "matrix_times_vector %m, f32x2(1, 10)", "31 42"},
      {"f32x2", MATRIX "vector_times_matrix f32x2(1, 10), %m", "21 43"},
      {"f32x2", MATRIX "%p: matrix<f32x2, 2> = matrix_times_matrix %m, %m; composite_extract %p, 1",
       "15 22"},
      {"f32x2", MATRIX "%p: matrix<f32x2, 2> = matrix_inverse %m; composite_extract %p, 1",
       "1.5 -0.5"},
      {"f32", MATRIX "determinant %m", "-2"},
      {"f32x3",
       "%p: matrix<f32x2, 3> = outer_product f32x2(1, 2), f32x3(3, 4, 5);"
       "%t: matrix<f32x3, 2> = transpose %p; composite_extract %t, 1",
       "6 8 10"});
}

TEST(rounded_floats_have_a_bound) {
  CHECK_EXAMPLES({"f32", "fadd 0.1, 0.2", "0.3~"}, {"f32", "fadd 1.0, 1e-30", "1~"},
                 {"f32", "fdiv 6.0, 3.0", "2~"}, {"f32", "pow 2.0, 0.5", "1.41421~"},
                 {"f32", "atan2 1.0, -1.0", "2.35619~"}, {"f32", "length f32x2(3, 4)", "5~"},
                 {"f32x2", "refract f32x2(0.6, -0.8), f32x2(0, 1), 0.5", "0.300000012 -0.953939~"},
                 {"f32", "convert_u_to_f 0xffffffffu", "4.29497e+09~"},
                 {"f32", "%h = fadd f16(2048), f16(3); fconvert %h", "2052~"},
                 {"f32", "quantize_to_f16 0.1", "0.0999756~"});
}

TEST(a_bound_covers_reassociation_and_little_more) {
  const struct result *result =
      evaluate("f32", "%s = fadd 1000.0, 0.001; fsub %s, 1000.0")->outcome.results;
  CHECK(fabsf(result_float(result, 0) - 0.001F) <= result_error(result, 0));
  CHECK(result_error(result, 0) < 2e-4);
}

TEST(close_calls_and_undefined_values_are_open) {
  CHECK_EXAMPLES(
      {"f32", "%x = fdiv 6.0, 3.0; floor %x", "?"}, {"f32", "%x = fdiv 7.0, 3.0; floor %x", "2"},
      {"f32", "%x = fmul 0.1, 10.0; %c = ford_less_than %x, 1.0; select %c, 1.0, 2.0", "?"},
      {"f32", "fdiv 1.0, 0.0", "?"}, {"f32", "pow -1.0, 2.0", "?"},
      {"u32x2", "shift_left_logical u32x2(1), u32x2(32, 3)", "? 8"},
      {"u32x2", "convert_f_to_u f32x2(-1, -0.5)", "? 0"},
      {"i32x2", "convert_f_to_s f32x2(2147483648, -2147483648)", "? 2147483648"},
      {"i32", "iadd 2147483647, 1 [nsw]", "?"}, {"u32", "bitwise_and undef<u32>, 0u", "0"},
      {"u32", "select true, 1u, undef<u32>", "1"},
      {"u32", "%x = fadd 0.1, 0.2; %b: u32 = bitcast %x; iadd %b, 1u", "?"},
      {"u32", "udiv 1u, 0u", "udiv divides by zero"},
      {"i32", "sdiv -2147483648, -1", "sdiv overflows"});
}

TEST(a_doubtful_value_is_still_the_ieee_one) {
  CHECK_EQ(result_word(evaluate("f32", "fdiv -1.0, 0.0")->outcome.results, 0), 0xff800000);
  CHECK_EQ(result_word(evaluate("f16", "fconvert 65520.0")->outcome.results, 0), 0x7c00);
  CHECK_EQ(result_word(evaluate("f16", "fconvert 65519.0")->outcome.results, 0), 0x7bff);
  CHECK_EQ(result_word(evaluate("f16", "fconvert 9e-8")->outcome.results, 0), 2);
  // Just above a tie, which a detour through a double would lose.
  CHECK_EQ(
      result_word(evaluate("f32", "convert_u_to_f u64(0x8000008000000001)")->outcome.results, 0),
      0x5f000001);
}

TEST(float_controls_are_obeyed) {
  const char *body =
      "%inf = fdiv 1.0, 0.0\n%a: u32 = bitcast %inf\nfunction_call $put, 0u, %a\n"
      "%sum = fadd 1.0, -1e-30 [exact]\n%b: u32 = bitcast %sum\nfunction_call $put, 1u, %b";
  CHECK_STR(trial_words(trial_compute(1, "", body), 2), "? 1065353216");
  const char *modes = "execution_mode $main, SignedZeroInfNanPreserve(32)\n"
                      "execution_mode $main, RoundingModeRTZ(32)";
  CHECK_STR(trial_words(trial_compute(1, modes, body), 2), "2139095040 1065353215");
}
