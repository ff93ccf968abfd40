// What the parts of control-flow selection share. docs/v3d.md describes the scheme.
#ifndef SN_V3D_FLOW_H
#define SN_V3D_FLOW_H

#include "compiler/v3d/select.h"

// ---- flow_survey.c ----

// A *position* is an estimate of the work in all the blocks before a point, so a difference of two
// is the cost of what lies between them.
enum { SN_V3D_WORTH_A_BRANCH = 24 };

struct sn_v3d_survey {
  uint32_t *positions; // by block index: of its start
  uint8_t *heights;    // by the index of a block that opens a region: the masks nested in it
  // These two reach as far as the loops around them.
  uint32_t first_kill;   // from here on every lane may be dead
  uint32_t last_helper;  // up to here a derivative may be still to come
  bool parks_terminated; // as helpers, they could keep a loop going or follow a wild address
};

struct sn_v3d_survey sn_v3d_survey(const struct sn_module *m, sn_value function);

static inline bool sn_v3d_terminates(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_KILL || sn_op(m, v) == SN_OP_TERMINATE_INVOCATION;
}

// The arm of an `if` that only terminates, or only parks its lanes for a block further out; or
// none.
sn_block sn_v3d_exit_arm(const struct sn_module *m, sn_region region);

// ---- State ----

// A *variable* is a temporary that may be written many times, until sn_v3d_rename_variables.
struct sn_v3d_variable {
  struct sn_operand name;
  struct sn_operand initial; // an immediate, or undefined
  uint32_t home;             // it keeps its value round the loops that start after this block
};

// A machine loop that lanes may leave at different times.
struct sn_v3d_masked_loop {
  uint32_t header;
  uint32_t tail; // the last block that every iteration runs
  struct sn_operand waits;
};

struct sn_v3d_flow {
  struct SN_VECTOR(struct sn_v3d_variable) variables;
  struct SN_VECTOR(struct sn_v3d_masked_loop) masked_loops; // by their first blocks

  // A lane is active if it passes `tests`, and its word of `waits` is 0. Otherwise that word is the
  // tag of the block for which it is *parked*.
  struct sn_v3d_condition tests;
  struct sn_operand waits; // a variable, while it has holders
  uint32_t holders;        // the tags in use, and the masked loops that are open
  uint32_t last_tag;
  bool kills; // anywhere in a function of several blocks
};

// ---- select_lanes.c ----

// A variable that lasts from the machine block `home` on.
struct sn_operand sn_v3d_new_variable(struct sn_v3d_selector *s, uint32_t home,
                                      struct sn_operand initial);
void sn_v3d_write_variable(struct sn_v3d_selector *s, struct sn_operand variable,
                           struct sn_v3d_condition condition, struct sn_operand value);
struct sn_operand sn_v3d_read_variable(struct sn_v3d_selector *s, struct sn_operand variable);

static inline bool sn_v3d_has_tests(struct sn_v3d_condition condition) {
  return sn_v3d_field(condition.code, SN_V3D_NUM_TESTS);
}

struct sn_v3d_condition sn_v3d_is_unparked(struct sn_operand waits);

// Between these two, lanes may be parked.
void sn_v3d_hold_waits(struct sn_v3d_selector *s);
void sn_v3d_release_waits(struct sn_v3d_selector *s);

// Parks the active lanes in which the condition holds. `tag` is 0 until some are parked under it.
void sn_v3d_park(struct sn_v3d_selector *s, uint32_t *tag, struct sn_v3d_condition condition);
void sn_v3d_wake(struct sn_v3d_selector *s, uint32_t tag);

// Demotion, helper queries and subgroup operations.
bool sn_v3d_select_lanes(struct sn_v3d_selector *s, sn_value v);

// ---- select_votes.c ----

struct sn_v3d_layout;
bool sn_v3d_select_vote(struct sn_v3d_selector *s, struct sn_v3d_layout *l, sn_value v);

// ---- capture_values.c, rename_variables.c. They need linked blocks, and run in this order. ----

void sn_v3d_capture_values(struct sn_v3d_selector *s);
void sn_v3d_rename_variables(struct sn_v3d_selector *s);

// Where a source is read: that of a phi, at the end of its predecessor.
static inline uint32_t sn_v3d_reading_block(const struct sn_machine *p, uint32_t block,
                                            const struct sn_minstr *instr, uint32_t slot) {
  return instr->op == SN_MOP_PHI ? sn_mpredecessor(p, block, slot) : block;
}

// `source` with another value, and its own modifiers.
static inline struct sn_operand sn_v3d_substitute(struct sn_operand source,
                                                  struct sn_operand value) {
  value.flags = source.flags;
  return value;
}

#endif
