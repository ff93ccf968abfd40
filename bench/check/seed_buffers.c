// Sizes and fills buffers by their blocks' explicit layout. A pointer in a buffer gets the address
// of a region, which is filled in turn by the type that it points to.
#include "bench/check/seeder.h"

enum {
  LEAST_ELEMENTS = 1024,
  // Longer arrays repeat themselves. A prime, so that no likely stride meets the same values.
  PERIOD = 1031,
  // Past this many regions, pointers to one type share one. That also ends recursive types.
  PRIVATE_REGIONS = 16,
  // A type can name another many times at each level, which no walk may multiply out.
  WALK_BUDGET = 1 << 24,
};

// A type where it lies, with what its struct member says of matrices.
struct place {
  sn_type type;
  uint64_t offset;
  uint32_t matrix_stride;
  bool row_major;
  uint32_t depth;
};

struct walk {
  struct seeder *s;
  uint32_t budget;
  // Measuring:
  uint64_t end;
  uint32_t narrowest_float; // in bits; 0 if there is none
  // Filling:
  uint32_t memory;
  struct integer_style integers;
  bool integers_are_addresses; // the 64-bit ones
  bool failed;
};

static uint32_t scalar_size(const struct sn_module *m, sn_type type) {
  if (sn_is_pointer(m, type))
    return sizeof(uint64_t);
  sn_opcode op = sn_op(m, type);
  return op == SN_OP_TYPE_INT || op == SN_OP_TYPE_FLOAT ? sn_literal(m, type, 0) / 8 : 0;
}

static bool is_array(const struct sn_module *m, sn_type type) {
  return sn_op(m, type) == SN_OP_TYPE_ARRAY || sn_op(m, type) == SN_OP_TYPE_RUNTIME_ARRAY;
}

static uint32_t stride_of(const struct sn_module *m, struct place place) {
  sn_type element = sn_element_type(m, place.type, 0);
  if (is_array(m, place.type))
    return decoration_or(m, place.type, SN_DecorationArrayStride, 0);
  if (sn_op(m, place.type) != SN_OP_TYPE_MATRIX)
    return place.row_major ? place.matrix_stride : scalar_size(m, element);
  return place.row_major ? scalar_size(m, sn_element_type(m, element, 0)) : place.matrix_stride;
}

static uint32_t count_parts(const struct seeder *s, struct place place) {
  if (!is_array(s->m, place.type))
    return sn_num_elements(s->m, place.type);
  uint32_t fitting = 1024 * s->style.array_kib / SN_MAX(stride_of(s->m, place), 1U);
  return seed_length(s, place.type, SN_MAX(fitting, (uint32_t)LEAST_ELEMENTS));
}

static struct place part_of(const struct sn_module *m, struct place place, uint32_t i) {
  struct place part = place;
  part.type = sn_element_type(m, place.type, i);
  part.depth++;
  if (sn_op(m, place.type) != SN_OP_TYPE_STRUCT) {
    part.offset += (uint64_t)i * stride_of(m, place);
    return part;
  }
  const uint32_t *offset = sn_member_decoration(m, place.type, i, SN_DecorationOffset);
  const uint32_t *stride = sn_member_decoration(m, place.type, i, SN_DecorationMatrixStride);
  part.offset += offset ? *offset : 0;
  part.matrix_stride = stride ? *stride : 0;
  part.row_major = stride && sn_member_decoration(m, place.type, i, SN_DecorationRowMajor);
  return part;
}

static bool may_enter(struct walk *walk, struct place place) {
  if (!walk->failed && (place.depth > MAX_TYPE_DEPTH || !walk->budget--)) {
    error_format(walk->s->error, "a buffer's type is too deep or too large to fill");
    walk->failed = true;
  }
  return !walk->failed;
}

// NOLINTNEXTLINE(misc-no-recursion): may_enter bounds the depth.
static void measure(struct walk *walk, struct place place) {
  const struct sn_module *m = walk->s->m;
  if (!may_enter(walk, place))
    return;
  uint32_t size = scalar_size(m, place.type);
  walk->end = SN_MAX(walk->end, place.offset + size);
  if (sn_op(m, place.type) == SN_OP_TYPE_FLOAT &&
      (!walk->narrowest_float || 8 * size < walk->narrowest_float))
    walk->narrowest_float = 8 * size;
  uint32_t count = count_parts(walk->s, place);
  bool is_struct = sn_op(m, place.type) == SN_OP_TYPE_STRUCT;
  for (uint32_t i = is_struct || !count ? 0 : count - 1; i < count; i++)
    measure(walk, part_of(m, place, i));
  if (is_array(m, place.type))
    walk->end = SN_MAX(walk->end, place.offset + (uint64_t)count * stride_of(m, place));
}

static uint64_t padded(uint64_t size) {
  return size ? (size + 15) & ~(uint64_t)15 : 16;
}

// ---- Regions ----

static bool add_region(struct seeder *s, sn_type pointee, uint32_t *memory) {
  struct walk walk = {.s = s, .budget = WALK_BUDGET};
  if (pointee)
    measure(&walk, (struct place){.type = pointee});
  if (s->num_regions == MAX_REGIONS)
    return FAIL_WITH(s->error, "its pointers lead to too many types");
  // A shader may step on from the pointer, so a small type gets an array of itself.
  uint64_t size = walk.end < LEAST_ELEMENTS ? walk.end * LEAST_ELEMENTS : walk.end;
  if (walk.failed ||
      !seed_memory(s, padded(SN_MAX(size, (uint64_t)1024 * s->style.array_kib)), memory))
    return false;
  s->workload->memories[*memory].addressable = true;
  s->regions[s->num_regions++] = (struct region){pointee, *memory};
  return true;
}

