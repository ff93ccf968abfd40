// Text that is in the printer's form must come back as it is; other text must come back in it.
#include "compiler/ir/text.h"

#include "compiler/ir/text_number.h"
#include "compiler/testing/fixture.h"

static const char *reprinted(const char *text) {
  return sn_test_print(sn_test_parse(text));
}

static void check_prints_as(const char *text, const char *printed) {
  printed = test_format(SN_TEST_HEADER "\n%s", printed);
  const char *difference = sn_test_difference(reprinted(text), printed);
  if (!difference)
    difference = sn_test_difference(reprinted(printed), printed);
  if (difference)
    FAIL("%s", difference);
}

static void check_stable(const char *text) {
  check_prints_as(text, text);
}

static void check_operand(const char *written, const char *printed) {
  check_prints_as(test_format("%%x: f32 = mov %s", written),
                  test_format("%%1: f32 = mov %s\n", printed));
}

TEST(preamble_and_globals) {
  check_stable("capability Shader\n"
               "memory_model Logical, GLSL450\n"
               "entry_point GLCompute, $main, \"main\", $id\n"
               "execution_mode $main, LocalSize(8, 4, 1)\n"
               "\n"
               "%1: i16 = spec_constant -3 [SpecId(7)]\n"
               "%2: i16 = iadd %1, i16(1)\n"
               "type %3 = array<matrix<f32x4, 4>, %2> [ArrayStride(64)]\n"
               "type $Data = struct<%3, u8> [0: \"m\", 0: Offset(0), 0: ColMajor, Block]\n"
               "$id: ptr<Input, u32x3> = variable [relaxed, BuiltIn(GlobalInvocationId)]\n"
               "%4: ptr<Private, f32> = variable Private, 1.0 [decorate_id(CounterBuffer(%5))]\n"
               "%5: u32x3 = constant_composite 1u, 2u, 3u [BuiltIn(WorkgroupSize), 60000(1, 2)]\n"
               "\n"
               "function $main() {\n"
               "  return\n"
               "}\n");
}

TEST(an_unknown_enumerant_leaves_later_operands_alone) {
  check_stable("memory_model 77, GLSL450\n"
               "entry_point 99, %1, \"main\"\n"
               "\n"
               "function %1() {\n"
               "  return\n"
               "}\n");
}

TEST(regions) {
  check_stable("function %1(%2: bool, %3: i32 [relaxed]) -> i32, Inline | Pure {\n"
               "  %4: ptr<Function, f32> = variable\n"
               "  ^loop1: loop Unroll | MaxIterations(4) {\n"
               "    %5: i32 = phi 0, %7\n"
               "    switch %5, DontFlatten {\n"
               "      case -1, 2 {\n"
               "        if %2, None, 1, 9 {\n"
               "          fallthrough\n"
               "        }\n"
               "      }\n"
               "      default 3 {\n"
               "        %6: i32 = phi 1, 2\n"
               "        ^scope2: scope {\n"
               "          if %2 {\n"
               "            break ^scope2\n"
               "          } else {\n"
               "            continue\n"
               "          }\n"
               "        }\n"
               "        break ^loop1\n"
               "      }\n"
               "    }\n"
               "  } continue {\n"
               "    %7: i32 = iadd %5, %3 [nsw]\n"
               "    if %2 {\n"
               "      break\n"
               "    }\n"
               "  }\n"
               "  return_value %5\n"
               "}\n");
}

TEST(closing_braces_end_arms) {
  struct sn_module *m = sn_test_parse("function $f() { loop { if true { kill } else { kill } } }");
  const sn_opcode ends[] = {SN_OP_LOOP,        SN_OP_IF,          SN_OP_KILL,       SN_OP_KILL,
                            SN_OP_UNREACHABLE, SN_OP_UNREACHABLE, SN_OP_UNREACHABLE};
  size_t count = 0;
  sn_for_blocks (m, block, sn_test_named(m, "f"))
    CHECK_EQ(sn_op(m, sn_last_instr(m, block)), ends[count++]);
  CHECK_EQ(count, SN_COUNT(ends));
  check_prints_as("function %f() { ^a: if true { break ^a } else { end }\n"
                  "loop { continue } continue { repeat } }",
                  "function %1() {\n  if true {}\n  loop {}\n}\n");
}

