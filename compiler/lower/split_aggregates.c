// Takes structs, arrays and matrices apart, so that only scalars, vectors and pointers are loaded,
// stored, selected and merged. Each aggregate becomes a constructor of its elements, which its
// readers look through; dead-code then removes it. What another operation makes or reads, such as
// a matrix product, stays whole for that operation. A store of nothing defined to an output goes.
//
// An instruction is split one level deep, and its pieces are visited next. Keeps control flow, and
// takes time linear in what it builds, which SN_MAX_SPLITTING_GROWTH bounds. Insertions are never
// split: each gets a table of the insertions that lead up to it, where a reader finds its element
// in log n steps.
#include "compiler/analysis/variable_uses.h"
#include "compiler/ir/limits.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/passes.h"
#include "compiler/opt/fold.h"

enum { FAN_SHIFT = 2, FAN = 1 << FAN_SHIFT };

// A table is a radix tree over element numbers. It shares all but one path with the table before.
struct table_node {
  uint32_t slots[FAN]; // children, or in a leaf the latest insertions; 0 is none
};

struct insertions {
  sn_value base; // what the first of them inserts into
  uint32_t table;
};

struct splitter {
  struct sn_builder b;
  struct sn_refs parts;
  struct SN_VECTOR(struct insertions) rows; // by the index of an insertion that has been visited
  struct SN_VECTOR(struct table_node) nodes;
  uint32_t value_limit;
};

// ---- Rows of insertions ----

static struct insertions row_ending_at(const struct splitter *s, sn_value v) {
  uint32_t index = sn_index(s->b.m, v);
  bool is_known = index < s->rows.capacity && s->rows.items[index].table;
  return is_known ? s->rows.items[index] : (struct insertions){.base = v};
}

// Of an element's number, to find its slot in the root. An unknown length may be any.
static int root_shift(const struct sn_module *m, sn_value aggregate) {
  uint32_t last = sn_num_elements(m, sn_type_of(m, aggregate)) - 1;
  return (31 - __builtin_clz(last | 1)) / FAN_SHIFT * FAN_SHIFT;
}

static void note_insertion(struct splitter *s, sn_value insert) {
  struct sn_module *m = s->b.m;
  uint32_t element = sn_literal(m, insert, 0);
  int shift = root_shift(m, insert);
  if (sn_num_literals(m, insert) != 1 || element >> shift >= FAN)
    return;
  if (!s->nodes.count)
    sn_push(m->env, &s->nodes, (struct table_node){{0}});
  struct insertions row = row_ending_at(s, sn_src_value(m, insert, 1));
  *sn_entry(m->env, &s->rows, sn_index(m, insert)) = (struct insertions){row.base, s->nodes.count};
  for (uint32_t node = row.table; shift >= 0; shift -= FAN_SHIFT) {
    struct table_node copy = s->nodes.items[node];
    uint32_t *slot = &copy.slots[(element >> shift) % FAN];
    node = *slot;
    *slot = shift ? s->nodes.count + 1 : (uint32_t)insert;
    sn_push(m->env, &s->nodes, copy);
  }
}

// The builder's simplifier. Plain folding walks back along a row, and gives up on a long one.
static sn_ref fold_through_rows(struct sn_builder *b, const struct sn_expr *expr) {
  const struct splitter *s = (const struct splitter *)b; // its first member
  if (expr->op != SN_OP_COMPOSITE_EXTRACT || expr->num_literals != 1 ||
      (expr->flags & SN_NON_UNIFORM))
    return sn_fold(b, expr);
  struct insertions row = row_ending_at(s, expr->srcs[0].value);
  if (!row.table)
    return sn_fold(b, expr);
  uint32_t element = expr->literals[0];
  int shift = root_shift(b->m, row.base);
  uint32_t found = element >> shift < FAN ? row.table : 0;
  for (; found && shift >= 0; shift -= FAN_SHIFT)
    found = s->nodes.items[found].slots[(element >> shift) % FAN];
  if (found)
    return sn_src(b->m, (sn_value)found, 0);
  sn_ref base = sn_whole(row.base);
  struct sn_expr from_base = *expr;
  from_base.srcs = &base;
  return sn_build(b, &from_base);
}

// ---- Splitting ----

static uint32_t parts_of(const struct splitter *s, sn_type type) {
  const struct sn_module *m = s->b.m;
  sn_opcode op = sn_op(m, type);
  if (op != SN_OP_TYPE_STRUCT && op != SN_OP_TYPE_ARRAY && op != SN_OP_TYPE_MATRIX)
    return 0;
  uint32_t count = sn_num_elements(m, type);
  if (count > SN_MAX_OPERANDS || m->num_values > s->value_limit)
    sn_fail(m->env, SINTER_ERROR_LIMIT, "a struct or an array is too large to be held as a value");
  return count;
}

// Part `i` of a load, a store, a select or a logical copy.
static sn_ref build_part(struct sn_builder *b, sn_value v, uint32_t i) {
  struct sn_module *m = b->m;
  sn_ref first = sn_src(m, v, 0);
  switch (sn_op(m, v)) {
  case SN_OP_LOAD:
    return sn_build_load(b, sn_build_deref_element(b, first.value, i));
  case SN_OP_STORE: {
    sn_ref part = sn_build_extract(b, sn_src(m, v, 1), i);
    return sn_whole(sn_build_store(b, sn_build_deref_element(b, first.value, i), part));
  }
  case SN_OP_SELECT: {
    sn_ref yes = sn_build_extract(b, sn_src(m, v, 1), i);
    sn_ref no = sn_build_extract(b, sn_src(m, v, 2), i);
    sn_ref condition = sn_splat(m, first, SN_MAX(sn_ref_components(m, yes), 1));
    return sn_build3(b, SN_OP_SELECT, sn_ref_type(m, yes), condition, yes, no);
  }
  default: {
    sn_type type = sn_element_type(m, sn_type_of(m, v), i);
    sn_ref part = sn_build_extract(b, first, i);
    return sn_ref_type(m, part) == type ? part : sn_build1(b, SN_OP_COPY_LOGICAL, type, part);
  }
  }
}

