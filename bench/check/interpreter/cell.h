// A cell is one scalar of one invocation: the bits that IEEE and two's-complement arithmetic give,
// and beside them how far another correct implementation may stray from those bits.
#ifndef BENCH_CHECK_INTERPRETER_CELL_H
#define BENCH_CHECK_INTERPRETER_CELL_H

#include <stdbool.h>
#include <stdint.h>

enum cell_state {
  CELL_UNDEFINED = 1 << 0, // poison: the specification allows any value
  CELL_DOUBTFUL = 1 << 1,  // hangs on a close call, a non-finite value or the order of atomics
  // The bits are those of a float that may be off by `error`, or a zero of either sign. This
  // survives a bitcast, so that a float stored as an integer is still compared as a float.
  CELL_APPROXIMATE = 1 << 2,
  CELL_RELAXED = 1 << 3,       // computed with RelaxedPrecision somewhere on the way
  CELL_OUT_OF_BOUNDS = 1 << 4, // a pointer that may be formed but not followed
  CELL_UNWRITTEN = 1 << 5,     // in an output variable only
  CELL_UNRELIABLE = CELL_UNDEFINED | CELL_DOUBTFUL,
  CELL_INHERITED = CELL_UNRELIABLE | CELL_RELAXED,
};

struct cell {
  uint64_t bits; // zero above the type's width
  union {
    float error;            // of a number
    uint32_t matrix_layout; // of a pointer; see memory.h
  };
  uint32_t state;
};

#define UNDEFINED_CELL ((struct cell){.state = CELL_UNDEFINED})

static inline struct cell cell_of(uint64_t bits, uint32_t state) {
  return (struct cell){.bits = bits, .state = state};
}

// The state of a result that depends on every bit of `cell`.
static inline uint32_t cell_taint(struct cell cell) {
  return (cell.state & CELL_INHERITED) | (cell.state & CELL_APPROXIMATE ? CELL_DOUBTFUL : 0);
}

// Does every implementation give these very bits?
static inline bool cell_is_certain(struct cell cell) {
  return !(cell.state & (CELL_UNRELIABLE | CELL_APPROXIMATE));
}

static inline struct cell cell_tainted(struct cell cell, uint32_t state) {
  cell.state |= state;
  return cell;
}

static inline uint64_t low_bits(uint32_t count) {
  return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

// The low `width` bits as a two's-complement number. `width` is at least 1.
static inline int64_t signed_bits(uint64_t bits, uint32_t width) {
  uint64_t sign = (uint64_t)1 << (width - 1);
  return (int64_t)(((bits & low_bits(width)) ^ sign) - sign);
}

#endif
