// Global code motion, after Click: a value that depends only on its sources may stand anywhere
// between them and its users. Control flow is kept.
//
// A forward walk lifts each invariant before the outermost loop that it can leave. One that could
// trap leaves only loops that are sure to run it, and a move or a constant expression never leaves
// its branch. A cheap value stays once LIVE_BUDGET components are live across its loop.
//
// A backward walk then sinks each value to the block that dominates its users, if fewer paths run
// that block and no more components become live than cease to be. Nothing sinks into a loop, nor
// out of one, where an index that was uniform in each iteration no longer is.
//
// Derefs, image handles and moves that their source can replace cost nothing, and only follow their
// users. Convergent operations, derivatives among them, and reads of writable memory never move,
// and neither does code that a debugger steps through.
//
// A block is known by its place in the layout, so each limit on how early a value may go is a
// number, and the highest one decides. O(n log n).
#include "compiler/analysis/dominance.h"
#include "compiler/analysis/exits.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/speculation.h"
#include "compiler/ir/debug_info.h"
#include "compiler/opt/passes.h"

enum {
  LIVE_BUDGET = 32,      // half of the 64 registers with which most GPUs stay fully occupied
  AGGREGATE_WEIGHT = 16, // the components that a struct or an array is taken to have
  MAX_TREE_DEPTH = 6,    // of the sources that are expected to sink along with a value
  MAX_USES_SCANNED = 8,  // a value with more is taken to be live anyway
};

struct place {
  // A tree of dominators that steps over whole regions, so that no way up enters a loop. `leap` is
  // a skew-binary jump pointer, with which any climb takes logarithmic time.
  sn_block parent;
  sn_block leap;
  uint32_t height;

  // These are places in the layout.
  uint32_t implied_by; // the earliest block after which this one is sure to run
  uint32_t branch;     // the start of the innermost arm of an if or a switch
  uint32_t way_out;    // the start of the innermost such arm that ends by leaving its loop
  uint32_t reach;      // of a block that opens a region: the earliest opener that its jumps name

  sn_value front; // the first instruction after the phis, once one has sunk here
};

struct open_loop {
  sn_region loop;
  uint32_t order;  // of the block that opens it
  int32_t live;    // components across it before any motion; negative until estimated
  int32_t hoisted; // what lifting values before it has added
};

struct open_loops SN_VECTOR(struct open_loop);

struct mover {
  struct sn_module *m;
  struct sn_memory_cache memory;
  struct place *places; // by block index
  bool changed;

  sn_value function;
  struct open_loops loops; // a stack
  uint32_t *earliest;      // by value index: how early a follower in a loop could go
  int32_t *live;           // by order: the components live into each block; null until needed
  int32_t hoisted;         // the sum over the open loops
  uint32_t last_stop;      // the last block with something that may end the invocation
  struct sn_values pulled;
};

static struct place *place_of(const struct mover *mover, sn_block block) {
  return &mover->places[sn_block_index(mover->m, block)];
}

static uint32_t order_of(const struct sn_module *m, sn_value v) {
  return sn_block_order(m, sn_block_of(m, v));
}

// ---- Kinds of value ----

static bool is_handle(const struct sn_module *m, sn_value v) {
  sn_opcode type = sn_shape_of(m, v) ? SN_OP_NONE : sn_op(m, sn_type_of(m, v));
  return type == SN_OP_TYPE_IMAGE || type == SN_OP_TYPE_SAMPLER || type == SN_OP_TYPE_SAMPLED_IMAGE;
}

static bool is_move(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_MOV || sn_op(m, v) == SN_OP_VEC;
}

static bool is_free_move(const struct sn_module *m, sn_value v) {
  if (!is_move(m, v) || sn_flags(m, v) & SN_NON_UNIFORM)
    return false;
  sn_for_srcs (m, use, v) {
    if (sn_use_ref(m, use).value != sn_src_value(m, v, 0))
      return false;
  }
  return true;
}

static bool is_follower(const struct sn_module *m, sn_value v) {
  return sn_is(m, v, SN_DEREF) || is_handle(m, v) || is_free_move(m, v);
}

