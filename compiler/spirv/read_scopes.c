// Makes sure that each definition dominates its uses.
//
// The walk follows the regions, so an id dominates all that is read until its arm ends. Then it is
// closed, which sends its later uses here. They are few: a phi's sources, and what leaves a loop or
// an arm whose sibling never comes back. The dominator tree judges them once all blocks exist;
// until then folding is safe, since it only ever looks back at older values.
//
// Tools that move code leave debug information behind. Drivers ignore it, so a debug instruction
// that names a value out of its reach is dropped, and the module is not refused.
#include "compiler/analysis/dominance.h"
#include "compiler/spirv/reader_internal.h"

void sn_close_ids(struct sn_reader *r, uint32_t kept) {
  for (uint32_t i = kept; i < r->open_ids.count; i++) {
    struct sn_id *entry = &r->ids[r->open_ids.items[i]];
    entry->kind = entry->kind == SN_ID_VALUE ? SN_ID_CLOSED : SN_ID_DROPPED;
    entry->extra = sn_index(r->m, r->function);
  }
  r->open_ids.count = kept;
}

sn_ref sn_read_value_from(struct sn_reader *r, uint32_t id, sn_block block) {
  struct sn_module *m = r->m;
  const struct sn_id *entry = sn_id_entry(r, id);
  if (entry->kind != SN_ID_VALUE &&
      (entry->kind != SN_ID_CLOSED || entry->extra != sn_index(m, r->function)))
    sn_malformed(r, "id %u is not defined as a value before this use", id);
  sn_block home = sn_block_of(m, entry->value);
  if (home != block && sn_block_role(m, home) != SN_ROLE_LIST)
    sn_push(r->env, &r->far_uses,
            (struct sn_far_use){home, block, id, r->at - r->words, SN_NO_VALUE});
  return (sn_ref){entry->value, entry->swizzle};
}

void sn_check_far_uses(struct sn_reader *r) {
  if (!r->far_uses.count)
    return;
  struct sn_module *m = r->m;
  struct sn_dominance *table = sn_scratch_zeroed(r->env, struct sn_dominance, m->num_blocks);
  sn_compute_dominance(m, table);
  for (uint32_t i = 0; i < r->far_uses.count; i++) {
    const struct sn_far_use *use = &r->far_uses.items[i];
    const struct sn_dominance *above = &table[sn_block_index(m, use->home)];
    if (table[sn_block_index(m, use->block)].enter - above->enter < above->size)
      continue;
    if (!use->debug_user || sn_is_used(m, use->debug_user)) {
      r->at = r->words + use->offset;
      sn_malformed(r, "id %u is not defined on every path to this use", use->id);
    }
    if (sn_op(m, use->debug_user) != SN_OP_DELETED)
      sn_delete(m, use->debug_user);
  }
}
