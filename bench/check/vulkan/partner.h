// The generated stage that stands beside a module, so that the module itself stays untouched. Each
// moves values between the module's slots and a storage buffer of struct output_record in set 0.
#ifndef BENCH_CHECK_VULKAN_PARTNER_H
#define BENCH_CHECK_VULKAN_PARTNER_H

#include "bench/check/vulkan/interface.h"

// Turns IR text into SPIR-V, without optimising it.
bool assemble_ir(const char *text, struct bytes *spirv, struct error *error);

// A geometry shader that stores the outputs of vertex i in record i, and emits nothing.
bool partner_capture(const struct slots *outputs, uint32_t binding, struct bytes *spirv,
                     struct error *error);

// A vertex shader that gives vertex i the position and the fragment inputs of record i.
bool partner_feed(const struct slots *inputs, uint32_t binding, struct bytes *spirv,
                  struct error *error);

#endif
