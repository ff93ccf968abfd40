// Walks the function, and turns its regions into blocks and branches. The hardware parks and
// rejoins lanes itself, so a divergent branch is selected like any other.
//
// A block that only the one before it leads to is joined to that one, which gives the schedulers
// more to work with. Lanes that leave early, by a kill or into unreachable code, jump to the end.
#include "compiler/a6xx/program.h"
#include "compiler/a6xx/select_memory.h"
#include "compiler/a6xx/select_stages.h"
#include "compiler/analysis/divergence.h"

// A machine edge whose target was still to come.
struct edge {
  uint32_t from;
  uint32_t successor; // 0 or 1
  sn_block to;        // none: the end
};

struct phi {
  sn_value value;
  uint32_t part;
  uint32_t instr;
  uint32_t block;
};

struct sn_flow {
  uint32_t *starts;      // by block index: the machine block that it starts
  struct sn_words slots; // by machine block: which predecessor of its target its jump is in the IR
  struct SN_VECTOR(struct edge) edges;
  struct SN_VECTOR(struct phi) phis;
  uint32_t early_exits;
  uint32_t loop_depth;
  bool is_open; // the last machine block has no terminator yet
};

static struct sn_mblock *last_block(struct sn_selector *s) {
  return &s->p->blocks.items[s->p->blocks.count - 1];
}

uint32_t sn_start_block(struct sn_selector *s) {
  sn_marray_push(s->p, &s->p->blocks,
                 (struct sn_mblock){.first = s->p->instrs.count,
                                    .successors = {SN_NO_INDEX, SN_NO_INDEX},
                                    .loop_depth = SN_MIN(s->flow->loop_depth, UINT16_MAX)});
  s->flow->is_open = true;
  return s->p->blocks.count - 1;
}

static uint32_t close_block(struct sn_selector *s) {
  last_block(s)->end = s->p->instrs.count;
  s->flow->is_open = false;
  return s->p->blocks.count - 1;
}

uint32_t sn_end_with_jump(struct sn_selector *s) {
  sn_append(s->p, SN_MOP_JUMP, NULL, 0, NULL, 0);
  return close_block(s);
}

uint32_t sn_end_with_branch(struct sn_selector *s, enum sn_a6xx_branch kind,
                            struct sn_operand condition) {
  bool has_source = kind < SN_A6XX_IF_ELECTED;
  if (has_source && condition.kind != SN_OPERAND_FIXED)
    condition = sn_predicate(s, condition);
  sn_append(s->p, SN_MOP_BRANCH, NULL, 0, &condition, has_source)->data = kind;
  last_block(s)->diverges = kind == SN_A6XX_IF || kind == SN_A6XX_IF_ELECTED;
  return close_block(s);
}

static void add_edge(struct sn_selector *s, uint32_t from, uint32_t successor, sn_block to) {
  sn_push(s->m->env, &s->flow->edges, (struct edge){from, successor, to});
}

static sn_block next_reachable(const struct sn_module *m, sn_block block) {
  do
    block = sn_next_block(m, block);
  while (block && !sn_num_preds(m, block));
  return block;
}

// ---- Kills ----

static struct sn_minstr *emit_kill(struct sn_selector *s, struct sn_operand condition) {
  struct sn_operand p0 = sn_predicate(s, condition);
  struct sn_minstr *kill = sn_append(s->p, SN_A6XX_KILL, NULL, 0, &p0, 1);
  kill->writes = SN_LANES | SN_GLOBAL; // a store must stay on its side of it
  if (s->out->program.stage == SN_ExecutionModelFragment)
    s->out->program.flags |= SN_A6XX_KILLS;
  return kill;
}

static bool is_kill(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_KILL || sn_op(m, v) == SN_OP_TERMINATE_INVOCATION;
}

// The arm of an `if` that does nothing but kill, which then needs no branch; or none.
static sn_block killing_arm(const struct sn_module *m, sn_value region) {
  if (sn_op(m, region) != SN_OP_IF)
    return SN_NO_BLOCK;
  sn_block first = sn_first_arm(m, region);
  sn_block second = sn_second_arm(m, region);
  return is_kill(m, sn_first_instr(m, first))    ? first
         : is_kill(m, sn_first_instr(m, second)) ? second
                                                 : SN_NO_BLOCK;
}

static sn_block next_selected(const struct sn_module *m, sn_block block) {
  do
    block = next_reachable(m, block);
  while (block && block == killing_arm(m, sn_block_region(m, block)));
  return block;
}

// ---- Terminators ----

static void go_to(struct sn_selector *s, sn_block from, sn_block to, uint32_t slot) {
  if (to == next_selected(s->m, from) && sn_num_preds(s->m, to) == 1)
    return;
  uint32_t block = sn_end_with_jump(s);
  *sn_entry(s->m->env, &s->flow->slots, block) = slot;
  add_edge(s, block, 0, to);
}

