// The report of `sinter-bench peers`: the three headline ratios, then folders and worst modules.
#include <stdlib.h>
#include <string.h>

#include "bench/corpus/survey.h"
#include "bench/peers/cold.h"
#include "bench/peers/peers.h"
#include "bench/peers/warm.h"
#include "bench/report/sections.h"
#include "bench/support/text.h"

#define RATIO_TITLES "warm|in total|cold|cold modules|size"

static void ratio_cell(struct table *table, const json_t *record, const char *key) {
  table_cell(table, json_object_get(record, key) ? ratio_label(get_number(record, key)).text : "-");
}

static struct label quotient(const json_t *group, const char *above, const char *below) {
  double divisor = get_number(group, below);
  return divisor > 0 ? ratio_label(get_number(group, above) / divisor) : (struct label){"-"};
}

static const char *peer_name(const json_t *peers) {
  return json_object_get(peers, "driver") ? get_text(peers, "driver") : "spirv-opt";
}

// A table with a column for the peer, between the titles `before` and `after`.
static struct table table_with_peer(const char *before, const json_t *peers, const char *after) {
  char *titles = format_string("%s|%s|%s", before, peer_name(peers), after);
  struct table table = table_create(titles);
  free(titles);
  return table;
}

static void print_result(const struct page *page, const json_t *peers) {
  const json_t *total = json_object_get(peers, "total");
  const json_t *cold = json_object_get(total, "cold");
  page_heading(page, "Result");
  page_line(page, "warm: %s the speed of %s (geometric mean); %s in total",
            ratio_label(get_number(total, "speed")).text, peer_name(peers),
            quotient(total, "peer_ns", "sinter_ns").text);
  if (cold)
    page_line(page, "cold: %s, on %s: one sinter process takes %s, %s %s",
              ratio_label(get_number(cold, "speed")).text,
              plural_label((size_t)get_integer(cold, "modules"), "module").text,
              time_label(get_number(cold, "sinter_ns")).text, peer_name(peers),
              time_label(get_number(cold, "peer_ns")).text);
  else
    page_line(page, "cold: not measured; it takes modules of %d or more body instructions",
              COLD_LEAST_INSTRUCTIONS);
  page_line(page, "size: %s the %sinstructions of %s (geometric mean); %s in total",
            ratio_label(get_number(total, "size")).text,
            json_object_get(peers, "driver") ? "" : "body ", peer_name(peers),
            quotient(total, "sinter_instructions", "peer_instructions").text);
}

// What a GPU target calls the programs that one core runs at once.
static const char *occupancy_name(const json_t *group) {
  return json_object_get(group, "threads") ? "threads" : "waves";
}

static void add_group_row(struct table *table, const json_t *group) {
  table_cell(table, get_text(group, "name"));
  count_cell(table, group, "modules");
  time_cell(table, group, "sinter_ns");
  time_cell(table, group, "peer_ns");
  ratio_cell(table, group, "speed");
  table_cell(table, quotient(group, "peer_ns", "sinter_ns").text);
  ratio_cell(table, json_object_get(group, "cold"), "speed");
  count_cell(table, json_object_get(group, "cold"), "modules");
  ratio_cell(table, group, "size");
  const char *occupancy = occupancy_name(group);
  if (json_object_get(group, occupancy)) {
    char *mean = format_string("%.1f", get_number(group, occupancy) / get_number(group, "modules"));
    table_cell(table, mean);
    count_cell(table, group, "spills");
    free(mean);
  }
}

static void print_folders(const struct page *page, const json_t *peers) {
  page_heading(page, "By folder (warm and size are geometric means)");
  char *titles = json_object_get(peers, "driver")
                     ? format_string(RATIO_TITLES "|mean %s|spills",
                                     occupancy_name(json_object_get(peers, "total")))
                     : format_string(RATIO_TITLES);
  struct table table = table_with_peer("<folder|modules|Sinter", peers, titles);
  free(titles);
  FOR_EACH (folder, json_object_get(peers, "folders"))
    add_group_row(&table, folder);
  add_group_row(&table, json_object_get(peers, "total"));
  page_table(page, &table);
}

static void print_worst(const struct page *page, const json_t *peers, size_t top, bool by_size) {
  const char *ratio = by_size ? "size" : "speed";
  json_t *modules = sorted_by(json_object_get(peers, "shaders"), ratio, by_size);
  page_heading(page, by_size ? "Worst modules by size" : "Worst modules by speed");
  struct table table =
      table_with_peer("<module|body inst|Sinter", peers, by_size ? "size" : "warm");
  void (*cell)(struct table *, const json_t *, const char *) = by_size ? count_cell : time_cell;
  FOR_EACH (module, modules) {
    if (module_index == top)
      break;
    table_cell(&table, get_text(module, "name"));
    count_cell(&table, module, "body_instructions");
    cell(&table, module, by_size ? "sinter_instructions" : "sinter_ns");
    cell(&table, module, by_size ? "peer_instructions" : "peer_ns");
    ratio_cell(&table, module, ratio);
  }
  page_table(page, &table);
  json_decref(modules);
}

