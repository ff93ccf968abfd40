// One walk forward adds the edges, and one back measures the heights. The tables are never
// cleared: an entry from before the block's first instruction is simply out of date.
#include "compiler/machine/dependencies.h"

// Resources are the kinds of memory, the fixed operands, and then temporaries or register units.
enum { MEMORY_KINDS = 4, FIRST_FIXED = MEMORY_KINDS, FIRST_VALUE = FIRST_FIXED + 8 };

// Readers and writers are one more than an instruction's index, or 0.
struct sn_resource_state {
  uint32_t writer;
  uint32_t reader;  // the latest since that write
  uint32_t earlier; // the list of the other readers, in `reads`
};

struct sn_resource_read {
  uint32_t reader;
  uint32_t earlier;
};

struct range {
  uint32_t first;
  uint32_t end;
};

// The hot functions take `by_register` as a constant, and so exist once for each of its values.
static SN_ALWAYS_INLINE struct range
resources_of(const struct sn_dependencies *g, const struct sn_operand *operand, bool by_register) {
  if (sn_is_temp(*operand)) {
    uint32_t first =
        FIRST_VALUE + (by_register ? (uint32_t)operand->reg >> g->unit_shift : operand->value);
    return (struct range){first,
                          first + (by_register ? sn_operand_units(*operand) >> g->unit_shift : 1)};
  }
  if (operand->kind == SN_OPERAND_FIXED)
    return (struct range){FIRST_FIXED + operand->value, FIRST_FIXED + operand->value + 1};
  return (struct range){0, 0};
}

// ---- Sizing the tables ----

struct extent {
  uint32_t values;      // resources from FIRST_VALUE on
  size_t most_accesses; // in one block
};

static size_t unnamed_accesses(const struct sn_machine *p, const struct sn_minstr *instr) {
  return (instr->writes || instr->reads ? 2 * MEMORY_KINDS : 1) + p->target->most_fixed;
}

static struct extent measure_temporaries(const struct sn_machine *p) {
  struct extent extent = {.values = p->temps.count};
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    size_t accesses = 1;
    for (uint32_t i = p->blocks.items[block].first; i < p->blocks.items[block].end; i++) {
      const struct sn_minstr *instr = &p->instrs.items[i];
      accesses += unnamed_accesses(p, instr) + instr->num_dsts + instr->num_srcs;
    }
    extent.most_accesses = SN_MAX(extent.most_accesses, accesses);
  }
  return extent;
}

static struct extent measure_registers(const struct sn_machine *p, uint8_t *unit_shift) {
  size_t most_accesses[2] = {0}; // by shift
  uint32_t end = 0;
  uint32_t flags = 0;
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    if (!p->blocks.items[block].is_unsettled)
      continue;
    size_t others = 1;
    size_t units = 0;
    for (uint32_t i = p->blocks.items[block].first; i < p->blocks.items[block].end; i++) {
      const struct sn_minstr *instr = &p->instrs.items[i];
      others += unnamed_accesses(p, instr);
      const struct sn_operand *operand = sn_dsts(p, instr);
      for (uint32_t left = instr->num_dsts + instr->num_srcs; left; left--, operand++) {
        flags |= operand->flags;
        if (sn_is_temp(*operand)) {
          units += sn_operand_units(*operand);
          end = SN_MAX(end, operand->reg + sn_operand_units(*operand));
        } else {
          others += operand->kind == SN_OPERAND_FIXED;
        }
      }
    }
    for (uint32_t shift = 0; shift < 2; shift++)
      most_accesses[shift] = SN_MAX(most_accesses[shift], others + (units >> shift));
  }
  *unit_shift = !(flags & SN_HALF);
  return (struct extent){end >> *unit_shift, most_accesses[*unit_shift]};
}

