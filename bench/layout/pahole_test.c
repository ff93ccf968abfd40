// Layouts of the structs in bench/testing/fake_sinter.c, and the cases where pahole stays silent.
#include "bench/layout/pahole.h"

#include "tools/testing/test.h"

#define PROGRAM "bench/testing/fake-worker"

static const char *layout_of(const char *elf, const char *name) {
  struct struct_layout layout;
  struct error error;
  if (!pahole_layout(elf, name, &layout, &error))
    return test_format("%s", error.text);
  return test_format("size %d, %d members, %d holes of %d, padding %d, %d bits", (int)layout.size,
                     (int)layout.members, (int)layout.holes, (int)layout.hole_bytes,
                     (int)layout.padding, (int)layout.unused_bits);
}

TEST(reads_holes_padding_bitfields_and_typedefs) {
  CHECK_STR(layout_of(PROGRAM, "sn_instr"), "size 24, 3 members, 1 holes of 7, padding 4, 0 bits");
  CHECK_STR(layout_of(PROGRAM, "sn_block"), "size 8, 2 members, 0 holes of 0, padding 0, 29 bits");
  CHECK_STR(layout_of(PROGRAM, "sn_region"), "size 2, 1 members, 0 holes of 0, padding 0, 0 bits");
}

// It also embeds a struct with padding, which is not its own.
TEST(finds_a_struct_behind_a_typedef_of_the_same_name) {
  CHECK_CONTAINS(layout_of(PROGRAM, "sinter_context"), "padding 0,");
}

TEST(silence_is_an_error) {
  CHECK_CONTAINS(layout_of(PROGRAM, "sn_nothing"), "no struct sn_nothing");
  CHECK_CONTAINS(layout_of("missing", "sn_src"), "missing: No such file");
}
