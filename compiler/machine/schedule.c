// The list scheduler, which runs before assignment and again after it.
//
// It fills a block from the top. Of the instructions whose predecessors are placed it takes one
// that would not stall, and among those the one with the longest path to the block's end: so
// independent chains interleave, and loads start early. Before assignment it also follows the
// pressure. Once that would cost waves it prefers what frees registers, and else the original
// order; once it nears the limit, it no longer minds stalls. A stall that the block's own
// instructions cannot fill, such as the one before its branch, takes arithmetic from the blocks
// that it dominates, at no cost in time.
//
// Only the oldest WINDOW of the ready instructions compete, so a choice takes constant time, and
// the pass n log n for the heap that holds the rest.
#include "compiler/machine/dependencies.h"
#include "compiler/machine/index_heap.h"
#include "compiler/machine/passes.h"

enum { WINDOW = 24, START = 256, NOP_COST = 1 << SN_MAX_QUEUES };
enum { LOOKAHEAD = 32, MOST_GUESTS = 24, MOST_CHILDREN = 3, RARE_LEAD = 8 };

// What an instruction waits for; once it is placed, what a reader of its results does.
struct arrival {
  uint32_t cycle;
  uint32_t ticket[SN_MAX_QUEUES]; // the latest result in each queue
};

struct queue {
  uint32_t issued; // tickets
  uint32_t awaited;
  uint32_t done_at; // when the latest result is expected, on the clock that includes waits
};

struct scheduler {
  struct sn_machine *p;
  struct sn_dependencies graph;
  struct arrival *arrivals;
  uint32_t cycle; // as delays count them
  uint32_t clock; // with the time spent waiting for queues
  struct queue queues[SN_MAX_QUEUES];

  uint32_t window[WINDOW];
  uint32_t window_size;
  struct sn_index_heap later; // the other ready instructions
  uint32_t *instant;          // ready, and to be placed at once
  uint32_t num_instant;
  uint32_t last; // the block's terminator

  // Before assignment only. A temporary counts as live until its last use in layout order.
  uint32_t *uses;
  int32_t pressure;
  uint32_t *definer; // by temporary: one more than its instruction's index, once that is placed
  struct family {
    uint32_t child; // in the dominator tree, in layout order; 0 is none
    uint32_t sibling;
  } * family;
  uint32_t block;
  uint32_t guests[MOST_GUESTS]; // instructions of later blocks that may fill this one's stalls
  uint32_t num_guests;
  bool has_guest_list;

  bool changed;
};

// ---- The ready instructions ----

static inline void enter_window(struct scheduler *s, uint32_t at) {
  if (s->window_size == WINDOW) {
    if (at > s->window[WINDOW - 1]) {
      sn_index_heap_push(&s->later, at);
      return;
    }
    sn_index_heap_push(&s->later, s->window[--s->window_size]);
  }
  uint32_t i = s->window_size++;
  for (; i && s->window[i - 1] > at; i--)
    s->window[i] = s->window[i - 1];
  s->window[i] = at;
}

static uint32_t leave_window(struct scheduler *s, uint32_t index) {
  uint32_t at = s->window[index];
  for (s->window_size--; index < s->window_size; index++)
    s->window[index] = s->window[index + 1];
  if (s->later.count)
    s->window[s->window_size++] = sn_index_heap_pop(&s->later);
  return at;
}

static inline void make_ready(struct scheduler *s, uint32_t at) {
  if (at == s->last)
    return;
  if (s->p->old.items[at].op == SN_MOP_SPLIT)
    s->instant[s->num_instant++] = at;
  else
    enter_window(s, at);
}

// ---- Pressure ----

static void count_uses(struct scheduler *s) {
  const struct sn_machine *p = s->p;
  s->uses = sn_scratch_zeroed(p->env, uint32_t, p->temps.count);
  for (uint32_t at = 0; at < p->instrs.count; at++) {
    const struct sn_minstr *instr = &p->instrs.items[at];
    const struct sn_operand *srcs = sn_srcs(p, instr);
    for (uint32_t slot = 0; instr->op != SN_MOP_DELETED && slot < instr->num_srcs; slot++)
      if (sn_is_temp(srcs[slot]))
        s->uses[srcs[slot].value]++;
  }
}

