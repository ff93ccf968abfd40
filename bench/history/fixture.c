// Builds run documents by hand, and stores them through the product's own functions.
#include "bench/history/fixture.h"

#include <stdlib.h>
#include <unistd.h>

#include "bench/compare/thresholds.h"
#include "bench/history/history.h"
#include "tools/testing/test.h"

static json_t *passes_of(json_int_t read, json_int_t dce, json_int_t peak) {
  return json_pack("[{s:s, s:I, s:i}, {s:s, s:I, s:I}]", "name", "read", "instructions", read,
                   "peak_bytes", 100, "name", "dce", "instructions", dce, "peak_bytes", peak);
}

static json_t *shader_of(const char *name, const struct sample *sample) {
  json_int_t read = 250000 + sample->read;
  json_int_t dce = 250000 + sample->dce;
  json_int_t peak = 5000 + sample->peak;
  return json_pack("{s:s, s:s, s:s, s:I, s:I, s:o, s:[{s:{s:I}}]}", "name", name, "sha256", name,
                   "status", "ok", "instructions", read + dce, "peak_bytes", peak, "passes",
                   passes_of(read, dce, peak), "entry_points", "statistics", "inst",
                   (json_int_t)sample->inst + 50);
}

static void add_noise(json_t *run, size_t size) {
  char *noise = allocate(size + 1, 1);
  uint32_t state = 1;
  for (size_t i = 0; i < size; i++) {
    state = state * 1664525 + 1013904223;
    noise[i] = (char)('0' + (state >> 26));
  }
  set_text(run, "noise", noise);
  free(noise);
}

static void adjust_record(json_t *record, const struct sample *sample, int64_t shaders) {
  const json_t *passes = json_object_get(record, "passes");
  json_t *total = json_object_get(record, "total");
  if (sample->driver)
    set_integer(total ? total : record, "driver_instructions", sample->driver * shaders);
  set_integer(json_array_get(passes, 0), "allocated_bytes", sample->request * shaders);
  if (sample->dce_name)
    set_text(json_array_get(passes, 1), "name", sample->dce_name);
}

json_t *sample_run(const struct sample *sample) {
  json_int_t count = sample->loses_shader ? 1 : 2;
  json_int_t read = count * 250000 + sample->read;
  json_int_t dce = count * 250000 + sample->dce;
  json_t *shaders = json_pack("[o]", shader_of("a", sample));
  if (!sample->loses_shader)
    json_array_append_new(shaders, shader_of("<b>", &(struct sample){0}));
  json_t *run = json_pack(
      "{s:{s:s, s:b, s:s*}, s:{s:s, s:I}, s:{s:s*, s:s*}, s:{s:I}, s:o, s:{s:{s:I}},"
      " s:[{s:s, s:I}], s:o}",
      "options", "target", sample->target ? sample->target : "spirv", "optimise", true, "passes",
      sample->passes, "corpus", "sha256", sample->corpus ? sample->corpus : "abc", "measured",
      count, "build", "compiler", sample->compiler, "flags", sample->flags, "total", "instructions",
      read + dce, "passes", passes_of(read, dce, 5000), "code", "statistics", "inst",
      count * 50 + sample->inst, "structs", "name", "sn_instr", "size",
      (json_int_t)sample->struct_bytes + 32, "shaders", shaders);
  adjust_record(run, sample, count);
  FOR_EACH (shader, shaders)
    adjust_record(shader, sample, 1);
  add_noise(must(run), sample->noise);
  return run;
}

const char *sample_commit(int number) {
  return test_format("c%d", number);
}

void sample_begin(void) {
  CHECK_EQ(chdir(test_temp_dir()), 0);
}

static void add_link(json_t *commits, int number, int parent, const char *subject) {
  json_array_append_new(commits, json_pack("{s:s, s:s*, s:i, s:s}", "hash", sample_commit(number),
                                           "parent", parent < 0 ? NULL : sample_commit(parent),
                                           "time", 1000000 - number, "subject", subject));
}

static void store_links(json_t *commits) {
  struct database database;
  struct error error;
  if (!store_open(&database, DB, DATABASE_WRITE, &error) ||
      !store_commits(&database, commits, &error))
    FAIL("%s", error.text);
  database_close(&database);
  json_decref(commits);
}

void sample_link(int number, int parent, const char *subject) {
  json_t *commits = json_array();
  add_link(commits, number, parent, subject);
  store_links(commits);
}

void sample_chain(int count) {
  json_t *commits = json_array();
  for (int i = 0; i < count; i++)
    add_link(commits, i, i - 1, "Change");
  store_links(commits);
}

bool sample_try_store(int number, const struct sample *sample, struct error *error) {
  struct database database;
  struct stored stored;
  json_t *run = sample_run(sample);
  struct task task = {sample_commit(number), "setup", "spirv"};
  bool fine = store_open(&database, DB, DATABASE_WRITE, error) &&
              store_run(&database, &task, run, &stored, error);
  database_close(&database);
  json_decref(run);
  return fine;
}

void sample_store(int number, const struct sample *sample) {
  struct error error;
  if (!sample_try_store(number, sample, &error))
    FAIL("%s", error.text);
}

json_t *sample_describe(void) {
  struct thresholds thresholds = thresholds_default();
  struct error error;
  json_t *history = history_describe(DB, &thresholds, &error);
  if (!history)
    FAIL("%s", error.text);
  return history;
}

static int keep_value(void *kept, int count, char **values, char **names) {
  (void)names;
  *(const char **)kept = test_format("%s", values[count - 1] ? values[count - 1] : "NULL");
  return 0;
}

const char *sample_sql(const char *sql) {
  sqlite3 *handle = NULL;
  const char *value = "";
  CHECK_EQ(sqlite3_open(DB, &handle), SQLITE_OK);
  if (sqlite3_exec(handle, sql, keep_value, &value, NULL) != SQLITE_OK)
    FAIL("%s", sqlite3_errmsg(handle));
  sqlite3_close(handle);
  return value;
}
