// An index of what a module declares, read straight from its words, so that a fault in Sinter's
// reader cannot mislead the judge. A question about a malformed module gives 0 or ABSENT.
#ifndef BENCH_CHECK_VULKAN_DECLARATIONS_H
#define BENCH_CHECK_VULKAN_DECLARATIONS_H

#include "bench/check/vulkan/wire.h"

enum opcode {
  OP_ENTRY_POINT = 15,
  OP_EXECUTION_MODE = 16,
  OP_CAPABILITY = 17,
  OP_TYPE_INT = 21,
  OP_TYPE_FLOAT = 22,
  OP_TYPE_VECTOR = 23,
  OP_TYPE_MATRIX = 24,
  OP_TYPE_ARRAY = 28,
  OP_TYPE_STRUCT = 30,
  OP_TYPE_POINTER = 32,
  OP_CONSTANT = 43,
  OP_SPEC_CONSTANT = 50,
  OP_FUNCTION = 54,
  OP_VARIABLE = 59,
  OP_DECORATE = 71,
  OP_MEMBER_DECORATE = 72,
  OP_GROUP_DECORATE = 74,
  OP_GROUP_MEMBER_DECORATE = 75,
  OP_TYPE_COOPERATIVE_MATRIX = 4456,
};

#define ABSENT UINT32_MAX

// An instruction is known by the index of its first word; 0 is none.
struct declarations {
  const struct job *job;
  uint32_t bound;
  uint32_t *definitions; // by id: types, scalar constants and variables
  uint32_t *annotations;
  size_t annotation_count;
  uint32_t entry_point; // the workload's
  bool early_fragment_tests;
  bool has_clip_distance; // the capabilities
  bool has_cull_distance;
  bool has_descriptor_heap;
};

// False if the module lacks the entry point. Free the declarations either way.
bool declarations_read(struct declarations *d, const struct job *job, struct error *error);
void declarations_free(struct declarations *d);

static inline uint32_t opcode_of(const struct declarations *d, uint32_t instr) {
  return instr ? d->job->words[instr] & 0xffff : 0;
}

static inline uint32_t length_of(const struct declarations *d, uint32_t instr) {
  return instr ? d->job->words[instr] >> 16 : 0;
}

static inline uint32_t word_of(const struct declarations *d, uint32_t instr, uint32_t index) {
  return index < length_of(d, instr) ? d->job->words[instr + index] : 0;
}

// The definition of the id that is a word of an instruction.
static inline uint32_t follow(const struct declarations *d, uint32_t instr, uint32_t index) {
  uint32_t id = word_of(d, instr, index);
  return id < d->bound ? d->definitions[id] : 0;
}

// The parameter of a decoration of `id`, or of its member unless that is ABSENT.
uint32_t decoration(const struct declarations *d, uint32_t id, uint32_t member, uint32_t which);

// The value, once specialised, of the scalar constant that a word of an instruction names; 0 for
// one that is computed from others.
uint32_t constant_at(const struct declarations *d, uint32_t instr, uint32_t index);

#endif
