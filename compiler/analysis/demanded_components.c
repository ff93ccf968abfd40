#include "compiler/analysis/demanded_components.h"

bool sn_works_by_lane(const struct sn_module *m, sn_value v) {
  if (!sn_components(m, v))
    return false;
  switch (sn_op(m, v)) {
  case SN_OP_VECTOR_TIMES_SCALAR:
  case SN_OP_BIT_FIELD_INSERT:
  case SN_OP_BIT_FIELD_SEXTRACT:
  case SN_OP_BIT_FIELD_UEXTRACT:
    return true;
  default:
    if (!sn_is(m, v, SN_LANEWISE) && sn_op(m, v) != SN_OP_BITCAST)
      return false;
  }
  // A source may be of a type without a shape, such as bfloat16.
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    if (!sn_components(m, sn_src_value(m, v, slot)))
      return false;
  }
  return sn_op(m, v) != SN_OP_BITCAST ||
         sn_ref_components(m, sn_src(m, v, 0)) == sn_components(m, v);
}

enum { REACHED = 1 << SN_MAX_COMPONENTS };

struct demand {
  const struct sn_module *m;
  uint8_t *masks; // with REACHED, until the end
  struct sn_values reached;
  struct sn_values grown;
};

// A division must not be given an undefined divisor, even in a lane that nothing reads.
static inline bool passes_demand_on(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  return sn_components(m, v) > 1 && !(sn_flags(m, v) & SN_DECORATED) &&
         !sn_op_is(op, SN_MAY_TRAP) &&
         (op == SN_OP_PHI || op == SN_OP_VEC || sn_works_by_lane(m, v));
}

static void reach(struct demand *d, sn_value v) {
  uint8_t *mask = &d->masks[sn_index(d->m, v)];
  if (!*mask)
    sn_push(d->m->env, &d->reached, v);
  *mask |= REACHED;
}

static inline void demand(struct demand *d, sn_value v, uint32_t mask) {
  uint8_t *known = &d->masks[sn_index(d->m, v)];
  if (!*known || !(mask & ~*known))
    return;
  *known |= mask;
  if (passes_demand_on(d->m, v))
    sn_push(d->m->env, &d->grown, v);
}

static void follow_uses(struct demand *d, sn_value v) {
  const struct sn_module *m = d->m;
  sn_for_uses (m, use, v) {
    if (passes_demand_on(m, sn_user(m, use)))
      reach(d, sn_user(m, use));
    else
      demand(d, v, sn_ref_mask(m, sn_use_ref(m, use)));
  }
}

static void demand_sources(struct demand *d, sn_value v) {
  const struct sn_module *m = d->m;
  uint32_t wanted = d->masks[sn_index(m, v)];
  for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++) {
    if (sn_op(m, v) == SN_OP_VEC && !(wanted >> slot & 1))
      continue;
    sn_ref src = sn_src(m, v, slot);
    bool is_scalar = sn_ref_components(m, src) == 1;
    uint32_t mask = 0;
    for (uint32_t i = 0; i < sn_components(m, v); i++)
      mask |= (wanted >> i & 1) << sn_ref_lane(src, is_scalar ? 0 : i);
    demand(d, src.value, mask);
  }
}

const uint8_t *sn_demanded_components(const struct sn_module *m, sn_opcode op,
                                      struct sn_values *found) {
  struct demand d = {.m = m, .masks = sn_scratch_zeroed(m->env, uint8_t, m->num_values)};
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (op ? sn_op(m, v) == op : sn_components(m, v) != 0)
          reach(&d, v);
      }
    }
  }
  for (uint32_t i = 0; found && i < d.reached.count; i++)
    sn_push(m->env, found, d.reached.items[i]);
  for (uint32_t i = 0; i < d.reached.count; i++)
    follow_uses(&d, d.reached.items[i]);
  while (d.grown.count)
    demand_sources(&d, sn_pop(&d.grown));
  for (uint32_t i = 0; i < d.reached.count; i++)
    d.masks[sn_index(m, d.reached.items[i])] &= ~REACHED;
  return d.masks;
}
