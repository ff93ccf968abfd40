// What a target can ask of the lowerings that --passes runs with one fixed policy.
#include "compiler/lower/bit_size.h"
#include "compiler/lower/indirect_derefs.h"
#include "compiler/spirv/writer.h"
#include "compiler/testing/fixture.h"

static bool has_addition(sn_opcode op, sn_shape shape) {
  return op == SN_OP_IADD && sn_shape_bits(shape) == 16;
}

static void widen_integers(struct sn_module *m) {
  CHECK(sn_lower_bit_size(m, &(struct sn_bit_size_policy){SN_NARROW_INT16, 0, has_addition}));
}

TEST(keeps_the_narrow_operations_that_a_target_has) {
  struct sn_module *m = sn_test_parse("function %f(%a: u16, %h: f16) -> u16 {\n"
                                      " %half = fadd %h, %h\n %sum = iadd %a, %a\n"
                                      " %q = udiv %sum, u16(3)\n return_value %q\n}");
  sn_test_run(m, widen_integers);
  CHECK_IR(m, "function %f(%a: u16, %h: f16) -> u16 {\n"
              " %half = fadd %h, %h\n %sum = iadd %a, %a\n %wide: u32 = uconvert %sum\n"
              " %q = udiv %wide, 3u\n %r: u16 = uconvert %q\n return_value %r\n}");
}

static void widen_boolean_phis(struct sn_module *m) {
  CHECK(sn_lower_bit_size(m, &(struct sn_bit_size_policy){.phis = SN_NARROW_BOOL}));
}

TEST(widens_only_the_phis_that_are_asked_for) {
  struct sn_module *m = sn_test_parse("function %f(%c: bool) -> bool {\n if %c {}\n"
                                      " %p = phi true, false\n %q = phi u16(1), u16(2)\n"
                                      " return_value %p\n}");
  sn_test_run(m, widen_boolean_phis);
  CHECK_IR(m, "function %f(%c: bool) -> bool {\n if %c {}\n %p = phi 1u, 0u\n"
              " %q = phi u16(1), u16(2)\n %b = inot_equal %p, 0u\n return_value %b\n}");
}

static void search_at_the_limit(struct sn_module *m) {
  CHECK(!sn_lower_indirect_derefs(m, &(struct sn_indirect_policy){true, true, false, 4}));
  CHECK(!sn_lower_indirect_derefs(m, &(struct sn_indirect_policy){false, false, true, 3}));
  CHECK(sn_lower_indirect_derefs(m, &(struct sn_indirect_policy){false, false, true, 4}));
}

TEST(searches_the_chosen_variables_up_to_the_limit) {
  sn_test_run(sn_test_parse("%out: ptr<Output, f32x4> = variable\nfunction %f(%i: u32) {\n"
                            " %p = deref_array %out, %i\n store %p, 1.0\n}"),
              search_at_the_limit);
}

static void write_spirv(struct sn_module *m) {
  sn_write_spirv(m);
}

TEST(spirv_refuses_explicit_offsets) {
  const char *frame = "type %%B = struct<u32> [Block, 0: Offset(0)]\n"
                      "%%b: ptr<StorageBuffer, %%B> = variable\nfunction %%f() {\n %s\n}";
  struct sn_module *m =
      sn_test_parse(test_format(frame, "%p: ptr<StorageBuffer, u32> = offset_pointer %b, 0u"));
  CHECK_CONTAINS(sn_test_failure(m, write_spirv, SINTER_ERROR_UNSUPPORTED),
                 "cannot express offset_pointer");
  m = sn_test_parse(test_format(frame, "%size: u32 = buffer_size %b"));
  CHECK_CONTAINS(sn_test_failure(m, write_spirv, SINTER_ERROR_UNSUPPORTED),
                 "cannot express buffer_size");
}
