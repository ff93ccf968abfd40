// The code that --target=a6xx picks for small expressions. `sinter-bench check` shows that code is
// right; this shows that it is short.
#include <string.h>

#include "compiler/include/sinter.h"
#include "tools/testing/test.h"

static sinter_context *context;

__attribute__((destructor)) static void destroy_context(void) {
  sinter_context_destroy(context);
}

// A fragment shader of the varyings %x and %y and the push constants %u and %v, whose output is the
// %result of `body`; or its error.
static const char *compile(const char *capability, const char *body) {
  const char *text =
      test_format("sinter-ir 1 spirv 1.3\n"
                  "capability Shader\n"
                  "capability %s\n"
                  "memory_model Logical, GLSL450\n"
                  "entry_point Fragment, %%main, \"main\", %%out, %%a, %%b\n"
                  "%%out: ptr<Output, f32> = variable [Location(0)]\n"
                  "%%a: ptr<Input, f32> = variable [Location(0)]\n"
                  "%%b: ptr<Input, f32> = variable [Location(1)]\n"
                  "type %%Block = struct<f32, f32> [Block, 0: Offset(0), 1: Offset(4)]\n"
                  "%%block: ptr<PushConstant, %%Block> = variable\n"
                  "function %%main() {\n"
                  "%%first = deref_struct %%block, 0\n"
                  "%%second = deref_struct %%block, 1\n"
                  "%%u: f32 = load %%first\n"
                  "%%v: f32 = load %%second\n"
                  "%%x: f32 = load %%a\n"
                  "%%y: f32 = load %%b\n"
                  "%s\n"
                  "store %%out, %%result\n"
                  "return\n"
                  "}\n",
                  capability, body);
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = "a6xx";
  options.emit = SINTER_EMIT_ASSEMBLY;
  options.validate = true;
  context = context ? context : sinter_context_create();
  CHECK(context);
  return sinter_compile(context, &options, text, strlen(text)) == SINTER_OK
             ? sinter_output(context, NULL)
             : sinter_error(context);
}

static size_t count(const char *text, const char *part) {
  size_t found = 0;
  for (; (text = strstr(text, part)); text++)
    found++;
  return found;
}

TEST(modifiers_and_a_clamp_fold_into_the_operation) {
  const char *code = compile("Matrix", "%p: f32 = fabs %x\n"
                                       "%q: f32 = fsub %y, %p\n"
                                       "%result: f32 = fclamp %q, 0.0, 1.0");
  CHECK_CONTAINS(code, "(sat)");
  CHECK_CONTAINS(code, "(absneg)r");
  CHECK_EQ(count(code, "absneg.f") + count(code, "max.f") + count(code, "mov."), 0);
}

TEST(an_immediate_comes_from_the_small_table_or_once_from_the_constants) {
  const char *code = compile("Matrix", "%p: f32 = fmin %x, -0.5\n"
                                       "%q: f32 = fmax %p, 3.25\n"
                                       "%r: f32 = fmin %y, 3.25\n"
                                       "%result: f32 = fadd %q, %r");
  CHECK_CONTAINS(code, "(neg)(0.5)");
  CHECK_EQ(count(code, "0x40500000"), 1);
  CHECK_EQ(count(code, "mov."), 0);
}

TEST(a_comparison_writes_the_register_that_its_user_needs) {
  const char *code = compile("Matrix", "%less: bool = ford_less_than %x, %y\n"
                                       "%p: f32 = floor %y\n"
                                       "%result: f32 = select %less, %x, %p");
  CHECK_EQ(count(code, "cmps.f"), 1);
  CHECK_EQ(count(code, "cov."), 0);
}

TEST(a_conditional_kill_needs_no_branch) {
  const char *code = compile("Matrix", "%less: bool = ford_less_than %x, %y\n"
                                       "if %less {\nkill\n}\n"
                                       "%result: f32 = floor %y");
  CHECK_CONTAINS(code, "cmps.f.lt p0.x");
  CHECK_CONTAINS(code, "kill p0.x");
  CHECK_EQ(count(code, "br "), 0);
}

