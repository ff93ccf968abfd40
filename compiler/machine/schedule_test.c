// The schedulers, on a made-up machine: arithmetic with a delay of 3, loads in a queue, and stores.
#include "compiler/machine/passes.h"
#include "tools/testing/test.h"

enum { ADD = SN_MOP_FIRST_TARGET, LOAD, STORE };
enum { REGISTERS = 12, MOST_VALUES = 4096 };

struct fixture {
  struct sn_env env;
  struct sn_heap heap;
  struct sn_machine_target target;
  struct sn_machine p;
};

static struct sn_timing timing(const struct sn_minstr *instr) {
  if (instr->op < SN_MOP_FIRST_TARGET && instr->op != SN_MOP_BRANCH)
    return (struct sn_timing){0};
  return (struct sn_timing){
      .cycles = instr->op == ADD, .queue = instr->op == LOAD, .delay = 3, .third_delay = 3};
}

static struct sn_machine *start(struct fixture *f) {
  CHECK(sn_env_init(&f->env) && sn_heap_init(&f->heap, &f->env));
  sn_heap_reset(&f->heap);
  f->target = (struct sn_machine_target){
      .timing = timing, .queue_latency = {20}, .comfortable_units = 1000};
  sn_machine_init(&f->p, &f->env, &f->heap, &f->target);
  f->p.register_limit = 2000;
  return &f->p;
}

static void finish(struct fixture *f) {
  sn_heap_finish(&f->heap);
  sn_env_finish(&f->env);
}

// The instruction's `data` names it.
static void put(struct sn_machine *p, uint32_t op, uint32_t name, struct sn_operand result,
                struct sn_operand a, struct sn_operand b) {
  struct sn_minstr *instr = sn_append(p, op, &result, op != STORE, (struct sn_operand[]){a, b}, 2);
  instr->data = name;
  instr->reads = op == LOAD ? SN_GLOBAL : 0;
  instr->writes = op == STORE ? SN_GLOBAL : 0;
}

static struct sn_operand make(struct sn_machine *p, uint32_t op, uint32_t name,
                              struct sn_operand a) {
  struct sn_operand result = sn_new_temp(p, false, 1);
  put(p, op, name, result, a, sn_immediate(name));
  return result;
}

// Every block but the first is a child of the first.
static void close_block(struct sn_machine *p, uint32_t op, const struct sn_operand *condition) {
  sn_append(p, op, NULL, 0, condition, condition != NULL)->data = '.';
  uint32_t first = p->blocks.count ? p->blocks.items[p->blocks.count - 1].end : 0;
  sn_marray_push(p, &p->blocks,
                 (struct sn_mblock){.first = first, .end = p->instrs.count, .is_unsettled = true});
}

static void end(struct sn_machine *p) {
  close_block(p, SN_MOP_END, NULL);
}

static void check_order(const struct sn_machine *p, const char *expected) {
  char order[64] = "";
  for (uint32_t i = 0; i < p->instrs.count; i++)
    order[i] = (char)p->instrs.items[i].data;
  CHECK_STR(order, expected);
}

TEST(independent_chains_interleave) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  for (uint32_t chain = 'a'; chain <= 'c'; chain++)
    make(p, ADD, chain, make(p, ADD, chain, make(p, ADD, chain, sn_immediate(0))));
  end(p);
  CHECK(sn_machine_schedule_pressure(p));
  check_order(p, "abcabcabc.");
  CHECK(!sn_machine_schedule_pressure(p));
  finish(&f);
}

TEST(a_load_starts_early_and_is_read_late) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  make(p, ADD, 'a', sn_immediate(0));
  make(p, ADD, 'u', make(p, LOAD, 'L', sn_immediate(0)));
  make(p, ADD, 'b', sn_immediate(0));
  end(p);
  sn_machine_schedule_pressure(p);
  check_order(p, "Labu.");
  finish(&f);
}

TEST(a_load_stays_behind_a_store) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  make(p, STORE, 'S', make(p, ADD, 'a', sn_immediate(0)));
  make(p, ADD, 'u', make(p, LOAD, 'L', sn_immediate(0)));
  end(p);
  CHECK(!sn_machine_schedule_pressure(p));
  finish(&f);
}

