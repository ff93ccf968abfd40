// Computes RelaxedPrecision float arithmetic in 16 bits, where that pays. Scalar operations that
// feed one another form a web, which is narrowed whole or not at all. A half operation takes half
// the time and half a register, but each value that enters or leaves the web takes a conversion,
// so a web needs OPERATIONS_PER_CONVERSION for each of those.
//
// Needs expand-arithmetic and dead-code first. Keeps control flow, and takes nearly linear time.
#include <math.h>

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/float_controls.h"
#include "compiler/lower/convert.h"
#include "compiler/lower/passes.h"

enum { OPERATIONS_PER_CONVERSION = 4, HALF = SN_SHAPE(SN_BASE_FLOAT, 16, 1) };

struct member {
  uint32_t parent; // towards the root of its web; 0 for a value that is in none
  int32_t gain;    // at a root: the web's operations, less the price of its conversions
  uint8_t counted; // of any value: the components whose way into a web has been priced
};

struct narrower {
  struct sn_builder b;
  struct member *members; // by value index
  struct sn_values order;
  uint32_t num_values;
};

static bool has_half_form(sn_opcode op) {
  switch (op) {
  case SN_OP_FADD:
  case SN_OP_FSUB:
  case SN_OP_FMUL:
  case SN_OP_FMA:
  case SN_OP_FNEGATE:
  case SN_OP_FABS:
  case SN_OP_FSIGN:
  case SN_OP_FMIN:
  case SN_OP_FMAX:
  case SN_OP_FCLAMP:
  case SN_OP_FLOOR:
  case SN_OP_CEIL:
  case SN_OP_TRUNC:
  case SN_OP_ROUND_EVEN:
  case SN_OP_FDIV:
  case SN_OP_SQRT:
  case SN_OP_INVERSE_SQRT:
  case SN_OP_EXP2:
  case SN_OP_LOG2:
  case SN_OP_SELECT:
  case SN_OP_PHI:
    return true;
  default:
    return false;
  }
}

static bool fits_half(const struct sn_module *m, sn_ref src) {
  uint64_t bits;
  if (sn_ref_shape(m, src) != SN_SHAPE_F32 || !sn_scalar_constant(m, src, &bits))
    return true;
  double size = fabs(sn_float_from_bits(bits, SN_SHAPE_F32));
  return size == 0 || (size >= 0x1p-14 && size <= 65504);
}

static bool can_narrow(const struct sn_module *m, sn_value v) {
  if (sn_shape_of(m, v) != SN_SHAPE_F32 || !has_half_form(sn_op(m, v)) ||
      (sn_flags(m, v) & (SN_RELAXED | SN_EXACT | SN_DECORATED)) != SN_RELAXED)
    return false;
  sn_for_srcs (m, use, v) {
    if (!fits_half(m, sn_use_ref(m, use)))
      return false;
  }
  return true;
}

// 0 if the value is in no web.
static uint32_t web_of(struct narrower *n, sn_value v) {
  uint32_t i = sn_index(n->b.m, v);
  i = i < n->num_values && n->members[i].parent ? i : 0;
  while (n->members[i].parent != i)
    i = n->members[i].parent = n->members[n->members[i].parent].parent;
  return i;
}

static void join_sources(struct narrower *n, sn_value v) {
  sn_for_srcs (n->b.m, use, v) {
    uint32_t other = web_of(n, sn_use_ref(n->b.m, use).value);
    if (other)
      n->members[web_of(n, v)].parent = other;
  }
}

static bool leaves_web(struct narrower *n, sn_value v) {
  sn_for_uses (n->b.m, use, v) {
    if (!web_of(n, sn_user(n->b.m, use)))
      return true;
  }
  return false;
}

static void price(struct narrower *n, sn_value v) {
  const struct sn_module *m = n->b.m;
  int32_t conversions = leaves_web(n, v);
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    if (sn_ref_shape(m, src) != SN_SHAPE_F32 || sn_is_interned(m, src.value) ||
        web_of(n, src.value))
      continue;
    uint8_t *counted = &n->members[sn_index(m, src.value)].counted;
    conversions += !(*counted & sn_ref_mask(m, src));
    *counted |= sn_ref_mask(m, src);
  }
  sn_opcode op = sn_op(m, v);
  bool is_work = op != SN_OP_PHI && op != SN_OP_FNEGATE && op != SN_OP_FABS;
  n->members[web_of(n, v)].gain += is_work - OPERATIONS_PER_CONVERSION * conversions;
}

// Each use converts for itself, and value-numbering shares the conversions.
static void convert_at_use(struct narrower *n, sn_use use, sn_shape to) {
  struct sn_module *m = n->b.m;
  sn_value user = sn_user(m, use);
  bool is_phi = sn_op(m, user) == SN_OP_PHI;
  sn_cursor_before(&n->b, is_phi ? sn_last_instr(m, sn_use_block(m, use)) : user);
  sn_ref src = sn_use_ref(m, use);
  to = sn_shape_resized(to, sn_ref_components(m, src));
  sn_set_use(m, use, sn_build_conversion(&n->b, SN_OP_FCONVERT, to, src));
}

static void narrow(struct narrower *n, sn_value v) {
  struct sn_module *m = n->b.m;
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    if (sn_ref_shape(m, src) == SN_SHAPE_F32 && !web_of(n, src.value))
      convert_at_use(n, use, HALF);
  }
  sn_set_type(m, v, sn_shape_type(m, HALF));
  sn_set_flags(m, v, sn_flags(m, v) & ~SN_RELAXED);
  sn_for_uses (m, use, v) {
    if (!web_of(n, sn_user(m, use)))
      convert_at_use(n, use, SN_SHAPE_F32);
  }
}

bool sn_pass_narrow_relaxed(struct sn_module *m) {
  if (sn_float_controls(m) != SN_FLOAT_KNOWN)
    return false;
  struct narrower n = {.b.m = m, .num_values = m->num_values};
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        if (can_narrow(m, v))
          sn_push(m->env, &n.order, v);
      }
    }
  }
  if (!n.order.count)
    return false;
  n.members = sn_scratch_zeroed(m->env, struct member, n.num_values);
  for (uint32_t i = 0; i < n.order.count; i++)
    n.members[sn_index(m, n.order.items[i])].parent = sn_index(m, n.order.items[i]);
  for (uint32_t i = 0; i < n.order.count; i++)
    join_sources(&n, n.order.items[i]);
  for (uint32_t i = 0; i < n.order.count; i++)
    price(&n, n.order.items[i]);
  bool changed = false;
  for (uint32_t i = 0; i < n.order.count; i++) {
    if (n.members[web_of(&n, n.order.items[i])].gain >= 0) {
      narrow(&n, n.order.items[i]);
      changed = true;
    }
  }
  if (changed)
    sn_add_capability(m, SN_CapabilityFloat16);
  return changed;
}
