// Hoists what is the same for a whole draw into a preamble, which one lane runs once. It leaves its
// results in the constant file, where the main code reads them in place.
//
//   inputs; shps --> getone --> arithmetic, stc, shpe --> the main code
//             |         `-----------------------------------^
//             `---------------------------------------------'
//
// Comes straight after selection: immediates have taken no words yet, and copy propagation makes
// both sides encodable. One walk finds the uniform values; the rest is linear in those, but for one
// rewrite if a preamble pays.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/instr.h"
#include "compiler/base/hash.h"
#include "compiler/base/vector.h"

enum {
  NEW_BLOCKS = 5,
  MOST_WORDS = 256,
  IMMEDIATE_WORDS = 96, // left for copy propagation
  LEAST_SAVING = 2,     // in instructions; every wave pays for the shps
  MOST_WORTH = 63,
  STORE_WORDS = 4,
  STORE_REACH = 256, // of stc, without a1
};

enum kind {
  RESULT,
  FREE,    // a copy, negation or narrowing, which its readers do for nothing
  PRODUCT, // the factors of a mad whose addend varies
  TEST,    // a comparison that writes p0
};

struct uniform {
  uint32_t instr;
  sn_temp hoisted; // in the preamble
  uint16_t word;
  uint8_t slot; // which destination
  uint8_t kind;
  uint8_t cost;            // in instructions
  uint8_t worth;           // its cost and that of all that it is made from
  bool is_read : 1;        // by the main code
  bool needs_register : 1; // there
  bool is_stored : 1;
  bool is_hoisted : 1;
};

// Blocks that do not dominate one another often compute the same value.
struct original {
  uint32_t after; // one past its instruction in the preamble; 0 for an empty place
  uint16_t word;  // or 0, which is never the preamble's
  uint8_t slot;
};

struct hoister {
  struct sn_machine *p;
  uint32_t *numbers;                         // by temporary: its uniform, or 0
  struct SN_VECTOR(struct uniform) uniforms; // in order; the first stands for all that varies
  uint32_t next_word;
  struct sn_operand unstored[STORE_WORDS]; // the words before that one
  uint32_t num_unstored;
  uint32_t num_hoisted;
  struct original *originals; // open addressing, over what the preamble has computed
  uint32_t mask;
};

static struct uniform *uniform_of(const struct hoister *h, struct sn_operand operand) {
  return &h->uniforms.items[sn_is_temp(operand) ? h->numbers[operand.value] : 0];
}

static uint32_t num_inputs(const struct uniform *u, const struct sn_minstr *instr) {
  return u->kind == PRODUCT ? 2 : instr->num_srcs;
}

// ---- Finding uniform values ----

static bool is_arithmetic(uint32_t op) {
  return op == SN_A6XX_MOV || (op >= SN_A6XX_ADD_F && op <= SN_A6XX_HEXP2 && op != SN_A6XX_BARY_F);
}

// Arithmetic cannot fault, and a load stays within its buffer. But a descriptor that is chosen at
// run time may be valid only where the shader reaches it.
static bool can_speculate(const struct sn_machine *p, uint32_t at) {
  const struct sn_minstr *instr = &p->instrs.items[at];
  if (instr->op == SN_A6XX_LDC)
    return sn_srcs(p, instr)[0].kind == SN_OPERAND_IMMEDIATE;
  return instr->op == SN_MOP_SPLIT || (is_arithmetic(instr->op) && !instr->reads && !instr->writes);
}

static bool is_free(const struct sn_minstr *instr) {
  if (instr->op != SN_A6XX_MOV)
    return instr->op == SN_A6XX_ABSNEG_F;
  return sn_a6xx_field(instr, SN_A6XX_FIELD_TYPE) ==
             sn_a6xx_field(instr, SN_A6XX_FIELD_SOURCE_TYPE) ||
         sn_a6xx_only_narrows(instr);
}

static bool is_small_immediate(struct sn_operand operand, uint32_t op) {
  return operand.kind == SN_OPERAND_IMMEDIATE &&
         sn_a6xx_fits_immediate(operand, sn_a6xx_traits(op) & SN_A6XX_FLOAT);
}

static uint32_t cost_of(const struct sn_machine *p, const struct sn_minstr *instr) {
  enum { SLOW = 4 };
  if (instr->op == SN_MOP_SPLIT || is_free(instr))
    return 0;
  if (sn_a6xx_category(instr->op) > 3)
    return SLOW;
  // Of two constants, one must first be moved to a register.
  const struct sn_operand *x = sn_srcs(p, instr);
  return 1 + (instr->num_srcs > 1 && !sn_is_temp(x[0]) && !sn_is_temp(x[1]) &&
              !is_small_immediate(x[1], instr->op));
}

