#include "bench/report/scaling.h"

#include "bench/report/sections.h"
#include "bench/support/text.h"

enum { LAST = SIZE_COUNT - 1 };

static bool was_measured(const struct axis_result *result) {
  return result->verdict == AXIS_LINEAR || result->verdict == AXIS_TOO_FAST;
}

static struct label cost_label(const struct cost_curve *curve, int resource, int size) {
  double cost = curve->costs[resource][size];
  if (resource == RESOURCE_INSTRUCTIONS)
    return count_label((int64_t)cost);
  return resource == RESOURCE_TIME ? time_label(cost) : bytes_label(cost);
}

static struct label exponent_label(struct growth growth) {
  struct label label = {"-"};
  if (growth.known)
    snprintf(label.text, sizeof label.text, "%.2f", growth.exponent < 0 ? 0 : growth.exponent);
  return label;
}

// For each resource: the largest size's cost, its growth and the exponent.
static void curve_cells(struct table *table, const struct cost_curve *curve) {
  for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
    struct growth growth = curve->growth[resource];
    table_cell(table, cost_label(curve, resource, LAST).text);
    table_cell(table, growth.known ? ratio_label(growth.factor).text : "-");
    table_cell(table, exponent_label(growth).text);
  }
}

static void report_axes(const struct page *page, const struct scaling_report *report) {
  const double *units = report->axes[0].units;
  page_heading(page, "At %s units, and growth from %s", count_label((int64_t)units[LAST]).text,
               count_label((int64_t)units[0]).text);
  struct table table =
      table_create("<axis|input|instructions|growth|exp|peak|growth|exp|time|growth|exp");
  for (size_t i = 0; i < report->axis_count; i++) {
    const struct axis_result *result = &report->axes[i];
    if (!was_measured(result))
      continue;
    table_cell(&table, result->axis->name);
    table_cell(&table, bytes_label(result->input_bytes[LAST]).text);
    curve_cells(&table, &result->total);
  }
  page_table(page, &table);
}

static void report_passes(const struct page *page, const struct axis_result *result) {
  page_heading(page, "%s: each unit is %s", result->axis->name, result->axis->unit);
  struct table table =
      table_create("<pass|runs|instructions|growth|exp|allocated|growth|exp|time|growth|exp");
  for (size_t i = 0; i < result->pass_count; i++) {
    table_cell(&table, result->passes[i].name);
    table_cell(&table, count_label(result->passes[i].runs[LAST]).text);
    curve_cells(&table, &result->passes[i]);
  }
  page_table(page, &table);
}

// Time that is no gate earns a note, and only in total: one pass's is mostly the caches' doing.
static void report_alarms(const struct page *page, const struct axis_result *result,
                          const struct cost_curve *curve, bool gates_time) {
  static const char *const subjects[RESOURCE_COUNT] = {"instructions grow", "memory grows",
                                                       "time grows"};
  for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
    struct growth growth = curve->growth[resource];
    bool fails = resource != RESOURCE_TIME || gates_time;
    if (!growth.is_step && (!growth.too_fast || (!fails && curve != &result->total)))
      continue;
    page_line(page, "%s %s: %s %s %s for %dx the input (exponent %.2f), to %s%s",
              fails && !growth.is_step ? "FAIL" : "NOTE", result->axis->name, curve->name,
              subjects[resource], ratio_label(growth.factor).text, SIZE_SPAN, growth.exponent,
              cost_label(curve, resource, LAST).text,
              growth.is_step ? "; a step, since larger sizes keep to the limit" : "");
  }
}

static void report_verdict(const struct page *page, const struct scaling_report *report) {
  size_t counts[AXIS_FAILED + 1] = {0};
  page_heading(page, "Verdict");
  for (size_t i = 0; i < report->axis_count; i++) {
    const struct axis_result *result = &report->axes[i];
    counts[result->verdict]++;
    if (!was_measured(result)) {
      page_line(page, "%s %s: %s", result->verdict == AXIS_SKIPPED ? "SKIP" : "FAIL",
                result->axis->name, result->cause.text);
      continue;
    }
    for (size_t j = 0; j < result->pass_count; j++)
      report_alarms(page, result, &result->passes[j], report->gates_time);
    report_alarms(page, result, &result->total, report->gates_time);
  }
  page_line(page, "axes: %zu within %dx, %zu too fast, %zu failed, %zu skipped",
            counts[AXIS_LINEAR], ALLOWED_GROWTH, counts[AXIS_TOO_FAST], counts[AXIS_FAILED],
            counts[AXIS_SKIPPED]);
}

static void report_method(const struct page *page, bool gates_time) {
  page_heading(page, "Method");
  page_line(page, "Written by sinter-bench scaling. Each axis is a generated shader at %d sizes.",
            SIZE_COUNT);
  page_line(page, "Instructions are Callgrind's exact count of those that the passes execute. "
                  "Memory is the compile's peak, or what a pass allocates, and is exact too.");
  page_line(page,
            "Time is the least CPU time of warm compiles, with the sizes taking turns. It "
            "also rises where the larger shader falls out of a cache that holds the smaller.");
  page_line(page, "Growth is for %dx the units. The exponent is fitted to all sizes.", SIZE_SPAN);
  page_line(page,
            "An axis fails if its total grows over %dx, or if a pass exceeds %dx (in bytes, %dx) "
            "by over %d%% of "
            "the total, in %s.",
            ALLOWED_GROWTH, ALLOWED_GROWTH, ALLOWED_ALLOCATION, NOTABLE_PERCENT,
            gates_time ? "instructions, memory or time" : "instructions or memory");
  page_line(page, "A pass over the limit is measured again at twice and four times the units. If "
                  "it keeps to the limit there, its rise was a step, which is only noted.");
}

void report_scaling(const struct page *page, const struct scaling_report *report) {
  page_title(page, "How compile cost grows");
  report_provenance(page, report->provenance);
  report_axes(page, report);
  for (size_t i = 0; i < report->axis_count; i++)
    if (report->every_pass && was_measured(&report->axes[i]))
      report_passes(page, &report->axes[i]);
  report_verdict(page, report);
  if (page->markdown)
    report_method(page, report->gates_time);
}
