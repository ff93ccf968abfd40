// SPIR-V's built-in inputs, computed from what the hardware and the driver deliver, and the
// execution modes that they depend on. docs/a6xx/interface.md has the table.
#include "compiler/a6xx/select_stages.h"
#include "compiler/machine/select/modes.h"

enum { MAX_INVOCATIONS = 2048, MAX_DIMENSION = 1024 };
enum { FLOAT_HALF = 0x3f000000, FLOAT_SIXTEENTH = 0x3d800000 };

// ---- Execution modes ----

void sn_read_execution_modes(struct sn_selector *s) {
  const struct sn_module *m = s->m;
  struct sn_a6xx_program *program = &s->out->program;
  if (sn_reads_primitives(program->stage)) {
    sn_for_instrs (m, v, m->preamble) {
      if (sn_is_mode_of(m, v, s->function))
        sn_read_primitive_mode(s, v);
    }
  } else if (program->stage == SN_ExecutionModelFragment) {
    program->flags |= sn_tests_early(m, s->function) ? SN_A6XX_EARLY_TESTS : 0;
    program->flags |= sn_shades_samples(m, s->entry_point) ? SN_A6XX_PER_SAMPLE : 0;
  }
  if (program->stage != SN_ExecutionModelGLCompute)
    return;
  uint32_t *size = program->workgroup_size;
  sn_read_workgroup_size(m, s->function, size);
  bool fits = SN_MAX(size[0], SN_MAX(size[1], size[2])) <= MAX_DIMENSION;
  if (!fits || size[0] * size[1] * size[2] - 1 >= MAX_INVOCATIONS)
    sn_refuse(s, "the Adreno 630 has no workgroup of %u by %u by %u", size[0], size[1], size[2]);
}

// ---- Compute ----

static struct sn_operand local_id(struct sn_selector *s, uint32_t component) {
  return s->out->program.workgroup_size[component] == 1
             ? sn_immediate(0)
             : sn_system_value(s, SN_A6XX_LOCAL_ID, component);
}

static struct sn_operand group_id(struct sn_selector *s, uint32_t component) {
  return sn_alu2(s, SN_A6XX_ADD_U, sn_system_value(s, SN_A6XX_WORKGROUP_ID, component),
                 sn_parameter(s, SN_A6XX_BASE_WORKGROUP + component));
}

// A dispatch is at most 65,535 workgroups wide, so 24 bits hold each factor.
static struct sn_operand global_id(struct sn_selector *s, uint32_t component) {
  uint32_t size = s->out->program.workgroup_size[component];
  struct sn_operand group = group_id(s, component);
  if (size == 1)
    return group;
  return sn_alu3(s, SN_A6XX_MAD_S24, sn_immediate(size), group, local_id(s, component));
}

static struct sn_operand local_index(struct sn_selector *s) {
  const uint32_t *size = s->out->program.workgroup_size;
  struct sn_operand index = sn_immediate(0);
  for (uint32_t i = 0, stride = 1; i < 3; stride *= size[i++]) {
    if (size[i] > 1)
      index = stride == 1
                  ? local_id(s, i)
                  : sn_alu3(s, SN_A6XX_MAD_S24, sn_immediate(stride), local_id(s, i), index);
  }
  return index;
}

// ---- Subgroups ----

static struct sn_operand lane_id(struct sn_selector *s) {
  struct sn_operand last =
      sn_alu2(s, SN_A6XX_SUB_U, sn_parameter(s, SN_A6XX_SUBGROUP_SIZE), sn_immediate(1));
  return sn_alu2(s, SN_A6XX_AND_B, local_index(s), last);
}

// One word of the mask of the lanes below `limit`.
static struct sn_operand lanes_below(struct sn_selector *s, struct sn_operand limit,
                                     uint32_t word) {
  struct sn_operand count = sn_alu2(s, SN_A6XX_SUB_U, limit, sn_immediate(32 * word));
  count = sn_alu2(s, SN_A6XX_MAX_S, count, sn_immediate(0));
  struct sn_operand above = sn_alu2(s, SN_A6XX_SHL_B, sn_immediate(UINT32_MAX), count);
  return sn_choose(s, sn_compare(s, SN_A6XX_CMPS_S, SN_A6XX_LT, count, sn_immediate(32)),
                   sn_alu1(s, SN_A6XX_NOT_B, above), sn_immediate(UINT32_MAX));
}

static struct sn_operand lane_mask(struct sn_selector *s, uint32_t built_in, uint32_t word) {
  struct sn_operand lane = lane_id(s);
  struct sn_operand next = sn_alu2(s, SN_A6XX_ADD_U, lane, sn_immediate(1));
  bool from_next = built_in == SN_BuiltInSubgroupLeMask || built_in == SN_BuiltInSubgroupGtMask;
  struct sn_operand below = lanes_below(s, from_next ? next : lane, word);
  if (built_in == SN_BuiltInSubgroupLtMask || built_in == SN_BuiltInSubgroupLeMask)
    return below;
  struct sn_operand end =
      built_in == SN_BuiltInSubgroupEqMask ? next : sn_parameter(s, SN_A6XX_SUBGROUP_SIZE);
  return sn_alu2(s, SN_A6XX_XOR_B, lanes_below(s, end, word), below);
}