static void add_uniform(struct hoister *h, uint32_t at, uint32_t slot, enum kind kind) {
  const struct sn_minstr *instr = &h->p->instrs.items[at];
  bool is_part = kind == PRODUCT || kind == TEST; // which saves only the move of a constant
  struct uniform u = {.instr = at,
                      .slot = slot,
                      .kind = kind,
                      .cost = is_part ? 1 : cost_of(h->p, instr),
                      .is_read = is_part};
  uint32_t worth = u.cost;
  for (uint32_t i = 0; i < num_inputs(&u, instr); i++)
    worth += uniform_of(h, sn_srcs(h->p, instr)[i])->worth;
  u.worth = SN_MIN(worth, MOST_WORTH);
  if (!is_part)
    h->numbers[sn_dsts(h->p, instr)[slot].value] = h->uniforms.count;
  sn_push(h->p->env, &h->uniforms, u);
}

// Given which of its sources are uniform, returns whether the instruction, or a part of it, is.
static bool add_uniforms(struct hoister *h, uint32_t at, uint32_t sources) {
  const struct sn_minstr *instr = &h->p->instrs.items[at];
  const struct sn_operand *dsts = sn_dsts(h->p, instr);
  if (!can_speculate(h->p, at))
    return false;
  if (sources != (1U << instr->num_srcs) - 1) {
    // Vulkan lets any fma round its product.
    if (sources != 3 || (instr->op != SN_A6XX_MAD_F32 && instr->op != SN_A6XX_MAD_F16))
      return false;
    add_uniform(h, at, 0, PRODUCT);
  } else if (dsts[0].kind == SN_OPERAND_FIXED) {
    if (!(sn_a6xx_traits(instr->op) & SN_A6XX_COMPARES) || is_small_immediate(dsts[2], instr->op))
      return false;
    add_uniform(h, at, 0, TEST);
  } else {
    for (uint32_t slot = 0; slot < instr->num_dsts; slot++)
      if (sn_is_temp(dsts[slot]))
        add_uniform(h, at, slot, is_free(instr) ? FREE : RESULT);
  }
  return true;
}

static void note_reads(struct hoister *h, const struct sn_minstr *instr) {
  bool in_place = is_arithmetic(instr->op) && sn_a6xx_category(instr->op) <= 3;
  bool has_fixed_middle = instr->num_srcs == 3 && !(sn_a6xx_traits(instr->op) & SN_A6XX_COMMUTES);
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    struct uniform *u = uniform_of(h, sn_srcs(h->p, instr)[i]);
    u->is_read = true;
    u->needs_register |= !in_place || (i == 1 && has_fixed_middle);
  }
}

static void find_uniforms(struct hoister *h) {
  const struct sn_machine *p = h->p;
  for (uint32_t at = 0; at < p->instrs.count; at++) {
    const struct sn_minstr *instr = &p->instrs.items[at];
    const struct sn_operand *srcs = sn_srcs(p, instr);
    uint32_t sources = 0; // a bit for each that is uniform
    uint32_t computed = 0;
    for (uint32_t i = 0; i < instr->num_srcs; i++) {
      uint32_t number = sn_is_temp(srcs[i]) ? h->numbers[srcs[i].value] : 0;
      computed |= number;
      if (number || (!sn_is_temp(srcs[i]) && srcs[i].kind != SN_OPERAND_FIXED))
        sources |= 1U << i % 32;
    }
    if (!(sources & 1 && add_uniforms(h, at, sources)) && computed)
      note_reads(h, instr);
  }
  // A phi may come before its source.
  for (uint32_t block = 0; block < p->blocks.count; block++)
    for (uint32_t at = p->blocks.items[block].first; p->instrs.items[at].op == SN_MOP_PHI; at++)
      note_reads(h, &p->instrs.items[at]);
}

// ---- Choosing ----

// What a word of the constant file would save.
static uint32_t gain_of(const struct hoister *h, const struct uniform *u) {
  const struct sn_minstr *instr = &h->p->instrs.items[u->instr];
  if (!u->is_read || u->kind == FREE || sn_dsts(h->p, instr)[u->slot].components > 1)
    return 0;
  return u->worth - SN_MIN(u->worth, u->needs_register);
}

