// A sample that stands for the corpus and is the same in every run: the shaders are ranked by size
// and cut into equal groups, and each group sends its middle one.
#include <stdlib.h>

#include "bench/allocators/stages.h"
#include "bench/corpus/survey.h"

// Callgrind's time goes by shaders and by their size, so the default bounds both. A small corpus
// sends half of its shaders, though no fewer than it takes to average out the clock's noise.
enum { FEWEST_SHADERS = 32, MOST_SHADERS = 48, DEFAULT_INSTRUCTIONS = 100 * 1000 };

static json_t *pick(const json_t *ranked, size_t index, size_t count) {
  return json_array_get(ranked, (2 * index + 1) * json_array_size(ranked) / (2 * count));
}

static int64_t instructions_of(const json_t *ranked, size_t count) {
  int64_t sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += get_integer(pick(ranked, i, count), "body_instructions");
  return sum;
}

static size_t choose_count(const struct allocators_settings *settings, const json_t *ranked) {
  size_t count = json_array_size(ranked) / 2;
  count = count < FEWEST_SHADERS ? FEWEST_SHADERS : count > MOST_SHADERS ? MOST_SHADERS : count;
  if (settings->sample)
    count = (size_t)settings->sample;
  if (settings->takes_all || count > json_array_size(ranked))
    count = json_array_size(ranked);
  if (!settings->takes_all && !settings->sample)
    while (count > 1 && instructions_of(ranked, count) > DEFAULT_INSTRUCTIONS)
      count--;
  return count;
}

// Copies of the records of those that compile, each with its `index` in the corpus.
static json_t *rank(const json_t *records) {
  json_t *measured = must(json_array());
  FOR_EACH (record, records) {
    if (!record_is_measured(record))
      continue;
    json_t *copy = must(json_copy(record));
    set_integer(copy, "index", (int64_t)record_index);
    json_array_append_new(measured, copy);
  }
  json_t *ranked = sorted_by(measured, "body_instructions", false);
  json_decref(measured);
  return ranked;
}

bool sample_take(struct sample *sample, const struct allocators_settings *settings,
                 const struct corpus *corpus, const json_t *records, struct error *error) {
  json_t *ranked = rank(records);
  size_t count = choose_count(settings, ranked);
  *sample = (struct sample){allocate(count + 1, sizeof *sample->modules), count, count / 2,
                            must(json_array())};
  const json_t *culprit = count ? NULL : json_array_get(records, 0);
  for (size_t i = 0; i < count && !culprit; i++) {
    json_t *record = pick(ranked, i, count);
    json_array_append(sample->descriptions, record);
    if (!survey_load(&corpus->shaders[get_integer(record, "index")], &sample->modules[i], record))
      culprit = record;
  }
  json_decref(ranked);
  return !culprit || FAIL_WITH(error, "there is no shader to measure; %s: %s",
                               get_text(culprit, "name"), get_text(culprit, "message"));
}

void sample_free(struct sample *sample) {
  for (size_t i = 0; i < sample->count; i++)
    bytes_free(&sample->modules[i]);
  free(sample->modules);
  json_decref(sample->descriptions);
  *sample = (struct sample){0};
}
