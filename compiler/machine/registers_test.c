// Random programs give the same results before and after spilling, assignment and copy sequencing;
// plain cases need no copies; and the checker notices a wrong register.
#include <stdlib.h>

#include "compiler/base/hash.h"
#include "compiler/machine/copies.h"
#include "compiler/machine/liveness.h"
#include "compiler/machine/passes.h"
#include "tools/testing/test.h"

enum { MIX = SN_MOP_FIRST_TARGET, MOVE }; // MIX hashes its sources into each destination
enum { MOST_VARIABLES = 40, MOST_UNITS = 8, MOST_DEPTH = 3, MOST_EXITS = 3 };

static struct sn_env env;
static struct sn_heap heap;
static struct sn_machine_target target;
static struct sn_machine program;
static struct sn_machine *const p = &program;
static uint64_t random_state;

static uint32_t below(uint32_t bound) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(random_state >> 33) % bound;
}

// ---- Building ----

static uint32_t start_block(void) {
  sn_marray_push(
      p, &p->blocks,
      (struct sn_mblock){.first = p->instrs.count, .successors = {SN_NO_INDEX, SN_NO_INDEX}});
  return p->blocks.count - 1;
}

static uint32_t end_block(uint32_t op, const struct sn_operand *srcs, uint32_t count) {
  sn_append(p, op, NULL, 0, srcs, count);
  p->blocks.items[p->blocks.count - 1].end = p->instrs.count;
  return p->blocks.count - 1;
}

static void lead(uint32_t from, uint32_t to) {
  uint32_t *successors = p->blocks.items[from].successors;
  successors[successors[0] != SN_NO_INDEX] = to;
}

static void clean_up(void) {
  sn_heap_finish(&heap);
  sn_env_finish(&env);
}

static void begin(uint32_t limit, uint32_t half_units) {
  static bool is_ready;
  CHECK(is_ready || (sn_env_init(&env) && sn_heap_init(&heap, &env) && atexit(clean_up) == 0));
  is_ready = true;
  sn_arena_drop_to(&env.scratch, 0);
  sn_heap_reset(&heap);
  target = (struct sn_machine_target){.half_units = half_units, .move_op = MOVE};
  sn_machine_init(p, &env, &heap, &target);
  p->register_limit = limit;
  start_block();
}

static void finish(const struct sn_operand *outputs, uint32_t count) {
  end_block(SN_MOP_END, outputs, count);
  sn_link_blocks(p);
}

static struct sn_operand like(struct sn_operand other) {
  return sn_new_temp(p, sn_is_half(other), other.components);
}

static struct sn_operand mix(struct sn_operand dst, const struct sn_operand *srcs, uint32_t count) {
  struct sn_minstr *instr = sn_append(p, MIX, &dst, 1, srcs, count);
  instr->data = dst.value;
  instr->writes = SN_GLOBAL;
  return sn_temp_operand(p, dst.value);
}

static struct sn_operand scalar_from(const struct sn_operand *srcs, uint32_t count) {
  return mix(sn_new_temp(p, false, 1), srcs, count);
}

// ---- Random programs, over variables that become SSA values ----

struct variables {
  struct sn_operand of[MOST_VARIABLES];
  uint32_t block; // that leaves them so
};

static uint32_t num_variables;

static struct sn_operand any_of(const struct variables *v) {
  return v->of[below(num_variables)];
}

// A variable of this shape, or else an immediate or a uniform.
static struct sn_operand any_like(const struct variables *v, bool half, uint32_t components) {
  for (uint32_t tries = 0; tries < 6; tries++) {
    struct sn_operand other = any_of(v);
    if (sn_is_half(other) == half && other.components == components)
      return other;
  }
  return sn_make_operand(below(2) ? SN_OPERAND_IMMEDIATE : SN_OPERAND_UNIFORM, below(999), half);
}

