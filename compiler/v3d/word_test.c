// The encoder, the decoder and the disassembler. testdata/words.txt holds words of ours, each with
// the text that Mesa 22.3.6 printed for it, except that Mesa calls iid by its older name, vdwwt.
#include "compiler/v3d/word.h"

#include <stdlib.h>

#include "compiler/base/env.h"
#include "compiler/v3d/disassemble.h"
#include "tools/testing/test.h"

enum { R0 = SN_V3D_MAGIC_DST, B = SN_V3D_MUX_B };

static const char *text_of(uint64_t bits) {
  struct sn_env env;
  CHECK(sn_env_init(&env));
  struct sn_text text = sn_text_begin(&env.output);
  const char *result =
      sn_v3d_disassemble(bits, &text) ? test_format("%s", sn_text_end(&text, NULL)) : "invalid";
  sn_env_finish(&env);
  return result;
}

static const char *encoded_text(struct sn_v3d_word word) {
  uint64_t bits = 0;
  return sn_v3d_encode(&word, &bits) ? text_of(bits) : "refused";
}

struct coverage {
  uint8_t alus[SN_V3D_OP_END];
  uint8_t modifiers[SN_V3D_OP_END][2];
  bool signals[256];
  uint64_t ports;
  uint32_t conditions, effects, branches, lanes;
};

static void cover_slot(struct coverage *seen, const struct sn_v3d_slot *slot, uint32_t alu) {
  seen->alus[slot->op] |= alu;
  seen->modifiers[slot->op][0] |= slot->modifiers[0];
  seen->modifiers[slot->op][1] |= slot->modifiers[1];
  seen->ports |= slot->dst >= R0 ? 1ULL << (slot->dst - R0) : 0;
  seen->conditions |= 1U << slot->write_if;
  seen->effects |= 1U << slot->flag_effect;
}

static void check_operations_covered(const struct coverage *seen) {
  for (uint32_t op = SN_MOP_FIRST_TARGET; op < SN_V3D_IMUL; op++) {
    struct sn_v3d_op_info info = sn_v3d_ops[op];
    CHECK_EQ(seen->alus[op],
             op == SN_V3D_MOV ? SN_V3D_ON_MUL : info.traits & (SN_V3D_ON_ADD | SN_V3D_ON_MUL));
    uint32_t modifiers = (info.traits & SN_V3D_UNPACKS ? SN_V3D_LOW_HALF | SN_V3D_HIGH_HALF : 0) |
                         (info.traits & SN_V3D_TAKES_ABS ? SN_ABSOLUTE : 0);
    for (uint32_t i = 0; i < info.num_srcs; i++)
      CHECK_EQ(seen->modifiers[op][i], modifiers);
  }
}

TEST(the_confirmed_words_keep_their_text_and_cover_everything) {
  struct coverage seen = {0};
  for (char *line = strtok(test_read_file("compiler/v3d/testdata/words.txt", NULL), "\n"); line;
       line = strtok(NULL, "\n")) {
    uint64_t bits = strtoull(line, &line, 16);
    CHECK_STR(text_of(bits), line + 1);
    struct sn_v3d_word word;
    CHECK(sn_v3d_decode(bits, &word));
    cover_slot(&seen, &word.add, SN_V3D_ON_ADD);
    cover_slot(&seen, &word.mul, SN_V3D_ON_MUL);
    seen.signals[word.signals] = true;
    seen.branches |= 1U << word.branch_if;
    seen.lanes |= 1U << word.lanes;
  }
  check_operations_covered(&seen);
  for (uint32_t signals = 0; signals < SN_COUNT(seen.signals); signals++)
    CHECK_EQ(seen.signals[signals], sn_v3d_signal_code(signals) != SN_V3D_NO_CODE);
  for (uint32_t port = 0; port < 64; port++)
    CHECK_EQ(seen.ports >> port & 1,
             port <= SN_V3D_UNIFA || port == SN_V3D_SYNCB || sn_v3d_is_tmu_port(port));
  CHECK_EQ(seen.conditions, (2U << SN_V3D_IF_NOT_B) - 1);
  CHECK_EQ(seen.effects, (2U << SN_V3D_NOR_C) - 1);
  CHECK_EQ(seen.branches, (2U << SN_V3D_BRANCH_ALL_A) - 1);
  CHECK_EQ(seen.lanes, (2U << SN_V3D_LIVE_QUADS) - 1);
}

TEST(zeros_are_the_nop) {
  uint64_t bits = 0;
  CHECK(sn_v3d_encode(&(struct sn_v3d_word){0}, &bits));
  CHECK_EQ(bits, 0x3c003186bb800000);
}

static const char *ordered(uint32_t op, uint32_t a, uint32_t b, uint32_t b_modifier) {
  return encoded_text((struct sn_v3d_word){
      .add = {.op = op, .dst = R0, .muxes = {a, b}, .modifiers = {0, b_modifier}}});
}

