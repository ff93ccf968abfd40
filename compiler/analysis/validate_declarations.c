// Checks what lies outside functions: that types are well formed, that constants are canonical and
// interned once, and that nothing is defined in terms of itself.
#include "compiler/analysis/validate_internal.h"

static bool is_scalar_type(const struct sn_module *m, sn_type type) {
  sn_opcode op = sn_op(m, type);
  return op == SN_OP_TYPE_BOOL || op == SN_OP_TYPE_INT || op == SN_OP_TYPE_FLOAT;
}

static void check_type(struct sn_validator *c, sn_type type) {
  sn_expect(c, sn_shape_of(c->m, type) == sn_derive_shape(c->m, type), "its shape is wrong");
  sn_validate_typing(c, type);
}

static void check_scalar(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_type type = sn_type_of(m, v);
  sn_expect(c, is_scalar_type(m, type), "its type is no scalar");
  bool is_wide = sn_op(m, type) != SN_OP_TYPE_BOOL && sn_literal(m, type, 0) > 32;
  sn_expect(c, sn_num_literals(m, v) == 1U + is_wide, "it has the wrong number of words");
  sn_expect(c, !sn_components(m, v) || sn_scalar_bits(m, v) <= sn_shape_mask(sn_shape_of(m, v)),
            "it has bits beyond its width");
}

// The types of a composite's elements are checked with those of composite_construct.
static void check_constant(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_CONSTANT || op == SN_OP_SPEC_CONSTANT) {
    check_scalar(c, v);
  } else if (sn_op_is(op, SN_CONSTANT) && sn_components(m, v)) {
    sn_expect(c, op == SN_OP_CONSTANT_COMPOSITE, "a scalar or a vector must be spelled out");
    for (uint32_t i = 0; i < sn_num_srcs(m, v); i++)
      sn_expect(c, sn_op(m, sn_src_value(m, v, i)) == SN_OP_CONSTANT, "source %u is not known", i);
  }
}

static void check_interned(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  c->rule = "interning";
  uint32_t count = 0;
  sn_for_instrs (m, v, m->interned) {
    sn_visit(c, v);
    sn_expect(c, !(sn_flags(m, v) & ~SN_NAMED), "an interned value has flags or decorations");
    sn_reserve(m->env, &c->srcs, sn_num_srcs(m, v));
    struct sn_expr expr = sn_expr_of(m, v, c->srcs.items);
    sn_expect(c, sn_find_interned(m, &expr) == v, "looking up its content does not find it");
    count++;
  }
  c->value = SN_NO_VALUE;
  sn_expect(c, count == m->num_interned, "%u values are listed and %u counted", count,
            m->num_interned);
  for (sn_shape shape = 0; shape < SN_COUNT(m->shape_types); shape++) {
    sn_type type = m->shape_types[shape];
    sn_expect(c,
              !type || (sn_is_live(c, type) && sn_is_type(m, type) && sn_is_interned(m, type) &&
                        sn_shape_of(m, type) == shape),
              "the cache of types by shape is wrong");
  }
}

// ---- Cycles ----

// SPIR-V's forward references: to the struct behind a physical pointer, and in extended sets.
static bool may_refer_forward(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_TYPE_POINTER) {
    return sn_storage_class(m, v) == SN_StorageClassPhysicalStorageBuffer &&
           sn_op(m, sn_pointee(m, v)) == SN_OP_TYPE_STRUCT;
  }
  return op == SN_OP_DEBUG_INST || op == SN_OP_EXT_INST ||
         op == SN_OP_EXT_INST_WITH_FORWARD_REFS_KHR;
}

struct visit {
  sn_value value;
  uint32_t next; // source; the type comes after the last
};

struct visits SN_VECTOR(struct visit);

enum progress { UNSEEN, OPEN, DONE };

static void search_from(struct sn_validator *c, sn_value root, struct visits *stack,
                        uint8_t *progress) {
  const struct sn_module *m = c->m;
  sn_push(m->env, stack, (struct visit){root, 0});
  while (stack->count) {
    sn_value v = sn_top(stack)->value;
    uint32_t slot = sn_top(stack)->next++;
    uint32_t num_srcs = may_refer_forward(m, v) ? 0 : sn_num_srcs(m, v);
    progress[sn_index(m, v)] = slot > num_srcs ? DONE : OPEN;
    if (slot > num_srcs) {
      stack->count--;
      continue;
    }
    sn_value needed = slot < num_srcs ? sn_src_value(m, v, slot) : sn_type_of(m, v);
    if (!needed || sn_in_function(c, needed) || progress[sn_index(m, needed)] == DONE)
      continue;
    sn_visit(c, needed);
    sn_expect(c, progress[sn_index(m, needed)] == UNSEEN, "it is defined in terms of itself");
    sn_push(m->env, stack, (struct visit){needed, 0});
  }
}

void sn_validate_declarations(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  uint8_t *progress = sn_scratch_zeroed(m->env, uint8_t, m->num_values);
  struct visits stack = {0};
  const sn_block lists[] = {m->interned, m->globals};
  for (size_t i = 0; i < SN_COUNT(lists); i++) {
    sn_for_instrs (m, v, lists[i]) {
      sn_visit(c, v);
      c->rule = sn_is_type(m, v) ? "types" : "constants";
      if (sn_is_type(m, v))
        check_type(c, v);
      else
        check_constant(c, v);
      c->rule = "cycles";
      if (progress[sn_index(m, v)] == UNSEEN)
        search_from(c, v, &stack, progress);
    }
  }
  check_interned(c);
}
