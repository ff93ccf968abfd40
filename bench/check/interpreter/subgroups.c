// Operations across the lanes of a subgroup or a quad. What an inactive lane holds is poison.
#include "bench/check/interpreter/subgroups.h"

#include <math.h>
#include <stdlib.h>

#include "bench/check/interpreter/operations.h"

struct lane_list next_cluster(const struct machine *vm, uint32_t *at, uint32_t size) {
  struct lane_list cluster = {vm->active.lanes + *at, 0};
  for (; *at < vm->active.count && (vm->active.lanes[*at] ^ cluster.lanes[0]) < size; ++*at)
    cluster.count++;
  return cluster;
}

static int compare_lanes(const void *a, const void *b) {
  return *(const uint16_t *)a - *(const uint16_t *)b;
}

static bool is_active(const struct machine *vm, uint64_t lane) {
  uint16_t key = lane;
  if (vm->active.count == vm->batch_size || lane >= vm->batch_size)
    return lane < vm->batch_size;
  return bsearch(&key, vm->active.lanes, vm->active.count, sizeof key, compare_lanes);
}

// A lane that went astray might have been active here, or not, and with other values.
static uint32_t doubt_of_cluster(const struct machine *vm, uint32_t lane, uint32_t size) {
  uint32_t first = lane & ~(size - 1);
  for (uint32_t i = first; vm->any_astray && i < first + size && i < vm->batch_size; i++) {
    if (vm->lanes[i].astray)
      return CELL_DOUBTFUL;
  }
  return 0;
}

// Vulkan does not say which vertices or pixels share a subgroup, nor whether helpers take part.
static uint32_t doubt_of_subgroup(const struct machine *vm) {
  return vm->workload->stage == STAGE_COMPUTE ? 0 : CELL_DOUBTFUL;
}

static bool is_quad_operation(sn_opcode op) {
  return op == SN_OP_GROUP_NON_UNIFORM_QUAD_BROADCAST || op == SN_OP_GROUP_NON_UNIFORM_QUAD_SWAP ||
         op == SN_OP_GROUP_NON_UNIFORM_QUAD_ALL_KHR || op == SN_OP_GROUP_NON_UNIFORM_QUAD_ANY_KHR;
}

static uint32_t doubt_of_step(const struct machine *vm, const struct step *step, uint32_t lane) {
  return is_quad_operation(step->op.op) ? doubt_of_cluster(vm, lane, 4) : doubt_of_subgroup(vm);
}

// ---- Votes and ballots ----

static struct cell all_equal(const struct machine *vm, const struct operand *value,
                             struct lane_list lanes) {
  sn_shape shape = value->type->scalar;
  sn_opcode equal = sn_shape_is_float(shape) ? SN_OP_FORD_EQUAL : SN_OP_IEQUAL;
  struct cell all = cell_of(1, 0);
  for (uint32_t k = 0; k < lanes.count; k++) {
    for (uint32_t i = 0; i < value->count; i++) {
      struct cell same = machine_combine(vm, equal, shape, *operand_cell(value, lanes.lanes[0], i),
                                         *operand_cell(value, lanes.lanes[k], i));
      all = machine_combine(vm, SN_OP_LOGICAL_AND, SN_SHAPE_BOOL, all, same);
    }
  }
  return all;
}

// The result that all lanes of a subgroup share. The value is the last source.
static void vote(const struct machine *vm, const struct step *step, struct lane_list lanes,
                 struct cell *out) {
  sn_opcode op = step->op.op;
  const struct operand *value = &step->in[step->num_in - 1];
  if (op == SN_OP_GROUP_NON_UNIFORM_ALL_EQUAL || op == SN_OP_SUBGROUP_ALL_EQUAL_KHR) {
    *out = all_equal(vm, value, lanes);
    return;
  }
  bool all = op == SN_OP_GROUP_NON_UNIFORM_ALL || op == SN_OP_SUBGROUP_ALL_KHR ||
             op == SN_OP_GROUP_NON_UNIFORM_QUAD_ALL_KHR;
  fill_cells(out, step->count, cell_of(all, 0));
  for (uint32_t k = 0; k < lanes.count; k++) {
    struct cell cell = *operand_cell(value, lanes.lanes[k], 0);
    uint32_t id = lanes.lanes[k] % vm->workload->subgroup_size;
    if (step->count == 1) {
      *out = machine_combine(vm, all ? SN_OP_LOGICAL_AND : SN_OP_LOGICAL_OR, SN_SHAPE_BOOL, *out,
                             cell);
    } else {
      out[id / 32].bits |= cell.bits << id % 32;
      out[id / 32].state |= cell_taint(cell);
    }
  }
}

