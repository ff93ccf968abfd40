// SPIR-V's enumerations, as constants such as SN_StorageClassFunction and as names.
// A kind is known by its letter in a signature; enumerants.def lists the letters.
#ifndef SN_IR_ENUMERANTS_H
#define SN_IR_ENUMERANTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum sn_enumerant_value {
#define X(kind, letter, name, value, parameters) SN_##kind##name = (value),
#include "compiler/ir/enumerants.def"
#undef X
};

struct sn_enumerant {
  char kind;
  char parameters[11]; // a signature
  uint32_t value;
  char name[52];
};

// A mask's word is a set of enumerants, whose parameters follow it from the lowest bit up.
static inline bool sn_kind_is_mask(char kind) {
  return kind == 'I' || kind == 'L' || kind == 'M' || kind == 'T' || kind == 'X';
}

// Null if the kind has no such enumerant.
const struct sn_enumerant *sn_enumerant_by_value(char kind, uint32_t value);
const struct sn_enumerant *sn_enumerant_by_name(char kind, const char *name, size_t length);

// For messages: "(unknown)" if there is none.
const char *sn_enumerant_name(char kind, uint32_t value);

#endif
