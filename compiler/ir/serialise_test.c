#include "compiler/ir/serialise.h"

#include "compiler/analysis/validate.h"
#include "compiler/ir/serial_format.h"
#include "compiler/testing/random_module.h"

static const char sample[] =
    "capability Shader\n"
    "memory_model Logical, GLSL450\n"
    "entry_point GLCompute, $main, \"main\", $buffer\n"
    "execution_mode $main, LocalSize(8, 8, 1)\n"
    "%file = string \"a/long/path.comp\"\n"
    "$n: u32 = spec_constant 4 [SpecId(7)]\n"
    "type $Node = struct<ptr<PhysicalStorageBuffer, $Node>, f32x4> [Block, 1: Offset(16)]\n"
    "$buffer: ptr<StorageBuffer, $Node> = variable [Binding(3), decorate_id(AlignmentId($n))]\n"
    "function $main() {\n"
    "  %p = deref_struct $buffer, 1\n"
    "  %v = load %p, Aligned(16) @%file:3:1\n"
    "  loop {\n"
    "    %x = phi %v.wzyx, %y\n"
    "    switch $n {\n"
    "      case 1, 2 { fallthrough }\n"
    "      default { store %p, %x }\n"
    "    }\n"
    "    if true { break }\n"
    "  } continue {\n"
    "    %y: f32x4 = function_call $twice, %x\n"
    "  }\n"
    "}\n"
    "function $twice(%a: f32x4) -> f32x4 {\n"
    "  %r = fmul %a, f32x4(2.0) [exact]\n"
    "  return_value %r\n"
    "}\n";

static uint8_t bytes[1 << 16];
static size_t size;

static void save(struct sn_module *m) {
  struct sn_arena *out = &m->env->output;
  size_t start = sn_arena_extend(out, 1) + 1;
  sn_serialise(m, out);
  size = out->top - start;
  CHECK(size < sizeof bytes);
  memcpy(bytes, out->base + start, size);
  sn_arena_drop_to(out, start - 1);
}

// From scratch memory of just that size, so that AddressSanitizer sees any read past the end.
static void load(struct sn_module *m) {
  sn_deserialise(m, memcpy(sn_scratch_bytes(m->env, size), bytes, size), size);
}

static void seal(void) {
  sn_store_word(bytes + 4 * SN_SERIAL_CHECKSUM_WORD,
                sn_serial_checksum(bytes + SN_SERIAL_HEADER_BYTES, size - SN_SERIAL_HEADER_BYTES));
}

static const char *refusal(void) {
  return sn_test_failure(sn_test_module(), load, SINTER_ERROR_INPUT);
}

static void check_round_trip(struct sn_module *m) {
  sn_test_run(m, save);
  struct sn_module *copy = sn_test_module();
  sn_test_run(copy, load);
  sn_test_run(copy, sn_validate);
  CHECK_STR(sn_test_print(copy), sn_test_print(m));
  uint32_t checksum = sn_serial_checksum(bytes, size);
  sn_test_run(copy, save);
  CHECK_EQ(sn_serial_checksum(bytes, size), checksum);
}

TEST(reads_back_the_same_module_and_writes_the_same_bytes) {
  check_round_trip(sn_test_module());
  check_round_trip(sn_test_parse(sample));
  for (uint32_t seed = 0; seed < 200; seed++)
    check_round_trip(sn_test_random_module(seed));
}

TEST(says_what_is_wrong_with_a_header) {
  sn_test_run(sn_test_parse(sample), save);
  bytes[4 * SN_SERIAL_CHECKSUM_WORD]++;
  CHECK_STR(refusal(), "serialised IR is damaged: the checksum differs");
  bytes[4 * SN_SERIAL_FINGERPRINT_WORD]++;
  CHECK_STR(refusal(), "serialised IR comes from a build with other operations");
  bytes[4 * SN_SERIAL_VERSION_WORD] = 99;
  CHECK_CONTAINS(refusal(), "format version 99");
  bytes[0]++;
  CHECK_STR(refusal(), "not serialised IR");
}

TEST(refuses_every_flipped_bit) {
  sn_test_run(sn_test_parse(sample), save);
  for (size_t bit = 0; bit < 8 * size; bit++) {
    bytes[bit / 8] ^= 1 << bit % 8;
    refusal();
    bytes[bit / 8] ^= 1 << bit % 8;
  }
}

TEST(refuses_every_other_length_even_with_the_right_checksum) {
  sn_test_run(sn_test_parse(sample), save);
  size_t whole = size++;
  seal();
  CHECK_CONTAINS(refusal(), "bytes follow its end");
  for (size = 0; size < whole; size++) {
    if (size >= SN_SERIAL_HEADER_BYTES)
      seal();
    CHECK_CONTAINS(refusal(), size < 4 ? "not serialised IR" : "it ends early");
  }
}

static void load_and_validate(void *m) {
  load(m);
  sn_validate(m);
}

// This also feeds the validator IR that is wrong in ways that nobody thought of.
TEST(survives_damage_behind_the_right_checksum) {
  static uint8_t intact[sizeof bytes];
  sn_test_run(sn_test_parse(sample), save);
  memcpy(intact, bytes, size);
  struct sn_module *m = sn_test_module();
  uint64_t state = 0;
  uint32_t outcomes[SINTER_ERROR_INTERNAL + 1] = {0};
  for (int round = 0; round < 20000; round++) {
    memcpy(bytes, intact, size);
    for (int hits = 0; hits <= round % 2; hits++) {
      size_t at = SN_SERIAL_HEADER_BYTES + sn_test_random(&state, size - SN_SERIAL_HEADER_BYTES);
      bytes[at] ^= sn_test_random(&state, round % 3 ? 16 : 256);
    }
    seal();
    outcomes[sn_try(m->env, load_and_validate, m)]++;
    sn_arena_drop_to(&m->env->scratch, 0);
  }
  CHECK(outcomes[SINTER_OK] && outcomes[SINTER_ERROR_INPUT] && outcomes[SINTER_ERROR_INTERNAL]);
  CHECK_EQ(outcomes[SINTER_ERROR_MEMORY], 0);
}
