// Walks the function, and turns its regions into what the QPU runs.
//
// A jump that all lanes take together is a jump of the machine. Any other parks its lanes until
// their target, moves their values for its phis, and the machine goes on to what follows. That is
// sound because no jump of the first kind passes a block for which lanes may be waiting: divergence
// analysis would have called it divergent.
//
// So code may run with no lane active, or none alive. It then has no effect, and every loop ends.
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/exits.h"
#include "compiler/v3d/flow.h"
#include "compiler/v3d/program.h"
#include "compiler/v3d/select_phis.h"

// An `if` with more masks nested in it parks lanes, since each level would hold registers.
enum { MOST_NESTED_TESTS = 3 };

// A block to which jumps lead.
struct target {
  sn_v3d_join join;
  uint32_t tag;     // if lanes are parked for it
  uint32_t depth;   // of its region's frame
  sn_temp gathered; // from sn_v3d_prepare_phis
};

enum style {
  STRAIGHT,  // a scope, a loop, or the function
  BRANCHED,  // a uniform `if`
  TESTED,    // each arm adds a test to the mask
  DISMISSED, // the first arm is one jump or kill, under a test; its lanes are then gone
  PARKED,    // the lanes of each arm wait during the other
};

// A region that is open.
struct frame {
  sn_region region;
  enum style style;
  sn_block arm;
  sn_block next_arm;
  struct sn_v3d_condition outer_tests;
  struct sn_v3d_condition condition; // of `arm`
  uint32_t block;                    // the machine's: a branch, or a loop's first if it repeats
  uint32_t next_successor;           // of that branch
  sn_v3d_join skips;                 // to the arm's end
  uint32_t next_skip;                // the position before which another is not worth it
  uint32_t outermost_wait;           // the least depth of a target for which lanes parked in it
  uint32_t masked_loop;              // one more than its index, if it is one
  bool ends_when_idle; // each iteration passes a branch that leaves if no lane is left
};

struct walk {
  struct sn_v3d_selector *s;
  const struct sn_module *m;
  struct sn_v3d_layout layout;
  struct sn_v3d_survey survey;
  struct target *targets; // by block index
  struct SN_VECTOR(struct frame) frames;
  uint32_t position;
  uint32_t dead_tag;
};

static const struct sn_v3d_condition always = {0};

static struct target *target_of(const struct walk *w, sn_block block) {
  return &w->targets[sn_block_index(w->m, block)];
}

static uint32_t position_of(const struct walk *w, sn_block block) {
  return w->survey.positions[sn_block_index(w->m, block)];
}

// The block that follows an arm in the layout.
static sn_block after_arm(const struct sn_module *m, sn_block arm) {
  sn_region region = sn_block_region(m, arm);
  bool has_second = sn_block_role(m, arm) == SN_ROLE_FIRST && sn_op(m, region) != SN_OP_SCOPE;
  return has_second ? sn_second_arm(m, region) : sn_merge_block(m, region);
}

// ---- Branches ----

// Helper lanes must be taken along while a derivative may follow. Where all lanes agree, they are.
static uint32_t branch_if_any(struct walk *w, struct sn_v3d_condition condition) {
  struct sn_v3d_condition active = sn_v3d_active(w->s);
  bool counts_helpers = sn_v3d_has_tests(active) && w->position <= w->survey.last_helper;
  return sn_v3d_branch(w->s, &w->layout, sn_v3d_both(w->s, active, condition),
                       counts_helpers ? SN_V3D_LIVE_QUADS : SN_V3D_LIVE_LANES);
}

static void jump_if_idle(struct walk *w, sn_v3d_join *join) {
  uint32_t branch = branch_if_any(w, always);
  sn_v3d_start_successor(&w->layout, branch, 1);
  sn_v3d_jump_ahead(&w->layout, join, SN_NO_VALUE);
  sn_v3d_start_successor(&w->layout, branch, 0);
}

static bool is_worth_skipping(const struct walk *w, sn_block from, sn_block to) {
  return position_of(w, to) - position_of(w, from) > SN_V3D_WORTH_A_BRANCH;
}

