// Older lavapipes guard against hangs by ending loops early. Running one is the only way to tell.
#include "bench/check/vulkan/probe.h"

#include <string.h>

#include "bench/check/vulkan/partner.h"
#include "bench/check/vulkan/run.h"

// Counts up to the buffer's word. The shift, always zero, hides the closed form from the driver.
static const char counting_shader[] =
    "sinter-ir 1 spirv 1.3\n"
    "capability Shader\n"
    "memory_model Logical, GLSL450\n"
    "entry_point GLCompute, %main, \"main\"\n"
    "execution_mode %main, LocalSize(1, 1, 1)\n"
    "type %Buffer = struct<u32> [Block, 0: Offset(0)]\n"
    "%buffer: ptr<StorageBuffer, %Buffer> = variable [DescriptorSet(0), Binding(0)]\n"
    "function %main() {\n"
    "  %word = deref_struct %buffer, 0\n"
    "  %wanted = load %word\n"
    "  loop {\n"
    "    %count: u32 = phi 0u, %next\n"
    "    %done = ugreater_than_equal %count, %wanted\n"
    "    if %done { break }\n"
    "    %zero = shift_right_logical %count, 30u\n"
    "    %step = iadd %zero, 1u\n"
    "    %next = iadd %count, %step\n"
    "    store %word, %next\n"
    "  }\n"
    "}\n";

bool probe_loop_limit(struct gpu *gpu, uint32_t *limit, struct error *error) {
  const uint32_t wanted = 1 << 18;
  struct bytes spirv = {0};
  if (!assemble_ir(counting_shader, &spirv, error))
    return false;
  struct job job = {.words = (uint32_t *)spirv.data, .word_count = spirv.size / sizeof(uint32_t)};
  struct workload *workload = &job.workload;
  workload_init(workload, STAGE_COMPUTE, "main");
  uint32_t memory = workload_add_memory(workload, sizeof wanted);
  memcpy(workload->memories[memory].data, &wanted, sizeof wanted);
  WORKLOAD_ADD(workload, descriptors) =
      (struct descriptor){.kind = DESCRIPTOR_STORAGE_BUFFER, .range = {memory, 0, sizeof wanted}};

  struct pipeline_cache cache = {0};
  struct outcome outcome;
  outcome_init(&outcome, workload);
  run_job(gpu, &cache, &job, &outcome);
  memcpy(limit, outcome.results[memory].data, sizeof *limit);
  if (*limit == wanted)
    *limit = 0;
  outcome_free(&outcome);
  pipeline_cache_free(&cache);
  job_free(&job);
  return outcome.status == RUN_FINISHED ||
         FAIL_WITH(error, "%s cannot run a loop: %s", gpu->properties.deviceName,
                   outcome.reason.text);
}
