// What the files that select arithmetic share. They look at the machine instructions that made
// their sources, and read past them where that saves one; dead code takes what is then unread.
#ifndef SN_V3D_SELECT_ALU_H
#define SN_V3D_SELECT_ALU_H

#include "compiler/v3d/fold.h"
#include "compiler/v3d/select.h"

#define SN_V3D_FLOAT_ONE 0x3f800000U
#define SN_V3D_SIGN_BIT 0x80000000U

// ---- select_alu.c ----

// The instruction whose only result this is, or null. Valid until the next is added.
const struct sn_minstr *sn_v3d_maker(struct sn_v3d_selector *s, struct sn_operand operand);

// Whether it is the result of this operation, without a condition. If so, gives the sources.
bool sn_v3d_is_made_by(struct sn_v3d_selector *s, struct sn_operand operand, uint32_t op,
                       struct sn_operand srcs[2]);

// ---- select_conditions.c ----

// Comparisons and logic, of 32-bit sources. Each such function gives an operand with no components
// for an operation that is not its own.
struct sn_operand sn_v3d_select_boolean(struct sn_v3d_selector *s, sn_value v,
                                        const struct sn_operand *x);
// The same as sn_v3d_condition_of, for one component.
struct sn_v3d_condition sn_v3d_condition_at(struct sn_v3d_selector *s, sn_ref boolean,
                                            uint32_t component);

// ---- select_float.c ----

struct sn_operand sn_v3d_select_float(struct sn_v3d_selector *s, sn_value v,
                                      const struct sn_operand *x);
struct sn_operand sn_v3d_from_half(struct sn_v3d_selector *s, struct sn_operand half);
// Rounds as `v` is decorated to, or to nearest even.
struct sn_operand sn_v3d_to_half(struct sn_v3d_selector *s, sn_value v, struct sn_operand x);

// ---- select_integer.c ----

struct sn_operand sn_v3d_select_integer(struct sn_v3d_selector *s, sn_value v,
                                        const struct sn_operand *x);
// As sn_v3d_alu2, but folded where it can be.
struct sn_operand sn_v3d_compute(struct sn_v3d_selector *s, uint32_t op, struct sn_operand a,
                                 struct sn_operand b);
// a | b, which is one vfpack if they are the two halves of a word.
struct sn_operand sn_v3d_merge_bits(struct sn_v3d_selector *s, struct sn_operand a,
                                    struct sn_operand b);
// The lowest bits of a word, with zeros or with their sign above them.
struct sn_operand sn_v3d_low_bits(struct sn_v3d_selector *s, struct sn_operand a, uint32_t bits);
struct sn_operand sn_v3d_sign_extend(struct sn_v3d_selector *s, struct sn_operand a, uint32_t bits);

static inline struct sn_operand sn_v3d_with_bits(struct sn_v3d_selector *s, uint32_t op,
                                                 struct sn_operand a, uint32_t bits) {
  return sn_v3d_compute(s, op, a, sn_immediate(bits));
}

#endif
