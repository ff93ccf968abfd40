// Writes evidence as JSON, and leaves out the figures that were not measured.
#include "bench/clocks/evidence.h"

#include <math.h>
#include <stdlib.h>

#include "bench/support/memory.h"

json_t *evidence_describe(const struct evidence *evidence, const char *method) {
  json_t *record = must(json_object());
  if (evidence->count) {
    set_integer(record, "base_ns", llround(evidence->base));
    set_integer(record, "new_ns", llround(evidence->new));
    set_number(record, "ratio", evidence->ratio);
    set_number(record, "p", evidence->p);
  }
  if (evidence->has_interval) {
    set_number(record, "low", evidence->low);
    set_number(record, "high", evidence->high);
  }
  set_integer(record, "rounds", (int64_t)evidence->count);
  const char *lack = evidence->has_interval ? ""
                     : evidence->count      ? "; too few rounds to show any change"
                                            : "; nothing was timed";
  char *text = format_string("%s%s", method, lack);
  set_text(record, "method", text);
  free(text);
  enum rank_verdict verdict = rank_verdict(evidence);
  set_text(record, "verdict",
           verdict == RANK_HIGHER  ? "slower"
           : verdict == RANK_LOWER ? "faster"
                                   : NO_EVIDENCE);
  return record;
}
