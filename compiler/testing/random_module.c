#include "compiler/testing/random_module.h"

enum { MAX_DEPTH = 4, MAX_VISIBLE = 256, MAX_CASES = 4, VECTOR = SN_SHAPE(SN_BASE_FLOAT, 32, 2) };

struct open_region {
  sn_region region;
  bool in_last_arm;
};

struct generator {
  struct sn_module *m;
  struct sn_builder b;
  uint64_t state;
  sn_value file;
  sn_value visible[MAX_VISIBLE]; // values that dominate the cursor
  uint32_t num_visible;
  struct open_region open[MAX_DEPTH];
  uint32_t depth;
  struct sn_refs carried; // by a terminator's index: what phis take along its edges
};

static uint32_t below(struct generator *g, uint32_t limit) {
  return sn_test_random(&g->state, limit);
}

static sn_ref pick(struct generator *g) {
  sn_ref whole = sn_whole(g->visible[below(g, g->num_visible)]);
  return below(g, 2) ? whole : sn_swizzled(g->m, whole, sn_make_swizzle(below(g, 2) ? 1 : 5, 2));
}

static void show(struct generator *g, sn_value v) {
  if (g->num_visible < MAX_VISIBLE)
    g->visible[g->num_visible++] = v;
}

static void carry(struct generator *g, sn_value terminator) {
  sn_ref ref = pick(g);
  *sn_entry(g->m->env, &g->carried, sn_index(g->m, terminator)) = ref;
}

static void move_location(struct generator *g) {
  sn_ref srcs[3] = {sn_whole(g->file)};
  uint32_t place[] = {1 + below(g, 20), 0};
  srcs[0].value = sn_intern(g->m, &(struct sn_expr){SN_OP_LINE, 0, SN_NO_VALUE, 1, 2, srcs, place});
  g->b.location =
      sn_intern(g->m, &(struct sn_expr){.op = SN_OP_LOCATION, .num_srcs = 3, .srcs = srcs});
}

static void add_arithmetic(struct generator *g) {
  for (uint32_t count = below(g, 4); count; count--) {
    if (below(g, 8) == 0)
      move_location(g);
    g->b.flags = below(g, 4);
    sn_ref srcs[2];
    srcs[0] = pick(g);
    srcs[1] = pick(g);
    sn_value v = sn_build_n(&g->b, SN_OP_FADD, sn_shape_type(g->m, VECTOR), srcs, 2).value;
    for (uint32_t name = 'a' + below(g, 8); name < 'c'; name++)
      sn_add_note(g->m, v,
                  &(struct sn_expr){.op = SN_OP_NAME, .num_literals = 1, .literals = &name});
    if (below(g, 4) == 0)
      sn_delete(g->m, v);
    else
      show(g, v);
  }
}

static void add_terminator(struct generator *g) {
  if (!g->depth || below(g, 12) == 0) {
    sn_emit(&g->b, &(struct sn_expr){.op = SN_OP_RETURN});
    return;
  }
  uint32_t level = below(g, 3) ? g->depth - 1 : below(g, g->depth);
  struct open_region target = g->open[level];
  sn_opcode kind = sn_op(g->m, target.region);
  sn_opcode op = SN_OP_BREAK;
  if (kind == SN_OP_SWITCH && !target.in_last_arm && below(g, 2))
    op = SN_OP_FALLTHROUGH;
  else if (kind == SN_OP_LOOP && !target.in_last_arm && below(g, 4))
    op = SN_OP_CONTINUE;
  else if (kind == SN_OP_LOOP && target.in_last_arm && level == g->depth - 1 && below(g, 4))
    op = SN_OP_REPEAT;
  carry(g, sn_build_jump(&g->b, op, target.region));
}

// False if nothing leads to the block, which is then finished.
static bool enter(struct generator *g, sn_block block) {
  sn_cursor_at_end(&g->b, block);
  if (!sn_num_preds(g->m, block)) {
    sn_emit(&g->b, &(struct sn_expr){.op = SN_OP_UNREACHABLE});
    return false;
  }
  for (uint32_t count = below(g, 3); count; count--)
    show(g, sn_add_phi(g->m, block, SN_NO_VALUE, sn_shape_type(g->m, VECTOR)));
  return true;
}

