// Conversions between widths, and moving a phi to another width.
#ifndef SN_LOWER_CONVERT_H
#define SN_LOWER_CONVERT_H

#include "compiler/ir/ir.h"

static inline bool sn_converts_width(sn_opcode op) {
  return op == SN_OP_UCONVERT || op == SN_OP_SCONVERT || op == SN_OP_FCONVERT;
}

// The conversion that narrows to this shape.
static inline sn_opcode sn_narrowing_to(sn_shape shape) {
  if (sn_shape_is_float(shape))
    return SN_OP_FCONVERT;
  return sn_shape_base(shape) == SN_BASE_UINT ? SN_OP_UCONVERT : SN_OP_SCONVERT;
}

// One component's bits after a conversion of width. Floats round to nearest even.
uint64_t sn_converted_bits(sn_opcode op, uint64_t bits, sn_shape from, sn_shape to);

// Converts the width of `x`. Folds undef, and constants as far as float controls allow.
sn_ref sn_build_conversion(struct sn_builder *b, sn_opcode op, sn_shape to, sn_ref x);

// Gives a phi another shape, and points its uses at `back`: an instruction of the old type, built
// before `body`, whose source 0 is the phi. The caller converts the phi's sources.
sn_value sn_reshape_phi(struct sn_module *m, sn_value phi, sn_shape shape, sn_value body,
                        sn_opcode back, sn_ref second_src);

#endif
