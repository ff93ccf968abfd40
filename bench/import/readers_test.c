// The scanner and the Fossilize reader, on sources that are built here byte by byte.
#include <byteswap.h>
#include <nettle/base64.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "bench/import/fossilize.h"
#include "bench/import/scan.h"
#include "tools/testing/test.h"

#define OP(opcode, length) ((length) << 16 | (opcode))
#define MAGIC 0x07230203

// clang-format off
static const uint32_t module[] = {
    MAGIC, 0x10300, 0, 20, 0,
    OP(17, 2), 1,                     // OpCapability
    OP(14, 3), 0, 1,                  // OpMemoryModel
    OP(15, 5), 4, 4, 0x6e69616d, 0,   // OpEntryPoint Fragment %4 "main"
    OP(43, 4), 9, 10, MAGIC,          // OpConstant
    OP(43, 4), 9, 11, 0xffffffff,
    OP(54, 5), 2, 4, 0, 3,            // OpFunction %4
    OP(248, 2), 5,
    OP(57, 4), 2, 6, 7,               // OpFunctionCall %7
    OP(253, 1), OP(56, 1),
    OP(8, 4), 1, 1, 1,                // OpLine
    OP(54, 5), 2, 7, 0, 3,            // OpFunction %7
    OP(248, 2), 8,
    OP(253, 1), OP(56, 1),
};
// clang-format on

enum { SIZE = sizeof module, ENTRY_HEADER = 56 };

// A source under construction, and what reading it gave.
static unsigned char source[1 << 20];
static size_t source_size;
static char told[4096];
static size_t found_count;
static size_t skip_count;

static size_t put(const void *data, size_t size) {
  CHECK(source_size + size <= sizeof source);
  memcpy(source + source_size, data, size);
  source_size += size;
  return source_size - size;
}

static size_t put_module(bool swapped) {
  for (size_t i = 0; i < COUNT_OF(module); i++)
    put(&(uint32_t){swapped ? bswap_32(module[i]) : module[i]}, 4);
  return source_size - SIZE;
}

#define TELL(...) snprintf(told + strlen(told), sizeof told - strlen(told), __VA_ARGS__)

static bool on_found(void *user, const struct found_module *found, const struct place *place) {
  (void)user;
  found_count++;
  TELL("%s %zu at %zu;", found->stage, found->size, (size_t)place->offset);
  CHECK(!*place->entry || (found->size == SIZE && memcmp(found->data, module, SIZE) == 0));
  return true;
}

static void on_skipped(void *user, enum loss loss, const char *reason, const struct place *place) {
  (void)user;
  skip_count++;
  TELL("%s at %zu: %s;", loss == LOSS_DAMAGE ? "damage" : "loss", (size_t)place->offset, reason);
}

typedef uint64_t reader(struct window *window, const struct finder *finder);

static const char *read_window(reader *read_all, struct window window) {
  *told = '\0';
  found_count = skip_count = 0;
  read_all(&window, &(struct finder){NULL, on_found, on_skipped});
  window_free(&window);
  return test_format("%s", told);
}

// Reads the source from memory and from a file, which must agree, and then empties it.
static const char *read_source(reader *read_all) {
  size_t size = source_size;
  source_size = 0;
  int file = memfd_create("source", 0);
  CHECK_EQ(pwrite(file, source, size, 0), size);
  const char *streamed = read_window(read_all, window_on_file(file));
  close(file);
  CHECK_STR(read_window(read_all, window_on_memory(source, size)), streamed);
  return streamed;
}

// ---- The scanner ----

TEST(modules_are_found_back_to_back_at_any_alignment_and_across_chunks) {
  static const char zeros[65536];
  const size_t bases[] = {0, 4080, 65500};
  for (size_t base = 0; base < COUNT_OF(bases); base++) {
    for (size_t at = bases[base]; at < bases[base] + 36; at++) {
      put(zeros, at);
      put_module(at & 4);
      put_module(at & 8);
      put(zeros, at % 7);
      CHECK_STR(read_source(scan_for_modules),
                test_format("frag %d at %zu;frag %d at %zu;", SIZE, at, SIZE, at + SIZE));
    }
  }
}

