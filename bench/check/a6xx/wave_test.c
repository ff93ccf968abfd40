// Runs words that are put together here, field by field, on a wave of eight lanes.
#include <string.h>

#include "bench/check/a6xx/wave_numbers.h"
#include "bench/support/memory.h"
#include "tools/testing/test.h"

#define AT(value, bit) ((uint64_t)(value) << (bit))

// Flags.
#define SS AT(1, 44)
#define SY AT(1, 60)
#define JP AT(1, 59)
#define SAT AT(1, 42)
#define OTHER_WIDTH AT(1, 46)
#define REPEAT(count) AT(count, 40)
#define ADVANCE_FIRST AT(1, 43)
#define NOP3 (AT(1, 43) | AT(1, 51))
#define IF(condition) AT(condition, 48)

// Sources of category 2.
#define CONSTANT(index) (0x1000 | (index))
#define INTEGER(value) (0x2000 | ((value)&0x7ff))
#define FLOAT_TWO 0x2803
#define NEGATED(source) (0x4000 | (source))
#define INDEXED(offset) (0x800 | (offset))

#define NOPS(count) REPEAT((count)-1)
#define END AT(6, 55)
#define JUMP(distance) (AT(2, 55) | (uint32_t)(distance))
#define BRANCH(distance) (AT(1, 55) | (uint32_t)(distance))
#define BRANCH_IF_ANY(distance) (BRANCH(distance) | AT(4, 37))
#define BRANCH_IF_ALL(distance) (BRANCH(distance) | AT(5, 37))
#define KILL AT(5, 55)
#define GETONE(distance) (AT(1, 49) | AT(5, 55) | (distance))
#define SHPS(distance) (AT(1, 49) | AT(7, 55) | (distance))
#define SHPE (AT(1, 49) | AT(8, 55))
#define BAR (AT(7, 61) | AT(1, 49))

#define COV(from, to, dst, src) (AT(1, 61) | AT(from, 50) | AT(to, 46) | AT(dst, 32) | (src))
#define MOV(dst, src) COV(WAVE_U32, WAVE_U32, dst, src)
#define SET(dst, value) (MOV(dst, value) | AT(2, 53))
#define MOVA(src) COV(WAVE_U32, WAVE_S16, REGISTER_A0, src)
#define SWAP(a, b) (MOV(a, b) | AT(a, 8) | AT(b, 16) | AT(2, 57))
#define MOVMSK(dst) (MOV(dst, 0) | AT(3, 57))

enum { ADD_F = 0, MIN_F, MUL_F = 3, CMPS_F = 5, ADD_U = 16, ADD_S, SUB_U, CMPS_U = 20, CMPS_S };
enum { AND_B = 28, MUL_S24 = 49, MULL_U, CLZ_S = 52, CLZ_B, SHL_B, ASHR_B = 56, BARY_F };
enum { MADSH_M16 = 3, MAD_F32 = 7, SEL_B32 = 9 };
#define HALF_OP(op, dst, a, b) (AT(2, 61) | AT(op, 53) | AT(dst, 32) | AT(b, 16) | (a))
#define OP(op, dst, a, b) (HALF_OP(op, dst, a, b) | AT(1, 52))
#define OP3(op, dst, a, b, c) (AT(3, 61) | AT(op, 55) | AT(dst, 32) | AT(b, 47) | AT(c, 16) | (a))
#define RCP(dst, src) (AT(4, 61) | AT(1, 52) | AT(dst, 32) | (src))

#define TEXTURE(op, mask, dst, src)                                                                \
  (AT(5, 61) | AT(op, 54) | AT(WAVE_F32, 44) | AT(mask, 40) | AT(dst, 32) | AT(src, 1) | 1)

enum { LDG, LDL, LDP, STG, STL, STP };
#define MEMORY(op) (AT(6, 61) | AT(op, 54) | AT(WAVE_U32, 49))
#define LOAD(op, dst, address) (MEMORY(op) | AT(dst, 32) | AT(3, 23) | AT(address, 14) | 1)
#define STORE(op, address, src) (MEMORY(op) | AT(address, 41) | AT(1, 40) | AT(3, 23) | AT(src, 1))
#define STC(index, src) (MEMORY(28) | AT(index, 32) | AT(3, 23) | AT(src, 1))
#define BUFFER(op, value, offset)                                                                  \
  (MEMORY(0) | AT(1, 53) | AT(value, 32) | AT(offset, 24) | AT(6, 20) | AT(op, 14) | AT(1, 8))
