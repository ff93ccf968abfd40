// Every live node has one owner, so the marking follows ownership alone and needs no stack.
#include "compiler/ir/collect.h"

#include "compiler/ir/notes.h"
#include "compiler/ir/walk.h"

static void mark_instr(struct sn_module *m, sn_value v) {
  sn_heap_mark(&m->heap, v);
  if (sn_op(m, v) == SN_OP_PHI)
    sn_heap_mark(&m->heap, *sn_tail(m, v));
  sn_for_notes (m, note, v)
    sn_heap_mark(&m->heap, note);
}

void sn_mark_module(struct sn_module *m) {
  struct sn_heap *heap = &m->heap;
  sn_for_module_blocks (m, block) {
    const struct sn_block *node = sn_block_node(m, block);
    sn_heap_mark(heap, block);
    sn_heap_mark(heap, node->label);
    if (node->preds.capacity > 2)
      sn_heap_mark(heap, node->preds.items[0]);
    sn_for_instrs (m, v, block)
      mark_instr(m, v);
  }
  sn_heap_mark(heap, m->notes.node);
  sn_heap_mark(heap, m->locations.node);
  sn_heap_mark(heap, m->intern_slots.node);
  for (size_t i = 0; i < SN_ANALYSIS_COUNT; i++)
    sn_heap_mark(heap, m->analyses[i].node);
}
