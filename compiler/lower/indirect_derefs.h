// Turns run-time indices into branches, for targets that cannot index their registers.
#ifndef SN_LOWER_INDIRECT_DEREFS_H
#define SN_LOWER_INDIRECT_DEREFS_H

#include "compiler/ir/ir.h"

enum { SN_DEFAULT_INDIRECT_ELEMENTS = 64 };

struct sn_indirect_policy {
  bool locals; // Function and Private variables
  bool inputs;
  bool outputs;
  uint16_t max_elements; // an access that could reach more elements keeps its indices
};

bool sn_lower_indirect_derefs(struct sn_module *m, const struct sn_indirect_policy *policy);

#endif
