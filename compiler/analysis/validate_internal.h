// What the validator's stages share. Each stage may rely on all that the earlier ones have checked.
#ifndef SN_ANALYSIS_VALIDATE_INTERNAL_H
#define SN_ANALYSIS_VALIDATE_INTERNAL_H

#include "compiler/ir/ir.h"

struct sn_live_value {
  sn_value value;    // none if no live value has this index
  sn_block home;     // its block, or for a note or a label that of its owner
  uint32_t position; // in the walk of the module
  uint32_t num_uses;
};

struct sn_live_block {
  sn_block block;
  sn_value function;
};

struct sn_validator {
  const struct sn_module *m;
  struct sn_live_value *values; // by index
  struct sn_live_block *blocks; // by index
  struct sn_values walk;        // every live value, notes and case labels too
  bool notes_are_sound;         // so that messages may look names up

  // Where the check has got to, for the message. Any may be none.
  const char *rule;
  sn_value value;
  sn_block block;
};

_Noreturn void sn_invalid(const struct sn_validator *c, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

#define sn_expect(c, condition, ...)                                                               \
  (SN_UNLIKELY(!(condition)) ? sn_invalid(c, __VA_ARGS__) : (void)0)

static inline struct sn_live_value *sn_live(const struct sn_validator *c, sn_value v) {
  return &c->values[sn_index(c->m, v)];
}

static inline bool sn_is_live(const struct sn_validator *c, sn_value v) {
  return v && sn_index(c->m, v) < c->m->num_values && sn_live(c, v)->value == v;
}

// None for the module's own lists.
static inline sn_value sn_owner(const struct sn_validator *c, sn_block block) {
  return c->blocks[sn_block_index(c->m, block)].function;
}

static inline bool sn_in_function(const struct sn_validator *c, sn_value v) {
  return sn_owner(c, sn_live(c, v)->home);
}

static inline void sn_visit(struct sn_validator *c, sn_value v) {
  c->value = v;
  c->block = sn_live(c, v)->home;
}

// Equal, or told apart only by a decoration on a scalar, vector or pointer type.
bool sn_same_type(const struct sn_module *m, sn_type a, sn_type b);

// Unlike sn_ref_type, this interns nothing.
bool sn_ref_has_type(const struct sn_module *m, sn_ref ref, sn_type type);

// ---- Stages over the module, in order ----

void sn_validate_lists(struct sn_validator *c);
void sn_validate_operands(struct sn_validator *c);
void sn_validate_uses(struct sn_validator *c);
void sn_validate_structure(struct sn_validator *c);
void sn_validate_declarations(struct sn_validator *c);
void sn_validate_types(struct sn_validator *c);
void sn_validate_dominance(struct sn_validator *c);

// ---- Parts of sn_validate_types. Each passes over the operations that it does not know. ----

void sn_validate_arithmetic(struct sn_validator *c, sn_value v);
void sn_validate_memory(struct sn_validator *c, sn_value v);

// What arithmetic sees of a type. Unlike a shape, it also describes long vectors, cooperative
// matrices and floats of other encodings.
struct sn_numeric {
  enum sn_base base; // SN_BASE_OTHER for any other type
  uint32_t bits;
  uint32_t lanes; // SN_MANY_LANES if the type does not say
};

enum { SN_MANY_LANES = INT32_MAX };

struct sn_numeric sn_numeric_type(const struct sn_module *m, sn_type type);
struct sn_numeric sn_numeric_src(const struct sn_module *m, sn_value v, uint32_t slot);

static inline bool sn_is_int_scalar(struct sn_numeric numeric) {
  return numeric.base >= SN_BASE_SINT && numeric.lanes == 1;
}

// The type of the source's value, so before any swizzle.
static inline sn_type sn_src_type(const struct sn_module *m, sn_value v, uint32_t slot) {
  return sn_type_of(m, sn_src_value(m, v, slot));
}

#endif
