// Checks control flow against cf.h. One walk parses each function's blocks by the region grammar,
// and a second matches the edges that the terminators imply with the predecessor arrays.
#include "compiler/analysis/cases.h"
#include "compiler/analysis/validate_internal.h"

struct block_facts {
  sn_block next_case; // for a case: where a fallthrough leads
  uint32_t num_edges;
};

struct parser {
  struct sn_validator *c;
  // By value index. For an open region, the arm that the walk is in; for a fallthrough, its case.
  sn_block *arms;
  struct block_facts *facts; // by block index
};

static sn_block *arm_of(const struct parser *p, sn_value v) {
  return &p->arms[sn_index(p->c->m, v)];
}

static struct block_facts *facts_of(const struct parser *p, sn_block block) {
  return &p->facts[sn_block_index(p->c->m, block)];
}

static void expect_block(const struct parser *p, sn_block block, sn_region region,
                         enum sn_role role) {
  const struct sn_validator *c = p->c;
  sn_expect(c, sn_block_role(c->m, block) == role, "a block has the wrong role");
  sn_expect(c, sn_block_region(c->m, block) == region, "a block claims the wrong region");
  sn_expect(c, !sn_case_label(c->m, block) == (role != SN_ROLE_CASE),
            "a case has no label, or another block has one");
  if (role != SN_ROLE_MERGE)
    *arm_of(p, region) = block;
}

// Checks the start of the block that follows one which ends in `last`.
static void parse_start(const struct parser *p, sn_block block, sn_value last) {
  const struct sn_validator *c = p->c;
  const struct sn_module *m = c->m;
  if (sn_is(m, last, SN_OPENS_REGION)) {
    expect_block(p, block, last, sn_op(m, last) == SN_OP_SWITCH ? SN_ROLE_CASE : SN_ROLE_FIRST);
    return;
  }
  sn_region region = sn_block_region(m, sn_block_of(m, last));
  sn_opcode op = sn_op(m, region);
  sn_block arm = *arm_of(p, region);
  sn_expect(c, op != SN_OP_FUNCTION, "a block follows the function's end");
  bool has_second = op == SN_OP_IF || op == SN_OP_LOOP;
  if (has_second && sn_block_role(m, arm) == SN_ROLE_FIRST) {
    expect_block(p, block, region, SN_ROLE_SECOND);
    sn_expect(c, sn_second_arm(m, region) == block, "a region names the wrong second arm");
  } else if (op == SN_OP_SWITCH && sn_block_role(m, block) == SN_ROLE_CASE) {
    expect_block(p, block, region, SN_ROLE_CASE);
    facts_of(p, arm)->next_case = block;
  } else {
    expect_block(p, block, sn_parent_region(m, region), SN_ROLE_MERGE);
    sn_expect(c, sn_merge_block(m, region) == block, "a region names the wrong merge block");
    sn_expect(c, has_second || !sn_second_arm(m, region), "a region names the wrong second arm");
    *arm_of(p, region) = SN_NO_BLOCK;
  }
}

static void check_jump(const struct parser *p, sn_value jump) {
  const struct sn_validator *c = p->c;
  const struct sn_module *m = c->m;
  sn_region region = sn_jump_region(m, jump);
  sn_block arm = *arm_of(p, region);
  sn_expect(c, arm, "it names a region that is not around it");
  bool in_loop = sn_op(m, region) == SN_OP_LOOP;
  if (sn_op(m, jump) == SN_OP_CONTINUE) {
    sn_expect(c, in_loop, "it names no loop");
    sn_expect(c, sn_block_role(m, arm) == SN_ROLE_FIRST, "it lies in the loop's continue part");
  } else if (sn_op(m, jump) == SN_OP_REPEAT) {
    sn_expect(c, in_loop, "it names no loop");
    sn_expect(c, sn_block_role(m, arm) == SN_ROLE_SECOND && sn_block_region(m, c->block) == region,
              "it does not end the loop's continue part");
  } else if (sn_op(m, jump) == SN_OP_FALLTHROUGH) {
    sn_expect(c, sn_op(m, region) == SN_OP_SWITCH, "it names no switch");
    *arm_of(p, jump) = arm;
  }
}

static void check_contents(const struct parser *p, sn_block block) {
  struct sn_validator *c = p->c;
  const struct sn_module *m = c->m;
  sn_value last = sn_last_instr(m, block);
  sn_expect(c, sn_is(m, last, SN_TERMINATOR), "the block does not end in a terminator");
  sn_for_instrs (m, v, block) {
    c->value = v;
    sn_expect(c, v == last || !sn_is(m, v, SN_TERMINATOR), "a terminator is not last in its block");
  }
  if (sn_is(m, last, SN_JUMP)) {
    c->rule = "jumps";
    check_jump(p, last);
  }
}

