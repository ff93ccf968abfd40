// What a module's execution modes demand of floats. A function may serve several entry points, so
// a demand of any entry point, for any width, holds for the whole module.
#ifndef SN_ANALYSIS_FLOAT_CONTROLS_H
#define SN_ANALYSIS_FLOAT_CONTROLS_H

#include "compiler/ir/ir.h"

enum sn_float_control {
  SN_FLOAT_KNOWN = 1 << 0,
  SN_FLOAT_KEEP_SPECIALS = 1 << 1, // signed zeros, infinities and NaNs
  SN_FLOAT_DENORMAL_MODE = 1 << 2, // denormals must be kept, or must be flushed
  SN_FLOAT_ROUND_TO_ZERO = 1 << 3,
  SN_FLOAT_KEEP_ROUNDING = 1 << 4, // no contraction and no reassociation
};

uint32_t sn_find_float_controls(const struct sn_module *m);

static inline uint32_t sn_float_controls(struct sn_module *m) {
  return m->float_controls ? m->float_controls : (m->float_controls = sn_find_float_controls(m));
}

#endif
