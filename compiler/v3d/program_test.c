// Short programs of words, written out: their stream and listing, and each restriction of the
// validator, broken once and then just kept.
#include "compiler/v3d/program.h"

#include "compiler/v3d/disassemble.h"
#include "tools/testing/test.h"

enum { R0 = SN_V3D_MAGIC_DST, R5 = R0 + SN_V3D_R5, NOWHERE = SN_V3D_NO_DST, A = SN_V3D_MUX_A };
enum { MOST_WORDS = 12 };

#define PORT(name) (R0 + SN_V3D_##name)
#define ADD(name, to) .add = {.op = SN_V3D_##name, .dst = (to), .muxes = {A, A}}
#define MUL(name, to) .mul = {.op = SN_V3D_##name, .dst = (to), .muxes = {A, A}}
#define MOVE(to) MUL(MOV, to)
#define READ(mux) .mul = {.op = SN_V3D_MOV, .dst = NOWHERE, .muxes = {mux}}
#define RF(number) .addresses = {number}
#define SIGNAL(name) .signals = SN_V3D_SIGNAL_##name
#define UNIFORM .stream_kind = SN_OPERAND_IMMEDIATE
#define BRANCH(when, words) .branch_if = SN_V3D_BRANCH_##when, .distance = (words)
#define PUSH .add = {.op = SN_V3D_TIDX, .dst = NOWHERE, .flag_effect = SN_V3D_PUSH_Z}
#define IF_A .add = {.op = SN_V3D_TIDX, .write_if = SN_V3D_IF_A}
// clang-format off
#define NOP {.signals = 0}
#define SWITCH {SIGNAL(THRSW)}
#define SLOTS NOP, NOP, NOP
// clang-format on
#define LAST_SWITCH SWITCH, SWITCH, NOP

enum setting {
  SINGLE,     // a compute shader in one segment, to which the end is added
  VERTEX,     // likewise
  COMPUTE,    // the last switch and the end are added
  FRAGMENT,   // likewise
  LOCKED,     // a fragment shader with its own last switch; the end is added
  WHOLE,      // a vertex shader in one segment, of exactly three words
  TWO_THREADS // like SINGLE
};

struct example {
  const char *problem; // or null
  enum setting setting;
  struct sn_v3d_word words[MOST_WORDS];
};

