// OpSwitch. Its targets become arms, laid out so that each fallthrough leads to the next one.
//
// SPIR-V lists a case just before the one that it falls into, so the order of the list serves, and
// only the default needs a place: after the case that falls into it, or else before the case that
// it falls into, or else last.
#include "compiler/spirv/read_cf.h"

static struct sn_switch_arm *arm_for(struct sn_reader *r, struct sn_label *target,
                                     uint32_t first_arm) {
  uint32_t index = target->arm - 1;
  if (index >= first_arm && index < r->arms.count && r->arms.items[index].target == target)
    return &r->arms.items[index];
  sn_push(r->env, &r->arms, (struct sn_switch_arm){.target = target});
  // A label that is already a jump may be a case of an outer switch, and keeps that arm's number.
  if (target->jump != SN_OP_FALLTHROUGH)
    target->arm = r->arms.count;
  return sn_top(&r->arms);
}

// Gathers the values of each target.
static void collect_arms(struct sn_reader *r, const uint32_t *instr, sn_shape selector) {
  uint32_t first_arm = r->arms.count;
  uint32_t stride = sn_shape_bits(selector) == 64 ? 3 : 2;
  uint32_t count = (sn_word_count(instr) - 3) / stride;
  if (sn_word_count(instr) != 3 + count * stride)
    sn_malformed(r, "the cases do not fit the selector");
  uint32_t *arm_of_case = sn_scratch(r->env, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    struct sn_switch_arm *arm =
        arm_for(r, sn_read_label(r, instr[2 + (i + 1) * stride]), first_arm);
    arm->num_values++;
    arm_of_case[i] = arm - r->arms.items;
  }
  arm_for(r, sn_read_label(r, instr[2]), first_arm)->is_default = true;
  uint64_t *values = sn_scratch(r->env, uint64_t, count);
  for (uint32_t i = first_arm; i < r->arms.count; i++) {
    r->arms.items[i].values = values;
    values += r->arms.items[i].num_values;
    r->arms.items[i].num_values = 0;
  }
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t *words = instr + 3 + (size_t)i * stride;
    struct sn_switch_arm *arm = &r->arms.items[arm_of_case[i]];
    uint64_t high = stride == 3 ? (uint64_t)words[1] << 32 : 0;
    arm->values[arm->num_values++] = (high | words[0]) & sn_shape_mask(selector);
  }
}

static const uint32_t *branch_of(const struct sn_reader *r, const struct sn_label *label) {
  for (const uint32_t *instr = r->words + label->start;; instr += sn_word_count(instr)) {
    uint32_t opcode = sn_opcode_number(instr);
    if (opcode == SN_SPV_LABEL || opcode == SN_SPV_FUNCTION_END)
      return NULL;
    if (opcode == SN_SPV_BRANCH || opcode == SN_SPV_BRANCH_CONDITIONAL)
      return instr;
  }
}

// The case that this one falls into, found by following its outermost blocks. Null if none.
static struct sn_label *fallthrough_of(struct sn_reader *r, struct sn_label *label,
                                       sn_region region) {
  for (uint32_t steps = r->extent->end_label - r->extent->first_label; label && steps; steps--) {
    const uint32_t *instr = label->merge ? r->words + label->merge : branch_of(r, label);
    if (!instr)
      break;
    bool conditional = sn_opcode_number(instr) == SN_SPV_BRANCH_CONDITIONAL;
    sn_need_words(r, instr, conditional ? 4 : 2);
    label = NULL;
    for (uint32_t word = 1 + conditional; word <= 1U + 2 * conditional; word++) {
      struct sn_label *target = sn_read_label(r, instr[word]);
      if (target->jump == SN_OP_FALLTHROUGH && target->region == region)
        return target;
      label = target->jump ? label : target;
    }
  }
  return NULL;
}

struct sn_step sn_read_switch(struct sn_reader *r, const uint32_t *merge, const uint32_t *instr) {
  sn_need_words(r, instr, 3);
  sn_ref selector = sn_read_value(r, instr[1]);
  sn_shape shape = sn_ref_shape(r->m, selector);
  if (!sn_shape_is_int(shape) || sn_shape_components(shape) != 1)
    sn_malformed(r, "the selector is not an integer");
  struct sn_region_frame frame = {.header = r->label,
                                  .merge = sn_read_label(r, merge[1]),
                                  .first_arm = r->arms.count,
                                  .next_arm = r->arms.count};
  frame.region = sn_open_region(
      r, &(struct sn_expr){SN_OP_SWITCH, 0, SN_NO_VALUE, 1, !!merge[2], &selector, merge + 2});
  sn_mark_label(r, frame.merge, SN_OP_BREAK, frame.region);
  collect_arms(r, instr, shape);
  for (uint32_t i = frame.first_arm; i < r->arms.count; i++) {
    if (!r->arms.items[i].target->jump)
      sn_mark_label(r, r->arms.items[i].target, SN_OP_FALLTHROUGH, frame.region);
  }
  const struct sn_switch_arm *last = sn_top(&r->arms);
  if (!last->num_values && last->target->region == frame.region && last->target != frame.merge)
    frame.second = fallthrough_of(r, last->target, frame.region);
  sn_push_frame(r, frame);
  return SN_END_OF_ARM;
}

static void place_arm(struct sn_reader *r, sn_region region, struct sn_switch_arm *arm) {
  arm->block = sn_add_case(r->m, region);
  sn_set_case(r->m, arm->block, arm->is_default, arm->values, arm->num_values);
}

void sn_prepare_fallthrough(struct sn_reader *r, const struct sn_label *target) {
  struct sn_region_frame *frame = sn_top(&r->frames);
  while (frame->region != target->region)
    frame--;
  if (frame->fallen_into == target->arm)
    return;
  if (frame->fallen_into)
    sn_malformed(r, "control flow is not structured: a case falls into two others");
  frame->fallen_into = target->arm;
  place_arm(r, frame->region, &r->arms.items[target->arm - 1]);
}

struct sn_step sn_enter_next_case(struct sn_reader *r, struct sn_region_frame *frame) {
  struct sn_switch_arm *arm = &r->arms.items[frame->next_arm];
  if (frame->fallen_into)
    arm = &r->arms.items[frame->fallen_into - 1];
  else if (arm->target == frame->second && !sn_top(&r->arms)->started)
    arm = sn_top(&r->arms);
  if (!arm->block)
    place_arm(r, frame->region, arm);
  arm->started = true;
  frame->fallen_into = 0;
  while (frame->next_arm < r->arms.count && r->arms.items[frame->next_arm].started)
    frame->next_arm++;
  r->b.block = arm->block;
  r->label = frame->header;
  if (arm->target->jump == SN_OP_FALLTHROUGH && arm->target->region == frame->region)
    return (struct sn_step){arm->target, arm->block};
  return sn_branch_to(r, arm->target);
}