static void skip_rest_of_arm(struct walk *w, struct frame *frame, sn_block from) {
  if (position_of(w, from) < frame->next_skip ||
      !is_worth_skipping(w, from, after_arm(w->m, frame->arm)) || !sn_v3d_is_masked(w->s))
    return;
  jump_if_idle(w, &frame->skips);
  frame->next_skip = position_of(w, from) + 4 * SN_V3D_WORTH_A_BRANCH;
}

// Is this a loop without such a branch yet, and a point that each of its iterations passes?
static bool may_end_when_idle(const struct walk *w, const struct frame *frame) {
  if (frame->style != STRAIGHT || !frame->block || frame->ends_when_idle || frame->skips)
    return false;
  const struct target *continued = target_of(w, sn_second_arm(w->m, frame->region));
  return !frame->next_arm || (!continued->join && !continued->tag);
}

// After lanes have left the innermost region, or skipped to its end.
static void skip_if_deserted(struct walk *w, sn_block from) {
  struct frame *frame = sn_top(&w->frames);
  sn_block merge = sn_merge_block(w->m, frame->region);
  if (frame->masked_loop && may_end_when_idle(w, frame) && is_worth_skipping(w, from, merge)) {
    jump_if_idle(w, &target_of(w, merge)->join);
    frame->ends_when_idle = true;
  } else {
    skip_rest_of_arm(w, frame, from);
  }
}

static void park(struct walk *w, sn_block block, struct sn_v3d_condition condition) {
  struct target *target = target_of(w, block);
  sn_v3d_park(w->s, &target->tag, condition);
  struct frame *frame = sn_top(&w->frames);
  frame->outermost_wait = SN_MIN(frame->outermost_wait, target->depth);
}

static void open_target(struct walk *w, sn_block block) {
  target_of(w, block)->depth = w->frames.count - 1;
  target_of(w, block)->gathered = sn_v3d_prepare_phis(w->s, block);
}

// Lanes wake first, so that they count as having computed the phis. Those are then no machine's.
static void arrive(struct walk *w, sn_block block) {
  const struct target *target = target_of(w, block);
  sn_v3d_start_join(&w->layout, target->join);
  if (target->tag)
    sn_v3d_wake(w->s, target->tag);
  sn_v3d_select_phis(w->s, &w->layout, block, target->join, target->gathered);
}

// ---- Opening regions. Each of these returns the block to select next. ----

static struct frame *push_frame(struct walk *w, sn_region region) {
  sn_push(w->m->env, &w->frames,
          (struct frame){.region = region,
                         .arm = sn_first_arm(w->m, region),
                         .outer_tests = w->s->flow->tests,
                         .outermost_wait = UINT32_MAX});
  open_target(w, sn_merge_block(w->m, region));
  return sn_top(&w->frames);
}

static sn_block open_loop(struct walk *w, struct frame *frame) {
  struct sn_v3d_flow *flow = w->s->flow;
  frame->next_arm = sn_second_arm(w->m, frame->region);
  if (sn_num_preds(w->m, frame->arm) > 1) {
    frame->block = sn_v3d_last_block(&w->layout) + 1;
    if (sn_divergence(w->m, frame->region) & SN_DIVERGENT_EXIT) {
      sn_v3d_hold_waits(w->s);
      sn_push(w->m->env, &flow->masked_loops,
              (struct sn_v3d_masked_loop){.header = frame->block, .waits = flow->waits});
      frame->masked_loop = flow->masked_loops.count;
    }
    sn_v3d_jump_to(&w->layout, frame->block);
    w->layout.loop_depth++;
    sn_v3d_start_block(&w->layout);
  }
  open_target(w, frame->next_arm);
  return frame->arm;
}

static void swap_arms(struct frame *frame) {
  sn_block first = frame->arm;
  frame->arm = frame->next_arm;
  frame->next_arm = first;
  frame->condition = sn_v3d_not(frame->condition);
}