static const struct example examples[] = {
    {NULL, SINGLE, {NOP}},
    {"word 0 writes one destination twice", SINGLE, {{ADD(ADD, 3), MOVE(3)}}},
    {"one destination twice", SINGLE, {{MOVE(R5), SIGNAL(LDUNIF), UNIFORM}}},
    {"one destination twice", SINGLE, {{MOVE(R0), SIGNAL(LDTMU), .signal_dst = R0}}},
    {NULL, SINGLE, {{ADD(ADD, NOWHERE), MOVE(NOWHERE)}}},
    {"signal that writes a peripheral", SINGLE, {{SIGNAL(LDTMU), .signal_dst = PORT(TMUD)}}},
    {NULL, SINGLE, {{SIGNAL(LDUNIFRF), .signal_dst = PORT(UNIFA), UNIFORM}}},
    {"beyond a thread's share", SINGLE, {{MOVE(32)}}},
    {"beyond a thread's share", SINGLE, {{MOVE(0), RF(32)}}},
    {NULL, SINGLE, {{MOVE(31), RF(31)}}},
    {NULL, TWO_THREADS, {{MOVE(63), RF(63)}}},

    {"two peripherals", SINGLE, {{ADD(OR, PORT(TMUD)), MOVE(PORT(TMUA))}}},
    {"two peripherals", SINGLE, {{ADD(RECIP, 0), SIGNAL(LDTMU), .signal_dst = 1}}},
    {"two peripherals", SINGLE, {{ADD(TMUWT, NOWHERE), MOVE(PORT(TMUD))}}},
    {"two peripherals", SINGLE, {{ADD(BARRIERID, PORT(SYNCB)), SIGNAL(LDTMU)}}},
    {"two peripherals", SINGLE, {{MOVE(PORT(TMUC)), SIGNAL(WRTMUC), UNIFORM}}},
    {NULL, SINGLE, {{MOVE(PORT(TMUT)), SIGNAL(WRTMUC), UNIFORM}}},
    {"two peripherals", VERTEX, {{ADD(STVPM, NOWHERE), MOVE(PORT(TMUD))}}},
    {NULL, VERTEX, {{ADD(STVPM, NOWHERE), SIGNAL(LDTMU)}}},
    {"two uniforms", SINGLE, {{MOVE(PORT(TMUAU)), SIGNAL(LDUNIF), UNIFORM}}},
    {"two uniforms", SINGLE, {{MOVE(PORT(TMUAU)), SIGNAL(LDUNIFARF), UNIFORM}}},
    {"VPM outside a vertex shader", SINGLE, {{ADD(LDVPM, 0)}}},
    {"outside a fragment shader", VERTEX, {{SIGNAL(LDVARY)}}},
    {"outside a fragment shader", SINGLE, {{MOVE(PORT(TLB))}}},
    {"scoreboard", FRAGMENT, {{MOVE(PORT(TLB))}}},
    {"scoreboard", LOCKED, {SWITCH, SWITCH, {MOVE(PORT(TLB))}}},
    {NULL, LOCKED, {LAST_SWITCH, {MOVE(PORT(TLB))}}},

    {"writes r5", FRAGMENT, {{SIGNAL(LDVARY)}, {SIGNAL(LDUNIF), UNIFORM}}},
    {"reads r5 too soon", FRAGMENT, {{SIGNAL(LDVARY)}, {READ(5)}}},
    {NULL, FRAGMENT, {{SIGNAL(LDVARY)}, {SIGNAL(LDVARY)}, {READ(5)}, {READ(5)}}},
    {NULL, FRAGMENT, {SWITCH, NOP, NOP, {SIGNAL(LDVARY)}, NOP, {READ(5)}}},
    {"accumulator that a switch has lost", COMPUTE, {{MOVE(R0)}, SWITCH, NOP, NOP, {READ(0)}}},
    {NULL, COMPUTE, {{MOVE(R0)}, SWITCH, NOP, {READ(0)}, {MOVE(R0)}, {READ(0)}}},
    {"flags that a switch has lost", COMPUTE, {SWITCH, NOP, {PUSH}, {IF_A}}},
    {"flags that a switch has lost", COMPUTE, {SWITCH, NOP, {PUSH}, {BRANCH(ANY_A, 0)}}},
    {NULL, COMPUTE, {SWITCH, NOP, NOP, {PUSH}, {IF_A}}},
    {"parts multop", COMPUTE, {SWITCH, NOP, {MUL(MULTOP, NOWHERE)}, {MUL(UMUL24, 0)}}},
    {NULL, COMPUTE, {SWITCH, {MUL(MULTOP, NOWHERE)}, {MUL(UMUL24, 0)}}},

    {"second last switch", WHOLE, {SWITCH, SWITCH}},
    {"switches in a switch's delay slots", COMPUTE, {SWITCH, NOP, SWITCH}},
    {NULL, COMPUTE, {SWITCH, NOP, NOP, SWITCH}},
    {"not the third from last", SINGLE, {SWITCH}},
    {"branches in a delay slot", COMPUTE, {SWITCH, NOP, {BRANCH(ALWAYS, 0)}}},
    {"branches in a delay slot", SINGLE, {{BRANCH(ALWAYS, 4)}, NOP, NOP, {BRANCH(ALWAYS, 0)}}},
    {"branches in a delay slot", SINGLE, {{MOVE(PORT(UNIFA))}, NOP, NOP, {BRANCH(ALWAYS, 0)}}},
    {NULL, SINGLE, {{MOVE(PORT(UNIFA))}, SLOTS, {BRANCH(ALWAYS, 0)}, SLOTS, {BRANCH(ANY_A, -4)}}},
    {"sample flags", FRAGMENT, {{ADD(SETMSF, NOWHERE)}, {BRANCH(ALL_A, 0), .lanes = 1}}},
    {NULL, FRAGMENT, {{ADD(SETMSF, NOWHERE)}, {BRANCH(ALL_A, 0)}}},
    {"switches in a branch's delay slots", COMPUTE, {{BRANCH(ALWAYS, 4)}, NOP, NOP, SWITCH}},
    {"stream in a branch's", SINGLE, {{BRANCH(ALWAYS, 0)}, NOP, NOP, {SIGNAL(LDUNIF), UNIFORM}}},
    {"writes unifa", SINGLE, {{BRANCH(ALWAYS, 0)}, NOP, NOP, {MOVE(PORT(UNIFA))}}},
    {"writes unifa", COMPUTE, {{MOVE(PORT(UNIFA)), SIGNAL(THRSW)}}},
    {"writes unifa", COMPUTE, {SWITCH, NOP, {MOVE(PORT(UNIFA))}}},
    {"reads unifa too soon", SINGLE, {{MOVE(PORT(UNIFA))}, NOP, NOP, {SIGNAL(LDUNIFARF)}}},
    {NULL, SINGLE, {{MOVE(PORT(UNIFA))}, SLOTS, {SIGNAL(LDUNIFARF)}}},
    {"varying in a switch's delay slots", FRAGMENT, {SWITCH, NOP, {SIGNAL(LDVARY)}}},

    {"writes the register file", WHOLE, {{MOVE(3), RF(3), SIGNAL(THRSW)}}},
    {"reads rf0, rf1 or rf2", WHOLE, {SWITCH, NOP, {MOVE(R0), RF(2)}}},
    {NULL, WHOLE, {SWITCH, NOP, {MOVE(R0), RF(3)}}},
    {"uses the VPM", WHOLE, {SWITCH, {ADD(VPMWT, NOWHERE)}}},
    {"uses the VPM", WHOLE, {SWITCH, {ADD(STVPM, NOWHERE), RF(3)}}},
    {"reads the stream as", WHOLE, {SWITCH, {SIGNAL(LDUNIF), UNIFORM}}},
    {NULL, WHOLE, {{SIGNAL(THRSW) | SN_V3D_SIGNAL_LDUNIF, UNIFORM}}},
    {"waits for the TMU", WHOLE, {SWITCH, NOP, {ADD(TMUWT, NOWHERE)}}},
    {NULL, WHOLE, {SWITCH, {ADD(TMUWT, NOWHERE)}}},
    {"has not ended", WHOLE, {NOP}},
    {"has not ended", LOCKED, {NOP}},

    {"not where the stream ends", SINGLE, {{SIGNAL(LDUNIF)}}},
    {"not where the stream ends", SINGLE, {{UNIFORM}}},
    {"branches into a delay slot", SINGLE, {{BRANCH(ALWAYS, -1)}}},
    {"across the last switch", LOCKED, {{BRANCH(ALWAYS, 3)}, SLOTS, LAST_SWITCH}},
    {"across the last switch", LOCKED, {LAST_SWITCH, {BRANCH(ALWAYS, -7)}}},
};

