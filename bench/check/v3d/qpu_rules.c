// What one word may combine, and what may follow it. These are the restrictions that Mesa's
// scheduler, register allocator and validator keep. Sequences are judged as they run, so a rule
// holds across a taken branch too.
#include "bench/check/v3d/qpu_code.h"
#include "bench/support/memory.h"

// ---- One word ----

// How often a word uses each unit outside the QPU, and the stream.
struct uses {
  uint32_t tmu_writes, vpm, others, uniforms;
};

static bool is_tmu_register(uint32_t place) {
  return (place >= TMUD && place <= TMUAU) || (place >= TMUS && place <= TMUSLOD);
}

static bool note_write(struct word *word, uint32_t place, struct uses *uses) {
  uses->uniforms += place == TMUAU || place == TLBU;
  if (place < R0) {
    word->traits |= WRITES_FILE;
  } else if (place == R4) {
    word->traits |= WRITES_R4;
  } else if (place == R5 || place == R5REP) {
    word->traits |= WRITES_R5;
  } else if (place == UNIFA) {
    word->traits |= WRITES_UNIFA;
  } else if (place >= SFU_RECIP && place <= SFU_SIN) {
    word->traits |= WRITES_SFU | WRITES_R4;
    uses->others++;
  } else if (is_tmu_register(place)) {
    uses->tmu_writes++;
  } else if (place == TMUC || place == TLB || place == TLBU || place == SYNCB) {
    uses->others++;
  } else {
    return place <= NOWHERE;
  }
  return true;
}

static const char *judge_sources(struct word *word, const struct alu *alu, uint32_t num_registers) {
  for (uint32_t i = 0; i < num_sources(alu->op); i++) {
    uint32_t place = alu->sources[i];
    if (place >= SOURCE_COUNT)
      return "the small immediate is unknown";
    if (place >= num_registers && place < R0)
      return "it reads a register beyond the thread's share of the file";
    if (place >= R0 && place <= R5)
      word->accumulators_read |= (uint8_t)(1 << (place - R0));
    word->traits |= (place == R4 ? READS_R4 : 0) | (place < 3 ? READS_PAYLOAD : 0);
  }
  return NULL;
}

static const char *judge_operation(struct word *word, const struct alu *alu, struct uses *uses) {
  enum operation op = alu->op;
  uint32_t place = alu->destination;
  bool loads_vpm = op == OP_LDVPMV || op == OP_LDVPMD;
  uses->vpm += loads_vpm || op >= OP_STVPMV;
  uses->others += is_special_function(op) || op == OP_TMUWT || op == OP_VPMWT;
  word->traits |= (op == OP_SETMSF ? SETS_SAMPLE_FLAGS : 0) | (op == OP_TMUWT ? WAITS_FOR_TMU : 0) |
                  (op == OP_VPMWT ? WAITS_FOR_VPM : 0);
  if ((is_special_function(op) || loads_vpm) && ((place >= R0 && place != NOWHERE) || alu->test))
    return "the result of the SFU or the VPM can go only to the register file";
  if (alu->test && (op == OP_NOP || op >= OP_STVPMV))
    return "an operation without a result sets flags";
  if (alu->test == TEST_CARRY && op != OP_ADD && op != OP_SUB && op != OP_MIN && op != OP_FCMP)
    return "the carry is known only of add, sub, min and fcmp";
  if (alu->packing && place >= R5 && place != NOWHERE)
    return "half of a magic register is written";
  if (place == SYNCB && op != OP_BARRIERID)
    return "syncb is written by anything but barrierid";
  bool is_for_all_lanes = place == UNIFA || place == SYNCB || place == TMUC || place == R5 ||
                          place == R5REP || (place >= SFU_RECIP && place <= SFU_SIN);
  if (alu->condition && is_for_all_lanes)
    return "a write that is for the whole thread has a condition";
  return NULL;
}

// The register that a write to `place` ends up in.
static uint32_t storage_of(uint32_t place) {
  if (place >= SFU_RECIP && place <= SFU_SIN)
    return R4;
  return place == R5REP ? R5 : place;
}

static const char *judge_destinations(struct word *word, uint32_t num_registers,
                                      struct uses *uses) {
  const uint32_t places[] = {word->alus[0].destination, word->alus[1].destination,
                             word->signal_destination,
                             word->traits & (LDUNIF | LDUNIFA) ? R5 : NOWHERE};
  for (uint32_t i = 0; i < COUNT_OF(places); i++) {
    if (places[i] >= num_registers && places[i] < R0)
      return "it writes a register beyond the thread's share of the file";
    if (!note_write(word, places[i], uses))
      return "the magic register is unknown";
    for (uint32_t j = 0; j < i; j++)
      if (places[i] != NOWHERE && storage_of(places[i]) == storage_of(places[j]))
        return "it writes one register twice";
  }
  if (word->signal_destination > NOWHERE && word->signal_destination != UNIFA)
    return "a signal writes a magic register other than an accumulator or unifa";
  return NULL;
}

