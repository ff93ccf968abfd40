// Decodes the contents of a Fossilize archive's entry for shader modules.
#ifndef BENCH_IMPORT_FOSSILIZE_ENTRY_H
#define BENCH_IMPORT_FOSSILIZE_ENTRY_H

#include "bench/import/finder.h"

enum entry_result {
  ENTRY_READ,
  ENTRY_STOPPED, // by the finder
  ENTRY_DAMAGED, // the error says how; the modules before the damage have been reported
};

enum entry_result fossilize_entry_read(const unsigned char *contents, size_t size,
                                       const struct finder *finder, const struct place *place,
                                       struct error *error);

// An archive and each of its entries carry the same version.
bool fossilize_check_version(int64_t version, struct error *error);

#endif
