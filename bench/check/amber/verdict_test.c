// Who is blamed when a script misses its expectation: a pass, or the script and the interpreter.
#include <string.h>

#include "bench/check/checker.h"
#include "compiler/ir/walk.h"
#include "tools/testing/test.h"

static void add_as_subtract(struct sn_module *m, const char *pass) {
  if (strcmp(pass, "variables-to-ssa") != 0)
    return;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (sn_op(m, v) == SN_OP_IADD)
          sn_set_op(m, v, SN_OP_ISUB);
      }
    }
  }
}

// The script runs `body` on the integers 40 and 2, and expects the first to become `expected`.
static void check_verdict(const char *body, const char *expected, bool faulty, enum verdict verdict,
                          const char *text) {
  const char *path = test_format("%s/test.amber", test_temp_dir());
  const char *script =
      test_format("#!amber\nSHADER compute s GLSL\n#version 450\n"
                  "layout(binding = 0) buffer B { int v[]; };\nvoid main() { %s }\nEND\n"
                  "BUFFER b DATA_TYPE int32 DATA 40 2 END\nPIPELINE compute p\nATTACH s\n"
                  "BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\nRUN p 1 1 1\n"
                  "EXPECT b IDX 0 EQ %s\n",
                  body, expected);
  test_write_file(path, script, strlen(script));
  struct check_settings settings = {.target = "spirv",
                                    .passes = "inline,variables-to-ssa,dead-code",
                                    .save = test_temp_dir(),
                                    .after_pass = faulty ? add_as_subtract : NULL};
  settings.judges[JUDGE_INTERPRETER] = true;
  struct checker checker;
  struct activity activity;
  struct check_report report = {0};
  if (!checker_open(&checker, &settings, &activity, &report.text))
    FAIL("%s", report.text.text);
  check_script(&checker, path, &report);
  checker_close(&checker);
  CHECK_CONTAINS(report.text.text, text);
  CHECK_EQ(report.verdict, verdict);
}

#define SUM "v[0] += v[1];"

TEST(a_right_script_passes) {
  check_verdict(SUM, "42", false, VERDICT_PASS, "interpreter meets the expectations");
}

TEST(a_miss_that_a_pass_causes_is_blamed_on_it) {
  check_verdict(SUM, "42", true, VERDICT_FAIL, "line 13: \"b\" has 38 at byte 0, expected 42");
  check_verdict(SUM, "42", true, VERDICT_FAIL, "first wrong after variables-to-ssa");
}

TEST(undefined_behaviour_that_a_pass_brings_in_is_no_skip) {
  check_verdict("v[0] = v[v[1] + -1];", "2", true, VERDICT_FAIL, "after variables-to-ssa");
}

TEST(a_miss_without_the_compiler_says_so) {
  check_verdict(SUM, "43", false, VERDICT_FAIL, "does not pass without the compiler either");
}

TEST(undefined_behaviour_of_the_script_is_a_skip) {
  check_verdict("v[0] = v[v[1]];", "0", false, VERDICT_SKIP, "out of bounds");
  check_verdict("v[0] = v[v[1] + 1];", "0", true, VERDICT_SKIP, "out of bounds");
}
