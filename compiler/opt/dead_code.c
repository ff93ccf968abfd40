// Dead-code removal. Everything is dead until a side effect needs it, so cycles of phis go, and so
// do whole ifs and loops that compute nothing: a loop is taken to end.
//
//   an instruction needs  its sources, and the region around it
//   a region needs        its condition, and each jump that names it
//   a phi needs           the region whose edges it merges
//
// One walk, backwards, meets most values after their users. One that proves live after the walk has
// passed it, through a back edge or a jump, is taken up from a stack.
#include "compiler/analysis/memory.h"
#include "compiler/opt/passes.h"

enum state { UNSEEN, PASSED, LIVE };

struct marker {
  struct sn_module *m;
  uint8_t *states; // by value index
  struct sn_values revived;
  struct sn_values passed; // the last first
  struct sn_memory_cache memory;
};

static SN_ALWAYS_INLINE void mark(struct marker *marker, sn_value v) {
  uint8_t *state = &marker->states[sn_index(marker->m, v)];
  if (SN_UNLIKELY(*state == PASSED))
    sn_push(marker->m->env, &marker->revived, v);
  *state = LIVE;
}

// All but the region around it.
static SN_ALWAYS_INLINE void mark_needs(struct marker *marker, sn_value v) {
  const struct sn_module *m = marker->m;
  sn_for_srcs (m, use, v)
    mark(marker, sn_use_ref(m, use).value);
  if (sn_op(m, v) == SN_OP_PHI && sn_block_role(m, sn_block_of(m, v)) == SN_ROLE_MERGE) {
    mark(marker, sn_region_before(m, sn_block_of(m, v)));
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
  const struct sn_module *m = marker->m;
  sn_for_blocks_reverse (m, block, function) {
    bool any_live = false;
    sn_for_instrs_reverse (m, v, block) {
      uint8_t *state = &marker->states[sn_index(m, v)];
      if (*state == LIVE || is_root(marker, v)) {
        *state = LIVE;
        any_live = true;
        mark_needs(marker, v);
      } else {
        *state = PASSED;
        sn_push(m->env, &marker->passed, v);
      }
    }
    if (any_live)
      mark(marker, sn_block_region(m, block));
  }
  while (marker->revived.count) {
    sn_value v = sn_pop(&marker->revived);
    mark_needs(marker, v);
    mark(marker, sn_block_region(m, sn_block_of(m, v)));
  }
}

// A dead region in a live one falls through: a jump out of it would name a live region, and be
// live.
static bool sweep_function(struct marker *marker, sn_value function) {
  struct sn_module *m = marker->m;
  bool changed = false;
  while (marker->passed.count) {
    sn_value v = sn_pop(&marker->passed);
    if (marker->states[sn_index(m, v)] == LIVE || sn_is_deleted(m, v) ||
        sn_op(m, v) == SN_OP_UNREACHABLE)
      continue;
    if (sn_is(m, v, SN_OPENS_REGION))
      sn_delete_region(m, v);
    else
      sn_delete(m, v);
    changed = true;
  }
  sn_for_instrs (m, v, sn_locals(m, function)) {
    if (marker->states[sn_index(m, v)] != LIVE && sn_op(m, v) != SN_OP_FUNCTION_PARAMETER) {
      sn_delete(m, v);
      changed = true;
    }
  }
  return changed;
}

bool sn_pass_dead_code(struct sn_module *m) {
  struct marker marker = {.m = m, .states = sn_scratch_zeroed(m->env, uint8_t, m->num_values)};
  bool changed = false;
  sn_for_functions (m, function) {
    mark_function(&marker, function);
    changed |= sweep_function(&marker, function);
  }
  return changed;
}
