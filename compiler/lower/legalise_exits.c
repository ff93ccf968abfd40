// Rewrites the jumps that SPIR-V's structured control flow cannot express. It allows only these:
//
//   break of an if, fallthrough   from directly inside that construct
//   break of a switch or scope    through ifs
//   break, continue of a loop     through ifs and switches
//   out of a continue part        a conditional break at its very end
//
// Flat regions (analysis/exits.h) do not count as constructs. An `if` that is left from deeper down
// gets a scope around it, and a continue part with other exits moves into the loop's body. Any
// other far jump breaks the construct in its way with a flag set, and is made again behind it.
//
// A module whose exits are legal costs one walk over its blocks.
#include "compiler/analysis/exits.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/repair_ssa.h"

// The innermost regions of each kind around a block.
struct surroundings {
  sn_region construct;
  sn_region breakable;
  sn_region loop;
  sn_region continued; // a loop whose continue part holds the block
  uint32_t depth;
  uint32_t far_jumps; // of a merge block: 1 + the index of the last that crosses its region
  bool is_queued;     // of a block that opens a region
};

struct far_jump {
  sn_value jump; // none once it is made again
  sn_opcode op;
  sn_region region;
  uint32_t next;
  uint32_t slot;   // of the break that stands in for it
  sn_ref *carried; // for the phis of its target
};

struct surroundings_table SN_VECTOR(struct surroundings);
struct far_jumps SN_VECTOR(struct far_jump);

struct legaliser {
  struct sn_module *m;
  struct surroundings_table blocks; // by block index
  struct sn_values to_reshape;      // ifs to wrap, loops whose continue part must move
  struct far_jumps far;
  bool has_far_jumps;
};

static struct surroundings *around(struct legaliser *l, sn_block block) {
  uint32_t index = sn_block_index(l->m, block);
  return sn_entry(l->m->env, &l->blocks, index);
}

static struct surroundings survey(struct legaliser *l, sn_block block) {
  const struct sn_module *m = l->m;
  enum sn_role role = sn_block_role(m, block);
  sn_region region = role == SN_ROLE_MERGE ? sn_region_before(m, block) : sn_block_region(m, block);
  struct surroundings here = *around(l, sn_block_of(m, region));
  sn_opcode op = sn_op(m, region);
  if (role != SN_ROLE_MERGE && op != SN_OP_FUNCTION) {
    here.depth++;
    if (!sn_region_is_flat(m, region)) {
      here.construct = region;
      here.breakable = op == SN_OP_IF ? here.breakable : region;
      here.loop = op == SN_OP_LOOP ? region : here.loop;
    }
    if (op == SN_OP_LOOP && role == SN_ROLE_SECOND && sn_num_preds(m, block))
      here.continued = region;
  }
  here.far_jumps = around(l, block)->far_jumps;
  here.is_queued = false;
  return *around(l, block) = here;
}

// The construct that the jump may not leave, or none.
static sn_region obstacle(const struct sn_module *m, const struct surroundings *here,
                          sn_value jump) {
  sn_region region = sn_jump_region(m, jump);
  if (sn_block_region(m, sn_block_of(m, jump)) == region)
    return SN_NO_VALUE;
  sn_region innermost = sn_op(m, region) == SN_OP_LOOP ? here->loop : here->breakable;
  if (sn_op(m, region) == SN_OP_IF || sn_op(m, jump) == SN_OP_FALLTHROUGH)
    innermost = here->construct;
  return innermost == region ? SN_NO_VALUE : innermost;
}

// ---- Reshaping regions ----

static bool is_final_conditional_break(const struct sn_module *m, sn_value jump, sn_region loop) {
  sn_region branch = sn_block_region(m, sn_block_of(m, jump));
  return sn_op(m, jump) == SN_OP_BREAK && sn_jump_region(m, jump) == loop &&
         sn_op(m, branch) == SN_OP_IF && sn_lone_jump(m, sn_first_arm(m, branch)) &&
         sn_lone_jump(m, sn_second_arm(m, branch)) && sn_parent_region(m, branch) == loop &&
         sn_op(m, sn_lone_jump(m, sn_merge_block(m, branch))) == SN_OP_REPEAT;
}

