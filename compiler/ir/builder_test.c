#include "compiler/analysis/validate.h"
#include "compiler/testing/fixture.h"

#define FUNCTION(body)                                                                             \
  "%file = string \"f\"\ntype $S = struct<u32, f32x3>\n"                                           \
  "function $f($v: f32x3, $s: $S, $c: bool) {\n" body "}"

static struct sn_module *m;

static struct sn_builder start(const char *text) {
  m = sn_test_parse(text);
  struct sn_builder b = {.m = m};
  sn_cursor_before(&b, sn_last_instr(m, sn_entry_block(m, sn_test_named(m, "f"))));
  return b;
}

static sn_ref named(const char *name) {
  return sn_whole(sn_test_named(m, name));
}

static void check_result(const char *expected) {
  sn_test_run(m, sn_validate);
  CHECK_IR(m, expected);
}

TEST(vectors_take_swizzles_and_other_composites_instructions) {
  struct sn_builder b = start(FUNCTION(""));
  sn_ref member = sn_build_extract(&b, named("s"), 1);
  sn_ref vector = sn_build_insert(&b, named("v"), 1, sn_build_extract(&b, member, 2));
  sn_build_insert(&b, named("s"), 1, vector);
  check_result(FUNCTION("%m = composite_extract $s, 1\n%n = vec $v.x, %m.z, $v.z\n"
                        "%o = composite_insert %n, $s, 1\n"));
}

TEST(deref_chains_get_their_types) {
  struct sn_builder b = start(FUNCTION(""));
  sn_value local = sn_add_local(m, named("f").value, named("S").value);
  sn_value lane = sn_build_deref_element(&b, sn_build_deref_element(&b, local, 1), 2);
  sn_build_store(&b, lane, sn_build_load(&b, lane));
  check_result(FUNCTION("%l: ptr<Function, $S> = variable\n%m = deref_struct %l, 1\n"
                        "%e = deref_array %m, 2u\n%x = load %e\nstore %e, %x\n"));
}

TEST(new_instructions_take_the_flags_and_the_location_of_the_cursor) {
  struct sn_builder b = start(FUNCTION("return @%file:4:2\n"));
  b.flags = SN_EXACT;
  sn_build1(&b, SN_OP_FNEGATE, sn_ref_type(m, named("v")), named("v"));
  check_result(FUNCTION("%n = fnegate $v [exact] @%file:4:2\nreturn @%file:4:2\n"));
}

TEST(builds_a_region_and_goes_on_after_its_phis) {
  struct sn_builder b = start(FUNCTION(""));
  sn_type type = sn_ref_type(m, named("v"));
  sn_region region = sn_build_region(&b, SN_OP_IF, named("c"));
  sn_block merge = sn_merge_block(m, region);
  sn_value phi = sn_add_phi(m, merge, sn_first_instr(m, merge), type);
  sn_ref negated = sn_build1(&b, SN_OP_FNEGATE, type, named("v"));
  sn_set_src(m, phi, sn_jump_slot(m, sn_build_jump(&b, SN_OP_BREAK, region)), negated);
  sn_cursor_at_end(&b, sn_second_arm(m, region));
  sn_set_src(m, phi, sn_jump_slot(m, sn_build_jump(&b, SN_OP_BREAK, region)), named("v"));
  sn_cursor_after_region(&b, region);
  sn_build1(&b, SN_OP_SIN, type, sn_whole(phi));
  check_result(FUNCTION("if $c {\n%n = fnegate $v\n}\n%p = phi %n, $v\n%q = sin %p\n"));
}

static sn_ref drop_moves(struct sn_builder *b, const struct sn_expr *expr) {
  (void)b;
  return expr->op == SN_OP_MOV ? expr->srcs[0] : SN_NO_REF;
}

TEST(what_the_simplifier_answers_is_never_allocated) {
  struct sn_builder b = start(FUNCTION(""));
  b.simplify = drop_moves;
  sn_type type = sn_ref_type(m, named("v"));
  uint32_t num_values = m->num_values;
  sn_build1(&b, SN_OP_SIN, type, sn_build1(&b, SN_OP_MOV, type, named("v")));
  CHECK_EQ(m->num_values, num_values + 1);
  check_result(FUNCTION("%q = sin $v\n"));
}
