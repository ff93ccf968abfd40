#include "compiler/lower/convert.h"

#include "compiler/analysis/float_controls.h"
#include "compiler/lower/lanes.h"

uint64_t sn_converted_bits(sn_opcode op, uint64_t bits, sn_shape from, sn_shape to) {
  if (op == SN_OP_FCONVERT)
    return sn_float_to_bits(sn_float_from_bits(bits, from), to);
  return (op == SN_OP_SCONVERT ? (uint64_t)sn_sign_extend(bits, from) : bits) & sn_shape_mask(to);
}

sn_ref sn_build_conversion(struct sn_builder *b, sn_opcode op, sn_shape to, sn_ref x) {
  struct sn_module *m = b->m;
  if (sn_op(m, x.value) == SN_OP_UNDEF)
    return sn_whole(sn_undef(m, sn_shape_type(m, to)));
  const uint32_t modes = SN_FLOAT_DENORMAL_MODE | SN_FLOAT_ROUND_TO_ZERO;
  if (!sn_is_constant(m, x.value) || (op == SN_OP_FCONVERT && sn_float_controls(m) & modes))
    return sn_build1(b, op, sn_shape_type(m, to), x);
  uint64_t bits[SN_MAX_COMPONENTS] = {0};
  for (uint32_t i = 0; i < sn_shape_components(to); i++)
    bits[i] = sn_converted_bits(op, sn_constant_bits(m, x, i), sn_ref_shape(m, x), to);
  return sn_whole(sn_constant(m, to, bits));
}

sn_value sn_reshape_phi(struct sn_module *m, sn_value phi, sn_shape shape, sn_value body,
                        sn_opcode back, sn_ref second_src) {
  struct sn_builder b = {
      .m = m, .block = sn_block_of(m, phi), .before = body, .location = sn_location(m, phi)};
  b.flags = sn_flags(m, phi) & SN_VALUE_FLAGS;
  sn_ref srcs[] = {SN_NO_REF, second_src};
  sn_ref result = sn_build_n(&b, back, sn_type_of(m, phi), srcs, second_src.value ? 2 : 1);
  sn_replace_uses(m, phi, result);
  sn_set_type(m, phi, sn_shape_type(m, shape));
  sn_set_flags(m, phi, sn_flags(m, phi) & SN_NON_UNIFORM);
  sn_set_src(m, result.value, 0, sn_whole(phi));
  return result.value;
}
