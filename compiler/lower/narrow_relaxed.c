// Computes RelaxedPrecision float arithmetic in 16 bits, where that pays. Scalar operations that
// feed one another form a web, which is narrowed whole or not at all. A half operation takes half
// the time and half a register, but a value that enters or leaves the web may take a conversion,
// so a web needs more than OPERATIONS_PER_CONVERSION for each of those.
//
// The prices are those of a machine with half registers. It reads uniforms, varyings and texels in
// either width, a sum or a product can write either, and so can a fragment shader's outputs.
// Arithmetic on uniforms alone stays in 32 bits, since such a machine does it once for a draw.
//
// Needs expand-arithmetic and dead-code first. Keeps control flow, and takes nearly linear time.
#include <math.h>

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/float_controls.h"
#include "compiler/lower/convert.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/uniform_load.h"

enum { OPERATIONS_PER_CONVERSION = 4, HALF = SN_SHAPE(SN_BASE_FLOAT, 16, 1) };

struct member {
  uint32_t parent; // towards the root of its web; 0 for a value that is in none
  int32_t gain;    // at a root: the web's operations, less the price of its conversions
  uint32_t halves; // of a value that enters a web: one past its first place in `conversions`
  uint8_t counted; // likewise: the components whose way in has been priced
  uint8_t outside; // the components that something outside every web reads, if `is_surveyed`
  bool is_surveyed : 1;
  bool is_uniform : 1;
};

struct narrower {
  struct sn_builder b;
  struct member *members; // by value index
  struct sn_values order;
  struct sn_values conversions; // SN_MAX_COMPONENTS for each value that has any
  uint32_t num_values;
  bool is_fragment;
};

static struct member *member_of(const struct narrower *n, sn_value v) {
  uint32_t i = sn_index(n->b.m, v);
  return &n->members[i < n->num_values ? i : 0];
}

// 0 if the value is in no web.
static uint32_t web_of(struct narrower *n, sn_value v) {
  uint32_t i = member_of(n, v)->parent;
  while (n->members[i].parent != i)
    i = n->members[i].parent = n->members[n->members[i].parent].parent;
  return i;
}

// ---- Webs ----

static bool converts_its_result(sn_opcode op) {
  return op == SN_OP_FADD || op == SN_OP_FSUB || op == SN_OP_FMUL || op == SN_OP_FMA;
}

static bool has_half_form(sn_opcode op) {
  switch (op) {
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
    return converts_its_result(op);
  }
}

static bool fits_half(const struct sn_module *m, sn_ref src) {
  uint64_t bits;
  if (sn_ref_shape(m, src) != SN_SHAPE_F32 || !sn_scalar_constant(m, src, &bits))
    return true;
  double size = fabs(sn_float_from_bits(bits, SN_SHAPE_F32));
  return size == 0 || (size >= 0x1p-14 && size <= 65504);
}

static bool is_exact_half(const struct sn_module *m, sn_ref src) {
  uint64_t bits;
  if (!sn_scalar_constant(m, src, &bits) || !fits_half(m, src))
    return false;
  uint64_t half = sn_converted_bits(SN_OP_FCONVERT, bits, SN_SHAPE_F32, HALF);
  return sn_converted_bits(SN_OP_FCONVERT, half, HALF, SN_SHAPE_F32) == bits;
}

// Whether its sources would all be halves, with no further rounding.
static bool reads_only_halves(const struct narrower *n, sn_value v) {
  const struct sn_module *m = n->b.m;
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    if (sn_ref_shape(m, src) != SN_SHAPE_F32 ||
        (!member_of(n, src.value)->parent && !is_exact_half(m, src)))
      return false;
  }
  return true;
}

// A comparison of halves has the same answer in 16 bits, so it need not be relaxed.
static bool can_narrow(const struct narrower *n, sn_value v) {
  const struct sn_module *m = n->b.m;
  sn_opcode op = sn_op(m, v);
  if (op >= SN_OP_FORD_EQUAL && op <= SN_OP_FUNORD_GREATER_THAN_EQUAL)
    return reads_only_halves(n, v);
  if ((sn_flags(m, v) & (SN_RELAXED | SN_EXACT | SN_DECORATED)) != SN_RELAXED ||
      sn_shape_of(m, v) != SN_SHAPE_F32 || !has_half_form(op))
    return false;
  sn_for_srcs (m, use, v) {
    if (!fits_half(m, sn_use_ref(m, use)))
      return false;
  }
  return true;
}

