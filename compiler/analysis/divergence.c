// Everything is uniform until one of these rules reaches it, which happens at most once:
//
//   a divergent value     makes its users divergent
//   a divergent selector  makes each jump in its region divergent that leaves an arm
//   a divergent jump      makes its target's phis divergent, and the later jumps that overtake it,
//                         and gives each loop that it leaves a divergent exit
//   a divergent exit      makes each jump out of the loop divergent, and each user after the loop
//                         of a value in it
//
// The last three ask for what lies in a range of the layout and reaches out of it. Two trees of
// minima answer that without a walk of the range, which nesting would make quadratic.
#include "compiler/analysis/divergence.h"

#include "compiler/analysis/memory.h"

// ---- Trees of minima ----

enum { TAKEN = INT32_MAX };

struct min_tree {
  uint32_t leaves; // a power of two; node 1 is the root, and leaf i is node leaves + i
  int32_t *keys;
};

struct keys SN_VECTOR(int32_t);

static struct min_tree build_tree(struct sn_env *env, const struct keys *keys) {
  struct min_tree tree = {.leaves = 1};
  while (tree.leaves < keys->count)
    tree.leaves *= 2;
  tree.keys = sn_scratch(env, int32_t, 2 * (size_t)tree.leaves);
  for (size_t i = 0; i < tree.leaves; i++)
    tree.keys[tree.leaves + i] = i < keys->count ? keys->items[i] : TAKEN;
  for (size_t i = tree.leaves - 1; i > 0; i--)
    tree.keys[i] = SN_MIN(tree.keys[2 * i], tree.keys[2 * i + 1]);
  return tree;
}

// Removes the first leaf in [first, end) whose key is below `limit`. Returns `end` without one.
static uint32_t take_below(struct min_tree *tree, uint32_t first, uint32_t end, int32_t limit) {
  if (first >= end)
    return end;
  size_t node = tree->leaves + first;
  while (tree->keys[node] >= limit) {
    while (node & 1)
      node /= 2;
    if (!node++)
      return end;
  }
  while (node < tree->leaves)
    node = 2 * node + (tree->keys[2 * node] >= limit);
  uint32_t leaf = node - tree->leaves;
  if (leaf >= end)
    return end;
  for (tree->keys[node] = TAKEN; node /= 2;)
    tree->keys[node] = SN_MIN(tree->keys[2 * node], tree->keys[2 * node + 1]);
  return leaf;
}

// ---- Where divergence starts ----

static bool is_uniform_input(const struct sn_module *m, sn_value pointer) {
  const uint32_t *built_in = sn_decoration(m, sn_deref_root(m, pointer), SN_DecorationBuiltIn);
  if (!built_in)
    return false;
  switch (*built_in) {
  case SN_BuiltInNumWorkgroups:
  case SN_BuiltInWorkgroupSize:
  case SN_BuiltInWorkgroupId:
  case SN_BuiltInSubgroupSize:
  case SN_BuiltInNumSubgroups:
  case SN_BuiltInSubgroupId:
  case SN_BuiltInPatchVertices:
  case SN_BuiltInBaseVertex:
  case SN_BuiltInBaseInstance:
  case SN_BuiltInDrawIndex:
  case SN_BuiltInDeviceIndex:
  case SN_BuiltInLaunchSizeKHR:
    return true;
  default:
    return false;
  }
}

// Invocations that read one address of shared memory together see one value.
static bool reads_own_memory(const struct sn_module *m, sn_value pointer) {
  switch (sn_storage_class(m, sn_type_of(m, pointer))) {
  case SN_StorageClassUniformConstant:
  case SN_StorageClassUniform:
  case SN_StorageClassPushConstant:
  case SN_StorageClassStorageBuffer:
  case SN_StorageClassPhysicalStorageBuffer:
  case SN_StorageClassWorkgroup:
    return false;
  case SN_StorageClassInput:
    return !is_uniform_input(m, pointer);
  default:
    return true;
  }
}

static bool starts_divergent(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  switch (op) {
  case SN_OP_LOAD:
    return reads_own_memory(m, sn_src_value(m, v, 0));
  case SN_OP_IMAGE_READ: {
    uint32_t dim = sn_literal(m, sn_type_of(m, sn_src_value(m, v, 0)), 0);
    return dim == SN_DimSubpassData || dim == SN_DimTileImageDataEXT;
  }
  case SN_OP_INTERPOLATE_AT_CENTROID:
  case SN_OP_INTERPOLATE_AT_SAMPLE:
  case SN_OP_INTERPOLATE_AT_OFFSET:
    return true;
  case SN_OP_PHI:
  case SN_OP_VARIABLE:
  case SN_OP_MODF:
  case SN_OP_FREXP:
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT:
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_FIND_LSB:
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_FIND_MSB:
    return false;
  case SN_OP_GROUP_NON_UNIFORM_BALLOT_BIT_COUNT:
    return sn_literal(m, v, 0) != SN_GroupOperationReduce;
  default:
    return sn_type_of(m, v) && sn_op_is(op, SN_UNIQUE);
  }
}

