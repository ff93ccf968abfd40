// The comparison and its gate, on made-up runs whose right verdict is known.
#include "bench/compare/compare.h"

#include <math.h>
#include <string.h>

#include "bench/compare/change.h"
#include "tools/testing/test.h"

static json_t *runs[SIDES];
static json_t *result;

static json_t *make_shader(int number) {
  return json_pack(
      "{s:s, s:s, s:s, s:i, s:i, s:i, s:i, s:s, s:[{s:s, s:i}, {s:s, s:i}, {s:s, s:i}],"
      " s:[{s:s, s:{s:i, s:i, s:i}}]}",
      "name", test_format("s%d", number), "sha256", test_format("hash%d", number), "status", "ok",
      "instructions", 99000, "driver_instructions", 1000, "peak_bytes", 50000, "leaked_bytes", 0,
      "output_sha256", "same", "passes", "name", "read", "instructions", 30000, "name", "small",
      "instructions", 2000, "name", "simplify", "instructions", 67000, "entry_points", "name",
      "main", "statistics", "inst", 100 * (number + 1), "blocks", 3, "waves", 8);
}

// 100 shaders of 100,000 instructions each.
static json_t *make_run(void) {
  json_t *run =
      json_pack("{s:{s:s}, s:{s:s, s:s}, s:{s:s}, s:[{s:s, s:[{s:s, s:i}]}], s:[{s:s, s:i}], s:[],"
                " s:[{s:s, s:[ii], s:[ii], s:[ii], s:[{s:s, s:[ii]}]}]}",
                "options", "target", "spirv", "machine", "cpu", "A", "architecture", "x86_64",
                "build", "compiler", "gcc 12", "passes", "name", "read", "functions", "name",
                "parse", "instructions", 1000, "structs", "name", "sn_src", "size", 16, "shaders",
                "growth", "name", "loops", "sizes", 10, 100, "instructions", 1000, 9000,
                "peak_bytes", 1000, 9000, "passes", "name", "simplify", "instructions", 500, 5000);
  for (int i = 0; i < 100; i++)
    json_array_append_new(json_object_get(run, "shaders"), make_shader(i));
  return run;
}

static void start(void) {
  for (enum side side = BASE; side < SIDES; side++) {
    json_decref(runs[side]);
    runs[side] = make_run();
  }
}

static json_t *row_of(const json_t *record, const char *key, size_t index) {
  return json_array_get(json_object_get(record, key), index);
}

static json_t *shader_at(size_t index) {
  return row_of(runs[NEW], "shaders", index);
}

static void bump(json_t *record, const char *key, int64_t amount) {
  set_integer(record, key, get_integer(record, key) + amount);
}

static void slow_down(const char *pass, size_t shaders, int64_t amount) {
  for (size_t i = 0; i < shaders; i++)
    bump(named_row(json_object_get(shader_at(i), "passes"), pass), "instructions", amount);
}

static void change_code(size_t shader, const char *figure, int64_t amount) {
  bump(json_object_get(row_of(shader_at(shader), "entry_points", 0), "statistics"), figure, amount);
}

// The kinds of the findings, each followed by a space.
static const char *judge_within(const json_t *budgets) {
  struct thresholds thresholds = thresholds_default();
  json_decref(result);
  result = compare_budgeted_runs(runs[BASE], runs[NEW], budgets, &thresholds);
  const char *kinds = "";
  FOR_EACH (finding, json_object_get(result, "findings"))
    kinds = test_format("%s%s ", kinds, get_text(finding, "kind"));
  CHECK_EQ(comparison_failed(result), *kinds != '\0');
  return kinds;
}

static const char *judge(void) {
  return judge_within(NULL);
}

static const char *warning(size_t index) {
  const char *text = json_string_value(row_of(result, "warnings", index));
  return text ? text : "none";
}

TEST(equal_runs_pass) {
  start();
  CHECK_STR(judge(), "");
  CHECK_EQ(get_integer(result, "shared"), 100);
  CHECK_EQ(get_integer(json_object_get(result, "instructions"), "new"), 10000000);
  CHECK_STR(warning(0), "none");
}

TEST(the_total_trips_just_past_its_threshold_and_names_pass_and_function) {
  start();
  slow_down("read", 100, 150);
  slow_down("simplify", 100, 50);
  CHECK_STR(judge(), "");
  slow_down("read", 1, 1);
  bump(row_of(row_of(runs[NEW], "passes", 0), "functions", 0), "instructions", 15001);
  CHECK_STR(judge(), "instructions ");
  CHECK_STR(get_text(row_of(result, "passes", 0), "name"), "read");
  CHECK_STR(get_text(row_of(row_of(result, "passes", 0), "shaders", 0), "name"), "s0");
  CHECK_STR(get_text(result, "summary"),
            "compile time regressed: +0.20% instructions, mostly in read (+0.50%), function parse");
}

