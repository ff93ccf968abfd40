// Halves the longest stretch of commits that nobody has asked about. With none untestable that is
// a binary search; otherwise it leaps out of a run of broken commits instead of walking along it.
#include "bench/history/bisect_search.h"

#include <stdlib.h>

#include "bench/support/memory.h"

// The next commit to ask about, or 0 if none is left.
static size_t choose(const bool *is_untestable, struct bisect_bracket bracket) {
  size_t choice = 0;
  size_t widest = 1;
  size_t left = bracket.good;
  for (size_t right = left + 1; right <= bracket.bad; right++) {
    if (right < bracket.bad && !is_untestable[right])
      continue;
    if (right - left > widest) {
      widest = right - left;
      choice = left + widest / 2;
    }
    left = right;
  }
  return choice;
}

bool bisect_search(size_t count, enum bisect_answer (*ask)(void *user, size_t index), void *user,
                   struct bisect_bracket *bracket) {
  bool *is_untestable = allocate(count, sizeof *is_untestable);
  *bracket = (struct bisect_bracket){0, count - 1};
  size_t index = choose(is_untestable, *bracket);
  for (; index; index = choose(is_untestable, *bracket)) {
    enum bisect_answer answer = ask(user, index);
    if (answer == BISECT_STOP)
      break;
    if (answer == BISECT_GOOD)
      bracket->good = index;
    else if (answer == BISECT_BAD)
      bracket->bad = index;
    else
      is_untestable[index] = true;
  }
  free(is_untestable);
  return index == 0;
}
