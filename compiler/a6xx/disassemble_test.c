// What the disassembler prints besides the encoder's words: a binary's tables, and foreign words.
#include "compiler/a6xx/disassemble.h"

#include "compiler/base/env.h"
#include "tools/testing/test.h"

static const char *printed(const struct sn_a6xx_file *file, const uint64_t *words, size_t count) {
  struct sn_env env;
  CHECK(sn_env_init(&env));
  struct sn_text text = sn_text_begin(&env.output);
  if (file)
    sn_a6xx_disassemble_file(file, &text);
  else
    sn_a6xx_disassemble(words, count, &text);
  const char *copy = test_format("%s", sn_text_end(&text, NULL));
  sn_env_finish(&env);
  return copy;
}

struct fragment_program {
  struct sn_a6xx_program program;
  uint64_t code[1];
  char name[8];
  struct sn_a6xx_constants constants;
  struct sn_a6xx_system_value system_value;
  struct sn_a6xx_input input;
  struct sn_a6xx_output output;
  uint32_t data[2];
};

TEST(a_file_shows_each_program_with_its_tables) {
  struct fragment_program
      one =
          {
              .program =
                  {.bytes = sizeof one,
                   .stage = 4,
                   .flags = SN_A6XX_KILLS | SN_A6XX_EARLY_TESTS,
                   .wave_size = 128,
                   .full_registers = 2,
                   .half_registers = 1,
                   .constant_vec4s = 4,
                   .sections =
                       {
                           [SN_A6XX_CODE] = {offsetof(struct fragment_program, code), 1},
                           [SN_A6XX_NAME] = {offsetof(struct fragment_program, name), 6},
                           [SN_A6XX_CONSTANTS] = {offsetof(struct fragment_program, constants), 1},
                           [SN_A6XX_DATA] = {offsetof(struct fragment_program, data), 2},
                           [SN_A6XX_SYSTEM_VALUES] = {offsetof(struct fragment_program,
                                                               system_value),
                                                      1},
                           [SN_A6XX_INPUTS] = {offsetof(struct fragment_program, input), 1},
                           [SN_A6XX_OUTPUTS] = {offsetof(struct fragment_program, output), 1},
                       }},
              .code = {0x0300000000000000},
              .name = "a\nend",
              .constants = {.first_word = 5, .num_words = 2, .source = SN_A6XX_FROM_DATA},
              .system_value = {.kind = SN_A6XX_IJ_PIXEL, .reg = 2},
              .input = {.location = 1, .component = 2, .place = 6, .is_flat = 1},
              .output = {.location = 0, .component = 3, .reg = SN_A6XX_HALF_REGISTER | 7},
              .data = {1, 0x3f800000},
          };
  struct two_programs {
    struct sn_a6xx_file file;
    struct fragment_program programs[2];
  } binary = {{SN_A6XX_MAGIC, SN_A6XX_VERSION, 2, 0}, {one, one}};
  const char *each =
      "; fragment shader \"a?end\", waves of 128, kills, early tests\n"
      "; vec4s: 2 full, 1 half, 4 constant; bytes: 0 shared, 0 scratch; branch stack 0\n"
      "; c1.y: 2 words from byte 0 of the data\n"
      "; data at byte 0: 0x00000001 0x3f800000\n"
      "; ij pixel: r0.z\n"
      "; input location 1 component 2: varying 6, flat\n"
      "; output location 0 component 3: hr1.w\n"
      "end\n";
  CHECK_STR(printed(&binary.file, NULL, 0), test_format("%s\n%s", each, each));
}

TEST(a_word_of_no_known_operation_shows_its_bits) {
  const uint64_t word = UINT64_MAX;
  CHECK_STR(printed(NULL, &word, 1), "unknown 0xffffffffffffffff\n");
}

TEST(any_word_is_one_line) {
  enum { COUNT = 20000 };
  static uint64_t words[COUNT];
  uint64_t state = 1;
  for (size_t i = 0; i < COUNT; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    words[i] = state ^ state >> 32;
  }
  size_t lines = 0;
  for (const char *c = printed(NULL, words, COUNT); *c; c++)
    lines += *c == '\n';
  CHECK_EQ(lines, COUNT);
}
