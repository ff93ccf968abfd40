// Wraps the fake libsinter so that each pass costs a chosen amount of work. The amounts follow the
// program in its own file, so a made-up repository can "build" a different worker without a
// compiler: a NUL, then lines of "PASS TURNS".
#include <stdlib.h>
#include <string.h>

#include "bench/support/files.h"
#include "bench/testing/repository.h"
#include "compiler/include/sinter.h"

static struct {
  const char *name;
  long turns;
} passes[] = {{"read-spirv", FAKE_PASS_TURNS},
              {"inline", FAKE_PASS_TURNS},
              {"dce", FAKE_PASS_TURNS},
              {"write-spirv", FAKE_PASS_TURNS}};

__attribute__((constructor)) static void read_tuning(void) {
  struct bytes program = {0};
  struct error error;
  if (!file_read("/proc/self/exe", SIZE_MAX, &program, &error))
    exit(give_up(&error));
  for (char *rest = (char *)memrchr(program.data, '\0', program.size) + 1; rest;) {
    char *line = strsep(&rest, "\n");
    const char *name = strsep(&line, " ");
    for (size_t i = 0; line && i < COUNT_OF(passes); i++)
      if (strcmp(name, passes[i].name) == 0)
        passes[i].turns += strtol(line, NULL, 10);
  }
  bytes_free(&program);
}

struct relay {
  const sinter_observer *observer;
  bool has_run[COUNT_OF(passes)]; // a pass works once in a compile, however often it runs
};

__attribute__((noinline)) static void tuned_work(long turns) {
  for (volatile long turn = 0; turn < turns; turn++)
    continue;
}

static void begin(void *user, const char *name) {
  struct relay *relay = user;
  if (relay->observer && relay->observer->pass_begin)
    relay->observer->pass_begin(relay->observer->user, name);
  for (size_t i = 0; i < COUNT_OF(passes); i++) {
    if (!relay->has_run[i] && strcmp(name, passes[i].name) == 0) {
      relay->has_run[i] = true;
      tuned_work(passes[i].turns);
    }
  }
}

static void end(void *user, const sinter_pass_report *report) {
  const struct relay *relay = user;
  if (relay->observer && relay->observer->pass_end)
    relay->observer->pass_end(relay->observer->user, report);
}

// The linker's --wrap sends the worker's calls here.
__typeof__(sinter_compile) plain_compile __asm__("__real_sinter_compile");
__typeof__(sinter_compile) tuned_compile __asm__("__wrap_sinter_compile");

sinter_status tuned_compile(sinter_context *context, const sinter_options *options,
                            const void *input, size_t size) {
  struct relay relay = {.observer = options->observer};
  const sinter_observer observer = {.user = &relay, .pass_begin = begin, .pass_end = end};
  sinter_options relayed = *options;
  relayed.observer = &observer;
  return plain_compile(context, &relayed, input, size);
}
