// One wave of an Adreno 630, running encoded words. The caller plays the rest of the GPU: it fills
// the registers and the constant file, serves descriptors, varyings and texels through hooks, and
// reads the outputs. docs/a6xx/emulator.md says what is modelled and what is checked.
//
// A register is numbered 4 * n + component, plus SN_A6XX_HALF_REGISTER for a half one. Lanes 4k to
// 4k + 3 are a quad: top left, top right, bottom left, bottom right.
#ifndef BENCH_CHECK_A6XX_WAVE_H
#define BENCH_CHECK_A6XX_WAVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bench/support/error.h"
#include "compiler/a6xx/binary.h"

enum { WAVE_MAX_LANES = 128, WAVE_CONSTANT_WORDS = 2048 };

__extension__ typedef unsigned __int128 lane_mask;

static inline lane_mask lane_bit(uint32_t lane) {
  return (lane_mask)1 << lane;
}
static inline bool has_lane(lane_mask lanes, uint32_t lane) {
  return (lanes >> lane) & 1;
}

static inline lane_mask first_lanes(uint32_t count) {
  return count < WAVE_MAX_LANES ? lane_bit(count) - 1 : ~(lane_mask)0;
}

// WAVE_MAX_LANES if there is none.
static inline uint32_t lowest_lane(lane_mask lanes) {
  if ((uint64_t)lanes)
    return (uint32_t)__builtin_ctzll((uint64_t)lanes);
  return lanes ? 64 + (uint32_t)__builtin_ctzll((uint64_t)(lanes >> 64)) : WAVE_MAX_LANES;
}