TEST(locations) {
  check_stable("%1 = string \"a.frag\"\n"
               "%2 = ext_inst_import \"NonSemantic.Shader.DebugInfo.100\"\n"
               "\n"
               "function %3() @%1:1:0 {\n"
               "  let %m1 = debug_marker<void>(%2, 23, %1)\n"
               "  if true @location(none, none, %m1) {\n"
               "    debug_inst %2, 28, %3\n"
               "    end @%1:3:14\n"
               "  }\n"
               "  return @location(line(%1, 4, 2), %m1, none)\n"
               "}\n");
}

static void swap_first_two_edges(struct sn_module *m) {
  sn_value phi = sn_test_named(m, "p");
  sn_value jump = sn_pred(m, sn_block_of(m, phi), 0);
  sn_block block = sn_block_of(m, jump);
  sn_region region = sn_jump_region(m, jump);
  sn_ref src = sn_src(m, phi, 0);
  sn_delete_jump(m, jump);
  sn_set_src(m, phi, sn_jump_slot(m, sn_add_jump(m, block, SN_OP_BREAK, region)), src);
  CHECK(!sn_same_ref(sn_src(m, phi, 0), src));
}

TEST(phi_sources_follow_the_layout) {
  const char *text = "function %f() { if true { } \n $p = phi 1, 2 }";
  struct sn_module *m = sn_test_parse(text);
  sn_test_run(m, swap_first_two_edges);
  CHECK_IR(m, text);
}

TEST(identifiers) {
  check_prints_as("%a = string \"\" [\"x\"]\n%b = string \"\" [\"x\"]\n"
                  "%c = string \"\" [\"f(vf3;\"]\n%d = string \"\" [\"in.var\"]\n"
                  "%e = string \"\" [\"\"]\n%f = string \"\" [Flat, \"x\"]\n"
                  "let $unused = 7\nlet $four = 4\n%g = iadd 4, 4",
                  "$x = string \"\"\n$x'2 = string \"\"\n"
                  "%f = string \"\" [\"f(vf3;\"]\n%in_var = string \"\" [\"in.var\"]\n"
                  "%1 = string \"\" [\"\"]\n%x = string \"\" [Flat, \"x\"]\n"
                  "let $four = 4\n%2: i32 = iadd $four, $four\n");
}

TEST(each_function_has_its_own_identifiers) {
  check_prints_as("function %f() { %x = mov 1 }\n"
                  "function %g() { %y: i32 = mov %x\n %x = mov 2 }\n"
                  "function %h() { %z: i32 = mov %y }",
                  "function %1() {\n  %2: i32 = mov 1\n  return\n}\n\n"
                  "function %3() {\n  %4: i32 = mov %5\n  %5: i32 = mov 2\n  return\n}\n\n"
                  "function %6() {\n  %7: i32 = mov %4\n  return\n}\n");
}

TEST(types_may_form_cycles) {
  const char *text = "let $Next = ptr<PhysicalStorageBuffer, $Node>\n"
                     "type $Node = struct<$Next, ptr<PhysicalStorageBuffer, $Later>>\n"
                     "$v: ptr<Private, $Later> = variable\n"
                     "type $Later = struct\n";
  check_stable(text);
  struct sn_module *m = sn_test_parse(text);
  sn_type node = sn_test_named(m, "Node");
  CHECK_EQ(sn_src_value(m, node, 0),
           sn_pointer_type(m, SN_StorageClassPhysicalStorageBuffer, node));
  CHECK(sn_is_pointer(m, sn_test_named(m, "v")));
}

TEST(constants) {
  const char *const stable[] = {
      "0.1",
      "-0.0",
      "100.0",
      "1e10",
      "1.5e-7",
      "1e-45",
      "3.4028235e38",
      "-inf",
      "nan",
      "f32(0x7f800001)",
      "f16(0.333)",
      "f64(5e-324)",
      "-2147483648",
      "0xffffffffu",
      "i64(-9223372036854775808)",
      "u8(255)",
      "f32x3(1.0)",
      "boolx2(true, false)",
      "1.0.xxx",
      "undef<f16x4>.wx",
      "none",
      "constant_null<matrix<f32x2, 2>>",
      "constant<float<16, 0>>(16256)",
      "constant<bool>(2)",
  };
  for (size_t i = 0; i < SN_COUNT(stable); i++)
    check_operand(stable[i], stable[i]);
  check_operand("0xffffffff", "-1");
  check_operand("F32X2(2, 2.0E+0).XY", "f32x2(2.0)");
  check_operand("constant_composite<vector<int<32, 0>, 2>>(1u, u32(2))", "u32x2(1, 2)");
  check_operand("1.0000000596046447753906251", "1.0000001"); // rounds once
}