static void add_split(struct variables *v, struct sn_operand vector) {
  struct sn_operand parts[4];
  for (uint32_t i = 0; i < vector.components; i++) {
    parts[i] = sn_new_temp(p, sn_is_half(vector), 1);
    struct sn_operand *variable = &v->of[below(num_variables)];
    if (variable->components == 1 && sn_is_half(*variable) == sn_is_half(vector))
      *variable = parts[i];
  }
  sn_append(p, SN_MOP_SPLIT, parts, vector.components, &vector, 1);
}

static void add_statement(struct variables *v) {
  struct sn_operand *variable = &v->of[below(num_variables)];
  struct sn_operand dst = like(*variable);
  struct sn_operand srcs[4] = {any_of(v), *variable};
  uint32_t kind = below(8);
  if (kind == 0 && dst.components > 1) {
    add_split(v, *variable);
  } else if (kind <= 2 && dst.components > 1) {
    for (uint32_t i = 0; i < dst.components; i++)
      srcs[i] = any_like(v, sn_is_half(dst), 1);
    sn_append(p, SN_MOP_COLLECT, &dst, 1, srcs, dst.components);
    *variable = dst;
  } else if (kind <= 3) {
    srcs[0] = any_like(v, sn_is_half(dst), dst.components);
    if (sn_is_temp(srcs[0])) {
      struct sn_operand old = *variable;
      *variable = srcs[0];
      for (uint32_t i = 0; i < num_variables; i++)
        v->of[i] = v->of[i].value == srcs[0].value && &v->of[i] != variable ? old : v->of[i];
    } else if (dst.components == 1) {
      sn_append(p, MOVE, &dst, 1, srcs, 1);
      *variable = dst;
    }
  } else {
    dst.flags |= (below(4) ? 0 : SN_TIED) | (below(6) ? 0 : SN_EARLY_CLOBBER);
    srcs[1] = dst.flags & SN_TIED ? srcs[1] : any_of(v);
    *variable = mix(dst, srcs, 2);
  }
}

static void join(struct variables *v, const struct variables *paths, uint32_t count) {
  uint32_t block = start_block();
  *v = paths[0];
  for (uint32_t path = 0; path < count; path++)
    lead(paths[path].block, block);
  for (uint32_t i = 0; i < num_variables; i++) {
    struct sn_operand srcs[MOST_EXITS];
    bool differ = false;
    for (uint32_t path = 0; path < count; path++) {
      srcs[path] = paths[path].of[i];
      differ |= srcs[path].value != srcs[0].value;
    }
    if (!differ)
      continue;
    v->of[i] = like(srcs[0]);
    if (srcs[0].components == 1 && !below(8))
      srcs[0] = sn_make_operand(SN_OPERAND_IMMEDIATE, below(999), sn_is_half(srcs[0]));
    sn_append(p, SN_MOP_PHI, &v->of[i], 1, srcs, count);
  }
}

static uint32_t branch(const struct variables *v) {
  struct sn_operand condition = any_of(v);
  return end_block(SN_MOP_BRANCH, &condition, 1);
}

// NOLINTBEGIN(misc-no-recursion): bounded by MOST_DEPTH
static void add_statements(struct variables *v, uint32_t depth);

static void add_if(struct variables *v, uint32_t depth) {
  struct variables sides[2] = {*v, *v};
  uint32_t top = branch(v);
  for (uint32_t i = 0; i < 2; i++) {
    lead(top, start_block());
    add_statements(&sides[i], depth);
    sides[i].block = end_block(SN_MOP_JUMP, NULL, 0);
  }
  join(v, sides, 2);
}

