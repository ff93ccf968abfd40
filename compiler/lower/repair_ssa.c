// Each value with a use that it no longer dominates becomes a variable of the phi builder. A
// pointer or an image can have no phi, and is computed again at the use instead. A
// storage-only number that came from memory travels as a 32-bit one.
#include "compiler/lower/repair_ssa.h"

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/dominance.h"
#include "compiler/ir/phi_builder.h"

struct repair {
  struct sn_module *m;
  struct sn_phi_builder phis;
  struct sn_words variable_of; // by value index: 1 + its variable
};

static uint32_t *variable_of(struct repair *r, sn_value v) {
  uint32_t index = sn_index(r->m, v);
  return sn_entry(r->m->env, &r->variable_of, index);
}

static bool must_be_recomputed(const struct sn_module *m, sn_value v) {
  // Only a descriptor is sure to be there still. A pointer from memory is a variable pointer, which
  // may have a phi.
  if (sn_op(m, v) == SN_OP_LOAD)
    return sn_storage_class(m, sn_type_of(m, sn_src_value(m, v, 0))) ==
           SN_StorageClassUniformConstant;
  if (sn_is_storage_only(m, sn_shape_of(m, v)))
    return !sn_is(m, v, SN_UNIQUE | SN_READS_POINTERS);
  return !sn_can_pass_through_phi(m, v) && !sn_is(m, v, SN_UNIQUE);
}

// Widens `v` where it is defined, and returns the conversion back, which stands before `user`.
static sn_value carry_widened(struct sn_module *m, sn_value v, sn_value user) {
  sn_shape shape = sn_shape_of(m, v);
  sn_opcode op = sn_shape_is_float(shape)               ? SN_OP_FCONVERT
                 : sn_shape_base(shape) == SN_BASE_UINT ? SN_OP_UCONVERT
                                                        : SN_OP_SCONVERT;
  sn_shape wider = SN_SHAPE(sn_shape_base(shape), 32, sn_shape_components(shape));
  struct sn_builder b = {.m = m};
  sn_cursor_before(&b, sn_next(m, v));
  sn_ref wide = sn_build1(&b, op, sn_shape_type(m, wider), sn_whole(v));
  sn_cursor_before(&b, user);
  return sn_build1(&b, op, sn_type_of(m, v), wide).value;
}

static sn_value recompute(struct sn_module *m, sn_value v, sn_value user) {
  struct sn_builder b = {.m = m};
  struct sn_expr expr = sn_expr_of(m, v, sn_scratch(m->env, sn_ref, sn_num_srcs(m, v)));
  sn_cursor_before(&b, user);
  return sn_emit(&b, &expr);
}

// Returns the copy that it put before `user`, whose own sources may need repair; or none.
static sn_value find_broken_source(struct repair *r, sn_value user) {
  struct sn_module *m = r->m;
  bool is_phi = sn_op(m, user) == SN_OP_PHI;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, user); slot++) {
    sn_ref src = sn_src(m, user, slot);
    sn_block block = is_phi ? sn_pred_block(m, sn_block_of(m, user), slot) : sn_block_of(m, user);
    if (sn_dominates(m, sn_block_of(m, src.value), block) || *variable_of(r, src.value))
      continue;
    bool recomputes = must_be_recomputed(m, src.value);
    bool widens =
        sn_op(m, src.value) != SN_OP_PHI && sn_is_storage_only(m, sn_shape_of(m, src.value));
    if (is_phi || !(recomputes || widens)) {
      uint32_t flags = sn_flags(m, src.value) & (SN_RELAXED | SN_NON_UNIFORM);
      *variable_of(r, src.value) =
          1 + sn_phi_add_variable(&r->phis, sn_type_of(m, src.value), flags);
      continue;
    }
    sn_value copy = recomputes ? recompute(m, src.value, user) : carry_widened(m, src.value, user);
    sn_set_src(m, user, slot, (sn_ref){copy, src.swizzle});
    return copy;
  }
  return SN_NO_VALUE;
}

static void read_source(struct repair *r, sn_value user, uint32_t slot, sn_block at,
                        bool rewrites) {
  struct sn_module *m = r->m;
  sn_ref src = sn_src(m, user, slot);
  uint32_t variable = src.value ? *variable_of(r, src.value) : 0;
  if (!variable || sn_dominates(m, sn_block_of(m, src.value), at))
    return;
  if (rewrites)
    sn_set_src(m, user, slot, sn_swizzled(m, sn_phi_get(&r->phis, variable - 1), src.swizzle));
  else
    sn_phi_note_read(&r->phis, variable - 1);
}

// A phi reads its source at the end of that source's predecessor.
static void read_edges(struct repair *r, sn_block block, bool rewrites) {
  struct sn_module *m = r->m;
  sn_value last = sn_last_instr(m, block);
  if (sn_is(m, last, SN_JUMP)) {
    sn_for_phis (m, phi, sn_jump_target(m, last))
      read_source(r, phi, sn_jump_slot(m, last), block, rewrites);
  } else if (sn_is(m, last, SN_OPENS_REGION)) {
    sn_for_arms (m, arm, last) {
      if (!sn_num_preds(m, arm) || sn_pred(m, arm, 0) != last)
        continue;
      sn_for_phis (m, phi, arm)
        read_source(r, phi, 0, block, rewrites);
    }
  }
}

static void walk_block(struct repair *r, sn_block block, bool rewrites) {
  struct sn_module *m = r->m;
  sn_for_instrs (m, v, block) {
    for (uint32_t slot = 0; sn_op(m, v) != SN_OP_PHI && slot < sn_num_srcs(m, v); slot++)
      read_source(r, v, slot, block, rewrites);
    uint32_t variable = *variable_of(r, v);
    if (variable && rewrites)
      sn_phi_set(&r->phis, variable - 1, sn_whole(v));
    else if (variable)
      sn_phi_note_write(&r->phis, variable - 1);
  }
  read_edges(r, block, rewrites);
}

static void repair_function(struct repair *r, sn_value function) {
  struct sn_module *m = r->m;
  sn_for_blocks (m, block, function) {
    for (sn_value v = sn_first_instr(m, block); v;) {
      sn_value copy = find_broken_source(r, v);
      v = copy ? copy : sn_next(m, v);
    }
  }
  if (!r->phis.variables.count)
    return;
  sn_for_blocks (m, block, function) {
    sn_phi_visit(&r->phis, block);
    walk_block(r, block, false);
  }
  sn_phi_plan(&r->phis);
  sn_for_blocks (m, block, function) {
    sn_phi_enter(&r->phis, block);
    walk_block(r, block, true);
    sn_phi_leave(&r->phis, block);
  }
  sn_phi_finish(&r->phis);
}

void sn_repair_ssa(struct sn_module *m) {
  m->valid_analyses = SN_KEEPS_NOTHING;
  sn_require_dominance(m);
  struct repair r = {.m = m, .phis = sn_phi_builder_for(m)};
  // A definition dominated its uses, so it ran after the last back edge around it.
  r.phis.ignores_back_edges = true;
  sn_for_functions (m, function)
    repair_function(&r, function);
}
