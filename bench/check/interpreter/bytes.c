// Scalars in memory that is made of bytes. Each byte keeps the state of the cell that wrote it, so
// poison and error bounds survive a round trip. A bound belongs to one whole scalar: reading only
// a part of an approximate one, or more, gives a value that is in doubt.
#include "bench/check/interpreter/memory.h"

// A state byte: the cell's state, whether the scalar starts here, and whether it ends here.
enum { STATE_BITS = CELL_INHERITED | CELL_APPROXIMATE, FIRST_BYTE = 0x40, LAST_BYTE = 0x80 };

enum mark mark_of_shape(sn_shape shape) {
  if (shape == SN_SHAPE_POINTER)
    return MARK_ADDRESS;
  return sn_shape_is_float(shape) ? MARK_FLOAT16 + sn_shape_bits(shape) / 32 : MARK_INTEGER;
}

void result_write(struct result *result, size_t offset, uint32_t size, struct cell cell,
                  enum mark kind) {
  for (uint32_t i = 0; i < size; i++)
    result->data[offset + i] = cell.bits >> 8 * i;
  bool approximate = cell.state & CELL_APPROXIMATE;
  if (kind == MARK_INTEGER && approximate && size > 1)
    kind = MARK_FLOAT16 + size / 4;
  unsigned mark = kind | (cell.state & CELL_RELAXED ? MARK_RELAXED : 0) |
                  (cell.state & CELL_UNRELIABLE ? MARK_UNDEFINED : 0);
  float error = approximate ? cell.error : 0;
  if (size == 1 && result->errors) // two bytes share an entry
    error = SN_MAX(error, result->errors[offset / 2]);
  result_mark(result, offset, size, mark, error);
}

struct cell bytes_read(const struct byte_memory *memory, size_t offset, uint32_t size) {
  const struct result *result = memory->result;
  struct cell cell = {0};
  for (uint32_t i = 0; i < size; i++)
    cell.bits |= (uint64_t)result->data[offset + i] << 8 * i;
  if (!memory->states)
    return cell;
  const uint8_t *states = memory->states + offset;
  bool whole = true;
  for (uint32_t i = 0; i < size; i++) {
    cell.state |= states[i] & STATE_BITS;
    whole &= !(states[i] & FIRST_BYTE) == (i > 0) && !(states[i] & LAST_BYTE) == (i + 1 < size);
  }
  if (!whole)
    cell.state = cell_taint(cell);
  else if (cell.state & CELL_APPROXIMATE && result->errors)
    cell.error = result->errors[offset / 2];
  return cell;
}

void bytes_write(struct machine *vm, struct byte_memory *memory, size_t offset, uint32_t size,
                 struct cell cell, enum mark kind) {
  if (!memory->states)
    memory->states = sn_scratch_zeroed(vm->env, uint8_t, memory->result->size);
  result_write(memory->result, offset, size, cell, kind);
  memset(memory->states + offset, (int)(cell.state & STATE_BITS), size);
  memory->states[offset] |= FIRST_BYTE;
  memory->states[offset + size - 1] |= LAST_BYTE;
}

void bytes_reset(struct machine *vm, struct byte_memory *memory, bool zeroed) {
  size_t size = memory->result->size;
  if (!memory->states)
    memory->states = sn_scratch(vm->env, uint8_t, size);
  memset(memory->result->data, 0, size);
  memset(memory->states, zeroed ? 0 : CELL_UNDEFINED, size);
  history_clear(&memory->history);
}

struct cell bytes_load(struct machine *vm, uint32_t lane, struct byte_memory *memory, size_t offset,
                       uint32_t size) {
  struct cell cell = bytes_read(memory, offset, size);
  if (memory->history.pages)
    cell.state |= history_read(vm, &memory->history, offset, lane);
  return cell;
}

void bytes_store(struct machine *vm, uint32_t lane, struct byte_memory *memory, size_t offset,
                 uint32_t size, struct cell cell, enum mark kind) {
  if (vm->lanes[lane].helper)
    return;
  if (memory->history.pages) {
    struct cell old = bytes_read(memory, offset, size);
    cell = history_write(vm, &memory->history, offset, lane, old, cell);
  }
  bytes_write(vm, memory, offset, size, cell, kind);
}
