#include "compiler/ir/census.h"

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
