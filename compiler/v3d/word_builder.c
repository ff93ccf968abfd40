#include "compiler/v3d/word_builder.h"

#include "compiler/v3d/units.h"

enum { FURTHEST_LDUNIF = 6, SMALL = SN_V3D_SIGNAL_SMALL_IMMEDIATE };

// An instruction on its way into a copy of the word.
struct trial {
  struct sn_v3d_word word;
  uint32_t num_addresses;
  struct sn_operand streamed; // what it reads from r5, if anything
};

static bool is_same_word(struct sn_operand a, struct sn_operand b) {
  return a.kind == b.kind && a.value == b.value;
}

void sn_v3d_begin_segment(struct sn_v3d_builder *b) {
  b->r5.kind = SN_OPERAND_UNDEFINED;
  b->r5_loadable = b->v->words.count;
}

void sn_v3d_begin_word(struct sn_v3d_builder *b) {
  b->now = b->v->words.count;
  sn_marray_push(&b->v->code, &b->v->words, (struct sn_v3d_word){0});
  b->word = &b->v->words.items[b->now];
  b->num_addresses = b->peripherals = b->written = 0;
  b->has_missed_stream = false;
}

// ---- Signals and the stream ----

static bool uses_flags(const struct sn_v3d_word *word) {
  return word->add.write_if | word->add.flag_effect | word->mul.write_if | word->mul.flag_effect;
}

static bool can_signal(const struct sn_v3d_word *word, uint32_t signal) {
  return !(word->signals & signal) &&
         sn_v3d_signal_code(word->signals | signal) != SN_V3D_NO_CODE &&
         !((signal & SN_V3D_SIGNALS_WITH_DST) && uses_flags(word));
}

// A word takes one word from memory, by either stream.
static bool has_stream_room(const struct sn_v3d_word *word) {
  return word->stream_kind == SN_OPERAND_UNDEFINED && !(word->signals & SN_V3D_SIGNAL_LDUNIFARF);
}

static void take_from_stream(struct sn_v3d_word *word, struct sn_operand operand) {
  word->stream_kind = operand.kind == SN_OPERAND_UNDEFINED ? SN_OPERAND_IMMEDIATE : operand.kind;
  word->stream_value = operand.value;
}

static bool can_load_r5(const struct sn_v3d_word *word) {
  return has_stream_room(word) && can_signal(word, SN_V3D_SIGNAL_LDUNIF);
}

// An earlier word to load r5 in, or null.
static struct sn_v3d_word *find_loader(const struct sn_v3d_builder *b) {
  uint32_t first = SN_MAX(b->r5_loadable, b->now - SN_MIN(b->now, FURTHEST_LDUNIF));
  for (uint32_t at = b->now; at-- > first && !b->constants_owed;)
    if (can_load_r5(&b->v->words.items[at]))
      return &b->v->words.items[at];
  return NULL;
}

static bool can_read_r5(const struct sn_v3d_builder *b, struct sn_operand uniform) {
  return is_same_word(b->r5, uniform) || find_loader(b);
}

static void read_r5(struct sn_v3d_builder *b, struct sn_operand uniform) {
  if (!is_same_word(b->r5, uniform)) {
    struct sn_v3d_word *loader = find_loader(b);
    loader->signals |= SN_V3D_SIGNAL_LDUNIF;
    take_from_stream(loader, uniform);
  }
  b->r5 = b->word->signals & SN_V3D_SIGNAL_LDVARY ? (struct sn_operand){0} : uniform;
  b->r5_loadable = SN_MAX(b->r5_loadable, b->now);
}

// ---- Sources ----

enum { NO_MUX = 0xff };

static uint32_t read_file(struct trial *t, uint32_t reg) {
  for (uint32_t i = 0; i < t->num_addresses; i++)
    if (t->word.addresses[i] == reg)
      return SN_V3D_MUX_A + i;
  if (t->num_addresses == (t->word.signals & SMALL ? 1 : 2))
    return NO_MUX;
  t->word.addresses[t->num_addresses] = reg;
  return SN_V3D_MUX_A + t->num_addresses++;
}

static bool read_small(struct trial *t, uint32_t bits) {
  uint32_t code = sn_v3d_small_immediate(bits);
  if (t->word.signals & SMALL)
    return t->word.addresses[1] == code;
  if (code == SN_V3D_NOT_SMALL || t->num_addresses == 2 || !can_signal(&t->word, SMALL))
    return false;
  t->word.signals |= SMALL;
  t->word.addresses[1] = code;
  return true;
}

