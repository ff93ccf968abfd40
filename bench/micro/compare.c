// Compares two micro files, by the rules for two run files: exact counts are the gate, and times
// are evidence that is confounded with the state of the machine.
#include <stdlib.h>
#include <string.h>

#include "bench/clocks/evidence.h"
#include "bench/micro/micro.h"

#define MARGIN 2.0

enum { BASE, NEW, SIDES };

struct tally {
  size_t shared, counted, over, broken, resized, differing, slower, faster;
};

#define WARN(comparison, ...)                                                                      \
  append_printable(json_object_get(comparison, "warnings"), format_string(__VA_ARGS__))

static bool agree(const json_t *const files[SIDES], const char *record, const char *key) {
  return has_text(json_object_get(files[BASE], record), key,
                  get_text(json_object_get(files[NEW], record), key)) ||
         (!json_object_get(json_object_get(files[BASE], record), key) &&
          !json_object_get(json_object_get(files[NEW], record), key));
}

static json_t *index_by_name(const json_t *file) {
  json_t *index = must(json_object());
  FOR_EACH (record, json_object_get(file, "benchmarks"))
    json_object_set(index, get_text(record, "name"), record);
  return index;
}

static json_t *names_missing_from(const json_t *index, const json_t *file) {
  json_t *names = must(json_array());
  FOR_EACH (record, json_object_get(file, "benchmarks"))
    if (!json_object_get(index, get_text(record, "name")))
      append_printable(names, must(strdup(get_text(record, "name"))));
  return names;
}

// ---- Rows ----

static struct evidence test_times(const json_t *base, const json_t *new) {
  struct samples samples[SIDES] = {{0}};
  samples_add_all(&samples[BASE], json_object_get(base, "samples_ns"));
  samples_add_all(&samples[NEW], json_object_get(new, "samples_ns"));
  struct evidence evidence = rank_unpaired(&samples[BASE], &samples[NEW]);
  samples_free(&samples[BASE]);
  samples_free(&samples[NEW]);
  return evidence;
}

static json_t *describe_clock(const struct evidence *evidence, bool is_like_for_like,
                              struct tally *tally) {
  json_t *clock = evidence_describe(
      evidence, "stored CPU times for each item, not interleaved, so the build is confounded with "
                "the machine's state; Mann-Whitney test with Holm's correction");
  if (evidence->count) { // whole nanoseconds are too coarse
    set_number(clock, "base_ns", evidence->base);
    set_number(clock, "new_ns", evidence->new);
  }
  bool runs_differ = rank_verdict(evidence) != RANK_NO_EVIDENCE;
  if (!is_like_for_like || (evidence->low <= MARGIN && evidence->high >= 1 / MARGIN))
    set_text(clock, "verdict", NO_EVIDENCE);
  json_object_set_new(clock, "confounded", json_true());
  json_object_set_new(clock, "runs_differ", json_boolean(runs_differ));
  tally->differing += runs_differ;
  tally->slower += has_text(clock, "verdict", "slower");
  tally->faster += has_text(clock, "verdict", "faster");
  return clock;
}

static json_t *create_row(const json_t *base, const json_t *new, double threshold_percent,
                          struct tally *tally) {
  json_t *row = must(json_object());
  set_text(row, "name", get_text(new, "name"));
  if (json_object_get(new, "message")) {
    set_text(row, "message", get_text(new, "message"));
    tally->broken += !json_object_get(base, "message");
  }
  double before = get_number(base, "instructions");
  double after = get_number(new, "instructions");
  if (before > 0 && after > 0) {
    bool is_over = after - before > before * threshold_percent / 100;
    json_object_set_new(row, "instructions", json_pack("{s:f, s:f}", "base", before, "new", after));
    json_object_set_new(row, "is_over", json_boolean(is_over));
    tally->counted++;
    tally->over += is_over;
  }
  return row;
}

