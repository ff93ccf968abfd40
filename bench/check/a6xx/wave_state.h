// The state of a running wave, and the steps that change it.
//
// Every instruction takes effect at once. What the hardware would still be doing is kept beside the
// values, for each 16-bit cell of the register file, and an access that would race with it fails.
#ifndef BENCH_CHECK_A6XX_WAVE_STATE_H
#define BENCH_CHECK_A6XX_WAVE_STATE_H

#include "bench/check/a6xx/wave_code.h"

// What fills registers and scratch memory at the start, so that using them changes a result.
enum { GARBAGE_BYTE = 0xdb };

enum { ALU_DELAY = 3, LONG_DELAY = 6 };

// How a result arrives: after a fixed delay, or when a flag has waited for it.
enum arrival { AFTER_DELAY, AFTER_SS, AFTER_SY };

// Accesses still under way. They count only while `epoch` is the wave's count of that flag.
struct pending {
  lane_mask lanes;
  uint64_t epoch;
  uint32_t position; // of the latest
};

struct register_cell {
  lane_mask undefined;
  struct pending ss_write, sy_write, late_read;
  // An ALU result, in the lanes where it was written n slots ago, the writer's own included.
  lane_mask aged[LONG_DELAY + 1];
  lane_mask written_as_half;
  uint32_t writer;
  bool is_delayed; // it is in the wave's list
};

// One source or result, in every lane.
struct lanes {
  lane_mask undefined;
  uint32_t of[WAVE_MAX_LANES];
};

struct parked_lanes {
  lane_mask lanes;
  uint32_t position;
};

enum { NO_POSITION = -1, MAX_TEXTURE_SOURCES = 32 };

struct wave {
  const struct wave_code *code;
  struct wave_launch launch;
  uint32_t position;
  lane_mask active, killed;
  enum wave_status status;
  bool stopped;
  struct error *error;

  uint64_t ss_epoch, sy_epoch;
  uint64_t fence_ss_epoch, fence_sy_epoch; // at the last bar or fence of this block
  uint64_t varying_ss_epoch;               // at the last ldlv
  bool released_varyings, in_preamble;
  uint64_t constants_ss_epoch, constants_sy_epoch; // at the last stc and ldc.k
  uint8_t constant_arrivals[WAVE_CONSTANT_WORDS];  // within the preamble

  uint32_t num_parked;
  struct parked_lanes parked[WAVE_MAX_LANES]; // by falling position

  // What the texture hook has read.
  lane_mask texture_undefined;
  uint32_t num_texture_sources;
  struct lanes texture_sources[MAX_TEXTURE_SOURCES];

  uint8_t *scratch;
  bool *scratch_defined; // by byte
  uint32_t num_delayed;
  uint16_t delayed[2 * REGISTER_COUNT]; // the cells whose `aged` may hold lanes
  struct register_cell cells[2 * REGISTER_COUNT];
  uint32_t registers[REGISTER_COUNT][WAVE_MAX_LANES];
};

// The lanes whose work counts: neither helpers nor killed.
static inline lane_mask live_lanes(const struct wave *wave) {
  return wave->active & ~wave->launch.helpers & ~wave->killed;
}

// Stops the wave at the current instruction. The first cause stands, and the step may run on.
void wave_stop(struct wave *wave, enum wave_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

// ---- wave_registers.c ----

void wave_reset_registers(struct wave *wave);

// Slots and flags count only for the active lanes. Parked ones cannot rely on them: with other
// inputs, the wave would skip this side of the branch.
void wave_pass_slots(struct wave *wave, uint32_t count);
void wave_pass_flags(struct wave *wave, bool ss, bool sy);

// Reads a register for the active lanes, and gives it in all. `delay` is the slots that must have
// passed since an ALU instruction wrote it. Categories 4 to 6 go on reading until the next (ss).
void wave_read(struct wave *wave, uint32_t reg, uint32_t delay, struct lanes *value);

// The same for any operand, `step` places on, without its modifiers. A half constant is narrowed
// from 32 bits, as a float or as an integer.
void wave_read_operand(struct wave *wave, struct operand operand, uint32_t step, uint32_t delay,
                       bool is_float, struct lanes *value);

// Fails if an earlier access to the register is under way. An instruction that reads late asks
// this before it reads, since it does not race with itself.
void wave_check_write(struct wave *wave, uint32_t reg);
void wave_write(struct wave *wave, uint32_t reg, enum arrival arrival, const struct lanes *value);

// Checks and writes a destination that a0.x indexes.
void wave_write_indexed(struct wave *wave, struct operand operand, uint32_t step,
                        const struct lanes *value);

// Fails if a live lane's value is undefined. `use` is what it decides, as in "an address".
void wave_require_defined(struct wave *wave, const struct lanes *value, const char *use);

// Fails if the live lanes disagree on a descriptor that the instruction calls uniform.
void wave_require_uniform(struct wave *wave, const struct lanes *value);

// ---- One step of each kind ----

void wave_run_alu(struct wave *wave, const struct instruction *instr);
void wave_run_texture(struct wave *wave, const struct instruction *instr);
void wave_run_memory(struct wave *wave, const struct instruction *instr);

// For bary.f, flat.b and ldlv: `ij` is null or two values.
void wave_read_varying(struct wave *wave, uint32_t slot, const struct lanes *ij,
                       struct lanes *value);

#endif
