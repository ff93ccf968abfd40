// What the module's capabilities allow a pass to build.
#ifndef SN_ANALYSIS_CAPABILITIES_H
#define SN_ANALYSIS_CAPABILITIES_H

#include "compiler/ir/ir.h"

// Linear in the preamble.
static inline bool sn_has_capability(const struct sn_module *m, uint32_t capability) {
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_CAPABILITY && sn_literal(m, v, 0) == capability)
      return true;
  }
  return false;
}

static inline void sn_add_capability(struct sn_module *m, uint32_t capability) {
  if (sn_has_capability(m, capability))
    return;
  struct sn_expr expr = {.op = SN_OP_CAPABILITY, .num_literals = 1, .literals = &capability};
  sn_insert(m, sn_create(m, &expr), m->preamble, sn_first_instr(m, m->preamble));
}

// An 8- or 16-bit number that the module may load, store and convert, but nothing else: it can have
// no constant, phi, select or swizzle.
static inline bool sn_is_storage_only(const struct sn_module *m, sn_shape shape) {
  if (sn_shape_bits(shape) >= 32 || !sn_shape_components(shape) || sn_shape_is_bool(shape))
    return false;
  uint32_t of_int = sn_shape_bits(shape) == 8 ? SN_CapabilityInt8 : SN_CapabilityInt16;
  return !sn_has_capability(m, sn_shape_is_float(shape) ? SN_CapabilityFloat16 : of_int);
}

// May a pass send the value through a new phi? A physical pointer may go, but not one to a member
// or an element: only its deref chain says how a matrix there is laid out.
static inline bool sn_can_pass_through_phi(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) != SN_OP_DEREF_STRUCT && sn_op(m, v) != SN_OP_DEREF_ARRAY &&
         sn_is_plain_data(m, sn_type_of(m, v)) && !sn_is_storage_only(m, sn_shape_of(m, v));
}

#endif
