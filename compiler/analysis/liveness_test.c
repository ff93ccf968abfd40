#include "compiler/analysis/liveness.h"

#include "compiler/analysis/dominance.h"
#include "compiler/testing/random_module.h"

static uint32_t queries;
static uint32_t live_answers;
static uint32_t cautious_answers;

// The textbook way: walk back from every use to the definition, and mark what is live on exit.
static bool *live_out_of(struct sn_module *m, sn_value v) {
  bool *live_out = sn_scratch_zeroed(m->env, bool, m->num_blocks);
  struct sn_blocks reached = {0};
  sn_for_uses (m, use, v) {
    sn_value user = sn_user(m, use);
    sn_block block = sn_block_of(m, user);
    sn_push(m->env, &reached,
            sn_op(m, user) == SN_OP_PHI ? sn_pred_block(m, block, sn_use_slot(m, use)) : block);
  }
  while (reached.count) {
    sn_block block = sn_pop(&reached);
    for (uint32_t i = 0; block != sn_block_of(m, v) && i < sn_num_preds(m, block); i++) {
      sn_block pred = sn_pred_block(m, block, i);
      if (!live_out[sn_block_index(m, pred)])
        sn_push(m->env, &reached, pred);
      live_out[sn_block_index(m, pred)] = true;
    }
  }
  return live_out;
}

static void check_value(struct sn_module *m, struct sn_liveness *l, sn_value function, sn_value v) {
  const bool *live_out = live_out_of(m, v);
  sn_for_blocks (m, block, function) {
    if (!sn_dominates(m, sn_block_of(m, v), block))
      continue;
    bool answer = sn_is_live_after(l, v, block, sn_position(l, sn_last_instr(m, block)));
    CHECK(answer || !live_out[sn_block_index(m, block)]);
    queries++;
    live_answers += answer;
    cautious_answers += answer && !live_out[sn_block_index(m, block)];
  }
}

static void check_module(struct sn_module *m) {
  sn_require_dominance(m);
  struct sn_liveness l = sn_compute_liveness(m);
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (sn_type_of(m, v))
          check_value(m, &l, function, v);
      }
    }
  }
}

TEST(agrees_with_a_walk_back_from_the_uses) {
  for (uint32_t seed = 0; seed < 200; seed++)
    sn_test_run(sn_test_random_module(seed), check_module);
  CHECK(live_answers > 1000 && live_answers < queries);
  CHECK(cautious_answers < live_answers / 100);
}

static bool is_live_after(struct sn_liveness *l, struct sn_module *m, const char *value,
                          const char *point) {
  sn_value at = sn_test_named(m, point);
  return sn_is_live_after(l, sn_test_named(m, value), sn_block_of(m, at), sn_position(l, at));
}

static void check_points(struct sn_module *m) {
  struct sn_liveness l = sn_compute_liveness(m);
  CHECK(is_live_after(&l, m, "i", "early"));
  CHECK(!is_live_after(&l, m, "i", "leaving"));
  CHECK(!is_live_after(&l, m, "i", "next"));
  CHECK(is_live_after(&l, m, "step", "next"));
  CHECK(!is_live_after(&l, m, "step", "leaving"));
}

TEST(follows_back_edges_only_from_outside_the_loop) {
  sn_test_run(sn_test_parse("function %f(%c: bool) {\n $step = iadd 1, 2\n loop {\n"
                            " $i: i32 = phi 0, $next\n $early = imul $i, 2\n"
                            " if %c {\n $leaving = iadd $i, 1\n break\n }\n"
                            " $next = iadd $i, $step\n }\n}"),
              check_points);
}