struct trial {
  struct sn_env env;
  struct sn_heap heap;
  const struct example *example;
  void (*damage)(struct sn_v3d_program *program); // or null
  const char *listing;
  sinter_statistic statistics[SN_V3D_STATISTICS];
};

static void add_words(struct sn_v3d *v, const struct sn_v3d_word *words, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    sn_marray_push(&v->code, &v->words, words[i]);
}

static void write_and_validate(void *argument) {
  struct trial *t = argument;
  enum setting setting = t->example->setting;
  uint32_t stage = setting == VERTEX || setting == WHOLE      ? SN_ExecutionModelVertex
                   : setting == FRAGMENT || setting == LOCKED ? SN_ExecutionModelFragment
                                                              : SN_ExecutionModelGLCompute;
  struct sn_v3d v;
  sn_v3d_init(&v, &t->env, &t->heap, stage, 0);
  v.program.threads = setting == TWO_THREADS ? 2 : 4;
  v.program.flags = setting < COMPUTE || setting > LOCKED ? SN_V3D_SINGLE_SEGMENT : 0;
  sn_v3d_uniform(&v, (struct sn_v3d_uniform){.kind = SN_V3D_PUSH_CONSTANT, .data = 12});
  add_words(&v, t->example->words, setting == WHOLE ? 3 : MOST_WORDS);
  if (setting == COMPUTE || setting == FRAGMENT)
    add_words(&v, (struct sn_v3d_word[]){LAST_SWITCH}, 3);
  if (setting != WHOLE)
    add_words(&v, (struct sn_v3d_word[]){SWITCH, NOP, NOP}, 3);

  struct sn_v3d_file *file = sn_arena_allocate(&t->env.output, sizeof *file);
  *file = (struct sn_v3d_file){.num_entry_points = 1};
  sn_v3d_count(&v, sn_v3d_write(&v, "main", &t->env.output), t->statistics);
  struct sn_v3d_program *program = (struct sn_v3d_program *)(file + 1);
  if (t->damage)
    t->damage(program);
  sn_v3d_validate(&t->env, program);
  if (stage != SN_ExecutionModelVertex) { // which would need its coordinate variant
    struct sn_text text = sn_text_begin(&t->env.output);
    sn_v3d_disassemble_file(file, &text);
    t->listing = test_format("%s", sn_text_end(&text, NULL));
  }
}