// The two pairs that V3D 4.1 added count as one access.
static uint32_t peripheral_accesses(const struct word *word, const struct uses *uses) {
  bool loads = word->traits & LDTMU;
  bool configures = word->traits & WRTMUC;
  return uses->tmu_writes + uses->vpm + uses->others + (loads && !uses->vpm) +
         (configures && !uses->tmu_writes);
}

const char *qpu_judge_word(struct word *word, uint32_t num_registers) {
  struct uses uses = {0};
  const char *fault = judge_destinations(word, num_registers, &uses);
  for (uint32_t i = 0; i < 2 && !fault; i++) {
    fault = judge_sources(word, &word->alus[i], num_registers);
    if (!fault)
      fault = judge_operation(word, &word->alus[i], &uses);
  }
  if (fault)
    return fault;
  if (peripheral_accesses(word, &uses) > 1)
    return "it makes two accesses to the TMU, the SFU, the VPM, the tile buffer or the barrier";
  uses.uniforms += (word->traits & (LDUNIF | LDUNIFRF | WRTMUC)) != 0;
  if (uses.uniforms)
    word->traits |= READS_STREAM;
  if (uses.uniforms + ((word->traits & (LDUNIFA | LDUNIFARF)) != 0) > 1)
    return "it loads two uniforms";
  return NULL;
}

// ---- Sequences ----

// From `first` to `last` words after one with `cause`, no word may have `effect`.
static const struct rule {
  uint32_t cause;
  uint8_t first, last;
  uint32_t effect;
  const char *fault;
} rules[] = {
    {WRITES_SFU, 1, 2, READS_R4, "r4 is read before the SFU's result is there"},
    {WRITES_SFU, 1, 1, WRITES_R4, "r4 is written while the SFU's result is on its way"},
    {LDVARY, 1, 1, WRITES_R5, "r5 is written just as ldvary's constant term arrives"},
    {WRITES_UNIFA, 0, 3, LDUNIFA | LDUNIFARF, "ldunifa is within 3 words of the write of unifa"},
    {WRITES_UNIFA, 1, 3, BRANCHES, "a branch is within 3 words of the write of unifa"},
    {SETS_SAMPLE_FLAGS, 1, 1, POLLS_LIVE_LANES, "a branch polls the live lanes just after setmsf"},
    {BRANCHES, 1, 3, BRANCHES, "a branch is in a branch's delay slot"},
    {BRANCHES, 1, 3, THRSW, "a thread switch is in a branch's delay slot"},
    {BRANCHES, 1, 3, WRITES_UNIFA, "unifa is written in a branch's delay slot"},
    {BRANCHES, 1, 3, READS_STREAM, "a uniform is loaded in a branch's delay slot"},
    {SWITCHES, 0, 2, WRITES_UNIFA, "the write of unifa overlaps a thread switch"},
    {SWITCHES, 1, 2, BRANCHES, "a branch is in a thread switch's delay slot"},
    {SWITCHES, 1, 2, WRITES_SFU, "the SFU's result would land in another thread"},
    {SWITCHES, 1, 2, LDVARY, "ldvary is in a thread switch's delay slot"},
    {SWITCHES, 2, 2, THRSW, "a thread switch is in a thread switch's delay slot"},
    {ENDS, 1, 1, THRSW, "the last thread switch is signalled again"},
    {ENDS, 0, 2, WRITES_FILE, "the register file is written as the thread ends"},
    {ENDS, 0, 2, READS_PAYLOAD, "rf0 to rf2 may hold the next thread's payload as this one ends"},
    {ENDS, 0, 2, WAITS_FOR_VPM | LDVARY, "vpmwt or ldvary is in the thread's last 3 words"},
    {ENDS, 1, 2, READS_STREAM, "a uniform is loaded in the thread's last 2 words"},
    {ENDS, 2, 2, WAITS_FOR_TMU, "tmuwt is in the thread's last word"},
};

const char *qpu_judge_sequence(const uint32_t traits[HISTORY]) {
  const uint32_t causes =
      WRITES_SFU | LDVARY | WRITES_UNIFA | SETS_SAMPLE_FLAGS | BRANCHES | SWITCHES;
  uint32_t recent = traits[0] | traits[1] | traits[2] | traits[3];
  if (!(recent & causes) || !traits[0])
    return NULL;
  for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
    if (!(recent & rule->cause) || !(traits[0] & rule->effect))
      continue;
    for (uint32_t distance = rule->first; distance <= rule->last; distance++)
      if (traits[distance] & rule->cause)
        return rule->fault;
  }
  return NULL;
}
