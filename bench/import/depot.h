// An imported corpus: a folder of modules that are named by their content, and a manifest of where
// each came from. docs/formats.md describes the manifest.
#ifndef BENCH_IMPORT_DEPOT_H
#define BENCH_IMPORT_DEPOT_H

#include "bench/import/finder.h"
#include "bench/support/hash.h"
#include "bench/support/json.h"

struct depot {
  char *folder;
  char *source_name; // the folder, as an origin would spell it
  int lock;
  json_t *modules; // by hash: each one's record in the manifest
  json_t *origins; // a set, so that no origin is recorded twice
  json_t *files;   // by name in the folder: the hash of what it holds
  size_t added;    // modules, since it was opened
};

// Creates the folder if need be, waits for any other import into it, and hashes the modules that it
// has, whoever put them there.
bool depot_open(struct depot *depot, const char *folder, struct error *error);

// Writes the module, little-endian, unless the folder has it, and records the array of origins.
bool depot_add(struct depot *depot, const struct found_module *module, const json_t *origins,
               struct error *error);

// Adds a module of another depot, with its origins.
bool depot_copy(struct depot *depot, const struct depot *source, const json_t *record,
                struct error *error);

// Reads the module of a record into an empty buffer.
bool depot_load(const struct depot *depot, const json_t *record, struct bytes *module,
                struct error *error);

// A new array of the records, in the order of their hashes.
json_t *depot_records(const struct depot *depot);

// Waits until the modules are on disk, and then writes the manifest.
bool depot_save_manifest(const struct depot *depot, struct error *error);

// Needed even after a failure to open, and harmless on a zeroed depot.
void depot_close(struct depot *depot);

// Reverses the bytes of each whole word.
void swap_words(struct bytes *module);

#endif
