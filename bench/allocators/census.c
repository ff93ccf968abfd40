// Each entrant compiles the whole corpus in one process. The baseline goes first, and says which
// shaders compile and to what bytes; any other outcome under another entrant puts that one out.
#include <stdlib.h>
#include <string.h>

#include "bench/allocators/stages.h"
#include "bench/corpus/survey.h"
#include "bench/measure/provenance.h"

struct census {
  struct roster *roster;
  struct worker *workers;
  struct bytes *hashes; // of each entrant's outputs, in order
  bool lacks_guest;
};

static void add_weight(json_t *record, const json_t *weight) {
  static const char *const summed[] = {"live_bytes", "requested_bytes", "held_bytes", "table_bytes",
                                       "peak_bytes"};
  for (size_t i = 0; i < COUNT_OF(summed); i++)
    add_field(record, weight, summed[i]);
}

// The allocator's own account is of the whole process, so its largest reading is kept.
static void raise_statistics(json_t *record, const json_t *weight) {
  const json_t *statistics = json_object_get(weight, "statistics");
  if (!statistics)
    return;
  if (!json_object_get(record, "statistics"))
    json_object_set_new(record, "statistics", json_deep_copy(statistics));
  raise_field(json_object_get(record, "statistics"), statistics, "allocated_bytes");
  raise_field(json_object_get(record, "statistics"), statistics, "resident_bytes");
}

static void add_memory(const struct entrant *entrant, const json_t *memory) {
  json_t *record = entrant->record;
  add_weight(record, json_object_get(memory, "peak"));
  raise_statistics(record, json_object_get(memory, "peak"));
  add_field(record, memory, "page_faults");
  raise_field(record, memory, "peak_rss_bytes");
  raise_field(record, memory, "idle_rss_bytes");
  FOR_EACH (pass, json_object_get(memory, "passes")) {
    json_t *row = entrant_pass(entrant, get_text(pass, "name"));
    add_weight(row, pass);
    add_field(row, pass, "runs");
    add_field(row, pass, "page_faults");
    add_field(row, pass, "allocations");
    add_field(row, pass, "allocated_bytes");
    add_field(record, pass, "allocations");
    add_field(record, pass, "allocated_bytes");
    if (get_integer(pass, "rss_bytes") > get_integer(row, "peak_rss_bytes"))
      set_integer(row, "peak_rss_bytes", get_integer(pass, "rss_bytes"));
  }
}

// Returns the last reply. If that is good, the worker's payload is the output. Memory comes first,
// so that its page faults are those of a shader that the process meets for the first time.
static json_t *compile(const struct entrant *entrant, struct worker *worker,
                       const struct bytes *module) {
  json_t *reply = worker_load(worker, module);
  if (!reply_is_ok(reply))
    return reply;
  json_decref(reply);
  reply = worker_repeat(worker, "memory", 1);
  if (!reply_is_ok(reply))
    return reply;
  add_memory(entrant, reply);
  json_decref(reply);
  return worker_ask(worker,
                    json_pack("{s:s, s:i, s:b}", "request", "time", "repetitions", 1, "output", 1));
}

static void check_output(struct census *census, size_t index, json_t *shader) {
  struct entrant *entrant = &census->roster->entrants[index];
  struct worker *worker = &census->workers[index];
  struct hash hash = hash_of(worker->payload.data, worker->payload.size);
  bytes_append(&census->hashes[index], hash.text, strlen(hash.text));
  if (index == 0)
    set_text(shader, "output_sha256", hash.text);
  if (!has_text(shader, "output_sha256", hash.text))
    entrant_fail(entrant, "mismatch", "its output for %s differs from that of %s",
                 get_text(shader, "name"), census->roster->entrants[0].name);
  else if (!json_object_get(entrant->record, "proof") && !entrant_prove(entrant, worker))
    census->lacks_guest |= entrant->is_guest;
}

static void visit(void *user, const struct bytes *module, json_t *shader) {
  struct census *census = user;
  for (size_t i = 0; i < census->roster->count && record_is_measured(shader); i++) {
    struct entrant *entrant = &census->roster->entrants[i];
    if (!entrant_is_in(entrant) || census->lacks_guest)
      continue;
    json_t *reply = compile(entrant, &census->workers[i], module);
    if (i == 0 ? record_accept(shader, reply)
               : entrant_accept(entrant, reply, get_text(shader, "name")))
      check_output(census, i, shader);
    json_decref(reply);
  }
}

// A wrong configuration is the user's to mend, and no failure of the baseline.
static bool start_all(struct census *census, double timeout_seconds, struct error *error) {
  const struct strategy_launch *baseline = &census->roster->entrants[0].launch;
  census->workers[0] = (struct worker){.argv = baseline->argv,
                                       .configuration = baseline->configuration,
                                       .timeout_seconds = timeout_seconds};
  if (!worker_open(&census->workers[0], error))
    return false;
  for (size_t i = 1; i < census->roster->count; i++) {
    struct entrant *entrant = &census->roster->entrants[i];
    if (!entrant_start(entrant, &census->workers[i], timeout_seconds))
      census->lacks_guest |= entrant->is_guest;
  }
  return true;
}

static json_t *create_document(const struct census *census, json_t *shaders) {
  struct worker baseline = census->workers[0];
  baseline.argv = (const char *[]){census->roster->entrants[0].launch.worker, NULL};
  json_t *document = provenance_create(ALLOCATORS_FORMAT, ALLOCATORS_VERSION, &baseline);
  json_object_set_new(document, "corpus", survey_summarise(shaders));
  json_object_set_new(document, "shaders", shaders);
  return document;
}

bool stage_census(struct contest *contest, const struct corpus *corpus, struct error *error) {
  size_t count = contest->roster->count;
  struct census census = {contest->roster, allocate(count, sizeof *census.workers),
                          allocate(count, sizeof *census.hashes), false};
  bool good = start_all(&census, contest->settings->timeout_seconds, error);
  if (good)
    contest->document = create_document(&census, survey(corpus, visit, &census));
  for (size_t i = 0; i < count; i++) {
    bytes_append(&census.hashes[i], "", 0);
    set_text(contest->roster->entrants[i].record, "output_sha256",
             hash_of(census.hashes[i].data, census.hashes[i].size).text);
    bytes_free(&census.hashes[i]);
    worker_close(&census.workers[i]);
  }
  free(census.hashes);
  free(census.workers);
  return good &&
         (!census.lacks_guest ||
          FAIL_WITH(error,
                    "nothing was measured: --with takes a shared library that defines malloc"));
}
