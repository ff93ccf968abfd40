// Operations on one component, written from the SPIR-V and GLSL.std.450 specifications. They share
// nothing with the compiler's constant folder, which they are there to judge.
#ifndef BENCH_CHECK_INTERPRETER_SCALAR_H
#define BENCH_CHECK_INTERPRETER_SCALAR_H

#include "bench/check/interpreter/real.h"
#include "compiler/ir/op.h"

struct scalar_op {
  sn_opcode op;
  uint32_t flags;         // the instruction's
  uint8_t width;          // of the result; 1 for a boolean
  uint8_t source_width;   // of the first source
  uint8_t second_width;   // of the second
  struct float_mode to;   // of the result, if it is a float
  struct float_mode from; // of the first source, likewise
};

// `in` has a cell for each source of the operation.
typedef struct cell scalar_function(const struct scalar_op *op, const struct cell *in);

// operations.def says which operation belongs to which.
scalar_function scalar_integer, scalar_integer_division, scalar_integer_comparison,
    scalar_bit_field, scalar_select, scalar_float, scalar_float_comparison, scalar_conversion,
    scalar_elementary;

#endif
