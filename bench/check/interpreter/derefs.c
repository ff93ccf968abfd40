// Pointer arithmetic. An index out of range only marks the pointer: forming one is harmless, and
// following it is undefined behaviour.
#include "bench/check/interpreter/memory.h"
#include "bench/check/interpreter/operations.h"

uint32_t element_stride(const struct type *type, uint32_t matrix_layout) {
  if (type->op == SN_OP_TYPE_ARRAY || type->op == SN_OP_TYPE_RUNTIME_ARRAY)
    return type->stride;
  bool strided = (type->op == SN_OP_TYPE_MATRIX) != (matrix_layout & MATRIX_ROW_MAJOR);
  return strided ? matrix_layout >> MATRIX_STRIDE_SHIFT : scalar_bytes(type->scalar);
}

uint32_t element_layout(const struct type *type, uint32_t matrix_layout) {
  return type->op == SN_OP_TYPE_VECTOR ? 0 : matrix_layout;
}

struct cell pointer_advanced(struct cell pointer, int64_t index, uint64_t stride) {
  uint64_t moved = pointer.bits + (uint64_t)index * stride;
  if ((moved ^ pointer.bits) >> 32 || index > UINT32_MAX || index < -(int64_t)UINT32_MAX)
    pointer.state |= CELL_OUT_OF_BOUNDS;
  pointer.bits = moved;
  return pointer;
}

static const struct type *parent_pointee(struct machine *vm, struct step *step) {
  if (!step->memo)
    step->memo = (void *)machine_type(vm, sn_pointee(vm->m, step->in[0].type->handle));
  return step->memo;
}

static bool counts_bytes(const struct machine *vm, const struct step *step) {
  return memory_is_explicit(vm, sn_src_value(vm->m, step->instr, 0));
}

void run_deref_struct(struct machine *vm, struct step *step) {
  const struct member *member = &parent_pointee(vm, step)->members[step->literals[0]];
  uint32_t distance = counts_bytes(vm, step) ? member->offset : member->first_cell;
  for_active_lanes (vm, lane) {
    step->out[lane] = pointer_advanced(step_in(step, 0, lane, 0), 1, distance);
    step->out[lane].matrix_layout = member->matrix_layout;
  }
}

static struct cell descriptor_element(const struct machine *vm, struct cell array, int64_t index) {
  const struct objects *objects = &vm->memories->objects;
  uint64_t first = array.bits >> 32;
  if (first >= objects->count || (uint64_t)index >= objects->items[first].siblings)
    return cell_tainted(array, CELL_OUT_OF_BOUNDS);
  return cell_of((first + index) << 32, array.state);
}

// A wildcard stands for element 0 until a copy walks it.
void run_deref_array(struct machine *vm, struct step *step) {
  const struct type *type = parent_pointee(vm, step);
  bool explicit = counts_bytes(vm, step);
  bool of_descriptors = explicit && type->is_block && !type->stride;
  uint64_t length = type->length ? type->length : UINT32_MAX;
  for_active_lanes (vm, lane) {
    struct cell pointer = step_in(step, 0, lane, 0);
    int64_t index = 0;
    if (step->num_in > 1) {
      index = step_signed(step, 1, lane, 0);
      pointer.state |= cell_taint(step_in(step, 1, lane, 0)) & CELL_UNRELIABLE;
    }
    if ((uint64_t)index >= length)
      pointer.state |= CELL_OUT_OF_BOUNDS;
    if (of_descriptors) {
      pointer = descriptor_element(vm, pointer, index);
    } else if (explicit) {
      pointer = pointer_advanced(pointer, index, element_stride(type, pointer.matrix_layout));
      pointer.matrix_layout = element_layout(type, pointer.matrix_layout);
    } else {
      pointer = pointer_advanced(pointer, index, type->element->cells);
    }
    step->out[lane] = pointer;
  }
}

