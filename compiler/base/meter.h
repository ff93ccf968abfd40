// Measures one pass for the caller's observer. Without an observer it reads no clock.
#ifndef SN_BASE_METER_H
#define SN_BASE_METER_H

#include "compiler/base/heap.h"

struct sn_meter {
  const sinter_observer *observer; // may be null
  struct sn_env *env;
  const struct sn_heap *heaps[2]; // the IR's, and the one that compaction copies into
  sinter_pass_report start;
};

void sn_meter_begin(struct sn_meter *meter, const char *pass);

// Call it before the pass's scratch memory and released nodes are given back.
void sn_meter_end(struct sn_meter *meter, bool changed);

#endif
