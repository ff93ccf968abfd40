// Chooses specialisation constants. Those that size an array or the workgroup usually depend on one
// another in ways that only the application knows, so they mostly keep their defaults.
#include <stdlib.h>

#include "bench/check/seeder.h"

enum role { ROLE_FREE, ROLE_SIZE, ROLE_WORKGROUP_WIDTH };

static void mark_sources(const struct sn_module *m, sn_value v, uint8_t *roles) {
  for (uint32_t i = 0; i < sn_num_srcs(m, v); i++) {
    uint8_t *role = &roles[sn_index(m, sn_src_value(m, v, i))];
    *role = SN_MAX(*role, (uint8_t)ROLE_SIZE);
  }
}

// By value index. A global comes after its sources, so one backward walk is enough.
static uint8_t *find_roles(const struct sn_module *m) {
  uint8_t *roles = allocate(m->num_values, 1);
  sn_for_instrs (m, v, m->preamble) {
    if (sn_op(m, v) != SN_OP_EXECUTION_MODE_ID)
      continue;
    mark_sources(m, v, roles);
    if (sn_literal(m, v, 0) == SN_ExecutionModeLocalSizeId)
      roles[sn_index(m, sn_src_value(m, v, 1))] = ROLE_WORKGROUP_WIDTH;
  }
  sn_for_instrs (m, v, m->interned) {
    if (sn_is_type(m, v))
      mark_sources(m, v, roles);
  }
  sn_for_instrs_reverse (m, v, m->globals) {
    bool is_workgroup_size =
        sn_op(m, v) == SN_OP_SPEC_CONSTANT_COMPOSITE &&
        decoration_or(m, v, SN_DecorationBuiltIn, 0) == SN_BuiltInWorkgroupSize;
    if (is_workgroup_size || sn_is_type(m, v) || roles[sn_index(m, v)])
      mark_sources(m, v, roles);
    if (is_workgroup_size)
      roles[sn_index(m, sn_src_value(m, v, 0))] = ROLE_WORKGROUP_WIDTH;
  }
  return roles;
}

// All the constants with one SpecId.
struct setting {
  uint32_t id;
  sn_shape shape;
  enum role role;
  uint64_t bits; // the largest default: glslang gives local_size_x_id a second one, of 1
  bool disputed; // the defaults differ
};

static uint64_t choose(struct seeder *s, const struct setting *setting) {
  enum constants style = s->style.constants;
  bool is_integer = sn_shape_is_int(setting->shape);
  if (style == CONSTANTS_NARROWED && is_integer && setting->bits == COMMON_SUBGROUP)
    return s->workload->subgroup_size;
  if (style != CONSTANTS_DEFAULT && setting->role == ROLE_WORKGROUP_WIDTH && setting->bits == 1)
    return style == CONSTANTS_VARIED ? COMMON_SUBGROUP : s->workload->subgroup_size;
  if (style != CONSTANTS_VARIED || setting->role != ROLE_FREE)
    return setting->bits;
  if (sn_shape_is_bool(setting->shape))
    return seed_below(s, 2);
  if (!is_integer)
    return sn_float_to_bits(seed_float(s), setting->shape);
  // A small default is likely a mode or a set of flags, and a large one a tile size.
  if (setting->bits > 1)
    return setting->bits;
  return s->style.parameters.kind == INTEGERS_ZEROS ? setting->bits + seed_below(s, 4)
                                                    : 1 + seed_below(s, 3);
}

static int by_id(const void *left, const void *right) {
  const struct setting *a = left;
  const struct setting *b = right;
  return (a->id > b->id) - (a->id < b->id);
}

static size_t list_settings(const struct sn_module *m, struct setting **settings) {
  uint8_t *roles = find_roles(m);
  size_t count = 0;
  sn_for_instrs (m, v, m->globals) {
    const uint32_t *id = sn_decoration(m, v, SN_DecorationSpecId);
    if (!id || sn_op(m, v) != SN_OP_SPEC_CONSTANT || !sn_components(m, v))
      continue;
    *settings = grow(*settings, count, sizeof **settings);
    (*settings)[count++] = (struct setting){*id, sn_shape_of(m, v), roles[sn_index(m, v)],
                                            sn_scalar_bits(m, v), false};
  }
  free(roles);
  if (count)
    qsort(*settings, count, sizeof **settings, by_id);
  return count;
}

void seed_specialisations(struct seeder *s) {
  struct setting *settings = NULL;
  size_t count = list_settings(s->m, &settings);
  for (size_t i = 0; i < count;) {
    struct setting merged = settings[i];
    while (++i < count && settings[i].id == merged.id) {
      merged.disputed |= settings[i].bits != merged.bits;
      merged.bits = SN_MAX(merged.bits, settings[i].bits);
      merged.role = SN_MAX(merged.role, settings[i].role);
    }
    uint64_t bits = choose(s, &merged);
    uint32_t size = sn_shape_is_bool(merged.shape) ? 4 : sn_shape_bits(merged.shape) / 8;
    if (merged.disputed || bits != merged.bits)
      WORKLOAD_ADD(s->workload, specialisations) = (struct specialisation){merged.id, size, bits};
  }
  free(settings);
}