// The gain above which every value finds a word. `spare` is how many are left for those just at it.
static uint32_t find_bar(struct hoister *h, uint32_t *spare) {
  uint32_t counts[MOST_WORTH + 1] = {0};
  for (struct uniform *u = h->uniforms.items + h->uniforms.count; --u > h->uniforms.items;) {
    counts[gain_of(h, u)]++;
    if (u->kind != FREE || !u->is_read)
      continue;
    struct uniform *source = uniform_of(h, sn_srcs(h->p, &h->p->instrs.items[u->instr])[0]);
    source->is_read = true;
    source->needs_register |= u->needs_register;
  }
  uint32_t bar = MOST_WORTH;
  for (; bar > 1 && counts[bar] < *spare; bar--)
    *spare -= counts[bar];
  return bar;
}

// Returns the instructions that the main code saves. A value that finds no word stays there, and
// its sources may then take one.
static int32_t choose(struct hoister *h, uint32_t words) {
  uint32_t spare = words;
  uint32_t bar = find_bar(h, &spare);
  int32_t saving = 0;
  for (struct uniform *u = h->uniforms.items + h->uniforms.count; --u > h->uniforms.items;) {
    uint32_t gain = gain_of(h, u);
    u->is_stored = words && (gain > bar || (gain == bar && spare));
    words -= u->is_stored;
    spare -= u->is_stored && gain == bar;
    u->is_hoisted |= u->is_stored;
    h->num_hoisted += u->is_hoisted;
    bool stays = u->is_read && !u->is_stored;
    saving += (u->is_hoisted && !stays ? u->cost : 0) - (u->is_stored && u->needs_register);
    const struct sn_minstr *instr = &h->p->instrs.items[u->instr];
    for (uint32_t i = 0; i < num_inputs(u, instr); i++) {
      struct uniform *source = uniform_of(h, sn_srcs(h->p, instr)[i]);
      source->is_hoisted |= u->is_hoisted;
      source->is_read |= stays;
    }
  }
  return saving;
}

// ---- The preamble ----

static void emit_move(struct sn_machine *p, struct sn_operand to, enum sn_a6xx_type to_type,
                      struct sn_operand from, enum sn_a6xx_type from_type) {
  struct sn_minstr *move = sn_append(p, SN_A6XX_MOV, &to, 1, &from, 1);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_TYPE, to_type);
  sn_a6xx_set_field(move, SN_A6XX_FIELD_SOURCE_TYPE, from_type);
}

// A half lies in its word as the 32-bit number of its kind, which is how arithmetic reads one.
static bool makes_float(const struct sn_minstr *instr) {
  if (instr->op == SN_A6XX_MOV)
    return sn_a6xx_field(instr, SN_A6XX_FIELD_TYPE) == SN_A6XX_F16;
  return (sn_a6xx_traits(instr->op) & (SN_A6XX_FLOAT | SN_A6XX_COMPARES)) == SN_A6XX_FLOAT;
}

static void flush_stores(struct hoister *h) {
  struct sn_machine *p = h->p;
  uint32_t count = h->num_unstored;
  if (!count)
    return;
  uint32_t word = h->next_word - count;
  struct sn_operand srcs[] = {sn_immediate(word % STORE_REACH), h->unstored[0],
                              sn_make_operand(SN_OPERAND_FIXED, SN_A6XX_A1, true)};
  if (count > 1) {
    srcs[1] = sn_new_temp(p, false, count);
    sn_append(p, SN_MOP_COLLECT, &srcs[1], 1, h->unstored, count);
  }
  struct sn_operand base = sn_make_operand(SN_OPERAND_IMMEDIATE, word - srcs[0].value, true);
  if (base.value)
    sn_append(p, SN_A6XX_MOVA, &srcs[2], 1, &base, 1);
  struct sn_minstr *store = sn_append(p, SN_A6XX_STC, NULL, 0, srcs, base.value ? 3 : 2);
  sn_a6xx_set_field(store, SN_A6XX_FIELD_TYPE, SN_A6XX_U32);
  store->writes = SN_GLOBAL; // as does shpe, which therefore stays after it
  h->num_unstored = 0;
}

static void store(struct hoister *h, const struct uniform *u, const struct sn_minstr *instr) {
  struct sn_operand value = sn_temp_operand(h->p, u->hoisted);
  if (sn_is_half(value)) {
    struct sn_operand half = value;
    value = sn_new_temp(h->p, false, 1);
    enum sn_a6xx_type type = makes_float(instr) ? SN_A6XX_F16 : SN_A6XX_U16;
    emit_move(h->p, value, type + 1, half, type);
  }
  h->next_word++;
  h->unstored[h->num_unstored++] = value;
  if (h->num_unstored == STORE_WORDS)
    flush_stores(h);
}