static void parse_function(const struct parser *p, sn_value function) {
  struct sn_validator *c = p->c;
  const struct sn_module *m = c->m;
  sn_value last = SN_NO_VALUE;
  for (sn_block block = sn_locals(m, function); block; block = sn_next_block(m, block)) {
    c->rule = "regions";
    c->block = block;
    c->value = SN_NO_VALUE;
    if (block == sn_locals(m, function)) {
      expect_block(p, block, function, SN_ROLE_LIST);
      continue;
    }
    if (last)
      parse_start(p, block, last);
    else
      expect_block(p, block, function, SN_ROLE_FIRST);
    check_contents(p, block);
    last = sn_last_instr(m, block);
  }
  c->rule = "regions";
  sn_expect(c, sn_block_region(m, c->block) == function && !sn_is(m, last, SN_OPENS_REGION),
            "the function ends inside a region");
}

// ---- Cases ----

static void check_cases(struct sn_validator *c, sn_region region) {
  const struct sn_module *m = c->m;
  c->rule = "cases";
  sn_shape selector = sn_ref_shape(m, sn_src(m, region, 0));
  sn_expect(c, sn_shape_is_int(selector) && sn_shape_components(selector) == 1,
            "the selector is no integer scalar");
  uint32_t num_defaults = 0;
  sn_for_arms (m, arm, region) {
    sn_value label = sn_case_label(m, arm);
    sn_expect(c, sn_num_literals(m, label) % 2 == 1 && sn_literal(m, label, 0) <= 1,
              "a label is malformed");
    sn_expect(c, sn_case_is_default(m, arm) || sn_num_case_values(m, arm), "a case has no value");
    num_defaults += sn_case_is_default(m, arm);
    for (uint32_t i = 0; i < sn_num_case_values(m, arm); i++) {
      sn_expect(c, sn_case_value(m, arm, i) <= sn_shape_mask(selector),
                "a value is too wide for the selector");
    }
  }
  sn_expect(c, num_defaults == 1, "it has %u default cases", num_defaults);
  sn_expect(c, !sn_repeats_case_value(m, region), "a value leads to two cases");
}

// ---- Edges ----

static void count_edge(const struct parser *p, sn_value terminator, sn_block target,
                       uint32_t slot) {
  const struct sn_module *m = p->c->m;
  sn_expect(p->c, slot < sn_num_preds(m, target) && sn_pred(m, target, slot) == terminator,
            "its target does not hold it as predecessor %u", slot);
  facts_of(p, target)->num_edges++;
}

static void count_edges(const struct parser *p, sn_value last) {
  struct sn_validator *c = p->c;
  const struct sn_module *m = c->m;
  sn_opcode op = sn_op(m, last);
  c->rule = "edges";
  if (op == SN_OP_FALLTHROUGH) {
    sn_block target = facts_of(p, *arm_of(p, last))->next_case;
    sn_expect(c, target, "no case follows");
    count_edge(p, last, target, sn_jump_slot(m, last));
  } else if (sn_op_is(op, SN_JUMP)) {
    count_edge(p, last, sn_jump_target(m, last), sn_jump_slot(m, last));
  } else if (op == SN_OP_IF || op == SN_OP_SWITCH) {
    sn_for_arms (m, arm, last)
      count_edge(p, last, arm, 0);
  } else if (sn_op_is(op, SN_OPENS_REGION)) {
    count_edge(p, last, sn_first_arm(m, last), 0);
  }
}

static void check_preds(const struct parser *p, sn_block block) {
  struct sn_validator *c = p->c;
  const struct sn_module *m = c->m;
  c->rule = "edges";
  c->block = block;
  c->value = SN_NO_VALUE;
  uint32_t count = sn_num_preds(m, block);
  sn_expect(c, count == facts_of(p, block)->num_edges, "it has %u predecessors but %u edges", count,
            facts_of(p, block)->num_edges);
  bool is_entry = block == sn_entry_block(m, sn_owner(c, block));
  sn_expect(c, count || is_entry || sn_op(m, sn_first_instr(m, block)) == SN_OP_UNREACHABLE,
            "a block without predecessors holds more than unreachable");
  c->rule = "phis";
  sn_for_instrs (m, v, block) {
    if (sn_op(m, v) != SN_OP_PHI)
      continue;
    c->value = v;
    sn_expect(c, !sn_prev(m, v) || sn_op(m, sn_prev(m, v)) == SN_OP_PHI,
              "it follows another kind of instruction");
    sn_expect(c, count && sn_num_srcs(m, v) == count, "it has %u sources for %u predecessors",
              sn_num_srcs(m, v), count);
  }
}

void sn_validate_structure(struct sn_validator *c) {
  const struct sn_module *m = c->m;
  struct parser p = {c, sn_scratch_zeroed(m->env, sn_block, m->num_values),
                     sn_scratch_zeroed(m->env, struct block_facts, m->num_blocks)};
  sn_for_functions (m, function) {
    parse_function(&p, function);
    sn_for_blocks (m, block, function) {
      sn_visit(c, sn_last_instr(m, block));
      count_edges(&p, c->value);
      if (sn_op(m, c->value) == SN_OP_SWITCH)
        check_cases(c, c->value);
    }
    sn_for_blocks (m, block, function)
      check_preds(&p, block);
  }
}
