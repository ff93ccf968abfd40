// Compute shaders with known answers, one for each way in which data reaches a module.
#include <string.h>

#include "bench/check/vulkan/fixture.h"
#include "compiler/ir/enumerants.h"

#define UINTS "layout(binding = 0) buffer Out { uint words[]; };\n"
#define FLOATS "layout(binding = 0) buffer Out { float values[]; };\n"

// A workload whose memory 0 is the output.
static struct workload with_output(size_t words) {
  struct workload workload;
  workload_init(&workload, STAGE_COMPUTE, "main");
  fixture_buffer(&workload, DESCRIPTOR_STORAGE_BUFFER, 0, NULL, words * sizeof(uint32_t));
  return workload;
}

TEST(buffers_constants_and_groups) {
  struct workload w = with_output(6);
  w.groups[1] = 3;
  fixture_buffer(&w, DESCRIPTOR_UNIFORM_BUFFER, 5, (uint32_t[]){100}, 4);
  w.descriptors[1].set = 2;
  w.push_constants = (struct memory_range){fixture_memory(&w, (uint32_t[]){9, 20}, 8), 4, 4};
  const char *source = UINTS "layout(local_size_x = 2) in;\n"
                             "layout(set = 2, binding = 5) uniform In { uint base; };\n"
                             "layout(push_constant) uniform Push { uint step; };\n"
                             "layout(constant_id = 7) const uint extra = 1;\n"
                             "void main() {\n"
                             "  uint i = 2 * gl_WorkGroupID.y + gl_LocalInvocationID.x;\n"
                             "  words[i] = base + step * i + extra;\n"
                             "}";
  const struct outcome *outcome = fixture_run(source, &w);
  for (uint32_t i = 0; i < 6; i++)
    CHECK_EQ(word_at(outcome->results[0].data, i), 101 + 20 * i);

  // New data reuses the pipeline; a new specialisation may not.
  w.memories[1].data[0] = 200;
  CHECK_EQ(word_at(fixture_run(source, &w)->results[0].data, 1), 221);
  WORKLOAD_ADD(&w, specialisations) = (struct specialisation){7, 4, 3};
  CHECK_EQ(word_at(fixture_run(source, &w)->results[0].data, 1), 223);
  workload_free(&w);
}

TEST(an_array_of_descriptors_shares_a_memory) {
  struct workload w = with_output(2);
  uint32_t memory = fixture_memory(&w, (uint32_t[128]){[0] = 5, [64] = 7}, 512);
  for (uint32_t i = 0; i < 2; i++)
    WORKLOAD_ADD(&w, descriptors) = (struct descriptor){.binding = 1,
                                                        .element = i,
                                                        .kind = DESCRIPTOR_STORAGE_BUFFER,
                                                        .range = {memory, 256 * i, 16 + 16 * i}};
  const struct outcome *outcome =
      fixture_run(UINTS "layout(binding = 1) buffer In { uint v[]; } parts[2];\n"
                        "void main() {\n"
                        "  words[0] = 10 * parts[0].v[0] + parts[1].v[0];\n"
                        "  words[1] = parts[1].v.length();\n"
                        "}",
                  &w);
  CHECK_EQ(word_at(outcome->results[0].data, 0), 57);
  CHECK_EQ(word_at(outcome->results[0].data, 1), 8);
  workload_free(&w);
}

TEST(access_out_of_bounds_is_harmless) {
  struct workload w = with_output(2);
  const struct outcome *outcome = fixture_run(
      UINTS "void main() { words[words[0] + 90000000] = 1; words[1] = 3 + words[80000000]; }", &w);
  CHECK_EQ(word_at(outcome->results[0].data, 1), 3);
  workload_free(&w);
}

TEST(samples_levels_layers_and_faces) {
  struct workload w = with_output(5);
  const float texels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  struct image layered = {.dim = IMAGE_2D,
                          .arrayed = true,
                          .format = SN_ImageFormatR32f,
                          .size = {2, 2},
                          .layers = 2,
                          .levels = 2};
  struct image cube = {.dim = IMAGE_CUBE, .format = SN_ImageFormatR32f, .size = {1}, .layers = 6};
  struct image depth = {.dim = IMAGE_2D, .format = FORMAT_DEPTH32F, .size = {1}};
  fixture_image(&w, DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 1, layered, texels)->sampler.mag_filter =
      FILTER_LINEAR;
  fixture_image(&w, DESCRIPTOR_SAMPLED_IMAGE, 2, cube, texels);
  WORKLOAD_ADD(&w, descriptors) = (struct descriptor){.binding = 3, .kind = DESCRIPTOR_SAMPLER};
  fixture_image(&w, DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 4, depth, (float[]){0.5F})->sampler =
      (struct sampler){.compares = true, .compare_op = 1}; // less
  const struct outcome *outcome = fixture_run(
      FLOATS "layout(binding = 1) uniform sampler2DArray layered;\n"
             "layout(binding = 2) uniform textureCube cube;\n"
             "layout(binding = 3) uniform sampler nearest;\n"
             "layout(binding = 4) uniform sampler2DShadow depth;\n"
             "void main() {\n"
             "  values[0] = textureLod(layered, vec3(0.5, 0.5, 1), 0).x;\n"
             "  values[1] = textureLod(layered, vec3(0.5, 0.5, 1), 1).x;\n"
             "  values[2] = textureLod(samplerCube(cube, nearest), vec3(0, -1, 0), 0).x;\n"
             "  values[3] = textureLod(depth, vec3(0.5, 0.5, 0.25), 0);\n"
             "  values[4] = textureLod(depth, vec3(0.5, 0.5, 0.75), 0);\n"
             "}",
      &w);
  const float expected[] = {6.5F, 10, 4, 1, 0};
  for (size_t i = 0; i < COUNT_OF(expected); i++)
    CHECK_EQ(word_at(outcome->results[0].data, i), word_at(expected, i));
  workload_free(&w);
}

