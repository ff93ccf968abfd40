// Walks a module's instructions by their word counts.
#include "bench/corpus/spirv.h"

#include <byteswap.h>
#include <stdbool.h>
#include <string.h>

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, OP_LINE = 8, OP_FUNCTION = 54, OP_NO_LINE = 317 };

static uint32_t word_at(const void *module, size_t index, bool swapped) {
  uint32_t word;
  memcpy(&word, (const char *)module + index * sizeof word, sizeof word);
  return swapped ? bswap_32(word) : word;
}

int64_t spirv_body_instructions(const void *module, size_t size) {
  size_t words = size / 4;
  if (words < HEADER_WORDS)
    return 0;
  bool swapped = word_at(module, 0, false) != MAGIC;
  if (word_at(module, 0, swapped) != MAGIC)
    return 0;
  int64_t count = 0;
  for (size_t index = HEADER_WORDS; index < words;) {
    uint32_t word = word_at(module, index, swapped);
    uint32_t opcode = word & 0xffff;
    uint32_t length = word >> 16;
    if (length == 0 || length > words - index)
      break;
    count += count ? opcode != OP_LINE && opcode != OP_NO_LINE : opcode == OP_FUNCTION;
    index += length;
  }
  return count;
}
