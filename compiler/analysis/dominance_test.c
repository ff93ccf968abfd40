// Dominance against its definition: a dominates b if every path to b passes through a.
#include "compiler/analysis/dominance.h"

#include "compiler/testing/random_module.h"

enum { SEEDS = 100 };

// A block without predecessors counts as entered from the block that opens its region.
static bool is_entered(const struct sn_module *m, sn_block block, const bool *reached) {
  if (!sn_num_preds(m, block)) {
    bool is_merge = sn_block_role(m, block) == SN_ROLE_MERGE;
    sn_region region = is_merge ? sn_region_before(m, block) : sn_block_region(m, block);
    return sn_op(m, region) == SN_OP_FUNCTION || reached[sn_block_index(m, sn_block_of(m, region))];
  }
  for (uint32_t slot = 0; slot < sn_num_preds(m, block); slot++) {
    if (reached[sn_block_index(m, sn_pred_block(m, block, slot))])
      return true;
  }
  return false;
}

static void reach_without(const struct sn_module *m, sn_value function, sn_block removed,
                          bool *reached) {
  memset(reached, 0, m->num_blocks);
  for (bool grew = true; grew;) {
    grew = false;
    sn_for_blocks (m, block, function) {
      if (block != removed && !reached[sn_block_index(m, block)] && is_entered(m, block, reached))
        grew = reached[sn_block_index(m, block)] = true;
    }
  }
}

static void check_against_paths(struct sn_module *m) {
  sn_require_dominance(m);
  bool *reached = sn_scratch(m->env, bool, m->num_blocks);
  sn_for_functions (m, function) {
    sn_for_blocks (m, a, function) {
      reach_without(m, function, a, reached);
      sn_for_blocks (m, b, function)
        CHECK_EQ(sn_dominates(m, a, b), !reached[sn_block_index(m, b)]);
    }
  }
}

TEST(agrees_with_paths_on_random_region_trees) {
  for (uint32_t seed = 0; seed < SEEDS; seed++)
    sn_test_run(sn_test_random_module(seed), check_against_paths);
}

// Dominators lie in layout order, so the last that qualifies is the deepest.
static sn_block last_dominating(const struct sn_module *m, sn_value function, sn_block below) {
  sn_block found = SN_NO_BLOCK;
  sn_for_blocks (m, block, function) {
    if (block != below && sn_dominates(m, block, below))
      found = block;
  }
  return found;
}

static void check_tree(struct sn_module *m) {
  sn_require_dominance(m);
  sn_for_functions (m, function) {
    uint32_t order = 0;
    sn_for_blocks (m, block, function) {
      CHECK_EQ(sn_block_order(m, block), ++order);
      CHECK_EQ(sn_idom(m, block), last_dominating(m, function, block));
    }
  }
}

TEST(finds_immediate_dominators) {
  for (uint32_t seed = 0; seed < SEEDS; seed++)
    sn_test_run(sn_test_random_module(seed), check_tree);
}

TEST(declarations_dominate_only_their_own_function) {
  struct sn_module *m = sn_test_parse("function $f() {\n}\nfunction $g() {\n}");
  sn_test_run(m, sn_require_dominance);
  sn_value f = sn_test_named(m, "f");
  sn_value g = sn_test_named(m, "g");
  CHECK(sn_dominates(m, m->globals, sn_entry_block(m, g)));
  CHECK(sn_dominates(m, sn_locals(m, g), sn_entry_block(m, g)));
  CHECK(!sn_dominates(m, sn_locals(m, f), sn_entry_block(m, g)));
  CHECK(!sn_dominates(m, sn_entry_block(m, f), sn_entry_block(m, g)));
  CHECK(!sn_dominates(m, sn_entry_block(m, g), sn_entry_block(m, f)));
}
