// What the driver needs of a machine target, and what it offers one. A target is a row of
// machine_targets.def and a pipeline file such as target_a6xx.c; back_end.c does the rest.
#ifndef SN_DRIVER_BACK_END_H
#define SN_DRIVER_BACK_END_H

#include "compiler/base/text.h"
#include "compiler/driver/context.h"

struct sn_pass_name {
  char text[32];
};

// One entry point on its way through a back end. It outlasts the passes.
struct sn_machine_job {
  sn_value entry_point;         // in the context's module, which is lowered
  struct sn_heap *heap;         // empty; for the machine program
  sinter_statistic *statistics; // to fill
  const char *name;             // to set: the entry point's, in the output
};

// A function returns this, since a table of pointers would need relocating.
struct sn_back_end {
  const struct sn_pass_name *passes; // from selection on, without the writer
  size_t num_passes;
  const char *writer;
  size_t num_statistics;
  bool has_half_registers; // so RelaxedPrecision arithmetic may be worth narrowing
  bool is_unfused;         // it has no fma, and its selection reduces angles

  // Refuses a stage or a feature that the target lacks.
  void (*admit)(const struct sn_module *m, sn_value entry_point);
  // The binary runs from the header that the first allocates to the top of the output arena.
  const void *(*start_file)(struct sn_arena *out, uint32_t num_programs);
  void (*compile)(sinter_context *c, struct sn_machine_job *job);
  void (*disassemble)(const void *file, struct sn_text *text);
};

#define X(name, describe) struct sn_back_end describe(void);
#include "compiler/driver/machine_targets.def"
#undef X

// By the index of sinter_target_name. One that is no machine's has no passes and no functions.
struct sn_back_end sn_back_end_at(size_t target);

// Whether the pass is one of this back end's, in any letter case.
bool sn_back_end_has_pass(const struct sn_back_end *back_end, const char *name, size_t length);

void sn_compile_for_machine(sinter_context *c, const struct sn_back_end *back_end);

// Whether a pass that the code is correct without is to run: if `passes` names it, or names no
// machine pass at all.
bool sn_wants_machine_pass(const sinter_context *c, const char *name);

// One row of a target's pass table. `call` says whether it changed the machine program `p`.
#define SN_MACHINE_PASS(c, p, name, call)                                                          \
  (sn_begin_pass(c, name), sn_end_machine_pass(c, p, name, call))
#define SN_OPTIONAL_MACHINE_PASS(c, p, name, call)                                                 \
  (sn_wants_machine_pass(c, name) ? SN_MACHINE_PASS(c, p, name, call) : (void)0)

#endif