TEST(statistics_count_each_nop_and_repeat) {
  const char *code = compile("Matrix", "%p: f32 = floor %x\n%result: f32 = fsign %p");
  // bary.f, three nops, floor.f with three more, sign.f, end.
  CHECK_CONTAINS(code, "(rpt2)nop");
  CHECK_CONTAINS(code, "(nop3) floor.f");
  const sinter_statistic *statistics = sinter_entry_point_at(context, 0)->statistics;
  CHECK_STR(statistics[0].name, "inst");
  CHECK_EQ(statistics[0].value, 10);
  CHECK_EQ(statistics[1].value, 6);
}

static uint64_t statistic(const char *name) {
  const sinter_statistic *found = sinter_entry_point_at(context, 0)->statistics;
  while (strcmp(found->name, name) != 0)
    found++;
  return found->value;
}

TEST(arithmetic_on_uniforms_moves_to_a_preamble_that_is_counted_apart) {
  const char *code = compile("Matrix", "%p: f32 = fdiv %u, %v\n"
                                       "%q: f32 = sqrt %p\n"
                                       "%result: f32 = fmin %x, %q");
  CHECK_CONTAINS(code, "stc.u32 c[4]");
  const char *rest = strstr(code, "shpe");
  CHECK(rest);
  CHECK_CONTAINS(rest, "c1.x");
  CHECK_EQ(count(rest, "rcp") + count(rest, "sqrt"), 0);
  CHECK_EQ(statistic("inst"), 6); // bary.f, three nops, min.f, end
  CHECK(statistic("preamble") >= 7);
}

TEST(a_preamble_must_save_more_than_its_branch) {
  const char *code = compile("Matrix", "%p: f32 = floor %u\n"
                                       "%q: f32 = fnegate %v\n"
                                       "%r: f32 = fmin %x, %p\n"
                                       "%result: f32 = fmax %r, %q");
  CHECK_CONTAINS(code, "floor.f");
  CHECK_EQ(count(code, "shps"), 0);
  CHECK_EQ(statistic("preamble"), 0);
}

TEST(a_sum_of_uniform_products_is_not_mixed_with_what_varies) {
  const char *code = compile("Matrix", "%both: f32x2 = vec %u, %v\n"
                                       "%r: f32 = dot %both, %both\n"
                                       "%result: f32 = fadd %x, %r");
  const char *rest = strstr(code, "shpe");
  CHECK(rest);
  CHECK_EQ(count(rest, "add.f") + count(rest, "mad.f"), 1);
}

TEST(a_value_that_two_arms_compute_takes_one_word) {
  const char *code = compile("Matrix", "%less: bool = ford_less_than %x, %y\n"
                                       "if %less {\n"
                                       "%p: f32 = sqrt %u\n"
                                       "%q: f32 = fmin %p, %y\n"
                                       "%big: bool = ford_less_than %q, 1.0\n"
                                       "if %big {\nkill\n}\n"
                                       "}\n"
                                       "%r: f32 = sqrt %u\n"
                                       "%result: f32 = fmax %x, %r");
  CHECK_CONTAINS(code, "stc.u32 c[4]");
  CHECK_EQ(count(code, "sqrt"), 1);
  CHECK_EQ(count(code, "c1.y"), 0);
}

TEST(relaxed_arithmetic_goes_from_varyings_to_the_output_in_halves) {
  const char *code = compile("Matrix", "%p: f32 = fmul %x, %u [relaxed]\n"
                                       "%result: f32 = fmax %p, %y [relaxed]");
  CHECK_EQ(count(code, "bary.f hr") + count(code, "bary.f (ei)hr"), 2);
  CHECK_CONTAINS(code, "hc0.x");
  CHECK_CONTAINS(code, "output location 0 component 0: hr");
  CHECK_EQ(statistic("cov"), 0);
}

TEST(a_missing_feature_is_named) {
  CHECK_STR(compile("Float64", "%result: f32 = floor %x"),
            "the Adreno 630 lacks the capability Float64");
  CHECK_STR(compile("TransformFeedback", "%result: f32 = floor %x"),
            "the a6xx back end lacks the capability TransformFeedback");
}

// The default is toward zero, which RoundingModeRTE forbids and constant folding does not do.
TEST(an_integer_becomes_the_nearest_float) {
  const char *code = compile("Matrix", "%n: u32 = bitcast %x\n%result: f32 = convert_u_to_f %n");
  CHECK_CONTAINS(code, "cov.u32f32 (even)");
}