TEST(work_between_passes_counts_only_when_both_sides_measured_it) {
  start();
  for (size_t i = 0; i < 100; i++)
    bump(shader_at(i), "driver_instructions", 500);
  CHECK_STR(judge(), "instructions ");
  CHECK_STR(get_text(row_of(result, "passes", 0), "name"), BETWEEN_PASSES);
  json_object_del(row_of(runs[BASE], "shaders", 0), "driver_instructions");
  CHECK_STR(judge(), "");
}

TEST(a_slower_pass_cannot_hide_behind_a_faster_one_unless_the_total_gains) {
  start();
  slow_down("small", 100, 1000);
  slow_down("simplify", 100, -1000);
  CHECK_STR(judge(), "pass ");
  slow_down("simplify", 100, -1000);
  CHECK_STR(judge(), "");
  CHECK_CONTAINS(get_text(result, "summary"), "improved: -1.00% instructions");
}

TEST(a_renamed_pass_is_no_regression) {
  start();
  for (size_t i = 0; i < 100; i++)
    set_text(row_of(shader_at(i), "passes", 2), "name", "combine");
  CHECK_STR(judge(), "");
}

TEST(a_rise_from_nothing_is_put_in_words) {
  start();
  slow_down("added", 100, 1000);
  CHECK_STR(judge(), "instructions ");
  CHECK_CONTAINS(get_text(result, "summary"), "mostly in added (which BASE does not run)");
  start();
  json_t *entry = row_of(row_of(runs[BASE], "shaders", 0), "entry_points", 0);
  set_integer(json_object_get(entry, "statistics"), "calls", 0);
  change_code(0, "calls", 3);
  CHECK_STR(judge(), "code ");
  CHECK_CONTAINS(get_text(result, "summary"), "+3 calls (up from none)");
}

TEST(a_finding_that_no_pass_explains_blames_none) {
  start();
  bump(shader_at(0), "peak_bytes", 100000);
  CHECK_STR(judge(), "peak ");
  CHECK_STR(get_text(result, "summary"), "peak memory regressed: +2.00%");
}

TEST(probes_on_one_side_only_are_warned_of) {
  start();
  json_object_del(runs[BASE], "growth");
  CHECK_STR(judge(), "");
  CHECK_STR(warning(0), "BASE was run without --growth, so growth is not gated");
}

TEST(one_slow_shader_trips_though_the_total_does_not) {
  start();
  slow_down("simplify", 1, 6000);
  CHECK_STR(judge(), "shader ");
  CHECK_STR(get_text(result, "summary"),
            "s0 compiles more slowly: +6.00% instructions, first of all in simplify");
}

TEST(a_lost_shader_fails_and_a_gained_one_does_not) {
  start();
  set_text(shader_at(3), "status", "skipped");
  set_text(shader_at(3), "message", "needs Int64");
  CHECK_STR(judge(), "lost ");
  CHECK_CONTAINS(get_text(result, "summary"), "s3 no longer compiles: skipped: needs Int64");
  json_t *swap = runs[BASE];
  runs[BASE] = runs[NEW];
  runs[NEW] = swap;
  CHECK_STR(judge(), "");
  CHECK_EQ(json_array_size(json_object_get(result, "gained")), 1);
  set_text(shader_at(3), "status", "refused");
  CHECK_STR(judge(), "");
  CHECK_CONTAINS(warning(0), "1 shader that neither side compiles");
}

TEST(shaders_pair_by_content) {
  start();
  set_text(shader_at(0), "name", "moved/s0");
  CHECK_STR(judge(), "");
  CHECK_STR(warning(0), "none");
  set_text(shader_at(0), "sha256", "edited");
  slow_down("read", 1, 900000);
  bump(row_of(row_of(runs[NEW], "passes", 0), "functions", 0), "instructions", 900000);
  CHECK_STR(judge(), "");
  CHECK_EQ(get_integer(result, "shared"), 99);
  CHECK_CONTAINS(warning(0), "different corpora: 1 shader only in BASE and 1 only in NEW");
  CHECK(!row_of(find_row(json_object_get(result, "passes"), "read"), "functions", 0));
}

