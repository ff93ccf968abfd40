// The last rewriting of scalar arithmetic, for machines on which a negation is free.
//
//   a * b + c, a * b - c, c - a * b     an fma, if only sums read the product
//   fma(a, b, c * d) + e                fma(a, b, fma(c, d, e)), through a short chain
//   (i + 1) * 16                        i * 16 + 16, so that an address can take the constant
//   i * 16                              i << 4
//
// scale-integers is the last two alone, for machines without an fma.
//
// It counts uses, so dead code should be gone before it runs, and it leaves more. One walk; keeps
// control flow.
#include "compiler/analysis/float_controls.h"
#include "compiler/lower/expand.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/uniform_load.h"
#include "compiler/opt/fold.h"

enum { MAX_SUMS = 8, MAX_CHAIN = 4, MAX_INDEX_TERM = 1 << 20 };

// One side of a sum.
struct term {
  sn_ref ref;
  bool is_negated;
};

static bool is_loose(const struct sn_module *m, sn_value v, sn_opcode op) {
  return sn_op(m, v) == op && sn_components(m, v) == 1 &&
         !(sn_flags(m, v) & (SN_EXACT | SN_DECORATED));
}

static bool is_sum(const struct sn_module *m, sn_value v) {
  return is_loose(m, v, SN_OP_FADD) || is_loose(m, v, SN_OP_FSUB);
}

static struct term term_of(const struct sn_module *m, sn_value sum, uint32_t slot) {
  struct term term = {sn_src(m, sum, slot), slot && sn_op(m, sum) == SN_OP_FSUB};
  if (is_loose(m, term.ref.value, SN_OP_FNEGATE) && sn_is_used_once(m, term.ref.value))
    return (struct term){sn_src(m, term.ref.value, 0), !term.is_negated};
  return term;
}

static sn_ref signed_as(struct sn_builder *b, sn_ref x, bool is_negated) {
  return is_negated ? sn_op1(b, SN_OP_FNEGATE, x) : x;
}

// 2 for a product that this sum alone reads, 1 for one that a few sums do, and otherwise 0.
static uint32_t worth_of_fusing(const struct sn_module *m, sn_value v) {
  if (!is_loose(m, v, SN_OP_FMUL))
    return 0;
  if (sn_is_used_once(m, v))
    return 2;
  uint32_t sums = 0;
  sn_for_uses (m, use, v) {
    if (!is_sum(m, sn_user(m, use)) || ++sums > MAX_SUMS)
      return 0;
  }
  return 1;
}

// Adds the product of the first two sources of `v`. A constant factor takes the sign.
static sn_ref add_product(struct sn_builder *b, sn_value v, bool is_negated, sn_ref sum) {
  uint32_t slot = sn_is_constant(b->m, sn_src_value(b->m, v, 1));
  sn_ref factors[] = {sn_src(b->m, v, 0), sn_src(b->m, v, 1)};
  factors[slot] = signed_as(b, factors[slot], is_negated);
  return sn_op3(b, SN_OP_FMA, factors[0], factors[1], sum);
}

// The fmas from `v` down to a product, which nothing else reads. 0 if there is no such chain.
static uint32_t find_chain(const struct sn_module *m, sn_value v, sn_block block, sn_value *chain) {
  for (uint32_t length = 0; length < MAX_CHAIN; v = sn_src_value(m, v, 2)) {
    if (sn_block_of(m, v) != block || !sn_is_used_once(m, v))
      return 0;
    chain[length++] = v;
    if (!is_loose(m, v, SN_OP_FMA))
      return is_loose(m, v, SN_OP_FMUL) ? length : 0;
  }
  return 0;
}

// Such a chain can be computed once for a whole draw, unless another term is put inside it.
static bool is_of_uniforms(const struct sn_module *m, const sn_value *chain, uint32_t length) {
  for (uint32_t i = 0; i < 2 * length; i++) {
    sn_value factor = sn_src_value(m, chain[i / 2], i % 2);
    if (!sn_is_uniform_load(m, factor) && !sn_is_constant(m, factor))
      return false;
  }
  return true;
}

static sn_ref fuse(struct sn_builder *b, sn_value sum) {
  const struct sn_module *m = b->m;
  struct term terms[] = {term_of(m, sum, 0), term_of(m, sum, 1)};
  uint32_t worth[] = {worth_of_fusing(m, terms[0].ref.value),
                      worth_of_fusing(m, terms[1].ref.value)};
  uint32_t side = worth[1] >= worth[0];
  sn_value chain[MAX_CHAIN] = {terms[side].ref.value};
  uint32_t length = worth[side] != 0;
  for (uint32_t i = 2; !length && i-- > 0;) {
    side = i;
    length = find_chain(m, terms[side].ref.value, sn_block_of(m, sum), chain);
  }
  if (!length || (length > 1 && is_of_uniforms(m, chain, length)))
    return SN_NO_REF;
  sn_ref result = signed_as(b, terms[!side].ref, terms[!side].is_negated);
  while (length--)
    result = add_product(b, chain[length], terms[side].is_negated, result);
  return result;
}

