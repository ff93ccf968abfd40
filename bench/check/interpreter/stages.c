// Execution modes, and how the invocations of each stage map to lanes.
#include "bench/check/interpreter/stages.h"

#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"

enum { GRAPHICS_BATCH = 256 }; // a multiple of every subgroup size

// ---- Execution modes ----

static void read_local_size(struct machine *vm, sn_value mode, bool by_id) {
  for (uint32_t i = 0; i < 3; i++) {
    if (by_id) {
      struct operand size = machine_operand(vm, sn_src(vm->m, mode, 1 + i));
      vm->stage->local_size[i] = operand_cell(&size, 0, 0)->bits;
    } else {
      vm->stage->local_size[i] = sn_literal(vm->m, mode, 1 + i);
    }
  }
}

static void read_fast_math_default(struct machine *vm, sn_value mode) {
  enum { ASSUMES_NO_SPECIALS = 7 }; // NotNaN, NotInf, NSZ
  struct operand flags = machine_operand(vm, sn_src(vm->m, mode, 2));
  uint32_t bits = sn_shape_bits(sn_shape_of(vm->m, sn_src_value(vm->m, mode, 1)));
  vm->float_modes[bits / 32].keeps_specials = !(flags.cells->bits & ASSUMES_NO_SPECIALS);
}

static void read_mode(struct machine *vm, sn_value mode) {
  const uint32_t *words = sn_literals(vm->m, mode);
  uint32_t width = sn_num_literals(vm->m, mode) > 1 ? words[1] : 0;
  struct float_mode *floats = &vm->float_modes[SN_MIN(width / 32, 2)];
  switch (words[0]) {
  case SN_ExecutionModeLocalSize:
  case SN_ExecutionModeLocalSizeId:
    read_local_size(vm, mode, words[0] == SN_ExecutionModeLocalSizeId);
    break;
  case SN_ExecutionModeDerivativeGroupQuadsKHR:
    vm->stage->quads_are_square = true;
    break;
  case SN_ExecutionModeSignedZeroInfNanPreserve:
    floats->keeps_specials = true;
    break;
  case SN_ExecutionModeFPFastMathDefault:
    read_fast_math_default(vm, mode);
    break;
  case SN_ExecutionModeDenormPreserve:
    floats->denormals = DENORMALS_KEPT;
    break;
  case SN_ExecutionModeDenormFlushToZero:
    floats->denormals = DENORMALS_FLUSHED;
    break;
  case SN_ExecutionModeRoundingModeRTZ:
    floats->rounding = ROUND_TO_ZERO;
    break;
  default:
    break;
  }
}

// A constant that is decorated as WorkgroupSize overrides the execution mode.
static void read_size_constant(struct machine *vm) {
  sn_for_instrs (vm->m, v, vm->m->globals) {
    const uint32_t *built_in = sn_decoration(vm->m, v, SN_DecorationBuiltIn);
    if (!built_in || *built_in != SN_BuiltInWorkgroupSize || sn_op(vm->m, v) == SN_OP_VARIABLE)
      continue;
    struct operand size = machine_operand(vm, sn_whole(v));
    for (uint32_t i = 0; i < 3; i++)
      vm->stage->local_size[i] = operand_cell(&size, 0, i)->bits;
  }
}

static uint64_t bounded_volume(const uint32_t size[3]) {
  return SN_MIN(SN_MIN((uint64_t)size[0] * size[1], UINT32_MAX) * size[2], UINT32_MAX);
}

void stage_init(struct machine *vm) {
  const struct sn_module *m = vm->m;
  struct stage_state *stage = vm->stage;
  *stage = (struct stage_state){.local_size = {1, 1, 1}};
  sn_for_instrs (m, v, m->preamble) {
    bool is_mode = sn_op(m, v) == SN_OP_EXECUTION_MODE || sn_op(m, v) == SN_OP_EXECUTION_MODE_ID;
    if (is_mode && sn_src_value(m, v, 0) == sn_src_value(m, vm->entry_point, 0))
      read_mode(vm, v);
  }
  if (vm->workload->stage != STAGE_COMPUTE) {
    const struct primitives *primitives = &vm->workload->primitives;
    stage->invocations = stage_takes_primitives(vm->workload->stage)
                             ? (uint64_t)primitives->count * primitives->invocations
                             : workload_records(vm->workload);
    vm->num_lanes = vm->workload->stage == STAGE_TESS_CONTROL
                        ? primitives->invocations
                        : SN_MIN(stage->invocations, GRAPHICS_BATCH);
    return;
  }
  read_size_constant(vm);
  uint64_t lanes = bounded_volume(stage->local_size);
  if (!lanes || lanes > MAX_LANES)
    machine_stop(vm, RUN_UNSUPPORTED, "a workgroup of %llu invocations", (unsigned long long)lanes);
  vm->num_lanes = lanes;
  stage->invocations = lanes * bounded_volume(vm->workload->groups);
}

