// What the binaries of all machine targets have in common: a header, then programs that each start
// with their size in bytes and list their sections.
#ifndef BENCH_CHECK_EMULATOR_CONTAINER_H
#define BENCH_CHECK_EMULATOR_CONTAINER_H

#include <stddef.h>
#include <stdint.h>

#include "bench/support/error.h"

enum execution_model { // SPIR-V's
  MODEL_VERTEX,
  MODEL_CONTROL,
  MODEL_EVALUATION,
  MODEL_GEOMETRY,
  MODEL_FRAGMENT,
  MODEL_COMPUTE,
};

// Visits the entries of a section, each a `struct tag`.
#define FOR_EACH_ROW(tag, row, program, section)                                                   \
  for (const struct tag *                                                                          \
           row = (const void *)((const char *)(program) + (program)->sections[section].offset),    \
          *const row##_end = (row) + (program)->sections[section].count;                           \
       (row) != row##_end; (row)++)

struct container {
  const char *target;
  uint32_t magic, version; // the file's first two words
  size_t file_header, program_header;
  size_t section_table; // where a program has an offset and a count for each section
  uint32_t num_sections, name_section;
  const size_t *row_sizes; // by section
};

bool container_check_header(const struct container *container, const void *binary, size_t size,
                            struct error *error);

// Whether a program lies within `room` bytes, and its sections and its name within it.
bool container_check_program(const struct container *container, const void *program, size_t room,
                             struct error *error);

bool check_workgroup_size(const uint32_t size[3], uint32_t max_invocations, struct error *error);

#endif
