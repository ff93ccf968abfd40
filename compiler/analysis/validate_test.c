// Trips the rules that only a faulty pass can break, by damaging a valid module in one place.
// validate_text_test.c trips those that IR text can break.
#include "compiler/analysis/validate.h"

#include "compiler/analysis/dominance.h"
#include "compiler/analysis/loops.h"
#include "compiler/testing/random_module.h"

static const char sound[] = "$g: ptr<Private, f32x2> = variable\n"
                            "$k: u8 = spec_constant 4\n"
                            "$kk: u8 = iadd $k, $k\n"
                            "function $main() {\n"
                            "  $v = load $g\n"
                            "  $a = fadd $v.x, 1.0\n"
                            "  $b = fmul $a, $a\n"
                            "  if true [\"if\"] {\n"
                            "    $then = fnegate $b\n"
                            "  }\n"
                            "  $phi = phi $then, $b\n"
                            "  $after = fnegate $phi\n"
                            "  loop [\"loop\"] {\n"
                            "    if false { break }\n"
                            "  }\n"
                            "  switch $k [\"switch\"] {\n"
                            "    case 1 { fallthrough }\n"
                            "    default { }\n"
                            "  }\n"
                            "}\n";

static struct sn_module *m;

#define VALUE(name) sn_test_named(m, #name)
#define NODE(name) sn_instr_node(m, VALUE(name))
#define SRC(name, slot) sn_src_node(m, sn_use_at(m, VALUE(name), slot))
#define BLOCK(name) sn_block_node(m, sn_block_of(m, VALUE(name)))
#define JUMP_AFTER(name) BLOCK(name)->last

