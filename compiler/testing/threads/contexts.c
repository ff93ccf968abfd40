// Usage: contexts apart|shared MODULE...
//
// Threads compile every module, whole and cut short, for every target, and each prints a digest of
// all that it got. Nothing orders them, so ThreadSanitizer sees any memory that two of them share,
// however they are scheduled. `shared` breaks the rule of one thread to a context, to show that.
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compiler/include/sinter.h"

enum { THREADS = 4, MAX_MODULES = 128, MAX_MODULE_BYTES = 1 << 19 };

// The threads only read these, the options and the key.
static struct module {
  char bytes[MAX_MODULE_BYTES];
  size_t size;
} modules[MAX_MODULES];
static size_t module_count;
static const sinter_key robust_key = {.size = sizeof robust_key, .robust = true};

struct lane {
  pthread_t thread;
  sinter_context *shared; // null: the thread makes its own
  struct lane *previous;  // with `shared`, the lane to wait for
  atomic_bool is_done;    // relaxed, so that it orders nothing for the sanitizer
  uint64_t digest;
  unsigned compiled;
  unsigned refused;
};

static void absorb(struct lane *lane, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    lane->digest = (lane->digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

static void absorb_pass(void *lane, const sinter_pass_report *report) {
  absorb(lane, report->name, strlen(report->name));
}

static void compile(struct lane *lane, sinter_context *context, const sinter_options *options,
                    const void *input, size_t size) {
  if (sinter_compile(context, options, input, size) == SINTER_OK)
    lane->compiled++;
  else
    lane->refused++;
  const void *output = sinter_output(context, &size);
  absorb(lane, output, size);
  absorb(lane, sinter_error(context), strlen(sinter_error(context)));
}

// The options vary with the module, to reach the printers, the validator and the spiller.
static void compile_module(struct lane *lane, sinter_context *context, size_t index) {
  const struct module *module = &modules[index];
  sinter_observer observer = {.user = lane, .pass_end = absorb_pass};
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  for (size_t target = 0; (options.target = sinter_target_name(target)); target++) {
    size_t turn = index + target;
    options.emit = turn % 8 == 0   ? SINTER_EMIT_IR
                   : turn % 8 == 1 ? SINTER_EMIT_ASSEMBLY
                                   : SINTER_EMIT_BINARY;
    options.validate = turn % 16 == 2;
    options.observer = turn % 3 == 0 ? &observer : NULL;
    options.compaction = turn % 5 == 0 ? SINTER_COMPACTION_EAGER : SINTER_COMPACTION_DEFAULT;
    options.key = target && turn % 2 ? &robust_key : NULL;
    options.max_registers = target && turn % 7 == 0 ? 12 : 0;
    compile(lane, context, &options, module->bytes, module->size);
  }
  compile(lane, context, &(sinter_options)SINTER_DEFAULT_OPTIONS, module->bytes,
          module->size / 8 * 4);
}

static void *run_lane(void *argument) {
  struct lane *lane = argument;
  while (lane->previous && !atomic_load_explicit(&lane->previous->is_done, memory_order_relaxed))
    usleep(1000);
  sinter_context *context = lane->shared ? lane->shared : sinter_context_create();
  for (size_t i = 0; context && i < module_count; i++)
    compile_module(lane, context, i);
  if (!lane->shared)
    sinter_context_destroy(context);
  atomic_store_explicit(&lane->is_done, true, memory_order_relaxed);
  return NULL;
}

static bool load(struct module *module, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  module->size = fread(module->bytes, 1, sizeof module->bytes, file);
  bool is_whole = feof(file);
  return fclose(file) == 0 && is_whole;
}

int main(int argc, char **argv) {
  if (argc < 3 || argc - 2 > MAX_MODULES)
    return 2;
  for (int i = 2; i < argc; i++) {
    if (!load(&modules[module_count++], argv[i])) {
      (void)fprintf(stderr, "%s is unreadable or too large\n", argv[i]);
      return 2;
    }
  }
  sinter_context *shared = strcmp(argv[1], "shared") == 0 ? sinter_context_create() : NULL;
  static struct lane lanes[THREADS];
  for (struct lane *lane = lanes; lane < lanes + THREADS; lane++) {
    lane->shared = shared;
    lane->previous = shared && lane > lanes ? lane - 1 : NULL;
    if (pthread_create(&lane->thread, NULL, run_lane, lane) != 0)
      return 2;
  }
  for (struct lane *lane = lanes; lane < lanes + THREADS; lane++) {
    pthread_join(lane->thread, NULL);
    printf("%u compiled, %u refused, %016" PRIx64 "\n", lane->compiled, lane->refused,
           lane->digest);
  }
  sinter_context_destroy(shared);
  return 0;
}
