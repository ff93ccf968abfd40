// Interned types and constants.
#include "compiler/analysis/validate.h"
#include "compiler/testing/fixture.h"

TEST(equal_contents_have_one_handle_as_the_table_grows) {
  struct sn_module *m = sn_test_module();
  static sn_value made[5000];
  for (uint32_t i = 0; i < SN_COUNT(made); i++)
    made[i] = sn_scalar(m, SN_SHAPE_U32, i);
  for (uint32_t i = 0; i < SN_COUNT(made); i++) {
    CHECK_EQ(sn_scalar(m, SN_SHAPE_U32, i), made[i]);
    CHECK_EQ(sn_scalar_bits(m, made[i]), i);
  }
  CHECK_EQ(m->num_interned, SN_COUNT(made) + 1);
  CHECK(sn_scalar(m, SN_SHAPE_I32, 0) != made[0]);
  sn_test_run(m, sn_rehash_interned);
  CHECK_EQ(sn_scalar(m, SN_SHAPE_U32, 77), made[77]);
  sn_test_run(m, sn_validate);
}

TEST(finding_makes_nothing) {
  struct sn_module *m = sn_test_module();
  struct sn_expr expr = {.op = SN_OP_TYPE_VOID};
  CHECK(!sn_find_interned(m, &expr));
  sn_type type = sn_void_type(m);
  CHECK_EQ(sn_find_interned(m, &expr), type);
}

static void check_shape(struct sn_module *m, sn_shape shape) {
  sn_type type = sn_shape_type(m, shape);
  CHECK_EQ(sn_derive_shape(m, type), shape);
  CHECK_EQ(sn_null(m, type), sn_splat_constant(m, shape, 0));
  const uint64_t bits[] = {UINT64_MAX, 2, 2, (uint64_t)1 << 40 | 1};
  sn_value constant = sn_constant(m, shape, bits);
  CHECK(sn_is_constant(m, constant) && !sn_is_constant(m, sn_undef(m, type)));
  for (uint32_t i = 0; i < sn_shape_components(shape); i++) {
    CHECK_EQ(sn_constant_bits(m, sn_component(m, sn_whole(constant), i), 0),
             bits[i] & sn_shape_mask(shape));
  }
}

TEST(every_shape_has_a_type_and_canonical_constants) {
  struct sn_module *m = sn_test_module();
  for (uint32_t components = 1; components <= SN_MAX_COMPONENTS; components++) {
    check_shape(m, SN_SHAPE(SN_BASE_BOOL, 8, components));
    for (uint32_t bits = 8; bits <= 64; bits *= 2) {
      check_shape(m, SN_SHAPE(SN_BASE_SINT, bits, components));
      check_shape(m, SN_SHAPE(SN_BASE_UINT, bits, components));
      if (bits > 8)
        check_shape(m, SN_SHAPE(SN_BASE_FLOAT, bits, components));
    }
  }
  sn_test_run(m, sn_validate);
}

TEST(bits_convert_by_the_width_of_their_shape) {
  CHECK_EQ(sn_sign_extend(0x80, SN_SHAPE(SN_BASE_SINT, 8, 1)), -128);
  CHECK_EQ(sn_sign_extend(0x7fffffff, SN_SHAPE_I32), INT32_MAX);
  CHECK_EQ(sn_sign_extend(UINT64_MAX, SN_SHAPE(SN_BASE_SINT, 64, 1)), -1);
  const uint64_t minus_three[] = {0xc200, 0xc0400000, 0xc008000000000000};
  for (uint32_t i = 0; i < SN_COUNT(minus_three); i++) {
    uint32_t bits = 16U << i;
    CHECK_EQ(sn_float_to_bits(-3, SN_SHAPE(SN_BASE_FLOAT, bits, 1)), minus_three[i]);
    CHECK(sn_float_from_bits(minus_three[i], SN_SHAPE(SN_BASE_FLOAT, bits, 1)) == -3);
  }
}

TEST(aggregates_have_an_identity_and_elements) {
  struct sn_module *m = sn_test_parse("%n: u32 = spec_constant 2\n"
                                      "type $S = struct<f32, u32>\ntype $T = struct<f32, u32>\n"
                                      "type $A = array<$S, 5u>\ntype $B = array<$S, %n>");
  sn_type s = sn_test_named(m, "S");
  CHECK(s != sn_test_named(m, "T") && !sn_is_interned(m, s));
  CHECK_EQ(sn_element_type(m, s, 1), sn_shape_type(m, SN_SHAPE_U32));
  CHECK_EQ(sn_element_type(m, s, 2), SN_NO_VALUE);
  CHECK_EQ(sn_element_type(m, sn_test_named(m, "B"), 9), s);
  CHECK_EQ(sn_num_elements(m, sn_test_named(m, "A")), 5);
  CHECK_EQ(sn_num_elements(m, sn_test_named(m, "B")), 0);
  CHECK_EQ(sn_op(m, sn_null(m, s)), SN_OP_CONSTANT_NULL);
}
