// Register pressure, in one forward sweep. Each temporary counts in full, though assignment may let
// a vector share registers with its components; it can always fit what is counted here.
#include "compiler/machine/liveness.h"

bool sn_is_written_early(const struct sn_machine *p, const struct sn_minstr *instr,
                         struct sn_operand dst) {
  if (!(dst.flags & SN_TIED))
    return dst.flags & SN_EARLY_CLOBBER;
  const struct sn_operand *srcs = sn_srcs(p, instr);
  struct sn_operand tied = srcs[instr->num_srcs - 1];
  if (!sn_dies(tied) || sn_operand_units(tied) != sn_operand_units(dst) ||
      sn_is_half(tied) != sn_is_half(dst))
    return true;
  for (uint32_t i = 0; (dst.flags & SN_EARLY_CLOBBER) && i + 1 < instr->num_srcs; i++)
    if (sn_is_temp(srcs[i]) && srcs[i].value == tied.value)
      return true;
  return false;
}

static SN_ALWAYS_INLINE struct sn_pressure
step(const struct sn_machine *p, const struct sn_minstr *instr, struct sn_pressure *pressure) {
  const struct sn_operand *dsts = sn_dsts(p, instr);
  if (instr->op == SN_MOP_PHI && !sn_dies(*dsts))
    sn_pressure_add(pressure, *dsts);
  if (instr->op == SN_MOP_PHI || instr->op == SN_MOP_DELETED)
    return *pressure;
  struct sn_pressure reading = *pressure;
  struct sn_pressure writing = *pressure;
  for (uint32_t i = instr->num_dsts; i < instr->num_dsts + instr->num_srcs; i++)
    if (sn_dies(dsts[i]))
      sn_pressure_remove(&writing, dsts[i]);
  *pressure = writing;
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    if (!sn_is_temp(dsts[i]))
      continue;
    sn_pressure_add(&writing, dsts[i]);
    if (!sn_dies(dsts[i]))
      sn_pressure_add(pressure, dsts[i]);
    if ((dsts[i].flags & (SN_TIED | SN_EARLY_CLOBBER)) && sn_is_written_early(p, instr, dsts[i]))
      sn_pressure_add(&reading, dsts[i]);
  }
  return sn_pressure_max(reading, writing);
}

struct sn_pressure sn_pressure_step(const struct sn_machine *p, const struct sn_minstr *instr,
                                    struct sn_pressure *pressure) {
  return step(p, instr, pressure);
}

// Neighbouring blocks may have quite different sets, so each node of the sets is weighed only once.
struct scales {
  const struct sn_machine *p;
  const struct sn_set_node *nodes;
  const bool *counts;          // by temporary; null if all do
  struct sn_pressure *weights; // by node
  bool *is_weighed;
};

static struct sn_pressure weigh_word(const struct scales *s, uint32_t bits, sn_temp first) {
  struct sn_pressure weight = {0};
  for (; bits; bits &= bits - 1) {
    sn_temp temp = first + __builtin_ctz(bits);
    if (!s->counts || s->counts[temp])
      sn_pressure_add(&weight, sn_temp_operand(s->p, temp));
  }
  return weight;
}

// `like` is a node for the same temporaries, already weighed: a leaf costs only what differs.
// NOLINTNEXTLINE(misc-no-recursion): at most nine levels
static struct sn_pressure weigh(const struct scales *s, uint32_t node, uint32_t like,
                                uint32_t shift, sn_temp first) {
  if (!node || s->is_weighed[node])
    return s->weights[node];
  s->is_weighed[node] = true;
  struct sn_pressure weight = s->weights[like];
  for (uint32_t i = 0; i < SN_SET_FAN; i++, first += 1U << shift) {
    uint32_t now = s->nodes[node].slots[i];
    uint32_t before = s->nodes[like].slots[i];
    if (now == before)
      continue;
    bool is_leaf = shift == SN_SET_WORD_SHIFT;
    struct sn_pressure come = is_leaf ? weigh_word(s, now & ~before, first)
                                      : weigh(s, now, before, shift - SN_SET_FAN_SHIFT, first);
    struct sn_pressure gone = is_leaf ? weigh_word(s, before & ~now, first) : s->weights[before];
    weight.units += come.units - gone.units;
    weight.half_units += come.half_units - gone.half_units;
  }
  return s->weights[node] = weight;
}

