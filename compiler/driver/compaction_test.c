// Winning memory back changes no output. Shipped, this tries compaction. Sanitized, it runs on the
// gc strategy, which poisons what it sweeps: so a live node that the marking misses is caught.
#include "compiler/base/heap.h"
#include "tools/testing/test.h"

struct watch {
  sinter_context *context;
  int collections;
  int teardowns;
  int inexact; // collections that left more or less than the live nodes
};

static size_t as_asked(void *user, void *block, size_t bytes) {
  (void)user;
  (void)block;
  return bytes;
}

static void watch_step(void *user, const sinter_pass_report *report) {
  struct watch *watch = user;
  watch->teardowns += strcmp(report->name, "teardown") == 0;
  if (strcmp(report->name, "collect") != 0)
    return;
  watch->collections++;
  sinter_node_count rows[16];
  uint64_t live = SN_HEAP_SINK_BYTES;
  for (size_t i = sinter_count_nodes(watch->context, rows, SN_COUNT(rows)); i-- > 0;)
    live += rows[i].bytes;
  sinter_heap_weight weight;
  sinter_weigh_heap(watch->context, as_asked, NULL, &weight, sizeof weight);
  // An instruction that has lost sources keeps their room.
  watch->inexact += weight.requested_bytes < live || weight.requested_bytes > live + live / 8;
}

// Returns a copy of the output.
static const char *compile(struct watch *watch, sinter_options options, const char *path,
                           size_t *size) {
  sinter_observer observer = {.user = watch, .pass_end = watch_step};
  options.observer = &observer;
  options.heap_steps = true;
  const char *input = test_read_file(path, size);
  *watch = (struct watch){.context = sinter_context_create()};
  if (sinter_compile(watch->context, &options, input, *size) != SINTER_OK)
    FAIL("%s", sinter_error(watch->context));
  const void *output = sinter_output(watch->context, size);
  const char *copy = memcpy(test_format("%*s", (int)*size, ""), output, *size);
  sinter_context_destroy(watch->context);
  return copy;
}

static int collections_under(sinter_compaction compaction, const char *path) {
  struct watch watch;
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.compaction = SINTER_COMPACTION_NEVER;
  size_t expected_size;
  const char *expected = compile(&watch, options, path, &expected_size);
  CHECK_EQ(watch.collections, 0);
  options.compaction = compaction;
  options.validate = true;
  size_t size;
  const char *output = compile(&watch, options, path, &size);
  if (size != expected_size || memcmp(output, expected, size) != 0)
    FAIL("%s: the output differs", path);
  CHECK_EQ(watch.teardowns, 1);
  CHECK_EQ(watch.inexact, 0);
  return watch.collections;
}

TEST(eager_collection_frees_the_dead_and_changes_no_output) {
  int collections = 0;
  for (const char *const *path = test_glob("shaders/*.spv"); *path; path++)
    collections += collections_under(SINTER_COMPACTION_EAGER, *path);
  CHECK(collections > 0);
#ifdef SN_HEAP_TABLE
  CHECK_STR(sinter_allocator(), "gc");
#endif
}

TEST(options_from_before_compaction_are_not_read_past_their_end) {
  sinter_context *context = sinter_context_create();
  sinter_options options = SINTER_DEFAULT_OPTIONS;
  options.compaction = (sinter_compaction)3;
  CHECK_EQ(sinter_check_options(context, &options), SINTER_ERROR_USAGE);
  options.size = offsetof(sinter_options, compaction);
  CHECK_EQ(sinter_check_options(context, &options), SINTER_OK);
  sinter_context_destroy(context);
}
