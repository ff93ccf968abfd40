// Sparse conditional constant propagation, after Wegman and Zadeck. Every value is taken to be
// constant and every edge to be dead until shown otherwise, which proves what simplify cannot: that
// a value stays the same around a loop. Phis that only ever carry one value, constant or not, are
// then found in the same optimistic way.
//
// Values are replaced, and the branches on them left for simplify, so control flow is kept. Linear:
// a value is lowered at most twice. A function without a loop phi that could gain costs one walk
// over its blocks.
#include "compiler/analysis/dominance.h"
#include "compiler/opt/evaluate.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"

enum {
  MAX_SRCS = 4,       // of what can be evaluated
  MAX_LOOK_BACK = 24, // values looked at, when asking whether a phi could gain
  MAX_PHI_SWEEPS = 8, // a function whose phis take longer to settle keeps them
};

enum block_state { ENTERED = 1 << 0 /* by its opener */, QUEUED = 1 << 1, VISITED = 1 << 2 };

struct propagator {
  struct sn_module *m;
  // By value index: none until it is reached, then a constant, then itself if it varies.
  sn_value *known;
  uint8_t *states; // by block index
  sn_ref *same;    // by a phi's index: the one value that it carries, or itself
  struct sn_blocks reached;
  struct sn_values lowered;
  struct sn_values phis; // those that vary, in layout order
};

static bool is_loop_head(const struct sn_module *m, sn_block block) {
  return sn_block_role(m, block) == SN_ROLE_FIRST && sn_num_preds(m, block) == 2;
}

// ---- Is there anything to find? ----

// Does this source decide the operation, whatever the other is?
static bool absorbs(const struct sn_module *m, sn_value v, sn_value constant) {
  sn_opcode op = sn_op(m, v);
  if (sn_op(m, constant) != SN_OP_CONSTANT || sn_type_of(m, constant) != sn_type_of(m, v))
    return false;
  if (sn_scalar_bits(m, constant))
    return op == SN_OP_LOGICAL_OR;
  return op == SN_OP_LOGICAL_AND || op == SN_OP_BITWISE_AND || op == SN_OP_IMUL;
}

// A look back from a loop's phi. It guesses yes once its steps are spent, which bounds recursion.
struct guess {
  const struct sn_module *m;
  sn_value phi;
  sn_value entry;
  uint32_t steps;
};

static bool is_counter(const struct sn_module *m, sn_value phi) {
  sn_value back = sn_src_value(m, phi, 1);
  sn_opcode op = sn_op(m, back);
  return (op == SN_OP_IADD || op == SN_OP_ISUB || op == SN_OP_FADD) &&
         sn_src_value(m, back, 0) == phi && sn_is_constant(m, sn_src_value(m, back, 1));
}

static bool may_be_constant(struct guess *g, sn_value v) {
  const struct sn_module *m = g->m;
  sn_opcode op = sn_op(m, v);
  if (sn_is_declared(m, v))
    return sn_is_constant(m, v);
  if (!g->steps)
    return true;
  g->steps--;
  if (op == SN_OP_PHI && is_loop_head(m, sn_block_of(m, v)))
    return !is_counter(m, v) && may_be_constant(g, sn_src_value(m, v, 0));
  if ((op != SN_OP_PHI && sn_op_is(op, SN_NEVER_FOLDS | SN_CONVERGENT)) ||
      sn_num_srcs(m, v) > MAX_SRCS)
    return false;
  if (op == SN_OP_SELECT)
    return may_be_constant(g, sn_src_value(m, v, 0));
  sn_for_srcs (m, use, v) {
    if (sn_use_ref(m, use).value == g->phi && absorbs(m, v, g->entry))
      return true;
  }
  sn_for_srcs (m, use, v) {
    if (!may_be_constant(g, sn_use_ref(m, use).value))
      return false;
  }
  return true;
}

// May the value be what the phi starts as?
static bool may_keep(struct guess *g, sn_value v) {
  const struct sn_module *m = g->m;
  if (v == g->phi || v == g->entry || !g->steps)
    return true;
  if (sn_op(m, v) != SN_OP_PHI)
    return sn_is_constant(m, g->entry) && !sn_is_declared(m, v) && may_be_constant(g, v);
  g->steps--;
  // A selector that turns out constant may cut off the sources that differ.
  sn_block block = sn_block_of(m, v);
  sn_region region =
      sn_block_role(m, block) == SN_ROLE_MERGE ? sn_region_before(m, block) : SN_NO_VALUE;
  if (sn_num_srcs(m, region) && may_be_constant(g, sn_src_value(m, region, 0)))
    return true;
  sn_for_srcs (m, use, v) {
    if (!may_keep(g, sn_use_ref(m, use).value))
      return false;
    if (!g->steps)
      break;
  }
  return true;
}

static bool could_gain(const struct sn_module *m, sn_value phi) {
  struct guess guess = {m, phi, sn_src_value(m, phi, 0), MAX_LOOK_BACK};
  return !is_counter(m, phi) && may_keep(&guess, sn_src_value(m, phi, 1));
}

