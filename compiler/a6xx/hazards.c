// Makes the program safe for a pipeline that checks nothing; docs/a6xx/hazards.md has the rules.
//
// One walk in layout order carries what is still in flight. A forward branch hands that on to its
// target. A backward branch cannot, since the loop's start is already written, so it waits itself
// for whatever the start did not allow for. That needs no fixed point, and the pass is linear.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/latency.h"
#include "compiler/ir/enumerants.h"

enum { SYNC = SN_A6XX_SS | SN_A6XX_SY };
enum { UNITS = 512, WORDS = UNITS / 64, FIRST_FIXED_UNIT = UNITS - 8 }; // alone in their word
enum { MOST_WRITES = 16, MOST_NOPS = 3, MOST_REPEATS = 3, MOST_NOP_REPEATS = 5 };

// Registers that are not safe until a flag has been passed.
enum { SS_RESULTS, SS_SOURCES, SY_RESULTS, SET_COUNT };

struct span {
  uint16_t first;
  uint16_t end;
};

// An arithmetic result that is still on its way.
struct write {
  struct span span;
  uint8_t age; // in cycles
  uint8_t least_delay;
  bool half;
};

struct flight {
  uint64_t sets[SET_COUNT][WORDS];
  struct write writes[MOST_WRITES];
  uint8_t num_writes;
  uint8_t drain;   // cycles until the writes that found no room have arrived
  uint8_t pending; // the flags whose sets may not be empty
  uint8_t forced;  // flags that the next instruction must have
};

struct repair {
  struct sn_machine *p;
  struct flight now;
  struct flight **entries; // by block: what branches bring, or what a loop's start allowed for
  // The fixed registers that forward branches have left waiting for (ss). Shared ones belong to
  // all lanes, and the wave may turn to parked lanes before it reaches the furthest target.
  uint64_t overhead[SY_RESULTS];
  uint32_t furthest;
  uint32_t block;
  uint32_t first; // of the block's new instructions
  uint32_t last_varying;
  uint32_t last_indexed; // one past the latest reader of a0 that has no (ul) yet, or 0
  bool can_release;      // every lane passes `last_varying`, once
  bool has_killed;
};

// ---- What is in flight ----

static struct span span_of(struct sn_operand operand) {
  if (operand.kind == SN_OPERAND_TEMP)
    return (struct span){operand.reg, operand.reg + sn_operand_units(operand)};
  if (operand.kind == SN_OPERAND_FIXED)
    return (struct span){FIRST_FIXED_UNIT + operand.value, FIRST_FIXED_UNIT + operand.value + 1};
  return (struct span){0, 0};
}

static inline bool holds_any(const uint64_t *set, struct span span) {
  uint32_t word = span.first / 64;
  uint64_t bits = set[word] & UINT64_MAX << span.first % 64;
  for (; word < (span.end - 1U) / 64; bits = set[++word])
    if (bits)
      return true;
  return bits << (63 - (span.end - 1U) % 64);
}

static uint32_t flag_of(uint32_t set) {
  return set == SY_RESULTS ? SN_A6XX_SY : SN_A6XX_SS;
}

static void insert(struct flight *f, uint32_t set, struct span span) {
  f->pending |= flag_of(set);
  for (uint32_t unit = span.first; unit < span.end; unit++)
    f->sets[set][unit / 64] |= 1ULL << unit % 64;
}

static void add_write(struct flight *f, struct write write) {
  if (f->num_writes < MOST_WRITES)
    f->writes[f->num_writes++] = write;
  else
    f->drain = SN_MAX(f->drain, SN_A6XX_LONGEST_DELAY - write.age);
}

static void pass_cycles(struct flight *f, uint32_t cycles) {
  struct write *kept = f->writes;
  for (const struct write *write = kept, *end = kept + f->num_writes; write < end; write++) {
    uint8_t age = write->age + cycles;
    if (age < SN_A6XX_LONGEST_DELAY) {
      *kept = *write;
      kept++->age = age;
    }
  }
  f->num_writes = kept - f->writes;
  f->drain -= SN_MIN(f->drain, cycles);
}

