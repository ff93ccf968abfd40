// Runs category 6, a lane at a time from the lowest. Helpers and killed lanes write only their own
// scratch memory, and an access of theirs that goes astray gives an undefined value.
#include <inttypes.h>

#include "bench/check/a6xx/wave_numbers.h"
#include "bench/check/a6xx/wave_state.h"

// An instruction's sources and results.
struct transfer {
  struct lanes address[4], index, descriptor, data[4], results[4];
  bool has_buffer; // the last one that the hook gave
  uint32_t buffer_slot;
  struct wave_bytes buffer;
};

uint32_t wave_atomic_result(enum wave_atomic atomic, enum wave_type type, uint32_t old,
                            uint32_t operand, uint32_t compared) {
  bool is_less = type == WAVE_S32 ? (int32_t)operand < (int32_t)old : operand < old;
  switch (atomic) {
  case WAVE_ATOMIC_ADD:
    return old + operand;
  case WAVE_ATOMIC_SUB:
    return old - operand;
  case WAVE_ATOMIC_XCHG:
    return operand;
  case WAVE_ATOMIC_INC:
    return old + 1;
  case WAVE_ATOMIC_DEC:
    return old - 1;
  case WAVE_ATOMIC_CMPXCHG:
    return old == compared ? operand : old;
  case WAVE_ATOMIC_MIN:
    return is_less ? operand : old;
  case WAVE_ATOMIC_MAX:
    return is_less ? old : operand;
  case WAVE_ATOMIC_AND:
    return old & operand;
  case WAVE_ATOMIC_OR:
    return old | operand;
  default:
    return old ^ operand;
  }
}

// ---- Sources ----

static void read_deciding(struct wave *wave, struct operand operand, uint32_t step, const char *use,
                          struct lanes *value) {
  wave_read_operand(wave, operand, step, LONG_DELAY, false, value);
  wave_require_defined(wave, value, use);
}

static bool compares(const struct instruction *instr) {
  return instr->action == DO_ATOMIC && instr->memory.atomic == WAVE_ATOMIC_CMPXCHG;
}

static void read_sources(struct wave *wave, const struct instruction *instr,
                         struct transfer *transfer) {
  const struct memory_fields *memory = &instr->memory;
  uint32_t num_addresses = memory->space == SPACE_GLOBAL ? 2 : 1;
  if (memory->space == SPACE_IMAGE)
    num_addresses = memory->num_coordinates;
  for (uint32_t i = 0; i < num_addresses; i++) {
    read_deciding(wave, instr->src[SOURCE_ADDRESS], i, "an address", &transfer->address[i]);
  }
  read_deciding(wave, instr->src[SOURCE_INDEX], 0, "an address", &transfer->index);
  read_deciding(wave, instr->src[SOURCE_DESCRIPTOR], 0, "a descriptor", &transfer->descriptor);
  if (memory->is_uniform)
    wave_require_uniform(wave, &transfer->descriptor);
  transfer->has_buffer = false;
  if (instr->action != DO_STORE && instr->action != DO_ATOMIC)
    return;
  // A compare-and-swap has the new value first, then what it compares with.
  for (uint32_t i = 0; i < (compares(instr) ? 2U : memory->count); i++) {
    struct lanes *data = &transfer->data[i];
    wave_read_operand(wave, instr->src[SOURCE_DATA], i, LONG_DELAY, false, data);
    // What was computed from an unwritten register must not be right by luck.
    FOR_EACH_LANE (lane, data->undefined & wave->active)
      data->of[lane] = GARBAGE_BYTE * 0x01010101U;
  }
}

// ---- Memory that holds bytes ----

