// Runs a thread, a word at a time: both ALUs read, then they and the signal write, then what
// earlier words set going takes effect (ldvary's r5, a branch, a thread switch).
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/check/v3d/qpu_state.h"
#include "bench/support/memory.h"

void qpu_stop(struct qpu *qpu, enum qpu_status status, const char *format, ...) {
  char cause[sizeof qpu->error->text];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  const struct qpu_code *code = qpu->code;
  qpu_name_word(qpu->error, qpu->index,
                qpu->index < code->num_words ? code->words[qpu->index].bits : 0, cause);
  qpu->status = status;
}

// ---- Garbage ----

// Half of it is what a mask, a bound or a float is most likely to be confused by.
static void make_garbage(struct qpu *qpu) {
  static const uint32_t awkward[] = {0,          1,          UINT32_MAX, 0x7fffffff,
                                     0x80000000, 0x7f800000, 0x7fc00000, 0};
  uint32_t state = 1;
  for (uint32_t i = 0; i < COUNT_OF(qpu->garbage); i++) {
    state = state * 1664525 + 1013904223;
    qpu->garbage[i] = flag(state, 20) ? awkward[state >> 29] : state;
  }
}

void qpu_spoil(struct qpu *qpu, struct qpu_vector *vector, qpu_lanes lanes) {
  const uint32_t *garbage = &qpu->garbage[qpu->next_garbage];
  qpu->next_garbage = (qpu->next_garbage + 37) % GARBAGE_WORDS;
  if (lanes == QPU_ALL_LANES) {
    memcpy(vector->lane, garbage, sizeof vector->lane);
    vector->undefined = lanes;
    return;
  }
  QPU_EACH_LANE (lane, lanes)
    vector->lane[lane] = garbage[lane];
  vector->undefined |= lanes;
}

static void spoil_accumulators(struct qpu *qpu) {
  for (uint32_t place = R0; place <= R5; place++)
    qpu_spoil(qpu, &qpu->registers[place], QPU_ALL_LANES);
}

// ---- Flags ----

static const struct truth everywhere = {.holds = QPU_ALL_LANES};

static struct truth negated(struct truth truth) {
  return (struct truth){truth.holds ^ QPU_ALL_LANES, truth.undefined};
}

static struct truth truth_of(const struct qpu *qpu, enum condition condition) {
  if (condition == ALWAYS)
    return everywhere;
  struct truth truth = condition == IF_A || condition == IF_NOT_A ? qpu->a : qpu->b;
  return condition >= IF_NOT_A ? negated(truth) : truth;
}

static void update_flags(struct qpu *qpu, enum flag_update update, struct truth test) {
  if (update == PUSH) {
    qpu->b = qpu->a;
    qpu->a = test;
    return;
  }
  struct truth old = truth_of(qpu, update >= NOT_A_AND_TEST ? IF_NOT_A : IF_A);
  if (update == A_AND_NOT_TEST || update == NOT_A_AND_NOT_TEST)
    test = negated(test);
  // A side that is known to be false settles it.
  qpu_lanes may_hold = (old.holds | old.undefined) & (test.holds | test.undefined);
  qpu->a = (struct truth){old.holds & test.holds, (old.undefined | test.undefined) & may_hold};
}

// ---- Writing ----

static void write_register(struct qpu *qpu, uint32_t place, const struct qpu_vector *value,
                           struct truth enabled) {
  struct qpu_vector *old = &qpu->registers[place];
  if (place >= R0)
    qpu->lost &= ~(1U << (place - R0));
  if (enabled.holds == QPU_ALL_LANES && !enabled.undefined) {
    *old = *value;
    return;
  }
  qpu_lanes undefined = (value->undefined & enabled.holds) | (old->undefined & ~enabled.holds);
  QPU_EACH_LANE (lane, enabled.undefined)
    if (old->lane[lane] != value->lane[lane] || has_lane(old->undefined | value->undefined, lane))
      undefined |= 1U << lane;
  QPU_EACH_LANE (lane, enabled.holds)
    old->lane[lane] = value->lane[lane];
  old->undefined = undefined;
}

