// The limits that bound a compile's time and memory. docs/limits.md explains them; each is far
// above what real shaders need.
#ifndef SN_IR_LIMITS_H
#define SN_IR_LIMITS_H

enum {
  SN_MAX_MODULE_MIB = 256,
  SN_MAX_TYPE_DEPTH = 1024,           // passes may recurse through a type's members
  SN_MAX_NESTING = 1 << 16,           // of control flow in a function, as it is read
  SN_MAX_MACHINE_ENTRY_POINTS = 1024, // a machine target reads the module again for each
  // Values that a pass may add to a module. Past them, calls, loops and variables stay as they are.
  SN_MAX_INLINING_GROWTH = 1 << 19,
  SN_MAX_UNROLLING_GROWTH = 1 << 18,
  SN_MAX_SPELT_OUT_ELEMENTS = 1 << 15, // of whole accesses, in one run of split-variables
  SN_MAX_SPLITTING_GROWTH = 1 << 20,   // by taking aggregates apart; past it the module is refused
};

#endif
