// Metrics, the order of points, series, steps and creep, on made-up runs.
#include "bench/history/history.h"

#include <string.h>

#include "bench/compare/thresholds.h"
#include "bench/history/bisect_judge.h"
#include "bench/history/fixture.h"
#include "bench/history/metric.h"
#include "bench/history/print.h"
#include "tools/testing/test.h"

// Each series as its commits, then its events in brackets.
static const char *outline(void) {
  json_t *history = sample_describe();
  const char *text = "";
  FOR_EACH (series, json_object_get(history, "series")) {
    const json_t *points = json_object_get(series, "points");
    text = test_format("%s%s", text, series_index ? " |" : "");
    FOR_EACH (point, points)
      text = test_format("%s %s%s", text, get_text(point, "commit"),
                         has_text(point, "status", "ok") ? "" : "!");
    FOR_EACH (event, json_object_get(series, "events"))
      text = test_format("%s [%s%s]", text,
                         get_flag(event, "regression") ? "" : "gain: ", get_text(event, "text"));
  }
  json_decref(history);
  return *text ? text + 1 : text;
}

static size_t regressions_at(int number) {
  json_t *history = sample_describe();
  json_t *commits = json_pack("{s:b}", sample_commit(number), true);
  struct page page = {fopen("report", "w"), false};
  size_t count =
      history_print(&page, history, &(struct focus){.commits = commits, .rows = 5}).regressions;
  fclose(page.out);
  json_decref(commits);
  json_decref(history);
  return count;
}

TEST(metrics_are_parsed_and_read) {
  json_t *run = sample_run(&(struct sample){.dce = 7, .peak = 3, .inst = 1});
  static const struct {
    const char *name;
    int64_t value;
  } known[] = {{"instructions", 1000007}, {"pass:dce", 500007}, {"pass:idle", 0},
               {"peak", 10003},           {"code:inst", 101},   {"struct:sn_instr", 32}};
  struct metric metric;
  struct error error;
  int64_t value = 0;
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    CHECK(metric_parse(known[i].name, &metric, &error) && metric_read(&metric, run, &value));
    CHECK_EQ(value, known[i].value);
  }
  CHECK(metric_parse("code:spills", &metric, &error) && !metric_read(&metric, run, &value));
  json_object_del(run, "total");
  CHECK(metric_parse("pass:dce", &metric, &error) && !metric_read(&metric, run, &value));
  CHECK(metric_parse("code:waves", &metric, &error));
  CHECK_EQ(metric_worsening(&metric, 8, 6), 2);
  static const char *const wrong[] = {"", "pass", "pass:", "peaks", "time"};
  for (size_t i = 0; i < COUNT_OF(wrong); i++)
    CHECK(!metric_parse(wrong[i], &metric, &error));
  json_decref(run);
}

TEST(points_follow_the_graph_and_steps_name_their_pass) {
  sample_begin();
  sample_chain(8);
  STORE(7, .dce = 5000, .read = -9000);
  STORE(0, .dce = 0);
  STORE(2, .dce = 5000);
  STORE(1, .dce = 0);
  CHECK_STR(outline(), "c0 c1 c2 c7"
                       " [instructions rose 0.50% (1,000,000 to 1,005,000), most in dce, at c2: "
                       "Change] [gain: instructions fell 0.90% (1,005,000 to 996,000), most in "
                       "read, within the 5 commits of c2..c7]");
  CHECK_EQ(regressions_at(1), 0);
  CHECK_EQ(regressions_at(2), 1);
  CHECK_EQ(regressions_at(7), 0);
}

TEST(a_step_is_past_the_threshold) {
  sample_begin();
  sample_chain(2);
  sample_link(2, 0, "Other");
  STORE(0, .dce = 0);
  STORE(1, .dce = 2000);
  STORE(2, .dce = 2001);
  CHECK_EQ(regressions_at(1), 0);
  CHECK_EQ(regressions_at(2), 1);
}

TEST(every_kind_of_metric_steps) {
  sample_begin();
  sample_chain(2);
  STORE(0, .dce = 0);
  STORE(1, .dce = 20000, .read = -20000, .peak = 500, .inst = 1, .struct_bytes = 4);
  const char *text = outline();
  CHECK_CONTAINS(text, "[pass:dce rose 4.00%");
  CHECK_CONTAINS(text, "[peak rose 5.00% (10,000 to 10,500), most in dce");
  CHECK_CONTAINS(text, "[code:inst rose 1.00%");
  CHECK_CONTAINS(text, "[struct:sn_instr rose 12.50%");
  CHECK_EQ(regressions_at(1), 4);
}

