// Does 8- and 16-bit arithmetic in 32 bits: extends the sources, and narrows the result again, so
// that integers wrap and floats round after every operation as before. Phis widen likewise, and a
// boolean phi carries 0 or 1. Narrow values remain in conversions, moves and memory accesses.
//
// An operation whose low bits depend only on low bits takes a wide source as it is, so a chain of
// them narrows once. Rounding a float twice is harmless for +, -, *, / and sqrt, as 24 bits are
// twice a half's 11 and 2 more. That fails under round-to-zero and for fma_khr; those stay, as do
// subgroup operations and matrices. Keeps control flow, and takes linear time.
#include "compiler/lower/bit_size.h"

#include "compiler/analysis/float_controls.h"
#include "compiler/lower/convert.h"
#include "compiler/lower/passes.h"

struct widener {
  struct sn_builder b;
  struct sn_bit_size_policy policy;
  struct sn_values phis;       // widened, with sources still narrow
  struct sn_values narrowings; // to delete if nothing comes to use them
};

enum sn_extension sn_extension_of(sn_opcode op, uint32_t slot) {
  switch (op) {
  case SN_OP_IADD:
  case SN_OP_ISUB:
  case SN_OP_IMUL:
  case SN_OP_SNEGATE:
  case SN_OP_NOT:
  case SN_OP_BITWISE_AND:
  case SN_OP_BITWISE_OR:
  case SN_OP_BITWISE_XOR:
  case SN_OP_SELECT:
    return SN_ANY_EXTEND;
  case SN_OP_SHIFT_LEFT_LOGICAL:
    return slot ? SN_ZERO_EXTEND : SN_ANY_EXTEND;
  case SN_OP_SHIFT_RIGHT_ARITHMETIC:
    return slot ? SN_ZERO_EXTEND : SN_SIGN_EXTEND;
  case SN_OP_SDIV:
  case SN_OP_SREM:
  case SN_OP_SMOD:
  case SN_OP_SABS:
  case SN_OP_SSIGN:
  case SN_OP_SMIN:
  case SN_OP_SMAX:
  case SN_OP_SCLAMP:
  case SN_OP_SLESS_THAN:
  case SN_OP_SLESS_THAN_EQUAL:
  case SN_OP_SGREATER_THAN:
  case SN_OP_SGREATER_THAN_EQUAL:
  case SN_OP_FIND_SMSB:
  case SN_OP_SMUL_EXTENDED:
  case SN_OP_SCONVERT:
  case SN_OP_CONVERT_S_TO_F:
  case SN_OP_LDEXP:
    return SN_SIGN_EXTEND;
  default:
    return SN_ZERO_EXTEND;
  }
}

// Integers all widen to unsigned ones, which every operation takes.
static sn_shape wide_shape(sn_shape shape) {
  return sn_shape_resized(sn_shape_is_float(shape) ? SN_SHAPE_F32 : SN_SHAPE_U32,
                          sn_shape_components(shape));
}

static sn_ref wide_constant(struct sn_module *m, sn_shape shape, uint32_t bits) {
  return sn_whole(sn_splat_constant(m, wide_shape(shape), bits));
}

static sn_ref widen_boolean(struct sn_builder *b, sn_ref x) {
  struct sn_module *m = b->m;
  sn_shape shape = sn_ref_shape(m, x);
  if (sn_is_constant(m, x.value) || sn_op(m, x.value) == SN_OP_UNDEF)
    return sn_build_conversion(b, SN_OP_UCONVERT, wide_shape(shape), x);
  sn_ref one = wide_constant(m, shape, 1);
  sn_ref zero = wide_constant(m, shape, 0);
  return sn_build3(b, SN_OP_SELECT, sn_type_of(m, one.value), x, one, zero);
}

