// `sinter-bench run` from end to end, on the fake libsinter, whose figures are known.
#include <stdlib.h>
#include <string.h>

#include "bench/testing/stage.h"
#include "tools/testing/test.h"

TEST(reports_the_built_in_corpus) {
  stage_create();
  struct outcome run = BENCH("run", "--no-counts");
  CHECK_STR(run.messages, "");
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.output, "at abc123 with changes");
  CHECK_CONTAINS(run.output, "2 shaders, 30 body instructions");
  CHECK_CONTAINS(
      run.output,
      "  pass            time  spread   share  allocated  peak bytes  runs  no change\n"
      "  read-spirv   20.0 us    0.0%   11.8%      200 B      1000 B     2          0  ##\n"
      "  inline       60.0 us    0.0%   35.3%      600 B    2.93 KiB     2          0  #######\n"
      "  dce          80.0 us    0.0%   47.1%      800 B    1.95 KiB     4          2  #########\n"
      "  write-spirv  10.0 us    0.0%    5.9%      100 B       500 B     2          0  #\n"
      "  all passes    170 us    0.0%  100.0%   1.66 KiB    2.93 KiB    10          2\n");
  CHECK_CONTAINS(run.output, "  sn_instr       24      1           7        4    60    1.41 KiB");
  CHECK_CONTAINS(run.output, "  side tables     -      -           -        -     2        16 B");
  CHECK_CONTAINS(run.output, "2 entry points: 14 inst");
}

TEST(run_file_holds_what_the_report_shows) {
  stage_create();
  CHECK_CONTAINS(BENCH("run", "--no-counts", "--out=run.json", "--repetitions", "2").output,
                 "read-spirv");
  CHECK_STR(stage_json("run.json", "format"), "\"sinter-run\"");
  CHECK_STR(stage_json("run.json", "version"), "1");
  CHECK_STR(stage_json("run.json", "build.flags"), "\"-O2\"");
  CHECK_STR(stage_json("run.json", "machine.system"), "\"Linux\"");
  CHECK_STR(stage_json("run.json", "passes.2"),
            "{\"name\":\"dce\",\"time_ns\":80000,\"spread_ns\":0,\"allocations\":80,"
            "\"allocated_bytes\":800,\"peak_bytes\":2000,\"runs\":4,\"unchanged_runs\":2}");
  CHECK_STR(stage_json("run.json", "structs.1.name"), "\"sn_src\"");
  CHECK_STR(stage_json("run.json", "structs.1.size"), "16");
  CHECK_STR(stage_json("run.json", "shaders.0.nodes_after"), "\"inline\"");
  CHECK_STR(stage_json("run.json", "shaders.0.peak_bytes"), "3000");
  CHECK(strcmp(stage_json("run.json", "shaders.0.samples_ns.1"), "absent") != 0);
  CHECK_STR(stage_json("run.json", "shaders.0.samples_ns.2"), "absent");
}

TEST(options_reach_the_compiler_and_the_trace_has_each_run) {
  stage_create();
  CHECK_EQ(BENCH("run", "--no-counts", "-O0", "--trace", "trace.json").status, 0);
  CHECK_STR(stage_json("trace.json", "traceEvents.0.name"), "\"a.spv\"");
  CHECK_STR(stage_json("trace.json", "traceEvents.1.dur"), "10.0");
  CHECK_STR(stage_json("trace.json", "traceEvents.2.name"), "\"write-spirv\"");
  CHECK_STR(stage_json("trace.json", "traceEvents.3.name"), "\"b.spv\"");
}

TEST(a_bad_shader_costs_only_itself) {
  stage_create();
  const char *const faults[] = {"chatter", "crash", "exit", "hang", "refuse"};
  for (size_t i = 0; i < 5; i++)
    stage_write(test_format("c/%s.spv", faults[i]), faults[i]);
  stage_module("c/z.spv", 3);
  struct outcome run =
      BENCH("run", "--no-counts", "c", "gone.spv", "--timeout=2", "--out", "run.json");
  CHECK_EQ(run.status, 1);
  CHECK_CONTAINS(run.output, "Failed: 5 shaders\n"
                             "  c/crash.spv: crashed: the worker crashed (Killed) in dce\n"
                             "  c/exit.spv: crashed: the worker exited with status 3 in dce\n"
                             "  c/hang.spv: hung: the worker gave no answer within 2 s in dce\n"
                             "  c/refuse.spv: refused: not SPIR-V\n"
                             "  gone.spv: unreadable: No such file or directory\n");
  CHECK_CONTAINS(run.messages, "left in a pass");
  CHECK_STR(stage_json("run.json", "corpus.measured"), "2");
}

TEST(a_skip_is_counted_and_leaves_the_status_alone) {
  stage_create();
  stage_write("c/mesh.spv", "unsupported");
  struct outcome run = BENCH("run", "--no-counts", "c");
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.output, "Skipped: 1 shader\n  mesh.spv: skipped: no such stage\n");
}

TEST(odd_names_stay_text) {
  stage_create();
  stage_module("c/caf\xe9 \033[1m\"%s\".SPV", 3);
  CHECK_CONTAINS(BENCH("run", "--no-counts", "c", "--out", "run.json").output,
                 "caf\\xe9 \\x1b[1m\"%s\".SPV");
  CHECK_STR(stage_json("run.json", "corpus.measured"), "1");
}