static bool leaves_loop(const struct walk *w, sn_block arm, const struct frame *loop) {
  sn_value jump = sn_last_instr(w->m, arm);
  if (!sn_is(w->m, jump, SN_JUMP) || sn_is_divergent(w->m, jump))
    return false;
  sn_block to = sn_jump_target(w->m, jump);
  return to != sn_second_arm(w->m, loop->region) &&
         target_of(w, to)->depth <= (uint32_t)(loop - w->frames.items);
}

// With no lane left, a branch takes its second successor, which had better be a loop's exit.
static void branch_to_arms(struct walk *w, struct frame *frame) {
  struct frame *outer = frame - 1;
  bool first_is_default = false;
  if (may_end_when_idle(w, outer)) {
    first_is_default = leaves_loop(w, frame->arm, outer);
    outer->ends_when_idle = first_is_default || leaves_loop(w, frame->next_arm, outer);
  }
  frame->style = BRANCHED;
  frame->block =
      branch_if_any(w, first_is_default ? sn_v3d_not(frame->condition) : frame->condition);
  frame->next_successor = !first_is_default;
  sn_v3d_start_successor(&w->layout, frame->block, first_is_default);
}

// An empty arm goes first, so that the other updates its values in place. But if the other may be
// skipped, the empty one goes last, so that the skip has nothing to copy.
static void choose_masking(struct walk *w, struct frame *frame) {
  const struct sn_module *m = w->m;
  uint32_t height = w->survey.heights[sn_block_index(m, sn_block_of(m, frame->region))];
  bool is_outermost = !w->s->flow->holders && !sn_v3d_has_tests(frame->outer_tests);
  if (sn_lone_jump(m, frame->next_arm))
    swap_arms(frame);
  bool starts_empty = sn_lone_jump(m, frame->arm);
  if (height > MOST_NESTED_TESTS && !is_outermost) {
    frame->style = starts_empty ? DISMISSED : PARKED;
    return;
  }
  frame->style = TESTED;
  if (starts_empty && is_worth_skipping(w, frame->next_arm, after_arm(m, frame->next_arm)))
    swap_arms(frame);
}

// Each use of the mask repeats its tests, so an arm with regions keeps several as one boolean.
static void test_arm(struct walk *w, const struct frame *frame) {
  struct sn_v3d_condition tests = sn_v3d_both(w->s, frame->outer_tests, frame->condition);
  bool has_regions = sn_is(w->m, sn_last_instr(w->m, frame->arm), SN_OPENS_REGION);
  if (sn_v3d_field(tests.code, SN_V3D_NUM_TESTS) > 1 && has_regions)
    tests = sn_v3d_is_true(sn_v3d_boolean(w->s, tests));
  w->s->flow->tests = tests;
}

static sn_block open_if(struct walk *w, struct frame *frame) {
  const struct sn_module *m = w->m;
  frame->next_arm = sn_second_arm(m, frame->region);
  frame->condition = sn_v3d_condition_of(w->s, sn_src(m, frame->region, 0));
  sn_block exit = sn_v3d_exit_arm(m, frame->region);
  if (exit) {
    frame->style = DISMISSED;
    if (exit != frame->arm)
      swap_arms(frame);
  } else if (sn_is_divergent(m, frame->region)) {
    choose_masking(w, frame);
  } else {
    branch_to_arms(w, frame);
    return frame->arm;
  }
  if (frame->style == PARKED) {
    target_of(w, frame->next_arm)->depth = w->frames.count - 1;
    park(w, frame->next_arm, sn_v3d_not(frame->condition));
  } else {
    test_arm(w, frame);
  }
  skip_rest_of_arm(w, frame, frame->arm);
  return frame->arm;
}

static sn_block open_region(struct walk *w, sn_region region) {
  struct frame *frame = push_frame(w, region);
  sn_opcode op = sn_op(w->m, region);
  sn_block first = op == SN_OP_IF     ? open_if(w, frame)
                   : op == SN_OP_LOOP ? open_loop(w, frame)
                                      : frame->arm;
  arrive(w, first);
  return first;
}

// ---- Ending arms ----

