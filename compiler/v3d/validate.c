// Holds a written program to the hardware's restrictions on words and on their sequence, which
// docs/v3d/isa.md lists. It reads only the binary, and shares no rule with the passes that must
// obey them. Linear; what depends on the path taken or on a queue is left to the emulator.
#include "compiler/v3d/program.h"

enum { LONG_AGO = -8, ALL_ACCUMULATORS = (1 << SN_V3D_MUX_A) - 1, PAYLOAD_REGISTERS = 3 };

// What a word touches.
struct uses {
  uint64_t file_reads;
  uint64_t file_writes;
  uint64_t magic_writes; // accumulators and ports
  uint32_t accumulator_reads;
};

struct place {
  struct sn_v3d_word word;
  uint32_t stream; // how much of it lies before the word
  bool is_target;
  bool is_delay_slot;
  bool is_in_last_segment;
};

struct validator {
  struct sn_env *env;
  const struct sn_v3d_program *program;
  struct place *places;
  int64_t count;
  int64_t at;
  const struct sn_v3d_word *word; // at `at`
  struct uses uses;

  // Where each was last seen.
  int64_t branch, thrsw, unifa, ldvary, setmsf;
  bool has_seen_last_switch;
  bool is_ending;
  bool r5_is_constant_term;
  bool has_product_top; // a multop awaits its umul24
  uint32_t lost_accumulators;
  bool has_lost_flags;
};

static void require(const struct validator *c, bool holds, const char *problem) {
  if (!holds)
    sn_fail(c->env, SINTER_ERROR_INTERNAL, "%sword %u %s",
            c->program->flags & SN_V3D_IS_COORDINATE ? "the coordinate variant's " : "",
            (uint32_t)c->at, problem);
}

static bool signals(const struct validator *c, uint32_t any) {
  return c->word->signals & any;
}

static bool writes(const struct validator *c, uint32_t port) {
  return c->uses.magic_writes >> port & 1;
}

// ---- One word ----

static void note_write(struct validator *c, uint32_t dst) {
  uint64_t *set = dst < SN_V3D_MAGIC_DST ? &c->uses.file_writes : &c->uses.magic_writes;
  uint64_t bit = dst == SN_V3D_NO_DST ? 0 : 1ULL << dst % SN_V3D_MAGIC_DST;
  require(c, !(*set & bit), "writes one destination twice");
  *set |= bit;
}

static void note_slot(struct validator *c, const struct sn_v3d_slot *slot) {
  if (slot->op != SN_V3D_NOP)
    note_write(c, slot->dst);
  for (uint32_t i = 0; i < sn_v3d_ops[slot->op].num_srcs; i++) {
    uint32_t mux = slot->muxes[i];
    if (mux < SN_V3D_MUX_A)
      c->uses.accumulator_reads |= 1U << mux;
    else if (mux == SN_V3D_MUX_A || !signals(c, SN_V3D_SIGNAL_SMALL_IMMEDIATE))
      c->uses.file_reads |= 1ULL << c->word->addresses[mux - SN_V3D_MUX_A];
  }
}

static void check_registers(struct validator *c) {
  c->uses = (struct uses){0};
  note_slot(c, &c->word->add);
  note_slot(c, &c->word->mul);
  if (signals(c, SN_V3D_SIGNAL_LDUNIF))
    note_write(c, SN_V3D_MAGIC_DST + SN_V3D_R5);
  if (signals(c, SN_V3D_SIGNALS_WITH_DST)) {
    uint32_t dst = c->word->signal_dst;
    require(c, dst <= SN_V3D_NO_DST || dst == SN_V3D_MAGIC_DST + SN_V3D_UNIFA,
            "has a signal that writes a peripheral");
    note_write(c, dst);
  }
  require(c, c->program->threads == 2 || (c->uses.file_reads | c->uses.file_writes) >> 32 == 0,
          "names a register beyond a thread's share");
}

// Only two pairs of accesses may share a word.
static void check_peripherals(const struct validator *c) {
  uint32_t op = c->word->add.op;
  uint32_t tmu_writes = 0;
  for (uint64_t ports = c->uses.magic_writes; ports; ports &= ports - 1)
    tmu_writes += sn_v3d_is_tmu_port(__builtin_ctzll(ports));
  uint32_t tlb_writes = writes(c, SN_V3D_TLB) + writes(c, SN_V3D_TLBU);
  bool vpm = op == SN_V3D_LDVPM || op == SN_V3D_STVPM;
  bool ldtmu = signals(c, SN_V3D_SIGNAL_LDTMU);
  bool wrtmuc = signals(c, SN_V3D_SIGNAL_WRTMUC);
  uint32_t accesses = tmu_writes + tlb_writes + vpm + ldtmu + wrtmuc + writes(c, SN_V3D_SYNCB) +
                      (op == SN_V3D_VPMWT || op == SN_V3D_TMUWT) +
                      sn_v3d_op_is(op, SN_V3D_USES_SFU);
  bool has_pair = (ldtmu && vpm) || (wrtmuc && tmu_writes && !writes(c, SN_V3D_TMUC));
  require(c, accesses <= 1U + has_pair, "uses two peripherals");
  require(c, sn_v3d_stream_reads(c->word) + signals(c, SN_V3D_SIGNAL_LDUNIFARF) <= 1,
          "reads two uniforms");

  uint32_t stage = c->program->stage;
  require(c, !vpm || stage == SN_ExecutionModelVertex, "uses the VPM outside a vertex shader");
  require(c,
          stage == SN_ExecutionModelFragment || !(tlb_writes || signals(c, SN_V3D_SIGNAL_LDVARY)),
          "uses varyings or the tile buffer outside a fragment shader");
  require(c, !tlb_writes || c->places[c->at].is_in_last_segment,
          "writes the tile buffer before the last switch has taken the scoreboard");
}

