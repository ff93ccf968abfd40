// Keeps every access within its variable, for the key's `robust`: an index into an array, a matrix
// or a vector becomes at most that of the last element, which a negative one also becomes.
//
// Indices within a uniform or storage buffer stay, since its descriptor bounds them, and so do
// those behind a device address, which has no bounds. Refuses an index whose limit is not known.
// Must run before lower-explicit-offsets. Keeps control flow, and is linear in the instructions.
#include "compiler/analysis/variable_uses.h"
#include "compiler/lower/passes.h"

static bool is_block(const struct sn_module *m, sn_type type) {
  return sn_op(m, type) == SN_OP_TYPE_STRUCT && (sn_decoration(m, type, SN_DecorationBlock) ||
                                                 sn_decoration(m, type, SN_DecorationBufferBlock));
}

// Vulkan's arrays of descriptors have one dimension.
static bool needs_bound(const struct sn_module *m, sn_value step) {
  switch (sn_storage_class(m, sn_type_of(m, step))) {
  case SN_StorageClassPhysicalStorageBuffer:
    return false;
  case SN_StorageClassUniform:
  case SN_StorageClassStorageBuffer:
    return is_block(m, sn_pointee_of(m, step));
  default:
    return true;
  }
}

static bool clamp(struct sn_module *m, sn_value step) {
  uint32_t count = sn_num_elements(m, sn_pointee_of(m, sn_src_value(m, step, 0)));
  if (sn_op(m, step) != SN_OP_DEREF_ARRAY || !count) {
    sn_fail(m->env, SINTER_ERROR_UNSUPPORTED, "robust access cannot bound %s",
            sn_op(m, step) == SN_OP_DEREF_ARRAY ? "an index into an array of unknown length"
                                                : "a pointer that is used as an array");
  }
  sn_ref index = sn_src(m, step, 1);
  uint64_t bits;
  if (sn_scalar_constant(m, index, &bits) && bits < count)
    return false;
  sn_shape shape = sn_ref_shape(m, index);
  uint64_t last = SN_MIN(count - 1, (1ULL << (sn_shape_bits(shape) - 1)) - 1); // indices are signed
  sn_ref bounded = sn_whole(sn_scalar(m, shape, last));
  if (!sn_is_constant(m, index.value)) {
    struct sn_builder b = {.m = m, .flags = sn_flags(m, index.value) & SN_NON_UNIFORM};
    sn_cursor_before(&b, step);
    bounded = sn_build2(&b, SN_OP_UMIN, sn_shape_type(m, shape), index, bounded);
  }
  sn_set_src(m, step, 1, bounded);
  return true;
}

bool sn_pass_clamp_indices(struct sn_module *m) {
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        bool has_index =
            sn_op(m, v) == SN_OP_DEREF_ARRAY || sn_op(m, v) == SN_OP_DEREF_PTR_AS_ARRAY;
        if (has_index && needs_bound(m, v))
          changed |= clamp(m, v);
      }
    }
  }
  return changed;
}
