// One thread of a V3D 4.2 QPU, running encoded words in 16 lanes. The caller plays the rest of the
// GPU: it gives the payload and the uniform stream, and serves memory, texels, the VPM, varyings
// and the tile buffer through hooks. docs/v3d/emulator.md says what is modelled and checked.
//
// Lanes 4k to 4k + 3 are a quad: top left, top right, bottom left, bottom right. Every lane
// computes; one is live while it has a sample flag, and only live lanes, or their quads, store.
#ifndef BENCH_CHECK_V3D_QPU_H
#define BENCH_CHECK_V3D_QPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bench/support/error.h"
#include "compiler/v3d/binary.h"

enum { QPU_LANES = SN_V3D_LANES, QPU_ALL_LANES = 0xffff };

typedef uint32_t qpu_lanes; // a bit for each

#define QPU_EACH_LANE(lane, lanes)                                                                 \
  for (uint32_t lane##_left = (lanes), lane;                                                       \
       lane##_left && (lane = (uint32_t)__builtin_ctz(lane##_left), true);                         \
       lane##_left &= lane##_left - 1)

// A register. An undefined lane holds garbage; on its way to memory, the VPM or the tile buffer it
// becomes QPU_UNDEFINED_WORD, which shows in the comparison of results.
struct qpu_vector {
  uint32_t lane[QPU_LANES];
  qpu_lanes undefined;
};

#define QPU_UNDEFINED_WORD 0xdbdbdbdbu

// ---- What the hooks are asked ----

struct qpu_bytes {
  uint8_t *data;
  // Null, or a byte for each of `data`, not zero where that is undefined. Scratch memory needs
  // them, since a spill may hold undefined lanes.
  uint8_t *undefined;
};

// As the hardware numbers them. Without data, the three that have two names are the second.
enum qpu_tmu_op {
  QPU_TMU_ADD,
  QPU_TMU_SUB,
  QPU_TMU_XCHG,
  QPU_TMU_CMPXCHG,
  QPU_TMU_UMIN,
  QPU_TMU_UMAX,
  QPU_TMU_SMIN,
  QPU_TMU_SMAX,
  QPU_TMU_AND_OR_INC,
  QPU_TMU_OR_OR_DEC,
  QPU_TMU_XOR_OR_NOT,
  QPU_TMU_REGULAR = 15,
};

// What an atomic leaves in memory. `data` is what was written to tmud, in order. The thread has
// already checked that `num_data` suits `op`.
uint32_t qpu_atomic_result(enum qpu_tmu_op op, uint32_t old, const uint32_t *data,
                           uint32_t num_data);

// The register whose write started a lookup.
enum qpu_lookup_kind { QPU_TMUS, QPU_TMUSCM, QPU_TMUSF, QPU_TMUSLOD };

enum qpu_parameter { QPU_S, QPU_T, QPU_R, QPU_I, QPU_B, QPU_DREF, QPU_OFF, QPU_PARAMETER_COUNT };

// A texture lookup or an image access, for all lanes.
struct qpu_lookup {
  enum qpu_lookup_kind kind;
  uint32_t num_configs; // the words that the program gave, at least one
  uint32_t config[3];   // the others hold their defaults: the per-pixel mask, QPU_TMU_REGULAR
  uint32_t written;     // a bit for each parameter; the others hold zero
  struct qpu_vector parameters[QPU_PARAMETER_COUNT];
  uint32_t num_data; // writes of tmud
  struct qpu_vector data[4];
  // Those to serve: the write's condition holds, the lane is live (without the per-pixel mask: its
  // quad is), and its parameters are defined. The results of the others are undefined.
  qpu_lanes lanes;
  // From the hook: word w, if bit w of config[0] asks for it. They start defined, and the hook may
  // mark lanes, such as those whose level of detail comes from a neighbour that is undefined.
  struct qpu_vector result[4];
};

// A hook that returns false has filled the error, and the thread fails there. One that is null
// fails the thread that needs it.
struct qpu_hooks {
  void *user;
  // `size` bytes, for one lane of a general TMU access, or for ldunifa.
  bool (*memory)(void *user, uint32_t address, uint32_t size, bool writes, struct qpu_bytes *bytes,
                 struct error *error);
  bool (*lookup)(void *user, struct qpu_lookup *lookup, struct error *error);
  // Word `index` of each lane's vertex, from the input segment. `value` starts all undefined.
  bool (*vpm_read)(void *user, uint32_t index, struct qpu_vector *value, struct error *error);
  // The same of the output segment, in `lanes`, which are live.
  bool (*vpm_write)(void *user, uint32_t index, qpu_lanes lanes, const struct qpu_vector *value,
                    struct error *error);
  // The thread's ldvary number `index`: what goes to its destination, and the constant term that
  // goes to r5. Both start all undefined.
  bool (*varying)(void *user, uint32_t index, struct qpu_vector *partial,
                  struct qpu_vector *constant, struct error *error);
  // A write of tlb (`config` is null) or tlbu (it is the word from the stream). `lanes` are those
  // that are live and whose condition holds.
  bool (*tile_write)(void *user, const uint32_t *config, qpu_lanes lanes,
                     const struct qpu_vector *value, struct error *error);
};

// ---- Running ----

// A program, decoded once for all its threads.
struct qpu_code;

// `program` gives the stage, the thread count and SN_V3D_SINGLE_SEGMENT; its sections are not read.
// Null, with the word's index and the cause, if a word is unknown or breaks a rule by itself.
struct qpu_code *qpu_decode(const struct sn_v3d_program *program, const uint64_t *words,
                            uint32_t num_words, struct error *error);
void qpu_code_free(struct qpu_code *code);
bool qpu_code_reads_sample_flags(const struct qpu_code *code);

// What the threads of one draw or dispatch share.
struct qpu_draw {
  struct qpu_hooks hooks;
  const uint32_t *uniforms;
  uint32_t num_uniforms;
  uint64_t steps_left; // words, over all threads
};

struct qpu_launch {
  struct qpu_draw *draw;
  // Those that were started, helpers included. The others' payload is undefined garbage.
  qpu_lanes lanes;
  uint8_t sample_flags[QPU_LANES];     // msf; zero in a helper and in a lane that was not started
  uint32_t thread_index;               // tidx
  uint32_t x[QPU_LANES], y[QPU_LANES]; // the pixel: xcd and ycd; fxcd and fycd add a half
  uint32_t instance[QPU_LANES];        // iid
  uint32_t sample;                     // sampid
  bool is_reversed;                    // revf: the primitive faces back
};

enum qpu_status {
  QPU_ENDED,
  QPU_AT_BARRIER, // run it again when the workgroup's other threads are at theirs
  QPU_FAILED,
  QPU_UNDEFINED, // an undefined value decided a branch, an address or a sample flag
  QPU_OUT_OF_STEPS,
};

// A thread serves any number of launches.
struct qpu;
struct qpu *qpu_create(const struct qpu_code *code);
void qpu_free(struct qpu *qpu);

// Goes back to the first word and the stream's start, with every register undefined.
void qpu_start(struct qpu *qpu, const struct qpu_launch *launch);

// Before the first run: the payload in register `reg` of the file, for the lanes that were started.
void qpu_set(struct qpu *qpu, uint32_t reg, const uint32_t values[QPU_LANES]);

// Any status but the first two comes with an error that names the word and the cause.
enum qpu_status qpu_run(struct qpu *qpu, struct error *error);

// The lanes that still have a sample flag.
qpu_lanes qpu_live_lanes(const struct qpu *qpu);

#endif
