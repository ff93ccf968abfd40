// Turns a geometry shader into one that makes a single vertex, for hardware that runs it once for
// each vertex that it may emit. A new input says which vertex, and a new output whether it starts a
// strip. The shader returns with that vertex's outputs, or kills if it emits too few.
//
// It skips to the end at its own emit_vertex, so the outputs need no copy. A shader that writes
// memory must run to its end instead, and keeps its vertex in local variables until then.
//
// Needs a module of one function, and lower-outputs afterwards. Linear in the instructions, and for
// a shader that writes memory, in the emits times the outputs.
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"
#include "compiler/lower/expand.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/stage.h"

struct kept_output {
  sn_value output;
  sn_value copy;
};

struct emit_lowering {
  struct sn_builder b;
  struct sn_values events; // each emit_vertex and end_primitive
  bool writes_memory;
  struct SN_VECTOR(struct kept_output) kept;
  sn_ref own_vertex;
  sn_value flags_output;
  sn_value count; // local variables: the vertices so far, and the flags of the next
  sn_value flags;
};

static void find_events(struct emit_lowering *l, sn_value function) {
  const struct sn_module *m = l->b.m;
  struct sn_memory_cache cache = {0};
  sn_for_blocks (m, block, function) {
    sn_for_instrs (m, v, block) {
      sn_opcode op = sn_op(m, v);
      if (op == SN_OP_EMIT_VERTEX || op == SN_OP_END_PRIMITIVE)
        sn_push(m->env, &l->events, v);
      else if (!sn_is(m, v, SN_TERMINATOR))
        l->writes_memory |= (sn_memory_written_by(m, &cache, v) & SN_MEMORY_BUFFER) != 0;
    }
  }
}

static sn_value add_built_in(struct sn_module *m, uint32_t storage_class, uint32_t built_in) {
  sn_type type = sn_pointer_type(m, storage_class, sn_shape_type(m, SN_SHAPE_U32));
  sn_value variable = sn_add_global(
      m, &(struct sn_expr){
             .op = SN_OP_VARIABLE, .type = type, .num_literals = 1, .literals = &storage_class});
  const uint32_t words[] = {SN_DecorationBuiltIn, built_in};
  sn_add_note(m, variable,
              &(struct sn_expr){.op = SN_OP_DECORATE, .num_literals = 2, .literals = words});
  return variable;
}

static void store_word(struct sn_builder *b, sn_value variable, uint32_t word) {
  sn_build_store(b, variable, sn_whole(sn_scalar(b->m, SN_SHAPE_U32, word)));
}

static void copy_variable(struct sn_builder *b, sn_value to, sn_value from) {
  sn_build_store(b, to, sn_build_load(b, from));
}

static void add_variables(struct emit_lowering *l, sn_value function) {
  struct sn_module *m = l->b.m;
  l->count = sn_add_local(m, function, sn_shape_type(m, SN_SHAPE_U32));
  l->flags = sn_add_local(m, function, sn_shape_type(m, SN_SHAPE_U32));
  sn_cursor_before(&l->b, sn_first_instr(m, sn_entry_block(m, function)));
  l->own_vertex =
      sn_build_load(&l->b, add_built_in(m, SN_StorageClassInput, SN_BUILT_IN_OUTPUT_VERTEX));
  store_word(&l->b, l->count, 0);
  store_word(&l->b, l->flags, SN_STARTS_STRIP);
  l->flags_output = add_built_in(m, SN_StorageClassOutput, SN_BUILT_IN_VERTEX_FLAGS);
  store_word(&l->b, l->flags_output, SN_STARTS_STRIP);
}

static void add_copies(struct emit_lowering *l, sn_value function) {
  struct sn_module *m = l->b.m;
  sn_for_instrs (m, v, m->globals) {
    if (sn_op(m, v) != SN_OP_VARIABLE || sn_literal(m, v, 0) != SN_StorageClassOutput)
      continue;
    struct kept_output kept = {v, sn_add_local(m, function, sn_pointee_of(m, v))};
    sn_push(m->env, &l->kept, kept);
  }
}

// Opens an `if` with an empty second arm, and leaves the cursor in the first.
static sn_region open_if(struct sn_builder *b, sn_ref condition) {
  sn_region region = sn_build_region(b, SN_OP_IF, condition);
  sn_add_jump(b->m, sn_second_arm(b->m, region), SN_OP_BREAK, region);
  return region;
}

static void lower_emit(struct emit_lowering *l) {
  struct sn_builder *b = &l->b;
  sn_ref count = sn_build_load(b, l->count);
  sn_build_store(b, l->count, sn_with_int(b, SN_OP_IADD, count, 1));
  sn_region region = open_if(b, sn_test(b, SN_OP_IEQUAL, count, l->own_vertex));
  copy_variable(b, l->flags_output, l->flags);
  for (uint32_t i = 0; i < l->kept.count; i++)
    copy_variable(b, l->kept.items[i].copy, l->kept.items[i].output);
  if (l->writes_memory)
    sn_build_jump(b, SN_OP_BREAK, region);
  else
    sn_emit(b, &(struct sn_expr){.op = SN_OP_RETURN});
  sn_cursor_after_region(b, region);
  store_word(b, l->flags, 0);
}

// The kill comes last, so that a lane without a vertex still has flags, which end the strip.
static void finish_vertex(struct emit_lowering *l, sn_value function) {
  struct sn_builder *b = &l->b;
  sn_value end = sn_last_instr(b->m, sn_last_block(b->m, function));
  if (sn_op(b->m, end) != SN_OP_RETURN)
    return;
  sn_cursor_before(b, end);
  sn_ref count = sn_build_load(b, l->count);
  sn_region region = open_if(b, sn_test(b, SN_OP_ULESS_THAN_EQUAL, count, l->own_vertex));
  sn_emit(b, &(struct sn_expr){.op = SN_OP_KILL});
  sn_cursor_after_region(b, region);
  for (uint32_t i = 0; i < l->kept.count; i++)
    copy_variable(b, l->kept.items[i].output, l->kept.items[i].copy);
}

bool sn_pass_lower_emits(struct sn_module *m) {
  sn_value function = sn_first_instr(m, m->functions);
  if (!function || sn_next(m, function) || sn_stage_of(m, function) != SN_ExecutionModelGeometry ||
      sn_makes_one_vertex(m))
    return false;
  struct emit_lowering l = {.b.m = m};
  find_events(&l, function);
  if (l.writes_memory)
    add_copies(&l, function);
  add_variables(&l, function);
  for (uint32_t i = 0; i < l.events.count; i++) {
    sn_value v = l.events.items[i];
    sn_cursor_before(&l.b, v);
    if (sn_op(m, v) == SN_OP_EMIT_VERTEX)
      lower_emit(&l);
    else
      store_word(&l.b, l.flags, SN_STARTS_STRIP);
    sn_delete(m, v);
  }
  finish_vertex(&l, sn_return_once(m, function));
  return true;
}
