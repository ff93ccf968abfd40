#include "compiler/ir/constant.h"

#include "compiler/base/float16.h"
#include "compiler/ir/intern.h"

sn_value sn_scalar(struct sn_module *m, sn_shape shape, uint64_t bits) {
  bits &= sn_shape_mask(shape);
  uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
  return sn_intern(m, &(struct sn_expr){.op = SN_OP_CONSTANT,
                                        .type = sn_shape_type(m, sn_shape_scalar(shape)),
                                        .num_literals = sn_shape_bits(shape) == 64 ? 2 : 1,
                                        .literals = words});
}

sn_value sn_constant(struct sn_module *m, sn_shape shape, const uint64_t *bits) {
  uint32_t components = sn_shape_components(shape);
  if (components == 1)
    return sn_scalar(m, shape, bits[0]);
  sn_ref scalars[SN_MAX_COMPONENTS];
  for (uint32_t i = 0; i < components; i++)
    scalars[i] =
        i && bits[i] == bits[i - 1] ? scalars[i - 1] : sn_whole(sn_scalar(m, shape, bits[i]));
  return sn_intern(m, &(struct sn_expr){.op = SN_OP_CONSTANT_COMPOSITE,
                                        .type = sn_shape_type(m, shape),
                                        .num_srcs = components,
                                        .srcs = scalars});
}

sn_value sn_splat_constant(struct sn_module *m, sn_shape shape, uint64_t bits) {
  return sn_constant(m, shape, (uint64_t[SN_MAX_COMPONENTS]){bits, bits, bits, bits});
}

sn_value sn_null(struct sn_module *m, sn_type type) {
  if (sn_components(m, type))
    return sn_splat_constant(m, sn_shape_of(m, type), 0);
  return sn_intern(m, &(struct sn_expr){.op = SN_OP_CONSTANT_NULL, .type = type});
}

sn_value sn_undef(struct sn_module *m, sn_type type) {
  return sn_intern(m, &(struct sn_expr){.op = SN_OP_UNDEF, .type = type});
}

double sn_float_from_bits(uint64_t bits, sn_shape shape) {
  if (sn_shape_bits(shape) == 16)
    return sn_half_to_double((uint16_t)bits);
  if (sn_shape_bits(shape) == 32) {
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    return single;
  }
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

uint64_t sn_float_to_bits(double number, sn_shape shape) {
  if (sn_shape_bits(shape) == 16)
    return sn_half_from_double(number);
  if (sn_shape_bits(shape) == 32) {
    uint32_t word;
    memcpy(&word, &(float){(float)number}, sizeof word);
    return word;
  }
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}
