// How the readers of sources hand over what they find, and what they must pass over.
#ifndef BENCH_IMPORT_FINDER_H
#define BENCH_IMPORT_FINDER_H

#include <stddef.h>
#include <stdint.h>

#include "bench/support/error.h"

struct place {
  uint64_t offset; // in the source: of the module, or of the archive's entry
  char entry[17];  // Fossilize's hash of the entry, in hexadecimal; empty outside an archive
};

struct found_module {
  const void *data; // at any alignment, in either byte order; it lasts for the call
  size_t size;
  const char *stage; // the first entry point's, as GLSL files are named; "lib" if there is none
};

enum loss {
  LOSS_EXPECTED, // a sound source may have it
  LOSS_DAMAGE,
};

struct finder {
  void *user;
  // False ends the search.
  bool (*found)(void *user, const struct found_module *module, const struct place *place);
  void (*skipped)(void *user, enum loss loss, const char *reason, const struct place *place);
};

#endif
