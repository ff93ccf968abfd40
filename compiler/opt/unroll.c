// Unrolls loops whose trip count is known, inner loops first.
//
// A scope takes over the loop's merge block. Each iteration but the last is copied, through the
// folding builder, to before the loop; the loop itself is the last, with its exit test made
// constant, and simplify then takes its back edge away. Values that leave the loop go through
// phis of that merge block first, so that the other exits of the copies can feed them.
//
// A loop is unrolled if it asks to be and the result has a bounded size, if it would hardly grow,
// or if it is short and its counter indexes a local array, which can then be split into values.
// Linear in the result.
#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/exits.h"
#include "compiler/ir/limits.h"
#include "compiler/opt/clone_code.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/trip_count.h"

// In instructions, all iterations together.
enum {
  MAX_HINTED_SIZE = 1 << 15,
  MAX_HINTED_SIZE_WITH_BRANCHES = 1 << 9, // if each copy keeps an exit or a loop
  MAX_SIZE_TO_FREE_AN_ARRAY = 64,
  LOOP_OVERHEAD = 12, // the counter, the test and the blocks that unrolling saves
};

struct loop_summary {
  uint32_t place;
  uint32_t size;
  uint32_t exits; // from the loop, other than through an inner one
  bool holds_loop;
  bool indexes_local;
};

struct loop_summaries SN_VECTOR(struct loop_summary);

struct unroller {
  struct sn_module *m;
  struct sn_cloner cloner;
  struct loop_summaries open; // a stack
  struct sn_words inside;     // by block index: the number of the last loop found to hold it
  uint32_t loop_number;
  struct sn_words places; // by a region's index
  uint32_t num_opened;
  struct sn_values escaping;
  struct sn_refs carried;
  uint32_t budget;
};

// ---- Values that leave the loop ----

static bool is_inside(struct unroller *u, sn_block block) {
  uint32_t index = sn_block_index(u->m, block);
  return index < u->inside.capacity && u->inside.items[index] == u->loop_number;
}

static bool is_outside_use(struct unroller *u, sn_use use) {
  return !is_inside(u, sn_use_block(u->m, use));
}

static bool escapes(struct unroller *u, sn_value v) {
  sn_for_uses (u->m, use, v) {
    if (is_outside_use(u, use))
      return true;
  }
  return false;
}

// Lists the escaping values. False if one of them cannot go through a phi of the loop's merge
// block.
static bool find_escaping(struct unroller *u, sn_region loop) {
  struct sn_module *m = u->m;
  sn_block merge = sn_merge_block(m, loop);
  u->loop_number++;
  u->escaping.count = 0;
  for (sn_block block = sn_first_arm(m, loop); block != merge; block = sn_next_block(m, block)) {
    uint32_t index = sn_block_index(m, block);
    *sn_entry(m->env, &u->inside, index) = u->loop_number;
  }
  bool has_far_exit = false;
  for (sn_block block = sn_first_arm(m, loop); block != merge; block = sn_next_block(m, block)) {
    sn_for_instrs (m, v, block) {
      if (!sn_type_of(m, v) || !escapes(u, v))
        continue;
      if (!sn_can_pass_through_phi(m, v))
        return false;
      sn_push(m->env, &u->escaping, v);
    }
    sn_value last = sn_last_instr(m, block);
    has_far_exit |= sn_is(m, last, SN_JUMP) && sn_jump_region(m, last) != loop &&
                    !is_inside(u, sn_block_of(m, sn_jump_region(m, last)));
  }
  return !has_far_exit || !u->escaping.count;
}

static void close_loop(struct unroller *u, sn_region loop) {
  struct sn_module *m = u->m;
  sn_block merge = sn_merge_block(m, loop);
  for (uint32_t i = 0; i < u->escaping.count; i++) {
    sn_value v = u->escaping.items[i];
    sn_value phi = sn_add_phi(m, merge, sn_first_instr(m, merge), sn_type_of(m, v));
    sn_set_flags(m, phi, sn_flags(m, v) & (SN_RELAXED | SN_NON_UNIFORM));
    sn_for_uses (m, use, v) {
      if (is_outside_use(u, use))
        sn_set_use(m, use, (sn_ref){phi, sn_use_ref(m, use).swizzle});
    }
    for (uint32_t slot = 0; slot < sn_num_preds(m, merge); slot++)
      sn_set_src(m, phi, slot, sn_whole(v));
  }
}

// ---- Copying iterations ----

