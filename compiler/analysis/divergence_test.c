// In each text, a value named `$d...` must be divergent and one named `$u...` must be uniform.
#include "compiler/analysis/divergence.h"

#include "compiler/analysis/validate.h"
#include "compiler/ir/walk.h"
#include "compiler/testing/random_module.h"

static const char frame[] = "type %%Block = struct<u32> [Block, 0: Offset(0)]\n"
                            "%%push: ptr<PushConstant, %%Block> = variable\n"
                            "%%lane: ptr<Input, u32> = variable [BuiltIn(LocalInvocationIndex)]\n"
                            "%%group: ptr<Input, u32x3> = variable [BuiltIn(WorkgroupId)]\n"
                            "%%own: ptr<Private, u32> = variable\n"
                            "%%shared: ptr<Workgroup, u32x4> = variable\n"
                            "function %%main() {\n"
                            "%%member = deref_struct %%push, 0\n"
                            "$u = load %%member\n"
                            "$d = load %%lane\n"
                            "%%same = iequal $u, 1u\n"
                            "%%differs = iequal $d, 1u\n"
                            "%s\n}\n";

static struct sn_module *analyse(const char *body) {
  struct sn_module *m = sn_test_parse(test_format(frame, body));
  sn_test_run(m, sn_require_divergence);
  sn_test_run(m, sn_validate);
  sn_for_module_blocks (m, block) {
    sn_for_instrs (m, v, block) {
      const char *name = sn_flags(m, v) & SN_NAMED ? sn_string(m, sn_first_note(m, v), 0) : NULL;
      if (name && sn_is_divergent(m, v) != (name[0] == 'd'))
        FAIL("$%s is %s", name, sn_is_divergent(m, v) ? "divergent" : "uniform");
    }
  }
  return m;
}

static bool has_divergent_exit(struct sn_module *m, const char *inside) {
  sn_region loop = sn_block_region(m, sn_block_of(m, sn_test_named(m, inside)));
  return sn_divergence(m, loop) & SN_DIVERGENT_EXIT;
}

TEST(starts_at_what_each_invocation_has_of_its_own) {
  analyse("$u_group = load %group\n $d_own = load %own\n $d_sum = iadd $u, $d\n"
          "$u_cell = deref_array %shared, $u\n $u_shared = load $u_cell\n"
          "$d_cell = deref_array %shared, $d\n $d_shared = load $d_cell\n"
          "$d_atomic: u32 = atomic_iadd $u_cell, 2u, 0u, 1u");
}

TEST(ends_at_what_the_subgroup_agrees_on) {
  analyse("$u_first: u32 = group_non_uniform_broadcast_first 3u, $d\n"
          "$u_ballot: u32x4 = group_non_uniform_ballot 3u, %differs\n"
          "$u_sum: u32 = group_non_uniform_iadd 3u, Reduce, $d\n"
          "$d_scan: u32 = group_non_uniform_iadd 3u, InclusiveScan, $u\n"
          "$d_elected: bool = group_non_uniform_elect 3u");
}

TEST(reaches_the_phis_of_a_divergent_merge) {
  analyse("if %same {}\n $u_merge = phi 1u, 2u\n"
          "if %differs {\n if %same {}\n $u_inner = phi 1u, 2u\n }\n"
          "$d_merge = phi $u_inner, 2u\n $u_either = phi $u, $u\n"
          "switch $d {\n case 0 { fallthrough }\n default { $d_case = phi 1u, 2u }\n }");
}

TEST(keeps_a_counter_uniform_inside_a_divergent_loop_but_not_after_it) {
  struct sn_module *m = analyse("loop {\n $u_i: u32 = phi 0u, $u_next\n %done = iequal $u_i, $d\n"
                                "if %done { break }\n } continue { $u_next = iadd $u_i, 1u }\n"
                                "$d_after = iadd $u_i, 1u\n $u_before = iadd $u, 1u");
  CHECK(has_divergent_exit(m, "u_i"));
  CHECK_EQ(sn_divergence(m, sn_test_named(m, "u_i")), SN_DIVERGENT_AFTER_LOOP);
}

