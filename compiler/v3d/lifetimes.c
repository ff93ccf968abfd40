// Two passes that follow the values in the register file backwards through each segment, once the
// program is expanded. A value runs from a write of all lanes to the last read before the next; a
// conditional write reads it, and carries it on.
//
// Liveness is a 64-bit set for each block. Linear, but for the sweeps that settle it.
#include "compiler/v3d/backend.h"

// For each register, about the value that it holds at the walk's place.
struct future {
  uint64_t live;
  uint64_t leaving; // the value is still needed at the segment's end
  uint32_t reads[SN_V3D_REGISTERS];
  uint32_t last_read[SN_V3D_REGISTERS];
  uint32_t next_write[SN_V3D_REGISTERS];
};

static bool is_conditional(const struct sn_minstr *instr) {
  return sn_v3d_field(instr->data, SN_V3D_WRITE_IF);
}

static uint64_t live_after(const struct sn_machine *p, const uint64_t *live_in, uint32_t block) {
  const uint32_t *successors = p->blocks.items[block].successors;
  return (successors[0] == SN_NO_INDEX ? 0 : live_in[successors[0]]) |
         (successors[1] == SN_NO_INDEX ? 0 : live_in[successors[1]]);
}

// Registers are reused, so unlike in SSA form this takes a sweep for each level of loops at worst.
static uint64_t *find_live_in(const struct sn_machine *p) {
  uint64_t *live_in = sn_scratch_zeroed(p->env, uint64_t, p->blocks.count);
  uint64_t *written = sn_scratch_zeroed(p->env, uint64_t, p->blocks.count);
  for (uint32_t block = 1; block < p->blocks.count; block++) {
    for (uint32_t at = p->blocks.items[block].first; at < p->blocks.items[block].end; at++) {
      const struct sn_minstr *instr = &p->instrs.items[at];
      live_in[block] |= sn_v3d_registers(sn_srcs(p, instr), instr->num_srcs) & ~written[block];
      written[block] |= sn_v3d_registers(sn_dsts(p, instr), instr->num_dsts);
    }
  }
  for (bool again = true; again;) {
    again = false;
    for (uint32_t block = p->blocks.count; block-- > 1;) {
      uint64_t gained = live_after(p, live_in, block) & ~written[block] & ~live_in[block];
      live_in[block] |= gained;
      again |= gained && p->blocks.items[block].loop_end;
    }
  }
  return live_in;
}

static void step_back(struct future *f, const struct sn_machine *p, uint32_t at) {
  const struct sn_minstr *instr = &p->instrs.items[at];
  const struct sn_operand *operand = sn_dsts(p, instr);
  if (instr->op == SN_V3D_THRSW)
    f->leaving = f->live;
  for (uint32_t i = 0; i < instr->num_dsts; i++, operand++) {
    uint32_t reg = sn_v3d_register(*operand);
    f->next_write[reg] = at;
    if (is_conditional(instr))
      continue;
    f->live &= ~(1ULL << reg);
    f->leaving &= ~(1ULL << reg);
  }
  for (uint32_t i = 0; i < instr->num_srcs; i++, operand++) {
    if (!sn_is_temp(*operand))
      continue;
    uint32_t reg = sn_v3d_register(*operand);
    if (!(f->live >> reg & 1)) {
      f->live |= 1ULL << reg;
      f->reads[reg] = 0;
      f->last_read[reg] = at;
    }
    f->reads[reg]++;
  }
}

// The reads of what an instruction writes; 0 if there are none, or some in another segment.
static uint32_t local_reads(const struct future *f, const struct sn_machine *p,
                            const struct sn_minstr *instr) {
  if (instr->num_dsts != 1 || is_conditional(instr))
    return 0;
  uint32_t reg = sn_v3d_register(*sn_dsts(p, instr));
  return (f->live & ~f->leaving) >> reg & 1 ? f->reads[reg] : 0;
}

// ---- Folding moves ----

static bool sources_last_until(const struct future *f, const struct sn_machine *p, uint32_t at,
                               uint32_t until) {
  const struct sn_minstr *instr = &p->instrs.items[at];
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    struct sn_operand source = sn_srcs(p, instr)[i];
    uint32_t written = sn_is_temp(source) ? f->next_write[sn_v3d_register(source)] : until;
    if (written > at && written < until)
      return false;
  }
  return true;
}