// Only the carried variables take what the body gives them round the loop.
static void add_loop(struct variables *v, uint32_t depth) {
  uint32_t before = end_block(SN_MOP_JUMP, NULL, 0);
  uint32_t header = start_block();
  lead(before, header);
  uint32_t phis[MOST_VARIABLES] = {0};
  for (uint32_t i = 0; i < num_variables; i++) {
    if (!below(3))
      continue;
    struct sn_operand srcs[2] = {v->of[i], v->of[i]};
    v->of[i] = like(srcs[0]);
    phis[i] = sn_append(p, SN_MOP_PHI, &v->of[i], 1, srcs, 2)->operands;
  }
  struct variables exits[MOST_EXITS];
  uint32_t count = 1 + below(MOST_EXITS);
  for (uint32_t i = 0; i < count; i++) {
    add_statements(v, depth);
    uint32_t test = branch(v);
    lead(test, start_block());
    exits[i] = *v;
    exits[i].block = end_block(SN_MOP_JUMP, NULL, 0);
    lead(test, start_block());
  }
  add_statements(v, depth);
  lead(end_block(SN_MOP_JUMP, NULL, 0), header);
  for (uint32_t i = 0; i < num_variables; i++)
    if (phis[i])
      p->operands.items[phis[i] + 2] = v->of[i];
  join(v, exits, count);
}

static void add_statements(struct variables *v, uint32_t depth) {
  for (uint32_t count = below(depth ? 8 : 30); count; count--) {
    uint32_t kind = depth < MOST_DEPTH ? below(14) : 2;
    if (kind == 0)
      add_if(v, depth + 1);
    else if (kind == 1)
      add_loop(v, depth + 1);
    else
      add_statement(v);
  }
}
// NOLINTEND(misc-no-recursion)

static void build_random(uint32_t seed) {
  random_state = sn_hash_add(1, seed);
  uint32_t limit = 3 * MOST_UNITS + 2 * below(24);
  begin(limit, below(2) ? limit : 3 * MOST_UNITS / 2 + 2 * below(4));
  num_variables = 2 + below(MOST_VARIABLES - 1);
  struct variables v;
  for (uint32_t i = 0; i < num_variables; i++)
    v.of[i] = sn_new_temp(p, !below(3), below(3) ? 1 : 2 + below(3));
  struct sn_operand inputs[2] = {v.of[0], v.of[1]};
  inputs[0].reg = 0;
  inputs[1].reg = MOST_UNITS;
  sn_append(p, SN_MOP_INPUTS, inputs, 2, NULL, 0);
  for (uint32_t i = 2; i < num_variables; i++)
    mix(v.of[i], &v.of[below(i)], 1);
  add_statements(&v, 0);
  for (uint32_t i = 0; i < num_variables; i++)
    if (below(4))
      scalar_from(&v.of[i], 1);
  finish(v.of, 2);
}

// ---- Running ----

struct run {
  bool is_assigned;
  uint16_t *temps; // MOST_UNITS for each
  uint16_t registers[SN_MOST_REGISTER_UNITS];
  char *memory;
  uint64_t trace; // a hash of all that was read
  uint32_t branches;
};

struct bits {
  uint16_t units[MOST_UNITS];
};

static uint16_t *storage(struct run *r, struct sn_operand operand) {
  if (!r->is_assigned)
    return r->temps + (size_t)operand.value * MOST_UNITS;
  CHECK(operand.reg + sn_operand_units(operand) <=
        SN_MIN(p->register_limit, sn_is_half(operand) ? target.half_units : UINT32_MAX));
  return r->registers + operand.reg;
}

static struct bits get(struct run *r, struct sn_operand operand) {
  struct bits bits = {{operand.value, operand.kind}};
  if (sn_is_temp(operand))
    memcpy(bits.units, storage(r, operand), sn_operand_units(operand) * sizeof(uint16_t));
  return bits;
}

static void set(struct run *r, struct sn_operand operand, const void *units) {
  memcpy(storage(r, operand), units, sn_operand_units(operand) * sizeof(uint16_t));
}

static void run_mix(struct run *r, const struct sn_minstr *instr) {
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    struct sn_operand src = sn_srcs(p, instr)[i];
    for (uint32_t unit = 0; unit < sn_operand_units(src); unit++)
      r->trace = sn_hash_add(r->trace, get(r, src).units[unit]);
  }
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    struct bits bits;
    for (uint32_t unit = 0; unit < MOST_UNITS; unit++)
      bits.units[unit] = sn_hash_finish(r->trace = sn_hash_add(r->trace, instr->data + 1));
    set(r, sn_dsts(p, instr)[i], bits.units);
  }
}