// The writer makes a handle again in each block that uses it, so its users must stay together.
static bool shares_handle(const struct sn_module *m, sn_value v) {
  sn_value image = sn_src_value(m, v, 0);
  if (!is_handle(m, image))
    return false;
  // A copy that only says "non-uniform" is not made again, and goes where its source does.
  if (sn_op(m, image) == SN_OP_MOV && sn_is_used_once(m, image))
    image = sn_src_value(m, image, 0);
  if (sn_op(m, image) == SN_OP_MOV)
    return true;
  if (sn_op(m, image) == SN_OP_SAMPLED_IMAGE && !(sn_is_used_once(m, sn_src_value(m, image, 0)) &&
                                                  sn_is_used_once(m, sn_src_value(m, image, 1))))
    return true;
  return !sn_is_used_once(m, image);
}

// DebugLine and DebugScope are instructions, which would be written again around a moved value.
static bool has_debug_markers(const struct sn_module *m, sn_value v) {
  sn_value location = sn_location(m, v);
  return location && (sn_src_value(m, location, SN_MARKER_DEBUG_LINE) ||
                      sn_src_value(m, location, SN_MARKER_DEBUG_SCOPE));
}

static bool is_pinned(struct mover *mover, sn_value v) {
  const struct sn_module *m = mover->m;
  sn_opcode op = sn_op(m, v);
  if (sn_op_is(op, SN_UNIQUE | SN_CONVERGENT) || sn_op_reads(op) || !sn_num_srcs(m, v) ||
      sn_flags(m, v) & SN_DECORATED || sn_is_cooperative(m, v) || has_debug_markers(m, v))
    return true;
  if (sn_op_is(op, SN_READS_POINTERS))
    return !sn_is_invariant_load(m, &mover->memory, v);
  return op != SN_OP_SAMPLED_IMAGE && shares_handle(m, v);
}

// The components that a value keeps in registers.
static int32_t weight_of(const struct sn_module *m, sn_value v) {
  if (sn_components(m, v))
    return (int32_t)sn_components(m, v);
  sn_type type = sn_type_of(m, v);
  if (sn_op(m, type) == SN_OP_TYPE_MATRIX)
    return (int32_t)(sn_num_elements(m, type) * sn_components(m, sn_src_value(m, type, 0)));
  return sn_op(m, type) == SN_OP_TYPE_STRUCT || sn_op(m, type) == SN_OP_TYPE_ARRAY
             ? AGGREGATE_WEIGHT
             : 0;
}

// Worth a register however few are left.
static bool is_costly(const struct sn_module *m, sn_value v) {
  switch (sn_op(m, v)) {
  case SN_OP_MATRIX_TIMES_VECTOR:
  case SN_OP_VECTOR_TIMES_MATRIX:
  case SN_OP_MATRIX_TIMES_MATRIX:
  case SN_OP_MATRIX_INVERSE:
  case SN_OP_DETERMINANT:
  case SN_OP_NORMALIZE:
  case SN_OP_REFRACT:
  case SN_OP_POW:
  case SN_OP_TAN:
  case SN_OP_ASIN:
  case SN_OP_ACOS:
  case SN_OP_ATAN:
  case SN_OP_ATAN2:
    return true;
  default: // integer divisions and texture reads
    return sn_is(m, v, SN_MAY_TRAP) &&
           (sn_is(m, v, SN_LANEWISE) || is_handle(m, sn_src_value(m, v, 0)));
  }
}

// ---- Places ----

static bool leaves_loop(const struct sn_module *m, sn_block arm) {
  sn_region loop = sn_loop_place(m, arm).loop;
  if (!loop)
    return false;
  sn_value last = sn_last_instr(m, sn_arm_end(m, arm));
  if (!sn_is(m, last, SN_JUMP))
    return true;
  sn_region region = sn_jump_region(m, last);
  return region == loop ? sn_op(m, last) == SN_OP_BREAK : order_of(m, region) < order_of(m, loop);
}

static void note_reach(struct mover *mover, sn_block from, uint32_t order) {
  sn_region region = sn_block_region(mover->m, from);
  if (region == mover->function)
    return;
  struct place *opener = place_of(mover, sn_block_of(mover->m, region));
  opener->reach = SN_MIN(opener->reach, order);
}

