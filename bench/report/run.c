// The report of `sinter-bench run`: passes, slowest shaders, structs, and last, where the eye ends
// up, the totals and whatever failed.
#include <math.h>
#include <string.h>

#include "bench/report/sections.h"
#include "bench/support/text.h"

static void spread_cell(struct table *table, const json_t *record) {
  table_cell(table,
             percent_label(get_number(record, "spread_ns"), get_number(record, "time_ns")).text);
}

static void add_pass_row(struct table *table, const json_t *pass, double all_ns, bool with_bar) {
  static const char bar[] = "####################";
  double share = all_ns > 0 && with_bar ? fmin(1, get_number(pass, "time_ns") / all_ns) : 0;
  table_cell(table, get_text(pass, "name"));
  time_cell(table, pass, "time_ns");
  spread_cell(table, pass);
  table_cell(table, percent_label(get_number(pass, "time_ns"), all_ns).text);
  bytes_cell(table, pass, "allocated_bytes");
  bytes_cell(table, pass, "peak_bytes");
  count_cell(table, pass, "runs");
  count_cell(table, pass, "unchanged_runs");
  table_cell(table, bar + strlen(bar) - (size_t)lround(share * (double)strlen(bar)));
}

static void print_passes(const struct page *page, const json_t *run) {
  static const char *const sums[] = {"time_ns", "spread_ns", "allocated_bytes", "runs",
                                     "unchanged_runs"};
  const json_t *passes = json_object_get(run, "passes");
  json_t *all = json_pack("{s:s}", "name", "all passes");
  FOR_EACH (pass, passes) {
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++)
      add_field(all, pass, sums[i]);
    raise_field(all, pass, "peak_bytes");
  }
  page_heading(page, "Passes, over all shaders (median of %s)",
               plural_label((size_t)get_integer(json_object_get(run, "options"), "repetitions"),
                            "warm compile")
                   .text);
  struct table table =
      table_create("<pass|time|spread|share|allocated|peak bytes|runs|no change|<");
  FOR_EACH (pass, passes)
    add_pass_row(&table, pass, get_number(all, "time_ns"), true);
  add_pass_row(&table, all, get_number(all, "time_ns"), false);
  page_table(page, &table);
  json_decref(all);
}

static struct label time_per_instruction(const json_t *timed, const json_t *counted) {
  double instructions = get_number(counted, "body_instructions");
  return instructions > 0 ? time_label(get_number(timed, "time_ns") / instructions)
                          : (struct label){"-"};
}

static void print_slowest(const struct page *page, const json_t *run, size_t top) {
  json_t *shaders = sorted_by(json_object_get(run, "shaders"), "time_ns", true);
  page_heading(page, "Slowest shaders");
  struct table table = table_create("<shader|time|spread|body inst|per inst|peak bytes|<top pass");
  FOR_EACH (shader, shaders) {
    if (shader_index == top)
      break;
    json_t *passes = sorted_by(json_object_get(shader, "passes"), "time_ns", true);
    table_cell(&table, get_text(shader, "name"));
    time_cell(&table, shader, "time_ns");
    spread_cell(&table, shader);
    count_cell(&table, shader, "body_instructions");
    table_cell(&table, time_per_instruction(shader, shader).text);
    bytes_cell(&table, shader, "peak_bytes");
    table_cell(&table, get_text(json_array_get(passes, 0), "name"));
    json_decref(passes);
  }
  page_table(page, &table);
  json_decref(shaders);
}

// Either of `layout` and `node` may be null.
static void add_struct_row(struct table *table, const json_t *layout, const json_t *node,
                           double all_bytes) {
  table_cell(table, get_text(layout ? layout : node, "name"));
  count_cell(table, layout, "size");
  count_cell(table, layout, "holes");
  count_cell(table, layout, "hole_bytes");
  count_cell(table, layout, "padding");
  count_cell(table, node, "count");
  bytes_cell(table, node, "bytes");
  table_cell(table, node ? percent_label(get_number(node, "bytes"), all_bytes).text : "-");
}

static void print_structs(const struct page *page, const json_t *run) {
  const json_t *structs = json_object_get(run, "structs");
  const json_t *nodes = json_object_get(run, "nodes");
  double all_bytes = 0;
  FOR_EACH (node, nodes)
    all_bytes += get_number(node, "bytes");
  page_heading(page, "IR structs (layout by pahole; live nodes where each shader's IR is largest)");
  struct table table = table_create("<struct|size|holes|hole bytes|padding|live|live bytes|share");
  FOR_EACH (layout, structs)
    add_struct_row(&table, layout, find_row(nodes, get_text(layout, "name")), all_bytes);
  FOR_EACH (node, nodes)
    if (!find_row(structs, get_text(node, "name")))
      add_struct_row(&table, NULL, node, all_bytes);
  page_table(page, &table);
}

static void print_totals(const struct page *page, const json_t *run) {
  const json_t *total = json_object_get(run, "total");
  const json_t *code = json_object_get(run, "code");
  page_heading(page, "Totals");
  page_line(page, "CPU time:   %s without hooks; %s a body instruction; median shader %s",
            time_label(get_number(total, "time_ns")).text,
            time_per_instruction(total, json_object_get(run, "corpus")).text,
            time_label(get_number(total, "median_time_ns")).text);
  page_line(page, "peak bytes: largest shader %s; median shader %s",
            bytes_label(get_number(total, "peak_bytes")).text,
            bytes_label(get_number(total, "median_peak_bytes")).text);
  struct error figures = {""};
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (json_object_get(code, "statistics"), name, value)
    error_format(&figures, "%s%s %s %s", figures.text, *figures.text ? "," : ":",
                 count_label(json_integer_value(value)).text, name);
  page_line(page, "code:       %s%s",
            plural_label((size_t)get_integer(code, "entry_points"), "entry point").text,
            figures.text);
}

void report_run(const struct page *page, const json_t *run, size_t top) {
  const json_t *options = json_object_get(run, "options");
  const char *passes = get_text(options, "passes");
  const char *level = get_flag(options, "optimise") ? "-O" : "-O0";
  page_title(page, "sinter --target=%s %s%s", get_text(options, "target"),
             *passes ? "--passes=" : level, passes);
  report_provenance(page, run);
  if (get_integer(json_object_get(run, "corpus"), "measured")) {
    print_passes(page, run);
    print_slowest(page, run, top);
    print_structs(page, run);
    print_totals(page, run);
  }
  report_unmeasured(page, run);
}
