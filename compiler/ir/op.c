// The operation tables. They hold no pointers, so loading the library relocates none of them.
#include "compiler/ir/op.h"

#define EFFECTS(op, traits, reads, writes)                                                         \
  [SN_OP_##op] = {(traits) ^ SN_WORST_TRAITS, (reads) ^ SN_MEMORY_ALL, (writes) ^ SN_MEMORY_ALL},
#define TRAITS(op, traits) EFFECTS(op, traits, 0, 0)

enum {
  ACTS = SN_SIDE_EFFECT | SN_MAY_TRAP | SN_UNIQUE,
  ACCESSES = SN_READS_POINTERS | SN_WRITES_POINTERS,
};

#define PURE(op) TRAITS(op, 0)
#define GUARDED(op) TRAITS(op, SN_MAY_TRAP)
#define LANEWISE(op) TRAITS(op, SN_LANEWISE)
#define SYMMETRIC(op) TRAITS(op, SN_LANEWISE | SN_COMMUTATIVE)
#define SYMMETRIC_WHOLE(op) TRAITS(op, SN_COMMUTATIVE)
#define DIVISION(op) TRAITS(op, SN_LANEWISE | SN_MAY_TRAP)
#define DERIVATIVE(op) TRAITS(op, SN_LANEWISE | SN_CONVERGENT | SN_NEEDS_HELPERS)
#define IMPLICIT_LOD(op) TRAITS(op, SN_MAY_TRAP | SN_CONVERGENT | SN_NEEDS_HELPERS)
#define ROUTES(op, traits) TRAITS(op, SN_ROUTES | (traits))
#define UNIQUE(op) TRAITS(op, SN_UNIQUE)
#define UNIQUE_WITH_TAIL(op) TRAITS(op, SN_UNIQUE | SN_HAS_TAIL)
#define KNOWN(op) TRAITS(op, SN_CONSTANT)
#define NOTE(op) TRAITS(op, SN_NOTE | SN_UNIQUE)
#define PREAMBLE(op) TRAITS(op, SN_PREAMBLE | SN_WEAK | SN_UNIQUE)
#define DEBUG(op) TRAITS(op, SN_WEAK | ACTS)
#define NOT_IN_IR(op) TRAITS(op, SN_NOT_IN_IR)
#define OPENER(op) TRAITS(op, SN_TERMINATOR | SN_OPENS_REGION | SN_HAS_TAIL | ACTS)
#define JUMP(op) TRAITS(op, SN_TERMINATOR | SN_JUMP | SN_HAS_TAIL | ACTS)
#define LEAVES(op) EFFECTS(op, SN_TERMINATOR | SN_READS_POINTERS | ACTS, SN_MEMORY_SHARED, 0)
#define DEREF(op) TRAITS(op, SN_DEREF)
#define LOAD(op) TRAITS(op, SN_READS_POINTERS | SN_MAY_TRAP)
#define STORE(op) TRAITS(op, SN_WRITES_POINTERS | ACTS)
#define COPY(op) TRAITS(op, ACCESSES | ACTS)
#define READS_IMAGE(op) EFFECTS(op, SN_MAY_TRAP, SN_MEMORY_BUFFER, 0)
#define WRITES_IMAGE(op) EFFECTS(op, ACTS, 0, SN_MEMORY_BUFFER)
// Others may see this invocation's writes, and it theirs.
#define SYNCHRONISES(op) EFFECTS(op, ACCESSES | ACTS, SN_MEMORY_SHARED, SN_MEMORY_SHARED)
#define MEETS(op) EFFECTS(op, ACCESSES | ACTS | SN_CONVERGENT, SN_MEMORY_SHARED, SN_MEMORY_SHARED)
#define SUBGROUP(op) TRAITS(op, SN_CONVERGENT | SN_MAY_TRAP | SN_UNIQUE)
#define SUBGROUP_LOAD(op) TRAITS(op, SN_READS_POINTERS | SN_CONVERGENT | SN_MAY_TRAP | SN_UNIQUE)

#define IF_NONE(op)
#define IF_VALUE(op)
#define IF_UNTYPED(op)
#define IF_TYPE(op) PURE(op)

// clang-format off
const struct sn_effects sn_effect_differences[SN_OP_COUNT] = {
#include "compiler/ir/effects.def"
#define X(enumerator, name, opcode, result, signature) IF_##result(enumerator)
#include "compiler/ir/spirv_ops.def"
#undef X
};

const uint8_t sn_op_results[SN_OP_COUNT] = {
#define X(enumerator, name, opcode, result, signature) SN_RESULT_##result,
#include "compiler/ir/all_ops.def"
#undef X
};

static const char names[SN_OP_COUNT][76] = {
#define X(enumerator, name, opcode, result, signature) name,
#include "compiler/ir/all_ops.def"
#undef X
};

const char sn_op_signatures[SN_OP_COUNT][SN_SIGNATURE_BYTES] = {
#define X(enumerator, name, opcode, result, signature) signature,
#include "compiler/ir/all_ops.def"
#undef X
};
// clang-format on

#define X(enumerator, name, opcode, result, signature)                                             \
  _Static_assert(sizeof(name) <= sizeof names[0] && sizeof(signature) <= SN_SIGNATURE_BYTES,       \
                 "no room for the NUL of " name);
#include "compiler/ir/all_ops.def"
#undef X

const char *sn_op_name(sn_opcode op) {
  return names[op];
}
