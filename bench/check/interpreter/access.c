// Loads, stores, copies and atomics.
#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"

struct route route_through(struct machine *vm, sn_value pointer) {
  sn_type type = sn_type_of(vm->m, pointer);
  uint32_t storage_class = sn_storage_class(vm->m, type);
  return (struct route){.pointee = machine_type(vm, sn_pointee(vm->m, type)),
                        .explicit = memory_is_explicit(vm, pointer),
                        .physical = storage_class == SN_StorageClassPhysicalStorageBuffer};
}

// ---- Explicit layouts ----

struct part {
  const struct type *type;
  uint64_t offset;
  uint32_t first_cell;
  uint32_t matrix_layout;
};

struct parts SN_VECTOR(struct part);

static struct part child_of(struct part parent, uint32_t i) {
  const struct type *type = parent.type;
  if (type->members) {
    const struct member *member = &type->members[i];
    return (struct part){member->type, parent.offset + member->offset,
                         parent.first_cell + member->first_cell, member->matrix_layout};
  }
  return (struct part){
      type->element, parent.offset + (uint64_t)i * element_stride(type, parent.matrix_layout),
      parent.first_cell + i * type->element->cells, element_layout(type, parent.matrix_layout)};
}

static void find_leaves(struct machine *vm, struct route *route, uint32_t matrix_layout) {
  if (!route->leaves)
    route->leaves = sn_scratch(vm->env, struct leaf, route->pointee->cells + 1);
  route->matrix_layout = matrix_layout;
  route->extent = 0;
  struct part room[16] = {{route->pointee, 0, 0, matrix_layout}};
  struct parts stack = {room, 1, SN_COUNT(room)};
  while (stack.count) {
    struct part part = sn_pop(&stack);
    if (part.type->members || part.type->element) {
      for (uint32_t i = 0; part.type->cells && i < part.type->length; i++)
        sn_push(vm->env, &stack, child_of(part, i));
    } else {
      route->leaves[part.first_cell] = (struct leaf){part.offset, part.type->scalar};
      route->alignment = SN_MAX(route->alignment, scalar_bytes(part.type->scalar));
      route->extent = SN_MAX(route->extent, part.offset + scalar_bytes(part.type->scalar));
    }
  }
}

// ---- Following a pointer ----

static inline struct object *follow(struct machine *vm, struct route *route, uint32_t lane,
                                    struct cell pointer) {
  machine_decide(vm, lane, pointer.state, "an address");
  uint64_t extent = route->pointee->cells;
  if (route->explicit) {
    if (!route->leaves || route->matrix_layout != pointer.matrix_layout)
      find_leaves(vm, route, pointer.matrix_layout);
    extent = route->extent;
  }
  struct objects *objects = &vm->memories->objects;
  struct object *object =
      &objects->items[pointer.bits >> 32 < objects->count ? pointer.bits >> 32 : 0];
  bool reachable = route->explicit ? object->bytes && (object->addressable || !route->physical)
                                   : object->cells != NULL;
  if (!reachable || pointer.state & CELL_OUT_OF_BOUNDS ||
      (uint32_t)pointer.bits + extent > object->size)
    machine_undefined(vm, "is out of bounds");
  if (route->physical && pointer.bits & (route->alignment - 1))
    machine_undefined(vm, "has a misaligned address");
  return object;
}

static inline void load(struct machine *vm, struct route *route, uint32_t lane, struct cell pointer,
                        struct cell *out) {
  struct object *object = follow(vm, route, lane, pointer);
  size_t offset = (uint32_t)pointer.bits;
  uint32_t count = route->pointee->cells;
  if (route->explicit) {
    for (uint32_t i = 0; i < count; i++) {
      struct leaf leaf = route->leaves[i];
      out[i] = bytes_load(vm, lane, object->bytes, object->base + offset + leaf.offset,
                          scalar_bytes(leaf.shape));
    }
    return;
  }
  const struct cell *cells = object->cells + (size_t)lane * object->stride + offset;
  for (uint32_t i = 0; i < count; i++) {
    out[i] = cells[i];
    out[i].state &= ~CELL_UNWRITTEN;
    if (object->history.pages)
      out[i].state |= history_read(vm, &object->history, offset + i, lane);
  }
}

static inline void store(struct machine *vm, struct route *route, uint32_t lane,
                         struct cell pointer, const struct cell *value) {
  struct object *object = follow(vm, route, lane, pointer);
  size_t offset = (uint32_t)pointer.bits;
  uint32_t count = route->pointee->cells;
  if (route->explicit) {
    for (uint32_t i = 0; i < count; i++) {
      struct leaf leaf = route->leaves[i];
      bytes_store(vm, lane, object->bytes, object->base + offset + leaf.offset,
                  scalar_bytes(leaf.shape), value[i], mark_of_shape(leaf.shape));
    }
    return;
  }
  struct cell *cells = object->cells + (size_t)lane * object->stride + offset;
  for (uint32_t i = 0; i < count; i++) {
    cells[i] = object->history.pages
                   ? history_write(vm, &object->history, offset + i, lane, cells[i], value[i])
                   : value[i];
  }
}