// Is the result the same across the subgroup, whatever the sources are?
static bool is_always_uniform(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  switch (op) {
  case SN_OP_GROUP_NON_UNIFORM_ALL:
  case SN_OP_GROUP_NON_UNIFORM_ANY:
  case SN_OP_GROUP_NON_UNIFORM_ALL_EQUAL:
  case SN_OP_GROUP_NON_UNIFORM_BROADCAST:
  case SN_OP_GROUP_NON_UNIFORM_BROADCAST_FIRST:
  case SN_OP_GROUP_NON_UNIFORM_BALLOT:
  case SN_OP_SUBGROUP_BALLOT_KHR:
  case SN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
  case SN_OP_SUBGROUP_ALL_KHR:
  case SN_OP_SUBGROUP_ANY_KHR:
  case SN_OP_SUBGROUP_ALL_EQUAL_KHR:
    return true;
  default:
    return op >= SN_OP_GROUP_NON_UNIFORM_IADD && op <= SN_OP_GROUP_NON_UNIFORM_LOGICAL_XOR &&
           sn_literal(m, v, 0) == SN_GroupOperationReduce;
  }
}

// ---- The layout ----

struct block_facts {
  uint32_t order;
  uint32_t first_escape;
  int32_t depth;  // of regions
  sn_region loop; // the innermost; once that has a divergent exit, perhaps one further out
  bool divergent_entry;
};

struct uses SN_VECTOR(sn_use);

struct analysis {
  const struct sn_module *m;
  uint8_t *table;
  struct block_facts *blocks; // by index
  struct sn_values queue;
  struct sn_values terminators; // by their blocks' order
  struct min_tree jumps;        // the same, keyed by level
  struct uses escapes;          // uses after the loop of their value, by its block's order
  struct min_tree escape_tree;  // the same, keyed by minus the order of the use
};

static struct block_facts *facts_of(const struct analysis *a, sn_block block) {
  return &a->blocks[sn_block_index(a->m, block)];
}

static struct block_facts *facts_around(const struct analysis *a, sn_value v) {
  return facts_of(a, sn_block_of(a->m, v));
}

// How far out a jump leads: a break of a region lies one level outside its continue or fallthrough.
static int32_t break_level(const struct analysis *a, sn_region region) {
  return 2 * facts_around(a, region)->depth;
}

static int32_t level_of(const struct analysis *a, sn_value terminator) {
  sn_opcode op = sn_op(a->m, terminator);
  if (!sn_op_is(op, SN_JUMP) || op == SN_OP_REPEAT)
    return TAKEN;
  return break_level(a, sn_jump_region(a->m, terminator)) + (op != SN_OP_BREAK);
}

static void add_block(struct analysis *a, sn_block block, struct keys *levels) {
  const struct sn_module *m = a->m;
  sn_region region = sn_block_region(m, block);
  const struct block_facts *outer = facts_around(a, region);
  *facts_of(a, block) =
      (struct block_facts){.order = a->terminators.count,
                           .depth = outer->depth + 1,
                           .loop = sn_op(m, region) == SN_OP_LOOP ? region : outer->loop};
  sn_push(m->env, &a->terminators, sn_last_instr(m, block));
  sn_push(m->env, levels, level_of(a, sn_last_instr(m, block)));
}

static void add_escapes(struct analysis *a, sn_block block, struct keys *keys) {
  const struct sn_module *m = a->m;
  struct block_facts *facts = facts_of(a, block);
  facts->first_escape = a->escapes.count;
  if (!facts->loop)
    return;
  uint32_t loop_end = facts_of(a, sn_merge_block(m, facts->loop))->order;
  for (sn_value v = sn_first_instr(m, block); sn_next(m, v); v = sn_next(m, v)) {
    sn_for_uses (m, use, v) {
      sn_value user = sn_user(m, use);
      uint32_t order = facts_around(a, user)->order;
      if (sn_op(m, user) == SN_OP_PHI) {
        sn_value pred = sn_pred(m, sn_block_of(m, user), sn_use_slot(m, use));
        order = SN_MAX(order, facts_around(a, pred)->order);
      }
      if (order >= loop_end) {
        sn_push(m->env, &a->escapes, use);
        sn_push(m->env, keys, -(int32_t)order);
      }
    }
  }
}

// ---- Spreading ----

static void mark(struct analysis *a, sn_value v) {
  uint8_t *bits = &a->table[sn_index(a->m, v)];
  if (*bits & SN_DIVERGENT || is_always_uniform(a->m, v))
    return;
  *bits |= SN_DIVERGENT;
  sn_push(a->m->env, &a->queue, v);
}

