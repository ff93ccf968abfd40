// A module and a workload as one run of bytes, on their way to the helper process. Both ends come
// from one build, so the structs travel as they lie in memory.
#ifndef BENCH_CHECK_VULKAN_WIRE_H
#define BENCH_CHECK_VULKAN_WIRE_H

#include "bench/check/workload.h"

struct job {
  uint32_t *words; // the module, in the host's byte order
  size_t word_count;
  struct workload workload;
};

void job_encode(struct bytes *out, const void *spirv, size_t size, const struct workload *workload);

// Free the job even after a failure.
bool job_decode(struct job *job, const struct bytes *in, struct error *error);
void job_free(struct job *job);

#endif
