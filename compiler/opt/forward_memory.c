// Store forwarding, redundant loads and dead stores, in one forward walk.
//
// A pointer's content is known after a load or a store. It still holds at a later access if the
// first dominates it and nothing between them in the layout may have written there; a loop's writes
// count from its head. The stores in between are compared one by one, up to a bound, so an access
// costs O(1). A store is dead if the same block overwrites it before any read of its kind of
// memory.
//
// Two buffers are taken to overlap, since applications do bind one buffer twice. Keeps the control
// flow.
#include "compiler/opt/forward_memory.h"

#include "compiler/analysis/capabilities.h"
#include "compiler/analysis/variable_uses.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/passes.h"

enum { MAX_STORES_COMPARED = 16, MAX_CHAIN = 8 };

struct sn_known_content {
  sn_ref value;
  sn_value store; // the one that put it there, or none if it was loaded
  sn_block block;
  uint32_t time;
};

struct sn_recent_store {
  sn_value pointer;
  uint32_t time;
  uint32_t previous; // of the same kind of memory
};

static uint32_t kind_number(uint32_t memory) {
  return (uint32_t)__builtin_ctz(memory);
}

// ---- Aliasing ----

// Fills `steps` from the end of the chain, and returns how many; steps[count] is the root.
static uint32_t chain_of(const struct sn_module *m, sn_value pointer, sn_value *steps) {
  uint32_t count = 0;
  for (; count < MAX_CHAIN &&
         (sn_op(m, pointer) == SN_OP_DEREF_STRUCT || sn_op(m, pointer) == SN_OP_DEREF_ARRAY);
       pointer = sn_src_value(m, pointer, 0))
    steps[count++] = pointer;
  steps[count] = pointer;
  return count;
}

static bool pick_different_parts(const struct sn_module *m, sn_value a, sn_value b) {
  if (sn_op(m, a) == SN_OP_DEREF_STRUCT)
    return sn_literal(m, a, 0) != sn_literal(m, b, 0);
  uint64_t x;
  uint64_t y;
  return sn_scalar_constant(m, sn_src(m, a, 1), &x) && sn_scalar_constant(m, sn_src(m, b, 1), &y) &&
         x != y;
}

// Workgroup variables with an explicit layout all start at the same address.
static bool has_own_storage(const struct sn_module *m, sn_value root, uint32_t memory) {
  return sn_op(m, root) == SN_OP_VARIABLE && memory != SN_MEMORY_BUFFER &&
         memory != SN_MEMORY_OTHER &&
         !(memory == SN_MEMORY_WORKGROUP && sn_flags(m, root) & SN_DECORATED);
}

static bool may_alias(const struct sn_module *m, sn_value a, sn_value b, uint32_t memory) {
  sn_value a_steps[MAX_CHAIN + 1];
  sn_value b_steps[MAX_CHAIN + 1];
  uint32_t i = chain_of(m, a, a_steps);
  uint32_t k = chain_of(m, b, b_steps);
  if (a_steps[i] != b_steps[k])
    return !has_own_storage(m, a_steps[i], memory) || !has_own_storage(m, b_steps[k], memory);
  // The elements of an array of buffers are buffers too.
  bool picks_buffer = memory == SN_MEMORY_BUFFER && sn_op(m, a_steps[i]) == SN_OP_VARIABLE;
  while (i-- > 0 && k-- > 0) {
    if (pick_different_parts(m, a_steps[i], b_steps[k]))
      return picks_buffer && sn_op(m, a_steps[i]) == SN_OP_DEREF_ARRAY;
    if (picks_buffer && sn_op(m, a_steps[i]) == SN_OP_DEREF_ARRAY && a_steps[i] != b_steps[k])
      return true;
    picks_buffer &= sn_op(m, a_steps[i]) == SN_OP_DEREF_ARRAY;
  }
  return true;
}

// ---- Contents ----