static void print_method(const struct page *page, const json_t *peers) {
  const json_t *machine = json_object_get(peers, "machine");
  int rounds = (int)get_integer(json_object_get(peers, "options"), "rounds");
  page_heading(page, "Method");
  page_line(page, "Written by sinter-bench peers at %s, on %s %s (%s) with glibc %s and %s.",
            get_text(peers, "created"), get_text(machine, "system"), get_text(machine, "kernel"),
            get_text(machine, "architecture"), get_text(machine, "glibc"),
            bytes_label(get_number(machine, "memory_bytes")).text);
  page_line(page, "Build flags: %s", get_text(json_object_get(peers, "build"), "flags"));
  page_line(page,
            "Warm: the CPU time of one library call from SPIR-V in memory to SPIR-V in memory, "
            "with validation off on both sides. Setting up spirv-opt's passes is not timed.");
  page_line(page,
            "After one compile to warm up, the sides alternate for %d turns each on the same "
            "module. A turn holds the compiles that fit in %s, from 1 to %d. A side stops before "
            "it passes %s on a module, and one slower than that is timed by its first compile. "
            "A module's time is the median, and its ratio is spirv-opt's time over Sinter's.",
            rounds, time_label(WARM_TURN_NS).text, WARM_TURN_COMPILES,
            time_label(WARM_BUDGET_NS).text);
  page_line(page,
            "Cold: spirv-opt's summed warm times over the CPU time of one sinter --stats process "
            "(median of %d), start-up and file reading included. It takes the modules of %d or "
            "more body instructions, and leaves out those on which spirv-opt is over %d times its "
            "median time for a byte.",
            rounds, COLD_LEAST_INSTRUCTIONS, COLD_OUTLIER_FACTOR);
  if (json_object_get(peers, "driver")) {
    page_line(page,
              "%s was not run: read its time for spirv-opt's above, as the multiple of that which "
              "the table of figures gives. Sinter's side ends with the encoded binary.",
              peer_name(peers));
    page_line(page, "Size: Sinter's inst over the table's. Both count every nop and every repeat. "
                    "Lower is better.");
    return;
  }
  page_line(page, "Size: Sinter's output over spirv-opt's, in instructions from the first "
                  "OpFunction on, without OpLine and OpNoLine. Lower is better.");
}

// The modules that the driver's table lacks are only counted.
static void print_coverage(const struct page *page, const json_t *peers) {
  size_t listed = 0;
  FOR_EACH (shader, json_object_get(peers, "shaders"))
    listed += get_flag(shader, "listed");
  double measured = get_number(json_object_get(peers, "corpus"), "measured");
  size_t others = json_array_size(json_object_get(peers, "shaders")) - listed;
  page_heading(
      page,
      "Compiled: %.0f of the %zu modules that have figures of %s (%s); skipped: %zu that have none",
      measured, listed, peer_name(peers), percent_label(measured, (double)listed).text, others);
  FOR_EACH (shader, json_object_get(peers, "shaders"))
    if (!record_is_measured(shader) &&
        (get_flag(shader, "listed") || !json_object_get(shader, "listed")))
      page_line(page, "%s: %s: %s", get_text(shader, "name"), get_text(shader, "status"),
                get_text(shader, "message"));
}

void report_peers(const struct page *page, const json_t *peers, size_t top) {
  const char *version = get_text(json_object_get(peers, "peer"), "version");
  const char *passes = get_text(json_object_get(peers, "options"), "passes");
  bool has_driver = json_object_get(peers, "driver");
  if (has_driver)
    page_title(page, "sinter --target=%s against %s, by way of spirv-opt -O %s",
               get_text(json_object_get(peers, "options"), "target"), peer_name(peers), version);
  else
    page_title(page, "sinter %s%s against spirv-opt -O %s", *passes ? "--passes=" : "-O", passes,
               version);
  report_provenance(page, peers);
  if (!strstr(version, PEERS_GOAL_RELEASE))
    page_line(page, "note:    the project's goals are set against spirv-opt " PEERS_GOAL_RELEASE);
  if (get_integer(json_object_get(peers, "corpus"), "measured")) {
    print_result(page, peers);
    print_folders(page, peers);
    print_worst(page, peers, top, false);
    print_worst(page, peers, top, true);
  }
  if (has_driver)
    print_coverage(page, peers);
  else
    report_unmeasured(page, peers);
  if (page->markdown)
    print_method(page, peers);
}
