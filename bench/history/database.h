// The history's SQLite file: recognising it, its schema, transactions and statements.
//
// The first failure sticks, and turns every later statement into one that has no rows. So a
// transaction is written straight through, and database_end gives its one result.
#ifndef BENCH_HISTORY_DATABASE_H
#define BENCH_HISTORY_DATABASE_H

#include <sqlite3.h>
#include <stdint.h>

#include "bench/support/memory.h"

#define DATABASE_APPLICATION_ID 0x536e7448 // "SntH"
#define DATABASE_VERSION 1

struct database {
  sqlite3 *handle;
  const char *path;
  bool failed;
  struct error error; // names the file
};

enum database_access { DATABASE_READ, DATABASE_WRITE };

// Checks what the file is and that its pages are sound, and brings the schema up to date: in the
// file, which it may create, for a writer, and in a copy in memory for a reader. It leaves a
// transaction open, so that the caller can check the contents before any change is committed.
void database_open(struct database *database, const char *path, enum database_access access);

// Needed even after a failure to open.
void database_close(struct database *database);

// A writer waits for its turn here.
void database_begin(struct database *database, enum database_access access);

// Commits, durably; or, after a failure, rolls back and gives the error.
bool database_end(struct database *database, struct error *error);

// Fails the transaction because of what the file holds.
void database_damaged(struct database *database, const char *format, ...) PRINTF_LIKE(2, 3);

// A statement with its parameters bound. `types` has a letter for each: `i` for an int64_t, `t` for
// a string or null, `b` for a `const struct bytes *`. They must outlive the statement.
sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...);

// Steps to the next row. After the last it frees the statement and is false.
bool database_next(struct database *database, sqlite3_stmt *statement);

// Runs a statement to its end. Gives the first column of its last row, or 0.
int64_t database_finish(struct database *database, sqlite3_stmt *statement);
#define DATABASE_RUN(database, ...) database_finish(database, database_query(database, __VA_ARGS__))

// A column's text; "" for NULL.
const char *column_text(sqlite3_stmt *row, int column);

#endif
