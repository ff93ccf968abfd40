#include "bench/check/subject.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/context.h"
#include "compiler/spirv/reader.h"

// ---- The checker ----

static sinter_options options_of(const struct check_settings *settings) {
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.target = settings->target;
  options.optimise = settings->optimise;
  options.passes = settings->passes;
  options.max_registers = (uint32_t)settings->max_registers;
  options.next_stage = settings->next_stage;
  options.validate = true;
  return options;
}

bool checker_open(struct checker *checker, const struct check_settings *settings,
                  struct activity *activity, struct error *error) {
  *checker = (struct checker){.settings = settings,
                              .activity = activity,
                              .compiler = must(sinter_context_create()),
                              .reference = program_create(),
                              .candidate = program_create(),
                              .emulator = emulator_for(settings->target)};
  sinter_options options = options_of(settings);
  bool ready = sinter_check_options(checker->compiler, &options) == SINTER_OK ||
               FAIL_WITH(error, "%s", sinter_error(checker->compiler));
  if (ready && settings->judges[JUDGE_VULKAN]) {
    checker->device = device_open(error);
    ready = checker->device;
  }
  if (!ready)
    checker_close(checker);
  return ready;
}

void checker_close(struct checker *checker) {
  if (checker->device)
    device_close(checker->device);
  program_destroy(checker->candidate);
  program_destroy(checker->reference);
  sinter_context_destroy(checker->compiler);
}

void checker_note(struct checker *checker, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(checker->activity->text, sizeof checker->activity->text, format, arguments);
  va_end(arguments);
}

// ---- Compiling ----

struct watch {
  struct checker *checker;
  struct history *history;
};

static void on_pass_begin(void *user, const char *name) {
  const struct watch *watch = user;
  checker_note(watch->checker, "in the pass %s", name);
}

static void on_pass_end(void *user, const sinter_pass_report *report) {
  const struct checker *checker = ((const struct watch *)user)->checker;
  if (checker->settings->after_pass)
    checker->settings->after_pass(&checker->compiler->module, report->name);
}

static void on_print(void *user, const char *pass, const char *text, size_t size) {
  struct history *history = ((const struct watch *)user)->history;
  struct snapshot snapshot = {.pass = format_string("%s", pass)};
  bytes_append(&snapshot.text, text, size);
  history->snapshots = grow(history->snapshots, history->count, sizeof snapshot);
  history->snapshots[history->count++] = snapshot;
}

static sinter_status compile(sinter_context *compiler, const sinter_options *options,
                             const void *input, size_t size, struct bytes *output) {
  sinter_status status = sinter_compile(compiler, options, input, size);
  if (status == SINTER_OK) {
    const void *data = sinter_output(compiler, &size);
    bytes_append(output, data, size);
  }
  return status;
}

sinter_status subject_compile(const struct subject *subject, sinter_emit emit,
                              struct history *history, struct bytes *output, struct error *error) {
  struct checker *checker = subject->checker;
  struct watch watch = {checker, history};
  sinter_observer observer = {&watch, on_pass_begin, on_pass_end, on_print};
  sinter_options options = options_of(checker->settings);
  options.emit = emit;
  options.entry = subject->variant.entry;
  options.specs = subject->variant.specs;
  options.spec_count = subject->variant.num_specs;
  options.print_after = history ? "all" : NULL;
  options.observer = &observer;
  sinter_status status =
      compile(checker->compiler, &options, subject->input, subject->size, output);
  if (status != SINTER_OK)
    error_format(error, "%s", sinter_error(checker->compiler));
  return status;
}

bool checker_convert(struct checker *checker, const void *input, size_t size, sinter_emit emit,
                     struct bytes *output) {
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.optimise = false;
  options.emit = emit;
  return compile(checker->compiler, &options, input, size, output) == SINTER_OK;
}

