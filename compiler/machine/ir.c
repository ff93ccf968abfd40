// Storage, rewriting and the links between blocks.
#include "compiler/machine/ir.h"

enum { LEAST_CAPACITY = 32, ALIGNMENT = 8 };

void sn_machine_init(struct sn_machine *p, struct sn_env *env, struct sn_heap *heap,
                     const struct sn_machine_target *target) {
  *p = (struct sn_machine){.env = env, .heap = heap, .target = target};
  sn_marray_push(p, &p->temps, (struct sn_temp_info){0});
}

// The old array stays readable until the pass ends, as any released node does.
void *sn_marray_grow(struct sn_machine *p, void *items, uint32_t count,
                     struct sn_marray_storage *storage, size_t needed, size_t item_bytes) {
  size_t capacity = SN_MAX(SN_MAX(needed, 2 * (size_t)storage->capacity), LEAST_CAPACITY);
  capacity = (capacity + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (capacity >= SN_NO_INDEX / item_bytes)
    sn_fail(p->env, SINTER_ERROR_LIMIT, "the machine program is larger than 2 GiB");
  sn_handle node = sn_heap_allocate(p->heap, capacity * item_bytes);
  void *grown = sn_resolve(p->heap, node);
  if (storage->node) {
    memcpy(grown, items, count * item_bytes);
    sn_heap_release(p->heap, storage->node, storage->capacity * item_bytes);
  }
  *storage = (struct sn_marray_storage){capacity, storage->taken + capacity, node};
  return grown;
}

static void add_operands(struct sn_machine *p, const struct sn_operand *operands, uint32_t count) {
  struct sn_operand *out = p->operands.items + p->operands.count;
  for (uint32_t i = 0; i < count; i++)
    out[i] = operands ? operands[i] : sn_make_operand(SN_OPERAND_UNDEFINED, 0, false);
  p->operands.count += count;
}

struct sn_minstr *sn_append(struct sn_machine *p, uint32_t op, const struct sn_operand *dsts,
                            uint32_t num_dsts, const struct sn_operand *srcs, uint32_t num_srcs) {
  if (SN_UNLIKELY((num_dsts | num_srcs) > UINT16_MAX))
    sn_fail(p->env, SINTER_ERROR_LIMIT, "an instruction has more than %d operands", UINT16_MAX);
  sn_marray_reserve(p, &p->operands, num_dsts + num_srcs + 1);
  sn_marray_push(
      p, &p->instrs,
      (struct sn_minstr){
          .op = op, .num_dsts = num_dsts, .num_srcs = num_srcs, .operands = p->operands.count});
  add_operands(p, dsts, num_dsts);
  add_operands(p, srcs, num_srcs);
  return &p->instrs.items[p->instrs.count - 1];
}

// ---- Rewriting ----

void sn_rewrite_begin(struct sn_machine *p) {
  __typeof__(p->instrs) filled = p->instrs;
  p->instrs.items = p->old.items;
  p->instrs.storage = p->old.storage;
  p->instrs.count = 0;
  p->old.items = filled.items;
  p->old.storage = filled.storage;
  p->old.count = filled.count;
  sn_marray_reserve(p, &p->instrs, filled.count);
}

struct sn_minstrs sn_rewrite_block(struct sn_machine *p, uint32_t block) {
  struct sn_mblock *node = &p->blocks.items[block];
  struct sn_minstrs old = {p->old.items + node->first, node->end - node->first};
  if (block)
    node[-1].end = p->instrs.count;
  node->first = p->instrs.count;
  return old;
}

void sn_rewrite_end(struct sn_machine *p) {
  p->blocks.items[p->blocks.count - 1].end = p->instrs.count;
}

void sn_drop_deleted(struct sn_machine *p) {
  sn_rewrite_begin(p);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    for (uint32_t i = 0; i < old.count; i++)
      sn_keep(p, &old.items[i]);
  }
  sn_rewrite_end(p);
}

// ---- Blocks ----

static void count_predecessors(struct sn_machine *p) {
  struct sn_mblock *blocks = p->blocks.items;
  for (uint32_t block = 0; block < p->blocks.count; block++)
    blocks[block].num_predecessors = 0;
  for (uint32_t block = 0; block < p->blocks.count; block++)
    for (uint32_t i = 0; i < 2 && blocks[block].successors[i] != SN_NO_INDEX; i++)
      blocks[blocks[block].successors[i]].num_predecessors++;
  uint32_t edges = 0;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    blocks[block].predecessors = edges;
    edges += blocks[block].num_predecessors;
    blocks[block].num_predecessors = 0;
    blocks[block].dominator = SN_NO_INDEX;
  }
  p->edges.count = 0;
  sn_marray_reserve(p, &p->edges, edges);
  p->edges.count = edges;
}

static uint32_t common_dominator(const struct sn_mblock *blocks, uint32_t a, uint32_t b) {
  while (a != b) {
    if (a > b)
      a = blocks[a].dominator;
    else
      b = blocks[b].dominator;
  }
  return a;
}

void sn_link_blocks(struct sn_machine *p) {
  count_predecessors(p);
  struct sn_mblock *blocks = p->blocks.items;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstr *last = &p->instrs.items[blocks[block].end - 1];
    for (uint32_t i = 0; i < 2 && blocks[block].successors[i] != SN_NO_INDEX; i++) {
      struct sn_mblock *to = &blocks[blocks[block].successors[i]];
      if (last->op == SN_MOP_JUMP)
        last->data = to->num_predecessors;
      p->edges.items[to->predecessors + to->num_predecessors++] = block;
    }
    // From the latest predecessor back, the common dominator only ever climbs.
    uint32_t dominator = SN_NO_INDEX;
    for (uint32_t slot = blocks[block].num_predecessors; slot-- > 0;) {
      uint32_t from = sn_mpredecessor(p, block, slot);
      if (from < block)
        dominator = dominator == SN_NO_INDEX ? from : common_dominator(blocks, dominator, from);
    }
    blocks[block].dominator = dominator;
  }
}