TEST(other_machines_and_toolchains_are_warned_of) {
  start();
  slow_down("read", 100, 1000);
  set_text(json_object_get(runs[NEW], "machine"), "cpu", "B");
  set_text(json_object_get(runs[NEW], "build"), "compiler", "gcc 13");
  CHECK_STR(judge(), "instructions ");
  CHECK_CONTAINS(warning(0), "different machines (processor): A against B; clocks are not");
  CHECK_CONTAINS(warning(1), "different toolchains (compiler): gcc 12 against gcc 13");
  set_text(json_object_get(runs[NEW], "machine"), "architecture", "aarch64");
  CHECK_STR(judge(), "");
  CHECK_CONTAINS(get_text(result, "summary"), "compile time was not compared");
}

TEST(changed_build_flags_are_named) {
  start();
  set_text(json_object_get(runs[BASE], "build"), "flags", "-O2 -g");
  set_text(json_object_get(runs[NEW], "build"), "flags", "-g -O3  -fno-inline");
  CHECK_STR(judge(), "");
  CHECK_STR(warning(0), "different build flags: NEW adds -O3 -fno-inline and drops -O2");
}

TEST(runs_with_nothing_in_common_do_not_pass) {
  start();
  json_array_clear(json_object_get(runs[NEW], "shaders"));
  CHECK_STR(judge(), "");
  CHECK_STR(get_text(result, "verdict"), "none");
}

TEST(a_run_without_counts_is_not_taken_for_zero) {
  start();
  FOR_EACH (shader, json_object_get(runs[BASE], "shaders"))
    json_object_del(shader, "instructions");
  CHECK_STR(judge(), "");
  CHECK(!json_object_get(result, "instructions"));
  CHECK_CONTAINS(warning(0), "BASE has no instruction counts, so compile time is not gated");
}

static void set_costs(json_t *record, const char *key, int small, int large) {
  json_object_set_new(record, key, json_pack("[ii]", small, large));
}

TEST(growth_trips_on_a_quadratic_but_not_on_a_smaller_fixed_cost) {
  start();
  json_t *probe = row_of(runs[NEW], "growth", 0);
  set_costs(probe, "instructions", 890, 8890);
  CHECK_STR(judge(), "");
  set_costs(probe, "instructions", 1010, 10000);
  set_costs(row_of(probe, "passes", 0), "instructions", 510, 6000);
  CHECK_STR(judge(), "growth ");
  CHECK_CONTAINS(get_text(result, "summary"), "simplify grows faster");
  json_object_del(probe, "instructions");
  set_text(probe, "status", "hung");
  CHECK_STR(judge(), "lost ");
}

TEST(memory_findings) {
  start();
  bump(shader_at(7), "peak_bytes", 6000);
  CHECK_STR(judge(), "peak ");
  CHECK_CONTAINS(get_text(result, "summary"), "s7 needs more memory: +12.00%");
  bump(shader_at(8), "peak_bytes", 50000);
  bump(row_of(shader_at(8), "passes", 1), "allocated_bytes", 50000);
  CHECK_STR(judge(), "peak ");
  CHECK_CONTAINS(get_text(result, "summary"), "+1.12%, first of all in small");
  bump(shader_at(0), "leaked_bytes", 32);
  bump(row_of(runs[NEW], "structs", 0), "size", 8);
  CHECK_STR(judge(), "leak struct peak ");
}

TEST(code_is_gated_on_its_total_in_the_direction_that_hurts) {
  start();
  change_code(0, "blocks", 5);
  change_code(0, "waves", 2);
  change_code(0, "inst", 2);
  change_code(1, "inst", -2);
  CHECK_STR(judge(), "");
  change_code(2, "inst", 1);
  CHECK_STR(judge(), "code ");
  change_code(1, "waves", -4);
  CHECK_STR(judge(), "code code ");
}

static double interval_end(const json_t *figure, size_t end) {
  return json_number_value(row_of(figure, "absolute_interval", end));
}

// The changes 1 to 6 have mean 3.5 and standard error 0.7638, and t(0.975, 5) is 2.5706.
TEST(the_code_verdict_follows_students_intervals) {
  start();
  for (size_t i = 0; i < 6; i++)
    change_code(i, "inst", -(int64_t)i - 1);
  CHECK_STR(judge(), "");
  const json_t *figure = row_of(result, "code", 0);
  CHECK_STR(get_text(figure, "verdict"), "helped");
  CHECK_EQ(get_integer(figure, "affected_base"), 2100);
  CHECK_EQ(get_integer(json_object_get(figure, "helped"), "count"), 6);
  CHECK(fabs(interval_end(figure, 0) + 5.4633) < 1e-3);
  CHECK(fabs(interval_end(figure, 1) + 1.5367) < 1e-3);
  change_code(6, "inst", 12);
  CHECK_STR(judge(), "");
  CHECK_STR(get_text(row_of(result, "code", 0), "verdict"), "inconclusive");
}

