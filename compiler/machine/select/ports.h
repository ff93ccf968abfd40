// Which location and component of an input or output a pointer names, and how it is interpolated.
#ifndef SN_MACHINE_SELECT_PORTS_H
#define SN_MACHINE_SELECT_PORTS_H

#include "compiler/ir/ir.h"

enum { SN_PORT_LOCATIONS = 32, SN_PORT_BUILT_IN = 1 << 16 };

enum sn_port_qualifier {
  SN_PORT_FLAT = 1 << 0,
  SN_PORT_LINEAR = 1 << 1,
  SN_PORT_CENTROID = 1 << 2,
  SN_PORT_PER_SAMPLE = 1 << 3,
  SN_PORT_RELAXED = 1 << 4,
  SN_PORT_INDEXED = 1 << 5, // by an index that the port leaves out
  SN_PORT_LOCATED = 1 << 6,
};

struct sn_port {
  uint32_t location;  // or SN_PORT_BUILT_IN plus the built-in
  uint32_t component; // a built-in's may count the elements of an array
  uint32_t index;     // 1 for the second source of blending
  uint32_t qualifiers;
};

struct sn_port_finder {
  const struct sn_module *m;
  const char *gpu;              // for refusals: "the Adreno 630"
  const uint32_t *type_vectors; // measured when an aggregate is first met, unless it is given
};

// As if each index that is not constant were 0, and so the step `skipped`, if there is one.
struct sn_port sn_find_port(struct sn_port_finder *finder, sn_value pointer, sn_value skipped);
// Refuses an index that is not constant.
struct sn_port sn_constant_port(struct sn_port_finder *finder, sn_value pointer);

_Noreturn void sn_refuse_built_in_of(const struct sn_module *m, const char *gpu, uint32_t built_in);

#endif