static void copy_exit(struct unroller *u, sn_value exit, sn_block block) {
  struct sn_module *m = u->m;
  if (!sn_is(m, exit, SN_JUMP)) {
    sn_cursor_at_end(&u->cloner.b, block);
    sn_clone_instr(&u->cloner, exit);
    return;
  }
  sn_value copy = sn_add_jump(m, block, sn_op(m, exit), sn_jump_region(m, exit));
  sn_for_phis (m, phi, sn_jump_target(m, copy)) {
    sn_ref source = sn_mapped(&u->cloner, sn_src(m, phi, sn_jump_slot(m, exit)));
    sn_set_src(m, phi, sn_jump_slot(m, copy), source);
  }
}

// Copies an arm of the loop into a scope of its own, which the jumps that name the loop now break.
// Then maps the phis that those jumps fed. False if no copy of such a jump is left.
static bool copy_arm(struct unroller *u, sn_region loop, sn_block arm, sn_block next_arm) {
  struct sn_module *m = u->m;
  struct sn_cloner *cloner = &u->cloner;
  sn_region scope =
      sn_add_region(m, sn_block_of(m, loop), loop, &(struct sn_expr){.op = SN_OP_SCOPE});
  sn_cursor_at_end(&cloner->b, sn_first_arm(m, scope));
  sn_clone_arm(cloner, arm);
  uint32_t count = 0;
  for (uint32_t i = 0; i < cloner->exits.count; i++) {
    sn_value exit = cloner->exits.items[i];
    if (sn_is(m, exit, SN_JUMP) && sn_jump_region(m, exit) == loop) {
      sn_add_jump(m, cloner->exit_blocks.items[i], SN_OP_BREAK, scope);
      cloner->exits.items[count++] = exit;
    } else {
      copy_exit(u, exit, cloner->exit_blocks.items[i]);
    }
  }
  // Phis take their values at once, so none is mapped until all are read.
  u->carried.count = 0;
  sn_for_phis (m, phi, next_arm) {
    sn_value merged =
        count > 1 ? sn_add_phi(m, sn_merge_block(m, scope), loop, sn_type_of(m, phi)) : SN_NO_VALUE;
    sn_ref source = SN_NO_REF;
    for (uint32_t slot = 0; slot < count; slot++) {
      source = sn_mapped(cloner, sn_src(m, phi, sn_jump_slot(m, cloner->exits.items[slot])));
      if (merged)
        sn_set_src(m, merged, slot, source);
    }
    if (merged)
      sn_set_flags(m, merged, sn_flags(m, phi));
    sn_push(m->env, &u->carried, merged ? sn_whole(merged) : source);
  }
  const sn_ref *carried = u->carried.items;
  sn_for_phis (m, phi, next_arm)
    sn_map_value(cloner, phi, *carried++);
  if (count && sn_region_has_no_join(m, scope))
    sn_dissolve_scope(m, scope);
  return count;
}

// Returns the scope that holds the result.
static sn_region unroll(struct unroller *u, sn_region loop, struct sn_trip_count count) {
  struct sn_module *m = u->m;
  close_loop(u, loop);
  sn_region scope = sn_wrap_in_scope(m, loop);
  sn_insert(m, sn_create(m, &(struct sn_expr){.op = SN_OP_UNREACHABLE}), sn_merge_block(m, loop),
            SN_NO_VALUE);
  sn_block head = sn_first_arm(m, loop);
  sn_block part = sn_second_arm(m, loop);
  sn_for_phis (m, phi, head)
    sn_map_value(&u->cloner, phi, sn_src(m, phi, 0));
  bool goes_on = true;
  for (uint32_t trip = 0; goes_on && trip < count.trips; trip++)
    goes_on = copy_arm(u, loop, head, part) && copy_arm(u, loop, part, head);
  if (goes_on) {
    sn_for_phis (m, phi, head)
      sn_set_src(m, phi, 0, sn_mapped(&u->cloner, sn_whole(phi)));
  }
  // An outer loop's copies must not take the originals for those of the last iteration.
  for (sn_block block = head; block != sn_merge_block(m, loop); block = sn_next_block(m, block)) {
    sn_for_instrs (m, v, block)
      sn_map_value(&u->cloner, v, SN_NO_REF);
  }
  sn_value last_of_then = sn_last_instr(m, sn_first_arm(m, count.exit));
  bool leaves_if_true =
      sn_op(m, last_of_then) == SN_OP_BREAK && sn_jump_region(m, last_of_then) == scope;
  sn_keep_only_arm(m, count.exit,
                   leaves_if_true ? sn_first_arm(m, count.exit) : sn_second_arm(m, count.exit));
  for (sn_block block = sn_first_arm(m, scope); block != sn_merge_block(m, scope);
       block = sn_next_block(m, block)) {
    if (!sn_num_preds(m, block))
      sn_cut_unreachable(m, block);
  }
  return scope;
}

