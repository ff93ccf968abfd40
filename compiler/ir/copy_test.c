#include "compiler/ir/copy.h"

#include "compiler/analysis/dominance.h"
#include "compiler/analysis/validate.h"
#include "compiler/ir/census.h"
#include "compiler/ir/walk.h"
#include "compiler/testing/random_module.h"

static struct sn_module *other;

// What the text form does not show, in terms of places in the walk of the module.
static struct sn_words hidden_state(const struct sn_module *m) {
  uint32_t *places = sn_scratch_zeroed(m->env, uint32_t, m->num_values);
  uint32_t *block_places = sn_scratch_zeroed(m->env, uint32_t, m->num_blocks);
  uint32_t place = 0;
  sn_for_module_blocks (m, block) {
    block_places[sn_block_index(m, block)] = ++place;
    sn_for_instrs (m, v, block)
      places[sn_index(m, v)] = ++place;
  }
  struct sn_words state = {0};
  for (uint32_t i = 0; i < m->num_values + m->num_blocks; i++) {
    place = i < m->num_values ? places[i] : block_places[i - m->num_values];
    if (place)
      sn_push(m->env, &state, place);
  }
  sn_for_module_blocks (m, block) {
    for (uint32_t slot = 0; slot < sn_num_preds(m, block); slot++)
      sn_push(m->env, &state, places[sn_index(m, sn_pred(m, block, slot))]);
    sn_for_instrs (m, v, block) {
      sn_for_uses (m, use, v)
        sn_push(m->env, &state, places[sn_index(m, sn_user(m, use))] << 8 | sn_use_slot(m, use));
    }
  }
  return state;
}

static void copy_and_compare(struct sn_module *m) {
  sn_require_dominance(m);
  sn_copy_module(other, m);
  sn_validate(other);
  CHECK_EQ(other->valid_analyses, 0);
  struct sn_words before = hidden_state(m);
  struct sn_words after = hidden_state(other);
  CHECK_EQ(after.count, before.count);
  CHECK(memcmp(after.items, before.items, before.count * sizeof *before.items) == 0);
}

TEST(a_clone_keeps_the_text_and_the_order_of_uses_slots_and_indices) {
  for (uint32_t seed = 0; seed < 200; seed++) {
    struct sn_module *m = sn_test_random_module(seed);
    other = sn_test_module();
    sn_test_run(m, copy_and_compare);
    CHECK_STR(sn_test_print(other), sn_test_print(m));
  }
}

TEST(a_clone_finds_its_interned_values_and_shares_nothing) {
  struct sn_module *m = sn_test_parse("function %f() {\n$x = fadd 1.0, 2.0\n}");
  other = sn_test_module();
  sn_test_run(m, copy_and_compare);
  sn_value x = sn_test_named(other, "x");
  CHECK_EQ(sn_scalar(other, SN_SHAPE_F32, 0x3f800000), sn_src_value(other, x, 0));
  sn_delete(other, x);
  CHECK_IR(m, "function %f() {\n$x = fadd 1.0, 2.0\n}");
}

static void compact(struct sn_module *m) {
  sn_compact(m, other);
  sn_heap_clear(&other->heap);
  sn_validate(m);
}

static uint64_t live_bytes(const struct sn_module *m) {
  sinter_node_count rows[8];
  uint64_t bytes = 0;
  for (size_t i = sn_count_nodes(m, rows, SN_COUNT(rows)); i-- > 0;)
    bytes += rows[i].bytes;
  return bytes;
}

TEST(compaction_leaves_only_live_nodes) {
  for (uint32_t seed = 0; seed < 50; seed++) {
    struct sn_module *m = sn_test_random_module(seed);
    const char *text = sn_test_print(m);
    other = sn_test_module();
    sn_test_run(m, compact);
    CHECK(sn_heap_usage(&m->heap).held_bytes - live_bytes(m) <= SN_HEAP_SINK_BYTES);
    CHECK_EQ(live_bytes(other), 0);
    CHECK_STR(sn_test_print(m), text);
  }
}

static void grow_and_shrink(struct sn_module *m) {
  struct sn_expr global = {.op = SN_OP_TYPE_STRUCT};
  sn_delete(m, sn_add_global(m, &global));
  CHECK(!sn_worth_compacting(m));
  while (sn_heap_usage(&m->heap).held_bytes < 17 << 20)
    sn_add_global(m, &global);
  CHECK(!sn_worth_compacting(m));
  sn_for_instrs (m, v, m->globals)
    sn_delete(m, v);
  CHECK(sn_worth_compacting(m));
  compact(m);
  CHECK(!sn_worth_compacting(m));
  CHECK_EQ(m->num_values, 1);
}

TEST(only_a_large_and_mostly_dead_heap_is_worth_compacting) {
  other = sn_test_module();
  sn_test_run(sn_test_module(), grow_and_shrink);
}
