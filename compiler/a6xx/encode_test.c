// Instructions with the words and the text that they must become, and others that must be refused.
#include "compiler/a6xx/backend.h"
#include "compiler/a6xx/disassemble.h"
#include "compiler/a6xx/instr.h"
#include "tools/testing/test.h"

// Registers are given by the hardware's number: R(5) is r1.y.
#define VECTOR(number, count)                                                                      \
  { 1, 2 * (number), SN_OPERAND_TEMP, count, 0 }
#define HALVES(number, count)                                                                      \
  { 1, number, SN_OPERAND_TEMP, count, SN_HALF }
#define WITH(flags, number)                                                                        \
  { 1, 2 * (number), SN_OPERAND_TEMP, 1, flags }
#define R(number) VECTOR(number, 1)
#define H(number) HALVES(number, 1)
#define OTHER(kind, value, flags)                                                                  \
  { (uint32_t)(value), SN_NO_REGISTER, SN_OPERAND_##kind, 1, flags }
#define I(bits) OTHER(IMMEDIATE, bits, 0)
#define C(word) OTHER(UNIFORM, word, 0)
#define NONE OTHER(UNDEFINED, 0, 0)
#define P0 OTHER(FIXED, SN_A6XX_P0, 0)
#define A0 OTHER(FIXED, SN_A6XX_A0, SN_HALF)
#define A1 OTHER(FIXED, SN_A6XX_A1, SN_HALF)
#define SET(field, value) ((uint32_t)(value) << (SN_A6XX_FIELD_##field >> 8))
#define AS(type) SET(TYPE, SN_A6XX_##type)
#define FROM_TO(from, to) (SET(SOURCE_TYPE, SN_A6XX_##from) | AS(to))
#define OP(name, dsts, ...)                                                                        \
  SN_A6XX_##name, dsts, {                                                                          \
    __VA_ARGS__                                                                                    \
  }

struct form {
  uint32_t op;
  uint32_t num_dsts;
  struct sn_operand operands[6]; // up to the first that has no components
  uint32_t data;
  uint32_t flags;
};

struct example {
  const char *text;
  uint64_t word;
  struct form form;
};

