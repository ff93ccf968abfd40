// A running thread, as qpu*.c share it.
//
// An undefined lane still holds a value, computed from garbage as the hardware would. Lanes that
// are not live go by that value, since a correct program survives whatever they hold.
#ifndef BENCH_CHECK_V3D_QPU_STATE_H
#define BENCH_CHECK_V3D_QPU_STATE_H

#include "bench/check/v3d/qpu_code.h"

enum { TMU_FIFO_WORDS = 16, GARBAGE_WORDS = 251 };

#define EVERY_LANE(lane) for (uint32_t lane = 0; lane < QPU_LANES; lane++)

// A flag or a condition.
struct truth {
  qpu_lanes holds;
  qpu_lanes undefined;
};

// What a thread switch has taken away: a bit for each accumulator, and this.
enum { LOST_RTOP = 1 << 6, LOST_EVERYTHING = 2 * LOST_RTOP - 1 };

struct tmu {
  struct qpu_lookup request; // as far as it has been written
  uint32_t num_writes;
  struct qpu_vector results[TMU_FIFO_WORDS]; // a ring
  uint32_t first_result, num_results;
  bool is_storing;
};

// What qpu_start clears.
struct progress {
  uint32_t next_word, next_uniform, next_varying;
  uint32_t history[HISTORY]; // the traits of this word and of those before it
  uint32_t branch_target;
  uint32_t num_mixtures;
  uint32_t unifa;
  bool has_unifa, is_unifa_undefined;
  bool is_last_switch; // the one that is on its way
  bool is_past_last_switch;
  bool is_at_barrier; // from the next thread switch on
  bool is_writing_vpm;
};

// An xor of which a source had undefined lanes.
struct mixture {
  struct qpu_vector result;
  struct qpu_vector sources[2];
};

enum { MIXTURES = 32 };

struct qpu {
  const struct qpu_code *code;
  struct qpu_launch launch;
  struct progress at;
  uint32_t index; // of the word that runs
  enum qpu_status status;
  struct error *error;

  struct qpu_vector registers[SOURCE_COUNT];
  struct qpu_vector rtop;
  struct qpu_vector constant_term; // the last ldvary's, on its way to r5
  struct truth a, b;
  uint32_t lost;
  uint8_t sample_flags[QPU_LANES];
  qpu_lanes live;
  struct tmu tmu;
  struct mixture mixtures[MIXTURES]; // the latest, as a ring

  uint32_t next_garbage;
  uint32_t garbage[GARBAGE_WORDS + QPU_LANES];
};

static inline bool has_lane(qpu_lanes lanes, uint32_t lane) {
  return lanes >> lane & 1;
}

static inline qpu_lanes whole_quads(qpu_lanes lanes) {
  return ((lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & 0x1111) * 15;
}

static inline void splat(struct qpu_vector *vector, uint32_t value) {
  EVERY_LANE (lane)
    vector->lane[lane] = value;
  vector->undefined = 0;
}

// A copy as it leaves the thread.
static inline struct qpu_vector exported(const struct qpu_vector *vector) {
  struct qpu_vector copy = *vector;
  QPU_EACH_LANE (lane, copy.undefined)
    copy.lane[lane] = QPU_UNDEFINED_WORD;
  return copy;
}

// ---- qpu.c ----

void qpu_stop(struct qpu *qpu, enum qpu_status status, const char *format, ...) PRINTF_LIKE(3, 4);

// Each ends the run, names the word and is false.
#define FAULT(qpu, ...) (qpu_stop(qpu, QPU_FAILED, __VA_ARGS__), false)
#define UNDEFINED(qpu, what, lanes)                                                                \
  (qpu_stop(qpu, QPU_UNDEFINED, "%s is undefined in lane %d", what, __builtin_ctz(lanes)), false)
#define CALL_HOOK(qpu, hook, ...)                                                                  \
  ((qpu)->launch.draw->hooks.hook ? (qpu)->launch.draw->hooks.hook((qpu)->launch.draw->hooks.user, \
                                                                   __VA_ARGS__, (qpu)->error) ||   \
                                        FAULT(qpu, "%s", (qpu)->error->text)                       \
                                  : FAULT(qpu, "this stage has no %s", #hook))

// Makes `lanes` undefined, with new garbage.
void qpu_spoil(struct qpu *qpu, struct qpu_vector *vector, qpu_lanes lanes);

bool qpu_next_uniform(struct qpu *qpu, uint32_t *value);

// ---- qpu_alu.c ----

// An operation's result and, if it sets flags, its test. Reads the registers and writes none.
bool qpu_compute(struct qpu *qpu, const struct alu *alu, struct qpu_vector *result,
                 struct truth *test);
void qpu_special_function(enum operation op, const struct qpu_vector *source,
                          struct qpu_vector *result);
uint32_t qpu_half_of(uint32_t single);

// ---- qpu_ports.c ----

// The value of the first lane, which every live lane must share.
bool qpu_common_value(struct qpu *qpu, const struct qpu_vector *vector, const char *what,
                      uint32_t *value);
bool qpu_write_unifa(struct qpu *qpu, const struct qpu_vector *address);
bool qpu_load_unifa(struct qpu *qpu, struct qpu_vector *value);
bool qpu_load_varying(struct qpu *qpu, struct qpu_vector *partial);
bool qpu_load_vpm(struct qpu *qpu, const struct alu *alu, struct qpu_vector *value);
bool qpu_store_vpm(struct qpu *qpu, const struct alu *alu, struct truth enabled);
bool qpu_write_tile(struct qpu *qpu, uint32_t place, const struct qpu_vector *value,
                    struct truth enabled);
bool qpu_set_sample_flags(struct qpu *qpu, const struct qpu_vector *value, struct truth enabled);

// ---- qpu_tmu.c ----

void qpu_tmu_reset(struct tmu *tmu);
bool qpu_tmu_configure(struct qpu *qpu, uint32_t config);
bool qpu_tmu_write(struct qpu *qpu, uint32_t place, const struct qpu_vector *value,
                   struct truth enabled);
bool qpu_tmu_load(struct qpu *qpu, struct qpu_vector *value);

// That no request is half written, and that nothing at all is outstanding, at `event`.
bool qpu_tmu_check_whole(struct qpu *qpu, const char *event);
bool qpu_tmu_check_idle(struct qpu *qpu, const char *event);

#endif