static void pass_flags(struct flight *f, uint32_t flags) {
  if (flags & SN_A6XX_SS) {
    memset(f->sets[SS_RESULTS], 0, sizeof f->sets[0]);
    memset(f->sets[SS_SOURCES], 0, sizeof f->sets[0]);
  }
  if (flags & SN_A6XX_SY)
    memset(f->sets[SY_RESULTS], 0, sizeof f->sets[0]);
  f->pending &= ~flags;
  f->forced &= ~flags;
}

static void merge(struct flight *into, const struct flight *from) {
  for (uint32_t set = 0; set < SET_COUNT; set++)
    for (uint32_t i = 0; i < WORDS; i++)
      into->sets[set][i] |= from->sets[set][i];
  into->pending |= from->pending;
  into->forced |= from->forced;
  into->drain = SN_MAX(into->drain, from->drain);
  for (uint32_t i = 0; i < from->num_writes; i++) {
    struct write write = from->writes[i];
    struct write *same = into->writes;
    struct write *end = same + into->num_writes;
    while (same < end && (same->span.first != write.span.first ||
                          same->span.end != write.span.end || same->half != write.half))
      same++;
    if (same < end)
      same->age = SN_MIN(same->age, write.age);
    else
      add_write(into, write);
  }
}

// ---- What an instruction needs, and what it leaves ----

static uint32_t needed_flags(const struct repair *r, const struct sn_minstr *instr) {
  const struct flight *f = &r->now;
  const struct sn_operand *operands = sn_dsts(r->p, instr);
  uint32_t flags = instr->op == SN_A6XX_SHPE ? SYNC : f->forced | (instr->flags & SYNC);
  for (uint32_t i = 0; f->pending & ~flags && i < (uint32_t)instr->num_dsts + instr->num_srcs;
       i++) {
    struct span span = span_of(operands[i]);
    if (!span.end)
      continue;
    if (holds_any(f->sets[SS_RESULTS], span) ||
        (i < instr->num_dsts && holds_any(f->sets[SS_SOURCES], span)))
      flags |= SN_A6XX_SS;
    if (holds_any(f->sets[SY_RESULTS], span))
      flags |= SN_A6XX_SY;
  }
  return flags;
}

static uint32_t needed_delay(const struct sn_machine *p, const struct flight *f,
                             const struct sn_minstr *instr, struct sn_timing timing) {
  if (!timing.delay)
    return 0;
  int needed = f->drain;
  for (uint32_t slot = 0; f->num_writes && slot < instr->num_srcs; slot++) {
    struct sn_operand source = sn_srcs(p, instr)[slot];
    struct span span = span_of(source);
    if (source.flags & SN_A6XX_ADVANCES && sn_is_temp(source))
      span.end += sn_a6xx_field(instr, SN_A6XX_FIELD_REPEAT) << !sn_is_half(source);
    for (uint32_t i = 0; span.end && i < f->num_writes; i++) {
      const struct write *write = &f->writes[i];
      if (write->span.first >= span.end || span.first >= write->span.end)
        continue;
      int delay = slot == 2 ? timing.third_delay : timing.delay;
      if (sn_is_temp(source) && write->half != sn_is_half(source))
        delay = SN_MIN(delay + SN_A6XX_WIDTH_PENALTY, SN_A6XX_LONGEST_DELAY);
      needed = SN_MAX(needed, SN_MAX(delay, write->least_delay) - write->age);
    }
  }
  return (uint32_t)needed;
}