TEST(storage_images_and_texel_buffers_come_back) {
  struct workload w = with_output(1);
  struct image volume = {.dim = IMAGE_3D, .format = SN_ImageFormatR32ui, .size = {2, 1, 2}};
  fixture_image(&w, DESCRIPTOR_STORAGE_IMAGE, 1, volume, (uint32_t[]){1, 2, 3, 4});
  fixture_buffer(&w, DESCRIPTOR_UNIFORM_TEXEL_BUFFER, 2, (uint8_t[]){0, 0, 0, 0, 0, 30, 0, 0}, 8);
  fixture_buffer(&w, DESCRIPTOR_STORAGE_TEXEL_BUFFER, 3, NULL, 8);
  w.descriptors[2].format = SN_ImageFormatRgba8ui;
  w.descriptors[3].format = SN_ImageFormatR32ui;
  const struct outcome *outcome =
      fixture_run("layout(binding = 1, r32ui) uniform uimage3D volume;\n"
                  "layout(binding = 2) uniform usamplerBuffer source;\n"
                  "layout(binding = 3, r32ui) uniform uimageBuffer sink;\n"
                  "void main() {\n"
                  "  uint old = imageAtomicAdd(volume, ivec3(0, 0, 1), texelFetch(source, 1).y);\n"
                  "  imageStore(sink, 1, uvec4(old));\n"
                  "}",
                  &w);
  CHECK(!memcmp(outcome->results[1].data, (uint32_t[]){1, 2, 33, 4}, 16));
  CHECK(!memcmp(outcome->results[3].data, (uint32_t[]){0, 3}, 8));
  workload_free(&w);
}

TEST(every_sample_holds_its_texel) {
  struct workload w = with_output(2);
  struct image image = {
      .dim = IMAGE_2D, .format = SN_ImageFormatRgba8, .size = {2, 2}, .samples = 4};
  fixture_image(&w, DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 1, image,
                (uint32_t[]){0x01020304, 0x11121314, 0x21222324, 0x31323334});
  const struct outcome *outcome =
      fixture_run(UINTS "layout(binding = 1) uniform sampler2DMS image;\n"
                        "void main() {\n"
                        "  words[0] = packUnorm4x8(texelFetch(image, ivec2(1, 0), 0));\n"
                        "  words[1] = packUnorm4x8(texelFetch(image, ivec2(0, 1), 3));\n"
                        "}",
                  &w);
  CHECK_EQ(word_at(outcome->results[0].data, 0), 0x11121314);
  CHECK_EQ(word_at(outcome->results[0].data, 1), 0x21222324);
  workload_free(&w);
}

TEST(addresses_are_translated_both_ways) {
  struct workload w = with_output(4);
  uint32_t target = fixture_memory(&w, (uint32_t[]){1, 2, 3, 4}, 16);
  uint64_t address = memory_address(target, 8);
  w.memories[target].addressable = true;
  memcpy(w.memories[0].data, &address, sizeof address);
  WORKLOAD_ADD(&w, addresses) = (struct stored_address){0, 0};
  const struct outcome *outcome = fixture_run(
      "#extension GL_EXT_buffer_reference : require\n"
      "layout(buffer_reference, buffer_reference_align = 4) buffer Pair { uint a, b; };\n"
      "layout(binding = 0) buffer Out { Pair given, copied; };\n"
      "void main() { given.b += 10 * given.a; copied = given; }",
      &w);
  CHECK_EQ(word_at(outcome->results[target].data, 3), 34);
  CHECK(!memcmp(outcome->results[0].data, (uint64_t[]){address, address}, 16));
  workload_free(&w);
}

TEST(optional_features_are_on) {
  struct workload w = with_output(2);
  const struct outcome *outcome =
      fixture_run("#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                  "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                  "layout(local_size_x = 4) in;\n"
                  "layout(binding = 0) buffer Out { uint8_t bytes[4]; uint size; };\n"
                  "void main() {\n"
                  "  bytes[gl_LocalInvocationIndex] = uint8_t(subgroupInclusiveAdd(2u));\n"
                  "  size = gl_SubgroupSize;\n"
                  "}",
                  &w);
  CHECK_EQ(word_at(outcome->results[0].data, 0), 0x08060402);
  CHECK_EQ(word_at(outcome->results[0].data, 1), device_subgroup_size(fixture_device()));
  workload_free(&w);
}

TEST(another_subgroup_size_cannot_be_required) {
  struct workload w = with_output(1);
  w.subgroup_size = 2 * device_subgroup_size(fixture_device());
  w.requires_subgroup_size = true;
  struct outcome outcome;
  device_run(fixture_device(), "", 0, &w, &outcome);
  CHECK_EQ(outcome.status, RUN_UNSUPPORTED);
  CHECK_CONTAINS(outcome.reason.text, "subgroups");
  outcome_free(&outcome);
  workload_free(&w);
}