static bool leaves_continue_part(struct legaliser *l, sn_value last, sn_region loop) {
  const struct sn_module *m = l->m;
  if (!sn_is(m, last, SN_JUMP))
    return !sn_is(m, last, SN_OPENS_REGION);
  uint32_t loop_depth = around(l, sn_block_of(m, loop))->depth;
  return sn_op(m, last) != SN_OP_REPEAT && !is_final_conditional_break(m, last, loop) &&
         around(l, sn_block_of(m, sn_jump_region(m, last)))->depth <= loop_depth;
}

static void queue(struct legaliser *l, sn_region region) {
  struct surroundings *header = around(l, sn_block_of(l->m, region));
  if (!header->is_queued)
    sn_push(l->m->env, &l->to_reshape, region);
  header->is_queued = true;
}

static void inspect(struct legaliser *l, sn_value function) {
  const struct sn_module *m = l->m;
  l->has_far_jumps = false;
  sn_for_blocks (m, block, function) {
    struct surroundings here = survey(l, block);
    sn_value last = sn_last_instr(m, block);
    if (here.continued && leaves_continue_part(l, last, here.continued))
      queue(l, here.continued);
    sn_region in_the_way = sn_is(m, last, SN_JUMP) ? obstacle(m, &here, last) : SN_NO_VALUE;
    if (in_the_way && sn_op(m, sn_jump_region(m, last)) == SN_OP_IF)
      queue(l, sn_jump_region(m, last));
    else if (sn_op(m, in_the_way) == SN_OP_IF)
      queue(l, in_the_way);
    l->has_far_jumps |= in_the_way != SN_NO_VALUE;
  }
}

static void reshape(struct sn_module *m, sn_region region) {
  if (sn_op(m, region) == SN_OP_LOOP) {
    sn_empty_continue_part(m, region);
    return;
  }
  sn_wrap_in_scope(m, region);
  sn_insert(m, sn_create(m, &(struct sn_expr){.op = SN_OP_UNREACHABLE}), sn_merge_block(m, region),
            SN_NO_VALUE);
}

// ---- Far jumps ----

static void divert(struct sn_module *m, struct far_jump *far, sn_region crossed) {
  sn_block block = sn_block_of(m, far->jump);
  sn_block target = sn_jump_target(m, far->jump);
  struct sn_refs carried = {0};
  sn_for_phis (m, phi, target)
    sn_push(m->env, &carried, sn_src(m, phi, sn_jump_slot(m, far->jump)));
  far->carried = carried.items;
  sn_delete_jump(m, far->jump);
  far->jump = sn_add_jump(m, block, SN_OP_BREAK, crossed);
  far->slot = sn_jump_slot(m, far->jump);
  sn_for_phis (m, phi, sn_merge_block(m, crossed))
    sn_set_src(m, phi, far->slot, sn_whole(sn_undef(m, sn_type_of(m, phi))));
}

static bool goes_with(const struct far_jump *far, const struct far_jump *leader) {
  return far->op == leader->op && far->region == leader->region;
}

// A phi of what the leader's kind of jump carries for the target's phi `which`, or for -1 of
// whether control came by one of them.
static sn_ref gather(struct legaliser *l, sn_block merge, uint32_t leader, sn_type type,
                     int which) {
  struct sn_module *m = l->m;
  sn_value phi = sn_add_phi(m, merge, sn_first_instr(m, merge), type);
  sn_value otherwise = which < 0 ? sn_scalar(m, SN_SHAPE_BOOL, false) : sn_undef(m, type);
  for (uint32_t slot = 0; slot < sn_num_preds(m, merge); slot++)
    sn_set_src(m, phi, slot, sn_whole(otherwise));
  for (uint32_t i = leader; i; i = l->far.items[i - 1].next) {
    const struct far_jump *far = &l->far.items[i - 1];
    if (goes_with(far, &l->far.items[leader - 1]))
      sn_set_src(m, phi, far->slot,
                 which < 0 ? sn_whole(sn_scalar(m, SN_SHAPE_BOOL, true)) : far->carried[which]);
  }
  return sn_whole(phi);
}