static bool find_buffer(struct wave *wave, const struct instruction *instr,
                        struct transfer *transfer, uint32_t lane, struct error *cause) {
  const struct wave_hooks *hooks = &wave->launch.draw->hooks;
  struct wave_descriptor descriptor = {instr->memory.base, transfer->descriptor.of[lane]};
  if (transfer->has_buffer && transfer->buffer_slot == descriptor.slot)
    return true;
  if (!hooks->buffer)
    return FAIL_WITH(cause, "there are no buffers");
  enum wave_buffer_use use = instr->action == DO_LOAD ? WAVE_STORAGE_READ : WAVE_STORAGE_WRITE;
  if (instr->memory.space == SPACE_UNIFORM)
    use = WAVE_UNIFORM_READ;
  transfer->buffer_slot = descriptor.slot;
  transfer->has_buffer = hooks->buffer(hooks->user, descriptor, use, &transfer->buffer, cause);
  return transfer->has_buffer;
}

static bool locate_global(struct wave *wave, const struct instruction *instr, uint64_t address,
                          uint32_t size, uint8_t **bytes, struct error *cause) {
  const struct wave_hooks *hooks = &wave->launch.draw->hooks;
  if (address % size)
    return FAIL_WITH(cause, "address 0x%" PRIx64 " is not aligned", address);
  if (hooks->global)
    *bytes = hooks->global(hooks->user, address, size, instr->action != DO_LOAD);
  return *bytes || FAIL_WITH(cause, "no buffer holds address 0x%" PRIx64, address);
}

static bool locate_local(struct wave *wave, enum space space, uint32_t lane, uint32_t offset,
                         uint32_t size, uint8_t **bytes, struct error *cause) {
  const char *name = space == SPACE_SHARED ? "shared" : space == SPACE_LOCAL ? "local" : "scratch";
  struct wave_bytes range = space == SPACE_LOCAL ? wave->launch.local : wave->launch.shared;
  if (space == SPACE_SCRATCH) {
    range.size = wave->code->program.scratch_bytes;
    range.data = wave->scratch + lane * range.size;
  }
  if (offset % size)
    return FAIL_WITH(cause, "%s offset %u is not aligned", name, offset);
  if ((uint64_t)offset + size > range.size) {
    return FAIL_WITH(cause, "%s offset %u is beyond the %zu declared bytes", name, offset,
                     range.size);
  }
  *bytes = range.data + offset;
  return true;
}

// Finds one component of one lane. Past the end of a bound buffer, that is null and no fault.
static bool locate(struct wave *wave, const struct instruction *instr, struct transfer *transfer,
                   uint32_t lane, uint32_t component, uint8_t **bytes, struct error *cause) {
  const struct memory_fields *memory = &instr->memory;
  uint32_t size = is_half_type(memory->type) ? 2 : 4;
  uint64_t address = transfer->address[0].of[lane];
  uint64_t offset = (uint64_t)(int64_t)memory->offset + component * size;
  *bytes = NULL;
  switch (memory->space) {
  case SPACE_GLOBAL:
    address |= (uint64_t)transfer->address[1].of[lane] << 32;
    offset += (uint64_t)transfer->index.of[lane] << memory->index_shift;
    return locate_global(wave, instr, address + offset, size, bytes, cause);
  case SPACE_SHARED:
  case SPACE_LOCAL:
  case SPACE_SCRATCH:
    return locate_local(wave, memory->space, lane, (uint32_t)(address + offset), size, bytes,
                        cause);
  default:
    if (!find_buffer(wave, instr, transfer, lane, cause))
      return false;
    offset += address * (memory->space == SPACE_UNIFORM ? 16 : size);
    if (offset + size <= transfer->buffer.size)
      *bytes = transfer->buffer.data + offset;
    return true;
  }
}

// Scratch memory keeps the marks of undefined values, so that a spill does not hide one.
static void move_marks(struct wave *wave, const struct instruction *instr, const uint8_t *bytes,
                       uint32_t lane, struct lanes *value) {
  bool *defined = wave->scratch_defined + (bytes - wave->scratch);
  for (uint32_t i = 0; i < (is_half_type(instr->memory.type) ? 2U : 4U); i++) {
    if (instr->action == DO_STORE)
      defined[i] = !has_lane(value->undefined, lane);
    else if (!defined[i])
      value->undefined |= lane_bit(lane);
  }
}