#define LDIB(dst, offset) BUFFER(6, dst, offset)
#define STIB(offset, src) BUFFER(29, src, offset)
#define ATOMIC(kind, value, offset) (BUFFER(16 + (kind), value, offset) | AT(1, 52))
#define LDC(dst, offset) (BUFFER(30, dst, offset) | AT(1, 23))

// What a wave starts with: its lane's number, that as a float, four times it, and a zero.
enum { LANE, FLOAT_LANE, LANE_BYTES, ZERO, A, B, C, D, P0 = REGISTER_P0, SHARED = FIRST_SHARED };
enum { LANES = 8, BUFFER_WORDS = 6, DEVICE_ADDRESS = 0x1000 };

struct rig {
  struct wave_code *code;
  struct wave *wave;
  struct wave_draw draw;
  struct error error;
  uint32_t buffer[BUFFER_WORDS], shared[LANES];
};

static struct rig rig;

static bool serve_buffer(void *user, struct wave_descriptor descriptor, enum wave_buffer_use use,
                         struct wave_bytes *bytes, struct error *error) {
  (void)use;
  *bytes = (struct wave_bytes){user, sizeof rig.buffer};
  return descriptor.slot == 0 || FAIL_WITH(error, "slot %u is empty", descriptor.slot);
}

static uint8_t *serve_global(void *user, uint64_t address, uint32_t size, bool writes) {
  (void)writes;
  uint64_t offset = address - DEVICE_ADDRESS;
  return offset <= sizeof rig.buffer - size ? (uint8_t *)user + offset : NULL;
}

static bool serve_varying(void *user, uint32_t lane, uint32_t slot, const float *ij,
                          uint32_t *value, struct error *error) {
  (void)user, (void)lane, (void)error;
  *value = 100 * slot + (ij ? (uint32_t)ij[1] : 0);
  return true;
}

static bool serve_texture(void *user, struct wave *wave, struct wave_texture *texture,
                          struct error *error) {
  (void)user, (void)error;
  const uint32_t *source = wave_source(wave, texture->src1);
  FOR_EACH_LANE (lane, texture->lanes) {
    texture->result[0][lane] = source[lane];
    texture->result[2][lane] = 10 * texture->texture.slot + texture->sampler.slot;
  }
  return true;
}

static void launch(void) {
  wave_start(rig.wave, &(struct wave_launch){.draw = &rig.draw,
                                             .lanes = first_lanes(LANES),
                                             .shared = {(uint8_t *)rig.shared, sizeof rig.shared}});
  for (uint32_t lane = 0; lane < LANES; lane++) {
    CHECK(wave_set(rig.wave, LANE, lane, lane));
    CHECK(wave_set(rig.wave, FLOAT_LANE, lane, float_bits(lane, false, TO_NEAREST_EVEN)));
    CHECK(wave_set(rig.wave, LANE_BYTES, lane, 4 * lane));
    CHECK(wave_set(rig.wave, ZERO, lane, 0));
  }
}

static enum wave_status run(const uint64_t *words, uint32_t count) {
  wave_free(rig.wave);
  wave_code_free(rig.code);
  rig = (struct rig){.buffer = {10, 11, 12, 13, 14, 15},
                     .draw = {.hooks = {rig.buffer, serve_buffer, serve_global, serve_varying,
                                        serve_texture, NULL},
                              .constants = {0x3fc00000, 7, 8, 9},
                              .steps_left = 1000}};
  struct sn_a6xx_program program = {.stage = 4,
                                    .wave_size = 64,
                                    .full_registers = 3,
                                    .constant_vec4s = 2,
                                    .branch_stack = 1,
                                    .scratch_bytes = 4};
  rig.code = wave_decode(&program, words, count, &rig.error);
  if (!rig.code)
    return WAVE_FAILED;
  rig.wave = wave_create(rig.code);
  launch();
  return wave_run(rig.wave, &rig.error);
}

