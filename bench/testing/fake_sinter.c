// A libsinter for tests, with known figures, that misbehaves on request. It "compiles" a module by
// copying it, unless the input is one of the words in `misbehave` or `sinter_compile`.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/include/sinter.h"

struct sn_src {
  uint32_t words[4];
};

// 24 bytes: a hole of 7, then 4 of padding.
struct sn_instr {
  uint8_t op;
  uint64_t wide;
  uint32_t narrow;
};

struct sn_block {
  uint32_t kind : 3;
  uint32_t first;
};

// Anonymous on purpose: `pahole --sizes` misses it.
typedef struct {
  uint16_t depth;
} sn_region;

struct sinter_context {
  struct sn_src src;
  struct sn_instr instr;
  struct sn_block block;
  sn_region region;
  const char *error;
  const void *output;
  size_t size;
  uint64_t live;
  uint64_t never_reset; // bytes of an arena
  void *volatile leaked;
};

const char *sinter_version(void) {
  return "fake";
}
const char *sinter_allocator(void) {
  return "arena";
}
const char *sinter_target_name(size_t index) {
  return index == 0 ? "spirv" : NULL;
}
sinter_context *sinter_context_create(void) {
  return calloc(1, sizeof(sinter_context));
}
void sinter_context_destroy(sinter_context *context) {
  free(context);
}
const char *sinter_error(const sinter_context *context) {
  return context->error;
}

sinter_status sinter_check_options(sinter_context *context, const sinter_options *options) {
  context->error = "unknown target";
  return strcmp(options->target, "spirv") == 0 ? SINTER_OK : SINTER_ERROR_USAGE;
}

static bool is(const sinter_context *context, const char *word) {
  return context->size == strlen(word) && memcmp(context->output, word, context->size) == 0;
}

// Runs several instructions for each step.
__attribute__((noinline)) static void dawdle(int steps) {
  for (volatile int i = 0; i < steps; i++)
    continue;
}

static void misbehave(sinter_context *context) {
  if (is(context, "slow"))
    dawdle(10000);
  if (is(context, "leak"))
    context->leaked = malloc(5);
  if (is(context, "leak-mapping"))
    context->leaked = mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (is(context, "leak-arena"))
    context->never_reset += 24;
  if (is(context, "borrow")) {
    context->leaked = malloc(100);
    free(context->leaked);
  }
#ifdef __x86_64__
  if (is(context, "avx-512"))
    __asm__ volatile("vpxord %zmm0, %zmm0, %zmm0");
#endif
  if (is(context, "crash"))
    raise(SIGKILL);
  if (is(context, "exit"))
    _exit(3);
  if (is(context, "chatter") && puts("left in a pass") >= 0)
    fflush(stdout);
  while (is(context, "hang"))
    pause();
}

// A pass costs 1 us, 1 allocation and 10 bytes for each of the `live` instructions that it leaves.
static void run_pass(sinter_context *context, const sinter_observer *observer, const char *name,
                     uint64_t live) {
  if (observer && observer->pass_begin)
    observer->pass_begin(observer->user, name);
  if (strcmp(name, "dce") == 0)
    misbehave(context);
  sinter_pass_report report = {
      name, live != context->live, 1000 * live, live, 10 * live, 100 * live + context->never_reset};
  context->live = live;
  if (observer && observer->pass_end)
    observer->pass_end(observer->user, &report);
}

sinter_status sinter_compile(sinter_context *context, const sinter_options *options,
                             const void *input, size_t size) {
  context->output = input;
  context->size = size;
  context->live = 0;
  context->error = is(context, "unsupported") ? "no such stage" : "not SPIR-V";
  if (size == 0 || is(context, "refuse") || is(context, "unsupported"))
    return is(context, "unsupported") ? SINTER_ERROR_UNSUPPORTED : SINTER_ERROR_INPUT;
  if (is(context, "slow-driver"))
    dawdle(10000);
  run_pass(context, options->observer, "read-spirv", 10);
  if (options->optimise) {
    run_pass(context, options->observer, "inline", 30);
    run_pass(context, options->observer, "dce", 20);
    run_pass(context, options->observer, "dce", 20);
  }
  run_pass(context, options->observer, "write-spirv", 5);
  return SINTER_OK;
}

const void *sinter_output(const sinter_context *context, size_t *size) {
  *size = context->size;
  return context->output;
}

const sinter_entry_point *sinter_entry_point_at(const sinter_context *context, size_t index) {
  (void)context;
  static const sinter_statistic statistic = {"inst", 7};
  static const sinter_entry_point entry = {"main", "FS", &statistic, 1};
  return index == 0 ? &entry : NULL;
}

size_t sinter_count_nodes(const sinter_context *context, sinter_node_count *rows, size_t capacity) {
  if (capacity >= 2) {
    rows[0] = (sinter_node_count){"sn_instr", context->live, context->live * sizeof context->instr};
    rows[1] = (sinter_node_count){"side tables", 1, 8};
  }
  return 2;
}

void sinter_weigh_heap(const sinter_context *context, sinter_block_weigher *weigh, void *user,
                       sinter_heap_weight *weight, size_t size) {
  (void)weigh;
  (void)user;
  (void)size;
  *weight = (sinter_heap_weight){.requested_bytes = context->live, .held_bytes = context->live};
}

size_t sinter_count_held(const sinter_context *context, sinter_node_count *rows, size_t capacity) {
  return sinter_count_nodes(context, rows, capacity) - 1;
}

size_t sinter_node_alignment(void) {
  return sizeof(uint32_t);
}