// The validator's complaint, or "".
static const char *run(struct trial *t) {
  CHECK(sn_env_init(&t->env));
  CHECK(sn_heap_init(&t->heap, &t->env));
  bool is_good = sn_try(&t->env, write_and_validate, t) == SINTER_OK;
  const char *message = test_format("%s", is_good ? "" : t->env.message);
  sn_heap_finish(&t->heap);
  sn_env_finish(&t->env);
  return message;
}

TEST(each_restriction_is_enforced_and_no_more) {
  for (size_t i = 0; i < SN_COUNT(examples); i++) {
    const char *message = run(&(struct trial){.example = &examples[i]});
    const char *problem = examples[i].problem;
    if (problem ? !strstr(message, problem) : *message != 0)
      FAIL("example %zu gave \"%s\", not \"%s\"", i, message, problem ? problem : "");
  }
}

static const struct example loop = {NULL,
                                    COMPUTE,
                                    {{SIGNAL(LDUNIF), UNIFORM, .stream_value = 0x1234},
                                     {BRANCH(ALL_A, 5)},
                                     SLOTS,
                                     {SIGNAL(LDUNIF), .stream_kind = SN_OPERAND_UNIFORM},
                                     {BRANCH(ANY_A, -5)}}};

TEST(the_stream_follows_the_words_and_branches_move_it) {
  struct trial t = {.example = &loop};
  CHECK_STR(run(&t), "");
  CHECK_CONTAINS(t.listing, "; compute shader \"main\", 4 threads");
  CHECK_CONTAINS(t.listing, "// 0x00001234\n   1: bu.alla  40, r:unif ");
  CHECK_CONTAINS(t.listing, "// to 10, stream +8\n");
  CHECK_CONTAINS(t.listing, "// push constant, 12\n   6: bu.anya  -40, r:unif ");
  CHECK_CONTAINS(t.listing, "// to 5, stream -8\n");
  const char *figures = "";
  for (uint32_t i = 0; i < SN_V3D_STATISTICS; i++)
    figures =
        test_format("%s%u %s, ", figures, (uint32_t)t.statistics[i].value, t.statistics[i].name);
  CHECK_STR(figures, "18 inst, 4 threads, 4 uniforms, 0 spills, 0 fills, 11 nops, 0 loops, "
                     "1 switches, 0 coord_inst, 0 coord_uniforms, ");
}

static void *section_of(struct sn_v3d_program *program, enum sn_v3d_section section) {
  return (char *)program + program->sections[section].offset;
}

static void clear_word(struct sn_v3d_program *program) {
  ((uint64_t *)section_of(program, SN_V3D_CODE))[2] = 0;
}

static void lengthen_branch(struct sn_v3d_program *program) {
  ((uint64_t *)section_of(program, SN_V3D_CODE))[1] += 13ULL << 35;
}

static void shift_stream(struct sn_v3d_program *program) {
  ((struct sn_v3d_uniform *)section_of(program, SN_V3D_UNIFORMS))[3].data += 4;
}

static void run_one_thread(struct sn_v3d_program *program) {
  program->threads = 1;
}

static void skip_scoreboard(struct sn_v3d_program *program) {
  program->stage = SN_ExecutionModelFragment;
  program->flags = SN_V3D_SINGLE_SEGMENT;
}

static const char *damaged_by(void (*damage)(struct sn_v3d_program *)) {
  return run(&(struct trial){.example = &loop, .damage = damage});
}

TEST(a_binary_that_was_written_wrongly_is_caught) {
  CHECK_CONTAINS(damaged_by(clear_word), "word 2 is no instruction");
  CHECK_CONTAINS(damaged_by(lengthen_branch), "word 1 branches out of the program");
  CHECK_CONTAINS(damaged_by(shift_stream), "word 6 does not move the stream");
  CHECK_CONTAINS(damaged_by(run_one_thread), "neither 2 nor 4 threads");
  CHECK_CONTAINS(damaged_by(skip_scoreboard), "starts a fragment shader in its last segment");
}
