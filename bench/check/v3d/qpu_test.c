// Runs words that are put together here, field by field, on a thread with 14 live lanes.
#include "bench/check/v3d/qpu_code.h"
#include "bench/support/memory.h"
#include "tools/testing/test.h"

#define AT(value, bit) ((uint64_t)(value) << (bit))

// A word is kept as its difference from a nop, so that its parts can be or-ed together.
#define IDLE_ADD (AT(1, 44) | AT(6, 32) | AT(187, 24))
#define IDLE_MUL (AT(15, 58) | AT(1, 45) | AT(6, 38) | AT(4, 21))
#define NOP 0

// A destination is an `enum place`. A source is 0 to 5 for an accumulator, or A or B.
enum { A = 6, B };
#define READ_A(reg) AT(reg, 6)
#define READ_B(reg) AT(reg, 0)
#define ADD_ALU(op, to, a, b)                                                                      \
  (IDLE_ADD ^ (AT((to) / R0, 44) | AT((to) % R0, 32) | AT(op, 24) | AT(b, 15) | AT(a, 12)))
#define MUL_ALU(op, to, a, b)                                                                      \
  (IDLE_MUL ^ (AT(op, 58) | AT((to) / R0, 45) | AT((to) % R0, 38) | AT(b, 21) | AT(a, 18)))

enum { FADD = 5, VFPACK = 53, ADD = 56, SUB = 60, MIN = 120, SHL = 124, ASR = 126, ROR };
enum { FMIN = 133, AND = 181, OR, XOR, FCMP = 197 };
#define MOV(to, a) MUL_ALU(15, to, a, 7)
#define UMUL24(to, a, b) MUL_ALU(3, to, a, b)
#define MULTOP(a, b) MUL_ALU(10, NOWHERE, a, b)
#define SETMSF(a) ADD_ALU(186, NOWHERE, a, 6)
#define EIDX(to) ADD_ALU(187, to, 2, 0)
#define BARRIER ADD_ALU(187, SYNCB, 4, 2)
#define TMUWT ADD_ALU(187, NOWHERE, 5, 2)
#define VPMWT ADD_ALU(187, NOWHERE, 6, 2)
#define STVPMV(index, value) ADD_ALU(248, 0, index, value)

#define SWITCH AT(1, 53)
#define UNIFORM AT(2, 53)
#define RESULT(to) (AT(4, 53) | AT(to, 46))
#define VARYING(to) (AT(8, 53) | AT(to, 46))
#define UNIFORM_TO(to) (AT(12, 53) | AT(to, 46))
#define SMALL(index) (AT(15, 53) | (index))
#define CONFIGURE AT(18, 53)
#define FROM_UNIFA AT(24, 53)

// These apply to the add ALU, and the conditions to the mul ALU.
#define PUSH_IF(test) AT(test, 46)
#define AND_ZERO AT(4, 46)
#define WHERE(condition) AT(48 + 4 * ((condition)-IF_A), 46)

// Forward, from the end of the delay slots. It leaves the stream alone.
#define BRANCH(condition, polled, distance)                                                        \
  (IDLE_ADD ^ IDLE_MUL ^                                                                           \
   (AT(2, 56) | AT(distance, 35) | AT(condition, 32) | AT(polled, 21) | AT(1, 12)))
#define JUMP BRANCH(TAKEN, POLL_ALL, 0)
#define WITH_STREAM(branch) ((branch) ^ AT(3, 14))

#define LAST_SWITCH SWITCH, SWITCH, NOP
#define PAUSE SWITCH, NOP, NOP
#define END PAUSE
#define FINISH LAST_SWITCH, END
#define OUTPUT(a) LAST_SWITCH, MOV(TLB, A) | READ_A(a), END
#define SET(to, index) (MOV(to, B) | SMALL(index))
#define LOAD (MOV(TMUA, A) | READ_A(ADDRESSES))

