// What the generators return.
#ifndef SHADERS_GENERATE_MODULE_H
#define SHADERS_GENERATE_MODULE_H

#include <stddef.h>
#include <stdint.h>

// SPIR-V in the host's byte order. The caller frees `words`.
struct generated_module {
  uint32_t *words;
  size_t size; // in bytes
};

#endif