static inline int32_t growth(const struct scheduler *s, const struct sn_minstr *instr) {
  const struct sn_operand *operand = sn_dsts(s->p, instr);
  int32_t units = 0;
  for (uint32_t i = 0; i < instr->num_dsts; i++, operand++)
    if (sn_is_temp(*operand))
      units += (int32_t)sn_operand_units(*operand);
  for (uint32_t i = 0; i < instr->num_srcs; i++, operand++)
    if (sn_is_temp(*operand) && s->uses[operand->value] == 1)
      units -= (int32_t)sn_operand_units(*operand);
  return units;
}

// A phi's source from a backward edge is used before it is defined, and so never counted.
static void follow_temporaries(struct scheduler *s, uint32_t at) {
  const struct sn_minstr *instr = &s->p->old.items[at];
  const struct sn_operand *operand = sn_dsts(s->p, instr);
  for (uint32_t i = 0; i < instr->num_dsts; i++, operand++) {
    if (!sn_is_temp(*operand))
      continue;
    s->definer[operand->value] = at + 1;
    s->pressure += s->uses[operand->value] ? (int32_t)sn_operand_units(*operand) : 0;
  }
  for (uint32_t i = 0; i < instr->num_srcs; i++, operand++)
    if (sn_is_temp(*operand) && !--s->uses[operand->value])
      s->pressure -= (int32_t)sn_operand_units(*operand);
  s->pressure = SN_MAX(s->pressure, 0);
}

// ---- Time ----

static bool is_transparent(struct sn_timing timing) {
  return !timing.cycles && !timing.delay;
}

static inline void receive(struct scheduler *s, uint32_t from, uint32_t to, uint32_t delay) {
  const struct arrival *result = &s->arrivals[from];
  struct arrival *arrival = &s->arrivals[to];
  arrival->cycle = SN_MAX(arrival->cycle, result->cycle + delay);
  for (uint32_t i = 0; i < SN_MAX_QUEUES; i++)
    arrival->ticket[i] = SN_MAX(arrival->ticket[i], result->ticket[i]);
}

static void pass_time(struct scheduler *s, uint32_t at) {
  struct sn_timing timing = s->graph.nodes[at].timing;
  struct arrival *arrival = &s->arrivals[at];
  if (is_transparent(timing))
    return; // its readers wait for its sources
  uint32_t cycle = SN_MAX(s->cycle, arrival->cycle) + timing.cycles;
  s->clock += cycle - s->cycle;
  s->cycle = cycle;
  for (uint32_t i = 0; i < SN_MAX_QUEUES; i++) {
    struct queue *queue = &s->queues[i];
    if (arrival->ticket[i] > queue->awaited) {
      queue->awaited = queue->issued;
      s->clock = SN_MAX(s->clock, queue->done_at);
    }
  }
  *arrival = (struct arrival){.cycle = timing.queue ? 0 : cycle};
  if (timing.queue) {
    struct queue *queue = &s->queues[timing.queue - 1];
    arrival->ticket[timing.queue - 1] = ++queue->issued;
    queue->done_at = s->clock + s->p->target->queue_latency[timing.queue - 1];
  }
}

// ---- Choosing ----

// Nops are instructions, while other waves can use the time spent waiting for a queue.
static inline uint32_t stall(const struct scheduler *s, uint32_t at) {
  const struct arrival *arrival = &s->arrivals[at];
  if (is_transparent(s->graph.nodes[at].timing))
    return 0;
  uint32_t cost = arrival->cycle > s->cycle ? (arrival->cycle - s->cycle) * NOP_COST : 0;
  for (uint32_t i = 0; i < SN_MAX_QUEUES; i++)
    if (arrival->ticket[i] > s->queues[i].awaited && s->queues[i].done_at > s->clock)
      cost |= 1U << i;
  return cost;
}

// A load is worth a few nops if it can then share the wait of those that are in flight.
static inline uint32_t cost_of_time(const struct scheduler *s, uint32_t at) {
  uint32_t cost = stall(s, at);
  const struct queue *slowest = &s->queues[SN_MAX_QUEUES - 1];
  bool joins =
      s->graph.nodes[at].timing.queue == SN_MAX_QUEUES && slowest->issued > slowest->awaited;
  return joins && cost && cost % NOP_COST == 0 ? 1 : cost;
}

static uint32_t choose_for_latency(const struct scheduler *s) {
  uint64_t least = UINT64_MAX;
  uint32_t best = 0;
  for (uint32_t i = 0; i < s->window_size; i++) {
    uint32_t at = s->window[i];
    uint64_t cost = UINT32_MAX - s->graph.nodes[at].height;
    if (cost >= least)
      continue;
    cost |= (uint64_t)cost_of_time(s, at) << 32;
    best = cost < least ? i : best;
    least = SN_MIN(least, cost);
  }
  return best;
}

