// The register file and its hazards.
//
// Full register n is cells 2n and 2n + 1, and half register n is cell n. From r48 up, a register
// has one width, whatever the instruction calls it. Hazards are kept by lane, since the two sides
// of a branch may use one register for different things; a shared register belongs to all lanes.
#include <string.h>

#include "bench/check/a6xx/wave_numbers.h"
#include "bench/check/a6xx/wave_state.h"

#define ALL_LANES (~(lane_mask)0)

enum { OTHER_WIDTH_DELAY = 3 };

static bool is_half_register(uint32_t reg) {
  return reg >= HALF && reg < HALF + FIRST_SHARED;
}

static uint32_t first_cell(uint32_t reg) {
  return is_half_register(reg) ? reg % HALF : 2 * (reg % HALF);
}

static uint32_t last_cell(uint32_t reg) {
  return first_cell(reg) + !is_half_register(reg);
}

static void reset_range(struct wave *wave, uint32_t first, uint32_t end) {
  for (uint32_t cell = 2 * first; cell < 2 * end; cell++) {
    wave->cells[cell] = (struct register_cell){.undefined = ALL_LANES};
  }
  memset(wave->registers[first], GARBAGE_BYTE, (end - first) * sizeof wave->registers[0]);
}

void wave_reset_registers(struct wave *wave) {
  reset_range(wave, 0, 4 * wave->code->program.full_registers);
  reset_range(wave, FIRST_SHARED, END_OF_SHARED);
  reset_range(wave, REGISTER_A0, REGISTER_COUNT);
  wave->num_delayed = 0;
}

// ---- Values ----

uint32_t wave_get(const struct wave *wave, uint32_t reg, uint32_t lane) {
  uint32_t cell = first_cell(reg);
  uint32_t word = wave->registers[cell / 2][lane];
  return reg & HALF ? (word >> (16 * (cell % 2))) & 0xffff : word;
}

lane_mask wave_undefined(const struct wave *wave, uint32_t reg) {
  return wave->cells[first_cell(reg)].undefined | wave->cells[last_cell(reg)].undefined;
}

static void put(struct wave *wave, uint32_t reg, uint32_t lane, uint32_t value) {
  uint32_t cell = first_cell(reg);
  uint32_t *word = &wave->registers[cell / 2][lane];
  uint32_t shift = 16 * (cell % 2);
  *word = is_half_register(reg) ? (*word & ~(0xffffU << shift)) | (value & 0xffff) << shift : value;
}

static void fill(uint32_t *lanes, uint32_t value) {
  for (uint32_t lane = 0; lane < WAVE_MAX_LANES; lane++)
    lanes[lane] = value;
}

bool wave_set(struct wave *wave, uint32_t reg, uint32_t lane, uint32_t value) {
  if (reg % HALF >= END_OF_SHARED || !wave_has_register(wave->code, reg))
    return false;
  bool shared = is_shared_register(reg);
  if (shared)
    fill(wave->registers[reg % HALF], value);
  put(wave, reg, lane, value);
  for (uint32_t cell = first_cell(reg); cell <= last_cell(reg); cell++) {
    wave->cells[cell].undefined &= shared ? 0 : ~lane_bit(lane);
  }
  return true;
}

// ---- Hazards ----

static void add_pending(struct pending *pending, uint64_t epoch, lane_mask lanes,
                        uint32_t position) {
  if (pending->epoch == epoch)
    lanes |= pending->lanes;
  *pending = (struct pending){lanes, epoch, position};
}

static bool is_pending(const struct pending *pending, uint64_t epoch, lane_mask lanes) {
  return pending->epoch == epoch && (pending->lanes & lanes);
}

static void keep_for_parked(struct pending *pending, uint64_t epoch, lane_mask active) {
  if (pending->epoch == epoch)
    *pending = (struct pending){pending->lanes & ~active, epoch + 1, pending->position};
}

void wave_pass_flags(struct wave *wave, bool ss, bool sy) {
  uint32_t num_cells = wave->num_parked && (ss || sy) ? 8 * wave->code->program.full_registers : 0;
  for (struct register_cell *cell = wave->cells; cell < wave->cells + num_cells; cell++) {
    if (ss) {
      keep_for_parked(&cell->ss_write, wave->ss_epoch, wave->active);
      keep_for_parked(&cell->late_read, wave->ss_epoch, wave->active);
    }
    if (sy)
      keep_for_parked(&cell->sy_write, wave->sy_epoch, wave->active);
  }
  wave->ss_epoch += ss;
  wave->sy_epoch += sy;
}

