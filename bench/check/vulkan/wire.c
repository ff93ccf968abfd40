// A job is a header, the workload's struct, and then each run of bytes that those two count.
#include "bench/check/vulkan/wire.h"

#include <stdlib.h>
#include <string.h>

enum { WIRE_VERSION = 1, SPIRV_MAGIC = 0x07230203, SPIRV_HEADER_WORDS = 5 };

#define WORKLOAD_ARRAYS(X)                                                                         \
  X(addresses)                                                                                     \
  X(images)                                                                                        \
  X(descriptors)                                                                                   \
  X(specialisations)                                                                               \
  X(attributes)                                                                                    \
  X(varyings)                                                                                      \
  X(colour_targets)                                                                                \
  X(memories)

struct job_header {
  uint32_t version;
  uint32_t workload_size;
  uint64_t module_size;
  uint64_t entry_size;
};

static void put(struct bytes *out, const void *data, size_t size) {
  if (size)
    bytes_append(out, data, size);
}

void job_encode(struct bytes *out, const void *spirv, size_t size,
                const struct workload *workload) {
  struct job_header header = {WIRE_VERSION, sizeof *workload, size, strlen(workload->entry)};
  put(out, &header, sizeof header);
  put(out, workload, sizeof *workload);
  put(out, spirv, size);
  put(out, workload->entry, header.entry_size);
#define X(array) put(out, workload->array, workload->num_##array * sizeof *workload->array);
  WORKLOAD_ARRAYS(X)
#undef X
  for (size_t i = 0; i < workload->num_memories; i++)
    put(out, workload->memories[i].data, workload->memories[i].size);
}

struct cursor {
  const char *at;
  size_t left;
  bool overrun;
};

// A copy of the next `count` elements, followed by a NUL; null if there are fewer.
static void *take(struct cursor *cursor, size_t count, size_t size) {
  cursor->overrun |= count > cursor->left / size;
  if (cursor->overrun)
    return NULL;
  void *copy = memcpy(allocate(count * size + 1, 1), cursor->at, count * size);
  cursor->at += count * size;
  cursor->left -= count * size;
  return copy;
}

static bool check_module(struct job *job, size_t size, struct error *error) {
  job->word_count = size / sizeof *job->words;
  if (size % sizeof *job->words || job->word_count < SPIRV_HEADER_WORDS)
    return FAIL_WITH(error, "the module is not SPIR-V: it has %zu bytes", size);
  if (job->words[0] == __builtin_bswap32(SPIRV_MAGIC))
    for (size_t i = 0; i < job->word_count; i++)
      job->words[i] = __builtin_bswap32(job->words[i]);
  return job->words[0] == SPIRV_MAGIC ||
         FAIL_WITH(error, "the module is not SPIR-V: it lacks the magic number");
}

bool job_decode(struct job *job, const struct bytes *in, struct error *error) {
  *job = (struct job){0};
  struct job_header header = {0};
  struct workload *workload = &job->workload;
  size_t fixed_size = sizeof header + sizeof *workload;
  if (in->size >= fixed_size)
    memcpy(&header, in->data, sizeof header);
  if (header.version != WIRE_VERSION || header.workload_size != sizeof *workload)
    return FAIL_WITH(error, "vulkan-worker comes from another build than sinter-bench");
  memcpy(workload, in->data + sizeof header, sizeof *workload);
  struct cursor cursor = {.at = in->data + fixed_size, .left = in->size - fixed_size};
  job->words = take(&cursor, header.module_size, 1);
  workload->entry = take(&cursor, header.entry_size, 1);
#define X(array) workload->array = take(&cursor, workload->num_##array, sizeof *workload->array);
  WORKLOAD_ARRAYS(X)
#undef X
  if (!workload->memories)
    workload->num_memories = 0;
  for (size_t i = 0; i < workload->num_memories; i++)
    workload->memories[i].data = take(&cursor, workload->memories[i].size, 1);
  if (cursor.overrun)
    return FAIL_WITH(error, "the job is cut short");
  return check_module(job, header.module_size, error);
}

void job_free(struct job *job) {
  free(job->words);
  workload_free(&job->workload);
}
