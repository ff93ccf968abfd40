#include "bench/check/seed.h"

#include "bench/check/texels.h"
#include "tools/testing/test.h"

#define COMPUTE                                                                                    \
  "sinter-ir 1 spirv 1.3\ncapability Shader\nmemory_model Logical, GLSL450\n"                      \
  "entry_point GLCompute, %main, \"main\"\nexecution_mode %main, LocalSize(1, 1, 1)\n"

#define FRAGMENT(interface)                                                                        \
  "sinter-ir 1 spirv 1.3\ncapability Shader\nmemory_model Logical, GLSL450\n"                      \
  "entry_point Fragment, %main, \"main\"" interface "\nexecution_mode %main, OriginUpperLeft\n"

// It lasts until the next call.
static const struct workload *seed_text(const char *text, uint32_t seed, struct error *refusal) {
  static struct seeded seeded;
  seeded_free(&seeded);
  struct program *program = program_create();
  struct error error;
  struct entry_point entry;
  bool done = program_read(program, text, strlen(text), &error) == SINTER_OK &&
              program_entry_point(program, 0, &entry) &&
              seed_workload(&program->module, &entry, seed, 8, &seeded, &error);
  program_destroy(program);
  if (!done && !refusal)
    FAIL("%s", error.text);
  if (!done)
    *refusal = error;
  return done ? &seeded.workload : NULL;
}

static const char buffers[] =
    COMPUTE "type %item = struct<u32, f32> [0: Offset(0), 1: Offset(8)]\n"
            "type %items = runtime_array<%item> [ArrayStride(4096)]\n"
            "type %block = struct<u32, %items> [Block, 0: Offset(0), 1: Offset(16)]\n"
            "%used: ptr<StorageBuffer, %block> = variable [DescriptorSet(1), Binding(3)]\n"
            "%unused: ptr<StorageBuffer, %block> = variable [DescriptorSet(1), Binding(4)]\n"
            "function %main() {\n %p = deref_struct %used, 0\n store %p, 1u\n}\n";

TEST(a_run_time_array_gets_1024_elements_filled_by_type) {
  for (uint32_t seed = 1; seed <= 3; seed++) {
    const struct workload *workload = seed_text(buffers, seed, NULL);
    CHECK_EQ(workload->num_descriptors, 1);
    const struct descriptor *descriptor = workload_descriptor(workload, 1, 3, 0);
    CHECK_EQ(descriptor->kind, DESCRIPTOR_STORAGE_BUFFER);
    CHECK_EQ(descriptor->range.size, 16 + 1024 * 4096);
    float last;
    memcpy(&last, workload->memories[0].data + 16 + (size_t)1023 * 4096 + 8, sizeof last);
    CHECK(last * last >= 0.002F && last * last <= 4);
  }
}

static uint64_t first_item(uint32_t seed) {
  uint64_t bits;
  memcpy(&bits, seed_text(buffers, seed, NULL)->memories[0].data + 20, sizeof bits);
  return bits;
}

TEST(a_seed_decides_the_contents) {
  CHECK_EQ(first_item(1), first_item(1));
  CHECK(first_item(1) != first_item(1 + SEED_STYLES));
}

TEST(a_pointer_gets_the_address_of_a_region) {
  const struct workload *workload =
      seed_text(COMPUTE "type %node = struct<f32> [Block, 0: Offset(0)]\n"
                        "type %push = struct<u32, ptr<PhysicalStorageBuffer, %node>> "
                        "[Block, 0: Offset(0), 1: Offset(8)]\n"
                        "%v: ptr<PushConstant, %push> = variable\n"
                        "function %main() {\n %p = deref_struct %v, 0\n}\n",
                1, NULL);
  CHECK_EQ(workload->num_addresses, 1);
  CHECK_EQ(workload->addresses[0].offset, 8);
  uint64_t address;
  memcpy(&address, workload->memories[workload->push_constants.memory].data + 8, sizeof address);
  CHECK_EQ(address, memory_address(1, 0));
  CHECK(workload->memories[1].addressable);
}

TEST(a_huge_buffer_is_refused) {
  struct error refusal = {""};
  CHECK(!seed_text(COMPUTE
                   "type %a = array<u32, 4000000000u> [ArrayStride(4)]\n"
                   "type %block = struct<%a> [Block, 0: Offset(0)]\n"
                   "%v: ptr<StorageBuffer, %block> = variable [DescriptorSet(0), Binding(0)]\n"
                   "function %main() {\n %p = deref_struct %v, 0\n}\n",
                   1, &refusal));
  CHECK_CONTAINS(refusal.text, "more than 256 MiB");
}

TEST(constants_with_one_id_agree_and_sizes_keep_their_defaults) {
  for (uint32_t seed = 1; seed <= SEED_STYLES; seed++) {
    const struct workload *workload =
        seed_text(COMPUTE "%a: u32 = spec_constant 1 [SpecId(0)]\n"
                          "%b: u32 = spec_constant 64 [SpecId(0)]\n"
                          "%length: u32 = spec_constant 1 [SpecId(1)]\n"
                          "type %array = array<u32, %length>\n"
                          "function %main() {\n}\n",
                  seed, NULL);
    CHECK_EQ(workload->num_specialisations, 1);
    CHECK_EQ(workload->specialisations[0].id, 0);
    CHECK_EQ(workload->specialisations[0].bits, 64);
  }
}

TEST(an_image_that_is_compared_gets_a_depth_format) {
  const struct workload *workload = seed_text(
      FRAGMENT("") "let %t = sampled_image<image<f32, 2D, 0, 0, 0, 1, Unknown>>\n"
                   "%v: ptr<UniformConstant, %t> = variable [DescriptorSet(0), Binding(0)]\n"
                   "function %shade(%p: ptr<UniformConstant, %t>) {\n %s = load %p\n"
                   " %x: f32 = image_sample_dref_implicit_lod %s, f32x2(0.5), 0.5\n}\n"
                   "function %main() {\n function_call %shade, %v\n}\n",
      1, NULL);
  CHECK(workload->descriptors[0].sampler.compares);
  CHECK_EQ(workload->images[0].format, FORMAT_DEPTH32F);
  CHECK_EQ(workload->memories[0].size, (256 + 64 + 16 + 4 + 1) * 4);
}

TEST(varyings_take_a_location_for_each_column) {
  const struct workload *workload = seed_text(
      FRAGMENT(", %m, %i, %o") "%m: ptr<Input, matrix<f32x3, 2>> = variable [Location(1)]\n"
                               "%i: ptr<Input, i32> = variable [Flat, Location(5)]\n"
                               "%o: ptr<Output, u32x2> = variable [Location(2)]\n"
                               "function %main() {\n}\n",
      1, NULL);
  CHECK_EQ(workload->num_varyings, 3);
  CHECK_EQ(workload->varyings[1].location, 2);
  CHECK(!workload->varyings[1].flat);
  CHECK(workload->varyings[2].flat);
  CHECK_EQ(workload->varyings[2].kind, NUMBER_SIGNED);
  CHECK_EQ(workload->colour_targets[0].location, 2);
  CHECK_EQ(workload->colour_targets[0].kind, NUMBER_UNSIGNED);
}
