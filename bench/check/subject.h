// One module under check: compiling it, running either side, and finding the pass to blame.
#ifndef BENCH_CHECK_SUBJECT_H
#define BENCH_CHECK_SUBJECT_H

#include "bench/check/checker.h"
#include "bench/check/compare.h"

// What a machine target's output was compiled for, and how that went.
struct variant {
  char *entry; // null: all
  sinter_spec *specs;
  size_t num_specs;
  sinter_status status;
  struct error refusal;
};

struct subject {
  struct checker *checker;
  const char *name;
  const char *script; // the path of the Amber script that holds it, or null
  const void *input;
  size_t size;
  struct bytes original; // the input as SPIR-V; empty if it is IR that SPIR-V cannot express
  struct bytes output;   // SPIR-V, IR text where SPIR-V cannot express it, or a machine's binary
  bool output_is_spirv;
  struct variant variant;
};

// The reference's side of a comparison.
struct trial {
  enum judge judge;
  uint32_t seed; // 0 for a script's workload
  const struct workload *workload;
  const struct outcome *guide;
  const struct outcome *expected;
};

// ---- subject.c ----

void checker_note(struct checker *checker, const char *format, ...) PRINTF_LIKE(2, 3);

// Reads the input into the checker's reference, compiles it, and reads the output back into the
// checker's candidate. Unless it passes, `reason` says why. The caller closes the subject.
enum verdict subject_open(struct subject *subject, struct error *reason);
void subject_close(struct subject *subject);

// Runs the unoptimised input, or what it compiled to.
void subject_run(struct subject *subject, enum judge judge, bool compiled,
                 const struct workload *workload, struct outcome *outcome);

// The IR after a pass.
struct snapshot {
  char *pass;
  struct bytes text;
};

struct history {
  struct snapshot *snapshots;
  size_t count;
};

// Compiles the input with the validator on. `history` may be null.
sinter_status subject_compile(const struct subject *subject, sinter_emit emit,
                              struct history *history, struct bytes *output, struct error *error);

// Writes SPIR-V or IR text in either form, with no pass that the form does not need.
bool checker_convert(struct checker *checker, const void *input, size_t size, sinter_emit emit,
                     struct bytes *output);

// As compare_outcomes, and a run that breaks where the reference finished differs too. One that the
// judge cannot make checks nothing.
void trial_compare(const struct trial *trial, const struct outcome *actual,
                   struct comparison *comparison);

// ---- machine.c: only for a checker with an emulator ----

// The compile of subject_open.
enum verdict machine_open(struct subject *subject, struct error *reason);
void variant_free(struct variant *variant);

// Of the output as it stands; 0 if that lacks the entry point.
uint32_t machine_subgroup_size(const struct subject *subject, enum stage stage, const char *entry);

// Makes the output that of the workload's entry point and specialisation constants, and gives the
// workload that program's subgroup size. Either side of the workload runs only after this.
void machine_fit(struct subject *subject, struct workload *workload);
// The input on the interpreter, with the latitude that the target has.
void machine_run_reference(const struct subject *subject, const struct workload *workload,
                           struct outcome *outcome);
void machine_run(const struct subject *subject, const struct workload *workload,
                 struct outcome *outcome);

// ---- blame.c ----

// Adds to `reason` the first pass after which the trial goes wrong, and where its reproducer is
// saved. Without a trial, the compile itself went wrong. It overwrites the checker's candidate.
void subject_blame(struct subject *subject, const struct trial *trial, struct error *reason);

#endif