static void check_float_survives(struct sn_env *env, sn_shape shape, uint64_t bits) {
  struct sn_text out = sn_text_begin(&env->output);
  sn_put_number(&out, shape, bits);
  struct sn_span digits;
  digits.start = sn_text_end(&out, &digits.size);
  uint64_t read;
  CHECK(sn_read_number(digits, shape, &read));
  CHECK_EQ(read, bits);
  sn_arena_drop_to(&env->output, out.start);
}

TEST(floats_keep_their_bits) {
  struct sn_env *env = sn_test_module()->env;
  for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
    check_float_survives(env, SN_SHAPE(SN_BASE_FLOAT, 16, 1), bits);
  uint64_t state = 1;
  for (int i = 0; i < 3000; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    check_float_survives(env, SN_SHAPE_F32, state >> 32);
    check_float_survives(env, SN_SHAPE(SN_BASE_FLOAT, 64, 1), state);
  }
}

TEST(strings) {
  check_stable(
      "%1 = string \"\\\"q\\\" \\\\ ; // \\n\\r\\t \\x01 \xc3\xa9 \\xff \\xc3 \\xc2\\x85\"\n"
      "%2 = string \"four\"\n"
      "%3 = string \"a\\x00b\"\n");
}

TEST(types_are_inferred) {
  check_prints_as("type %S = struct<u32, f32x3>\n"
                  "function %f(%p: ptr<Function, %S>) -> bool {\n"
                  "%m = deref_struct %p, 1\n %v = load %m\n %c = ford_less_than %v.xy, %v.zz\n"
                  "%w = vec %v.x, 1.0\n %s = select %c, %w, %w\n %r = function_call %f, %p }",
                  "type %1 = struct<u32, f32x3>\n\n"
                  "function %2(%3: ptr<Function, %1>) -> bool {\n"
                  "  %4: ptr<Function, f32x3> = deref_struct %3, 1\n"
                  "  %5: f32x3 = load %4\n"
                  "  %6: boolx2 = ford_less_than %5.xy, %5.zz\n"
                  "  %7: f32x2 = vec %5.x, 1.0\n"
                  "  %8: f32x2 = select %6, %7, %7\n"
                  "  %9: bool = function_call %2, %3\n"
                  "  return\n}\n");
}

// ---- Every operation ----

static void fill_operands(struct sn_module *m, const char *signature, struct sn_refs *srcs,
                          struct sn_words *literals) {
  for (const char *kind = signature; *kind; kind++) {
    if (*kind == 'i' || *kind == '*') {
      sn_ref src = sn_whole(sn_scalar(m, SN_SHAPE_I32, srcs->count));
      sn_push(m->env, srcs, src);
    } else if (*kind != '?') {
      sn_push(m->env, literals, *kind == 's' ? 'a' : 1);
      const struct sn_enumerant *enumerant = sn_text_enumerant(*kind, 1);
      if (enumerant)
        fill_operands(m, enumerant->parameters, srcs, literals);
    }
  }
}

static void add_every_operation(struct sn_module *m) {
  for (sn_opcode op = SN_OP_MOV; op < SN_OP_COUNT; op++) {
    if (sn_op_is(op, SN_TERMINATOR) || sn_tail_words(op) || op == SN_OP_CASE ||
        op == SN_OP_CONSTANT || op == SN_OP_SPEC_CONSTANT)
      continue;
    struct sn_refs srcs = {0};
    struct sn_words literals = {0};
    fill_operands(m, sn_text_signature(op), &srcs, &literals);
    sn_type type = sn_op_result(op) == SN_RESULT_VALUE ? sn_shape_type(m, SN_SHAPE_F32) : 0;
    struct sn_expr expr = {op, 0, type, srcs.count, literals.count, srcs.items, literals.items};
    if (sn_op_is(op, SN_NOTE))
      sn_add_note(m, sn_first_instr(m, m->globals), &expr);
    else
      sn_insert(m, sn_create(m, &expr), sn_op_is(op, SN_PREAMBLE) ? m->preamble : m->globals, 0);
  }
}

