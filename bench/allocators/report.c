// Every table has a row for each strategy, so that more of them make it longer and never wider.
#include "bench/allocators/report.h"

#include <string.h>

#include "bench/allocators/verdict.h"
#include "bench/report/sections.h"
#include "bench/support/text.h"
#include "bench/worker/strategy.h"

enum { LINE_BYTES = 118, SHOWN_PASSES = 4 };

#define MEMBER json_object_get

typedef void row_writer(struct table *table, const json_t *strategy);

static void print_rows(const struct page *page, const json_t *document, const char *titles,
                       row_writer *write) {
  struct table table = table_create(titles);
  FOR_EACH (strategy, MEMBER(document, "strategies")) {
    if (!has_text(strategy, "status", "ok"))
      continue;
    table_cell(&table, get_text(strategy, "name"));
    write(&table, strategy);
  }
  page_table(page, &table);
}

// A long sentence is broken between its clauses, so that each figure stays with its words.
static void print_sentence(const struct page *page, const char *text) {
  const char *indent = "";
  while (!page->markdown && strlen(indent) + strlen(text) > LINE_BYTES) {
    size_t space = 0;
    size_t clause = 0;
    int depth = *text == '(';
    for (size_t i = 1; i <= LINE_BYTES - strlen(indent); i++) {
      space = text[i] == ' ' ? i : space;
      clause = text[i] == ' ' && !depth && (text[i - 1] == ';' || text[i + 1] == '(') ? i : clause;
      depth += (text[i] == '(') - (text[i] == ')');
    }
    size_t length = clause ? clause : space;
    if (!length)
      break;
    page_line(page, "%s%.*s", indent, (int)length, text);
    text += length + 1;
    indent = "  ";
  }
  page_line(page, "%s%s", indent, text);
}

// ---- Cells ----

// "+12.0% (+11.1, +13.2)"
static void change_cell(struct table *table, const json_t *ratio) {
  struct label cell = {"-"};
  double change = 100 * (get_number(ratio, "ratio") - 1);
  if (MEMBER(ratio, "low"))
    snprintf(cell.text, sizeof cell.text, "%+.1f%% (%+.1f, %+.1f)", change,
             100 * (get_number(ratio, "low") - 1), 100 * (get_number(ratio, "high") - 1));
  else if (MEMBER(ratio, "ratio"))
    snprintf(cell.text, sizeof cell.text, "%+.1f%%", change);
  bool is_itself = get_number(ratio, "low") == 1 && get_number(ratio, "high") == 1;
  table_cell(table, is_itself ? "-" : cell.text);
}

static void interval_cell(struct table *table, const json_t *record) {
  struct label cell = {"-"};
  if (MEMBER(record, "low_ns"))
    snprintf(cell.text, sizeof cell.text, "%.16s to %.16s",
             time_label(get_number(record, "low_ns")).text,
             time_label(get_number(record, "high_ns")).text);
  table_cell(table, cell.text);
}

static void ratio_cell(struct table *table, double ratio) {
  table_cell(table, ratio > 0 ? ratio_label(ratio).text : "-");
}

// ---- Tables ----

static void write_proof(struct table *table, const json_t *strategy) {
  struct label hash;
  snprintf(hash.text, sizeof hash.text, "%.12s", get_text(strategy, "output_sha256"));
  table_cell(table, hash.text);
  table_cell(table, get_text(MEMBER(strategy, "proof"), "text"));
}

static void write_time(struct table *table, const json_t *strategy) {
  time_cell(table, strategy, "time_ns");
  change_cell(table, MEMBER(strategy, "time"));
  change_cell(table, MEMBER(strategy, "against_control"));
  count_cell(table, strategy, "instructions");
  count_cell(table, MEMBER(strategy, "simulated"), "l1_misses");
  count_cell(table, MEMBER(strategy, "simulated"), "ll_misses");
}

static void write_memory(struct table *table, const json_t *strategy) {
  count_cell(table, strategy, "allocations");
  bytes_cell(table, strategy, "requested_bytes");
  bytes_cell(table, strategy, "held_bytes");
  double requested = get_number(strategy, "requested_bytes");
  ratio_cell(table, requested > 0 ? get_number(strategy, "held_bytes") / requested : 0);
  bytes_cell(table, strategy, "peak_bytes");
  bytes_cell(table, strategy, "table_bytes");
  bytes_cell(table, strategy, "peak_rss_bytes");
  count_cell(table, strategy, "page_faults");
  bytes_cell(table, MEMBER(strategy, "statistics"), "resident_bytes");
}

