// Opens the history safely. It uses a rollback journal and not a write-ahead log: the file is then
// whole between commands, can be copied or kept as a CI artifact, and reading it creates nothing.
#include "bench/history/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/support/text.h"

enum { PATIENCE_SECONDS = 300 };

// Entry N takes a database from version N to N + 1. A released entry never changes.
static const char *const migrations[DATABASE_VERSION] = {
    "CREATE TABLE commits (\n"
    "  hash TEXT NOT NULL UNIQUE, parent TEXT, time INTEGER NOT NULL, subject TEXT NOT NULL);\n"
    "CREATE INDEX commits_by_parent ON commits (parent);\n"
    "CREATE TABLE series (\n"
    "  id INTEGER PRIMARY KEY, target TEXT NOT NULL, options TEXT NOT NULL, corpus TEXT NOT NULL,\n"
    "  toolchain TEXT NOT NULL, UNIQUE (target, options, corpus, toolchain));\n"
    "CREATE TABLE runs (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, series INTEGER NOT NULL REFERENCES series,\n"
    "  hash TEXT NOT NULL, created TEXT NOT NULL, cpu TEXT NOT NULL, shaders INTEGER NOT NULL,\n"
    "  coverage TEXT NOT NULL, checksum INTEGER NOT NULL, UNIQUE (series, hash));\n"
    "CREATE TABLE documents (\n"
    "  run INTEGER PRIMARY KEY REFERENCES runs, crc32 INTEGER NOT NULL, zlib BLOB NOT NULL);\n"
    "CREATE TABLE metrics (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);\n"
    "CREATE TABLE figures (\n"
    "  run INTEGER NOT NULL REFERENCES runs, metric INTEGER NOT NULL REFERENCES metrics,\n"
    "  value INTEGER NOT NULL, PRIMARY KEY (run, metric)) WITHOUT ROWID;\n"
    "CREATE TABLE failures (hash TEXT NOT NULL UNIQUE, message TEXT NOT NULL);\n"
    "CREATE TABLE progress (\n"
    "  hash TEXT NOT NULL, setup TEXT NOT NULL, target TEXT NOT NULL, run INTEGER REFERENCES "
    "runs,\n"
    "  UNIQUE (hash, setup, target));\n"
    "CREATE TRIGGER forget_run AFTER DELETE ON runs BEGIN\n"
    "  DELETE FROM documents WHERE run = old.id;\n"
    "  DELETE FROM figures WHERE run = old.id;\n"
    "  DELETE FROM progress WHERE hash = old.hash AND (run = old.id OR run IS NULL);\n"
    "END;\n"
    "CREATE VIEW history AS\n"
    "  SELECT runs.id AS run, series, target, hash, time, subject, name AS metric, value\n"
    "  FROM runs JOIN series ON series.id = runs.series LEFT JOIN commits USING (hash)\n"
    "  JOIN figures ON figures.run = runs.id JOIN metrics ON metrics.id = figures.metric;\n",
};

// ---- Failures ----

static void fail(struct database *database, const char *cause, const char *detail,
                 const char *advice) {
  if (database->failed)
    return;
  database->failed = true;
  char *text = format_string("%s: %s (%s); %s", database->path, cause, detail, advice);
  char *printable = text_printable(text);
  error_format(&database->error, "%s", printable);
  free(printable);
  free(text);
}

