// Shaders that grow in one way each, for finding passes that grow faster than their input.
//
// A module's size is linear in its units, and so is the size of a good compiler's output. Every
// unit depends on the buffer and reaches it again, so none can be folded away.
#ifndef SHADERS_GENERATE_AXES_H
#define SHADERS_GENERATE_AXES_H

#include "shaders/generate/module.h"

// SPIR-V allows a struct 16,383 members, and a switch as many cases.
enum { AXIS_MAX_UNITS = 16000 };

struct growing_shader;

struct axis {
  const char *name;
  const char *unit; // what one unit adds
  void (*build)(struct growing_shader *shader);
};

// Null past the last, or for an unknown name.
const struct axis *axis_at(size_t index);
const struct axis *axis_named(const char *name);

// `units` is from 1 to AXIS_MAX_UNITS.
struct generated_module generate_axis(const struct axis *axis, uint32_t units);

#endif