static void place_block(struct mover *mover, sn_block block) {
  const struct sn_module *m = mover->m;
  enum sn_role role = sn_block_role(m, block);
  sn_region region = role == SN_ROLE_MERGE ? sn_region_before(m, block) : sn_block_region(m, block);
  sn_opcode op = sn_op(m, region);
  bool continues = op == SN_OP_LOOP && role == SN_ROLE_SECOND;
  sn_block parent = continues ? sn_first_arm(m, region) : sn_block_of(m, region);
  const struct place *above = place_of(mover, parent);
  const struct place *once = place_of(mover, above->leap);
  const struct place *twice = place_of(mover, once->leap);
  struct place here = *above;
  here.parent = parent;
  here.leap = above->height - once->height == once->height - twice->height ? once->leap : parent;
  here.height++;
  here.reach = UINT32_MAX;
  uint32_t order = sn_block_order(m, block);
  if (role == SN_ROLE_MERGE) {
    note_reach(mover, block, above->reach);
    here.implied_by = above->reach < sn_block_order(m, parent) ? order : here.implied_by;
  } else if (op == SN_OP_IF || op == SN_OP_SWITCH) {
    here.implied_by = here.branch = order;
    here.way_out = leaves_loop(m, block) ? order : here.way_out;
  } else if (continues) {
    here.implied_by = order;
  }
  *place_of(mover, block) = here;

  sn_value last = sn_last_instr(m, block);
  if (sn_is(m, last, SN_JUMP))
    note_reach(mover, block, order_of(m, sn_jump_region(m, last)));
  else if (!sn_is(m, last, SN_OPENS_REGION) && sn_num_preds(m, block))
    note_reach(mover, block, 0);
}

// ---- Register pressure ----

// Takes each value to be live from its block to the last one in the layout that uses it.
static void estimate_liveness(struct mover *mover) {
  const struct sn_module *m = mover->m;
  uint32_t count = sn_block_order(m, sn_last_block(m, mover->function)) + 2;
  int32_t *live = mover->live = sn_scratch_zeroed(m->env, int32_t, count);
  sn_for_blocks (m, block, mover->function) {
    uint32_t order = sn_block_order(m, block);
    if (sn_dominance_of(m, block)->size == 1)
      continue;
    sn_for_instrs (m, v, block) {
      uint32_t last = order;
      sn_for_uses (m, use, v) {
        sn_block user = sn_use_block(m, use);
        if (user != block)
          last = SN_MAX(last, sn_block_order(m, user));
      }
      if (last != order) {
        live[order + 1] += weight_of(m, v);
        live[last + 1] -= weight_of(m, v);
      }
    }
  }
  for (uint32_t order = 1; order < count; order++)
    live[order] += live[order - 1];
}

// Of the innermost open loop. What is live across a loop is live across those within it.
static int32_t live_across(struct mover *mover) {
  const struct sn_module *m = mover->m;
  if (!mover->live)
    estimate_liveness(mover);
  struct open_loop *loops = mover->loops.items;
  uint32_t depth = mover->loops.count;
  while (depth && loops[depth - 1].live < 0)
    depth--;
  for (; depth < mover->loops.count; depth++) {
    int32_t live = mover->live[loops[depth].order + 1];
    sn_for_phis (m, phi, sn_first_arm(m, loops[depth].loop))
      live += weight_of(m, phi);
    loops[depth].live = depth ? SN_MAX(live, loops[depth - 1].live) : live;
  }
  return sn_top(&mover->loops)->live + mover->hoisted;
}

// A source that nothing else uses stops being live across the loop.
static int32_t growth_from_hoisting(const struct sn_module *m, sn_value v) {
  int32_t growth = weight_of(m, v);
  sn_for_srcs (m, use, v) {
    sn_value src = sn_use_ref(m, use).value;
    if (sn_is_used_once(m, src) && !sn_is_declared(m, src) && !is_follower(m, src))
      growth -= weight_of(m, src);
  }
  return growth;
}

// ---- Hoisting ----

// The earliest place for a value, or some place past `limit`.
static uint32_t find_earliest(struct mover *mover, sn_value v, uint32_t limit) {
  const struct sn_module *m = mover->m;
  uint32_t earliest = 0;
  sn_for_srcs (m, use, v) {
    sn_value src = sn_use_ref(m, use).value;
    uint32_t order = order_of(m, src);
    if (order && mover->earliest[sn_index(m, src)])
      order = mover->earliest[sn_index(m, src)];
    if (order > limit)
      return order;
    earliest = SN_MAX(earliest, order);
  }
  if (!sn_is_used(m, v) || is_pinned(mover, v))
    return UINT32_MAX;
  const struct place *here = place_of(mover, sn_block_of(m, v));
  bool is_constant = !earliest && !sn_is(m, v, SN_READS_POINTERS);
  if ((is_move(m, v) || is_constant) && !is_follower(m, v))
    earliest = SN_MAX(earliest, here->branch);
  if (!sn_can_speculate(m, &mover->memory, v))
    earliest = SN_MAX(earliest, SN_MAX(here->implied_by, mover->last_stop));
  return SN_MAX(earliest, SN_MAX(here->way_out, 1));
}

