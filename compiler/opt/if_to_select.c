// An `if` whose arms are single blocks of a few instructions that may run anywhere is replaced by
// both arms and a select for each phi. A GPU runs both sides of a divergent branch anyway, and the
// branch itself costs several instructions. Flatten raises the limit, and DontFlatten forbids it.
// Constant time for each `if` that stays.
#include "compiler/opt/if_to_select.h"

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/speculation.h"
#include "compiler/opt/passes.h"

enum { FLATTEN = 1, DONT_FLATTEN = 2, MAX_COST = 8, MAX_HINTED_COST = 64 };

// These only rename what is there.
static bool is_free(const struct sn_module *m, sn_value v) {
  return sn_is(m, v, SN_DEREF) || sn_op(m, v) == SN_OP_VEC ||
         sn_op(m, v) == SN_OP_COMPOSITE_EXTRACT || sn_op(m, v) == SN_OP_OFFSET_POINTER;
}

static bool fits(struct sn_flattener *f, sn_block arm, sn_region branch, uint32_t *budget) {
  const struct sn_module *m = f->b.m;
  sn_value last = sn_last_instr(m, arm);
  if (sn_op(m, last) != SN_OP_BREAK || sn_jump_region(m, last) != branch)
    return false;
  uint32_t free_budget = 2 * *budget;
  for (sn_value v = sn_first_instr(m, arm); v != last; v = sn_next(m, v)) {
    bool is_operand = f->max_scalars && sn_op(m, v) == SN_OP_LOAD;
    uint32_t *left = is_operand || is_free(m, v) ? &free_budget : budget;
    if (!*left || !sn_can_speculate(m, &f->memory, v))
      return false;
    --*left;
  }
  return true;
}

static bool can_select(const struct sn_module *m, sn_value phi) {
  if (sn_flags(m, phi) & SN_DECORATED || sn_is_storage_only(m, sn_shape_of(m, phi)))
    return false;
  sn_opcode type = sn_op(m, sn_type_of(m, phi));
  return sn_components(m, phi) ||
         (m->spirv_version >= SN_SPIRV_VERSION(1, 4) && type == SN_OP_TYPE_MATRIX);
}

sn_block sn_if_to_select(struct sn_flattener *flattener, sn_region branch) {
  struct sn_builder *b = &flattener->b;
  struct sn_module *m = b->m;
  sn_block arms[] = {sn_first_arm(m, branch), sn_second_arm(m, branch)};
  sn_block merge = sn_merge_block(m, branch);
  uint32_t hint = sn_num_literals(m, branch) ? sn_literal(m, branch, 0) : 0;
  uint32_t usual = flattener->max_scalars ? flattener->max_scalars : MAX_COST;
  uint32_t budget = hint & FLATTEN ? MAX_HINTED_COST : hint & DONT_FLATTEN ? 0 : usual;
  if (!fits(flattener, arms[0], branch, &budget) || !fits(flattener, arms[1], branch, &budget))
    return SN_NO_BLOCK;
  sn_for_phis (m, phi, merge) {
    if (!can_select(m, phi))
      return SN_NO_BLOCK;
  }
  sn_cursor_before(b, branch);
  uint32_t slots[2];
  for (uint32_t i = 0; i < 2; i++) {
    slots[i] = sn_jump_slot(m, sn_last_instr(m, arms[i]));
    for (sn_value v; sn_next(m, v = sn_first_instr(m, arms[i]));) {
      sn_remove(m, v);
      sn_insert(m, v, b->block, branch);
    }
  }
  sn_for_phis (m, phi, merge) {
    sn_ref condition = sn_splat(m, sn_src(m, branch, 0), SN_MAX(sn_components(m, phi), 1));
    b->flags = sn_flags(m, phi) & (SN_RELAXED | SN_NON_UNIFORM);
    sn_replace_uses(m, phi,
                    sn_build3(b, SN_OP_SELECT, sn_type_of(m, phi), condition,
                              sn_src(m, phi, slots[0]), sn_src(m, phi, slots[1])));
  }
  return sn_delete_region(m, branch);
}

bool sn_flatten_all(struct sn_flattener *flattener) {
  const struct sn_module *m = flattener->b.m;
  bool changed = false;
  sn_for_functions (m, function) {
    for (sn_block block = sn_entry_block(m, function); block; block = sn_next_block(m, block)) {
      if (sn_block_role(m, block) != SN_ROLE_MERGE ||
          sn_op(m, sn_region_before(m, block)) != SN_OP_IF)
        continue;
      sn_block after = sn_if_to_select(flattener, sn_region_before(m, block));
      block = after ? after : block;
      changed |= after != SN_NO_BLOCK;
    }
  }
  return changed;
}

bool sn_pass_ifs_to_selects(struct sn_module *m) {
  return sn_flatten_all(&(struct sn_flattener){.b.m = m});
}