#define RUN(...) run((const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))
#define PASSES(...) (RUN(__VA_ARGS__) == WAVE_ENDED ? (void)0 : FAIL("%s", rig.error.text))
#define FAILS(cause, ...)                                                                          \
  (CHECK_EQ(RUN(__VA_ARGS__), WAVE_FAILED), CHECK_CONTAINS(rig.error.text, cause))
#define GET(reg, lane) wave_get(rig.wave, reg, lane)

// The result of one instruction that reads A and B and writes C.
static uint32_t result_of(uint64_t word, uint32_t a, uint32_t b) {
  PASSES(SET(A, a), SET(B, b), NOPS(6), word, END);
  return GET(C, 0);
}

// ---- Values ----

TEST(computes_with_integers) {
  CHECK_EQ(result_of(OP(ADD_U, C, A, INTEGER(-3)), 1, 0), 0xfffffffe);
  CHECK_EQ(result_of(OP(SUB_U, C, A, B) | SAT, 1, 2), 0);
  CHECK_EQ(result_of(OP(ADD_S, C, A, B) | SAT, 0x7fffffff, 2), 0x7fffffff);
  CHECK_EQ(result_of(OP(ADD_U, C, A, B) | AT(1, 47), 0xffffffff, 3), 0x80000001);
  CHECK_EQ(result_of(OP(CMPS_S, C, A, B) | IF(IF_LESS), 0xffffffff, 0), 1);
  CHECK_EQ(result_of(OP(CMPS_U, C, A, B) | IF(IF_LESS), 0xffffffff, 0), 0);
  CHECK_EQ(result_of(OP(AND_B, C, A, NEGATED(B)), 0xff, 0x0f), 0xf0);
  CHECK_EQ(result_of(OP(MUL_S24, C, A, B), 0x7fffffff, 5), 0xfffffffb);
  CHECK_EQ(result_of(OP3(MADSH_M16, C, A, B, ZERO), 0x70003, 0x50002), 15 << 16);
  CHECK_EQ(result_of(OP(SHL_B, C, A, B), 3, 33), 6);
  CHECK_EQ(result_of(OP(ASHR_B, C, A, B), 0x80000000, 4), 0xf8000000);
  CHECK_EQ(result_of(OP(CLZ_B, C, A, 0), 0, 0), 0xffffffff);
  CHECK_EQ(result_of(OP(CLZ_S, C, A, 0), 0xffff0000, 0), 16);
  PASSES(SET(A, 0x12345678), SET(B, 0x9abcdef1), NOPS(3), OP(MULL_U, C, A, B) | NOP3,
         OP3(MADSH_M16, C, A, B, C), NOPS(1), OP3(MADSH_M16, C, B, A, C), END);
  CHECK_EQ(GET(C, 0), 0x12345678U * 0x9abcdef1U);
}

TEST(computes_with_floats) {
  CHECK_EQ(result_of(OP(MUL_F, C, NEGATED(A), FLOAT_TWO), 0x3fc00000, 0), 0xc0400000);
  CHECK_EQ(result_of(OP(ADD_F, C, A, CONSTANT(0)) | SAT, 0, 0), 0x3f800000);
  CHECK_EQ(result_of(OP(ADD_F, C, A, B), 1, 1), 0); // denormals
  CHECK_EQ(result_of(OP(MIN_F, C, A, B), 0x7fc00000, 0x40000000), 0x40000000);
  CHECK_EQ(result_of(OP(CMPS_F, C, A, A) | IF(IF_UNEQUAL), 0x7fc00000, 0), 1);
  CHECK_EQ(result_of(OP3(MAD_F32, C, A, A, B), 0x3f800001, 0xbf800002), 0); // not fused
  CHECK_EQ(result_of(RCP(C, A), 0x40800000, 0), 0x3e800000);
}