static bool access_bytes(struct wave *wave, const struct instruction *instr,
                         struct transfer *transfer, uint32_t lane, struct error *cause) {
  const struct memory_fields *memory = &instr->memory;
  uint32_t size = is_half_type(memory->type) ? 2 : 4;
  for (uint32_t i = 0; i < memory->count; i++) {
    uint8_t *bytes;
    if (!locate(wave, instr, transfer, lane, i, &bytes, cause))
      return false;
    if (!bytes)
      continue;
    if (memory->space == SPACE_SCRATCH) {
      move_marks(wave, instr, bytes, lane,
                 instr->action == DO_STORE ? &transfer->data[i] : &transfer->results[i]);
    }
    memcpy(&transfer->results[i].of[lane], bytes, size);
    if (instr->action == DO_LOAD)
      continue;
    uint32_t value = transfer->data[i].of[lane];
    if (instr->action == DO_ATOMIC) {
      value = wave_atomic_result(memory->atomic, memory->type, transfer->results[0].of[lane], value,
                                 compares(instr) ? transfer->data[1].of[lane] : 0);
    }
    memcpy(bytes, &value, size);
  }
  return true;
}

// ---- Images ----

static bool access_image(struct wave *wave, const struct instruction *instr,
                         struct transfer *transfer, uint32_t lane, struct error *cause) {
  const struct wave_hooks *hooks = &wave->launch.draw->hooks;
  const struct memory_fields *memory = &instr->memory;
  struct wave_image image = {.op = WAVE_IMAGE_LOAD,
                             .atomic = memory->atomic,
                             .type = memory->type,
                             .descriptor = {memory->base, transfer->descriptor.of[lane]},
                             .lane = lane,
                             .num_coordinates = memory->num_coordinates,
                             .num_components = memory->count};
  if (instr->action == DO_MEASURE)
    image.op = WAVE_IMAGE_SIZE;
  for (uint32_t i = 0; i < image.num_coordinates && image.op != WAVE_IMAGE_SIZE; i++) {
    image.coordinates[i] = transfer->address[i].of[lane];
  }
  if (instr->action == DO_STORE || instr->action == DO_ATOMIC) {
    image.op = instr->action == DO_STORE ? WAVE_IMAGE_STORE : WAVE_IMAGE_ATOMIC;
    for (uint32_t i = 0; i < (compares(instr) ? 2U : memory->count); i++) {
      image.data[i] = widen(transfer->data[i].of[lane], memory->type);
    }
  }
  if (!hooks->image)
    return FAIL_WITH(cause, "there are no images");
  if (!hooks->image(hooks->user, &image, cause))
    return false;
  for (uint32_t i = 0; i < memory->count; i++) {
    transfer->results[i].of[lane] = narrow(image.data[i], memory->type);
  }
  return true;
}

// ---- The constant file ----

static void put_constant(struct wave *wave, uint32_t index, uint32_t value, enum arrival arrival) {
  if (index / 4 >= wave->code->program.constant_vec4s) {
    wave_stop(wave, WAVE_FAILED, "c%u is beyond the %u declared constants", index / 4,
              wave->code->program.constant_vec4s);
    return;
  }
  wave->launch.draw->constants[index] = value;
  wave->constant_arrivals[index] = arrival;
}

