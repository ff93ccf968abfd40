#include "compiler/ir/census.h"

#include "compiler/ir/copy.h"
#include "compiler/testing/fixture.h"

TEST(counts_each_kind_of_node) {
  // Three types, `true`, a function and its name, an if, two breaks, a phi and its holder, a
  // return.
  struct sn_module *m = sn_test_parse("function $f() {\nif true { }\n%p = phi true, true\n}");
  static const sinter_node_count expected[] = {
      {"sn_instr", 12, 12 * sizeof(struct sn_instr)},
      {"sn_src", 6, 6 * sizeof(struct sn_src)},
      {"sn_block", 9, 9 * sizeof(struct sn_block)},
      {"sn_region", 2, 2 * sizeof(struct sn_region)},
      {"literals", 6, 6 * sizeof(uint32_t)},
  };
  sinter_node_count rows[SN_COUNT(expected)];
  CHECK_EQ(sn_count_nodes(m, rows, SN_COUNT(rows)), 6);
  for (size_t i = 0; i < SN_COUNT(rows); i++) {
    CHECK_STR(rows[i].type, expected[i].type);
    CHECK_EQ(rows[i].count, expected[i].count);
    CHECK_EQ(rows[i].bytes, expected[i].bytes);
  }
}

TEST(a_module_that_was_never_reset_is_empty) {
  struct sn_module m = {0};
  sinter_node_count row;
  CHECK_EQ(sn_count_nodes(&m, NULL, 0), 6);
  sn_count_nodes(&m, &row, 1);
  CHECK_EQ(row.count, 0);
}

static void check_held(const struct sn_module *m, const struct sn_module *spare,
                       const uint64_t expected[5]) {
  sinter_node_count rows[5];
  CHECK_EQ(sn_count_held(m, spare, rows, SN_COUNT(rows)), SN_COUNT(rows));
  for (size_t i = 0; i < SN_COUNT(rows); i++)
    CHECK_EQ(rows[i].count, expected[i]);
}

TEST(a_deleted_node_is_still_held) {
  struct sn_module *m = sn_test_module();
  struct sn_module none = {0};
  sn_ref srcs[] = {SN_NO_REF, SN_NO_REF};
  uint32_t literal = 7;
  struct sn_expr expr = {
      .op = SN_OP_FADD, .num_srcs = 2, .num_literals = 1, .srcs = srcs, .literals = &literal};
  sn_delete(m, sn_create(m, &expr));
  check_held(m, &none, (uint64_t[]){1, 2, 4, 0, 1});
}

TEST(a_copy_holds_the_live_nodes_and_both_heaps_count) {
  struct sn_module *m = sn_test_parse("function $f() {\nif true { }\n%p = phi true, true\n}");
  struct sn_module *copy = sn_test_module();
  sn_copy_module(copy, m);
  sinter_node_count live[4];
  sinter_node_count held[4];
  sn_count_nodes(m, live, SN_COUNT(live));
  sn_count_held(copy, copy, held, SN_COUNT(held));
  for (size_t i = 0; i < SN_COUNT(live); i++)
    CHECK_EQ(held[i].count, 2 * live[i].count);
}
