// The container, as Fossilize's fossilize_db.cpp writes it. Numbers are little-endian.
//
//   archive   "\x81FOSSILIZEDB" 0 0 0 version, then entries up to the end
//   entry     24 hexadecimal digits of tag, 16 of hash; 32 bits each of stored size, compression,
//             CRC-32 of the stored bytes (0: none) and full size; the stored bytes
//
// Nothing protects a header. So a module's size is believed only if its entry decodes, and another
// entry's if a header follows it; otherwise the next header is searched for.
#include "bench/import/fossilize.h"

#include <ctype.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "bench/corpus/input.h"
#include "bench/import/fossilize_entry.h"
#include "bench/support/text.h"

#define MAGIC "\201FOSSILIZEDB"

enum {
  ARCHIVE_HEADER = 16,
  TAG_DIGITS = 24,
  HASH_DIGITS = 16,
  NAME_DIGITS = TAG_DIGITS + HASH_DIGITS,
  ENTRY_HEADER = NAME_DIGITS + 16,
  DEFLATE_BEST_RATIO = 1032,
  WASTE_FACTOR = 8, // how often the archive may be read over, which keeps the time linear
};

enum field { STORED_SIZE, COMPRESSION, CHECKSUM, FULL_SIZE };
enum compression { PLAIN = 1, ZLIB = 2 };

struct reader {
  struct window *window;
  const struct finder *finder;
  uint64_t other_entries;
  uint64_t wasted; // the bytes of entries that did not decode, which may overlap
  bool is_stopped;
};

static uint32_t field_of(const unsigned char *header, enum field field) {
  uint32_t value;
  memcpy(&value, header + NAME_DIGITS + field * sizeof value, sizeof value);
  return le32toh(value);
}

static bool has_name(const unsigned char *header) {
  for (size_t i = 0; i < NAME_DIGITS; i++)
    if (!isxdigit(header[i]))
      return false;
  return true;
}

static bool has_known_compression(const unsigned char *header) {
  return field_of(header, COMPRESSION) == PLAIN || field_of(header, COMPRESSION) == ZLIB;
}

// Fossilize reads only the last 16 digits of a tag.
static bool is_shader_module(const unsigned char *header) {
  return memcmp(header + TAG_DIGITS - 16, "0000000000000004", 16) == 0;
}

// Moves past the present header's first byte to the next header. False at the end of the archive.
static bool find_header(struct window *window) {
  for (window_advance(window, 1); window_fill(window, ENTRY_HEADER); window_advance(window, 1))
    if (has_known_compression(window->data) && has_name(window->data))
      return true;
  window_advance(window, window->size);
  return false;
}

// The entry's contents: in the window, or else in `*inflated`, which the caller frees.
static const unsigned char *unpack(const unsigned char *header, unsigned char **inflated,
                                   struct error *error) {
  const unsigned char *stored = header + ENTRY_HEADER;
  uint32_t stored_size = field_of(header, STORED_SIZE);
  uLongf size = field_of(header, FULL_SIZE);
  bool is_plain = field_of(header, COMPRESSION) == PLAIN;
  if (!has_known_compression(header)) {
    error_format(error, "its compression, %u, is unknown", field_of(header, COMPRESSION));
  } else if (field_of(header, CHECKSUM) &&
             field_of(header, CHECKSUM) != crc32(0, stored, stored_size)) {
    error_format(error, "its CRC-32 does not match");
  } else if (size > LARGEST_INPUT) {
    error_format(error, "it unpacks to more than the limit of %s", bytes_label(LARGEST_INPUT).text);
  } else if (is_plain ? size != stored_size : size / DEFLATE_BEST_RATIO > stored_size) {
    error_format(error, "its two sizes disagree");
  } else if (is_plain) {
    return stored;
  } else {
    *inflated = must(malloc(size + 1));
    if (uncompress(*inflated, &size, stored, stored_size) == Z_OK &&
        size == field_of(header, FULL_SIZE))
      return *inflated;
    error_format(error, "its compressed data is damaged, or not of the size stated");
  }
  return NULL;
}

