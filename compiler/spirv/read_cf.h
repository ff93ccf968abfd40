// What read_cf.c, read_switch.c and read_join.c share.
#ifndef SN_SPIRV_READ_CF_H
#define SN_SPIRV_READ_CF_H

#include "compiler/spirv/reader_internal.h"

// The SPIR-V block to read next.
struct sn_step {
  struct sn_label *label; // null: the arm has ended
  sn_block join;          // the IR block whose edges lead to it; none: it follows r->label
};

#define SN_END_OF_ARM ((struct sn_step){NULL, SN_NO_BLOCK})

// A region that is open.
struct sn_region_frame {
  sn_region region;
  struct sn_label *header;
  struct sn_label *merge;  // null if neither arm comes back
  struct sn_label *second; // the else arm or the continue target
  bool in_second_arm;
  uint32_t num_open_ids; // before its arms
  uint32_t num_waiting;  // its branches at the top of r->waiting
  uint32_t first_arm;    // a switch's arms are r->arms from here on
  uint32_t next_arm;
  uint32_t fallen_into; // 1 + the arm that the one being read falls through to
};

struct sn_switch_arm {
  struct sn_label *target;
  sn_block block; // none until it has its place in the layout
  bool is_default;
  bool started;
  uint32_t num_values;
  uint64_t *values;
};

// A branch that is still to be built, at the end of `block`.
struct sn_waiting_branch {
  struct sn_label *target;
  sn_block block;
};

static inline bool sn_heads_loop(const struct sn_reader *r, const struct sn_label *label) {
  return label->merge && sn_opcode_number(r->words + label->merge) == SN_SPV_LOOP_MERGE;
}

struct sn_label *sn_read_label(struct sn_reader *r, uint32_t id);

// From now on a branch to the label is this jump.
void sn_mark_label(struct sn_reader *r, struct sn_label *label, sn_opcode jump, sn_region region);

// Ends the cursor's block with the opener, and moves to the first arm.
sn_region sn_open_region(struct sn_reader *r, const struct sn_expr *opener);

// Makes it the innermost open region.
void sn_push_frame(struct sn_reader *r, struct sn_region_frame frame);

// Builds the jump that a branch stands for, or returns the step straight on.
struct sn_step sn_branch_to(struct sn_reader *r, struct sn_label *target);

struct sn_step sn_read_switch(struct sn_reader *r, const uint32_t *merge, const uint32_t *instr);
struct sn_step sn_enter_next_case(struct sn_reader *r, struct sn_region_frame *frame);

// Makes the target's arm the next one.
void sn_prepare_fallthrough(struct sn_reader *r, const struct sn_label *target);

// Is it a block, other than a merge block, in which the paths of the innermost `if` may meet?
bool sn_may_be_join(const struct sn_reader *r, const struct sn_label *label);

// Leaves the cursor's block unfinished, until sn_enter_join builds its branch.
void sn_wait_for_join(struct sn_reader *r, struct sn_label *label);
struct sn_step sn_enter_join(struct sn_reader *r, struct sn_region_frame *frame);

#endif
