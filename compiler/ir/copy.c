// One walk copies each node as it is, handles and all, and records it under its old index. A sweep
// in index order then renumbers the copies and translates their handles. Sources are translated
// from the side of their value, along its old use list, which keeps that list's order.
#include "compiler/ir/copy.h"

#include "compiler/ir/intern.h"
#include "compiler/ir/notes.h"
#include "compiler/ir/walk.h"

// On the heaps of a few MiB that large shaders reach, the copy costs more than later passes gain.
enum { COMPACTION_FLOOR_BYTES = 16 << 20 };

struct copier {
  struct sn_module *to;
  const struct sn_module *from;
  sn_value *values; // the copies, by old index
  sn_block *blocks;
  uint32_t num_values; // copied so far
};

static sn_value new_value(const struct copier *c, sn_value old) {
  return c->values[sn_index(c->from, old)];
}

static sn_block new_block(const struct copier *c, sn_block old) {
  return c->blocks[sn_block_index(c->from, old)];
}

static sn_use new_use(const struct copier *c, sn_use old) {
  return sn_use_at(c->to, new_value(c, sn_user(c->from, old)), sn_use_slot(c->from, old));
}

// `live_srcs` of the node's `num_srcs` are in use.
static SN_ALWAYS_INLINE sn_value copy_node(struct copier *c, sn_value old, uint32_t num_srcs,
                                           uint32_t live_srcs, uint32_t num_literals,
                                           uint32_t tail_words) {
  size_t bytes = sn_instr_bytes(num_srcs, num_literals + tail_words);
  sn_value v = sn_allocate_node(c->to, num_srcs, num_literals, tail_words);
  struct sn_instr *instr = memcpy(sn_instr_node(c->to, v), sn_instr_node(c->from, old), bytes);
  for (uint32_t slot = 0; slot < live_srcs; slot++) {
    if (SN_UNLIKELY(!instr->srcs[slot].value))
      sn_init_src(c->to, v, slot, SN_NO_REF);
  }
  return v;
}

static sn_value copy_instr(struct copier *c, sn_value old) {
  const struct sn_instr *instr = sn_instr_node(c->from, old);
  uint32_t inline_srcs = instr->op == SN_OP_PHI ? 0 : instr->num_srcs;
  sn_value v =
      copy_node(c, old, inline_srcs, inline_srcs, instr->num_literals, sn_tail_words(instr->op));
  c->values[instr->index] = v;
  c->num_values++;
  if (instr->op == SN_OP_PHI) {
    // The capacity is kept, since a phi that outgrows it reorders the use lists of its sources.
    sn_value old_holder = *sn_tail(c->from, old);
    sn_value holder =
        copy_node(c, old_holder, sn_num_srcs(c->from, old_holder), instr->num_srcs, 0, 0);
    c->to->made.holders++;
    sn_instr_node(c->to, holder)->prev = v;
    *sn_tail(c->to, v) = holder;
  }
  return v;
}

static void copy_instrs(struct copier *c, sn_block old, sn_block block) {
  sn_for_instrs (c->from, old_value, old) {
    sn_insert(c->to, copy_instr(c, old_value), block, SN_NO_VALUE);
    sn_for_notes (c->from, note, old_value)
      copy_instr(c, note);
  }
}

static sn_block copy_block(struct copier *c, sn_block old) {
  sn_block block = sn_heap_allocate(&c->to->heap, sn_node_bytes(sizeof(struct sn_block)));
  struct sn_block *node = sn_block_node(c->to, block);
  SN_HEAT_MARK(c->to, node, SN_HEAT_BLOCK, sizeof *node, 1);
  *node = *sn_block_node(c->from, old);
  node->first = SN_NO_VALUE;
  node->last = SN_NO_VALUE;
  if (node->preds.capacity > 2) {
    size_t bytes = node->preds.capacity * sizeof(sn_value);
    node->preds.items[0] = sn_heap_allocate(&c->to->heap, sn_node_bytes(bytes));
    memcpy(sn_pred_array(c->to, block), sn_pred_array(c->from, old), bytes);
  }
  if (node->label)
    copy_instr(c, node->label);
  return block;
}

