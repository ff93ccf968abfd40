// What a graphics stage shares with its neighbour.
#ifndef BENCH_CHECK_VULKAN_INTERFACE_H
#define BENCH_CHECK_VULKAN_INTERFACE_H

#include "bench/check/vulkan/declarations.h"

// A scalar, a vector or a built-in array. Structs, arrays and matrices are split into these.
struct slot {
  const char *builtin; // its name; null for a slot that has a location
  bool is_array;
  enum number_kind kind;
  uint32_t bits;
  uint32_t count;
  uint32_t word; // where it starts in a struct output_record: 4 * location + component
};

enum { MAX_SLOTS = 4 * MAX_LOCATIONS + 4 };

struct slots {
  struct slot at[MAX_SLOTS];
  size_t count;
};

struct interface {
  struct slots inputs;
  struct slots outputs;
  bool early_fragment_tests;
};

// Describes the workload's entry point. Of the built-ins, only those of an output record count.
bool interface_read(struct interface *interface, const struct declarations *d, struct error *error);

#endif
