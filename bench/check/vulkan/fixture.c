#include "bench/check/vulkan/fixture.h"

#include <string.h>

#include "bench/check/texels.h"
#include "bench/support/process.h"

enum { PATIENCE_SECONDS = 120 };

struct device *fixture_device(void) {
  static struct device *device;
  struct error error;
  if (!device && !(device = device_start(VULKAN_WORKER, PATIENCE_SECONDS, &error)))
    SKIP("%s", error.text);
  return device;
}

static const char *compile(const char *source, enum stage stage, size_t *size) {
  static const char *const suffixes[] = {
      [STAGE_COMPUTE] = "comp", [STAGE_VERTEX] = "vert", [STAGE_FRAGMENT] = "frag"};
  const char *path = test_format("%s/shader.%s", test_temp_dir(), suffixes[stage]);
  const char *module = test_format("%s.spv", path);
  const char *text = test_format("#version 460\n%s\n", source);
  test_write_file(path, text, strlen(text));
  const char *argv[] = {"glslangValidator", "--target-env", "vulkan1.2", "-o", module, path, NULL};
  struct process_result result = {0};
  struct error error;
  if (!process_run(argv, PATIENCE_SECONDS, &result, &error))
    FAIL("%s", error.text);
  if (!process_succeeded(&result))
    FAIL("%s", result.output.data);
  process_result_free(&result);
  return test_read_file(module, size);
}

const struct outcome *fixture_try(struct device *device, const char *source,
                                  const struct workload *workload) {
  static struct outcome outcome;
  size_t size = 0;
  const char *module = compile(source, workload->stage, &size);
  outcome_free(&outcome);
  device_run(device, module, size, workload, &outcome);
  return &outcome;
}

const struct outcome *fixture_run(const char *source, const struct workload *workload) {
  const struct outcome *outcome = fixture_try(fixture_device(), source, workload);
  if (outcome->status == RUN_UNSUPPORTED)
    SKIP("%s", outcome->reason.text);
  if (outcome->status != RUN_FINISHED)
    FAIL("%s", outcome->reason.text);
  return outcome;
}

uint32_t fixture_memory(struct workload *workload, const void *data, size_t size) {
  uint32_t memory = workload_add_memory(workload, size);
  if (data)
    memcpy(workload->memories[memory].data, data, size);
  return memory;
}

uint32_t fixture_buffer(struct workload *workload, enum descriptor_kind kind, uint32_t binding,
                        const void *data, size_t size) {
  uint32_t memory = fixture_memory(workload, data, size);
  WORKLOAD_ADD(workload, descriptors) =
      (struct descriptor){.binding = binding, .kind = kind, .range = {memory, 0, size}};
  return memory;
}

struct descriptor *fixture_image(struct workload *workload, enum descriptor_kind kind,
                                 uint32_t binding, struct image image, const void *texels) {
  uint32_t *counts[] = {&image.size[1], &image.size[2], &image.layers, &image.levels,
                        &image.samples};
  for (size_t i = 0; i < COUNT_OF(counts); i++)
    *counts[i] += !*counts[i];
  image.memory = fixture_memory(workload, texels, image_level_offset(&image, image.levels));
  WORKLOAD_ADD(workload, images) = image;
  WORKLOAD_ADD(workload, descriptors) = (struct descriptor){
      .binding = binding, .kind = kind, .image = workload->num_images - 1, .sampler.max_lod = 16};
  return &workload->descriptors[workload->num_descriptors - 1];
}

uint32_t word_at(const void *data, size_t index) {
  uint32_t word = 0;
  memcpy(&word, (const char *)data + index * sizeof word, sizeof word);
  return word;
}

float float_at(const void *data, size_t index) {
  float value = 0;
  memcpy(&value, (const char *)data + index * sizeof value, sizeof value);
  return value;
}
