// `sinter-bench peers` from end to end. The fake Sinter copies a module and the fake peer halves
// it, rounding down, so every size ratio is known.
#include <math.h>
#include <stdlib.h>

#include "bench/testing/stage.h"
#include "tools/testing/test.h"

static double number(const char *path) {
  return strtod(stage_json("peers.json", path), NULL);
}

TEST(means_are_geometric_for_each_folder_and_overall) {
  stage_create();
  stage_module("c/one/a.spv", 3);
  stage_module("c/two/deep/b.spv", 10);
  struct outcome run = BENCH("peers", "c", "--out", "peers.json");
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.output, "against spirv-opt -O v1999.1");
  CHECK_CONTAINS(run.output, "goals are set against spirv-opt 2026.4");
  CHECK_CONTAINS(run.output, "size: 2.45x the body instructions of spirv-opt (geometric mean); "
                             "2.17x in total");
  CHECK_CONTAINS(run.output, "cold: not measured");
  CHECK_STR(stage_json("peers.json", "folders.1.name"), "\"two\"");
  CHECK_STR(stage_json("peers.json", "folders.0.size"), "3.0");
  double first = number("shaders.0.peer_ns") / number("shaders.0.sinter_ns");
  double second = number("shaders.1.peer_ns") / number("shaders.1.sinter_ns");
  CHECK(fabs(number("total.speed") / sqrt(first * second) - 1) < 0.01);
}

TEST(cold_runs_one_process_on_the_large_modules) {
  stage_create();
  stage_module("c/small.spv", 20);
  stage_module("c/tiny.spv", 10);
  stage_module("c/x.spv", 900);
  stage_module("c/y.spv", 1000);
  CHECK_EQ(BENCH("peers", "c", "--rounds=2", "--out=peers.json").status, 0);
  CHECK_STR(test_read_file("cold.log", NULL), "--stats 3\n--stats 3\n--stats 3\n--stats 3\n");
  CHECK(number("total.cold.peer_ns") == number("shaders.2.peer_ns") + number("shaders.3.peer_ns"));

  stage_write("prefix/bin/sinter", "#!/bin/sh\necho broken >&2\nexit 1\n");
  struct outcome run = BENCH("peers", "c");
  CHECK_EQ(run.status, 2);
  CHECK_CONTAINS(run.messages, "--stats exited with status 1: broken");
  CHECK_CONTAINS(run.output, "warm: ");
}

TEST(chosen_passes_reach_the_title_and_the_cold_process) {
  stage_create();
  stage_module("c/x.spv", 900);
  stage_write("prefix/bin/sinter", "#!/bin/sh\necho \"$3 $4\" >cold.log\n");
  struct outcome run = BENCH("peers", "c", "--passes=fold");
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.output, "sinter --passes=fold against");
  CHECK_STR(test_read_file("cold.log", NULL), "--passes fold\n");
}

TEST(only_our_own_failures_fail_the_command) {
  stage_create();
  stage_write("c/short.spv", "tiny");
  struct outcome run = BENCH("peers", "c");
  CHECK_CONTAINS(run.output, "short.spv: skipped: spirv-opt refused: incomplete header");
  CHECK_EQ(run.status, 0);
  stage_write("c/crash.spv", "crash");
  CHECK_EQ(BENCH("peers", "c").status, 1);
}

TEST(markdown_states_the_method_and_escapes_names) {
  stage_create();
  stage_module("c/<b>|x.spv", 10);
  CHECK_EQ(BENCH("peers", "c", "--markdown", "peers.md").status, 0);
  const char *report = test_read_file("peers.md", NULL);
  CHECK_CONTAINS(report, "## Method");
  CHECK_CONTAINS(report, "- machine: ");
  CHECK_CONTAINS(report, "| \\<b\\>\\|x.spv | 10 | 10 | 5 | 2.00x |\n");
}

TEST(an_absent_or_broken_peer_names_the_installer) {
  stage_create();
  stage_write("peer/lib/libSPIRV-Tools-opt.so", "not a library");
  struct outcome run = BENCH("peers");
  CHECK_EQ(run.status, 2);
  CHECK_CONTAINS(run.messages, "tools/install-peers");
  unsetenv("SINTER_PEERS");
  setenv("XDG_CACHE_HOME", "cache", true);
  run = BENCH("peers");
  CHECK_EQ(run.status, 2);
  CHECK_CONTAINS(run.messages, "cache/sinter/peers/lib/libSPIRV-Tools-opt.so");
  CHECK_CONTAINS(run.messages, "run tools/install-peers");
}