TEST(a_side_branch_is_judged_against_its_fork_alone) {
  sample_begin();
  sample_chain(4);
  sample_link(10, 1, "Slow");
  STORE(0, .dce = 0);
  STORE(10, .dce = 5000);
  STORE(2, .dce = 0);
  STORE(3, .dce = 0);
  CHECK_STR(outline(), "c0 c2 c3 | c0 c10 [instructions rose 0.50% (1,000,000 to 1,005,000), most "
                       "in dce, within the 2 commits of c0..c10]");
  CHECK_EQ(regressions_at(2), 0);
  CHECK_EQ(regressions_at(10), 1);
}

TEST(other_conditions_are_other_series_but_build_flags_are_not) {
  sample_begin();
  sample_chain(7);
  STORE(0, .dce = 0);
  STORE(1, .dce = 10000, .target = "v3d");
  STORE(2, .dce = 20000, .corpus = "def");
  STORE(3, .dce = 30000, .compiler = "gcc 99");
  STORE(4, .dce = 40000, .passes = "dce");
  STORE(5, .flags = "-fno-inline");
  STORE(99, .dce = 50000);
  CHECK_STR(outline(), "c0 c5 | c99 | c1 | c2 | c3 | c4");
}

TEST(creep_has_its_ends_size_and_pass_and_trips_once) {
  sample_begin();
  sample_chain(12);
  static const int64_t added[] = {0, 1, 1, 1501, 3001, 4501, 6001, 7501, 7501, 7502, 7503, 7504};
  for (int i = 0; i < 12; i++)
    STORE(i, .dce = added[i]);
  CHECK_CONTAINS(outline(), "c11 [instructions crept up 0.75% (1,000,001 to 1,007,501), most in "
                            "dce, over the 5 commits of c2..c7]");
  for (int i = 0; i < 12; i++)
    CHECK_EQ(regressions_at(i), i == 6);
}

TEST(neither_a_step_nor_a_sawtooth_is_creep) {
  sample_begin();
  sample_chain(13);
  for (int i = 0; i < 13; i++)
    STORE(i, .dce = i == 12 ? 9000 : i % 3 * 1500);
  for (int i = 0; i < 13; i++)
    CHECK_EQ(regressions_at(i), i == 12);
}

TEST(a_lost_shader_is_no_gain_and_its_return_no_regression) {
  sample_begin();
  sample_chain(3);
  STORE(0, .dce = 0);
  STORE(1, .loses_shader = true);
  STORE(2, .dce = 0);
  CHECK_STR(outline(), "c0 c1 c2 [1 shader stopped compiling (<b>), at c1: Change]"
                       " [gain: 1 shader started compiling (<b>), at c2: Change]");
}

TEST(subjects_stay_text) {
  sample_begin();
  sample_chain(1);
  sample_link(1, 0, "'); DROP TABLE runs; -- \033[2J%s");
  STORE(0, .dce = 0);
  STORE(1, .dce = 5000);
  CHECK_EQ(regressions_at(1), 1);
  CHECK_CONTAINS(test_read_file("report", NULL), "at c1: '); DROP TABLE runs; -- \\x1b[2J%s\n");
}

TEST(runs_come_back_whole_and_can_be_queried_and_deleted) {
  sample_begin();
  sample_chain(2);
  struct sample sample = {.dce = 5, .noise = 100000};
  sample_store(0, &sample);
  STORE(0, .dce = 6);
  STORE(1, .dce = 7);
  struct error error;
  json_t *stored = history_load_run(DB, 1, &error);
  json_t *original = sample_run(&sample);
  CHECK(json_equal(stored, original));
  json_decref(stored);
  json_decref(original);
  CHECK_STR(sample_sql("SELECT value FROM history WHERE metric = 'pass:dce' AND hash = 'c0'"),
            "500005");
  sample_sql("DELETE FROM runs WHERE hash = 'c0'");
  CHECK_STR(outline(), "c1");
  CHECK(!history_load_run(DB, 1, &error));
  CHECK_STR(error.text, DB ": there is no run 1");
}