// The payload: 4 * lane, and the case's first two uniforms.
enum { ADDRESSES = 3, X, Y, OUT, UNWRITTEN };
enum { LIVE_LANES = 0x3fff, OBSERVED_LANE = 5, MEMORY_BYTES = 64 };

struct example {
  const char *name; // if it must fail, part of the error
  const uint64_t *words;
  size_t num_words;
  uint32_t uniforms[4];
  uint32_t output; // of OBSERVED_LANE
};

#define WORDS(...) (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))

struct rig {
  uint8_t memory[MEMORY_BYTES];
  uint32_t output;
  uint32_t barriers;
  enum qpu_status status;
  struct error error;
};

static bool reach_memory(void *user, uint32_t address, uint32_t size, bool writes,
                         struct qpu_bytes *bytes, struct error *error) {
  if (address > MEMORY_BYTES - size)
    return FAIL_WITH(error, "nothing to %s at %u", writes ? "write" : "read", address);
  bytes->data = ((struct rig *)user)->memory + address;
  return true;
}

static bool give_varying(void *user, uint32_t index, struct qpu_vector *partial,
                         struct qpu_vector *constant, struct error *error) {
  (void)user, (void)error;
  *partial = (struct qpu_vector){.lane[OBSERVED_LANE] = 10 + index};
  *constant = (struct qpu_vector){.lane[OBSERVED_LANE] = 20 + index};
  return true;
}

static bool take_colour(void *user, const uint32_t *config, qpu_lanes lanes,
                        const struct qpu_vector *value, struct error *error) {
  (void)config, (void)error;
  if (flag(lanes, OBSERVED_LANE))
    ((struct rig *)user)->output = value->lane[OBSERVED_LANE];
  return true;
}

static bool take_vertex(void *user, uint32_t index, qpu_lanes lanes, const struct qpu_vector *value,
                        struct error *error) {
  return take_colour(user, &index, lanes, value, error);
}

static void run_code(const struct qpu_code *code, const struct example *example, struct rig *rig) {
  struct qpu_draw draw = {{rig, reach_memory, .vpm_write = take_vertex, give_varying, take_colour},
                          example->uniforms,
                          COUNT_OF(example->uniforms),
                          .steps_left = 100};
  struct qpu_launch launch = {&draw, .lanes = LIVE_LANES};
  uint32_t payload[3][QPU_LANES] = {0};
  QPU_EACH_LANE (lane, LIVE_LANES) {
    launch.sample_flags[lane] = 1;
    payload[0][lane] = 4 * lane;
    payload[1][lane] = example->uniforms[0];
    payload[2][lane] = example->uniforms[1];
  }
  struct qpu *qpu = qpu_create(code);
  qpu_start(qpu, &launch);
  for (uint32_t i = 0; i < COUNT_OF(payload); i++)
    qpu_set(qpu, ADDRESSES + i, payload[i]);
  while ((rig->status = qpu_run(qpu, &rig->error)) == QPU_AT_BARRIER)
    rig->barriers++;
  qpu_free(qpu);
}

// Byte n of memory starts as 0x80 + n.
static struct rig run(const struct example *example) {
  struct rig rig = {.status = QPU_FAILED};
  for (uint32_t i = 0; i < MEMORY_BYTES; i++)
    rig.memory[i] = (uint8_t)(0x80 + i);
  uint64_t words[32];
  for (size_t i = 0; i < example->num_words; i++)
    words[i] = example->words[i] ^ IDLE_ADD ^ IDLE_MUL;
  struct qpu_code *code = qpu_decode(&(struct sn_v3d_program){.threads = 4}, words,
                                     (uint32_t)example->num_words, &rig.error);
  if (code)
    run_code(code, example, &rig);
  qpu_code_free(code);
  return rig;
}

// ---- Results ----

#define OF_X_AND_Y (READ_A(X) | READ_B(Y))
#define OPERATION(word) WORDS((word) | OF_X_AND_Y, OUTPUT(OUT))
#define FLAG(op, test)                                                                             \
  WORDS(SET(OUT, 0), ADD_ALU(op, NOWHERE, A, B) | OF_X_AND_Y | PUSH_IF(test),                      \
        SET(OUT, 1) | WHERE(IF_A), OUTPUT(OUT))