// The instruction under test is the second of three words, each in a block of its own.
static const struct example examples[] = {
    {"(ss)(rpt5)nop", 0x0000150000000000, {OP(NOP, 0, {0}), SET(REPEAT, 5), SN_A6XX_SS}},
    {"br !p0.x, #1",
     0x0090000000000001,
     {OP(BR, 0, OTHER(FIXED, SN_A6XX_P0, SN_NEGATE), I(2)), 0, 0}},
    {"bany p0.x, #-1", 0x00800080ffffffff, {OP(BANY, 0, P0, I(0)), 0, 0}},
    {"ball p0.x, #0", 0x008000a000000000, {OP(BALL, 0, P0, I(1)), 0, 0}},
    {"(sy)(jp)jump #-1", 0x19000000ffffffff, {OP(JUMP, 0, I(0)), 0, SN_A6XX_SY | SN_A6XX_JP}},
    {"getone #1", 0x0282000000000001, {OP(GETONE, 0, I(2)), 0, 0}},
    {"shps #1", 0x0382000000000001, {OP(SHPS, 0, I(2)), 0, 0}},
    {"kill p0.x", 0x0280000000000000, {OP(KILL, 0, P0), 0, 0}},
    {"chmask", 0x0480000000000000, {OP(CHMASK, 0, R(0), R(1)), 0, 0}},
    {"chsh", 0x0500000000000000, {OP(CHSH, 0, {0}), 0, 0}},
    {"end", 0x0300000000000000, {SN_MOP_END, 0, {R(4)}, 0, 0}},

    {"mov.f32f32 r1.y, (1.500000)",
     0x204440053fc00000,
     {OP(MOV, 1, R(5), I(0x3fc00000)), FROM_TO(F32, F32), 0}},
    {"mov.s16s16 hr47.w, -2",
     0x205100bf0000fffe,
     {OP(MOV, 1, H(191), I(-2)), FROM_TO(S16, S16), 0}},
    {"cov.f32f16 (even)hr0.y, c511.w",
     0x20a40001000007ff,
     {OP(MOV, 1, H(1), C(2047)), FROM_TO(F32, F16) | SET(ROUNDING, SN_A6XX_TO_EVEN), 0}},
    {"(rpt2)mov.u32u32 r0.x, (r)r1.x",
     0x200cca0000000004,
     {OP(MOV, 1, R(0), WITH(SN_A6XX_ADVANCES, 4)), FROM_TO(U32, U32) | SET(REPEAT, 2), 0}},
    {"mov.u32u32 r0.x, r48.z",
     0x200cc000000000c2,
     {OP(MOV, 1, R(0), OTHER(FIXED, SN_A6XX_R48, 0)), FROM_TO(U32, U32) | SET(ELEMENT, 2), 0}},
    {"mova a0.x, hr0.w", 0x201100f400000003, {OP(MOVA, 1, A0, H(3)), 0, 0}},
    {"mova1 a1.x, 130", 0x204880f500000082, {OP(MOVA, 1, A1, I(130)), 0, 0}},
    {"mov.u32u32 r0.x, c<a0.x + 511>",
     0x200cc00000000dff,
     {OP(READ_CONSTANT, 1, R(0), C(511), A0), FROM_TO(U32, U32), 0}},
    {"mov.u32u32 r0.x, r<a0.x + 10>",
     0x200cc0000000080a,
     {OP(READ_ARRAY, 1, R(0), VECTOR(8, 6), A0), FROM_TO(U32, U32) | SET(ELEMENT, 2), 0}},
    {"mov.u32u32 r<a0.x + 9>, r0.y",
     0x200ec00900000001,
     {OP(WRITE_ARRAY, 1, VECTOR(8, 6), R(1), A0, VECTOR(8, 6)), FROM_TO(U32, U32) | SET(ELEMENT, 1),
      0}},
    {"swz.u16u16 hr0.x, hr0.y, hr0.z, hr0.w",
     0x2408800000010302,
     {OP(SWZ, 2, H(0), H(1), H(2), H(3)), FROM_TO(U16, U16), 0}},
    {"movmsk.w128 r49.x",
     0x260cc3c400000000,
     {OP(MOVMSK, 1, {SN_A6XX_R49, 0, SN_OPERAND_FIXED, 4, 0}), 0, 0}},

    {"(sat)(nop2) add.f r0.x, (absneg)r0.y, c1.x",
     0x401804001004c001,
     {OP(ADD_F, 1, R(0), WITH(SN_NEGATE | SN_ABSOLUTE, 1), C(4)), SET(NOPS, 2), SN_A6XX_SAT}},
    {"mul.f hr0.x, r0.y, (neg)(2.0)",
     0x4070400068030001,
     {OP(MUL_F, 1, H(0), R(1), I(0xc0000000)), 0, 0}},
    {"max.f r0.x, r0.y, (abs)(2.0)",
     0x40500000a8030001,
     {OP(MAX_F, 1, R(0), R(1), OTHER(IMMEDIATE, 0xc0000000, SN_ABSOLUTE)), 0, 0}},
    {"min.f hr0.x, h(pi), hr0.y",
     0x4020000000012c05,
     {OP(MIN_F, 1, H(0), OTHER(IMMEDIATE, 0x4248, SN_HALF), H(1)), 0, 0}},
    {"add.u r0.x, r0.y, -511", 0x4210000026010001, {OP(ADD_U, 1, R(0), R(1), I(-511)), 0, 0}},
    {"cmps.s.ne p0.x, hr0.y, h(-1)",
     0x42a500f827ff0001,
     {OP(CMPS_S, 1, P0, H(1), OTHER(IMMEDIATE, 0xffff, SN_HALF)), SET(CONDITION, SN_A6XX_NE), 0}},
    {"(rpt1)sub.u r0.x, r1.x, (r)r2.x",
     0x4258010000080004,
     {OP(SUB_U, 1, R(0), R(4), WITH(SN_A6XX_ADVANCES, 8)), SET(REPEAT, 1), 0}},
    {"bary.f (ei)r63.x, 7, r0.z",
     0x473080fc00022007,
     {OP(BARY_F, 1, NONE, I(7), VECTOR(2, 2)), 0, SN_A6XX_EI}},
    {"(nop3) mad.f32 r0.x, c2.y, (neg)r0.z, r0.w",
     0x6381080040039009,
     {OP(MAD_F32, 1, R(0), C(9), WITH(SN_NEGATE, 2), R(3)), SET(NOPS, 3), 0}},
    {"sel.b16 hr0.x, hr0.y, hr0.z, hr0.w",
     0x6401000000030001,
     {OP(SEL_B16, 1, H(0), H(1), H(2), H(3)), 0, 0}},
    {"rsq r0.x, (abs)r47.w", 0x80300000000080bf, {OP(RSQ, 1, R(0), WITH(SN_ABSOLUTE, 191)), 0, 0}},

    {"sam.base3 (f32)(xyz)r1.x, r0.x, s#2, t#1",
     0xa0c89704c2480001,
     {OP(SAM, 1, VECTOR(4, 3), VECTOR(0, 2), NONE, I(0x12)), AS(F32) | SET(BASE, 3), 0}},
    {"saml.3d.s.base0 (f16)(yw)hr2.x, r0.x, r1.x, s#200, a1.x",
     0xa14d0a08f9000801,
     {OP(SAML, 1, HALVES(8, 4), VECTOR(0, 4), R(4), I(200), A1),
      SET(MASK, 10) | SET(IS_3D, 1) | SET(IS_SHADOW, 1), 0}},
    {"isam.a.o.s2en.nonuniform.base4 (u32)(x)r2.x, r0.x, r1.x, r1.z",
     0xa01a310840d00801,
     {OP(ISAM, 1, R(8), VECTOR(0, 3), VECTOR(4, 2), VECTOR(6, 2)),
      AS(U32) | SET(BASE, 4) | SET(IS_ARRAY, 1) | SET(HAS_OFFSET, 1) | SET(NON_UNIFORM, 1), 0}},
    {"getbuf.s2en.uniform.base0 (u32)(x)r0.x, r1.x",
     0xa2c83100a0800001,
     {OP(GETBUF, 1, R(0), NONE, NONE, VECTOR(4, 2)), AS(U32), 0}},
    {"dsy (f32)(xy)r0.x, r1.x",
     0xa3c0130000000009,
     {OP(DSY, 1, VECTOR(0, 2), VECTOR(4, 2)), AS(F32), 0}},

    {"ldg.u32 r1.x, g[r0.x-4096], 4",
     0xc006000404802001,
     {OP(LDG, 1, VECTOR(4, 4), VECTOR(0, 2), I(-4096)), AS(U32), 0}},
    {"stg.a.u32 g[r0.x+(r0.z)<<2], r1.x, 2",
     0xc0d6010202800008,
     {OP(STG_A, 0, VECTOR(0, 2), R(2), VECTOR(4, 2)), AS(U32), 0}},
    {"ldp.u32 r1.x, p[r0.y+8], 1", 0xc086000401804011, {OP(LDP, 1, R(4), R(1), I(8)), AS(U32), 0}},
    {"stl.u16 l[r0.y+4095], r1.y, 1",
     0xc10403ff01801e0a,
     {OP(STL, 0, R(1), I(4095), H(5)), AS(U16), 0}},
    {"ldlw.u32 r1.x, l[r0.y+8], 1",
     0xc286000401804011,
     {OP(LDLW, 1, R(4), R(1), I(8)), AS(U32), 0}},
    {"stlw.u32 l[r0.y+4095], r1.y, 1",
     0xc2c603ff01801e0a,
     {OP(STLW, 0, R(1), I(4095), R(5)), AS(U32), 0}},
    {"ldlv.u32 r1.x, l[9], 2", 0xc7c6000402c00012, {OP(LDLV, 1, VECTOR(4, 2), I(9)), AS(U32), 0}},
    {"stc.u32 c[a1.x+12], r1.x, 3",
     0xc706010c03800008,
     {OP(STC, 0, I(12), VECTOR(4, 3), A1), AS(U32), 0}},
    {"ldc.offset1.3.imm.base2 r1.x, r0.y, 5",
     0xc0260a040147a304,
     {OP(LDC, 1, VECTOR(4, 3), I(5), R(1)), SET(BASE, 2) | SET(ELEMENT, 1), 0}},
    {"ldc.256.k.uniform.base0 c[a1.x], 4, r0.y",
     0xc03602ff04c78140,
     {OP(LDC_K, 0, R(1), I(4), I(256), A1), 0, 0}},
    {"ldib.b.untyped.1d.u32.4.nonuniform.base1 r1.x, r0.y, r0.x",
     0xc02600040161b182,
     {OP(LDIB, 1, VECTOR(4, 4), R(0), R(1)), AS(U32) | SET(BASE, 1) | SET(NON_UNIFORM, 1), 0}},
    {"stib.b.typed.3d.f16.2.imm.base0 hr2.x, r0.x, 3",
     0xc020060800675d00,
     {OP(STIB, 0, I(3), VECTOR(0, 3), HALVES(8, 2)), SET(IS_TYPED, 1), 0}},
    {"resinfo.b.untyped.2d.u32.1.imm.base0 r1.x, 3",
     0xc02606040063c300,
     {OP(RESINFO, 1, VECTOR(4, 3), I(3)), SET(DIMENSIONS, 2), 0}},
    {"atomic.min.untyped.1d.s32.1.l r0.x, l[r0.y], r0.z",
     0xc58a000002004001,
     {OP(ATOMIC_MIN, 1, R(0), R(1), R(2)), AS(S32), 0}},
    {"atomic.g.cmpxchg.untyped.1d.u32.1.g r0.x, r1.x, r2.x",
     0xc556000008010001,
     {OP(ATOMIC_G_CMPXCHG, 1, R(0), VECTOR(4, 2), VECTOR(8, 2)), AS(U32), 0}},
    {"atomic.b.add.untyped.1d.u32.1.imm.base0 r1.x, r0.y, 2",
     0xc036040401640100,
     {OP(ATOMIC_B_ADD, 1, VECTOR(4, 2), I(2), R(1), VECTOR(4, 2)), AS(U32), 0}},
    {"(sy)bar.g",
     0xf042000000000000,
     {OP(BAR, 0, {0}), SET(ORDERS, SN_A6XX_ORDERS_GLOBAL), SN_A6XX_SY}},
    {"fence.l.r.w", 0xe0ba000000000000, {OP(FENCE, 0, {0}), SET(ORDERS, 7), 0}},
};