static uint32_t swaps_run;

static void run_copy(struct run *r, const struct sn_minstr *copy) {
  static struct sn_copy_step room[2 * SN_MOST_REGISTER_UNITS];
  struct sn_copy_steps steps = {room, 0, SN_COUNT(room)};
  sn_sequence_copy(p, copy, &steps);
  for (const struct sn_copy_step *step = room; step < room + steps.count; step++) {
    struct bits old = get(r, step->dst);
    set(r, step->dst, get(r, step->src).units);
    if (step->is_swap)
      set(r, step->src, old.units);
    swaps_run += step->is_swap;
  }
}

static void run_instruction(struct run *r, const struct sn_minstr *instr) {
  const struct sn_operand *dsts = sn_dsts(p, instr);
  const struct sn_operand *srcs = sn_srcs(p, instr);
  if (instr->op == SN_MOP_COPY) {
    run_copy(r, instr);
  } else if (instr->op == MOVE) {
    set(r, *dsts, get(r, *srcs).units);
  } else if (instr->op == SN_MOP_COLLECT) {
    for (size_t i = 0, units = sn_operand_units(*srcs); i < instr->num_srcs; i++)
      memcpy(storage(r, *dsts) + i * units, get(r, srcs[i]).units, units * sizeof(uint16_t));
  } else if (instr->op == SN_MOP_SPLIT) {
    for (size_t i = 0; i < instr->num_dsts; i++)
      set(r, dsts[i], storage(r, *srcs) + i * sn_operand_units(*dsts));
  } else if (instr->op == SN_MOP_SPILL) {
    memcpy(r->memory + instr->data, storage(r, *srcs), sn_operand_units(*srcs) * sizeof(uint16_t));
  } else if (instr->op == SN_MOP_RELOAD) {
    set(r, *dsts, r->memory + instr->data);
  } else if (instr->op != SN_MOP_PHI) {
    run_mix(r, instr);
  }
}

static void run_phis(struct run *r, uint32_t from, uint32_t to) {
  const struct sn_minstr *phis = &p->instrs.items[p->blocks.items[to].first];
  struct bits taken[MOST_VARIABLES];
  uint32_t count = 0;
  for (; phis[count].op == SN_MOP_PHI; count++)
    taken[count] = get(r, sn_srcs(p, &phis[count])[sn_phi_slot(p, from)]);
  while (count--)
    set(r, *sn_dsts(p, &phis[count]), taken[count].units);
}

// A first successor leaves its loop, and after enough branches every one takes that.
static uint64_t run(bool is_assigned) {
  struct run r = {.is_assigned = is_assigned,
                  .temps = sn_scratch_zeroed(&env, uint16_t, p->temps.count * MOST_UNITS),
                  .memory = sn_scratch_zeroed(&env, char, p->spill_bytes + 1)};
  for (uint32_t block = 0;;) {
    const struct sn_mblock *node = &p->blocks.items[block];
    for (uint32_t i = node->first; i < node->end; i++)
      run_instruction(&r, &p->instrs.items[i]);
    if (node->successors[0] == SN_NO_INDEX)
      return r.trace;
    bool takes_second =
        node->successors[1] != SN_NO_INDEX && r.branches++ < 200 && sn_hash_finish(r.trace) % 3;
    run_phis(&r, block, node->successors[takes_second]);
    block = node->successors[takes_second];
  }
}

// ---- Tests ----

static bool (*assigner)(struct sn_machine *);

static void allocate_body(void *unused) {
  (void)unused;
  sn_machine_spill(p);
  sn_machine_check_assignment(p, assigner);
}

// The message, or "" if all went well.
static const char *allocate(bool (*assign)(struct sn_machine *)) {
  assigner = assign;
  return sn_try(&env, allocate_body, NULL) == SINTER_OK ? "" : env.message;
}

static uint32_t count_in(uint32_t block, uint32_t op) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < p->instrs.count; i++)
    count += p->instrs.items[i].op == op &&
             (block == SN_NO_INDEX ||
              (i >= p->blocks.items[block].first && i < p->blocks.items[block].end));
  return count;
}