static void write_constants(struct wave *wave, const struct instruction *instr,
                            struct transfer *transfer) {
  uint32_t lane = lowest_lane(wave->active);
  uint32_t first = (uint32_t)instr->memory.offset;
  struct lanes value;
  bool copies = instr->action == DO_COPY_CONSTANTS;
  if (!wave->in_preamble)
    wave_stop(wave, WAVE_FAILED, "only a preamble may write constants");
  if (copies || flag(instr->word, 40)) {
    read_deciding(wave, register_operand(REGISTER_A1, true), 0, "an address", &value);
    first += value.of[lane];
  }
  for (uint32_t i = 0; i < instr->memory.count && !copies; i++) {
    wave_read(wave, register_of(instr->src[SOURCE_DATA], i), LONG_DELAY, &value);
    put_constant(wave, first + i, value.of[lane], AFTER_SS);
    wave->constants_ss_epoch = wave->ss_epoch;
  }
  if (!copies)
    return;
  read_sources(wave, instr, transfer);
  if (first % 16 || transfer->address[0].of[lane] % 4) {
    wave_stop(wave, WAVE_FAILED, "ldc.k copies from and to multiples of four vec4s");
  }
  for (uint32_t i = 0; i < instr->memory.count && !wave->stopped; i++) {
    uint8_t *bytes;
    uint32_t word = 0;
    struct error cause;
    if (!locate(wave, instr, transfer, lane, i, &bytes, &cause)) {
      wave_stop(wave, WAVE_FAILED, "%s", cause.text);
    }
    if (bytes)
      memcpy(&word, bytes, sizeof word);
    put_constant(wave, first + i, word, AFTER_SY);
  }
  wave->constants_sy_epoch = wave->sy_epoch;
}

// ---- Steps ----

static void access_memory(struct wave *wave, const struct instruction *instr,
                          struct transfer *transfer) {
  const struct memory_fields *memory = &instr->memory;
  read_sources(wave, instr, transfer);
  bool writes = instr->action == DO_STORE || instr->action == DO_ATOMIC;
  bool is_image = instr->action == DO_MEASURE || memory->space == SPACE_IMAGE;
  lane_mask lanes = writes && memory->space != SPACE_SCRATCH ? live_lanes(wave) : wave->active;
  lane_mask undefined = wave->active & ~lanes;
  FOR_EACH_LANE (lane, lanes) {
    if (wave->stopped)
      return;
    struct error cause;
    if ((is_image ? access_image : access_bytes)(wave, instr, transfer, lane, &cause))
      continue;
    undefined |= lane_bit(lane);
    if (has_lane(live_lanes(wave), lane)) {
      wave_stop(wave, WAVE_FAILED, "%s, in lane %u", cause.text, lane);
    }
  }
  for (uint32_t i = 0; i < memory->count; i++)
    transfer->results[i].undefined |= undefined;
}

static enum arrival arrival_of(const struct instruction *instr) {
  bool is_local = instr->action == DO_LOAD_VARYINGS || instr->action == DO_MEASURE ||
                  instr->memory.space == SPACE_SHARED || instr->memory.space == SPACE_LOCAL;
  return is_local ? AFTER_SS : AFTER_SY;
}

void wave_run_memory(struct wave *wave, const struct instruction *instr) {
  struct transfer transfer;
  const struct memory_fields *memory = &instr->memory;
  if (instr->action == DO_STORE_CONSTANTS || instr->action == DO_COPY_CONSTANTS) {
    write_constants(wave, instr, &transfer);
    return;
  }
  uint32_t num_results = instr->action == DO_STORE ? 0 : memory->count;
  memset(transfer.results, 0, memory->count * sizeof transfer.results[0]);
  for (uint32_t i = 0; i < num_results; i++)
    wave_check_write(wave, register_of(instr->dst[0], i));
  if (instr->action == DO_LOAD_VARYINGS) {
    for (uint32_t i = 0; i < num_results; i++) {
      wave_read_varying(wave, (uint32_t)memory->offset + i, NULL, &transfer.results[i]);
    }
    wave->varying_ss_epoch = wave->ss_epoch;
  } else {
    access_memory(wave, instr, &transfer);
  }
  for (uint32_t i = 0; i < num_results; i++) {
    wave_write(wave, register_of(instr->dst[0], i), arrival_of(instr), &transfer.results[i]);
  }
}