void memory_load(struct machine *vm, struct route *route, uint32_t lane, struct cell pointer,
                 struct cell *out) {
  load(vm, route, lane, pointer, out);
}

void memory_store(struct machine *vm, struct route *route, uint32_t lane, struct cell pointer,
                  const struct cell *value) {
  store(vm, route, lane, pointer, value);
}

// The route through source 0.
static struct route *route_of(struct machine *vm, struct step *step) {
  if (!step->memo) {
    struct route *route = sn_scratch(vm->env, struct route, 1);
    *route = route_through(vm, sn_src_value(vm->m, step->instr, 0));
    if (step->num_literals > 1 && step->literals[0] & SN_MemoryAccessAligned)
      route->alignment = step->literals[1];
    step->memo = route;
  }
  return step->memo;
}

void run_load(struct machine *vm, struct step *step) {
  struct route *route = route_of(vm, step);
  for_active_lanes (vm, lane)
    load(vm, route, lane, step_in(step, 0, lane, 0), step_out(step, lane));
}

void run_store(struct machine *vm, struct step *step) {
  struct route *route = route_of(vm, step);
  const struct operand *value = &step->in[1];
  struct cell swizzled[SN_MAX_COMPONENTS];
  for_active_lanes (vm, lane) {
    if (value->swizzle)
      operand_copy(value, lane, swizzled);
    store(vm, route, lane, step_in(step, 0, lane, 0),
          value->swizzle ? swizzled : operand_cell(value, lane, 0));
  }
}

// ---- Copies ----

// One side of a copy, with the wildcards of its deref chain from the innermost out.
struct copy_side {
  struct route route;
  struct sn_values wildcards;
};

struct copy {
  struct copy_side sides[2];
  uint32_t elements; // how many values the wildcards stand for
  struct cell *values;
};

static uint64_t find_wildcards(struct machine *vm, struct copy_side *side, sn_value pointer) {
  const struct sn_module *m = vm->m;
  uint64_t elements = 1;
  side->route = route_through(vm, pointer);
  for (; sn_is(m, pointer, SN_DEREF); pointer = sn_src_value(m, pointer, 0)) {
    if (sn_op(m, pointer) != SN_OP_DEREF_WILDCARD)
      continue;
    sn_push(vm->env, &side->wildcards, pointer);
    const struct type *array = machine_step(vm, pointer)->memo;
    elements = SN_MIN(elements * array->length, MAX_CELLS + 1);
  }
  return elements;
}

static struct copy *plan_copy(struct machine *vm, const struct step *step) {
  struct copy *copy = sn_scratch_zeroed(vm->env, struct copy, 1);
  copy->elements = find_wildcards(vm, &copy->sides[0], sn_src_value(vm->m, step->instr, 0));
  if (find_wildcards(vm, &copy->sides[1], sn_src_value(vm->m, step->instr, 1)) != copy->elements)
    machine_undefined(vm, "has wildcards that do not match");
  copy->values = machine_cells(vm, copy->sides[0].route.pointee->cells, copy->elements);
  return copy;
}

static struct cell nth_element(struct machine *vm, const struct copy_side *side, uint32_t lane,
                               struct cell pointer, uint32_t n) {
  for (uint32_t i = 0; i < side->wildcards.count; i++) {
    const struct step *wildcard = machine_step(vm, side->wildcards.items[i]);
    const struct type *array = wildcard->memo;
    uint32_t stride = side->route.explicit
                          ? element_stride(array, step_in(wildcard, 0, lane, 0).matrix_layout)
                          : array->element->cells;
    pointer = pointer_advanced(pointer, n % array->length, stride);
    n /= array->length;
  }
  return pointer;
}

void run_copy(struct machine *vm, struct step *step) {
  if (!step->memo)
    step->memo = plan_copy(vm, step);
  struct copy *copy = step->memo;
  struct copy_side *to = &copy->sides[0];
  struct copy_side *from = &copy->sides[1];
  size_t cells = to->route.pointee->cells;
  machine_charge(vm, (uint64_t)vm->active.count * copy->elements);
  for_active_lanes (vm, lane) {
    for (uint32_t n = 0; n < copy->elements; n++)
      memory_load(vm, &from->route, lane, nth_element(vm, from, lane, step_in(step, 1, lane, 0), n),
                  copy->values + n * cells);
    for (uint32_t n = 0; n < copy->elements; n++)
      memory_store(vm, &to->route, lane, nth_element(vm, to, lane, step_in(step, 0, lane, 0), n),
                   copy->values + n * cells);
  }
}