// Marks the jumps of a level below `limit`, in the blocks after that of `after` and before `until`.
static void mark_jumps(struct analysis *a, sn_value after, sn_block until, int32_t limit) {
  uint32_t end = facts_of(a, until)->order;
  uint32_t order = facts_around(a, after)->order + 1;
  while ((order = take_below(&a->jumps, order, end, limit)) < end)
    mark(a, a->terminators.items[order]);
}

static void mark_exit(struct analysis *a, sn_region loop) {
  const struct sn_module *m = a->m;
  a->table[sn_index(m, loop)] |= SN_DIVERGENT_EXIT;
  mark_jumps(a, loop, sn_merge_block(m, loop), break_level(a, loop) + 1);
  const struct block_facts *merge = facts_of(a, sn_merge_block(m, loop));
  uint32_t end = merge->first_escape;
  uint32_t i = facts_of(a, sn_first_arm(m, loop))->first_escape;
  while ((i = take_below(&a->escape_tree, i, end, 1 - (int32_t)merge->order)) < end) {
    sn_use use = a->escapes.items[i];
    a->table[sn_index(m, sn_use_ref(m, use).value)] |= SN_DIVERGENT_AFTER_LOOP;
    mark(a, sn_user(m, use));
  }
}

// The innermost loop around `v` that has no divergent exit yet. Halves the path that it follows.
static sn_region uniform_loop_around(struct analysis *a, sn_value v) {
  struct block_facts *facts = facts_around(a, v);
  while (facts->loop && a->table[sn_index(a->m, facts->loop)] & SN_DIVERGENT_EXIT) {
    struct block_facts *outer = facts_around(a, facts->loop);
    facts->loop = outer->loop;
    facts = outer;
  }
  return facts->loop;
}

static bool merges_one_value(const struct sn_module *m, sn_value phi) {
  for (uint32_t slot = 1; slot < sn_num_srcs(m, phi); slot++) {
    if (!sn_same_ref(sn_src(m, phi, slot), sn_src(m, phi, 0)))
      return false;
  }
  return true;
}

static void spread_from_jump(struct analysis *a, sn_value jump) {
  const struct sn_module *m = a->m;
  sn_block target = sn_jump_target(m, jump);
  int32_t level = level_of(a, jump);
  mark_jumps(a, jump, target, level);
  for (sn_region loop; (loop = uniform_loop_around(a, jump)) && break_level(a, loop) >= level;)
    mark_exit(a, loop);
  if (facts_of(a, target)->divergent_entry)
    return;
  facts_of(a, target)->divergent_entry = true;
  sn_for_phis (m, phi, target) {
    if (!merges_one_value(m, phi))
      mark(a, phi);
  }
}

static void spread(struct analysis *a, sn_value v) {
  const struct sn_module *m = a->m;
  if (sn_is(m, v, SN_JUMP)) {
    spread_from_jump(a, v);
  } else if (sn_is(m, v, SN_OPENS_REGION)) {
    mark_jumps(a, v, sn_merge_block(m, v), break_level(a, v) + 2);
  } else {
    sn_for_uses (m, use, v)
      mark(a, sn_user(m, use));
  }
}

static void mark_starts(struct analysis *a, sn_block block) {
  sn_for_instrs (a->m, v, block) {
    if (starts_divergent(a->m, v))
      mark(a, v);
  }
}

void sn_compute_divergence(const struct sn_module *m, uint8_t *table) {
  struct analysis a = {.m = m};
  a.table = table;
  a.blocks = sn_scratch_zeroed(m->env, struct block_facts, m->num_blocks);
  struct keys levels = {0};
  struct keys use_orders = {0};
  sn_for_functions (m, function) {
    mark_starts(&a, sn_locals(m, function));
    sn_for_blocks (m, block, function)
      add_block(&a, block, &levels);
    sn_for_blocks (m, block, function) {
      add_escapes(&a, block, &use_orders);
      mark_starts(&a, block);
    }
  }
  a.jumps = build_tree(m->env, &levels);
  a.escape_tree = build_tree(m->env, &use_orders);
  while (a.queue.count)
    spread(&a, sn_pop(&a.queue));
}

void sn_require_divergence(struct sn_module *m) {
  if (m->valid_analyses & 1U << SN_ANALYSIS_DIVERGENCE)
    return;
  struct sn_table *table = &m->analyses[SN_ANALYSIS_DIVERGENCE];
  sn_table_reserve(m, table, m->num_values / sizeof(uint32_t) + 1);
  void *bytes = memset(sn_table_words(m, *table), 0, table->capacity * sizeof(uint32_t));
  sn_compute_divergence(m, bytes);
  m->valid_analyses |= 1U << SN_ANALYSIS_DIVERGENCE;
}
