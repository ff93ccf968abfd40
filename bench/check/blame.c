// Finds the first pass after which a trial goes wrong, and saves what reproduces that. It compiles
// the input again, keeps the IR's text after each pass, and runs each text that is new.
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "bench/check/subject.h"
#include "bench/support/files.h"
#include "bench/support/hash.h"
#include "compiler/spirv/reader.h"

enum { LONGEST_FOLDER_NAME = 100, HASH_DIGITS = 8 };

static bool goes_wrong(struct checker *checker, const struct trial *trial,
                       const struct bytes *text) {
  struct outcome outcome = {.status = RUN_UNSUPPORTED};
  struct bytes spirv = {0};
  struct error error;
  if (trial->judge == JUDGE_VULKAN) {
    if (checker_convert(checker, text->data, text->size, SINTER_EMIT_BINARY, &spirv))
      device_run(checker->device, spirv.data, spirv.size, trial->workload, &outcome);
  } else if (program_read(checker->candidate, text->data, text->size, &error) == SINTER_OK) {
    interpret(&checker->candidate->module, trial->workload, &outcome);
  }
  struct comparison comparison;
  trial_compare(trial, &outcome, &comparison);
  outcome_free(&outcome);
  bytes_free(&spirv);
  return comparison.differs;
}

// The count of snapshots, if all are right.
static size_t first_wrong(struct checker *checker, const struct trial *trial,
                          const struct history *history) {
  for (size_t i = 0; i < history->count; i++) {
    const struct snapshot *snapshot = &history->snapshots[i];
    if (i && strcmp(snapshot->text.data, snapshot[-1].text.data) == 0)
      continue;
    checker_note(checker, "running the IR after %s", snapshot->pass);
    if (goes_wrong(checker, trial, &snapshot->text))
      return i;
  }
  return history->count;
}

// ---- Saving ----

// The input's own name, made plain, and a hash that tells equal names apart.
static char *folder_for(const struct subject *subject) {
  const char *slash = strrchr(subject->name, '/');
  char *name = format_string("%.*s", LONGEST_FOLDER_NAME, slash ? slash + 1 : subject->name);
  for (char *c = name; *c; c++)
    if (!isalnum((unsigned char)*c) && (c == name || !strchr("._-", *c)))
      *c = '_';
  char *folder = format_string("%s/%s-%.*s", subject->checker->settings->save, name, HASH_DIGITS,
                               hash_of(subject->input, subject->size).text);
  free(name);
  return folder;
}

static void append_text(struct bytes *to, const char *text) {
  bytes_append(to, text, strlen(text));
}

