// Replaces phis by local variables, which stand for registers, after Boissinot and others.
//
// Each phi is first cut loose by copies: a parallel copy before each predecessor's terminator fills
// the phi's slot, and one at the start of its block empties the slot into the phi's result. That is
// right on any edge, even one that leaves a switch or loop opener, so no edge is split, and neither
// a swap nor a lost copy can arise. Then the two sides of each copy join one web, unless their live
// ranges interfere. A web is a variable: each member is stored once and loaded at every use.
//
// Joining walks both webs, and they stop growing at MAX_WEB members, so the time is linear. Keeps
// control flow. A phi stays if no local variable may have its type.
#include "compiler/analysis/dominance.h"
#include "compiler/analysis/liveness.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"

enum { MAX_WEB = 128 };

// One definition of a web's variable: a value, or a phi's slot at one end of an edge. A slot is
// read before anything else is defined, so it has no live range to speak of.
struct member {
  sn_value value; // none for a slot
  sn_block block;
  uint32_t position;
  uint32_t web;
  uint32_t next; // in the web, in preorder of the dominator tree
};

struct web {
  uint32_t first;
  uint32_t size;
  uint32_t flags; // SN_RELAXED if every member is
  sn_value variable;
  // While a parallel copy is put in order:
  uint32_t readers;
  uint32_t writer; // one more than the index of the copy that is yet to write it
};

struct value_members {
  uint32_t own;  // 0 if it has none
  uint32_t slot; // a phi's, at the start of its block
};

struct copy {
  uint32_t to;   // a web
  uint32_t from; // a web, or 0 if `source` itself is stored
  sn_ref source;
};

struct members SN_VECTOR(struct member);
struct webs SN_VECTOR(struct web);
struct copies SN_VECTOR(struct copy);

struct translator {
  struct sn_builder b;
  struct sn_liveness liveness;
  sn_value function;
  struct value_members *values; // by index
  uint32_t num_values;
  struct members members; // entry 0 of this and the next is unused
  struct webs webs;
  struct copies copies; // the parallel copy at hand
};

static struct value_members members_of(const struct translator *t, sn_value v) {
  uint32_t index = sn_index(t->b.m, v);
  return index < t->num_values ? t->values[index] : (struct value_members){0};
}

static uint32_t web_of(const struct translator *t, uint32_t member) {
  return t->members.items[member].web;
}

// ---- Webs ----

static uint32_t add_web(struct translator *t, sn_value like) {
  sn_push(t->b.m->env, &t->webs, (struct web){.flags = sn_flags(t->b.m, like) & SN_RELAXED});
  return t->webs.count - 1;
}

static uint32_t add_member(struct translator *t, uint32_t web, sn_value value, sn_block block,
                           uint32_t position) {
  struct web *home = &t->webs.items[web];
  sn_push(t->b.m->env, &t->members, (struct member){value, block, position, web, home->first});
  home->size++;
  return home->first = t->members.count - 1;
}

static uint32_t member_for(struct translator *t, sn_value v) {
  uint32_t *own = &t->values[sn_index(t->b.m, v)].own;
  if (!*own)
    *own = add_member(t, add_web(t, v), v, sn_block_of(t->b.m, v), sn_position(&t->liveness, v));
  return *own;
}

static uint64_t preorder(const struct translator *t, uint32_t member) {
  const struct member *it = &t->members.items[member];
  return (uint64_t)sn_dominance_of(t->b.m, it->block)->enter << 32 | it->position;
}

// Puts a new web's members in order, by insertion: there are at most MAX_WEB.
static void sort_web(struct translator *t, struct web *web) {
  uint32_t rest = web->first;
  for (web->first = 0; rest;) {
    uint32_t member = rest;
    rest = t->members.items[member].next;
    uint32_t *link = &web->first;
    while (*link && preorder(t, *link) < preorder(t, member))
      link = &t->members.items[*link].next;
    t->members.items[member].next = *link;
    *link = member;
  }
}

static void add_slot(struct translator *t, sn_value phi) {
  struct sn_module *m = t->b.m;
  sn_block block = sn_block_of(m, phi);
  uint32_t web = add_web(t, phi);
  t->values[sn_index(m, phi)].slot =
      add_member(t, web, SN_NO_VALUE, block, sn_start_position(&t->liveness, block));
  for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
    sn_value pred = sn_pred(m, block, slot);
    if (sn_op(m, sn_src_value(m, phi, slot)) != SN_OP_UNDEF)
      add_member(t, web, SN_NO_VALUE, sn_block_of(m, pred), sn_position(&t->liveness, pred));
  }
  if (t->webs.items[web].size < MAX_WEB)
    sort_web(t, &t->webs.items[web]);
}