// r5 has room for one value. r5rep takes the first lane's; of r5 itself that is not known.
static void write_r5(struct qpu *qpu, uint32_t place, const struct qpu_vector *value) {
  bool is_known = !(value->undefined & (place == R5REP ? 1 : QPU_ALL_LANES));
  EVERY_LANE (lane)
    is_known &= place == R5REP || value->lane[lane] == value->lane[0];
  struct qpu_vector common;
  splat(&common, value->lane[0]);
  common.undefined = is_known ? 0 : QPU_ALL_LANES;
  write_register(qpu, R5, &common, everywhere);
}

static bool arrive_at_barrier(struct qpu *qpu) {
  if (qpu->at.is_at_barrier)
    return FAULT(qpu, "no thread switch lies between two barriers");
  qpu->at.is_at_barrier = true;
  return qpu_tmu_check_idle(qpu, "a barrier");
}

static bool write_place(struct qpu *qpu, uint32_t place, const struct qpu_vector *value,
                        struct truth enabled) {
  if (place < R5) {
    write_register(qpu, place, value, enabled);
    return true;
  }
  switch (place) {
  case NOWHERE:
    return true;
  case R5:
  case R5REP:
    write_r5(qpu, place, value);
    return true;
  case TLB:
  case TLBU:
    return qpu_write_tile(qpu, place, value, enabled);
  case UNIFA:
    return qpu_write_unifa(qpu, value);
  case SYNCB:
    return arrive_at_barrier(qpu);
  default:
    break;
  }
  if (place < SFU_RECIP || place > SFU_SIN)
    return qpu_tmu_write(qpu, place, value, enabled);
  // The rules see to it that nothing looks at r4 too soon.
  struct qpu_vector result;
  qpu_special_function(OP_RECIP + (place - SFU_RECIP), value, &result);
  write_register(qpu, R4, &result, everywhere);
  return true;
}

// A lane counts as defined if either half is, since the program may use that one alone.
static void pack(const struct qpu *qpu, const struct alu *alu, struct qpu_vector *result) {
  const struct qpu_vector *old = &qpu->registers[alu->destination];
  uint32_t shift = alu->packing == PACK_HIGH ? 16 : 0;
  EVERY_LANE (lane)
    result->lane[lane] =
        qpu_half_of(result->lane[lane]) << shift | (old->lane[lane] & 0xffff0000 >> shift);
  result->undefined &= old->undefined;
}

// ---- One word ----

bool qpu_next_uniform(struct qpu *qpu, uint32_t *value) {
  const struct qpu_draw *draw = qpu->launch.draw;
  if (qpu->at.next_uniform >= draw->num_uniforms)
    return FAULT(qpu, "it reads uniform %d of a stream of %u", (int)qpu->at.next_uniform,
                 draw->num_uniforms);
  *value = draw->uniforms[qpu->at.next_uniform++];
  return true;
}

struct alu_outcome {
  struct qpu_vector result;
  struct truth enabled, test;
};

static bool start_alu(struct qpu *qpu, const struct alu *alu, struct alu_outcome *outcome) {
  outcome->enabled = truth_of(qpu, alu->condition);
  if (alu->op >= OP_STVPMV)
    return qpu_store_vpm(qpu, alu, outcome->enabled);
  if (!qpu_compute(qpu, alu, &outcome->result, &outcome->test))
    return false;
  if (alu->packing && alu->destination != NOWHERE)
    pack(qpu, alu, &outcome->result);
  return true;
}

static bool finish_alu(struct qpu *qpu, const struct alu *alu, struct alu_outcome *outcome) {
  if (alu->op == OP_SETMSF) {
    if (!qpu_set_sample_flags(qpu, &outcome->result, outcome->enabled))
      return false;
    qpu_spoil(qpu, &outcome->result, QPU_ALL_LANES);
  }
  if (alu->test)
    update_flags(qpu, alu->update, outcome->test);
  return write_place(qpu, alu->destination, &outcome->result, outcome->enabled);
}

static bool run_alus(struct qpu *qpu, const struct word *word) {
  uint32_t lost = word->accumulators_read & qpu->lost;
  if (lost)
    return FAULT(qpu, "r%d was lost in a thread switch", __builtin_ctz(lost));
  const struct alu *add = &word->alus[0];
  const struct alu *mul = &word->alus[1];
  struct alu_outcome sum;
  struct alu_outcome product;
  // The mul ALU finishes first, so that it does not see the sample flags that the other sets.
  return (add->op == OP_NOP || start_alu(qpu, add, &sum)) &&
         (mul->op == OP_NOP || (start_alu(qpu, mul, &product) && finish_alu(qpu, mul, &product))) &&
         (add->op == OP_NOP || finish_alu(qpu, add, &sum));
}

