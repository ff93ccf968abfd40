// The serialised form, shared by its writer and its reader. Words are little-endian, and every
// other number is a varint: 7 bits a byte, low bits first.
//
//   file      = header, SPIR-V version, 4 lists (as walk.h orders them), a body for each function
//   header    = words: magic, format version, fingerprint of the operations, checksum of the rest
//   body      = count of blocks, (role, region, count of predecessors, predecessors, label?, list)*
//   list      = count, (instr, (count of notes, instr*)?)*
//   instr     = form, location?, (source, swizzle?)*, literal*
//
// The values in lists are numbered from 1 in this order. A reference is a number or the distance
// from the latest number, whichever is smaller; its lowest bit says which.
//
// Shaders repeat a few combinations of operation, type and operand counts, so both sides keep a
// cache of these forms. One byte names a slot, and says whether a new form for that slot follows.
#ifndef SN_IR_SERIAL_FORMAT_H
#define SN_IR_SERIAL_FORMAT_H

#include <stddef.h>
#include <stdint.h>

enum sn_serial_header {
  SN_SERIAL_MAGIC_WORD,
  SN_SERIAL_VERSION_WORD,
  SN_SERIAL_FINGERPRINT_WORD,
  SN_SERIAL_CHECKSUM_WORD,
  SN_SERIAL_HEADER_WORDS,
};

enum {
  SN_SERIAL_MAGIC = 'S' | 'N' << 8 | 'I' << 16 | 'R' << 24,
  SN_SERIAL_VERSION = 1,
  SN_SERIAL_HEADER_BYTES = 4 * SN_SERIAL_HEADER_WORDS,
  SN_SERIAL_FORMS = 128,
};

// What follows an instruction's form. Its flags lie above these bits.
enum sn_serial_trait {
  SN_SERIAL_MOVES = 1 << 0,    // a location that differs from the previous instruction's
  SN_SERIAL_SWIZZLED = 1 << 1, // each source has a further low bit that announces a swizzle
  SN_SERIAL_WORDS = 1 << 2,    // literals as words, which suits strings and floats
  SN_SERIAL_FLAGS_SHIFT = 3,
};

struct sn_serial_form {
  uint32_t op;
  uint32_t traits;
  uint32_t type; // its number; for a type, the shape
  uint32_t num_srcs;
  uint32_t num_literals;
};

static inline uint32_t sn_load_word(const uint8_t *bytes) {
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void sn_store_word(uint8_t *bytes, uint32_t word) {
  bytes[0] = word;
  bytes[1] = word >> 8;
  bytes[2] = word >> 16;
  bytes[3] = word >> 24;
}

uint32_t sn_serial_fingerprint(void);
uint32_t sn_serial_checksum(const uint8_t *bytes, size_t size);

#endif