static bool are_equal(const struct sn_machine *p, const struct sn_minstr *a,
                      const struct sn_minstr *b, uint32_t slot) {
  return a->op == b->op && a->data == b->data && a->flags == b->flags &&
         a->num_srcs == b->num_srcs && sn_dsts(p, a)[slot].flags == sn_dsts(p, b)[slot].flags &&
         sn_dsts(p, a)[slot].components == sn_dsts(p, b)[slot].components &&
         memcmp(sn_srcs(p, a), sn_srcs(p, b), a->num_srcs * sizeof(struct sn_operand)) == 0;
}

// Takes the last instruction back if an earlier one makes the same value.
static struct original *find_original(struct hoister *h, uint32_t slot) {
  struct sn_machine *p = h->p;
  const struct sn_minstr *last = &p->instrs.items[p->instrs.count - 1];
  uint64_t hash = sn_hash_add(last->op, slot);
  for (uint32_t i = 0; i < last->num_srcs; i++)
    hash = sn_hash_add(hash, sn_srcs(p, last)[i].value);
  for (uint32_t i = sn_hash_finish(hash);; i++) {
    struct original *original = &h->originals[i & h->mask];
    if (!original->after) {
      *original = (struct original){.after = p->instrs.count, .slot = slot};
      return original;
    }
    if (original->slot == slot && are_equal(p, &p->instrs.items[original->after - 1], last, slot)) {
      p->instrs.count--;
      return original;
    }
  }
}

static void hoist(struct hoister *h, struct uniform *u) {
  struct sn_machine *p = h->p;
  const struct sn_minstr *old = &p->old.items[u->instr];
  struct sn_operand result = sn_dsts(p, old)[u->slot];
  result = sn_new_temp(p, sn_is_half(result), result.components);
  struct sn_minstr *instr = sn_append(p, u->kind == PRODUCT ? SN_A6XX_MUL_F : old->op, NULL,
                                      old->num_dsts, NULL, num_inputs(u, old));
  instr->data = old->data;
  instr->flags = u->kind == PRODUCT ? 0 : old->flags;
  sn_dsts(p, instr)[u->slot] = result;
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    struct sn_operand source = sn_srcs(p, old)[i];
    if (sn_is_temp(source))
      source.value = uniform_of(h, source)->hoisted;
    sn_srcs(p, instr)[i] = source;
  }
  struct original *original = find_original(h, u->slot);
  u->hoisted = sn_dsts(p, &p->instrs.items[original->after - 1])[u->slot].value;
  if (u->is_stored && !original->word) {
    original->word = h->next_word;
    store(h, u, old);
  }
  u->word = original->word;
}

// Ends one of the new blocks with a jump, or with a branch whose chosen lanes go to the next.
static void end_block(struct sn_machine *p, uint32_t block, uint32_t op, uint32_t branch,
                      uint32_t to) {
  sn_append(p, op, NULL, 0, NULL, 0)->data = branch;
  bool branches = op == SN_MOP_BRANCH;
  p->blocks.items[block] =
      (struct sn_mblock){.first = block ? p->blocks.items[block - 1].end : 0,
                         .end = p->instrs.count,
                         .successors = {branches ? block + 1 : to, branches ? to : SN_NO_INDEX},
                         .diverges = branch == SN_A6XX_IF_ELECTED,
                         .is_rare = true};
}

// No edge may be critical, so each way round has an empty block.
static void write_preamble(struct hoister *h) {
  struct sn_machine *p = h->p;
  sn_keep(p, &p->old.items[0]);
  p->old.items[0].op = SN_MOP_DELETED;
  end_block(p, 0, SN_MOP_BRANCH, SN_A6XX_IF_PREAMBLE, 4);
  end_block(p, 1, SN_MOP_BRANCH, SN_A6XX_IF_ELECTED, 3);
  while (h->mask < 2 * h->num_hoisted)
    h->mask = 2 * h->mask + 1;
  h->originals = sn_scratch_zeroed(p->env, struct original, h->mask + 1);
  for (uint32_t i = 1; i < h->uniforms.count; i++)
    if (h->uniforms.items[i].is_hoisted)
      hoist(h, &h->uniforms.items[i]);
  flush_stores(h);
  sn_append(p, SN_A6XX_SHPE, NULL, 0, NULL, 0)->writes = SN_GLOBAL;
  for (uint32_t block = 2; block < NEW_BLOCKS; block++)
    end_block(p, block, SN_MOP_JUMP, 0, NEW_BLOCKS);
}

