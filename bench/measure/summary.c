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

static json_t *sum_shaders(const json_t *shaders) {
  json_t *total = must(json_object());
  struct samples times = {0};
  struct samples peaks = {0};
  add_costs(total, NULL);
  FOR_EACH (shader, shaders) {
    if (!record_is_measured(shader))
      continue;
    add_costs(total, shader);
    samples_add(&times, get_number(shader, "time_ns"));
    samples_add(&peaks, get_number(shader, "peak_bytes"));
  }
  if (json_object_get(total, "time_ns"))
    set_integer(total, "median_time_ns", (int64_t)samples_median(&times));
  set_integer(total, "median_peak_bytes", (int64_t)samples_median(&peaks));
  samples_free(&times);
  samples_free(&peaks);
  return total;
}

// votes[a * count + b] is the number of shaders in which pass a first ran before pass b did.
static size_t *count_votes(const json_t *shaders, const json_t *passes) {
  size_t count = json_array_size(passes);
  size_t *votes = allocate(count * count, sizeof *votes);
  size_t *order = allocate(count, sizeof *order);
  FOR_EACH (shader, shaders) {
    size_t seen = 0;
    FOR_EACH (row, json_object_get(shader, "passes"))
      FOR_EACH (pass, passes)
        if (seen < count && has_text(pass, "name", get_text(row, "name")))
          order[seen++] = pass_index;
    for (size_t i = 0; i < seen; i++)
      for (size_t j = i + 1; j < seen; j++)
        votes[order[i] * count + order[j]]++;
  }
  free(order);
  return votes;
}

// No one shader need show the whole pipeline, since passes without work are skipped. This is a
// topological sort of what they all show; where they disagree on a pair, the majority decides.
static json_t *in_pipeline_order(const json_t *shaders, const json_t *passes) {
  size_t count = json_array_size(passes);
  size_t *votes = count_votes(shaders, passes);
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

static json_t *sum_passes(const json_t *shaders) {
  json_t *passes = must(json_array());
  FOR_EACH (shader, shaders) {
    FOR_EACH (row, json_object_get(shader, "passes"))
      add_pass(named_row(passes, get_text(row, "name")), row);
  }
  json_t *ordered = in_pipeline_order(shaders, passes);
  json_decref(passes);
  return ordered;
}

static json_t *sum_nodes(const json_t *shaders) {
  json_t *nodes = must(json_array());
  FOR_EACH (shader, shaders) {
    FOR_EACH (row, json_object_get(shader, "nodes")) {
      json_t *node = named_row(nodes, get_text(row, "name"));
      add_field(node, row, "count");
      add_field(node, row, "bytes");
    }
  }
  return nodes;
}

static json_t *sum_code(const json_t *shaders) {
  json_t *code = must(json_object());
  int64_t entry_points = 0;
  FOR_EACH (shader, shaders) {
    FOR_EACH (entry, json_object_get(shader, "entry_points")) {
      json_t *statistics = json_object_get(entry, "statistics");
      const char *name = NULL;
      json_t *value = NULL;
      json_object_foreach (statistics, name, value)
        add_field(code, statistics, name);
      entry_points++;
    }
  }
  return must(
      json_pack("{s:I, s:o}", "entry_points", (json_int_t)entry_points, "statistics", code));
}

void summarise_run(json_t *run, const json_t *shaders) {
  json_object_set_new(run, "corpus", survey_summarise(shaders));
  json_object_set_new(run, "total", sum_shaders(shaders));
  json_object_set_new(run, "passes", sum_passes(shaders));
  json_object_set_new(run, "nodes", sum_nodes(shaders));
  json_object_set_new(run, "code", sum_code(shaders));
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
