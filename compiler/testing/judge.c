// Compiles a case, and compares the result with its expectation as the printer writes both.
#include "compiler/testing/judge.h"

#include "compiler/testing/expectation.h"

static sinter_status compile(sinter_context *context, const struct sn_file_case *test,
                             sinter_emit emit) {
  char *passes = test_format("%s", test->passes);
  char *end = passes;
  for (const char *c = test->passes; *c; c++) {
    if (*c != ' ')
      *end++ = *c;
  }
  *end = '\0';
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.optimise = strcmp(passes, "-O0") != 0;
  options.passes = options.optimise && strcmp(passes, "-O") != 0 ? passes : NULL;
  options.validate = true;
  options.emit = emit;
  const char *input = sn_case_text(test, true, test->input);
  return sinter_compile(context, &options, input, strlen(input));
}

// Null if the compile fails.
static const char *compile_to_text(sinter_context *context, const struct sn_file_case *test) {
  if (compile(context, test, SINTER_EMIT_IR) != SINTER_OK)
    return NULL;
  size_t size;
  const char *output = sinter_output(context, &size);
  return test_format("%.*s", (int)size, output);
}

static const char *judge_text(const struct sn_file_case *test, const char *output) {
  struct sn_lines body = test->expectation == SN_EXPECT_UNCHANGED ? test->input : test->expected;
  const char *message;
  struct sn_module *expected =
      sn_test_try_parse(sn_case_text(test, test->expectation != SN_EXPECT_MODULE, body), &message);
  if (!expected)
    return test_format("in the expected text, %s", message);
  return sn_test_difference(output, sn_test_print(expected));
}

static const char *judge_error(sinter_context *context, const struct sn_file_case *test) {
  if (compile(context, test, SINTER_EMIT_BINARY) == SINTER_OK)
    return test_format("expected the error `%s`, but the case compiles", test->error);
  if (!strstr(sinter_error(context), test->error))
    return test_format("expected the error `%s`, but got `%s`", test->error, sinter_error(context));
  return NULL;
}

const char *sn_judge_case(sinter_context *context, const struct sn_file_case *test) {
  if (test->expectation == SN_EXPECT_ERROR)
    return judge_error(context, test);
  const char *output = compile_to_text(context, test);
  if (!output)
    return test_format("%s", sinter_error(context));
  const char *difference = judge_text(test, output);
  if (!difference && !test->unwritable && compile(context, test, SINTER_EMIT_BINARY) != SINTER_OK)
    return test_format("the output cannot be written as SPIR-V: %s", sinter_error(context));
  return difference;
}

// The start of the directive above `lines`.
static const char *directive_before(struct sn_lines lines) {
  const char *start = lines.start - 1;
  while (strncmp(start, "---", 3) != 0 || !strchr("\r\n", start[-1]))
    start--;
  return start;
}

const char *sn_regenerate_cases(sinter_context *context, const char *text) {
  struct sn_case_reader reader = sn_read_case_file(text);
  const char *done = "";
  for (struct sn_file_case test; sn_next_case(&reader, &test);) {
    const char *output =
        test.expectation == SN_EXPECT_ERROR ? NULL : compile_to_text(context, &test);
    if (!output || !judge_text(&test, output))
      continue;
    done = test_format("%s%.*s%s", done, (int)(directive_before(test.expected) - text), text,
                       sn_write_expectation(&test, output));
    text = test.expected.end;
  }
  return test_format("%s%s", done, text);
}