struct sn_pressure *sn_weigh_live_in(const struct sn_machine *p, const struct sn_live_temps *live,
                                     const bool *counts) {
  uint32_t num_nodes = live->sets.nodes.count;
  struct scales scales = {p, live->sets.nodes.items, counts,
                          sn_scratch_zeroed(p->env, struct sn_pressure, num_nodes),
                          sn_scratch_zeroed(p->env, bool, num_nodes)};
  struct sn_pressure *weights = sn_scratch(p->env, struct sn_pressure, p->blocks.count);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    weights[block] =
        weigh(&scales, live->in[block], block ? live->in[block - 1] : 0, live->sets.root_shift, 0);
  }
  return weights;
}

struct sn_pressure sn_machine_pressure(const struct sn_machine *p, const struct sn_live_temps *live,
                                       struct sn_pressure *peaks) {
  struct sn_pressure most = {0};
  const struct sn_pressure *live_in = sn_weigh_live_in(p, live, NULL);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    struct sn_pressure now = live_in[block];
    struct sn_pressure peak = now;
    for (uint32_t i = p->blocks.items[block].first; i < p->blocks.items[block].end; i++)
      peak = sn_pressure_max(peak, step(p, &p->instrs.items[i], &now));
    if (peaks)
      peaks[block] = peak;
    most = sn_pressure_max(most, peak);
  }
  return most;
}

// ---- A bound ----

// Going backward, a temporary is open from its last use in layout order to its definition. Whatever
// else is live is carried round a loop, and so is open at that loop's start.
struct bound {
  const struct sn_machine *p;
  bool *is_open;
  struct sn_pressure open;
};

struct open_loop {
  uint32_t first_block;
  struct sn_pressure peak;
};

static SN_ALWAYS_INLINE void open_source(struct bound *b, struct sn_operand src) {
  if (sn_is_temp(src) && !b->is_open[src.value]) {
    b->is_open[src.value] = true;
    sn_pressure_add(&b->open, src);
  }
}

static struct sn_pressure bound_block(struct bound *b, uint32_t block, struct sn_pressure peak) {
  const struct sn_machine *p = b->p;
  const struct sn_mblock *node = &p->blocks.items[block];
  if (p->instrs.items[node->end - 1].op == SN_MOP_JUMP)
    for (const struct sn_minstr *phi = &p->instrs.items[p->blocks.items[node->successors[0]].first];
         phi->op == SN_MOP_PHI || phi->op == SN_MOP_DELETED; phi++)
      if (phi->op == SN_MOP_PHI)
        open_source(b, sn_srcs(p, phi)[sn_phi_slot(p, block)]);
  for (uint32_t at = node->end; at-- > node->first;) {
    const struct sn_minstr *instr = &p->instrs.items[at];
    const struct sn_operand *operands = sn_dsts(p, instr);
    uint32_t count = instr->num_dsts + (instr->op == SN_MOP_PHI ? 0 : instr->num_srcs);
    if (instr->op == SN_MOP_DELETED)
      continue;
    for (uint32_t i = 0; i < count; i++)
      open_source(b, operands[i]);
    peak = sn_pressure_max(peak, b->open);
    for (uint32_t i = 0; i < instr->num_dsts; i++)
      if (sn_is_temp(operands[i]))
        sn_pressure_remove(&b->open, operands[i]);
  }
  return peak;
}

struct sn_pressure sn_machine_pressure_bound(const struct sn_machine *p) {
  struct bound b = {p, sn_scratch_zeroed(p->env, bool, p->temps.count), {0}};
  struct open_loop *loop = sn_scratch(p->env, struct open_loop, p->blocks.count + 1);
  *loop = (struct open_loop){.first_block = SN_NO_INDEX};
  for (uint32_t block = p->blocks.count; block-- > 0;) {
    uint32_t to = p->blocks.items[block].successors[0];
    if (to <= block && sn_latch_end(p, to) == block + 1)
      *++loop = (struct open_loop){.first_block = to};
    loop->peak = bound_block(&b, block, loop->peak);
    if (loop->first_block == block) {
      struct sn_pressure peak = {loop->peak.units + b.open.units,
                                 loop->peak.half_units + b.open.half_units};
      loop--;
      loop->peak = sn_pressure_max(loop->peak, peak);
    }
  }
  return loop->peak;
}
