// The allocation checker: proves that each source's register holds its value, on every path.
//
// It trusts neither liveness nor anything that assignment noted. Beforehand it gives each unit of
// each temporary a symbol, the same one where a collect, split or copy only passes it on, and keeps
// the phis. Afterwards it runs the program on symbols until nothing changes; where paths meet, a
// unit keeps a symbol only if they agree.
#include "compiler/base/vector.h"
#include "compiler/machine/passes.h"

// Otherwise a symbol is a unit of a temporary, or an operand's kind, half and bits.
typedef uint64_t symbol;
enum { UNKNOWN, ANYTHING, FIRST_SYMBOL, KIND_SHIFT = 33 };

struct checker {
  struct sn_machine *p;
  uint32_t *first_unit; // of each temporary, in `symbols`
  symbol *symbols;
  struct SN_VECTOR(struct sn_minstr) phis;
  uint32_t *first_phi; // of each block, and one more
  symbol **entries;    // for each block that is reached, what each unit holds
  bool *is_stale;      // its entry has changed since it was run
  uint32_t block;
};

static symbol symbol_of(const struct checker *c, struct sn_operand operand, uint32_t unit) {
  if (operand.kind == SN_OPERAND_UNDEFINED || (sn_is_temp(operand) && !operand.value))
    return ANYTHING;
  if (sn_is_temp(operand))
    return c->symbols[c->first_unit[operand.value] + unit];
  uint32_t half = sn_is_half(operand) ? 0 : unit % 2;
  return (symbol)operand.kind << KIND_SHIFT | (symbol)half << 32 | operand.value;
}

// ---- Before ----

static void pass_on(struct checker *c, struct sn_operand dst, uint32_t to, struct sn_operand src,
                    uint32_t from, uint32_t units) {
  for (uint32_t i = 0; sn_is_temp(dst) && i < units; i++)
    c->symbols[c->first_unit[dst.value] + to + i] = symbol_of(c, src, from + i);
}

static void note_instruction(struct checker *c, const struct sn_minstr *instr) {
  const struct sn_operand *dsts = sn_dsts(c->p, instr);
  const struct sn_operand *srcs = sn_srcs(c->p, instr);
  if (instr->op == SN_MOP_PHI)
    sn_push(c->p->env, &c->phis, *instr);
  for (uint32_t i = 0; instr->op == SN_MOP_COLLECT && i < instr->num_srcs; i++) {
    uint32_t units = sn_is_half(*dsts) ? 1 : 2;
    pass_on(c, *dsts, i * units, srcs[i], 0, units);
  }
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    uint32_t units = sn_operand_units(dsts[i]);
    if (instr->op == SN_MOP_SPLIT)
      pass_on(c, dsts[i], 0, *srcs, i * units, units);
    else if (instr->op == SN_MOP_COPY)
      pass_on(c, dsts[i], 0, srcs[i], 0, units);
  }
}

static void note_values(struct checker *c) {
  const struct sn_machine *p = c->p;
  c->first_unit = sn_scratch(p->env, uint32_t, p->temps.count);
  uint32_t units = 0;
  for (sn_temp temp = 0; temp < p->temps.count; temp++) {
    c->first_unit[temp] = units;
    units += sn_operand_units(sn_temp_operand(p, temp));
  }
  c->symbols = sn_scratch(p->env, symbol, units);
  for (uint32_t i = 0; i < units; i++)
    c->symbols[i] = FIRST_SYMBOL + i;
  c->first_phi = sn_scratch_zeroed(p->env, uint32_t, p->blocks.count + 1);
  for (uint32_t block = 0; block < p->blocks.count; block++) {
    for (uint32_t i = p->blocks.items[block].first; i < p->blocks.items[block].end; i++)
      note_instruction(c, &p->instrs.items[i]);
    c->first_phi[block + 1] = c->phis.count;
  }
}

// ---- After ----

static void require(const struct checker *c, bool holds, struct sn_operand operand,
                    const char *fault) {
  if (!holds)
    sn_fail(c->p->env, SINTER_ERROR_INTERNAL, "in block %u, temporary %u at unit %u %s", c->block,
            operand.value, operand.reg, fault);
}

static void check_place(const struct checker *c, struct sn_operand operand) {
  uint32_t end = operand.reg + sn_operand_units(operand);
  require(c, end <= SN_MIN(c->p->register_units, c->p->register_limit), operand,
          "lies outside the registers");
  require(c, sn_is_half(operand) ? end <= c->p->target->half_units : operand.reg % 2 == 0, operand,
          "lies where one of its width cannot");
}

// That the registers of `place` hold `value`.
static void check_holds(const struct checker *c, const symbol *units, struct sn_operand place,
                        struct sn_operand value) {
  check_place(c, place);
  for (uint32_t i = 0; i < sn_operand_units(place); i++) {
    symbol expected = symbol_of(c, value, i);
    require(c, expected == ANYTHING || units[place.reg + i] == expected, place,
            "does not hold its value on every path");
  }
}