#define ONLY_LANE_0 (EIDX(NOWHERE) | PUSH_IF(TEST_ZERO))
#define UNDEFINED_FLAG (ADD_ALU(OR, NOWHERE, A, A) | READ_A(UNWRITTEN) | PUSH_IF(TEST_ZERO))
#define SKIP_UNLESS_ANY_IDLE(polled)                                                               \
  WORDS(ADD_ALU(187, NOWHERE, 0, 2) | PUSH_IF(TEST_ZERO), BRANCH(ALL_NOT_A, polled, 1), NOP, NOP,  \
        SET(OUT, 1), SET(OUT, 2), OUTPUT(OUT))
#define ACCESS(op, type) (0xffffff80U | (op) << 3 | (type))
#define CONFIGURED_ACCESS (MOV(TMUAU, A) | READ_A(ADDRESSES))

#define ONE 0x3f800000U
#define TWO 0x40000000U
#define NOT_A_NUMBER 0x7fc00000U
#define MINUS 0x80000000U

static const struct example results[] = {
    {"a shift takes 5 bits", OPERATION(ADD_ALU(SHL, OUT, A, B)), {1, 33}, 2},
    {"asr", OPERATION(ADD_ALU(ASR, OUT, A, B)), {MINUS, 31}, UINT32_MAX},
    {"ror", OPERATION(ADD_ALU(ROR, OUT, A, B)), {3, 1}, MINUS | 1},
    {"smul24", OPERATION(MUL_ALU(9, OUT, A, B)), {0x01ffffff, 3}, -3U},
    {"denormals are kept", OPERATION(ADD_ALU(FADD, OUT, A, B)), {1, 2}, 3},
    {"fmin prefers a number", OPERATION(ADD_ALU(FMIN, OUT, A, B)), {NOT_A_NUMBER, TWO}, TWO},
    {"swapped, it is fmax", OPERATION(ADD_ALU(FMIN, OUT, B, A)), {ONE, TWO}, TWO},
    {"ftoiz saturates", OPERATION(ADD_ALU(245, OUT, A, 7)), {0x7f000000}, INT32_MAX},
    {"ftouz saturates", OPERATION(ADD_ALU(246, OUT, A, 3)), {MINUS | TWO}, 0},
    {"a half may be denormal",
     OPERATION(ADD_ALU(VFPACK, OUT, A, B)),
     {0x33c00000, ONE},
     0x3c000002},
    {"a half is unpacked", OPERATION(MUL_ALU(14, OUT, A, 3)), {0x00010000}, 0x33800000},
    {"a packed write keeps the other half",
     WORDS(MUL_ALU(15, X, B, 1) | READ_B(Y), OUTPUT(X)),
     {0x12345678, ONE},
     0x3c005678},
    {"multop completes umul24, once",
     WORDS(MULTOP(A, B) | OF_X_AND_Y, UMUL24(R0, A, B) | OF_X_AND_Y,
           UMUL24(R0 + 1, A, B) | OF_X_AND_Y, ADD_ALU(SUB, OUT, 0, 1), OUTPUT(OUT)),
     {0x05000001, 3},
     0x0f000000},
    {"both ALUs read before either writes",
     WORDS(ADD_ALU(OR, X, B, B) | MOV(Y, A) | OF_X_AND_Y, OUTPUT(Y)),
     {1, 2},
     1},
    {"add carries", FLAG(ADD, TEST_CARRY), {UINT32_MAX, 1}, 1},
    {"sub borrows", FLAG(SUB, TEST_CARRY), {1, MINUS}, 1},
    {"min carries if the first is greater", FLAG(MIN, TEST_CARRY), {1, MINUS}, 1},
    {"fcmp carries if at most", FLAG(FCMP, TEST_CARRY), {MINUS, 0}, 1},
    {"a NaN is unordered", FLAG(FCMP, TEST_CARRY), {NOT_A_NUMBER, 0}, 0},
    {"a push moves A to B",
     WORDS(SET(OUT, 0), ONLY_LANE_0, UNDEFINED_FLAG, SET(OUT, 7) | WHERE(IF_NOT_B), OUTPUT(OUT)),
     {0},
     7},
    {"flags survive a thread switch",
     WORDS(ONLY_LANE_0, PAUSE, SET(OUT, 7) | WHERE(IF_NOT_A), OUTPUT(OUT)),
     {0},
     7},
    {"flnafirst finds one lane",
     WORDS(ADD_ALU(SUB, NOWHERE, A, B) | READ_A(ADDRESSES) | READ_B(X) | PUSH_IF(TEST_CARRY),
           ADD_ALU(187, OUT, 0, 3), OUTPUT(OUT)),
     {4 * OBSERVED_LANE},
     1},
    {"the SFU writes r4",
     WORDS(SET(SFU_RECIP, 41), NOP, NOP, MOV(OUT, 4), OUTPUT(OUT)),
     {0},
     0x3f000000},
    {"r5 lags a word behind ldvary",
     WORDS(VARYING(R0), VARYING(R0 + 1), ADD_ALU(ADD, OUT, 1, 5), OUTPUT(OUT)),
     {0},
     11 + 20},
    {"a branch has three delay slots",
     WORDS(BRANCH(TAKEN, POLL_ALL, 1), NOP, NOP, SET(OUT, 1), SET(OUT, 2), OUTPUT(OUT)),
     {0},
     1},
    {"an idle lane sways a branch that polls all", SKIP_UNLESS_ANY_IDLE(POLL_ALL), {0}, 2},
    {"or one that polls its quad", SKIP_UNLESS_ANY_IDLE(POLL_LIVE_QUADS), {0}, 2},
    {"but not one that polls live lanes", SKIP_UNLESS_ANY_IDLE(POLL_LIVE_LANES), {0}, 1},
    {"the stream branches",
     WORDS(WITH_STREAM(JUMP), NOP, NOP, NOP, UNIFORM_TO(OUT), OUTPUT(OUT)),
     {8, 0, 0, 9},
     9},
    {"unifa advances",
     WORDS(UNIFORM_TO(UNIFA), NOP, NOP, NOP, FROM_UNIFA, FROM_UNIFA, MOV(OUT, 5), OUTPUT(OUT)),
     {8},
     0x8f8e8d8c},
    {"a signed byte",
     WORDS(CONFIGURED_ACCESS, RESULT(OUT), OUTPUT(OUT)),
     {ACCESS(QPU_TMU_REGULAR, 0)},
     0xffffff94},
    {"an atomic serves a lane at a time",
     WORDS(SET(TMUAU, 0), RESULT(OUT), OUTPUT(OUT)),
     {ACCESS(QPU_TMU_OR_OR_DEC, 7)},
     0x83828180 - OBSERVED_LANE},
    {"a quad's idle lanes may load from anywhere",
     WORDS(CONFIGURED_ACCESS, RESULT(OUT), OUTPUT(OUT)),
     {0xffffff7f},
     0x97969594},
    {"a lane that does not load gets nothing",
     WORDS(ONLY_LANE_0, LOAD | WHERE(IF_A), RESULT(OUT), OUTPUT(OUT)),
     {0},
     QPU_UNDEFINED_WORD},
    {"a second xor takes garbage out again",
     WORDS(ADD_ALU(XOR, OUT, A, B) | READ_A(X) | READ_B(UNWRITTEN),
           ADD_ALU(XOR, OUT, A, B) | READ_A(OUT) | READ_B(UNWRITTEN), OUTPUT(OUT)),
     {7},
     7},
    {"a known zero settles an and",
     WORDS(ADD_ALU(AND, OUT, A, B) | READ_A(UNWRITTEN) | SMALL(0), OUTPUT(OUT)),
     {0},
     0},
    {"a false test settles a flag",
     WORDS(SET(OUT, 3), UNDEFINED_FLAG, EIDX(NOWHERE) | AND_ZERO, SET(OUT, 4) | WHERE(IF_A),
           OUTPUT(OUT)),
     {0},
     3},
    {"an undefined flag spoils a write",
     WORDS(SET(OUT, 3), UNDEFINED_FLAG, SET(OUT, 4) | WHERE(IF_A), OUTPUT(OUT)),
     {0},
     QPU_UNDEFINED_WORD},
    {"a discarded lane writes no colour", WORDS(SETMSF(B) | SMALL(0), OUTPUT(X)), {1}, 0},
};

