// Names and decorations come before their targets, so each id keeps a list of them until it is
// defined. Those of ids that are never read, or are folded away, cost no node.
#include "compiler/spirv/reader_internal.h"

static uint32_t flag_for(uint32_t decoration) {
  switch (decoration) {
  case SN_DecorationRelaxedPrecision:
    return SN_RELAXED;
  case SN_DecorationNoContraction:
    return SN_EXACT;
  case SN_DecorationNonUniform:
    return SN_NON_UNIFORM;
  case SN_DecorationNoSignedWrap:
    return SN_NO_SIGNED_WRAP;
  case SN_DecorationNoUnsignedWrap:
    return SN_NO_UNSIGNED_WRAP;
  default:
    return 0;
  }
}

#define BIT(decoration) (UINT64_C(1) << SN_Decoration##decoration)

// The commonest decorations are settled without a search of the enumerants.
static bool is_plainly_whole(const uint32_t *words, uint32_t count) {
  const uint64_t bare = BIT(RelaxedPrecision) | BIT(Block) | BIT(BufferBlock) | BIT(RowMajor) |
                        BIT(ColMajor) | BIT(Flat) | BIT(Restrict) | BIT(NonWritable) |
                        BIT(NonReadable);
  const uint64_t numbered = BIT(SpecId) | BIT(ArrayStride) | BIT(MatrixStride) | BIT(BuiltIn) |
                            BIT(Location) | BIT(Binding) | BIT(DescriptorSet) | BIT(Offset);
  return words[0] < 64 && count <= 2 && (count == 1 ? bare : numbered) >> words[0] & 1;
}

// `words` are a decoration and its parameters. One that the tables lack may have any.
static void check_parameters(struct sn_reader *r, const uint32_t *words, uint32_t count,
                             bool are_ids) {
  struct sn_operand_walk walk = sn_begin_operands("D");
  for (uint32_t i = 0; i < count && !walk.unknown; i++) {
    char letter = sn_next_operand(&walk);
    if (!letter || (i && are_ids != (letter == 'i')))
      sn_malformed(r, "the parameters do not fit the decoration");
    sn_saw_literal(&walk, letter, words[i]);
  }
  if (!sn_operands_may_end(&walk))
    sn_malformed(r, "operands are missing");
}

static void wait_for(struct sn_reader *r, struct sn_id *target, uint32_t offset, uint32_t member) {
  uint32_t index = r->notes.count;
  struct sn_waiting_note note = {.offset = offset, .next = index, .member = member};
  if (target->notes) {
    note.next = r->notes.items[target->notes - 1].next;
    r->notes.items[target->notes - 1].next = index;
  }
  sn_push(r->env, &r->notes, note);
  target->notes = index + 1;
}

