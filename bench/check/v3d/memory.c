// The GPU's 32-bit address space. Each buffer's range is a region of its own between gaps, so an
// access that strays fails, though the hardware would check nothing.
#include <stdio.h>
#include <stdlib.h>

#include "bench/check/v3d/job.h"

enum { GAP = 1 << 16, SCRATCH_GAP = 192, VECTOR_BYTES = 16 };

// The top bit shows a signed comparison. Few data look like addresses here, which matters when
// stored addresses are recognised after the run.
static const uint32_t FIRST_ADDRESS = 0x9d3b0000;

// Gives the region its address, or ends the outcome and is 0.
static uint32_t map(struct job *job, struct region region) {
  uint64_t next = (job->next_address + region.size + GAP - 1) / GAP * GAP + GAP;
  region.address = next > UINT32_MAX ? 0 : (uint32_t)job->next_address;
  if (!region.address) {
    (void)OUTCOME_STOP(job->outcome, RUN_UNSUPPORTED, "more buffers than 32-bit addresses reach");
    return 0;
  }
  region.end = region.size;
  job->next_address = next;
  job->regions = grow(job->regions, job->num_regions, sizeof region);
  job->regions[job->num_regions++] = region;
  return region.address;
}

static uint32_t map_private(struct job *job, struct region region) {
  uint32_t address = map(job, region);
  if (address) {
    struct region *mapped = &job->regions[job->num_regions - 1];
    mapped->data = allocate(region.size + 1, 1);
    mapped->undefined = region.kind == REGION_SCRATCH ? allocate(region.size + 1, 1) : NULL;
  }
  return address;
}

static void map_addressable(struct job *job, uint32_t memory) {
  const struct result *result = &job->outcome->results[memory];
  struct region region = {REGION_STORAGE, "a buffer with a device address", .data = result->data,
                          .size = result->size};
  if (job->workload->memories[memory].addressable && job->program->flags & SN_V3D_USES_ADDRESSES)
    job->device_addresses[memory] = map(job, region);
}

bool job_map_memory(struct job *job) {
  const struct sn_v3d_program *program = job->program;
  const struct workload *workload = job->workload;
  job->next_address = FIRST_ADDRESS;
  job->device_addresses = allocate(workload->num_memories + 1, sizeof(uint64_t));
  for (uint32_t memory = 0; memory < workload->num_memories; memory++)
    map_addressable(job, memory);
  for (uint32_t memory = 0; memory < workload->num_memories; memory++)
    workload_place_addresses(workload, job->device_addresses, memory,
                             job->outcome->results[memory].data);

  struct region push = {REGION_READ_ONLY, .name = "the push constants"};
  push.data = range_bytes(job->outcome, workload->push_constants, &push.size);
  job->push_address = map(job, push);
  job->data_address =
      map(job, (struct region){REGION_READ_ONLY, "the program's data",
                               .data = (uint8_t *)sn_v3d_section(program, SN_V3D_DATA),
                               .size = sizeof(uint32_t) * count_rows(program, SN_V3D_DATA)});
  job->shared_address =
      map_private(job, (struct region){REGION_SHARED, "shared memory",
                                       .size = (size_t)SHARED_SLOTS * program->shared_bytes});
  job->scratch_stride = program->scratch_bytes + SCRATCH_GAP;
  job->scratch_address =
      map_private(job, (struct region){REGION_SCRATCH, "scratch memory",
                                       .size = (size_t)THREAD_INDICES * job->scratch_stride});
  return job->outcome->status == RUN_FINISHED;
}

void job_unmap_memory(struct job *job) {
  for (uint32_t memory = 0; job->device_addresses && memory < job->workload->num_memories; memory++)
    workload_recall_addresses(job->workload, job->device_addresses, memory,
                              job->outcome->results[memory].data);
  for (size_t i = 0; i < job->num_regions; i++) {
    if (job->regions[i].kind == REGION_SHARED || job->regions[i].kind == REGION_SCRATCH) {
      free(job->regions[i].data);
      free(job->regions[i].undefined);
    }
  }
  free(job->regions);
  free(job->device_addresses);
}

