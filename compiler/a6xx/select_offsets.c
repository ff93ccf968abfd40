// Offsets into memory. The IR counts bytes, and the hardware words or vec4s, so an offset is
// rebuilt from its terms with smaller strides: `i * 16 + 32` into a uniform buffer is `i + 2`.
// The arithmetic in bytes then dies, unless something else needs it.
#include "compiler/a6xx/select_memory.h"

enum { MAX_DEPTH = 4 }; // of the sums that are taken apart

// Is it this commutative operation on a constant and something else?
static bool has_constant(const struct sn_module *m, sn_ref ref, sn_opcode op, sn_ref *other,
                         uint32_t *constant) {
  uint64_t bits;
  for (uint32_t slot = 0; slot < 2 && sn_op(m, ref.value) == op; slot++) {
    if (sn_scalar_constant(m, sn_src(m, ref.value, slot), &bits)) {
      *other = sn_src(m, ref.value, !slot);
      *constant = (uint32_t)bits;
      return true;
    }
  }
  return false;
}

static bool is_product(const struct sn_module *m, sn_ref ref, sn_ref *index, uint32_t *stride) {
  uint64_t bits;
  if (sn_op(m, ref.value) != SN_OP_SHIFT_LEFT_LOGICAL)
    return has_constant(m, ref, SN_OP_IMUL, index, stride);
  if (!sn_scalar_constant(m, sn_src(m, ref.value, 1), &bits))
    return false;
  *index = sn_src(m, ref.value, 0);
  *stride = 1U << (bits & 31);
  return true;
}

struct sn_offset sn_offset_of(const struct sn_module *m, sn_value offset_pointer) {
  struct sn_offset offset = {sn_src(m, offset_pointer, 1), 0};
  uint64_t bits;
  if (sn_scalar_constant(m, offset.dynamic, &bits))
    return (struct sn_offset){SN_NO_REF, (uint32_t)bits};
  uint32_t term;
  for (uint32_t depth = 0;
       depth < MAX_DEPTH && has_constant(m, offset.dynamic, SN_OP_IADD, &offset.dynamic, &term);
       depth++)
    offset.constant += term;
  return offset;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static bool is_multiple(const struct sn_module *m, sn_ref ref, uint32_t unit, uint32_t depth) {
  sn_ref index;
  uint32_t stride;
  uint64_t bits;
  if (unit == 1)
    return true;
  if (sn_scalar_constant(m, ref, &bits))
    return bits % unit == 0;
  if (is_product(m, ref, &index, &stride))
    return stride % unit == 0;
  return depth && sn_op(m, ref.value) == SN_OP_IADD &&
         is_multiple(m, sn_src(m, ref.value, 0), unit, depth - 1) &&
         is_multiple(m, sn_src(m, ref.value, 1), unit, depth - 1);
}

bool sn_offset_is_aligned(const struct sn_module *m, struct sn_offset offset, uint32_t shift) {
  return !offset.dynamic.value || is_multiple(m, offset.dynamic, 1U << shift, MAX_DEPTH);
}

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
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static void add_terms(struct sn_selector *s, struct sn_address *address, sn_ref ref, uint32_t shift,
                      bool is_small, uint32_t depth) {
  const struct sn_module *m = s->m;
  sn_ref index;
  uint32_t stride;
  uint64_t bits;
  if (sn_scalar_constant(m, ref, &bits)) {
    address->constant += shifted((uint32_t)bits, shift);
  } else if (is_product(m, ref, &index, &stride)) {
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
    add_terms(s, &address, offset.dynamic, shift, is_small, MAX_DEPTH);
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
