// Judges a module on seeded workloads. The interpreter's run of the input comes first on every
// seed, whichever judges are asked for: it finds undefined behaviour, and it is the guide.
#include "bench/check/seed.h"
#include "bench/check/subject.h"
#include "bench/support/text.h"

enum {
  TRIES_PER_SEED = 3,
  LAST_RESORT = 3 * SEED_STYLES, // the seeds to try for as long as none was of use
  STEP_LIMIT = 16 * 1000 * 1000,
  // Lowerings lengthen a program, but an output that needs this many times the steps is stuck.
  OUTPUT_STEP_FACTOR = 64,
  LEAST_OUTPUT_STEPS = 100 * 1000,
  // A seed that reaches a limit, or breaks the driver, is slow. So are the next ones, most likely.
  MAX_SLOW_SEEDS = 3,
};

struct session {
  struct subject subject;
  struct check_report *report;
  struct entry_point entry;
  bool names_entry; // the module has several
  uint32_t slow_seeds[JUDGE_COUNT];
  struct error excuses[JUDGE_COUNT]; // why the judge first compared nothing
};

static void excuse(struct session *session, enum judge judge, const char *why) {
  if (!*session->excuses[judge].text)
    error_format(&session->excuses[judge], "%s", why);
}

static void excuse_all(struct session *session, const char *why) {
  excuse(session, JUDGE_INTERPRETER, why);
  excuse(session, JUDGE_VULKAN, why);
}

static uint32_t subgroup_size(const struct checker *checker) {
  return checker->device ? device_subgroup_size(checker->device) : DEFAULT_SUBGROUP_SIZE;
}

static bool make_workload(struct session *session, uint32_t seed, struct seeded *seeded,
                          struct error *error) {
  struct checker *checker = session->subject.checker;
  checker_note(checker, "seeding");
  const struct entry_point *entry = &session->entry;
  uint32_t lanes =
      checker->emulator ? machine_subgroup_size(&session->subject, entry->stage, entry->name) : 0;
  bool made = seed_workload(&checker->reference->module, entry, seed,
                            lanes ? lanes : subgroup_size(checker), seeded, error);
  seeded->workload.step_limit = STEP_LIMIT;
  if (made && checker->emulator) {
    const char *next = checker->settings->next_stage;
    seeded->workload.primitives.feeds_geometry =
        entry->stage == STAGE_TESS_EVALUATION && next && strcmp(next, "geometry") == 0;
    seed_launch(&seeded->workload, seed);
    machine_fit(&session->subject, &seeded->workload);
  }
  return made;
}

static struct error describe_stop(const struct outcome *outcome) {
  static const char *const statuses[] = {[RUN_UNDEFINED] = "undefined behaviour",
                                         [RUN_STEP_LIMIT] = "too long",
                                         [RUN_UNSUPPORTED] = "unsupported",
                                         [RUN_UNSTABLE] = "unstable",
                                         [RUN_FAILED] = "cannot run the input"};
  struct error why;
  error_format(&why, "%s: %s", statuses[outcome->status], outcome->reason.text);
  return why;
}

// Returns whether the trial checked something and found it right.
static bool conclude(struct session *session, const struct trial *trial,
                     const struct outcome *actual, const struct comparison *comparison) {
  struct check_report *report = session->report;
  if (comparison->differs) {
    report->verdict = VERDICT_FAIL;
    error_format(&report->text, "%s%s%s, seed %u: %s",
                 judge_name(session->subject.checker->settings, trial->judge),
                 session->names_entry ? ", entry point " : "",
                 session->names_entry ? session->entry.name : "", trial->seed,
                 comparison->difference.text);
    subject_blame(&session->subject, trial, &report->text);
    return false;
  }
  if (actual->status == RUN_UNSUPPORTED)
    excuse(session, trial->judge, describe_stop(actual).text);
  else if (!comparison->checked)
    excuse(session, trial->judge, "it writes nothing that has a defined value");
  report->compared[trial->judge] += comparison->checked > 0;
  return comparison->checked;
}

static bool judge_by_interpreter(struct session *session, struct seeded *seeded, uint32_t seed,
                                 const struct outcome *reference) {
  struct workload workload = seeded->workload;
  workload.step_limit = LEAST_OUTPUT_STEPS + OUTPUT_STEP_FACTOR * reference->steps;
  struct trial trial = {JUDGE_INTERPRETER, seed, &workload, reference, reference};
  struct outcome actual;
  struct comparison comparison;
  subject_run(&session->subject, JUDGE_INTERPRETER, true, &workload, &actual);
  trial_compare(&trial, &actual, &comparison);
  bool checked = conclude(session, &trial, &actual, &comparison);
  outcome_free(&actual);
  return checked;
}

