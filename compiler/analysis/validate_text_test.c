// The rules that IR text can break, types above all. Each row is a piece of a function or of the
// globals, and what the validator must say of it.
#include "compiler/analysis/validate.h"
#include "compiler/ir/walk.h"
#include "compiler/testing/random_module.h"

static const char frame[] =
    "type %%S = struct<f32, u32>\n"
    "type %%A = array<%%S, 4u>\n"
    "type %%Pair = struct<u32, u32>\n"
    "let %%M23 = matrix<f32x2, 3>\n"
    "let %%M32 = matrix<f32x3, 2>\n"
    "let %%I = image<f32, 2D, 0, 0, 0, 1, Unknown>\n"
    "let %%Coop = cooperative_matrix_khr<f16, 3u, 16u, 16u, 0u>\n"
    "%%array: ptr<Private, %%A> = variable\n"
    "%%word: ptr<Workgroup, u32> = variable\n"
    "%%k: u32 = spec_constant 1\n"
    "%s\n"
    "function %%id(%%x: f32) -> f32 {\n  return_value %%x\n}\n"
    "function %%main(%%f: f32, %%v: f32x3, %%i: i32, %%u: u32, %%b: bool, %%s: %%S, %%m: %%M23,\n"
    "  %%p: ptr<Function, %%S>, %%image: %%I, %%texture: sampled_image<%%I>, %%coop: %%Coop) {\n"
    "%s\n"
    "}\n";

struct row {
  const char *text;
  const char *message; // null if it is valid
};