static void store_address(struct walk *walk, uint64_t offset, sn_type pointee) {
  struct seeder *s = walk->s;
  if (offset + sizeof(uint64_t) > s->workload->memories[walk->memory].size)
    return;
  size_t shared = s->num_regions < PRIVATE_REGIONS ? 0 : s->num_regions;
  while (shared && s->regions[shared - 1].pointee != pointee)
    shared--;
  uint32_t memory = shared ? s->regions[shared - 1].memory : 0;
  if (!shared && !add_region(s, pointee, &memory)) {
    walk->failed = true;
    return;
  }
  seed_store(s, walk->memory, offset, sizeof(uint64_t), memory_address(memory, 0), MARK_ADDRESS);
  WORKLOAD_ADD(s->workload, addresses) = (struct stored_address){walk->memory, (uint32_t)offset};
}

// ---- Filling ----

static void fill_scalar(struct walk *walk, struct place place, uint32_t size) {
  struct seeder *s = walk->s;
  sn_shape shape = sn_shape_of(s->m, place.type);
  if (shape == SN_SHAPE_POINTER) {
    store_address(walk, place.offset, sn_pointee(s->m, place.type));
  } else if (sn_shape_is_float(shape)) {
    seed_store(s, walk->memory, place.offset, size, sn_float_to_bits(seed_float(s), shape),
               float_mark(8 * size));
  } else if (size == sizeof(uint64_t) && walk->integers_are_addresses) {
    store_address(walk, place.offset, SN_NO_VALUE);
  } else {
    // A byte cannot index past an array, and is most likely quantised data.
    uint64_t bits = size == 1 ? seed_bits(s) : seed_integer(s, walk->integers);
    seed_store(s, walk->memory, place.offset, size, bits, MARK_INTEGER);
  }
}

// Repeats the `period` bytes at `start` up to `end`.
static void repeat(struct walk *walk, uint64_t start, uint64_t period, uint64_t end) {
  const struct memory *memory = &walk->s->workload->memories[walk->memory];
  uint8_t *marks = walk->s->declared->results[walk->memory].marks;
  end = SN_MIN(end, (uint64_t)memory->size);
  for (uint64_t at = start + period; period && at < end; at += period) {
    memcpy(memory->data + at, memory->data + start, SN_MIN(period, end - at));
    memcpy(marks + at, marks + start, SN_MIN(period, end - at));
  }
}

static void fill(struct walk *walk, struct place place);

// Addresses are listed one by one, so elements that hold any cannot be copied.
// NOLINTNEXTLINE(misc-no-recursion): may_enter bounds the depth.
static void fill_elements(struct walk *walk, struct place first, uint64_t stride, uint64_t count) {
  size_t addresses = walk->s->workload->num_addresses;
  struct place element = first;
  for (uint64_t i = 0; i < count && !walk->failed; i++, element.offset += stride) {
    if (i == PERIOD && walk->s->workload->num_addresses == addresses) {
      repeat(walk, first.offset, PERIOD * stride, first.offset + count * stride);
      return;
    }
    fill(walk, element);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): may_enter bounds the depth.
static void fill(struct walk *walk, struct place place) {
  const struct sn_module *m = walk->s->m;
  if (!may_enter(walk, place))
    return;
  uint32_t size = scalar_size(m, place.type);
  uint32_t count = size ? 0 : count_parts(walk->s, place);
  if (size) {
    fill_scalar(walk, place, size);
  } else if (sn_op(m, place.type) == SN_OP_TYPE_STRUCT) {
    for (uint32_t i = 0; i < count; i++)
      fill(walk, part_of(m, place, i));
  } else if (count) {
    fill_elements(walk, part_of(m, place, 0), stride_of(m, place), count);
  }
}

static bool fill_region(struct seeder *s, struct region region) {
  struct walk walk = {
      .s = s, .budget = WALK_BUDGET, .memory = region.memory, .integers = s->style.data};
  size_t size = s->workload->memories[region.memory].size;
  if (!region.pointee) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t))
      seed_store(s, region.memory, at, sizeof(uint32_t), seed_integer(s, walk.integers),
                 MARK_INTEGER);
    return true;
  }
  struct place first = {.type = region.pointee};
  measure(&walk, first);
  if (walk.end)
    fill_elements(&walk, first, walk.end, size / walk.end);
  return !walk.failed;
}

static bool uses_addresses(const struct sn_module *m) {
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) == SN_OP_CAPABILITY &&
        sn_literal(m, v, 0) == SN_CapabilityPhysicalStorageBufferAddresses)
      return true;
  }
  return false;
}

bool seed_buffer(struct seeder *s, const sn_type *blocks, size_t count, bool is_data,
                 struct memory_range *range) {
  // Of several views, the one with the narrowest floats fills it: they read as tame wider ones.
  sn_type view = blocks[0];
  uint32_t narrowest = UINT32_MAX;
  struct walk walk = {.s = s, .budget = WALK_BUDGET};
  for (size_t i = 0; i < count; i++) {
    walk.narrowest_float = 0;
    measure(&walk, (struct place){.type = blocks[i]});
    if (walk.narrowest_float && walk.narrowest_float < narrowest) {
      narrowest = walk.narrowest_float;
      view = blocks[i];
    }
  }
  if (walk.failed || !seed_memory(s, padded(walk.end), &walk.memory))
    return false;
  *range = (struct memory_range){walk.memory, 0, (uint32_t)padded(walk.end)};
  walk.integers = is_data ? s->style.data : s->style.parameters;
  walk.integers_are_addresses = !is_data && uses_addresses(s->m);
  size_t filled = s->num_regions;
  fill(&walk, (struct place){.type = view});
  while (!walk.failed && filled < s->num_regions)
    walk.failed = !fill_region(s, s->regions[filled++]);
  return !walk.failed;
}