// A small immediate leaves its word no room for an ldunif, so it comes through r5 when one is due.
static uint32_t read_constant(struct sn_v3d_builder *b, struct trial *t, struct sn_operand source,
                              bool is_alone) {
  if (source.kind == SN_OPERAND_UNDEFINED)
    source = sn_immediate(0);
  if (is_same_word(t->streamed, source))
    return SN_V3D_R5;
  bool has_r5 = t->streamed.kind == SN_OPERAND_UNDEFINED;
  bool avoids_small = is_alone && (is_same_word(b->r5, source) || b->has_missed_stream);
  if (avoids_small && can_read_r5(b, source)) {
    t->streamed = source;
    return SN_V3D_R5;
  }
  if (source.kind == SN_OPERAND_IMMEDIATE && read_small(t, source.value))
    return SN_V3D_MUX_B;
  if (!has_r5 || !can_read_r5(b, source)) {
    b->has_missed_stream |= sn_v3d_needs_stream(source);
    return NO_MUX;
  }
  t->streamed = source;
  return SN_V3D_R5;
}

// Registers first, since a small immediate has another way in.
static bool read_sources(struct sn_v3d_builder *b, struct trial *t, struct sn_v3d_slot *slot,
                         const struct sn_operand *srcs, uint32_t count) {
  uint32_t constants = 0;
  for (uint32_t i = 0; i < count; i++) {
    slot->modifiers[i] = srcs[i].flags & SN_V3D_MODIFIERS;
    if (!sn_is_temp(srcs[i])) {
      constants++;
      continue;
    }
    uint32_t reg = sn_v3d_register(srcs[i]);
    slot->muxes[i] = b->homes[reg] ? b->homes[reg] - 1U : read_file(t, reg);
    if (slot->muxes[i] == NO_MUX)
      return false;
  }
  for (uint32_t i = 0; constants && i < count; i++)
    if (!sn_is_temp(srcs[i]) &&
        (slot->muxes[i] = read_constant(b, t, srcs[i], constants == 1)) == NO_MUX)
      return false;
  return true;
}

// ---- Homes ----

static inline void count_reads(struct sn_v3d_builder *b, const struct sn_minstr *instr) {
  const struct sn_operand *srcs = sn_srcs(&b->v->code, instr);
  for (uint32_t i = 0; i < instr->num_srcs; i++) {
    uint8_t *home = sn_is_temp(srcs[i]) ? &b->homes[sn_v3d_register(srcs[i])] : NULL;
    if (home && *home && !--b->reads_left[*home - 1])
      *home = 0;
  }
}

// The fewer accumulators are free, the shorter a life must be to get one.
static uint32_t choose_accumulator(const struct sn_v3d_builder *b, struct sn_v3d_lifetime life) {
  static const uint8_t longest[SN_V3D_ACCUMULATORS + 1] = {0, 6, 12, 20, 40, 80};
  uint32_t free = 0;
  uint32_t home = 0;
  for (uint32_t i = SN_V3D_ACCUMULATORS; life.reads && i-- > 0;) {
    if (!b->reads_left[i] && !(b->written >> i & 1)) {
      free++;
      home = i + 1;
    }
  }
  return life.span <= longest[free] * life.reads ? home : 0;
}

// Counts the instruction's reads, and returns where it writes.
static uint32_t settle(struct sn_v3d_builder *b, const struct sn_minstr *instr,
                       struct sn_v3d_lifetime life) {
  if (!instr->num_dsts) {
    count_reads(b, instr);
    return instr->flags ? SN_V3D_MAGIC_DST + instr->flags : SN_V3D_NO_DST;
  }
  uint32_t reg = sn_v3d_register(*sn_dsts(&b->v->code, instr));
  uint32_t home = b->homes[reg];
  count_reads(b, instr);
  if (!sn_v3d_field(instr->data, SN_V3D_WRITE_IF)) {
    home = b->homes[reg] = choose_accumulator(b, life);
    if (home)
      b->reads_left[home - 1] = life.reads;
  }
  b->written |= 1U << home >> 1;
  return home ? SN_V3D_MAGIC_DST + home - 1 : reg;
}

// ---- Instructions ----

static bool add_signal(struct sn_v3d_builder *b, const struct sn_minstr *instr, uint32_t signal,
                       struct sn_v3d_lifetime life) {
  bool takes_word = signal & (SN_V3D_SIGNAL_LDUNIFRF | SN_V3D_SIGNAL_WRTMUC);
  if (!can_signal(b->word, signal) ||
      ((takes_word || signal == SN_V3D_SIGNAL_LDUNIFARF) && !has_stream_room(b->word)))
    return false;
  b->word->signals |= signal;
  if (takes_word)
    take_from_stream(b->word, *sn_srcs(&b->v->code, instr));
  if (signal & SN_V3D_SIGNALS_WITH_DST)
    b->word->signal_dst = settle(b, instr, life);
  if (signal == SN_V3D_SIGNAL_LDVARY) {
    b->r5.kind = SN_OPERAND_UNDEFINED;
    b->r5_loadable = b->now + 2;
    b->constants_owed++;
  }
  return true;
}

// The adder has no move.
static void fit_to_slot(struct sn_v3d_slot *slot, bool is_adder) {
  if (is_adder && slot->op == SN_V3D_MOV) {
    slot->op = SN_V3D_OR;
    slot->muxes[1] = slot->muxes[0];
  }
}