// ---- Sequences ----

// An ldvary's constant term reaches r5 a word late, so the word between sees the previous one's.
static void check_r5(struct validator *c) {
  bool follows_ldvary = c->at == c->ldvary + 1;
  if (follows_ldvary) {
    require(c, !writes(c, SN_V3D_R5), "writes r5 as a varying's constant term arrives");
    require(c, !(c->uses.accumulator_reads >> SN_V3D_R5) || c->r5_is_constant_term,
            "reads r5 too soon after ldvary");
  }
  c->r5_is_constant_term = follows_ldvary || (c->r5_is_constant_term && !writes(c, SN_V3D_R5));
}

static bool slot_reads_flags(const struct sn_v3d_slot *slot) {
  return slot->write_if || slot->flag_effect > SN_V3D_PUSH_C || slot->op == SN_V3D_FLAFIRST ||
         slot->op == SN_V3D_FLNAFIRST;
}

// Follows the code in a straight line from each switch, and gives up where paths join.
static void check_lost_state(struct validator *c) {
  const struct sn_v3d_word *word = c->word;
  bool has_switched = c->at == c->thrsw + SN_V3D_SWITCH_SLOTS + 1;
  require(c, !has_switched || !c->has_product_top,
          "follows a switch that parts multop from umul24");
  if (has_switched || c->places[c->at].is_target) {
    c->lost_accumulators = has_switched ? ALL_ACCUMULATORS : 0;
    c->has_lost_flags = has_switched;
  }
  require(c, !(c->uses.accumulator_reads & c->lost_accumulators),
          "reads an accumulator that a switch has lost");
  require(c,
          !c->has_lost_flags || !(slot_reads_flags(&word->add) || slot_reads_flags(&word->mul) ||
                                  word->branch_if > SN_V3D_BRANCH_ALWAYS),
          "reads flags that a switch has lost");
  c->lost_accumulators &= ~c->uses.magic_writes & ~((c->at == c->ldvary + 1) << SN_V3D_R5);
  c->has_lost_flags &= !word->add.flag_effect && !word->mul.flag_effect;
  if (word->mul.op == SN_V3D_MULTOP || word->mul.op == SN_V3D_UMUL24)
    c->has_product_top = word->mul.op == SN_V3D_MULTOP;
}

// The last switch is signalled in two words running, and the one after it is the end.
static void note_switch(struct validator *c) {
  if (c->at == c->thrsw + 1) {
    require(c, !c->has_seen_last_switch, "signals a second last switch");
    c->has_seen_last_switch = true;
    return;
  }
  require(c, c->at > c->thrsw + SN_V3D_SWITCH_SLOTS, "switches in a switch's delay slots");
  require(c, !c->has_seen_last_switch || c->at + SN_V3D_SWITCH_SLOTS + 1 == c->count,
          "ends the thread, but is not the third from last");
  c->is_ending = c->has_seen_last_switch;
  c->thrsw = c->at;
}

static void check_delay_slots(struct validator *c) {
  bool follows_branch = c->at <= c->branch + SN_V3D_BRANCH_SLOTS;
  bool follows_switch = c->at <= c->thrsw + SN_V3D_SWITCH_SLOTS;
  bool follows_unifa = c->at <= c->unifa + SN_V3D_UNIFA_SLOTS;
  bool switches = signals(c, SN_V3D_SIGNAL_THRSW);
  c->places[c->at].is_delay_slot = follows_branch || follows_switch;
  if (c->word->branch_if) {
    require(c, !follows_branch && !follows_switch && !follows_unifa, "branches in a delay slot");
    require(c,
            c->at != c->setmsf + 1 || !c->word->lanes || c->word->branch_if == SN_V3D_BRANCH_ALWAYS,
            "branches on sample flags that were only just set");
  }
  require(c, !follows_branch || !switches, "switches in a branch's delay slots");
  require(c, !follows_branch || !sn_v3d_stream_reads(c->word),
          "reads the stream in a branch's delay slots");
  require(c, !writes(c, SN_V3D_UNIFA) || !(follows_branch || follows_switch || switches),
          "writes unifa while a branch or a switch is under way");
  require(c, !follows_unifa || !signals(c, SN_V3D_SIGNAL_LDUNIFARF), "reads unifa too soon");
  require(c, !follows_switch || !signals(c, SN_V3D_SIGNAL_LDVARY),
          "loads a varying in a switch's delay slots");
  if (switches)
    note_switch(c);
}