// A device has its own precision and its own order of invocations. What changes when the input
// itself runs again, on floats a few bits away, says nothing against the output.
static void loosen(struct session *session, uint32_t seed, struct outcome *guide,
                   const struct outcome *expected) {
  struct seeded nudged;
  struct error error;
  struct outcome run = {0};
  if (make_workload(session, seed, &nudged, &error)) {
    nudge_floats(&nudged.workload, &nudged.declared);
    subject_run(&session->subject, JUDGE_VULKAN, false, &nudged.workload, &run);
    if (run.status == RUN_FINISHED)
      loosen_guide(guide, expected, &run);
  }
  outcome_free(&run);
  seeded_free(&nudged);
}

static bool compare_on_device(struct session *session, const struct seeded *seeded, uint32_t seed,
                              struct outcome *guide, const struct outcome *expected) {
  struct trial trial = {JUDGE_VULKAN, seed, &seeded->workload, guide, expected};
  struct outcome actual;
  struct comparison comparison;
  subject_run(&session->subject, JUDGE_VULKAN, true, &seeded->workload, &actual);
  trial_compare(&trial, &actual, &comparison);
  if (comparison.differs && actual.status == RUN_FINISHED) {
    loosen(session, seed, guide, expected);
    trial_compare(&trial, &actual, &comparison);
  }
  bool checked = conclude(session, &trial, &actual, &comparison);
  outcome_free(&actual);
  return checked;
}

static bool judge_by_device(struct session *session, const struct seeded *seeded, uint32_t seed,
                            struct outcome *reference) {
  struct outcome expected;
  struct outcome by_types = {0};
  bool checked = false;
  subject_run(&session->subject, JUDGE_VULKAN, false, &seeded->workload, &expected);
  if (expected.status == RUN_FINISHED) {
    bool guided = reference->status == RUN_FINISHED;
    if (!guided)
      guide_from_types(&by_types, &seeded->workload, &seeded->declared, &expected);
    checked = compare_on_device(session, seeded, seed, guided ? reference : &by_types, &expected);
  } else {
    session->excuses[JUDGE_VULKAN] = describe_stop(&expected);
    session->report->beyond_device |= expected.status == RUN_UNSUPPORTED;
    session->slow_seeds[JUDGE_VULKAN] += expected.status == RUN_FAILED ? 1 : MAX_SLOW_SEEDS;
  }
  outcome_free(&by_types);
  outcome_free(&expected);
  return checked;
}

static bool writes_something(const struct workload *workload, const struct outcome *outcome) {
  struct comparison comparison;
  compare_outcomes(workload, outcome, outcome, outcome, &comparison);
  return comparison.checked;
}

// A device that cuts loops short would stop an unrolled output at another point than the input. It
// also counts loops that no lane is in, hence the margin.
static bool loops_too_long(const struct device *device, const struct outcome *reference) {
  uint32_t limit = device_loop_limit(device);
  return limit && reference->iterations > limit / 2;
}

// Returns whether a judge checked something.
static bool judge_seed(struct session *session, struct seeded *seeded, uint32_t seed) {
  const struct checker *checker = session->subject.checker;
  struct outcome reference;
  subject_run(&session->subject, JUDGE_INTERPRETER, false, &seeded->workload, &reference);
  session->slow_seeds[JUDGE_INTERPRETER] += reference.status == RUN_STEP_LIMIT;

  bool checked = false;
  bool usable = reference.status == RUN_FINISHED;
  if (reference.status == RUN_UNSUPPORTED || reference.status == RUN_FAILED) {
    excuse(session, JUDGE_INTERPRETER, describe_stop(&reference).text);
    usable = true;
  } else if (!usable) {
    excuse_all(session, describe_stop(&reference).text);
  } else if (checker->settings->judges[JUDGE_INTERPRETER]) {
    checked = judge_by_interpreter(session, seeded, seed, &reference);
  }
  if (reference.status == RUN_FINISHED && !checked &&
      !writes_something(&seeded->workload, &reference)) {
    excuse_all(session, "it writes nothing that has a defined value");
    usable = false;
  }
  if (usable && !checker->emulator && seeded->workload.subgroup_size != subgroup_size(checker)) {
    excuse(session, JUDGE_VULKAN, "it needs wider subgroups");
    usable = false;
  }
  if (usable && checker->device && loops_too_long(checker->device, &reference)) {
    excuse(session, JUDGE_VULKAN, "it loops for longer than the device allows");
    usable = false;
  }
  if (usable && checker->device && session->report->verdict != VERDICT_FAIL &&
      session->slow_seeds[JUDGE_VULKAN] < MAX_SLOW_SEEDS)
    checked |= judge_by_device(session, seeded, seed, &reference);
  outcome_free(&reference);
  return checked;
}

