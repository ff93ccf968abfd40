// The constant file, and loads of push constants and uniform buffers.
//
//   | push constants | promoted vec4s of uniform buffers | parameters, as asked for | immediates |
//
// A load from the file is no instruction, only an operand. Any other becomes ldc, which reads
// within one vec4.
#include "compiler/a6xx/select_memory.h"

enum {
  RESERVED_WORDS = 256, // for parameters and immediates; a quarter of a small file
  MAX_PUSH_WORDS = 512, // as far as a relative read reaches
  MAX_INDEX_IMMEDIATE = 255,
};

// In bytes.
struct range {
  uint64_t start;
  uint64_t end;
};

static uint32_t take_words(struct sn_selector *s, struct sn_a6xx_constants entry) {
  entry.first_word = (s->out->constant_words + 3) & ~3U;
  s->out->constant_words = entry.first_word + entry.num_words;
  sn_marray_push(s->p, &s->out->constants, entry);
  return entry.first_word;
}

static struct sn_operand uniform(uint32_t word) {
  return sn_make_operand(SN_OPERAND_UNIFORM, word, false);
}

struct sn_operand sn_parameter(struct sn_selector *s, uint32_t word) {
  uint32_t *place = &s->resources->parameter_words[word / 4];
  if (!*place) {
    *place = 1 + take_words(s, (struct sn_a6xx_constants){.num_words = 4,
                                                          .source = SN_A6XX_FROM_DRIVER,
                                                          .offset = word / 4 * 16});
  }
  return uniform(*place - 1 + word % 4);
}

// ---- Planning ----

// Keys sort by buffer and then by offset, so neighbours in a buffer are neighbours in the file.
static uint64_t key_of(struct sn_descriptor buffer, uint32_t byte) {
  return (uint64_t)buffer.base << 61 | (uint64_t)buffer.slot.value << 29 | byte / 16;
}