// Notes are in no list, so their chain is translated from its owner.
static void translate_notes(struct copier *c, sn_value v, uint32_t old_index) {
  sn_value first = new_value(c, sn_table_words(c->from, c->from->notes)[old_index]);
  sn_table_reserve(c->to, &c->to->notes, c->num_values);
  sn_table_words(c->to, c->to->notes)[sn_index(c->to, v)] = first;
  for (sn_value note = first; note; note = sn_next(c->to, note))
    sn_instr_node(c->to, note)->next = new_value(c, sn_next(c->to, note));
  sn_instr_node(c->to, first)->prev = new_value(c, sn_prev(c->to, first));
}

static void translate_uses(struct copier *c, sn_value v) {
  sn_use *link = &sn_instr_node(c->to, v)->first_use;
  sn_use prev = SN_NO_USE;
  for (sn_use old = *link; old; old = *link) {
    sn_use use = new_use(c, old);
    struct sn_src *src = sn_src_node(c->to, use);
    src->value = v;
    src->prev_use = prev;
    *link = use;
    link = &src->next_use;
    prev = use;
  }
}

static void translate_value(struct copier *c, sn_value v) {
  struct sn_instr *instr = sn_instr_node(c->to, v);
  uint32_t old_index = instr->index;
  instr->index = c->to->num_values++;
  instr->type = new_value(c, instr->type);
  translate_uses(c, v);
  if (instr->op == SN_OP_FUNCTION || sn_op_is(instr->op, SN_OPENS_REGION)) {
    struct sn_region *region = sn_region_node(c->to, v);
    *region = (struct sn_region){new_block(c, region->merge), new_block(c, region->second)};
  }
  if (instr->flags & (SN_NAMED | SN_DECORATED))
    translate_notes(c, v, old_index);
  if (old_index < c->from->locations.capacity) {
    sn_table_reserve(c->to, &c->to->locations, c->num_values);
    sn_table_words(c->to, c->to->locations)[instr->index] =
        new_value(c, sn_table_words(c->from, c->from->locations)[old_index]);
  }
}

static void translate_block(struct copier *c, sn_block block) {
  struct sn_block *node = sn_block_node(c->to, block);
  node->index = c->to->num_blocks++;
  node->prev = new_block(c, node->prev);
  node->next = new_block(c, node->next);
  node->region = new_value(c, node->region);
  node->label = new_value(c, node->label);
  sn_value *preds = sn_pred_array(c->to, block);
  for (uint32_t slot = 0; slot < node->preds.count; slot++)
    preds[slot] = new_value(c, preds[slot]);
}

void sn_copy_module(struct sn_module *to, const struct sn_module *from) {
  sn_module_reset(to);
  to->spirv_version = from->spirv_version;
  struct copier c = {.to = to,
                     .from = from,
                     .values = sn_scratch_zeroed(to->env, sn_value, from->num_values),
                     .blocks = sn_scratch_zeroed(to->env, sn_block, from->num_blocks),
                     .num_values = 1};
  // The reset has made the module's own lists, which have the lowest indices.
  uint32_t first_function_block = to->num_blocks;
  c.blocks[sn_block_index(from, from->preamble)] = to->preamble;
  c.blocks[sn_block_index(from, from->globals)] = to->globals;
  c.blocks[sn_block_index(from, from->interned)] = to->interned;
  c.blocks[sn_block_index(from, from->functions)] = to->functions;
  sn_for_module_blocks (from, old) {
    sn_block *block = &c.blocks[sn_block_index(from, old)];
    if (!*block)
      *block = copy_block(&c, old);
    copy_instrs(&c, old, *block);
  }
  for (uint32_t index = 1; index < from->num_values; index++) {
    if (c.values[index])
      translate_value(&c, c.values[index]);
  }
  for (uint32_t index = first_function_block; index < from->num_blocks; index++) {
    if (c.blocks[index])
      translate_block(&c, c.blocks[index]);
  }
  sn_rehash_interned(to);
}

void sn_compact(struct sn_module *m, struct sn_module *spare) {
  sn_copy_module(spare, m);
  sn_module_swap(m, spare);
}

bool sn_is_mostly_dead(const struct sn_module *m) {
  return m->heap.dead_bytes > sn_heap_usage(&m->heap).held_bytes / 2;
}

bool sn_worth_compacting(const struct sn_module *m) {
  return sn_heap_usage(&m->heap).held_bytes >= COMPACTION_FLOOR_BYTES && sn_is_mostly_dead(m);
}