void run_vote(struct machine *vm, struct step *step) {
  uint32_t size = is_quad_operation(step->op.op) ? 4 : vm->workload->subgroup_size;
  bool elects = step->op.op == SN_OP_GROUP_NON_UNIFORM_ELECT;
  for (uint32_t at = 0; at < vm->active.count;) {
    struct lane_list lanes = next_cluster(vm, &at, size);
    struct cell result[SN_MAX_COMPONENTS] = {0};
    if (!elects)
      vote(vm, step, lanes, result);
    uint32_t doubt = doubt_of_step(vm, step, lanes.lanes[0]);
    for (uint32_t k = 0; k < lanes.count; k++) {
      for (uint32_t i = 0; i < step->count; i++)
        step_out(step, lanes.lanes[k])[i] =
            cell_tainted(elects ? cell_of(k == 0, 0) : result[i], doubt);
    }
  }
}

enum { GROUP_REDUCE, GROUP_INCLUSIVE_SCAN, GROUP_EXCLUSIVE_SCAN, GROUP_CLUSTERED_REDUCE };

static struct cell query_ballot(const struct step *step, uint32_t lane, uint32_t size) {
  sn_opcode op = step->op.op;
  uint64_t begin = 0;
  uint64_t end = size;
  uint32_t state = 0;
  if (op == SN_OP_GROUP_NON_UNIFORM_INVERSE_BALLOT) {
    begin = lane % size;
    end = begin + 1;
  } else if (op == SN_OP_GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT) {
    begin = step_in(step, 2, lane, 0).bits;
    end = begin + 1;
    state = cell_taint(step_in(step, 2, lane, 0));
  } else if (op == SN_OP_GROUP_NON_UNIFORM_BALLOT_BIT_COUNT && step->literals[0] != GROUP_REDUCE) {
    end = lane % size + (step->literals[0] == GROUP_INCLUSIVE_SCAN);
  }
  uint64_t count = 0, lowest = 0, highest = 0;
  for (uint64_t id = begin; id < end && id < size; id++) {
    struct cell word = step_in(step, 1, lane, id / 32);
    state |= cell_taint(word);
    if (word.bits >> id % 32 & 1) {
      lowest = count++ ? lowest : id;
      highest = id;
    }
  }
  if (op == SN_OP_GROUP_NON_UNIFORM_BALLOT_FIND_LSB ||
      op == SN_OP_GROUP_NON_UNIFORM_BALLOT_FIND_MSB)
    return cell_of(op == SN_OP_GROUP_NON_UNIFORM_BALLOT_FIND_LSB ? lowest : highest,
                   state | (count ? 0 : CELL_UNDEFINED));
  return cell_of(count, state | (begin < size ? 0 : CELL_UNDEFINED));
}

void run_ballot_query(struct machine *vm, struct step *step) {
  for_active_lanes (vm, lane)
    step->out[lane] =
        cell_tainted(query_ballot(step, lane, vm->workload->subgroup_size), doubt_of_subgroup(vm));
}

// ---- Shuffles ----

// Which lane of the subgroup `id` reads; `size` or more if none.
static uint64_t shuffle_source(const struct step *step, uint64_t id, uint64_t argument,
                               uint32_t size, uint32_t first_active) {
  switch (step->op.op) {
  case SN_OP_GROUP_NON_UNIFORM_BROADCAST_FIRST:
  case SN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
    return first_active;
  case SN_OP_GROUP_NON_UNIFORM_SHUFFLE_XOR:
    return id ^ argument;
  case SN_OP_GROUP_NON_UNIFORM_SHUFFLE_UP:
    return argument <= id ? id - argument : size;
  case SN_OP_GROUP_NON_UNIFORM_SHUFFLE_DOWN:
    return argument < size ? id + argument : size;
  case SN_OP_GROUP_NON_UNIFORM_QUAD_BROADCAST:
    return argument < 4 ? (id & ~3U) + argument : size;
  case SN_OP_GROUP_NON_UNIFORM_QUAD_SWAP:
    return argument < 3 ? id ^ (argument + 1) : size;
  case SN_OP_GROUP_NON_UNIFORM_ROTATE_KHR: {
    uint64_t mask = (step->num_in > 3 ? step_in(step, 3, 0, 0).bits : size) - 1;
    return ((id + argument) & mask) | (id & ~mask);
  }
  default:
    return argument;
  }
}