// A member that is live at another's definition is also live at every definition that lies between
// the two in the dominator tree. So each need only be held against the nearest one above it.
static bool interferes(struct translator *t, const uint32_t *sorted, uint32_t count) {
  const struct member *above[MAX_WEB];
  uint32_t depth = 0;
  for (uint32_t i = 0; i < count; i++) {
    const struct member *it = &t->members.items[sorted[i]];
    while (depth && !sn_dominates(t->b.m, above[depth - 1]->block, it->block))
      depth--;
    const struct member *parent = depth ? above[depth - 1] : it;
    if (parent->web != it->web &&
        (parent->position == it->position ||
         (parent->value && sn_is_live_after(&t->liveness, parent->value, it->block, it->position))))
      return true;
    above[depth++] = it;
  }
  return false;
}

static void try_to_join(struct translator *t, uint32_t kept_web, uint32_t other_web) {
  struct web *kept = &t->webs.items[kept_web];
  const struct web *other = &t->webs.items[other_web];
  uint32_t count = kept->size + other->size;
  if (kept == other || count > MAX_WEB)
    return;
  uint32_t sorted[MAX_WEB + 1] = {0};
  uint32_t heads[] = {kept->first, other->first};
  for (uint32_t i = 0; i < count; i++) {
    bool side = !heads[0] || (heads[1] && preorder(t, heads[1]) < preorder(t, heads[0]));
    sorted[i] = heads[side];
    heads[side] = t->members.items[heads[side]].next;
  }
  if (interferes(t, sorted, count))
    return;
  for (uint32_t i = 0; i < count; i++) {
    t->members.items[sorted[i]].web = kept_web;
    t->members.items[sorted[i]].next = sorted[i + 1];
  }
  *kept = (struct web){.first = sorted[0], .size = count, .flags = kept->flags & other->flags};
}

static void coalesce_source(struct translator *t, sn_value phi, uint32_t slot) {
  struct sn_module *m = t->b.m;
  sn_ref src = sn_src(m, phi, slot);
  if (src.swizzle || sn_is_declared(m, src.value) || sn_flags(m, src.value) & SN_DECORATED ||
      sn_type_of(m, src.value) != sn_type_of(m, phi))
    return;
  uint32_t member = member_for(t, src.value);
  try_to_join(t, web_of(t, members_of(t, phi).slot), web_of(t, member));
}

// Back edges come first, since their copies would run most often.
static void coalesce(struct translator *t, const struct sn_values *phis) {
  struct sn_module *m = t->b.m;
  for (uint32_t i = 0; i < phis->count; i++) {
    sn_value phi = phis->items[i];
    add_slot(t, phi);
    uint32_t result = member_for(t, phi);
    try_to_join(t, web_of(t, members_of(t, phi).slot), web_of(t, result));
  }
  for (int back = 1; back >= 0; back--) {
    for (uint32_t i = 0; i < phis->count; i++) {
      sn_value phi = phis->items[i];
      for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
        if ((sn_op(m, sn_pred(m, sn_block_of(m, phi), slot)) == SN_OP_REPEAT) == back)
          coalesce_source(t, phi, slot);
      }
    }
  }
}

// ---- Variables ----

// 0 for a value that shares a variable with nothing, and so needs none.
static uint32_t web_holding(const struct translator *t, sn_value v) {
  uint32_t web = web_of(t, members_of(t, v).own);
  return t->webs.items[web].size > 1 ? web : 0;
}

static sn_value variable_of(struct translator *t, uint32_t index, sn_type type) {
  struct sn_module *m = t->b.m;
  struct web *web = &t->webs.items[index];
  if (web->variable)
    return web->variable;
  web->variable = sn_add_local(m, t->function, type);
  sn_set_flags(m, web->variable, web->flags);
  if (sn_is_pointer(m, type)) {
    uint32_t aliased = SN_DecorationAliasedPointer;
    sn_add_note(m, web->variable,
                &(struct sn_expr){.op = SN_OP_DECORATE, .num_literals = 1, .literals = &aliased});
  }
  return web->variable;
}

// Reads what `ref` refers to out of a web.
static sn_ref load_from(struct translator *t, uint32_t web, sn_ref ref) {
  struct sn_module *m = t->b.m;
  if (!web)
    return ref;
  t->b.flags = sn_flags(m, ref.value) & SN_VALUE_FLAGS;
  sn_ref load = sn_build_load(&t->b, variable_of(t, web, sn_type_of(m, ref.value)));
  return (sn_ref){load.value, ref.swizzle};
}

static void store_to(struct translator *t, uint32_t web, sn_ref value) {
  sn_build_store(&t->b, variable_of(t, web, sn_ref_type(t->b.m, value)), value);
}

static void load_source(struct translator *t, sn_value user, uint32_t slot) {
  sn_ref src = sn_src(t->b.m, user, slot);
  if (web_holding(t, src.value))
    sn_set_src(t->b.m, user, slot, load_from(t, web_holding(t, src.value), src));
}

