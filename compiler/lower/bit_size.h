// Does narrow arithmetic in 32 bits, as far as a target asks.
#ifndef SN_LOWER_BIT_SIZE_H
#define SN_LOWER_BIT_SIZE_H

#include "compiler/lower/lanes.h"

struct sn_bit_size_policy {
  uint32_t arithmetic; // the enum sn_narrow_kind whose arithmetic is widened; booleans never are
  uint32_t phis;       // those whose phis are
  // May be null. True for an operation that the target does have at this narrow shape.
  bool (*is_native)(sn_opcode op, sn_shape shape);
};

bool sn_lower_bit_size(struct sn_module *m, const struct sn_bit_size_policy *policy);

enum sn_extension { SN_ZERO_EXTEND, SN_SIGN_EXTEND, SN_ANY_EXTEND };

// How an operation's integer source must be widened, for the result's low bits to stay the same.
enum sn_extension sn_extension_of(sn_opcode op, uint32_t slot);

#endif
