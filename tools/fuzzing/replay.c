// Stands in for libFuzzer in the tests, so that a fuzz target cannot rot: runs it on each seed in
// $FUZZ_SEEDS, and on one damaged copy of each, made by the target's mutator if it has one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/fuzzing/fuzz.h"
#include "tools/testing/test.h"

#pragma weak LLVMFuzzerCustomMutator

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
  (void)max_size;
  if (size)
    data[size / 2] ^= 1;
  return size;
}

// An allocation of the exact size lets the sanitizer see a read past the input's end.
static void run(const uint8_t *data, size_t size) {
  uint8_t *exact = malloc(size);
  CHECK(exact);
  int status = LLVMFuzzerTestOneInput(memcpy(exact, data, size), size);
  free(exact);
  CHECK_EQ(status, 0);
}

static void replay(bool damage) {
  const char *folder = getenv("FUZZ_SEEDS");
  CHECK(folder);
  unsigned seed = 0;
  for (const char *const *path = test_glob(test_format("%s/*", folder)); *path; path++) {
    printf("  %s\n", *path);
    size_t size;
    uint8_t *data = (uint8_t *)test_read_file(*path, &size);
    if (damage && LLVMFuzzerCustomMutator)
      size = LLVMFuzzerCustomMutator(data, size, size, ++seed);
    else if (damage)
      size = LLVMFuzzerMutate(data, size, size);
    run(data, size);
  }
}

TEST(survives_its_seeds) {
  replay(false);
}

TEST(survives_damaged_seeds) {
  replay(true);
}