// Returns whether any lane still waits.
static bool age_cell(struct register_cell *cell, lane_mask lanes, uint32_t slots) {
  lane_mask waiting = 0;
  for (uint32_t age = LONG_DELAY + 1; age-- > 0;) {
    cell->aged[age] &= ~lanes;
    if (age >= slots)
      cell->aged[age] |= cell->aged[age - slots] & lanes;
    waiting |= cell->aged[age];
  }
  return waiting != 0;
}

void wave_pass_slots(struct wave *wave, uint32_t count) {
  if (!count)
    return;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < wave->num_delayed; i++) {
    struct register_cell *cell = &wave->cells[wave->delayed[i]];
    cell->is_delayed = age_cell(cell, wave->active, count);
    if (cell->is_delayed)
      wave->delayed[kept++] = wave->delayed[i];
  }
  wave->num_delayed = kept;
}

void wave_set_prefetched(struct wave *wave, uint32_t reg) {
  for (uint32_t cell = first_cell(reg); cell <= last_cell(reg); cell++) {
    add_pending(&wave->cells[cell].sy_write, wave->sy_epoch, ALL_LANES, (uint32_t)NO_POSITION);
  }
}

static bool check_footprint(const struct wave *wave, uint32_t reg, struct error *cause) {
  if (wave_has_register(wave->code, reg))
    return true;
  return FAIL_WITH(cause, "%s is outside the footprint of %u registers",
                   wave_register_name(reg).text, wave->code->program.full_registers);
}

static bool check_arrived(const struct wave *wave, uint32_t reg, lane_mask lanes,
                          struct error *cause) {
  if (!check_footprint(wave, reg, cause))
    return false;
  for (uint32_t i = first_cell(reg); i <= last_cell(reg); i++) {
    const struct register_cell *cell = &wave->cells[i];
    bool needs_ss = is_pending(&cell->ss_write, wave->ss_epoch, lanes);
    if (!needs_ss && !is_pending(&cell->sy_write, wave->sy_epoch, lanes))
      continue;
    uint32_t writer = needs_ss ? cell->ss_write.position : cell->sy_write.position;
    struct register_name name = wave_register_name(reg);
    if (writer == (uint32_t)NO_POSITION) {
      return FAIL_WITH(cause, "missing (sy): a prefetch may still be writing %s", name.text);
    }
    return FAIL_WITH(cause, "missing (%s): instruction %u may still be writing %s",
                     needs_ss ? "ss" : "sy", writer, name.text);
  }
  return true;
}

bool wave_check_output(const struct wave *wave, uint32_t reg, struct error *error) {
  struct error cause;
  if (check_arrived(wave, reg, wave->launch.lanes, &cause))
    return true;
  return FAIL_WITH(error, "instruction %u (end): %s", wave->position, cause.text);
}

static void require_arrived(struct wave *wave, uint32_t reg, lane_mask lanes) {
  struct error cause;
  if (!check_arrived(wave, reg, lanes, &cause))
    wave_stop(wave, WAVE_FAILED, "%s", cause.text);
}

static void require_delay(struct wave *wave, uint32_t reg, const struct register_cell *cell,
                          lane_mask lanes, uint32_t needed) {
  for (uint32_t age = 1; age <= needed; age++) {
    if (!(cell->aged[age] & lanes))
      continue;
    wave_stop(wave, WAVE_FAILED,
              "missing delay: %s needs %u slots after instruction %u, and has %u",
              wave_register_name(reg).text, needed, cell->writer, age - 1);
  }
}

static void check_read(struct wave *wave, uint32_t reg, lane_mask lanes, uint32_t delay) {
  require_arrived(wave, reg, lanes);
  bool reads_late = wave->code->instructions[wave->position].category >= 4;
  for (uint32_t i = first_cell(reg); i <= last_cell(reg); i++) {
    struct register_cell *cell = &wave->cells[i];
    if (reads_late)
      add_pending(&cell->late_read, wave->ss_epoch, lanes, wave->position);
    if (!cell->is_delayed)
      continue;
    require_delay(wave, reg, cell, lanes, delay);
    lane_mask other_width = is_half_register(reg) ? ~cell->written_as_half : cell->written_as_half;
    if (delay < LONG_DELAY)
      require_delay(wave, reg, cell, lanes & other_width, delay + OTHER_WIDTH_DELAY);
  }
}