TEST(lets_invocations_meet_again_at_the_continue_part) {
  struct sn_module *m = analyse("loop {\n $u_i: u32 = phi 0u, $u_next\n if %same { break }\n"
                                "if %differs { continue }\n"
                                "} continue {\n $d_way = phi 1u, 2u\n $u_next = iadd $u_i, 1u\n }\n"
                                "$u_after = iadd $u_i, 1u");
  CHECK(!has_divergent_exit(m, "u_i"));
}

TEST(finds_a_uniform_break_that_some_invocations_skip) {
  analyse("loop {\n $u_i: u32 = phi 0u, $u_next\n if %differs { continue }\n if %same { break }\n"
          "} continue { $u_next = iadd $u_i, 1u }\n $d_after = iadd $u_i, 1u");
  analyse("loop {\n $u_i: u32 = phi 0u, $u_next\n"
          "^inner: scope {\n if %differs { break ^inner }\n if %same { break }\n }\n"
          "} continue { $u_next = iadd $u_i, 1u }\n $d_after = iadd $u_i, 1u");
}

TEST(follows_a_far_exit_through_every_loop) {
  struct sn_module *m = analyse(
      "^out: scope {\n loop {\n $u_i: u32 = phi 0u, $u_next\n $u_next = iadd $u_i, 1u\n"
      "loop {\n $u_j = iadd $u_i, 1u\n if %differs { break ^out }\n if %same { break }\n }\n"
      "}\n }\n $d_after = iadd $u_i, 1u");
  CHECK(has_divergent_exit(m, "u_i") && has_divergent_exit(m, "u_j"));
}

TEST(leaves_the_outer_loop_of_a_divergent_one_uniform) {
  struct sn_module *m = analyse("loop {\n $u_i: u32 = phi 0u, $u_next\n"
                                "loop { if %differs { break } }\n if %same { break }\n"
                                "$u_next = iadd $u_i, 1u\n }\n $u_after = iadd $u_i, 1u");
  CHECK(!has_divergent_exit(m, "u_i"));
}

TEST(goes_round_a_back_edge) {
  analyse("loop {\n $d_a: u32 = phi 0u, $d_b\n $d_b: u32 = phi 0u, $d\n $u_c: u32 = phi 0u, $u\n"
          "%done = iequal $d_a, 1u\n if %done { break }\n }\n $d_after = iadd $u_c, 1u");
}

TEST(is_dropped_by_a_pass_that_keeps_only_control_flow) {
  struct sn_module *m = analyse("$u_sum = iadd $u, 1u");
  sn_set_src(m, sn_test_named(m, "u_sum"), 1, sn_whole(sn_test_named(m, "d")));
  CHECK_CONTAINS(sn_test_failure(m, sn_validate, SINTER_ERROR_INTERNAL),
                 "stale analysis: divergence");
  m->valid_analyses &= SN_KEEPS_CONTROL_FLOW;
  sn_test_run(m, sn_require_divergence);
  CHECK(sn_is_divergent(m, sn_test_named(m, "u_sum")));
}

// Every rule of data flow holds, and both ways out of a divergent if are divergent.
static void check_closure(struct sn_module *m) {
  sn_require_divergence(m);
  sn_for_module_blocks (m, block) {
    sn_for_instrs (m, v, block) {
      for (uint32_t slot = 0; !sn_is(m, v, SN_JUMP) && slot < sn_num_srcs(m, v); slot++)
        CHECK(sn_is_divergent(m, v) || !sn_is_divergent(m, sn_src_value(m, v, slot)));
      if (sn_is(m, v, SN_JUMP) && sn_is_divergent(m, sn_block_region(m, block)))
        CHECK(sn_is_divergent(m, v));
    }
  }
}

TEST(is_closed_under_its_rules_on_random_region_trees) {
  for (uint32_t seed = 0; seed < 200; seed++)
    sn_test_run(sn_test_random_module(seed), check_closure);
}
