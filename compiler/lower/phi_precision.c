// Moves conversions across phis, so that the phis take narrow registers.
//
//   narrow-phis  when every use narrows the phi alike, its sources are narrowed instead
//   widen-phis   when every source was widened alike, the phi's result is widened instead
//
// The first is always exact. For the second a source may also be undefined, or a constant that the
// narrow type holds; a relaxed phi may round one to a half. Each walks the blocks in the
// direction that its conversions move, so one linear run follows a chain. Both keep control flow.
#include <math.h>

#include "compiler/lower/convert.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"

struct conversion {
  sn_opcode op;
  sn_shape narrow; // with the phi's components; 0 if none has been seen
};

// Do the conversions that were seen so far, and this one, all do the same?
static bool agrees(struct conversion *seen, sn_opcode op, sn_shape narrow, sn_shape wide) {
  narrow = sn_shape_resized(narrow, sn_shape_components(narrow) ? sn_shape_components(wide) : 0);
  if (!sn_shape_components(narrow) || sn_shape_bits(narrow) >= sn_shape_bits(wide))
    return false;
  if (!seen->narrow)
    *seen = (struct conversion){op, narrow};
  return seen->op == op && seen->narrow == narrow;
}

static bool is_plain_conversion(const struct sn_module *m, sn_value v) {
  return sn_converts_width(sn_op(m, v)) && !(sn_flags(m, v) & SN_DECORATED);
}

static bool may_reshape(const struct sn_module *m, sn_value phi) {
  return sn_components(m, phi) && !(sn_flags(m, phi) & SN_DECORATED);
}

// What a conversion reads, seen as `ref` sees its result.
static sn_ref unconverted(const struct sn_module *m, sn_ref ref) {
  return sn_swizzled(m, sn_src(m, ref.value, 0), ref.swizzle);
}

// Notes the old source, which may be a conversion that has lost its last use.
static void replace_source(struct sn_module *m, sn_value phi, uint32_t slot, sn_ref ref,
                           struct sn_values *dropped) {
  sn_push(m->env, dropped, sn_src_value(m, phi, slot));
  sn_set_src(m, phi, slot, ref);
}

static void delete_unused(struct sn_module *m, const struct sn_values *dropped) {
  for (uint32_t i = 0; i < dropped->count; i++) {
    sn_value v = dropped->items[i];
    if (is_plain_conversion(m, v) && !sn_is_used(m, v) && !sn_is_declared(m, v))
      sn_delete(m, v);
  }
}

// ---- Narrowing uses ----

static sn_shape shape_of_uses(const struct sn_module *m, sn_value phi) {
  struct conversion seen = {0};
  sn_for_uses (m, use, phi) {
    sn_value user = sn_user(m, use);
    sn_shape shape = sn_shape_of(m, user);
    if (user != phi && !(is_plain_conversion(m, user) &&
                         agrees(&seen, sn_narrowing_to(shape), shape, sn_shape_of(m, phi))))
      return 0;
  }
  return seen.narrow;
}

static void narrow_phi(struct sn_module *m, sn_value phi, sn_shape shape,
                       struct sn_values *dropped) {
  struct sn_values users = {0};
  struct sn_builder b = {.m = m, .flags = SN_RELAXED};
  uint32_t any_flags = sn_flags(m, phi);
  sn_for_uses (m, use, phi) {
    sn_value user = sn_user(m, use);
    if (user == phi)
      continue;
    sn_push(m->env, &users, user);
    b.flags &= sn_flags(m, user);
    any_flags |= sn_flags(m, user);
  }
  sn_set_flags(m, phi, b.flags | (any_flags & SN_NON_UNIFORM));
  b.flags |= any_flags & SN_EXACT;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
    sn_ref src = sn_src(m, phi, slot);
    if (src.value == phi)
      continue;
    sn_cursor_before(&b, sn_pred(m, sn_block_of(m, phi), slot));
    bool cancels =
        is_plain_conversion(m, src.value) && sn_ref_shape(m, unconverted(m, src)) == shape;
    src =
        cancels ? unconverted(m, src) : sn_build_conversion(&b, sn_narrowing_to(shape), shape, src);
    replace_source(m, phi, slot, src, dropped);
  }
  sn_set_type(m, phi, sn_shape_type(m, shape));
  for (uint32_t i = 0; i < users.count; i++) {
    sn_replace_uses(m, users.items[i], sn_src(m, users.items[i], 0));
    sn_delete(m, users.items[i]);
  }
  delete_unused(m, dropped);
  dropped->count = 0;
}

