// Modules for C tests, made from IR text. An error inside any of these fails the test case.
//
//   struct sn_module *m = sn_test_parse("function %f() {\n $x = fadd 1.0, 2.0\n }");
//   CHECK_EQ(sn_op(m, sn_test_named(m, "x")), SN_OP_FADD);
//
// All modules share one environment. The latest SN_TEST_MODULES of them stay valid, and strings
// last until the case ends.
#ifndef SN_TESTING_FIXTURE_H
#define SN_TESTING_FIXTURE_H

#include "compiler/ir/ir.h"
#include "tools/testing/test.h"

enum { SN_TEST_MODULES = 4 };

// What text without a header is given, as its line 1.
#define SN_TEST_SPIRV "1.3"
#define SN_TEST_HEADER "sinter-ir 1 spirv " SN_TEST_SPIRV "\n"

// An empty module.
struct sn_module *sn_test_module(void);

// Does not validate. The header may be left out.
struct sn_module *sn_test_parse(const char *text);

// The same, but returns null and the message if the text is refused.
struct sn_module *sn_test_try_parse(const char *text, const char **message);

const char *sn_test_print(struct sn_module *m);

// The first value whose name note is `name`, as `$name` in the text gives it.
sn_value sn_test_named(struct sn_module *m, const char *name);

// Runs `body`, and then empties scratch memory as the driver does after a pass.
void sn_test_run(struct sn_module *m, void (*body)(struct sn_module *));

// Runs `body`, which must fail with `status`, and returns its message.
const char *sn_test_failure(struct sn_module *m, void (*body)(struct sn_module *),
                            sinter_status status);

// Checks that the module prints as `expected` does, whatever identifiers and layout that uses.
#define CHECK_IR(m, expected) sn_test_check_ir(__FILE__, __LINE__, m, expected)
void sn_test_check_ir(const char *file, int line, struct sn_module *m, const char *expected);

// Null if the texts are equal. Otherwise the first line that differs, and then all of `actual`.
const char *sn_test_difference(const char *actual, const char *expected);

#endif