// Returns the number of arms.
static uint32_t open_region(struct generator *g, sn_block *arms) {
  static const sn_opcode ops[] = {SN_OP_IF, SN_OP_LOOP, SN_OP_SCOPE, SN_OP_SWITCH};
  struct sn_module *m = g->m;
  sn_opcode op = ops[below(g, SN_COUNT(ops))];
  sn_ref selector = SN_NO_REF;
  if (op == SN_OP_IF || op == SN_OP_SWITCH)
    selector = sn_whole(sn_scalar(m, op == SN_OP_IF ? SN_SHAPE_BOOL : SN_SHAPE_U32, below(g, 99)));
  sn_region region = sn_build_region(&g->b, op, selector);
  carry(g, region);
  g->open[g->depth++].region = region;
  if (op != SN_OP_SWITCH) {
    arms[0] = sn_first_arm(m, region);
    arms[1] = sn_second_arm(m, region);
    return op == SN_OP_SCOPE ? 1 : 2;
  }
  uint32_t count = 1 + below(g, MAX_CASES);
  uint32_t default_case = below(g, count);
  for (uint64_t i = 0; i < count; i++) {
    arms[i] = sn_add_case(m, region);
    sn_set_case(m, arms[i], i == default_case, &i, i != default_case);
  }
  return count;
}

static void fill_arm(struct generator *g) {
  add_arithmetic(g);
  for (uint32_t regions = g->depth < MAX_DEPTH ? below(g, 3) + !g->depth : 0; regions; regions--) {
    sn_block arms[MAX_CASES];
    uint32_t count = open_region(g, arms);
    uint32_t num_visible = g->num_visible;
    for (uint32_t i = 0; i < count; i++) {
      g->open[g->depth - 1].in_last_arm = i == count - 1;
      if (enter(g, arms[i]))
        fill_arm(g);
      g->num_visible = num_visible;
    }
    if (!enter(g, sn_merge_block(g->m, g->open[--g->depth].region)))
      return;
    add_arithmetic(g);
  }
  add_terminator(g);
}

static void remake_jump(struct generator *g, sn_value jump) {
  struct sn_module *m = g->m;
  sn_block block = sn_block_of(m, jump);
  sn_opcode op = sn_op(m, jump);
  sn_region region = sn_jump_region(m, jump);
  sn_ref ref = g->carried.items[sn_index(m, jump)];
  sn_delete_jump(m, jump);
  jump = sn_add_jump(m, block, op, region);
  *sn_entry(m->env, &g->carried, sn_index(m, jump)) = ref;
}

static void split_with_scope(struct generator *g, sn_block block) {
  struct sn_module *m = g->m;
  sn_value before = sn_first_after_phis(m, block);
  while (sn_next(m, before) && below(g, 2))
    before = sn_next(m, before);
  sn_region scope = sn_add_region(m, block, before, &(struct sn_expr){.op = SN_OP_SCOPE});
  sn_add_jump(m, sn_first_arm(m, scope), SN_OP_BREAK, scope);
}

static void add_function(struct generator *g) {
  struct sn_module *m = g->m;
  sn_ref returned = sn_whole(sn_void_type(m));
  sn_value function = sn_add_function(
      m,
      sn_intern(m, &(struct sn_expr){.op = SN_OP_TYPE_FUNCTION, .num_srcs = 1, .srcs = &returned}),
      0);
  sn_cursor_at_end(&g->b, sn_entry_block(m, function));
  g->num_visible = 0;
  show(g, sn_splat_constant(m, VECTOR, 0));
  show(g, sn_build_load(&g->b, sn_add_local(m, function, sn_shape_type(m, VECTOR))).value);
  fill_arm(g);
  sn_for_blocks (m, block, function) {
    if (sn_is(m, sn_last_instr(m, block), SN_JUMP) && below(g, 4) == 0)
      remake_jump(g, sn_last_instr(m, block));
  }
  sn_for_blocks (m, block, function) {
    sn_for_phis (m, phi, block) {
      for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++)
        sn_set_src(m, phi, slot, g->carried.items[sn_index(m, sn_pred(m, block, slot))]);
    }
  }
  sn_for_blocks (m, block, function) {
    if (sn_num_preds(m, block) && below(g, 8) == 0)
      split_with_scope(g, block);
  }
}

static uint32_t current_seed;

static void generate(struct sn_module *m) {
  struct generator g = {.m = m, .b.m = m, .state = (uint64_t)current_seed << 32};
  g.file = sn_add_global(
      m, &(struct sn_expr){.op = SN_OP_STRING, .num_literals = 1, .literals = &(uint32_t){'f'}});
  for (uint32_t count = 1 + below(&g, 2); count; count--)
    add_function(&g);
}

struct sn_module *sn_test_random_module(uint32_t seed) {
  struct sn_module *m = sn_test_module();
  current_seed = seed;
  sn_test_run(m, generate);
  return m;
}
