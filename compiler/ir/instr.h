// Reading, making, moving and deleting instructions, and their use lists. All of it is O(1) for
// each source touched. Edges between blocks are cf.h's business.
#ifndef SN_IR_INSTR_H
#define SN_IR_INSTR_H

#include "compiler/ir/module.h"
#include "compiler/ir/swizzle.h"

// An instruction that may not exist yet.
struct sn_expr {
  sn_opcode op;
  uint32_t flags; // SN_SEMANTIC_FLAGS only
  sn_type type;
  uint32_t num_srcs;
  uint32_t num_literals;
  const sn_ref *srcs;
  const uint32_t *literals;
};

// Lists mostly run the way the arena was filled, but with gaps that the processor's own prefetcher
// does not cross. On a module that has outgrown the cache, fetching this many bytes ahead hides
// them.
enum { SN_WALK_LOOKAHEAD = 1536 };

// ---- Fields ----

static inline sn_opcode sn_op(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->op;
}

static inline bool sn_is(const struct sn_module *m, sn_value v, uint32_t traits) {
  return sn_op_is(sn_op(m, v), traits);
}

static inline sn_type sn_type_of(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->type;
}

static inline sn_shape sn_shape_of(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->shape;
}

static inline uint32_t sn_components(const struct sn_module *m, sn_value v) {
  return sn_shape_components(sn_shape_of(m, v));
}

static inline uint32_t sn_index(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->index;
}

static inline uint32_t sn_flags(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->flags;
}

static inline sn_block sn_block_of(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->block;
}

static inline sn_value sn_next(const struct sn_module *m, sn_value v) {
  sn_prefetch_near(&m->heap, v, SN_WALK_LOOKAHEAD);
  return sn_instr_node(m, v)->next;
}

static inline sn_value sn_prev(const struct sn_module *m, sn_value v) {
  sn_prefetch_near(&m->heap, v, -SN_WALK_LOOKAHEAD);
  return sn_instr_node(m, v)->prev;
}

static inline uint32_t sn_num_srcs(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->num_srcs;
}

static inline uint32_t sn_num_literals(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->num_literals;
}

// Writable, unless the instruction is interned.
static inline uint32_t *sn_literals(const struct sn_module *m, sn_value v) {
  return sn_tail(m, v) - sn_num_literals(m, v);
}

static inline uint32_t sn_literal(const struct sn_module *m, sn_value v, uint32_t i) {
  return sn_literals(m, v)[i];
}

// Replaces the SN_SEMANTIC_FLAGS.
static inline void sn_set_flags(struct sn_module *m, sn_value v, uint32_t flags) {
  struct sn_instr *instr = sn_instr_node(m, v);
  instr->flags = (instr->flags & ~SN_SEMANTIC_FLAGS) | (flags & SN_SEMANTIC_FLAGS);
}

// The new operation must have the same kind of tail.
static inline void sn_set_op(struct sn_module *m, sn_value v, sn_opcode op) {
  sn_instr_node(m, v)->op = op;
}

static inline void sn_set_type(struct sn_module *m, sn_value v, sn_type type) {
  sn_instr_node(m, v)->type = type;
  sn_instr_node(m, v)->shape = sn_shape_of(m, type);
}

static inline bool sn_is_deleted(const struct sn_module *m, sn_value v) {
  return sn_op(m, v) == SN_OP_DELETED;
}

// ---- Sources and uses ----

static inline sn_use sn_use_at(const struct sn_module *m, sn_value v, uint32_t slot) {
  return (sn_op(m, v) == SN_OP_PHI ? *sn_tail(m, v) : v) + sn_use_steps(slot);
}

static inline sn_ref sn_use_ref(const struct sn_module *m, sn_use use) {
  const struct sn_src *src = sn_src_node(m, use);
  return (sn_ref){src->value, src->swizzle};
}

static inline sn_ref sn_src(const struct sn_module *m, sn_value v, uint32_t slot) {
  return sn_use_ref(m, sn_use_at(m, v, slot));
}

// For sources that cannot be swizzled, or when the swizzle does not matter.
static inline sn_value sn_src_value(const struct sn_module *m, sn_value v, uint32_t slot) {
  return sn_src_node(m, sn_use_at(m, v, slot))->value;
}

static inline uint32_t sn_use_slot(const struct sn_module *m, sn_use use) {
  return sn_src_node(m, use)->slot;
}

static inline sn_value sn_user(const struct sn_module *m, sn_use use) {
  sn_value node = use - sn_use_steps(sn_use_slot(m, use));
  return sn_op(m, node) == SN_OP_PHI_SOURCES ? sn_prev(m, node) : node;
}

static inline sn_use sn_first_use(const struct sn_module *m, sn_value v) {
  return sn_instr_node(m, v)->first_use;
}

