// Which values may differ between the invocations of a subgroup that compute them together, and
// where those invocations may part. Cached in the module; any change to an instruction drops it.
//
// Invocations are taken to meet again after each region and at each continue part. Parameters, the
// results of calls and loads of per-invocation memory are divergent, so run it after inlining and
// SSA construction.
#ifndef SN_ANALYSIS_DIVERGENCE_H
#define SN_ANALYSIS_DIVERGENCE_H

#include "compiler/ir/ir.h"

enum sn_divergence {
  // A value may differ. An if or a switch may send invocations different ways. A jump may be taken
  // by only some of those that are heading for its target.
  SN_DIVERGENT = 1 << 0,
  // Invocations may leave this loop in different iterations.
  SN_DIVERGENT_EXIT = 1 << 1,
  // The value is used after such a loop that defines it. There it may differ, even if it is uniform
  // in each iteration.
  SN_DIVERGENT_AFTER_LOOP = 1 << 2,
};

// Fills a zeroed table of m->num_values entries, in O(n log n) time.
void sn_compute_divergence(const struct sn_module *m, uint8_t *table);

void sn_require_divergence(struct sn_module *m);

// A set of enum sn_divergence. Constants that are newer than the analysis have none.
static inline uint32_t sn_divergence(const struct sn_module *m, sn_value v) {
  struct sn_table table = m->analyses[SN_ANALYSIS_DIVERGENCE];
  const uint8_t *bytes = (const uint8_t *)sn_table_words(m, table);
  return sn_index(m, v) / sizeof(uint32_t) < table.capacity ? bytes[sn_index(m, v)] : 0;
}

static inline bool sn_is_divergent(const struct sn_module *m, sn_value v) {
  return sn_divergence(m, v) & SN_DIVERGENT;
}

#endif