TEST(sources_swap_where_their_order_names_the_operation) {
  CHECK_CONTAINS(ordered(SN_V3D_FADD, 2, 1, 0), "fadd r0, r1, r2 ");
  CHECK_CONTAINS(ordered(SN_V3D_FADD, 1, 2, SN_ABSOLUTE), "fadd r0, r2.abs, r1 ");
  CHECK_CONTAINS(ordered(SN_V3D_FADD, 1, 1, 0), "fadd r0, r1, r1 ");
  CHECK_CONTAINS(ordered(SN_V3D_FMIN, 2, 1, 0), "fmin r0, r1, r2 ");
  CHECK_CONTAINS(ordered(SN_V3D_FMIN, 2, 1, SN_V3D_LOW_HALF), "fmin r0, r2, r1.l ");
  CHECK_CONTAINS(ordered(SN_V3D_FMAX, 1, 2, 0), "fmax r0, r2, r1 ");
  CHECK_CONTAINS(ordered(SN_V3D_FMAX, 1, 1, SN_ABSOLUTE), "fmax r0, r1, r1.abs ");
  CHECK_CONTAINS(ordered(SN_V3D_FMAX, 1, 1, 0), "fmin r0, r1, r1 ");
  CHECK_CONTAINS(ordered(SN_V3D_FSUB, 2, 1, 0), "fsub r0, r2, r1 ");
  CHECK_CONTAINS(ordered(SN_V3D_FCMP, 2, 1, 0), "fcmp r0, r2, r1 ");
}

static const char *moved_immediate(uint32_t bits) {
  return encoded_text((struct sn_v3d_word){.mul = {.op = SN_V3D_MOV, .dst = R0, .muxes = {B}},
                                           .addresses = {0, sn_v3d_small_immediate(bits)},
                                           .signals = SN_V3D_SIGNAL_SMALL_IMMEDIATE});
}

TEST(a_small_immediate_reads_back_as_itself) {
  for (int i = -17; i <= 16; i++)
    CHECK_CONTAINS(moved_immediate(i), i < -16 || i > 15 ? "refused" : test_format("r0, %d", i));
  for (uint32_t exponent = 118; exponent <= 135; exponent++)
    CHECK_CONTAINS(moved_immediate(exponent << 23), exponent < 119 || exponent > 134
                                                        ? "refused"
                                                        : test_format("0x%08x", exponent << 23));
}

TEST(what_has_no_encoding_is_refused) {
  static const struct sn_v3d_word words[] = {
      {.add.op = SN_V3D_FMUL},
      {.add.op = SN_V3D_MOV},
      {.mul.op = SN_V3D_FADD},
      {.mul.op = SN_V3D_LOOKUP},
      {.add = {.op = SN_V3D_ADD, .modifiers = {SN_ABSOLUTE}}},
      {.add = {.op = SN_V3D_FADD, .modifiers = {SN_NEGATE}}},
      {.add = {.op = SN_V3D_FFLOOR, .modifiers = {SN_ABSOLUTE}}},
      {.add = {.op = SN_V3D_VFPACK, .modifiers = {0, SN_ABSOLUTE}}},
      {.mul = {.op = SN_V3D_FMOV, .modifiers = {SN_ABSOLUTE | SN_V3D_LOW_HALF}}},
      {.add = {.op = SN_V3D_ADD, .muxes = {B + 1}}},
      {.add = {.op = SN_V3D_RECIP, .dst = R0}},
      {.add = {.op = SN_V3D_LDVPM, .dst = R0}},
      {.add = {.op = SN_V3D_ADD, .dst = R0 + 10}},
      {.add = {.op = SN_V3D_ADD, .write_if = SN_V3D_IF_A, .flag_effect = SN_V3D_PUSH_Z}},
      {.add = {.op = SN_V3D_ADD, .flag_effect = SN_V3D_PUSH_Z},
       .mul = {.op = SN_V3D_ADD, .flag_effect = SN_V3D_PUSH_Z}},
      {.add = {.op = SN_V3D_ADD, .write_if = SN_V3D_IF_A},
       .mul = {.op = SN_V3D_ADD, .flag_effect = SN_V3D_AND_Z}},
      {.add = {.op = SN_V3D_ADD, .write_if = SN_V3D_IF_A}, .signals = SN_V3D_SIGNAL_LDTMU},
      {.signals = SN_V3D_SIGNAL_LDTMU | SN_V3D_SIGNAL_LDVARY},
      {.signals = SN_V3D_SIGNAL_SMALL_IMMEDIATE | SN_V3D_SIGNAL_THRSW},
      {.addresses = {64}},
      {.branch_if = SN_V3D_BRANCH_ALWAYS, .lanes = 3},
      {.branch_if = SN_V3D_BRANCH_ALWAYS, .distance = 1 << 28},
  };
  for (size_t i = 0; i < SN_COUNT(words); i++) {
    uint64_t bits = 0;
    if (sn_v3d_encode(&words[i], &bits))
      FAIL("word %zu became %s", i, text_of(bits));
  }
}

TEST(what_the_back_end_never_emits_is_not_decoded) {
  CHECK_CONTAINS(text_of(0x3c00318005811000), "fadd r0, r1, r2 ");
  CHECK_STR(text_of(0x3c0031800580a000), "invalid"); // faddnf: the same with the sources swapped
  CHECK_STR(text_of(0x3c00318015811000), "invalid"); // fadd to a half
  CHECK_STR(text_of(0x3e003186bb800000), "invalid"); // ldtlb
  CHECK_STR(text_of(0x3c007186bb800000), "invalid"); // a nop that pushes flags
  CHECK_STR(text_of(0x0200000000001000), "invalid"); // a branch that leaves the stream alone
  CHECK_STR(text_of(0), "invalid");
}
