// A reference is a value seen through a swizzle: what a source holds, and what the builder returns.
//
// Any source in a function may be swizzled, so picking, reordering or repeating components needs no
// instruction. Swizzle 0 means the whole value and is the only way to say so. Any other is
//
//   | components: 3 bits | lane 3 | lane 2 | lane 1 | lane 0 |      2 bits a lane, unused lanes 0
#ifndef SN_IR_SWIZZLE_H
#define SN_IR_SWIZZLE_H

#include "compiler/ir/nodes.h"
#include "compiler/ir/shape.h"

typedef struct sn_ref {
  sn_value value;
  uint32_t swizzle;
} sn_ref;

#define SN_NO_REF ((sn_ref){SN_NO_VALUE, 0})

enum { SN_IDENTITY_LANES = 0xe4 };

static inline sn_ref sn_whole(sn_value value) {
  return (sn_ref){value, 0};
}

static inline bool sn_same_ref(sn_ref a, sn_ref b) {
  return a.value == b.value && a.swizzle == b.swizzle;
}

static inline uint32_t sn_make_swizzle(uint32_t lanes, uint32_t components) {
  return components << 8 | (lanes & ((1U << 2 * components) - 1));
}

// Which component of the value is component `i` of the reference.
static inline uint32_t sn_ref_lane(sn_ref ref, uint32_t i) {
  return ref.swizzle ? ref.swizzle >> 2 * i & 3 : i;
}

static inline sn_shape sn_ref_shape(const struct sn_module *m, sn_ref ref) {
  sn_shape shape = sn_instr_node(m, ref.value)->shape;
  return ref.swizzle ? sn_shape_resized(shape, ref.swizzle >> 8) : shape;
}

static inline uint32_t sn_ref_components(const struct sn_module *m, sn_ref ref) {
  return sn_shape_components(sn_ref_shape(m, ref));
}

// Applies a further swizzle, whose lanes must be components of `ref`.
static inline sn_ref sn_swizzled(const struct sn_module *m, sn_ref ref, uint32_t swizzle) {
  if (!swizzle)
    return ref;
  if (ref.swizzle) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < SN_MAX_COMPONENTS; i++)
      lanes |= sn_ref_lane(ref, swizzle >> 2 * i & 3) << 2 * i;
    swizzle = sn_make_swizzle(lanes, swizzle >> 8);
  }
  uint32_t components = sn_shape_components(sn_instr_node(m, ref.value)->shape);
  bool whole = swizzle == sn_make_swizzle(SN_IDENTITY_LANES, components);
  return (sn_ref){ref.value, whole ? 0 : swizzle};
}

static inline sn_ref sn_component(const struct sn_module *m, sn_ref ref, uint32_t i) {
  return sn_swizzled(m, ref, sn_make_swizzle(i, 1));
}

// The first component, `components` times.
static inline sn_ref sn_splat(const struct sn_module *m, sn_ref ref, uint32_t components) {
  return sn_swizzled(m, ref, sn_make_swizzle(0, components));
}

// The components of the value that the reference reads, as a mask.
static inline uint32_t sn_ref_mask(const struct sn_module *m, sn_ref ref) {
  uint32_t mask = 0;
  for (uint32_t i = sn_ref_components(m, ref); i-- > 0;)
    mask |= 1U << sn_ref_lane(ref, i);
  return mask;
}

#endif
