// Regions into SPIR-V's blocks, in one walk along the layout, with as few blocks as it allows.
//
// An IR block meets one of three fates. It starts a SPIR-V block; or it carries on the one before,
// where nothing else leads to it; or it holds only a jump, and its predecessor branches straight
// to that jump's target. Each IR edge stays one SPIR-V edge, so phis keep their size, and their
// operands are filled in at the end, in the order that the edges were written.
#include "compiler/analysis/exits.h"
#include "compiler/spirv/writer_internal.h"

enum fate {
  LABELLED,
  CARRIES_ON,
  BYPASSED,
  BRANCH_TARGET /* labelled, and nothing else to SPIR-V */
};

enum { NO_SLOT = UINT16_MAX };

static struct sn_written_block *written_block(struct sn_writer *w, sn_block block) {
  return &w->blocks[sn_block_index(w->m, block)];
}

static bool has_phis(const struct sn_module *m, sn_block block) {
  return sn_op(m, sn_first_instr(m, block)) == SN_OP_PHI;
}

static uint32_t label_of(struct sn_writer *w, sn_block block) {
  struct sn_written_block *written = written_block(w, block);
  return written->label ? written->label : (written->label = sn_fresh_id(w));
}

// Records an edge from the open SPIR-V block, and returns the label that it leads to.
static uint32_t add_edge(struct sn_writer *w, sn_block target, uint32_t slot) {
  struct sn_written_block *written = written_block(w, target);
  if (has_phis(w->m, target))
    w->edges.items[written->edges + written->num_edges++] =
        (struct sn_written_edge){slot, w->label};
  return label_of(w, target);
}

static uint32_t add_jump_edge(struct sn_writer *w, sn_value jump) {
  return add_edge(w, sn_jump_target(w->m, jump), sn_jump_slot(w->m, jump));
}

static void begin_block(struct sn_writer *w, uint32_t label, bool plain) {
  sn_code(w, SN_SPV_LABEL, label);
  w->counts.blocks++;
  w->label = label;
  w->label_is_plain = plain;
  w->location = SN_NO_VALUE;
  memset(w->markers, 0, sizeof w->markers);
}

// Call before every terminator. A loop's header can end only in a branch without a selection merge.
static void mark_loop_header(struct sn_writer *w, bool may_share_block) {
  struct sn_module *m = w->m;
  sn_region loop = w->unmarked_loop;
  if (!loop)
    return;
  w->unmarked_loop = SN_NO_VALUE;
  uint32_t num_hints = sn_num_literals(m, loop);
  uint32_t *words = sn_begin_code(w, SN_SPV_LOOP_MERGE, 2 + SN_MAX(num_hints, 1));
  words[0] = label_of(w, sn_merge_block(m, loop));
  words[2] = 0;
  memcpy(words + 2, sn_literals(m, loop), num_hints * sizeof *words);
  uint32_t offset = words + 1 - w->sections[SN_SECTION_FUNCTIONS].items;
  sn_push(w->env, &w->continue_targets, (struct sn_blank){loop, offset});
  if (!may_share_block) {
    uint32_t label = sn_fresh_id(w);
    sn_code(w, SN_SPV_BRANCH, label);
    begin_block(w, label, true);
  }
}

// ---- Terminators ----

// Where a branch into `arm` can lead instead: the jump that stands for it, or none.
static sn_value shortcut_for(struct sn_writer *w, sn_block arm, bool flat) {
  struct sn_module *m = w->m;
  sn_value jump = sn_lone_jump(m, arm);
  if (!jump || !flat || sn_arm_is_exit(m, arm))
    return jump;
  sn_value onward = sn_lone_jump(m, sn_jump_target(m, jump));
  return onward ? onward : jump;
}