void sn_dependencies_init(struct sn_dependencies *g, const struct sn_machine *p, bool by_register) {
  *g = (struct sn_dependencies){.p = p, .by_register = by_register};
  struct extent extent =
      by_register ? measure_registers(p, &g->unit_shift) : measure_temporaries(p);
  size_t most_accesses = extent.most_accesses;
  g->nodes = sn_scratch(p->env, struct sn_dependency_node, p->instrs.count);
  g->resources = sn_scratch_zeroed(p->env, struct sn_resource_state, FIRST_VALUE + extent.values);
  g->edges = sn_scratch(p->env, struct sn_dependency, 2 * most_accesses);
  g->inflows = sn_scratch(p->env, struct sn_inflow, most_accesses);
  g->reads = sn_scratch(p->env, struct sn_resource_read, most_accesses);
}

// ---- Edges ----

// What the earlier instruction did: gave a value, wrote something else, or read.
enum cause { VALUE, WRITE, READ };

// The edges into one instruction are added together, so a repeated one is at the head of its list.
static SN_ALWAYS_INLINE void add_edge(struct sn_dependencies *g, uint32_t from, uint32_t to,
                                      uint8_t delay, enum cause cause) {
  bool carries_value = cause == VALUE;
  bool follows_write = cause != READ;
  struct sn_dependency_node *node = &g->nodes[from];
  struct sn_dependency *head = &g->edges[node->successors];
  if (node->successors && head->to == to) {
    head->delay = SN_MAX(head->delay, delay);
    head->carries_value |= carries_value;
    head->follows_write |= follows_write;
    return;
  }
  g->edges[g->num_edges] =
      (struct sn_dependency){to, node->successors, delay, carries_value, follows_write};
  node->successors = g->num_edges++;
  g->nodes[to].waiting++;
}

static SN_ALWAYS_INLINE void read_resource(struct sn_dependencies *g, uint32_t resource,
                                           uint32_t at, uint8_t delay, bool is_written_once) {
  struct sn_resource_state *state = &g->resources[resource];
  bool is_value = resource >= FIRST_FIXED;
  if (state->writer > g->first) {
    struct sn_timing producer = g->nodes[state->writer - 1].timing;
    add_edge(g, state->writer - 1, at, SN_MAX(delay, producer.result_delay),
             is_value ? VALUE : WRITE);
  } else if (state->writer && is_value) {
    g->inflows[g->num_inflows++] = (struct sn_inflow){state->writer - 1, at, delay};
  }
  if (is_written_once)
    return;
  if (state->reader > g->first) {
    g->reads[g->num_reads] = (struct sn_resource_read){state->reader, state->earlier};
    state->earlier = g->num_reads++;
  } else {
    state->earlier = 0;
  }
  state->reader = at + 1;
}

static void follow_accesses(struct sn_dependencies *g, const struct sn_resource_state *state,
                            uint32_t at) {
  if (state->reader > g->first) {
    if (state->reader != at + 1)
      add_edge(g, state->reader - 1, at, 0, READ);
    for (uint32_t i = state->earlier; i; i = g->reads[i].earlier)
      if (g->reads[i].reader != at + 1)
        add_edge(g, g->reads[i].reader - 1, at, 0, READ);
  } else if (state->writer != at + 1) {
    add_edge(g, state->writer - 1, at, 0, WRITE);
  }
}

static inline void write_resource(struct sn_dependencies *g, uint32_t resource, uint32_t at) {
  struct sn_resource_state *state = &g->resources[resource];
  if (state->reader > g->first || state->writer > g->first)
    follow_accesses(g, state, at);
  *state = (struct sn_resource_state){.writer = at + 1};
}

// A tied destination would have to copy a vector that is still to be read, so the readers go first.
static void overwrite_tied(struct sn_dependencies *g, struct sn_operand tied, uint32_t at) {
  if (!sn_is_temp(tied) || tied.components == 1)
    return;
  uint32_t writer = g->resources[FIRST_VALUE + tied.value].writer;
  write_resource(g, FIRST_VALUE + tied.value, at);
  g->resources[FIRST_VALUE + tied.value].writer = writer;
}

