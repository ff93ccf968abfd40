// Plants wrong transforms in the compiler, and expects the checker to catch and to blame each.
#include <stdlib.h>

#include "bench/check/checker.h"
#include "bench/check/vulkan/client.h"
#include "compiler/ir/walk.h"
#include "shaders/generate/program.h"
#include "tools/testing/test.h"

enum { PROGRAMS = 150, DEVICE_SECONDS = 60 };

static const char *const passes = "inline,variables-to-ssa,dead-code";
static const char *const culprit = "variables-to-ssa";

struct fault {
  const char *name;
  void (*apply)(struct sn_module *m, sn_value v, const struct fault *fault);
  sn_opcode op;
  sn_opcode replacement;
};

static void replace(struct sn_module *m, sn_value v, const struct fault *fault) {
  sn_set_op(m, v, fault->replacement);
}

static void swap_last_two(struct sn_module *m, sn_value v, const struct fault *fault) {
  (void)fault;
  uint32_t last = sn_num_srcs(m, v) - 1;
  sn_ref a = sn_src(m, v, last - 1);
  sn_ref b = sn_src(m, v, last);
  if (sn_ref_type(m, a) != sn_ref_type(m, b))
    return;
  sn_set_src(m, v, last - 1, b);
  sn_set_src(m, v, last, a);
}

static void take_first_source(struct sn_module *m, sn_value v, const struct fault *fault) {
  (void)fault;
  sn_ref first = sn_src(m, v, 0);
  if (sn_ref_type(m, first) == sn_type_of(m, v))
    sn_replace_uses(m, v, first);
}

static void hoist_out_of_loop(struct sn_module *m, sn_value v, const struct fault *fault) {
  if (sn_block_role(m, sn_block_of(m, v)) == SN_ROLE_FIRST)
    take_first_source(m, v, fault);
}

static void drop_store_in_region(struct sn_module *m, sn_value v, const struct fault *fault) {
  (void)fault;
  if (sn_op(m, sn_block_region(m, sn_block_of(m, v))) != SN_OP_FUNCTION)
    sn_delete(m, v);
}

static void always_take(struct sn_module *m, sn_value v, const struct fault *fault) {
  (void)fault;
  sn_set_src(m, v, 0, (sn_ref){.value = sn_scalar(m, SN_SHAPE_BOOL, 1)});
}

static void index_zero(struct sn_module *m, sn_value v, const struct fault *fault) {
  (void)fault;
  if (!sn_is_constant(m, sn_src_value(m, v, 1)))
    sn_set_src(m, v, 1, (sn_ref){.value = sn_scalar(m, SN_SHAPE_U32, 0)});
}

#define REPLACE(op, by)                                                                            \
  { #op " as " #by, replace, SN_OP_##op, SN_OP_##by }

static const struct fault faults[] = {
    REPLACE(IADD, BITWISE_OR),
    REPLACE(BITWISE_XOR, BITWISE_OR),
    REPLACE(UMOD, UDIV),
    REPLACE(UDIV, SDIV),
    REPLACE(SHIFT_RIGHT_ARITHMETIC, SHIFT_RIGHT_LOGICAL),
    REPLACE(ULESS_THAN, SLESS_THAN),
    REPLACE(SLESS_THAN, SLESS_THAN_EQUAL),
    REPLACE(LOGICAL_AND, LOGICAL_OR),
    REPLACE(SMIN, UMIN),
    REPLACE(FMIN, FMAX),
    REPLACE(FADD, FSUB),
    REPLACE(FORD_LESS_THAN, FORD_GREATER_THAN),
    {"a subtraction commutes", swap_last_two, SN_OP_ISUB, SN_OP_NONE},
    {"a select's arms are swapped", swap_last_two, SN_OP_SELECT, SN_OP_NONE},
    {"a negation is dropped", take_first_source, SN_OP_SNEGATE, SN_OP_NONE},
    {"a mask is dropped", take_first_source, SN_OP_BITWISE_AND, SN_OP_NONE},
    {"a loop's phi is invariant", hoist_out_of_loop, SN_OP_PHI, SN_OP_NONE},
    {"a conditional store is dead", drop_store_in_region, SN_OP_STORE, SN_OP_NONE},
    {"an if is always taken", always_take, SN_OP_IF, SN_OP_NONE},
    {"an indirect index is zero", index_zero, SN_OP_DEREF_ARRAY, SN_OP_NONE},
};

static const struct fault *planted;

static void plant(struct sn_module *m, const char *pass) {
  if (!planted || strcmp(pass, culprit) != 0)
    return;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (sn_op(m, v) == planted->op)
          planted->apply(m, v, planted);
      }
    }
  }
}

