// What few instructions have, kept in side tables: names, decorations and source locations.
//
// A note is an instruction in no block, with SPIR-V's operands less the target. The notes of one
// value are chained in the order they were added.
#ifndef SN_IR_NOTES_H
#define SN_IR_NOTES_H

#include "compiler/ir/instr.h"

static inline sn_value sn_first_note(const struct sn_module *m, sn_value v) {
  if (!(sn_flags(m, v) & (SN_NAMED | SN_DECORATED)))
    return SN_NO_VALUE;
  return sn_table_words(m, m->notes)[sn_index(m, v)];
}

#define sn_for_notes(m, note, v)                                                                   \
  for (sn_value note = sn_first_note(m, v); note; (note) = sn_next(m, note))

// Only names may be added to an interned value.
sn_value sn_add_note(struct sn_module *m, sn_value v, const struct sn_expr *note);
// The same, for a note that exists and belongs to nothing yet.
void sn_attach_note(struct sn_module *m, sn_value v, sn_value note);
void sn_delete_notes(struct sn_module *m, sn_value v);

// Copies the notes that have any of these flags' meaning: SN_NAMED, SN_DECORATED.
void sn_copy_notes(struct sn_module *m, sn_value to, sn_value from, uint32_t kinds);

// The decoration's literal parameters, or null if it is absent. Linear in the value's notes.
const uint32_t *sn_decoration(const struct sn_module *m, sn_value v, uint32_t decoration);
const uint32_t *sn_member_decoration(const struct sn_module *m, sn_type structure, uint32_t member,
                                     uint32_t decoration);

// The string that starts at this literal, in scratch memory. SPIR-V packs a string's first byte
// into the low bits of a word, whatever the host's byte order.
const char *sn_string(const struct sn_module *m, sn_value v, uint32_t literal);

// The words that a string takes, its NUL included; more than `count` if it does not end.
static inline uint32_t sn_string_words(const uint32_t *words, uint32_t count) {
  uint32_t i = 0;
  while (i < count && words[i] >> 24)
    i++;
  return i + 1;
}

// A `location` instruction, or none.
static inline sn_value sn_location(const struct sn_module *m, sn_value v) {
  uint32_t index = sn_index(m, v);
  return index < m->locations.capacity ? sn_table_words(m, m->locations)[index] : SN_NO_VALUE;
}

void sn_set_location(struct sn_module *m, sn_value v, sn_value location);

#endif
