// Turns a function's blocks and branches into regions.
//
// The walk follows control, not the order of the file, so unreachable blocks are never read. Each
// merge instruction opens a region and marks the labels at which it ends; a branch to a marked
// label is a jump, and a branch to any other goes straight on in the same IR block. A conditional
// branch without a merge has a jump on one side, and becomes an `if` around that jump alone.
#include "compiler/spirv/read_cf.h"

#include "compiler/analysis/cases.h"

struct sn_label *sn_read_label(struct sn_reader *r, uint32_t id) {
  const struct sn_id *entry = sn_id_entry(r, id);
  if (entry->kind != SN_ID_LABEL || entry->extra < r->extent->first_label ||
      entry->extra >= r->extent->end_label)
    sn_malformed(r, "id %u is not a label of this function", id);
  return &r->labels.items[entry->extra];
}

void sn_mark_label(struct sn_reader *r, struct sn_label *label, sn_opcode jump, sn_region region) {
  if (label->jump || label->entered)
    sn_malformed(r, "control flow is not structured: a block ends two constructs");
  label->jump = jump;
  label->region = region;
}

// Phis name the SPIR-V block that each edge came from.
static void note_origin(struct sn_reader *r) {
  uint32_t index = sn_block_index(r->m, r->b.block);
  *sn_entry(r->env, &r->origins, index) = r->label - r->labels.items;
}

static struct sn_label *origin_of(struct sn_reader *r, sn_block block, uint32_t slot) {
  return &r->labels.items[r->origins.items[sn_block_index(r->m, sn_pred_block(r->m, block, slot))]];
}

sn_region sn_open_region(struct sn_reader *r, const struct sn_expr *opener) {
  note_origin(r);
  sn_region region = sn_add_region(r->m, r->b.block, SN_NO_VALUE, opener);
  sn_set_location(r->m, region, r->b.location);
  r->b.block = sn_first_arm(r->m, region);
  return region;
}

void sn_push_frame(struct sn_reader *r, struct sn_region_frame frame) {
  if (r->frames.count == SN_MAX_NESTING)
    sn_read_fail(r, SINTER_ERROR_LIMIT, "control flow nests deeper than %d", SN_MAX_NESTING);
  frame.num_open_ids = r->open_ids.count;
  sn_push(r->env, &r->frames, frame);
}

// ---- Phis ----

// The next phi from `instr` on, past markers; or the first other instruction.
static const uint32_t *skip_markers(struct sn_reader *r, const uint32_t *instr) {
  for (;; instr += sn_word_count(instr)) {
    uint32_t opcode = sn_opcode_number(instr);
    r->at = instr;
    bool may_mark = opcode == SN_SPV_LINE || opcode == SN_SPV_NO_LINE || opcode == SN_SPV_EXT_INST;
    if (!may_mark || !sn_read_marker(r, instr))
      return instr;
  }
}

static void offer_phi_sources(struct sn_reader *r, const uint32_t *phi) {
  sn_need_words(r, phi, 3);
  for (uint32_t word = 3; word + 1 < sn_word_count(phi); word += 2) {
    struct sn_label *parent = sn_read_label(r, phi[word + 1]);
    parent->phi = phi[2];
    parent->phi_source = phi[word];
  }
}

// What comes from `parent`, whose branch ends the block `from`.
static sn_ref take_phi_source(struct sn_reader *r, const uint32_t *phi,
                              const struct sn_label *parent, sn_block from) {
  if (parent->phi != phi[2] || !phi[2])
    sn_malformed(r, "it has no value for one of the block's predecessors");
  sn_ref ref = sn_read_value_from(r, parent->phi_source, from);
  sn_type type = sn_read_type(r, phi[1]);
  if (!sn_ref_has_type(r->m, ref, type) || !sn_is_data_type(r->m, type))
    sn_malformed(r, "id %u does not have the phi's type", parent->phi_source);
  return ref;
}

// What a phi gives on entering its block forwards. `join` is the IR block that those edges lead to,
// or none if control came straight from r->label.
static sn_ref read_forward_phi(struct sn_reader *r, const uint32_t *phi, sn_block join,
                               sn_value before) {
  offer_phi_sources(r, phi);
  uint32_t count = join ? sn_num_preds(r->m, join) : 1;
  if (count == 1) {
    sn_block from = before ? sn_block_of(r->m, before) : r->b.block;
    return take_phi_source(r, phi, join ? origin_of(r, join, 0) : r->label, from);
  }
  sn_value v = sn_add_phi(r->m, join, before, sn_read_type(r, phi[1]));
  for (uint32_t slot = 0; slot < count; slot++) {
    sn_block from = sn_pred_block(r->m, join, slot);
    sn_set_src(r->m, v, slot, take_phi_source(r, phi, origin_of(r, join, slot), from));
  }
  return sn_whole(v);
}

