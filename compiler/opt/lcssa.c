// Loop-closed SSA: a value that is used outside its loop gets there through a phi at each exit,
// where a back end can tell the value of one iteration from that with which each lane left.
//
// An exit is the target of any jump out of the loop, however far. Each escaping value becomes a
// variable of the phi builder, which also joins the phis of different exits. Values that can have
// no phi (pointers, images, storage-only numbers) are left as they are. Keeps control flow, and is
// linear in the code and in the regions that each value escapes from.
#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/dominance.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/phi_builder.h"
#include "compiler/opt/passes.h"

// What happens to a variable in a block: an outside use, its definition, or with neither, the
// start of the region that holds them all, beyond which the phi builder need not look.
struct access {
  uint32_t variable;
  sn_use use;
  sn_value definition;
  uint32_t next; // 1 + the index of the block's next access
};

struct accesses SN_VECTOR(struct access);

struct closer {
  struct sn_module *m;
  struct sn_phi_builder phis;
  struct accesses accesses;
  uint32_t *first_access; // by block index: 1 + an index into `accesses`
};

static uint32_t end_of(const struct sn_module *m, sn_region region) {
  return sn_block_order(m, sn_merge_block(m, region));
}

// `block` comes after `home`.
static bool is_past_loop(const struct sn_module *m, sn_block home, sn_block block) {
  sn_region loop = sn_loop_place(m, home).loop;
  return loop && sn_block_order(m, block) >= end_of(m, loop);
}

static void add_access(struct closer *c, sn_block block, struct access access) {
  uint32_t *first = &c->first_access[sn_block_index(c->m, block)];
  access.next = *first;
  sn_push(c->m->env, &c->accesses, access);
  *first = c->accesses.count;
}

static void find_outside_uses(struct closer *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_block home = sn_block_of(m, v);
  uint32_t variable = c->phis.variables.count;
  uint32_t last = 0;
  sn_for_uses (m, use, v) {
    sn_block block = sn_use_block(m, use);
    if (block == home || !is_past_loop(m, home, block))
      continue;
    if (!last && !sn_can_pass_through_phi(m, v))
      return;
    add_access(c, block, (struct access){.variable = variable, .use = use});
    last = SN_MAX(last, sn_block_order(m, block));
  }
  if (!last)
    return;
  sn_phi_add_variable(&c->phis, sn_type_of(m, v), sn_flags(m, v) & (SN_RELAXED | SN_NON_UNIFORM));
  add_access(c, home, (struct access){.variable = variable, .definition = v});
  sn_region region = sn_block_region(m, home);
  while (sn_op(m, region) != SN_OP_FUNCTION && end_of(m, region) <= last)
    region = sn_parent_region(m, region);
  if (sn_op(m, region) != SN_OP_FUNCTION)
    add_access(c, sn_block_of(m, region), (struct access){.variable = variable});
}

static void walk_accesses(struct closer *c, sn_block block, bool rewrites) {
  struct sn_module *m = c->m;
  for (uint32_t next = c->first_access[sn_block_index(m, block)]; next;) {
    struct access access = c->accesses.items[next - 1];
    next = access.next;
    if (!rewrites && access.use) {
      sn_phi_note_read(&c->phis, access.variable);
    } else if (!rewrites) {
      sn_phi_note_write(&c->phis, access.variable);
    } else if (access.use) {
      sn_ref closed = sn_phi_get(&c->phis, access.variable);
      sn_set_use(m, access.use, sn_swizzled(m, closed, sn_use_ref(m, access.use).swizzle));
    } else if (access.definition) {
      sn_phi_set(&c->phis, access.variable, sn_whole(access.definition));
    }
  }
}

static bool close_loops(struct closer *c, sn_value function) {
  const struct sn_module *m = c->m;
  c->accesses.count = 0;
  sn_for_blocks (m, block, function) {
    if (!sn_loop_place(m, block).loop)
      continue;
    sn_for_instrs (m, v, block)
      find_outside_uses(c, v);
  }
  if (!c->accesses.count)
    return false;
  sn_for_blocks (m, block, function) {
    sn_phi_visit(&c->phis, block);
    walk_accesses(c, block, false);
  }
  sn_phi_plan(&c->phis);
  sn_for_blocks (m, block, function) {
    sn_phi_enter(&c->phis, block);
    walk_accesses(c, block, true);
    sn_phi_leave(&c->phis, block);
  }
  sn_phi_finish(&c->phis);
  return true;
}

static bool has_loop(const struct sn_module *m, sn_value function) {
  sn_for_blocks (m, block, function) {
    if (sn_op(m, sn_last_instr(m, block)) == SN_OP_LOOP)
      return true;
  }
  return false;
}

bool sn_pass_lcssa(struct sn_module *m) {
  struct closer c = {.m = m};
  bool changed = false;
  sn_for_functions (m, function) {
    if (!has_loop(m, function))
      continue;
    if (!c.first_access) {
      sn_require_dominance(m);
      sn_require_loops(m);
      c.first_access = sn_scratch_zeroed(m->env, uint32_t, m->num_blocks);
      c.phis = sn_phi_builder_for(m);
      c.phis.ignores_back_edges = true; // a definition runs after the last back edge around it
      c.phis.wants_phi = is_past_loop;
    }
    changed |= close_loops(&c, function);
  }
  return changed;
}