static uint32_t choose_for_pressure(const struct scheduler *s, bool minds_stalls) {
  uint32_t least = UINT32_MAX;
  uint32_t best = 0;
  for (uint32_t i = 0; i < s->window_size && least; i++) {
    uint32_t at = s->window[i];
    uint32_t cost =
        (minds_stalls ? 2 * cost_of_time(s, at) : 0) + (growth(s, &s->p->old.items[at]) > 0);
    best = cost < least ? i : best;
    least = SN_MIN(least, cost);
  }
  return best;
}

// Runs only a little ahead of the original order, and only to avoid a stall.
static uint32_t choose_in_order(const struct scheduler *s) {
  for (uint32_t i = 0; i < s->window_size && s->window[i] < s->window[0] + RARE_LEAD; i++)
    if (!stall(s, s->window[i]))
      return i;
  return 0;
}

static bool is_tight(const struct scheduler *s) {
  return s->uses && (uint32_t)s->pressure >= s->p->register_limit / 2;
}

static uint32_t choose(const struct scheduler *s) {
  if (s->window_size == 1)
    return 0;
  if (s->p->blocks.items[s->block].is_rare)
    return choose_in_order(s);
  const struct sn_machine_target *target = s->p->target;
  uint32_t choice = is_tight(s) || (uint32_t)s->pressure > target->comfortable_units
                        ? choose_for_pressure(s, !is_tight(s))
                        : choose_for_latency(s);
  bool overshoots =
      target->ceiling_units && s->uses &&
      s->pressure + growth(s, &s->p->old.items[s->window[choice]]) > (int32_t)target->ceiling_units;
  return overshoots ? choose_for_pressure(s, false) : choice;
}

static void place(struct scheduler *s, uint32_t at) {
  const struct sn_minstr *instr = &s->p->old.items[at];
  if (instr->op == SN_MOP_DELETED)
    return;
  s->changed |= s->p->instrs.count != at;
  sn_keep(s->p, instr);
  if (s->uses)
    follow_temporaries(s, at);
  pass_time(s, at);
  for (uint32_t i = s->graph.nodes[at].successors; i; i = s->graph.edges[i].next) {
    struct sn_dependency edge = s->graph.edges[i];
    if (edge.carries_value)
      receive(s, at, edge.to, edge.delay);
    if (!--s->graph.nodes[edge.to].waiting)
      make_ready(s, edge.to);
  }
}

// ---- Filling stalls from later blocks ----

static void find_children(struct scheduler *s) {
  const struct sn_machine *p = s->p;
  s->family = sn_scratch_zeroed(p->env, struct family, p->blocks.count);
  for (uint32_t block = p->blocks.count; block-- > 1;) {
    uint32_t parent = p->blocks.items[block].dominator;
    if (parent != SN_NO_INDEX) {
      s->family[block].sibling = s->family[parent].child;
      s->family[parent].child = block;
    }
  }
}

// Plain arithmetic does no harm in lanes that would not have reached it.
static bool can_speculate(const struct scheduler *s, uint32_t at) {
  const struct sn_minstr *instr = &s->p->old.items[at];
  if (instr->op < SN_MOP_FIRST_TARGET || instr->reads || instr->writes || instr->num_dsts != 1)
    return false;
  const struct sn_operand *operands = sn_dsts(s->p, instr);
  for (uint32_t i = 0; i <= instr->num_srcs; i++)
    if (operands[i].kind == SN_OPERAND_FIXED || operands[i].components > 1)
      return false;
  struct sn_timing timing = s->graph.nodes[at].timing = s->p->target->timing(instr);
  return timing.cycles && !timing.queue && !timing.reads;
}

// A branch without a source picks lanes or waves for a job, such as writing the uniforms, whose
// effects the later blocks may read.
static void list_guests(struct scheduler *s) {
  const struct sn_machine *p = s->p;
  const struct sn_minstr *last = &p->old.items[s->last];
  s->has_guest_list = true;
  if (last->op == SN_MOP_BRANCH && !last->num_srcs)
    return;
  uint32_t child = s->family[s->block].child;
  for (uint32_t i = 0; child && i < MOST_CHILDREN; i++, child = s->family[child].sibling) {
    const struct sn_mblock *block = &p->blocks.items[child];
    if (block->loop_depth != p->blocks.items[s->block].loop_depth)
      continue;
    uint32_t end = SN_MIN(block->end, block->first + LOOKAHEAD);
    for (uint32_t at = block->first; at < end && s->num_guests < MOST_GUESTS; at++)
      if (can_speculate(s, at))
        s->guests[s->num_guests++] = at;
  }
}

