#include "bench/check/compare.h"

#include <math.h>
#include <string.h>

#include "tools/testing/test.h"

// A storage buffer of four words, or the outputs of a stage, on both sides.
struct pair {
  struct workload workload;
  struct outcome expected, actual;
};

static struct pair make_pair(enum stage stage) {
  struct pair pair;
  workload_init(&pair.workload, stage, "main");
  uint32_t memory = workload_add_memory(&pair.workload, 16);
  WORKLOAD_ADD(&pair.workload, descriptors) = (struct descriptor){
      .set = 1, .binding = 2, .kind = DESCRIPTOR_STORAGE_BUFFER, .range = {memory, 0, 16}};
  outcome_init(&pair.expected, &pair.workload);
  outcome_init(&pair.actual, &pair.workload);
  return pair;
}

static void put(struct pair *pair, size_t memory, size_t offset, float expected, float actual) {
  memcpy(pair->expected.results[memory].data + offset, &expected, sizeof expected);
  memcpy(pair->actual.results[memory].data + offset, &actual, sizeof actual);
}

static struct comparison finish(struct pair *pair, const struct outcome *guide) {
  struct comparison comparison;
  compare_outcomes(&pair->workload, guide, &pair->expected, &pair->actual, &comparison);
  outcome_free(&pair->expected);
  outcome_free(&pair->actual);
  workload_free(&pair->workload);
  return comparison;
}

static struct comparison compare_word(unsigned mark, float error, float expected, float actual) {
  struct pair pair = make_pair(STAGE_COMPUTE);
  put(&pair, 0, 4, expected, actual);
  result_mark(&pair.expected.results[0], 4, 4, mark, error);
  return finish(&pair, &pair.expected);
}

TEST(integers_must_be_equal) {
  CHECK_EQ(compare_word(MARK_INTEGER, 0, 1, 1).checked, 4);
  struct comparison comparison = compare_word(MARK_INTEGER, 0, 1, nextafterf(1, 2));
  CHECK(comparison.differs);
  CHECK_STR(comparison.difference.text, "byte 4 of set 1 binding 2 is 0x3f800001, not 0x3f800000");
}

TEST(floats_get_twice_their_error_and_a_little_slack) {
  CHECK(!compare_word(MARK_FLOAT32, 0, 1, 1 + 4 * 0x1p-23F).differs);
  CHECK(compare_word(MARK_FLOAT32, 0, 1, 1 + 5 * 0x1p-23F).differs);
  CHECK(!compare_word(MARK_FLOAT32, 0.01F, 1, 1.019F).differs);
  CHECK(compare_word(MARK_FLOAT32, 0.01F, 1, 1.021F).differs);
  CHECK(!compare_word(MARK_FLOAT32, 0, 0.0F, -0.0F).differs);
  CHECK(!compare_word(MARK_FLOAT32, 0, NAN, -NAN).differs);
  CHECK(compare_word(MARK_FLOAT32, 1, 1, NAN).differs);
  CHECK(compare_word(MARK_FLOAT32, 1, 131008, INFINITY).differs);
}

TEST(what_could_be_anything_is_not_counted_as_checked) {
  struct comparison undefined = compare_word(MARK_INTEGER | MARK_UNDEFINED, 0, 1, 2);
  CHECK(!undefined.differs);
  CHECK_EQ(undefined.checked, 0);
  CHECK_EQ(compare_word(MARK_FLOAT32, 0.5F, 1, 1).checked, 0);
  CHECK_EQ(compare_word(MARK_UNWRITTEN, 0, 1, 1).checked, 0);
}

TEST(a_stray_write_differs) {
  CHECK(compare_word(MARK_UNWRITTEN, 0, 0, 1).differs);
}

TEST(an_output_that_the_reference_leaves_unwritten_is_free) {
  struct pair pair = make_pair(STAGE_VERTEX);
  put(&pair, 1, 0, 0, 7);
  CHECK(!finish(&pair, &pair.expected).differs);
}

TEST(a_discard_differs) {
  struct pair pair = make_pair(STAGE_FRAGMENT);
  ((struct output_record *)(void *)outcome_outputs(&pair.expected)->data)[3].covered = 1;
  CHECK_STR(finish(&pair, &pair.expected).difference.text,
            "coverage word 0 of pixel (1, 1) is 0x0, not 0x1");
}

static struct comparison compare_by_types(float actual, float nudged_value) {
  struct pair pair = make_pair(STAGE_COMPUTE);
  struct outcome declared;
  struct outcome nudged;
  struct outcome guide;
  outcome_init(&declared, &pair.workload);
  outcome_init(&nudged, &pair.workload);
  result_mark(&declared.results[0], 0, 16, MARK_FLOAT32, 0);
  put(&pair, 0, 8, 100, actual);
  memcpy(nudged.results[0].data + 8, &nudged_value, sizeof nudged_value);
  guide_from_types(&guide, &pair.workload, &declared, &pair.expected);
  loosen_guide(&guide, &pair.expected, &nudged);
  struct comparison comparison = finish(&pair, &guide);
  outcome_free(&guide);
  outcome_free(&nudged);
  outcome_free(&declared);
  return comparison;
}

TEST(without_the_interpreter_floats_get_a_thousandth_and_what_a_nudge_shows) {
  CHECK_EQ(compare_by_types(100.09F, 100).checked, 4);
  CHECK(!compare_by_types(100.09F, 100).differs);
  CHECK(compare_by_types(100.2F, 100).differs);
  CHECK(!compare_by_types(100.2F, 100.05F).differs);
}
