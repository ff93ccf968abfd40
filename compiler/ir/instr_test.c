// Use lists, swizzles, and making and deleting instructions.
#include "compiler/analysis/validate.h"
#include "compiler/testing/random_module.h"

#define FUNCTION(body) "function %f($v: f32x4, $w: f32x4, $p: ptr<Function, f32>) {\n" body "\n}"

TEST(uses_are_listed_latest_first_with_their_user_and_slot) {
  struct sn_module *m = sn_test_parse(FUNCTION("$a = fadd $v, $v\n$b = fsub $a, $v"));
  sn_value v = sn_test_named(m, "v");
  sn_value a = sn_test_named(m, "a");
  sn_value b = sn_test_named(m, "b");
  CHECK(sn_is_used_once(m, a) && !sn_is_used(m, b) && !sn_is_used_once(m, v));
  sn_set_src(m, a, 0, sn_whole(v));
  const uint32_t expected[][2] = {{a, 0}, {b, 1}, {a, 1}};
  size_t count = 0;
  sn_for_uses (m, use, v) {
    CHECK(count < SN_COUNT(expected));
    CHECK_EQ(sn_user(m, use), expected[count][0]);
    CHECK_EQ(sn_use_slot(m, use), expected[count++][1]);
  }
  CHECK_EQ(count, 3);
}

TEST(replacing_uses_composes_swizzles) {
  struct sn_module *m =
      sn_test_parse(FUNCTION("$a = mov $v.wzyx\n%b = fadd $a, $a.wzyx\nstore $p, $a.y"));
  sn_value a = sn_test_named(m, "a");
  sn_replace_uses(m, a, sn_src(m, a, 0));
  sn_delete(m, a);
  sn_test_run(m, sn_validate);
  CHECK_IR(m, FUNCTION("%b = fadd $v.wzyx, $v\nstore $p, $v.z"));
}

TEST(every_pair_of_swizzles_composes_lane_by_lane) {
  struct sn_module *m = sn_test_parse(FUNCTION(""));
  sn_ref v = sn_whole(sn_test_named(m, "v"));
  for (uint32_t first = 0; first < 256; first++) {
    for (uint32_t second = 0; second < 4 * 256; second++) {
      uint32_t count = second / 256 + 1;
      sn_ref ref = sn_swizzled(m, sn_swizzled(m, v, sn_make_swizzle(first, 4)),
                               sn_make_swizzle(second, count));
      CHECK_EQ(sn_ref_components(m, ref), count);
      uint32_t mask = 0;
      bool is_whole = count == 4;
      for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = first >> 2 * (second >> 2 * i & 3) & 3;
        CHECK_EQ(sn_ref_lane(ref, i), lane);
        mask |= 1U << lane;
        is_whole &= lane == i;
      }
      CHECK_EQ(sn_ref_mask(m, ref), mask);
      CHECK_EQ(ref.swizzle == 0, is_whole);
    }
  }
}

static void rewire_at_random(struct sn_module *m) {
  sn_value choices[] = {sn_test_named(m, "v"), sn_test_named(m, "w")};
  struct sn_builder b = {.m = m};
  sn_cursor_before(&b, sn_test_named(m, "last"));
  sn_value users[16] = {SN_NO_VALUE};
  uint64_t state = 0;
  for (int step = 0; step < 3000; step++) {
    sn_value *user = &users[sn_test_random(&state, SN_COUNT(users))];
    uint32_t which = sn_test_random(&state, 2);
    sn_ref ref = sn_whole(choices[which]);
    uint32_t action = sn_test_random(&state, 8);
    if (!*user) {
      *user = sn_build3(&b, SN_OP_FMA, sn_type_of(m, ref.value), ref, ref, ref).value;
    } else if (action < 3) {
      sn_set_src(m, *user, action, ref);
    } else if (action == 3) {
      sn_replace_uses(m, choices[!which], ref);
      CHECK(!sn_is_used(m, choices[!which]));
    } else {
      sn_delete(m, *user);
      *user = SN_NO_VALUE;
    }
    sn_validate(m);
  }
}

TEST(use_lists_stay_exact_under_random_edits) {
  sn_test_run(sn_test_parse(FUNCTION("$last = mov $v")), rewire_at_random);
}

TEST(truncating_sources_keeps_the_literals) {
  struct sn_module *m = sn_test_parse("$a: ptr<Input, f32> = variable\n"
                                      "entry_point Vertex, %f, \"main\", $a\nfunction %f() {\n}");
  sn_value entry = sn_first_instr(m, m->preamble);
  sn_truncate_srcs(m, entry, 1);
  CHECK(!sn_is_used(m, sn_test_named(m, "a")));
  CHECK_STR(sn_string(m, entry, 1), "main");
  sn_test_run(m, sn_validate);
}

TEST(a_deleted_instruction_keeps_its_index_and_its_neighbours) {
  struct sn_module *m = sn_test_parse(FUNCTION("$a = mov $v\n$b = mov $w\n$c = mov $v"));
  sn_value b = sn_test_named(m, "b");
  uint32_t index = sn_index(m, b);
  sn_delete(m, b);
  CHECK(sn_is_deleted(m, b) && !sn_is_used(m, sn_test_named(m, "w")));
  CHECK_EQ(sn_index(m, b), index);
  CHECK_EQ(sn_prev(m, b), sn_test_named(m, "a"));
  CHECK_EQ(sn_next(m, b), sn_test_named(m, "c"));
}

static void make_too_large(struct sn_module *m) {
  sn_allocate_instr(m, SN_OP_STRING, SN_NO_VALUE, 0, SN_MAX_OPERANDS + 1, 0);
}

TEST(too_many_operands_are_past_a_limit) {
  CHECK_STR(sn_test_failure(sn_test_module(), make_too_large, SINTER_ERROR_LIMIT),
            "string has more than 65535 operands");
}