static void issue(struct repair *r, const struct sn_minstr *instr, struct sn_timing timing) {
  struct flight *f = &r->now;
  pass_cycles(f, timing.cycles);
  for (uint32_t i = 0; i < instr->num_dsts; i++) {
    struct sn_operand result = sn_dsts(r->p, instr)[i];
    bool is_fixed = result.kind == SN_OPERAND_FIXED;
    bool is_address = is_fixed && result.value != SN_A6XX_P0;
    if (timing.queue == SN_A6XX_QUEUE_SY)
      insert(f, SY_RESULTS, span_of(result));
    else if (timing.queue || (is_fixed && result.value >= SN_A6XX_R48))
      insert(f, SS_RESULTS, span_of(result));
    else
      add_write(f, (struct write){span_of(result), 0, is_address ? SN_A6XX_LONGEST_DELAY : 0,
                                  sn_is_half(result)});
  }
  uint32_t category = sn_a6xx_category(instr->op);
  for (uint32_t i = 0; category >= 4 && category <= 6 && i < instr->num_srcs; i++)
    insert(f, SS_SOURCES, span_of(sn_srcs(r->p, instr)[i]));
  if (category == 7)
    f->forced = SYNC;
  else if (instr->op == SN_A6XX_RESINFO)
    f->forced = SN_A6XX_SS;
}

// ---- Branches ----

static struct flight *entry_of(struct repair *r, uint32_t block) {
  if (!r->entries[block])
    r->entries[block] = sn_scratch_zeroed(r->p->env, struct flight, 1);
  return r->entries[block];
}

static uint32_t flags_before_loop(const struct repair *r, uint32_t header) {
  const struct flight *allowed = r->entries[header];
  if (!allowed)
    return SYNC;
  uint32_t flags = 0;
  for (uint32_t set = 0; set < SET_COUNT; set++)
    for (uint32_t i = 0; i < WORDS; i++)
      if (r->now.sets[set][i] & ~allowed->sets[set][i])
        flags |= flag_of(set);
  return flags;
}

static uint32_t cycles_until_empty(const struct flight *f) {
  uint32_t cycles = f->drain;
  for (uint32_t i = 0; i < f->num_writes; i++)
    cycles = SN_MAX(cycles, (uint32_t)SN_A6XX_LONGEST_DELAY - f->writes[i].age);
  return cycles;
}

// Plays the loop's first instructions against the results that are still on their way.
static uint32_t delay_before_loop(const struct repair *r, uint32_t header) {
  const struct sn_machine *p = r->p;
  struct flight f = r->now;
  uint32_t needed = 0;
  for (uint32_t i = p->blocks.items[header].first; f.num_writes && i < p->instrs.count; i++) {
    const struct sn_minstr *instr = &p->instrs.items[i];
    if (sn_a6xx_traits(instr->op) & SN_A6XX_BRANCHES)
      break;
    struct sn_timing timing = sn_a6xx_timing(instr);
    uint32_t delay = needed_delay(p, &f, instr, timing);
    needed = SN_MAX(needed, delay);
    pass_cycles(&f, timing.cycles + sn_a6xx_field(instr, SN_A6XX_FIELD_NOPS));
  }
  uint32_t rest = cycles_until_empty(&f);
  return SN_MAX(needed, rest);
}

static void branch_forward(struct repair *r, uint32_t to) {
  merge(entry_of(r, to), &r->now);
  for (uint32_t set = 0; set < SN_COUNT(r->overhead); set++)
    r->overhead[set] |= r->now.sets[set][WORDS - 1];
  r->furthest = SN_MAX(r->furthest, to);
}

// ---- Writing instructions ----

static struct sn_minstr *previous(const struct repair *r) {
  return r->p->instrs.count > r->first ? &r->p->instrs.items[r->p->instrs.count - 1] : NULL;
}