static bool has_promising_phi(const struct sn_module *m, sn_value function) {
  sn_for_blocks (m, block, function) {
    if (!is_loop_head(m, block))
      continue;
    sn_for_phis (m, phi, block) {
      if (could_gain(m, phi))
        return true;
    }
  }
  return false;
}

// ---- Values ----

// The constant that a source is so far, or none if it varies. Its definition has been reached.
static sn_value constant_of(const struct propagator *p, sn_ref ref) {
  struct sn_module *m = p->m;
  sn_value known = sn_is_declared(m, ref.value) ? ref.value : p->known[sn_index(m, ref.value)];
  return sn_is_constant(m, known) ? sn_forward(m, (sn_ref){known, ref.swizzle}).value : SN_NO_VALUE;
}

// Meets what is known of a value with a constant, or with none for "varies".
static void lower(struct propagator *p, sn_value v, sn_value constant) {
  sn_value *known = &p->known[sn_index(p->m, v)];
  if (*known == v || (constant && *known == constant))
    return;
  // Users are visited after a first result anyway.
  if (*known)
    sn_push(p->m->env, &p->lowered, v);
  *known = *known || !constant || sn_flags(p->m, v) & SN_DECORATED ? v : constant;
}

static sn_value evaluate(const struct propagator *p, sn_value v) {
  struct sn_module *m = p->m;
  if (sn_is(m, v, SN_NEVER_FOLDS) || !sn_components(m, v) || sn_num_srcs(m, v) > MAX_SRCS)
    return SN_NO_VALUE;
  sn_ref srcs[MAX_SRCS] = {0};
  struct sn_expr expr = sn_expr_of(m, v, srcs);
  bool all_known = true;
  for (uint32_t i = 0; i < expr.num_srcs; i++) {
    srcs[i] = sn_whole(constant_of(p, srcs[i]));
    if (absorbs(m, v, srcs[i].value))
      return srcs[i].value;
    all_known &= srcs[i].value != SN_NO_VALUE;
  }
  if (expr.op == SN_OP_SELECT && sn_op(m, srcs[0].value) == SN_OP_CONSTANT)
    return srcs[sn_scalar_bits(m, srcs[0].value) ? 1 : 2].value;
  if (expr.op == SN_OP_SELECT && srcs[1].value == srcs[2].value)
    return srcs[1].value;
  return all_known ? sn_evaluate(m, &expr) : SN_NO_VALUE;
}

// ---- Edges ----

static uint8_t *state_of(const struct propagator *p, sn_block block) {
  return &p->states[sn_block_index(p->m, block)];
}

static bool is_live_edge(const struct propagator *p, sn_block block, uint32_t slot) {
  sn_value pred = sn_pred(p->m, block, slot);
  return sn_is(p->m, pred, SN_JUMP) ? *state_of(p, sn_block_of(p->m, pred)) & VISITED
                                    : *state_of(p, block) & ENTERED;
}

static void take_edge(struct propagator *p, sn_block target, uint32_t slot) {
  sn_for_phis (p->m, phi, target)
    lower(p, phi, constant_of(p, sn_src(p->m, phi, slot)));
  if (!(*state_of(p, target) & QUEUED))
    sn_push(p->m->env, &p->reached, target);
  *state_of(p, target) |= QUEUED;
}

static void enter_arm(struct propagator *p, sn_block arm) {
  *state_of(p, arm) |= ENTERED;
  take_edge(p, arm, 0);
}

static void open_region(struct propagator *p, sn_region region) {
  const struct sn_module *m = p->m;
  sn_value selector = sn_num_srcs(m, region) ? constant_of(p, sn_src(m, region, 0)) : SN_NO_VALUE;
  if (!sn_num_srcs(m, region)) {
    enter_arm(p, sn_first_arm(m, region));
  } else if (selector) {
    enter_arm(p, sn_arm_taken(m, region, sn_scalar_bits(m, selector)));
  } else {
    sn_for_arms (m, arm, region)
      enter_arm(p, arm);
  }
}

// ---- Propagation ----

static void visit_block(struct propagator *p, sn_block block) {
  const struct sn_module *m = p->m;
  sn_value v = sn_first_after_phis(m, block);
  for (; sn_next(m, v); v = sn_next(m, v))
    lower(p, v, evaluate(p, v));
  *state_of(p, block) |= VISITED;
  if (sn_is(m, v, SN_JUMP))
    take_edge(p, sn_jump_target(m, v), sn_jump_slot(m, v));
  else if (sn_is(m, v, SN_OPENS_REGION))
    open_region(p, v);
}

static void revisit_users(struct propagator *p, sn_value v) {
  const struct sn_module *m = p->m;
  sn_for_uses (m, use, v) {
    sn_value user = sn_user(m, use);
    sn_value known = p->known[sn_index(m, user)];
    if (sn_op(m, user) == SN_OP_PHI) {
      if (is_live_edge(p, sn_block_of(m, user), sn_use_slot(m, use)))
        lower(p, user, SN_NO_VALUE);
    } else if (sn_is(m, user, SN_OPENS_REGION)) {
      if (*state_of(p, sn_block_of(m, user)) & VISITED)
        open_region(p, user);
    } else if (known && known != user) {
      lower(p, user, evaluate(p, user));
    }
  }
}