TEST(what_follows_the_last_function_belongs_to_the_module_only_if_it_may) {
  const struct {
    uint32_t words[5];
    size_t kept;
  } tails[] = {
      {{OP(12, 5), 2, 12, 1, 1}, 20}, // a non-semantic instruction
      {{OP(12, 5), 2, 99, 1, 1}, 0},  // past the id bound
      {{OP(54, 5), 0, 0, 0, 0}, 0},   {{OP(0, 1), OP(56, 1)}, 0}, {{OP(17, 2), 1}, 0}, {{MAGIC}, 0},
  };
  for (size_t i = 0; i < COUNT_OF(tails); i++) {
    put_module(false);
    put(tails[i].words, sizeof tails[i].words);
    CHECK_STR(read_source(scan_for_modules), test_format("frag %zu at 0;", SIZE + tails[i].kept));
  }
}

TEST(a_module_cut_anywhere_is_skipped_and_spares_its_neighbour) {
  for (size_t size = 4; size < SIZE; size++) {
    put(module, size);
    CHECK_CONTAINS(read_source(scan_for_modules), "damage at 0");
    CHECK_EQ(found_count, 0);
    put(module, size);
    put_module(true);
    CHECK_CONTAINS(read_source(scan_for_modules), test_format("frag %d at %zu;", SIZE, size));
    CHECK_EQ(found_count, 1);
  }
}

static size_t most_held;

static void note_held(void *window, enum loss loss, const char *reason, const struct place *place) {
  (void)loss;
  (void)reason;
  (void)place;
  size_t held = ((const struct window *)window)->size;
  most_held = held > most_held ? held : most_held;
  skip_count++;
}

// Each opening hides in an instruction of the one before, so unchecked walks would all reach the
// end.
TEST(nested_openings_are_not_each_walked_to_the_end) {
  const uint32_t link[] = {MAGIC, 0x10000, 0, 9, 0, OP(17, 2), 1, OP(5, 8)};
  while (source_size < sizeof source)
    put(link, sizeof link);
  int file = memfd_create("source", 0);
  CHECK_EQ(pwrite(file, source, source_size, 0), source_size);
  struct window window = window_on_file(file);
  source_size = skip_count = 0;
  scan_for_modules(&window, &(struct finder){&window, on_found, note_held});
  window_free(&window);
  close(file);
  CHECK_EQ(skip_count, sizeof source / sizeof link);
  CHECK(most_held < sizeof source / 8);
}

// ---- Fossilize ----

static void put_archive_header(char version) {
  put("\201FOSSILIZEDB\0\0", 15);
  put(&version, 1);
}

static size_t put_entry(int tag, const void *contents, size_t size, bool compressed) {
  unsigned char stored[1024];
  uLongf stored_size = compressed ? sizeof stored : size;
  if (compressed)
    CHECK_EQ(compress(stored, &stored_size, contents, size), Z_OK);
  else
    memcpy(stored, contents, size);
  size_t at = put(test_format("%024x%016x", tag, 0xabc), 40);
  put((uint32_t[]){stored_size, compressed ? 2 : 1, crc32(0, stored, stored_size), size}, 16);
  put(stored, stored_size);
  return at;
}

// `fields` come last, and so replace the true ones.
static size_t put_module_entry(bool compressed, const char *fields) {
  unsigned char varints[5 * COUNT_OF(module)];
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(module); i++) {
    uint32_t word = module[i];
    for (; word >= 0x80; word >>= 7)
      varints[count++] = word | 0x80;
    varints[count++] = word;
  }
  char contents[1024];
  size_t size =
      1 + (size_t)sprintf(contents,
                          "{\"version\":6,\"shaderModules\":{\"../x\":{\"varintOffset\":0,"
                          "\"varintSize\":%zu,\"codeSize\":%d%s}}}",
                          count, SIZE, fields);
  memcpy(contents + size, varints, count);
  return put_entry(4, contents, size + count, compressed);
}