// Gives the previous instruction as many of the cycles as it can hold, and returns the rest.
static uint32_t fold_delay(struct sn_minstr *last, uint32_t cycles) {
  uint32_t category = sn_a6xx_category(last->op);
  bool is_nop = last->op == SN_A6XX_NOP;
  bool holds_nops = (category == 2 || category == 3) && last->op != SN_A6XX_BARY_F;
  if (!is_nop && (!holds_nops || sn_a6xx_field(last, SN_A6XX_FIELD_REPEAT)))
    return cycles;
  enum sn_a6xx_field field = is_nop ? SN_A6XX_FIELD_REPEAT : SN_A6XX_FIELD_NOPS;
  uint32_t held = sn_a6xx_field(last, field);
  uint32_t total = SN_MIN(held + cycles, is_nop ? MOST_NOP_REPEATS : MOST_NOPS);
  sn_a6xx_set_field(last, field, total);
  return cycles - (total - held);
}

// Fills `cycles` before an instruction. A nop takes its (jp), and an (ss) that it has no bit for.
static void wait_before(struct repair *r, struct sn_minstr *instr, uint32_t cycles) {
  uint32_t category = sn_a6xx_category(instr->op);
  uint32_t carried = category >= 5 && category <= 7 ? instr->flags & SN_A6XX_SS : 0;
  if (!cycles && !carried)
    return;
  uint32_t least = carried ? 1 : 0;
  cycles = SN_MAX(cycles, least);
  pass_cycles(&r->now, cycles);
  if (previous(r))
    cycles = least + fold_delay(previous(r), cycles - least);
  if (!cycles)
    return;
  struct sn_minstr *nop = sn_append(r->p, SN_A6XX_NOP, NULL, 0, NULL, 0);
  sn_a6xx_set_field(nop, SN_A6XX_FIELD_REPEAT, cycles - 1);
  nop->flags = carried | (instr->flags & SN_A6XX_JP);
  instr->flags &= ~nop->flags;
}

// How many registers or words `b` lies after `a`, or -1 if they are of different sorts.
static int distance(struct sn_operand a, struct sn_operand b) {
  if (a.kind != b.kind || b.components != 1 ||
      (a.flags ^ b.flags) & (SN_NEGATE | SN_ABSOLUTE | SN_HALF))
    return -1;
  if (a.kind == SN_OPERAND_TEMP)
    return a.components == 1 ? (b.reg - a.reg) / (sn_is_half(a) ? 1 : 2) : -1;
  if (a.kind == SN_OPERAND_UNIFORM && !sn_is_half(a))
    return (int)(b.value - a.value);
  return a.kind != SN_OPERAND_FIXED && a.value == b.value ? 0 : -1;
}

// Only an addend is read late enough for this, and Mesa's code does not show that it works.
static bool reads_earlier_round(const struct sn_machine *p, const struct sn_minstr *last,
                                const struct sn_minstr *instr) {
  if (instr->num_srcs < 3)
    return false;
  struct span addend = span_of(sn_srcs(p, instr)[2]);
  return addend.end > span_of(sn_dsts(p, last)[0]).first &&
         addend.first < span_of(sn_dsts(p, instr)[0]).first;
}

// Makes the instruction one more round of the previous one, which takes the same cycles.
static bool repeat_previous(const struct repair *r, const struct sn_minstr *instr) {
  struct sn_minstr *last = previous(r);
  if (!last || last->op != instr->op || (last->flags & SN_A6XX_SAT) != instr->flags)
    return false;
  uint32_t category = sn_a6xx_category(instr->op);
  if ((instr->op != SN_A6XX_MOV && category != 2 && category != 3) || instr->op == SN_A6XX_BARY_F)
    return false;
  int rounds = 1 + (int)sn_a6xx_field(last, SN_A6XX_FIELD_REPEAT);
  struct sn_minstr once = *last;
  sn_a6xx_set_field(&once, SN_A6XX_FIELD_REPEAT, 0);
  if (rounds > MOST_REPEATS || once.data != instr->data ||
      distance(sn_dsts(r->p, last)[0], sn_dsts(r->p, instr)[0]) != rounds ||
      reads_earlier_round(r->p, last, instr))
    return false;
  struct sn_operand *srcs = sn_srcs(r->p, last);
  uint32_t advancing = 0;
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    int step = distance(srcs[i], sn_srcs(r->p, instr)[i]);
    if ((step && step != rounds) || (rounds > 1 && !step != !(srcs[i].flags & SN_A6XX_ADVANCES)))
      return false;
    advancing |= (step != 0) << i;
  }
  for (uint32_t i = 0; i < instr->num_srcs; i++)
    srcs[i].flags |= advancing >> i & 1 ? SN_A6XX_ADVANCES : 0;
  sn_a6xx_set_field(last, SN_A6XX_FIELD_REPEAT, (uint32_t)rounds);
  return true;
}