static void select_if(struct sn_selector *s, sn_block block, sn_value region) {
  const struct sn_module *m = s->m;
  struct sn_operand condition = sn_get_src(s, region, 0);
  sn_block first = sn_first_arm(m, region);
  sn_block second = sn_second_arm(m, region);
  sn_block killing = killing_arm(m, region);
  if (killing) {
    emit_kill(s, killing == first
                     ? condition
                     : sn_compare(s, SN_A6XX_CMPS_S, SN_A6XX_EQ, condition, sn_immediate(0)));
    go_to(s, block, killing == first ? second : first, 0);
    return;
  }
  uint32_t from = sn_end_with_branch(s, SN_A6XX_IF, condition);
  last_block(s)->diverges = sn_is_divergent(m, region);
  add_edge(s, from, 0, first);
  add_edge(s, from, 1, second);
}

static void select_terminator(struct sn_selector *s, sn_block block, sn_value v) {
  const struct sn_module *m = s->m;
  sn_opcode op = sn_op(m, v);
  if (op == SN_OP_IF) {
    select_if(s, block, v);
  } else if (op == SN_OP_LOOP || op == SN_OP_SCOPE) {
    go_to(s, block, sn_first_arm(m, v), 0);
  } else if (sn_op_is(op, SN_JUMP)) {
    go_to(s, block, sn_jump_target(m, v), sn_jump_slot(m, v));
    s->flow->loop_depth -= op == SN_OP_REPEAT;
  } else if (op == SN_OP_UNREACHABLE || is_kill(m, v)) {
    if (op != SN_OP_UNREACHABLE)
      emit_kill(s, sn_make_operand(SN_OPERAND_IMMEDIATE, 1, true));
    add_edge(s, sn_end_with_jump(s), 0, SN_NO_BLOCK);
    s->flow->early_exits++;
  } else if (op != SN_OP_RETURN || next_selected(m, block)) {
    sn_refuse(s, "the a6xx back end cannot compile this %s", sn_op_name(op));
  }
}

// ---- Blocks ----

static void select_phi(struct sn_selector *s, sn_value v) {
  uint32_t count = sn_num_srcs(s->m, v);
  bool half = sn_takes_half(s, v);
  for (uint32_t part = 0; part < sn_num_parts(s, v); part++) {
    struct sn_operand result =
        count == 1 ? sn_get(s, sn_src(s->m, v, 0), part) : sn_new_temp(s->p, half, 1);
    sn_define(s, v, part, result);
    if (count == 1)
      continue;
    sn_push(s->m->env, &s->flow->phis,
            (struct phi){v, part, s->p->instrs.count, s->p->blocks.count - 1});
    sn_append(s->p, SN_MOP_PHI, &result, 1, NULL, count);
  }
}

static void select_instr(struct sn_selector *s, sn_value v) {
  sn_opcode op = sn_op(s->m, v);
  if (op == SN_OP_PHI)
    select_phi(s, v);
  else if (op == SN_OP_IS_HELPER_INVOCATION_EXT) // lowering has accounted for demotes
    sn_define(s, v, 0, sn_built_in(s, SN_BuiltInHelperInvocation, 0));
  else if (op == SN_OP_DEMOTE_TO_HELPER_INVOCATION)
    sn_a6xx_set_field(emit_kill(s, sn_make_operand(SN_OPERAND_IMMEDIATE, 1, true)),
                      SN_A6XX_FIELD_DEMOTES, true);
  else if (!sn_select_handle(s, v) && !sn_select_texture(s, v) && !sn_select_subgroup(s, v) &&
           !sn_select_memory(s, v) && !sn_select_alu(s, v))
    sn_refuse(s, "the a6xx back end cannot compile this %s", sn_op_name(op));
}

static void select_block(struct sn_selector *s, sn_block block) {
  const struct sn_module *m = s->m;
  bool heads_loop = sn_block_role(m, block) == SN_ROLE_FIRST && sn_num_preds(m, block) > 1;
  s->flow->loop_depth += heads_loop;
  if (!s->flow->is_open)
    s->flow->starts[sn_block_index(m, block)] = sn_start_block(s);
  sn_for_instrs (m, v, block) {
    if (sn_is(m, v, SN_TERMINATOR))
      select_terminator(s, block, v);
    else
      select_instr(s, v);
  }
}

