// One walk over a function before it is written, to find what SPIR-V must spell out.
//
// A swizzle needs an instruction, unless its user can take it in: a shuffle, or a product with a
// scalar. A deref or an extraction that only starts a longer path needs none.
#include "compiler/spirv/writer_internal.h"

bool sn_loads_handle(const struct sn_module *m, sn_value load) {
  sn_opcode type = sn_op(m, sn_type_of(m, load));
  sn_type pointer = sn_type_of(m, sn_src_value(m, load, 0));
  return (type == SN_OP_TYPE_IMAGE || type == SN_OP_TYPE_SAMPLER ||
          type == SN_OP_TYPE_SAMPLED_IMAGE) &&
         sn_storage_class(m, pointer) == SN_StorageClassUniformConstant;
}

// ---- vec ----

static bool is_known(const struct sn_module *m, sn_value v) {
  return sn_is_constant(m, v) || sn_op(m, v) == SN_OP_UNDEF;
}

// Joins neighbours from one vector. Returns how many of the pieces need a view.
static uint32_t plan_construct(const struct sn_module *m, const sn_ref *scalars, uint32_t count,
                               struct sn_vec_plan *plan) {
  *plan = (struct sn_vec_plan){.opcode = SN_SPV_COMPOSITE_CONSTRUCT};
  uint32_t views = 0;
  for (uint32_t i = 0, length; i < count; i += length) {
    sn_value source = scalars[i].value;
    uint32_t lanes = sn_ref_lane(scalars[i], 0);
    for (length = 1;
         i + length < count - !i && scalars[i].swizzle && scalars[i + length].value == source;
         length++)
      lanes |= sn_ref_lane(scalars[i + length], 0) << 2 * length;
    sn_ref piece = sn_swizzled(m, sn_whole(source), sn_make_swizzle(lanes, length));
    views += piece.swizzle && !is_known(m, source);
    plan->srcs[plan->num_srcs++] = piece;
  }
  return views;
}

// From two vectors, one of which may be made of the constant components.
static bool plan_shuffle(struct sn_module *m, const sn_ref *scalars, uint32_t count,
                         struct sn_vec_plan *plan) {
  sn_value halves[2] = {SN_NO_VALUE, SN_NO_VALUE};
  uint64_t bits[SN_MAX_COMPONENTS] = {0};
  uint32_t known = 0;
  for (uint32_t i = 0; i < count; i++) {
    sn_value source = scalars[i].value;
    if (is_known(m, source)) {
      known |= 1U << i;
      sn_scalar_constant(m, scalars[i], &bits[i]);
    } else if (!scalars[i].swizzle || (halves[1] && source != halves[0] && source != halves[1])) {
      return false;
    } else {
      halves[halves[0] && source != halves[0]] = source;
    }
  }
  if (known && halves[1])
    return false;
  if (known)
    halves[1] = sn_constant(m, sn_shape_resized(sn_shape_of(m, halves[0]), count), bits);
  *plan = (struct sn_vec_plan){SN_SPV_VECTOR_SHUFFLE,
                               2,
                               count,
                               {sn_whole(halves[0]), sn_whole(halves[halves[1] != SN_NO_VALUE])},
                               {0}};
  for (uint32_t i = 0; i < count; i++) {
    plan->literals[i] = known >> i & 1 ? i : sn_ref_lane(scalars[i], 0);
    plan->literals[i] += scalars[i].value == halves[0] ? 0 : sn_components(m, halves[0]);
  }
  return true;
}

// A vector of the same size with one component replaced.
static bool plan_insert(const struct sn_module *m, const sn_ref *scalars, uint32_t count,
                        struct sn_vec_plan *plan) {
  for (uint32_t odd = 0; odd < count; odd++) {
    sn_value base = scalars[!odd].value;
    bool fits = sn_components(m, base) == count && !is_known(m, base);
    for (uint32_t i = 0; i < count; i++)
      fits &= i == odd || (scalars[i].value == base && sn_ref_lane(scalars[i], 0) == i);
    if (fits) {
      *plan = (struct sn_vec_plan){
          SN_SPV_COMPOSITE_INSERT, 2, 1, {scalars[odd], sn_whole(base)}, {odd}};
      return true;
    }
  }
  return false;
}

