// The search, on every small history.
#include "bench/history/bisect_search.h"

#include "tools/testing/test.h"

struct history {
  size_t count;
  uint64_t bad; // a bit for each commit
  uint64_t broken;
  uint64_t asked;
};

static bool has(uint64_t set, size_t index) {
  return set >> index & 1;
}

static enum bisect_answer ask(void *user, size_t index) {
  struct history *history = user;
  CHECK(index > 0 && index < history->count - 1 && !has(history->asked, index));
  history->asked |= UINT64_C(1) << index;
  if (has(history->broken, index))
    return BISECT_UNTESTABLE;
  return has(history->bad, index) ? BISECT_BAD : BISECT_GOOD;
}

static struct bisect_bracket search(struct history *history) {
  struct bisect_bracket bracket;
  CHECK(bisect_search(history->count, ask, history, &bracket));
  return bracket;
}

TEST(brackets_every_culprit_as_tightly_as_every_set_of_broken_commits_allows) {
  for (size_t count = 2; count <= 13; count++) {
    for (size_t culprit = 1; culprit < count; culprit++) {
      for (uint64_t broken = 0; broken < UINT64_C(1) << (count - 1); broken += 2) {
        struct bisect_bracket found =
            search(&(struct history){count, UINT64_MAX << culprit, broken, 0});
        size_t good = culprit - 1;
        size_t bad = culprit;
        while (has(broken, good))
          good--;
        while (has(broken, bad))
          bad++;
        CHECK_EQ(found.good, good);
        CHECK_EQ(found.bad, bad);
      }
    }
  }
}

TEST(finds_a_turn_for_the_worse_where_a_regression_comes_and_goes) {
  for (uint64_t inner = 0; inner < 1024; inner++) {
    uint64_t bad = (inner | 1024) << 1;
    struct bisect_bracket found = search(&(struct history){12, bad, 0, 0});
    CHECK(found.good + 1 == found.bad && !has(bad, found.good) && has(bad, found.bad));
  }
}

TEST(asks_logarithmically_often) {
  for (size_t culprit = 1; culprit < 64; culprit++) {
    struct history whole = {64, UINT64_MAX << culprit, 0, 0};
    search(&whole);
    CHECK(__builtin_popcountll(whole.asked) <= 6);
    // Commits 22 to 41 are broken, which matters little unless the culprit touches them.
    struct history torn = {64, UINT64_MAX << culprit, UINT64_C(0xfffff) << 22, 0};
    search(&torn);
    CHECK((culprit > 14 && culprit < 48) || __builtin_popcountll(torn.asked) <= 7);
  }
}

static enum bisect_answer stop(void *user, size_t index) {
  (void)index;
  ++*(int *)user;
  return BISECT_STOP;
}

TEST(stops_when_told) {
  int calls = 0;
  struct bisect_bracket bracket;
  CHECK(!bisect_search(16, stop, &calls, &bracket));
  CHECK_EQ(calls, 1);
}