static void check_write(struct wave *wave, uint32_t reg, lane_mask lanes) {
  if (reg % HALF == REGISTER_NOWHERE)
    return;
  require_arrived(wave, reg, lanes);
  for (uint32_t i = first_cell(reg); i <= last_cell(reg); i++) {
    const struct pending *read = &wave->cells[i].late_read;
    if (!is_pending(read, wave->ss_epoch, lanes))
      continue;
    wave_stop(wave, WAVE_FAILED,
              "write after read without (ss): instruction %u may still be reading %s",
              read->position, wave_register_name(reg).text);
  }
}

void wave_check_write(struct wave *wave, uint32_t reg) {
  check_write(wave, reg, is_shared_register(reg) ? ALL_LANES : wave->active);
}

static void note_write(struct wave *wave, uint32_t reg, lane_mask lanes, enum arrival arrival,
                       lane_mask undefined) {
  for (uint32_t i = first_cell(reg); i <= last_cell(reg); i++) {
    struct register_cell *cell = &wave->cells[i];
    cell->undefined = (cell->undefined & ~lanes) | (undefined & lanes);
    if (arrival == AFTER_SS)
      add_pending(&cell->ss_write, wave->ss_epoch, lanes, wave->position);
    if (arrival == AFTER_SY)
      add_pending(&cell->sy_write, wave->sy_epoch, lanes, wave->position);
    for (uint32_t age = 0; age <= LONG_DELAY; age++)
      cell->aged[age] &= ~lanes;
    if (arrival != AFTER_DELAY)
      continue;
    cell->aged[0] |= lanes;
    cell->writer = wave->position;
    cell->written_as_half = (cell->written_as_half & ~lanes) | (is_half_register(reg) ? lanes : 0);
    if (!cell->is_delayed)
      wave->delayed[wave->num_delayed++] = (uint16_t)i;
    cell->is_delayed = true;
  }
}

void wave_require_defined(struct wave *wave, const struct lanes *value, const char *use) {
  lane_mask culprits = value->undefined & live_lanes(wave);
  if (!culprits)
    return;
  wave_stop(wave, WAVE_UNDEFINED, "a register that was never written decides %s in lane %u", use,
            lowest_lane(culprits));
}

void wave_require_uniform(struct wave *wave, const struct lanes *value) {
  lane_mask live = live_lanes(wave);
  FOR_EACH_LANE (lane, live) {
    if (value->of[lane] == value->of[lowest_lane(live)])
      continue;
    wave_stop(wave, WAVE_FAILED, "a uniform descriptor differs between lanes %u and %u",
              lowest_lane(live), lane);
  }
}

// ---- Reading ----

void wave_read(struct wave *wave, uint32_t reg, uint32_t delay, struct lanes *value) {
  check_read(wave, reg, wave->active, delay);
  value->undefined = wave_undefined(wave, reg);
  memcpy(value->of, wave->registers[first_cell(reg) / 2], sizeof value->of);
  if (!(reg & HALF))
    return;
  uint32_t shift = 16 * (first_cell(reg) % 2);
  for (uint32_t lane = 0; lane < WAVE_MAX_LANES; lane++) {
    value->of[lane] = (value->of[lane] >> shift) & 0xffff;
  }
}

static uint32_t read_constant(struct wave *wave, uint32_t index, bool half, bool is_float) {
  uint32_t arrival = wave->in_preamble ? wave->constant_arrivals[index] : AFTER_DELAY;
  if ((arrival == AFTER_SS && wave->constants_ss_epoch == wave->ss_epoch) ||
      (arrival == AFTER_SY && wave->constants_sy_epoch == wave->sy_epoch)) {
    wave_stop(wave, WAVE_FAILED, "missing (%s): c%u.%c may still be being written",
              arrival == AFTER_SS ? "ss" : "sy", index / 4, "xyzw"[index % 4]);
  }
  uint32_t word = wave->launch.draw->constants[index];
  if (!half)
    return word;
  return is_float ? wave_convert(word, WAVE_F32, WAVE_F16, TOWARD_ZERO) : word & 0xffff;
}