static bool run_loads(struct qpu *qpu, const struct word *word) {
  struct qpu_vector value;
  uint32_t traits = word->traits;
  if (traits & (LDUNIF | LDUNIFRF)) {
    uint32_t uniform;
    if (!qpu_next_uniform(qpu, &uniform))
      return false;
    splat(&value, uniform);
  } else if (traits & (LDUNIFA | LDUNIFARF) && !qpu_load_unifa(qpu, &value)) {
    return false;
  }
  if (traits & (LDUNIF | LDUNIFA))
    write_register(qpu, R5, &value, everywhere);
  if (traits & LDTMU && !qpu_tmu_load(qpu, &value))
    return false;
  if (traits & LDVARY && !qpu_load_varying(qpu, &value))
    return false;
  return !(traits & HAS_SIGNAL_DESTINATION) ||
         write_place(qpu, word->signal_destination, &value, everywhere);
}

// Every condition asks whether some lane that counts is of one kind.
static bool is_taken(struct qpu *qpu, const struct word *word, bool *taken) {
  enum branch_condition condition = word->branch_condition;
  bool seeks_a = condition == IF_A0 || condition == ANY_A || condition == ALL_NOT_A;
  struct truth sought = truth_of(qpu, seeks_a ? IF_A : IF_NOT_A);
  qpu_lanes polled = word->polled_lanes == POLL_ALL          ? QPU_ALL_LANES
                     : word->polled_lanes == POLL_LIVE_LANES ? qpu->live
                                                             : whole_quads(qpu->live);
  if (condition < ALL_A)
    polled = 1;
  // The first lane speaks for the others, live or not.
  qpu_lanes doubtful = sought.undefined & polled & (condition < ALL_A ? qpu->live != 0 : qpu->live);
  if (doubtful && !(sought.holds & ~sought.undefined & polled))
    return UNDEFINED(qpu, "the branch's condition", doubtful);
  *taken = ((sought.holds & polled) != 0) != (condition == ALL_A || condition == ALL_NOT_A);
  return true;
}

static bool run_branch(struct qpu *qpu, const struct word *word) {
  bool taken = true;
  uint32_t bytes = 0;
  if (word->branch_condition != TAKEN && !is_taken(qpu, word, &taken))
    return false;
  if (word->traits & READS_STREAM && !qpu_next_uniform(qpu, &bytes))
    return false;
  if (bytes % 4)
    return FAULT(qpu, "the stream branches by %d bytes", (int)bytes);
  qpu->at.branch_target = taken ? word->target : qpu->index + 1 + BRANCH_DELAY_SLOTS;
  if (taken)
    qpu->at.next_uniform += (uint32_t)((int32_t)bytes / 4);
  return true;
}

// False also if the thread must wait. From V3D 4.2 on, the flags survive.
static bool switch_threads(struct qpu *qpu) {
  if (!qpu_tmu_check_whole(qpu, "a thread switch"))
    return false;
  spoil_accumulators(qpu);
  qpu->lost = LOST_EVERYTHING;
  qpu->at.is_past_last_switch = qpu->at.is_last_switch;
  if (!qpu->at.is_at_barrier)
    return true;
  qpu->at.is_at_barrier = false;
  if (qpu_tmu_check_idle(qpu, "a barrier"))
    qpu->status = QPU_AT_BARRIER;
  return false;
}

static bool end_thread(struct qpu *qpu) {
  if (qpu->at.is_at_barrier)
    return FAULT(qpu, "no thread switch lies between a barrier and the thread's end");
  if (qpu->at.is_writing_vpm)
    return FAULT(qpu, "no vpmwt lies between a write to the VPM and the thread's end");
  if (qpu_tmu_check_idle(qpu, "the thread's end"))
    qpu->status = QPU_ENDED;
  return false;
}

// Two thrsw in a row mark the last switch, and the next one after that ends the thread.
static bool admit(struct qpu *qpu, const struct word *word) {
  uint32_t *history = qpu->at.history;
  for (uint32_t i = HISTORY - 1; i > 0; i--)
    history[i] = history[i - 1];
  history[0] = word->traits;
  if (word->traits & THRSW) {
    if (history[1] & SWITCHES)
      qpu->at.is_last_switch = true;
    else
      history[0] |= SWITCHES | (qpu->at.is_past_last_switch ? ENDS : 0);
  }
  const char *fault = qpu_judge_sequence(history);
  return !fault || FAULT(qpu, "%s", fault);
}