static const struct row in_code[] = {
    {"%r: u32 = iadd %i, %u", NULL},
    {"%r: f32x2 = fadd %v.zx, %f.xx", NULL},
    {"%r: %Coop = fadd %coop, %coop", NULL},
    {"%r: %Coop = matrix_times_scalar %coop, f16(2.0)", NULL},
    {"%r: u32 = shift_left_logical %i, u64(1)", NULL},
    {"%r: f32 = fadd %f, %v", "types: source 1 has the wrong type"},
    {"%r: f32 = fadd %f, f16(1.0)", "types: source 1 has the wrong type"},
    {"%r: f32 = fadd %coop, %coop", "types: source 0 has the wrong type"},
    {"%r: u32 = fadd %u, %u", "types: its result has the wrong type"},
    {"%r: f32 = fadd f32, %f", "types: source 0 is no data"},
    {"%r: u32 = udiv %u, %i", "types: source 1 has the wrong type"},
    {"%r: u32 = iadd %u, u64(1)", "types: source 1 has the wrong type"},
    {"%r: bool = ford_equal %v, %v", "types: source 0 has the wrong type"},
    {"%r: bool = iequal %u, u64(1)", "types: source 1 has the wrong type"},
    {"%r: i32 = convert_f_to_u %f", "types: its result has the wrong type"},
    {"%r: f32 = dot %f, %f", "types: source 0 has the wrong type"},
    {"%r: f32x2 = cross %v.xy, %v.xy", "types: its result has the wrong type"},
    {"%r: u32 = pack_half2x16 %v", "types: source 0 has the wrong type"},
    {"%r: u64 = bitcast %v.xy", NULL},
    {"%r: u64 = bitcast %v", "types: it changes the number of bits"},
    {"%r: u32 = bitcast %b", "types: only numbers and pointers"},
    {"%r: %Pair = iadd_carry %u, %u", NULL},
    {"%r: %S = iadd_carry %u, %u", "types: its result has the wrong type"},
    {"%r: u32 = iadd_carry %u, %u", "types: its result is no struct of two"},

    {"%r: f32x2 = matrix_times_vector %m, %v", NULL},
    {"%r: f32x3 = vector_times_matrix %v.xy, %m", NULL},
    {"%r: %M23 = outer_product %v.xy, %v", NULL},
    {"%t: %M32 = transpose %m\n%r: matrix<f32x2, 2> = matrix_times_matrix %m, %t", NULL},
    {"%r: f32x3 = matrix_times_vector %m, %v.xy", "types: its dimensions do not agree"},
    {"%r: %M23 = matrix_times_matrix %m, %m", "types: its dimensions do not agree"},
    {"%r: f32 = determinant %m", "types: its dimensions do not agree"},
    {"%r: %M32 = transpose %v", "types: it lacks a matrix"},
    {"%r: f32x3 = matrix_times_scalar %v, %f", "types: its result is no matrix"},

    {"%r: f32x2 = vec %f, %v.z", NULL},
    {"%r: u32x2 = vec %u, %i", "types: source 1 has the wrong type"},
    {"%r: f32x3 = vec %f, %f", "types: it has the wrong number of elements"},
    {"%r: %S = vec %f, %u", "types: its type is no short vector"},
    {"%r: f32x4 = composite_construct %v, %f", NULL},
    {"%r: %S = composite_construct %f, %i", "types: source 1 has the wrong type"},
    {"%r: f32 = composite_construct %f", "types: its type is no composite"},
    {"%r: %S = composite_insert %u, %s, 1", NULL},
    {"%r: %S = composite_insert %f, %s, 1", "types: source 0 has the wrong type"},
    {"%r: f32 = composite_extract %s, 1", "types: its result has the wrong type"},
    {"%r: f32x2 = composite_extract %m, 3", "types: index 0 is out of range"},
    {"%r: f32 = composite_extract %m, 0, 1", "types: in a function it takes one index"},
    {"%r: f32 = composite_extract %v, 0", "types: it stands where a swizzle should"},
    {"%r: f32 = vector_extract_dynamic %v, %f", "types: its index is no integer"},
    {"%r: f32 = vector_extract_dynamic %f, %u", "types: source 0 is no vector"},
    {"%r: %A = copy_logical %s", "types: its types do not match logically"},

    {"%r: f32x3 = select %b, %v, %v\n%q: f32x3 = select %b.xxx, %v, %v", NULL},
    {"%r: f32x3 = select %b.xx, %v, %v", "types: its condition is neither"},
    {"%r: u32 = select %b, %u, %i", "types: source 2 has the wrong type"},
    {"%r: u32 = mov %i", "types: source 0 has the wrong type"},
    {"if %b { }\n%r: u32 = phi %u, %i", "types: source 1 has the wrong type"},
    {"if %u { }", "types: its condition is no boolean"},
    {"switch %f {\ndefault { }\n}", "cases: the selector is no integer"},
    {"%r: f32 = function_call %id, %v.y", NULL},
    {"%r: f32 = function_call %id, %v", "types: source 1 has the wrong type"},
    {"%r: f32 = function_call %id", "types: it has the wrong number of arguments"},
    {"%r: u32 = function_call %id, %f", "types: its result has the wrong type"},
    {"%r: f32 = function_call %f", "types: source 0 is no function"},
    {"return_value %f", "types: source 0 has the wrong type"},

    {"%r: f32 = load %f", "types: source 0 is no pointer"},
    {"%r: f32 = load %word", "types: its result is not what the pointer points to"},
    {"store %word, %i", "types: source 1 is not what the pointer points to"},
    {"copy_memory %word, %p", "types: its pointers differ"},
    {"%r: u32 = atomic_compare_exchange %word, 1u, 0u, 0u, %u, %u", NULL},
    {"%r: u32 = atomic_iadd %word, 1u, 0u, %f", "types: source 3 is not what"},
    {"%r: u32 = atomic_iadd %word, %f, 0u, %u", "types: source 1 is no integer scalar"},
    {"%r: u32 = array_length %p, 1", "types: it names no run-time array"},
    {"%r: ptr<Private, f32> = variable", "types: its storage class does not suit"},
    {"%r: ptr<Function, f32> = variable Function, 1.0", "types: a local variable has an init"},
    {"%r: f32x4 = image_sample_implicit_lod %texture, %v.xy", NULL},
    {"%r: f32x4 = image_sample_implicit_lod %texture, %u.xx", "its coordinate is not of floats"},
    {"%r: f32x4 = image_sample_implicit_lod %texture, %f", "its coordinate needs 2 components"},
    {"%r: f32x4 = image_sample_proj_implicit_lod %texture, %v.xy", "needs 3 components"},
    {"%r: f32x3 = image_sample_implicit_lod %texture, %v", "its result has the wrong type"},
    {"%r: f32x4 = image_sample_explicit_lod %texture, %v, Grad(%v.xy, %f)", "source 3 has the wr"},
    {"%r: u32x3 = image_query_size_lod %image, %u", "its result has the wrong type"},
    {"%r: f32 = modf %f, %word", "types: source 1 has the wrong type"},
    {"%r: f32x4 = image_fetch %image, %v.xy", "its coordinate is not of integers"},
    {"%r: f32x4 = image_fetch %texture, %i.xx", "types: source 0 is not of a type_image"},
    {"%r: sampled_image<%I> = sampled_image %image, %image", "types: source 1 is no sampler"},

    {"%r: ptr<Function, u32> = deref_struct %p, 1", NULL},
    {"%r: ptr<Function, f32> = deref_struct %p, 1", "derefs: its type does not follow"},
    {"%r: ptr<Private, u32> = deref_struct %p, 1", "derefs: it changes the storage class"},
    {"%r: ptr<Function, u32> = deref_struct %p, 2", "derefs: its member is out of range"},
    {"%r: u32 = deref_struct %p, 1", "derefs: its result is no pointer"},
    {"%r: ptr<Private, %S> = deref_struct %array, 0", "derefs: its parent is no struct"},
    {"%r: ptr<Function, f32> = deref_array %p, 0u", "derefs: its parent has no elements"},
    {"%r: ptr<Private, %S> = deref_array %array, %f", "derefs: source 1 is no integer"},
    {"%r: ptr<Private, %S> = deref_cast %f", "derefs: source 0 is neither"},
    {"%w = deref_wildcard %array\n%e = deref_struct %w, 0\ncopy_memory %e, %e", NULL},
    {"%w = deref_wildcard %array\n%e = deref_struct %w, 0\nstore %e, %f",
     "derefs: store uses a chain with a wildcard"},

    {"%r: f32 = fnegate %r", "dominance: source 0 does not dominate"},
    {"if %b {\n%r = fnegate %f\n}\n%q = fnegate %r", "dominance: source 0 does not dominate"},
    {"if %b {\n%r = fnegate %f\n}\n%q = phi %r, %f", NULL},
    {"if %b {\n%r = fnegate %f\n}\n%q = phi %f, %r", "dominance: source 1 does not dominate"},
    {"loop {\n%r: f32 = phi %f, %r\n}", NULL},
    {"%r: f32 = fnegate %x", "dominance: source 0 belongs to another function"},
    {"loop { }\n%r = fnegate %f\nreturn", "edges: a block without predecessors holds more"},
};