bool sn_pass_narrow_phis(struct sn_module *m) {
  uint32_t storage_only = sn_storage_only_kinds(m);
  struct sn_values dropped = {0};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks_reverse (m, block, function) {
      // The instruction after the last phi may be deleted, so the next is read late.
      for (sn_value phi = sn_first_instr(m, block); sn_op(m, phi) == SN_OP_PHI;
           phi = sn_next(m, phi)) {
        sn_shape shape = may_reshape(m, phi) ? shape_of_uses(m, phi) : 0;
        if (shape && !(sn_narrow_kind(shape) & storage_only)) {
          narrow_phi(m, phi, shape, &dropped);
          changed = true;
        }
      }
    }
  }
  return changed;
}

// ---- Widened sources ----

static bool constant_fits(const struct sn_module *m, sn_value phi, sn_ref constant,
                          struct conversion seen) {
  sn_shape wide = sn_shape_of(m, phi);
  bool is_half = sn_narrow_kind(seen.narrow) == SN_NARROW_FLOAT16;
  bool may_round = is_half && sn_shape_bits(wide) == 32 && sn_flags(m, phi) & SN_RELAXED;
  for (uint32_t i = 0; i < sn_shape_components(wide); i++) {
    uint64_t bits = sn_constant_bits(m, constant, i);
    uint64_t narrow = sn_converted_bits(seen.op, bits, wide, seen.narrow);
    bool fits = sn_converted_bits(seen.op, narrow, seen.narrow, wide) == bits;
    if (seen.op == SN_OP_FCONVERT) {
      // The conversion that follows the phi may flush a denormal.
      double size = fabs(sn_float_from_bits(narrow, seen.narrow));
      fits &= size == 0 || size >= (is_half ? 0x1p-14 : 0x1p-126);
      fits |= may_round && isfinite(size);
    }
    if (!fits)
      return false;
  }
  return true;
}

static struct conversion conversion_of_sources(const struct sn_module *m, sn_value phi) {
  struct conversion seen = {0};
  for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
    sn_value src = sn_src_value(m, phi, slot);
    if (src == phi || sn_is_constant(m, src) || sn_op(m, src) == SN_OP_UNDEF)
      continue;
    if (!is_plain_conversion(m, src) ||
        !agrees(&seen, sn_op(m, src), sn_shape_of(m, sn_src_value(m, src, 0)), sn_shape_of(m, phi)))
      return (struct conversion){0};
  }
  for (uint32_t slot = 0; seen.narrow && slot < sn_num_srcs(m, phi); slot++) {
    sn_ref src = sn_src(m, phi, slot);
    if (sn_is_constant(m, src.value) && !constant_fits(m, phi, src, seen))
      return (struct conversion){0};
  }
  return seen;
}

// A source that was the phi itself is the new conversion by now, and so needs no case of its own.
static void widen_after_phi(struct sn_module *m, sn_value phi, sn_value body,
                            struct conversion seen, struct sn_values *dropped) {
  sn_reshape_phi(m, phi, seen.narrow, body, seen.op, SN_NO_REF);
  struct sn_builder b = {.m = m};
  for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
    sn_ref src = sn_src(m, phi, slot);
    sn_cursor_before(&b, sn_pred(m, sn_block_of(m, phi), slot));
    src = sn_converts_width(sn_op(m, src.value))
              ? unconverted(m, src)
              : sn_build_conversion(&b, sn_narrowing_to(seen.narrow), seen.narrow, src);
    replace_source(m, phi, slot, src, dropped);
  }
}

bool sn_pass_widen_phis(struct sn_module *m) {
  uint32_t storage_only = sn_storage_only_kinds(m);
  struct sn_values dropped = {0};
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_value body = sn_first_after_phis(m, block);
      sn_for_phis (m, phi, block) {
        struct conversion seen = conversion_of_sources(m, phi);
        if (may_reshape(m, phi) && seen.narrow && !(sn_narrow_kind(seen.narrow) & storage_only))
          widen_after_phi(m, phi, body, seen, &dropped);
      }
    }
  }
  delete_unused(m, &dropped);
  return dropped.count;
}