// Returns the first instruction after the phis. With a `loop`, they are its head's.
static const uint32_t *read_phis(struct sn_reader *r, const uint32_t *instr, sn_block join,
                                 sn_region loop) {
  struct sn_module *m = r->m;
  for (instr = skip_markers(r, instr); sn_opcode_number(instr) == SN_SPV_PHI;
       instr = skip_markers(r, instr + sn_word_count(instr))) {
    sn_ref ref = read_forward_phi(r, instr, join, loop);
    struct sn_id *entry = sn_new_id(r, instr[2]);
    if (loop) {
      sn_value phi = sn_add_phi(m, r->b.block, SN_NO_VALUE, sn_read_type(r, instr[1]));
      sn_set_src(m, phi, 0, ref);
      ref = sn_whole(phi);
    }
    if (loop || (join && sn_num_preds(m, join) > 1))
      sn_adorn(r, entry, ref.value);
    sn_bind(entry, ref);
  }
  return instr;
}

static void build_repeat(struct sn_reader *r, const struct sn_label *header, sn_region loop) {
  struct sn_module *m = r->m;
  if (sn_block_region(m, r->b.block) != loop || !sn_top(&r->frames)->in_second_arm)
    sn_malformed(r, "control flow is not structured: a back edge is not at the loop's end");
  sn_build_jump(&r->b, SN_OP_REPEAT, loop);
  const uint32_t *instr = r->words + header->start;
  sn_for_phis (m, phi, sn_first_arm(m, loop)) {
    while (sn_opcode_number(instr) != SN_SPV_PHI)
      instr += sn_word_count(instr);
    r->at = instr;
    offer_phi_sources(r, instr);
    sn_set_src(m, phi, 1, take_phi_source(r, instr, r->label, r->b.block));
    instr += sn_word_count(instr);
  }
}

// ---- Branches ----

struct sn_step sn_branch_to(struct sn_reader *r, struct sn_label *target) {
  if (!target->jump && !sn_may_be_join(r, target))
    return (struct sn_step){target, SN_NO_BLOCK};
  note_origin(r);
  if (!target->jump) {
    sn_wait_for_join(r, target);
    return SN_END_OF_ARM;
  }
  if (target->jump == SN_OP_REPEAT) {
    build_repeat(r, target, target->region);
    return SN_END_OF_ARM;
  }
  if (target->jump == SN_OP_FALLTHROUGH)
    sn_prepare_fallthrough(r, target);
  sn_build_jump(&r->b, target->jump, target->region);
  return SN_END_OF_ARM;
}

// How well a branch suits the end of an arm, rather than an `if` of its own.
static int rank_as_way_on(const struct sn_reader *r, const struct sn_label *target) {
  if (!target->jump)
    return 4 - sn_may_be_join(r, target);
  bool innermost = target->region == sn_top(&r->frames)->region;
  return innermost + (target->jump != SN_OP_BREAK);
}

static struct sn_step read_conditional_jump(struct sn_reader *r, sn_region region,
                                            struct sn_label *targets[2]) {
  bool jumps_if_true = rank_as_way_on(r, targets[0]) < rank_as_way_on(r, targets[1]);
  sn_block arms[] = {sn_first_arm(r->m, region), sn_second_arm(r->m, region)};
  r->b.block = arms[!jumps_if_true];
  sn_branch_to(r, targets[!jumps_if_true]);
  sn_add_jump(r->m, arms[jumps_if_true], SN_OP_BREAK, region);
  r->b.block = sn_merge_block(r->m, region);
  return sn_branch_to(r, targets[jumps_if_true]);
}

