#include "compiler/base/vector.h"

#include "tools/testing/test.h"

static struct sn_env env;

TEST(keeps_its_items_and_grows_geometrically) {
  CHECK(sn_env_init(&env));
  struct sn_words words = {0};
  for (uint32_t i = 0; i < 100000; i++)
    sn_push(&env, &words, i ? *sn_top(&words) + 3 : 0);
  CHECK(env.scratch.allocations < 17);
  for (uint32_t i = 100000; i-- > 0;)
    CHECK_EQ(sn_pop(&words), 3 * i);
  CHECK_EQ(words.count, 0);
  sn_env_finish(&env);
}

TEST(entries_start_as_zero_even_in_used_memory) {
  CHECK(sn_env_init(&env));
  memset(sn_scratch_bytes(&env, 1 << 16), 0xff, 1 << 16);
  sn_arena_drop_to(&env.scratch, 0);
  struct sn_words table = {0};
  *sn_entry(&env, &table, 3U) = 7;
  for (uint32_t i = 0; i < 2000; i++)
    CHECK_EQ(*sn_entry(&env, &table, i), i == 3 ? 7 : 0);
  sn_env_finish(&env);
}

static void reserve_too_much(void *argument) {
  struct sn_words *words = argument;
  sn_reserve(&env, words, (size_t)1 << 30);
}

TEST(refuses_to_outgrow_its_counters) {
  struct sn_words words = {0};
  CHECK_EQ(sn_try(&env, reserve_too_much, &words), SINTER_ERROR_MEMORY);
  CHECK_CONTAINS(env.message, "outgrew 2 GiB");
  CHECK_EQ(words.capacity, 0);
}