void database_damaged(struct database *database, const char *format, ...) {
  char detail[200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(detail, sizeof detail, format, arguments);
  va_end(arguments);
  fail(database, "the history is damaged", detail,
       "it was left as it is. Restore a copy, or move it away and track again");
}

static void fail_to_open(struct database *database, const char *detail) {
  fail(database, "cannot open the history", detail, "check the path, or name another with --db");
}

static void fail_foreign(struct database *database, const char *detail) {
  fail(database, "damaged, or not a history of sinter-bench", detail,
       "it was left as it is. Name another file with --db");
}

static bool check(struct database *database, int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
    return true;
  const char *detail = sqlite3_errmsg(database->handle);
  int cause = sqlite3_system_errno(database->handle);
  if (code == SQLITE_BUSY)
    fail(database, "another program keeps the history locked", detail, "try again when it ends");
  else if (code == SQLITE_FULL || code == SQLITE_IOERR)
    fail(database, "cannot update the history",
         code == SQLITE_IOERR && cause ? strerror(cause) : detail,
         "the runs stored so far are safe. Make room on the disk, and repeat the command");
  else if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
    database_damaged(database, "%s", detail); // our SQL is wrong only for a changed schema
  else
    fail(database, "cannot use the history", detail, "check it and its folder, or use --db");
  return false;
}

// ---- Statements ----

static void execute(struct database *database, const char *sql) {
  if (!database->failed)
    check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...) {
  sqlite3_stmt *statement = NULL;
  if (database->failed ||
      !check(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL)))
    return NULL;
  va_list arguments;
  va_start(arguments, types);
  for (int i = 0; types[i]; i++) {
    int code = SQLITE_OK;
    if (types[i] == 'i') {
      code = sqlite3_bind_int64(statement, i + 1, va_arg(arguments, int64_t));
    } else if (types[i] == 't') {
      code = sqlite3_bind_text(statement, i + 1, va_arg(arguments, const char *), -1, NULL);
    } else {
      const struct bytes *blob = va_arg(arguments, const struct bytes *);
      code = sqlite3_bind_blob64(statement, i + 1, blob->data, blob->size, NULL);
    }
    check(database, code);
  }
  va_end(arguments);
  return statement;
}

bool database_next(struct database *database, sqlite3_stmt *statement) {
  int code = database->failed ? SQLITE_DONE : sqlite3_step(statement);
  if (code == SQLITE_ROW)
    return true;
  check(database, code);
  sqlite3_finalize(statement);
  return false;
}

int64_t database_finish(struct database *database, sqlite3_stmt *statement) {
  int64_t value = 0;
  while (database_next(database, statement))
    value = sqlite3_column_int64(statement, 0);
  return value;
}

const char *column_text(sqlite3_stmt *row, int column) {
  const char *text = (const char *)sqlite3_column_text(row, column);
  return text ? text : "";
}

// ---- Recognising the file ----

static void check_identity(struct database *database, int64_t application, int64_t version) {
  char detail[80];
  snprintf(detail, sizeof detail, "version %lld; this one reads up to %d", (long long)version,
           DATABASE_VERSION);
  if (application != DATABASE_APPLICATION_ID)
    fail_foreign(database, "it is some other SQLite database");
  else if (version > DATABASE_VERSION)
    fail(database, "the history is from a newer sinter-bench", detail,
         "it was left as it is. Upgrade, or name another file with --db");
  else if (version < 1)
    database_damaged(database, "it has no version");
}