static const struct row in_globals[] = {
    {"%g: u32 = iadd %later, %k\n%later: u32 = iadd %k, %k", NULL},
    {"%g: u32 = iadd %later, %k\n%later: u32 = iadd %g, %k", "cycles: it is defined in terms"},
    {"type %Node = struct<ptr<PhysicalStorageBuffer, %Node>>", NULL},
    {"type %Node = struct<f32, %Node>", "cycles: it is defined in terms"},
    {"let %L = tensor_layout_nv<2u, 0u>\nlet %V = tensor_view_nv<2u, false, 1u, 0u>", NULL},
    {"type %T = struct<void>", "types: source 0 is no type of data"},
    {"type %T = struct<%k>", "types: source 0 is no type"},
    {"type %T = array<f32, 0u>", "types: its length is 0"},
    {"type %T = array<f32, 1.0>", "types: its length is no integer"},
    {"type %T = runtime_array<void>", "types: its elements cannot"},
    {"type %T = struct<matrix<u32x2, 2>>", "types: no such matrix type"},
    {"type %T = struct<vector<%S, 2>>", "types: no such vector type"},
    {"type %T = struct<f32> [1: Offset(4)]", "notes: a note names a member that it lacks"},
    {"%g: u32x2 = spec_constant_composite %k, 1u\n%h: u32 = composite_extract %g, 1\n"
     "%j: u32x3 = vector_shuffle %g, %g, 3, 0, 0xffffffff",
     NULL},
    {"%g: u32x2 = vector_shuffle u32x2(1), u32x2(2), 0, 4", "types: index 1 is out of range"},
    {"let %c = constant_composite<u32x2>(%k, 1u)", "constants: source 0 is not known"},
    {"let %c = constant_composite<%S>(1.0)", "types: it has the wrong number of elements"},
    {"%g: ptr<Private, f32> = variable Private, 1u", "types: its initialiser has the wrong type"},
    {"%g: ptr<Private, f32> = variable Input", "types: its type has another storage class"},
    {"%g: f32 = variable Private", "types: its type is the wrong kind of pointer"},
    {"entry_point Vertex, %k, \"main\"", "types: source 0 is no function"},
    {"entry_point Vertex, %main, \"main\", %k", "types: source 1 is no variable"},
    {"function %g() -> f32 {\nreturn\n}", "types: the function returns a value"},
    {"function %g(%y: u32): fn<void, f32> {\n}", "types: parameter 0 is not what its type says"},
    {"function %g(%y: u32): fn<void> {\n}", "types: it has a stray parameter"},
};

