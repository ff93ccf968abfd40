// IR text through the library: what is refused although it parses, and the limits' edges.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/include/sinter.h"
#include "compiler/ir/limits.h"
#include "tools/testing/test.h"

#define HEAD                                                                                       \
  "sinter-ir 1 spirv 1.3\ncapability Shader\nmemory_model Logical, GLSL450\n"                      \
  "entry_point Vertex, %main, \"main\"\n"
#define MAIN "function %main() { }\n"

static void check_sized(const char *text, size_t size, sinter_status status, const char *message) {
  sinter_context *context = sinter_context_create();
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.validate = true;
  sinter_status actual = sinter_compile(context, &options, text, size);
  const char *error = test_format("%s", actual == SINTER_OK ? "" : sinter_error(context));
  sinter_context_destroy(context);
  if (actual != status)
    FAIL("the status is %d, not %d: %s", actual, status, error);
  CHECK_CONTAINS(error, message);
}

static void check(const char *text, sinter_status status, const char *message) {
  check_sized(text, strlen(text), status, message);
}

// `format` takes a number, from `first` on in steps of `step`, and then the number below it.
static const char *repeated(const char *format, int count, int first, int step) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  for (int i = 0; i < count; i++)
    fprintf(out, format, first + i * step, first + i * step - 1);
  fclose(out);
  const char *kept = test_format("%s", text);
  free(text);
  return kept;
}

static const char *nested_types(int depth, bool outermost_first) {
  const char *types = repeated("type %%t%d = struct<%%t%d>\n", depth, outermost_first ? depth : 1,
                               outermost_first ? -1 : 1);
  return test_format("%slet %%t0 = f32\n%s%s", HEAD, types, MAIN);
}

TEST(types_nest_up_to_the_limit_in_either_order) {
  for (int order = 0; order < 2; order++) {
    check(nested_types(SN_MAX_TYPE_DEPTH, order), SINTER_OK, "");
    check(nested_types(SN_MAX_TYPE_DEPTH + 1, order), SINTER_ERROR_LIMIT, "deeper than 1024");
    check(nested_types(30000, order), SINTER_ERROR_LIMIT, "types nest deeper than 1024");
  }
}

TEST(deep_control_flow_is_refused) {
  check(test_format("%sfunction %%main() {\n%s", HEAD, repeated("scope {\n", SN_MAX_NESTING, 0, 0)),
        SINTER_ERROR_LIMIT, "line 65541: control flow nests deeper than 65536");
}

// The size is judged before any byte after the header is read.
TEST(a_huge_text_is_refused) {
  check_sized(HEAD, ((size_t)SN_MAX_MODULE_MIB << 20) + 1, SINTER_ERROR_LIMIT, "than 256 MiB");
}

TEST(recursion_is_refused) {
  check(HEAD "function %main() { function_call %main }", SINTER_ERROR_INPUT, "calls itself");
  check(HEAD MAIN "function %a() { function_call %b }\nfunction %b() { function_call %a }",
        SINTER_ERROR_INPUT, "calls itself");
  check(HEAD "function %main() { function_call %a\nfunction_call %b }\n"
             "function %a() { function_call %b }\nfunction %b() { }",
        SINTER_OK, "");
}

TEST(only_declarations_and_specialised_operations_lie_outside_functions) {
  check(HEAD "%v: ptr<Private, f32> = variable\n%x = load %v\n" MAIN, SINTER_ERROR_INPUT,
        "load does not belong outside a function");
  check(HEAD "%x: f32 = mov 1.0\n" MAIN, SINTER_ERROR_INPUT, "mov does not belong outside");
  check(HEAD "%k: i32 = spec_constant 1\n%x: i32 = iadd %k, %k\n" MAIN, SINTER_OK, "");
}

TEST(an_extended_instruction_needs_its_set) {
  check(HEAD "function %main() { %x: f32 = ext_inst 1, 4, 1.0 }", SINTER_ERROR_INPUT,
        "source 0 is no instruction set");
}

TEST(a_global_that_names_a_function_is_written_after_its_type) {
  static const char text[] = HEAD "%set = ext_inst_import \"NonSemantic.Shader.DebugInfo.100\"\n"
                                  "debug_inst %set, 101, %main, %main\n" MAIN;
  sinter_context *context = sinter_context_create();
  CHECK_EQ(sinter_compile(context, NULL, text, strlen(text)), SINTER_OK);
  size_t size;
  const void *output = sinter_output(context, &size);
  const char *words = memcpy(test_format("%*s", (int)size, ""), output, size);
  sinter_context_destroy(context);
  check_sized(words, size, SINTER_OK, "");
}

TEST(wildcard_copies_share_one_budget) {
  static const char start[] = HEAD "type %A = array<i32, 8194>\n%a: ptr<Workgroup, %A> = variable\n"
                                   "%b: ptr<Workgroup, %A> = variable\nfunction %main() {\n"
                                   "%to = deref_wildcard %a\n%from = deref_wildcard %b\n";
  check(test_format("%scopy_memory %%to, %%from\ncopy_memory %%from, %%to }", start),
        SINTER_ERROR_UNSUPPORTED, "cannot express a wildcard");
}
