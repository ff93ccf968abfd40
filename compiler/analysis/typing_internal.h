// What the typing rules share.
#ifndef SN_ANALYSIS_TYPING_INTERNAL_H
#define SN_ANALYSIS_TYPING_INTERNAL_H

#include "compiler/analysis/typing.h"

_Noreturn void sn_mistyped(const struct sn_typing *t, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

#define sn_demand(t, condition, ...)                                                               \
  (SN_UNLIKELY(!(condition)) ? sn_mistyped(t, __VA_ARGS__) : (void)0)

// Each family of rules returns whether the operation was one of its own.
bool sn_check_arithmetic(const struct sn_typing *t);
bool sn_check_composite(const struct sn_typing *t);
bool sn_check_memory(const struct sn_typing *t);
bool sn_check_image(const struct sn_typing *t);

// For an expression that makes a type.
void sn_check_declared_type(const struct sn_typing *t);

// What arithmetic sees of a type. Unlike a shape, it also describes long vectors, cooperative
// matrices and floats of other encodings.
struct sn_numeric {
  uint32_t base : 4; // enum sn_base; SN_BASE_OTHER for any other type
  uint32_t bits : 28;
  uint32_t lanes; // SN_MANY_LANES if the type does not say, and for a vector of one
};

enum { SN_MANY_LANES = INT32_MAX };

struct sn_numeric sn_shapeless_numeric(const struct sn_module *m, sn_type type);

static inline struct sn_numeric sn_numeric_of(const struct sn_module *m, sn_type type,
                                              sn_shape shape) {
  if (SN_UNLIKELY(!sn_shape_components(shape)))
    return sn_shapeless_numeric(m, type);
  return (struct sn_numeric){sn_shape_base(shape), sn_shape_bits(shape),
                             sn_shape_components(shape)};
}

static inline struct sn_numeric sn_numeric_type(const struct sn_module *m, sn_type type) {
  return sn_numeric_of(m, type, sn_shape_of(m, type));
}

// The type of the source's value, so before any swizzle.
static inline sn_type sn_src_type(const struct sn_typing *t, uint32_t slot) {
  return sn_type_of(t->m, t->expr->srcs[slot].value);
}

static inline struct sn_numeric sn_numeric_src(const struct sn_typing *t, uint32_t slot) {
  return sn_numeric_of(t->m, sn_src_type(t, slot), sn_ref_shape(t->m, t->expr->srcs[slot]));
}

static inline bool sn_is_int_scalar(struct sn_numeric numeric) {
  return numeric.base >= SN_BASE_SINT && numeric.lanes == 1;
}

static inline void sn_demand_src(const struct sn_typing *t, uint32_t slot, sn_type type) {
  sn_demand(t, sn_ref_has_type(t->m, t->expr->srcs[slot], type), "source %u has the wrong type",
            slot);
}

static inline void sn_demand_result(const struct sn_typing *t, sn_type type) {
  sn_demand(t, sn_same_type(t->m, t->expr->type, type), "its result has the wrong type");
}

static inline void sn_demand_index(const struct sn_typing *t, uint32_t slot) {
  sn_demand(t, sn_is_int_scalar(sn_numeric_src(t, slot)), "source %u is no integer scalar", slot);
}

// SPIR-V numbers each family of operations in a row, and the IR keeps that order.
static inline bool sn_op_between(sn_opcode op, sn_opcode first, sn_opcode last) {
  return op >= first && op <= last;
}

#endif
