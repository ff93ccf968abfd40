// Fills input variables from attributes, varyings and the records of primitives.
#include <math.h>

#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"
#include "bench/check/interpreter/stages.h"

static const struct varying *varying_at(const struct workload *workload, uint32_t word) {
  for (size_t i = 0; i < workload->num_varyings; i++) {
    if (workload->varyings[i].location == word / 4)
      return &workload->varyings[i];
  }
  return NULL;
}

// Where the plane has the value that perspective gives to this window position.
static void foreshorten(const struct workload *workload, double at[2]) {
  double inverse_w = workload_inverse_w(workload, at[0], at[1]);
  at[0] /= workload->corner_w[1] * inverse_w;
  at[1] /= workload->corner_w[2] * inverse_w;
}

// A rasteriser works from the corners of a triangle that is twice the target's size, so the error
// is a few roundings of the greatest value there.
static struct cell interpolate(const struct machine *vm, const struct varying *varying, uint32_t i,
                               uint32_t lane, bool linear) {
  uint32_t pixel[2];
  stage_pixel(vm, lane, pixel);
  double at[] = {pixel[0] + 0.5, pixel[1] + 0.5};
  if (!linear)
    foreshorten(vm->workload, at);
  double b = varying->b[i];
  double c = varying->c[i];
  double reach = 2 * (fabs(b) * vm->workload->width + fabs(c) * vm->workload->height);
  struct real x = {varying->a[i] + b * at[0] + c * at[1], 0, 0};
  x.error = reach > 0 ? 4 * real_ulp(RECORD_FLOATS, fabsf(varying->a[i]) + reach) : 0;
  return real_to_cell(RECORD_FLOATS, real_rounded(RECORD_FLOATS, x));
}

// A vertex past the patch's last is undefined, and so is a level that the domain does not use.
static struct cell record_word(const struct machine *vm, const struct port *port, uint32_t i,
                               uint32_t lane) {
  const struct primitives *primitives = &vm->workload->primitives;
  bool of_patch = port->vertex == NO_VERTEX;
  size_t offset = 0;
  if (4 * (size_t)i >= port_in_record(vm, port, &offset) ||
      (!of_patch && port->vertex >= primitives->vertices))
    return UNDEFINED_CELL;
  offset += primitive_record(primitives, (vm->first_invocation + lane) / primitives->invocations,
                             of_patch ? primitives->vertices : port->vertex);
  return bytes_read(&vm->memories->of_workload[primitives->memory], offset + 4 * (size_t)i, 4);
}

// The port's word `number`.
static struct cell input_word(const struct machine *vm, const struct port *port, uint32_t number,
                              uint32_t lane) {
  const struct workload *workload = vm->workload;
  if (stage_takes_primitives(workload->stage))
    return record_word(vm, port, number, lane);
  uint32_t word = port->word + number;
  if (workload->stage == STAGE_FRAGMENT) {
    const struct varying *varying = varying_at(workload, word);
    if (!varying)
      return UNDEFINED_CELL;
    return varying->flat ? cell_of(varying->bits[word % 4], 0)
                         : interpolate(vm, varying, word % 4, lane, port->linear);
  }
  size_t offset = 16 * (size_t)(vm->first_invocation + lane) + 4 * (size_t)(word % 4);
  for (size_t i = 0; i < workload->num_attributes; i++) {
    const struct byte_memory *memory = &vm->memories->of_workload[workload->attributes[i].memory];
    if (workload->attributes[i].location == word / 4 && offset + 4 <= memory->result->size)
      return bytes_read(memory, offset, 4);
  }
  return UNDEFINED_CELL;
}

static struct cell input_cell(struct machine *vm, const struct port *port, uint32_t i,
                              uint32_t lane) {
  sn_shape scalar = port->type->scalar;
  bool is_level =
      port->built_in == SN_BuiltInTessLevelOuter || port->built_in == SN_BuiltInTessLevelInner;
  if (port->built_in != NO_BUILT_IN && port->vertex == NO_VERTEX && !is_level)
    return stage_built_in(vm, port->built_in, lane, i);
  struct cell cell = input_word(vm, port, i * port_words(scalar), lane);
  if (port_words(scalar) == 2) {
    struct cell high = input_word(vm, port, 2 * i + 1, lane);
    return cell_of(high.bits << 32 | cell.bits, cell_taint(high) | cell_taint(cell));
  }
  if (sn_shape_is_float(scalar) && scalar_width(scalar) == 16) {
    struct float_mode half = machine_float_mode(vm, scalar);
    return real_to_cell(half, real_rounded(half, real_from_cell(RECORD_FLOATS, cell)));
  }
  cell.bits &= sn_shape_mask(scalar);
  return cell;
}