// The hardware may start more lanes for a patch than it has output vertices.
static void dismiss_surplus_lanes(struct sn_selector *s) {
  struct sn_operand is_surplus =
      sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_GE, s->invocation_id,
                 sn_immediate(s->out->program.primitive.output_vertices));
  uint32_t from = sn_end_with_branch(s, SN_A6XX_IF, is_surplus);
  s->p->blocks.items[from].successors[0] = from + 1;
  s->p->blocks.items[from].successors[1] = from + 2;
  sn_start_block(s);
  add_edge(s, sn_end_with_jump(s), 0, SN_NO_BLOCK);
  s->flow->early_exits++;
  sn_start_block(s);
}

// ---- The end ----

// An output after the lanes that left early have rejoined, which come first and have none.
static struct sn_operand merge_part(struct sn_selector *s, struct sn_operand part) {
  uint32_t count = s->flow->early_exits + 1;
  struct sn_operand result = sn_new_temp(s->p, sn_is_half(part), 1);
  struct sn_operand *srcs = sn_srcs(s->p, sn_append(s->p, SN_MOP_PHI, &result, 1, NULL, count));
  for (uint32_t i = 0; i < count; i++)
    srcs[i] = i + 1 < count ? sn_make_operand(SN_OPERAND_UNDEFINED, 0, sn_is_half(part)) : part;
  return result;
}

// Moves SN_MOP_END to a block of its own, for the early exits to reach.
static void separate_end(struct sn_selector *s) {
  struct sn_machine *p = s->p;
  struct sn_minstr end = p->instrs.items[--p->instrs.count];
  struct sn_operand(*parts)[SN_MAX_VECTOR] = sn_scratch_bytes(p->env, end.num_srcs * sizeof *parts);
  for (uint32_t i = 0; i < end.num_srcs; i++)
    sn_split(s, sn_srcs(p, &end)[i], parts[i]);
  uint32_t from = sn_end_with_jump(s);
  uint32_t last = sn_start_block(s);
  p->blocks.items[from].successors[0] = last;
  for (uint32_t i = 0; i < end.num_srcs; i++)
    for (uint32_t j = 0; j < sn_srcs(p, &end)[i].components; j++)
      parts[i][j] = merge_part(s, parts[i][j]);
  for (uint32_t i = 0; i < end.num_srcs; i++) {
    struct sn_operand output = sn_collect(s, parts[i], sn_srcs(p, &end)[i].components);
    sn_srcs(p, &end)[i] = output;
  }
  sn_keep(p, &end);
}

static void select_end(struct sn_selector *s) {
  bool returns = s->flow->is_open;
  if (!returns && !s->flow->early_exits)
    sn_refuse(s, "the a6xx back end cannot compile a shader that never ends");
  if (!returns)
    sn_start_block(s);
  sn_select_outputs(s);
  if (returns && s->flow->early_exits)
    separate_end(s);
  close_block(s);
}

static void connect(struct sn_selector *s) {
  struct sn_machine *p = s->p;
  const struct sn_flow *flow = s->flow;
  for (uint32_t i = 0; i < flow->edges.count; i++) {
    struct edge edge = flow->edges.items[i];
    uint32_t to = edge.to ? flow->starts[sn_block_index(s->m, edge.to)] : p->blocks.count - 1;
    p->blocks.items[edge.from].successors[edge.successor] = to;
    if (to <= edge.from)
      p->blocks.items[to].loop_end = edge.from + 1;
  }
  sn_link_blocks(p);
  for (uint32_t i = 0; i < flow->phis.count; i++) {
    struct phi phi = flow->phis.items[i];
    for (uint32_t slot = 0; slot < sn_num_srcs(s->m, phi.value); slot++) {
      sn_ref ref = sn_src(s->m, phi.value, flow->slots.items[sn_mpredecessor(p, phi.block, slot)]);
      struct sn_operand source = sn_get(s, ref, phi.part);
      sn_srcs(p, &p->instrs.items[phi.instr])[slot] = source;
    }
  }
}

void sn_a6xx_select(struct sn_a6xx *a, struct sn_module *m, sn_value entry_point) {
  sn_require_divergence(m);
  struct sn_flow flow = {.starts = sn_scratch(m->env, uint32_t, m->num_blocks)};
  struct sn_selector s = {
      .m = m,
      .out = a,
      .p = &a->code,
      .entry_point = entry_point,
      .function = sn_src_value(m, entry_point, 0),
      .flow = &flow,
  };
  s.values = sn_begin_selection(s.p, m, s.function);
  a->program.flags |= sn_imports_printf(m) ? SN_A6XX_IGNORES_PRINTF : 0;
  sn_plan_resources(&s);
  sn_start_block(&s);
  sn_select_inputs(&s);
  if (sn_is_control(&s))
    dismiss_surplus_lanes(&s);
  for (sn_block block = sn_entry_block(m, s.function); block; block = next_selected(m, block))
    select_block(&s, block);
  select_end(&s);
  connect(&s);
}