enum { SEEDS = 600 };

TEST(random_programs_keep_their_results) {
  uint32_t spilled = 0;
  for (uint32_t seed = 0; seed < SEEDS; seed++) {
    build_random(seed);
    struct sn_live_temps live = sn_machine_liveness(p);
    struct sn_pressure exact = sn_machine_pressure(p, &live, NULL);
    struct sn_pressure bound = sn_machine_pressure_bound(p);
    CHECK(exact.units <= bound.units && exact.half_units <= bound.half_units);
    uint64_t expected = run(false);
    CHECK_STR(allocate(sn_machine_assign), "");
    CHECK_EQ(run(true), expected);
    spilled += p->num_spills > 0;
  }
  CHECK(spilled > SEEDS / 4 && spilled < SEEDS - SEEDS / 4 && swaps_run > SEEDS);
}

// A vector is loaded, each component is accumulated in a loop, and the sums are the output.
static void build_accumulation(uint32_t limit, uint32_t num_bystanders) {
  begin(limit, limit);
  struct sn_operand bystanders[MOST_VARIABLES];
  struct sn_operand vector = mix(sn_new_temp(p, false, 4), NULL, 0);
  struct sn_operand parts[4];
  for (uint32_t i = 0; i < 4; i++)
    parts[i] = sn_new_temp(p, false, 1);
  sn_append(p, SN_MOP_SPLIT, parts, 4, &vector, 1);
  struct sn_operand step = scalar_from(NULL, 0);
  for (uint32_t i = 0; i < num_bystanders; i++)
    bystanders[i] = scalar_from(NULL, 0);
  lead(end_block(SN_MOP_JUMP, NULL, 0), 1);
  start_block();
  struct sn_operand sums[4];
  for (uint32_t i = 0; i < 4; i++) {
    struct sn_operand srcs[2] = {parts[i], sums[i] = like(step)};
    parts[i] = like(step);
    sn_append(p, SN_MOP_PHI, &parts[i], 1, srcs, 2);
  }
  for (uint32_t i = 0; i < 4; i++)
    mix(sums[i], (struct sn_operand[]){parts[i], step}, 2);
  lead(end_block(SN_MOP_BRANCH, sums, 1), 3);
  lead(1, start_block());
  lead(end_block(SN_MOP_JUMP, NULL, 0), 1);
  start_block();
  for (uint32_t i = 0; i < num_bystanders; i++)
    scalar_from(&bystanders[i], 1);
  vector = like(vector);
  sn_append(p, SN_MOP_COLLECT, &vector, 1, sums, 4);
  finish(&vector, 1);
}

TEST(splits_phis_and_collects_need_no_copies) {
  build_accumulation(64, 0);
  struct sn_live_temps live = sn_machine_liveness(p);
  CHECK_EQ(sn_machine_pressure(p, &live, NULL).units, 10);
  CHECK_STR(allocate(sn_machine_assign), "");
  CHECK_EQ(count_in(SN_NO_INDEX, SN_MOP_COPY), 0);
  CHECK_EQ(p->register_units, 10);
}

TEST(what_a_loop_does_not_read_is_spilled_round_it) {
  build_accumulation(16, 20);
  uint64_t expected = run(false);
  CHECK_STR(allocate(sn_machine_assign), "");
  CHECK_EQ(run(true), expected);
  CHECK(p->num_reloads >= 17);
  for (uint32_t block = 1; block <= 2; block++)
    CHECK_EQ(count_in(block, SN_MOP_RELOAD) + count_in(block, SN_MOP_SPILL), 0);
}