// False when the run stops, for whatever reason.
static bool step(struct qpu *qpu, const struct word *word) {
  const uint32_t *history = qpu->at.history;
  uint32_t config;
  if (!admit(qpu, word))
    return false;
  // A configuration belongs to the request that the same word completes.
  if (word->traits & WRTMUC && !(qpu_next_uniform(qpu, &config) && qpu_tmu_configure(qpu, config)))
    return false;
  if (!(word->traits & BRANCHES ? run_branch(qpu, word) : run_alus(qpu, word)))
    return false;
  if (history[1] & LDVARY)
    write_register(qpu, R5, &qpu->constant_term, everywhere);
  if (word->traits & (LDUNIF | LDUNIFA | HAS_SIGNAL_DESTINATION) && !run_loads(qpu, word))
    return false;
  if (history[BRANCH_DELAY_SLOTS] & BRANCHES)
    qpu->at.next_word = qpu->at.branch_target;
  if (history[SWITCH_DELAY_SLOTS] & SWITCHES)
    return history[SWITCH_DELAY_SLOTS] & ENDS ? end_thread(qpu) : switch_threads(qpu);
  return true;
}

// ---- The interface ----

enum qpu_status qpu_run(struct qpu *qpu, struct error *error) {
  struct qpu_draw *draw = qpu->launch.draw;
  qpu->error = error;
  for (;;) {
    qpu->index = qpu->at.next_word++;
    if (qpu->index >= qpu->code->num_words) {
      qpu_stop(qpu, QPU_FAILED, "the thread runs off the program%s",
               qpu->at.is_past_last_switch ? "" : " without a last thread switch");
      return qpu->status;
    }
    if (!draw->steps_left) {
      qpu_stop(qpu, QPU_OUT_OF_STEPS, "the step limit is reached");
      return qpu->status;
    }
    draw->steps_left--;
    if (!step(qpu, &qpu->code->words[qpu->index]))
      return qpu->status;
  }
}

// 0 to 15, -16 to -1, and the floats from 2^-8 to 2^7.
static uint32_t small_immediate(uint32_t index) {
  return index < 32 ? (uint32_t)sign_extend(index, 5) : (127 - 8 + index - 32) << 23;
}

struct qpu *qpu_create(const struct qpu_code *code) {
  struct qpu *qpu = allocate(1, sizeof *qpu);
  qpu->code = code;
  make_garbage(qpu);
  for (uint32_t place = FIRST_IMMEDIATE; place < SOURCE_COUNT; place++)
    splat(&qpu->registers[place], small_immediate(place - FIRST_IMMEDIATE));
  return qpu;
}

void qpu_free(struct qpu *qpu) {
  free(qpu);
}

void qpu_start(struct qpu *qpu, const struct qpu_launch *launch) {
  qpu->launch = *launch;
  qpu->at = (struct progress){.is_past_last_switch = qpu->code->is_single_segment};
  for (uint32_t place = 0; place < R0; place++)
    qpu_spoil(qpu, &qpu->registers[place], QPU_ALL_LANES);
  spoil_accumulators(qpu);
  qpu->a = qpu->b = (struct truth){qpu->garbage[qpu->next_garbage] >> 16, QPU_ALL_LANES};
  qpu->lost = LOST_RTOP;
  qpu->live = 0;
  EVERY_LANE (lane) {
    qpu->sample_flags[lane] = launch->sample_flags[lane];
    qpu->live |= (qpu_lanes)(launch->sample_flags[lane] != 0) << lane;
  }
  qpu_tmu_reset(&qpu->tmu);
}

void qpu_set(struct qpu *qpu, uint32_t reg, const uint32_t values[QPU_LANES]) {
  QPU_EACH_LANE (lane, qpu->launch.lanes)
    qpu->registers[reg].lane[lane] = values[lane];
  qpu->registers[reg].undefined &= ~qpu->launch.lanes;
}

qpu_lanes qpu_live_lanes(const struct qpu *qpu) {
  return qpu->live;
}