static enum verdict compile_and_read_back(struct subject *subject, struct error *reason) {
  struct checker *checker = subject->checker;
  struct error error;
  sinter_status status =
      subject_compile(subject, SINTER_EMIT_BINARY, NULL, &subject->output, &error);
  subject->output_is_spirv = status == SINTER_OK;
  if (status == SINTER_ERROR_UNSUPPORTED && (checker->settings->passes || !subject->original.size))
    status = subject_compile(subject, SINTER_EMIT_IR, NULL, &subject->output, &error);
  if (status == SINTER_ERROR_UNSUPPORTED) {
    *reason = error;
    return VERDICT_SKIP;
  }
  checker_note(checker, "reading the output back");
  if (status != SINTER_OK)
    error_format(reason, "it does not compile: %s", error.text);
  else if (program_read(checker->candidate, subject->output.data, subject->output.size, &error))
    error_format(reason, "the output does not read back: %s", error.text);
  else
    return VERDICT_PASS;
  subject_blame(subject, NULL, reason);
  return VERDICT_FAIL;
}

enum verdict subject_open(struct subject *subject, struct error *reason) {
  struct checker *checker = subject->checker;
  checker_note(checker, "reading the input");
  sinter_status status = program_read(checker->reference, subject->input, subject->size, reason);
  if (status != SINTER_OK)
    return status == SINTER_ERROR_UNSUPPORTED ? VERDICT_SKIP : VERDICT_FAIL;
  if (sn_looks_like_spirv(subject->input, subject->size))
    bytes_append(&subject->original, subject->input, subject->size);
  else
    checker_convert(checker, subject->input, subject->size, SINTER_EMIT_BINARY, &subject->original);
  // A driver takes words in the host's order only.
  uint32_t *words = (uint32_t *)(void *)subject->original.data;
  if (words && *words == __builtin_bswap32(0x07230203))
    for (size_t i = 0; i < subject->original.size / sizeof *words; i++)
      words[i] = __builtin_bswap32(words[i]);
  return checker->emulator ? machine_open(subject, reason) : compile_and_read_back(subject, reason);
}

void subject_close(struct subject *subject) {
  bytes_free(&subject->original);
  bytes_free(&subject->output);
  variant_free(&subject->variant);
}

// ---- Running ----

enum { OUTPUT_EXTRA_TIME = 3 };

void subject_run(struct subject *subject, enum judge judge, bool compiled,
                 const struct workload *workload, struct outcome *outcome) {
  struct checker *checker = subject->checker;
  checker_note(checker, "running the %s under the %s judge", compiled ? "output" : "input",
               judge_name(checker->settings, judge));
  const struct bytes *spirv = compiled ? &subject->output : &subject->original;
  if (checker->emulator && compiled) {
    machine_run(subject, workload, outcome);
  } else if (checker->emulator) {
    machine_run_reference(subject, workload, outcome);
  } else if (judge == JUDGE_INTERPRETER) {
    interpret(&(compiled ? checker->candidate : checker->reference)->module, workload, outcome);
  } else if (subject->output_is_spirv && spirv->size) {
    // Under one limit for both, noise would fail an output whose input only just met it.
    struct workload timed = *workload;
    timed.extra_time = compiled ? OUTPUT_EXTRA_TIME : 0;
    device_run(checker->device, spirv->data, spirv->size, &timed, outcome);
  } else {
    *outcome = (struct outcome){0};
    (void)OUTCOME_STOP(outcome, RUN_UNSUPPORTED, "SPIR-V cannot express the IR");
  }
}

void trial_compare(const struct trial *trial, const struct outcome *actual,
                   struct comparison *comparison) {
  // The reference was stable, so every correct evaluation decides as it did, however wide the
  // output's own error bounds have grown.
  if (actual->status == RUN_FINISHED || actual->status == RUN_UNSTABLE) {
    compare_outcomes(trial->workload, trial->guide, trial->expected, actual, comparison);
    return;
  }
  comparison->checked = 0;
  comparison->differs = actual->status != RUN_UNSUPPORTED;
  error_format(&comparison->difference, "the output %s: %s",
               actual->status == RUN_UNDEFINED ? "has undefined behaviour" : "does not finish",
               actual->reason.text);
}