// The next thread is being set up during the last three words.
static void check_end(const struct validator *c) {
  uint32_t op = c->word->add.op;
  require(c, !c->uses.file_writes, "writes the register file as the thread ends");
  require(c, c->uses.file_reads % (1 << PAYLOAD_REGISTERS) == 0,
          "reads rf0, rf1 or rf2 as the thread ends");
  require(c, op != SN_V3D_VPMWT && op != SN_V3D_STVPM && !signals(c, SN_V3D_SIGNAL_LDVARY),
          "uses the VPM or a varying as the thread ends");
  require(c, c->at == c->thrsw || !sn_v3d_stream_reads(c->word),
          "reads the stream as the thread ends");
  require(c, c->at + 1 < c->count || op != SN_V3D_TMUWT, "is the last, and waits for the TMU");
}

static void check_word(struct validator *c) {
  struct place *place = &c->places[c->at];
  c->word = &place->word;
  place->is_in_last_segment =
      c->has_seen_last_switch && (c->is_ending || c->at > c->thrsw + SN_V3D_SWITCH_SLOTS);
  check_registers(c);
  check_peripherals(c);
  check_r5(c);
  check_lost_state(c);
  check_delay_slots(c);
  if (c->is_ending)
    check_end(c);
  c->branch = c->word->branch_if ? c->at : c->branch;
  c->unifa = writes(c, SN_V3D_UNIFA) ? c->at : c->unifa;
  c->ldvary = signals(c, SN_V3D_SIGNAL_LDVARY) ? c->at : c->ldvary;
  c->setmsf = c->word->add.op == SN_V3D_SETMSF ? c->at : c->setmsf;
}

// ---- The whole program ----

static int64_t target_of(const struct validator *c) {
  return c->at + 1 + SN_V3D_BRANCH_SLOTS + c->places[c->at].word.distance;
}

// Returns the length of the stream that the words read.
static uint32_t decode_words(struct validator *c) {
  const uint64_t *code = sn_v3d_section(c->program, SN_V3D_CODE);
  uint32_t stream = 0;
  for (c->at = 0; c->at < c->count; c->at++) {
    struct place *place = &c->places[c->at];
    require(c, sn_v3d_decode(code[c->at], &place->word), "is no instruction");
    place->stream = stream;
    stream += sn_v3d_stream_reads(&place->word);
    if (place->word.branch_if) {
      require(c, target_of(c) >= 0 && target_of(c) < c->count, "branches out of the program");
      c->places[target_of(c)].is_target = true;
    }
  }
  return stream;
}

static void check_branch(const struct validator *c) {
  const struct place *from = &c->places[c->at];
  const struct place *to = &c->places[target_of(c)];
  const struct sn_v3d_uniform *stream = sn_v3d_section(c->program, SN_V3D_UNIFORMS);
  struct sn_v3d_uniform move = stream[from->stream];
  require(c, !to->is_delay_slot, "branches into a delay slot");
  require(c, to->is_in_last_segment == from->is_in_last_segment, "branches across the last switch");
  require(c, move.kind == SN_V3D_CONSTANT && move.data == 4 * (to->stream - from->stream - 1),
          "does not move the stream to its target's place");
}

void sn_v3d_validate(struct sn_env *env, const struct sn_v3d_program *program) {
  uint32_t count = program->sections[SN_V3D_CODE].count;
  struct validator c = {.env = env,
                        .program = program,
                        .places = sn_scratch_zeroed(env, struct place, count),
                        .count = count,
                        .branch = LONG_AGO,
                        .thrsw = LONG_AGO,
                        .unifa = LONG_AGO,
                        .ldvary = LONG_AGO,
                        .setmsf = LONG_AGO,
                        .has_seen_last_switch = program->flags & SN_V3D_SINGLE_SEGMENT};
  require(&c, program->threads == 2 || program->threads == 4, "starts neither 2 nor 4 threads");
  require(&c, !c.has_seen_last_switch || program->stage != SN_ExecutionModelFragment,
          "starts a fragment shader in its last segment");
  uint32_t stream = decode_words(&c);
  for (c.at = 0; c.at < count; c.at++)
    check_word(&c);
  c.at -= count > 0;
  require(&c, c.is_ending, "is the last, but the thread has not ended");
  require(&c, stream == program->sections[SN_V3D_UNIFORMS].count,
          "is the last, but not where the stream ends");
  for (c.at = 0; c.at < count; c.at++) {
    if (c.places[c.at].word.branch_if)
      check_branch(&c);
  }
}