// ---- Built-in inputs ----

// Quads follow one another row by row, in a grid that is `width` wide.
static void place_in_quads(uint32_t number, uint32_t width, uint32_t place[2]) {
  uint32_t quads_a_row = SN_MAX(width / 2, 1);
  place[0] = number / 4 % quads_a_row * 2 + number % 2;
  place[1] = number / 4 / quads_a_row * 2 + number / 2 % 2;
}

void stage_pixel(const struct machine *vm, uint32_t lane, uint32_t pixel[2]) {
  place_in_quads(vm->first_invocation + lane, vm->workload->width, pixel);
}

static uint32_t coordinate(uint32_t index, const uint32_t size[3], uint32_t axis) {
  for (uint32_t i = 0; i < axis; i++)
    index /= size[i];
  return index % size[axis];
}

static uint32_t local_index(const struct stage_state *stage, uint32_t lane) {
  if (!stage->quads_are_square)
    return lane;
  uint32_t place[2];
  place_in_quads(lane, stage->local_size[0], place);
  return place[1] * stage->local_size[0] + place[0];
}

static uint32_t subgroup_mask(uint32_t built_in, uint32_t id, uint32_t size, uint32_t word) {
  uint32_t mask = 0;
  for (uint32_t other = 32 * word; other < size && other < 32 * word + 32; other++) {
    bool below = built_in == SN_BuiltInSubgroupLtMask || built_in == SN_BuiltInSubgroupLeMask;
    bool above = built_in == SN_BuiltInSubgroupGtMask || built_in == SN_BuiltInSubgroupGeMask;
    bool itself = built_in != SN_BuiltInSubgroupLtMask && built_in != SN_BuiltInSubgroupGtMask;
    mask |= (uint32_t)(other < id ? below : other > id ? above : itself) << other % 32;
  }
  return mask;
}

// False if it is not a built-in of workgroups or subgroups.
static bool group_built_in(const struct machine *vm, uint32_t built_in, uint32_t lane, uint32_t i,
                           uint64_t *value) {
  const uint32_t *size = vm->stage->local_size;
  const uint32_t *groups = vm->workload->groups;
  const uint32_t *base = vm->workload->base_group;
  uint32_t group = vm->first_invocation / vm->num_lanes;
  uint32_t local = local_index(vm->stage, lane);
  uint32_t subgroup = vm->workload->subgroup_size;
  if (built_in == SN_BuiltInNumWorkgroups)
    *value = groups[i];
  else if (built_in == SN_BuiltInWorkgroupSize)
    *value = size[i];
  else if (built_in == SN_BuiltInWorkgroupId)
    *value = base[i] + coordinate(group, groups, i);
  else if (built_in == SN_BuiltInLocalInvocationId)
    *value = coordinate(local, size, i);
  else if (built_in == SN_BuiltInGlobalInvocationId)
    *value = (base[i] + coordinate(group, groups, i)) * size[i] + coordinate(local, size, i);
  else if (built_in == SN_BuiltInLocalInvocationIndex)
    *value = local;
  else if (built_in == SN_BuiltInSubgroupSize)
    *value = subgroup;
  else if (built_in == SN_BuiltInNumSubgroups)
    *value = (vm->num_lanes + subgroup - 1) / subgroup;
  else if (built_in == SN_BuiltInSubgroupId)
    *value = lane / subgroup;
  else if (built_in == SN_BuiltInSubgroupLocalInvocationId)
    *value = lane % subgroup;
  else if (built_in >= SN_BuiltInSubgroupEqMask && built_in <= SN_BuiltInSubgroupLtMask)
    *value = subgroup_mask(built_in, lane % subgroup, subgroup, i);
  else
    return false;
  return true;
}

static struct cell float_cell(double value) {
  return cell_of(real_encode(value, 32), 0);
}

static struct cell fragment_coordinate(const struct machine *vm, uint32_t lane, uint32_t i) {
  struct float_mode single = {.bits = 32};
  uint32_t pixel[2];
  stage_pixel(vm, lane, pixel);
  if (i < 2)
    return float_cell(pixel[i] + 0.5);
  double value = i == 2 ? vm->workload->depth
                        : workload_inverse_w(vm->workload, pixel[0] + 0.5, pixel[1] + 0.5);
  return real_to_cell(single, real_within(single, real_exactly(value), 2));
}