TEST(converts_with_each_rounding) {
  CHECK_EQ(wave_convert(0x3f803000, WAVE_F32, WAVE_F16, TOWARD_ZERO), 0x3c01);
  CHECK_EQ(wave_convert(0x3f803000, WAVE_F32, WAVE_F16, TO_NEAREST_EVEN), 0x3c02);
  CHECK_EQ(wave_convert(0xbf800001, WAVE_F32, WAVE_F16, TOWARD_NEGATIVE), 0xbc01);
  CHECK_EQ(wave_convert(0xbf800001, WAVE_F32, WAVE_F16, TOWARD_POSITIVE), 0xbc00);
  CHECK_EQ(wave_convert(0x4f000000, WAVE_F32, WAVE_F16, TOWARD_ZERO), 0x7bff);
  CHECK_EQ(wave_convert(0x4f000000, WAVE_F32, WAVE_F16, TO_NEAREST_EVEN), 0x7c00);
  CHECK_EQ(wave_convert(0x8000, WAVE_S16, WAVE_U32, TOWARD_ZERO), 0xffff8000);
  CHECK_EQ(result_of(COV(WAVE_F32, WAVE_S32, C, A), 0xbfc00000, 0), 0xffffffff);
  CHECK_EQ(result_of(COV(WAVE_F32, WAVE_S32, C, A), 0x7f800000, 0), 0x7fffffff);
  CHECK_EQ(result_of(COV(WAVE_U32, WAVE_F32, C, A), 0xffffffff, 0), 0x4f7fffff);
  CHECK_EQ(result_of(COV(WAVE_U32, WAVE_F32, C, A) | AT(1, 55), 0xffffffff, 0), 0x4f800000);
}

TEST(half_registers_overlap_full_ones) {
  CHECK_EQ(result_of(HALF_OP(ADD_S, C, 2 * A, 2 * A + 1) | OTHER_WIDTH, 0xfffd0001, 0), 0xfffffffe);
  CHECK_EQ(result_of(HALF_OP(ADD_U, C, 2 * A, 2 * A + 1) | OTHER_WIDTH, 0xffff0002, 0), 1);
  PASSES(HALF_OP(MUL_F, 2 * A + 1, CONSTANT(0), FLOAT_TWO),
         HALF_OP(ADD_U, 2 * A, CONSTANT(1), INTEGER(1)), END);
  CHECK_EQ(GET(A, 0), 0x42000008);
}

TEST(repeats_swaps_and_indexes) {
  PASSES(OP(ADD_U, A, CONSTANT(1), LANE) | REPEAT(2) | ADVANCE_FIRST, NOPS(3), SWAP(A, C), END);
  CHECK_EQ(GET(A, 1), 10);
  CHECK_EQ(GET(B, 1), 9);
  CHECK_EQ(GET(C, 1), 8);
  PASSES(MOVA(LANE), NOPS(6), MOV(A, INDEXED(1) | 0x400), END);
  CHECK_EQ(GET(A, 2), 9);
  CHECK(wave_undefined(rig.wave, A) & lane_bit(7)); // past the constants
  PASSES(MOVA(LANE), NOPS(6), SET(A, 5) | AT(1, 49), END);
  CHECK_EQ(GET(C, 2), 5);
  CHECK(!has_lane(wave_undefined(rig.wave, C), 2) && has_lane(wave_undefined(rig.wave, C), 1));
}

// ---- Flow ----

#define IF_LANE_BELOW(count) OP(CMPS_U, P0, LANE, INTEGER(count)) | IF(IF_LESS), NOPS(6)

TEST(lanes_part_and_rejoin) {
  PASSES(IF_LANE_BELOW(3), BRANCH(3), SET(A, 1), JUMP(2), SET(A, 2) | JP, MOVMSK(SHARED) | JP, END);
  CHECK_EQ(GET(A, 2), 2);
  CHECK_EQ(GET(A, 3), 1);
  CHECK_EQ(GET(SHARED, 0), 0xff);
  PASSES(SET(A, 0), NOPS(3), OP(ADD_U, A, A, INTEGER(1)) | NOP3,
         OP(CMPS_U, P0, A, LANE) | IF(IF_LESS), NOPS(6), BRANCH(-3), END | JP);
  CHECK_EQ(GET(A, 0), 1);
  CHECK_EQ(GET(A, 7), 7);
}

