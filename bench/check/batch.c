#include "bench/check/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "bench/check/pool.h"
#include "bench/corpus/input.h"
#include "bench/support/text.h"
#include "shaders/generate/program.h"

struct tally {
  const struct batch *batch;
  size_t verdicts[VERDICT_SKIP + 1];
  size_t compared[JUDGE_COUNT];
  size_t within_device;
};

static bool has_extension(const char *name, const char *extension) {
  const char *dot = strrchr(name, '.');
  return dot && strcasecmp(dot + 1, extension) == 0;
}

bool batch_takes(const char *name) {
  return has_extension(name, "amber") || has_extension(name, "sir");
}

static char *name_of(const struct batch *batch, size_t index) {
  size_t files = batch->corpus->count;
  if (index >= files)
    return format_string("generated-%" PRIu64, batch->first_program + index - files);
  const struct shader *shader = &batch->corpus->shaders[index];
  return text_printable(batch->corpus->built_in ? shader->name : shader->path);
}

static void check_file(struct checker *checker, const struct shader *shader, const char *name,
                       struct check_report *report) {
  *report = (struct check_report){.verdict = VERDICT_FAIL, .beyond_device = true};
  *checker->activity = (struct activity){"loading the input"};
  if (shader->unreadable) {
    error_format(&report->text, "%s", strerror(shader->unreadable));
  } else if (has_extension(shader->path, "amber")) {
    check_script(checker, shader->path, report);
  } else {
    struct bytes module = {0};
    enum input_status status = input_load(shader->path, shader->root, &module, &report->text);
    report->is_include = status == INPUT_INCLUDE && shader->root;
    if (status == INPUT_LOADED)
      check_module(checker, name, module.data, module.size, report);
    bytes_free(&module);
  }
}

static void check_input(void *user, struct checker *checker, size_t index,
                        struct check_report *report) {
  const struct batch *batch = ((const struct tally *)user)->batch;
  char *name = name_of(batch, index);
  if (index < batch->corpus->count) {
    check_file(checker, &batch->corpus->shaders[index], name, report);
  } else {
    *checker->activity = (struct activity){"generating the program"};
    struct generated_module module =
        generate_program(batch->first_program + index - batch->corpus->count);
    check_module(checker, name, module.words, module.size, report);
    free(module.words);
  }
  free(name);
}

static void print_line(void *user, size_t index, const struct check_report *report) {
  static const char *const words[] = {
      [VERDICT_PASS] = "PASS", [VERDICT_FAIL] = "FAIL", [VERDICT_SKIP] = "SKIP"};
  struct tally *tally = user;
  if (report->is_include)
    return;
  char *name = name_of(tally->batch, index);
  char *text = text_printable(report->text.text);
  fprintf(tally->batch->out, "%s %s: %s\n", words[report->verdict], name, text);
  (void)fflush(tally->batch->out);
  free(text);
  free(name);
  tally->verdicts[report->verdict]++;
  for (enum judge judge = 0; judge < JUDGE_COUNT; judge++)
    tally->compared[judge] += report->compared[judge] > 0;
  tally->within_device += report->compared[JUDGE_VULKAN] || !report->beyond_device;
}

static void print_summary(const struct tally *tally) {
  FILE *out = tally->batch->out;
  const bool *judges = tally->batch->settings->judges;
  const size_t *verdicts = tally->verdicts;
  size_t total = verdicts[VERDICT_PASS] + verdicts[VERDICT_FAIL] + verdicts[VERDICT_SKIP];
  fputc('\n', out);
  if (judges[JUDGE_INTERPRETER])
    fprintf(out, "The %s ran and compared %zu of %zu (%s).\n",
            judge_name(tally->batch->settings, JUDGE_INTERPRETER),
            tally->compared[JUDGE_INTERPRETER], total,
            percent_label((double)tally->compared[JUDGE_INTERPRETER], (double)total).text);
  if (judges[JUDGE_VULKAN])
    fprintf(
        out, "Lavapipe ran and compared %zu of the %zu whose stage and features it offers (%s).\n",
        tally->compared[JUDGE_VULKAN], tally->within_device,
        percent_label((double)tally->compared[JUDGE_VULKAN], (double)tally->within_device).text);
  fprintf(out, "%s: %zu passed, %zu failed, %zu skipped\n", plural_label(total, "input").text,
          verdicts[VERDICT_PASS], verdicts[VERDICT_FAIL], verdicts[VERDICT_SKIP]);
}

enum exit_status batch_run(const struct batch *batch) {
  struct tally tally = {.batch = batch};
  struct pool_job job = {.settings = batch->settings,
                         .count = batch->corpus->count + batch->generated,
                         .workers = batch->workers,
                         .timeout_seconds = batch->timeout_seconds,
                         .user = &tally,
                         .check = check_input,
                         .receive = print_line};
  struct error error;
  if (!pool_run(&job, &error))
    return give_up(&error);
  print_summary(&tally);
  return tally.verdicts[VERDICT_FAIL] ? EXIT_FAILED : EXIT_FINE;
}
