// Finds the conditions that flag A or B still holds, so that expansion need not test them again.
//
// Each condition that is tested is pushed: it goes to A, and the one before it to B. One is lost
// when a register that it read is written, at a thread switch, and at the end of its block. Linear.
#include "compiler/v3d/backend.h"

struct held {
  const struct sn_minstr *instr; // whose condition it is, or null
  uint64_t registers;
};

static bool is_same_source(struct sn_operand a, struct sn_operand b) {
  return a.kind == b.kind && (sn_is_temp(a) ? a.reg == b.reg : a.value == b.value) &&
         !((a.flags ^ b.flags) & SN_V3D_MODIFIERS);
}

// A single test sets the flag alike whether it is to hold or to fail.
static uint32_t tests_of(const struct sn_minstr *instr) {
  uint32_t tests = sn_v3d_field(instr->data, SN_V3D_TESTS);
  return sn_v3d_condition_srcs(instr) == 2 ? tests & ~SN_V3D_TEST_FAILS : tests;
}

static bool holds(const struct sn_machine *p, struct held flag, const struct sn_minstr *instr) {
  uint32_t count = sn_v3d_condition_srcs(instr);
  if (!flag.instr || sn_v3d_condition_srcs(flag.instr) != count ||
      tests_of(flag.instr) != tests_of(instr))
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (!is_same_source(sn_srcs(p, flag.instr)[i], sn_srcs(p, instr)[i]))
      return false;
  return true;
}

// Branches and flafirst can read only A.
static bool reuse(const struct sn_machine *p, struct held flags[2], struct sn_minstr *instr) {
  bool reads_b = instr->op != SN_MOP_BRANCH && instr->op != SN_V3D_FLAFIRST;
  for (uint32_t flag = 0; flag <= reads_b; flag++) {
    if (holds(p, flags[flag], instr)) {
      instr->data = sn_v3d_with_field(instr->data, SN_V3D_WRITE_IF, SN_V3D_IF_A + flag);
      return true;
    }
  }
  flags[1] = flags[0];
  flags[0] =
      (struct held){instr, sn_v3d_registers(sn_srcs(p, instr), sn_v3d_condition_srcs(instr))};
  return false;
}

bool sn_v3d_reuse_flags(struct sn_v3d *v) {
  const struct sn_machine *p = &v->code;
  struct held flags[2] = {{0}};
  bool changed = false;
  for (struct sn_minstr *instr = p->instrs.items; instr < p->instrs.items + p->instrs.count;
       instr++) {
    if (sn_v3d_condition_srcs(instr))
      changed |= reuse(p, flags, instr);
    if (!flags[0].instr && !flags[1].instr)
      continue;
    uint64_t written = sn_v3d_registers(sn_dsts(p, instr), instr->num_dsts);
    for (uint32_t i = 0; i < 2; i++)
      if ((written & flags[i].registers) || sn_v3d_ends_segment(instr))
        flags[i].instr = NULL;
  }
  return changed;
}
