// Applies the typing rules to each instruction, with those that only the IR's own forms have.
#include "compiler/analysis/typing.h"
#include "compiler/analysis/validate_internal.h"

// Source 0 of a function's type is what it returns, and the others are its parameters.
static void check_function(const struct sn_validator *c, sn_value function) {
  const struct sn_module *m = c->m;
  sn_type type = sn_type_of(m, function);
  sn_expect(c, sn_op(m, type) == SN_OP_TYPE_FUNCTION, "its type is no function type");
  sn_value local = sn_first_instr(m, sn_locals(m, function));
  for (uint32_t slot = 1; slot < sn_num_srcs(m, type); slot++, local = sn_next(m, local)) {
    sn_expect(c,
              sn_op(m, local) == SN_OP_FUNCTION_PARAMETER &&
                  sn_same_type(m, sn_type_of(m, local), sn_src_value(m, type, slot)),
              "parameter %u is not what its type says", slot - 1);
  }
  for (; local; local = sn_next(m, local))
    sn_expect(c, sn_op(m, local) != SN_OP_FUNCTION_PARAMETER, "it has a stray parameter");
}

static void check_indexed(const struct sn_validator *c, sn_value v, sn_value composite) {
  sn_expect(c, sn_num_literals(c->m, v) == 1, "in a function it takes one index");
  sn_expect(c, !sn_components(c->m, composite), "it stands where a swizzle should");
}

// Follows the chains below a wildcard as far as the next one, so each step is visited once.
static void check_wildcard(const struct sn_validator *c, sn_value wildcard) {
  const struct sn_module *m = c->m;
  struct sn_values stack = {0};
  sn_push(m->env, &stack, wildcard);
  while (stack.count) {
    sn_value step = sn_pop(&stack);
    sn_for_uses (m, use, step) {
      sn_value user = sn_user(m, use);
      sn_opcode op = sn_op(m, user);
      if ((op == SN_OP_DEREF_STRUCT || op == SN_OP_DEREF_ARRAY) && sn_use_slot(m, use) == 0) {
        sn_push(m->env, &stack, user);
      } else {
        sn_expect(c, op == SN_OP_COPY_MEMORY || op == SN_OP_DEREF_WILDCARD,
                  "%s uses a chain with a wildcard", sn_op_name(op));
      }
    }
  }
}

static void check_form(const struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_FUNCTION)
    check_function(c, v);
  else if (op == SN_OP_DEREF_WILDCARD)
    check_wildcard(c, v);
  else if (op == SN_OP_COMPOSITE_EXTRACT && sn_in_function(c, v))
    check_indexed(c, v, sn_src_value(m, v, 0));
  else if (op == SN_OP_COMPOSITE_INSERT && sn_in_function(c, v))
    check_indexed(c, v, v);
}

static void check_member_notes(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_for_notes (m, note, v) {
    c->rule = "notes";
    bool names_member = sn_op_signature(sn_op(m, note))[1] == 'l';
    sn_expect(c,
              !names_member ||
                  (sn_op(m, v) == SN_OP_TYPE_STRUCT && sn_literal(m, note, 0) < sn_num_srcs(m, v)),
              "a note names a member that it lacks");
  }
}

static void refuse(void *validator, const char *fault) {
  sn_invalid(validator, "%s", fault);
}

void sn_validate_typing(struct sn_validator *c, sn_value v) {
  const struct sn_module *m = c->m;
  sn_reserve(m->env, &c->srcs, sn_num_srcs(m, v));
  struct sn_expr expr = sn_expr_of(m, v, c->srcs.items);
  sn_check_types(&(struct sn_typing){m, &expr, sn_owner(c, c->block), refuse, c});
}

// The walk meets every function before any body, so calls and returns can rely on function types.
void sn_validate_types(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  for (uint32_t i = 0; i < c->walk.count; i++) {
    sn_value v = c->walk.items[i];
    sn_visit(c, v);
    c->rule = sn_is(m, v, SN_DEREF) ? "derefs" : "types";
    check_form(c, v);
    if (!sn_is_type(m, v))
      sn_validate_typing(c, v);
    check_member_notes(c, v);
  }
}
