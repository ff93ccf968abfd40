// Storage, rewriting and the links between blocks.
#include "compiler/machine/ir.h"

enum { LEAST_CAPACITY = 32, ALIGNMENT = 8, MOST_WASTE = 4 };

void sn_machine_init(struct sn_machine *p, struct sn_env *env, struct sn_heap *heap,
                     const struct sn_machine_target *target) {
  *p = (struct sn_machine){.env = env, .heap = heap, .target = target};
  sn_marray_push(p, &p->temps, (struct sn_temp_info){0});
}

void sn_machine_end_pass(struct sn_machine *p) {
  for (uint32_t i = 0; i < SN_MOST_OUTGROWN; i++)
    p->outgrown[i].is_free = true;
}

// The smallest free node that is large enough, unless most of it would be wasted; else a new one.
static struct sn_outgrown take_node(struct sn_machine *p, size_t least, size_t wanted) {
  struct sn_outgrown *best = NULL;
  for (struct sn_outgrown *it = p->outgrown; it < p->outgrown + SN_MOST_OUTGROWN; it++)
    if (it->bytes >= least && it->is_free && it->bytes <= MOST_WASTE * wanted &&
        (!best || it->bytes < best->bytes))
      best = it;
  if (!best)
    return (struct sn_outgrown){sn_heap_allocate(p->heap, wanted), (uint32_t)wanted, false};
  struct sn_outgrown taken = *best;
  best->bytes = 0;
  return taken;
}

// Keeps the largest nodes, and gives the others back to the heap.
static void retire_node(struct sn_machine *p, struct sn_outgrown node) {
  struct sn_outgrown *smallest = &node;
  for (uint32_t i = 0; i < SN_MOST_OUTGROWN && smallest->bytes; i++)
    if (p->outgrown[i].bytes < smallest->bytes)
      smallest = &p->outgrown[i];
  if (smallest->bytes)
    sn_heap_release(p->heap, smallest->node, smallest->bytes);
  *smallest = node;
}

// An array doubles, or grows by at least half if that lets it use an outgrown node.
void *sn_marray_grow(struct sn_machine *p, void *items, uint32_t count,
                     struct sn_marray_storage *storage, size_t needed, size_t item_bytes) {
  size_t capacity = SN_MAX(SN_MAX(needed, 2 * (size_t)storage->capacity), LEAST_CAPACITY);
  capacity = (capacity + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (capacity >= SN_NO_INDEX / item_bytes)
    sn_fail(p->env, SINTER_ERROR_LIMIT, "the machine program is larger than 2 GiB");
  size_t least = SN_MAX(needed, capacity - capacity / 4);
  struct sn_outgrown taken = take_node(p, least * item_bytes, capacity * item_bytes);
  void *grown = sn_resolve(p->heap, taken.node);
  if (storage->node) {
    memcpy(grown, items, count * item_bytes);
    retire_node(p, (struct sn_outgrown){storage->node, storage->bytes, false});
  }
  capacity = taken.bytes / item_bytes;
  size_t sum = taken.is_free ? SN_MAX(storage->taken, capacity) : storage->taken + capacity;
  *storage = (struct sn_marray_storage){capacity, sum, taken.node, taken.bytes};
  return grown;
}

static SN_ALWAYS_INLINE void add_operands(struct sn_machine *p, const struct sn_operand *operands,
                                          uint32_t count) {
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
  // Most rewrites add a little, which should not double an array that has only just been made.
  if (filled.count > p->instrs.storage.capacity)
    sn_marray_reserve(p, &p->instrs, filled.count + filled.count / 4);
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
  struct sn_minstr *instrs = p->instrs.items;
  uint32_t kept = 0;
  for (struct sn_mblock *block = p->blocks.items; block < p->blocks.items + p->blocks.count;
       block++) {
    struct sn_mblock old = *block;
    block->first = kept;
    for (uint32_t at = old.first; at < old.end; at++)
      if (instrs[at].op != SN_MOP_DELETED)
        instrs[kept++] = instrs[at];
    block->end = kept;
  }
  p->instrs.count = kept;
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

// A block's place in the dominator tree. The lengths of the leaps form a skew-binary number, so any
// ancestor is reached in log n steps; and they depend on the depth alone.
struct ancestry {
  uint32_t depth;
  uint32_t parent;
  uint32_t leap; // an ancestor; the root's is itself
};

static struct ancestry ancestry_below(const struct ancestry *tree, uint32_t parent) {
  struct ancestry near = tree[parent];
  struct ancestry far = tree[near.leap];
  bool joins = near.depth - far.depth == far.depth - tree[far.leap].depth;
  return (struct ancestry){near.depth + 1, parent, joins ? far.leap : parent};
}

static uint32_t climb_to(const struct ancestry *tree, uint32_t block, uint32_t depth) {
  while (tree[block].depth > depth)
    block = tree[tree[block].leap].depth >= depth ? tree[block].leap : tree[block].parent;
  return block;
}

static uint32_t common_dominator(const struct ancestry *tree, uint32_t a, uint32_t b) {
  a = climb_to(tree, a, tree[b].depth);
  b = climb_to(tree, b, tree[a].depth);
  while (a != b) {
    bool leaps = tree[a].leap != tree[b].leap;
    a = leaps ? tree[a].leap : tree[a].parent;
    b = leaps ? tree[b].leap : tree[b].parent;
  }
  return a;
}

void sn_link_blocks(struct sn_machine *p) {
  count_predecessors(p);
  struct sn_mblock *blocks = p->blocks.items;
  struct ancestry *tree = sn_scratch(p->env, struct ancestry, p->blocks.count);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_minstr *last = &p->instrs.items[blocks[block].end - 1];
    for (uint32_t i = 0; i < 2 && blocks[block].successors[i] != SN_NO_INDEX; i++) {
      struct sn_mblock *to = &blocks[blocks[block].successors[i]];
      if (last->op == SN_MOP_JUMP)
        last->data = to->num_predecessors;
      p->edges.items[to->predecessors + to->num_predecessors++] = block;
    }
    uint32_t dominator = SN_NO_INDEX;
    for (uint32_t slot = blocks[block].num_predecessors; slot-- > 0;) {
      uint32_t from = sn_mpredecessor(p, block, slot);
      if (from < block)
        dominator = dominator == SN_NO_INDEX ? from : common_dominator(tree, dominator, from);
    }
    blocks[block].dominator = dominator;
    // A block that nothing leads to hangs from the root, so that there is only one tree.
    tree[block] = !block ? (struct ancestry){0}
                         : ancestry_below(tree, dominator == SN_NO_INDEX ? 0 : dominator);
  }
}
