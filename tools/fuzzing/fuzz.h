// What a fuzz target defines, and what it may call. docs/fuzzing.md says how to add one.
#ifndef SN_TOOLS_FUZZING_FUZZ_H
#define SN_TOOLS_FUZZING_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// ---- Defined by the target ----

// Tries one input, and returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Optional. Changes `data` in place, the same way for the same seed, and returns its new size.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

// ---- For the target ----

// The stock mutation, for a custom mutator to build on.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// Custom mutators that mostly keep the syntax: of lines of words, and of JSON.
size_t fuzz_mutate_words(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t max_size, unsigned seed);

// Makes the input a finding. The message's first line, less its numbers, tells findings apart.
_Noreturn void fuzz_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A path to a file in memory that holds these bytes until the next call.
const char *fuzz_file(const void *data, size_t size);

// A stream that discards what is written to it.
FILE *fuzz_sink(void);

#endif
