// Joins the segments' words with thread switches, branches and the program's end.
//
// Each of these takes effect some words later, so it moves up over as many of the segment's last
// words as the hardware allows, and nops fill the slots that remain. Blocks without words are left
// out, and branches lead past them. Linear.
#include "compiler/v3d/backend.h"

struct layout {
  struct sn_v3d *v;
  const struct sn_v3d_word *paired;
  uint32_t open;          // the first word of the segment; nothing moves above it
  uint32_t *destinations; // by block: the first with words that it leads to, perhaps itself
  uint32_t *starts;       // by block: its first word
};

static void add_word(struct layout *l, struct sn_v3d_word word) {
  sn_marray_push(&l->v->code, &l->v->words, word);
}

static void pad_to(struct layout *l, uint32_t count) {
  while (l->v->words.count < count)
    add_word(l, (struct sn_v3d_word){0});
}

static bool writes(const struct sn_v3d_word *word, uint32_t first, uint32_t end) {
  return (word->add.op && word->add.dst >= first && word->add.dst < end) ||
         (word->mul.op && word->mul.dst >= first && word->mul.dst < end) ||
         ((word->signals & SN_V3D_SIGNALS_WITH_DST) && word->signal_dst >= first &&
          word->signal_dst < end);
}

static bool writes_port(const struct sn_v3d_word *word, uint32_t port) {
  return writes(word, SN_V3D_MAGIC_DST + port, SN_V3D_MAGIC_DST + port + 1);
}

// ---- Thread switches ----

static bool slot_reads_payload(const struct sn_v3d_word *word, const struct sn_v3d_slot *slot) {
  uint32_t file_muxes = word->signals & SN_V3D_SIGNAL_SMALL_IMMEDIATE ? 1 : 2;
  for (uint32_t i = 0; i < sn_v3d_ops[slot->op].num_srcs; i++) {
    uint32_t address = slot->muxes[i] - SN_V3D_MUX_A;
    if (address < file_muxes && word->addresses[address] < 3)
      return true;
  }
  return false;
}

// The next thread's set-up has begun by then: it may overwrite rf0 to rf2, and has the stream.
static bool suits_end(const struct sn_v3d_word *word, uint32_t slot) {
  return !(slot && word->stream_kind != SN_OPERAND_UNDEFINED) &&
         !(word->signals & (SN_V3D_SIGNAL_LDVARY | SN_V3D_SIGNAL_LDUNIFARF)) &&
         word->add.op != SN_V3D_VPMWT && word->add.op != SN_V3D_STVPM &&
         !(slot == SN_V3D_SWITCH_SLOTS && word->add.op == SN_V3D_TMUWT) &&
         !writes(word, 0, SN_V3D_MAGIC_DST) && !slot_reads_payload(word, &word->add) &&
         !slot_reads_payload(word, &word->mul);
}

static bool can_switch_at(const struct layout *l, uint32_t at, uint32_t signals, bool is_end) {
  for (uint32_t slot = 0; at + slot < l->v->words.count; slot++) {
    const struct sn_v3d_word *word = &l->v->words.items[at + slot];
    if ((slot < signals &&
         sn_v3d_signal_code(word->signals | SN_V3D_SIGNAL_THRSW) == SN_V3D_NO_CODE) ||
        (slot && (word->signals & SN_V3D_SIGNAL_LDVARY)) || writes_port(word, SN_V3D_UNIFA) ||
        (is_end && !suits_end(word, slot)))
      return false;
  }
  return true;
}

// The last switch is signalled in two words running.
static void add_switch(struct layout *l, uint32_t signals, bool is_end) {
  uint32_t count = l->v->words.count;
  uint32_t at = SN_MAX(l->open, count - SN_MIN(count, SN_V3D_SWITCH_SLOTS + 1));
  while (!can_switch_at(l, at, signals, is_end))
    at++;
  pad_to(l, at + SN_V3D_SWITCH_SLOTS + 1);
  for (uint32_t i = 0; i < signals; i++)
    l->v->words.items[at + i].signals |= SN_V3D_SIGNAL_THRSW;
}

// ---- Branches ----

static bool suits_branch_slot(const struct sn_v3d_word *word, bool is_conditional) {
  return word->stream_kind == SN_OPERAND_UNDEFINED && !writes_port(word, SN_V3D_UNIFA) &&
         !(is_conditional &&
           (word->add.flag_effect || word->mul.flag_effect || word->add.op == SN_V3D_SETMSF));
}

// Whether a word shortly before `at` still has something under way that a branch would upset.
static bool is_too_early(const struct layout *l, uint32_t at, uint32_t lanes) {
  for (uint32_t back = 1; back <= SN_MIN(at, SN_V3D_UNIFA_SLOTS); back++) {
    const struct sn_v3d_word *word = &l->v->words.items[at - back];
    if (writes_port(word, SN_V3D_UNIFA) || (back == 1 && lanes && word->add.op == SN_V3D_SETMSF))
      return true;
  }
  return false;
}

