// Feeds a corpus to the counter, and files what comes back.
#include "bench/measure/counts.h"

#include <stdlib.h>
#include <string.h>

#include "bench/corpus/survey.h"
#include "bench/measure/shader.h"

struct counting {
  const struct corpus *corpus;
  json_t *records;
};

// Totals are summed from whatever figures the records hold, so a failed one must hold none.
static void drop_figures(const struct counting *counting, size_t index) {
  static const char *const kept[] = {"name",        "folder",  "status",           "sha256",
                                     "input_bytes", "message", "body_instructions"};
  json_t *bare = must(json_object());
  for (size_t i = 0; i < COUNT_OF(kept); i++)
    copy_field(bare, json_array_get(counting->records, index), kept[i]);
  json_array_set_new(counting->records, index, bare);
}

static bool load(void *user, size_t index, struct bytes *module) {
  const struct counting *counting = user;
  json_t *record = json_array_get(counting->records, index);
  if (!record_is_measured(record))
    return false;
  if (survey_load(&counting->corpus->shaders[index], module, record))
    return true;
  drop_figures(counting, index);
  return false;
}

static void done(void *user, size_t index, const json_t *reply) {
  const struct counting *counting = user;
  json_t *record = json_array_get(counting->records, index);
  if (!record_accept(record, reply)) {
    drop_figures(counting, index);
    return;
  }
  json_t *whole = unfolded(record);
  keep_with_passes(whole, reply, "instructions");
  keep_with_passes(whole, reply, "simulated");
  copy_field(whole, reply, "driver_instructions");
  if (is_folded(record))
    fold_shader(whole);
  json_array_set_new(counting->records, index, whole);
}

json_t *counts_add(const struct count_settings *settings, const struct corpus *corpus,
                   json_t *records, struct error *error) {
  struct counting counting = {corpus, records};
  return count_modules(settings, &(struct count_job){corpus->count, &counting, load, done}, error);
}

struct source {
  const char *name;
  int64_t instructions;
};

static int by_cost_then_name(const void *left, const void *right) {
  const struct source *a = left;
  const struct source *b = right;
  if (a->instructions != b->instructions)
    return a->instructions > b->instructions ? -1 : 1;
  return strcmp(a->name, b->name);
}

static void add_by_name(json_t *sums, const json_t *rows) {
  FOR_EACH (row, rows) {
    const char *name = get_text(row, "name");
    set_integer(sums, name, get_integer(sums, name) + get_integer(row, "instructions"));
  }
}

static void add_list(json_t *total, const json_t *part, const char *key) {
  if (!json_object_get(part, key))
    return;
  json_t *sums = must(json_object());
  add_by_name(sums, json_object_get(total, key));
  add_by_name(sums, json_object_get(part, key));
  struct source *sources = allocate(json_object_size(sums), sizeof *sources);
  size_t count = 0;
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (sums, name, value)
    sources[count++] = (struct source){name, json_integer_value(value)};
  qsort(sources, count, sizeof *sources, by_cost_then_name);
  json_t *list = must(json_array());
  for (size_t i = 0; i < count; i++)
    json_array_append_new(list,
                          must(json_pack("{s:s, s:I}", "name", sources[i].name, "instructions",
                                         (json_int_t)sources[i].instructions)));
  json_object_set_new(total, key, list);
  free(sources);
  json_decref(sums);
}

static void add_lists(json_t *total, const json_t *part) {
  add_list(total, part, "files");
  add_list(total, part, "functions");
}

void counts_add_sources(json_t *run, const json_t *profile) {
  copy_field(run, profile, "counter");
  FOR_EACH (pass, json_object_get(run, "passes"))
    add_lists(pass, find_row(json_object_get(profile, "passes"), get_text(pass, "name")));
  const json_t *total = json_object_get(run, "total");
  if (!json_object_get(total, "driver_instructions"))
    return;
  if (!json_object_get(run, "driver"))
    json_object_set_new(run, "driver",
                        json_pack("{s:s, s:O}", "name", "driver", "instructions",
                                  json_object_get(total, "driver_instructions")));
  add_lists(json_object_get(run, "driver"), json_object_get(profile, "driver"));
}
