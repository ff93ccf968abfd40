// A shape is one byte that tells most of a type, so that folding need not look the type up.
//
//   | base: 3 bits | log2 of a component's bytes: 2 bits | components: 3 bits |
//
// Scalars and vectors of up to four booleans, integers or IEEE floats have 1 to 4 components and
// can be swizzled. Every other type has none: aggregates, pointers, long vectors, bfloat16, ...
#ifndef SN_IR_SHAPE_H
#define SN_IR_SHAPE_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t sn_shape;

enum sn_base {
  SN_BASE_OTHER,
  SN_BASE_POINTER,
  SN_BASE_BOOL,
  SN_BASE_FLOAT,
  SN_BASE_SINT,
  SN_BASE_UINT
};

enum { SN_MAX_COMPONENTS = 4 };

// `bits` is 8, 16, 32 or 64, and 8 for a boolean.
#define SN_SHAPE(base, bits, components)                                                           \
  ((sn_shape)(base) << 5 | (sn_shape)((bits) == 64 ? 3 : (bits) / 16) << 3 | (sn_shape)(components))

enum {
  SN_SHAPE_POINTER = SN_SHAPE(SN_BASE_POINTER, 8, 0),
  SN_SHAPE_BOOL = SN_SHAPE(SN_BASE_BOOL, 8, 1),
  SN_SHAPE_F32 = SN_SHAPE(SN_BASE_FLOAT, 32, 1),
  SN_SHAPE_I32 = SN_SHAPE(SN_BASE_SINT, 32, 1),
  SN_SHAPE_U32 = SN_SHAPE(SN_BASE_UINT, 32, 1),
};

static inline enum sn_base sn_shape_base(sn_shape shape) {
  return (enum sn_base)(shape >> 5);
}
static inline uint32_t sn_shape_bits(sn_shape shape) {
  return 8U << (shape >> 3 & 3);
}
static inline uint32_t sn_shape_components(sn_shape shape) {
  return shape & 7;
}
static inline bool sn_shape_is_int(sn_shape shape) {
  return shape >> 5 >= SN_BASE_SINT;
}
static inline bool sn_shape_is_float(sn_shape shape) {
  return shape >> 5 == SN_BASE_FLOAT;
}
static inline bool sn_shape_is_bool(sn_shape shape) {
  return shape >> 5 == SN_BASE_BOOL;
}

static inline sn_shape sn_shape_resized(sn_shape shape, uint32_t components) {
  return (shape & ~7U) | components;
}

static inline sn_shape sn_shape_scalar(sn_shape shape) {
  return sn_shape_resized(shape, 1);
}

// The bits that one component can hold.
static inline uint64_t sn_shape_mask(sn_shape shape) {
  return sn_shape_is_bool(shape) ? 1 : UINT64_MAX >> (64 - sn_shape_bits(shape));
}

#endif
