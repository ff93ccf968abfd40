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
  struct sn_refs srcs;          // room for one instruction's sources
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

// ---- Stages over the module, in order ----

void sn_validate_lists(struct sn_validator *c);
void sn_validate_operands(struct sn_validator *c);
void sn_validate_uses(struct sn_validator *c);
void sn_validate_structure(struct sn_validator *c);
void sn_validate_declarations(struct sn_validator *c);
void sn_validate_types(struct sn_validator *c);
void sn_validate_dominance(struct sn_validator *c);

// Holds the visited instruction to the rules of typing.h.
void sn_validate_typing(struct sn_validator *c, sn_value v);

#endif