// ---- Integers ----

// The source beside a constant one, or none.
static sn_ref beside_constant(const struct sn_module *m, sn_value v, sn_opcode op, uint64_t *bits) {
  for (uint32_t slot = 0; is_loose(m, v, op) && slot < 2; slot++) {
    if (sn_scalar_constant(m, sn_src(m, v, slot), bits))
      return sn_src(m, v, !slot);
  }
  return SN_NO_REF;
}

static sn_ref with_constant(struct sn_builder *b, sn_opcode op, sn_type type, sn_ref x,
                            uint64_t bits) {
  return sn_build2(b, op, type, x, sn_whole(sn_scalar(b->m, sn_shape_of(b->m, type), bits)));
}

static bool leads_to_address(const struct sn_module *m, sn_value v) {
  sn_value user = sn_user(m, sn_first_use(m, v));
  uint64_t bits;
  return sn_op(m, user) == SN_OP_OFFSET_POINTER ||
         beside_constant(m, user, SN_OP_IADD, &bits).value;
}

// An index in bounds is small, and machines multiply it in 24 bits. It must stay small without its
// constant.
static sn_ref without_small_term(const struct sn_module *m, sn_value index, uint64_t *term) {
  sn_ref rest = beside_constant(m, index, SN_OP_IADD, term);
  return (uint32_t)*term + MAX_INDEX_TERM <= 2 * MAX_INDEX_TERM ? rest : SN_NO_REF;
}

static sn_ref scale(struct sn_builder *b, sn_value v) {
  const struct sn_module *m = b->m;
  sn_type type = sn_type_of(m, v);
  uint64_t factor = 0;
  uint64_t term = 0;
  sn_ref x = beside_constant(m, v, SN_OP_IMUL, &factor);
  if (!x.value || !factor)
    return SN_NO_REF;
  sn_ref inner = leads_to_address(m, v) ? without_small_term(m, x.value, &term) : SN_NO_REF;
  bool shifts = !(factor & (factor - 1));
  if (!inner.value && !shifts)
    return SN_NO_REF;
  x = with_constant(b, shifts ? SN_OP_SHIFT_LEFT_LOGICAL : SN_OP_IMUL, type,
                    inner.value ? inner : x, shifts ? (uint64_t)__builtin_ctzll(factor) : factor);
  return inner.value ? with_constant(b, SN_OP_IADD, type, x, term * factor) : x;
}

static sn_ref join_constants(struct sn_builder *b, sn_value v) {
  uint64_t terms[2] = {0};
  sn_ref x = beside_constant(b->m, v, SN_OP_IADD, &terms[0]);
  x = beside_constant(b->m, x.value, SN_OP_IADD, &terms[1]);
  return x.value ? with_constant(b, SN_OP_IADD, sn_type_of(b->m, v), x, terms[0] + terms[1]) : x;
}

// ---- The walk ----

// So that the uses which later sums count are real. Recurses only along a chain.
static void delete_spent(struct sn_module *m, sn_value v, uint32_t depth) {
  sn_opcode op = sn_op(m, v);
  bool is_product = op == SN_OP_FMUL || op == SN_OP_FMA || op == SN_OP_FNEGATE;
  if (depth && (!is_product || sn_is_used(m, v) || sn_is_declared(m, v) || depth > MAX_CHAIN + 1))
    return;
  sn_value srcs[] = {sn_src_value(m, v, 0), sn_src_value(m, v, sn_num_srcs(m, v) - 1)};
  sn_delete(m, v);
  delete_spent(m, srcs[0], depth + 1);
  delete_spent(m, srcs[1], depth + 1);
}

static bool rewrite(struct sn_module *m, bool may_fuse) {
  struct sn_builder b = {.m = m, .simplify = sn_fold};
  bool changed = false;
  sn_for_functions (m, function) {
    sn_for_blocks (m, block, function) {
      sn_for_instrs (m, v, block) {
        sn_opcode op = sn_op(m, v);
        if (op != SN_OP_IMUL && op != SN_OP_IADD && !(may_fuse && is_sum(m, v)))
          continue;
        sn_cursor_before(&b, v);
        b.flags = sn_flags(m, v) & (SN_RELAXED | SN_NON_UNIFORM);
        sn_ref result = op == SN_OP_IMUL   ? scale(&b, v)
                        : op == SN_OP_IADD ? join_constants(&b, v)
                                           : fuse(&b, v);
        if (result.value) {
          sn_replace_uses(m, v, result);
          delete_spent(m, v, 0);
          changed = true;
        }
      }
    }
  }
  return changed;
}

bool sn_pass_fuse_multiplies(struct sn_module *m) {
  return rewrite(m, !(sn_float_controls(m) & SN_FLOAT_KEEP_ROUNDING));
}

bool sn_pass_scale_integers(struct sn_module *m) {
  return rewrite(m, false);
}
