// The search for the first bad commit in a line of them, knowing nothing of git or of measuring.
#ifndef BENCH_HISTORY_BISECT_SEARCH_H
#define BENCH_HISTORY_BISECT_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

enum bisect_answer { BISECT_GOOD, BISECT_BAD, BISECT_UNTESTABLE, BISECT_STOP };

// The commits between the two, if any, are all untestable, and each could be the culprit.
struct bisect_bracket {
  size_t good;
  size_t bad;
};

// Of `count` commits, at least two, the first is good and the last bad. Asks about each of the
// others at most once. False: the answer was BISECT_STOP.
bool bisect_search(size_t count, enum bisect_answer (*ask)(void *user, size_t index), void *user,
                   struct bisect_bracket *bracket);

#endif