static struct sn_step read_conditional(struct sn_reader *r, const uint32_t *merge,
                                       const uint32_t *branch) {
  sn_need_words(r, branch, 4);
  struct sn_label *targets[] = {sn_read_label(r, branch[2]), sn_read_label(r, branch[3])};
  if (targets[0] == targets[1] && !merge)
    return sn_branch_to(r, targets[0]);
  sn_ref condition = sn_read_value(r, branch[1]);
  if (sn_ref_shape(r->m, condition) != SN_SHAPE_BOOL)
    sn_malformed(r, "the condition is not a boolean");
  bool weighted = sn_word_count(branch) == 6;
  uint32_t hints[] = {merge ? merge[2] : 0, weighted ? branch[4] : 0, weighted ? branch[5] : 0};
  struct sn_expr opener = {SN_OP_IF,   0,    SN_NO_VALUE, 1, weighted ? 3 : !!hints[0],
                           &condition, hints};
  if (targets[0] == targets[1])
    opener = (struct sn_expr){.op = SN_OP_SCOPE};
  sn_region region = sn_open_region(r, &opener);
  if (!merge && SN_MIN(rank_as_way_on(r, targets[0]), rank_as_way_on(r, targets[1])) < 4)
    return read_conditional_jump(r, region, targets);
  struct sn_region_frame frame = {.region = region,
                                  .header = r->label,
                                  .second = targets[1],
                                  .in_second_arm = opener.op == SN_OP_SCOPE};
  if (merge) {
    frame.merge = sn_read_label(r, merge[1]);
    sn_mark_label(r, frame.merge, SN_OP_BREAK, region);
  }
  sn_push_frame(r, frame);
  return sn_branch_to(r, targets[0]);
}

static sn_region open_loop(struct sn_reader *r, struct sn_label *header) {
  const uint32_t *merge = r->words + header->merge;
  r->at = merge;
  // Hints mean nothing, so where one is unknown, all that have parameters can go.
  enum { KNOWN_LOOP_HINTS = 2 * SN_LoopControlPartialCount - 1 };
  uint32_t plain = merge[3] & (SN_LoopControlDependencyLength - 1);
  struct sn_expr opener = {.op = SN_OP_LOOP};
  if (merge[3] & ~KNOWN_LOOP_HINTS)
    opener = (struct sn_expr){.op = SN_OP_LOOP, .num_literals = plain ? 1 : 0, .literals = &plain};
  else if (merge[3])
    sn_read_operands(r, sn_op_signature(SN_OP_LOOP), merge + 3, sn_word_count(merge) - 3, &opener);
  sn_region loop = sn_open_region(r, &opener);
  struct sn_region_frame frame = {.region = loop,
                                  .header = header,
                                  .merge = sn_read_label(r, merge[1]),
                                  .second = sn_read_label(r, merge[2])};
  sn_mark_label(r, frame.second, SN_OP_CONTINUE, loop);
  if (frame.second != header)
    sn_mark_label(r, header, SN_OP_REPEAT, loop);
  sn_mark_label(r, frame.merge, SN_OP_BREAK, loop);
  sn_push_frame(r, frame);
  return loop;
}

static struct sn_step read_terminator(struct sn_reader *r, const uint32_t *instr) {
  const uint32_t *merge = sn_opcode_number(instr) == SN_SPV_SELECTION_MERGE ? instr : NULL;
  if (merge || sn_opcode_number(instr) == SN_SPV_LOOP_MERGE)
    instr = skip_markers(r, instr + sn_word_count(instr));
  sn_opcode op = sn_op_from_spirv(sn_opcode_number(instr));
  if (op == SN_OP_BRANCH_CONDITIONAL)
    return read_conditional(r, merge, instr);
  if (op == SN_OP_SWITCH && merge)
    return sn_read_switch(r, merge, instr);
  if (merge || op == SN_OP_SWITCH || (op != SN_OP_BRANCH && !sn_op_is(op, SN_TERMINATOR)))
    sn_malformed(r, "a merge instruction and its branch do not go together");
  if (op == SN_OP_BRANCH) {
    sn_need_words(r, instr, 2);
    return sn_branch_to(r, sn_read_label(r, instr[1]));
  }
  struct sn_expr expr;
  sn_read_expr(r, op, instr, &expr);
  sn_emit(&r->b, &expr);
  return SN_END_OF_ARM;
}

static struct sn_step read_block(struct sn_reader *r, struct sn_step step) {
  struct sn_label *label = step.label;
  if (label->entered)
    sn_malformed(r, "control flow is not structured: two paths meet in a block that is no merge");
  label->jump = 0;
  sn_region loop = sn_heads_loop(r, label) ? open_loop(r, label) : SN_NO_VALUE;
  label->entered = true;
  if (r->b.location)
    sn_clear_markers(r);
  const uint32_t *instr = read_phis(r, r->words + label->start, step.join, loop);
  r->label = label;
  return read_terminator(r, sn_read_instrs(r, instr));
}

