// The part of SPIRV-Tools' C API that spirv-opt-worker calls, for tests. Its "optimiser" keeps the
// first half of a module's body of one-word instructions, and refuses a module without a header.
// It also refuses to run twice on one set of passes, or with the validator on.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5 };

struct binary {
  const uint32_t *code;
  size_t word_count;
};

struct optimiser {
  bool has_passes;
  void (*consumer)(int level, const char *source, const void *position, const char *text);
};

const char *spvSoftwareVersionString(void) {
  return "v1999.1";
}

bool spvParseTargetEnv(const char *name, int *environment) {
  *environment = 0;
  return strcmp(name, "spv1.6") == 0;
}

bool *spvOptimizerOptionsCreate(void) {
  return calloc(1, sizeof(bool));
}
void spvOptimizerOptionsSetRunValidator(bool *unvalidated, bool run) {
  *unvalidated = !run;
}
void spvOptimizerOptionsDestroy(bool *unvalidated) {
  free(unvalidated);
}

struct optimiser *spvOptimizerCreate(int environment) {
  (void)environment;
  return calloc(1, sizeof(struct optimiser));
}

void spvOptimizerSetMessageConsumer(struct optimiser *optimiser,
                                    void (*consumer)(int, const char *, const void *,
                                                     const char *)) {
  optimiser->consumer = consumer;
}

void spvOptimizerRegisterPerformancePasses(struct optimiser *optimiser) {
  optimiser->has_passes = true;
}

int spvOptimizerRun(struct optimiser *optimiser, const uint32_t *words, size_t count,
                    struct binary **output, const bool *unvalidated) {
  if (count < HEADER_WORDS || !optimiser->has_passes || !*unvalidated) {
    optimiser->consumer(2, "", NULL, "incomplete header");
    return -1;
  }
  optimiser->has_passes = false;
  *output = malloc(sizeof **output);
  if (!*output)
    return -1;
  **output = (struct binary){words, HEADER_WORDS + (count - HEADER_WORDS) / 2};
  return 0;
}

void spvOptimizerDestroy(struct optimiser *optimiser) {
  free(optimiser);
}
void spvBinaryDestroy(struct binary *binary) {
  free(binary);
}
