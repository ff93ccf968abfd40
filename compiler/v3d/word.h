// One 64-bit QPU word, taken apart: an operation for each ALU and some signals, or a branch.
// docs/v3d/isa.md gives the bits and the restrictions.
#ifndef SN_V3D_WORD_H
#define SN_V3D_WORD_H

#include "compiler/v3d/instr.h"

// Where a source comes from: accumulators r0 to r5, or what one of the two read addresses names.
enum { SN_V3D_R5 = 5, SN_V3D_MUX_A, SN_V3D_MUX_B };

// A destination is a register of the file, or this plus an accumulator or a port.
enum { SN_V3D_MAGIC_DST = 64, SN_V3D_NO_DST = SN_V3D_MAGIC_DST + SN_V3D_NOWHERE };

// An operation that the hardware has on this ALU, so the adder's move is SN_V3D_OR. If it is
// SN_V3D_NOP, the other fields mean nothing.
struct sn_v3d_slot {
  uint8_t op;
  uint8_t dst;
  uint8_t muxes[2];
  uint8_t modifiers[2]; // one of SN_V3D_MODIFIERS, or 0
  uint8_t write_if;
  uint8_t flag_effect;
};

enum sn_v3d_signal {
  SN_V3D_SIGNAL_THRSW = 1 << 0,
  SN_V3D_SIGNAL_LDUNIF = 1 << 1, // to r5
  SN_V3D_SIGNAL_LDTMU = 1 << 2,
  SN_V3D_SIGNAL_LDVARY = 1 << 3,
  SN_V3D_SIGNAL_LDUNIFRF = 1 << 4,
  SN_V3D_SIGNAL_LDUNIFARF = 1 << 5,
  SN_V3D_SIGNAL_WRTMUC = 1 << 6,
  SN_V3D_SIGNAL_SMALL_IMMEDIATE = 1 << 7, // the second read address is its code
  // These write `signal_dst`, whose bits are otherwise those of the conditions and flag effects.
  SN_V3D_SIGNALS_WITH_DST =
      SN_V3D_SIGNAL_LDTMU | SN_V3D_SIGNAL_LDVARY | SN_V3D_SIGNAL_LDUNIFRF | SN_V3D_SIGNAL_LDUNIFARF,
};

enum sn_v3d_branch_if {
  SN_V3D_NO_BRANCH,
  SN_V3D_BRANCH_ALWAYS,
  SN_V3D_BRANCH_ANY_A,
  SN_V3D_BRANCH_ALL_NOT_A,
  SN_V3D_BRANCH_ANY_NOT_A,
  SN_V3D_BRANCH_ALL_A,
};

enum { SN_V3D_BRANCH_SLOTS = 3, SN_V3D_SWITCH_SLOTS = 2, SN_V3D_UNIFA_SLOTS = 3 };

// All zeros is a nop.
struct sn_v3d_word {
  struct sn_v3d_slot add;
  struct sn_v3d_slot mul;
  uint8_t addresses[2];
  uint8_t signals;
  uint8_t signal_dst;
  uint8_t branch_if; // A branch has only the fields from here on. It also moves the stream.
  uint8_t lanes;     // enum sn_v3d_lanes
  // Not encoded: what it takes from the stream. An immediate, a uniform, or undefined for nothing.
  uint8_t stream_kind;
  uint32_t stream_value;
  int32_t distance; // of a branch, in words from the one after its delay slots
};

enum { SN_V3D_NO_CODE = 0xff };

extern const uint8_t sn_v3d_signal_codes[256]; // by set of signals: one more than its code, or 0

// The five bits for a set of signals, if one word can carry them together.
static inline uint32_t sn_v3d_signal_code(uint32_t signals) {
  return (uint8_t)(sn_v3d_signal_codes[signals] - 1);
}

// The seven bits for the conditions and flag effects of both slots, if they go together.
uint32_t sn_v3d_condition_code(const struct sn_v3d_slot *add, const struct sn_v3d_slot *mul);

// False if the fields cannot be encoded, or the bits hold what the back end never emits. The
// sources of fadd, fmin and fmax may come back swapped, and the fmax of one source as its fmin.
bool sn_v3d_encode(const struct sn_v3d_word *word, uint64_t *bits);
bool sn_v3d_decode(uint64_t bits, struct sn_v3d_word *word);

// How many words of the stream its encoded fields ask for. The hardware allows one.
uint32_t sn_v3d_stream_reads(const struct sn_v3d_word *word);

#endif
