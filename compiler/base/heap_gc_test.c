// The collector on its own. It exists only in a table build.
#include "compiler/base/heap.h"
#include "compiler/base/heap_gc.h"
#include "tools/testing/test.h"

#ifdef SN_HEAP_TABLE

static struct sn_env env;
static struct sn_heap heap;

static void begin(void) {
  CHECK(sn_env_init(&env) && sn_heap_init(&heap, &env));
  sn_heap_reset(&heap);
}

static void end(void) {
  sn_heap_finish(&heap);
  sn_env_finish(&env);
}

static size_t count_block(void *count, void *block, size_t bytes) {
  (void)block;
  ++*(size_t *)count;
  return bytes;
}

static size_t slabs(void) {
  size_t count = 0;
  sn_heap_weigh(&heap, count_block, &count, &(sinter_heap_weight){0});
  return count;
}

TEST(marks_alone_decide_and_cells_and_slabs_come_back) {
  begin();
  sn_handle kept = sn_heap_allocate(&heap, 40);
  void *swept = sn_resolve(&heap, sn_heap_allocate(&heap, 40));
  for (int i = 0; i < 1000; i++)
    sn_heap_allocate(&heap, 40);
  sn_heap_allocate(&heap, SN_GC_LARGEST_CELL);
  memset(sn_resolve(&heap, kept), 7, 40);
  sn_heap_release(&heap, kept, 40);
  CHECK(slabs() > 2);
  CHECK_EQ(sn_heap_collection_due(&heap, SINTER_COMPACTION_DEFAULT), SN_COLLECT_UNMARKED);
  sn_heap_mark(&heap, kept);
  sn_heap_collect(&heap);
  CHECK_EQ(sn_heap_collection_due(&heap, SINTER_COMPACTION_DEFAULT), SN_COLLECT_NOTHING);
  CHECK_EQ(slabs(), 1);
  CHECK_EQ(sn_heap_usage(&heap).held_bytes, SN_HEAP_SINK_BYTES + 40);
  CHECK_EQ(((char *)sn_resolve(&heap, kept))[39], 7);
  CHECK(sn_resolve(&heap, sn_heap_allocate(&heap, 36)) == swept);
  sn_heap_collect(&heap);
  CHECK_EQ(slabs(), 0);
  end();
}

TEST(nodes_of_every_size_are_aligned_and_survive_among_the_dead) {
  begin();
  sn_handle nodes[300] = {0};
  for (size_t round = 0; round < 6; round++) {
    for (size_t i = 0; i < SN_COUNT(nodes); i++) {
      size_t bytes = 4 * (i + 1);
      if (!nodes[i] || (i + round) % 3 == 0) {
        nodes[i] = sn_heap_allocate(&heap, bytes);
        memset(sn_resolve(&heap, nodes[i]), (int)i, bytes);
      }
      const uint8_t *node = sn_resolve(&heap, nodes[i]);
      CHECK(node[0] == (uint8_t)i && node[bytes - 1] == (uint8_t)i);
      CHECK_EQ((uintptr_t)node % SN_GC_CLASS_STEP, 0);
      sn_heap_mark(&heap, nodes[i]);
    }
    sn_heap_collect(&heap);
  }
  end();
}

#else

TEST(the_shipped_heap_stays_the_arena_whatever_strategy_is_linked) {
  CHECK_STR(sn_heap_strategy(), "arena");
}

#endif
