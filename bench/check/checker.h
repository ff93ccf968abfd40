// Checks that compiling one input keeps its meaning. docs/check.md gives the rules.
#ifndef BENCH_CHECK_CHECKER_H
#define BENCH_CHECK_CHECKER_H

#include "bench/check/program.h"
#include "bench/check/runners.h"

enum judge { JUDGE_INTERPRETER, JUDGE_VULKAN, JUDGE_COUNT };

// Null unless the target is a machine. Its emulator then runs the output in the interpreter's
// place.
const struct emulator *emulator_for(const char *target);

struct check_settings {
  const char *target;
  bool optimise;
  const char *passes;
  int max_registers;      // of a machine target; 0: all
  const char *next_stage; // as in sinter_options
  bool judges[JUDGE_COUNT];
  int seeds;        // how many to compare, for each entry point
  int only_seed;    // 0: try them in order
  const char *save; // the folder for reproducers
  // Sees the compiler's module after each pass. A test plants a fault through it.
  void (*after_pass)(struct sn_module *module, const char *pass);
};

static inline const char *judge_name(const struct check_settings *settings, enum judge judge) {
  if (judge == JUDGE_VULKAN)
    return "lavapipe";
  return emulator_for(settings->target) ? "emulator" : "interpreter";
}

// What came of one input. It has no pointers, since it travels between processes.
struct check_report {
  enum verdict verdict;
  bool is_include;    // a part of other shaders, which gets no line
  bool beyond_device; // the device lacks a feature, or a workload its stage or resources
  uint32_t compared[JUDGE_COUNT]; // seeds on which the judge compared something that was written
  struct error text;
};

// What a checker is busy with, for the report of a crash.
struct activity {
  char text[96];
};

struct checker {
  const struct check_settings *settings;
  struct activity *activity;
  sinter_context *compiler;
  struct program *reference;
  struct program *candidate;
  struct device *device;           // null unless it is a judge
  const struct emulator *emulator; // null unless the target is a machine
};

// False, with nothing to close, if the settings are wrong or the device is missing.
bool checker_open(struct checker *checker, const struct check_settings *settings,
                  struct activity *activity, struct error *error);
void checker_close(struct checker *checker);

// Compares SPIR-V or IR text with what it compiles to, on seeded workloads. `name` is for the
// folder of a reproducer.
void check_module(struct checker *checker, const char *name, const void *input, size_t size,
                  struct check_report *report);

// Compiles an Amber script's shaders, and holds their results against its expectations.
void check_script(struct checker *checker, const char *path, struct check_report *report);

#endif