// A source that is already placed dominates this block, since it dominates a child of it.
static bool can_start_now(struct scheduler *s, uint32_t at) {
  const struct sn_minstr *instr = &s->p->old.items[at];
  struct sn_timing timing = s->graph.nodes[at].timing;
  s->arrivals[at] = (struct arrival){0};
  for (uint32_t slot = 0; slot < instr->num_srcs; slot++) {
    struct sn_operand source = sn_srcs(s->p, instr)[slot];
    if (!sn_is_temp(source))
      continue;
    if (!s->definer[source.value])
      return false;
    receive(s, s->definer[source.value] - 1, at, slot == 2 ? timing.third_delay : timing.delay);
  }
  return !stall(s, at);
}

static bool place_guest(struct scheduler *s) {
  if (!s->has_guest_list)
    list_guests(s);
  for (uint32_t i = 0; i < s->num_guests; i++) {
    uint32_t at = s->guests[i];
    if (s->p->old.items[at].op == SN_MOP_DELETED || !can_start_now(s, at))
      continue;
    s->graph.nodes[at].successors = 0;
    place(s, at);
    s->p->old.items[at].op = SN_MOP_DELETED;
    return true;
  }
  return false;
}

// Returns whether the instruction would stall, and another has taken its place.
static inline bool fill_stall(struct scheduler *s, uint32_t at) {
  return s->uses && stall(s, at) >= NOP_COST && !is_tight(s) && place_guest(s);
}

// ---- The walk ----

static void schedule_block(struct scheduler *s, uint32_t first, uint32_t end) {
  const struct sn_minstr *instrs = s->p->old.items;
  sn_find_dependencies(&s->graph, instrs, first, end);
  for (uint32_t i = 0; i < s->graph.num_inflows; i++)
    receive(s, s->graph.inflows[i].from, s->graph.inflows[i].to, s->graph.inflows[i].delay);
  s->last = end - 1;
  uint32_t body = first;
  while (instrs[body].op == SN_MOP_INPUTS || instrs[body].op == SN_MOP_PHI ||
         instrs[body].op == SN_MOP_DELETED)
    body++;
  for (uint32_t at = body; at < end; at++)
    if (!s->graph.nodes[at].waiting)
      make_ready(s, at);
  for (uint32_t at = first; at < body; at++)
    place(s, at);
  s->num_guests = 0;
  s->has_guest_list = false;
  while (s->num_instant || s->window_size) {
    if (s->num_instant) {
      place(s, s->instant[--s->num_instant]);
      continue;
    }
    s->p->blocks.items[s->block].is_unsettled |= is_tight(s);
    uint32_t choice = choose(s);
    if (!fill_stall(s, s->window[choice]))
      place(s, leave_window(s, choice));
  }
  while (fill_stall(s, s->last))
    continue;
  place(s, s->last);
}

static void keep_block(struct scheduler *s, struct sn_minstrs old) {
  for (uint32_t i = 0; i < old.count; i++)
    sn_keep(s->p, &old.items[i]);
}

static bool schedule(struct sn_machine *p, bool is_assigned) {
  struct scheduler s = {.p = p, .cycle = START};
  sn_dependencies_init(&s.graph, p, is_assigned);
  s.arrivals = sn_scratch_zeroed(p->env, struct arrival, p->instrs.count);
  s.later.items = sn_scratch(p->env, uint32_t, p->instrs.count);
  s.instant = sn_scratch(p->env, uint32_t, p->instrs.count);
  if (!is_assigned) {
    s.definer = sn_scratch_zeroed(p->env, uint32_t, p->temps.count);
    count_uses(&s);
    find_children(&s);
  }
  sn_rewrite_begin(p);
  for (; s.block < p->blocks.count; s.block++) {
    struct sn_minstrs old = sn_rewrite_block(p, s.block);
    uint32_t first = (uint32_t)(old.items - p->old.items);
    if (!is_assigned || p->blocks.items[s.block].is_unsettled)
      schedule_block(&s, first, first + old.count);
    else
      keep_block(&s, old);
  }
  sn_rewrite_end(p);
  return s.changed;
}

bool sn_machine_schedule_pressure(struct sn_machine *p) {
  return schedule(p, false);
}

bool sn_machine_schedule_latency(struct sn_machine *p) {
  return schedule(p, true);
}
