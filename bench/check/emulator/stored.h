// For tests that run what a GPU's own driver compiled, kept as JSON, against the interpreter.
#ifndef BENCH_CHECK_EMULATOR_STORED_H
#define BENCH_CHECK_EMULATOR_STORED_H

#include "bench/check/emulator/container.h"
#include "bench/check/runners.h"
#include "bench/support/json.h"

// Where the compute shaders in shaders/ are built, as NAME.comp.spv.
#define STORED_COMPUTE_MODULES "bench/check/emulator/"

// Appends a program called "main": `header`, with its size and its table of sections filled in, and
// then the rows under each section's key, if it has one. A row is an instruction in hexadecimal, a
// word, or the words of a struct.
void stored_append_program(struct bytes *binary, const struct container *container,
                           const void *header, const char *const *keys, const json_t *stored);

void stored_workgroup_size(const json_t *stored, uint32_t size[3]);

// Runs the module's first entry point and the binary on a seed of each style. False if they differ,
// or if too few seeds compare anything.
bool stored_agrees(const struct emulator *emulator, const struct bytes *binary,
                   const char *module_path, struct error *error);

#endif
