// Use lists in NIR's manner, as the yardstick for uses.c: each value heads a circular, doubly
// linked list of its sources, and a source points to its user and to its value.
//
// All else is as in Sinter, so that only the lists differ: the same program, in an arena, in the
// same order, with the sources inline after the same header. Where these lists allow a short cut
// they take it: replacing all uses splices the list whole, and has no swizzles to compose.
#include "bench/micro/helper/program.h"

struct pointer_link {
  struct pointer_link *prev;
  struct pointer_link *next;
};

// Its sources follow it.
struct pointer_instr {
  struct pointer_link uses;
  uint32_t index;
  char rest[sizeof(struct sn_instr) - sizeof(sn_use) - sizeof(uint32_t)];
};

// The benchmark's parameter pads it.
struct pointer_src {
  struct pointer_link link; // first, so that a link is its source
  struct pointer_instr *parent;
  struct pointer_instr *def;
};

static inline struct pointer_src *source_at(struct pointer_instr *instr, uint32_t slot,
                                            size_t source_bytes) {
  return (struct pointer_src *)((char *)(instr + 1) + slot * source_bytes);
}

static inline void link_use(struct pointer_src *src, struct pointer_instr *def) {
  struct pointer_link *last = def->uses.prev;
  src->def = def;
  src->link = (struct pointer_link){last, &def->uses};
  last->next = &src->link;
  def->uses.prev = &src->link;
}

static inline void set_source(struct pointer_src *src, struct pointer_instr *def) {
  struct pointer_link link = src->link;
  link.prev->next = link.next;
  link.next->prev = link.prev;
  link_use(src, def);
}

// A call, as sn_replace_uses is.
static __attribute__((noinline)) void replace_uses(struct pointer_instr *old,
                                                   struct pointer_instr *def) {
  struct pointer_link moved = old->uses;
  if (moved.next == &old->uses)
    return;
  for (struct pointer_link *use = moved.next; use != &old->uses; use = use->next)
    ((struct pointer_src *)use)->def = def;
  moved.next->prev = def->uses.prev;
  def->uses.prev->next = moved.next;
  moved.prev->next = &def->uses;
  def->uses.prev = moved.prev;
  old->uses = (struct pointer_link){&old->uses, &old->uses};
}

// ---- The benchmarks ----

static uint64_t sum_users(struct bed *bed, uint32_t twin) {
  struct pointer_instr *const *values = bed->state;
  uint64_t sum = 0;
  for (uint32_t i = twin, count = bed->instructions; i < count; i += 2) {
    const struct pointer_link *head = &values[i]->uses;
    for (const struct pointer_link *use = head->next; use != head; use = use->next)
      sum += ((const struct pointer_src *)use)->parent->index;
  }
  return sum;
}

static uint64_t expected_sum(struct bed *bed) {
  struct pointer_instr *const *values = bed->state;
  uint64_t sum = 0;
  for (uint32_t i = PROGRAM_FIRST_USER; i < bed->instructions; i++)
    sum += (uint64_t)PROGRAM_SOURCES * values[i]->index;
  return sum;
}

static void set_up(struct bed *bed) {
  size_t source_bytes = bed->benchmark->parameter;
  size_t node_bytes = sizeof(struct pointer_instr) + PROGRAM_SOURCES * source_bytes;
  // The nodes start an arena, as Sinter's do, and so get the same pages.
  char *nodes = sn_arena_allocate(&bed->env.output, bed->instructions * node_bytes);
  struct pointer_instr **values = BED_ARRAY(bed, struct pointer_instr *, bed->instructions);
  const uint32_t *order = bed_order(bed, bed->instructions);
  for (uint32_t i = 0; i < bed->instructions; i++) {
    struct pointer_instr *instr = (struct pointer_instr *)(nodes + i * node_bytes);
    *instr = (struct pointer_instr){.uses = {&instr->uses, &instr->uses}, .index = i + 1};
    values[order[i]] = instr;
  }
  for (uint32_t i = PROGRAM_FIRST_USER; i < bed->instructions; i++) {
    for (uint32_t slot = 0; slot < PROGRAM_SOURCES; slot++) {
      struct pointer_src *src = source_at(values[i], slot, source_bytes);
      src->parent = values[i];
      link_use(src, values[program_source(i, slot)]);
    }
  }
  bed->state = values;
  bed->working_set_bytes = bed->instructions * (node_bytes + sizeof(void *));
  bed->items = program_uses(bed);
  bed->expected = bed->instructions;
  bed->counter = (struct shim_figure){"source_bytes", (double)source_bytes};
}

static void set_up_walk(struct bed *bed) {
  set_up(bed);
  bed->expected = expected_sum(bed);
}

static uint64_t walk(struct bed *bed) {
  return sum_users(bed, 0);
}

static uint64_t relink(struct bed *bed) {
  size_t source_bytes = bed->benchmark->parameter;
  struct pointer_instr *const *values = bed->state;
  uint32_t twin = bed->steps % 2 == 0;
  uint32_t i = PROGRAM_FIRST_USER;
  for (uint32_t count = bed->instructions; i < count; i++) {
    struct pointer_instr *user = values[i];
    set_source(source_at(user, 0, source_bytes), values[program_source(i, 0) + twin]);
    set_source(source_at(user, 1, source_bytes), values[program_source(i, 1) + twin]);
  }
  return i;
}

static uint64_t replace(struct bed *bed) {
  struct pointer_instr *const *values = bed->state;
  uint32_t twin = bed->steps % 2 == 0;
  uint32_t i = 0;
  for (uint32_t count = bed->instructions; i < count; i += 2)
    replace_uses(values[i + !twin], values[i + twin]);
  return i;
}

static void check_moved(struct bed *bed) {
  if (bed->steps % 2 == 0) // which would look like no step at all
    bed->benchmark->step(bed);
  struct pointer_instr *const *values = bed->state;
  for (uint32_t i = PROGRAM_FIRST_USER; i < bed->instructions; i++)
    for (uint32_t slot = 0; slot < PROGRAM_SOURCES; slot++)
      REQUIRE(bed, source_at(values[i], slot, bed->benchmark->parameter)->def ==
                       values[program_source(i, slot) + 1]);
  REQUIRE(bed, sum_users(bed, 0) == 0);
  REQUIRE(bed, sum_users(bed, 1) == expected_sum(bed));
}

const struct benchmark pointer_use_benchmarks[] = {
    {"uses-link", "pointer-32", "use", 32, set_up, relink, .check = check_moved},
    {"uses-link", "pointer-40", "use", 40, set_up, relink, .check = check_moved},
    {"uses-link", "pointer-56", "use", 56, set_up, relink, .check = check_moved},
    {"uses-replace", "pointer-32", "use", 32, set_up, replace, .check = check_moved},
    {"uses-replace", "pointer-40", "use", 40, set_up, replace, .check = check_moved},
    {"uses-replace", "pointer-56", "use", 56, set_up, replace, .check = check_moved},
    {"uses-walk", "pointer-32", "use", 32, set_up_walk, .step = walk},
    {"uses-walk", "pointer-40", "use", 40, set_up_walk, .step = walk},
    {"uses-walk", "pointer-56", "use", 56, set_up_walk, .step = walk},
    {0}};
