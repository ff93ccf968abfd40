// Counts arrive in any order. Rows follow the hashes and columns the names, so that the table, and
// with it the subset, depends on neither that order nor the sources'.
#include "bench/import/profile.h"

#include <stdlib.h>

#include "bench/corpus/survey.h"
#include "bench/count/count.h"
#include "bench/measure/run.h"
#include "bench/support/files.h"
#include "bench/support/progress.h"

enum { TIMEOUT_SECONDS = 10 };

struct collection {
  const struct depot *depot;
  json_t *records;
  json_t *results; // for each record: its costs by pass, folded, or else why it has none
  json_t *names;   // a set
  size_t done;
};

static struct collection collection_create(const struct depot *depot) {
  struct collection collection = {depot, depot_records(depot), must(json_array()),
                                  must(json_object()), 0};
  for (size_t i = 0; i < json_array_size(collection.records); i++)
    json_array_append_new(collection.results, json_string("the run file does not have it"));
  return collection;
}

static void collect(struct collection *collection, size_t index, const json_t *result,
                    const char *cost) {
  if (!record_is_measured(result)) {
    json_array_set_new(
        collection->results, index,
        json_sprintf("%s: %s", get_text(result, "status"), get_text(result, "message")));
    return;
  }
  json_t *costs = must(json_object());
  FOR_EACH (pass, json_object_get(result, "passes")) {
    set_integer(costs, get_text(pass, "name"), get_integer(pass, cost));
    json_object_set_new(collection->names, get_text(pass, "name"), json_null());
  }
  fold_record(costs, (const char *[]){NULL});
  json_array_set_new(collection->results, index, costs);
}

// Frees the collection.
static void tabulate(struct profile *profile, struct collection *collection) {
  *profile = (struct profile){must(json_array()), must(json_array()), must(json_array()), {0}};
  const char **names = sorted_keys(collection->names);
  struct cost_table *table = &profile->costs;
  for (; names[table->passes]; table->passes++)
    json_array_append_new(profile->passes, json_string(names[table->passes]));
  table->cells = allocate(json_array_size(collection->records) * table->passes, sizeof(double));
  FOR_EACH (record, collection->records) {
    json_t *result = unfolded(json_array_get(collection->results, record_index));
    if (json_is_string(result)) {
      const json_t *origin = json_array_get(json_object_get(record, "origins"), 0);
      append_printable(profile->left_out,
                       format_string("%s at byte %jd: %s", get_text(origin, "source"),
                                     (intmax_t)get_integer(origin, "offset"),
                                     json_string_value(result)));
    } else {
      for (size_t pass = 0; pass < table->passes; pass++)
        table->cells[table->modules * table->passes + pass] = get_number(result, names[pass]);
      table->modules++;
      json_array_append(profile->modules, record);
    }
    json_decref(result);
  }
  free(names);
  json_decref(collection->records);
  json_decref(collection->results);
  json_decref(collection->names);
}

static bool load(void *user, size_t index, struct bytes *module) {
  const struct collection *collection = user;
  struct error error;
  if (depot_load(collection->depot, json_array_get(collection->records, index), module, &error))
    return true;
  json_array_set_new(collection->results, index, json_string_nocheck(error.text));
  return false;
}

static void counted(void *user, size_t index, const json_t *reply) {
  struct collection *collection = user;
  collect(collection, index, reply, "instructions");
  progress_show(stderr, ++collection->done, json_array_size(collection->records), "counting");
}

bool profile_count(struct profile *profile, const struct depot *depot, const char *target, int jobs,
                   struct error *error) {
  struct collection collection = collection_create(depot);
  char *worker = installed_path("libexec/sinter/sinter-worker");
  json_t *configuration = run_configuration(target, true, NULL);
  struct count_settings settings = {.worker = worker,
                                    .configuration = configuration,
                                    .timeout_seconds = TIMEOUT_SECONDS,
                                    .jobs = jobs};
  struct count_job job = {json_array_size(collection.records), &collection, load, counted};
  json_t *summary = count_modules(&settings, &job, error);
  bool good = summary;
  progress_clear(stderr);
  tabulate(profile, &collection);
  json_decref(summary);
  json_decref(configuration);
  free(worker);
  return good;
}

// A run hashes a file as it is, which may be big-endian.
static const json_t *find_shader(const json_t *by_hash, const struct depot *depot,
                                 const json_t *record) {
  const json_t *shader = json_object_get(by_hash, get_text(record, "sha256"));
  struct bytes module = {0};
  struct error ignored;
  if (!shader && depot_load(depot, record, &module, &ignored)) {
    swap_words(&module);
    shader = json_object_get(by_hash, hash_of(module.data, module.size).text);
  }
  bytes_free(&module);
  return shader;
}

void profile_from_run(struct profile *profile, const struct depot *depot, const json_t *run,
                      const char *cost) {
  struct collection collection = collection_create(depot);
  json_t *by_hash = must(json_object());
  FOR_EACH (shader, json_object_get(run, "shaders"))
    json_object_set(by_hash, get_text(shader, "sha256"), shader);
  FOR_EACH (record, collection.records) {
    const json_t *shader = find_shader(by_hash, depot, record);
    if (shader)
      collect(&collection, record_index, shader, cost);
  }
  json_decref(by_hash);
  tabulate(profile, &collection);
}

void profile_free(struct profile *profile) {
  json_decref(profile->modules);
  json_decref(profile->passes);
  json_decref(profile->left_out);
  free(profile->costs.cells);
}
