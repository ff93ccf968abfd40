// Seeded damage to our own modules, through every target.
#include <string.h>

#include "compiler/testing/any_module.h"
#include "compiler/testing/mutate_spirv.h"
#include "tools/testing/test.h"

enum { LARGEST_BYTES = 8 << 10, ROOM_WORDS = 1 << 12, COPIES = 12 };

TEST(damaged_modules_are_compiled_or_refused) {
  static uint32_t words[ROOM_WORDS];
  sinter_context *context = sinter_context_create();
  uint64_t state = 1;
  uint32_t accepted = 0;
  uint32_t tried = 0;
  for (const char *const *path = test_glob("shaders/*.spv"); *path; path++) {
    size_t size;
    const char *module = test_read_file(*path, &size);
    for (uint32_t copy = 0; size <= LARGEST_BYTES && copy < COPIES; copy++, tried++) {
      memcpy(words, module, size);
      words[SN_OPTIONS_WORD] = tried * 37;
      size_t count = sn_mutate_spirv(words, size / sizeof *words, ROOM_WORDS, &state);
      const char *broken = sn_try_any_module(context, words, count * sizeof *words, &accepted);
      if (broken)
        FAIL("%s, copy %u: %s: %s", *path, copy, broken, sinter_error(context));
    }
  }
  sinter_context_destroy(context);
  CHECK(accepted > tried / 2 && accepted < 2 * tried);
}
