// Fuzzes serialised IR. An input is what follows the header, which is made to match it. What reads
// and validates must print, and must print the same after it is serialised and read again.
#include <stdlib.h>

#include "compiler/analysis/validate.h"
#include "compiler/ir/serial_format.h"
#include "compiler/ir/serialise.h"
#include "compiler/ir/text.h"
#include "tools/fuzzing/fuzz.h"

static struct sn_env env;
static struct sn_module module;

struct file {
  const void *bytes;
  size_t size;
};

static void read_and_validate(void *argument) {
  const struct file *file = argument;
  sn_deserialise(&module, file->bytes, file->size);
  sn_arena_drop_to(&env.scratch, 0);
  sn_validate(&module);
  sn_arena_drop_to(&env.scratch, 0);
}

static struct file print(void) {
  struct sn_text text = sn_text_begin(&env.output);
  sn_print_module(&module, &text);
  struct file printed;
  printed.bytes = sn_text_end(&text, &printed.size);
  return printed;
}

static void go_round(void *unused) {
  (void)unused;
  struct file before = print();
  size_t start = env.output.top;
  sn_serialise(&module, &env.output);
  read_and_validate(&(struct file){env.output.base + start, env.output.top - start});
  struct file after = print();
  if (before.size != after.size || memcmp(before.bytes, after.bytes, before.size) != 0)
    fuzz_fail("the module changes on the way\n%.*s\n%.*s", (int)before.size,
              (const char *)before.bytes, (int)after.size, (const char *)after.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *bytes = malloc(SN_SERIAL_HEADER_BYTES + size);
  if (!bytes || (!module.env && !(sn_env_init(&env) && sn_module_init(&module, &env))))
    fuzz_fail("out of memory");
  const uint32_t header[SN_SERIAL_HEADER_WORDS] = {
      SN_SERIAL_MAGIC, SN_SERIAL_VERSION, sn_serial_fingerprint(), sn_serial_checksum(data, size)};
  for (size_t i = 0; i < SN_SERIAL_HEADER_WORDS; i++)
    sn_store_word(bytes + 4 * i, header[i]);
  memcpy(bytes + SN_SERIAL_HEADER_BYTES, data, size);
  sn_arena_drop_to(&env.scratch, 0);
  sn_arena_drop_to(&env.output, 0);
  struct file file = {bytes, SN_SERIAL_HEADER_BYTES + size};
  if (sn_try(&env, read_and_validate, &file) == SINTER_OK &&
      sn_try(&env, go_round, NULL) != SINTER_OK)
    fuzz_fail("a valid module does not go round: %s", env.message);
  sn_heap_clear(&module.heap); // the leak checker cannot see the table that holds its nodes
  free(bytes);
  return 0;
}