static struct open_loop *outermost_loop_from(const struct mover *mover, uint32_t order) {
  uint32_t low = 0;
  for (uint32_t high = mover->loops.count - 1; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (mover->loops.items[middle].order >= order)
      high = middle;
    else
      low = middle + 1;
  }
  return &mover->loops.items[low];
}

// Moves a value before the loop, after the followers that it needs.
static void lift(struct mover *mover, sn_value v, const struct open_loop *target) {
  struct sn_module *m = mover->m;
  sn_push(m->env, &mover->pulled, v);
  while (mover->pulled.count) {
    sn_value top = *sn_top(&mover->pulled);
    uint32_t count = mover->pulled.count;
    sn_for_srcs (m, use, top) {
      if (order_of(m, sn_use_ref(m, use).value) > target->order)
        sn_push(m->env, &mover->pulled, sn_use_ref(m, use).value);
    }
    if (mover->pulled.count > count)
      continue;
    mover->pulled.count--;
    if (order_of(m, top) > target->order) {
      sn_remove(m, top);
      sn_insert(m, top, sn_block_of(m, target->loop), target->loop);
    }
  }
  mover->changed = true;
}

static void hoist_from(struct mover *mover, sn_block block) {
  const struct sn_module *m = mover->m;
  uint32_t limit = sn_top(&mover->loops)->order;
  sn_for_instrs (m, v, block) {
    if (sn_is(m, v, SN_UNIQUE)) {
      if (sn_is(m, v, SN_SIDE_EFFECT) && sn_is(m, v, SN_CONVERGENT))
        mover->last_stop = sn_block_order(m, block);
      continue;
    }
    uint32_t earliest = find_earliest(mover, v, limit);
    if (earliest > limit)
      continue;
    if (is_follower(m, v)) {
      mover->earliest[sn_index(m, v)] = earliest;
      continue;
    }
    int32_t growth = growth_from_hoisting(m, v);
    if (live_across(mover) + growth > LIVE_BUDGET && growth > 0 && !is_costly(m, v))
      continue;
    struct open_loop *target = outermost_loop_from(mover, earliest);
    target->hoisted += growth;
    mover->hoisted += growth;
    lift(mover, v, target);
  }
}

static void place_and_hoist(struct mover *mover) {
  const struct sn_module *m = mover->m;
  sn_block entry = sn_entry_block(m, mover->function);
  *place_of(mover, entry) = (struct place){.leap = entry, .reach = UINT32_MAX};
  sn_for_blocks (m, block, mover->function) {
    if (block != entry)
      place_block(mover, block);
    if (mover->loops.count > sn_loop_place(m, block).depth)
      mover->hoisted -= sn_pop(&mover->loops).hoisted;
    if (mover->loops.count)
      hoist_from(mover, block);
    sn_value last = sn_last_instr(m, block);
    if (sn_op(m, last) != SN_OP_LOOP)
      continue;
    sn_push(m->env, &mover->loops, (struct open_loop){last, sn_block_order(m, block), -1, 0});
    if (!mover->earliest)
      mover->earliest = sn_scratch_zeroed(m->env, uint32_t, m->num_values);
  }
}

// ---- Sinking ----

static bool can_hold(const struct sn_module *m, sn_block block, sn_block user, uint32_t depth) {
  return sn_dominates(m, block, user) && sn_loop_place(m, block).depth <= depth;
}