static struct sn_operand compute_built_in(struct sn_selector *s, uint32_t built_in,
                                          uint32_t component) {
  const uint32_t *size = s->out->program.workgroup_size;
  if (built_in >= SN_BuiltInSubgroupEqMask && built_in <= SN_BuiltInSubgroupLtMask)
    return lane_mask(s, built_in, component);
  if (component > 2)
    sn_refuse_built_in(s, built_in);
  switch (built_in) {
  case SN_BuiltInNumWorkgroups:
    return sn_parameter(s, SN_A6XX_NUM_WORKGROUPS + component);
  case SN_BuiltInWorkgroupSize:
    return sn_immediate(size[component]);
  case SN_BuiltInWorkgroupId:
    return group_id(s, component);
  case SN_BuiltInLocalInvocationId:
    return local_id(s, component);
  case SN_BuiltInGlobalInvocationId:
    return global_id(s, component);
  case SN_BuiltInLocalInvocationIndex:
    return local_index(s);
  case SN_BuiltInSubgroupLocalInvocationId:
    return lane_id(s);
  case SN_BuiltInSubgroupId:
    return sn_alu2(s, SN_A6XX_SHR_B, local_index(s), sn_parameter(s, SN_A6XX_SUBGROUP_SHIFT));
  case SN_BuiltInNumSubgroups: {
    struct sn_operand last =
        sn_alu2(s, SN_A6XX_SHR_B, sn_immediate(size[0] * size[1] * size[2] - 1),
                sn_parameter(s, SN_A6XX_SUBGROUP_SHIFT));
    return sn_alu2(s, SN_A6XX_ADD_U, last, sn_immediate(1));
  }
  default:
    sn_refuse_built_in(s, built_in);
  }
}

// ---- Fragments ----

// An operation of category 5 without a descriptor.
static void emit_query(struct sn_selector *s, uint32_t op, struct sn_operand source, uint32_t count,
                       struct sn_operand *results) {
  struct sn_operand result = sn_new_temp(s->p, false, count);
  struct sn_minstr *instr = sn_append(s->p, op, &result, 1, &source, 1);
  sn_a6xx_set_field(instr, SN_A6XX_FIELD_TYPE, SN_A6XX_F32);
  sn_split(s, result, results);
}

static struct sn_operand sample_id(struct sn_selector *s) {
  return sn_convert(s, sn_system_value(s, SN_A6XX_SAMPLE_ID, 0), SN_A6XX_U16, SN_A6XX_U32);
}

static struct sn_operand frag_coord(struct sn_selector *s, uint32_t component) {
  struct sn_operand part = sn_system_value(s, SN_A6XX_FRAG_COORD, component);
  if (component >= 2)
    return part;
  return sn_alu2(s, SN_A6XX_MUL_F, sn_convert(s, part, SN_A6XX_U32, SN_A6XX_F32),
                 sn_immediate(FLOAT_SIXTEENTH));
}

static struct sn_operand fragment_built_in(struct sn_selector *s, uint32_t built_in,
                                           uint32_t component) {
  struct sn_operand position[2];
  switch (built_in) {
  case SN_BuiltInFragCoord:
    return frag_coord(s, component % 4);
  case SN_BuiltInFrontFacing:
    return sn_compare(s, SN_A6XX_CMPS_S, SN_A6XX_EQ, sn_system_value(s, SN_A6XX_FRONT_FACE, 0),
                      sn_immediate(0));
  case SN_BuiltInSampleId:
    s->out->program.flags |= SN_A6XX_PER_SAMPLE;
    return sample_id(s);
  case SN_BuiltInSamplePosition:
    s->out->program.flags |= SN_A6XX_PER_SAMPLE;
    emit_query(s, SN_A6XX_RGETPOS, sample_id(s), 2, position);
    return sn_alu2(s, SN_A6XX_ADD_F, position[component % 2], sn_immediate(FLOAT_HALF));
  case SN_BuiltInSampleMask:
    return component ? sn_immediate(0) : sn_system_value(s, SN_A6XX_SAMPLE_MASK, 0);
  case SN_BuiltInHelperInvocation:
    return sn_compare(s, SN_A6XX_CMPS_U, SN_A6XX_EQ, sn_system_value(s, SN_A6XX_SAMPLE_MASK, 0),
                      sn_immediate(0));
  default:
    sn_refuse_built_in(s, built_in);
  }
}