TEST(every_operation_comes_back) {
  struct sn_module *m = sn_test_module();
  sn_test_run(m, add_every_operation);
  const char *text = sn_test_print(m);
  struct sn_module *parsed = sn_test_parse(text);
  CHECK_STR(sn_test_print(parsed), text);
  sn_value twin = sn_first_instr(parsed, parsed->globals);
  sn_for_instrs (m, v, m->globals) {
    CHECK_STR(sn_op_name(sn_op(parsed, twin)), sn_op_name(sn_op(m, v)));
    CHECK_EQ(sn_num_srcs(parsed, twin), sn_num_srcs(m, v));
    CHECK_EQ(sn_num_literals(parsed, twin), sn_num_literals(m, v));
    for (uint32_t i = 0; i < sn_num_literals(m, v); i++)
      CHECK_EQ(sn_literal(parsed, twin, i), sn_literal(m, v, i));
    twin = sn_next(parsed, twin);
  }
}

// ---- Size ----

enum { DEEP = 50000 };

static void add_deep_regions(struct sn_module *m) {
  struct sn_builder b = {.m = m};
  sn_value last = sn_test_named(m, "x");
  sn_cursor_before(&b, last);
  for (int i = 0; i < DEEP; i++) {
    sn_region region = sn_build_region(&b, SN_OP_SCOPE, SN_NO_REF);
    sn_cursor_before(&b, sn_build_jump(&b, SN_OP_BREAK, region));
  }
}

static void add_shared_constants(struct sn_module *m) {
  sn_value user = sn_test_named(m, "x");
  sn_ref part = sn_src(m, user, 0);
  for (int i = 0; i < DEEP; i++) {
    struct sn_expr pair = {.op = SN_OP_CONSTANT_COMPOSITE,
                           .type = sn_void_type(m),
                           .num_srcs = 2,
                           .srcs = (sn_ref[]){part, part}};
    part = sn_whole(sn_intern(m, &pair));
  }
  sn_set_src(m, user, 0, part);
}

static void check_stays_linear(void (*grow)(struct sn_module *)) {
  struct sn_module *m = sn_test_parse("function %f() { $x = mov 1 }");
  sn_test_run(m, grow);
  const char *text = sn_test_print(m);
  CHECK(strlen(text) > DEEP && strlen(text) < (size_t)DEEP * 120);
  CHECK(!strcmp(reprinted(text), text));
}

TEST(deep_regions) {
  check_stays_linear(add_deep_regions);
}

TEST(deep_and_shared_constants) {
  check_stays_linear(add_shared_constants);
}

// ---- Text as people write it ----

TEST(layout_does_not_matter) {
  CHECK_STR(reprinted("\xef\xbb\xbf; first\r\n\r\n// second\r\nSINTER-IR 1 SPIRV 1.3 ; c\r\n"
                      "CAPABILITY shader\rType %s = Struct<\r\n  F32, // x\r\n  u32\r\n>\r\n"
                      "FUNCTION %f() {\r\n\t%x = FADD 1.0,\r\n 2.0 [EXACT]\r\n}"),
            reprinted("capability Shader\ntype %s = struct<f32, u32>\n"
                      "function %f() { %x = fadd 1.0, 2.0 [exact] }\n"));
}

TEST(recognises_text) {
  CHECK(sn_looks_like_text("\n ; x\nsinter-ir 9", 17));
  CHECK(!sn_looks_like_text("sinter-ir", 8));
  CHECK(!sn_looks_like_text("sinter-irx 1", 12));
  CHECK(!sn_looks_like_text("\x03\x02\x23\x07", 4));
  CHECK(!sn_looks_like_text(NULL, 0));
}

// ---- Errors ----

