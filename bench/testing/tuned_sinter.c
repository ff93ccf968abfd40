// Wraps the fake libsinter so that each pass costs a chosen amount of work. The amounts follow the
// program in its own file, so a made-up repository can "build" a different worker without a
// compiler: a NUL, then lines of "PASS TURNS". In place of a pass, a line may name one of the
// other ways to get worse in `knobs`.
#include <stdlib.h>
#include <string.h>

#include "bench/support/files.h"
#include "bench/testing/repository.h"
#include "compiler/include/sinter.h"

enum { PASS_COUNT = 4, DRIVER = PASS_COUNT, SQUARE, PEAK, LEAK, CODE, REFUSE };

static struct {
  const char *name;
  long turns;
} knobs[] = {
    {"read-spirv", FAKE_PASS_TURNS},
    {"inline", FAKE_PASS_TURNS},
    {"dce", FAKE_PASS_TURNS},
    {"write-spirv", FAKE_PASS_TURNS},
    [DRIVER] = {"driver"}, // turns outside any pass
    [SQUARE] = {"square"}, // turns in dce, times the square of the input's size in 4 KiB
    [PEAK] = {"peak"},     // bytes in dce
    [LEAK] = {"leak"},     // bytes
    [CODE] = {"code"},     // generated instructions
    [REFUSE] = {"refuse"}, // unless 0, no shader compiles
};

__attribute__((constructor)) static void read_tuning(void) {
  struct bytes program = {0};
  struct error error;
  if (!file_read("/proc/self/exe", SIZE_MAX, &program, &error))
    exit(give_up(&error));
  for (char *rest = (char *)memrchr(program.data, '\0', program.size) + 1; rest;) {
    char *line = strsep(&rest, "\n");
    const char *name = strsep(&line, " ");
    for (size_t i = 0; line && i < COUNT_OF(knobs); i++)
      if (strcmp(name, knobs[i].name) == 0)
        knobs[i].turns += strtol(line, NULL, 10);
  }
  bytes_free(&program);
}

struct relay {
  const sinter_observer *observer;
  long pages;
  bool has_run[PASS_COUNT]; // a pass works once in a compile, however often it runs
};

__attribute__((noinline)) static void tuned_work(long turns) {
  for (volatile long turn = 0; turn < turns; turn++)
    continue;
}

static void begin(void *user, const char *name) {
  struct relay *relay = user;
  if (relay->observer && relay->observer->pass_begin)
    relay->observer->pass_begin(relay->observer->user, name);
  for (size_t i = 0; i < PASS_COUNT; i++) {
    if (!relay->has_run[i] && strcmp(name, knobs[i].name) == 0) {
      relay->has_run[i] = true;
      long square = strcmp(name, "dce") == 0 ? knobs[SQUARE].turns : 0;
      tuned_work(knobs[i].turns + square * relay->pages * relay->pages);
    }
  }
}

static void end(void *user, const sinter_pass_report *report) {
  const struct relay *relay = user;
  sinter_pass_report tuned = *report;
  if (strcmp(report->name, "dce") == 0)
    tuned.peak_bytes += (uint64_t)knobs[PEAK].turns;
  if (relay->observer && relay->observer->pass_end)
    relay->observer->pass_end(relay->observer->user, &tuned);
}

// The linker's --wrap sends the worker's calls here.
__typeof__(sinter_compile) plain_compile __asm__("__real_sinter_compile");
__typeof__(sinter_compile) tuned_compile __asm__("__wrap_sinter_compile");
__typeof__(sinter_entry_point_at) plain_entry __asm__("__real_sinter_entry_point_at");
__typeof__(sinter_entry_point_at) tuned_entry __asm__("__wrap_sinter_entry_point_at");

const sinter_entry_point *tuned_entry(const sinter_context *context, size_t index) {
  static sinter_entry_point entry;
  static sinter_statistic statistic;
  const sinter_entry_point *plain = plain_entry(context, index);
  if (!plain)
    return NULL;
  entry = *plain;
  statistic = plain->statistics[0];
  statistic.value += (uint64_t)knobs[CODE].turns;
  entry.statistics = &statistic;
  return &entry;
}

sinter_status tuned_compile(sinter_context *context, const sinter_options *options,
                            const void *input, size_t size) {
  struct relay relay = {.observer = options->observer, .pages = (long)(size / 4096)};
  static void *volatile leaked;
  if (knobs[LEAK].turns)
    leaked = malloc((size_t)knobs[LEAK].turns);
  (void)leaked;
  tuned_work(knobs[DRIVER].turns);
  const sinter_observer observer = {.user = &relay, .pass_begin = begin, .pass_end = end};
  sinter_options relayed = *options;
  relayed.observer = &observer;
  return plain_compile(context, &relayed, input, knobs[REFUSE].turns ? 0 : size);
}
