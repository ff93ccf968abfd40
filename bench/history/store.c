// The rows of a run, and the checks on them. SQLite vouches for the shape of its pages and not for
// their contents, so documents and figures carry checksums of their own.
#include "bench/history/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "bench/history/figures.h"

#define EVERY_TARGET "*"

// ---- Documents ----

static struct bytes compress_run(const json_t *run) {
  char *text = must(json_dumps(run, JSON_COMPACT));
  uLongf size = compressBound(strlen(text));
  Bytef *packed = allocate(size, 1);
  // With room for the worst case, it can fail only for want of memory.
  must(compress(packed, &size, (const Bytef *)text, strlen(text)) == Z_OK ? packed : NULL);
  free(text);
  return (struct bytes){(char *)packed, size, size};
}

static size_t inflate_some(void *buffer, size_t size, void *user) {
  z_stream *stream = user;
  stream->next_out = buffer;
  stream->avail_out = (uInt)size;
  int code = inflate(stream, Z_NO_FLUSH);
  return code == Z_OK || code == Z_STREAM_END ? size - stream->avail_out : (size_t)-1;
}

static json_t *expand_run(const void *packed, int size) {
  z_stream stream = {.next_in = (Bytef *)packed, .avail_in = (uInt)size};
  must(inflateInit(&stream) == Z_OK ? &stream : NULL);
  json_t *run = json_load_callback(inflate_some, &stream, 0, NULL);
  inflateEnd(&stream);
  return run;
}

// `row` holds a run's id, then its document's checksum and bytes.
static bool check_document(struct database *database, sqlite3_stmt *row) {
  const Bytef *packed = sqlite3_column_blob(row, 2);
  if (packed && (int64_t)crc32_z(0, packed, (size_t)sqlite3_column_bytes(row, 2)) ==
                    sqlite3_column_int64(row, 1))
    return true;
  database_damaged(database, "run %lld fails its checksum", sqlite3_column_int64(row, 0));
  return false;
}

json_t *store_read_run(struct database *database, int64_t id) {
  json_t *run = NULL;
  sqlite3_stmt *row =
      database_query(database, "SELECT run, crc32, zlib FROM documents WHERE run = ?", "i", id);
  while (database_next(database, row)) {
    if (!check_document(database, row))
      continue;
    run = expand_run(sqlite3_column_blob(row, 2), sqlite3_column_bytes(row, 2));
    if (!run)
      database_damaged(database, "run %" PRId64 " is not compressed JSON", id);
  }
  return run;
}

// ---- Checking ----

static void checksum_function(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  const char *name = (const char *)sqlite3_value_text(arguments[0]);
  sqlite3_result_int64(context,
                       figure_checksum(name ? name : "", sqlite3_value_int64(arguments[1])));
}

static void check_contents(struct database *database) {
  if (database->failed)
    return;
  sqlite3_create_function(database->handle, "figure_checksum", 2, SQLITE_UTF8, NULL,
                          checksum_function, NULL, NULL);
  sqlite3_stmt *row =
      database_query(database,
                     "SELECT id, crc32, zlib, series IN (SELECT id FROM series) AND checksum ="
                     "  figure_checksum(hash, series) + figure_checksum(coverage, shaders) +"
                     "  (SELECT coalesce(sum(figure_checksum(name, value)), 0) FROM figures"
                     "   LEFT JOIN metrics ON metrics.id = metric WHERE figures.run = runs.id)"
                     "FROM runs LEFT JOIN documents ON documents.run = runs.id",
                     "");
  while (database_next(database, row))
    if (check_document(database, row) && !sqlite3_column_int(row, 3))
      database_damaged(database, "the figures of run %lld fail their checksum",
                       sqlite3_column_int64(row, 0));
  // A column that has lost its name would otherwise show only after the first change.
  DATABASE_RUN(database,
               "SELECT c.hash, parent, time, subject, s.target, options, corpus, toolchain,"
               "  created, cpu, f.hash, message, p.hash, setup, p.target, p.run "
               "FROM commits c, series s, runs, failures f, progress p LIMIT 0",
               "");
}

bool store_open(struct database *database, const char *path, enum database_access access,
                struct error *error) {
  database_open(database, path, access);
  check_contents(database);
  return database_end(database, error);
}

// ---- Series ----

static char *describe_options(const json_t *options) {
  const char *passes = json_string_value(json_object_get(options, "passes"));
  return format_string("%s%s%s", get_flag(options, "optimise") ? "-O" : "-O0",
                       passes ? " --passes=" : "", passes ? passes : "");
}

// The build's flags stay out: they belong to the commit, and a change of them is a true step.
static char *describe_toolchain(const json_t *run) {
  const json_t *machine = json_object_get(run, "machine");
  const json_t *counter = json_object_get(run, "counter");
  const char *compiler = get_text(json_object_get(run, "build"), "compiler");
  return format_string("%s, %s, glibc %s, %s %s", *compiler ? compiler : "unknown compiler",
                       get_text(machine, "architecture"), get_text(machine, "glibc"),
                       counter ? get_text(counter, "tool") : "no",
                       counter ? get_text(counter, "version") : "counts");
}

