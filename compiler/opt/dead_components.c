// Finds the components of each vector that something reads, and makes the other sources of each
// `vec` undefined, so that dead-code can remove what computed them. Demand passes through lanewise
// operations, `vec` and phis, around loops too; everything else demands all that it reads.
//
// Vectors keep their size: a narrower one would cost its users a shuffle. Only what a `vec` flows
// into is visited, at most once for each component. Keeps the control flow.
#include "compiler/analysis/capabilities.h"
#include "compiler/opt/passes.h"

enum { REACHED = 1 << SN_MAX_COMPONENTS };

struct demand {
  struct sn_module *m;
  uint8_t *masks; // by value index: the demanded components, and whether a `vec` flows into it
  struct sn_values reached; // the vecs first
  struct sn_values pending;
};

static bool passes_demand_on(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  return sn_components(m, v) > 1 && !sn_is_declared(m, v) &&
         (op == SN_OP_VEC || op == SN_OP_PHI ||
          (sn_op_is(op, SN_LANEWISE) && !sn_op_is(op, SN_MAY_TRAP)));
}

static void demand_lanes(struct demand *d, sn_ref ref, uint32_t lanes) {
  const struct sn_module *m = d->m;
  if (!d->masks[sn_index(m, ref.value)])
    return;
  uint32_t mask = 0;
  for (uint32_t i = 0; i < sn_ref_components(m, ref); i++)
    mask |= (lanes >> i & 1) << sn_ref_lane(ref, i);
  uint8_t *known = &d->masks[sn_index(m, ref.value)];
  if (mask & ~*known)
    sn_push(m->env, &d->pending, ref.value);
  *known |= mask;
}

static void pass_demand_on(struct demand *d, sn_value v) {
  const struct sn_module *m = d->m;
  uint32_t mask = d->masks[sn_index(m, v)];
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    sn_ref src = sn_src(m, v, slot);
    if (sn_op(m, v) == SN_OP_VEC)
      demand_lanes(d, src, mask >> slot & 1);
    else
      demand_lanes(d, src, sn_ref_components(m, src) == 1 ? 1 : mask);
  }
}

static void reach(struct demand *d, sn_value v) {
  uint8_t *mask = &d->masks[sn_index(d->m, v)];
  if (!*mask)
    sn_push(d->m->env, &d->reached, v);
  *mask |= REACHED;
}

static void follow_uses(struct demand *d, sn_value v) {
  const struct sn_module *m = d->m;
  sn_for_uses (m, use, v) {
    if (passes_demand_on(m, sn_user(m, use)))
      reach(d, sn_user(m, use));
    else
      demand_lanes(d, sn_use_ref(m, use), UINT32_MAX);
  }
}

static bool trim(struct demand *d, sn_value vec) {
  struct sn_module *m = d->m;
  uint32_t mask = d->masks[sn_index(m, vec)];
  bool changed = false;
  for (uint32_t slot = 0; slot < sn_num_srcs(m, vec); slot++) {
    if (mask >> slot & 1 || sn_op(m, sn_src_value(m, vec, slot)) == SN_OP_UNDEF ||
        sn_is_storage_only(m, sn_shape_of(m, vec)))
      continue;
    sn_set_src(m, vec, slot, sn_whole(sn_undef(m, sn_ref_type(m, sn_src(m, vec, slot)))));
    changed = true;
  }
  return changed;
}

bool sn_pass_dead_components(struct sn_module *m) {
  struct demand d = {.m = m, .masks = sn_scratch_zeroed(m->env, uint8_t, m->num_values)};
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (sn_op(m, v) == SN_OP_VEC)
          reach(&d, v);
      }
    }
  }
  uint32_t num_vecs = d.reached.count;
  for (uint32_t i = 0; i < d.reached.count; i++)
    follow_uses(&d, d.reached.items[i]);
  while (d.pending.count)
    pass_demand_on(&d, sn_pop(&d.pending));
  bool changed = false;
  for (uint32_t i = 0; i < num_vecs; i++)
    changed |= trim(&d, d.reached.items[i]);
  return changed;
}