// The flags of a float operation are not those of its result's bits.
static bool sets_flags_as_move(uint32_t op) {
  return op == SN_V3D_MOV || op == SN_V3D_AND || op == SN_V3D_OR || op == SN_V3D_XOR ||
         op == SN_V3D_ADD || op == SN_V3D_SUB;
}

static bool can_fold(const struct future *f, const struct sn_machine *p, uint32_t at) {
  const struct sn_minstr *instr = &p->instrs.items[at];
  if (local_reads(f, p, instr) != 1 ||
      sn_v3d_op_is(instr->op, SN_V3D_IS_ORDERED | SN_V3D_NEEDS_FILE))
    return false;
  uint32_t reg = sn_v3d_register(*sn_dsts(p, instr));
  const struct sn_minstr *move = &p->instrs.items[f->last_read[reg]];
  return move->op == SN_V3D_MOV && sn_v3d_registers(sn_srcs(p, move), 1) == 1ULL << reg &&
         (!sn_v3d_field(move->data, SN_V3D_FLAGS) || sets_flags_as_move(instr->op)) &&
         sources_last_until(f, p, at, f->last_read[reg]);
}

// The move takes the operation and its sources, which the walk then meets in the old place.
static void fold(struct future *f, struct sn_machine *p, uint32_t at) {
  struct sn_minstr *instr = &p->instrs.items[at];
  uint32_t reg = sn_v3d_register(*sn_dsts(p, instr));
  uint32_t to = f->last_read[reg];
  struct sn_minstr *move = &p->instrs.items[to];
  sn_marray_reserve(p, &p->operands, (uint32_t)instr->num_srcs + move->num_srcs);
  uint32_t first = p->operands.count;
  for (uint32_t i = 0; i < (uint32_t)move->num_dsts + move->num_srcs; i++) {
    if (i != move->num_dsts)
      p->operands.items[p->operands.count++] = sn_dsts(p, move)[i];
    for (uint32_t j = 0; i == move->num_dsts && j < instr->num_srcs; j++)
      p->operands.items[p->operands.count++] = sn_srcs(p, instr)[j];
  }
  move->op = instr->op;
  move->operands = first;
  move->num_srcs += instr->num_srcs - 1;
  f->live &= ~(1ULL << reg);
  uint64_t fresh = sn_v3d_registers(sn_srcs(p, instr), instr->num_srcs) & ~f->live;
  instr->operands++;
  instr->num_dsts = 0;
  step_back(f, p, at);
  for (; fresh; fresh &= fresh - 1)
    f->last_read[__builtin_ctzll(fresh)] = to;
  *instr = (struct sn_minstr){.op = SN_MOP_DELETED};
}

bool sn_v3d_fold_moves(struct sn_v3d *v) {
  struct sn_machine *p = &v->code;
  const uint64_t *live_in = find_live_in(p);
  struct future f = {0};
  bool changed = false;
  for (uint32_t block = p->blocks.count; block-- > 0;) {
    f.live = f.leaving = live_after(p, live_in, block);
    for (uint32_t at = p->blocks.items[block].end; at-- > p->blocks.items[block].first;) {
      bool folds = can_fold(&f, p, at);
      (folds ? fold(&f, p, at) : step_back(&f, p, at));
      changed |= folds;
    }
  }
  if (changed)
    sn_drop_deleted(p);
  return changed;
}

// ---- Accumulators ----

bool sn_v3d_plan_accumulators(struct sn_v3d *v) {
  const struct sn_machine *p = &v->code;
  sn_marray_reserve(&v->code, &v->lifetimes, p->instrs.count);
  v->lifetimes.count = p->instrs.count;
  const uint64_t *live_in = find_live_in(p);
  struct future f = {0};
  for (uint32_t block = p->blocks.count; block-- > 0;) {
    f.live = f.leaving = live_after(p, live_in, block);
    for (uint32_t at = p->blocks.items[block].end; at-- > p->blocks.items[block].first;) {
      const struct sn_minstr *instr = &p->instrs.items[at];
      uint32_t reads = sn_v3d_op_is(instr->op, SN_V3D_NEEDS_FILE) ? 0 : local_reads(&f, p, instr);
      uint32_t span = reads ? f.last_read[sn_v3d_register(*sn_dsts(p, instr))] - at : 0;
      v->lifetimes.items[at] =
          (struct sn_v3d_lifetime){reads > UINT8_MAX ? 0 : reads, SN_MIN(span, UINT8_MAX)};
      step_back(&f, p, at);
    }
  }
  return true;
}
