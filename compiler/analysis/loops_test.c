#include "compiler/analysis/loops.h"

#include "compiler/testing/random_module.h"

// A loop holds exactly the blocks that lie between its opener and its merge block.
static void check_against_layout(struct sn_module *m) {
  sn_require_loops(m);
  sn_for_functions (m, function) {
    struct sn_values open = {0};
    sn_for_blocks (m, block, function) {
      if (open.count && block == sn_merge_block(m, *sn_top(&open)))
        open.count--;
      CHECK_EQ(sn_loop_place(m, block).depth, open.count);
      CHECK_EQ(sn_loop_place(m, block).loop, open.count ? *sn_top(&open) : SN_NO_VALUE);
      if (sn_op(m, sn_last_instr(m, block)) == SN_OP_LOOP)
        sn_push(m->env, &open, sn_last_instr(m, block));
    }
  }
}

TEST(agrees_with_the_layout_on_random_region_trees) {
  for (uint32_t seed = 0; seed < 200; seed++)
    sn_test_run(sn_test_random_module(seed), check_against_layout);
}

TEST(is_computed_once_until_it_is_invalidated) {
  struct sn_module *m = sn_test_random_module(1);
  sn_test_run(m, sn_require_loops);
  CHECK(!sn_begin_analysis(m, SN_ANALYSIS_LOOPS, sizeof(struct sn_loop_place)));
  m->valid_analyses &= SN_KEEPS_NOTHING;
  sn_test_run(m, check_against_layout);
  CHECK_EQ(m->valid_analyses, 1U << SN_ANALYSIS_LOOPS);
}