static uint32_t branch_into(struct sn_writer *w, sn_block arm, sn_value shortcut) {
  struct sn_module *m = w->m;
  if (!shortcut) {
    written_block(w, arm)->fate = BRANCH_TARGET;
    return add_edge(w, arm, 0);
  }
  written_block(w, arm)->fate = BYPASSED;
  sn_block merge = sn_merge_block(m, sn_block_region(m, arm));
  if (sn_block_of(m, shortcut) == merge)
    written_block(w, merge)->fate = BYPASSED;
  // The end of a flat region, this one or one around it, now needs a label.
  struct sn_written_block *target = written_block(w, sn_jump_target(m, shortcut));
  target->fate = target->fate == CARRIES_ON ? BRANCH_TARGET : target->fate;
  return add_jump_edge(w, shortcut);
}

// Returns whether the region is flat; if not, writes its OpSelectionMerge.
static bool begin_selection(struct sn_writer *w, sn_region region) {
  struct sn_module *m = w->m;
  sn_block merge = sn_merge_block(m, region);
  if (sn_region_is_flat(m, region)) {
    written_block(w, merge)->fate = sn_num_preds(m, merge) ? CARRIES_ON : BYPASSED;
    return true;
  }
  mark_loop_header(w, false);
  sn_code(w, SN_SPV_SELECTION_MERGE, label_of(w, merge),
          sn_num_literals(m, region) ? sn_literal(m, region, 0) : 0);
  return false;
}

static void write_if(struct sn_writer *w, sn_region region) {
  struct sn_module *m = w->m;
  uint32_t words[5] = {sn_ref_id(w, sn_src(m, region, 0))};
  bool flat = begin_selection(w, region);
  mark_loop_header(w, true);
  sn_block arms[] = {sn_first_arm(m, region), sn_second_arm(m, region)};
  sn_value shortcuts[] = {shortcut_for(w, arms[0], flat), shortcut_for(w, arms[1], flat)};
  // The two labels must differ, and a flat branch must keep one that is an exit.
  if (shortcuts[0] && shortcuts[1] &&
      sn_jump_target(m, shortcuts[0]) == sn_jump_target(m, shortcuts[1]))
    shortcuts[flat && !sn_arm_is_exit(m, arms[0]) ? 0 : 1] = SN_NO_VALUE;
  for (uint32_t i = 0; i < 2; i++)
    words[1 + i] = branch_into(w, arms[i], shortcuts[i]);
  bool weighted = sn_num_literals(m, region) == 3;
  if (weighted)
    memcpy(words + 3, sn_literals(m, region) + 1, 2 * sizeof *words);
  sn_put_code(w, SN_SPV_BRANCH_CONDITIONAL, words, weighted ? 5 : 3);
}

// One that is left early becomes a switch with only a default.
static void write_scope(struct sn_writer *w, sn_region region) {
  struct sn_module *m = w->m;
  sn_block body = sn_first_arm(m, region);
  if (begin_selection(w, region)) {
    written_block(w, body)->fate = CARRIES_ON;
    return;
  }
  uint32_t zero = sn_id_of_new(w, sn_scalar(m, SN_SHAPE_U32, 0));
  sn_code(w, SN_SPV_SWITCH, zero, add_edge(w, body, 0));
}