struct sn_vec_plan sn_plan_vec(struct sn_writer *w, sn_value vec) {
  struct sn_module *m = w->m;
  sn_ref scalars[SN_MAX_COMPONENTS] = {0};
  uint32_t count = sn_num_srcs(m, vec);
  for (uint32_t i = 0; i < count; i++)
    scalars[i] = sn_src(m, vec, i);
  struct sn_vec_plan plan;
  if (plan_construct(m, scalars, count, &plan) && !plan_shuffle(m, scalars, count, &plan))
    plan_insert(m, scalars, count, &plan);
  sn_admit_new_values(w);
  return plan;
}

// ---- The walk ----

static void need_view(struct sn_writer *w, sn_ref ref) {
  struct sn_module *m = w->m;
  if (is_known(m, ref.value))
    return;
  struct sn_written_value *written = sn_written(w, ref.value);
  // A single component can be the last index of an extraction.
  written->needed |= ref.swizzle >> 8 > 1;
  for (uint32_t i = written->views; i; i = w->views.items[i - 1].next) {
    if (w->views.items[i - 1].swizzle == ref.swizzle)
      return;
  }
  if (!written->views && sn_is_declared(m, ref.value))
    sn_push(w->env, &w->viewed_declarations, ref.value);
  sn_push(w->env, &w->views,
          (struct sn_view){.of = ref.value, .swizzle = ref.swizzle, .next = written->views});
  written->views = w->views.count;
}

static inline void need(struct sn_writer *w, sn_ref ref) {
  if (ref.swizzle)
    need_view(w, ref);
  else
    sn_written(w, ref.value)->needed = true;
}

static void plan_edge(struct sn_writer *w, sn_block target, uint32_t slot) {
  sn_for_phis (w->m, phi, target)
    need(w, sn_src(w->m, phi, slot));
}

static void plan_instr(struct sn_writer *w, sn_value v) {
  struct sn_module *m = w->m;
  switch (sn_op(m, v)) {
  case SN_OP_PHI: // planned from its edges, so that the order of its slots has no say
    return;
  case SN_OP_VEC: {
    struct sn_vec_plan plan = sn_plan_vec(w, v);
    for (uint32_t i = 0; i < plan.num_srcs; i++)
      need(w, plan.srcs[i]);
    return;
  }
  case SN_OP_DEREF_STRUCT:
  case SN_OP_DEREF_ARRAY:
  case SN_OP_COMPOSITE_EXTRACT:
    if (!sn_extends_path(m, v))
      break;
    for (uint32_t i = 1; i < sn_num_srcs(m, v); i++)
      need(w, sn_src(m, v, i));
    return;
  case SN_OP_FMUL:
  case SN_OP_SELECT: {
    int slot = sn_scalar_slot(m, v);
    if (slot < 0)
      break;
    for (uint32_t i = 0; i < sn_num_srcs(m, v); i++)
      need(w, (int)i == slot ? sn_component(m, sn_src(m, v, i), 0) : sn_src(m, v, i));
    return;
  }
  case SN_OP_LOAD:
  case SN_OP_SAMPLED_IMAGE:
    w->has_handles |= sn_is_handle(m, v);
    break;
  default:
    break;
  }
  sn_for_srcs (m, use, v)
    need(w, sn_use_ref(m, use));
}

void sn_plan_function(struct sn_writer *w, sn_value function) {
  struct sn_module *m = w->m;
  // Not only of declarations: a damaged module may use one function's value in another.
  for (uint32_t i = 0; i < w->views.count; i++)
    sn_written(w, w->views.items[i].of)->views = 0;
  w->viewed_declarations.count = 0;
  w->views.count = 0;
  w->edges.count = 0;
  w->has_handles = false;
  sn_for_blocks (m, block, function) {
    if (sn_op(m, sn_first_instr(m, block)) == SN_OP_PHI) {
      // The spare one is for a loop that lacks the back edge which SPIR-V insists on.
      uint32_t edges = sn_num_preds(m, block) + 1;
      sn_reserve(w->env, &w->edges, edges);
      w->blocks[sn_block_index(m, block)].edges = w->edges.count;
      w->edges.count += edges;
      if (!sn_is(m, sn_pred(m, block, 0), SN_JUMP))
        plan_edge(w, block, 0);
    }
    sn_for_instrs (m, v, block)
      plan_instr(w, v);
    sn_value last = sn_last_instr(m, block);
    if (sn_is(m, last, SN_JUMP))
      plan_edge(w, sn_jump_target(m, last), sn_jump_slot(m, last));
  }
}
