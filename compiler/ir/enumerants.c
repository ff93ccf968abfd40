#include "compiler/ir/enumerants.h"

#include <string.h>
#include <strings.h>

#include "compiler/base/macros.h"

// Sorted by kind, then by value.
static const struct sn_enumerant enumerants[] = {
#define X(kind, letter, name, value, parameters) {letter, parameters, value, #name},
#include "compiler/ir/enumerants.def"
#undef X
};

#define X(kind, letter, word, value, signature)                                                    \
  _Static_assert(sizeof(#word) <= sizeof enumerants[0].name &&                                     \
                     sizeof(signature) <= sizeof enumerants[0].parameters,                         \
                 "no room for the NUL of " #word);
#include "compiler/ir/enumerants.def"
#undef X

// The index of the first enumerant that is not before this one.
static size_t lower_bound(char kind, uint32_t value) {
  size_t low = 0;
  for (size_t high = SN_COUNT(enumerants); low < high;) {
    size_t middle = (low + high) / 2;
    const struct sn_enumerant *entry = &enumerants[middle];
    if (entry->kind < kind || (entry->kind == kind && entry->value < value))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const struct sn_enumerant *sn_enumerant_by_value(char kind, uint32_t value) {
  size_t i = lower_bound(kind, value);
  bool found = i < SN_COUNT(enumerants) && enumerants[i].kind == kind;
  return found && enumerants[i].value == value ? &enumerants[i] : NULL;
}

const char *sn_enumerant_name(char kind, uint32_t value) {
  const struct sn_enumerant *enumerant = sn_enumerant_by_value(kind, value);
  return enumerant ? enumerant->name : "(unknown)";
}

const struct sn_enumerant *sn_enumerant_by_name(char kind, const char *name, size_t length) {
  for (size_t i = lower_bound(kind, 0); i < SN_COUNT(enumerants) && enumerants[i].kind == kind;
       i++) {
    if (strlen(enumerants[i].name) == length && strncasecmp(enumerants[i].name, name, length) == 0)
      return &enumerants[i];
  }
  return NULL;
}
