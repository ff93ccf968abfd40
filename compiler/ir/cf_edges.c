// Edges, and the phi sources that go with them. Adding or removing one is O(1) for each phi.
#include "compiler/ir/cf_internal.h"

// SPIR-V's longest OpPhi.
enum { MAX_PREDS = (UINT16_MAX - 3) / 2 };

static sn_value create_holder(struct sn_module *m, sn_value phi, uint32_t capacity) {
  sn_value holder = sn_allocate_instr(m, SN_OP_PHI_SOURCES, SN_NO_VALUE, capacity, 0, 0);
  m->num_values--; // nothing is keyed by a holder
  m->made.holders++;
  sn_instr_node(m, holder)->index = 0;
  sn_instr_node(m, holder)->prev = phi;
  return holder;
}

sn_value sn_add_phi(struct sn_module *m, sn_block block, sn_value before, sn_type type) {
  uint32_t count = sn_num_preds(m, block);
  sn_value phi = sn_allocate_instr(m, SN_OP_PHI, type, 0, 0, 1);
  sn_value holder = create_holder(m, phi, SN_MAX(count, 2));
  *sn_tail(m, phi) = holder;
  for (uint32_t slot = 0; slot < count; slot++)
    sn_init_src(m, holder, slot, SN_NO_REF);
  sn_instr_node(m, phi)->num_srcs = count;
  sn_insert(m, phi, block, before);
  return phi;
}

static void add_phi_src(struct sn_module *m, sn_value phi) {
  uint32_t count = sn_num_srcs(m, phi);
  sn_value holder = *sn_tail(m, phi);
  if (count == sn_num_srcs(m, holder)) {
    sn_value grown = create_holder(m, phi, count * 2);
    for (uint32_t slot = 0; slot < count; slot++) {
      sn_unlink_use(m, sn_use_at(m, phi, slot));
      sn_init_src(m, grown, slot, sn_src(m, phi, slot));
    }
    sn_heap_release(&m->heap, holder, sn_instr_bytes(count, 0));
    holder = grown;
    *sn_tail(m, phi) = holder;
  }
  sn_init_src(m, holder, count, SN_NO_REF);
  sn_instr_node(m, phi)->num_srcs++;
}

static void grow_preds(struct sn_module *m, sn_block block) {
  struct sn_preds *preds = &sn_block_node(m, block)->preds;
  if (preds->count >= MAX_PREDS)
    sn_fail(m->env, SINTER_ERROR_LIMIT, "more than %d branches lead to one block", MAX_PREDS);
  uint32_t capacity = SN_MIN(preds->capacity * 2, MAX_PREDS);
  sn_handle array = sn_heap_allocate(&m->heap, sn_node_bytes(capacity * sizeof(sn_value)));
  memcpy(sn_resolve(&m->heap, array), sn_pred_array(m, block), preds->count * sizeof(sn_value));
  if (preds->capacity > 2)
    sn_heap_release(&m->heap, preds->items[0], sn_node_bytes(preds->capacity * sizeof(sn_value)));
  preds->items[0] = array;
  preds->capacity = capacity;
}

uint32_t sn_add_edge(struct sn_module *m, sn_block target, sn_value terminator) {
  struct sn_preds *preds = &sn_block_node(m, target)->preds;
  if (preds->count == preds->capacity)
    grow_preds(m, target);
  sn_pred_array(m, target)[preds->count] = terminator;
  sn_for_phis (m, phi, target)
    add_phi_src(m, phi);
  return preds->count++;
}

void sn_remove_edge(struct sn_module *m, sn_block target, uint32_t slot) {
  uint32_t last = --sn_block_node(m, target)->preds.count;
  if (slot != last) {
    sn_value moved = sn_pred(m, target, last);
    sn_pred_array(m, target)[slot] = moved;
    *sn_tail(m, moved) = slot;
  }
  sn_for_phis (m, phi, target) {
    sn_set_src(m, phi, slot, sn_src(m, phi, last));
    sn_unlink_use(m, sn_use_at(m, phi, last));
    sn_instr_node(m, phi)->num_srcs = last;
  }
}

sn_value sn_add_jump(struct sn_module *m, sn_block block, sn_opcode op, sn_region region) {
  sn_value jump = sn_allocate_instr(m, op, SN_NO_VALUE, 1, 0, 1);
  sn_init_src(m, jump, 0, sn_whole(region));
  sn_insert(m, jump, block, SN_NO_VALUE);
  uint32_t slot = sn_add_edge(m, sn_jump_target(m, jump), jump);
  *sn_tail(m, jump) = slot;
  return jump;
}

void sn_delete_jump(struct sn_module *m, sn_value jump) {
  sn_remove_edge(m, sn_jump_target(m, jump), sn_jump_slot(m, jump));
  sn_delete(m, jump);
}