static void check_row(const void *data) {
  const struct row *row = data;
  struct sn_module *m = sn_test_parse(row->text);
  if (row->message)
    CHECK_CONTAINS(sn_test_failure(m, sn_validate, SINTER_ERROR_INTERNAL), row->message);
  else
    sn_test_run(m, sn_validate);
}

TEST(code) {
  for (size_t i = 0; i < SN_COUNT(in_code); i++) {
    struct row row = {test_format(frame, "", in_code[i].text), in_code[i].message};
    test_case(check_row, &row, "%zu", i);
  }
}

TEST(globals) {
  for (size_t i = 0; i < SN_COUNT(in_globals); i++) {
    struct row row = {test_format(frame, in_globals[i].text, ""), in_globals[i].message};
    test_case(check_row, &row, "%zu", i);
  }
}

static void validate(void *m) {
  sn_validate(m);
}

static void try_every_operation(struct sn_module *m) {
  struct sn_values values = {0};
  struct sn_values types = {0};
  sn_for_module_blocks (m, block) {
    sn_for_instrs (m, v, block)
      sn_push(m->env, sn_is_type(m, v) ? &types : &values, v);
  }
  sn_value end = sn_last_instr(m, sn_last_block(m, sn_last_instr(m, m->functions)));
  uint64_t state = 0;
  uint32_t outcomes[SINTER_ERROR_INTERNAL + 1] = {0};
  for (uint32_t round = 0; round < 40 * SN_OP_COUNT; round++) {
    sn_ref srcs[8];
    uint32_t literals[] = {sn_test_random(&state, 3), 1};
    struct sn_expr expr = {.op = round % SN_OP_COUNT, .srcs = srcs, .literals = literals};
    if (expr.op == SN_OP_PHI)
      continue;
    if (sn_op_result(expr.op) == SN_RESULT_VALUE)
      expr.type = types.items[sn_test_random(&state, types.count)];
    for (const char *kind = sn_op_signature(expr.op); *kind && *kind != '?'; kind++) {
      const struct sn_values *pool = sn_test_random(&state, 8) ? &values : &types;
      if ((*kind == 'i' || *kind == '*') && expr.num_srcs < SN_COUNT(srcs))
        srcs[expr.num_srcs++] = sn_whole(pool->items[sn_test_random(&state, pool->count)]);
      else if (expr.num_literals < SN_COUNT(literals))
        expr.num_literals++;
    }
    sn_value v = sn_create(m, &expr);
    bool in_function = sn_test_random(&state, 4);
    sn_insert(m, v, in_function ? sn_block_of(m, end) : m->globals,
              in_function ? end : SN_NO_VALUE);
    size_t mark = m->env->scratch.top;
    outcomes[sn_try(m->env, validate, m)]++;
    sn_arena_drop_to(&m->env->scratch, mark);
    sn_delete(m, v);
    m->num_values--; // or each validation would take longer than the last
  }
  CHECK(outcomes[SINTER_OK] && outcomes[SINTER_ERROR_INTERNAL]);
  sn_validate(m);
}

TEST(any_operation_on_any_operands_gets_a_verdict) {
  sn_test_run(sn_test_parse(test_format(frame, "", "")), try_every_operation);
}