// The arguments after the message are an expression that does the damage.
#define TRIPS(name, message, ...)                                                                  \
  static void damage_##name(struct sn_module *unused) {                                            \
    (void)unused;                                                                                  \
    (void)(__VA_ARGS__);                                                                           \
  }                                                                                                \
  TEST(name) {                                                                                     \
    trips(damage_##name, message);                                                                 \
  }

static void trips(void (*damage)(struct sn_module *), const char *message) {
  m = sn_test_parse(sound);
  sn_test_run(m, sn_validate);
  sn_test_run(m, damage);
  CHECK_CONTAINS(sn_test_failure(m, sn_validate, SINTER_ERROR_INTERNAL), message);
}

static sn_value one(void) {
  return sn_scalar(m, SN_SHAPE_F32, 0x3f800000);
}

static sn_value unlisted(void) {
  sn_ref src = sn_whole(VALUE(a));
  return sn_create(m, &(struct sn_expr){SN_OP_FNEGATE, 0, NODE(a)->type, 1, 0, &src, NULL});
}

static void move_before(sn_value v, sn_value before) {
  sn_remove(m, v);
  sn_insert(m, v, sn_block_of(m, before), before);
}

static void append_interned(sn_opcode op, sn_type type, uint32_t num_literals, uint32_t bits) {
  sn_value v = sn_create(m, &(struct sn_expr){op, 0, type, 0, num_literals, NULL, &bits});
  sn_insert(m, v, m->interned, SN_NO_VALUE);
}

static void add_scope(void) {
  sn_region scope =
      sn_add_region(m, sn_block_of(m, VALUE(b)), VALUE(b), &(struct sn_expr){.op = SN_OP_SCOPE});
  sn_add_jump(m, sn_first_arm(m, scope), SN_OP_BREAK, scope);
}

static void retarget(sn_value jump, sn_opcode op, sn_region region) {
  sn_set_op(m, jump, op);
  sn_set_src(m, jump, 0, sn_whole(region));
}

static sn_value repeat(void) {
  return sn_last_instr(m, sn_second_arm(m, VALUE(loop)));
}

static uint32_t *first_label(void) {
  return sn_literals(m, sn_case_label(m, sn_first_arm(m, VALUE(switch))));
}

static sn_value last_case_end(void) {
  return sn_last_instr(m, sn_prev_block(m, sn_merge_block(m, VALUE(switch))));
}

// clang-format off
TRIPS(a_wrong_back_link, "lists: its link to the previous", NODE(b)->prev = VALUE(v))
TRIPS(a_ring, "lists: its index is met twice", NODE(b)->next = VALUE(a))
TRIPS(a_wrong_block, "lists: it claims another block", NODE(b)->block = m->globals)
TRIPS(a_wrong_last, "lists: the block's link to its last", BLOCK(b)->last = VALUE(b))
TRIPS(a_wrong_index, "lists: its index is out of range", m->num_values--)
TRIPS(a_wrong_block_index, "lists: a block's index is out of range", m->num_blocks--)
TRIPS(a_wrong_block_link, "lists: its link to the previous block", BLOCK(phi)->prev = m->globals)
TRIPS(a_wrong_last_block, "lists: its link to its last block",
      sn_region_node(m, VALUE(main))->merge = NODE(b)->block)
TRIPS(a_listed_corpse, "lists: a list holds what is no", NODE(after)->op = SN_OP_DELETED)
TRIPS(spirv_only, "lists: this operation has another form", NODE(after)->op = SN_OP_COPY_OBJECT)
TRIPS(a_misplaced_variable, "lists: this operation does not belong", move_before(VALUE(g), VALUE(v)))

TRIPS(a_flag_without_a_note, "notes: its flags and its notes", NODE(a)->flags |= SN_DECORATED)
TRIPS(a_broken_chain, "notes: its first note does not name its last",
      sn_instr_node(m, sn_first_note(m, VALUE(a)))->prev = SN_NO_VALUE)
TRIPS(a_wrong_location, "notes: its location is no", sn_set_location(m, VALUE(a), VALUE(g)))

TRIPS(too_few_sources, "operands: it has too few sources", sn_truncate_srcs(m, VALUE(b), 1))
TRIPS(too_many_sources, "operands: it has too many sources", sn_set_op(m, VALUE(b), SN_OP_SIN))
TRIPS(too_few_literals, "operands: it has too few literals", NODE(g)->num_literals = 0)
TRIPS(too_many_literals, "operands: it has too many literals", sn_set_op(m, VALUE(k), SN_OP_UNDEF))
TRIPS(an_endless_string, "operands: it has too few literals",
      sn_literals(m, sn_first_note(m, VALUE(a)))[0] = 0x61616161)
TRIPS(a_strange_holder, "operands: the holder", *sn_tail(m, VALUE(phi)) = VALUE(b))

TRIPS(a_deleted_source, "sources: source 0 has been deleted", sn_delete(m, VALUE(a)))
TRIPS(an_unlisted_source, "sources: source 0 is in no list", sn_remove(m, VALUE(a)))
TRIPS(no_source, "sources: source 1 is none", sn_set_src(m, VALUE(phi), 1, SN_NO_REF))
TRIPS(a_wrong_slot, "sources: source 1 claims another slot", SRC(b, 1)->slot = 0)
TRIPS(a_region_as_data, "sources: source 0 cannot be if",
      sn_set_src(m, VALUE(after), 0, sn_whole(VALUE(if))))

TRIPS(a_missing_use, "use lists: it lists 0 of its 2 uses", NODE(a)->first_use = SN_NO_USE)
TRIPS(a_wrong_use_link, "use lists: a link to the previous", SRC(b, 0)->prev_use = SN_NO_USE)
TRIPS(an_overwritten_source, "use lists: it lists a use of another", SRC(b, 0)->value = VALUE(phi))
TRIPS(a_leaked_user, "use lists: it lists a use that is no live source", unlisted())

TRIPS(an_identity_swizzle, "swizzles: the swizzle of source 0 is not canonical",
      SRC(b, 0)->swizzle = sn_make_swizzle(0, 1))
TRIPS(stray_lanes, "swizzles: the swizzle of source 0 is not", SRC(a, 0)->swizzle |= 4)
TRIPS(a_missing_lane, "swizzles: source 0 picks a missing", SRC(a, 0)->swizzle |= 2)
TRIPS(a_swizzled_pointer, "swizzles: source 0 cannot be", SRC(v, 0)->swizzle = 0x100)
TRIPS(a_swizzled_global, "swizzles: source 0 is swizzled outside", SRC(kk, 0)->swizzle = 0x200)

TRIPS(no_type, "types: its result has no type", NODE(after)->type = VALUE(g))
TRIPS(a_stray_type, "types: it has a type but no", NODE(loop)->type = NODE(a)->type)
TRIPS(a_wrong_shape, "types: its shape is not", NODE(after)->shape = SN_SHAPE_U32)

TRIPS(no_terminator, "regions: the block does not end", sn_delete_jump(m, JUMP_AFTER(then)))
TRIPS(an_early_terminator, "regions: a terminator is not last",
      sn_insert(m, sn_create(m, &(struct sn_expr){.op = SN_OP_KILL}), NODE(b)->block, VALUE(b)))
TRIPS(a_wrong_role, "regions: a block has the wrong role", BLOCK(then)->role = SN_ROLE_SECOND)
TRIPS(a_wrong_region, "regions: a block claims the wrong", BLOCK(phi)->region = VALUE(if))
TRIPS(a_wrong_merge, "regions: a region names the wrong merge",
      sn_region_node(m, VALUE(if))->merge = NODE(then)->block)
TRIPS(a_wrong_second_arm, "regions: a region names the wrong second",
      sn_region_node(m, VALUE(if))->second = NODE(then)->block)
TRIPS(a_case_without_a_label, "regions: a case has no label",
      sn_block_node(m, sn_first_arm(m, VALUE(switch)))->label = SN_NO_VALUE)

TRIPS(a_jump_out_of_nothing, "jumps: it names a region that is not around it",
      retarget(JUMP_AFTER(then), SN_OP_BREAK, VALUE(loop)))
TRIPS(continuing_an_if, "jumps: it names no loop", retarget(JUMP_AFTER(then), SN_OP_CONTINUE, VALUE(if)))
TRIPS(falling_through_an_if, "jumps: it names no switch",
      retarget(JUMP_AFTER(then), SN_OP_FALLTHROUGH, VALUE(if)))
TRIPS(continuing_the_continue_part, "jumps: it lies in the loop's continue part",
      sn_set_op(m, repeat(), SN_OP_CONTINUE))
TRIPS(repeating_from_the_body, "jumps: it does not end the loop's continue part",
      sn_set_op(m, sn_pred(m, sn_second_arm(m, VALUE(loop)), 0), SN_OP_REPEAT))

TRIPS(two_defaults, "cases: it has 2 default cases", first_label()[0] = 1)
TRIPS(a_malformed_label, "cases: a label is malformed", first_label()[0] = 2)
TRIPS(a_wide_case, "cases: a value is too wide", first_label()[1] = 256)
TRIPS(an_empty_case, "cases: a case has no value",
      sn_set_case(m, sn_first_arm(m, VALUE(switch)), false, NULL, 0))
TRIPS(a_repeated_case, "cases: a value leads to two cases",
      sn_set_case(m, sn_block_of(m, last_case_end()), true, &(uint64_t){1}, 1))

TRIPS(falling_off_the_last_case, "edges: no case follows",
      sn_set_op(m, last_case_end(), SN_OP_FALLTHROUGH))
TRIPS(a_wrong_jump_slot, "edges: its target does not hold it", *sn_tail(m, JUMP_AFTER(then)) ^= 1)
TRIPS(a_stray_predecessor, "edges: it has 2 predecessors but 1", BLOCK(then)->preds.count++)
TRIPS(a_late_phi, "phis: it follows another kind", move_before(VALUE(after), VALUE(phi)))
TRIPS(a_misplaced_phi, "phis: it has 2 sources for 1", move_before(VALUE(phi), VALUE(then)))

TRIPS(a_twin, "interning: looking up its content",
      append_interned(SN_OP_CONSTANT, NODE(a)->type, 1, sn_literal(m, one(), 0)))
TRIPS(an_edited_constant, "interning: looking up its content", sn_literals(m, one())[0]++)
TRIPS(a_flagged_constant, "interning: an interned value has flags", sn_set_flags(m, one(), SN_EXACT))
TRIPS(a_wrong_count, "interning: ", m->num_interned++)
TRIPS(a_wrong_shape_cache, "interning: the cache", m->shape_types[SN_SHAPE_U32] = NODE(a)->type)
TRIPS(stray_bits, "constants: it has bits beyond", sn_literals(m, VALUE(k))[0] = 256)
TRIPS(a_short_constant, "constants: it has the wrong number of words",
      append_interned(SN_OP_CONSTANT, sn_shape_type(m, SN_SHAPE(SN_BASE_UINT, 64, 1)), 1, 0))
TRIPS(a_null_vector, "constants: a scalar or a vector must be spelled out",
      append_interned(SN_OP_CONSTANT_NULL, NODE(v)->type, 0, 0))

TRIPS(a_use_from_the_globals, "dominance: source 0 belongs to another",
      sn_add_global(m, &(struct sn_expr){SN_OP_FNEGATE, 0, NODE(a)->type, 1, 0,
                                         &(sn_ref){VALUE(a), 0}, NULL}))
TRIPS(stale_dominance, "stale analysis: dominance", sn_require_dominance(m), add_scope())
TRIPS(stale_loops, "stale analysis: the loop analysis", sn_require_loops(m), add_scope())
// clang-format on

TEST(names_the_rule_the_instruction_and_the_function) {
  m = sn_test_parse(sound);
  move_before(VALUE(b), VALUE(a));
  CHECK_STR(sn_test_failure(m, sn_validate, SINTER_ERROR_INTERNAL),
            test_format("invalid IR: dominance: source 0 does not dominate this use "
                        "(fmul %%%u in function \"main\")",
                        sn_index(m, VALUE(b))));
}

static void validate_and_compare(struct sn_module *module) {
  sn_require_dominance(module);
  sn_require_loops(module);
  struct sn_module before = *module;
  size_t top = module->env->scratch.top;
  sn_validate(module);
  CHECK_EQ(sn_heap_usage(&module->heap).allocations, sn_heap_usage(&before.heap).allocations);
  CHECK_EQ(module->valid_analyses, before.valid_analyses);
  CHECK_EQ(module->env->scratch.top, top);
}

TEST(accepts_random_modules_and_leaves_them_alone) {
  sn_test_run(sn_test_module(), validate_and_compare);
  for (uint32_t seed = 0; seed < 300; seed++)
    sn_test_run(sn_test_random_module(seed), validate_and_compare);
}

static void nest_deeply(struct sn_module *module) {
  struct sn_builder b = {.m = module};
  sn_cursor_before(&b, sn_test_named(module, "b"));
  for (int depth = 0; depth < 100000; depth++) {
    sn_region scope = sn_build_region(&b, SN_OP_SCOPE, SN_NO_REF);
    sn_cursor_before(&b, sn_build_jump(&b, SN_OP_BREAK, scope));
  }
}

TEST(needs_no_stack_for_deep_nesting) {
  m = sn_test_parse(sound);
  sn_test_run(m, nest_deeply);
  sn_test_run(m, sn_validate);
}
