#include "compiler/v3d/select_blocks.h"

uint32_t sn_v3d_start_block(struct sn_v3d_layout *l) {
  sn_marray_push(l->p, &l->p->blocks,
                 (struct sn_mblock){.first = l->p->instrs.count,
                                    .successors = {SN_NO_INDEX, SN_NO_INDEX},
                                    .loop_depth = SN_MIN(l->loop_depth, UINT16_MAX)});
  l->is_open = true;
  return sn_v3d_last_block(l);
}

uint32_t sn_v3d_close_block(struct sn_v3d_layout *l) {
  l->p->blocks.items[sn_v3d_last_block(l)].end = l->p->instrs.count;
  l->is_open = false;
  return sn_v3d_last_block(l);
}

void sn_v3d_jump_to(struct sn_v3d_layout *l, uint32_t block) {
  sn_append(l->p, SN_MOP_JUMP, NULL, 0, NULL, 0);
  uint32_t from = sn_v3d_close_block(l);
  l->p->blocks.items[from].successors[0] = block;
  if (block <= from)
    l->p->blocks.items[block].loop_end = from + 1;
}

void sn_v3d_jump_ahead(struct sn_v3d_layout *l, sn_v3d_join *join, sn_value jump) {
  sn_v3d_jump_to(l, SN_NO_INDEX);
  if (!l->edges.count)
    sn_push(l->p->env, &l->edges, (struct sn_v3d_edge){0});
  sn_push(l->p->env, &l->edges, (struct sn_v3d_edge){sn_v3d_last_block(l), *join, jump});
  *join = l->edges.count - 1;
}

void sn_v3d_start_join(struct sn_v3d_layout *l, sn_v3d_join join) {
  if (!join)
    return;
  const struct sn_v3d_edge *edges = l->edges.items;
  if (!edges[join].previous && edges[join].from == sn_v3d_last_block(l)) {
    l->p->instrs.count--;
    l->is_open = true;
    return;
  }
  for (uint32_t block = sn_v3d_start_block(l); join; join = edges[join].previous)
    l->p->blocks.items[edges[join].from].successors[0] = block;
}

uint32_t sn_v3d_branch(struct sn_v3d_selector *s, struct sn_v3d_layout *l,
                       struct sn_v3d_condition condition, enum sn_v3d_lanes lanes) {
  sn_v3d_append_if(s, condition, SN_MOP_BRANCH, NULL, 0, NULL, 0)->flags = lanes;
  return sn_v3d_close_block(l);
}

void sn_v3d_start_successor(struct sn_v3d_layout *l, uint32_t branch, uint32_t successor) {
  uint32_t block = sn_v3d_start_block(l);
  l->p->blocks.items[branch].successors[successor] = block;
}
