// Sizes, and comparisons of made-up results.
#include "bench/micro/micro.h"

#include <string.h>
#include <sys/stat.h>

#include "bench/micro/sizes.h"
#include "tools/testing/test.h"

#define GIB ((int64_t)1 << 30)

static void write_text(const char *path, const char *text) {
  test_write_file(path, text, strlen(text));
}

static void add_cache(const char *folder, int index, const char *type, int level, int kib) {
  const char *own = test_format("%s/index%d", folder, index);
  CHECK_EQ(mkdir(own, 0777), 0);
  write_text(test_format("%s/type", own), test_format("%s\n", type));
  write_text(test_format("%s/level", own), test_format("%d\n", level));
  write_text(test_format("%s/size", own), test_format("%dK\n", kib));
}

TEST(sizes_follow_the_data_caches_and_are_bounded) {
  const char *folder = test_temp_dir();
  json_t *unknown = caches_read(folder);
  CHECK_EQ(size_instructions(unknown, 16 * GIB, SIZE_L1), 128);
  add_cache(folder, 0, "Data", 1, 48);
  add_cache(folder, 1, "Instruction", 1, 32);
  add_cache(folder, 2, "Unified", 2, 2048);
  json_t *two = caches_read(folder);
  CHECK_EQ(size_instructions(two, 16 * GIB, SIZE_L1), 192);
  CHECK_EQ(size_instructions(two, 16 * GIB, SIZE_L3), 0);
  CHECK_EQ(size_instructions(two, 16 * GIB, SIZE_MEMORY) * 64, 4 << 20);
  CHECK(sizes_outgrow_caches(two, 16 * GIB));
  add_cache(folder, 3, "Unified", 3, 300 << 10);
  json_t *huge = caches_read(folder);
  CHECK_EQ(size_instructions(huge, 16 * GIB, SIZE_MEMORY) * 64, 256 << 20);
  CHECK_EQ(size_instructions(huge, GIB, SIZE_MEMORY) * 64, 64 << 20);
  CHECK(!sizes_outgrow_caches(huge, 16 * GIB));
  json_decref(unknown);
  json_decref(two);
  json_decref(huge);
}

struct side {
  double time, instructions; // of the first benchmark; any others never change
  int items, samples, others;
  const char *cpu, *message;
};

static json_t *create_record(const char *name, double time, int items, int samples) {
  json_t *record = json_pack("{s:s, s:i, s:[]}", "name", name, "items", items, "samples_ns");
  for (int i = 0; i < samples; i++)
    json_array_append_new(json_object_get(record, "samples_ns"), json_real(time * (1 + i * 1e-3)));
  return record;
}

static json_t *create_file(struct side side) {
  int samples = side.samples ? side.samples : 9;
  json_t *first = create_record("a", side.time, side.items ? side.items : 8, samples);
  if (side.instructions > 0)
    set_number(first, "instructions", side.instructions);
  if (side.message)
    set_text(first, "message", side.message);
  json_t *records = json_pack("[o]", first);
  for (int i = 0; i < side.others; i++)
    json_array_append_new(records, create_record(test_format("b%d", i), 1, 8, samples));
  return json_pack("{s:s, s:i, s:{s:s}, s:o}", "format", MICRO_FORMAT, "version", 1, "machine",
                   "cpu", side.cpu ? side.cpu : "x", "benchmarks", records);
}

// The gate's verdict, then the first clock's.
static const char *judge(struct side base, struct side new) {
  json_t *files[2] = {create_file(base), create_file(new)};
  struct error error;
  json_t *result = micro_compare(files[0], files[1], (const char *[]){"x", "y"}, 2, &error);
  json_t *clock = json_object_get(find_row(json_object_get(result, "benchmarks"), "a"), "clock");
  const char *text =
      test_format("%s, %s%s", get_text(result, "verdict"), get_text(clock, "verdict"),
                  get_flag(clock, "runs_differ") ? ", differ" : "");
  json_decref(result);
  json_decref(files[0]);
  json_decref(files[1]);
  return text;
}

#define SIDE(...) ((struct side){.time = __VA_ARGS__})

TEST(counts_and_new_failures_trip_the_gate) {
  struct side base = SIDE(1, .instructions = 10);
  CHECK_CONTAINS(judge(base, SIDE(1, .instructions = 10.19)), "pass,");
  CHECK_CONTAINS(judge(base, SIDE(1, .instructions = 10.21)), "fail,");
  CHECK_CONTAINS(judge(base, SIDE(1, .instructions = 5)), "pass,");
  CHECK_CONTAINS(judge(SIDE(1), base), "pass,");
  CHECK_CONTAINS(judge(base, SIDE(1, .message = "wrong")), "fail,");
  CHECK_CONTAINS(judge(SIDE(1, .message = "wrong"), SIDE(1, .message = "wrong")), "pass,");
}

TEST(a_time_has_a_verdict_only_beyond_a_factor_of_two_and_like_for_like) {
  CHECK_STR(judge(SIDE(0.3), SIDE(0.3)), "pass, no evidence of change");
  CHECK_STR(judge(SIDE(0.3), SIDE(0.4)), "pass, no evidence of change, differ");
  CHECK_STR(judge(SIDE(0.3), SIDE(0.9)), "pass, slower, differ");
  CHECK_STR(judge(SIDE(0.9), SIDE(0.3)), "pass, faster, differ");
  CHECK_STR(judge(SIDE(0.3), SIDE(0.9, .cpu = "y")), "pass, no evidence of change, differ");
  CHECK_STR(judge(SIDE(0.3), SIDE(0.9, .items = 9)), "pass, no evidence of change, differ");
}

TEST(many_benchmarks_need_more_samples_for_a_verdict) {
  CHECK_STR(judge(SIDE(1, .samples = 5), SIDE(3, .samples = 5)), "pass, slower, differ");
  CHECK_STR(judge(SIDE(1, .samples = 5, .others = 200), SIDE(3, .samples = 5, .others = 200)),
            "pass, no evidence of change");
  CHECK_STR(judge(SIDE(1, .others = 200), SIDE(3, .others = 200)), "pass, slower, differ");
}

static const char *refusal(int version, const char *benchmarks) {
  const char *path = test_format("%s/m.json", test_temp_dir());
  write_text(path, test_format("\xef\xbb\xbf{\"format\": \"sinter-micro\",\r\n\"version\": %d, "
                               "\"benchmarks\": [%s]}",
                               version, benchmarks));
  CHECK(micro_is_file(path));
  struct error error;
  json_t *results = micro_file_load(path, &error);
  const char *text = test_format("%s", results ? "accepted" : error.text);
  json_decref(results);
  return text;
}

TEST(a_damaged_or_newer_file_is_refused) {
  const char *good = "{\"name\": \"a\", \"items\": 1, \"samples_ns\": [1]}";
  CHECK_STR(refusal(1, good), "accepted");
  CHECK_CONTAINS(refusal(2, good), "newer");
  CHECK_CONTAINS(refusal(1, ""), "m.json: damaged: it lists no benchmarks");
  CHECK_CONTAINS(refusal(1, "{"), "m.json");
  CHECK_CONTAINS(refusal(1, test_format("%s, %s", good, good)), "benchmarks[1].name");
  CHECK_CONTAINS(refusal(1, "{\"name\": \"a\", \"samples_ns\": [\"1\"]}"), "[0].samples_ns");
}
