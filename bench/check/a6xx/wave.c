// A wave's life, and its flow of control.
//
// Where lanes disagree, those bound for the lowest position go on and the others are parked. The
// wave never passes parked lanes: a jump beyond them parks the jumpers instead. Parked lanes wake
// only at an instruction with (jp), so parking them at any other fails.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/check/a6xx/wave_state.h"
#include "bench/support/memory.h"

static size_t scratch_size(const struct wave_code *code) {
  return (size_t)code->program.scratch_bytes * code->program.wave_size;
}

struct wave *wave_create(const struct wave_code *code) {
  struct wave *wave = allocate(1, sizeof *wave);
  wave->code = code;
  wave->scratch = allocate(scratch_size(code) + 1, 1);
  wave->scratch_defined = allocate(scratch_size(code) + 1, sizeof(bool));
  return wave;
}

void wave_free(struct wave *wave) {
  if (!wave)
    return;
  free(wave->scratch);
  free(wave->scratch_defined);
  free(wave);
}

void wave_start(struct wave *wave, const struct wave_launch *launch) {
  wave->launch = *launch;
  wave->launch.lanes &= first_lanes(wave->code->program.wave_size);
  wave->active = wave->launch.lanes;
  wave->killed = 0;
  wave->position = 0;
  wave->num_parked = 0;
  wave->released_varyings = false;
  wave->in_preamble = false;
  // Whatever the last launch left under way lapses.
  wave->ss_epoch++;
  wave->sy_epoch++;
  wave_reset_registers(wave);
  memset(wave->scratch, GARBAGE_BYTE, scratch_size(wave->code));
  memset(wave->scratch_defined, 0, scratch_size(wave->code) * sizeof(bool));
}

lane_mask wave_killed(const struct wave *wave) {
  return wave->killed;
}

static void halt(struct wave *wave, enum wave_status status) {
  if (!wave->stopped)
    wave->status = status;
  wave->stopped = true;
}

void wave_stop(struct wave *wave, enum wave_status status, const char *format, ...) {
  if (wave->stopped)
    return;
  struct error cause;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause.text, sizeof cause.text, format, arguments);
  va_end(arguments);
  error_format(wave->error, "instruction %u (%016" PRIx64 "): %s", wave->position,
               wave->code->instructions[wave->position].word, cause.text);
  halt(wave, status);
}

// ---- Divergence ----

static void park(struct wave *wave, lane_mask lanes, uint32_t position) {
  if (position >= wave->code->count || !wave->code->instructions[position].jp) {
    wave_stop(wave, WAVE_FAILED, "missing (jp): lanes would wait at instruction %u for ever",
              position);
    return;
  }
  uint32_t place = wave->num_parked;
  while (place && wave->parked[place - 1].position < position)
    place--;
  if (place && wave->parked[place - 1].position == position) {
    wave->parked[place - 1].lanes |= lanes;
    return;
  }
  memmove(&wave->parked[place + 1], &wave->parked[place],
          (wave->num_parked++ - place) * sizeof wave->parked[0]);
  wave->parked[place] = (struct parked_lanes){lanes, position};
}

// The driver allots entries in pairs, with at least one to spare, and Turnip's reductions need it.
static uint32_t stack_entries(const struct wave *wave) {
  uint32_t declared = wave->code->program.branch_stack;
  return declared ? (declared | 1) + 1 : 0;
}

// Takes the active lanes to `position`, unless others are parked before it.
static void go_to(struct wave *wave, uint32_t position) {
  if (wave->num_parked && wave->parked[wave->num_parked - 1].position <= position) {
    park(wave, wave->active, position);
    struct parked_lanes next = wave->parked[--wave->num_parked];
    wave->active = next.lanes;
    position = next.position;
  }
  if (wave->num_parked > stack_entries(wave)) {
    wave_stop(wave, WAVE_FAILED, "lanes wait at %u places, and the branch stack holds %u",
              wave->num_parked, stack_entries(wave));
  }
  if (position >= wave->code->count)
    wave_stop(wave, WAVE_FAILED, "the program has no end");
  if (!wave->stopped)
    wave->position = position;
}

static void branch(struct wave *wave, lane_mask taken, uint32_t target) {
  uint32_t next = wave->position + 1;
  lane_mask others = wave->active & ~taken;
  if (!taken || !others) {
    go_to(wave, taken ? target : next);
    return;
  }
  bool backward = target < next;
  park(wave, backward ? others : taken, backward ? next : target);
  wave->active = backward ? taken : others;
  go_to(wave, backward ? target : next);
}

static lane_mask read_predicate(struct wave *wave, struct operand source, const char *use) {
  struct lanes value;
  wave_read(wave, register_of(source, 0), LONG_DELAY, &value);
  wave_require_defined(wave, &value, use);
  lane_mask lanes = 0;
  FOR_EACH_LANE (lane, wave->active) {
    if ((value.of[lane] != 0) != source.negate)
      lanes |= lane_bit(lane);
  }
  return lanes;
}