static void write_result(const struct checker *c, symbol *units, struct sn_operand dst) {
  check_place(c, dst);
  for (uint32_t i = 0; i < sn_operand_units(dst); i++)
    units[dst.reg + i] = symbol_of(c, dst, i);
}

static bool overlap(struct sn_operand a, struct sn_operand b) {
  return sn_is_temp(b) && a.reg < b.reg + sn_operand_units(b) &&
         b.reg < a.reg + sn_operand_units(a);
}

static void run_operation(const struct checker *c, symbol *units, const struct sn_minstr *instr) {
  const struct sn_operand *dsts = sn_dsts(c->p, instr);
  const struct sn_operand *srcs = sn_srcs(c->p, instr);
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    if (sn_is_temp(srcs[i]))
      check_holds(c, units, srcs[i], srcs[i]);
  for (const struct sn_operand *dst = dsts; dst < srcs; dst++) {
    if (!sn_is_temp(*dst))
      continue;
    uint32_t untied = instr->num_srcs - !!(dst->flags & SN_TIED);
    require(c, untied == instr->num_srcs || srcs[untied].reg == dst->reg, *dst,
            "is apart from its tied source");
    for (uint32_t i = 0; (dst->flags & SN_EARLY_CLOBBER) && i < untied; i++)
      require(c, !overlap(*dst, srcs[i]), *dst, "is written early over a source");
    for (const struct sn_operand *other = dsts; other < dst; other++)
      require(c, !overlap(*dst, *other), *dst, "overlaps another destination");
    write_result(c, units, *dst);
  }
}

static void run_copy(const struct checker *c, symbol *units, const struct sn_minstr *copy) {
  symbol before[SN_MOST_REGISTER_UNITS];
  memcpy(before, units, c->p->register_units * sizeof *units);
  for (uint32_t i = 0; i < copy->num_dsts; i++) {
    struct sn_operand dst = sn_dsts(c->p, copy)[i];
    struct sn_operand src = sn_srcs(c->p, copy)[i];
    check_place(c, dst);
    if (sn_is_temp(src))
      check_place(c, src);
    for (uint32_t unit = 0; unit < sn_operand_units(dst); unit++)
      units[dst.reg + unit] = sn_is_temp(src) ? before[src.reg + unit] : symbol_of(c, src, unit);
  }
}

// A phi that was given no register is thought dead; any read of it will then fail.
static void run_phis(const struct checker *c, symbol *units, uint32_t to) {
  for (uint32_t round = 0; round < 2; round++) {
    for (uint32_t i = c->first_phi[to]; i < c->first_phi[to + 1]; i++) {
      const struct sn_operand *operands = sn_dsts(c->p, &c->phis.items[i]);
      if (operands->reg == SN_NO_REGISTER)
        continue;
      if (round == 0)
        check_holds(c, units, *operands, operands[1 + sn_phi_slot(c->p, c->block)]);
      else
        write_result(c, units, *operands);
    }
  }
}

static void flow_into(struct checker *c, const symbol *units, uint32_t to) {
  uint32_t count = c->p->register_units;
  if (!c->entries[to]) {
    c->entries[to] = memcpy(sn_scratch(c->p->env, symbol, count + 1), units, count * sizeof *units);
    c->is_stale[to] = true;
  }
  for (uint32_t unit = 0; unit < count; unit++) {
    if (c->entries[to][unit] != units[unit] && c->entries[to][unit] != UNKNOWN) {
      c->entries[to][unit] = UNKNOWN;
      c->is_stale[to] = true;
    }
  }
}

// What a unit holds only ever becomes unknown, so a check that fails early would fail in the end.
static void run_block(struct checker *c) {
  const struct sn_mblock *block = &c->p->blocks.items[c->block];
  symbol units[SN_MOST_REGISTER_UNITS];
  memcpy(units, c->entries[c->block], c->p->register_units * sizeof *units);
  c->is_stale[c->block] = false;
  for (uint32_t i = block->first; i < block->end; i++) {
    const struct sn_minstr *instr = &c->p->instrs.items[i];
    if (instr->op == SN_MOP_COPY)
      run_copy(c, units, instr);
    else if (instr->op != SN_MOP_DELETED)
      run_operation(c, units, instr);
  }
  for (uint32_t i = 0; i < 2 && block->successors[i] != SN_NO_INDEX; i++) {
    run_phis(c, units, block->successors[i]);
    flow_into(c, units, block->successors[i]);
  }
}

bool sn_machine_check_assignment(struct sn_machine *p, bool (*assign)(struct sn_machine *)) {
  struct checker c = {.p = p};
  note_values(&c);
  bool changed = assign(p);
  c.entries = sn_scratch_zeroed(p->env, symbol *, p->blocks.count);
  c.is_stale = sn_scratch_zeroed(p->env, bool, p->blocks.count);
  flow_into(&c, (symbol[SN_MOST_REGISTER_UNITS]){UNKNOWN}, 0);
  for (bool ran = true; ran;) {
    ran = false;
    for (c.block = 0; c.block < p->blocks.count; c.block++) {
      ran |= c.is_stale[c.block];
      if (c.is_stale[c.block])
        run_block(&c);
    }
  }
  return changed;
}
