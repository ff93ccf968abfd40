#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/include/sinter.h"
#include "shaders/generate/axes.h"
#include "shaders/generate/program.h"
#include "tools/testing/test.h"

enum { SEEDS = 300, HEADER_WORDS = 5 };

static bool holds(struct generated_module module, SpvOp op) {
  for (size_t i = HEADER_WORDS; i < module.size / 4; i += module.words[i] >> SpvWordCountShift)
    if ((module.words[i] & SpvOpCodeMask) == op)
      return true;
  return false;
}

static bool same(struct generated_module a, struct generated_module b) {
  bool equal = a.size == b.size && memcmp(a.words, b.words, a.size) == 0;
  free(a.words);
  free(b.words);
  return equal;
}

TEST(the_seed_decides_the_program) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    CHECK(same(generate_program(seed), generate_program(seed)));
    CHECK(!same(generate_program(seed), generate_program(seed + ((uint64_t)1 << 32))));
  }
}

TEST(programs_pass_the_validator) {
  sinter_context *context = sinter_context_create();
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.optimise = false;
  options.validate = true;
  for (int seed = 0; seed < SEEDS; seed++) {
    struct generated_module module = generate_program((uint64_t)seed);
    sinter_status status = sinter_compile(context, &options, module.words, module.size);
    free(module.words);
    if (status != SINTER_OK)
      FAIL("seed %d: %s", seed, sinter_error(context));
  }
  sinter_context_destroy(context);
}

TEST(each_feature_is_in_some_programs_and_not_in_others) {
  static const SpvOp signs[] = {SpvOpLoopMerge,   SpvOpSwitch,       SpvOpFunctionCall,
                                SpvOpPhi,         SpvOpCopyMemory,   SpvOpVectorShuffle,
                                SpvOpFMul,        SpvOpSDiv,         SpvOpMatrixTimesVector,
                                SpvOpAtomicIAdd,  SpvOpSpecConstant, SpvOpControlBarrier,
                                SpvOpUnreachable, SpvOpFConvert,     SpvOpBitFieldInsert};
  int programs[sizeof signs / sizeof *signs] = {0};
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    struct generated_module module = generate_program(seed);
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
      programs[i] += holds(module, signs[i]);
    free(module.words);
  }
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    if (programs[i] == 0 || programs[i] > SEEDS * 9 / 10)
      FAIL("opcode %d is in %d of %d programs", signs[i], programs[i], SEEDS);
}

static size_t compiled_size(struct generated_module module) {
  sinter_context *context = sinter_context_create();
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.validate = true;
  sinter_status status = sinter_compile(context, &options, module.words, module.size);
  const char *error = test_format("%s", sinter_error(context));
  size_t size = 0;
  sinter_output(context, &size);
  sinter_context_destroy(context);
  free(module.words);
  if (status != SINTER_OK)
    FAIL("%s", error);
  return size;
}

// Each unit must leave at least an instruction of four words, and not ever more.
static void check_axis(const void *axis) {
  struct generated_module small = generate_axis(axis, 30);
  struct generated_module large = generate_axis(axis, 300);
  size_t small_output = compiled_size(small);
  size_t large_output = compiled_size(large);
  CHECK(large.size > 7 * small.size && large.size <= 10 * small.size);
  CHECK(large_output - small_output >= (size_t)270 * 16);
  CHECK(large_output <= 15 * small_output);
  CHECK(compiled_size(generate_axis(axis, 1)) > 0);
}

TEST(axes_grow_linearly_and_do_not_fold_away) {
  for (size_t i = 0; axis_at(i); i++) {
    CHECK_EQ(axis_named(axis_at(i)->name), axis_at(i));
    test_case(check_axis, axis_at(i), "%s", axis_at(i)->name);
  }
}