TEST(a_missing_jp_fails) {
  FAILS("instruction 2 (0080000000000002): missing (jp)", IF_LANE_BELOW(3), BRANCH(2), NOPS(1),
        END);
  FAILS("missing (jp)", IF_LANE_BELOW(3), BRANCH(2), JUMP(2), NOPS(1) | JP, END);
  FAILS("ends while lanes wait", IF_LANE_BELOW(3), BRANCH(2), END, END | JP);
  PASSES(IF_LANE_BELOW(LANES), BRANCH(2), NOPS(1), END);
}

TEST(votes_and_elects) {
  PASSES(SET(A, 0), IF_LANE_BELOW(3), BRANCH_IF_ANY(2), SET(A, 1), BRANCH_IF_ALL(2), SET(B, 2),
         BRANCH(3), GETONE(2), MOV(SHARED, LANE), MOV(C, SHARED) | JP | SS, END);
  CHECK_EQ(GET(A, 7), 0);
  CHECK_EQ(GET(B, 0), 2);
  CHECK_EQ(GET(C, 0), 3);
}

TEST(killed_lanes_help_and_write_nothing) {
  PASSES(IF_LANE_BELOW(3), KILL, STIB(LANE, LANE), OP(MUL_F, A, FLOAT_LANE, FLOAT_LANE), NOPS(6),
         TEXTURE(15, 1, B, A), TEXTURE(25, 1, C, A), TEXTURE(25, 1, C, A) | AT(1, 53), END);
  CHECK(wave_killed(rig.wave) == 7);
  CHECK_EQ(rig.buffer[2], 12);
  CHECK_EQ(rig.buffer[3], 3);
  CHECK(float_value(GET(B, 3), false) == 4 - 0 && float_value(GET(C, 3), false) == 9 - 1);
  FAILS("takes two words", TEXTURE(25, 1, C, A), END);
}

TEST(the_preamble_runs_once) {
  PASSES(SHPS(4), GETONE(3), STC(4, LANE_BYTES), SHPE | SS | SY, MOV(A, 4) | AT(1, 53) | JP, END);
  rig.draw.constants[4] = 42;
  launch();
  CHECK_EQ(wave_run(rig.wave, &rig.error), WAVE_ENDED);
  CHECK_EQ(GET(A, 5), 42);
  FAILS("missing (ss)", SHPS(4), GETONE(3), STC(4, LANE), SHPE, END | JP);
  FAILS("only a preamble", STC(4, LANE), END);
}

TEST(stops_at_a_barrier_and_at_the_step_limit) {
  CHECK_EQ(RUN(STORE(STL, LANE_BYTES, LANE), BAR, NOPS(1) | SS, LOAD(LDL, A, ZERO) | SY, END),
           WAVE_AT_BARRIER);
  CHECK_EQ(rig.shared[5], 5);
  rig.shared[0] = 77;
  CHECK_EQ(wave_run(rig.wave, &rig.error), WAVE_ENDED);
  CHECK_EQ(GET(A, 5), 77);
  FAILS("missing (sy) between a barrier", BAR | AT(1, 55), NOPS(1) | SS, LOAD(LDL, A, ZERO), END);
  CHECK_EQ(RUN(JUMP(0)), WAVE_OUT_OF_STEPS);
}

// ---- Memory and textures ----

TEST(reads_and_writes_buffers) {
  PASSES(LDIB(A, LANE), LDC(B, 1) | AT(1, 9) | AT(1, 12), END);
  CHECK_EQ(GET(A, 5), 15);
  CHECK_EQ(GET(A, 6), 0);
  CHECK_EQ(GET(B, 0), 15);
  CHECK_EQ(GET(C, 0), 0);
  PASSES(SET(B, 99), SET(C, 12), NOPS(6), ATOMIC(WAVE_ATOMIC_CMPXCHG, A, LANE), END);
  CHECK_EQ(GET(A, 2), 12);
  CHECK_EQ(rig.buffer[1], 11);
  CHECK_EQ(rig.buffer[2], 99);
  FAILS("slot 1 is empty", LDIB(A, LANE) | AT(1, 41), END);
  FAILS("uniform descriptor differs", LDIB(A, LANE) | AT(1, 6), END);
}