#define sn_for_waiting(r, i, entry)                                                                \
  for (uint32_t i##_last = (entry)->notes - 1,                                                     \
                i = (entry)->notes ? (r)->notes.items[i##_last].next : UINT32_MAX;                 \
       (i) != UINT32_MAX; (i) = (i) == i##_last ? UINT32_MAX : (r)->notes.items[i].next)

void sn_read_note(struct sn_reader *r, const uint32_t *instr) {
  uint32_t opcode = sn_opcode_number(instr);
  uint32_t count = sn_word_count(instr);
  bool of_member = opcode == SN_SPV_MEMBER_NAME || opcode == SN_SPV_MEMBER_DECORATE ||
                   opcode == SN_SPV_MEMBER_DECORATE_STRING ||
                   opcode == SN_SPV_MEMBER_DECORATE_ID_EXT;
  uint32_t first = of_member ? 3 : 2;
  sn_need_words(r, instr, first + 1);
  struct sn_id *target = sn_id_entry(r, instr[1]);
  if (opcode == SN_SPV_NAME || opcode == SN_SPV_MEMBER_NAME) {
    if (sn_string_words(instr + first, count - first) > count - first)
      sn_malformed(r, "a name does not end");
    target->flags |= SN_NAMED;
  } else if (opcode == SN_SPV_DECORATE && flag_for(instr[2])) {
    target->flags |= flag_for(instr[2]);
    return;
  } else {
    bool has_ids = opcode == SN_SPV_DECORATE_ID || opcode == SN_SPV_MEMBER_DECORATE_ID_EXT;
    if (has_ids || !is_plainly_whole(instr + first, count - first))
      check_parameters(r, instr + first, count - first, has_ids);
    target->flags |= SN_DECORATED;
  }
  wait_for(r, target, instr - r->words, 0);
}

// Groups multiply their decorations by their targets.
enum { MAX_WAITING_NOTES = 1 << 22 };

void sn_read_group_decoration(struct sn_reader *r, const uint32_t *instr) {
  sn_need_words(r, instr, 2);
  bool of_members = sn_opcode_number(instr) == SN_SPV_GROUP_MEMBER_DECORATE;
  const struct sn_id group = *sn_id_entry(r, instr[1]);
  for (uint32_t word = 2; word + of_members < sn_word_count(instr); word += 1 + of_members) {
    struct sn_id *target = sn_id_entry(r, instr[word]);
    uint32_t member = of_members ? instr[word + 1] + 1 : 0;
    if (instr[word] == instr[1])
      sn_malformed(r, "a decoration group is applied to itself");
    if (r->notes.count > MAX_WAITING_NOTES)
      sn_read_fail(r, SINTER_ERROR_LIMIT, "there are more than %d decorations", MAX_WAITING_NOTES);
    // A member has no flags, and may lose these hints.
    target->flags |= group.flags & (of_members ? SN_DECORATED : SN_DECORATED | SN_SEMANTIC_FLAGS);
    sn_for_waiting(r, i, &group) {
      uint32_t offset = r->notes.items[i].offset;
      uint32_t opcode = sn_opcode_number(r->words + offset);
      if (opcode == SN_SPV_NAME)
        continue;
      if (r->notes.items[i].member ||
          (opcode != SN_SPV_DECORATE && opcode != SN_SPV_DECORATE_STRING &&
           (opcode != SN_SPV_DECORATE_ID || of_members)))
        sn_malformed(r, "its group has a decoration that no group can give");
      wait_for(r, target, offset, member);
    }
  }
}

const uint32_t *sn_waiting_decoration(struct sn_reader *r, const struct sn_id *entry,
                                      uint32_t decoration) {
  sn_for_waiting(r, i, entry) {
    const uint32_t *instr = r->words + r->notes.items[i].offset;
    if (sn_opcode_number(instr) == SN_SPV_DECORATE && instr[2] == decoration)
      return instr + 3;
  }
  return NULL;
}

// Its ids may be defined after the target, so they are filled in at the end.
static void attach_id_note(struct sn_reader *r, sn_value v, struct sn_expr note) {
  uint32_t kept = note.op == SN_OP_DECORATE_ID ? 1 : 2;
  const uint32_t *ids = note.literals + kept;
  note.num_srcs = note.num_literals - kept;
  note.srcs = sn_scratch_zeroed(r->env, sn_ref, note.num_srcs);
  note.num_literals = kept;
  sn_value added = sn_add_note(r->m, v, &note);
  for (uint32_t slot = 0; slot < note.num_srcs; slot++)
    sn_push(r->env, &r->late, (struct sn_late_operand){added, slot, ids[slot]});
}

static void apply_to_member(struct sn_reader *r, struct sn_expr *note, uint32_t member) {
  uint32_t *words = sn_scratch(r->env, uint32_t, note->num_literals + 1);
  words[0] = member;
  memcpy(words + 1, note->literals, note->num_literals * sizeof *words);
  note->op =
      note->op == SN_OP_DECORATE_STRING ? SN_OP_MEMBER_DECORATE_STRING : SN_OP_MEMBER_DECORATE;
  note->literals = words;
  note->num_literals++;
}

void sn_attach_waiting_notes(struct sn_reader *r, const struct sn_id *entry, sn_value v) {
  sn_for_waiting(r, i, entry) {
    struct sn_waiting_note waiting = r->notes.items[i];
    const uint32_t *instr = r->words + waiting.offset;
    struct sn_expr note = {.op = sn_op_from_spirv(sn_opcode_number(instr)),
                           .num_literals = sn_word_count(instr) - 2,
                           .literals = instr + 2};
    if (SN_UNLIKELY(waiting.member))
      apply_to_member(r, &note, waiting.member - 1);
    bool names_member = sn_op_signature(note.op)[1] == 'l';
    if (names_member &&
        (sn_op(r->m, v) != SN_OP_TYPE_STRUCT || note.literals[0] >= sn_num_srcs(r->m, v))) {
      if (note.op == SN_OP_MEMBER_NAME) // left behind by a tool that removed the member
        continue;
      r->at = instr;
      sn_malformed(r, "its target has no member %u", note.literals[0]);
    }
    if (note.op == SN_OP_NAME || note.op == SN_OP_MEMBER_NAME) // without any padding
      note.num_literals = names_member + sn_string_words(note.literals + names_member,
                                                         note.num_literals - names_member);
    if (SN_UNLIKELY(note.op == SN_OP_DECORATE_ID || note.op == SN_OP_MEMBER_DECORATE_ID_EXT))
      attach_id_note(r, v, note);
    else
      sn_add_note(r->m, v, &note);
  }
}