static void check_result(const void *data) {
  const struct example *example = data;
  struct rig rig = run(example);
  if (rig.status != QPU_ENDED)
    FAIL("%s", rig.error.text);
  CHECK_EQ(rig.output, example->output);
}

TEST(words_give_their_results) {
  for (size_t i = 0; i < COUNT_OF(results); i++)
    test_case(check_result, &results[i], "%s", results[i].name);
}

TEST(a_thread_waits_at_the_switch_after_a_barrier) {
  struct rig rig = run(&(struct example){.words = WORDS(BARRIER, PAUSE, BARRIER, FINISH)});
  CHECK_EQ(rig.status, QPU_ENDED);
  CHECK_EQ(rig.barriers, 2);
}

// ---- Faults ----

#define FAULT(error, ...)                                                                          \
  { error, .words = WORDS(__VA_ARGS__) }
#define FAULT_WITH(uniform, error, ...)                                                            \
  {                                                                                                \
    error, WORDS(__VA_ARGS__), .uniforms = { uniform }                                             \
  }
#define DATA SET(TMUD, 0)

static const struct example faults[] = {
    // One word.
    FAULT("word 1 (0x3f403186bb800000): the signal is unknown", NOP, AT(26, 53)),
    FAULT("add ALU's operation is unknown", ADD_ALU(184, 0, 0, 0)),
    FAULT("mul ALU's operation is unknown", MUL_ALU(11, 0, 0, 0)),
    FAULT("flags field is unknown", AT(16, 46)),
    FAULT("small immediate is unknown", SET(0, 48)),
    FAULT("magic register is unknown", SET(R0 + 30, 0)),
    FAULT("the word is unknown", BRANCH(1, POLL_ALL, 0)),
    FAULT("only relative branches", JUMP ^ AT(1, 12)),
    FAULT("the branch leaves the program", JUMP, NOP, NOP, NOP),
    FAULT("reads a register beyond", MOV(0, A) | READ_A(32)),
    FAULT("writes a register beyond", UNIFORM_TO(32)),
    FAULT("one register twice", EIDX(R0) | MOV(R0, 1)),
    FAULT("two accesses", MOV(TMUD, 0) | RESULT(0)),
    FAULT("two accesses", ADD_ALU(186, 0, 0, 5) | MOV(TMUD, 0)),
    FAULT("two uniforms", MOV(TMUAU, 0) | UNIFORM),
    FAULT("only to the register file", ADD_ALU(186, R0, 0, 5)),
    FAULT("without a result sets flags", PUSH_IF(TEST_ZERO)),
    FAULT("the carry is known only", ADD_ALU(XOR, 0, 0, 1) | PUSH_IF(TEST_CARRY)),
    FAULT("half of a magic register", MUL_ALU(15, TLB, 0, 1)),
    FAULT("anything but barrierid", MOV(SYNCB, 0)),
    FAULT("whole thread has a condition", MOV(UNIFA, 0) | WHERE(IF_A)),
    FAULT("a signal writes a magic register", UNIFORM_TO(TMUD)),
    // Latencies and delay slots.
    FAULT("r4 is read before", SET(SFU_RECIP, 0), NOP, MOV(0, 4)),
    FAULT("r4 is written while", SET(SFU_RECIP, 0), SET(R4, 0)),
    FAULT("r5 is written just as", VARYING(0), UNIFORM),
    FAULT("r5 is written just as", BRANCH(TAKEN, POLL_ALL, 1), NOP, NOP, VARYING(0), NOP, UNIFORM),
    FAULT("ldunifa is within 3 words", SET(UNIFA, 0), NOP, NOP, FROM_UNIFA),
    FAULT("a branch is within 3 words", SET(UNIFA, 0), NOP, NOP, JUMP, FINISH),
    FAULT("just after setmsf", SETMSF(B) | SMALL(0), BRANCH(ANY_A, POLL_LIVE_LANES, 0), FINISH),
    FAULT("a branch is in a branch's", JUMP, NOP, NOP, JUMP, FINISH),
    FAULT("a thread switch is in a branch's", JUMP, NOP, NOP, FINISH),
    FAULT("unifa is written in a branch's", JUMP, NOP, NOP, SET(UNIFA, 0), NOP),
    FAULT("a uniform is loaded in a branch's", JUMP, NOP, NOP, UNIFORM, NOP),
    FAULT("unifa overlaps a thread switch", SWITCH | UNIFORM_TO(UNIFA)),
    FAULT("a branch is in a thread switch's", SWITCH, NOP, JUMP, FINISH),
    FAULT("would land in another thread", SWITCH, NOP, SET(SFU_RECIP, 0)),
    FAULT("ldvary is in a thread switch's", SWITCH, NOP, VARYING(0)),
    FAULT("a thread switch is in a thread switch's", SWITCH, NOP, SWITCH),
    // Thread switches and the end.
    FAULT("r2 was lost", SWITCH, NOP, SET(R0 + 2, 0), MOV(0, 2)),
    FAULT("rtop was lost", MULTOP(A, A), PAUSE, UMUL24(0, A, A)),
    FAULT("without a last thread switch", END),
    FAULT("signalled again", LAST_SWITCH, FINISH),
    FAULT("before the last thread switch", SWITCH, SWITCH, SET(TLB, 0)),
    FAULT("file is written as the thread ends", LAST_SWITCH, SWITCH, NOP, SET(9, 0)),
    FAULT("next thread's payload", LAST_SWITCH, SWITCH, MOV(R0, A) | READ_A(2)),
    FAULT("vpmwt or ldvary", LAST_SWITCH, SWITCH | VPMWT),
    FAULT("a uniform is loaded in the thread's last", LAST_SWITCH, SWITCH, UNIFORM),
    FAULT("tmuwt is in the thread's last word", LAST_SWITCH, SWITCH, NOP, TMUWT),
    FAULT("no vpmwt", STVPMV(B, B) | SMALL(0), FINISH),
    FAULT("between two barriers", BARRIER, BARRIER),
    FAULT("between a barrier and the thread's end", LAST_SWITCH, BARRIER, END),
    // The TMU.
    FAULT("output FIFO overflows", LOAD, LOAD, LOAD, LOAD, LOAD),
    FAULT("overflows the TMU's input FIFO", DATA, DATA, DATA, DATA, LOAD),
    FAULT("ldtmu has no result", LOAD, RESULT(0), RESULT(0)),
    FAULT("result is outstanding at a barrier", LOAD, BARRIER),
    FAULT("result is outstanding at the thread's end", LOAD, FINISH),
    FAULT("between a store and a barrier", BARRIER, DATA, LOAD, PAUSE),
    FAULT("between a store and the thread's end", DATA, LOAD, FINISH),
    FAULT("half written at a thread switch", DATA, PAUSE),
    FAULT("a store of 1 elements has 2", DATA, DATA, LOAD),
    FAULT("has a texture's parameters", CONFIGURE | LOAD),
    FAULT("has more than one byte", CONFIGURED_ACCESS),
    FAULT_WITH(ACCESS(QPU_TMU_ADD, 7), "has 0 words of data", CONFIGURED_ACCESS),
    FAULT_WITH(ACCESS(QPU_TMU_CMPXCHG, 7), "has type 7", DATA, DATA, CONFIGURED_ACCESS),
    FAULT_WITH(ACCESS(12, 7), "operation 12 is unknown", CONFIGURED_ACCESS),
    FAULT_WITH(ACCESS(QPU_TMU_REGULAR, 2), "at 0xc crosses a multiple of 16", CONFIGURED_ACCESS),
    FAULT("is misaligned", SET(TMUA, 2)),
    FAULT("nothing to read", SET(TMUA, 16)),
    FAULT("has no configuration", SET(TMUS, 0)),
    FAULT("more than 3 configuration words", CONFIGURE, CONFIGURE, CONFIGURE, CONFIGURE),
    FAULT("parameter is written twice", SET(TMUT, 0), SET(TMUT, 0)),
    FAULT("asks for no result", CONFIGURE, SET(TMUS, 0)),
    FAULT_WITH(1, "this stage has no lookup", CONFIGURE, SET(TMUS, 0)),
    // The stream, unifa and the sample flags.
    FAULT("uniform 4 of a stream of 4", UNIFORM, UNIFORM, UNIFORM, UNIFORM, UNIFORM),
    FAULT_WITH(2, "branches by 2 bytes", WITH_STREAM(JUMP), FINISH),
    FAULT("unifa differs between lanes 0 and 1", MOV(UNIFA, A) | READ_A(ADDRESSES)),
    FAULT("before any write of unifa", FROM_UNIFA),
    FAULT("unifa, 0x2, is misaligned", SET(UNIFA, 2), NOP, NOP, NOP, FROM_UNIFA),
    FAULT("VPM differs between lanes", STVPMV(A, A) | READ_A(ADDRESSES)),
    FAULT("brings lane 14 to life", SETMSF(B) | SMALL(1)),
};

