// A file test must be able to fail, and regenerating must mend just the cases that do.
#include "compiler/testing/judge.h"

#define PRELUDE                                                                                    \
  "--- passes fold, dead-code\n"                                                                   \
  "--- prelude\n"                                                                                  \
  "capability Shader\n"                                                                            \
  "memory_model Logical, GLSL450\n"                                                                \
  "entry_point Vertex, %main, \"main\", %out\n"                                                    \
  "%out: ptr<Output, f32> = variable [Location(0)]\n"
#define SUM "function %main() {\n  %sum = fadd 1.0, 2.0\n  store %out, %sum\n}\n"
#define THREE "function %main() {\n  store %out, 3.0\n  return\n}\n"

// Of the file's first case: "" if it passes.
static const char *verdict(const char *text) {
  struct sn_case_reader reader = sn_read_case_file(text);
  struct sn_file_case test;
  if (!sn_next_case(&reader, &test))
    return reader.error;
  sinter_context *context = sinter_context_create();
  const char *cause = sn_judge_case(context, &test);
  sinter_context_destroy(context);
  return cause ? cause : "";
}

static const char *regenerated(const char *text) {
  sinter_context *context = sinter_context_create();
  text = sn_regenerate_cases(context, text);
  sinter_context_destroy(context);
  return text;
}

TEST(right_cases_pass) {
  CHECK_STR(verdict(PRELUDE "=== a\n" SUM "--- expect\n" THREE), "");
  CHECK_STR(verdict(PRELUDE "=== a\n--- passes -O0\n" SUM "--- unchanged"), "");
  CHECK_STR(verdict("\xef\xbb\xbf--- PASSES -O0 \r\n=== a\r\n%x = mov %y\r\n--- Error line 3"), "");
}

TEST(wrong_cases_fail) {
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n" SUM "--- unchanged\n"), "but got `store %1, 3.0`");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n" THREE "--- expect\n" SUM), "but got `store %1, 3.0`");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n" SUM "--- error any\n"), "but the case compiles");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\nwhat\n--- error other\n"), "but got `line 8");
}

TEST(messages_give_the_line_of_the_file) {
  CHECK_CONTAINS(verdict(PRELUDE "\n=== a\n\nwhat\n--- unchanged\n"), "line 10: expected an op");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n" SUM "--- expect\nwhat"), "expected text, line 13");
}

TEST(malformed_files_are_refused) {
  CHECK_CONTAINS(verdict("; nothing\n"), "the file has no case");
  CHECK_CONTAINS(verdict("capability Shader\n=== a\n"), "line 1: text above the cases");
  CHECK_CONTAINS(verdict("=== a\n--- unchanged\n"), "needs `--- passes`");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n" SUM), "line 7: the case needs `--- expect`");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n--- expects\n"), "line 8: `--- expects` is unknown");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n--- unchanged\n" SUM), "only `--- expect` has text");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n--- unchanged\n--- expect\n"), "ends with its expect");
  CHECK_CONTAINS(verdict(PRELUDE "=== a\n" SUM "--- unwritable\n"), "options stand above");
}

TEST(regenerates_only_what_is_wrong) {
  const char *kept = "=== c\n" SUM "--- expect\nfunction %main() { store %out, 3.0 } ; kept\n";
  CHECK_STR(regenerated(test_format("%s%s",
                                    PRELUDE "=== a\n" SUM "--- unchanged\n\n; about b\n"
                                            "=== b\n" THREE "--- expect\n" SUM "\n",
                                    kept)),
            test_format("%s%s",
                        PRELUDE "=== a\n" SUM "--- expect\n" THREE "\n; about b\n"
                                "=== b\n" THREE "--- unchanged\n\n",
                        kept));
}

TEST(regenerates_a_whole_module_when_the_prelude_changes) {
  const char *text =
      regenerated(PRELUDE "function %idle() { %dead = mov 1 }\n=== a\n" SUM "--- expect");
  CHECK_CONTAINS(text, "--- expect module\ncapability Shader\n");
  CHECK_STR(verdict(text), "");
}
