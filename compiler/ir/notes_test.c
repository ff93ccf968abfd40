#include "compiler/analysis/validate.h"
#include "compiler/testing/fixture.h"

#define VARIABLE ": ptr<Input, f32> = variable "

TEST(finds_decorations_of_values_and_of_members) {
  struct sn_module *m = sn_test_parse("type $S = struct<f32, f32> [0: Offset(0), 1: Offset(4)]\n"
                                      "$a" VARIABLE "[Flat, Location(3)]");
  sn_value a = sn_test_named(m, "a");
  sn_type s = sn_test_named(m, "S");
  CHECK_EQ(*sn_decoration(m, a, SN_DecorationLocation), 3);
  CHECK(sn_decoration(m, a, SN_DecorationFlat) && !sn_decoration(m, a, SN_DecorationBinding));
  CHECK_EQ(*sn_member_decoration(m, s, 1, SN_DecorationOffset), 4);
  CHECK(!sn_member_decoration(m, s, 2, SN_DecorationOffset));
  CHECK(!sn_decoration(m, s, SN_DecorationOffset));
}

TEST(copies_one_kind_in_order_and_deletes_all) {
  struct sn_module *m = sn_test_parse("$a" VARIABLE "[relaxed, Flat, Location(3)]\n$b" VARIABLE);
  sn_value a = sn_test_named(m, "a");
  sn_copy_notes(m, sn_test_named(m, "b"), a, SN_DECORATED);
  sn_delete_notes(m, a);
  sn_test_run(m, sn_validate);
  CHECK_IR(m, "%a" VARIABLE "[relaxed]\n$b" VARIABLE "[Flat, Location(3)]");
}

TEST(deleting_a_value_drops_the_uses_of_its_notes) {
  struct sn_module *m =
      sn_test_parse("$counter" VARIABLE "\n$a" VARIABLE "[decorate_id(CounterBuffer($counter))]");
  CHECK(sn_is_used(m, sn_test_named(m, "counter")));
  sn_delete(m, sn_test_named(m, "a"));
  CHECK(!sn_is_used(m, sn_test_named(m, "counter")));
}

TEST(strings_of_every_length_come_back) {
  for (int length = 0; length < 10; length++) {
    const char *text = test_format("%.*s", length, "abcdefghi");
    struct sn_module *m = sn_test_parse(test_format("$s = string \"%s\"", text));
    sn_value s = sn_test_named(m, "s");
    CHECK_STR(sn_string(m, s, 0), text);
    CHECK_EQ(sn_string_words(sn_literals(m, s), sn_num_literals(m, s)), length / 4 + 1);
  }
  CHECK_EQ(sn_string_words(&(uint32_t){0x61616161}, 1), 2);
}

TEST(a_module_without_locations_has_no_table_for_them) {
  struct sn_module *m = sn_test_parse("$a" VARIABLE);
  sn_set_location(m, sn_test_named(m, "a"), SN_NO_VALUE);
  CHECK_EQ(sn_location(m, sn_test_named(m, "a")), SN_NO_VALUE);
  CHECK_EQ(m->locations.capacity, 0);
}