static void write_endurance(struct table *table, const json_t *strategy) {
  const json_t *cold = MEMBER(strategy, "cold");
  const json_t *stream = MEMBER(strategy, "stream");
  const json_t *threads = MEMBER(strategy, "threads");
  time_cell(table, cold, "time_ns");
  change_cell(table, MEMBER(cold, "time"));
  count_cell(table, cold, "page_faults");
  bytes_cell(table, stream, "rss_bytes");
  struct label creep = {"no"};
  if (get_flag(stream, "creeps"))
    snprintf(creep.text, sizeof creep.text, "+%.16s",
             bytes_label(get_number(stream, "creep_bytes")).text);
  table_cell(table, creep.text);
  ratio_cell(table, get_number(threads, "speedup"));
  ratio_cell(table, get_number(threads, "cpu_ratio"));
  bytes_cell(table, threads, "peak_rss_bytes");
}

static bool is_heap_step(const json_t *pass) {
  return has_text(pass, "name", COLLECT_STEP) || has_text(pass, "name", TEARDOWN_STEP);
}

static void print_slowest_passes(const struct page *page, const json_t *document) {
  const json_t *baseline = json_array_get(MEMBER(document, "strategies"), 0);
  json_t *ranked = sorted_by(MEMBER(baseline, "passes"), "time_ns", true);
  json_t *shown = must(json_array());
  struct error titles = {"<strategy"};
  FOR_EACH (pass, ranked) {
    if (is_heap_step(pass) || json_array_size(shown) == SHOWN_PASSES)
      continue;
    json_array_append(shown, pass);
    error_format(&titles, "%s|%s", titles.text, get_text(pass, "name"));
  }
  error_format(&titles, "%s|the others|sweeping|teardown", titles.text);
  struct table table = table_create(titles.text);
  FOR_EACH (strategy, MEMBER(document, "strategies")) {
    if (!has_text(strategy, "status", "ok"))
      continue;
    const json_t *passes = MEMBER(strategy, "passes");
    table_cell(&table, get_text(strategy, "name"));
    FOR_EACH (pass, shown)
      time_cell(&table, find_row(passes, get_text(pass, "name")), "time_ns");
    double others = 0;
    FOR_EACH (pass, passes)
      if (!is_heap_step(pass) && !find_row(shown, get_text(pass, "name")))
        others += get_number(pass, "time_ns");
    table_cell(&table, time_label(others).text);
    time_cell(&table, strategy, "sweep_ns");
    time_cell(&table, strategy, "teardown_ns");
  }
  page_table(page, &table);
  json_decref(shown);
  json_decref(ranked);
}

static void print_all_passes(const struct page *page, const json_t *strategy) {
  struct table time = table_create("<pass|time|95% interval|instructions|L1 misses|LL misses");
  struct table memory = table_create("<pass|allocations|requested|held|peak bytes|RSS|page faults");
  FOR_EACH (pass, MEMBER(strategy, "passes")) {
    table_cell(&time, get_text(pass, "name"));
    time_cell(&time, pass, "time_ns");
    interval_cell(&time, pass);
    count_cell(&time, pass, "instructions");
    count_cell(&time, MEMBER(pass, "simulated"), "l1_misses");
    count_cell(&time, MEMBER(pass, "simulated"), "ll_misses");
    table_cell(&memory, get_text(pass, "name"));
    count_cell(&memory, pass, "allocations");
    bytes_cell(&memory, pass, "requested_bytes");
    bytes_cell(&memory, pass, "held_bytes");
    bytes_cell(&memory, pass, "peak_bytes");
    bytes_cell(&memory, pass, "peak_rss_bytes");
    count_cell(&memory, pass, "page_faults");
  }
  page_heading(page, "%s: time by pass", get_text(strategy, "name"));
  page_table(page, &time);
  page_heading(page, "%s: memory by pass", get_text(strategy, "name"));
  page_table(page, &memory);
}

static void print_each_by_pass(const struct page *page, const json_t *document) {
  FOR_EACH (strategy, MEMBER(document, "strategies"))
    if (has_text(strategy, "status", "ok"))
      print_all_passes(page, strategy);
}

// ---- The page ----

static void print_sample(const struct page *page, const json_t *document) {
  const json_t *samples = MEMBER(document, "samples");
  const char *verbs = get_integer(samples, "counted") ? "timed and counted" : "timed";
  int64_t timed = get_integer(samples, "timed");
  if (timed == get_integer(MEMBER(document, "corpus"), "measured"))
    page_line(page, "sample:  every shader is %s", verbs);
  else
    page_line(page, "sample:  %s %s: the same in every run, spread by size (--all takes them all)",
              plural_label((size_t)timed, "shader").text, verbs);
}

