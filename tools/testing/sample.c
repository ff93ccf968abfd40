// Cases with every kind of verdict, for harness_test.sh to run.
#include "tools/testing/test.h"

#include <limits.h>
#include <stdlib.h>

TEST(passes) {
  CHECK(1 < 2);
  CHECK_EQ(-1, -1L);
  CHECK_EQ((void *)0, NULL);
  CHECK_STR("a", "a");
  CHECK_CONTAINS("abc", "b");
}

TEST(files) {
  const char *folder = test_temp_dir();
  test_write_file(test_format("%s/a.bin", folder), "x\0y", 3);
  const char *const *paths = test_glob(test_format("%s/*.bin", folder));
  size_t size;
  CHECK_EQ(test_read_file(paths[0], &size)[2], 'y');
  CHECK_EQ(size, 3);
  CHECK_EQ(paths[1], NULL);
}

TEST(wrong_check) {
  CHECK(2 < 1);
  abort();
}

TEST(wrong_number) {
  CHECK_EQ(2 + 2, 5);
}

TEST(wrong_string) {
  CHECK_STR("one\n[PASS] two", "three");
}

TEST(wrong_part) {
  CHECK_CONTAINS("abc", "x");
}

TEST(wrong_pattern) {
  test_glob("no such file*");
}

TEST(skips) {
  SKIP("no %s", "peer");
}

static void check_even(const void *number) {
  CHECK_EQ(*(const int *)number % 2, 0);
}

TEST(table) {
  for (int number = 1; number <= 2; number++)
    test_case(check_even, &number, "%d", number);
}

TEST(crashes) {
  abort();
}

TEST(overflows) {
  volatile int largest = INT_MAX;
  largest = largest + 1;
}

// Several blocks, as a stale register or stack slot may still point at one.
TEST(leaks) {
  static void *volatile last;
  for (int i = 0; i < 8; i++)
    last = malloc(1);
  CHECK(last);
}
