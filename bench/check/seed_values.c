// The numbers that fill a workload, and the memory that holds them.
#include "bench/check/seeder.h"

enum { LARGEST_WORKLOAD = 256 << 20, RAMP = 48 };

// SplitMix64.
uint64_t seed_bits(struct seeder *s) {
  uint64_t z = s->random += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

uint32_t seed_below(struct seeder *s, uint32_t bound) {
  return (uint32_t)((seed_bits(s) >> 32) * bound >> 32);
}

double seed_between(struct seeder *s, double low, double high) {
  return low + (high - low) * 0x1p-53 * (double)(seed_bits(s) >> 11);
}

uint64_t seed_integer(struct seeder *s, struct integer_style style) {
  static const uint64_t edges[] = {0, 1, 2, 31, 32, INT32_MAX, (uint64_t)INT32_MIN, UINT64_MAX};
  switch (style.kind) {
  case INTEGERS_SAME:
    return style.bound;
  case INTEGERS_SMALL:
    return 1 + seed_below(s, style.bound);
  case INTEGERS_ZEROS:
    return seed_below(s, style.bound + 1);
  case INTEGERS_POWERS:
    return (uint64_t)1 << seed_below(s, (uint32_t)__builtin_ctz(style.bound) + 1);
  default:
    return seed_below(s, 4) ? seed_bits(s) : edges[seed_below(s, COUNT_OF(edges))];
  }
}

double seed_float(struct seeder *s) {
  if (s->style.floats == FLOATS_POSITIVE)
    return seed_between(s, 0.05, 0.95);
  if (s->style.floats == FLOATS_LARGE)
    return seed_between(s, 1.05, 2);
  if (s->style.floats == FLOATS_SIGNED) {
    double magnitude = seed_between(s, 0.05, 2);
    return seed_below(s, 3) ? magnitude : -magnitude;
  }
  double rise = 0.9 * (s->floats_made++ % RAMP + seed_between(s, 0, 0.5)) / RAMP;
  return s->style.floats == FLOATS_RISING ? 0.05 + rise : 0.95 - rise;
}

enum mark float_mark(uint32_t bits) {
  return bits == 16 ? MARK_FLOAT16 : bits == 32 ? MARK_FLOAT32 : MARK_FLOAT64;
}

bool seed_memory(struct seeder *s, uint64_t size, uint32_t *memory) {
  if (size > LARGEST_WORKLOAD - s->total_bytes)
    return FAIL_WITH(s->error, "its resources would take more than %d MiB", LARGEST_WORKLOAD >> 20);
  s->total_bytes += size;
  s->floats_made = 0;
  *memory = workload_add_memory(s->workload, size);
  WORKLOAD_ADD(s->declared, results) =
      (struct result){.size = size, .marks = allocate(size + 1, 1)};
  return true;
}

void seed_store(struct seeder *s, uint32_t memory, uint64_t offset, uint32_t size, uint64_t bits,
                enum mark mark) {
  const struct memory *to = &s->workload->memories[memory];
  if (offset + size > to->size)
    return;
  memcpy(to->data + offset, &bits, size);
  memset(s->declared->results[memory].marks + offset, (int)mark, size);
}

uint32_t decoration_or(const struct sn_module *m, sn_value v, uint32_t decoration,
                       uint32_t absent) {
  const uint32_t *parameters = sn_decoration(m, v, decoration);
  return parameters ? *parameters : absent;
}

uint32_t seed_length(const struct seeder *s, sn_type array, uint32_t unknown) {
  const struct sn_module *m = s->m;
  if (sn_num_elements(m, array))
    return sn_num_elements(m, array);
  if (sn_op(m, array) != SN_OP_TYPE_ARRAY)
    return unknown;
  sn_value length = sn_src_value(m, array, 1);
  if (sn_op(m, length) != SN_OP_SPEC_CONSTANT)
    return unknown;
  uint64_t bits = sn_scalar_bits(m, length);
  const uint32_t *id = sn_decoration(m, length, SN_DecorationSpecId);
  for (size_t i = 0; id && i < s->workload->num_specialisations; i++)
    if (s->workload->specialisations[i].id == *id)
      bits = s->workload->specialisations[i].bits;
  return bits ? (uint32_t)bits : unknown;
}