static const struct sn_known_content *
content_at(const struct sn_memory_state *state, sn_value pointer, uint32_t memory, sn_block block) {
  const struct sn_module *m = state->values->m;
  uint32_t index = sn_index(m, pointer);
  if (index >= state->content_of.capacity || !state->content_of.items[index])
    return NULL;
  const struct sn_known_content *known = &state->contents.items[state->content_of.items[index] - 1];
  uint32_t kind = kind_number(memory);
  if (known->time < state->last_clobber[kind] ||
      !sn_dominates_so_far(m, &state->values->dominance, known->block, block))
    return NULL;
  uint32_t compared = 0;
  for (uint32_t i = state->last_store[kind]; i && state->stores.items[i - 1].time > known->time;
       i = state->stores.items[i - 1].previous) {
    if (++compared > MAX_STORES_COMPARED ||
        may_alias(m, pointer, state->stores.items[i - 1].pointer, memory))
      return NULL;
  }
  return known;
}

static void remember(struct sn_memory_state *state, sn_value pointer, sn_ref value,
                     sn_value access) {
  const struct sn_module *m = state->values->m;
  uint32_t index = sn_index(m, pointer);
  uint32_t *slot = sn_entry(m->env, &state->content_of, index);
  if (!*slot) {
    sn_reserve(m->env, &state->contents, 1);
    *slot = ++state->contents.count;
  }
  state->contents.items[*slot - 1] =
      (struct sn_known_content){value, sn_op(m, access) == SN_OP_STORE ? access : SN_NO_VALUE,
                                sn_block_of(m, access), state->time};
}

static void stamp(uint32_t *times, uint32_t memory, uint32_t time) {
  for (memory &= SN_MEMORY_ALL; memory; memory &= memory - 1)
    times[kind_number(memory)] = time;
}

// ---- Accesses ----

// A relaxed load may have lost precision that a later, exact one needs.
static bool can_stand_for(const struct sn_module *m, const struct sn_known_content *known,
                          sn_value load) {
  uint32_t flags = sn_flags(m, known->value.value);
  return !sn_is_deleted(m, known->value.value) &&
         (known->store || !(flags & ~sn_flags(m, load) & SN_RELAXED)) &&
         !(sn_flags(m, load) & ~flags & SN_NON_UNIFORM);
}

static sn_ref known_value(struct sn_memory_state *state, struct sn_builder *b, sn_value load,
                          uint32_t memory) {
  struct sn_module *m = b->m;
  sn_value pointer = sn_src_value(m, load, 0);
  const struct sn_known_content *known = content_at(state, pointer, memory, sn_block_of(m, load));
  if (known && can_stand_for(m, known, load) && sn_ref_type(m, known->value) == sn_type_of(m, load))
    return known->value;
  uint32_t index;
  if (!sn_constant_step(m, pointer, &index) || sn_is_storage_only(m, sn_shape_of(m, load)))
    return SN_NO_REF;
  sn_value parent = sn_src_value(m, pointer, 0);
  known = content_at(state, parent, memory, sn_block_of(m, load));
  sn_cursor_before(b, load);
  b->flags = sn_flags(m, load) & SN_RELAXED;
  if (known && can_stand_for(m, known, load))
    return sn_forward(m, sn_build_extract(b, known->value, index));
  // A whole input vector costs no more than one component, and serves the others too.
  if (memory != SN_MEMORY_READ_ONLY || sn_op(m, parent) != SN_OP_VARIABLE ||
      !sn_components(m, sn_pointee_of(m, parent)) || sn_flags(m, load) & SN_NON_UNIFORM)
    return SN_NO_REF;
  sn_ref whole = sn_build_load(b, parent);
  remember(state, parent, whole, whole.value);
  return sn_component(m, whole, index);
}

static bool forward_load(struct sn_memory_state *state, struct sn_builder *b, sn_value load,
                         uint32_t memory) {
  struct sn_module *m = b->m;
  sn_ref known = known_value(state, b, load, memory);
  b->flags = 0;
  if (!known.value) {
    state->last_read[kind_number(memory)] = state->time;
    remember(state, sn_src_value(m, load, 0), sn_whole(load), load);
    return false;
  }
  sn_replace_uses(m, load, known);
  sn_delete(m, load);
  return true;
}

