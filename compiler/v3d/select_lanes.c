// Which lanes are active: the mask, the writes that obey it, and the operations on lanes
// themselves.
//
// One register holds for each lane the tag of the block that it waits for, so the cost in registers
// does not grow with the nesting. It exists only while some lane may be waiting.
#include "compiler/v3d/flow.h"

// ---- Variables ----

struct sn_operand sn_v3d_new_variable(struct sn_v3d_selector *s, uint32_t home,
                                      struct sn_operand initial) {
  struct sn_operand name = sn_new_temp(s->p, false, 1);
  sn_push(s->m->env, &s->flow->variables, (struct sn_v3d_variable){name, initial, home});
  return name;
}

void sn_v3d_write_variable(struct sn_v3d_selector *s, struct sn_operand variable,
                           struct sn_v3d_condition condition, struct sn_operand value) {
  if (sn_v3d_has_tests(condition)) {
    struct sn_operand srcs[] = {value, variable};
    variable.flags |= SN_TIED;
    sn_v3d_append_if(s, condition, SN_V3D_MOV, &variable, 1, srcs, 2);
  } else if (!sn_v3d_field(condition.code, SN_V3D_INVERTED)) {
    sn_append(s->p, SN_MOP_COPY, &variable, 1, &value, 1);
  }
}

struct sn_operand sn_v3d_read_variable(struct sn_v3d_selector *s, struct sn_operand variable) {
  return sn_v3d_alu1(s, SN_MOP_COPY, variable);
}

// ---- The mask ----

struct sn_v3d_condition sn_v3d_is_unparked(struct sn_operand waits) {
  return sn_v3d_test(SN_V3D_EQUAL, waits, sn_immediate(0));
}

struct sn_v3d_condition sn_v3d_active(struct sn_v3d_selector *s) {
  const struct sn_v3d_flow *flow = s->flow;
  return flow->holders ? sn_v3d_both(s, sn_v3d_is_unparked(flow->waits), flow->tests) : flow->tests;
}

bool sn_v3d_is_masked(const struct sn_v3d_selector *s) {
  return s->flow->holders || s->flow->tests.code;
}

bool sn_v3d_lanes_agree(struct sn_v3d_selector *s) {
  return !sn_v3d_is_masked(s) && !s->flow->kills && !(s->out->program.flags & SN_V3D_KILLS);
}

void sn_v3d_hold_waits(struct sn_v3d_selector *s) {
  if (s->flow->holders++)
    return;
  s->flow->waits = sn_v3d_new_variable(s, s->p->blocks.count - 1, sn_immediate(0));
  s->flow->last_tag = 0;
}

void sn_v3d_release_waits(struct sn_v3d_selector *s) {
  s->flow->holders--;
}

// No tag is used twice while the register lasts: in a loop, the earlier block would wake the lanes
// that wait for the later one.
void sn_v3d_park(struct sn_v3d_selector *s, uint32_t *tag, struct sn_v3d_condition condition) {
  condition = sn_v3d_both(s, sn_v3d_active(s), condition);
  if (!*tag) {
    sn_v3d_hold_waits(s);
    *tag = ++s->flow->last_tag;
  }
  sn_v3d_write_variable(s, s->flow->waits, condition, sn_immediate(*tag));
}

void sn_v3d_wake(struct sn_v3d_selector *s, uint32_t tag) {
  sn_v3d_release_waits(s);
  if (s->flow->holders)
    sn_v3d_write_variable(s, s->flow->waits,
                          sn_v3d_test(SN_V3D_EQUAL, s->flow->waits, sn_immediate(tag)),
                          sn_immediate(0));
}

// ---- Operations ----

struct sn_operand sn_v3d_sample_flags(struct sn_v3d_selector *s) {
  struct sn_operand flags = sn_new_temp(s->p, false, 1);
  sn_append(s->p, SN_V3D_MSF, &flags, 1, NULL, 0)->reads = SN_LANES;
  return flags;
}

void sn_v3d_discard(struct sn_v3d_selector *s, struct sn_v3d_condition lanes) {
  struct sn_operand none = sn_immediate(0);
  struct sn_minstr *instr = sn_v3d_append_if(s, lanes, SN_V3D_SETMSF, NULL, 0, &none, 1);
  instr->writes = SN_LANES | SN_GLOBAL; // a store must stay on its side of it
  s->out->program.flags |= SN_V3D_KILLS;
}

// A lane that the hardware did not start has no sample flag.
static struct sn_operand elect(struct sn_v3d_selector *s) {
  struct sn_operand flags = sn_v3d_sample_flags(s);
  struct sn_v3d_condition stands = sn_v3d_both(s, sn_v3d_active(s), sn_v3d_is_true(flags));
  struct sn_operand is_first = sn_new_temp(s->p, false, 1);
  sn_v3d_append_if(s, stands, SN_V3D_FLAFIRST, &is_first, 1, NULL, 0);
  s->out->program.flags |= SN_V3D_USES_SUBGROUPS;
  return sn_v3d_alu1(s, SN_V3D_NEG, is_first);
}

bool sn_v3d_select_lanes(struct sn_v3d_selector *s, sn_value v) {
  switch (sn_op(s->m, v)) {
  case SN_OP_DEMOTE_TO_HELPER_INVOCATION:
    sn_v3d_discard(s, sn_v3d_active(s));
    return true;
  case SN_OP_IS_HELPER_INVOCATION_EXT: // lowering has accounted for demotes
    sn_v3d_define(s, v, 0, sn_v3d_built_in(s, SN_BuiltInHelperInvocation, 0));
    return true;
  case SN_OP_GROUP_NON_UNIFORM_ELECT:
    sn_v3d_define(s, v, 0, elect(s));
    return true;
  default:
    return false;
  }
}
