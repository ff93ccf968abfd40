// Gives each distinct word of the stream one number, so that equal operands mean equal words.
#include "compiler/base/hash.h"
#include "compiler/v3d/backend.h"

enum { LEAST_SLOTS = 64 };

static uint32_t *slot_of(const struct sn_v3d *v, struct sn_v3d_uniform uniform) {
  uint64_t hash = sn_hash_add((uint64_t)uniform.binding << 16 | uniform.kind,
                              (uint64_t)uniform.element << 32 | uniform.data);
  uint32_t mask = v->uniform_slots.count - 1;
  for (uint32_t at = sn_hash_finish(hash) & mask;; at = (at + 1) & mask) {
    uint32_t *slot = &v->uniform_slots.items[at];
    if (!*slot || memcmp(&v->uniforms.items[*slot - 1], &uniform, sizeof uniform) == 0)
      return slot;
  }
}

static void grow_table(struct sn_v3d *v) {
  uint32_t count = SN_MAX(4 * v->uniform_slots.count, LEAST_SLOTS);
  v->uniform_slots.count = 0;
  sn_marray_reserve(&v->code, &v->uniform_slots, count);
  v->uniform_slots.count = count;
  memset(v->uniform_slots.items, 0, count * sizeof *v->uniform_slots.items);
  for (uint32_t i = 0; i < v->uniforms.count; i++)
    *slot_of(v, v->uniforms.items[i]) = i + 1;
}

struct sn_operand sn_v3d_uniform(struct sn_v3d *v, struct sn_v3d_uniform uniform) {
  if (uniform.kind == SN_V3D_CONSTANT)
    return sn_immediate(uniform.data);
  if (2 * v->uniforms.count >= v->uniform_slots.count)
    grow_table(v);
  uint32_t *slot = slot_of(v, uniform);
  if (!*slot) {
    sn_marray_push(&v->code, &v->uniforms, uniform);
    *slot = v->uniforms.count;
  }
  return sn_make_operand(SN_OPERAND_UNIFORM, *slot - 1, false);
}
