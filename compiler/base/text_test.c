#include "compiler/base/text.h"

#include "compiler/base/env.h"
#include "tools/testing/test.h"

static struct sn_env env;

TEST(joins_pieces_after_what_the_arena_already_holds) {
  CHECK(sn_env_init(&env));
  sn_arena_extend(&env.output, 5);
  struct sn_text text = sn_text_begin(&env.output);
  sn_text_puts(&text, "one ");
  sn_text_append(&text, "twofold", 3);
  sn_text_puts(&text, "");
  sn_text_printf(&text, " %d", 3);
  size_t size;
  CHECK_STR(sn_text_end(&text, &size), "one two 3");
  CHECK_EQ(size, 9);
  sn_env_finish(&env);
}

TEST(formats_text_of_any_length) {
  CHECK(sn_env_init(&env));
  for (int width = 1; width < 300; width++) {
    struct sn_text text = sn_text_begin(&env.output);
    sn_text_printf(&text, "%*d", width, 7);
    CHECK_EQ(sn_text_size(&text), width);
    sn_text_puts(&text, "!");
    CHECK_STR(sn_text_end(&text, NULL), test_format("%*d!", width, 7));
  }
  sn_env_finish(&env);
}
