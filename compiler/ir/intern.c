#include "compiler/ir/intern.h"

#include "compiler/base/hash.h"
#include "compiler/ir/type.h"

struct sn_intern_slot {
  uint32_t hash;
  sn_value value;
};

enum { SLOT_WORDS = sizeof(struct sn_intern_slot) / sizeof(uint32_t), MIN_SLOTS = 64 };

static struct sn_intern_slot *slots_of(const struct sn_module *m, struct sn_table table) {
  return (struct sn_intern_slot *)sn_table_words(m, table);
}

static void place(struct sn_module *m, struct sn_intern_slot entry) {
  struct sn_intern_slot *slots = slots_of(m, m->intern_slots);
  uint32_t mask = m->intern_slots.capacity / SLOT_WORDS - 1;
  uint32_t i = entry.hash & mask;
  while (slots[i].value)
    i = (i + 1) & mask;
  slots[i] = entry;
}

void sn_reserve_interned(struct sn_module *m, uint32_t count) {
  uint32_t num_slots = MIN_SLOTS;
  while (num_slots < count * 2)
    num_slots *= 2;
  struct sn_table old = m->intern_slots;
  if (num_slots * SLOT_WORDS <= old.capacity)
    return;
  m->intern_slots = (struct sn_table){0};
  sn_table_reserve(m, &m->intern_slots, num_slots * SLOT_WORDS);
  for (uint32_t i = 0; i < old.capacity / SLOT_WORDS; i++) {
    if (slots_of(m, old)[i].value)
      place(m, slots_of(m, old)[i]);
  }
  sn_table_release(m, &old);
}

static SN_ALWAYS_INLINE uint32_t hash_of(const struct sn_expr *expr) {
  uint64_t hash = sn_hash_add(0, (uint64_t)expr->type << 16 | expr->op);
  for (uint32_t i = 0; i < expr->num_srcs; i++)
    hash = sn_hash_add(hash, expr->srcs[i].value);
  for (uint32_t i = 0; i < expr->num_literals; i++)
    hash = sn_hash_add(hash, expr->literals[i]);
  return sn_hash_finish(hash);
}

static SN_ALWAYS_INLINE bool matches(const struct sn_module *m, sn_value v,
                                     const struct sn_expr *expr) {
  const struct sn_instr *instr = sn_instr_node(m, v);
  if (instr->op != expr->op || instr->type != expr->type || instr->num_srcs != expr->num_srcs ||
      instr->num_literals != expr->num_literals)
    return false;
  const uint32_t *literals = (const uint32_t *)(instr->srcs + instr->num_srcs);
  uint32_t differences = 0;
  for (uint32_t i = 0; i < expr->num_srcs; i++)
    differences |= instr->srcs[i].value ^ expr->srcs[i].value;
  for (uint32_t i = 0; i < expr->num_literals; i++)
    differences |= literals[i] ^ expr->literals[i];
  return !differences;
}

static sn_value append(struct sn_module *m, sn_block list, const struct sn_expr *expr) {
  sn_value v = sn_create(m, expr);
  if (sn_op_result(expr->op) == SN_RESULT_TYPE)
    sn_instr_node(m, v)->shape = sn_derive_shape(m, v);
  sn_insert(m, v, list, SN_NO_VALUE);
  return v;
}

// The slot that holds the value, or the empty one where it belongs.
static SN_ALWAYS_INLINE struct sn_intern_slot *probe(const struct sn_module *m,
                                                     const struct sn_expr *expr, uint32_t hash) {
  struct sn_intern_slot *slots = slots_of(m, m->intern_slots);
  uint32_t mask = m->intern_slots.capacity / SLOT_WORDS - 1;
  uint32_t i = hash & mask;
  while (slots[i].value && !(slots[i].hash == hash && matches(m, slots[i].value, expr)))
    i = (i + 1) & mask;
  return &slots[i];
}

sn_value sn_find_interned(const struct sn_module *m, const struct sn_expr *expr) {
  return m->num_interned ? probe(m, expr, hash_of(expr))->value : SN_NO_VALUE;
}

sn_value sn_intern(struct sn_module *m, const struct sn_expr *expr) {
  if (SN_UNLIKELY(m->num_interned * 2 * SLOT_WORDS >= m->intern_slots.capacity))
    sn_reserve_interned(m, m->num_interned + 1);
  uint32_t hash = hash_of(expr);
  struct sn_intern_slot *slot = probe(m, expr, hash);
  if (!slot->value) {
    *slot = (struct sn_intern_slot){hash, append(m, m->interned, expr)};
    m->num_interned++;
  }
  return slot->value;
}

sn_value sn_add_global(struct sn_module *m, const struct sn_expr *expr) {
  return append(m, m->globals, expr);
}

void sn_rehash_interned(struct sn_module *m) {
  sn_table_release(m, &m->intern_slots);
  memset(m->shape_types, 0, sizeof m->shape_types);
  m->num_interned = 0;
  sn_for_instrs (m, v, m->interned)
    m->num_interned++;
  sn_reserve_interned(m, m->num_interned);
  sn_for_instrs (m, v, m->interned) {
    size_t mark = m->env->scratch.top;
    struct sn_expr expr = sn_expr_of(m, v, sn_scratch(m->env, sn_ref, sn_num_srcs(m, v)));
    place(m, (struct sn_intern_slot){hash_of(&expr), v});
    sn_arena_drop_to(&m->env->scratch, mark);
  }
}
