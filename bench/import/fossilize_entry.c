// An entry, as Fossilize's fossilize.cpp writes it, is JSON, a NUL and then binary data:
//
//   {"version": 6, "shaderModules": {"HASH": {"varintOffset": 0, "varintSize": 9, "codeSize": 20}}}
//
// The binary data holds each word in groups of seven bits, lowest first; a byte's top bit says that
// another follows. In place of that, "code" may hold the module in Base64.
#include "bench/import/fossilize_entry.h"

#include <inttypes.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <string.h>

#include "bench/corpus/input.h"
#include "bench/import/scan.h"
#include "bench/support/json.h"
#include "bench/support/text.h"

enum {
  OLDEST_VERSION = 5,
  NEWEST_VERSION = 6,
  MOST_JSON_VALUES = 65536, // Fossilize writes 8; parsed, a value takes up to 100 times its text
};

struct binary {
  const unsigned char *data;
  size_t size;
  size_t unclaimed; // so that modules cannot multiply the work by sharing bytes
};

bool fossilize_check_version(int64_t version, struct error *error) {
  return (version >= OLDEST_VERSION && version <= NEWEST_VERSION) ||
         FAIL_WITH(error,
                   "it is in version %" PRId64 " of Fossilize's format; only %d and %d can be read",
                   version, OLDEST_VERSION, NEWEST_VERSION);
}

static bool decode_varints(const unsigned char *next, size_t size, uint32_t *words, size_t count) {
  const unsigned char *end = next + size;
  for (size_t i = 0; i < count; i++) {
    words[i] = 0;
    for (unsigned shift = 0, more = 1; more; shift += 7) {
      if (next == end || shift >= 32)
        return false;
      words[i] |= (uint32_t)(*next & 0x7f) << shift;
      more = *next++ & 0x80;
    }
  }
  return next == end;
}

// These two leave in `*code` what the caller frees, even after a failure.

static bool from_varints(const json_t *record, struct binary *binary, size_t size, void **code,
                         struct error *error) {
  uint64_t offset = (uint64_t)get_integer(record, "varintOffset");
  uint64_t length = (uint64_t)get_integer(record, "varintSize");
  if (offset > binary->size || length > binary->size - offset || length > binary->unclaimed ||
      size / 4 > length)
    return FAIL_WITH(error, "its sizes do not fit its data");
  binary->unclaimed -= length;
  *code = allocate(size, 1);
  return decode_varints(binary->data + offset, length, *code, size / 4) ||
         FAIL_WITH(error, "its varint data is damaged");
}

static bool from_base64(const char *text, size_t size, void **code, struct error *error) {
  size_t length = strlen(text);
  size_t decoded = 0;
  struct base64_decode_ctx context;
  base64_decode_init(&context);
  *code = allocate(BASE64_DECODE_LENGTH(length), 1);
  return (base64_decode_update(&context, &decoded, *code, length, text) && decoded == size) ||
         FAIL_WITH(error, "its code is missing, or is not Base64 of the size stated");
}

static bool decode_module(const json_t *record, struct binary *binary, void **code,
                          struct found_module *module, struct error *error) {
  int64_t stated = get_integer(record, "codeSize");
  if (stated > (int64_t)LARGEST_INPUT)
    return FAIL_WITH(error, "it is larger than the limit of %s", bytes_label(LARGEST_INPUT).text);
  if (stated <= 0 || stated % 4 != 0)
    return FAIL_WITH(error, "its codeSize is not a positive multiple of 4");
  size_t size = (size_t)stated;
  if (!(json_object_get(record, "varintSize")
            ? from_varints(record, binary, size, code, error)
            : from_base64(get_text(record, "code"), size, code, error)))
    return false;
  struct window window = window_on_memory(*code, size);
  return scan_one_module(&window, module, error);
}

static json_t *parse_description(const char *text, size_t size, struct error *error) {
  size_t values = 0;
  for (size_t i = 0; i < size && values <= MOST_JSON_VALUES; i++)
    values += text[i] == ',' || text[i] == '[' || text[i] == '{';
  json_t *description = values <= MOST_JSON_VALUES ? json_loadb(text, size, 0, NULL) : NULL;
  if (!json_object_size(json_object_get(description, "shaderModules")))
    error_format(error, "its JSON is damaged, or describes no module");
  else if (fossilize_check_version(get_integer(description, "version"), error))
    return description;
  json_decref(description);
  return NULL;
}

enum entry_result fossilize_entry_read(const unsigned char *contents, size_t size,
                                       const struct finder *finder, const struct place *place,
                                       struct error *error) {
  size_t text_size = strnlen((const char *)contents, size);
  size_t binary_size = text_size < size ? size - text_size - 1 : 0;
  struct binary binary = {contents + size - binary_size, binary_size, binary_size};
  json_t *description = parse_description((const char *)contents, text_size, error);
  enum entry_result result = description ? ENTRY_READ : ENTRY_DAMAGED;
  json_t *records = json_object_get(description, "shaderModules");
  for (void *at = json_object_iter(records); at && result == ENTRY_READ;
       at = json_object_iter_next(records, at)) {
    void *code = NULL;
    struct found_module module;
    if (!decode_module(json_object_iter_value(at), &binary, &code, &module, error))
      result = ENTRY_DAMAGED;
    else if (!finder->found(finder->user, &module, place))
      result = ENTRY_STOPPED;
    free(code);
  }
  json_decref(description);
  return result;
}
