// Packs operations and signals into words, one word at a time, and gives each value its home as it
// is written: an accumulator if one is free and the value is short-lived, or else its register.
//
// Nothing loads a uniform in advance. When an operation needs one, an ldunif is added to an earlier
// word that has room, since the stream's order is read off the words at the end.
#ifndef SN_V3D_WORD_BUILDER_H
#define SN_V3D_WORD_BUILDER_H

#include "compiler/v3d/backend.h"

struct sn_v3d_builder {
  struct sn_v3d *v;
  struct sn_v3d_word *word; // the last of v->words
  uint32_t now;             // its index
  uint32_t num_addresses;   // of the register file that it reads
  uint32_t peripherals;
  uint32_t written; // the accumulators that it writes

  uint8_t homes[SN_V3D_REGISTERS];         // one more than the accumulator that stands in, or 0
  uint8_t reads_left[SN_V3D_ACCUMULATORS]; // 0 if it is free

  struct sn_operand r5;    // the uniform that it holds, if any
  uint32_t r5_loadable;    // the first word whose ldunif would spoil nothing
  uint32_t constants_owed; // varyings whose constant term is still to be read
  bool has_missed_stream;  // this word turned an operation down for want of its uniform
};

void sn_v3d_begin_segment(struct sn_v3d_builder *b);
void sn_v3d_begin_word(struct sn_v3d_builder *b);

// Adds an instruction to the word, if it fits. Its dependencies are the caller's concern, and so is
// that a varying's constant term is read before the next one's arrives.
bool sn_v3d_try_add(struct sn_v3d_builder *b, const struct sn_minstr *instr,
                    struct sn_v3d_lifetime lifetime);

#endif
