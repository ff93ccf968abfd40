// The program behind sn_file_tests: reports each case of the file that SINTER_FILE_TEST names.
// With SINTER_REGENERATE set, it first rewrites the file's wrong expectations.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/testing/judge.h"

static const char *path;
static sinter_context *context;

static void run_case(const void *data) {
  const struct sn_file_case *test = data;
  const char *cause = sn_judge_case(context, test);
  if (cause)
    test_fail(path, (int)test->line, "%s", cause);
}

// Bazel links `path` to the source tree. Both variants may do this at once, with equal results.
static const char *regenerate(const char *text) {
  const char *fresh = sn_regenerate_cases(context, text);
  if (!strcmp(fresh, text))
    return text;
  char *real = realpath(path, NULL);
  CHECK(real);
  const char *source = test_format("%s", real);
  free(real);
  const char *temporary = test_format("%s.%ld", source, (long)getpid());
  test_write_file(temporary, fresh, strlen(fresh));
  CHECK_EQ(rename(temporary, source), 0);
  return fresh;
}

TEST(cases) {
  path = getenv("SINTER_FILE_TEST");
  if (!path)
    FAIL("SINTER_FILE_TEST must name a .sir file");
  context = sinter_context_create();
  CHECK(context);
  size_t size;
  const char *text = test_read_file(path, &size);
  if (strlen(text) != size)
    FAIL("%s holds a NUL byte: save it as UTF-8", path);
  if (getenv("SINTER_REGENERATE"))
    text = regenerate(text);
  struct sn_case_reader reader = sn_read_case_file(text);
  for (struct sn_file_case test; sn_next_case(&reader, &test);)
    test_case(run_case, &test, "%s", test.name);
  sinter_context_destroy(context);
  if (reader.error)
    FAIL("%s: %s", path, reader.error);
}