// A slot that was first accessed inside the loop could be lent to another value earlier in it.
TEST(a_phi_in_memory_has_its_slot_before_the_loop_even_if_it_starts_undefined) {
  enum { PHIS = 12, REGISTERS = 8 };
  begin(2 * REGISTERS, 2 * REGISTERS);
  lead(end_block(SN_MOP_JUMP, NULL, 0), 1);
  start_block();
  struct sn_operand olds[PHIS];
  struct sn_operand news[PHIS];
  for (uint32_t i = 0; i < PHIS; i++) {
    olds[i] = sn_new_temp(p, false, 1);
    news[i] = like(olds[i]);
    struct sn_operand srcs[] = {sn_make_operand(SN_OPERAND_UNDEFINED, 0, false), news[i]};
    sn_append(p, SN_MOP_PHI, &olds[i], 1, srcs, 2);
  }
  for (uint32_t i = 0; i < PHIS; i++)
    mix(news[i], &olds[i], 1);
  lead(end_block(SN_MOP_BRANCH, news, 1), 3);
  lead(1, start_block());
  lead(end_block(SN_MOP_JUMP, NULL, 0), 1);
  start_block();
  finish(news, 1);
  CHECK_STR(allocate(sn_machine_assign), "");
  CHECK(count_in(1, SN_MOP_PHI) <= REGISTERS);
  CHECK(count_in(0, SN_MOP_SPILL) >= PHIS - REGISTERS);
}

TEST(a_program_that_spills_leaves_room_for_the_address) {
  build_accumulation(16, 20);
  target.spill_units = 2;
  CHECK_STR(allocate(sn_machine_assign), "");
  CHECK_EQ(p->register_limit, 14);
}

TEST(immediates_are_made_again_and_not_stored) {
  begin(8, 8);
  struct sn_operand constants[10];
  for (uint32_t i = 0; i < SN_COUNT(constants); i++) {
    constants[i] = sn_new_temp(p, false, 1);
    sn_append(p, MOVE, &constants[i], 1, (struct sn_operand[]){sn_immediate(i)}, 1);
  }
  for (uint32_t i = 0; i < SN_COUNT(constants); i++)
    scalar_from(&constants[i], 1);
  finish(NULL, 0);
  CHECK_STR(allocate(sn_machine_assign), "");
  CHECK_EQ(p->spill_bytes, 0);
  CHECK_EQ(count_in(0, MOVE), SN_COUNT(constants));
}

TEST(an_instruction_wider_than_the_file_is_refused) {
  build_accumulation(6, 0);
  CHECK_CONTAINS(allocate(sn_machine_assign), "one instruction needs more than the 3 registers");
}

// The last sum lands on the step, which only the next time round the loop would notice.
static bool assign_wrongly(struct sn_machine *machine) {
  sn_machine_assign(machine);
  const struct sn_minstr *sum = &machine->instrs.items[machine->blocks.items[1].end - 2];
  struct sn_operand step = sn_srcs(machine, sum)[1];
  struct sn_minstr *jump = &machine->instrs.items[machine->blocks.items[2].first];
  jump->operands = machine->operands.count;
  jump->num_dsts = 1;
  step.value = sn_dsts(machine, sum)->value;
  sn_marray_push(machine, &machine->operands, step);
  return true;
}

TEST(the_checker_follows_backward_edges) {
  build_accumulation(64, 0);
  CHECK_CONTAINS(allocate(assign_wrongly), "does not hold its value on every path");
}

static size_t nodes_for_chain(uint32_t length) {
  begin(64, 64);
  for (uint32_t i = 0; i < length; i++)
    scalar_from(NULL, 0);
  for (sn_temp temp = 1; temp <= length; temp++) {
    lead(end_block(SN_MOP_JUMP, NULL, 0), temp);
    start_block();
    scalar_from((struct sn_operand[]){sn_temp_operand(p, temp)}, 1);
  }
  finish(NULL, 0);
  struct sn_live_temps live = sn_machine_liveness(p);
  CHECK(sn_is_live_in(&live, length / 2, length / 2) &&
        !sn_is_live_out(&live, length / 2, length / 2));
  CHECK_EQ(sn_machine_pressure(p, &live, NULL).units, 2 * length);
  return live.sets.nodes.count;
}

TEST(live_sets_grow_with_the_program_and_not_its_square) {
  CHECK(nodes_for_chain(20000) < 20 * nodes_for_chain(2000));
}
