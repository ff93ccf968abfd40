// The report of `sinter-bench run`: passes, slowest shaders, structs, and last, where the eye ends
// up, the totals and whatever failed.
#include "bench/report/passes.h"
#include "bench/report/sections.h"
#include "bench/support/text.h"

static struct label time_per_instruction(const json_t *timed, const json_t *counted) {
  double instructions = get_number(counted, "body_instructions");
  return instructions > 0 ? time_label(get_number(timed, "time_ns") / instructions)
                          : (struct label){"-"};
}

static void print_slowest(const struct page *page, const json_t *run, size_t top) {
  bool counts = json_object_get(json_object_get(run, "total"), "instructions");
  bool clocks = json_object_get(json_object_get(run, "total"), "time_ns");
  const char *key = counts ? "instructions" : clocks ? "time_ns" : "peak_bytes";
  json_t *shaders = sorted_by(json_object_get(run, "shaders"), key, true);
  page_heading(page, "%s shaders", counts || clocks ? "Slowest" : "Largest");
  struct error titles;
  error_format(&titles, "<shader%s%s|body inst%s|peak bytes|<top pass",
               counts ? "|instructions" : "", clocks ? "|time|spread" : "",
               clocks ? "|per inst" : "");
  struct table table = table_create(titles.text);
  for (size_t i = 0; i < top && i < json_array_size(shaders); i++) {
    json_t *shader = unfolded(json_array_get(shaders, i));
    json_t *passes = sorted_by(json_object_get(shader, "passes"), key, true);
    table_cell(&table, get_text(shader, "name"));
    if (counts)
      count_cell(&table, shader, "instructions");
    if (clocks) {
      time_cell(&table, shader, "time_ns");
      spread_cell(&table, shader);
    }
    count_cell(&table, shader, "body_instructions");
    if (clocks)
      table_cell(&table, time_per_instruction(shader, shader).text);
    bytes_cell(&table, shader, "peak_bytes");
    table_cell(&table, get_text(json_array_get(passes, 0), "name"));
    json_decref(passes);
    json_decref(shader);
  }
  page_table(page, &table);
  json_decref(shaders);
}

static int64_t side_of(const json_t *probe, const char *key, size_t side) {
  return json_integer_value(json_array_get(json_object_get(probe, key), side));
}

static void growth_cell(struct table *table, const json_t *probe, const char *key) {
  double small = (double)side_of(probe, key, 0);
  table_cell(table, small > 0 ? ratio_label((double)side_of(probe, key, 1) / small).text : "-");
}

static void print_growth(const struct page *page, const json_t *growth) {
  page_heading(page, "Growth probes (at the larger size, and growth from a tenth of it)");
  struct table table = table_create("<axis|units|instructions|growth|peak bytes|growth");
  FOR_EACH (probe, growth) {
    if (json_object_get(probe, "status"))
      continue;
    table_cell(&table, get_text(probe, "name"));
    table_cell(&table, count_label(side_of(probe, "sizes", 1)).text);
    table_cell(&table, count_label(side_of(probe, "instructions", 1)).text);
    growth_cell(&table, probe, "instructions");
    table_cell(&table, bytes_label((double)side_of(probe, "peak_bytes", 1)).text);
    growth_cell(&table, probe, "peak_bytes");
  }
  page_table(page, &table);
  FOR_EACH (probe, growth)
    if (json_object_get(probe, "status"))
      page_line(page, "%s: %s: %s", get_text(probe, "name"), get_text(probe, "status"),
                get_text(probe, "message"));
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
  if (json_object_get(total, "driver_instructions"))
    page_line(page, "counted:    %s instructions in passes, and %s between them",
              count_label(get_integer(total, "instructions")).text,
              count_label(get_integer(total, "driver_instructions")).text);
  if (json_object_get(total, "time_ns"))
    page_line(page, "CPU time:   %s without hooks; %s a body instruction; median shader %s",
              time_label(get_number(total, "time_ns")).text,
              time_per_instruction(total, json_object_get(run, "corpus")).text,
              time_label(get_number(total, "median_time_ns")).text);
  page_line(page, "peak bytes: largest shader %s; median shader %s",
            bytes_label(get_number(total, "peak_bytes")).text,
            bytes_label(get_number(total, "median_peak_bytes")).text);
  if (json_object_get(total, "leaked_bytes"))
    page_line(page, "leaked:     %s by one more compile of each shader",
              bytes_label(get_number(total, "leaked_bytes")).text);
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
  const json_t *shard = json_object_get(run, "shard");
  if (shard)
    page_line(page, "shard:   %s of %s", count_label(get_integer(shard, "index")).text,
              count_label(get_integer(shard, "count")).text);
  if (get_integer(json_object_get(run, "corpus"), "measured")) {
    report_passes(page, run);
    print_slowest(page, run, top);
    if (json_object_get(run, "growth"))
      print_growth(page, json_object_get(run, "growth"));
    print_structs(page, run);
    print_totals(page, run);
  }
  report_unmeasured(page, run);
}