TEST(reads_and_writes_by_address) {
  PASSES(STORE(STP, ZERO, LANE), LOAD(LDP, A, ZERO), END);
  CHECK_EQ(GET(A, 6), 6);
  PASSES(SET(A, DEVICE_ADDRESS), SET(B, 0), NOPS(6), LOAD(LDG, C, A) | AT(8, 1), END);
  CHECK_EQ(GET(C, 0), 12);
  FAILS("no buffer holds address 0x1018, in lane 6", SET(A, DEVICE_ADDRESS), SET(B, 0), NOPS(6),
        LOAD(LDG, C, A) | AT(1, 22) | AT(LANE, 1), END);
  FAILS("scratch offset 4 is beyond", LOAD(LDP, A, LANE_BYTES), END);
  FAILS("shared offset 1 is not aligned", LOAD(LDL, A, LANE), END);
}

TEST(each_lane_samples_its_own_descriptors) {
  uint64_t nonuniform = AT(1, 51) | AT(2, 29) | AT(LANE_BYTES, 21);
  PASSES(TEXTURE(WAVE_SAM, 5, A, LANE) | nonuniform, END);
  CHECK_EQ(GET(A, 3), 3);
  CHECK_EQ(GET(C, 3), 120);
  CHECK(has_lane(wave_undefined(rig.wave, B), 3));
}

TEST(interpolates_until_varyings_are_released) {
  uint64_t interpolate = OP(BARY_F, A, INTEGER(2), LANE);
  PASSES(interpolate | REPEAT(1) | ADVANCE_FIRST, END);
  CHECK_EQ(GET(B, 4), 304);
  FAILS("after (ei)", interpolate | AT(1, 47), interpolate, END);
}

// ---- Hazards ----

TEST(a_missing_delay_fails) {
  FAILS("missing delay: r1.x needs 3 slots after instruction 0, and has 2", SET(A, 1), NOPS(2),
        MOV(B, A), END);
  PASSES(SET(A, 1), NOPS(3), MOV(B, A), END);
  FAILS("needs 6 slots", SET(A, 1), NOPS(5), RCP(B, A), END);
  FAILS("needs 1 slots", SET(A, 1), OP3(MAD_F32, B, ZERO, ZERO, A), END);
  FAILS("hr2.x needs 6 slots", SET(A, 1), NOPS(5), COV(WAVE_U16, WAVE_U32, B, 2 * A), END);
  FAILS("a0.x needs 6 slots", MOVA(ZERO), NOPS(5), MOV(A, INDEXED(0)), END);
  FAILS("p0.x needs 6 slots", OP(CMPS_U, P0, LANE, ZERO), NOPS(5), KILL, END);
  FAILS("and has 2", SET(A, 1), NOPS(2), RCP(C, ZERO), MOV(B, A), END);
  PASSES(SET(A, 1) | REPEAT(3), MOV(8, A) | REPEAT(3) | ADVANCE_FIRST, END);
}

TEST(a_missing_flag_fails) {
  FAILS("missing (ss): instruction 0 may still be writing r1.x", RCP(A, ZERO), MOV(B, A) | SY, END);
  PASSES(RCP(A, ZERO), MOV(B, A) | SS, END);
  FAILS("missing (sy)", LDIB(A, LANE), MOV(B, A) | SS, END);
  FAILS("missing (sy)", TEXTURE(WAVE_SAM, 1, A, LANE), SET(A, 0), END);
  FAILS("missing (ss)", LOAD(LDL, A, ZERO), MOV(B, A) | SY, END);
  FAILS("missing (ss)", SET(SHARED, 1), NOPS(6), MOV(B, SHARED), END);
  PASSES(LDIB(A, LANE), END);
  CHECK(!wave_check_output(rig.wave, A, &rig.error));
  CHECK_CONTAINS(rig.error.text, "missing (sy)");
  launch();
  wave_set_prefetched(rig.wave, LANE);
  CHECK_EQ(wave_run(rig.wave, &rig.error), WAVE_FAILED);
  CHECK_CONTAINS(rig.error.text, "a prefetch may still be writing r0.x");
}

