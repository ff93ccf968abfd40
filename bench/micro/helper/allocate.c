// A node's whole life under the heap that this program is linked with: it is allocated, written,
// read, released and collected, and at last the heap is reset as for the next compile. The order
// is that of the releases. Nodes have one, two or three sources, and none is marked as live.
#include <malloc.h>
#include <string.h>

#include "bench/micro/helper/benchmark.h"
#include "bench/micro/helper/proof.h"

struct nodes {
  sn_value *handles;
  const uint32_t *order;
};

static void allocate_all(struct bed *bed) {
  struct sn_module *m = &bed->module;
  sn_value *handles = ((struct nodes *)bed->state)->handles;
  static const uint8_t sources[4] = {2, 1, 2, 3};
  for (uint32_t i = 0, count = bed->instructions; i < count; i++) {
    uint32_t num_srcs = sources[i % 4];
    handles[i] = sn_heap_allocate_parts(&m->heap, sn_instr_bytes(num_srcs, 0),
                                        sizeof(struct sn_instr), sizeof(struct sn_src), num_srcs);
    *sn_instr_node(m, handles[i]) = (struct sn_instr){.index = i + 1, .num_srcs = num_srcs};
  }
}

// Returns the sum of their indices, which nodes that overlapped would not give.
static uint64_t release_all(struct bed *bed) {
  struct sn_module *m = &bed->module;
  struct nodes nodes = *(struct nodes *)bed->state;
  uint64_t sum = 0;
  for (uint32_t i = 0, count = bed->instructions; i < count; i++) {
    sn_value node = nodes.handles[nodes.order[i]];
    const struct sn_instr *instr = sn_instr_node(m, node);
    sum += instr->index;
    sn_heap_release(&m->heap, node, sn_instr_bytes(instr->num_srcs, 0));
  }
  sn_heap_collect(&m->heap);
  return sum;
}

static uint64_t live_and_die(struct bed *bed) {
  allocate_all(bed);
  uint64_t sum = release_all(bed);
  sn_heap_reset(&bed->module.heap);
  return sum;
}

static size_t weigh_block(void *user, void *block, size_t bytes) {
  (void)user;
  (void)bytes;
  return malloc_usable_size(block);
}

static size_t weigh(const struct sn_heap *heap) {
  sinter_heap_weight weight = {0};
  sn_heap_weigh(heap, weigh_block, NULL, &weight);
  return weight.held_bytes + weight.table_bytes;
}

// An arena must not show in malloc's account. Any other heap must, and must give all back when it
// is collected. glibc counts its small thread cache as in use, so the line is drawn at half.
static void prove_allocator(struct bed *bed) {
  int64_t before = 0, during = 0, after = 0;
  sn_heap_reset(&bed->module.heap);
  bool has_account = proof_malloc_bytes(&before);
  uint64_t allocated = sn_heap_usage(&bed->module.heap).allocated_bytes;
  allocate_all(bed);
  int64_t half = (int64_t)(sn_heap_usage(&bed->module.heap).allocated_bytes - allocated) / 2;
  bed->working_set_bytes = weigh(&bed->module.heap) + bed->storage.top;
  proof_malloc_bytes(&during);
  size_t glibc_pages_bytes = mallinfo2().arena;
  release_all(bed);
  proof_malloc_bytes(&after);
  sn_heap_reset(&bed->module.heap);
  REQUIRE(bed, mallinfo2().arena >= glibc_pages_bytes);
  if (!has_account)
    return;
  bool is_arena = !strcmp(sn_heap_strategy(), "arena") || !strcmp(sn_heap_strategy(), "control");
  REQUIRE(bed, is_arena ? during == before : during - before > half);
  REQUIRE(bed, after - before < half);
  bed->counter = (struct shim_figure){"malloc_bytes", (double)(during - before)};
}

// An arena keeps its pages when it is reset. glibc would return them whenever a step frees 128 KiB
// of slabs, and the next step would time the kernel's page faults.
static void set_up(struct bed *bed) {
  mallopt(M_TRIM_THRESHOLD, -1);
  struct nodes *nodes = BED_ARRAY(bed, struct nodes, 1);
  nodes->handles = BED_ARRAY(bed, sn_value, bed->instructions);
  nodes->order = bed_order(bed, bed->instructions);
  bed->state = nodes;
  bed->items = bed->instructions;
  bed->expected = bed->items * (bed->items + 1) / 2;
  prove_allocator(bed);
}

const struct benchmark allocate_benchmarks[] = {
    {"allocate", VARIANT_OF_ALLOCATOR, "node", .set_up = set_up, .step = live_and_die}, {0}};
