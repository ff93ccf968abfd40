// Offsets into memory. The IR counts bytes, and the hardware words or vec4s, so an offset is
// rebuilt from its terms with smaller strides: `i * 16 + 32` into a uniform buffer is `i + 2`.
// The arithmetic in bytes then dies, unless something else needs it.
#include "compiler/a6xx/select_memory.h"

static void add_term(struct sn_selector *s, struct sn_address *address, struct sn_operand index,
                     uint32_t stride, bool is_small) {
  bool is_first = sn_is_absent(address->dynamic);
  if (index.kind == SN_OPERAND_IMMEDIATE || sn_is_absent(index) || !stride) {
    address->constant += sn_is_absent(index) ? 0 : index.value * stride;
    return;
  }
  is_small &= stride + (1U << 23) < 1U << 24;
  if (stride > 1 && is_small && !is_first) {
    address->dynamic = sn_alu3(s, SN_A6XX_MAD_S24, sn_immediate(stride), index, address->dynamic);
    return;
  }
  if (stride & (stride - 1))
    index = is_small ? sn_alu2(s, SN_A6XX_MUL_S24, index, sn_immediate(stride))
                     : sn_multiply(s, index, sn_immediate(stride));
  else if (stride > 1)
    index = sn_alu2(s, SN_A6XX_SHL_B, index, sn_immediate(__builtin_ctz(stride)));
  address->dynamic = is_first ? index : sn_alu2(s, SN_A6XX_ADD_U, address->dynamic, index);
}

void sn_add_index(struct sn_selector *s, struct sn_address *address, sn_ref index,
                  uint32_t stride) {
  struct sn_operand operand = sn_get(s, index, 0);
  if (operand.kind == SN_OPERAND_IMMEDIATE && sn_is_half(operand))
    operand = sn_immediate((uint32_t)(int16_t)operand.value);
  else if (sn_is_half(operand))
    operand = sn_convert(s, operand, SN_A6XX_S16, SN_A6XX_S32);
  add_term(s, address, operand, stride, true);
}

static uint32_t shifted(uint32_t number, uint32_t shift) {
  return (uint32_t)((int32_t)number >> shift);
}

// Adds the terms of a multiple of 1 << shift.
// NOLINTNEXTLINE(misc-no-recursion): at most SN_DEEPEST_SUM deep
static void add_terms(struct sn_selector *s, struct sn_address *address, sn_ref ref, uint32_t shift,
                      bool is_small, uint32_t depth) {
  const struct sn_module *m = s->m;
  sn_ref index;
  uint32_t stride;
  uint64_t bits;
  if (sn_scalar_constant(m, ref, &bits)) {
    address->constant += shifted((uint32_t)bits, shift);
  } else if (sn_is_product(m, ref, &index, &stride)) {
    add_term(s, address, sn_get(s, index, 0), shifted(stride, shift), is_small);
  } else if (depth && sn_op(m, ref.value) == SN_OP_IADD) {
    add_terms(s, address, sn_src(m, ref.value, 0), shift, is_small, depth - 1);
    add_terms(s, address, sn_src(m, ref.value, 1), shift, is_small, depth - 1);
  } else {
    add_term(s, address, sn_get(s, ref, 0), 1, is_small);
  }
}

struct sn_address sn_scale_offset(struct sn_selector *s, struct sn_offset offset, uint32_t shift,
                                  bool is_small) {
  struct sn_address address = {sn_absent(), shifted(offset.constant, shift)};
  if (!offset.dynamic.value)
    return address;
  if (sn_offset_is_aligned(s->m, offset, shift)) {
    add_terms(s, &address, offset.dynamic, shift, is_small, SN_DEEPEST_SUM);
    return address;
  }
  struct sn_address bytes = {sn_get(s, offset.dynamic, 0), offset.constant & ((1U << shift) - 1)};
  address.dynamic = sn_alu2(s, SN_A6XX_ASHR_B, sn_sum(s, bytes), sn_immediate(shift));
  return address;
}

struct sn_operand sn_sum(struct sn_selector *s, struct sn_address address) {
  if (sn_is_absent(address.dynamic))
    return sn_immediate(address.constant);
  if (!address.constant)
    return address.dynamic;
  return sn_alu2(s, SN_A6XX_ADD_U, address.dynamic, sn_immediate(address.constant));
}
