#include "compiler/base/env.h"

#include "tools/testing/test.h"

static struct sn_env env;

static void succeed(void *argument) {
  (void)argument;
}

static void fail_with(void *text) {
  sn_fail(&env, SINTER_ERROR_INPUT, "bad %s", (const char *)text);
}

static void catch_and_pass_on(void *text) {
  CHECK_EQ(sn_try(&env, fail_with, text), SINTER_ERROR_INPUT);
  sn_fail_within(&env, "outer");
}

TEST(a_failure_returns_its_status_and_a_success_clears_it) {
  CHECK_EQ(sn_try(&env, fail_with, "word"), SINTER_ERROR_INPUT);
  CHECK_STR(env.message, "bad word");
  CHECK_EQ(sn_try(&env, succeed, NULL), SINTER_OK);
  CHECK_STR(env.message, "");
  CHECK(!env.handler);
}

TEST(an_inner_failure_can_be_passed_on_with_its_place) {
  CHECK_EQ(sn_try(&env, catch_and_pass_on, "100%s"), SINTER_ERROR_INPUT);
  CHECK_STR(env.message, "outer: bad 100%s");
}

TEST(a_message_is_one_line_of_bounded_length) {
  sn_try(&env, fail_with, "a\nb\033[0m\177");
  CHECK_STR(env.message, "bad a?b?[0m?");
  sn_try(&env, catch_and_pass_on, test_format("%2000s", "x"));
  CHECK_EQ(strlen(env.message), sizeof env.message - 1);
}

#ifdef SN_HEAP_TABLE
static void allocate_thrice(void *count) {
  for (int *made = count; *made < 3; ++*made)
    sn_scratch_bytes(&env, 8);
}

TEST(an_injected_failure_hits_the_chosen_allocation) {
  CHECK(sn_env_init(&env));
  int made = 0;
  env.allocations_until_failure = 2;
  CHECK_EQ(sn_try(&env, allocate_thrice, &made), SINTER_ERROR_MEMORY);
  CHECK_EQ(made, 1);
  CHECK_EQ(sn_try(&env, allocate_thrice, &made), SINTER_OK);
  sn_env_finish(&env);
}
#endif