void run_shuffle(struct machine *vm, struct step *step) {
  uint32_t size = vm->workload->subgroup_size;
  uint32_t value = step->op.op != SN_OP_SUBGROUP_FIRST_INVOCATION_KHR &&
                   step->op.op != SN_OP_SUBGROUP_READ_INVOCATION_KHR; // the others have a scope
  for (uint32_t at = 0; at < vm->active.count;) {
    struct lane_list lanes = next_cluster(vm, &at, size);
    for (uint32_t k = 0; k < lanes.count; k++) {
      uint32_t lane = lanes.lanes[k];
      struct cell argument =
          step->num_in > value + 1 ? step_in(step, value + 1, lane, 0) : cell_of(0, 0);
      uint64_t id = shuffle_source(step, lane % size, argument.bits, size, lanes.lanes[0] % size);
      uint64_t source = lane - lane % size + id;
      bool present = id < size && is_active(vm, source);
      uint32_t state = cell_taint(argument) | doubt_of_step(vm, step, lane);
      for (uint32_t i = 0; i < step->count; i++)
        step_out(step, lane)[i] =
            present ? cell_tainted(step_in(step, value, source, i), state) : UNDEFINED_CELL;
    }
  }
}

// ---- Reductions and scans ----

static const sn_opcode combiners[SN_OP_COUNT] = {
    [SN_OP_GROUP_NON_UNIFORM_IADD] = SN_OP_IADD,
    [SN_OP_GROUP_NON_UNIFORM_FADD] = SN_OP_FADD,
    [SN_OP_GROUP_NON_UNIFORM_IMUL] = SN_OP_IMUL,
    [SN_OP_GROUP_NON_UNIFORM_FMUL] = SN_OP_FMUL,
    [SN_OP_GROUP_NON_UNIFORM_SMIN] = SN_OP_SMIN,
    [SN_OP_GROUP_NON_UNIFORM_UMIN] = SN_OP_UMIN,
    [SN_OP_GROUP_NON_UNIFORM_FMIN] = SN_OP_NMIN,
    [SN_OP_GROUP_NON_UNIFORM_SMAX] = SN_OP_SMAX,
    [SN_OP_GROUP_NON_UNIFORM_UMAX] = SN_OP_UMAX,
    [SN_OP_GROUP_NON_UNIFORM_FMAX] = SN_OP_NMAX,
    [SN_OP_GROUP_NON_UNIFORM_BITWISE_AND] = SN_OP_BITWISE_AND,
    [SN_OP_GROUP_NON_UNIFORM_BITWISE_OR] = SN_OP_BITWISE_OR,
    [SN_OP_GROUP_NON_UNIFORM_BITWISE_XOR] = SN_OP_BITWISE_XOR,
    [SN_OP_GROUP_NON_UNIFORM_LOGICAL_AND] = SN_OP_BITWISE_AND,
    [SN_OP_GROUP_NON_UNIFORM_LOGICAL_OR] = SN_OP_BITWISE_OR,
    [SN_OP_GROUP_NON_UNIFORM_LOGICAL_XOR] = SN_OP_BITWISE_XOR,
};

static uint64_t identity_of(sn_opcode op, uint32_t width) {
  switch (op) {
  case SN_OP_IMUL:
    return 1;
  case SN_OP_FMUL:
    return real_encode(1, width);
  case SN_OP_NMIN:
  case SN_OP_NMAX:
    return real_encode(op == SN_OP_NMIN ? INFINITY : -INFINITY, width);
  case SN_OP_SMIN:
    return low_bits(width - 1);
  case SN_OP_SMAX:
    return low_bits(width - 1) + 1;
  case SN_OP_UMIN:
  case SN_OP_BITWISE_AND:
    return low_bits(width);
  default:
    return 0;
  }
}