TEST(work_between_passes_counts_where_both_runs_have_it) {
  sample_begin();
  sample_chain(4);
  STORE(0, .driver = 0);
  STORE(1, .driver = 50000);
  STORE(2, .driver = 55500);
  STORE(3, .driver = 0);
  CHECK_STR(outline(), "c0 c1 c2 c3 [instructions rose 1.00% (1,100,000 to 1,111,000), most in "
                       "(between passes), at c2: Change]");
  CHECK_EQ(regressions_at(3), 0);
  const char *table = test_read_file("report", NULL);
  CHECK_CONTAINS(table, "+1.00%");
  CHECK(!strstr(table, "+10.00%"));
}

TEST(a_pass_may_be_renamed_or_take_over_work_at_a_gain) {
  sample_begin();
  sample_chain(3);
  STORE(0, .dce_name = "sweep");
  STORE(1, .dce = 0);
  STORE(2, .dce = 50000, .read = -100000);
  CHECK_STR(outline(), "c0 c1 c2 [gain: instructions fell 5.00% (1,000,000 to 950,000), most in "
                       "read, at c2: Change]");
}

TEST(a_higher_peak_is_blamed_on_the_pass_that_asks_for_more) {
  sample_begin();
  sample_chain(2);
  STORE(0, .peak = 0);
  STORE(1, .peak = 4000, .request = 2000);
  CHECK_CONTAINS(outline(), "(10,000 to 14,000), most in read");
}

static bool is_bad(const char *name, struct sample good, struct sample commit) {
  struct metric metric;
  struct error error;
  CHECK(metric_parse(name, &metric, &error));
  struct judge judge = {&metric, -1, thresholds_default(), NULL};
  json_t *base = sample_run(&good);
  json_t *new = sample_run(&commit);
  bool is_worse = judge_is_worse(&judge, base, new);
  json_decref(base);
  json_decref(new);
  return is_worse;
}

TEST(bisect_judges_by_what_both_runs_measured) {
  const struct sample plain = {0};
  CHECK(!is_bad("instructions", plain, (struct sample){.driver = 50000}));
  CHECK(is_bad("instructions", (struct sample){.driver = 1}, (struct sample){.driver = 50000}));
  static const char *const sums[] = {"instructions", "pass:dce", "peak", "code:inst"};
  const struct sample worse = {.dce = 50000, .peak = 4000, .inst = 9, .loses_shader = true};
  for (size_t i = 0; i < COUNT_OF(sums); i++) {
    CHECK(!is_bad(sums[i], (struct sample){.loses_shader = true}, plain));
    CHECK(is_bad(sums[i], plain, worse));
  }
}

// With two growth probes, whose large inputs cost this much; 0: the probe hangs.
static json_t *probed_run(int length, int depth) {
  json_t *run = sample_run(&(struct sample){0});
  json_t *probes = json_array();
  const int costs[] = {length, depth};
  for (size_t i = 0; i < COUNT_OF(costs); i++)
    json_array_append_new(
        probes, json_pack("{s:s, s:s, s:[i, i], s:o*}", "name", i ? "depth" : "length", "status",
                          costs[i] ? "ok" : "hung", "sizes", 1, 10, "instructions",
                          costs[i] ? json_pack("[i, i]", 100, costs[i]) : NULL));
  json_object_set_new(run, "growth", probes);
  json_object_set_new(run, "counter", json_pack("{s:s}", "tool", "callgrind"));
  return run;
}

TEST(bisect_follows_growth_on_any_probe_and_a_probe_that_hangs) {
  json_t *runs[] = {probed_run(1000, 1000), probed_run(5000, 1000), probed_run(5000, 9000),
                    probed_run(0, 1000)};
  struct judge judge = {.thresholds = thresholds_default()};
  judge_focus(&judge, runs[0], runs[2]);
  CHECK(judge_is_worse(&judge, runs[0], runs[1]));
  judge_focus(&judge, runs[0], runs[3]);
  CHECK(judge_needs_growth(&judge));
  json_decref(judge.symptoms);
  for (size_t i = 0; i < COUNT_OF(runs); i++)
    json_decref(runs[i]);
}