static void print_tables(const struct page *page, const json_t *document) {
  const json_t *samples = MEMBER(document, "samples");
  const json_t *baseline = json_array_get(MEMBER(document, "strategies"), 0);
  page_heading(page, "Who served, by each process's own proof, and the hash of all its output");
  print_rows(page, document, "<strategy|<output|<proof", write_proof);
  FOR_EACH (strategy, MEMBER(document, "strategies"))
    if (MEMBER(strategy, "library") && !page->markdown)
      page_line(page, "%s is %s", get_text(strategy, "name"), get_text(strategy, "library"));
  page_heading(page, "Warm time of the sample (%s, 95%% intervals), and exact counts",
               plural_label((size_t)get_integer(samples, "rounds"), "interleaved round").text);
  print_rows(page, document,
             "<strategy|time|against arena|against control|instructions|L1 misses|LL misses",
             write_time);
  page_heading(page, "Time by pass%s", page->markdown ? "" : " (--by-pass gives every figure)");
  print_slowest_passes(page, document);
  page_heading(page, "Memory over all shaders (bytes: their peaks, summed; RSS and the allocator's "
                     "own account: one process)");
  print_rows(
      page, document,
      "<strategy|allocations|requested|held|ratio|peak bytes|table|peak RSS|faults|own account",
      write_memory);
  page_heading(page, "One cold compile; a stream of %s compiles; %s against one",
               count_label(get_integer(MEMBER(baseline, "stream"), "compiles")).text,
               plural_label((size_t)get_integer(samples, "threads"), "thread").text);
  print_rows(page, document,
             "<strategy|cold|against arena|faults|stream RSS|creeps|speed-up|CPU each|their RSS",
             write_endurance);
}

static void print_verdict(const struct page *page, const json_t *document) {
  page_heading(page, "Verdict");
  FOR_EACH (strategy, MEMBER(document, "strategies")) {
    struct error note = {""};
    if (MEMBER(strategy, "count_error"))
      error_format(&note, "%s has no counts: %s.", get_text(strategy, "name"),
                   get_text(strategy, "count_error"));
    if (*note.text)
      print_sentence(page, note.text);
  }
  FOR_EACH (sentence, MEMBER(document, "conclusions"))
    print_sentence(page, json_string_value(sentence));
}

static void print_method(const struct page *page, const json_t *document) {
  page_heading(page, "Method");
  page_line(page, "Written by sinter-bench allocators. docs/allocators.md explains each column.");
  FOR_EACH (strategy, MEMBER(document, "strategies"))
    page_line(page, "%s: %s.", get_text(strategy, "name"), get_text(strategy, "about"));
  page_line(page, "All but the arenas find a node through a table. Control pays for that and for "
                  "nothing else, so an allocator's own cost is its distance from control.");
  page_line(page, "Each round starts new processes on one core, which take turns at each shader. A "
                  "turn is the mean CPU time of three compiles after one that warms the caches.");
  page_line(page,
            "Every pair has a signed-rank test over the rounds, with Holm's correction. A "
            "difference counts beyond %.0f%%, or beyond %.0f%% if the instructions differ by "
            "%.0f%% the same way. Memory goes by peak bytes and the table, beyond %.0f%%.",
            100 * CLOCK_MARGIN, 100 * CONFIRMED_MARGIN, 100 * CONFIRMING_COUNTS,
            100 * MEMORY_MARGIN);
  if (MEMBER(document, "counter"))
    page_line(page,
              "Instructions and misses are from Callgrind %s and its simulated caches. They "
              "leave out the kernel.",
              get_text(MEMBER(document, "counter"), "version"));
  page_line(page, "The cold compile is of %s, the sample's median in size.",
            get_text(MEMBER(document, "samples"), "cold_name"));
}

void report_allocators(const struct page *page, const json_t *document, bool by_pass) {
  const json_t *options = MEMBER(document, "options");
  page_title(page, "Allocators under sinter --target=%s %s%s", get_text(options, "target"),
             MEMBER(options, "passes") ? "--passes=" : "-O", get_text(options, "passes"));
  report_provenance(page, document);
  print_sample(page, document);
  if (page->markdown)
    print_verdict(page, document);
  report_unmeasured(page, document);
  print_tables(page, document);
  if (page->markdown)
    print_method(page, document);
  if (by_pass || page->markdown)
    print_each_by_pass(page, document);
  if (!page->markdown)
    print_verdict(page, document);
}