static void write_switch(struct sn_writer *w, sn_region region) {
  struct sn_module *m = w->m;
  sn_shape shape = sn_ref_shape(m, sn_src(m, region, 0));
  uint32_t selector = sn_ref_id(w, sn_src(m, region, 0));
  uint32_t default_label = 0;
  begin_selection(w, region);
  bool may_bypass = true;
  sn_for_arms (m, arm, region) {
    sn_value jump = sn_lone_jump(m, arm);
    uint32_t label;
    if (may_bypass && sn_op(m, jump) == SN_OP_BREAK && sn_jump_region(m, jump) == region &&
        sn_num_preds(m, arm) == 1) {
      label = branch_into(w, arm, jump);
      may_bypass = !has_phis(m, sn_merge_block(m, region)); // they tell edges apart by their block
    } else {
      label = add_edge(w, arm, 0);
    }
    default_label = sn_case_is_default(m, arm) ? label : default_label;
    for (uint32_t i = 0; i < sn_num_case_values(m, arm); i++) {
      uint64_t value = sn_case_value(m, arm, i);
      value = sn_shape_base(shape) == SN_BASE_SINT ? (uint64_t)sn_sign_extend(value, shape) : value;
      sn_push(w->env, &w->operands, (uint32_t)value);
      if (sn_shape_bits(shape) == 64)
        sn_push(w->env, &w->operands, (uint32_t)(value >> 32));
      sn_push(w->env, &w->operands, label);
    }
  }
  uint32_t *words = sn_begin_code(w, SN_SPV_SWITCH, 2 + w->operands.count);
  words[0] = selector;
  words[1] = default_label;
  for (uint32_t i = 0; i < w->operands.count; i++)
    words[2 + i] = w->operands.items[i];
  w->operands.count = 0;
}

static void write_jump(struct sn_writer *w, sn_value jump) {
  struct sn_module *m = w->m;
  sn_block target = sn_jump_target(m, jump);
  sn_block block = sn_block_of(m, jump);
  // The end of a loop's body can itself be the continue target.
  if (sn_op(m, jump) == SN_OP_CONTINUE && w->label_is_plain && sn_num_preds(m, target) == 1 &&
      sn_block_region(m, block) == sn_jump_region(m, jump) && sn_next_block(m, block) == target) {
    written_block(w, target)->label = w->label;
    written_block(w, target)->fate = CARRIES_ON;
  }
  if (written_block(w, target)->fate == CARRIES_ON)
    return;
  mark_loop_header(w, true);
  sn_code(w, SN_SPV_BRANCH, add_jump_edge(w, jump));
}

// SPIR-V wants a back edge even from a continue part that never runs.
static void write_dead_continue_part(struct sn_writer *w, sn_region loop) {
  sn_code(w, SN_SPV_BRANCH, add_edge(w, sn_first_arm(w->m, loop), NO_SLOT));
}

static void write_terminator(struct sn_writer *w, sn_value v) {
  struct sn_module *m = w->m;
  sn_block block = sn_block_of(m, v);
  sn_write_location(w, v);
  if (sn_is(m, v, SN_JUMP)) {
    write_jump(w, v);
  } else if (sn_op(m, v) == SN_OP_IF) {
    write_if(w, v);
  } else if (sn_op(m, v) == SN_OP_SCOPE) {
    write_scope(w, v);
  } else if (sn_op(m, v) == SN_OP_SWITCH) {
    write_switch(w, v);
  } else if (sn_op(m, v) == SN_OP_LOOP) {
    w->counts.loops++;
    mark_loop_header(w, true);
    sn_code(w, SN_SPV_BRANCH, add_edge(w, sn_first_arm(m, v), 0));
  } else if (sn_block_role(m, block) == SN_ROLE_SECOND && !sn_num_preds(m, block)) {
    write_dead_continue_part(w, sn_block_region(m, block));
  } else {
    mark_loop_header(w, false);
    sn_write_instr(w, v);
  }
}

// ---- Blocks ----

static void write_phi(struct sn_writer *w, sn_value phi, bool starts_block) {
  struct sn_module *m = w->m;
  uint32_t type = sn_id_of(w, sn_type_of(m, phi));
  if (!starts_block) {
    uint32_t source = sn_ref_id(w, sn_src(m, phi, 0));
    sn_code(w, SN_SPV_COPY_OBJECT, type, sn_define_local(w, phi), source);
    return;
  }
  uint32_t edges = w->unmarked_loop ? 2 : sn_num_srcs(m, phi);
  uint32_t id = sn_define_local(w, phi);
  uint32_t *words = sn_begin_code(w, SN_SPV_PHI, 2 + 2 * edges);
  words[0] = type;
  words[1] = id;
  uint32_t offset = words + 2 - w->sections[SN_SECTION_FUNCTIONS].items;
  sn_push(w->env, &w->phis, (struct sn_blank){phi, offset});
}