// Returns whether a judge checked something. `*seedable`: another seed could do better.
static bool try_seed(struct session *session, uint32_t seed, bool *seedable) {
  struct seeded seeded;
  struct error error;
  *seedable = make_workload(session, seed, &seeded, &error);
  bool checked = *seedable && judge_seed(session, &seeded, seed);
  if (!*seedable)
    excuse_all(session, error.text);
  session->report->beyond_device |= !*seedable;
  seeded_free(&seeded);
  return checked;
}

static void judge_entry_point(struct session *session) {
  const struct check_settings *settings = session->subject.checker->settings;
  bool seedable = true;
  session->slow_seeds[JUDGE_INTERPRETER] = session->slow_seeds[JUDGE_VULKAN] = 0;
  if (settings->only_seed) {
    try_seed(session, (uint32_t)settings->only_seed, &seedable);
    return;
  }
  uint32_t wanted = (uint32_t)settings->seeds;
  uint32_t last = SN_MAX(TRIES_PER_SEED * wanted, (uint32_t)SEED_STYLES);
  uint32_t useful = 0;
  for (uint32_t seed = 1; seedable && useful < wanted; seed++) {
    bool spent = seed > (useful ? last : SN_MAX(last, (uint32_t)LAST_RESORT));
    bool slow = session->slow_seeds[JUDGE_INTERPRETER] >= (useful ? 1U : 2U) * MAX_SLOW_SEEDS;
    if (spent || slow || session->report->verdict == VERDICT_FAIL)
      break;
    useful += try_seed(session, seed, &seedable);
  }
}

// If no seed reached the device, whether one could have is still unknown.
static void ask_for_features(struct session *session) {
  struct device *device = session->subject.checker->device;
  const struct bytes *spirv = &session->subject.original;
  struct check_report *report = session->report;
  if (!device || !spirv->size || report->compared[JUDGE_VULKAN] || report->beyond_device)
    return;
  struct seeded seeded;
  struct error error;
  if (make_workload(session, 1, &seeded, &error) &&
      !device_offers(device, spirv->data, spirv->size, &seeded.workload, &error)) {
    report->beyond_device = true;
    error_format(&session->excuses[JUDGE_VULKAN], "unsupported: %s", error.text);
  }
  seeded_free(&seeded);
}

// "interpreter 3 seeds; lavapipe not run (unsupported: ...)"
static void summarise(struct session *session) {
  struct check_report *report = session->report;
  const struct check_settings *settings = session->subject.checker->settings;
  bool compared = report->compared[JUDGE_INTERPRETER] || report->compared[JUDGE_VULKAN];
  report->verdict = compared ? VERDICT_PASS : VERDICT_SKIP;
  excuse_all(session, "it has no entry point");
  if (!compared && (session->subject.checker->emulator ||
                    strcmp(session->excuses[0].text, session->excuses[1].text) == 0)) {
    report->text = session->excuses[0];
    return;
  }
  for (enum judge judge = 0; judge < JUDGE_COUNT; judge++) {
    const char *separator = *report->text.text ? "; " : "";
    if (report->compared[judge])
      error_format(&report->text, "%s%s%s %s", report->text.text, separator,
                   judge_name(settings, judge), plural_label(report->compared[judge], "seed").text);
    else if (settings->judges[judge])
      error_format(&report->text, "%s%s%s none (%s)", report->text.text, separator,
                   judge_name(settings, judge), session->excuses[judge].text);
  }
}

void check_module(struct checker *checker, const char *name, const void *input, size_t size,
                  struct check_report *report) {
  struct session session = {.subject = {checker, name, .input = input, .size = size},
                            .report = report};
  *report = (struct check_report){0};
  report->verdict = subject_open(&session.subject, &report->text);
  report->beyond_device = report->verdict == VERDICT_SKIP;
  if (report->verdict == VERDICT_PASS)
    session.names_entry = program_entry_point(checker->reference, 1, &session.entry);
  for (size_t i = 0; report->verdict == VERDICT_PASS &&
                     program_entry_point(checker->reference, i, &session.entry);
       i++) {
    if (session.entry.runnable) {
      judge_entry_point(&session);
      ask_for_features(&session);
    } else {
      excuse_all(&session, "mesh, task and ray-tracing shaders cannot be run");
    }
    report->beyond_device |= !session.entry.runnable;
  }
  if (report->verdict == VERDICT_PASS)
    summarise(&session);
  subject_close(&session.subject);
}