static int64_t big_endian(const unsigned char *bytes) {
  return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

// Only our own files may reach SQLite: merely to read one, it may replay a journal into it, or
// start a log beside it. An empty file is a history whose creation was interrupted.
static void check_header(struct database *database, enum database_access access) {
  enum { HEADER_SIZE = 100, USER_VERSION_AT = 60, APPLICATION_ID_AT = 68 };
  static const char magic[] = "SQLite format 3";
  int file = open(database->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) {
    if (errno == ENOENT && access == DATABASE_READ)
      fail(database, "there is no history", strerror(errno), "`sinter-bench track` starts one");
    else if (errno != ENOENT)
      fail_to_open(database, strerror(errno));
    return;
  }
  struct stat status;
  unsigned char header[HEADER_SIZE];
  bool is_file = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
  ssize_t size = is_file ? read(file, header, sizeof header) : -1;
  if (size < 0)
    fail_to_open(database, is_file ? strerror(errno) : "it is not a regular file");
  else if (size == HEADER_SIZE && memcmp(header, magic, sizeof magic) == 0)
    check_identity(database, big_endian(header + APPLICATION_ID_AT),
                   big_endian(header + USER_VERSION_AT));
  else if (size > 0)
    fail_foreign(database, "it has no SQLite header");
  close(file);
}

static void check_pages(struct database *database) {
  sqlite3_stmt *row = database_query(database, "PRAGMA integrity_check(1)", "");
  while (database_next(database, row)) {
    const char *finding = column_text(row, 0);
    const char *last_line = strrchr(finding, '\n');
    if (strcmp(finding, "ok") != 0)
      database_damaged(database, "%s", last_line ? last_line + 1 : finding);
  }
  // SQLite reads the missing end of a last page as zeros.
  struct stat status;
  int64_t page_size = DATABASE_RUN(database, "PRAGMA page_size", "");
  if (page_size && stat(database->path, &status) == 0 && status.st_size % page_size)
    database_damaged(database, "it ends in the middle of a page");
}

// ---- Opening, and transactions ----

static void connect_to_file(struct database *database, enum database_access access) {
  // With a folder in front, ":memory:" and "file:x" are the names of files like any other.
  char *path = format_string("%s%s", *database->path == '/' ? "" : "./", database->path);
  // A reader too needs to write, if it is the first to come after a writer was killed.
  int flags = SQLITE_OPEN_READWRITE | (access == DATABASE_WRITE ? SQLITE_OPEN_CREATE : 0);
  if (sqlite3_open_v2(path, &database->handle, flags, NULL) != SQLITE_OK)
    fail_to_open(database, strerror(sqlite3_system_errno(must(database->handle))));
  free(path);
  sqlite3_busy_timeout(database->handle, PATIENCE_SECONDS * 1000);
  // EXTRA also syncs the folder after the journal's removal, which is the moment of the commit.
  execute(database, "PRAGMA synchronous = EXTRA; PRAGMA cell_size_check = ON");
}

static void move_to_memory(struct database *database) {
  sqlite3 *file = database->handle;
  check(database, sqlite3_open(":memory:", &database->handle));
  sqlite3_backup *copy = must(sqlite3_backup_init(database->handle, "main", file, "main"));
  sqlite3_backup_step(copy, -1);
  check(database, sqlite3_backup_finish(copy));
  sqlite3_close(file);
  execute(database, "BEGIN");
}

static void migrate(struct database *database, int64_t version) {
  for (; version < DATABASE_VERSION; version++)
    execute(database, migrations[version]);
  char *stamp = format_string("PRAGMA application_id = %d; PRAGMA user_version = %d",
                              DATABASE_APPLICATION_ID, DATABASE_VERSION);
  execute(database, stamp);
  free(stamp);
}

// Another command may have created or upgraded the file, so each transaction looks at it afresh.
static int64_t begin(struct database *database, enum database_access access) {
  execute(database, access == DATABASE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
  int64_t version = DATABASE_RUN(database, "PRAGMA user_version", "");
  if (version || DATABASE_RUN(database, "SELECT count(*) FROM sqlite_schema", ""))
    check_identity(database, DATABASE_RUN(database, "PRAGMA application_id", ""), version);
  return version;
}

void database_begin(struct database *database, enum database_access access) {
  begin(database, access);
}

void database_open(struct database *database, const char *path, enum database_access access) {
  *database = (struct database){.path = path};
  check_header(database, access);
  if (database->failed)
    return;
  connect_to_file(database, access);
  int64_t version = begin(database, access);
  check_pages(database);
  if (database->failed || version == DATABASE_VERSION)
    return;
  if (access == DATABASE_READ)
    move_to_memory(database);
  migrate(database, version);
}

bool database_end(struct database *database, struct error *error) {
  execute(database, "COMMIT");
  if (!database->failed)
    return true;
  if (database->handle && !sqlite3_get_autocommit(database->handle))
    sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
  *error = database->error;
  return false;
}

void database_close(struct database *database) {
  sqlite3_close(database->handle);
  database->handle = NULL;
}