static void release_a0(struct repair *r) {
  if (r->last_indexed)
    r->p->instrs.items[r->last_indexed - 1].flags |= SN_A6XX_UL;
  r->last_indexed = 0;
}

// Returns whether the instruction after it can be reached by falling through.
static bool place(struct repair *r, struct sn_minstr instr) {
  struct sn_machine *p = r->p;
  struct sn_timing timing = sn_a6xx_timing(&instr);
  bool branches = sn_a6xx_traits(instr.op) & SN_A6XX_BRANCHES;
  uint32_t to = branches ? sn_srcs(p, &instr)[instr.num_srcs - 1].value : SN_NO_INDEX;
  uint32_t delay = needed_delay(p, &r->now, &instr, timing);
  instr.flags |= needed_flags(r, &instr);
  if (to <= r->block) {
    uint32_t more = delay_before_loop(r, to);
    delay = SN_MAX(delay, more);
    instr.flags |= flags_before_loop(r, to);
  }
  pass_flags(&r->now, instr.flags);
  wait_before(r, &instr, delay);
  if (!repeat_previous(r, &instr))
    sn_keep(p, &instr);
  issue(r, &instr, timing);
  if (branches && to > r->block)
    branch_forward(r, to);
  if (instr.op >= SN_A6XX_READ_CONSTANT && instr.op <= SN_A6XX_WRITE_ARRAY)
    r->last_indexed = p->instrs.count;
  else if (sn_a6xx_loads_a0(p, &instr))
    release_a0(r);
  r->has_killed |= instr.op == SN_A6XX_KILL;
  if (sn_a6xx_reads_varying(instr.op)) {
    r->last_varying = p->instrs.count - 1;
    r->can_release =
        !r->has_killed && r->furthest <= r->block && !p->blocks.items[r->block].loop_depth;
  }
  return instr.op != SN_A6XX_JUMP;
}

// What selection gives as one instruction, but the texture unit does in several steps into the same
// registers: a fine derivative, and gradients for each lane of a quad in turn.
static void place_later_steps(struct repair *r, struct sn_minstr instr) {
  instr.flags = 0;
  if (instr.op == SN_A6XX_DSXPP || instr.op == SN_A6XX_DSYPP) {
    sn_a6xx_set_field(&instr, SN_A6XX_FIELD_IS_PROJECTED, 1);
    sn_keep(r->p, &instr); // nothing may wait between the two
  } else if (instr.op == SN_A6XX_SAMGP0) {
    for (instr.op = SN_A6XX_SAMGP1; instr.op <= SN_A6XX_SAMGP3; instr.op++)
      place(r, instr);
  }
}

// ---- Varyings ----

// The hardware's own samples are in flight at the start. They hold the varyings, so a program that
// reads none must still release them.
static void start_prefetches(struct repair *r, const struct sn_a6xx *a) {
  for (uint32_t i = 0; i < a->prefetches.count; i++) {
    struct sn_a6xx_prefetch prefetch = a->prefetches.items[i];
    uint32_t units = prefetch.reg & SN_A6XX_HALF_REGISTER ? 1 : 2;
    uint32_t first = prefetch.reg % SN_A6XX_HALF_REGISTER * units;
    uint32_t count = 32 - (uint32_t)__builtin_clz(prefetch.mask | 1);
    insert(&r->now, SY_RESULTS, (struct span){first, first + count * units});
  }
  if (!a->prefetches.count)
    return;
  for (uint32_t i = 0; i < r->p->old.count; i++)
    if (sn_a6xx_reads_varying(r->p->old.items[i].op))
      return;
  struct sn_operand srcs[2] = {sn_immediate(0), sn_new_temp(r->p, false, 2)};
  srcs[1].reg = 0;
  sn_append(r->p, SN_A6XX_BARY_F, NULL, 1, srcs, 2)->flags = SN_A6XX_EI;
}