static sn_ref widen(struct sn_builder *b, sn_ref x, enum sn_extension extension) {
  struct sn_module *m = b->m;
  sn_shape shape = sn_ref_shape(m, x);
  if (sn_shape_is_bool(shape))
    return widen_boolean(b, x);
  if (sn_shape_is_float(shape))
    return sn_build_conversion(b, SN_OP_FCONVERT, wide_shape(shape), x);
  if (extension == SN_ANY_EXTEND && sn_converts_width(sn_op(m, x.value)) &&
      !(sn_flags(m, x.value) & SN_DECORATED) &&
      sn_shape_scalar(sn_shape_of(m, sn_src_value(m, x.value, 0))) == SN_SHAPE_U32)
    return sn_swizzled(m, sn_src(m, x.value, 0), x.swizzle);
  sn_opcode op = extension == SN_SIGN_EXTEND ? SN_OP_SCONVERT : SN_OP_UCONVERT;
  return sn_build_conversion(b, op, wide_shape(shape), x);
}

static sn_ref narrow(struct widener *w, sn_ref x, sn_type type) {
  sn_ref result = sn_build1(&w->b, sn_narrowing_to(sn_shape_of(w->b.m, type)), type, x);
  sn_push(w->b.m->env, &w->narrowings, result.value);
  return result;
}

// ---- Arithmetic ----

static bool gives_high_half(sn_opcode op) {
  return op == SN_OP_IADD_CARRY || op == SN_OP_ISUB_BORROW || op == SN_OP_UMUL_EXTENDED ||
         op == SN_OP_SMUL_EXTENDED;
}

static bool is_arithmetic(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (sn_is_geometric(op))
    return sn_components(m, sn_src_value(m, v, 0));
  switch (op) {
  case SN_OP_MOV:
  case SN_OP_BITCAST:
  case SN_OP_FMA_KHR:
    return false;
  default:
    return gives_high_half(op) || (!sn_converts_width(op) && sn_works_by_lane(m, v));
  }
}

static bool is_too_narrow(const struct widener *w, sn_opcode op, sn_shape shape) {
  return sn_narrow_kind(shape) & w->policy.arithmetic &&
         !(w->policy.is_native && w->policy.is_native(op, shape));
}

static bool needs_widening(const struct widener *w, sn_value v) {
  const struct sn_module *m = w->b.m;
  if (!is_arithmetic(m, v) || sn_flags(m, v) & SN_DECORATED)
    return false;
  if (gives_high_half(sn_op(m, v)))
    return is_too_narrow(w, sn_op(m, v), sn_ref_shape(m, sn_src(m, v, 0)));
  bool needed = is_too_narrow(w, sn_op(m, v), sn_shape_of(m, v));
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
    needed |= is_too_narrow(w, sn_op(m, v), sn_ref_shape(m, sn_src(m, v, slot)));
  return needed;
}

static sn_ref shift_down(struct sn_builder *b, sn_ref x, uint32_t bits) {
  sn_ref amount = wide_constant(b->m, sn_ref_shape(b->m, x), bits);
  return sn_build2(b, SN_OP_SHIFT_RIGHT_LOGICAL, sn_ref_type(b->m, x), x, amount);
}

// The whole sum or product fits in 32 bits, and a borrow shows in the sign.
static sn_ref widen_halves(struct widener *w, sn_value v, const sn_ref *srcs) {
  struct sn_module *m = w->b.m;
  sn_type half = sn_element_type(m, sn_type_of(m, v), 0);
  sn_opcode op = sn_op(m, v) == SN_OP_IADD_CARRY    ? SN_OP_IADD
                 : sn_op(m, v) == SN_OP_ISUB_BORROW ? SN_OP_ISUB
                                                    : SN_OP_IMUL;
  sn_ref whole = sn_build_n(&w->b, op, sn_ref_type(m, srcs[0]), srcs, 2);
  uint32_t shift = op == SN_OP_ISUB ? 31 : sn_shape_bits(sn_shape_of(m, half));
  sn_ref low = narrow(w, whole, half);
  sn_ref high = narrow(w, shift_down(&w->b, whole, shift), half);
  return sn_build2(&w->b, SN_OP_COMPOSITE_CONSTRUCT, sn_type_of(m, v), low, high);
}

static sn_ref widen_result(struct widener *w, sn_value v, const sn_ref *srcs) {
  struct sn_module *m = w->b.m;
  sn_shape shape = sn_shape_of(m, v);
  // Neither a narrow range nor a promise about narrow overflow says anything of the wide result.
  w->b.flags = sn_flags(m, v) & (SN_EXACT | SN_NON_UNIFORM);
  sn_type type = sn_shape_type(m, wide_shape(shape));
  sn_ref result = sn_build_n(&w->b, sn_op(m, v), type, srcs, sn_num_srcs(m, v));
  if (sn_op(m, v) == SN_OP_BIT_REVERSE)
    result = shift_down(&w->b, result, 32 - sn_shape_bits(shape));
  return narrow(w, result, sn_type_of(m, v));
}