// The report on the first program that does not pass, or on the last.
static struct check_report check_for(const char *target, enum judge judge, uint64_t count,
                                     const char *save) {
  struct check_settings settings = {
      .target = target, .passes = passes, .seeds = 3, .save = save, .after_pass = plant};
  struct checker checker;
  struct activity activity;
  struct check_report report = {0};
  if (!checker_open(&checker, &settings, &activity, &report.text))
    FAIL("%s", report.text.text);
  settings.judges[judge] = true;
  if (judge == JUDGE_VULKAN) {
    checker.device = device_start("bench/check/vulkan/vulkan-worker", DEVICE_SECONDS, &report.text);
    if (!checker.device)
      FAIL("%s", report.text.text);
  }
  for (uint64_t seed = 1; seed <= count && report.verdict == VERDICT_PASS; seed++) {
    struct generated_module module = generate_program(seed);
    check_module(&checker, "a/some program", module.words, module.size, &report);
    free(module.words);
  }
  checker_close(&checker);
  return report;
}

static struct check_report check_programs(enum judge judge, uint64_t count, const char *save) {
  return check_for("spirv", judge, count, save);
}

static void is_caught(const void *fault) {
  planted = fault;
  struct check_report report = check_programs(JUDGE_INTERPRETER, PROGRAMS, test_temp_dir());
  CHECK_EQ(report.verdict, VERDICT_FAIL);
  CHECK_CONTAINS(report.text.text, "interpreter, seed ");
  CHECK_CONTAINS(report.text.text, "first wrong after variables-to-ssa (pass 3 of");
}

TEST(planted_faults_are_caught_and_blamed) {
  for (size_t i = 0; i < COUNT_OF(faults); i++)
    test_case(is_caught, &faults[i], "%s", faults[i].name);
}

TEST(the_same_programs_pass_without_a_fault) {
  planted = NULL;
  struct check_report report = check_programs(JUDGE_INTERPRETER, PROGRAMS, test_temp_dir());
  CHECK_STR(report.text.text, "interpreter 3 seeds");
  CHECK_EQ(report.verdict, VERDICT_PASS);
}

TEST(lavapipe_catches_and_blames_a_fault) {
  static const struct fault fault = REPLACE(IADD, ISUB);
  planted = &fault;
  struct check_report report = check_programs(JUDGE_VULKAN, 1, test_temp_dir());
  CHECK_EQ(report.verdict, VERDICT_FAIL);
  CHECK_CONTAINS(report.text.text, "lavapipe, seed 1");
  CHECK_CONTAINS(report.text.text, "first wrong after variables-to-ssa");
}

TEST(the_emulator_catches_a_fault_and_the_assembly_is_saved) {
  static const struct fault fault = REPLACE(IADD, ISUB);
  const char *save = test_format("%s/a6xx", test_temp_dir());
  planted = NULL;
  CHECK_STR(check_for("a6xx", JUDGE_INTERPRETER, 1, save).text.text, "emulator 3 seeds");
  planted = &fault;
  struct check_report report = check_for("a6xx", JUDGE_INTERPRETER, 1, save);
  CHECK_EQ(report.verdict, VERDICT_FAIL);
  CHECK_CONTAINS(report.text.text, "emulator, seed 1");
  CHECK_CONTAINS(report.text.text, "first wrong after variables-to-ssa");
  CHECK_CONTAINS(test_read_file(test_glob(test_format("%s/*/output.asm", save))[0], NULL), "stib");
}

TEST(a_reproducer_is_saved) {
  static const struct fault fault = REPLACE(IADD, ISUB);
  planted = &fault;
  const char *save = test_format("%s/failures", test_temp_dir());
  struct check_report report = check_programs(JUDGE_INTERPRETER, 1, save);
  const char *folder = test_glob(test_format("%s/some_program-*", save))[0];
  CHECK_CONTAINS(report.text.text, test_format("saved in %s", folder));
  CHECK_CONTAINS(test_read_file(test_format("%s/before.sir", folder), NULL), "iadd");
  CHECK(!strstr(test_read_file(test_format("%s/after.sir", folder), NULL), "= iadd"));
  CHECK_STR(test_read_file(test_format("%s/command.txt", folder), NULL),
            "sinter-bench check --target='spirv' -O0 --passes='inline,variables-to-ssa,dead-code' "
            "--judge=interpreter --seed=1 'input.spv'\n");
  size_t size;
  const char *saved = test_read_file(test_format("%s/input.spv", folder), &size);
  struct generated_module module = generate_program(1);
  bool same = size == module.size && memcmp(saved, module.words, size) == 0;
  free(module.words);
  CHECK(same);
}

TEST(invalid_ir_is_blamed_on_its_pass) {
  static const struct fault fault = REPLACE(IADD, FADD);
  planted = &fault;
  struct check_report report = check_programs(JUDGE_INTERPRETER, 1, test_temp_dir());
  CHECK_EQ(report.verdict, VERDICT_FAIL);
  CHECK_CONTAINS(report.text.text, "it does not compile: variables-to-ssa");
}
