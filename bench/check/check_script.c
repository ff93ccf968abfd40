// Judges an Amber script: each judge runs it on the compiled shaders. Where one misses an
// expectation, it runs it again on the script's own shaders, to tell a fault of the compiler from
// one of the judge, and compares the two sides of each dispatch, to find the pass to blame.
#include "bench/check/subject.h"

struct script_run {
  struct checker *checker;
  const char *path;
  enum judge judge;
  bool investigates;    // the script goes on with the results of its own shaders
  bool refused;         // a machine target lacks what a dispatch needs
  struct error finding; // of the compiler, or of an investigation; empty if there is none
  struct subject subject;
  struct bytes module; // the subject's input, which many dispatches share
  enum verdict opened;
  struct error refusal;
};

static void use_module(struct script_run *run, const void *spirv, size_t size) {
  if (run->module.data && run->module.size == size && memcmp(run->module.data, spirv, size) == 0)
    return;
  subject_close(&run->subject);
  bytes_free(&run->module);
  bytes_append(&run->module, spirv, size);
  run->subject =
      (struct subject){run->checker, run->path, run->path, run->module.data, .size = size};
  run->opened = subject_open(&run->subject, &run->refusal);
}

static void investigate(struct script_run *run, const struct workload *workload,
                        const struct outcome *expected) {
  struct outcome guide;
  struct outcome actual;
  subject_run(&run->subject, JUDGE_INTERPRETER, false, workload, &guide);
  subject_run(&run->subject, run->judge, true, workload, &actual);
  if (guide.status == RUN_FINISHED) {
    struct trial trial = {run->judge, 0, workload, &guide, expected};
    struct comparison comparison;
    trial_compare(&trial, &actual, &comparison);
    if (comparison.differs) {
      run->finding = comparison.difference;
      subject_blame(&run->subject, &trial, &run->finding);
    }
  }
  outcome_free(&actual);
  outcome_free(&guide);
}

static void dispatch(void *user, const void *spirv, size_t size, const struct workload *workload,
                     struct outcome *outcome) {
  struct script_run *run = user;
  use_module(run, spirv, size);
  if (run->opened != VERDICT_PASS) {
    *outcome =
        (struct outcome){.status = run->opened == VERDICT_SKIP ? RUN_UNSUPPORTED : RUN_FAILED,
                         .reason = run->refusal};
    return;
  }
  struct workload fitted = *workload;
  if (run->checker->emulator)
    machine_fit(&run->subject, &fitted);
  subject_run(&run->subject, run->judge, !run->investigates, &fitted, outcome);
  run->refused |=
      run->checker->emulator && !run->investigates && outcome->status == RUN_UNSUPPORTED;
  if (run->investigates && outcome->status == RUN_FINISHED && !*run->finding.text)
    investigate(run, &fitted, outcome);
}

// The judge's own failure, on the script's own shaders too, is `*is_own`.
static enum verdict judge_script(struct script_run *run, struct error *reason, bool *is_own) {
  struct executor executor = {run, dispatch};
  enum verdict verdict = amber_run(run->path, &executor, reason);
  if (verdict == VERDICT_PASS || !run->module.data || run->opened != VERDICT_PASS || run->refused)
    return verdict;
  struct error second_reason;
  run->investigates = true;
  enum verdict unoptimised = amber_run(run->path, &executor, &second_reason);
  if (*run->finding.text) {
    error_format(reason, "%s; %s", reason->text, run->finding.text);
    return VERDICT_FAIL;
  }
  if (run->checker->emulator && verdict == VERDICT_FAIL && unoptimised == VERDICT_SKIP)
    return VERDICT_FAIL;             // the script's own expectations are enough
  if (unoptimised == VERDICT_SKIP) { // there is nothing that the compiler had to keep
    *reason = second_reason;
    return VERDICT_SKIP;
  }
  *is_own = unoptimised == VERDICT_FAIL;
  if (*is_own)
    error_format(reason, "%s; it does not pass without the compiler either", second_reason.text);
  else if (verdict == VERDICT_FAIL || run->judge == JUDGE_INTERPRETER)
    error_format(reason, "%s; it passes without the compiler", reason->text);
  else
    return VERDICT_SKIP; // the device lacks something that the output needs, or was too slow
  return VERDICT_FAIL;
}

void check_script(struct checker *checker, const char *path, struct check_report *report) {
  *report = (struct check_report){.verdict = VERDICT_SKIP};
  bool misses = false;
  for (enum judge judge = 0; judge < JUDGE_COUNT && report->verdict != VERDICT_FAIL; judge++) {
    if (!checker->settings->judges[judge])
      continue;
    struct script_run run = {.checker = checker, .path = path, .judge = judge};
    struct error reason;
    bool is_own = false;
    enum verdict verdict = judge_script(&run, &reason, &is_own);
    if (!run.module.data) { // it ended before any run, and would for every judge
      *report = (struct check_report){.verdict = verdict, .text = reason};
      return;
    }
    const char *separator = *report->text.text ? "; " : "";
    if (verdict == VERDICT_PASS)
      error_format(&report->text, "%s%s%s meets the expectations", report->text.text, separator,
                   judge_name(checker->settings, judge));
    else
      error_format(&report->text, "%s%s%s: %s", report->text.text, separator,
                   judge_name(checker->settings, judge), reason.text);
    report->compared[judge] = verdict == VERDICT_PASS;
    report->beyond_device |= judge == JUDGE_VULKAN && verdict == VERDICT_SKIP;
    bool excusable = is_own && judge == JUDGE_VULKAN;
    misses |= excusable;
    if (verdict != VERDICT_SKIP && !excusable)
      report->verdict = verdict;
    subject_close(&run.subject);
    bytes_free(&run.module);
  }
  // The driver's own miss is excused by the interpreter's pass. The interpreter's is never excused.
  if (misses && report->verdict == VERDICT_SKIP)
    report->verdict = VERDICT_FAIL;
}
