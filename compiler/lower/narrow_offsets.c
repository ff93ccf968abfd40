// Computes the offset from a physical pointer in 32 bits, where lower-explicit-offsets has made a
// 64-bit sum of products of narrower indices. So an access must lie within 2 GiB of the pointer
// that starts its chain. An offset from a 64-bit index, or with a constant past that distance,
// stays. One walk; keeps control flow, and leaves the wide arithmetic for dead-code.
#include "compiler/lower/expand.h"
#include "compiler/lower/passes.h"

// None if the value has no narrow form.
static sn_ref narrow_form(struct sn_module *m, const sn_ref *forms, sn_ref wide) {
  uint64_t bits;
  if (!sn_scalar_constant(m, wide, &bits))
    return wide.swizzle ? SN_NO_REF : forms[sn_index(m, wide.value)];
  return (int64_t)bits == (int32_t)bits ? sn_whole(sn_scalar(m, SN_SHAPE_I32, bits)) : SN_NO_REF;
}

static sn_ref build_form(struct sn_builder *b, const sn_ref *forms, sn_value v) {
  struct sn_module *m = b->m;
  sn_opcode op = sn_op(m, v);
  sn_cursor_before(b, v);
  if (op == SN_OP_SCONVERT)
    return sn_resize(b, SN_SHAPE_I32, sn_src(m, v, 0), true);
  if (op != SN_OP_IADD && op != SN_OP_IMUL)
    return SN_NO_REF;
  sn_ref x = narrow_form(m, forms, sn_src(m, v, 0));
  sn_ref y = narrow_form(m, forms, sn_src(m, v, 1));
  return x.value && y.value ? sn_op2(b, op, x, y) : SN_NO_REF;
}

bool sn_pass_narrow_offsets(struct sn_module *m) {
  const sn_shape wide = SN_SHAPE(SN_BASE_UINT, 64, 1);
  sn_ref *forms = sn_scratch_zeroed(m->env, sn_ref, m->num_values);
  struct sn_builder b = {.m = m};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        sn_ref form = SN_NO_REF;
        if (sn_shape_of(m, v) == wide) {
          form = forms[sn_index(m, v)] = build_form(&b, forms, v);
        } else if (sn_op(m, v) == SN_OP_OFFSET_POINTER &&
                   sn_ref_shape(m, sn_src(m, v, 1)) == wide) {
          form = narrow_form(m, forms, sn_src(m, v, 1));
          if (form.value)
            sn_set_src(m, v, 1, form);
        }
        changed |= form.value != SN_NO_VALUE;
      }
    }
  }
  return changed;
}