static void jump_again(struct legaliser *l, sn_region crossed, uint32_t leader, bool is_certain) {
  struct sn_module *m = l->m;
  struct far_jump kind = l->far.items[leader - 1];
  struct sn_builder b = {.m = m};
  sn_cursor_after_region(&b, crossed);
  if (is_certain) {
    sn_delete(m, b.before);
    b.before = SN_NO_VALUE;
  } else {
    sn_ref taken = gather(l, b.block, leader, sn_shape_type(m, SN_SHAPE_BOOL), -1);
    sn_region branch = sn_build_region(&b, SN_OP_IF, taken);
    sn_add_jump(m, sn_second_arm(m, branch), SN_OP_BREAK, branch);
  }
  sn_value jump = sn_build_jump(&b, kind.op, kind.region);
  int which = 0;
  sn_for_phis (m, phi, sn_jump_target(m, jump)) {
    sn_set_src(m, phi, sn_jump_slot(m, jump),
               gather(l, sn_merge_block(m, crossed), leader, sn_type_of(m, phi), which++));
  }
  for (uint32_t i = leader; i; i = l->far.items[i - 1].next) {
    if (goes_with(&l->far.items[i - 1], &kind))
      l->far.items[i - 1].jump = SN_NO_VALUE;
  }
}

static void relay(struct legaliser *l, sn_region crossed, uint32_t last) {
  bool was_unreachable = !sn_num_preds(l->m, sn_merge_block(l->m, crossed));
  for (uint32_t i = last; i; i = l->far.items[i - 1].next)
    divert(l->m, &l->far.items[i - 1], crossed);
  // Each test goes before those already built, so the first can do without one.
  for (uint32_t i = last; i; i = l->far.items[i - 1].next) {
    if (l->far.items[i - 1].jump)
      jump_again(l, crossed, i, was_unreachable && i == last);
  }
}

// The jumps that a relay builds lie ahead of the walk, which takes them on outwards.
static void relay_far_jumps(struct legaliser *l, sn_value function) {
  struct sn_module *m = l->m;
  for (sn_block block = sn_entry_block(m, function); block; block = sn_next_block(m, block)) {
    uint32_t crossing = around(l, block)->far_jumps;
    if (crossing) {
      sn_region crossed = sn_region_before(m, block);
      around(l, block)->far_jumps = 0;
      relay(l, crossed, crossing);
      block = sn_merge_block(m, crossed);
    }
    struct surroundings here = survey(l, block);
    sn_value last = sn_last_instr(m, block);
    sn_region in_the_way = sn_is(m, last, SN_JUMP) ? obstacle(m, &here, last) : SN_NO_VALUE;
    if (in_the_way && sn_op(m, in_the_way) != SN_OP_IF) {
      uint32_t *list = &around(l, sn_merge_block(m, in_the_way))->far_jumps;
      sn_push(m->env, &l->far,
              (struct far_jump){.jump = last,
                                .op = sn_op(m, last),
                                .region = sn_jump_region(m, last),
                                .next = *list});
      *list = l->far.count;
    }
  }
  l->far.count = 0;
}

bool sn_pass_legalise_exits(struct sn_module *m) {
  struct legaliser l = {.m = m};
  bool changed = false;
  bool added_edges = false;
  sn_for_functions (m, function) {
    if (!sn_next_block(m, sn_entry_block(m, function)))
      continue;
    for (inspect(&l, function); l.to_reshape.count || l.has_far_jumps; inspect(&l, function)) {
      if (!l.to_reshape.count) {
        relay_far_jumps(&l, function);
        added_edges = true;
      }
      while (l.to_reshape.count)
        reshape(m, sn_pop(&l.to_reshape));
      changed = true;
    }
  }
  if (added_edges)
    sn_repair_ssa(m);
  return changed;
}