static const char *read_thresholds(const char *fields, struct thresholds *thresholds) {
  const char *path = test_format("%s/t.json", test_temp_dir());
  const char *text = test_format("\xef\xbb\xbf{\"format\": \"sinter-thresholds\",\r\n%s}", fields);
  test_write_file(path, text, strlen(text));
  struct error error;
  return thresholds_choose(thresholds, path, NULL, NULL, &error) ? "ok"
                                                                 : test_format("%s", error.text);
}

TEST(thresholds_are_read_strictly) {
  struct thresholds limits;
  CHECK_STR(read_thresholds("\"version\": 1, \"Total_Percent\": 3", &limits), "ok");
  CHECK(limits.total_percent == 3 && limits.pass_percent == thresholds_default().pass_percent);
  CHECK_CONTAINS(read_thresholds("\"version\": 1, \"totl_percent\": 3", &limits),
                 "t.json: unknown threshold \"totl_percent\"");
  CHECK_CONTAINS(read_thresholds("\"version\": 1, \"peak_percent\": \"3%\"", &limits),
                 "peak_percent takes a number");
  CHECK_CONTAINS(read_thresholds("\"version\": 1, \"peak_percent\": -1", &limits),
                 "peak_percent takes a number");
  CHECK_CONTAINS(read_thresholds("\"version\": 1, \"leak_bytes\": 1, \"LEAK_BYTES\": 2", &limits),
                 "given twice");
  CHECK_CONTAINS(read_thresholds("\"version\": 2", &limits), "newer");
  CHECK_CONTAINS(read_thresholds("\"Version\": 1", &limits), "write \"Version\" as \"version\"");
  CHECK_CONTAINS(read_thresholds("\"version\": 1.0", &limits), "with no point and no quotes");
  CHECK_CONTAINS(read_thresholds("\"version\": 1,\r\n", &limits),
                 "line 3: JSON allows no comma after the last item");
  struct error error;
  CHECK(thresholds_choose(&limits, THRESHOLDS_PATH, NULL, NULL, &error));
}

// Each shader holds 1,000 sources at its peak, so the price is 8,000 bytes a shader.
static void grow_sources(void) {
  start();
  set_integer(row_of(runs[NEW], "structs", 0), "size", 24);
  FOR_EACH (shader, json_object_get(runs[BASE], "shaders"))
    json_object_set_new(shader, "peaks",
                        json_pack("[{s:i, s:{s:i}}]", "peak_bytes", 50000, "held", "sn_src", 1000));
}

static void raise_peaks(size_t shaders, int64_t bytes) {
  for (size_t i = 0; i < shaders; i++)
    bump(shader_at(i), "peak_bytes", bytes);
}

static const char *judge_with_budget(int bytes) {
  json_t *budgets = json_pack("{s:i}", "sn_src", bytes);
  const char *kinds = judge_within(budgets);
  json_decref(budgets);
  return kinds;
}

TEST(only_the_rise_beyond_the_price_of_budgeted_growth_is_a_peak_finding) {
  grow_sources();
  raise_peaks(100, 8000);
  CHECK_STR(judge_with_budget(20), "struct peak ");
  CHECK_STR(judge_with_budget(24), "");
  CHECK_EQ(get_integer(json_object_get(result, "peak_bytes"), "budgeted"), 800000);
  raise_peaks(1, 6000);
  CHECK_STR(judge_with_budget(24), "peak ");
  CHECK_CONTAINS(get_text(result, "summary"), "s0 needs more memory: +28.00% (+12.00% beyond");
  raise_peaks(100, 940);
  CHECK_STR(judge_with_budget(24), "peak ");
  CHECK_CONTAINS(get_text(result, "summary"), "regressed: +18.00% (+2.00% beyond the price");
}

TEST(a_grown_struct_is_priced_and_its_budget_lifts_the_finding) {
  grow_sources();
  CHECK_STR(judge(), "struct ");
  CHECK_CONTAINS(get_text(result, "summary"), "sn_src 16 -> 24: +781.2 KiB, +16% of the peak");
  CHECK_STR(judge_with_budget(20), "struct ");
  CHECK_STR(judge_with_budget(24), "");
  CHECK_EQ(get_integer(row_of(result, "prices", 0), "bytes"), 800000);
}