// Here the text is a part of the message.
static const struct example refusals[] = {
    {"nop: it repeats too often", 0, {OP(NOP, 0, {0}), SET(REPEAT, 6), 0}},
    {"jump: its target is not a block", 0, {OP(JUMP, 0, I(3)), 0, 0}},
    {"it was not lowered", 0, {SN_MOP_COPY, 1, {R(0), R(1)}, 0, 0}},
    {"mov: its type is not as wide", 0, {OP(MOV, 1, R(0), H(4)), FROM_TO(U16, U16), 0}},
    {"mov: an immediate is wider", 0, {OP(MOV, 1, H(0), I(0x10000)), FROM_TO(U16, U16), 0}},
    {"past c127.w", 0, {OP(READ_CONSTANT, 1, R(0), C(512), A0), FROM_TO(U32, U32), 0}},
    {"add.u: an immediate is outside", 0, {OP(ADD_U, 1, R(0), R(1), I(512)), 0, 0}},
    {"add.u: a source has a modifier", 0, {OP(ADD_U, 1, R(0), R(1), WITH(SN_NEGATE, 2)), 0, 0}},
    {"add.u: a source is of the wrong width", 0, {OP(ADD_U, 1, R(0), R(1), H(8)), 0, 0}},
    {"add.u: it reads two constants", 0, {OP(ADD_U, 1, R(0), C(1), C(2)), 0, 0}},
    {"add.u: it has the wrong number", 0, {OP(ADD_U, 1, R(0), R(1)), 0, 0}},
    {"add.f: a float is not in", 0, {OP(ADD_F, 1, R(0), R(1), I(0x40400000)), 0, 0}},
    {"add.f: a constant lies past", 0, {OP(ADD_F, 1, R(0), R(1), C(2048)), 0, 0}},
    {"past the end of the file", 0, {OP(NOT_B, 1, R(191), R(1)), SET(REPEAT, 1), 0}},
    {"past the end of the file", 0, {OP(NOT_B, 1, H(192), H(1)), 0, 0}},
    {"unassigned", 0, {OP(NOT_B, 1, R(0), OTHER(TEMP, 1, 0)), 0, 0}},
    {"both a repeat and nops", 0, {OP(NOT_B, 1, R(0), R(4)), SET(REPEAT, 1) | SET(NOPS, 1), 0}},
    {"second source is a constant", 0, {OP(MAD_F32, 1, R(0), R(1), C(0), R(2)), 0, 0}},
    {"must be a register", 0, {OP(MAD_F32, 1, R(0), R(1), R(2), I(0)), 0, 0}},
    {"rcp: its source must be a register", 0, {OP(RCP, 1, R(0), C(1)), 0, 0}},
    {"rcp: it cannot hold nops", 0, {OP(RCP, 1, R(0), R(1)), SET(NOPS, 1), 0}},
    {"dsx: its category has no bit", 0, {OP(DSX, 1, R(0), R(1)), AS(F32), SN_A6XX_SS}},
    {"its mask reaches past", 0, {OP(DSX, 1, R(0), R(1)), AS(F32) | SET(MASK, 2), 0}},
    {"sam: it would not read a source", 0, {OP(SAM, 1, H(0), R(1), R(2), I(0)), 0, 0}},
    {"sam: an immediate is too large", 0, {OP(SAM, 1, H(0), R(1), NONE, I(256)), 0, 0}},
    {"ldl: its offset", 0, {OP(LDL, 1, R(0), R(1), I(4096)), AS(U32), 0}},
    {"ldl: a vector has more than 4", 0, {OP(LDL, 1, VECTOR(4, 5), R(1), I(0)), AS(U32), 0}},
    {"wrong shape", 0, {OP(LDG, 1, R(0), R(1), I(0)), AS(U32), 0}},
    {"1 to 256 vec4s", 0, {OP(LDC_K, 0, I(0), I(0), I(0), A1), 0, 0}},
    {"does not lie where",
     0,
     {OP(ATOMIC_B_ADD, 1, VECTOR(8, 2), I(2), R(1), VECTOR(4, 2)), AS(U32), 0}},
};