static bool take_modules(struct reader *reader, const struct place *place, struct error *error) {
  unsigned char *inflated = NULL;
  const unsigned char *header = reader->window->data;
  const unsigned char *contents = unpack(header, &inflated, error);
  enum entry_result result = contents ? fossilize_entry_read(contents, field_of(header, FULL_SIZE),
                                                             reader->finder, place, error)
                                      : ENTRY_DAMAGED;
  free(inflated);
  reader->is_stopped = result == ENTRY_STOPPED;
  return result != ENTRY_DAMAGED;
}

static void skip(const struct reader *reader, enum loss loss, const char *reason,
                 const struct place *place) {
  reader->finder->skipped(reader->finder->user, loss, reason, place);
}

static const char cut_short[] = "the last entry is cut short, as when a game is killed";

// The window holds the whole of the entry, which takes `size` bytes if its header is right.
static void read_whole_entry(struct reader *reader, size_t size, const struct place *place) {
  struct window *window = reader->window;
  struct error error;
  bool is_good = false;
  if (!is_shader_module(window->data)) {
    is_good = !window_fill(window, size + ENTRY_HEADER) || has_name(window->data + size) ||
              FAIL_WITH(&error, "no entry starts where this one ends");
    reader->other_entries += is_good;
  } else if (reader->wasted > WASTE_FACTOR * (window->offset + size)) {
    error_format(&error, "it overlaps too many damaged entries");
  } else {
    is_good = take_modules(reader, place, &error);
    reader->wasted += is_good ? 0 : size;
  }
  if (is_good) {
    window_advance(window, size);
  } else {
    skip(reader, LOSS_DAMAGE, error.text, place);
    find_header(window);
  }
}

static void read_entry(struct reader *reader) {
  struct window *window = reader->window;
  struct place place = {.offset = window->offset};
  if (!window_fill(window, ENTRY_HEADER)) {
    skip(reader, LOSS_EXPECTED, cut_short, &place);
    window_advance(window, window->size);
    return;
  }
  if (!has_name(window->data)) {
    skip(reader, LOSS_DAMAGE, "the entry's header is damaged", &place);
    find_header(window);
    return;
  }
  memcpy(place.entry, window->data + TAG_DIGITS, HASH_DIGITS);
  size_t stored_size = field_of(window->data, STORED_SIZE);
  if (stored_size > LARGEST_INPUT) {
    struct error error;
    error_format(&error, "it is larger than the limit of %s", bytes_label(LARGEST_INPUT).text);
    skip(reader, LOSS_DAMAGE, error.text, &place);
    find_header(window);
  } else if (window_fill(window, ENTRY_HEADER + stored_size)) {
    read_whole_entry(reader, ENTRY_HEADER + stored_size, &place);
  } else if (find_header(window)) {
    skip(reader, LOSS_DAMAGE, "its size runs past the end of the archive", &place);
  } else {
    skip(reader, LOSS_EXPECTED, cut_short, &place);
  }
}

static bool read_archive_header(struct window *window, struct error *error) {
  if (!fossilize_is_at_archive(window) || !window_fill(window, ARCHIVE_HEADER))
    return FAIL_WITH(error, "the archive's header is cut short or damaged");
  uint32_t version;
  memcpy(&version, window->data + strlen(MAGIC), sizeof version);
  window_advance(window, ARCHIVE_HEADER);
  return fossilize_check_version(be32toh(version), error);
}

bool fossilize_is_at_archive(struct window *window) {
  return window_starts_with(window, MAGIC, strlen(MAGIC));
}

uint64_t fossilize_read(struct window *window, const struct finder *finder) {
  struct reader reader = {.window = window, .finder = finder};
  struct error error;
  if (!read_archive_header(window, &error)) {
    skip(&reader, LOSS_DAMAGE, error.text, &(struct place){0});
    return 0;
  }
  while (!reader.is_stopped && window_fill(window, 1))
    read_entry(&reader);
  return reader.other_entries;
}
