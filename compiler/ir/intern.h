// Values that exist once for each content, so that comparing handles compares contents: types other
// than structs and arrays, constants, undefined values and locations. One that is decorated has an
// identity, and lies in the module's globals instead.
#ifndef SN_IR_INTERN_H
#define SN_IR_INTERN_H

#include "compiler/ir/instr.h"

static inline bool sn_op_is_interned(sn_opcode op) {
  if (sn_op_result(op) == SN_RESULT_TYPE)
    return op != SN_OP_TYPE_STRUCT && op != SN_OP_TYPE_ARRAY && op != SN_OP_TYPE_RUNTIME_ARRAY;
  return sn_op_is(op, SN_CONSTANT) || op == SN_OP_UNDEF || op == SN_OP_LINE ||
         op == SN_OP_LOCATION || op == SN_OP_DEBUG_MARKER;
}

static inline bool sn_is_interned(const struct sn_module *m, sn_value v) {
  return sn_block_of(m, v) == m->interned;
}

// Finds or makes the value. Its sources are whole, and it has no flags.
sn_value sn_intern(struct sn_module *m, const struct sn_expr *expr);

// None if it has not been made.
sn_value sn_find_interned(const struct sn_module *m, const struct sn_expr *expr);

// Appends a value with an identity of its own to the module's globals.
sn_value sn_add_global(struct sn_module *m, const struct sn_expr *expr);

// Makes room for this many interned values.
void sn_reserve_interned(struct sn_module *m, uint32_t count);

// Rebuilds the look-up table from the list of interned values, once a copy has filled the list.
void sn_rehash_interned(struct sn_module *m);

#endif
