// `sinter-bench structs` from end to end, on small programs that gcc builds here.
#include <stdlib.h>

#include "bench/testing/repository.h"
#include "bench/testing/stage.h"
#include "tools/testing/test.h"

static void build(const char *program, const char *early_field, const char *late_field) {
  stage_write("a.c", test_format("typedef struct { char tag; %s long id; unsigned kind : 3; %s "
                                 "long data[]; } packet;\n"
                                 "struct queue { packet slots[4]; };\n"
                                 "struct port { struct queue in; char open; } port;\n"
                                 "struct other { int x; } other;\n"
                                 "int main(void) { return 0; }\n",
                                 early_field, late_field));
  CHECK_EQ(stage_run((const char *[]){"gcc", "-g", "a.c", "-o", program, NULL}).status, 0);
}

static void write_budgets(const char *path, const char *sizes) {
  stage_write(
      path,
      test_format("{\"format\": \"sinter-budgets\", \"version\": 1, \"structs\": {%s}}", sizes));
}

TEST(growth_fails_and_names_the_struct_and_the_field) {
  stage_create();
  build("old", "", "");
  build("new", "", "long stamp;");
  struct outcome outcome = BENCH("structs", "--base", "old", "new", "--json=out.json");
  CHECK_EQ(outcome.status, 1);
  CHECK_CONTAINS(outcome.output, "FAIL: packet 24 -> 32: added stamp");
  CHECK_CONTAINS(outcome.output, "queue 96 -> 128: slots embeds packet");
  CHECK_STR(stage_json("out.json", "changes.2.text"), "\"port 104 -> 136: in embeds queue\"");
  CHECK_EQ(BENCH("structs", "--base", "new", "new").status, 0);
  CHECK_EQ(BENCH("structs", "--base", "new", "old").status, 0);
  CHECK_EQ(BENCH("structs", "--base", "old", "new", "--match=other").status, 0);
  CHECK_CONTAINS(BENCH("structs", "--base", "old", "new", "--match=port").output, "added stamp");

  CHECK_EQ(BENCH("structs", "--base", "old", "new", "--write-budgets=b.json").status, 0);
  CHECK_STR(stage_json("b.json", "structs"), "{\"packet\":32,\"queue\":128,\"port\":136}");
  CHECK_EQ(BENCH("structs", "--base", "old", "new", "--budgets=b.json").status, 0);
  write_budgets("b.json", "\"packet\": 31");
  outcome = BENCH("structs", "new", "--budgets=b.json");
  CHECK_EQ(outcome.status, 1);
  CHECK_CONTAINS(outcome.output, "packet is 32 bytes, over its budget of 31");
}

TEST(a_field_that_fills_a_hole_is_shown_and_passes) {
  stage_create();
  build("old", "", "");
  build("new", "short port;", "");
  struct outcome outcome = BENCH("structs", "--base", "old", "new");
  CHECK_EQ(outcome.status, 0);
  CHECK_CONTAINS(outcome.output, "PASS: nothing grew; packet stays 24: added port");
}

static void check_refused(struct outcome outcome, const char *message) {
  CHECK_EQ(outcome.status, 2);
  CHECK_CONTAINS(outcome.messages, message);
}

TEST(nothing_to_judge_is_status_two) {
  stage_create();
  build("old", "", "");
  CHECK_EQ(stage_run((const char *[]){"strip", "old", "-o", "bare", NULL}).status, 0);
  check_refused(BENCH("structs", "--base", "old", "bare"), "bare: no debug information");
  check_refused(BENCH("structs", "--base", "absent", "old"), "absent: no such file");
  check_refused(BENCH("structs", "--base", ".", "old"), ".: a folder, not an ELF file");
  check_refused(BENCH("structs", "old", "--match=pack"), "no struct in old matches pack");
  check_refused(BENCH("structs", "old", "--json=old"), "old is an input");
  write_budgets("b.json", "\"pakcet\": 24");
  check_refused(BENCH("structs", "old", "--budgets=b.json"), "\"pakcet\"");
  write_budgets("b.json", "\"packet\": \"24 B\"");
  check_refused(BENCH("structs", "old", "--budgets=b.json"), "whole number of bytes");
}

TEST(a_revision_is_compared_with_the_working_tree) {
  stage_create();
  fake_repository_create("repo");
  CHECK_CONTAINS(BENCH("structs").output, "struct sn_instr: 24 bytes");
  struct outcome outcome = BENCH("structs", "--base=HEAD", "--repo=repo");
  CHECK_EQ(outcome.status, 0);
  CHECK_CONTAINS(outcome.output, "new:  the working tree");
  write_budgets("repo/reports/budgets.json", "\"sn_instr\": 16");
  CHECK_EQ(BENCH("structs", "--base=HEAD", "--repo=repo").status, 1);
  CHECK_EQ(BENCH("structs", "--base=HEAD", "HEAD", "--repo=repo").status, 0);
}

TEST(a_change_to_a_node_is_priced_by_the_installed_compiler) {
  stage_create();
  stage_module("corpus/a.spv", 100);
  for (int size = 24; size <= 32; size += 8) {
    stage_write("a.c",
                test_format("struct sn_instr { char bytes[%d]; } i; int main(void) {}\n", size));
    const char *gcc[] = {"gcc", "-g", "a.c", "-o", size == 24 ? "old" : "new", NULL};
    CHECK_EQ(stage_run(gcc).status, 0);
  }
  struct outcome outcome =
      BENCH("structs", "--base", "old", "new", "--corpus=corpus", "--json=out.json");
  CHECK_EQ(outcome.status, 1);
  CHECK_CONTAINS(outcome.output, "counted by the installed compiler");
  long nodes = strtol(stage_json("out.json", "prices.0.nodes"), NULL, 10);
  CHECK(nodes > 0);
  CHECK_STR(stage_json("out.json", "prices.0.bytes"), test_format("%ld", 8 * nodes));
  stage_write("bad/notes.txt", "no shader");
  CHECK_CONTAINS(BENCH("structs", "--base", "old", "new", "--corpus=bad").output, "No price: ");
  check_refused(BENCH("structs", "--base", "old", "new", "--corpus=absent"), "--corpus absent");
}
