// The code that --target=a6xx picks for small expressions. `sinter-bench check` shows that code is
// right; this shows that it is short.
#include <string.h>

#include "compiler/include/sinter.h"
#include "tools/testing/test.h"

static sinter_context *context;

__attribute__((destructor)) static void destroy_context(void) {
  sinter_context_destroy(context);
}

// A fragment shader of %x and %y, whose output is the %result of `body`; or its error.
static const char *compile(const char *capability, const char *body) {
  const char *text = test_format("sinter-ir 1 spirv 1.3\n"
                                 "capability Shader\n"
                                 "capability %s\n"
                                 "memory_model Logical, GLSL450\n"
                                 "entry_point Fragment, %%main, \"main\", %%out, %%a, %%b\n"
                                 "%%out: ptr<Output, f32> = variable [Location(0)]\n"
                                 "%%a: ptr<Input, f32> = variable [Location(0)]\n"
                                 "%%b: ptr<Input, f32> = variable [Location(1)]\n"
                                 "function %%main() {\n"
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

TEST(a_missing_feature_is_named) {
  CHECK_STR(compile("Float64", "%result: f32 = floor %x"),
            "the Adreno 630 lacks the capability Float64");
}

// The default is toward zero, which RoundingModeRTE forbids and constant folding does not do.
TEST(an_integer_becomes_the_nearest_float) {
  const char *code = compile("Matrix", "%n: u32 = bitcast %x\n%result: f32 = convert_u_to_f %n");
  CHECK_CONTAINS(code, "cov.u32f32 (even)");
}
