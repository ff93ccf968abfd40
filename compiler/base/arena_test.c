#include "compiler/base/arena.h"

#include <sys/resource.h>

#include "compiler/base/env.h"
#include "tools/testing/test.h"

static struct sn_env env;

static void allocate(void *bytes) {
  sn_arena_allocate(&env.scratch, *(size_t *)bytes);
}

TEST(allocations_are_aligned_distinct_and_never_move) {
  CHECK(sn_env_init(&env));
  unsigned char *pieces[200];
  for (size_t i = 0; i < SN_COUNT(pieces); i++) {
    pieces[i] = memset(sn_arena_allocate(&env.scratch, i * i + 1), (int)i, i * i + 1);
    CHECK_EQ((uintptr_t)pieces[i] % 8, 0);
  }
  for (size_t i = 0; i < SN_COUNT(pieces); i++)
    CHECK(pieces[i][0] == i && pieces[i][i * i] == i);
  sn_env_finish(&env);
}

TEST(dropping_keeps_the_pages_and_the_totals) {
  CHECK(sn_env_init(&env));
  struct sn_arena *arena = &env.scratch;
  CHECK_EQ(sn_arena_extend(arena, 3), 0);
  CHECK_EQ(sn_arena_extend(arena, 5000000), 3);
  size_t committed = arena->committed;
  sn_arena_drop_to(arena, 3);
  CHECK_EQ(sn_arena_extend(arena, 1), 3);
  CHECK_EQ(arena->committed, committed);
  CHECK_EQ(arena->high_water, 5000003);
  CHECK_EQ(arena->dropped, 5000000);
  CHECK_EQ(arena->allocations, 3);
  sn_env_finish(&env);
}

TEST(too_large_a_request_is_an_error_that_leaves_it_usable) {
  CHECK(sn_env_init(&env));
  size_t sizes[] = {env.scratch.reserved + 1, SIZE_MAX - 3, SIZE_MAX};
  for (size_t i = 0; i < SN_COUNT(sizes); i++) {
    CHECK_EQ(sn_try(&env, allocate, &(size_t){1}), SINTER_OK);
    CHECK_EQ(sn_try(&env, allocate, &sizes[i]), SINTER_ERROR_MEMORY);
    CHECK_CONTAINS(env.message, "out of memory");
  }
  sn_env_finish(&env);
}

static bool init_within(rlim_t address_space) {
#ifdef SN_ADDRESS_SANITIZER
  SKIP("AddressSanitizer needs terabytes of address space");
#endif
  struct rlimit usual;
  CHECK_EQ(getrlimit(RLIMIT_AS, &usual), 0);
  CHECK_EQ(setrlimit(RLIMIT_AS, &(struct rlimit){address_space, usual.rlim_max}), 0);
  bool made = sn_env_init(&env);
  CHECK_EQ(setrlimit(RLIMIT_AS, &usual), 0);
  return made;
}

TEST(takes_a_small_share_of_a_limited_address_space) {
  CHECK(init_within(256 << 20));
  CHECK_EQ(env.scratch.reserved, 16 << 20);
  sn_arena_extend(&env.scratch, 16 << 20);
  env.scratch.base[(16 << 20) - 1] = 1;
  CHECK_EQ(sn_try(&env, allocate, &(size_t){1}), SINTER_ERROR_MEMORY);
  CHECK_STR(env.message, "out of memory: an arena of 16 MiB is full");
  sn_env_finish(&env);
}

TEST(says_so_when_no_address_space_is_left) {
  CHECK(!init_within(1 << 20));
  CHECK(!env.scratch.base && !env.output.base);
}