static inline sn_use sn_next_use(const struct sn_module *m, sn_use use) {
  return sn_src_node(m, use)->next_use;
}

static inline bool sn_is_used(const struct sn_module *m, sn_value v) {
  return sn_first_use(m, v);
}

static inline bool sn_is_used_once(const struct sn_module *m, sn_value v) {
  return sn_is_used(m, v) && !sn_next_use(m, sn_first_use(m, v));
}

// Visits the uses that are v's sources, in order. Cheaper than asking for each slot.
#define sn_for_srcs(m, use, v)                                                                     \
  for (sn_use use = sn_use_at(m, v, 0), use##_end = sn_use_at(m, v, sn_num_srcs(m, v));            \
       (use) != use##_end; (use) += sn_use_steps(1) - sn_use_steps(0))

// The body may change or remove `use`, but no other use of the value.
#define sn_for_uses(m, use, v)                                                                     \
  for (sn_use use = sn_first_use(m, v), use##_next = sn_next_use(m, use); use;                     \
       (use) = use##_next, use##_next = sn_next_use(m, use))

// For a source that is in no list. One whose value is none lies in the sink's list.
static SN_ALWAYS_INLINE void sn_link_use(struct sn_module *m, sn_use use, sn_ref ref) {
  struct sn_src *src = sn_src_node(m, use);
  struct sn_instr *def = sn_instr_node(m, ref.value);
  sn_use head = def->first_use;
  def->first_use = use;
  sn_src_node(m, head)->prev_use = use;
  src->value = ref.value;
  src->next_use = head;
  src->prev_use = SN_NO_USE;
  src->swizzle = ref.swizzle;
}

static SN_ALWAYS_INLINE void sn_unlink_use(struct sn_module *m, sn_use use) {
  const struct sn_src *src = sn_src_node(m, use);
  sn_use prev = src->prev_use;
  sn_use next = src->next_use;
  sn_use *backward = &sn_src_node(m, next)->prev_use;
  if (prev)
    sn_src_node(m, prev)->next_use = next;
  else
    sn_instr_node(m, src->value)->first_use = next;
  *backward = prev;
}

static inline void sn_set_use(struct sn_module *m, sn_use use, sn_ref ref) {
  sn_unlink_use(m, use);
  sn_link_use(m, use, ref);
}

static inline void sn_set_src(struct sn_module *m, sn_value v, uint32_t slot, sn_ref ref) {
  sn_set_use(m, sn_use_at(m, v, slot), ref);
}

// Drops all sources from `count` on. Not for phis.
void sn_truncate_srcs(struct sn_module *m, sn_value v, uint32_t count);

// Points every use of `v` at `ref`, which has v's type and is not `v`, composing the swizzles.
void sn_replace_uses(struct sn_module *m, sn_value v, sn_ref ref);

// ---- Lists ----

static inline sn_value sn_first_instr(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->first;
}

// In a finished block, its terminator.
static inline sn_value sn_last_instr(const struct sn_module *m, sn_block block) {
  return sn_block_node(m, block)->last;
}

// The body may delete or move `v`, but not the instruction that comes next in the walk.
#define sn_for_instrs(m, v, block)                                                                 \
  for (sn_value v = sn_first_instr(m, block), v##_next = sn_next(m, v); v;                         \
       (v) = v##_next, v##_next = sn_next(m, v))
#define sn_for_instrs_reverse(m, v, block)                                                         \
  for (sn_value v = sn_last_instr(m, block), v##_prev = sn_prev(m, v); v;                          \
       (v) = v##_prev, v##_prev = sn_prev(m, v))
#define sn_for_phis(m, v, block)                                                                   \
  for (sn_value v = sn_first_instr(m, block), v##_next = sn_next(m, v); sn_op(m, v) == SN_OP_PHI;  \
       (v) = v##_next, v##_next = sn_next(m, v))
#define sn_for_functions(m, function) sn_for_instrs (m, function, (m)->functions)

// Inserts an instruction that is in no list; `before` none means at the end.
static SN_ALWAYS_INLINE void sn_insert(struct sn_module *m, sn_value v, sn_block block,
                                       sn_value before) {
  struct sn_instr *instr = sn_instr_node(m, v);
  struct sn_block *list = sn_block_node(m, block);
  sn_value *backward = before ? &sn_instr_node(m, before)->prev : &list->last;
  sn_value prev = *backward;
  *(prev ? &sn_instr_node(m, prev)->next : &list->first) = v;
  *backward = v;
  instr->prev = prev;
  instr->next = before;
  instr->block = block;
}

// Takes an instruction out of its list, and leaves its sources and uses alone.
static inline void sn_remove(struct sn_module *m, sn_value v) {
  struct sn_instr *instr = sn_instr_node(m, v);
  struct sn_block *list = sn_block_node(m, instr->block);
  sn_value prev = instr->prev;
  sn_value next = instr->next;
  if (prev)
    sn_instr_node(m, prev)->next = next;
  else
    list->first = next;
  if (next)
    sn_instr_node(m, next)->prev = prev;
  else
    list->last = prev;
  instr->block = SN_NO_BLOCK;
}

// ---- Making and deleting ----

_Noreturn void sn_fail_too_many_operands(struct sn_module *m, sn_opcode op) __attribute__((cold));

// Says what lies in an instruction's node, for field heat. Nothing in any other build.
static SN_ALWAYS_INLINE void sn_mark_instr(struct sn_module *m, sn_value v, uint32_t inline_srcs,
                                           uint32_t num_literals, uint32_t tail_words) {
  struct sn_instr *instr = sn_instr_node(m, v);
  uint32_t *words = (uint32_t *)(instr->srcs + inline_srcs);
  SN_HEAT_MARK(m, instr, SN_HEAT_INSTR, SN_INSTR_HEADER_BYTES, 1);
  SN_HEAT_MARK(m, instr->srcs, SN_HEAT_SRC, sizeof(struct sn_src), inline_srcs);
  SN_HEAT_MARK(m, words, SN_HEAT_WORDS, sizeof *words, num_literals + tail_words);
  if (tail_words > 1)
    SN_HEAT_MARK(m, words + num_literals, SN_HEAT_REGION, sizeof(struct sn_region), 1);
}

// The uninitialised node of an instruction.
static SN_ALWAYS_INLINE sn_value sn_allocate_node(struct sn_module *m, uint32_t inline_srcs,
                                                  uint32_t num_literals, uint32_t tail_words) {
  uint32_t words = num_literals + tail_words;
  sn_value v = sn_heap_allocate_parts(&m->heap, sn_instr_bytes(inline_srcs, words),
                                      SN_INSTR_HEADER_BYTES, sizeof(struct sn_src), inline_srcs);
  m->made.srcs += inline_srcs;
  if (words) {
    m->made.odd_nodes += words & 1;
    m->made.regions += tail_words > 1;
  }
  sn_mark_instr(m, v, inline_srcs, num_literals, tail_words);
  return v;
}

// An instruction in no list, whose sources, literals and tail are still to be filled.
static SN_ALWAYS_INLINE sn_value sn_allocate_instr(struct sn_module *m, sn_opcode op, sn_type type,
                                                   uint32_t num_srcs, uint32_t num_literals,
                                                   uint32_t tail_words) {
  if (SN_UNLIKELY((num_srcs | num_literals) > SN_MAX_OPERANDS))
    sn_fail_too_many_operands(m, op);
  sn_value v = sn_allocate_node(m, num_srcs, num_literals, tail_words);
  uint8_t shape = sn_shape_of(m, type);
  *sn_instr_node(m, v) = (struct sn_instr){.type = type,
                                           .index = m->num_values++,
                                           .op = op,
                                           .num_srcs = num_srcs,
                                           .num_literals = num_literals,
                                           .shape = shape};
  return v;
}

// Fills a source of an instruction from sn_allocate_instr.
static SN_ALWAYS_INLINE void sn_init_src(struct sn_module *m, sn_value node, uint32_t slot,
                                         sn_ref ref) {
  sn_use use = node + sn_use_steps(slot);
  sn_src_node(m, use)->slot = slot;
  sn_link_use(m, use, ref);
}

// An instruction in no list, with a tail of zeros. Types come from type.h, and phis from cf.h.
sn_value sn_create(struct sn_module *m, const struct sn_expr *expr);

// Describes an existing instruction. `srcs` must have room for all its sources.
static inline struct sn_expr sn_expr_of(const struct sn_module *m, sn_value v, sn_ref *srcs) {
  uint32_t num_srcs = sn_num_srcs(m, v);
  sn_ref *out = srcs;
  sn_for_srcs (m, use, v)
    *out++ = sn_use_ref(m, use);
  return (struct sn_expr){.op = sn_op(m, v),
                          .flags = sn_flags(m, v) & SN_SEMANTIC_FLAGS,
                          .type = sn_type_of(m, v),
                          .num_srcs = num_srcs,
                          .num_literals = sn_num_literals(m, v),
                          .srcs = srcs,
                          .literals = sn_literals(m, v)};
}

// Deletes an instruction and its notes. Whatever still uses it must be deleted in the same pass.
// It stays readable, as SN_OP_DELETED with its index, prev and next, until the pass ends.
// Jumps, regions and functions are deleted through cf.h, and interned values never.
void sn_delete(struct sn_module *m, sn_value v);

#endif
