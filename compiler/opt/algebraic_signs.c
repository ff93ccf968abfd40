// Casts between signed and unsigned integers. Most integer operations take either, and give
// whichever is asked for, so such a cast can vanish into its user or into its source.
//
// Relaxed instructions are left alone: their types decide how 16 bits are extended.
#include "compiler/analysis/capabilities.h"
#include "compiler/opt/algebraic_internal.h"

enum { TAKES_EITHER = 1, GIVES_EITHER = 2 };

enum type_class {
#define CLASS(name, ...) CLASS_##name,
#define OP(op, name)
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

#define IS(class, name) (CLASS_##class == CLASS_##name)
#define SIGNS(c)                                                                                   \
  (IS(c, INTEGERS) || IS(c, SHIFT) || IS(c, INTEGER_TO_INTEGER) ? TAKES_EITHER | GIVES_EITHER      \
   : IS(c, INTEGER_TEST) || IS(c, INTEGER_TO_FLOAT) || IS(c, INTEGER_TO_UNSIGNED) ? TAKES_EITHER   \
   : IS(c, FLOAT_TO_INTEGER)                                                      ? GIVES_EITHER   \
                                                                                  : 0)

static const uint8_t signs[SN_OP_COUNT] = {
#define CLASS(name, ...)
#define OP(op, name) [SN_OP_##op] = SIGNS(name), // NOLINT(misc-redundant-expression)
#include "compiler/analysis/arithmetic_types.def"
#undef CLASS
#undef OP
};

static bool differ_in_sign(const struct sn_module *m, sn_shape a, sn_shape b) {
  return sn_shape_is_int(a) && sn_shape_components(a) &&
         sn_shape_signless(a) == sn_shape_signless(b) && !sn_is_storage_only(m, a);
}

sn_ref sn_without_sign_cast(const struct sn_module *m, sn_ref ref) {
  if (sn_op(m, ref.value) != SN_OP_BITCAST || !sn_is_transparent(m, ref.value))
    return ref;
  sn_ref src = sn_src(m, ref.value, 0);
  bool only_sign = differ_in_sign(m, sn_ref_shape(m, src), sn_shape_of(m, ref.value));
  return only_sign ? sn_swizzled(m, src, ref.swizzle) : ref;
}

sn_ref sn_drop_sign_casts(struct sn_builder *b, const struct sn_expr *expr) {
  if (!(signs[expr->op] & TAKES_EITHER) || expr->flags & SN_RELAXED)
    return SN_NO_REF;
  sn_ref srcs[SN_MAX_TERM_SRCS];
  bool dropped = false;
  for (uint32_t i = 0; i < expr->num_srcs; i++) {
    srcs[i] = sn_without_sign_cast(b->m, expr->srcs[i]);
    dropped |= srcs[i].value != expr->srcs[i].value;
  }
  struct sn_expr direct = *expr;
  direct.srcs = srcs;
  return dropped ? sn_build(b, &direct) : SN_NO_REF;
}

sn_ref sn_absorb_sign_cast(struct sn_builder *b, const struct sn_expr *expr) {
  struct sn_module *m = b->m;
  sn_value inner = expr->srcs[0].value;
  sn_shape shape = sn_shape_of(m, expr->type);
  if (!(signs[sn_op(m, inner)] & GIVES_EITHER) || !sn_is_used_once(m, inner) ||
      !sn_is_transparent(m, inner) || sn_flags(m, inner) & SN_RELAXED ||
      sn_block_role(m, sn_block_of(m, inner)) == SN_ROLE_LIST ||
      !differ_in_sign(m, shape, sn_ref_shape(m, expr->srcs[0])))
    return SN_NO_REF;
  sn_set_type(m, inner, sn_shape_type(m, sn_shape_resized(shape, sn_components(m, inner))));
  return expr->srcs[0];
}