void stage_fill_input(struct machine *vm, sn_value variable, struct cell *cells) {
  if (sn_decoration(vm->m, variable, SN_DecorationPerVertexKHR))
    machine_stop(vm, RUN_UNSUPPORTED, "an input that is PerVertexKHR");
  size_t size = machine_type(vm, sn_pointee(vm->m, sn_type_of(vm->m, variable)))->cells;
  size_t top = vm->env->scratch.top;
  struct ports ports = stage_ports(vm, variable);
  for (const struct port *port = ports.items; port != ports.items + ports.count; port++) {
    for (uint32_t lane = 0; lane < vm->batch_size; lane++) {
      for (uint32_t i = 0; i < port->type->cells; i++)
        cells[lane * size + port->first_cell + i] = input_cell(vm, port, i, lane);
    }
  }
  sn_arena_drop_to(&vm->env->scratch, top);
}

static bool points_at_linear_input(const struct sn_module *m, sn_value pointer) {
  for (; sn_is(m, pointer, SN_DEREF); pointer = sn_src_value(m, pointer, 0)) {
    sn_type parent = sn_pointee(m, sn_type_of(m, sn_src_value(m, pointer, 0)));
    if (sn_op(m, pointer) == SN_OP_DEREF_STRUCT &&
        sn_member_decoration(m, parent, sn_literal(m, pointer, 0), SN_DecorationNoPerspective))
      return true;
  }
  return sn_decoration(m, pointer, SN_DecorationNoPerspective);
}

// How many differences to the quad's neighbour along an axis the offset is worth. With perspective
// it is the input over w that is a plane, so they count by the ratio of w there and at the offset.
static struct real offset_in_steps(const struct machine *vm, const struct step *step, uint32_t lane,
                                   uint32_t axis) {
  const double grid = 1.0 / 16; // the coarsest that Vulkan allows
  const struct workload *workload = vm->workload;
  struct float_mode mode = machine_float_mode(vm, step->in[1].type->scalar);
  struct real offset = real_from_cell(mode, step_in(step, 1, lane, axis));
  offset.error += grid;
  offset.state |= fabs(offset.value) > 0.5 ? CELL_UNDEFINED : 0;
  if (!workload_has_perspective(workload) ||
      points_at_linear_input(vm->m, sn_src_value(vm->m, step->instr, 0)))
    return offset;
  uint32_t own[2];
  uint32_t other[2];
  stage_pixel(vm, lane, own);
  stage_pixel(vm, lane ^ 1U << axis, other);
  double x = own[0] + 0.5 + real_from_cell(mode, step_in(step, 1, lane, 0)).value;
  double y = own[1] + 0.5 + real_from_cell(mode, step_in(step, 1, lane, 1)).value;
  double there = workload_inverse_w(workload, x, y);
  double doubt = fabs(workload_inverse_w(workload, x + grid, y) - there) +
                 fabs(workload_inverse_w(workload, x, y + grid) - there);
  double ratio = workload_inverse_w(workload, other[0] + 0.5, other[1] + 0.5) / there;
  offset.value *= ratio;
  offset.error = offset.error * fabs(ratio) + fabs(offset.value * doubt / there);
  return offset;
}

// The pixel is wholly covered and has one sample, so only an offset moves the point. The quad's
// other lanes give the slopes, whether or not they are active.
void run_interpolate(struct machine *vm, struct step *step) {
  struct route route = route_through(vm, sn_src_value(vm->m, step->instr, 0));
  struct float_mode mode = step->op.to;
  for_active_lanes (vm, lane) {
    struct cell pointer = step_in(step, 0, lane, 0);
    struct cell *out = step_out(step, lane);
    memory_load(vm, &route, lane, pointer, out);
    for (uint32_t axis = 0; step->op.op == SN_OP_INTERPOLATE_AT_OFFSET && axis < 2; axis++) {
      struct cell ends[2][SN_MAX_COMPONENTS];
      memory_load(vm, &route, lane & ~(1U << axis), pointer, ends[0]);
      memory_load(vm, &route, lane | 1U << axis, pointer, ends[1]);
      struct real offset = offset_in_steps(vm, step, lane, axis);
      for (uint32_t i = 0; i < step->count; i++) {
        struct real slope =
            real_subtract(mode, real_from_cell(mode, ends[1][i]), real_from_cell(mode, ends[0][i]));
        out[i] = real_to_cell(mode, real_fma(mode, slope, offset, real_from_cell(mode, out[i])));
      }
    }
  }
}