// The correction needs every test before any verdict.
static json_t *compare_records(const json_t *const files[SIDES], const json_t *base_index,
                               double threshold_percent, struct tally *tally) {
  const json_t *records = json_object_get(files[NEW], "benchmarks");
  struct evidence *family = allocate(json_array_size(records), sizeof *family);
  FOR_EACH (record, records) {
    const json_t *base = json_object_get(base_index, get_text(record, "name"));
    if (base)
      family[tally->shared++] = test_times(base, record);
  }
  rank_correct(family, tally->shared);
  json_t *rows = must(json_array());
  FOR_EACH (record, records) {
    const json_t *base = json_object_get(base_index, get_text(record, "name"));
    if (!base)
      continue;
    const struct evidence *evidence = &family[json_array_size(rows)];
    bool is_resized = evidence->count && get_number(base, "items") != get_number(record, "items");
    tally->resized += is_resized;
    json_t *row = create_row(base, record, threshold_percent, tally);
    json_object_set_new(
        row, "clock",
        describe_clock(evidence, !is_resized && agree(files, "machine", "cpu"), tally));
    json_array_append_new(rows, row);
  }
  free(family);
  return rows;
}

// ---- The whole ----

static void add_warnings(json_t *comparison, const json_t *const files[SIDES],
                         const struct tally *tally) {
  if (!agree(files, "machine", "cpu"))
    WARN(comparison, "the processors differ, so times get no verdict");
  if (tally->resized)
    WARN(comparison, "the items differ in %s, whose times get no verdict",
         plural_label(tally->resized, "benchmark").text);
  if (!tally->counted)
    WARN(comparison, "no benchmark has counts on both sides, so no cost can trip the gate; "
                     "counts come with the size L1");
  else if (!agree(files, "build", "compiler") || !agree(files, "machine", "glibc") ||
           !agree(files, "machine", "architecture"))
    WARN(comparison, "the compiler, glibc or architecture differs, which also moves the counts");
}

static void add_summary(json_t *comparison, const struct tally *tally, double threshold_percent) {
  char *broken = format_string("%s of NEW failed. ", plural_label(tally->broken, "benchmark").text);
  char *counts = format_string("Instructions rose by over %g%% in %zu of %s. ", threshold_percent,
                               tally->over, plural_label(tally->counted, "counted benchmark").text);
  char *summary = format_string(
      "%s%sThe runs' times differ in %zu of %s; beyond a factor of two, %zu slower and %zu faster.",
      tally->broken ? broken : "", tally->counted ? counts : "", tally->differing,
      plural_label(tally->shared, "benchmark").text, tally->slower, tally->faster);
  set_text(comparison, "verdict", tally->over || tally->broken ? "fail" : "pass");
  set_text(comparison, "summary", summary);
  free(summary);
  free(counts);
  free(broken);
}

static json_t *describe_side(const json_t *file, const char *label) {
  json_t *side = must(json_object());
  set_text(side, "label", label);
  copy_field(side, file, "build");
  copy_field(side, file, "machine");
  return side;
}

json_t *micro_compare(const json_t *base, const json_t *new, const char *const labels[2],
                      double threshold_percent, struct error *error) {
  const json_t *const files[SIDES] = {base, new};
  json_t *indices[SIDES] = {index_by_name(base), index_by_name(new)};
  struct tally tally = {0};
  json_t *rows = compare_records(files, indices[BASE], threshold_percent, &tally);
  json_t *comparison = must(json_pack(
      "{s:s, s:i, s:s, s:s, s:[], s:f, s:o, s:o, s:o, s:o, s:o}", "format", MICRO_COMPARISON_FORMAT,
      "version", MICRO_COMPARISON_VERSION, "verdict", "", "summary", "", "warnings",
      "threshold_percent", threshold_percent, "base", describe_side(base, labels[BASE]), "new",
      describe_side(new, labels[NEW]), "only_in_base", names_missing_from(indices[NEW], base),
      "only_in_new", names_missing_from(indices[BASE], new), "benchmarks", rows));
  add_warnings(comparison, files, &tally);
  add_summary(comparison, &tally, threshold_percent);
  json_decref(indices[BASE]);
  json_decref(indices[NEW]);
  if (tally.shared)
    return comparison;
  error_format(error, "%s and %s share no benchmark; run both with the same --filter", labels[BASE],
               labels[NEW]);
  json_decref(comparison);
  return NULL;
}
