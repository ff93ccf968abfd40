// Storage, dominators and the pressure at the start of a block, on programs with no real work.
#include "compiler/machine/liveness.h"
#include "tools/testing/test.h"

struct fixture {
  struct sn_env env;
  struct sn_heap heap;
  struct sn_machine p;
};

static struct sn_machine *start(struct fixture *f) {
  CHECK(sn_env_init(&f->env) && sn_heap_init(&f->heap, &f->env));
  sn_heap_reset(&f->heap);
  sn_machine_init(&f->p, &f->env, &f->heap, NULL);
  return &f->p;
}

static void finish(struct fixture *f) {
  sn_heap_finish(&f->heap);
  sn_env_finish(&f->env);
}

static uint32_t below(uint64_t *seed, uint32_t bound) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*seed >> 33) % bound;
}

static void close_block(struct sn_machine *p, uint32_t next, uint32_t other) {
  uint32_t first = p->blocks.count ? p->blocks.items[p->blocks.count - 1].end : 0;
  sn_append(p, SN_MOP_BRANCH, NULL, 0, NULL, 0);
  sn_marray_push(
      p, &p->blocks,
      (struct sn_mblock){.first = first, .end = p->instrs.count, .successors = {next, other}});
}

TEST(an_outgrown_array_is_used_again_but_not_in_the_same_pass) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  sn_marray_reserve(p, &p->edges, 1000);
  const void *outgrown = p->edges.items;
  sn_marray_reserve(p, &p->edges, 2000);
  sn_marray_reserve(p, &p->operands, 500);
  CHECK(p->operands.items != outgrown);
  sn_machine_end_pass(p);
  sn_marray_reserve(p, &p->instrs, 200);
  CHECK(p->instrs.items == outgrown);
  CHECK_EQ(p->instrs.storage.capacity, 250);
  sn_marray_reserve(p, &p->old, 200);
  CHECK(p->old.items != outgrown);
  finish(&f);
}

TEST(dropping_deleted_instructions_allocates_nothing) {
  struct fixture f;
  struct sn_machine *p = start(&f);
  for (uint32_t block = 0; block < 3; block++) {
    sn_append(p, SN_MOP_DELETED, NULL, 0, NULL, 0);
    sn_append(p, SN_MOP_COPY, NULL, 0, NULL, 0)->data = block;
    close_block(p, SN_NO_INDEX, SN_NO_INDEX);
  }
  uint64_t before = sn_heap_usage(&f.heap).allocations;
  sn_drop_deleted(p);
  CHECK_EQ(sn_heap_usage(&f.heap).allocations, before);
  for (uint32_t block = 0; block < 3; block++) {
    CHECK_EQ(p->instrs.items[p->blocks.items[block].first].data, block);
    CHECK_EQ(p->blocks.items[block].end, 2 * block + 2);
  }
  finish(&f);
}

static uint32_t climb_by_steps(const struct sn_mblock *blocks, uint32_t a, uint32_t b) {
  while (a != b) {
    uint32_t *later = a > b ? &a : &b;
    *later = blocks[*later].dominator;
  }
  return a;
}

// Chains side by side, with a rare edge across: the tree is deep, and has long branches.
TEST(leaps_find_the_same_dominators_as_steps) {
  enum { BLOCKS = 600 };
  for (uint64_t round = 0; round < 20; round++) {
    struct fixture f;
    struct sn_machine *p = start(&f);
    uint64_t seed = round;
    close_block(p, 1, 2);
    for (uint32_t block = 1; block < BLOCKS; block++) {
      uint32_t across = below(&seed, 40) ? BLOCKS : block + 3 + below(&seed, 200);
      close_block(p, block + 2 < BLOCKS ? block + 2 : SN_NO_INDEX,
                  across < BLOCKS ? across : SN_NO_INDEX);
    }
    sn_link_blocks(p);
    for (uint32_t block = 1; block < BLOCKS; block++) {
      uint32_t expected = sn_mpredecessor(p, block, 0);
      for (uint32_t slot = 1; slot < p->blocks.items[block].num_predecessors; slot++)
        expected = climb_by_steps(p->blocks.items, expected, sn_mpredecessor(p, block, slot));
      CHECK_EQ(p->blocks.items[block].dominator, expected);
    }
    finish(&f);
  }
}

TEST(a_block_starts_with_the_weight_of_its_set_whatever_came_before) {
  enum { BLOCKS = 200, TEMPS = 5000 };
  struct fixture f;
  struct sn_machine *p = start(&f);
  uint64_t seed = 1;
  for (uint32_t i = 0; i < TEMPS; i++)
    sn_new_temp(p, i % 3 == 0, 1 + i % 4);
  sn_temp_set in[BLOCKS] = {0};
  struct sn_live_temps live = {sn_temp_sets_make(&f.env, p->temps.count), in, in};
  for (uint32_t block = 0; block < BLOCKS; block++) {
    in[block] = in[below(&seed, block + 1)];
    for (uint32_t i = below(&seed, 100); i > 0; i--)
      in[block] = sn_temp_set_put(&live.sets, in[block], 1 + below(&seed, TEMPS), i % 4);
    sn_temp_sets_freeze(&live.sets);
    close_block(p, SN_NO_INDEX, SN_NO_INDEX);
  }
  struct sn_pressure peaks[BLOCKS];
  sn_machine_pressure(p, &live, peaks);
  struct sn_words members = {0};
  for (uint32_t block = 0; block < BLOCKS; block++) {
    struct sn_pressure expected = {0};
    sn_temp_set_difference(&live.sets, in[block], 0, &members);
    for (uint32_t i = 0; i < members.count; i++)
      sn_pressure_add(&expected, sn_temp_operand(p, members.items[i]));
    CHECK_EQ(peaks[block].units, expected.units);
    CHECK_EQ(peaks[block].half_units, expected.half_units);
  }
  finish(&f);
}
