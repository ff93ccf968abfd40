// KHR cooperative matrices. A subgroup's lanes hold equal runs of the elements in row-major order,
// so its rows of a register are the whole matrix, and elementwise operations need nothing here.
#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"
#include "bench/check/interpreter/subgroups.h"

enum { LAYOUT_ROW_MAJOR, LAYOUT_COLUMN_MAJOR };
enum { SIGNED_A = 1, SATURATING = 16 }; // the bits for B and C follow that for A

// The first lane of the next subgroup, all of which must be active.
static uint32_t next_whole_subgroup(struct machine *vm, uint32_t *at) {
  struct lane_list lanes = next_cluster(vm, at, vm->workload->subgroup_size);
  if (lanes.count != vm->workload->subgroup_size)
    machine_undefined(vm, "is not reached by a whole subgroup");
  return lanes.lanes[0];
}

static struct cell element_of(const struct operand *matrix, uint32_t first_lane, uint32_t index) {
  if (!matrix->stride)
    return matrix->cells[index % matrix->count];
  return matrix->cells[(size_t)first_lane * matrix->stride + index];
}

void run_cooperative_length(struct machine *vm, struct step *step) {
  uint32_t length = machine_type(vm, sn_src_value(vm->m, step->instr, 0))->cells;
  for_active_lanes (vm, lane)
    step->out[lane] = cell_of(length, 0);
}

// ---- Loads and stores ----

struct matrix_access {
  const struct type *matrix;
  struct route route; // to one element
  uint32_t unit;      // the bytes or cells of what the pointer points at, which the stride counts
};

static struct matrix_access *plan_access(struct machine *vm, const struct step *step) {
  struct matrix_access *access = sn_scratch(vm->env, struct matrix_access, 1);
  access->matrix = step->count ? step->type : step->in[1].type;
  access->route = route_through(vm, sn_src_value(vm->m, step->instr, 0));
  const struct type *pointee = access->route.pointee;
  if (!access->route.explicit &&
      scalar_width(pointee->scalar) != scalar_width(access->matrix->scalar))
    machine_stop(vm, RUN_UNSUPPORTED, "%s through shared memory of another width",
                 sn_op_name(step->op.op));
  access->unit = pointee->cells * (access->route.explicit ? scalar_bytes(pointee->scalar) : 1);
  access->route.pointee = access->matrix->element;
  return access;
}

static void access_run(struct machine *vm, const struct step *step, uint32_t lane, uint32_t first) {
  struct matrix_access *access = step->memo;
  const struct type *matrix = access->matrix;
  uint32_t layout_source = step->count ? 1 : 2;
  uint64_t layout = step_in(step, layout_source, lane, 0).bits;
  if (layout > LAYOUT_COLUMN_MAJOR || step->num_in < layout_source + 2)
    machine_stop(vm, RUN_UNSUPPORTED, "%s in a vendor's layout", sn_op_name(step->op.op));
  struct cell stride = step_in(step, layout_source + 1, lane, 0);
  struct cell base = cell_tainted(step_in(step, 0, lane, 0), cell_taint(stride));
  uint32_t size = access->route.explicit ? scalar_bytes(matrix->scalar) : 1;
  for (uint32_t i = 0; i < matrix->cells; i++) {
    uint32_t index = (lane - first) * matrix->cells + i;
    uint32_t place[] = {index / matrix->columns, index % matrix->columns};
    struct cell pointer =
        pointer_advanced(base, place[layout], (uint32_t)stride.bits * (uint64_t)access->unit);
    pointer = pointer_advanced(pointer, place[!layout], size);
    if (step->count)
      memory_load(vm, &access->route, lane, pointer, step_out(step, lane) + i);
    else
      memory_store(vm, &access->route, lane, pointer, operand_cell(&step->in[1], lane, i));
  }
}

void run_cooperative_access(struct machine *vm, struct step *step) {
  if (!step->memo)
    step->memo = plan_access(vm, step);
  for (uint32_t at = 0; at < vm->active.count;) {
    uint32_t first = next_whole_subgroup(vm, &at);
    for (uint32_t id = 0; id < vm->workload->subgroup_size; id++)
      access_run(vm, step, first + id, first);
  }
}

// ---- Products ----

static struct cell float_entry(const struct machine *vm, const struct step *step, uint32_t first,
                               uint32_t row, uint32_t column) {
  struct float_mode mode = step->op.to;
  struct float_mode of_b = machine_float_mode(vm, step->in[1].type->scalar);
  uint32_t inner = step->in[0].type->columns;
  uint32_t columns = step->type->columns;
  mode.exact = false;
  struct real sum = real_from_cell(machine_float_mode(vm, step->in[2].type->scalar),
                                   element_of(&step->in[2], first, row * columns + column));
  for (uint32_t k = 0; k < inner; k++) {
    struct real a = real_from_cell(step->op.from, element_of(&step->in[0], first, row * inner + k));
    struct real b = real_from_cell(of_b, element_of(&step->in[1], first, k * columns + column));
    sum = real_add(mode, sum, real_multiply(mode, a, b));
  }
  return real_to_cell(mode, sum);
}

static uint64_t extended(const struct step *step, uint32_t source, uint32_t first, uint32_t index,
                         uint32_t *state) {
  struct cell cell = element_of(&step->in[source], first, index);
  *state |= cell_taint(cell);
  bool is_signed = step->num_literals && step->literals[0] & SIGNED_A << source;
  return is_signed ? (uint64_t)signed_bits(cell.bits, scalar_width(step->in[source].type->scalar))
                   : cell.bits;
}

static struct cell integer_entry(const struct step *step, uint32_t first, uint32_t row,
                                 uint32_t column) {
  uint32_t inner = step->in[0].type->columns;
  uint32_t columns = step->type->columns;
  uint32_t state = 0;
  uint64_t sum = extended(step, 2, first, row * columns + column, &state);
  for (uint32_t k = 0; k < inner; k++) {
    uint64_t a = extended(step, 0, first, row * inner + k, &state);
    sum += a * extended(step, 1, first, k * columns + column, &state);
  }
  return cell_of(sum & low_bits(step->op.width), state);
}

void run_cooperative_multiply(struct machine *vm, struct step *step) {
  const struct type *type = step->type;
  if (step->num_literals && step->literals[0] & SATURATING)
    machine_stop(vm, RUN_UNSUPPORTED, "a saturating %s", sn_op_name(step->op.op));
  for (uint32_t at = 0; at < vm->active.count;) {
    uint32_t first = next_whole_subgroup(vm, &at);
    machine_charge(vm, (uint64_t)type->rows * type->columns * step->in[0].type->columns);
    for (uint32_t i = 0; i < type->rows * type->columns; i++) {
      step_out(step, first)[i] =
          sn_shape_is_float(type->scalar)
              ? float_entry(vm, step, first, i / type->columns, i % type->columns)
              : integer_entry(step, first, i / type->columns, i % type->columns);
    }
  }
}
