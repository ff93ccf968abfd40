// Damages SPIR-V in ways that often get past the reader: an id for another of its kind, an opcode
// for one with the same operands, an instruction moved, repeated or dropped.
#ifndef SN_TESTING_MUTATE_SPIRV_H
#define SN_TESTING_MUTATE_SPIRV_H

#include <stddef.h>
#include <stdint.h>

// Makes one change that `state` decides, and returns the new number of words, at most `capacity`.
// The words are in the host's order, and need not be well formed.
size_t sn_mutate_spirv(uint32_t *words, size_t count, size_t capacity, uint64_t *state);

#endif