TEST(versions_5_and_6_are_read_plain_compressed_and_in_base64) {
  char code[BASE64_ENCODE_RAW_LENGTH(SIZE) + 1] = "";
  base64_encode_raw(code, SIZE, (const uint8_t *)module);
  const char *text = test_format(
      "{\"version\":5,\"shaderModules\":{\"1\":{\"codeSize\":%d,\"code\":\"%s\"}}}", SIZE, code);
  for (char version = 4; version <= 7; version++) {
    put_archive_header(version);
    put_module_entry(false, "");
    put_entry(6, "a pipeline", 10, true);
    put_module_entry(true, "");
    put_entry(4, text, strlen(text), true);
    const char *result = read_source(fossilize_read);
    bool is_known = version == 5 || version == 6;
    CHECK_EQ(found_count, is_known ? 3 : 0);
    CHECK_EQ(skip_count, !is_known);
    CHECK_CONTAINS(result, is_known ? "frag" : test_format("version %d of Fossilize's", version));
  }
}

TEST(a_last_entry_cut_anywhere_is_an_expected_loss) {
  for (int compressed = 0; compressed < 2; compressed++) {
    for (size_t kept = 1;; kept++) {
      put_archive_header(6);
      put_module_entry(compressed, "");
      size_t last = put_module_entry(compressed, "");
      bool is_whole = last + kept == source_size;
      source_size = last + kept;
      const char *result = read_source(fossilize_read);
      CHECK_EQ(found_count, 1 + is_whole);
      if (is_whole)
        break;
      CHECK_CONTAINS(result, test_format("loss at %zu: the last entry is cut short", last));
    }
  }
}

TEST(damage_to_any_byte_of_an_entry_costs_no_other_entry) {
  for (int compressed = 0; compressed < 2; compressed++) {
    for (size_t byte = 0, size = 1; byte < size; byte++) {
      put_archive_header(6);
      put_module_entry(compressed, "");
      size_t middle = put_module_entry(compressed, "");
      size = put_module_entry(compressed, "") - middle;
      put_module_entry(compressed, "");
      source[middle + byte] ^= 0x80;
      CHECK_CONTAINS(read_source(fossilize_read), test_format("damage at %zu", middle));
      CHECK_EQ(found_count, 3);
    }
  }
}

// A size that is wrong can still end on a header, or near the end of the archive.
TEST(a_wrong_size_costs_no_other_entry) {
  for (uint32_t size = 0; size < 1200; size++) {
    put_archive_header(6);
    size_t first = put_module_entry(true, "");
    bool is_right = put_module_entry(true, "") == first + ENTRY_HEADER + size;
    put_module_entry(true, "");
    memcpy(source + first + 40, &size, sizeof size);
    read_source(fossilize_read);
    CHECK_EQ(found_count, 2 + is_right);
  }
}

TEST(sizes_that_lie_are_refused_with_the_cause) {
  const struct {
    const char *fields;
    uint32_t full_size; // 0: the true one
    const char *cause;
  } lies[] = {
      {"", 0xffffffff, "more than the limit of 256 MiB"},
      {"", 200 << 20, "sizes disagree"},
      {"", 10, "not of the size stated"},
      {",\"codeSize\":4000000000", 0, "larger than the limit"},
      {",\"codeSize\":100000000", 0, "do not fit"},
      {",\"codeSize\":-4", 0, "codeSize"},
      {",\"codeSize\":40", 0, "varint"},
      {",\"varintOffset\":-1", 0, "do not fit"},
      {",\"varintSize\":9999", 0, "do not fit"},
      {",", 0, "JSON"},
  };
  for (size_t i = 0; i < COUNT_OF(lies); i++) {
    put_archive_header(6);
    size_t at = put_module_entry(true, lies[i].fields);
    if (lies[i].full_size)
      memcpy(source + at + ENTRY_HEADER - 4, &lies[i].full_size, 4);
    put_module_entry(true, "");
    CHECK_CONTAINS(read_source(fossilize_read), lies[i].cause);
    CHECK_EQ(found_count, 1);
  }
}