// ---- The main code ----

static void read_word(struct sn_machine *p, struct sn_operand to, const struct uniform *u) {
  bool is_float = sn_is_half(to) && makes_float(&p->old.items[u->instr]);
  enum sn_a6xx_type type = is_float ? SN_A6XX_F32 : SN_A6XX_U32;
  emit_move(p, to, type - sn_is_half(to), sn_make_operand(SN_OPERAND_UNIFORM, u->word, false),
            type);
}

// Leaves in `instr` what the main code must still do of it.
static void replace(struct sn_machine *p, const struct uniform *u, struct sn_minstr *instr) {
  if (u->is_read && !u->is_stored)
    return;
  struct sn_operand result = sn_dsts(p, instr)[u->slot];
  if (u->kind == PRODUCT || u->kind == TEST)
    result = sn_new_temp(p, sn_is_half(result), 1);
  if (u->is_stored)
    read_word(p, result, u);
  struct sn_operand *srcs = sn_srcs(p, instr);
  if (u->kind == PRODUCT) {
    srcs[0] = result;
    srcs[1] = srcs[2];
    instr->op = SN_A6XX_ADD_F;
    instr->num_srcs = 2;
  } else if (u->kind == TEST) {
    srcs[0] = result;
    srcs[1] = sn_immediate(0);
    instr->op = SN_A6XX_CMPS_S;
    sn_a6xx_set_field(instr, SN_A6XX_FIELD_CONDITION, SN_A6XX_NE);
  } else {
    struct sn_operand *dsts = sn_dsts(p, instr);
    dsts[u->slot] = sn_make_operand(SN_OPERAND_UNDEFINED, 0, sn_is_half(result));
    for (uint32_t i = 0; i < instr->num_dsts; i++)
      if (sn_is_temp(dsts[i]))
        return;
    instr->op = SN_MOP_DELETED;
  }
}

static void write_main(struct hoister *h) {
  struct sn_machine *p = h->p;
  const struct uniform *u = h->uniforms.items + 1;
  const struct uniform *end = h->uniforms.items + h->uniforms.count;
  for (uint32_t block = NEW_BLOCKS; block < p->blocks.count; block++) {
    struct sn_minstrs old = sn_rewrite_block(p, block);
    for (struct sn_minstr *instr = old.items; instr < old.items + old.count; instr++) {
      for (; u < end && &p->old.items[u->instr] == instr; u++)
        replace(p, u, instr);
      sn_keep(p, instr);
    }
  }
}

static void make_room_for_blocks(struct sn_machine *p) {
  sn_marray_reserve(p, &p->blocks, NEW_BLOCKS);
  for (uint32_t block = p->blocks.count; block-- > 0;) {
    struct sn_mblock node = p->blocks.items[block];
    for (uint32_t i = 0; i < 2; i++)
      node.successors[i] += node.successors[i] == SN_NO_INDEX ? 0 : NEW_BLOCKS;
    node.loop_end += node.loop_end ? NEW_BLOCKS : 0;
    p->blocks.items[block + NEW_BLOCKS] = node;
  }
  p->blocks.count += NEW_BLOCKS;
}

bool sn_a6xx_hoist_preamble(struct sn_a6xx *a) {
  struct sn_machine *p = &a->code;
  struct hoister h = {.p = p, .next_word = (a->constant_words + 3) / 4 * 4};
  if (!a->constant_words || h.next_word + IMMEDIATE_WORDS >= a->constant_limit)
    return false;
  h.numbers = sn_scratch_zeroed(p->env, uint32_t, p->temps.count);
  sn_push(p->env, &h.uniforms, (struct uniform){0});
  find_uniforms(&h);
  uint32_t words = SN_MIN(a->constant_limit - IMMEDIATE_WORDS - h.next_word, MOST_WORDS);
  if (h.uniforms.count == 1 || choose(&h, words) < LEAST_SAVING)
    return false;
  make_room_for_blocks(p);
  sn_rewrite_begin(p);
  write_preamble(&h);
  write_main(&h);
  sn_rewrite_end(p);
  sn_link_blocks(p);
  a->constant_words = h.next_word;
  return true;
}