static void scan(const struct machine *vm, const struct step *step, struct lane_list lanes,
                 uint32_t i) {
  sn_opcode op = combiners[step->op.op];
  uint32_t kind = step->literals[0];
  uint32_t doubt = doubt_of_subgroup(vm);
  struct cell total = cell_of(identity_of(op, step->op.width), doubt);
  for (uint32_t k = 0; k < lanes.count; k++) {
    struct cell before = total;
    struct cell value = cell_tainted(step_in(step, 1, lanes.lanes[k], i), doubt);
    total = k ? machine_combine(vm, op, step->type->scalar, total, value) : value;
    step_out(step, lanes.lanes[k])[i] = kind == GROUP_EXCLUSIVE_SCAN ? before : total;
  }
  for (uint32_t k = 0; (kind == GROUP_REDUCE || kind == GROUP_CLUSTERED_REDUCE) && k < lanes.count;
       k++)
    step_out(step, lanes.lanes[k])[i] = total;
}

void run_reduction(struct machine *vm, struct step *step) {
  uint64_t size = vm->workload->subgroup_size;
  if (step->literals[0] > GROUP_CLUSTERED_REDUCE)
    machine_stop(vm, RUN_UNSUPPORTED, "a partitioned %s", sn_op_name(step->op.op));
  if (step->literals[0] == GROUP_CLUSTERED_REDUCE) {
    uint64_t cluster = step_in(step, 2, 0, 0).bits;
    if (!cluster || cluster > size || cluster & (cluster - 1))
      machine_undefined(vm, "has a cluster that does not fit the subgroup");
    size = cluster;
  }
  for (uint32_t at = 0; at < vm->active.count;) {
    struct lane_list lanes = next_cluster(vm, &at, size);
    for (uint32_t i = 0; i < step->count; i++)
      scan(vm, step, lanes, i);
  }
}

// ---- Derivatives ----

static struct real pair_difference(const struct machine *vm, struct float_mode mode,
                                   struct quad_source source, uint32_t first, uint32_t second) {
  if (!is_active(vm, first) || !is_active(vm, second))
    return (struct real){.state = CELL_UNDEFINED};
  return real_subtract(mode, source.of(source.context, second), source.of(source.context, first));
}

// A coarse derivative may come from either row or column, so another device's may be either.
struct real quad_difference(const struct machine *vm, struct float_mode mode,
                            struct quad_source source, uint32_t lane, uint32_t axis,
                            enum grain grain) {
  uint32_t along = 1U << axis;
  uint32_t first = lane & (grain == GRAIN_COARSE ? ~3U : ~along);
  struct real difference = pair_difference(vm, mode, source, first, first + along);
  if (grain != GRAIN_FINE && vm->latitude.derivatives) {
    uint32_t beside = first ^ (3 - along);
    struct real other = pair_difference(vm, mode, source, beside, beside + along);
    difference.error = fmax(difference.error, other.error + fabs(other.value - difference.value));
    difference.state |= other.state;
  }
  difference.state |= doubt_of_cluster(vm, lane, 4);
  return difference;
}

struct component {
  const struct step *step;
  uint32_t index;
};

static struct real component_of(const void *context, uint32_t lane) {
  const struct component *component = context;
  return real_from_cell(component->step->op.from,
                        step_in(component->step, 0, lane, component->index));
}

static struct real derivative(const struct machine *vm, struct component component, uint32_t lane) {
  sn_opcode op = component.step->op.op;
  struct float_mode mode = component.step->op.to;
  struct quad_source source = {component_of, &component};
  enum grain grain = op >= SN_OP_DPDX_COARSE ? GRAIN_COARSE
                     : op >= SN_OP_DPDX_FINE ? GRAIN_FINE
                                             : GRAIN_EITHER;
  uint32_t axis = (op - SN_OP_DPDX) % 3; // each grain has dpdx, dpdy and fwidth, in this order
  if (axis < 2)
    return quad_difference(vm, mode, source, lane, axis, grain);
  struct real x = quad_difference(vm, mode, source, lane, 0, grain);
  struct real y = quad_difference(vm, mode, source, lane, 1, grain);
  x.value = fabs(x.value);
  y.value = fabs(y.value);
  return real_add(mode, x, y);
}

void run_derivative(struct machine *vm, struct step *step) {
  for_active_lanes (vm, lane) {
    for (uint32_t i = 0; i < step->count; i++)
      step_out(step, lane)[i] =
          real_to_cell(step->op.to, derivative(vm, (struct component){step, i}, lane));
  }
}