// Without (ei), the varyings are released at `end`. An ldlv has no bit for it, and may still be
// reading when a later bary.f runs.
static void release_varyings(const struct repair *r) {
  struct sn_minstr *last = &r->p->instrs.items[r->last_varying];
  if (!r->can_release || last->op != SN_A6XX_BARY_F)
    return;
  last->flags |= SN_A6XX_EI;
  for (uint32_t i = 0; i < r->last_varying; i++)
    if (r->p->instrs.items[i].op == SN_A6XX_LDLV)
      last->flags |= SN_A6XX_SS;
}

// ---- The walk ----

// What the stage before has left in flight is not known. One word must hold both flags.
static void await_previous_stage(struct repair *r, const struct sn_a6xx *a,
                                 const struct sn_minstr *first) {
  if (a->program.stage != SN_ExecutionModelTessellationControl &&
      a->program.stage != SN_ExecutionModelGeometry)
    return;
  if (!first || sn_a6xx_category(first->op) >= 5)
    sn_append(r->p, SN_A6XX_NOP, NULL, 0, NULL, 0)->flags = SYNC;
  else
    r->now.forced = SYNC;
}

static void enter_block(struct repair *r, struct sn_minstrs old) {
  r->first = r->p->instrs.count;
  if (r->entries[r->block])
    merge(&r->now, r->entries[r->block]);
  if (!old.count || !(old.items[0].flags & SN_A6XX_JP))
    return;
  for (uint32_t set = 0; set < SN_COUNT(r->overhead); set++) {
    r->now.sets[set][WORDS - 1] |= r->overhead[set];
    r->now.pending |= r->overhead[set] ? SN_A6XX_SS : 0;
    r->overhead[set] = r->block < r->furthest ? r->overhead[set] : 0;
  }
}

// Nops at the start of a loop would run in every round, so those for the way in go before it.
static void wait_outside_loop(struct repair *r) {
  const struct sn_machine *p = r->p;
  const struct sn_mblock *block = &p->blocks.items[r->block];
  if (!block->loop_end || block->first == block->end)
    return;
  const struct sn_minstr *first = &p->old.items[block->first];
  struct sn_minstr plain = {.op = SN_A6XX_NOP};
  wait_before(r, &plain, needed_delay(p, &r->now, first, sn_a6xx_timing(first)));
}

bool sn_a6xx_repair_hazards(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  struct repair r = {.p = p};
  r.entries = sn_scratch_zeroed(p->env, struct flight *, p->blocks.count);
  bool falls_through = true;
  sn_rewrite_begin(p);
  for (; r.block < p->blocks.count; r.block++) {
    if (falls_through)
      wait_outside_loop(&r);
    else
      r.now = (struct flight){0};
    struct sn_minstrs old = sn_rewrite_block(p, r.block);
    enter_block(&r, old);
    if (p->blocks.items[r.block].loop_depth)
      *entry_of(&r, r.block) = r.now;
    uint32_t i = 0;
    for (; i < old.count && old.items[i].op == SN_MOP_INPUTS; i++)
      sn_keep(p, &old.items[i]);
    if (!r.block) {
      start_prefetches(&r, a);
      await_previous_stage(&r, a, i < old.count ? &old.items[i] : NULL);
    }
    for (falls_through = true; i < old.count; i++) {
      falls_through = place(&r, old.items[i]);
      place_later_steps(&r, old.items[i]);
    }
    release_a0(&r);
  }
  sn_rewrite_end(p);
  release_varyings(&r);
  return true;
}