static void propagate(struct propagator *p, sn_value function) {
  visit_block(p, sn_entry_block(p->m, function));
  while (p->lowered.count || p->reached.count) {
    if (p->lowered.count)
      revisit_users(p, sn_pop(&p->lowered));
    else
      visit_block(p, sn_pop(&p->reached));
  }
}

// Also lists the phis that are left.
static bool replace_constants(struct propagator *p, sn_value function) {
  struct sn_module *m = p->m;
  bool changed = false;
  p->phis.count = 0;
  sn_for_blocks (m, block, function) {
    sn_for_instrs (m, v, block) {
      sn_value known = p->known[sn_index(m, v)];
      if (known && known != v) {
        sn_replace_uses(m, v, sn_whole(known));
        sn_delete(m, v);
        changed = true;
      } else if (known && sn_op(m, v) == SN_OP_PHI) {
        sn_push(m->env, &p->phis, v);
      }
    }
  }
  return changed;
}

// ---- Redundant phis ----

static sn_ref *same_of(const struct propagator *p, sn_value phi) {
  return &p->same[sn_index(p->m, phi)];
}

static sn_ref carried_by(const struct propagator *p, sn_value phi, uint32_t slot) {
  sn_ref src = sn_src(p->m, phi, slot);
  bool is_phi = sn_op(p->m, src.value) == SN_OP_PHI;
  return is_phi ? sn_swizzled(p->m, *same_of(p, src.value), src.swizzle) : src;
}

// A loop's phi is taken to keep its first value.
static sn_ref merge_sources(const struct propagator *p, sn_value phi) {
  const struct sn_module *m = p->m;
  sn_block block = sn_block_of(m, phi);
  uint32_t count = is_loop_head(m, block) ? 1 : sn_num_srcs(m, phi);
  sn_ref sole = SN_NO_REF;
  for (uint32_t slot = 0; slot < count; slot++) {
    if (!is_live_edge(p, block, slot))
      continue;
    sn_ref src = carried_by(p, phi, slot);
    if (sole.value && !sn_same_ref(src, sole))
      return sn_whole(phi);
    sole = src;
  }
  bool is_special = sn_flags(m, phi) & (SN_DECORATED | (SN_NON_UNIFORM & ~sn_flags(m, sole.value)));
  return is_special ? sn_whole(phi) : sole;
}

// One sweep in layout order. A phi that stands for itself does so for good, and leaves the list.
// True if every back edge bore out what was assumed.
static bool sweep_phis(struct propagator *p) {
  const struct sn_module *m = p->m;
  for (uint32_t i = 0; i < p->phis.count; i++)
    *same_of(p, p->phis.items[i]) = merge_sources(p, p->phis.items[i]);
  bool settled = true;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < p->phis.count; i++) {
    sn_value phi = p->phis.items[i];
    sn_block block = sn_block_of(m, phi);
    if (same_of(p, phi)->value == phi)
      continue;
    if (is_loop_head(m, block) && is_live_edge(p, block, 1) &&
        !sn_same_ref(carried_by(p, phi, 1), *same_of(p, phi))) {
      sn_push(m->env, &p->lowered, phi);
      settled = false;
    } else {
      p->phis.items[kept++] = phi;
    }
  }
  p->phis.count = kept;
  while (p->lowered.count) {
    sn_value phi = sn_pop(&p->lowered);
    *same_of(p, phi) = sn_whole(phi);
  }
  return settled;
}

static bool replace_redundant_phis(struct propagator *p) {
  struct sn_module *m = p->m;
  for (uint32_t sweeps = 1; !sweep_phis(p); sweeps++) {
    if (sweeps == MAX_PHI_SWEEPS)
      return false;
  }
  bool changed = false;
  for (uint32_t i = 0; i < p->phis.count; i++) {
    sn_value phi = p->phis.items[i];
    sn_ref same = *same_of(p, phi);
    // Dead edges are still there, and may lead around the definition.
    sn_require_dominance(m);
    if (sn_dominates(m, sn_block_of(m, same.value), sn_block_of(m, phi))) {
      sn_replace_uses(m, phi, same);
      sn_delete(m, phi);
      changed = true;
    }
  }
  return changed;
}

bool sn_pass_propagate_constants(struct sn_module *m) {
  struct propagator p = {.m = m};
  bool changed = false;
  sn_for_functions (m, function) {
    if (!has_promising_phi(m, function))
      continue;
    if (!p.known) {
      p.known = sn_scratch_zeroed(m->env, sn_value, m->num_values);
      p.same = sn_scratch(m->env, sn_ref, m->num_values);
      p.states = sn_scratch_zeroed(m->env, uint8_t, m->num_blocks);
    }
    propagate(&p, function);
    changed |= replace_constants(&p, function);
    changed |= replace_redundant_phis(&p);
  }
  return changed;
}
