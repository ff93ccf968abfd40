// One draw or dispatch of one program on an emulated V3D 4.2: what the driver and the
// fixed-function hardware do around the QPUs. docs/v3d/interface.md is the contract with the
// compiler.
#ifndef BENCH_CHECK_V3D_JOB_H
#define BENCH_CHECK_V3D_JOB_H

#include "bench/check/emulator/container.h"
#include "bench/check/emulator/stage.h"
#include "bench/check/v3d/qpu.h"

enum {
  NUM_QPUS = 8,
  THREAD_INDICES = 4 * NUM_QPUS, // the values of tidx
  SHARED_SLOTS = 16,
  MAX_RENDER_TARGETS = 4,
  MAX_VPM_WORDS = 72, // of one vertex: the hardware's own, and 64 attributes or varyings
};

enum region_kind {
  REGION_STORAGE,
  REGION_READ_ONLY,
  REGION_SHARED,
  REGION_SCRATCH,
  REGION_UNBOUND,
};

// A stretch of the address space. A gap lies on either side.
struct region {
  enum region_kind kind;
  char name[48];
  uint32_t address;
  uint8_t *data;
  uint8_t *undefined; // as in struct qpu_bytes
  size_t size;
  size_t first, end; // the bytes that the running threads may reach
};

// What the driver has made of one element of a binding.
struct resource {
  uint32_t binding, element;           // as a uniform names them
  const struct descriptor *descriptor; // null: nothing is bound
  uint32_t address;                    // of a buffer, once it is mapped
};

struct job {
  const struct sn_v3d_program *program;
  const struct workload *workload;
  struct outcome *outcome;
  struct qpu_code *code;
  struct qpu_draw draw;
  void *stage; // what the stage's own hooks keep

  struct region *regions; // by address
  struct resource *resources;
  size_t num_regions, num_resources;
  uint64_t next_address;
  uint64_t *device_addresses; // by memory
  uint32_t push_address, data_address, shared_address, scratch_address, scratch_stride;
  uint32_t *uniforms;
  uint32_t threads_started;
  bool wrote_memory;
  uint8_t overhang[2][64]; // the bytes and marks of a load that runs past its buffer's end
};

// A thread, and the tidx that gives it its scratch memory.
struct thread {
  struct qpu *qpu;
  uint32_t index;
};

// What the draws' vertices are transformed by.
static const struct viewport {
  float scale[3], z_offset;
} VIEWPORT = {{128 * 640, 128 * 360, 0.75F}, 0.125F};

static inline uint32_t port_of_built_in(enum spirv_built_in built_in) {
  return SN_V3D_BUILT_IN + built_in;
}

static inline uint32_t count_rows(const struct sn_v3d_program *program,
                                  enum sn_v3d_section section) {
  return program->sections[section].count;
}

// Ends the job as one that broke a rule, and is false.
#define JOB_FAIL(job, ...) OUTCOME_STOP((job)->outcome, RUN_FAILED, __VA_ARGS__)

// Every function below that takes no error ends the job's outcome when it is false.

// ---- file.c ----

extern const struct container v3d_container;

// Checks a whole file, and finds an entry point's program in it. Null, with the cause, otherwise.
// A vertex program's coordinate variant follows it.
const struct sn_v3d_program *v3d_find_program(const void *binary, size_t size, enum stage stage,
                                              const char *entry, struct error *error);

// ---- ports.c ----

// Whether the hardware can be set up to give and take a program's inputs and outputs.
bool v3d_check_ports(const struct sn_v3d_program *program, struct error *error);

// ---- job.c ----

// Decodes the program and does the driver's work. Close the job even if this fails.
bool job_open(struct job *job, const struct sn_v3d_program *program,
              const struct workload *workload, struct outcome *outcome);
void job_close(struct job *job);

// Fills in the launch's draw and thread index.
void job_start_thread(struct job *job, struct thread *thread, struct qpu_launch *launch);
// To its end or to a barrier.
bool job_run_thread(struct job *job, const struct thread *thread, bool *ended);

static inline qpu_lanes lanes_below(size_t count) {
  return count < QPU_LANES ? (1U << count) - 1 : QPU_ALL_LANES;
}

static inline uint32_t word_of_lane(const struct qpu_vector *vector, uint32_t lane) {
  return vector->undefined >> lane & 1 ? QPU_UNDEFINED_WORD : vector->lane[lane];
}

// ---- memory.c ----

// Maps all but the descriptors' buffers, and turns the workload's addresses into the device's.
bool job_map_memory(struct job *job);
// Turns them back.
void job_unmap_memory(struct job *job);
bool job_map_buffer(struct job *job, struct resource *resource);

// Lets threads reach `size` bytes at `offset` of shared or scratch memory, and no others. With
// `fresh`, those lose their contents.
void job_open_window(struct job *job, uint32_t address, size_t offset, size_t size, bool fresh);

bool job_access(void *user, uint32_t address, uint32_t size, bool writes, struct qpu_bytes *bytes,
                struct error *error);

// ---- uniforms.c ----

bool job_fill_uniforms(struct job *job);

// What a state record describes. Null, with the cause, if there is none at the address.
const struct descriptor *job_texture_state(const struct job *job, uint32_t address,
                                           struct error *error);
const struct sampler *job_sampler_state(const struct job *job, uint32_t address,
                                        struct error *error);

// ---- textures.c ----

bool job_lookup(void *user, struct qpu_lookup *lookup, struct error *error);

// ---- compute.c, vertices.c, fragments.c ----

void job_run_workgroups(struct job *job);
void job_run_vertices(struct job *job); // with the coordinate variant
void job_run_fragments(struct job *job);

#endif
