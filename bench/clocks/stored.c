// Compares the samples in two run files. Each run is one process at one moment, so a test can show
// that the runs differ, but not that the builds do: a verdict needs a wide margin besides.
#include <stdlib.h>

#include "bench/clocks/clocks.h"
#include "bench/clocks/evidence.h"
#include "bench/support/memory.h"
#include "bench/support/text.h"

#define MARGIN 2.0

static size_t sample_count(const json_t *shader) {
  return has_text(shader, "status", "ok") ? json_array_size(json_object_get(shader, "samples_ns"))
                                          : 0;
}

// Fills the two arrays with the shaders that both runs timed, matched by contents as counts are.
// Copies of one module pair off in their order.
static void match_shaders(const json_t *base, const json_t *new, json_t *shared[2]) {
  json_t *copies = must(json_object());
  FOR_EACH (shader, json_object_get(base, "shaders")) {
    const char *hash = get_text(shader, "sha256");
    if (!json_object_get(copies, hash))
      json_object_set_new(copies, hash, json_array());
    if (sample_count(shader))
      json_array_append(json_object_get(copies, hash), shader);
  }
  FOR_EACH (shader, json_object_get(new, "shaders")) {
    json_t *waiting = json_object_get(copies, get_text(shader, "sha256"));
    if (json_array_size(waiting) && sample_count(shader)) {
      json_array_append(shared[0], json_array_get(waiting, 0));
      json_array_append(shared[1], shader);
      json_array_remove(waiting, 0);
    }
  }
  json_decref(copies);
}

// The time of all shaders in each repetition. A slow shader has fewer samples, which come again.
static struct samples totals_of(const json_t *shaders) {
  size_t repetitions = 0;
  FOR_EACH (shader, shaders)
    repetitions = sample_count(shader) > repetitions ? sample_count(shader) : repetitions;
  struct samples totals = {0};
  for (size_t i = 0; i < repetitions; i++)
    samples_add(&totals, 0);
  FOR_EACH (shader, shaders) {
    const json_t *times = json_object_get(shader, "samples_ns");
    size_t count = json_array_size(times);
    for (size_t i = 0; count && i < repetitions; i++)
      totals.values[i] += json_number_value(json_array_get(times, i % count));
  }
  return totals;
}

static json_t *describe(const struct evidence *evidence, size_t shaders, bool is_same_processor) {
  char *method = format_string(
      "stored CPU times of %s, not interleaved, so the build is confounded with the machine's "
      "state; Mann-Whitney test; %s",
      plural_label(shaders, "shader").text,
      is_same_processor ? "a verdict needs a factor of two"
                        : "no verdict, since the processors differ");
  json_t *record = evidence_describe(evidence, method);
  if (!is_same_processor || (evidence->low <= MARGIN && evidence->high >= 1 / MARGIN))
    set_text(record, "verdict", NO_EVIDENCE);
  set_integer(record, "shaders", (int64_t)shaders);
  json_object_set_new(record, "confounded", json_true());
  free(method);
  return record;
}

json_t *clocks_from_runs(const json_t *base, const json_t *new) {
  json_t *shared[2] = {must(json_array()), must(json_array())};
  match_shaders(base, new, shared);
  struct samples totals[2] = {totals_of(shared[0]), totals_of(shared[1])};
  struct evidence evidence = rank_unpaired(&totals[0], &totals[1]);
  bool is_same_processor = has_text(json_object_get(base, "machine"), "cpu",
                                    get_text(json_object_get(new, "machine"), "cpu"));
  json_t *record =
      evidence.count ? describe(&evidence, json_array_size(shared[0]), is_same_processor) : NULL;
  for (size_t side = 0; side < 2; side++) {
    samples_free(&totals[side]);
    json_decref(shared[side]);
  }
  return record;
}