static int64_t find_or_add_series(struct database *database, const json_t *run) {
  const json_t *settings = json_object_get(run, "options");
  const char *target = get_text(settings, "target");
  const char *corpus = get_text(json_object_get(run, "corpus"), "sha256");
  char *options = describe_options(settings);
  char *toolchain = describe_toolchain(run);
  DATABASE_RUN(database, "INSERT OR IGNORE INTO series VALUES (NULL, ?, ?, ?, ?)", "tttt", target,
               options, corpus, toolchain);
  int64_t id = DATABASE_RUN(
      database, "SELECT id FROM series WHERE (target, options, corpus, toolchain) = (?, ?, ?, ?)",
      "tttt", target, options, corpus, toolchain);
  free(toolchain);
  free(options);
  return id;
}

// ---- Changes ----

static int64_t add_run(struct database *database, int64_t series, const char *commit,
                       const json_t *run, const struct bytes *packed) {
  json_t *figures = figures_of(run);
  struct hash coverage = figures_coverage(run);
  int64_t shaders = get_integer(json_object_get(run, "corpus"), "measured");
  int64_t checksum =
      (int64_t)figure_checksum(commit, series) + figure_checksum(coverage.text, shaders);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach (figures, name, value)
    checksum += figure_checksum(name, json_integer_value(value));
  int64_t id = DATABASE_RUN(
      database, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id", "itttiti",
      series, commit, get_text(run, "created"), get_text(json_object_get(run, "machine"), "cpu"),
      shaders, coverage.text, checksum);
  DATABASE_RUN(database, "INSERT INTO documents VALUES (?, ?, ?)", "iib", id,
               (int64_t)crc32_z(0, (const Bytef *)packed->data, packed->size), packed);
  json_object_foreach (figures, name, value) {
    DATABASE_RUN(database, "INSERT OR IGNORE INTO metrics (name) VALUES (?)", "t", name);
    DATABASE_RUN(database, "INSERT INTO figures SELECT ?, id, ? FROM metrics WHERE name = ?", "iit",
                 id, (int64_t)json_integer_value(value), name);
  }
  json_decref(figures);
  return id;
}

static void add_progress(struct database *database, const struct task *task, int64_t run) {
  DATABASE_RUN(database, "INSERT OR IGNORE INTO progress VALUES (?, ?, ?, nullif(?, 0))", "ttti",
               task->commit, task->setup, task->target ? task->target : EVERY_TARGET, run);
  DATABASE_RUN(database, "DELETE FROM failures WHERE hash = ?", "t", task->commit);
}

bool store_run(struct database *database, const struct task *task, const json_t *run,
               struct stored *stored, struct error *error) {
  struct bytes packed = compress_run(run);
  database_begin(database, DATABASE_WRITE);
  int64_t series = find_or_add_series(database, run);
  stored->id = DATABASE_RUN(database, "SELECT id FROM runs WHERE series = ? AND hash = ?", "it",
                            series, task->commit);
  stored->is_new = !stored->id;
  if (stored->is_new)
    stored->id = add_run(database, series, task->commit, run, &packed);
  if (task->setup)
    add_progress(database, task, stored->id);
  bytes_free(&packed);
  return database_end(database, error);
}

bool store_finished(struct database *database, const struct task *task, struct error *error) {
  database_begin(database, DATABASE_WRITE);
  add_progress(database, task, 0);
  return database_end(database, error);
}

bool store_failure(struct database *database, const char *commit, const char *message,
                   struct error *error) {
  database_begin(database, DATABASE_WRITE);
  DATABASE_RUN(database, "INSERT OR REPLACE INTO failures VALUES (?, ?)", "tt", commit, message);
  return database_end(database, error);
}

bool store_commits(struct database *database, const json_t *commits, struct error *error) {
  database_begin(database, DATABASE_WRITE);
  FOR_EACH (commit, commits)
    DATABASE_RUN(database, "INSERT OR IGNORE INTO commits VALUES (?, nullif(?, ''), ?, ?)", "ttit",
                 get_text(commit, "hash"), get_text(commit, "parent"), get_integer(commit, "time"),
                 get_text(commit, "subject"));
  return database_end(database, error);
}

// ---- Questions ----

bool store_task_state(struct database *database, const struct task *task, enum task_state *state,
                      json_t *ids, struct error *error) {
  database_begin(database, DATABASE_READ);
  bool failed = DATABASE_RUN(database, "SELECT 1 FROM failures WHERE hash = ?", "t", task->commit);
  *state = failed ? TASK_DOES_NOT_BUILD : TASK_OPEN;
  sqlite3_stmt *row =
      database_query(database, "SELECT target, run FROM progress WHERE hash = ? AND setup = ?",
                     "tt", task->commit, task->setup);
  while (database_next(database, row)) {
    bool is_named = task->target && strcmp(column_text(row, 0), task->target) == 0;
    if (is_named || strcmp(column_text(row, 0), EVERY_TARGET) == 0)
      *state = TASK_DONE;
    if (ids && (is_named || !task->target) && sqlite3_column_int64(row, 1))
      json_array_append_new(ids, json_integer(sqlite3_column_int64(row, 1)));
  }
  return database_end(database, error);
}

bool store_unplaced(struct database *database, json_t *hashes, struct error *error) {
  database_begin(database, DATABASE_READ);
  sqlite3_stmt *row = database_query(
      database, "SELECT DISTINCT hash FROM runs WHERE hash NOT IN (SELECT hash FROM commits)", "");
  while (database_next(database, row))
    json_array_append_new(hashes, json_string(column_text(row, 0)));
  return database_end(database, error);
}
