// Ends a shader that runs on into a control or geometry shader. The sources of its SN_MOP_END are
// the header and the values beside it, which that shader expects from r0.x on. They arrived there,
// so the copy is empty unless pressure has moved them. Runs between assignment and the lowering of
// copies, in constant time.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"

enum { MOST_VALUES = 3, ALL_MEMORY = SN_GLOBAL | SN_SHARED | SN_PRIVATE | SN_LANES };

static void append_in_order(struct sn_machine *p, uint32_t op, const struct sn_operand *srcs,
                            uint32_t count) {
  struct sn_minstr *instr = sn_append(p, op, NULL, 0, srcs, count);
  instr->reads = instr->writes = ALL_MEMORY;
}

bool sn_a6xx_chain_stages(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  if (!sn_a6xx_chains(&a->program))
    return false;
  struct sn_minstr end = p->instrs.items[--p->instrs.count];
  struct sn_operand from[MOST_VALUES] = {0};
  struct sn_operand to[MOST_VALUES] = {0};
  for (uint32_t i = 0; i < end.num_srcs; i++) {
    from[i] = sn_srcs(p, &end)[i];
    to[i] = sn_new_temp(p, false, 1);
    to[i].reg = 2 * i;
  }
  sn_append(p, SN_MOP_COPY, to, end.num_srcs, from, end.num_srcs);
  append_in_order(p, SN_A6XX_CHMASK, to, end.num_srcs);
  append_in_order(p, SN_A6XX_CHSH, NULL, 0);
  p->blocks.items[p->blocks.count - 1].end = p->instrs.count;
  return true;
}