static uint32_t class_accessed(const struct sn_module *m, sn_value access) {
  return sn_storage_class(m, sn_type_of(m, sn_src_value(m, access, 0)));
}

static bool is_uniform(const struct narrower *n, sn_value v) {
  const struct sn_module *m = n->b.m;
  if (!sn_is(m, v, SN_LANEWISE))
    return sn_is_uniform_load(m, v);
  sn_for_srcs (m, use, v) {
    sn_value src = sn_use_ref(m, use).value;
    if (!member_of(n, src)->is_uniform && !sn_is_interned(m, src))
      return false;
  }
  return true;
}

static void find_members(struct narrower *n, sn_value function) {
  struct sn_module *m = n->b.m;
  sn_for_blocks (m, block, function) {
    sn_for_instrs (m, v, block) {
      struct member *member = member_of(n, v);
      member->is_uniform = is_uniform(n, v);
      if (!member->is_uniform && can_narrow(n, v)) {
        member->parent = sn_index(m, v);
        sn_push(m->env, &n->order, v);
      }
    }
  }
}

static void join_sources(struct narrower *n, sn_value v) {
  sn_for_srcs (n->b.m, use, v) {
    uint32_t other = web_of(n, sn_use_ref(n->b.m, use).value);
    if (other)
      n->members[web_of(n, v)].parent = other;
  }
}

// ---- Prices ----

static bool is_fragment_output(const struct narrower *n, sn_value v) {
  return n->is_fragment && sn_op(n->b.m, v) == SN_OP_STORE &&
         class_accessed(n->b.m, v) == SN_StorageClassOutput;
}

static bool takes_halves(const struct narrower *n, sn_value user) {
  const struct sn_module *m = n->b.m;
  if (sn_op(m, user) != SN_OP_VEC)
    return is_fragment_output(n, user);
  return sn_is_used(m, user) && is_fragment_output(n, sn_user(m, sn_first_use(m, user))) &&
         reads_only_halves(n, user);
}

static bool converts_on_leaving(const struct narrower *n, sn_value v) {
  const struct sn_module *m = n->b.m;
  bool wants_full = false;
  bool wants_half = false;
  sn_for_uses (m, use, v) {
    sn_value user = sn_user(m, use);
    *(member_of(n, user)->parent || takes_halves(n, user) ? &wants_half : &wants_full) = true;
  }
  return wants_full && (wants_half || !converts_its_result(sn_op(m, v)));
}

static bool converts_on_entering(const struct narrower *n, sn_ref src) {
  const struct sn_module *m = n->b.m;
  struct member *source = member_of(n, src.value);
  if (source->is_uniform)
    return false;
  if (!source->is_surveyed) {
    sn_for_uses (m, use, src.value) {
      if (!member_of(n, sn_user(m, use))->parent)
        source->outside |= sn_ref_mask(m, sn_use_ref(m, use));
    }
    source->is_surveyed = true;
  }
  sn_opcode op = sn_op(m, src.value);
  if (op >= SN_OP_IMAGE_SAMPLE_IMPLICIT_LOD && op <= SN_OP_IMAGE_READ)
    return source->outside || !(sn_flags(m, src.value) & SN_RELAXED);
  bool is_varying =
      op == SN_OP_LOAD && n->is_fragment && class_accessed(m, src.value) == SN_StorageClassInput;
  return source->outside & sn_ref_mask(m, src) || !(is_varying || converts_its_result(op));
}

static void price(struct narrower *n, sn_value v) {
  const struct sn_module *m = n->b.m;
  int32_t conversions = sn_shape_of(m, v) == SN_SHAPE_F32 && converts_on_leaving(n, v);
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    struct member *source = member_of(n, src.value);
    if (source->parent || sn_ref_shape(m, src) != SN_SHAPE_F32 || sn_is_interned(m, src.value))
      continue;
    conversions += !(source->counted & sn_ref_mask(m, src)) && converts_on_entering(n, src);
    source->counted |= sn_ref_mask(m, src);
  }
  sn_opcode op = sn_op(m, v);
  bool is_work = op != SN_OP_PHI && op != SN_OP_FNEGATE && op != SN_OP_FABS;
  n->members[web_of(n, v)].gain += is_work - OPERATIONS_PER_CONVERSION * conversions;
}