TEST(a_write_after_a_late_read_fails) {
  FAILS("write after read", RCP(A, ZERO), SET(ZERO, 1), END);
  FAILS("write after read", TEXTURE(WAVE_SAM, 1, A, LANE), SET(LANE, 1) | SY, END);
  PASSES(STIB(ZERO, LANE), SET(LANE, 1) | SS, RCP(ZERO, ZERO), END);
}

TEST(the_sides_of_a_branch_do_not_race) {
  PASSES(IF_LANE_BELOW(3), BRANCH(3), LDIB(A, LANE), JUMP(2), SET(A, 2) | JP, END | JP | SY);
}

// The first three lanes skip `word`, and meet the others at `joined`.
#define AROUND(word, joined) BRANCH(2), word, (joined) | JP, END

TEST(branches_fill_no_slots) {
  FAILS("and has 2", SET(A, 1), NOPS(2), JUMP(1), MOV(B, A), END);
  FAILS("and has 2", IF_LANE_BELOW(0), SET(A, 1), NOPS(2), BRANCH(1), MOV(B, A), END);
}

TEST(parked_lanes_gain_nothing_from_the_waits_of_others) {
  FAILS("and has 0", IF_LANE_BELOW(3), SET(A, 1), AROUND(NOPS(6), MOV(B, A)));
  FAILS("and has 1", IF_LANE_BELOW(3), SET(A, 1), NOPS(1), BRANCH(3), SET(A, 2), NOPS(3),
        MOV(B, A) | JP, END);
  PASSES(IF_LANE_BELOW(3), SET(A, 1), NOPS(3), AROUND(NOPS(1), MOV(B, A)));
  FAILS("missing (sy)", IF_LANE_BELOW(3), LDIB(A, LANE), AROUND(SY, MOV(B, A)));
  FAILS("missing (ss)", IF_LANE_BELOW(3), RCP(A, ZERO), AROUND(SS, MOV(B, A)));
  FAILS("write after read", IF_LANE_BELOW(3), RCP(A, ZERO), AROUND(SS, SET(ZERO, 1)));
  PASSES(IF_LANE_BELOW(3), LDIB(A, LANE), AROUND(SY, MOV(B, A) | SY));
  PASSES(GETONE(3), SET(SHARED, 1), SS, MOV(B, SHARED) | JP, END); // it belongs to the wave
}

TEST(each_lane_remembers_the_width_of_its_write) {
  FAILS("needs 6 slots", IF_LANE_BELOW(3), BRANCH(3), COV(WAVE_U32, WAVE_U16, 2 * A, LANE), JUMP(2),
        SET(A, 1) | JP, NOPS(3) | JP, MOV(B, A), END);
}

TEST(each_round_of_a_repeat_takes_a_slot) {
  uint64_t fill_three = OP(ADD_U, A, LANE, ZERO) | REPEAT(2);
  PASSES(fill_three, NOPS(1), OP(ADD_U, 8, A, ZERO) | REPEAT(2) | ADVANCE_FIRST, END);
  FAILS("and has 2", fill_three, OP(ADD_U, 8, A, ZERO) | REPEAT(2) | ADVANCE_FIRST, END);
  FAILS("r1.z needs 3 slots", fill_three, NOPS(2), MOV(D, C), END);
  PASSES(SET(A, 1), NOPS(2), SWAP(A, ZERO), END); // its second move reads A
  FAILS("and has 2", SET(A, 1), NOPS(2), SWAP(ZERO, A), END);
}

TEST(the_branch_stack_must_hold_the_parked_lanes) {
  PASSES(IF_LANE_BELOW(1), BRANCH(5), IF_LANE_BELOW(2), BRANCH(2), NOPS(1), END | JP);
  FAILS("lanes wait at 3 places, and the branch stack holds 2", IF_LANE_BELOW(1), BRANCH(10),
        IF_LANE_BELOW(2), BRANCH(6), IF_LANE_BELOW(3), BRANCH(2), NOPS(1), JP, JP, END | JP);
}