// What both ALUs can do goes to the multiplier, and moves over if that is wanted for a product.
static bool find_slot(struct sn_v3d_word *word, struct sn_v3d_slot slot,
                      struct sn_v3d_slot **place) {
  if (!word->mul.op && sn_v3d_op_is(slot.op, SN_V3D_ON_MUL)) {
    *place = &word->mul;
  } else if (word->add.op) {
    return false;
  } else if (sn_v3d_op_is(slot.op, SN_V3D_ON_ADD)) {
    *place = &word->add;
  } else {
    if (!sn_v3d_op_is(word->mul.op, SN_V3D_ON_ADD))
      return false;
    word->add = word->mul;
    fit_to_slot(&word->add, true);
    *place = &word->mul;
  }
  **place = slot;
  return !uses_flags(word) || (!(word->signals & SN_V3D_SIGNALS_WITH_DST) &&
                               sn_v3d_condition_code(&word->add, &word->mul) != SN_V3D_NO_CODE);
}

static bool add_operation(struct sn_v3d_builder *b, const struct sn_minstr *instr,
                          struct sn_v3d_lifetime life) {
  const struct sn_operand *srcs = sn_srcs(&b->v->code, instr);
  bool reads_constant = instr->op >= SN_V3D_ADD_CONSTANT;
  bool adds_constant = instr->op == SN_V3D_ADD_CONSTANT;
  struct sn_v3d_slot wanted = {
      .op = !reads_constant ? instr->op
            : adds_constant ? SN_V3D_FADD
                            : SN_V3D_MOV,
      .muxes = {reads_constant ? SN_V3D_R5 : 0, reads_constant ? SN_V3D_R5 : 0},
      .write_if = sn_v3d_field(instr->data, SN_V3D_WRITE_IF),
      .flag_effect = sn_v3d_field(instr->data, SN_V3D_FLAGS)};
  if (b->word->add.op && !sn_v3d_op_is(wanted.op, SN_V3D_ON_MUL))
    return false;
  struct trial t = {.word = *b->word, .num_addresses = b->num_addresses};
  struct sn_v3d_slot *slot;
  bool has_sideband = sn_v3d_takes_sideband(instr->flags);
  if ((has_sideband && !has_stream_room(b->word)) || !find_slot(&t.word, wanted, &slot) ||
      !read_sources(b, &t, slot, srcs,
                    reads_constant ? adds_constant : sn_v3d_ops[instr->op].num_srcs))
    return false;
  if (has_sideband)
    take_from_stream(&t.word, srcs[instr->num_srcs - 1]);
  slot->dst = settle(b, instr, life);
  fit_to_slot(slot, slot == &t.word.add);
  *b->word = t.word;
  b->num_addresses = t.num_addresses;
  if (t.streamed.kind != SN_OPERAND_UNDEFINED)
    read_r5(b, t.streamed);
  if (reads_constant) {
    b->constants_owed--;
    b->r5_loadable = SN_MAX(b->r5_loadable, b->now);
  }
  return true;
}

// A move of a uniform needs no ALU.
static bool add_move(struct sn_v3d_builder *b, const struct sn_minstr *instr,
                     struct sn_v3d_lifetime life) {
  struct sn_operand source = *sn_srcs(&b->v->code, instr);
  bool may_signal =
      !sn_is_temp(source) && !instr->data && (instr->num_dsts || instr->flags == SN_V3D_UNIFA);
  if (may_signal && sn_v3d_needs_stream(source))
    return add_signal(b, instr, SN_V3D_SIGNAL_LDUNIFRF, life) || add_operation(b, instr, life);
  return add_operation(b, instr, life) ||
         (may_signal && add_signal(b, instr, SN_V3D_SIGNAL_LDUNIFRF, life));
}

static bool add(struct sn_v3d_builder *b, const struct sn_minstr *instr,
                struct sn_v3d_lifetime life) {
  switch (instr->op) {
  case SN_V3D_LDTMU:
    return add_signal(b, instr, SN_V3D_SIGNAL_LDTMU, life);
  case SN_V3D_WRTMUC:
    return add_signal(b, instr, SN_V3D_SIGNAL_WRTMUC, life);
  case SN_V3D_LDUNIFA:
    return add_signal(b, instr, SN_V3D_SIGNAL_LDUNIFARF, life);
  case SN_V3D_LDVARY:
    return add_signal(b, instr, SN_V3D_SIGNAL_LDVARY, life);
  case SN_V3D_MOV:
    return add_move(b, instr, life);
  default:
    return !(b->word->add.op && b->word->mul.op) && add_operation(b, instr, life);
  }
}

bool sn_v3d_try_add(struct sn_v3d_builder *b, const struct sn_minstr *instr,
                    struct sn_v3d_lifetime lifetime) {
  uint32_t peripheral = sn_v3d_peripheral_of(instr);
  if (!sn_v3d_can_add_peripheral(b->peripherals, peripheral) || !add(b, instr, lifetime))
    return false;
  b->peripherals |= peripheral;
  return true;
}