// Each lane's place for an indexed operand. A negative one wraps to beyond any file.
static void read_places(struct wave *wave, struct operand operand, uint32_t step,
                        struct lanes *places) {
  wave_read(wave, REGISTER_A0, LONG_DELAY, places);
  wave_require_defined(wave, places, "an index");
  FOR_EACH_LANE (lane, wave->active) {
    places->of[lane] = (uint32_t)(sign_extend(places->of[lane], 16) + operand.value) + step;
  }
}

static bool holds_place(const struct wave *wave, struct operand operand, uint32_t place) {
  return place < FIRST_SHARED && wave_has_register(wave->code, place | (operand.half ? HALF : 0));
}

// An index that leads outside the file gives an undefined value.
static void read_indexed(struct wave *wave, struct operand operand, uint32_t step, uint32_t delay,
                         bool is_float, struct lanes *value) {
  struct lanes places;
  read_places(wave, operand, step, &places);
  value->undefined = places.undefined;
  memset(value->of, GARBAGE_BYTE, sizeof value->of);
  FOR_EACH_LANE (lane, wave->active) {
    uint32_t place = places.of[lane];
    if (operand.kind == OPERAND_INDEXED_CONSTANT &&
        place / 4 < wave->code->program.constant_vec4s) {
      value->of[lane] = read_constant(wave, place, operand.half, is_float);
    } else if (operand.kind == OPERAND_INDEXED_REGISTER && holds_place(wave, operand, place)) {
      uint32_t reg = place | (operand.half ? HALF : 0);
      check_read(wave, reg, lane_bit(lane) & live_lanes(wave), delay);
      value->of[lane] = wave_get(wave, reg, lane);
      value->undefined |= wave_undefined(wave, reg) & lane_bit(lane);
    } else {
      value->of[lane] >>= operand.half ? 16 : 0;
      value->undefined |= lane_bit(lane);
    }
  }
}

void wave_read_operand(struct wave *wave, struct operand operand, uint32_t step, uint32_t delay,
                       bool is_float, struct lanes *value) {
  value->undefined = 0;
  switch (operand.kind) {
  case OPERAND_REGISTER:
    wave_read(wave, register_of(operand, step), delay, value);
    break;
  case OPERAND_CONSTANT:
    fill(value->of, read_constant(wave, (uint32_t)operand.value + step, operand.half, is_float));
    break;
  case OPERAND_INDEXED_REGISTER:
  case OPERAND_INDEXED_CONSTANT:
    read_indexed(wave, operand, step, delay, is_float, value);
    break;
  default:
    fill(value->of, (uint32_t)operand.value);
  }
}

// ---- Writing ----

// Nothing says which lane wins, so lanes that disagree leave an undefined value.
static void write_shared(struct wave *wave, uint32_t reg, const struct lanes *value) {
  uint32_t first = value->of[lowest_lane(wave->active)];
  bool defined = !(value->undefined & wave->active);
  FOR_EACH_LANE (lane, wave->active)
    defined &= value->of[lane] == first;
  fill(wave->registers[reg % HALF], defined ? first : GARBAGE_BYTE * 0x01010101U);
  note_write(wave, reg, ALL_LANES, AFTER_SS, defined ? 0 : ALL_LANES);
}

void wave_write(struct wave *wave, uint32_t reg, enum arrival arrival, const struct lanes *value) {
  if (wave->stopped || reg % HALF == REGISTER_NOWHERE)
    return;
  if (is_shared_register(reg)) {
    write_shared(wave, reg, value);
    return;
  }
  FOR_EACH_LANE (lane, wave->active)
    put(wave, reg, lane, value->of[lane]);
  note_write(wave, reg, wave->active, arrival, value->undefined);
}

void wave_write_indexed(struct wave *wave, struct operand operand, uint32_t step,
                        const struct lanes *value) {
  struct lanes places;
  read_places(wave, operand, step, &places);
  FOR_EACH_LANE (lane, wave->active) {
    uint32_t reg = places.of[lane] | (operand.half ? HALF : 0);
    if (holds_place(wave, operand, places.of[lane])) {
      check_write(wave, reg, lane_bit(lane) & live_lanes(wave));
      put(wave, reg, lane, value->of[lane]);
      note_write(wave, reg, lane_bit(lane), AFTER_DELAY, value->undefined);
    } else if (has_lane(live_lanes(wave), lane)) {
      wave_stop(wave, WAVE_FAILED, "a0.x leads lane %u to component %d, outside the footprint",
                lane, (int32_t)places.of[lane]);
    }
  }
}