struct outcome {
  struct sn_a6xx *a;
  uint32_t count;
  uint64_t word;
  const char *text; // or the message
};

static void encode_and_print(void *argument) {
  struct outcome *outcome = argument;
  outcome->word = sn_a6xx_encode(outcome->a, &outcome->count)[1];
  struct sn_text text = sn_text_begin(&outcome->a->code.env->output);
  sn_a6xx_disassemble(&outcome->word, 1, &text);
  outcome->text = test_format("%s", sn_text_end(&text, NULL));
}

static struct outcome encode(struct form form, sinter_status expected) {
  uint32_t count = 0;
  while (form.operands[count].components)
    count++;
  struct sn_minstr instrs[] = {
      {.op = SN_MOP_INPUTS},
      {.op = SN_A6XX_NOP},
      {.op = form.op,
       .num_dsts = form.num_dsts,
       .num_srcs = count - form.num_dsts,
       .flags = form.flags,
       .data = form.data},
      {.op = SN_MOP_END},
  };
  struct sn_mblock blocks[] = {
      {.first = 0, .end = 2}, {.first = 2, .end = 3}, {.first = 3, .end = 4}};
  struct sn_env env;
  CHECK(sn_env_init(&env));
  struct sn_a6xx a = {.code = {.env = &env,
                               .blocks = {.items = blocks, .count = SN_COUNT(blocks)},
                               .instrs = {.items = instrs, .count = SN_COUNT(instrs)},
                               .operands = {.items = form.operands, .count = count}}};
  struct outcome outcome = {.a = &a};
  sinter_status status = sn_try(&env, encode_and_print, &outcome);
  if (status != SINTER_OK)
    outcome.text = test_format("%s", env.message);
  outcome.a = NULL;
  sn_env_finish(&env);
  if (status != expected)
    FAIL("got %s", outcome.text);
  return outcome;
}

