// The heap's contract, which the shipped and the table build must both keep.
#include "compiler/base/heap.h"

#include "compiler/base/meter.h"
#include "tools/testing/test.h"

static struct sn_env env;
static struct sn_heap heap;
static struct sn_heap spare;

static void begin(void) {
  CHECK(sn_env_init(&env) && sn_heap_init(&heap, &env) && sn_heap_init(&spare, &env));
  sn_heap_reset(&heap);
  sn_heap_reset(&spare);
}

static void end(void) {
  sn_heap_finish(&heap);
  sn_heap_finish(&spare);
  sn_env_finish(&env);
}

static uint32_t *word_at(const struct sn_heap *in, sn_handle handle) {
  return sn_resolve(in, handle);
}

static sn_handle add_word(struct sn_heap *to, uint32_t word) {
  sn_handle node = sn_heap_allocate(to, sizeof word);
  *word_at(to, node) = word;
  return node;
}

TEST(a_step_from_a_node_leads_to_its_part) {
  begin();
  sn_handle node = sn_heap_allocate_parts(&heap, 8 + 3 * 12 + 4, 8, 12, 3);
  char *address = sn_resolve(&heap, node);
  for (uint32_t i = 0; i < 300000; i++)
    add_word(&heap, i);
  for (uint32_t slot = 0; slot < 3; slot++)
    CHECK_EQ(sn_resolve(&heap, node + SN_PART_STEPS(8, 12, slot)), address + 8 + 12 * slot);
  end();
}

TEST(the_sink_takes_writes_and_a_reset_wipes_it) {
  begin();
  sn_handle node = add_word(&heap, 7);
  memset(sn_resolve(&heap, 0), 0xff, SN_HEAP_SINK_BYTES);
  CHECK_EQ(*word_at(&heap, node), 7);
  sn_heap_reset(&heap);
  for (size_t i = 0; i < SN_HEAP_SINK_BYTES / sizeof(uint32_t); i++)
    CHECK_EQ(word_at(&heap, 0)[i], 0);
  end();
}

TEST(a_released_node_stays_readable_until_collection) {
  begin();
  sn_handle dead = add_word(&heap, 1);
  sn_heap_release(&heap, dead, 4);
  sn_handle live = add_word(&heap, 2);
  CHECK_EQ(*word_at(&heap, dead), 1);
  CHECK_EQ(heap.dead_bytes, 4);
  sn_heap_collect(&heap);
  CHECK_EQ(*word_at(&heap, live), 2);
  sn_heap_clear(&heap);
  CHECK_EQ(heap.dead_bytes, 0);
  CHECK_EQ(sn_heap_usage(&heap).held_bytes, 0);
  end();
}

TEST(swapping_exchanges_nodes_and_sinks) {
  begin();
  sn_handle mine = add_word(&heap, 1);
  sn_handle theirs = add_word(&spare, 2);
  *word_at(&heap, 0) = 3;
  sn_heap_swap(&heap, &spare);
  CHECK_EQ(*word_at(&spare, mine), 1);
  CHECK_EQ(*word_at(&heap, theirs), 2);
  CHECK_EQ(*word_at(&spare, 0), 3);
  CHECK_EQ(*word_at(&heap, 0), 0);
  end();
}

static void keep_report(void *kept, const sinter_pass_report *report) {
  *(sinter_pass_report *)kept = *report;
}

TEST(the_meter_reports_one_pass_across_a_swap_and_dropped_scratch) {
  begin();
  sinter_pass_report report = {0};
  sinter_observer observer = {.user = &report, .pass_end = keep_report};
  struct sn_meter meter = {.observer = &observer, .env = &env, .heaps = {&heap, &spare}};
  add_word(&heap, 1);
  size_t held = sn_heap_usage(&heap).held_bytes + sn_heap_usage(&spare).held_bytes;
  sn_meter_begin(&meter, "pass");
  add_word(&spare, 2);
  sn_heap_swap(&heap, &spare);
  sn_arena_drop_to(&env.scratch, sn_arena_extend(&env.scratch, 1000));
  sn_meter_end(&meter, true);
  CHECK_STR(report.name, "pass");
  CHECK(report.changed);
  CHECK_EQ(report.allocations, 2);
  CHECK_EQ(report.allocated_bytes, 1004);
  CHECK_EQ(report.peak_bytes, held + 1004);
  end();
}
