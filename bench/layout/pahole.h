// The layout of a struct in an ELF file's DWARF, by pahole.
#ifndef BENCH_LAYOUT_PAHOLE_H
#define BENCH_LAYOUT_PAHOLE_H

#include <stdint.h>

#include "bench/support/json.h"

struct struct_layout {
  int64_t size;
  int64_t members;
  int64_t holes;
  int64_t hole_bytes;
  int64_t padding;     // after the last member
  int64_t unused_bits; // in and after bitfields
};

// Checks that pahole runs; if not, the error names the package to install.
bool pahole_require(struct error *error);

// Finds a struct by its tag or by the typedef of an anonymous one. A missing type, a missing file
// and missing debug information are all errors, though pahole can exit with 0 for each.
bool pahole_layout(const char *elf, const char *name, struct struct_layout *layout,
                   struct error *error);

// Holds LAYOUTs (layout.h) against one listing by pahole. Each plain struct that pahole lists gains
// `pahole`: {agrees, size, holes, hole_bytes, padding}. False: pahole gave no listing in time.
bool pahole_cross_check(const char *elf, json_t *layouts, struct error *error);

#endif
