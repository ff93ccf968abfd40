#include "compiler/v3d/select_phis.h"

#include "compiler/analysis/divergence.h"
#include "compiler/machine/select/descriptors.h"
#include "compiler/machine/select/memory.h"
#include "compiler/v3d/flow.h"

static uint32_t num_parts(const struct sn_v3d_selector *s, sn_value phi) {
  const struct sn_module *m = s->m;
  if (sn_is_pointer(m, phi) && sn_class_of(m, phi) == SN_StorageClassPhysicalStorageBuffer)
    return 1;
  if (sn_has_slots(m, phi))
    sn_v3d_refuse(s, "V3D 4.2 cannot keep descriptors in variables");
  if (sn_is_pointer(m, phi))
    sn_v3d_refuse_variable_pointer(s);
  if (!sn_components(m, phi))
    sn_v3d_refuse(s, "the v3d back end cannot hold this phi in registers");
  return sn_components(m, phi);
}

static struct sn_operand source_of(struct sn_v3d_selector *s, sn_value phi, uint32_t slot,
                                   uint32_t part) {
  return sn_v3d_get(s, sn_src(s->m, phi, slot), part);
}

static bool gathers(const struct sn_module *m, sn_block block) {
  for (uint32_t slot = 0; sn_num_preds(m, block) > 1 && slot < sn_num_preds(m, block); slot++)
    if (sn_is_divergent(m, sn_pred(m, block, slot)))
      return true;
  return false;
}

sn_temp sn_v3d_prepare_phis(struct sn_v3d_selector *s, sn_block block) {
  if (sn_op(s->m, sn_first_instr(s->m, block)) != SN_OP_PHI || !gathers(s->m, block))
    return 0;
  sn_temp first = s->p->temps.count;
  sn_for_phis (s->m, phi, block) {
    for (uint32_t part = 0; part < num_parts(s, phi); part++)
      sn_v3d_new_variable(s, s->p->blocks.count - 1, sn_v3d_undefined());
  }
  return first;
}

void sn_v3d_gather(struct sn_v3d_selector *s, sn_value jump, sn_temp gathered,
                   struct sn_v3d_condition lanes) {
  sn_for_phis (s->m, phi, sn_jump_target(s->m, jump)) {
    for (uint32_t part = 0; part < num_parts(s, phi); part++, gathered++) {
      struct sn_operand value = source_of(s, phi, sn_jump_slot(s->m, jump), part);
      if (value.kind != SN_OPERAND_UNDEFINED)
        sn_v3d_write_variable(s, sn_temp_operand(s->p, gathered), lanes, value);
    }
  }
}

// An edge that is no jump of the function carries no active lane, and so no value.
static struct sn_operand machine_phi(struct sn_v3d_selector *s, const struct sn_v3d_edge *edges,
                                     sn_v3d_join join, sn_value phi, uint32_t part) {
  uint32_t count = join ? 0 : 2;
  for (uint32_t edge = join; edge; edge = edges[edge].previous)
    count++;
  struct sn_operand result = sn_new_temp(s->p, false, 1);
  struct sn_operand *srcs = sn_srcs(s->p, sn_append(s->p, SN_MOP_PHI, &result, 1, NULL, count));
  if (!join)
    srcs[0] = source_of(s, phi, 0, part);
  for (; join; join = edges[join].previous) {
    sn_value jump = edges[join].jump;
    srcs[--count] = jump ? source_of(s, phi, sn_jump_slot(s->m, jump), part) : sn_v3d_undefined();
  }
  return result;
}

void sn_v3d_select_phis(struct sn_v3d_selector *s, const struct sn_v3d_layout *l, sn_block block,
                        sn_v3d_join join, sn_temp gathered) {
  sn_for_phis (s->m, phi, block) {
    for (uint32_t part = 0; part < num_parts(s, phi); part++) {
      if (sn_num_srcs(s->m, phi) == 1)
        sn_v3d_define(s, phi, part, source_of(s, phi, 0, part));
      else if (gathered)
        sn_v3d_define(s, phi, part, sn_v3d_read_variable(s, sn_temp_operand(s->p, gathered++)));
      else
        sn_v3d_define(s, phi, part, machine_phi(s, l->edges.items, join, phi, part));
    }
  }
}

void sn_v3d_close_loop_phis(struct sn_v3d_selector *s, sn_block block, uint32_t machine_block) {
  const struct sn_minstr *instr = &s->p->instrs.items[s->p->blocks.items[machine_block].first];
  sn_for_phis (s->m, phi, block) {
    for (uint32_t part = 0; part < num_parts(s, phi); part++)
      sn_srcs(s->p, instr++)[1] = source_of(s, phi, 1, part);
  }
}
