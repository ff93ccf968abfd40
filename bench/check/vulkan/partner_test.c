// A driver validates nothing, and lavapipe lacks 16-bit interfaces, so spirv-val judges partners.
#include "bench/check/vulkan/partner.h"

#include <string.h>

#include "bench/support/process.h"
#include "tools/testing/test.h"

static const char *run(const char *const argv[]) {
  struct process_result result = {0};
  struct error error;
  if (!process_run(argv, 60, &result, &error))
    FAIL("%s", error.text);
  if (!process_succeeded(&result))
    FAIL("%s: %s", argv[0], result.messages.data);
  const char *output = test_format("%s", result.output.data ? result.output.data : "");
  process_result_free(&result);
  return output;
}

static struct slots every_kind_of_slot(void) {
  struct slots slots = {0};
  for (uint32_t bits = 16; bits <= 64; bits *= 2)
    for (enum number_kind kind = NUMBER_FLOAT; kind <= NUMBER_UNSIGNED; kind++)
      for (uint32_t count = 1; count <= 2; count++, slots.count++)
        slots.at[slots.count] =
            (struct slot){.kind = kind, .bits = bits, .count = count, .word = 4 * slots.count};
  slots.at[slots.count++] = (struct slot){
      .builtin = "CullDistance", .is_array = true, .bits = 32, .count = 1, .word = 141};
  return slots;
}

TEST(partners_are_valid_for_every_kind_of_slot) {
  struct slots slots = every_kind_of_slot();
  const char *path = test_format("%s/partner.spv", test_temp_dir());
  for (int captures = 0; captures < 2; captures++) {
    struct bytes spirv = {0};
    struct error error;
    if (!(captures ? partner_capture : partner_feed)(&slots, 3, &spirv, &error))
      FAIL("%s", error.text);
    test_write_file(path, spirv.data, spirv.size);
    bytes_free(&spirv);
    run((const char *[]){"spirv-val", "--target-env", "vulkan1.3", path, NULL});
  }
}

// Reads the interface of a vertex shader with these annotations and one output, %v, of this type.
// The error is empty after a success.
static struct error read_output(const char *annotations, const char *type,
                                struct interface *interface) {
  const char *source = test_format("%s/module.spvasm", test_temp_dir());
  const char *module = test_format("%s.spv", source);
  const char *text = test_format("OpCapability Shader OpMemoryModel Logical GLSL450\n"
                                 "OpEntryPoint Vertex %%main \"main\" %%v\n%s\n"
                                 "%%f = OpTypeFloat 32 %%u = OpTypeInt 32 0\n%s\n"
                                 "%%p = OpTypePointer Output %%t %%v = OpVariable %%p Output\n",
                                 annotations, type);
  test_write_file(source, text, strlen(text));
  run((const char *[]){"spirv-as", source, "-o", module, NULL});
  struct job job = {0};
  job.words = (uint32_t *)test_read_file(module, &job.word_count);
  job.word_count /= sizeof *job.words;
  workload_init(&job.workload, STAGE_VERTEX, "main");
  WORKLOAD_ADD(&job.workload, specialisations) = (struct specialisation){4, 4, 3};
  struct error error = {""};
  struct declarations declarations;
  CHECK(declarations_read(&declarations, &job, &error));
  bool read = interface_read(interface, &declarations, &error);
  CHECK_EQ(read, !*error.text);
  declarations_free(&declarations);
  workload_free(&job.workload);
  return error;
}

TEST(an_interface_follows_decoration_groups_and_specialisations) {
  struct interface interface;
  struct error error =
      read_output("OpDecorate %g Location 5 %g = OpDecorationGroup OpGroupDecorate %g %v\n"
                  "OpDecorate %v Component 2 OpDecorate %n SpecId 4",
                  "%n = OpSpecConstant %u 1 %t = OpTypeArray %f %n", &interface);
  CHECK_STR(error.text, "");
  CHECK_EQ(interface.outputs.count, 3);
  CHECK_EQ(interface.outputs.at[2].word, 4 * 7 + 2);
}

TEST(an_output_past_the_last_location_is_refused) {
  struct interface interface;
  struct error error = read_output("OpDecorate %v Location 31",
                                   "%n = OpConstant %u 2 %t = OpTypeArray %f %n", &interface);
  CHECK_CONTAINS(error.text, "past 31");
}