TEST(memory_does_not_hide_an_unwritten_register) {
  CHECK_EQ(RUN(STORE(STP, ZERO, A), LOAD(LDP, B, ZERO), LDIB(C, B) | SY, END), WAVE_UNDEFINED);
  CHECK_EQ(RUN(LOAD(LDP, B, ZERO), LDIB(C, B) | SY, END), WAVE_UNDEFINED);
  PASSES(STORE(STP, ZERO, LANE), LOAD(LDP, B, ZERO), LDIB(C, B) | SY, END);
  PASSES(OP(CMPS_U, B, A, LANE), NOPS(6), STIB(LANE, B), END);
  CHECK_EQ(rig.buffer[0], 0xdbdbdbdb);
}

TEST(what_the_hardware_does_not_do_is_refused) {
  FAILS("takes no (sat)", RCP(A, ZERO) | SAT, END);
  FAILS("rcp does not repeat", RCP(A, LANE) | REPEAT(1), END);
  FAILS("immediate that advances", OP(ADD_U, A, INTEGER(1), LANE) | REPEAT(1) | ADVANCE_FIRST, END);
  FAILS("only a move writes", OP(ADD_U, SHARED, ZERO, ZERO), END);
  FAILS("only a move writes", OP(ADD_U, REGISTER_A0, ZERO, ZERO), END);
  FAILS("conversion of floats", COV(WAVE_F32, WAVE_U32, SHARED, ZERO), END);
  FAILS("only category 2", MOV(P0, ZERO), END);
  FAILS("cannot read", MOV(A, P0), END);
  FAILS("a flag parts", TEXTURE(25, 1, C, A), TEXTURE(25, 1, C, A) | AT(1, 53) | SY, END);
}

TEST(an_unwritten_register_may_not_decide) {
  PASSES(OP(ADD_U, B, A, LANE) | NOP3, OP3(SEL_B32, C, B, LANE, ZERO), OP(AND_B, D, B, ZERO), END);
  CHECK((wave_undefined(rig.wave, C) & first_lanes(LANES)) == 0xfe);
  CHECK(!(wave_undefined(rig.wave, D) & first_lanes(LANES)));
  CHECK_EQ(RUN(OP(CMPS_U, P0, A, LANE), NOPS(6), BRANCH(1), END | JP), WAVE_UNDEFINED);
  CHECK_CONTAINS(rig.error.text, "never written decides a branch");
  CHECK_EQ(RUN(LDIB(B, A), END), WAVE_UNDEFINED);
  CHECK_CONTAINS(rig.error.text, "never written decides an address");
}

TEST(a_bad_program_is_refused) {
  FAILS("instruction 1 (4110000400000000): not an instruction", NOPS(1), OP(8, A, 0, 0), END);
  FAILS("r3.x is outside the footprint", SET(11, 0) | REPEAT(1), END);
  FAILS("r3.x is outside the footprint", LDIB(11, ZERO) | AT(1, 12), END);
  FAILS("outside the footprint", MOVA(LANE), NOPS(6), SET(B, 0) | AT(1, 49), END);
  FAILS("c2 is beyond", OP(ADD_U, A, LANE, CONSTANT(8)), END);
  FAILS("both sources are constants", OP(ADD_U, A, CONSTANT(0), CONSTANT(1)), END);
  FAILS("only the lane's own registers", RCP(A, CONSTANT(0)), END);
  FAILS("both sides", MOV(A, INDEXED(0)) | AT(1, 49), END);
  FAILS("target is outside", JUMP(-1), END);
  FAILS("has no end", NOPS(1));
}

// Any word is refused or runs to some verdict; the sanitized build watches how.
TEST(random_words_do_no_harm) {
  uint64_t state = 1;
  uint32_t decoded = 0;
  for (uint32_t i = 0; i < 20000; i++) {
    uint64_t word = UINT64_MAX;
    for (uint32_t thinning = 0; thinning <= i % 3; thinning++) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      word &= state ^ state >> 29;
    }
    enum wave_status status = RUN(word ^ AT(i / 3, 61), END | JP);
    CHECK(status <= WAVE_AT_BARRIER || rig.error.text[0]);
    decoded += rig.code != NULL;
  }
  CHECK(decoded > 500);
}
