// Dead-code removal. Everything is dead until a side effect needs it, so cycles of phis go, and so
// do whole ifs and loops that compute nothing: a loop is taken to end.
//
//   an instruction needs  its sources, and the region around it
//   a region needs        its condition, and each jump that names it
//   a phi needs           the region whose edges it merges
//
// One walk finds the roots and one sweeps; marking visits each live instruction once.
#include "compiler/analysis/memory.h"
#include "compiler/opt/passes.h"

struct marker {
  struct sn_module *m;
  bool *live; // by value index
  sn_value *stack;
  uint32_t depth;
  struct sn_memory_cache memory;
};

static inline void mark(struct marker *marker, sn_value v) {
  bool *live = &marker->live[sn_index(marker->m, v)];
  marker->stack[marker->depth] = v;
  marker->depth += !*live;
  *live = true;
}

static void mark_needs(struct marker *marker, sn_value v) {
  const struct sn_module *m = marker->m;
  sn_block block = sn_block_of(m, v);
  if (sn_block_role(m, block) == SN_ROLE_LIST)
    return;
  for (uint32_t i = 0; i < sn_num_srcs(m, v); i++)
    mark(marker, sn_src_value(m, v, i));
  mark(marker, sn_block_region(m, block));
  if (sn_op(m, v) == SN_OP_PHI && sn_block_role(m, block) == SN_ROLE_MERGE) {
    mark(marker, sn_region_before(m, block));
  } else if (sn_is(m, v, SN_OPENS_REGION)) {
    sn_for_uses (m, use, v)
      mark(marker, sn_user(m, use));
  }
}

static bool is_root(struct marker *marker, sn_value v) {
  const struct sn_module *m = marker->m;
  sn_opcode op = sn_op(m, v);
  if (!sn_op_is(op, SN_SIDE_EFFECT | SN_READS_POINTERS) && !sn_op_reads(op))
    return false;
  return !sn_op_is(op, SN_OPENS_REGION | SN_JUMP) && op != SN_OP_UNREACHABLE &&
         sn_has_side_effect(m, &marker->memory, v);
}

static void mark_function(struct marker *marker, sn_value function) {
  sn_for_blocks (marker->m, block, function) {
    sn_for_instrs (marker->m, v, block) {
      if (is_root(marker, v))
        mark(marker, v);
    }
  }
  while (marker->depth)
    mark_needs(marker, marker->stack[--marker->depth]);
}

// A dead region in a live one falls through: a jump out of it would name a live region, and be
// live.
static bool sweep_function(struct marker *marker, sn_value function) {
  struct sn_module *m = marker->m;
  bool changed = false;
  for (sn_value v = sn_first_instr(m, sn_entry_block(m, function)), next; v; v = next) {
    next = sn_next(m, v);
    bool dead = !marker->live[sn_index(m, v)];
    if (dead && sn_is(m, v, SN_OPENS_REGION)) {
      next = sn_first_after_phis(m, sn_merge_block(m, v));
      sn_delete_region(m, v);
      changed = true;
    } else if (!next) {
      sn_block following = sn_next_block(m, sn_block_of(m, v));
      next = following ? sn_first_instr(m, following) : SN_NO_VALUE;
    } else if (dead) {
      sn_delete(m, v);
      changed = true;
    }
  }
  sn_for_instrs (m, v, sn_locals(m, function)) {
    if (!marker->live[sn_index(m, v)] && sn_op(m, v) != SN_OP_FUNCTION_PARAMETER) {
      sn_delete(m, v);
      changed = true;
    }
  }
  return changed;
}

bool sn_pass_dead_code(struct sn_module *m) {
  struct marker marker = {.m = m,
                          .live = sn_scratch_zeroed(m->env, bool, m->num_values),
                          .stack = sn_scratch(m->env, sn_value, m->num_values + 1)};
  bool changed = false;
  sn_for_functions (m, function) {
    mark_function(&marker, function);
    changed |= sweep_function(&marker, function);
  }
  return changed;
}