// A loop that could be entered with no lane, or lose them all, must ask whether any is left.
static void repeat(struct walk *w, struct frame *loop) {
  sn_block merge = sn_merge_block(w->m, loop->region);
  const struct sn_v3d_flow *flow = w->s->flow;
  bool asks =
      !loop->ends_when_idle && (flow->holders || flow->tests.code ||
                                w->survey.first_kill < w->position || !sn_num_preds(w->m, merge));
  sn_v3d_close_loop_phis(w->s, sn_first_arm(w->m, loop->region), loop->block);
  uint32_t tail = asks ? branch_if_any(w, always) : sn_v3d_last_block(&w->layout);
  if (asks)
    sn_v3d_start_successor(&w->layout, tail, 0);
  sn_v3d_jump_to(&w->layout, loop->block);
  w->layout.loop_depth--;
  if (asks)
    sn_v3d_start_successor(&w->layout, tail, 1);
  if (loop->masked_loop) {
    flow->masked_loops.items[loop->masked_loop - 1].tail = tail;
    sn_v3d_release_waits(w->s);
  }
}

static void terminate(struct walk *w) {
  sn_v3d_discard(w->s, sn_v3d_active(w->s));
  if (w->survey.parks_terminated)
    sn_v3d_park(w->s, &w->dead_tag, always);
}

static void join_skips(struct walk *w, struct frame *frame) {
  if (frame->skips && w->layout.is_open)
    sn_v3d_jump_ahead(&w->layout, &frame->skips, SN_NO_VALUE);
  sn_v3d_start_join(&w->layout, frame->skips);
  frame->skips = frame->next_skip = 0;
}

// Enough of the mask to spare the lanes that have reached the arm's own target already.
static struct sn_v3d_condition latecomers(struct walk *w, const struct frame *frame, sn_block to) {
  struct sn_v3d_condition lanes =
      frame->style == TESTED && !frame->next_arm ? frame->condition : always;
  return target_of(w, to)->tag ? sn_v3d_both(w->s, sn_v3d_is_unparked(w->s->flow->waits), lanes)
                               : lanes;
}

// Sends the arm's lanes on their way, and the machine after them or to the next place with lanes.
static void leave_arm(struct walk *w, struct frame *frame, sn_value v) {
  const struct sn_module *m = w->m;
  bool goes_on = frame->next_arm && frame->style >= TESTED;
  sn_block next =
      frame->style == STRAIGHT ? after_arm(m, frame->arm) : sn_merge_block(m, frame->region);
  bool repeats = sn_op(m, v) == SN_OP_REPEAT;
  sn_block to = sn_is(m, v, SN_JUMP) && !repeats ? sn_jump_target(m, v) : SN_NO_BLOCK;
  bool is_taken = to && !sn_is_divergent(m, v);
  bool parks = to && !is_taken && (to != next || (goes_on && frame->style != TESTED));
  if (to && target_of(w, to)->gathered)
    sn_v3d_gather(w->s, v, target_of(w, to)->gathered,
                  parks || to != next ? sn_v3d_active(w->s) : latecomers(w, frame, to));
  if (parks)
    park(w, to, always);
  join_skips(w, frame);
  if (repeats)
    repeat(w, frame);
  if (w->layout.is_open && !goes_on)
    sn_v3d_jump_ahead(&w->layout, &target_of(w, is_taken ? to : next)->join,
                      is_taken ? v : SN_NO_VALUE);
}

static sn_block start_next_arm(struct walk *w, struct frame *frame) {
  bool follows_kill = sn_v3d_terminates(w->m, sn_first_instr(w->m, frame->arm));
  frame->arm = frame->next_arm;
  frame->next_arm = SN_NO_BLOCK;
  frame->condition = sn_v3d_not(frame->condition);
  if (frame->style == BRANCHED)
    sn_v3d_start_successor(&w->layout, frame->block, frame->next_successor);
  if (frame->style == TESTED)
    test_arm(w, frame);
  arrive(w, frame->arm);
  if (frame->style >= TESTED && !follows_kill)
    skip_rest_of_arm(w, frame, frame->arm);
  return frame->arm;
}