bool job_map_buffer(struct job *job, struct resource *resource) {
  const struct sn_v3d_binding *bindings = sn_v3d_section(job->program, SN_V3D_BINDINGS);
  const struct sn_v3d_binding *binding = &bindings[resource->binding];
  const struct descriptor *descriptor = resource->descriptor;
  struct region region = {.kind = REGION_UNBOUND};
  if (descriptor) {
    region.kind = descriptor->kind == DESCRIPTOR_UNIFORM_BUFFER ? REGION_READ_ONLY : REGION_STORAGE;
    region.data = range_bytes(job->outcome, descriptor->range, &region.size);
  }
  (void)snprintf(region.name, sizeof region.name, "buffer %u.%u[%u]", binding->set,
                 binding->binding, resource->element);
  resource->address = map(job, region);
  return resource->address;
}

// The last region that starts at or below the address, or else the first.
static struct region *region_near(const struct job *job, uint32_t address) {
  size_t low = 0;
  for (size_t high = job->num_regions; high - low > 1;) {
    size_t middle = (low + high) / 2;
    *(job->regions[middle].address <= address ? &low : &high) = middle;
  }
  return &job->regions[low];
}

void job_open_window(struct job *job, uint32_t address, size_t offset, size_t size, bool fresh) {
  struct region *region = region_near(job, address);
  region->first = offset;
  region->end = offset + size;
  if (fresh)
    memset(region->data + offset, (uint8_t)GARBAGE, size);
  if (fresh && region->undefined)
    memset(region->undefined + offset, 1, size);
}

// A buffer starts at a multiple of 16 bytes and lies in whole pages, so a load may run on to the
// next such multiple. Any thread may load the first vector of scratch memory, to which programs
// send their inactive lanes. What a load finds in either place is undefined.
static bool read_overhang(struct job *job, const struct region *region, size_t offset,
                          uint32_t size, struct qpu_bytes *bytes) {
  bool is_spare = region->kind == REGION_SCRATCH && job->program->scratch_bytes;
  size_t defined = is_spare ? 0 : region->size;
  size_t padded =
      is_spare ? VECTOR_BYTES : (defined + VECTOR_BYTES - 1) / VECTOR_BYTES * VECTOR_BYTES;
  if ((region->kind > REGION_READ_ONLY && !is_spare) || offset + size > padded ||
      size > sizeof *job->overhang)
    return false;
  *bytes = (struct qpu_bytes){job->overhang[0], job->overhang[1]};
  for (size_t i = 0; i < size; i++) {
    bool inside = offset + i < defined;
    bytes->data[i] = inside ? region->data[offset + i] : (uint8_t)GARBAGE;
    bytes->undefined[i] = (offset + i) / 4 * 4 >= defined; // a word in part is still of use
  }
  return true;
}

bool job_access(void *user, uint32_t address, uint32_t size, bool writes, struct qpu_bytes *bytes,
                struct error *error) {
  struct job *job = user;
  const struct region *region = region_near(job, address);
  size_t offset = address - region->address;
  if (offset >= region->first && offset + size <= region->end) {
    if (writes && region->kind == REGION_READ_ONLY)
      return FAIL_WITH(error, "it stores to %s, which can only be read", region->name);
    job->wrote_memory |= writes && region->kind == REGION_STORAGE;
    *bytes = (struct qpu_bytes){region->data + offset,
                                region->undefined ? region->undefined + offset : NULL};
    return true;
  }
  if (!writes && read_overhang(job, region, offset, size, bytes))
    return true;
  if (offset >= region->size + GAP / 2)
    return FAIL_WITH(error, "the address %#x lies in no buffer", address);
  if (region->kind == REGION_UNBOUND)
    return FAIL_WITH(error, "nothing is bound as %s", region->name);
  return FAIL_WITH(error, "it %s %u bytes at offset %zu of %s, outside bytes %zu to %zu",
                   writes ? "stores" : "loads", size, offset, region->name, region->first,
                   region->end);
}
