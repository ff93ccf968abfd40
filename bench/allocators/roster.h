// The strategies that take part, from what the user typed.
#ifndef BENCH_ALLOCATORS_ROSTER_H
#define BENCH_ALLOCATORS_ROSTER_H

#include "bench/support/options.h"
#include "bench/worker/strategy.h"

struct entrant {
  struct strategy_launch launch;
  json_t *record; // its part of the document
  bool is_guest;  // named with --with
  char *name;
};

// The first entrant is the baseline, the shipped arena.
struct roster {
  struct entrant *entrants;
  size_t count;
};

// `only` is names with commas between, or null for all; each of `libraries` is [NAME=]LIBRARY. What
// the others are judged against always joins: arena, control, and malloc if there is a library.
// Free the roster even after a failure.
bool roster_make(struct roster *roster, const char *only, const struct text_list *libraries,
                 const char *libexec, const json_t *configuration, struct error *error);
void roster_free(struct roster *roster);

// Whether it has not failed.
bool entrant_is_in(const struct entrant *entrant);

// Puts it out of the comparison, and says so at once on standard error. Returns false.
bool entrant_fail(struct entrant *entrant, const char *status, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Whether a worker's reply is "ok". If not, the entrant fails, while `doing` something.
bool entrant_accept(struct entrant *entrant, const json_t *reply, const char *doing);

// Has a worker, which holds a module, prove that the entrant serves it, and keeps the evidence.
bool entrant_prove(struct entrant *entrant, struct worker *worker);

// Starts a worker of its own, or fails it. Close the worker either way.
bool entrant_start(struct entrant *entrant, struct worker *worker, double timeout_seconds);

#endif