TEST(a_run_file_on_standard_output_has_it_to_itself) {
  stage_create();
  struct outcome run = BENCH("run", "--no-counts", "--out", "-");
  stage_write("run.json", run.output);
  CHECK_STR(stage_json("run.json", "corpus.measured"), "2");
  CHECK_CONTAINS(run.messages, "read-spirv");
}

static void check_broken(struct outcome run, const char *message) {
  CHECK_CONTAINS(run.messages, message);
  CHECK_STR(run.output, "");
  CHECK_EQ(run.status, 2);
}

TEST(wrong_usage_is_refused_before_measuring) {
  stage_create();
  stage_write("docs/notes.txt", "");
  check_broken(BENCH("walk"), "unknown command walk");
  check_broken(BENCH("run", "--fast"), "unknown option --fast");
  check_broken(BENCH("run", "--target=z80"), "unknown target");
  check_broken(BENCH("run", "nowhere"), "nowhere: No such file");
  check_broken(BENCH("run", "docs"), "docs: no shaders here");
  check_broken(BENCH("run", "--out", "nowhere/run.json"), "cannot write nowhere/run.json");
  check_broken(BENCH("run", "--out=x", "--trace=x"), "cannot both go to x");
  check_broken(BENCH("run", "--simulate", "--no-counts"), "--simulate needs counts");
  check_broken(BENCH("run", "--trace=x", "--no-clocks"), "--trace needs clocks");
  const char *const shards[] = {"0/2", "3/2", "1", "1/", "/2", "1/2x", "1/99999999999999999999"};
  for (size_t i = 0; i < sizeof shards / sizeof *shards; i++)
    check_broken(BENCH("run", "--shard", shards[i]), "--shard takes K/N");
  check_broken(BENCH("run", "--worker", "nothing"), "cannot run ./nothing");
  CHECK_CONTAINS(BENCH("run", "--help").output, "Example:\n  sinter-bench run ");
  CHECK_CONTAINS(BENCH("--help").output, "peers");
}

TEST(a_missing_tool_names_its_package) {
  stage_create();
  stage_write("a.frag", "#version 450\nvoid main() {}\n");
  const char *run[] = {"env", "PATH=.", "prefix/bin/sinter-bench", "run", NULL};
  check_broken(stage_run(run), "install the Debian package dwarves");
  const char *peers[] = {"env", "PATH=.", "prefix/bin/sinter-bench", "peers", "a.frag", NULL};
  check_broken(stage_run(peers), "install the Debian package glslang-tools");
}

TEST(a_stripped_worker_is_an_error_that_keeps_the_rest) {
  stage_create();
  const char *strip[] = {"strip", "prefix/libexec/sinter/sinter-worker", NULL};
  CHECK_EQ(stage_run(strip).status, 0);
  struct outcome run = BENCH("run", "--no-counts", "--out", "run.json");
  CHECK_EQ(run.status, 2);
  CHECK_CONTAINS(run.messages, "no struct sn_instr");
  CHECK_STR(stage_json("run.json", "corpus.measured"), "2");
}

TEST(without_valgrind_a_run_goes_on_without_counts) {
  stage_create();
  const char *link[] = {"sh", "-c", "ln -s \"$(command -v pahole)\" pahole", NULL};
  CHECK_EQ(stage_run(link).status, 0);
  const char *argv[] = {"env", "PATH=.", "prefix/bin/sinter-bench", "run", "--out=r", NULL, NULL};
  struct outcome run = stage_run(argv);
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.messages, "install the Debian package valgrind");
  CHECK_STR(stage_json("r", "total.instructions"), "absent");
  argv[5] = "--simulate";
  check_broken(stage_run(argv), "install the Debian package valgrind");
}

TEST(counts_simulation_and_probes_reach_the_report_and_the_file) {
  stage_create();
  struct outcome run = BENCH("run", "--no-clocks", "--simulate", "--growth", "-j1", "--out=r");
  CHECK_EQ(run.status, 0);
  CHECK_CONTAINS(run.output, "instructions   share  L1 misses  LL misses  mispredicts  allocated");
  CHECK_CONTAINS(run.output, "Growth probes");
  CHECK(strtol(stage_json("r", "shaders.1.passes.2.instructions"), NULL, 10) > 0);
  CHECK(strtol(stage_json("r", "total.simulated.branches"), NULL, 10) > 0);
  CHECK_CONTAINS(stage_json("r", "passes.2.files"), "fake_sinter.c");
  CHECK_STR(stage_json("r", "growth.0.peak_bytes"), "[3000,3000]");
  CHECK_STR(stage_json("r", "shaders.0.output_sha256"), stage_json("r", "shaders.0.sha256"));
  CHECK_STR(stage_json("r", "shaders.0.leaked_bytes"), "0");
  CHECK_STR(stage_json("r", "total.time_ns"), "absent");
  CHECK_STR(stage_json("r", "passes.0.time_ns"), "absent");
}

TEST(names_that_print_alike_stay_apart) {
  stage_create();
  stage_module("c/\\xe9.spv", 3);
  stage_module("c/\xe9.spv", 4);
  CHECK_EQ(BENCH("run", "--no-counts", "c", "--out=r").status, 0);
  CHECK_STR(stage_json("r", "shaders.0.name"), "\"\\\\xe9.spv\"");
  CHECK_STR(stage_json("r", "shaders.1.name"), "\"\\\\xe9.spv (2)\"");
}