static const struct refusal {
  const char *text;
  const char *message;
} refusals[] = {
    {"sinter-ir 2 spirv 1.0", "line 1: this is version 2 of the text form"},
    {"sinter-ir 1 spirv 1.9", "a SPIR-V version from 1.0 to 1.6"},
    {"\r\n\r\nfrobnicate", "line 4: expected an operation, found `frobnicate`"},
    {"%x = fadd 1.0", "fadd has too few operands"},
    {"%x = fadd 1.0 2.0", "expected `,`"},
    {"%x = fnegate 1.0, 2.0", "fnegate has too many operands"},
    {"%x = mov 1\n%x = mov 2", "line 3: %x is already defined on line 2"},
    {"%x: f32 = mov %y\n", "line 2: %y is not defined"},
    {"%x = bitcast 1", "bitcast needs its type written out"},
    {"%x = store 1, 2", "store has no result"},
    {"%x: f32 = string \"\"", "string has no type"},
    {"%x = mov 2147483648", "`2147483648` is not a number that i32 holds"},
    {"%x = mov -1u", "not a number that u32 holds"},
    {"%x = mov f16(70000)", "not a number that f16 holds"},
    {"%x = mov f32x3(1, 2)", "expected `,`"},
    {"%x = mov 1.xq", "a swizzle"},
    {"%x = mov undef<array<f32, 2>>", "each array is a type of its own"},
    {"%x = mov undef<ptr>", "ptr needs its operands"},
    {"%x: f32 = variable", "variable needs a pointer type"},
    {"%x: f32 = load 1, Aligned(4) | Volatile", "from the lowest up"},
    {"%x: f32 = load 1, 3", "each bit of a mask by itself"},
    {"%x = string \"a", "no closing quote"},
    {"%x = string \"\\q\"", "a string's escapes"},
    {"%x = string \"abc\\x00d\"", "a NUL ends the string early"},
    {"%x = mov 1 [Sharp]", "expected a flag, a name or a decoration"},
    {"%x = mov \xe2\x88\x92", "unexpected byte 0xe2, which is not ASCII"},
    {"let %p = ptr<Private, %p>", "%p is needed here, before its `let`"},
    {"let %x = 1 [Flat]", "a `let` takes only names"},
    {"return", "return must be inside a function"},
    {"function %f() {\nloop {\n", "line 3: the text ends before the `}` of this loop"},
    {"function %f() { return\n kill }", "`}` after a terminator"},
    {"function %f() { if true { break } }", "break needs a label, or a loop or switch"},
    {"function %f() { ^a: scope { continue ^a } }", "continue must name a loop"},
    {"function %f() { break ^a }", "^a labels no region"},
    {"function %f() { ^a: scope { ^a: scope { } } }", "^a already labels"},
    {"function %f() { if true { }\nelse { } }", "`else` belongs on the line"},
    {"function %f() { switch 1 { kill } }", "`case` or `default`"},
    {"function %f() { switch 1 { default { fallthrough } } }", "none to fall through to"},
    {"function %f() { if true { }\n%p = phi 1 }", "line 3: phi needs a source for each"},
};

static void check_refusal(const void *data) {
  const struct refusal *refusal = data;
  const char *message;
  CHECK(!sn_test_try_parse(refusal->text, &message));
  CHECK_CONTAINS(message, refusal->message);
}

TEST(refuses) {
  for (size_t i = 0; i < SN_COUNT(refusals); i++)
    test_case(check_refusal, &refusals[i], "%zu", i);
}

TEST(refuses_deep_operands) {
  const char *text = "f32";
  for (int i = 0; i < 100; i++)
    text = test_format("ptr<Private, %s>", text);
  const char *message;
  CHECK(!sn_test_try_parse(test_format("let %%p = %s", text), &message));
  CHECK_CONTAINS(message, "line 2: operands nest more than 64 deep");
}

// Whatever the parser takes, the printer must be able to show.
static void check_parses_or_explains(const char *text) {
  const char *message;
  struct sn_module *m = sn_test_try_parse(text, &message);
  CHECK_CONTAINS(m ? sn_test_print(m) : message, m ? "sinter-ir" : "line ");
}

TEST(survives_cuts_and_slips) {
  const char *text =
      "entry_point Vertex, %f, \"m\\x41\"\n%s = string \"a\"\nlet $P = ptr<Private, $S>\n"
      "type $S = struct<$P, f32x2> [1: \"a\", 1: Offset(8)]\n%g: ptr<Private, $S> = variable\n"
      "function %f(%a: i32) -> i32, Pure {\n%m = deref_struct %g, 1\n%v = load %m, Aligned(8)\n"
      "^l: loop {\n%i = phi %a, %n\nswitch %i {\ncase 1 {\nfallthrough @%s:1:2\n}\ndefault {\n"
      "if true {\nbreak ^l\n} else {\ncontinue\n}\n}\n}\n} continue {\n%n = iadd %i, 1\n}\n"
      "%w = fadd %v.yx, f32x2(1.5e3, nan)\nreturn_value %i\n}\n";
  sn_test_parse(text);
  for (int i = 0; text[i]; i++) {
    const char *line_end = strchr(text + i, '\n');
    check_parses_or_explains(test_format("%.*s", i, text));
    check_parses_or_explains(test_format("%.*s%s", i, text, text + i + 1));
    check_parses_or_explains(test_format("%.*s%s", i, text, line_end));
  }
}