static bool forward_store(struct sn_memory_state *state, sn_value store, uint32_t memory) {
  struct sn_module *m = state->values->m;
  sn_value pointer = sn_src_value(m, store, 0);
  sn_ref value = sn_src(m, store, 1);
  uint32_t kind = kind_number(memory);
  const struct sn_known_content *known = content_at(state, pointer, memory, sn_block_of(m, store));
  bool is_private = memory & (SN_MEMORY_FUNCTION | SN_MEMORY_PRIVATE);
  if ((known && sn_same_ref(known->value, value)) ||
      (is_private && sn_op(m, value.value) == SN_OP_UNDEF)) {
    sn_delete(m, store);
    return true;
  }
  bool hides = known && known->store && known->block == sn_block_of(m, store) &&
               known->time > state->last_read[kind];
  if (hides)
    sn_delete(m, known->store);
  sn_push(m->env, &state->stores,
          (struct sn_recent_store){pointer, state->time, state->last_store[kind]});
  state->last_store[kind] = state->stores.count;
  remember(state, pointer, value, store);
  return hides;
}

bool sn_forward_memory(struct sn_memory_state *state, struct sn_builder *b, sn_value v) {
  struct sn_module *m = b->m;
  struct sn_memory_cache *cache = &state->values->memory;
  sn_opcode op = sn_op(m, v);
  state->time++;
  if ((op == SN_OP_LOAD || op == SN_OP_STORE) && sn_access_is_plain(m, v) &&
      !(sn_flags(m, v) & SN_DECORATED)) {
    uint32_t memory = sn_pointer_memory(m, cache, sn_src_value(m, v, 0));
    if (!(memory & (SN_MEMORY_VOLATILE | SN_MEMORY_OTHER)))
      return op == SN_OP_LOAD ? forward_load(state, b, v, memory) : forward_store(state, v, memory);
  }
  stamp(state->last_read, sn_memory_read_by(m, cache, v), state->time);
  stamp(state->last_clobber, sn_memory_written_by(m, cache, v), state->time);
  return false;
}

// ---- Loops ----

enum { SUMMARISED = 1 << 8 };

static uint32_t *writes_of(struct sn_memory_state *state, sn_region region) {
  const struct sn_module *m = state->values->m;
  uint32_t index = sn_block_index(m, sn_block_of(m, region));
  return sn_entry(m->env, &state->loop_writes, index);
}

// One walk over an outermost loop serves all the regions in it.
static void summarise(struct sn_memory_state *state, sn_region loop) {
  const struct sn_module *m = state->values->m;
  sn_block merge = sn_merge_block(m, loop);
  for (sn_block block = sn_first_arm(m, loop); block != merge; block = sn_next_block(m, block)) {
    uint32_t writes = SUMMARISED;
    if (sn_block_role(m, block) == SN_ROLE_MERGE)
      writes |= *writes_of(state, sn_region_before(m, block));
    sn_for_instrs (m, v, block) {
      if (sn_is(m, v, SN_SIDE_EFFECT) || sn_num_literals(m, v))
        writes |= sn_memory_written_by(m, &state->values->memory, v);
    }
    *writes_of(state, sn_block_region(m, block)) |= writes;
  }
}

void sn_enter_loop(struct sn_memory_state *state, sn_region loop) {
  if (!*writes_of(state, loop))
    summarise(state, loop);
  stamp(state->last_clobber, *writes_of(state, loop), ++state->time);
}

bool sn_pass_forward_memory(struct sn_module *m) {
  struct sn_value_table values = {.m = m};
  struct sn_memory_state state = {.values = &values};
  struct sn_builder b = {.m = m};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_join_dominance(m, &values.dominance, block);
      sn_for_instrs (m, v, block) {
        if (sn_op(m, v) == SN_OP_LOOP)
          sn_enter_loop(&state, v);
        else if (sn_touches_memory(m, v))
          changed |= sn_forward_memory(&state, &b, v);
      }
    }
  }
  return changed;
}