// Between the elements of the array that source 0 is taken to point into.
static uint32_t pointer_stride(struct machine *vm, struct step *step) {
  const struct type *pointee = parent_pointee(vm, step);
  if (!counts_bytes(vm, step))
    return pointee->cells;
  if (!step->in[0].type->stride)
    machine_stop(vm, RUN_UNSUPPORTED, "%s without an ArrayStride", sn_op_name(step->op.op));
  return step->in[0].type->stride;
}

void run_pointer_as_array(struct machine *vm, struct step *step) {
  uint32_t stride = pointer_stride(vm, step);
  for_active_lanes (vm, lane) {
    struct cell pointer = step_in(step, 0, lane, 0);
    pointer.state |= cell_taint(step_in(step, 1, lane, 0)) & CELL_UNRELIABLE;
    step->out[lane] = pointer_advanced(pointer, step_signed(step, 1, lane, 0), stride);
  }
}

void run_pointer_difference(struct machine *vm, struct step *step) {
  int64_t stride = SN_MAX(pointer_stride(vm, step), 1);
  for_active_lanes (vm, lane) {
    struct cell a = step_in(step, 0, lane, 0);
    struct cell b = step_in(step, 1, lane, 0);
    uint32_t state = cell_taint(a) | cell_taint(b) | ((a.bits ^ b.bits) >> 32 ? CELL_UNDEFINED : 0);
    int64_t elements = (int64_t)(a.bits - b.bits) / stride;
    step->out[lane] = cell_of(elements & low_bits(step->op.width), state);
  }
}

// A buffer's size is the length of an array of bytes at its start.
void run_array_length(struct machine *vm, struct step *step) {
  static const struct type bytes = {.stride = 1};
  const struct member *member = step->op.op == SN_OP_BUFFER_SIZE
                                    ? &(struct member){.type = &bytes}
                                    : &parent_pointee(vm, step)->members[step->literals[0]];
  const struct objects *objects = &vm->memories->objects;
  for_active_lanes (vm, lane) {
    struct cell pointer = step_in(step, 0, lane, 0);
    if (pointer.state & CELL_OUT_OF_BOUNDS || pointer.bits >> 32 >= objects->count)
      machine_undefined(vm, "is out of bounds");
    uint64_t start = (uint64_t)(uint32_t)pointer.bits + member->offset;
    uint64_t size = objects->items[pointer.bits >> 32].size;
    uint64_t length = size > start ? (size - start) / SN_MAX(member->type->stride, 1) : 0;
    step->out[lane] = cell_of(length, cell_taint(pointer));
  }
}

void run_offset_pointer(struct machine *vm, struct step *step) {
  uint32_t storage_class = sn_storage_class(vm->m, step->type->handle);
  if (!memory_is_explicit(vm, step->instr))
    machine_stop(vm, RUN_UNSUPPORTED, "offset_pointer into storage class %u", storage_class);
  for_active_lanes (vm, lane) {
    struct cell offset = step_in(step, 1, lane, 0);
    struct cell base =
        cell_tainted(step_in(step, 0, lane, 0), cell_taint(offset) & CELL_UNRELIABLE);
    base.matrix_layout = 0;
    int64_t bytes = storage_class == SN_StorageClassPhysicalStorageBuffer
                        ? sn_sign_extend(offset.bits, step->in[1].type->scalar)
                        : (int64_t)offset.bits;
    step->out[lane] = pointer_advanced(base, bytes, 1);
  }
}

// From a pointer, an integer, or a vector of the address's parts.
void lane_cast(const struct step *step, uint32_t lane, struct cell *out) {
  if (step->in[0].type->scalar == SN_SHAPE_POINTER) {
    *out = step_in(step, 0, lane, 0);
    return;
  }
  *out = cell_of(0, 0);
  for (uint32_t i = 0; i < step->in[0].count; i++) {
    out->bits |= step_in(step, 0, lane, i).bits << (i * step->op.source_width & 63);
    out->state |= cell_taint(step_in(step, 0, lane, i));
  }
}