#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (lane_mask lane##_left = (lanes); lane##_left; lane##_left &= lane##_left - 1)               \
    for (uint32_t lane = lowest_lane(lane##_left), lane##_once = 1; lane##_once; lane##_once = 0)

// ---- What the hooks are asked ----

// As the hardware numbers them.
enum wave_type { WAVE_F16, WAVE_F32, WAVE_U16, WAVE_U32, WAVE_S16, WAVE_S32, WAVE_U8, WAVE_S8 };

enum wave_texture_op {
  WAVE_ISAM,
  WAVE_ISAML,
  WAVE_ISAMM,
  WAVE_SAM,
  WAVE_SAMB,
  WAVE_SAML,
  WAVE_SAMGQ,
  WAVE_GETLOD,
  WAVE_GETSIZE = 10,
  WAVE_GETBUF,
  WAVE_GETPOS,
  WAVE_GETINFO,
  WAVE_GATHER4R = 16,
  WAVE_GATHER4G,
  WAVE_GATHER4B,
  WAVE_GATHER4A,
  WAVE_SAMGP0, // samgq, for one lane of each quad
  WAVE_SAMGP1,
  WAVE_SAMGP2,
  WAVE_SAMGP3,
  WAVE_RGETPOS = 26,
  WAVE_RGETINFO,
};

enum wave_atomic {
  WAVE_ATOMIC_ADD,
  WAVE_ATOMIC_SUB,
  WAVE_ATOMIC_XCHG,
  WAVE_ATOMIC_INC,
  WAVE_ATOMIC_DEC,
  WAVE_ATOMIC_CMPXCHG,
  WAVE_ATOMIC_MIN,
  WAVE_ATOMIC_MAX,
  WAVE_ATOMIC_AND,
  WAVE_ATOMIC_OR,
  WAVE_ATOMIC_XOR,
};

// The `base` of a descriptor that is not bindless.
enum { WAVE_NOT_BINDLESS = 8 };

struct wave_descriptor {
  uint32_t base;
  uint32_t slot;
};

// A category 5 instruction, for all the lanes that share its descriptors. Derivatives and quad
// shuffles never come here. The hook reads the vectors at `src1` and `src2` with wave_source.
struct wave_texture {
  enum wave_texture_op op;
  enum wave_type type;
  bool is_3d, is_array, is_shadow, has_offset, is_projected;
  uint32_t src1, src2; // registers
  uint32_t mask;       // the components that are wanted
  struct wave_descriptor texture, sampler;
  lane_mask lanes;  // those that want a result
  lane_mask active; // all that run the instruction
  // 32 bits whatever the type: the wave narrows. Component c goes to the destination plus c.
  uint32_t result[4][WAVE_MAX_LANES];
};

enum wave_image_op { WAVE_IMAGE_LOAD, WAVE_IMAGE_STORE, WAVE_IMAGE_ATOMIC, WAVE_IMAGE_SIZE };

// One lane of a typed ldib, stib or atomic.b, or of resinfo (which also serves storage buffers).
struct wave_image {
  enum wave_image_op op;
  enum wave_atomic atomic;
  enum wave_type type;
  struct wave_descriptor descriptor;
  uint32_t lane;
  uint32_t num_coordinates, num_components;
  uint32_t coordinates[4];
  // 32 bits whatever the type. A store's texel, or an atomic's operand and then what it compares
  // with. The hook leaves here a load's texel, an atomic's old value, or the three sizes.
  uint32_t data[4];
};

struct wave_bytes {
  uint8_t *data;
  size_t size;
};

enum wave_buffer_use { WAVE_UNIFORM_READ, WAVE_STORAGE_READ, WAVE_STORAGE_WRITE };

struct wave;

// A hook that returns false has filled the error, and the wave fails there. One that is null fails
// the wave that needs it.
struct wave_hooks {
  void *user;
  // A buffer's range. Loads past its end give zero and stores there are dropped.
  bool (*buffer)(void *user, struct wave_descriptor descriptor, enum wave_buffer_use use,
                 struct wave_bytes *bytes, struct error *error);
  // The memory at a device address, or null if no buffer holds all `size` bytes.
  uint8_t *(*global)(void *user, uint64_t address, uint32_t size, bool writes);
  // bary.f gives the lane's two barycentrics; ldlv and flat.b give null.
  bool (*varying)(void *user, uint32_t lane, uint32_t slot, const float *ij, uint32_t *value,
                  struct error *error);
  bool (*texture)(void *user, struct wave *wave, struct wave_texture *texture, struct error *error);
  bool (*image)(void *user, struct wave_image *image, struct error *error);
};

// For the texture hook: a source register in every lane, a half one in the low 16 bits. The read is
// checked as any other, and a result is undefined in the lanes where a source is. The values last
// until the hook returns.
const uint32_t *wave_source(struct wave *wave, uint32_t reg);

// What an atomic leaves in memory.
uint32_t wave_atomic_result(enum wave_atomic atomic, enum wave_type type, uint32_t old,
                            uint32_t operand, uint32_t compared);

// ---- Running ----

// A program, decoded once for all its waves.
struct wave_code;

// `program` gives the stage, the wave's size, the footprint and the sizes of the constant file and
// of scratch memory; its sections are not read. Null, with the position and the cause, if a word is
// unknown or names a register outside the footprint.
struct wave_code *wave_decode(const struct sn_a6xx_program *program, const uint64_t *words,
                              uint32_t num_words, struct error *error);
void wave_code_free(struct wave_code *code);

// What the waves of one draw or dispatch share. Start it zeroed.
struct wave_draw {
  struct wave_hooks hooks;
  uint32_t constants[WAVE_CONSTANT_WORDS];
  bool ran_preamble;   // by the first wave to reach shps
  uint64_t steps_left; // instructions, over all waves
};

struct wave_launch {
  struct wave_draw *draw;
  lane_mask lanes;          // helpers included
  lane_mask helpers;        // they compute, and write no memory
  struct wave_bytes shared; // the workgroup's
  struct wave_bytes local;  // what ldlw and stlw pass between stages
};

enum wave_status {
  WAVE_ENDED,
  WAVE_AT_BARRIER, // run it again when the workgroup's other waves are at theirs, or have ended
  WAVE_FAILED,
  WAVE_UNDEFINED, // a register that was never written decided a branch or an address
  WAVE_OUT_OF_STEPS,
};

// A wave serves any number of launches.
struct wave *wave_create(const struct wave_code *code);
void wave_free(struct wave *wave);

// Goes back to the first instruction, with no register written.
void wave_start(struct wave *wave, const struct wave_launch *launch);

// Before the first run. False if the register lies outside the footprint. A shared register has
// one value, whatever the lane.
bool wave_set(struct wave *wave, uint32_t reg, uint32_t lane, uint32_t value);

// Says that a register that was set is a prefetch's result, which needs (sy).
void wave_set_prefetched(struct wave *wave, uint32_t reg);

// Any status but the first two comes with an error that names the instruction and the cause.
enum wave_status wave_run(struct wave *wave, struct error *error);

// After the end: false, with the cause, if the register is outside the footprint or its value had
// not been waited for.
bool wave_check_output(const struct wave *wave, uint32_t reg, struct error *error);
uint32_t wave_get(const struct wave *wave, uint32_t reg, uint32_t lane);
lane_mask wave_undefined(const struct wave *wave, uint32_t reg); // where it holds no known value
lane_mask wave_killed(const struct wave *wave);

#endif