static SN_OUT_OF_LINE void add_unnamed_accesses(struct sn_dependencies *g,
                                                const struct sn_minstr *instr, uint32_t at) {
  struct sn_timing timing = g->nodes[at].timing;
  for (uint32_t set = timing.reads_fixed; set; set &= set - 1)
    read_resource(g, FIRST_FIXED + __builtin_ctz(set), at, timing.delay, false);
  for (uint32_t set = timing.writes_fixed; set; set &= set - 1)
    write_resource(g, FIRST_FIXED + __builtin_ctz(set), at);
  // Whatever has an effect depends on which lanes are alive.
  uint32_t reads = instr->reads | timing.reads | (instr->writes ? SN_LANES : 0);
  for (uint32_t kind = 0; reads >> kind; kind++) {
    if (instr->writes >> kind & 1)
      write_resource(g, kind, at);
    else if (reads >> kind & 1)
      read_resource(g, kind, at, 0, false);
  }
}

static SN_ALWAYS_INLINE void add_instruction(struct sn_dependencies *g,
                                             const struct sn_minstr *instr, uint32_t at,
                                             bool by_register) {
  struct sn_dependency_node *node = &g->nodes[at];
  *node = (struct sn_dependency_node){0};
  if (instr->op == SN_MOP_DELETED)
    return;
  node->timing = g->p->target->timing(instr);
  const struct sn_timing *timing = &node->timing;
  const struct sn_operand *dsts = sn_dsts(g->p, instr);
  const struct sn_operand *srcs = dsts + instr->num_dsts;
  const struct sn_operand *end = srcs + (instr->op == SN_MOP_PHI ? 0 : instr->num_srcs);
  for (const struct sn_operand *src = srcs; src < end; src++) {
    struct range range = resources_of(g, src, by_register);
    bool is_scalar =
        !by_register && sn_is_temp(*src) && g->p->temps.items[src->value].components == 1;
    for (uint32_t resource = range.first; resource < range.end; resource++)
      read_resource(g, resource, at, src - srcs == 2 ? timing->third_delay : timing->delay,
                    is_scalar);
  }
  if (timing->reads | timing->reads_fixed | timing->writes_fixed || instr->reads || instr->writes)
    add_unnamed_accesses(g, instr, at);
  for (const struct sn_operand *dst = dsts; dst < srcs; dst++) {
    if (!by_register && dst->flags & SN_TIED)
      overwrite_tied(g, srcs[instr->num_srcs - 1], at);
    struct range range = resources_of(g, dst, by_register);
    for (uint32_t resource = range.first; resource < range.end; resource++)
      write_resource(g, resource, at);
  }
}

static void measure_height(struct sn_dependencies *g, struct sn_dependency_node *node) {
  uint32_t queue = node->timing.queue;
  uint32_t latency = queue ? g->p->target->queue_latency[queue - 1] : 0;
  uint32_t height = 0;
  for (uint32_t i = node->successors; i; i = g->edges[i].next) {
    struct sn_dependency edge = g->edges[i];
    uint32_t delay = queue && edge.carries_value ? latency : edge.delay;
    height = SN_MAX(height, g->nodes[edge.to].height + delay);
  }
  node->height = height + node->timing.cycles;
}

void sn_find_dependencies(struct sn_dependencies *g, const struct sn_minstr *instrs, uint32_t first,
                          uint32_t end) {
  g->first = first;
  g->num_edges = g->num_reads = 1;
  g->num_inflows = 0;
  if (g->by_register) {
    for (uint32_t at = first; at < end; at++)
      add_instruction(g, &instrs[at], at, true);
  } else {
    for (uint32_t at = first; at < end; at++)
      add_instruction(g, &instrs[at], at, false);
  }
  for (uint32_t at = end; at-- > first;)
    measure_height(g, &g->nodes[at]);
}