static sn_block end_arm(struct walk *w, sn_value v) {
  struct frame *frame = sn_top(&w->frames);
  leave_arm(w, frame, v);
  w->s->flow->tests = frame->outer_tests;
  if (frame->next_arm)
    return start_next_arm(w, frame);
  sn_block merge = sn_merge_block(w->m, frame->region);
  w->frames.count--;
  arrive(w, merge);
  frame[-1].outermost_wait = SN_MIN(frame[-1].outermost_wait, frame->outermost_wait);
  if (frame->outermost_wait < w->frames.count && w->layout.is_open)
    skip_if_deserted(w, merge);
  return merge;
}

// ---- The walk ----

static void select_instr(struct walk *w, sn_value v) {
  struct sn_v3d_selector *s = w->s;
  if (!sn_v3d_select_interface(s, v) && !sn_v3d_select_texture(s, v) &&
      !sn_v3d_select_memory(s, v) && !sn_v3d_select_lanes(s, v) &&
      !sn_v3d_select_vote(s, &w->layout, v) && !sn_v3d_select_alu(s, v))
    sn_v3d_refuse(s, "the v3d back end cannot compile this %s", sn_op_name(sn_op(s->m, v)));
}

// Returns the block to select next, if any.
static sn_block select_block(struct walk *w, sn_block block) {
  const struct sn_module *m = w->m;
  sn_value v = sn_first_after_phis(m, block);
  for (; !sn_is(m, v, SN_TERMINATOR); v = sn_next(m, v))
    select_instr(w, v);
  sn_opcode op = sn_op(m, v);
  if (sn_v3d_terminates(m, v))
    terminate(w);
  else if (op == SN_OP_SWITCH || !(sn_op_is(op, SN_JUMP | SN_OPENS_REGION) ||
                                   op == SN_OP_UNREACHABLE || !sn_next_block(m, block)))
    sn_v3d_refuse(w->s, "the v3d back end cannot compile this %s", sn_op_name(op));
  if (!sn_next_block(m, block))
    return SN_NO_BLOCK;
  w->position = position_of(w, sn_next_block(m, block));
  return sn_op_is(op, SN_OPENS_REGION) ? open_region(w, v) : end_arm(w, v);
}

static void select_body(struct walk *w) {
  const struct sn_module *m = w->m;
  sn_block block = sn_entry_block(m, w->s->function);
  if (sn_next_block(m, block)) {
    w->survey = sn_v3d_survey(m, w->s->function);
    w->s->flow->kills = w->survey.first_kill != UINT32_MAX;
    if (w->s->out->program.flags & SN_V3D_KILLS) // by clipping
      w->survey.first_kill = 0;
    w->targets = sn_scratch_zeroed(m->env, struct target, m->num_blocks);
    sn_push(m->env, &w->frames, (struct frame){.region = w->s->function});
  }
  if (w->survey.parks_terminated)
    sn_v3d_hold_waits(w->s);
  while (block)
    block = select_block(w, block);
  w->s->flow->holders = 0; // the outputs of a terminated lane go nowhere
}

void sn_v3d_select(struct sn_v3d *v, struct sn_module *m, sn_value entry_point) {
  sn_require_divergence(m);
  struct sn_v3d_flow flow = {0};
  struct sn_v3d_selector s = {.m = m,
                              .out = v,
                              .p = &v->code,
                              .entry_point = entry_point,
                              .function = sn_src_value(m, entry_point, 0),
                              .flow = &flow};
  struct walk w = {.s = &s, .m = m, .layout.p = s.p};
  s.values = sn_begin_selection(s.p, m, s.function);
  v->program.flags |= sn_imports_printf(m) ? SN_V3D_IGNORES_PRINTF : 0;
  sn_v3d_plan_resources(&s);
  sn_v3d_start_block(&w.layout);
  sn_v3d_select_inputs(&s);
  sn_v3d_begin_memory(&s);
  select_body(&w);
  sn_v3d_select_outputs(&s);
  sn_v3d_close_block(&w.layout);
  sn_link_blocks(s.p);
  sn_v3d_capture_values(&s);
  sn_v3d_rename_variables(&s);
}