TEST(each_form_has_its_word_and_its_text) {
  for (size_t i = 0; i < SN_COUNT(examples); i++) {
    struct outcome outcome = encode(examples[i].form, SINTER_OK);
    CHECK_STR(outcome.text, test_format("%s\n", examples[i].text));
    CHECK_EQ(outcome.word, examples[i].word);
    CHECK_EQ(outcome.count, 3);
  }
}

TEST(what_does_not_fit_is_an_error_that_names_the_instruction) {
  for (size_t i = 0; i < SN_COUNT(refusals); i++) {
    struct outcome outcome = encode(refusals[i].form, SINTER_ERROR_INTERNAL);
    CHECK_CONTAINS(outcome.text, "instruction 1, ");
    CHECK_CONTAINS(outcome.text, refusals[i].text);
  }
}

TEST(an_immediate_fits_exactly_when_it_encodes) {
  static const uint32_t values[] = {0,          1,          511,       512,    0x3c00,
                                    0xbc00,     0x3c01,     0xfe01,    0xfe00, 0x3f800000,
                                    0xbf800000, 0xfffffe01, 0xfffffe00};
  uint32_t fitting = 0;
  for (size_t i = 0; i < 4 * SN_COUNT(values); i++) {
    bool half = i & 1;
    bool is_float = i & 2;
    if (half && values[i / 4] > UINT16_MAX)
      continue;
    struct sn_operand immediate = sn_make_operand(SN_OPERAND_IMMEDIATE, values[i / 4], half);
    struct sn_operand reg = {1, 0, SN_OPERAND_TEMP, 1, half ? SN_HALF : 0};
    bool fits = sn_a6xx_fits_immediate(immediate, is_float);
    encode((struct form){is_float ? SN_A6XX_ADD_F : SN_A6XX_ADD_U, 1, {reg, reg, immediate}, 0, 0},
           fits ? SINTER_OK : SINTER_ERROR_INTERNAL);
    fitting += fits;
  }
  CHECK_EQ(fitting, 14);
}
