// The reader folds what no validator has seen. Well-formed cases are in fold.sir.
#include "compiler/opt/passes.h"
#include "compiler/testing/fixture.h"

static void fold(struct sn_module *m) {
  sn_pass_fold(m);
}

TEST(an_index_beyond_the_elements_given_is_left_alone) {
  const char *text = "%length: u32 = spec_constant 2\n"
                     "type %Array = array<f32, %length>\n"
                     "function %main() {\n"
                     "  %none: %Array = composite_construct\n"
                     "  %far: f32 = composite_extract %none, 100000000\n"
                     "}\n";
  struct sn_module *m = sn_test_parse(text);
  sn_test_run(m, fold);
  CHECK_IR(m, text);
}
