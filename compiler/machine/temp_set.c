// The radix trees of temp_set.h. Recursion goes only as deep as a tree: at most nine levels.
#include "compiler/machine/temp_set.h"

struct sn_temp_sets sn_temp_sets_make(struct sn_env *env, uint32_t num_temps) {
  struct sn_temp_sets sets = {.env = env, .root_shift = SN_SET_WORD_SHIFT, .frozen = 1};
  while (num_temps >> sets.root_shift >= SN_SET_FAN)
    sets.root_shift += SN_SET_FAN_SHIFT;
  sn_push(env, &sets.nodes, (struct sn_set_node){{0}});
  return sets;
}

static uint32_t add_node(struct sn_temp_sets *sets, struct sn_set_node node) {
  sn_push(sets->env, &sets->nodes, node);
  return sets->nodes.count - 1;
}

static bool same_slots(const struct sn_set_node *a, const struct sn_set_node *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

// NOLINTBEGIN(misc-no-recursion)
static uint32_t put(struct sn_temp_sets *sets, uint32_t node, uint32_t shift, sn_temp temp,
                    bool member) {
  uint32_t index = (temp >> shift) % SN_SET_FAN;
  uint32_t slot = sets->nodes.items[node].slots[index];
  uint32_t bit = 1U << (temp % 32);
  if (shift == SN_SET_WORD_SHIFT)
    slot = member ? slot | bit : slot & ~bit;
  else
    slot = put(sets, slot, shift - SN_SET_FAN_SHIFT, temp, member);
  if (slot == sets->nodes.items[node].slots[index])
    return node;
  if (node < sets->frozen)
    node = add_node(sets, sets->nodes.items[node]);
  sets->nodes.items[node].slots[index] = slot;
  return !slot && same_slots(&sets->nodes.items[node], &sets->nodes.items[0]) ? 0 : node;
}

static uint32_t unite(struct sn_temp_sets *sets, uint32_t a, uint32_t b, uint32_t shift) {
  if (a == b || !a || !b)
    return a ? a : b;
  struct sn_set_node both;
  for (uint32_t i = 0; i < SN_SET_FAN; i++) {
    uint32_t left = sets->nodes.items[a].slots[i];
    uint32_t right = sets->nodes.items[b].slots[i];
    both.slots[i] = shift == SN_SET_WORD_SHIFT ? left | right
                                               : unite(sets, left, right, shift - SN_SET_FAN_SHIFT);
  }
  if (same_slots(&both, &sets->nodes.items[a]))
    return a;
  return same_slots(&both, &sets->nodes.items[b]) ? b : add_node(sets, both);
}

static void subtract(const struct sn_temp_sets *sets, uint32_t a, uint32_t b, uint32_t shift,
                     sn_temp first, struct sn_words *list) {
  if (a == b || !a)
    return;
  for (uint32_t i = 0; i < SN_SET_FAN; i++) {
    uint32_t left = sets->nodes.items[a].slots[i];
    uint32_t right = sets->nodes.items[b].slots[i];
    if (shift > SN_SET_WORD_SHIFT) {
      subtract(sets, left, right, shift - SN_SET_FAN_SHIFT, first + (i << shift), list);
      continue;
    }
    for (uint32_t bits = left & ~right; bits; bits &= bits - 1)
      sn_push(sets->env, list, first + (i << shift) + (uint32_t)__builtin_ctz(bits));
  }
}
// NOLINTEND(misc-no-recursion)

sn_temp_set sn_temp_set_put(struct sn_temp_sets *sets, sn_temp_set set, sn_temp temp, bool member) {
  return put(sets, set, sets->root_shift, temp, member);
}

sn_temp_set sn_temp_set_union(struct sn_temp_sets *sets, sn_temp_set a, sn_temp_set b) {
  return unite(sets, a, b, sets->root_shift);
}

void sn_temp_set_difference(const struct sn_temp_sets *sets, sn_temp_set a, sn_temp_set b,
                            struct sn_words *list) {
  list->count = 0;
  subtract(sets, a, b, sets->root_shift, 0, list);
}
