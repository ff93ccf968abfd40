// Tables of constants that are indexed at run time. Each scalar, vector and column has a vec4 of
// its own, and each component a word. `sizes` is the table that sn_survey_globals fills.
//
// A table is a Private variable with its initialiser, or a Function variable in which each word is
// only ever given one constant, which is how front ends spell `const`. Where those stores stand
// does not matter: a load that came first would be undefined. Time is linear in the table and its
// uses.
#ifndef SN_MACHINE_SELECT_TABLES_H
#define SN_MACHINE_SELECT_TABLES_H

#include "compiler/ir/ir.h"

// The vec4s that a type takes. Saturates.
static inline uint32_t sn_type_vectors(const struct sn_module *m, const uint32_t *sizes,
                                       sn_type type) {
  sn_opcode op = sn_op(m, type);
  if (op == SN_OP_TYPE_STRUCT || op == SN_OP_TYPE_ARRAY)
    return sizes[sn_index(m, type)];
  return op == SN_OP_TYPE_MATRIX ? sn_num_elements(m, type) : 1;
}

// Of a struct or an array, after the types that it holds.
void sn_measure_type(const struct sn_module *m, uint32_t *sizes, sn_type type);

uint32_t sn_vectors_before_member(const struct sn_module *m, const uint32_t *sizes, sn_value step);

// The variable's words, each in the low half of an item, in scratch memory. Null if it is no table.
const uint64_t *sn_table_of(const struct sn_module *m, const uint32_t *sizes, sn_value variable);

#endif