// Where the key is, or would go.
static uint32_t rank_of(const struct sn_resources *r, uint64_t key) {
  uint32_t low = 0;
  for (uint32_t high = r->num_promoted; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (r->promoted[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void promote(struct sn_selector *s, sn_value load, uint32_t limit) {
  struct sn_resources *r = s->resources;
  sn_value pointer = sn_src_value(s->m, load, 0);
  struct sn_offset offset = sn_offset_of(s->m, pointer);
  struct sn_descriptor buffer;
  if (offset.dynamic.value || !sn_known_descriptor(s, pointer, &buffer))
    return;
  for (uint32_t used = sn_used_parts(s->m, load); used; used &= used - 1) {
    uint64_t key = key_of(buffer, offset.constant + 4 * __builtin_ctz(used));
    uint32_t rank = rank_of(r, key);
    if (r->num_promoted >= limit || (rank < r->num_promoted && r->promoted[rank] == key))
      continue;
    memmove(&r->promoted[rank + 1], &r->promoted[rank], (r->num_promoted++ - rank) * sizeof key);
    r->promoted[rank] = key;
  }
}

static void place_promoted(struct sn_selector *s) {
  struct sn_resources *r = s->resources;
  r->promoted_word = s->out->constant_words;
  for (uint32_t first = 0, end = 0; first < r->num_promoted; first = end) {
    uint64_t key = r->promoted[first];
    while (end < r->num_promoted && r->promoted[end] == key + (end - first))
      end++;
    take_words(s, (struct sn_a6xx_constants){.num_words = 4 * (end - first),
                                             .source = SN_A6XX_FROM_BUFFER,
                                             .offset = (uint32_t)(key * 16),
                                             .base = key >> 61,
                                             .slot = (uint32_t)(key >> 29)});
  }
}

const struct sn_layouts *sn_layouts_of(struct sn_selector *s) {
  if (!s->resources->layouts.m)
    s->resources->layouts = sn_compute_layouts(s->m);
  return &s->resources->layouts;
}

static void widen_push_range(struct sn_selector *s, sn_value load, struct range *range) {
  const struct sn_module *m = s->m;
  sn_value pointer = sn_src_value(m, load, 0);
  struct sn_offset offset = sn_offset_of(m, pointer);
  uint32_t used = sn_used_parts(m, load);
  struct range read = {offset.constant, offset.constant + 4ULL * (32 - __builtin_clz(used | 1))};
  if (offset.dynamic.value)
    read = (struct range){
        0, sn_block_bytes(sn_layouts_of(s),
                          sn_pointee(m, sn_type_of(m, sn_src_value(m, pointer, 0))))};
  *range = (struct range){SN_MIN(range->start, read.start), SN_MAX(range->end, read.end)};
}

static void place_push_constants(struct sn_selector *s, struct range range) {
  if (!range.end)
    return;
  if (range.end > MAX_PUSH_WORDS * 4ULL)
    sn_refuse(s, "push constants take more than %d bytes", MAX_PUSH_WORDS * 4);
  uint32_t start = (uint32_t)range.start / 16 * 4;
  s->resources->push_start = start;
  s->resources->push_word = take_words(
      s, (struct sn_a6xx_constants){.num_words = (uint32_t)(range.end + 15) / 16 * 4 - start,
                                    .source = SN_A6XX_FROM_PUSH_CONSTANTS,
                                    .offset = start * 4});
}

// Vectors are promoted in the order of their first loads, until the file is full.
void sn_plan_constants(struct sn_selector *s) {
  const struct sn_module *m = s->m;
  struct range pushed = {UINT64_MAX, 0};
  struct sn_values loads = {0};
  sn_for_blocks (m, block, s->function) {
    sn_for_instrs (m, v, block) {
      sn_value pointer = sn_op(m, v) == SN_OP_LOAD ? sn_src_value(m, v, 0) : SN_NO_VALUE;
      if (sn_op(m, pointer) != SN_OP_OFFSET_POINTER)
        continue;
      if (sn_class_of(m, pointer) == SN_StorageClassPushConstant)
        widen_push_range(s, v, &pushed);
      else if (sn_is_uniform_buffer(s, pointer))
        sn_push(m->env, &loads, v);
    }
  }
  place_push_constants(s, pushed);
  uint32_t reserved = SN_MIN(RESERVED_WORDS, s->out->constant_limit / 4);
  uint32_t taken = SN_MIN(s->out->constant_words + reserved, s->out->constant_limit);
  uint32_t limit = SN_MIN((s->out->constant_limit - taken) / 4, SN_A6XX_MAX_PROMOTED);
  for (uint32_t i = 0; i < loads.count; i++)
    promote(s, loads.items[i], limit);
  place_promoted(s);
}

// ---- Loads ----

static struct sn_operand read_relative(struct sn_selector *s, struct sn_operand index,
                                       uint32_t word) {
  struct sn_operand srcs[] = {uniform(word), sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_A0, true)};
  struct sn_operand dst = sn_new_temp(s->p, false, 1);
  sn_append(s->p, SN_A6XX_MOVA, &srcs[1], 1, &index, 1);
  struct sn_minstr *read = sn_append(s->p, SN_A6XX_READ_CONSTANT, &dst, 1, srcs, 2);
  sn_a6xx_set_field(read, SN_A6XX_FIELD_TYPE, SN_A6XX_U32);
  sn_a6xx_set_field(read, SN_A6XX_FIELD_SOURCE_TYPE, SN_A6XX_U32);
  return dst;
}

void sn_load_push_constant(struct sn_selector *s, sn_value load) {
  struct sn_offset offset = sn_offset_of(s->m, sn_src_value(s->m, load, 0));
  struct sn_address word = sn_scale_offset(s, offset, 2, true);
  word.constant += s->resources->push_word - s->resources->push_start;
  bool is_known = sn_is_absent(word.dynamic);
  if (!is_known && word.constant > MAX_PUSH_WORDS - SN_MAX_COMPONENTS)
    word = (struct sn_address){sn_sum(s, word), 0};
  if (!is_known)
    word.dynamic = sn_in_register(s, sn_convert(s, word.dynamic, SN_A6XX_U32, SN_A6XX_S16));
  for (uint32_t used = sn_used_parts(s->m, load); used; used &= used - 1) {
    uint32_t i = __builtin_ctz(used);
    sn_define(s, load, i,
              is_known ? uniform(word.constant + i)
                       : read_relative(s, word.dynamic, word.constant + i));
  }
}

static void emit_ldc(struct sn_selector *s, struct sn_descriptor buffer, struct sn_operand vector,
                     uint32_t element, uint32_t count, struct sn_operand *words) {
  bool fits = vector.kind == SN_OPERAND_IMMEDIATE && vector.value <= MAX_INDEX_IMMEDIATE;
  struct sn_operand srcs[] = {sn_absent(), fits ? vector : sn_in_register(s, vector)};
  struct sn_operand dst = sn_new_temp(s->p, false, count);
  sn_a6xx_set_field(sn_append_bindless(s, SN_A6XX_LDC, buffer, &dst, srcs, 2),
                    SN_A6XX_FIELD_ELEMENT, element);
  sn_split(s, dst, words);
}

void sn_load_aligned(struct sn_selector *s, struct sn_descriptor buffer, struct sn_address vector,
                     uint32_t element, uint32_t used, struct sn_operand *words) {
  for (uint32_t lanes = used << element, passed = 0; lanes; lanes >>= 4, passed += 4) {
    if (lanes & 15) {
      uint32_t first = __builtin_ctz(lanes);
      uint32_t end = 32 - __builtin_clz(lanes & 15);
      emit_ldc(s, buffer, sn_sum(s, vector), first, end - first, &words[passed + first - element]);
    }
    vector.constant++;
  }
}

void sn_load_unaligned(struct sn_selector *s, struct sn_descriptor buffer, struct sn_address first,
                       uint32_t used, struct sn_operand *words) {
  for (; used; used &= used - 1) {
    uint32_t i = __builtin_ctz(used);
    struct sn_operand word = sn_sum(s, (struct sn_address){first.dynamic, first.constant + i});
    struct sn_operand lanes[4];
    emit_ldc(s, buffer, sn_alu2(s, SN_A6XX_SHR_B, word, sn_immediate(2)), 0, 4, lanes);
    struct sn_operand odd = sn_alu2(s, SN_A6XX_AND_B, word, sn_immediate(1));
    struct sn_operand upper = sn_alu2(s, SN_A6XX_AND_B, word, sn_immediate(2));
    struct sn_operand low = sn_alu3(s, SN_A6XX_SEL_B32, lanes[1], odd, lanes[0]);
    struct sn_operand high = sn_alu3(s, SN_A6XX_SEL_B32, lanes[3], odd, lanes[2]);
    words[i] = sn_alu3(s, SN_A6XX_SEL_B32, high, upper, low);
  }
}

// Defines the components that lie in the constant file, and returns the others.
static uint32_t define_promoted(struct sn_selector *s, sn_value load, struct sn_descriptor buffer,
                                uint32_t offset) {
  const struct sn_resources *r = s->resources;
  uint32_t missing = 0;
  for (uint32_t used = sn_used_parts(s->m, load); used; used &= used - 1) {
    uint32_t i = __builtin_ctz(used);
    uint64_t key = key_of(buffer, offset + 4 * i);
    uint32_t rank = rank_of(r, key);
    if (rank < r->num_promoted && r->promoted[rank] == key)
      sn_define(s, load, i, uniform(r->promoted_word + 4 * rank + (offset / 4 + i) % 4));
    else
      missing |= 1U << i;
  }
  return missing;
}

void sn_load_uniform(struct sn_selector *s, sn_value load) {
  sn_value pointer = sn_src_value(s->m, load, 0);
  struct sn_descriptor buffer = sn_descriptor_of(s, pointer);
  struct sn_offset offset = sn_offset_of(s->m, pointer);
  bool is_known = !offset.dynamic.value && buffer.slot.kind == SN_OPERAND_IMMEDIATE;
  uint32_t used =
      is_known ? define_promoted(s, load, buffer, offset.constant) : sn_used_parts(s->m, load);
  struct sn_operand words[SN_MAX_COMPONENTS];
  if (sn_offset_is_aligned(s->m, offset, 4))
    sn_load_aligned(s, buffer, sn_scale_offset(s, offset, 4, true), offset.constant / 4 % 4, used,
                    words);
  else
    sn_load_unaligned(s, buffer, sn_scale_offset(s, offset, 2, true), used, words);
  for (; used; used &= used - 1)
    sn_define(s, load, __builtin_ctz(used), words[__builtin_ctz(used)]);
}
