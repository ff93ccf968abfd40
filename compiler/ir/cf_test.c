// Splitting blocks, and edges with their phi sources.
#include "compiler/analysis/validate.h"
#include "compiler/testing/random_module.h"

static void add_scope(struct sn_module *m, sn_value before) {
  sn_region scope =
      sn_add_region(m, sn_block_of(m, before), before, &(struct sn_expr){.op = SN_OP_SCOPE});
  sn_add_jump(m, sn_first_arm(m, scope), SN_OP_BREAK, scope);
}

// Each leaves a hole in a block of another role, after a phi.
static const char *const surroundings[] = {
    "if true {\n%%p = phi 1.0\n%s}",
    "if true { } else {\n%%p = phi 1.0\n%s}",
    "if true { }\n%%p = phi 1.0, 2.0\n%sif false { }",
    "loop {\n%%p = phi 1.0, 2.0\n%s}",
    "loop { } continue {\n%%p = phi 1.0\n%s}",
    "switch 1u {\ncase 1 { fallthrough }\ndefault {\n%%p = phi 1.0, 2.0\n%s}\n}",
    "switch 1u {\ncase 1 { }\ncase 2 { }\ndefault { }\n}\n%%p = phi 1.0, 2.0, 3.0\n%s",
};

static const char *function_with_scope(const char *surrounding, int scope_before) {
  const char *body = "";
  for (int i = 0; i < 8; i++)
    body = test_format("%s%s$v%d = fnegate %%p\n", body, i == scope_before ? "scope { }\n" : "", i);
  return test_format("function %%f() {\n%s\n}", test_format(surrounding, body));
}

TEST(a_region_splits_any_block_by_moving_the_shorter_side) {
  for (size_t i = 0; i < SN_COUNT(surroundings); i++) {
    for (int at = 0; at < 8; at++) {
      struct sn_module *m = sn_test_parse(function_with_scope(surroundings[i], -1));
      sn_value before = sn_test_named(m, test_format("v%d", at));
      sn_block block = sn_block_of(m, before);
      add_scope(m, before);
      sn_test_run(m, sn_validate);
      CHECK_EQ(sn_block_of(m, before) == block, at < 4);
      CHECK_IR(m, function_with_scope(surroundings[i], at));
    }
  }
}

TEST(a_region_can_open_a_function) {
  struct sn_module *m = sn_test_parse("function $f() {\n$a = fnegate 1.0\n%b = fnegate $a\n}");
  add_scope(m, sn_test_named(m, "a"));
  sn_test_run(m, sn_validate);
  CHECK_EQ(sn_function_of(m, sn_block_of(m, sn_test_named(m, "a"))), sn_test_named(m, "f"));
  CHECK_IR(m, "function $f() {\nscope { }\n$a = fnegate 1.0\n%b = fnegate $a\n}");
}

static const char one_case[] = "function %f() {\nswitch 0u [\"switch\"] {\ndefault { }\n}\n"
                               "$a = phi 0u\n$b = phi 0u\n}";

static void break_with(struct sn_module *m, sn_block block, uint32_t number) {
  sn_value jump = sn_add_jump(m, block, SN_OP_BREAK, sn_block_region(m, block));
  sn_for_phis (m, phi, sn_jump_target(m, jump)) {
    CHECK_EQ(sn_src_value(m, phi, sn_jump_slot(m, jump)), SN_NO_VALUE);
    sn_set_src(m, phi, sn_jump_slot(m, jump), sn_whole(sn_scalar(m, SN_SHAPE_U32, number)));
  }
}

static void toggle_edge(struct sn_module *m, sn_block block) {
  sn_value last = sn_last_instr(m, block);
  if (sn_op(m, last) == SN_OP_BREAK) {
    sn_delete_jump(m, last);
    sn_insert(m, sn_create(m, &(struct sn_expr){.op = SN_OP_RETURN}), block, SN_NO_VALUE);
  } else {
    if (last)
      sn_delete(m, last);
    break_with(m, block, sn_case_value(m, block, 0));
  }
}

static void add_and_remove_edges(struct sn_module *m) {
  sn_region region = sn_test_named(m, "switch");
  sn_block merge = sn_merge_block(m, region);
  sn_block cases[40];
  uint64_t state = 0;
  for (uint64_t step = 0; step < 500; step++) {
    if (step < SN_COUNT(cases)) {
      cases[step] = sn_add_case(m, region);
      sn_set_case(m, cases[step], false, &(uint64_t){step + 1}, 1);
    }
    toggle_edge(m, cases[step < SN_COUNT(cases) ? step : sn_test_random(&state, SN_COUNT(cases))]);
    sn_validate(m);
    for (uint32_t slot = 0; slot < sn_num_preds(m, merge); slot++) {
      sn_block pred = sn_pred_block(m, merge, slot);
      uint64_t number = sn_case_is_default(m, pred) ? 0 : sn_case_value(m, pred, 0);
      CHECK_EQ(sn_scalar_bits(m, sn_src_value(m, sn_test_named(m, "a"), slot)), number);
      CHECK_EQ(sn_scalar_bits(m, sn_src_value(m, sn_test_named(m, "b"), slot)), number);
    }
  }
}

TEST(phi_sources_follow_their_edges_as_these_come_and_go) {
  sn_test_run(sn_test_parse(one_case), add_and_remove_edges);
}

static void add_cases_forever(struct sn_module *m) {
  sn_region region = sn_test_named(m, "switch");
  for (int i = 0; i <= UINT16_MAX; i++)
    break_with(m, sn_add_case(m, region), 0);
}

TEST(more_edges_than_a_phi_can_hold_are_past_a_limit) {
  CHECK_STR(sn_test_failure(sn_test_parse(one_case), add_cases_forever, SINTER_ERROR_LIMIT),
            "more than 32766 branches lead to one block");
}