// The constructor is emitted as it stands, since folding would find the original in it.
static sn_value replace_by_parts(struct splitter *s, sn_value v) {
  struct sn_module *m = s->b.m;
  sn_value whole = SN_NO_VALUE;
  if (sn_type_of(m, v)) {
    whole = sn_emit(&s->b, &(struct sn_expr){.op = SN_OP_COMPOSITE_CONSTRUCT,
                                             .type = sn_type_of(m, v),
                                             .num_srcs = s->parts.count,
                                             .srcs = s->parts.items});
    sn_replace_uses(m, v, sn_whole(whole));
  }
  sn_delete(m, v);
  s->parts.count = 0;
  return whole;
}

static bool split(struct splitter *s, sn_value v, sn_type type) {
  struct sn_module *m = s->b.m;
  uint32_t count = parts_of(s, type);
  if (!count)
    return false;
  sn_cursor_before(&s->b, v);
  s->b.flags = sn_op(m, v) == SN_OP_LOAD ? sn_flags(m, v) & SN_VALUE_FLAGS : 0;
  for (uint32_t i = 0; i < count; i++) {
    sn_ref part = build_part(&s->b, v, i);
    sn_push(m->env, &s->parts, part);
  }
  replace_by_parts(s, v);
  return true;
}

// What comes along a back edge is extracted there, and folded when the walk arrives.
static void split_phi(struct splitter *s, sn_value phi, sn_value *body) {
  struct sn_module *m = s->b.m;
  sn_block block = sn_block_of(m, phi);
  sn_type type = sn_type_of(m, phi);
  sn_value next = sn_next(m, phi);
  s->b.flags = 0;
  for (uint32_t i = 0; i < sn_num_elements(m, type); i++) {
    sn_value part = sn_add_phi(m, block, next, sn_element_type(m, type, i));
    sn_set_flags(m, part, sn_flags(m, phi));
    for (uint32_t slot = 0; slot < sn_num_srcs(m, phi); slot++) {
      sn_cursor_before(&s->b, sn_pred(m, block, slot));
      sn_set_src(m, part, slot, sn_build_extract(&s->b, sn_src(m, phi, slot), i));
    }
    sn_push(m->env, &s->parts, sn_whole(part));
  }
  sn_cursor_before(&s->b, *body);
  *body = replace_by_parts(s, phi);
}

static bool is_idle_store(const struct sn_module *m, sn_value store) {
  return sn_op(m, sn_src_value(m, store, 1)) == SN_OP_UNDEF &&
         sn_storage_class(m, sn_type_of(m, sn_src_value(m, store, 0))) == SN_StorageClassOutput;
}

// Memory operands mean nothing where only this invocation can look, so the pieces may drop them.
static bool is_plain(const struct sn_module *m, sn_value access) {
  uint32_t storage_class = sn_storage_class(m, sn_type_of(m, sn_src_value(m, access, 0)));
  return !sn_num_literals(m, access) || storage_class == SN_StorageClassFunction ||
         storage_class == SN_StorageClassPrivate || storage_class == SN_StorageClassInput;
}

// Returns whether `v` is gone.
static bool visit(struct splitter *s, sn_value v) {
  struct sn_module *m = s->b.m;
  switch (sn_op(m, v)) {
  case SN_OP_STORE:
    if (!is_idle_store(m, v))
      return is_plain(m, v) && split(s, v, sn_type_of(m, sn_src_value(m, v, 1)));
    sn_delete(m, v);
    return true;
  case SN_OP_LOAD:
    return is_plain(m, v) && split(s, v, sn_type_of(m, v));
  case SN_OP_SELECT:
  case SN_OP_COPY_LOGICAL:
    return split(s, v, sn_type_of(m, v));
  case SN_OP_COMPOSITE_INSERT:
    if (!(sn_flags(m, v) & (SN_DECORATED | SN_NON_UNIFORM)))
      note_insertion(s, v);
    return false;
  case SN_OP_COMPOSITE_EXTRACT: {
    bool forwarded = false;
    sn_ref part = sn_refold(&s->b, v, &forwarded);
    if (part.value) {
      sn_replace_uses(m, v, part);
      sn_delete(m, v);
    }
    return part.value;
  }
  default:
    return false;
  }
}

static bool split_block(struct splitter *s, sn_block block) {
  struct sn_module *m = s->b.m;
  bool changed = false;
  sn_value body = sn_first_after_phis(m, block);
  // A deleted phi still leads to its parts.
  for (sn_value phi = sn_first_instr(m, block); sn_op(m, phi) == SN_OP_PHI; phi = sn_next(m, phi)) {
    if (parts_of(s, sn_type_of(m, phi))) {
      split_phi(s, phi, &body);
      changed = true;
    }
  }
  for (sn_value v = body; v;) {
    sn_value before = sn_prev(m, v);
    bool is_gone = visit(s, v);
    changed |= is_gone;
    v = !is_gone ? sn_next(m, v) : before ? sn_next(m, before) : sn_first_instr(m, block);
  }
  return changed;
}

bool sn_pass_split_aggregates(struct sn_module *m) {
  struct splitter s = {.b = {.m = m, .simplify = fold_through_rows},
                       .value_limit = m->num_values + SN_MAX_SPLITTING_GROWTH};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function)
      changed |= split_block(&s, block);
  }
  return changed;
}