static lane_mask taken_lanes(struct wave *wave, const struct instruction *instr) {
  lane_mask holds[2] = {0};
  for (uint32_t i = 0; i < instr->num_sources; i++) {
    holds[i] = read_predicate(wave, instr->src[i], "a branch");
  }
  switch (instr->action) {
  case DO_BRANCH:
  case DO_BRANCH_IF_EITHER:
    return holds[0] | holds[1];
  case DO_BRANCH_IF_BOTH:
    return holds[0] & holds[1];
  case DO_BRANCH_IF_ANY:
    return holds[0] ? wave->active : 0;
  case DO_BRANCH_IF_ALL:
    return holds[0] == wave->active ? wave->active : 0;
  case DO_ELECT:
    return wave->active & (wave->active - 1); // all but the lowest leave
  case DO_START_PREAMBLE:
    return wave->launch.draw->ran_preamble ? wave->active : 0;
  default:
    return wave->active;
  }
}

// ---- Steps ----

static void forget_fence(struct wave *wave) {
  wave->fence_ss_epoch = 0;
  wave->fence_sy_epoch = 0;
}

static void run_branch(struct wave *wave, const struct instruction *instr) {
  lane_mask taken = taken_lanes(wave, instr);
  if (instr->action == DO_START_PREAMBLE && !taken) {
    wave->launch.draw->ran_preamble = true;
    wave->in_preamble = true;
    memset(wave->constant_arrivals, AFTER_DELAY, sizeof wave->constant_arrivals);
  }
  // Mesa never counts on a jump or a branch on p0 to fill a slot.
  wave_pass_slots(wave, instr->action == DO_ELECT || instr->action == DO_START_PREAMBLE);
  forget_fence(wave);
  branch(wave, taken, instr->target);
}

static void end_preamble(struct wave *wave) {
  bool needs_ss = wave->constants_ss_epoch == wave->ss_epoch;
  if (needs_ss || wave->constants_sy_epoch == wave->sy_epoch) {
    wave_stop(wave, WAVE_FAILED, "missing (%s): the preamble ends before its constants are written",
              needs_ss ? "ss" : "sy");
  }
  wave->in_preamble = false;
}

static void run_flow(struct wave *wave, const struct instruction *instr) {
  switch (instr->action) {
  case DO_NOTHING:
  case DO_CHAIN_MASK:
    wave_pass_slots(wave, 1 + instr->repeats);
    go_to(wave, wave->position + 1);
    break;
  case DO_KILL:
    wave->killed |= read_predicate(wave, instr->src[0], "a kill");
    wave_pass_slots(wave, 1);
    go_to(wave, wave->position + 1);
    break;
  case DO_END_PREAMBLE:
    end_preamble(wave);
    wave_pass_slots(wave, 1);
    go_to(wave, wave->position + 1);
    break;
  case DO_END:
  case DO_CHAIN:
    if (wave->num_parked) {
      wave_stop(wave, WAVE_FAILED, "the wave ends while lanes wait at instruction %u",
                wave->parked[wave->num_parked - 1].position);
    }
    halt(wave, WAVE_ENDED);
    break;
  default:
    run_branch(wave, instr);
  }
}

// A barrier orders nothing until both flags have waited for it.
static void require_fenced(struct wave *wave) {
  bool needs_ss = wave->fence_ss_epoch == wave->ss_epoch;
  if (!needs_ss && wave->fence_sy_epoch != wave->sy_epoch)
    return;
  wave_stop(wave, WAVE_FAILED, "missing (%s) between a barrier and this access",
            needs_ss ? "ss" : "sy");
}

static void step(struct wave *wave, const struct instruction *instr) {
  wave_pass_flags(wave, instr->ss, instr->sy);
  if (instr->jp)
    forget_fence(wave);
  switch (instr->category) {
  case 0:
    run_flow(wave, instr);
    return;
  case 5:
    if (instr->action == DO_TEXTURE)
      require_fenced(wave);
    if (instr->action != DO_NOTHING)
      wave_run_texture(wave, instr);
    break;
  case 6:
    require_fenced(wave);
    wave_run_memory(wave, instr);
    break;
  case 7:
    wave->fence_ss_epoch = wave->ss_epoch;
    wave->fence_sy_epoch = wave->sy_epoch;
    break;
  default:
    wave_run_alu(wave, instr);
  }
  go_to(wave, wave->position + 1);
  if (instr->action == DO_BARRIER)
    halt(wave, WAVE_AT_BARRIER);
}

enum wave_status wave_run(struct wave *wave, struct error *error) {
  if (!wave->code->count) {
    error_format(error, "the program is empty");
    return WAVE_FAILED;
  }
  uint64_t *steps_left = &wave->launch.draw->steps_left;
  wave->error = error;
  wave->status = WAVE_ENDED;
  wave->stopped = !wave->active;
  while (!wave->stopped) {
    if (*steps_left == 0) {
      wave_stop(wave, WAVE_OUT_OF_STEPS, "the step limit is reached");
      break;
    }
    --*steps_left;
    step(wave, &wave->code->instructions[wave->position]);
  }
  return wave->status;
}
