// A change is a record of one figure on both sides: {"name", "base", "new"}.
#ifndef BENCH_COMPARE_CHANGE_H
#define BENCH_COMPARE_CHANGE_H

#include "bench/support/json.h"
#include "bench/support/text.h"

enum side { BASE, NEW, SIDES };

json_t *change_create(const char *name, int64_t base, int64_t new);
void change_add(json_t *change, enum side side, int64_t amount);

// The change that `record` has under `key`, made if need be. An object that holds changes under
// their own names is a ledger, which finds a row in constant time.
json_t *change_at(json_t *record, const char *key);

double change_rise(const json_t *change);

// The rise as a percentage of the base; infinite from a base of zero.
double change_percent(const json_t *change);

// "+0.52%", "-3.10%", "<0.01%", "0", or "new" from a base of zero.
struct label change_percent_label(const json_t *change);

// "+1,024", "-3" or "0"; and the same in bytes.
struct label change_count_label(const json_t *change);
struct label change_bytes_label(const json_t *change);

// Takes over a ledger or an array, and gives an array with the largest rise first.
json_t *changes_sorted(json_t *changes);

// The same, without the rows that did not move.
json_t *changes_that_moved(json_t *changes);

// A new array of those that moved, with the largest movement in either direction first.
json_t *changes_by_size(const json_t *changes);

#endif
