// Surveys the corpus warm, then sums it up and times it cold, for each folder and as a whole.
#include "bench/peers/peers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/corpus/survey.h"
#include "bench/measure/provenance.h"
#include "bench/peers/cold.h"
#include "bench/peers/warm.h"
#include "bench/support/files.h"
#include "bench/support/scratch.h"

struct comparison {
  struct worker *sinter;
  struct worker *peer;
  const struct driver *driver; // or null
  struct cold_meter cold;
  bool cold_works; // false from the first error on; the warm figures are still worth having
  struct error *error;
};

char *peers_find_library(struct error *error) {
  char *path = peers_path("lib/libSPIRV-Tools-opt.so");
  if (access(path, R_OK) == 0)
    return path;
  error_format(error,
               "%s: %s; run tools/install-peers, or set SINTER_PEERS to a prefix that holds "
               "SPIRV-Tools " PEERS_GOAL_RELEASE,
               path, strerror(errno));
  free(path);
  return NULL;
}

static void compare_module(void *user, const struct bytes *module, json_t *record) {
  struct comparison *comparison = user;
  if (comparison->driver && !driver_lists(comparison->driver, record))
    return;
  warm_compare(comparison->sinter, comparison->peer, comparison->cold.rounds, module, record);
  if (comparison->driver && record_is_measured(record))
    driver_restate(comparison->driver, comparison->sinter, record);
  if (record_is_measured(record) && comparison->cold_works)
    comparison->cold_works = cold_keep(&comparison->cold, module, record, comparison->error);
}

static json_t *sum_group(struct comparison *comparison, const char *name, const json_t *records) {
  json_t *group = must(json_pack("{s:s}", "name", name));
  struct samples speeds = {0};
  struct samples sizes = {0};
  FOR_EACH (record, records) {
    if (!record_is_measured(record))
      continue;
    samples_add(&speeds, get_number(record, "speed"));
    samples_add(&sizes, get_number(record, "size"));
    add_field(group, record, "sinter_ns");
    add_field(group, record, "peer_ns");
    add_field(group, record, "sinter_instructions");
    add_field(group, record, "peer_instructions");
    if (comparison->driver) {
      add_field(group, record, json_object_get(record, "threads") ? "threads" : "waves");
      add_field(group, record, "spills");
    }
  }
  set_integer(group, "modules", (int64_t)speeds.count);
  set_number(group, "speed", samples_geometric_mean(&speeds));
  set_number(group, "size", samples_geometric_mean(&sizes));
  samples_free(&speeds);
  samples_free(&sizes);
  if (comparison->cold_works)
    comparison->cold_works = cold_measure(&comparison->cold, records, group, comparison->error);
  return group;
}

static json_t *sum_folders(struct comparison *comparison, const json_t *records) {
  json_t *members = must(json_object());
  FOR_EACH (record, records) {
    if (!record_is_measured(record))
      continue;
    const char *folder = get_text(record, "folder");
    if (!json_object_get(members, folder))
      json_object_set_new(members, folder, json_array());
    json_array_append(json_object_get(members, folder), record);
  }
  json_t *folders = must(json_array());
  const char *name = NULL;
  json_t *group = NULL;
  json_object_foreach (members, name, group)
    json_array_append_new(folders, sum_group(comparison, name, group));
  json_decref(members);
  return folders;
}

bool peers_measure(const struct corpus *corpus, struct worker *sinter, struct worker *peer,
                   const struct driver *driver, const char *sinter_program, int rounds,
                   json_t **document, struct error *error) {
  struct scratch scratch;
  bool has_scratch = scratch_open(&scratch, error);
  const char *passes = json_string_value(json_object_get(sinter->configuration, "passes"));
  struct cold_meter cold = {
      sinter_program, scratch.path,
      rounds,         sinter->timeout_seconds,
      passes,         driver ? get_text(sinter->configuration, "target") : NULL};
  struct comparison comparison = {sinter, peer, driver, cold, has_scratch, error};
  json_t *result = *document = provenance_create(PEERS_FORMAT, PEERS_VERSION, sinter);
  set_integer(json_object_get(result, "options"), "rounds", rounds);
  json_object_set(result, "peer", peer->hello);
  if (driver)
    set_text(result, "driver", driver->name);

  json_t *records = survey(corpus, compare_module, &comparison);
  cold_choose(records);
  json_object_set_new(result, "corpus", survey_summarise(records));
  json_object_set_new(result, "total", sum_group(&comparison, "all", records));
  json_object_set_new(result, "folders", sum_folders(&comparison, records));
  json_object_set_new(result, "shaders", records);
  scratch_close(&scratch);
  return comparison.cold_works;
}