static void fill_phis(struct sn_writer *w) {
  struct sn_module *m = w->m;
  for (uint32_t i = 0; i < w->phis.count; i++) {
    sn_value phi = w->phis.items[i].v;
    uint32_t *words = w->sections[SN_SECTION_FUNCTIONS].items + w->phis.items[i].offset;
    const struct sn_written_block *block = written_block(w, sn_block_of(m, phi));
    for (uint32_t k = 0; k < block->num_edges; k++) {
      struct sn_written_edge edge = w->edges.items[block->edges + k];
      *words++ = edge.slot == NO_SLOT ? sn_id_of_new(w, sn_undef(m, sn_type_of(m, phi)))
                                      : sn_ref_id(w, sn_src(m, phi, edge.slot));
      *words++ = edge.label;
    }
  }
  w->phis.count = 0;
}

static void start_block(struct sn_writer *w, sn_block block, enum fate fate) {
  struct sn_module *m = w->m;
  sn_region region = sn_block_region(m, block);
  bool in_loop = sn_op(m, region) == SN_OP_LOOP;
  if (fate != CARRIES_ON)
    begin_block(w, label_of(w, block), fate == BRANCH_TARGET);
  if (in_loop && sn_block_role(m, block) == SN_ROLE_FIRST)
    w->unmarked_loop = region;
  if (in_loop && sn_block_role(m, block) == SN_ROLE_SECOND) {
    w->sections[SN_SECTION_FUNCTIONS].items[sn_pop(&w->continue_targets).offset] = w->label;
    w->label_is_plain = false;
  }
}

static void write_block_body(struct sn_writer *w, sn_block block, bool starts_block) {
  struct sn_module *m = w->m;
  sn_value v = sn_first_instr(m, block);
  for (; sn_op(m, v) == SN_OP_PHI; v = sn_next(m, v))
    write_phi(w, v, starts_block);
  sn_for_phis (m, phi, block) {
    if (sn_components(m, phi))
      sn_write_views(w, phi);
  }
  for (sn_value last = sn_last_instr(m, block); v != last; v = sn_next(m, v))
    sn_write_instr(w, v);
  write_terminator(w, v);
}

static void write_locals(struct sn_writer *w, sn_value function, bool parameters) {
  sn_for_instrs (w->m, v, sn_locals(w->m, function)) {
    if ((sn_op(w->m, v) == SN_OP_FUNCTION_PARAMETER) == parameters)
      sn_write_declaration(w, v);
  }
}

void sn_write_function(struct sn_writer *w, sn_value function) {
  struct sn_module *m = w->m;
  sn_plan_function(w, function);
  sn_type type = sn_type_of(m, function);
  uint32_t type_id = sn_id_of(w, type);
  uint32_t id = sn_id_of(w, function);
  sn_write_adornments(w, function, id);
  sn_code(w, SN_SPV_FUNCTION, sn_id_of(w, sn_src_value(m, type, 0)), id, sn_literal(m, function, 0),
          type_id);
  write_locals(w, function, true);
  sn_block entry = sn_entry_block(m, function);
  start_block(w, entry, LABELLED);
  write_locals(w, function, false);
  for (uint32_t i = 0; i < w->viewed_declarations.count; i++)
    sn_write_views(w, w->viewed_declarations.items[i]);
  sn_for_blocks (m, block, function) {
    enum fate fate = written_block(w, block)->fate;
    if (fate == BYPASSED)
      continue;
    if (block != entry)
      start_block(w, block, fate);
    write_block_body(w, block, fate != CARRIES_ON);
  }
  sn_begin_code(w, SN_SPV_FUNCTION_END, 0);
  fill_phis(w);
}