static void append_quoted(struct bytes *to, const char *option, const char *word) {
  append_text(to, option);
  append_text(to, "'");
  for (const char *c = word; *c; c++)
    bytes_append(to, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
  append_text(to, "'");
}

static const char *input_name(const struct subject *subject) {
  return sn_looks_like_spirv(subject->input, subject->size) ? "input.spv" : "input.sir";
}

static void write_command(const struct subject *subject, const struct trial *trial,
                          struct bytes *command) {
  const struct check_settings *settings = subject->checker->settings;
  append_quoted(command, "sinter-bench check --target=", settings->target);
  append_text(command, settings->optimise ? "" : " -O0");
  if (settings->passes)
    append_quoted(command, " --passes=", settings->passes);
  if (settings->next_stage)
    append_quoted(command, " --next-stage=", settings->next_stage);
  char *registers = format_string(" --max-registers=%d", settings->max_registers);
  append_text(command, settings->max_registers ? registers : "");
  free(registers);
  if (trial)
    append_text(command, trial->judge == JUDGE_VULKAN ? " --judge=vulkan" : " --judge=interpreter");
  char *seed = trial && trial->seed ? format_string(" --seed=%u", trial->seed) : NULL;
  append_text(command, seed ? seed : "");
  char *script = subject->script ? realpath(subject->script, NULL) : NULL;
  append_quoted(command, " ", script ? script : input_name(subject));
  append_text(command, "\n");
  free(script);
  free(seed);
}

static bool make_folder(const char *path, struct error *error) {
  return mkdir(path, 0777) == 0 || errno == EEXIST ||
         FAIL_WITH(error, "%s: %s", path, strerror(errno));
}

struct saved_file {
  const char *name;
  const void *data; // null: this reproducer has no such file
  size_t size;
};

static bool save(const char *folder, const struct saved_file *files, size_t count,
                 struct error *error) {
  bool saved = make_folder(folder, error);
  for (size_t i = 0; saved && i < count; i++) {
    char *path = format_string("%s/%s", folder, files[i].name);
    if (files[i].data)
      saved = file_write(path, files[i].data, files[i].size, error);
    else
      (void)remove(path); // an earlier run's would mislead
    free(path);
  }
  return saved;
}

static void save_reproducer(const struct subject *subject, const struct trial *trial,
                            const struct bytes *before, const struct bytes *after,
                            struct error *reason) {
  struct bytes command = {0};
  write_command(subject, trial, &command);
  char *line = format_string("%s\n", reason->text);
  struct bytes assembly = {0};
  struct error error;
  if (subject->checker->emulator)
    subject_compile(subject, SINTER_EMIT_ASSEMBLY, NULL, &assembly, &error);
  const struct saved_file files[] = {
      {input_name(subject), subject->input, subject->size},
      {"output.spv", subject->output_is_spirv ? subject->output.data : NULL, subject->output.size},
      {"output.asm", assembly.data, assembly.size},
      {"before.sir", before->data, before->size},
      {"after.sir", after->data, after->size},
      {"command.txt", command.data, command.size},
      {"reason.txt", line, strlen(line)}};
  char *folder = folder_for(subject);
  if (make_folder(subject->checker->settings->save, &error) &&
      save(folder, files, COUNT_OF(files), &error))
    error_format(reason, "%s; saved in %s", reason->text, folder);
  else
    error_format(reason, "%s; not saved: %s", reason->text, error.text);
  free(folder);
  free(line);
  bytes_free(&assembly);
  bytes_free(&command);
}

void subject_blame(struct subject *subject, const struct trial *trial, struct error *reason) {
  struct history history = {0};
  struct bytes output = {0};
  struct error error;
  bool is_machine = subject->checker->emulator;
  bool as_ir = subject->output.size && !subject->output_is_spirv && !is_machine;
  subject_compile(subject, as_ir ? SINTER_EMIT_IR : SINTER_EMIT_BINARY, &history, &output, &error);
  size_t wrong = trial ? first_wrong(subject->checker, trial, &history) : history.count;
  // The last snapshot is the writer's, so if all are right, what it wrote is not.
  size_t named = wrong < history.count ? wrong : history.count - 1;
  if (trial && is_machine && wrong == history.count)
    error_format(reason, "%s; the IR is right as far as the interpreter can follow it",
                 reason->text);
  else if (trial && history.count)
    error_format(reason, "%s; first wrong after %s (pass %zu of %zu)", reason->text,
                 history.snapshots[named].pass, named + 1, history.count);

  // The interpreter reads no machine IR, so keep the last that it can.
  size_t before = wrong;
  while (is_machine && wrong == history.count && before > 1 &&
         program_read(subject->checker->candidate, history.snapshots[before - 1].text.data,
                      history.snapshots[before - 1].text.size, &error) != SINTER_OK)
    before--;

  struct bytes unoptimised = {0};
  if (!wrong)
    checker_convert(subject->checker, subject->input, subject->size, SINTER_EMIT_IR, &unoptimised);
  save_reproducer(subject, trial, wrong ? &history.snapshots[before - 1].text : &unoptimised,
                  wrong < history.count ? &history.snapshots[wrong].text : &(struct bytes){0},
                  reason);
  for (size_t i = 0; i < history.count; i++) {
    free(history.snapshots[i].pass);
    bytes_free(&history.snapshots[i].text);
  }
  free(history.snapshots);
  bytes_free(&unoptimised);
  bytes_free(&output);
}