// ---- Parallel copies ----

static void add_copy(struct translator *t, uint32_t to, uint32_t from, sn_ref source) {
  if (to == from && !source.swizzle)
    return;
  sn_push(t->b.m->env, &t->copies, (struct copy){to, from, source});
  t->webs.items[to].writer = t->copies.count;
  t->webs.items[from].readers++;
}

// Loads a copy's source, and returns the web that has one reader less for it.
static uint32_t read_source(struct translator *t, struct copy *copy) {
  uint32_t from = copy->from;
  copy->source = load_from(t, from, copy->source);
  copy->from = 0;
  t->webs.items[from].readers--;
  return from;
}

// Writes a web if no copy is yet to read it, then the web that this sets free, and so on.
static void write_chain(struct translator *t, uint32_t index) {
  for (struct web *web; (web = &t->webs.items[index])->writer && !web->readers;) {
    struct copy *copy = &t->copies.items[web->writer - 1];
    web->writer = 0;
    index = read_source(t, copy);
    store_to(t, copy->to, copy->source);
  }
}

// Only cycles survive the first round. Each is opened by one early load, so one spare register
// serves the whole copy.
static void sequence_copies(struct translator *t) {
  for (uint32_t i = 0; i < t->copies.count; i++)
    write_chain(t, t->copies.items[i].to);
  for (uint32_t i = 0; i < t->copies.count; i++) {
    struct copy *copy = &t->copies.items[i];
    if (t->webs.items[copy->to].writer)
      write_chain(t, read_source(t, copy));
  }
  t->copies.count = 0;
}

static void copy_out_of_slots(struct translator *t, sn_block block) {
  struct sn_module *m = t->b.m;
  sn_for_phis (m, phi, block) {
    uint32_t slot_web = web_of(t, members_of(t, phi).slot);
    if (slot_web && web_holding(t, phi))
      add_copy(t, web_holding(t, phi), slot_web, sn_whole(phi));
    else if (slot_web)
      sn_replace_uses(m, phi, load_from(t, slot_web, sn_whole(phi)));
  }
  sequence_copies(t);
}

static void copy_into_slots(struct translator *t, sn_block block) {
  struct sn_module *m = t->b.m;
  sn_for_edges (&t->liveness, edge, block) {
    sn_for_phis (m, phi, edge->target) {
      uint32_t slot_web = web_of(t, members_of(t, phi).slot);
      sn_ref src = sn_src(m, phi, edge->slot);
      if (!slot_web)
        load_source(t, phi, edge->slot);
      else if (sn_op(m, src.value) != SN_OP_UNDEF)
        add_copy(t, slot_web, web_holding(t, src.value), src);
    }
  }
  sequence_copies(t);
}

// A terminator reads its own sources before the copies on its edges write anything.
static void rewrite_block(struct translator *t, sn_block block) {
  struct sn_module *m = t->b.m;
  sn_value body = sn_first_after_phis(m, block);
  sn_cursor_before(&t->b, body);
  copy_out_of_slots(t, block);
  for (sn_value v = body, next; v; v = next) {
    next = sn_next(m, v);
    sn_cursor_before(&t->b, v);
    for (uint32_t slot = 0; slot < sn_num_srcs(m, v); slot++)
      load_source(t, v, slot);
    if (web_holding(t, v)) {
      t->b.before = next;
      store_to(t, web_holding(t, v), sn_whole(v));
    }
  }
  copy_into_slots(t, block);
}

// Vulkan allows no explicit layout in a local variable.
static bool can_leave(const struct sn_module *m, sn_value phi) {
  sn_type type = sn_type_of(m, phi);
  return !((sn_flags(m, phi) | (sn_is_pointer(m, type) ? 0 : sn_flags(m, type))) & SN_DECORATED) &&
         sn_is_plain_data(m, type);
}

bool sn_pass_leave_ssa(struct sn_module *m) {
  struct sn_values phis = {0};
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_phis (m, phi, block) {
        if (can_leave(m, phi))
          sn_push(m->env, &phis, phi);
      }
    }
  }
  if (!phis.count)
    return false;
  sn_require_dominance(m);
  struct translator t = {.b.m = m, .liveness = sn_compute_liveness(m), .num_values = m->num_values};
  t.values = sn_scratch_zeroed(m->env, struct value_members, t.num_values);
  sn_push(m->env, &t.members, (struct member){0});
  sn_push(m->env, &t.webs, (struct web){0});
  coalesce(&t, &phis);
  sn_for_functions (m, function) {
    t.function = function;
    sn_for_blocks (m, block, function)
      rewrite_block(&t, block);
  }
  for (uint32_t i = 0; i < phis.count; i++)
    sn_delete(m, phis.items[i]);
  return true;
}