// With perspective, what is linear on the screen is (i * w, j * w, w).
const struct sn_plane *sn_barycentric_plane(struct sn_selector *s, bool is_linear) {
  struct sn_plane *plane = &s->resources->planes[is_linear];
  if (plane->count)
    return plane;
  plane->count = is_linear ? 2 : 3;
  struct sn_operand *ijw = plane->centre;
  sn_split(s, sn_barycentrics(s, is_linear ? SN_A6XX_IJ_LINEAR_PIXEL : SN_A6XX_IJ_PIXEL), ijw);
  if (!is_linear) {
    ijw[2] = sn_alu1(s, SN_A6XX_RCP, sn_system_value(s, SN_A6XX_CENTRE_RHW, 0));
    for (uint32_t i = 0; i < 2; i++)
      ijw[i] = sn_alu2(s, SN_A6XX_MUL_F, ijw[i], ijw[2]);
  }
  struct sn_operand centre = sn_collect(s, ijw, plane->count);
  emit_query(s, SN_A6XX_DSX, centre, plane->count, plane->slopes[0]);
  emit_query(s, SN_A6XX_DSY, centre, plane->count, plane->slopes[1]);
  s->out->program.flags |= SN_A6XX_NEEDS_HELPERS;
  return plane;
}

static struct sn_operand widened(struct sn_selector *s, struct sn_operand operand, bool is_float) {
  if (!sn_is_half(operand))
    return operand;
  return is_float ? sn_convert(s, operand, SN_A6XX_F16, SN_A6XX_F32)
                  : sn_convert(s, operand, SN_A6XX_U16, SN_A6XX_U32);
}

struct sn_operand sn_barycentrics_at(struct sn_selector *s, sn_value v, bool is_linear) {
  if (sn_op(s->m, v) == SN_OP_INTERPOLATE_AT_CENTROID)
    return sn_barycentrics(s, is_linear ? SN_A6XX_IJ_LINEAR_CENTROID : SN_A6XX_IJ_CENTROID);
  struct sn_operand offset[2];
  if (sn_op(s->m, v) == SN_OP_INTERPOLATE_AT_SAMPLE) {
    emit_query(s, SN_A6XX_RGETPOS, sn_in_register(s, widened(s, sn_get_src(s, v, 1), false)), 2,
               offset);
  } else {
    for (uint32_t i = 0; i < 2; i++)
      offset[i] = widened(s, sn_get(s, sn_src(s->m, v, 1), i), true);
  }
  const struct sn_plane *plane = sn_barycentric_plane(s, is_linear);
  struct sn_operand ijw[3] = {0};
  for (uint32_t i = 0; i < plane->count; i++) {
    ijw[i] = plane->centre[i];
    for (uint32_t axis = 0; axis < 2; axis++)
      ijw[i] = sn_alu3(s, SN_A6XX_MAD_F32, offset[axis], plane->slopes[axis][i], ijw[i]);
  }
  if (is_linear)
    return sn_collect(s, ijw, 2);
  struct sn_operand scale = sn_alu1(s, SN_A6XX_RCP, ijw[2]);
  for (uint32_t i = 0; i < 2; i++)
    ijw[i] = sn_alu2(s, SN_A6XX_MUL_F, ijw[i], scale);
  return sn_collect(s, ijw, 2);
}

// ---- Vertices, and every stage ----

static struct sn_operand vertex_built_in(struct sn_selector *s, uint32_t built_in) {
  switch (built_in) {
  case SN_BuiltInVertexIndex:
    return sn_system_value(s, SN_A6XX_VERTEX_ID, 0);
  case SN_BuiltInInstanceIndex:
    return sn_alu2(s, SN_A6XX_ADD_U, sn_system_value(s, SN_A6XX_INSTANCE_ID, 0),
                   sn_parameter(s, SN_A6XX_BASE_INSTANCE));
  case SN_BuiltInBaseVertex:
    return sn_parameter(s, SN_A6XX_BASE_VERTEX);
  case SN_BuiltInBaseInstance:
    return sn_parameter(s, SN_A6XX_BASE_INSTANCE);
  case SN_BuiltInDrawIndex:
    return sn_parameter(s, SN_A6XX_DRAW_INDEX);
  case SN_BuiltInViewIndex:
    return sn_system_value(s, SN_A6XX_VIEW_ID, 0);
  default:
    sn_refuse_built_in(s, built_in);
  }
}

void sn_refuse_built_in(struct sn_selector *s, uint32_t built_in) {
  sn_refuse_built_in_of(s->m, "the Adreno 630", built_in);
}

struct sn_operand sn_built_in(struct sn_selector *s, uint32_t built_in, uint32_t component) {
  if (built_in == SN_BuiltInDeviceIndex)
    return sn_immediate(0);
  if (built_in == SN_BuiltInSubgroupSize)
    return sn_parameter(s, SN_A6XX_SUBGROUP_SIZE);
  if (s->out->program.stage == SN_ExecutionModelGLCompute)
    return compute_built_in(s, built_in, component);
  if (s->out->program.stage == SN_ExecutionModelFragment)
    return fragment_built_in(s, built_in, component);
  if (sn_reads_primitives(s->out->program.stage))
    return sn_stage_built_in(s, built_in, component);
  return vertex_built_in(s, built_in);
}