// A branch in the midst of a run of varyings would shift their constant terms.
static uint32_t earliest_branch(const struct layout *l, bool is_conditional) {
  const struct sn_v3d_word *words = l->v->words.items;
  uint32_t at = l->v->words.count;
  while (at > l->open && at + SN_V3D_BRANCH_SLOTS > l->v->words.count &&
         suits_branch_slot(&words[at - 1], is_conditional) &&
         !(at > 1 && (words[at - 2].signals & SN_V3D_SIGNAL_LDVARY)) &&
         !(at > 2 && (words[at - 3].signals & SN_V3D_SIGNAL_LDVARY)))
    at--;
  return at;
}

// Until every block has its place, a branch's distance is its target's number.
static void add_branch(struct layout *l, uint32_t branch_if, uint32_t lanes, uint32_t target) {
  uint32_t at = earliest_branch(l, branch_if != SN_V3D_BRANCH_ALWAYS);
  while (is_too_early(l, at, lanes))
    pad_to(l, ++at);
  pad_to(l, at + 1 + SN_V3D_BRANCH_SLOTS);
  struct sn_v3d_word *words = &l->v->words.items[at];
  memmove(words + 1, words, SN_V3D_BRANCH_SLOTS * sizeof *words);
  *words =
      (struct sn_v3d_word){.branch_if = branch_if, .lanes = lanes, .distance = (int32_t)target};
  l->open = l->v->words.count;
}

static void add_terminator(struct layout *l, const struct sn_minstr *instr, uint32_t block,
                           uint32_t next) {
  const uint32_t *successors = l->v->code.blocks.items[block].successors;
  uint32_t taken = l->destinations[successors[0]];
  uint32_t other = instr->op == SN_MOP_BRANCH ? l->destinations[successors[1]] : taken;
  if (taken != other) {
    bool is_on_a = sn_v3d_field(instr->data, SN_V3D_WRITE_IF) == SN_V3D_IF_A;
    uint32_t any = is_on_a ? SN_V3D_BRANCH_ANY_A : SN_V3D_BRANCH_ANY_NOT_A;
    add_branch(l, any + (taken == next), instr->flags, taken == next ? other : taken);
    other = taken == next ? next : other;
  }
  if (other != next)
    add_branch(l, SN_V3D_BRANCH_ALWAYS, SN_V3D_ALL_LANES, other);
}

// A backward jump leads to a loop's first block, which is therefore always kept.
static void find_destinations(struct layout *l) {
  const struct sn_machine *p = &l->v->code;
  for (uint32_t block = p->blocks.count; block-- > 0;) {
    const struct sn_mblock *node = &p->blocks.items[block];
    uint32_t to = node->successors[0];
    bool is_empty = block && !node->loop_end && p->instrs.items[node->first].op == SN_MOP_JUMP;
    l->destinations[block] = !is_empty ? block : to > block ? l->destinations[to] : to;
  }
}

static uint32_t next_kept(const struct layout *l, uint32_t block) {
  do
    block++;
  while (block < l->v->code.blocks.count && l->destinations[block] != block);
  return block;
}

// `segment` counts the segments, and is at this block's first.
static void lay_out_block(struct layout *l, uint32_t block, uint32_t *segment) {
  struct sn_v3d *v = l->v;
  const struct sn_mblock *node = &v->code.blocks.items[block];
  l->starts[block] = v->words.count;
  for (uint32_t at = node->first; at < node->end; at++) {
    const struct sn_minstr *instr = &v->code.instrs.items[at];
    if (!sn_v3d_ends_segment(instr))
      continue;
    l->open = v->words.count;
    uint32_t first = *segment ? v->segment_ends.items[*segment - 1] : 0;
    for (uint32_t end = v->segment_ends.items[(*segment)++]; first < end; first++)
      add_word(l, l->paired[first]);
    if (instr->op == SN_V3D_THRSW || instr->op == SN_MOP_END)
      add_switch(l, instr->flags == SN_V3D_IS_LAST_SWITCH ? 2 : 1, instr->op == SN_MOP_END);
    else if (l->destinations[block] == block)
      add_terminator(l, instr, block, next_kept(l, block));
  }
}

bool sn_v3d_fill_delay_slots(struct sn_v3d *v) {
  const struct sn_machine *p = &v->code;
  struct sn_v3d_word *paired = sn_scratch(p->env, struct sn_v3d_word, v->words.count);
  struct layout l = {.v = v,
                     .paired = memcpy(paired, v->words.items, v->words.count * sizeof *paired),
                     .destinations = sn_scratch(p->env, uint32_t, p->blocks.count),
                     .starts = sn_scratch(p->env, uint32_t, p->blocks.count)};
  find_destinations(&l);
  v->words.count = 0;
  for (uint32_t block = 0, segment = 0; block < p->blocks.count; block++)
    lay_out_block(&l, block, &segment);
  for (uint32_t at = 0; p->blocks.count > 1 && at < v->words.count; at++) {
    struct sn_v3d_word *word = &v->words.items[at];
    if (word->branch_if)
      word->distance = (int32_t)(l.starts[word->distance] - (at + 1 + SN_V3D_BRANCH_SLOTS));
  }
  return true;
}
