// Adds up shader records. A time is the sum of each shader's median, not the median of sums: on a
// busy machine every sum over a corpus holds some interruption, but few compiles do.
#include "bench/measure/summary.h"

#include <stdlib.h>

#include "bench/corpus/survey.h"

static void add_figures(json_t *total, const json_t *part, const char *key) {
  json_t *figures = json_object_get(part, key);
  if (!figures)
    return;
  if (!json_object_get(total, key))
    json_object_set_new(total, key, json_object());
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (figures, name, value)
    add_field(json_object_get(total, key), figures, name);
}

// What was not measured stays absent, since a zero would be a result.
static void add_costs(json_t *total, const json_t *part) {
  static const char *const optional[] = {"time_ns", "spread_ns", "instructions",
                                         "driver_instructions", "leaked_bytes"};
  for (size_t i = 0; i < COUNT_OF(optional); i++)
    if (json_object_get(part, optional[i]))
      add_field(total, part, optional[i]);
  add_figures(total, part, "simulated");
  add_figures(total, part, "hardware");
  add_field(total, part, "allocations");
  add_field(total, part, "allocated_bytes");
  raise_field(total, part, "peak_bytes");
}

void add_pass(json_t *total, const json_t *pass) {
  add_costs(total, pass);
  add_field(total, pass, "runs");
  add_field(total, pass, "unchanged_runs");
}

// Shaders are added one at a time, so that only one is ever unfolded.
struct sums {
  json_t *total;
  json_t *passes;
  json_t *nodes;
  json_t *statistics;
  int64_t entry_points;
  struct samples times;
  struct samples peaks;
  json_t *votes; // [a][b] is the number of shaders in which pass a first ran before pass b did
};

static void add_passes(struct sums *sums, const json_t *rows) {
  FOR_EACH (row, rows) {
    const char *name = get_text(row, "name");
    add_pass(named_row(sums->passes, name), row);
    if (!json_object_get(sums->votes, name))
      json_object_set_new(sums->votes, name, json_object());
    json_t *votes = json_object_get(sums->votes, name);
    for (size_t i = row_index + 1; i < json_array_size(rows); i++) {
      const char *later = get_text(json_array_get(rows, i), "name");
      set_integer(votes, later, get_integer(votes, later) + 1);
    }
  }
}

static void add_shader(struct sums *sums, const json_t *shader) {
  if (record_is_measured(shader)) {
    add_costs(sums->total, shader);
    samples_add(&sums->times, get_number(shader, "time_ns"));
    samples_add(&sums->peaks, get_number(shader, "peak_bytes"));
  }
  add_passes(sums, json_object_get(shader, "passes"));
  FOR_EACH (row, json_object_get(shader, "nodes")) {
    json_t *node = named_row(sums->nodes, get_text(row, "name"));
    add_field(node, row, "count");
    add_field(node, row, "bytes");
  }
  FOR_EACH (entry, json_object_get(shader, "entry_points")) {
    json_t *statistics = json_object_get(entry, "statistics");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (statistics, name, value)
      add_field(sums->statistics, statistics, name);
    sums->entry_points++;
  }
}

// The votes as a matrix, by the passes' indices.
static size_t *tabulate_votes(const json_t *by_name, const json_t *passes) {
  size_t count = json_array_size(passes);
  size_t *votes = allocate(count * count, sizeof *votes);
  FOR_EACH (first, passes)
    FOR_EACH (second, passes)
      votes[first_index * count + second_index] = (size_t)get_integer(
          json_object_get(by_name, get_text(first, "name")), get_text(second, "name"));
  return votes;
}

// No one shader need show the whole pipeline, since passes without work are skipped. This is a
// topological sort of what they all show; where they disagree on a pair, the majority decides.
static json_t *in_pipeline_order(const json_t *votes_by_name, const json_t *passes) {
  size_t count = json_array_size(passes);
  size_t *votes = tabulate_votes(votes_by_name, passes);
  bool *placed = allocate(count, sizeof *placed);
  json_t *ordered = must(json_array());
  while (json_array_size(ordered) < count) {
    size_t best = 0;
    size_t fewest = SIZE_MAX;
    for (size_t pass = 0; pass < count; pass++) {
      size_t against = 0;
      for (size_t other = 0; other < count; other++)
        against += !placed[other] && votes[other * count + pass] > votes[pass * count + other];
      if (!placed[pass] && against < fewest) {
        best = pass;
        fewest = against;
      }
    }
    placed[best] = true;
    json_array_append(ordered, json_array_get(passes, best));
  }
  free(placed);
  free(votes);
  return ordered;
}

void summarise_run(json_t *run, const json_t *shaders) {
  struct sums sums = {.total = must(json_object()),
                      .passes = must(json_array()),
                      .nodes = must(json_array()),
                      .statistics = must(json_object()),
                      .votes = must(json_object())};
  add_costs(sums.total, NULL);
  FOR_EACH (record, shaders) {
    json_t *shader = unfolded(record);
    add_shader(&sums, shader);
    json_decref(shader);
  }
  if (json_object_get(sums.total, "time_ns"))
    set_integer(sums.total, "median_time_ns", (int64_t)samples_median(&sums.times));
  set_integer(sums.total, "median_peak_bytes", (int64_t)samples_median(&sums.peaks));
  json_object_set_new(run, "corpus", survey_summarise(shaders));
  json_object_set_new(run, "total", sums.total);
  json_object_set_new(run, "passes", in_pipeline_order(sums.votes, sums.passes));
  json_object_set_new(run, "nodes", sums.nodes);
  json_object_set_new(run, "code",
                      must(json_pack("{s:I, s:o}", "entry_points", (json_int_t)sums.entry_points,
                                     "statistics", sums.statistics)));
  samples_free(&sums.times);
  samples_free(&sums.peaks);
  json_decref(sums.passes);
  json_decref(sums.votes);
}

struct named {
  const char *name;
  json_t *record;
};

// A slash ends a folder's name, so it comes before every other character.
static int rank(char character) {
  return character == '/' ? 1 : 2 * (unsigned char)character;
}

static int by_path(const void *left, const void *right) {
  const char *a = ((const struct named *)left)->name;
  const char *b = ((const struct named *)right)->name;
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return rank(*a) - rank(*b);
}

json_t *in_name_order(const json_t *shaders) {
  size_t count = json_array_size(shaders);
  struct named *rows = allocate(count, sizeof *rows);
  FOR_EACH (shader, shaders)
    rows[shader_index] = (struct named){get_text(shader, "name"), shader};
  qsort(rows, count, sizeof *rows, by_path);
  json_t *sorted = must(json_array());
  for (size_t i = 0; i < count; i++)
    json_array_append(sorted, rows[i].record);
  free(rows);
  return sorted;
}
