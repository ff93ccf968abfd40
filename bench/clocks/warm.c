// Judges the interleaved warm times of two builds, in total and for each pass.
#include <stdlib.h>

#include "bench/clocks/evidence.h"
#include "bench/clocks/interleave.h"
#include "bench/clocks/pair.h"

static struct evidence weigh(const struct interleaving *times, const char *pass) {
  struct samples base = interleaving_samples(times, 0, pass);
  struct samples new = interleaving_samples(times, 1, pass);
  struct evidence evidence = rank_paired(&base, &new);
  samples_free(&base);
  samples_free(&new);
  return evidence;
}

// The passes that both sides run, in the order in which the new build first ran them.
static json_t *describe_passes(const struct interleaving *times) {
  json_t *seen = json_object_get(json_array_get(json_array_get(times->rounds, 0), 1), "passes");
  struct evidence *family = allocate(json_object_size(seen) + 1, sizeof *family);
  const char **names = allocate(json_object_size(seen) + 1, sizeof *names);
  size_t count = 0;
  for (void *entry = json_object_iter(seen); entry; entry = json_object_iter_next(seen, entry)) {
    names[count] = json_object_iter_key(entry);
    family[count] = weigh(times, names[count]);
    count += family[count].count > 0;
  }
  rank_correct(family, count);
  char *method =
      format_string("elapsed time in the same rounds; p has Holm's correction for %zu %s", count,
                    count == 1 ? "pass" : "passes");
  json_t *passes = must(json_array());
  for (size_t i = 0; i < count; i++) {
    json_t *record = evidence_describe(&family[i], method);
    set_text(record, "name", names[i]);
    json_array_append_new(passes, record);
  }
  free(method);
  free(names);
  free(family);
  return passes;
}

json_t *clocks_warm(const struct clock_side sides[2], const struct clock_settings *settings,
                    const struct corpus *corpus, struct error *error) {
  struct pair pair;
  pair_init(&pair, sides, settings);
  struct interleaving times;
  json_t *record = NULL;
  if (interleave(&times, &pair.lineup, corpus, error)) {
    char *shaders = selection_describe(&times.selection);
    char *method = format_string("warm CPU time of %s; interleaved, with new workers in each "
                                 "round; signed-rank test",
                                 shaders);
    struct evidence total = weigh(&times, NULL);
    record = evidence_describe(&total, method);
    set_integer(record, "shaders", (int64_t)times.selection.count);
    json_object_set_new(record, "passes", describe_passes(&times));
    free(method);
    free(shaders);
  }
  interleaving_free(&times);
  pair_free(&pair);
  return record;
}