TEST(near_the_limit_one_chain_ends_before_the_next_begins) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  p->register_limit = 4;
  for (uint32_t chain = 'a'; chain <= 'c'; chain++)
    make(p, ADD, chain, make(p, ADD, chain, make(p, ADD, chain, sn_immediate(0))));
  end(p);
  sn_machine_schedule_pressure(p);
  check_order(p, "aaabbbccc.");
  finish(&f);
}

TEST(only_arithmetic_on_known_values_fills_the_wait_for_a_branch) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  struct sn_operand condition = make(p, ADD, 'c', sn_immediate(0));
  close_block(p, SN_MOP_BRANCH, &condition);
  make(p, ADD, 'u', make(p, LOAD, 'L', sn_immediate(0)));
  make(p, ADD, 'a', sn_immediate(0));
  close_block(p, SN_MOP_JUMP, NULL);
  for (uint32_t name = 'x'; name <= 'z'; name++)
    make(p, ADD, name, sn_immediate(0));
  end(p);
  sn_machine_schedule_pressure(p);
  check_order(p, "caxy.Lu.z.");
  finish(&f);
}

// ---- Random blocks compute the same in their new order ----

static uint32_t next_random(uint32_t *state) {
  *state = *state * 1664525 + 1013904223;
  return *state >> 12;
}

static uint32_t *cell(uint32_t *values, struct sn_operand operand, bool by_register, uint32_t i) {
  if (operand.kind == SN_OPERAND_FIXED)
    return &values[MOST_VALUES - 1];
  return by_register ? &values[operand.reg + i % sn_operand_units(operand)]
                     : &values[operand.value];
}

// Sums a hash of what each instruction read.
static uint32_t run(const struct sn_machine *p, bool by_register) {
  uint32_t values[MOST_VALUES] = {0};
  uint32_t memory = 0;
  uint32_t sum = 0;
  for (uint32_t at = 0; at + 1 < p->instrs.count; at++) {
    const struct sn_minstr *instr = &p->instrs.items[at];
    uint32_t hash = instr->data + (instr->op == ADD ? 0 : memory);
    for (uint32_t i = 0; i < 8; i++)
      hash = (hash ^ hash >> 15) * 0x9e3779b1 +
             *cell(values, sn_srcs(p, instr)[i / 4], by_register, i);
    for (uint32_t i = 0; instr->num_dsts && i < 4; i++)
      *cell(values, sn_dsts(p, instr)[0], by_register, i) = hash;
    memory = instr->op == STORE ? hash : memory;
    sum += hash;
  }
  return sum;
}

static void build_random(struct sn_machine *p, uint32_t seed) {
  sn_new_temp(p, false, 1);
  for (uint32_t name = 0; name < 300; name++) {
    struct sn_operand operands[3];
    for (uint32_t i = 0; i < 3; i++) {
      operands[i] = i < 2 ? sn_temp_operand(p, 1 + next_random(&seed) % (p->temps.count - 1))
                          : sn_new_temp(p, next_random(&seed) % 2, 1 + next_random(&seed) % 2);
      operands[i].reg = next_random(&seed) % REGISTERS * 2;
      if (next_random(&seed) % 16 == 0)
        operands[i] = sn_make_operand(SN_OPERAND_FIXED, 0, false);
    }
    uint32_t kind = next_random(&seed) % 8;
    put(p, kind < 3 ? ADD + kind : ADD, name, operands[2], operands[0], operands[1]);
  }
  end(p);
}

TEST(random_blocks_keep_their_meaning) {
  for (uint32_t seed = 0; seed < 60; seed++) {
    struct fixture f;
    struct sn_machine *p = start(&f);
    bool by_register = seed % 2;
    p->register_limit = 10 * seed;
    build_random(p, seed);
    uint32_t before = run(p, by_register);
    CHECK(by_register ? sn_machine_schedule_latency(p) : sn_machine_schedule_pressure(p));
    CHECK_EQ(p->instrs.count, 301);
    CHECK_EQ(run(p, by_register), before);
    finish(&f);
  }
}