// ---- Narrowing ----

// A conversion follows what it converts, so that all uses share it and it can be folded there.
static sn_ref convert(struct narrower *n, sn_ref x, sn_shape to, sn_value user) {
  struct sn_module *m = n->b.m;
  sn_value before = user;
  if (sn_op(m, x.value) == SN_OP_FUNCTION_PARAMETER)
    before = sn_first_instr(m, sn_entry_block(m, sn_function_of(m, sn_block_of(m, user))));
  else if (!sn_is_interned(m, x.value))
    before = sn_op(m, x.value) == SN_OP_PHI ? x.value : sn_next(m, x.value);
  while (sn_op(m, before) == SN_OP_PHI)
    before = sn_next(m, before);
  sn_cursor_before(&n->b, before);
  return sn_build_conversion(&n->b, SN_OP_FCONVERT, to, x);
}

static sn_ref half_of(struct narrower *n, sn_ref x, sn_value user) {
  struct sn_module *m = n->b.m;
  if (sn_is_interned(m, x.value))
    return convert(n, x, HALF, user);
  struct member *source = member_of(n, x.value);
  if (!source->halves) {
    source->halves = n->conversions.count + 1;
    for (uint32_t i = 0; i < SN_MAX_COMPONENTS; i++)
      sn_push(m->env, &n->conversions, SN_NO_VALUE);
  }
  sn_value *half = &n->conversions.items[source->halves - 1 + sn_ref_lane(x, 0)];
  if (!*half)
    *half = convert(n, x, HALF, user).value;
  return sn_whole(*half);
}

static void narrow(struct narrower *n, sn_value v) {
  struct sn_module *m = n->b.m;
  sn_for_srcs (m, use, v) {
    sn_ref src = sn_use_ref(m, use);
    if (sn_ref_shape(m, src) == SN_SHAPE_F32 && !member_of(n, src.value)->parent)
      sn_set_use(m, use, half_of(n, src, v));
  }
  if (sn_shape_of(m, v) != SN_SHAPE_F32)
    return;
  sn_set_type(m, v, sn_shape_type(m, HALF));
  sn_set_flags(m, v, sn_flags(m, v) & ~SN_RELAXED);
  sn_ref full = SN_NO_REF;
  sn_for_uses (m, use, v) {
    sn_value user = sn_user(m, use);
    if (member_of(n, user)->parent || user == full.value)
      continue;
    if (!full.value)
      full = convert(n, sn_whole(v), SN_SHAPE_F32, user);
    sn_ref old = sn_use_ref(m, use);
    old.value = full.value; // it may repeat the scalar
    sn_set_use(m, use, old);
  }
}

static bool has_relaxed_arithmetic(const struct sn_module *m, sn_value function) {
  sn_for_blocks (m, block, function) {
    sn_for_instrs (m, v, block) {
      if (sn_flags(m, v) & SN_RELAXED && has_half_form(sn_op(m, v)))
        return true;
    }
  }
  return false;
}

static bool has_fragment_stage(const struct sn_module *m) {
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_ENTRY_POINT)
      return sn_literal(m, v, 0) == SN_ExecutionModelFragment;
  }
  return false;
}

bool sn_pass_narrow_relaxed(struct sn_module *m) {
  struct narrower n = {.b = {.m = m, .flags = SN_RELAXED}, .num_values = m->num_values};
  sn_for_functions (m, function) {
    if (!has_relaxed_arithmetic(m, function))
      continue;
    if (!n.members)
      n.members = sn_scratch_zeroed(m->env, struct member, n.num_values);
    find_members(&n, function);
  }
  if (!n.order.count || sn_float_controls(m) != SN_FLOAT_KNOWN)
    return false;
  n.is_fragment = has_fragment_stage(m);
  for (uint32_t i = 0; i < n.order.count; i++)
    join_sources(&n, n.order.items[i]);
  for (uint32_t i = 0; i < n.order.count; i++)
    price(&n, n.order.items[i]);
  bool changed = false;
  for (uint32_t i = 0; i < n.order.count; i++) {
    if (n.members[web_of(&n, n.order.items[i])].gain > 0) {
      narrow(&n, n.order.items[i]);
      changed = true;
    }
  }
  if (changed)
    sn_add_capability(m, SN_CapabilityFloat16);
  return changed;
}