// The latest block for a value, if fewer paths run it than run its home; otherwise none.
static sn_block find_latest(const struct mover *mover, sn_value v, sn_block home) {
  const struct sn_module *m = mover->m;
  // What dominates the first and the last user in the dominator tree's order dominates them all.
  sn_block first = SN_NO_BLOCK;
  sn_block last = SN_NO_BLOCK;
  sn_for_uses (m, use, v) {
    sn_block user = sn_use_block(m, use);
    if (user == home)
      return SN_NO_BLOCK;
    uint32_t enter = sn_dominance_of(m, user)->enter;
    first = !first || enter < sn_dominance_of(m, first)->enter ? user : first;
    last = !last || enter > sn_dominance_of(m, last)->enter ? user : last;
  }
  if (!first)
    return SN_NO_BLOCK;
  struct sn_loop_place loop = sn_loop_place(m, home);
  sn_block block = first;
  while (!can_hold(m, block, last, loop.depth)) {
    const struct place *here = place_of(mover, block);
    block = can_hold(m, here->leap, last, loop.depth) ? here->parent : here->leap;
  }
  // The writer needs no block for a jump alone.
  if (sn_lone_jump(m, block))
    block = place_of(mover, block)->parent;
  bool runs_less = place_of(mover, block)->implied_by > sn_block_order(m, home);
  return runs_less && sn_loop_place(m, block).loop == loop.loop ? block : SN_NO_BLOCK;
}

static bool is_live_anyway(const struct sn_module *m, sn_value v, sn_block target) {
  sn_region loop = sn_loop_place(m, target).loop;
  if (sn_is_declared(m, v) || (loop && order_of(m, v) <= order_of(m, loop)))
    return true;
  uint32_t count = 0;
  sn_for_uses (m, use, v) {
    if (++count > MAX_USES_SCANNED ||
        sn_block_order(m, sn_use_block(m, use)) >= sn_block_order(m, target))
      return true;
  }
  return false;
}

// The components that must newly stay live until `target` if the value sinks there. Sources that
// nothing else uses can come along, down to `depth` levels, which bounds the recursion.
static int32_t left_behind(struct mover *mover, sn_value v, sn_block target, uint32_t depth) {
  const struct sn_module *m = mover->m;
  int32_t sum = 0;
  sn_ref previous = SN_NO_REF;
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    if (sn_same_ref(src, previous) || is_live_anyway(m, src.value, target))
      continue;
    previous = src;
    int32_t weight =
        src.swizzle ? __builtin_popcount(sn_ref_mask(m, src)) : weight_of(m, src.value);
    bool follows = sn_is(m, src.value, SN_DEREF);
    if (depth && (weight || follows) && sn_is_used_once(m, src.value) &&
        !is_pinned(mover, src.value)) {
      int32_t below = left_behind(mover, src.value, target, depth - 1);
      weight = follows ? below : SN_MIN(weight, below);
    }
    sum += weight;
  }
  return sum;
}

static bool keeps_pressure(struct mover *mover, sn_value v, sn_block target) {
  int32_t freed = weight_of(mover->m, v);
  // The shallow count settles most values, but does not see the indices behind a deref.
  bool is_load = sn_op(mover->m, v) == SN_OP_LOAD;
  return (!is_load && left_behind(mover, v, target, 0) <= freed) ||
         left_behind(mover, v, target, MAX_TREE_DEPTH) <= freed;
}

// Users are met first, so putting each value at the front keeps a block in order.
static void sink_from(struct mover *mover, sn_block block) {
  struct sn_module *m = mover->m;
  sn_for_instrs_reverse (m, v, block) {
    sn_block target = sn_is(m, v, SN_UNIQUE) ? SN_NO_BLOCK : find_latest(mover, v, block);
    if (!target || is_pinned(mover, v) || !(is_follower(m, v) || keeps_pressure(mover, v, target)))
      continue;
    struct place *place = place_of(mover, target);
    sn_remove(m, v);
    sn_insert(m, v, target, place->front ? place->front : sn_first_after_phis(m, target));
    place->front = v;
    mover->changed = true;
  }
}

bool sn_pass_code_motion(struct sn_module *m) {
  struct mover mover = {.m = m};
  sn_for_functions (m, function) {
    if (sn_entry_block(m, function) == sn_last_block(m, function))
      continue;
    if (!mover.places) {
      sn_require_dominance(m);
      sn_require_loops(m);
      mover.places = sn_scratch(m->env, struct place, m->num_blocks);
    }
    mover.function = function;
    mover.live = NULL;
    mover.last_stop = 0;
    place_and_hoist(&mover);
    sn_for_blocks_reverse (m, block, function) {
      if (sn_dominance_of(m, block)->size > 1)
        sink_from(&mover, block);
    }
  }
  return mover.changed;
}