static void widen_arithmetic(struct widener *w, sn_value v) {
  struct sn_module *m = w->b.m;
  sn_opcode op = sn_op(m, v);
  sn_cursor_before(&w->b, v);
  // Unless they are exact too, a later optimiser may cancel the conversions, and their rounding.
  w->b.flags = sn_flags(m, v) & SN_EXACT;
  sn_ref srcs[4] = {0};
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    srcs[slot] = sn_src(m, v, slot);
    if (sn_narrow_kind(sn_ref_shape(m, srcs[slot])) & w->policy.arithmetic)
      srcs[slot] = widen(&w->b, srcs[slot], sn_extension_of(op, slot));
  }
  if (gives_high_half(op) || sn_narrow_kind(sn_shape_of(m, v)) & w->policy.arithmetic) {
    sn_replace_uses(m, v, (gives_high_half(op) ? widen_halves : widen_result)(w, v, srcs));
    sn_delete(m, v);
    return;
  }
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
    sn_set_src(m, v, slot, srcs[slot]);
}

// ---- Phis ----

static void widen_phi(struct widener *w, sn_value phi, sn_value body) {
  struct sn_module *m = w->b.m;
  sn_shape shape = sn_shape_of(m, phi);
  bool is_bool = sn_shape_is_bool(shape);
  sn_value back = sn_reshape_phi(m, phi, wide_shape(shape), body,
                                 is_bool ? SN_OP_INOT_EQUAL : sn_narrowing_to(shape),
                                 is_bool ? wide_constant(m, shape, 0) : SN_NO_REF);
  sn_push(m->env, &w->narrowings, back);
  sn_push(m->env, &w->phis, phi);
}

// Last of all, when what the back edges bring is wide too.
static void widen_phi_sources(struct widener *w, sn_value phi) {
  struct sn_module *m = w->b.m;
  w->b.flags = 0;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
    sn_cursor_before(&w->b, sn_pred(m, sn_block_of(m, phi), slot));
    sn_set_src(m, phi, slot, widen(&w->b, sn_src(m, phi, slot), SN_ANY_EXTEND));
  }
}

static bool widen_block(struct widener *w, sn_block block) {
  struct sn_module *m = w->b.m;
  sn_value body = sn_first_after_phis(m, block);
  bool changed = false;
  sn_for_phis (m, phi, block) {
    if (sn_narrow_kind(sn_shape_of(m, phi)) & w->policy.phis && !(sn_flags(m, phi) & SN_DECORATED))
      widen_phi(w, phi, body);
  }
  sn_for_instrs (m, v, block) {
    if (needs_widening(w, v)) {
      widen_arithmetic(w, v);
      changed = true;
    }
  }
  return changed;
}

bool sn_lower_bit_size(struct sn_module *m, const struct sn_bit_size_policy *policy) {
  struct widener w = {.b.m = m, .policy = *policy};
  w.policy.arithmetic &= ~SN_NARROW_BOOL;
  if (sn_float_controls(m) & SN_FLOAT_ROUND_TO_ZERO)
    w.policy.arithmetic &= ~SN_NARROW_FLOAT16;
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function)
      changed |= widen_block(&w, block);
  }
  for (uint32_t i = 0; i < w.phis.count; i++)
    widen_phi_sources(&w, w.phis.items[i]);
  for (uint32_t i = 0; i < w.narrowings.count; i++) {
    if (!sn_is_used(m, w.narrowings.items[i]))
      sn_delete(m, w.narrowings.items[i]);
  }
  return changed || w.phis.count;
}

bool sn_pass_lower_bit_size(struct sn_module *m) {
  const uint32_t numbers = SN_NARROW_INT8 | SN_NARROW_INT16 | SN_NARROW_FLOAT16;
  return sn_lower_bit_size(m,
                           &(struct sn_bit_size_policy){numbers, numbers | SN_NARROW_BOOL, NULL});
}
