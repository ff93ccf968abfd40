// The IR's operations: SPIR-V's, GLSL.std.450's, and a few of its own.
//
// An operation keeps SPIR-V's meaning. Its id operands are an instruction's sources and its other
// words are the literals, each in SPIR-V's order. The signature tells how the two interleave:
//
//   i  a source        *  all further sources       s  a string, in literals
//   l  a literal       +  all further literals      ?  what follows is optional
//   A-Z  a literal that is an enumerant (enumerants.h); its parameters follow it
//
// A note (a name or a decoration) leaves out its first source, the target, since it hangs off it.
// Passes ask about an operation's effects, and list operations only to give them a meaning.
#ifndef SN_IR_OP_H
#define SN_IR_OP_H

#include <stdbool.h>
#include <stdint.h>

typedef enum sn_opcode {
#define X(enumerator, ...) SN_OP_##enumerator,
#include "compiler/ir/all_ops.def"
#undef X
  SN_OP_COUNT,
  SN_OP_FIRST_SPIRV = SN_OP_NOP,
  SN_OP_FIRST_GLSL = SN_OP_ROUND,
} sn_opcode;

enum sn_result {
  SN_RESULT_NONE,
  SN_RESULT_VALUE,   // has a type
  SN_RESULT_TYPE,    // is a type
  SN_RESULT_UNTYPED, // can be named, but has no type: a string, an imported set
};

// Kinds of memory that cannot alias one another.
enum sn_memory {
  SN_MEMORY_FUNCTION = 1 << 0,
  SN_MEMORY_PRIVATE = 1 << 1,
  SN_MEMORY_READ_ONLY = 1 << 2, // inputs, uniform buffers, push constants, descriptors
  SN_MEMORY_OUTPUT = 1 << 3,
  SN_MEMORY_WORKGROUP = 1 << 4,
  SN_MEMORY_BUFFER = 1 << 5, // storage buffers, by descriptor or address, and storage images
  SN_MEMORY_OTHER = 1 << 6,  // payloads, hit attributes, tile memory
  SN_MEMORY_SHARED = SN_MEMORY_OUTPUT | SN_MEMORY_WORKGROUP | SN_MEMORY_BUFFER | SN_MEMORY_OTHER,
  SN_MEMORY_ALL = (1 << 7) - 1,
};

enum sn_trait {
  SN_READS_POINTERS = 1 << 0,  // reads through its pointer sources
  SN_WRITES_POINTERS = 1 << 1, // writes through them
  SN_SIDE_EFFECT = 1 << 2,     // matters even when its result is unused
  SN_CONVERGENT = 1 << 3,      // depends on which other invocations run it
  SN_NEEDS_HELPERS = 1 << 4,   // takes derivatives across a quad
  SN_MAY_TRAP = 1 << 5,        // must not run where the program would not have run it
  SN_UNIQUE = 1 << 6,          // equal sources do not make two of them equal
  SN_TERMINATOR = 1 << 7,
  SN_OPENS_REGION = 1 << 8,
  SN_JUMP = 1 << 9,
  SN_COMMUTATIVE = 1 << 10, // in its first two sources
  SN_LANEWISE = 1 << 11,    // component i of the result needs only component i of each source
  SN_DEREF = 1 << 12,       // a step of a deref chain; source 0 is the parent
  SN_CONSTANT = 1 << 13,    // known now, unlike a specialisation constant
  SN_NOTE = 1 << 14,
  SN_WEAK = 1 << 15,            // its sources alone do not keep a variable alive
  SN_PREAMBLE = 1 << 16,        // describes the module
  SN_NOT_IN_IR = 1 << 17,       // the reader turns it into something else
  SN_HAS_TAIL = 1 << 18,        // see nodes.h
  SN_ROUTES = 1 << 19,          // picks or gathers values, so it may fold though none is constant
  SN_HAS_KNOWN_LANES = 1 << 20, // each component is a source, a constant or undefined
};

struct sn_effects {
  uint32_t traits;
  uint8_t reads; // enum sn_memory, beyond what it reaches through pointer sources
  uint8_t writes;
};

// What an operation that effects.def does not mention is taken to do.
enum {
  SN_WORST_TRAITS = SN_READS_POINTERS | SN_WRITES_POINTERS | SN_SIDE_EFFECT | SN_CONVERGENT |
                    SN_NEEDS_HELPERS | SN_MAY_TRAP | SN_UNIQUE,
};

// Stored as differences from the worst case, so that an entry of zeros is the safe default.
extern const struct sn_effects sn_effect_differences[SN_OP_COUNT];
extern const uint8_t sn_op_results[SN_OP_COUNT];
enum { SN_SIGNATURE_BYTES = 20 };
extern const char sn_op_signatures[SN_OP_COUNT][SN_SIGNATURE_BYTES];

static inline uint32_t sn_op_traits(sn_opcode op) {
  return sn_effect_differences[op].traits ^ SN_WORST_TRAITS;
}

// True if the operation has any of these traits.
static inline bool sn_op_is(sn_opcode op, uint32_t traits) {
  return sn_op_traits(op) & traits;
}

static inline uint32_t sn_op_reads(sn_opcode op) {
  return sn_effect_differences[op].reads ^ SN_MEMORY_ALL;
}

static inline uint32_t sn_op_writes(sn_opcode op) {
  return sn_effect_differences[op].writes ^ SN_MEMORY_ALL;
}

static inline enum sn_result sn_op_result(sn_opcode op) {
  return sn_op_results[op];
}

const char *sn_op_name(sn_opcode op);
static inline const char *sn_op_signature(sn_opcode op) {
  return sn_op_signatures[op];
}

#endif
