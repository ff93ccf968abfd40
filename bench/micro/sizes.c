// Caches are read from the kernel, not from sysconf: on AMD's processors glibc gives the sum of
// all the last-level caches in the package, of which a core reaches one.
#include "bench/micro/sizes.h"

#include <stdlib.h>
#include <string.h>

#include "bench/support/files.h"

enum {
  INSTRUCTION_BYTES = 64, // nominal, so that a change of layout does not change the program
  SHARES_OF_CACHE = 4,    // the widest variant takes under three times as much, and so fits too
  TIMES_LAST_CACHE = 2,
  MOST_BYTES = 256 << 20, // the widest variant must fit in an arena
  SHARES_OF_MEMORY = 16,
  MOST_CACHES = 16,
};

const char *const size_names[SIZES] = {"L1", "L2", "L3", "memory"};

// For a machine that does not describe its caches.
static const int64_t assumed_bytes[SIZE_MEMORY] = {32 << 10, 1 << 20, 32 << 20};

static struct bytes read_attribute(const char *folder, int index, const char *name) {
  char *path = format_string("%s/index%d/%s", folder, index, name);
  struct bytes text = {0};
  struct error ignored;
  if (!file_read(path, 1 << 16, &text, &ignored))
    bytes_append(&text, "", 0);
  free(path);
  return text;
}

json_t *caches_read(const char *folder) {
  json_t *caches = must(json_array());
  for (int index = 0; index < MOST_CACHES; index++) {
    struct bytes type = read_attribute(folder, index, "type");
    struct bytes level = read_attribute(folder, index, "level");
    struct bytes size = read_attribute(folder, index, "size"); // always in KiB
    long number = strtol(level.data, NULL, 10);
    int64_t bytes = strtoll(size.data, NULL, 10) * 1024;
    if (number > 0 && bytes > 0 && !strstr(type.data, "Instruction")) {
      char *name = format_string("L%ld", number);
      set_integer(named_row(caches, name), "bytes", bytes);
      free(name);
    }
    bytes_free(&type);
    bytes_free(&level);
    bytes_free(&size);
  }
  return caches;
}

static int64_t last_cache_bytes(const json_t *caches) {
  int64_t largest = 0;
  FOR_EACH (cache, caches)
    largest = get_integer(cache, "bytes") > largest ? get_integer(cache, "bytes") : largest;
  return largest ? largest : assumed_bytes[SIZE_L3];
}

static int64_t wanted_bytes(const json_t *caches, enum size size) {
  if (size == SIZE_MEMORY)
    return last_cache_bytes(caches) * TIMES_LAST_CACHE;
  if (!json_array_size(caches))
    return assumed_bytes[size] / SHARES_OF_CACHE;
  return get_integer(find_row(caches, size_names[size]), "bytes") / SHARES_OF_CACHE;
}

int64_t size_instructions(const json_t *caches, int64_t memory_bytes, enum size size) {
  int64_t bytes = wanted_bytes(caches, size);
  bytes = bytes < MOST_BYTES ? bytes : MOST_BYTES;
  bytes = bytes < memory_bytes / SHARES_OF_MEMORY ? bytes : memory_bytes / SHARES_OF_MEMORY;
  return bytes / INSTRUCTION_BYTES / 8 * 8; // even, and so is a quarter of it
}

bool sizes_outgrow_caches(const json_t *caches, int64_t memory_bytes) {
  return size_instructions(caches, memory_bytes, SIZE_MEMORY) * INSTRUCTION_BYTES >=
         wanted_bytes(caches, SIZE_MEMORY);
}
