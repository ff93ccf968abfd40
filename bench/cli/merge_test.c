// `sinter-bench run --shard` and `merge` from end to end, on the fake libsinter.
#include <stdlib.h>

#include "bench/testing/stage.h"
#include "tools/testing/test.h"

#define SHARD(...) BENCH("run", "c", "--no-clocks", __VA_ARGS__).status

static void create_corpus(void) {
  stage_create();
  const char *const names[] = {"a.spv", "a/z.spv", "a-b.spv", "b/c/d.spv", "e.spv"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    stage_module(test_format("c/%s", names[i]), i + 1);
}

TEST(merged_shards_equal_one_whole_run_byte_for_byte) {
  create_corpus();
  stage_write("c/bad.spv", "refuse");
  setenv("SOURCE_DATE_EPOCH", "0", true);
  struct outcome whole = BENCH("run", "c", "--no-clocks", "-j1", "--out=whole");
  CHECK(SHARD("--shard=1/2", "-j1", "--out=1") <= 1);
  CHECK(SHARD("--shard=2/2", "-j1", "--out=2") <= 1);
  CHECK(strtol(stage_json("1", "total.instructions"), NULL, 10) > 0);
  CHECK(strtol(stage_json("2", "total.instructions"), NULL, 10) > 0);
  struct outcome merged = BENCH("merge", "2", "1", "--out=merged");
  CHECK_EQ(merged.status, 1);
  CHECK_STR(merged.output, whole.output);
  size_t size = 0;
  CHECK_STR(test_read_file("merged", &size), test_read_file("whole", &size));
}

static void check_refused(struct outcome merge, const char *message) {
  CHECK_CONTAINS(merge.messages, message);
  CHECK_EQ(merge.status, 2);
}

TEST(only_all_the_shards_of_one_run_are_merged) {
  create_corpus();
  CHECK_EQ(SHARD("--no-counts", "--shard=1/2", "--out=one"), 0);
  CHECK_EQ(SHARD("--no-counts", "--shard=2/2", "--out=two"), 0);
  CHECK_EQ(SHARD("--no-counts", "--shard=2/3", "--out=third"), 0);
  CHECK_EQ(SHARD("--no-counts", "--shard=2/2", "-O0", "--out=plain"), 0);
  CHECK_EQ(SHARD("--no-counts", "--out=whole"), 0);
  stage_module("c/new.spv", 1);
  CHECK_EQ(SHARD("--no-counts", "--shard=2/2", "--out=grown"), 0);
  check_refused(BENCH("merge", "one", "grown"), "differ in the names in their corpus");
  const char *alter[] = {"sh", "-c", "echo >>prefix/libexec/sinter/sinter-worker", NULL};
  CHECK_EQ(stage_run(alter).status, 0);
  CHECK_EQ(SHARD("--no-counts", "--shard=2/2", "--out=rebuilt"), 0);
  check_refused(BENCH("merge"), "name the shards");
  check_refused(BENCH("merge", "one"), "shard 2/2 is missing");
  check_refused(BENCH("merge", "two"), "shard 1/2 is missing");
  check_refused(BENCH("merge", "one", "two", "one"), "one and one are both shard 1/2");
  check_refused(BENCH("merge", "one", "third"), "differ in the number of shards (2 against 3)");
  check_refused(BENCH("merge", "one", "plain"), "differ in the option \"optimise\"");
  check_refused(BENCH("merge", "one", "rebuilt"), "they differ in the build");
  check_refused(BENCH("merge", "whole"), "whole is a whole run");
  check_refused(BENCH("merge", "one", "two", "--build=one"), "one is not a build.json");
  stage_write("build.json", "{\"revision\": \"def456\"}");
  CHECK_CONTAINS(BENCH("merge", "one", "two", "--build=build.json").output, "at def456");
}

TEST(a_shard_may_be_empty_but_not_all_of_them) {
  stage_create();
  stage_write("c/notes.txt", "");
  CHECK_EQ(SHARD("--shard=1/1", "--partial", "--out=empty"), 0);
  check_refused(BENCH("merge", "empty"), "no shard holds a shader");
}