static const struct example undefined_uses[] = {
    FAULT("the branch's condition", UNDEFINED_FLAG, BRANCH(ANY_A, POLL_LIVE_LANES, 0), FINISH),
    FAULT("the load's address", MOV(TMUA, A) | READ_A(UNWRITTEN)),
    FAULT("the store's condition", UNDEFINED_FLAG, DATA, LOAD | WHERE(IF_A)),
    FAULT_WITH(0xffffff7f, "the store's address is undefined in lane 14", DATA, CONFIGURED_ACCESS),
    FAULT("the load's address", ADD_ALU(XOR, OUT, A, B) | READ_A(X) | READ_B(UNWRITTEN),
          ADD_ALU(XOR, TMUA, A, B) | READ_A(OUT) | READ_B(X)),
    FAULT("the address in unifa", MOV(UNIFA, A) | READ_A(UNWRITTEN)),
    FAULT("the write's condition", LAST_SWITCH, UNDEFINED_FLAG, SET(TLB, 0) | WHERE(IF_A)),
};

static void check_stop(const struct example *example, enum qpu_status status) {
  struct rig rig = run(example);
  CHECK_CONTAINS(rig.error.text, example->name);
  CHECK_EQ(rig.status, status);
}

static void check_fault(const void *example) {
  check_stop(example, QPU_FAILED);
}

static void check_undefined_use(const void *example) {
  check_stop(example, QPU_UNDEFINED);
}

TEST(each_broken_rule_is_named) {
  for (size_t i = 0; i < COUNT_OF(faults); i++)
    test_case(check_fault, &faults[i], "%s", faults[i].name);
}

TEST(an_undefined_value_may_decide_nothing) {
  for (size_t i = 0; i < COUNT_OF(undefined_uses); i++)
    test_case(check_undefined_use, &undefined_uses[i], "%s", undefined_uses[i].name);
}

TEST(a_loop_without_an_exit_runs_out_of_steps) {
  const uint64_t back = BRANCH(TAKEN, POLL_ALL, (1 << 21) - 4) ^ AT(0xff, 24);
  check_stop(&(struct example)FAULT("step limit", back, NOP, NOP, NOP), QPU_OUT_OF_STEPS);
}