// ---- Atomics ----

static const sn_opcode combiners[SN_OP_COUNT] = {
    [SN_OP_ATOMIC_IINCREMENT] = SN_OP_IADD, [SN_OP_ATOMIC_IDECREMENT] = SN_OP_ISUB,
    [SN_OP_ATOMIC_IADD] = SN_OP_IADD,       [SN_OP_ATOMIC_ISUB] = SN_OP_ISUB,
    [SN_OP_ATOMIC_SMIN] = SN_OP_SMIN,       [SN_OP_ATOMIC_UMIN] = SN_OP_UMIN,
    [SN_OP_ATOMIC_SMAX] = SN_OP_SMAX,       [SN_OP_ATOMIC_UMAX] = SN_OP_UMAX,
    [SN_OP_ATOMIC_AND] = SN_OP_BITWISE_AND, [SN_OP_ATOMIC_OR] = SN_OP_BITWISE_OR,
    [SN_OP_ATOMIC_XOR] = SN_OP_BITWISE_XOR, [SN_OP_ATOMIC_FADD_EXT] = SN_OP_FADD,
    [SN_OP_ATOMIC_FMIN_EXT] = SN_OP_NMIN,   [SN_OP_ATOMIC_FMAX_EXT] = SN_OP_NMAX,
};

// `order` is CELL_DOUBTFUL if other invocations write the place too. The operations that combine
// commute, so what they leave does not depend on that.
static struct cell atomic_result(const struct machine *vm, const struct step *step, uint32_t lane,
                                 sn_shape shape, struct cell old, uint32_t order) {
  if (step->op.op == SN_OP_ATOMIC_COMPARE_EXCHANGE) {
    struct cell expected = step_in(step, 5, lane, 0);
    return cell_tainted(old.bits == expected.bits ? step_in(step, 4, lane, 0) : old,
                        cell_taint(old) | cell_taint(expected) | order);
  }
  struct cell value = step->num_in > 3 ? step_in(step, 3, lane, 0) : cell_of(1, 0);
  if (combiners[step->op.op])
    return machine_combine(vm, combiners[step->op.op], shape, old, value);
  return cell_tainted(value, order);
}

static struct history *history_of(struct object *object) {
  return object->bytes ? &object->bytes->history : &object->history;
}

static void apply_atomic(struct machine *vm, struct step *step, uint32_t lane) {
  struct route *route = step->memo;
  struct cell pointer = step_in(step, 0, lane, 0);
  struct object *object = follow(vm, route, lane, pointer);
  size_t place = (size_t)object->base + (uint32_t)pointer.bits;
  sn_shape shape = route->pointee->scalar;
  struct cell *cell = object->cells ? &object->cells[(size_t)lane * object->stride + place] : NULL;
  struct cell old = cell ? *cell : bytes_read(object->bytes, place, scalar_bytes(shape));
  uint32_t order = history_contended(vm, history_of(object), place, lane) ? CELL_DOUBTFUL : 0;
  if (step->count)
    step->out[lane] = cell_tainted(old, order);
  if (step->op.op == SN_OP_ATOMIC_LOAD)
    return;
  struct cell result = atomic_result(vm, step, lane, shape, old, order);
  if (cell)
    *cell = result;
  else
    bytes_write(vm, object->bytes, place, scalar_bytes(shape), result, mark_of_shape(shape));
}

void run_atomic(struct machine *vm, struct step *step) {
  enum { ORDERING_SEMANTICS = 0x1e }; // Acquire, Release, AcquireRelease, SequentiallyConsistent
  struct route *route = route_of(vm, step);
  if (route->pointee->cells != 1)
    machine_stop(vm, RUN_UNSUPPORTED, "%s on a vector", sn_op_name(step->op.op));
  if (step_in(step, 2, vm->active.lanes[0], 0).bits & ORDERING_SEMANTICS)
    history_fence(vm);
  for_active_lanes (vm, lane) {
    if (vm->lanes[lane].helper)
      continue;
    struct cell pointer = step_in(step, 0, lane, 0);
    struct object *object = follow(vm, route, lane, pointer);
    history_atomic(vm, history_of(object), (size_t)object->base + (uint32_t)pointer.bits, lane,
                   step->op.op != SN_OP_ATOMIC_LOAD);
  }
  for_active_lanes (vm, lane) {
    if (!vm->lanes[lane].helper)
      apply_atomic(vm, step, lane);
    else if (step->count)
      step->out[lane] = UNDEFINED_CELL;
  }
}
