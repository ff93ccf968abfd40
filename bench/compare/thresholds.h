// How far each figure may rise before the gate trips. docs/compare.md gives the reasons.
#ifndef BENCH_COMPARE_THRESHOLDS_H
#define BENCH_COMPARE_THRESHOLDS_H

#include "bench/revision/repository.h"
#include "bench/support/json.h"

#define THRESHOLDS_FORMAT "sinter-thresholds"
#define THRESHOLDS_VERSION 1
#define THRESHOLDS_PATH "reports/thresholds.json"

// The key in the file, and its value where the file is silent.
#define THRESHOLDS(X)                                                                              \
  X(total_percent, 0.2)              /* instructions, over all shaders */                          \
  X(pass_percent, 2)                 /* instructions of one pass, */                               \
  X(pass_floor_percent, 0.1)         /* if the rise is also this much of the total */              \
  X(shader_percent, 5)               /* instructions of one shader, */                             \
  X(shader_floor_instructions, 5000) /* if the rise is also this many */                           \
  X(growth_percent, 5)               /* the cost of ten times the input */                         \
  X(peak_percent, 1)                 /* peak bytes, summed over shaders */                         \
  X(shader_peak_percent, 10)         /* peak bytes of one shader, */                               \
  X(shader_floor_bytes, 4096)        /* if the rise is also this many */                           \
  X(leak_bytes, 0)                   /* what warm compiles never give back */                      \
  X(struct_bytes, 0)                 /* the size of an IR struct */                                \
  X(code_percent, 0)                 /* a figure of the generated code, over all shaders */        \
  X(creep_percent, 0.5)              /* a history's rise that no single commit trips */

struct thresholds {
#define X(name, value) double name;
  THRESHOLDS(X)
#undef X
};

struct thresholds thresholds_default(void);

// Reads the file at `path`, if given; else THRESHOLDS_PATH of `revision`, if that is given and has
// one; else takes the defaults.
bool thresholds_choose(struct thresholds *thresholds, const char *path,
                       struct repository *repository, const struct revision *revision,
                       struct error *error);

// The same with HEAD as the revision, if there is a repository and it has a commit.
bool thresholds_choose_at_head(struct thresholds *thresholds, const char *path,
                               struct repository *repository, struct error *error);

json_t *thresholds_describe(const struct thresholds *thresholds);

#endif