// The coordinates lie on a grid that makes the third exact.
static struct cell tessellation_coordinate(const struct primitives *primitives, uint32_t point,
                                           uint32_t i) {
  const float *uv = primitives->coordinates[point];
  if (i < 2)
    return float_cell(uv[i]);
  return float_cell(primitives->domain == TESS_TRIANGLES ? 1.0 - uv[0] - uv[1] : 0);
}

// False if it is not a built-in of the stages that take primitives.
static bool primitive_built_in(const struct machine *vm, uint32_t built_in, uint32_t lane,
                               uint32_t i, struct cell *cell) {
  const struct primitives *primitives = &vm->workload->primitives;
  uint32_t invocation = vm->first_invocation + lane;
  if (built_in == SN_BuiltInPrimitiveId)
    *cell = cell_of(primitives->first_id + invocation / primitives->invocations, 0);
  else if (built_in == SN_BuiltInInvocationId)
    *cell = cell_of(invocation % primitives->invocations, 0);
  else if (built_in == SN_BuiltInPatchVertices)
    *cell = cell_of(primitives->vertices, 0);
  else if (built_in == SN_BuiltInTessCoord)
    *cell = tessellation_coordinate(primitives, invocation % primitives->invocations, i);
  else
    return false;
  return true;
}

struct cell stage_built_in(struct machine *vm, uint32_t built_in, uint32_t lane, uint32_t i) {
  uint64_t value;
  if (group_built_in(vm, built_in, lane, i, &value)) {
    bool open = vm->workload->stage != STAGE_COMPUTE && built_in != SN_BuiltInSubgroupSize;
    return cell_of(value, open ? CELL_DOUBTFUL : 0);
  }
  struct cell cell;
  if (stage_takes_primitives(vm->workload->stage) &&
      primitive_built_in(vm, built_in, lane, i, &cell))
    return cell;
  switch (built_in) {
  case SN_BuiltInVertexIndex:
    return cell_of(vm->workload->base_vertex + vm->first_invocation + lane, 0);
  case SN_BuiltInBaseVertex:
    return cell_of(vm->workload->base_vertex, 0);
  case SN_BuiltInInstanceIndex:
  case SN_BuiltInBaseInstance:
    return cell_of(vm->workload->base_instance, 0);
  case SN_BuiltInDrawIndex:
    return cell_of(vm->workload->draw_index, 0);
  case SN_BuiltInFragCoord:
    return fragment_coordinate(vm, lane, i);
  case SN_BuiltInSamplePosition:
    return float_cell(0.5);
  case SN_BuiltInFrontFacing:
  case SN_BuiltInSampleMask:
    return cell_of(1, 0);
  case SN_BuiltInHelperInvocation:
    return cell_of(vm->lanes[lane].helper, 0);
  case SN_BuiltInDeviceIndex:
  case SN_BuiltInViewIndex:
  case SN_BuiltInPrimitiveId:
  case SN_BuiltInLayer:
  case SN_BuiltInViewportIndex:
  case SN_BuiltInSampleId:
  case SN_BuiltInShadingRateKHR:
    return cell_of(0, 0);
  case SN_BuiltInPointCoord: // of a triangle
  case SN_BuiltInClipDistance:
  case SN_BuiltInCullDistance:
    return UNDEFINED_CELL;
  default: {
    const struct sn_enumerant *known = sn_enumerant_by_value('B', built_in);
    machine_stop(vm, RUN_UNSUPPORTED, "the built-in %s", known ? known->name : "of a vendor");
  }
  }
}

// ---- Helper lanes ----

// HelperInvocation is volatile, so its variable follows.
void run_demote(struct machine *vm, struct step *step) {
  (void)step;
  for_active_lanes (vm, lane)
    vm->lanes[lane].helper = true;
  const struct objects *objects = &vm->memories->objects;
  for (uint32_t i = 0; i < objects->count; i++) {
    const struct object *object = &objects->items[i];
    const uint32_t *built_in = sn_decoration(vm->m, object->variable, SN_DecorationBuiltIn);
    if (built_in && *built_in == SN_BuiltInHelperInvocation)
      stage_fill_input(vm, object->variable, object->cells);
  }
}

void run_is_helper(struct machine *vm, struct step *step) {
  for_active_lanes (vm, lane)
    step->out[lane] = cell_of(vm->lanes[lane].helper, 0);
}
