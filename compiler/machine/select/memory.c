#include "compiler/machine/select/memory.h"

#include "compiler/machine/select/descriptors.h"

bool sn_is_accessed(const struct sn_module *m, sn_value variable) {
  sn_for_uses (m, use, variable) {
    if (!sn_is(m, sn_user(m, use), SN_PREAMBLE | SN_WEAK | SN_NOTE))
      return true;
  }
  return false;
}

uint32_t sn_used_parts(const struct sn_module *m, sn_value v) {
  if (sn_is_pointer(m, v) || sn_has_slots(m, v))
    return 3;
  uint32_t used = 0;
  sn_for_uses (m, use, v)
    used |= sn_ref_mask(m, sn_use_ref(m, use));
  return used;
}

uint64_t sn_block_bytes(const struct sn_layouts *layouts, sn_type block) {
  const struct sn_module *m = layouts->m;
  struct sn_part part = {.type = block};
  while (sn_num_elements(m, part.type)) {
    uint32_t count = sn_num_elements(m, part.type);
    struct sn_part last = sn_subpart(layouts, part, count - 1);
    for (uint32_t i = 0; sn_op(m, part.type) == SN_OP_TYPE_STRUCT && i < count; i++) {
      if (sn_subpart(layouts, part, i).offset > last.offset)
        last = sn_subpart(layouts, part, i);
    }
    part = last;
  }
  return part.offset + (sn_is_pointer(m, part.type) ? 8 : 4);
}

uint32_t sn_scope_operand(const struct sn_module *m, sn_value v, uint32_t slot) {
  uint64_t bits;
  if (!sn_scalar_constant(m, sn_src(m, v, slot), &bits))
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "the scope and semantics of %s must be constants",
            sn_op_name(sn_op(m, v)));
  return (uint32_t)bits;
}

// ---- Offsets ----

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

bool sn_is_product(const struct sn_module *m, sn_ref ref, sn_ref *index, uint32_t *stride) {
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
  for (uint32_t depth = 0; depth < SN_DEEPEST_SUM &&
                           has_constant(m, offset.dynamic, SN_OP_IADD, &offset.dynamic, &term);
       depth++)
    offset.constant += term;
  return offset;
}

// NOLINTNEXTLINE(misc-no-recursion): at most SN_DEEPEST_SUM deep
static bool is_multiple(const struct sn_module *m, sn_ref ref, uint32_t unit, uint32_t depth) {
  sn_ref index;
  uint32_t stride;
  uint64_t bits;
  if (unit == 1)
    return true;
  if (sn_scalar_constant(m, ref, &bits))
    return bits % unit == 0;
  if (sn_is_product(m, ref, &index, &stride))
    return stride % unit == 0;
  return depth && sn_op(m, ref.value) == SN_OP_IADD &&
         is_multiple(m, sn_src(m, ref.value, 0), unit, depth - 1) &&
         is_multiple(m, sn_src(m, ref.value, 1), unit, depth - 1);
}

bool sn_offset_is_aligned(const struct sn_module *m, struct sn_offset offset, uint32_t shift) {
  return !offset.dynamic.value || is_multiple(m, offset.dynamic, 1U << shift, SN_DEEPEST_SUM);
}
