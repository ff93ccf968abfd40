// A compute shader's built-ins, from the two payload registers:
//
//   rf0   | workgroup y : 16 | workgroup x : 16 |
//   rf2   | invocation : n | slot in shared memory : 16 - n | workgroup z : 16 |
#include "compiler/machine/select/modes.h"
#include "compiler/v3d/select_interface.h"

enum { MOST_INVOCATIONS = 256 };

static uint32_t invocations(const struct sn_v3d_selector *s) {
  const uint32_t *size = s->out->program.workgroup_size;
  return size[0] * size[1] * size[2];
}

static uint32_t index_bits(const struct sn_v3d_selector *s) {
  return invocations(s) <= 64 ? 6 : invocations(s) <= 128 ? 7 : 8;
}

void sn_v3d_begin_compute(struct sn_v3d_selector *s) {
  uint32_t *size = s->out->program.workgroup_size;
  sn_read_workgroup_size(s->m, s->function, size);
  if (SN_MAX(size[0], SN_MAX(size[1], size[2])) > MOST_INVOCATIONS ||
      invocations(s) - 1 >= MOST_INVOCATIONS) {
    sn_v3d_refuse(s, "V3D 4.2 has no workgroup of %u by %u by %u: at most %d invocations", size[0],
                  size[1], size[2], MOST_INVOCATIONS);
  }
}

void sn_v3d_keep_workgroups_apart(struct sn_v3d_selector *s) {
  if (invocations(s) % SN_V3D_LANES)
    s->out->program.flags |= SN_V3D_USES_SUBGROUPS;
}

struct sn_operand sn_v3d_workgroup_slot(struct sn_v3d_selector *s) {
  sn_v3d_keep_workgroups_apart(s);
  struct sn_operand top = sn_v3d_shift(s, SN_V3D_SHL, s->interface->payload[2], index_bits(s));
  return sn_v3d_shift(s, SN_V3D_SHR, top, 16 + index_bits(s));
}

static struct sn_operand group_id(struct sn_v3d_selector *s, uint32_t component) {
  struct sn_operand word = s->interface->payload[component & 2];
  struct sn_operand id = component == 1 ? sn_v3d_shift(s, SN_V3D_SHR, word, 16)
                                        : sn_v3d_alu2(s, SN_V3D_AND, word, sn_immediate(0xffff));
  return sn_v3d_add(s, id, sn_v3d_parameter(s, SN_V3D_BASE_WORKGROUP, component));
}

// Every factor here fits in 23 bits.
static struct sn_operand times(struct sn_v3d_selector *s, struct sn_operand a, uint32_t factor) {
  return factor & (factor - 1) ? sn_v3d_alu2(s, SN_V3D_SMUL24, a, sn_immediate(factor))
                               : sn_v3d_shift(s, SN_V3D_SHL, a, __builtin_ctz(factor));
}

// The invocation's index over a divisor. Neither exceeds 256, so 16 bits of a reciprocal are exact.
static struct sn_operand index_over(struct sn_v3d_selector *s, uint32_t divisor) {
  if (divisor >= invocations(s))
    return sn_immediate(0);
  uint32_t twos = __builtin_ctz(divisor);
  uint32_t odd = divisor >> twos;
  struct sn_operand index =
      sn_v3d_shift(s, SN_V3D_SHR, s->interface->payload[2], 32 - index_bits(s) + twos);
  return odd == 1 ? index : sn_v3d_shift(s, SN_V3D_SHR, times(s, index, 0x10000 / odd + 1), 16);
}

static struct sn_operand local_id(struct sn_v3d_selector *s, uint32_t component) {
  const uint32_t *sizes = s->out->program.workgroup_size;
  uint32_t size = sizes[component];
  if (size == 1)
    return sn_immediate(0);
  uint32_t stride = (component > 0 ? sizes[0] : 1) * (component > 1 ? sizes[1] : 1);
  struct sn_operand rows = index_over(s, stride);
  if (stride * size == invocations(s))
    return rows;
  if (!(size & (size - 1)))
    return sn_v3d_alu2(s, SN_V3D_AND, rows, sn_immediate(size - 1));
  return sn_v3d_alu2(s, SN_V3D_SUB, rows, times(s, index_over(s, stride * size), size));
}

static struct sn_operand global_id(struct sn_v3d_selector *s, uint32_t component) {
  struct sn_operand first =
      times(s, group_id(s, component), s->out->program.workgroup_size[component]);
  return sn_v3d_add(s, first, local_id(s, component));
}

struct sn_operand sn_v3d_compute_built_in(struct sn_v3d_selector *s, uint32_t built_in,
                                          uint32_t component) {
  if (component > 2)
    sn_v3d_refuse_built_in(s, built_in);
  switch (built_in) {
  case SN_BuiltInNumWorkgroups:
    return sn_v3d_parameter(s, SN_V3D_NUM_WORKGROUPS, component);
  case SN_BuiltInWorkgroupSize:
    return sn_immediate(s->out->program.workgroup_size[component]);
  case SN_BuiltInWorkgroupId:
    sn_v3d_keep_workgroups_apart(s);
    return group_id(s, component);
  case SN_BuiltInLocalInvocationId:
    return local_id(s, component);
  case SN_BuiltInGlobalInvocationId:
    return global_id(s, component);
  case SN_BuiltInLocalInvocationIndex:
    return index_over(s, 1);
  case SN_BuiltInSubgroupLocalInvocationId:
    s->out->program.flags |= SN_V3D_USES_SUBGROUPS;
    return sn_v3d_alu0(s, SN_V3D_EIDX);
  case SN_BuiltInSubgroupId:
    s->out->program.flags |= SN_V3D_USES_SUBGROUPS;
    return index_over(s, SN_V3D_LANES);
  case SN_BuiltInNumSubgroups:
    return sn_immediate((invocations(s) + SN_V3D_LANES - 1) / SN_V3D_LANES);
  default:
    sn_v3d_refuse_built_in(s, built_in);
  }
}
