// Value numbering: an instruction that repeats one which dominates it is replaced by that one.
//
// Two instructions are equal if operation, type, flags, literals and sources are, with the first
// two sources of a commutative operation in either order. Only what depends on nothing but its
// sources takes part: arithmetic, derefs, and reads of memory that cannot change. A derivative may
// reuse a dominating one, which ran with at least the same lanes, unless that is in a loop which
// has ended since. A subgroup operation may reuse none.
//
// One walk, with one probe for each instruction. Keeps the control flow.
#include "compiler/opt/value_numbering.h"

#include "compiler/base/hash.h"
#include "compiler/opt/passes.h"

// But for what it may read through a pointer.
static SN_ALWAYS_INLINE bool is_numberable(const struct sn_module *m, sn_value v) {
  sn_opcode op = sn_op(m, v);
  if (sn_op_is(op, SN_UNIQUE) || sn_op_reads(op) || sn_flags(m, v) & SN_DECORATED)
    return false;
  // A copy of an image or a sampler must stay in the block that uses it.
  return op != SN_OP_MOV || sn_shape_of(m, v);
}

static SN_ALWAYS_INLINE uint64_t key_of(const struct sn_module *m, sn_use use) {
  sn_ref ref = sn_use_ref(m, use);
  return (uint64_t)ref.swizzle << 32 | ref.value;
}

static SN_ALWAYS_INLINE uint64_t src_key(const struct sn_module *m, sn_value v, uint32_t slot) {
  return key_of(m, sn_use_at(m, v, slot));
}

static uint64_t head_key(const struct sn_module *m, sn_value v) {
  return (uint64_t)sn_type_of(m, v) << 32 | (uint32_t)sn_op(m, v) << 8 |
         (sn_flags(m, v) & SN_SEMANTIC_FLAGS);
}

static SN_ALWAYS_INLINE uint32_t hash_of(const struct sn_module *m, sn_value v) {
  uint64_t hash = head_key(m, v);
  if (sn_is(m, v, SN_COMMUTATIVE)) {
    uint64_t first = src_key(m, v, 0);
    uint64_t second = src_key(m, v, 1);
    hash = sn_hash_add(sn_hash_add(hash, SN_MIN(first, second)), SN_MAX(first, second));
    if (sn_num_srcs(m, v) > 2)
      hash = sn_hash_add(hash, src_key(m, v, 2));
  } else {
    sn_for_srcs (m, use, v)
      hash = sn_hash_add(hash, key_of(m, use));
  }
  if (sn_num_literals(m, v))
    hash = sn_hash_add(hash, sn_literal(m, v, 0));
  return sn_hash_finish(hash);
}

static bool are_equal(const struct sn_module *m, sn_value a, sn_value b) {
  if (head_key(m, a) != head_key(m, b) || sn_num_srcs(m, a) != sn_num_srcs(m, b) ||
      sn_num_literals(m, a) != sn_num_literals(m, b))
    return false;
  bool swapped = sn_is(m, a, SN_COMMUTATIVE) && src_key(m, a, 0) == src_key(m, b, 1) &&
                 src_key(m, a, 1) == src_key(m, b, 0);
  for (uint32_t slot = swapped ? 2 : 0; slot < sn_num_srcs(m, a); slot++) {
    if (src_key(m, a, slot) != src_key(m, b, slot))
      return false;
  }
  for (uint32_t i = 0; i < sn_num_literals(m, a); i++) {
    if (sn_literal(m, a, i) != sn_literal(m, b, i))
      return false;
  }
  return true;
}

static sn_region innermost_loop(const struct sn_module *m, sn_block block) {
  sn_region region = sn_block_region(m, block);
  while (region && sn_op(m, region) != SN_OP_LOOP)
    region = sn_parent_region(m, region);
  return region;
}

// Lanes leave a loop on different turns, so a lane's last turn may have run without its neighbours.
static bool lies_in_ended_loop(const struct sn_module *m, sn_value earlier, sn_value v) {
  sn_region loop = innermost_loop(m, sn_block_of(m, earlier));
  sn_region around = sn_block_region(m, sn_block_of(m, v));
  while (loop && around && around != loop)
    around = sn_parent_region(m, around);
  return loop && !around;
}

static bool can_serve(const struct sn_value_table *table, sn_value earlier, sn_value v) {
  const struct sn_module *m = table->m;
  return sn_dominates_so_far(m, &table->dominance, sn_block_of(m, earlier), sn_block_of(m, v)) &&
         !(sn_is(m, v, SN_CONVERGENT) && lies_in_ended_loop(m, earlier, v));
}

static void grow(struct sn_value_table *table) {
  const struct sn_numbered *old = table->slots;
  uint32_t old_size = old ? table->mask + 1 : 0;
  uint32_t size = old ? old_size * 4 : 32;
  while (!old && size < SN_MIN(table->m->num_values / 2, 2048))
    size *= 2;
  table->slots = sn_scratch_zeroed(table->m->env, struct sn_numbered, size);
  table->mask = size - 1;
  for (uint32_t i = 0; i < old_size; i++) {
    if (!old[i].value)
      continue;
    uint32_t slot = old[i].hash & table->mask;
    while (table->slots[slot].value)
      slot = (slot + 1) & table->mask;
    table->slots[slot] = old[i];
  }
}

static SN_OUT_OF_LINE sn_value probe(struct sn_value_table *table, sn_value v, uint32_t hash) {
  const struct sn_module *m = table->m;
  uint32_t slot = hash & table->mask;
  for (; table->slots[slot].value; slot = (slot + 1) & table->mask) {
    sn_value earlier = table->slots[slot].value;
    if (table->slots[slot].hash != hash || !are_equal(m, earlier, v))
      continue;
    if (earlier != v && can_serve(table, earlier, v))
      return earlier;
    // The walk has left the earlier one behind, so the later one is the likelier to serve.
    table->slots[slot].value = v;
    return SN_NO_VALUE;
  }
  table->slots[slot] = (struct sn_numbered){hash, v};
  table->count++;
  return SN_NO_VALUE;
}

static bool is_crowded(const struct sn_value_table *table) {
  return table->count * 2 >= table->mask;
}

static SN_OUT_OF_LINE sn_value number_any(struct sn_value_table *table, sn_value v) {
  const struct sn_module *m = table->m;
  if (sn_is(m, v, SN_READS_POINTERS) && !sn_is_invariant_load(m, &table->memory, v))
    return SN_NO_VALUE;
  if (is_crowded(table))
    grow(table);
  return probe(table, v, hash_of(m, v));
}

// Most values are new and find their slot empty, which takes no call.
sn_value sn_number_value(struct sn_value_table *table, sn_value v) {
  const struct sn_module *m = table->m;
  if (!is_numberable(m, v))
    return SN_NO_VALUE;
  if (SN_UNLIKELY(sn_is(m, v, SN_READS_POINTERS) || is_crowded(table)))
    return number_any(table, v);
  uint32_t hash = hash_of(m, v);
  struct sn_numbered *slot = &table->slots[hash & table->mask];
  if (slot->value)
    return probe(table, v, hash);
  *slot = (struct sn_numbered){hash, v};
  table->count++;
  return SN_NO_VALUE;
}

bool sn_pass_value_numbering(struct sn_module *m) {
  struct sn_value_table table = {.m = m};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_join_dominance(m, &table.dominance, block);
      sn_for_instrs (m, v, block) {
        sn_value earlier = sn_number_value(&table, v);
        if (earlier) {
          sn_replace_uses(m, v, sn_whole(earlier));
          sn_delete(m, v);
          changed = true;
        }
      }
    }
  }
  return changed;
}