// ---- The walk ----

static uint32_t size_limit(const struct sn_module *m, sn_region loop, struct loop_summary body) {
  uint32_t hint = sn_num_literals(m, loop) ? sn_literal(m, loop, 0) : 0;
  if (hint & SN_LoopControlDontUnroll)
    return 0;
  if (hint & SN_LoopControlUnroll)
    return body.exits > 1 || body.holds_loop ? MAX_HINTED_SIZE_WITH_BRANCHES : MAX_HINTED_SIZE;
  return SN_MAX(body.size + LOOP_OVERHEAD, body.indexes_local ? MAX_SIZE_TO_FREE_AN_ARRAY : 0);
}

// Returns the region that now stands in the loop's place.
static sn_region try_to_unroll(struct unroller *u, sn_region loop, struct loop_summary *body) {
  enum { COUNTER_SIZE = 2 }; // its step and its test, which fold away
  uint32_t size = SN_MAX(body->size, COUNTER_SIZE + 1) - COUNTER_SIZE;
  uint32_t limit = SN_MIN(size_limit(u->m, loop, *body), u->budget) / size;
  struct sn_trip_count count =
      limit ? sn_find_trip_count(u->m, loop, limit) : (struct sn_trip_count){0};
  if (!count.exit || !find_escaping(u, loop))
    return loop;
  body->size = size * SN_MAX(count.trips, 1);
  u->budget -= body->size;
  return unroll(u, loop, count);
}

// Regions are numbered as the walk opens them, so one that is still open is outside those after it.
static uint32_t *place_of(struct unroller *u, sn_region region) {
  uint32_t index = sn_index(u->m, region);
  return sn_entry(u->m->env, &u->places, index);
}

static void summarise_block(struct unroller *u, sn_block block, struct loop_summary *summary) {
  const struct sn_module *m = u->m;
  sn_value last = sn_last_instr(m, block);
  if (sn_op(m, last) == SN_OP_BREAK) {
    sn_region left = sn_jump_region(m, last);
    summary->exits += *place_of(u, left) <= summary->place;
  } else {
    summary->exits +=
        !sn_is(m, last, SN_JUMP | SN_OPENS_REGION) && sn_op(m, last) != SN_OP_UNREACHABLE;
  }
  sn_for_instrs (m, v, block) {
    summary->size += sn_op(m, v) != SN_OP_PHI && !sn_is(m, v, SN_JUMP);
    summary->indexes_local |= sn_op(m, v) == SN_OP_DEREF_ARRAY &&
                              sn_op(m, sn_src_value(m, v, 1)) == SN_OP_PHI &&
                              sn_storage_class(m, sn_type_of(m, v)) == SN_StorageClassFunction;
  }
}

static bool unroll_in(struct unroller *u, sn_value function) {
  struct sn_module *m = u->m;
  bool changed = false;
  for (sn_block block = sn_entry_block(m, function); block; block = sn_next_block(m, block)) {
    sn_region region =
        sn_block_role(m, block) == SN_ROLE_MERGE ? sn_region_before(m, block) : SN_NO_VALUE;
    if (sn_op(m, region) == SN_OP_LOOP) {
      struct loop_summary body = sn_pop(&u->open);
      bool stays = try_to_unroll(u, region, &body) == region;
      changed |= !stays;
      if (u->open.count) {
        sn_top(&u->open)->size += body.size;
        sn_top(&u->open)->holds_loop |= stays || body.holds_loop;
        sn_top(&u->open)->indexes_local |= body.indexes_local;
      }
    }
    if (changed && !sn_num_preds(m, block))
      sn_cut_unreachable(m, block);
    if (u->open.count)
      summarise_block(u, block, sn_top(&u->open));
    sn_value last = sn_last_instr(m, block);
    if (u->open.count && sn_is(m, last, SN_OPENS_REGION))
      *place_of(u, last) = ++u->num_opened;
    if (sn_op(m, last) == SN_OP_LOOP)
      sn_push(m->env, &u->open, (struct loop_summary){.place = u->num_opened});
  }
  return changed;
}

bool sn_pass_unroll(struct sn_module *m) {
  struct unroller u = {
      .m = m, .cloner.b = {.m = m, .simplify = sn_fold}, .budget = SN_MAX_UNROLLING_GROWTH};
  bool changed = false;
  sn_for_functions (m, function)
    changed |= unroll_in(&u, function);
  return changed;
}