// ---- The ends of arms ----

static struct sn_step enter_merge(struct sn_reader *r, struct sn_label *label, sn_block join) {
  r->b.block = join;
  if (label)
    label->jump = 0;
  if (sn_num_preds(r->m, join))
    return (struct sn_step){label, join};
  sn_emit(&r->b, &(struct sn_expr){.op = SN_OP_UNREACHABLE});
  if (label)
    label->entered = true;
  return SN_END_OF_ARM;
}

static struct sn_step enter_continue_part(struct sn_reader *r,
                                          const struct sn_region_frame *frame) {
  sn_block part = sn_second_arm(r->m, frame->region);
  struct sn_step step = enter_merge(r, frame->second, part);
  if (step.label != frame->header)
    return step;
  // The header is its own continue target, so the branch to it was the back edge.
  if (sn_num_preds(r->m, part) != 1)
    sn_malformed(r, "control flow is not structured: a loop has two back edges");
  r->label = origin_of(r, part, 0);
  build_repeat(r, frame->header, frame->region);
  return SN_END_OF_ARM;
}

// The innermost open region's arm has ended: starts its next one, or what follows the region.
static struct sn_step advance(struct sn_reader *r) {
  struct sn_region_frame *frame = sn_top(&r->frames);
  sn_opcode op = sn_op(r->m, frame->region);
  sn_close_ids(r, frame->num_open_ids);
  if (r->b.location)
    sn_clear_markers(r);
  if (op == SN_OP_SWITCH && frame->next_arm < r->arms.count)
    return sn_enter_next_case(r, frame);
  if (op != SN_OP_SWITCH && !frame->in_second_arm) {
    frame->in_second_arm = true;
    if (op == SN_OP_LOOP)
      return enter_continue_part(r, frame);
    r->label = frame->header;
    r->b.block = sn_second_arm(r->m, frame->region);
    return sn_branch_to(r, frame->second);
  }
  if (frame->num_waiting)
    return sn_enter_join(r, frame);
  if (op == SN_OP_SWITCH) {
    r->arms.count = frame->first_arm;
    r->at = r->words + frame->header->merge;
    if (sn_repeats_case_value(r->m, frame->region))
      sn_malformed(r, "its switch has two cases for one value");
  }
  if (op == SN_OP_LOOP)
    frame->header->jump = 0;
  r->frames.count--;
  return enter_merge(r, frame->merge, sn_merge_block(r->m, frame->region));
}

static void read_parameters(struct sn_reader *r) {
  struct sn_module *m = r->m;
  const uint32_t *instr = r->words + r->extent->start;
  sn_type type = sn_type_of(m, r->function);
  for (uint32_t i = 1; i < sn_num_srcs(m, type); i++) {
    instr = skip_markers(r, instr + sn_word_count(instr));
    if (instr[0] != (3 << 16 | SN_SPV_FUNCTION_PARAMETER) ||
        sn_read_type(r, instr[1]) != sn_src_value(m, type, i))
      sn_malformed(r, "the parameters do not match the function's type");
    struct sn_id *entry = sn_new_id(r, instr[2]);
    sn_value parameter =
        sn_allocate_instr(m, SN_OP_FUNCTION_PARAMETER, sn_src_value(m, type, i), 0, 0, 0);
    sn_insert(m, parameter, sn_locals(m, r->function), SN_NO_VALUE);
    sn_adorn(r, entry, parameter);
    sn_bind(entry, sn_whole(parameter));
  }
}

void sn_read_function(struct sn_reader *r, uint32_t id) {
  r->function = r->ids[id].value;
  r->extent = &r->functions.items[r->ids[id].extra];
  r->at = r->words + r->extent->start;
  if (r->extent->first_label == r->extent->end_label)
    sn_read_fail(r, SINTER_ERROR_UNSUPPORTED, "the function has no body, and must be linked first");
  r->open_ids.count = 0;
  read_parameters(r);
  r->b.block = sn_entry_block(r->m, r->function);
  r->label = &r->labels.items[r->extent->first_label];
  struct sn_step step = {r->label, SN_NO_BLOCK};
  while (step.label || r->frames.count)
    step = step.label ? read_block(r, step) : advance(r);
  sn_close_ids(r, 0);
}
