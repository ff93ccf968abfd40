// Tables of constants that are indexed at run time. They lie in SN_A6XX_DATA, each scalar, vector
// and column in a vec4 of its own, and are read as a uniform buffer.
#include "compiler/a6xx/select_memory.h"
#include "compiler/analysis/memory.h"
#include "compiler/analysis/variable_uses.h"

enum {
  MAX_VECTORS = 32767, // what a uniform buffer's descriptor can state
  IN_TABLE = 1 << 30,  // marks a variable's place
};

static void bind_tables(struct sn_selector *s) {
  if (s->resources->has_tables)
    return;
  s->resources->has_tables = true;
  sn_marray_push(s->p, &s->out->bindings,
                 (struct sn_a6xx_binding){.set = SN_A6XX_DATA_SET,
                                          .kind = SN_VK_UNIFORM_BUFFER,
                                          .count = 1,
                                          .base = SN_A6XX_DATA_BASE,
                                          .stride = 1});
}

// The variable's place, or 0 if it is no table.
static uint32_t place_table(struct sn_selector *s, sn_value variable) {
  const struct sn_module *m = s->m;
  uint32_t first = (s->out->data.count + 3) / 4;
  uint32_t vectors = sn_vectors_in(s, sn_pointee_of(m, variable));
  const uint64_t *words =
      first + vectors > MAX_VECTORS ? NULL : sn_table_of(m, s->resources->type_vectors, variable);
  if (!words)
    return 0;
  while (s->out->data.count < 4 * first)
    sn_marray_push(s->p, &s->out->data, 0);
  for (uint32_t i = 0; i < 4 * vectors; i++)
    sn_marray_push(s->p, &s->out->data, (uint32_t)words[i]);
  bind_tables(s);
  return IN_TABLE | first;
}

// Any other Function variable gets scratch memory at its first access, and so is tried only once.
bool sn_is_table(struct sn_selector *s, sn_value pointer) {
  uint32_t class = sn_class_of(s->m, pointer);
  if (class != SN_StorageClassFunction && class != SN_StorageClassPrivate)
    return false;
  sn_value variable = sn_variable_of(s, pointer);
  uint32_t *place = &s->resources->places[sn_index(s->m, variable)];
  if (!*place)
    *place = place_table(s, variable);
  if (!*place && class == SN_StorageClassPrivate)
    sn_refuse(s, "a Private variable is no table of at most %d constant vectors", MAX_VECTORS);
  return *place & IN_TABLE;
}

static void load_words(struct sn_selector *s, struct sn_address vector, struct sn_address lane,
                       uint32_t used, struct sn_operand *words) {
  struct sn_descriptor buffer = {.base = SN_A6XX_DATA_BASE, .slot = sn_immediate(0)};
  if (!sn_is_absent(lane.dynamic)) {
    lane.dynamic = sn_alu3(s, SN_A6XX_MAD_S24, sn_immediate(4), sn_sum(s, vector), lane.dynamic);
    sn_load_unaligned(s, buffer, lane, used, words);
  } else if (!sn_is_absent(vector.dynamic)) {
    sn_load_aligned(s, buffer, vector, lane.constant % 4, used, words);
  } else {
    for (uint32_t i = 0; i < SN_MAX_COMPONENTS; i++) {
      uint32_t word = 4 * vector.constant + lane.constant + i;
      words[i] = sn_immediate(word < s->out->data.count ? s->out->data.items[word] : 0);
    }
  }
}

void sn_load_table(struct sn_selector *s, sn_value load) {
  const struct sn_module *m = s->m;
  sn_value step = sn_src_value(m, load, 0);
  struct sn_address vector = {sn_absent(), 0};
  struct sn_address lane = {sn_absent(), 0};
  for (sn_value parent; (parent = sn_deref_parent(m, step)); step = parent) {
    if (sn_op(m, step) == SN_OP_DEREF_STRUCT)
      vector.constant += sn_vectors_before_member(m, s->resources->type_vectors, step);
    else if (sn_components(m, sn_pointee_of(m, parent)))
      sn_add_index(s, &lane, sn_src(m, step, 1), 1);
    else
      sn_add_index(s, &vector, sn_src(m, step, 1), sn_vectors_in(s, sn_pointee_of(m, step)));
  }
  vector.constant += s->resources->places[sn_index(m, step)] - IN_TABLE;
  struct sn_operand words[SN_MAX_COMPONENTS];
  uint32_t used = sn_used_parts(m, load);
  load_words(s, vector, lane, used, words);
  for (; used; used &= used - 1) {
    struct sn_operand word = words[__builtin_ctz(used)];
    sn_define(s, load, __builtin_ctz(used),
              sn_takes_half(s, load) ? sn_convert(s, word, SN_A6XX_U32, SN_A6XX_U16) : word);
  }
}
