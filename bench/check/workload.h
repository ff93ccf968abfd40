// One run of one entry point, described so that the interpreter and a Vulkan device can be given
// exactly the same thing, and what came of it.
//
// All data lies in numbered memories, which everything else refers to: buffers, push constants,
// texels, vertex attributes. A run never changes its workload. Its outcome has the memories as the
// run left them, and one more for the stage's outputs, so that one loop compares everything.
//
// A workload owns its arrays, which grow through WORKLOAD_ADD, and `entry`.
#ifndef BENCH_CHECK_WORKLOAD_H
#define BENCH_CHECK_WORKLOAD_H

#include <stdint.h>

#include "bench/support/memory.h"

enum stage {
  STAGE_COMPUTE,
  STAGE_VERTEX,
  STAGE_FRAGMENT,
  STAGE_GEOMETRY,
  STAGE_TESS_CONTROL,
  STAGE_TESS_EVALUATION,
  STAGE_COUNT
};

static inline bool stage_takes_primitives(enum stage stage) {
  return stage >= STAGE_GEOMETRY;
}

// SPIR-V's ExecutionModel.
uint32_t stage_model(enum stage stage);

// ---- Memory ----

struct memory {
  uint8_t *data;
  size_t size;
  bool addressable; // a shader may reach it through a physical address
};

// The address of a byte of an addressable memory. A device's own addresses differ, so its runner
// translates those that `addresses` lists before the run, and back again after it.
static inline uint64_t memory_address(uint32_t memory, uint32_t offset) {
  return ((uint64_t)memory + 1) << 32 | offset;
}

// Where a 64-bit memory_address is stored.
struct stored_address {
  uint32_t memory;
  uint32_t offset;
};

struct memory_range {
  uint32_t memory;
  uint32_t offset;
  uint32_t size; // 0: there is none
};

// ---- Images ----

// SPIR-V's Image Format enumerants (1 is Rgba32f), and these.
enum { FORMAT_DEPTH32F = 64, FORMAT_BGRA8 };

enum image_dim { IMAGE_1D, IMAGE_2D, IMAGE_3D, IMAGE_CUBE }; // as SPIR-V's Dim

// Texels are packed tightly: x fastest, then y, z, the layer and the level. Every sample of a
// multisampled texel has the one value that is stored.
struct image {
  uint32_t memory;
  enum image_dim dim;
  bool arrayed;
  uint32_t format;
  uint32_t size[3]; // of level 0; 1 for an axis that it lacks
  uint32_t layers;  // six for each cube
  uint32_t levels;
  uint32_t samples; // 1 or 4
};

// These two and `compare_op` are numbered as Vulkan's.
enum filter { FILTER_NEAREST, FILTER_LINEAR };
enum wrap { WRAP_REPEAT, WRAP_MIRRORED_REPEAT, WRAP_CLAMP_TO_EDGE, WRAP_CLAMP_TO_BORDER };

// Coordinates are normalised, the border is transparent black, and there is no bias or anisotropy.
struct sampler {
  enum filter mag_filter;
  enum filter min_filter;
  enum filter mip_filter;
  enum wrap wrap[3];
  float min_lod;
  float max_lod;
  bool compares;
  uint32_t compare_op;
};

// ---- Descriptors ----

// Numbered as VkDescriptorType.
enum descriptor_kind {
  DESCRIPTOR_SAMPLER,
  DESCRIPTOR_COMBINED_IMAGE_SAMPLER,
  DESCRIPTOR_SAMPLED_IMAGE,
  DESCRIPTOR_STORAGE_IMAGE,
  DESCRIPTOR_UNIFORM_TEXEL_BUFFER,
  DESCRIPTOR_STORAGE_TEXEL_BUFFER,
  DESCRIPTOR_UNIFORM_BUFFER,
  DESCRIPTOR_STORAGE_BUFFER,
  DESCRIPTOR_INPUT_ATTACHMENT = 10, // its image is at least as large as the render target
};

// One element of one binding. The elements of a binding have one kind, and no gaps from 0 up.
// Several descriptors may share a memory or an image.
struct descriptor {
  uint32_t set;
  uint32_t binding;
  uint32_t element;
  enum descriptor_kind kind;
  struct memory_range range; // buffers and texel buffers
  uint32_t format;           // texel buffers
  uint32_t image;            // an index into `images`
  uint32_t attachment;       // an input attachment's InputAttachmentIndex
  struct sampler sampler;
};

struct specialisation {
  uint32_t id;
  uint32_t size; // in bytes; 4 for a boolean
  uint64_t bits;
};

// ---- Inputs and outputs of the graphics stages ----

// A location has four 32-bit words. A 64-bit component takes two. A narrower one takes one and is
// held widened, as a 32-bit float or integer of the same value.
enum { MAX_LOCATIONS = 32 };

enum number_kind { NUMBER_FLOAT, NUMBER_SIGNED, NUMBER_UNSIGNED };

// Vertex i reads its four words at byte 16 * i of the memory.
struct attribute {
  uint32_t location;
  enum number_kind kind;
  uint32_t memory;
};

// A fragment input. At window position (x, y), where pixel centres lie at halves, word i is
// a[i] + b[i] * x + c[i] * y without perspective. With it, the triangle's corners keep those
// values. A Flat input has `flat` set, and its words are `bits`.
struct varying {
  uint32_t location;
  enum number_kind kind;
  bool flat;
  uint32_t bits[4];
  float a[4], b[4], c[4];
};

// A colour attachment with four 32-bit components, cleared to zero bits, without blending.
struct colour_target {
  uint32_t location;
  enum number_kind kind;
};

// The outputs of one vertex, patch or pixel. What the shader does not write is zero in the
// interpreter, and anything on a device.
struct output_record {
  uint32_t locations[MAX_LOCATIONS][4];
  uint32_t position[4]; // the vertex stage's built-ins
  uint32_t point_size;
  uint32_t clip_distances[8];
  uint32_t cull_distances[8];
  uint32_t depth;           // a pixel's FragDepth, clamped to [0, 1]
  uint32_t outer_levels[4]; // a patch's
  uint32_t inner_levels[2];
  uint32_t layer; // these three only from the stages that take primitives
  uint32_t viewport;
  uint32_t primitive_id;
  uint32_t stream;       // of an emitted vertex
  uint32_t starts_strip; // 1 for the first emitted vertex and for each after a cut; not for points
  // 1 for a pixel that was not discarded or a vertex that was emitted. Others have no other output.
  uint32_t covered;
};

// Where a record keeps a built-in output, by SPIR-V's number, and in how many bytes; 0 if nowhere.
size_t record_built_in(uint32_t built_in, size_t *offset);

enum tess_domain { TESS_NO_DOMAIN, TESS_ISOLINES, TESS_TRIANGLES, TESS_QUADS };

// How many tessellation levels a domain uses. The others are not kept.
static inline uint32_t domain_outer_levels(enum tess_domain domain) {
  return domain ? domain + 1 : 0;
}

static inline uint32_t domain_inner_levels(enum tess_domain domain) {
  return domain ? domain - 1 : 0;
}

enum { MAX_PATCH_VERTICES = 32, TESS_POINTS = 7 };

// What a geometry or tessellation shader is given.
struct primitives {
  uint32_t count;
  uint32_t first_id; // PrimitiveId counts up from it
  uint32_t vertices; // of each input primitive or patch
  // For each primitive: a geometry shader's Invocations, a control shader's output vertices, or
  // how many of the `coordinates` are evaluated.
  uint32_t invocations;
  // The stage before's output records: for each primitive, its vertices' and then the patch's.
  uint32_t memory;
  uint32_t max_emitted; // by one geometry invocation
  bool emits_points;
  bool feeds_geometry; // so an evaluation shader's Layer and ViewportIndex go nowhere
  enum tess_domain domain;
  float coordinates[TESS_POINTS][2];
};

// The offset in `memory` of a vertex's record, or with `vertices` of the patch's.
static inline size_t primitive_record(const struct primitives *primitives, uint32_t primitive,
                                      uint32_t vertex) {
  return ((size_t)primitive * (primitives->vertices + 1) + vertex) * sizeof(struct output_record);
}

// ---- The workload ----

enum { DEFAULT_SUBGROUP_SIZE = 8 };

struct workload {
  char *entry;
  enum stage stage;
  uint32_t subgroup_size;      // for the interpreter; a device has its own
  uint32_t extra_time;         // for a device: how many times its usual limit it gets on top
  uint64_t step_limit;         // for the interpreter: instructions, summed over invocations
  bool requires_subgroup_size; // a device with another does not run it

  uint32_t groups[3]; // compute
  uint32_t base_group[3];

  // Vertex: one instance, drawn as points, in view 0. The attributes start at the base vertex.
  uint32_t num_vertices;
  uint32_t base_vertex, base_instance, draw_index;

  struct primitives primitives; // geometry and tessellation

  // Fragment: one front-facing triangle, primitive 0 in layer and view 0, covers the whole target,
  // which has one sample and even sides. Its corners are (0, 0), (2 * width, 0) and
  // (0, 2 * height). FragCoord.z is `depth`.
  uint32_t width, height;
  float depth;
  float corner_w[3]; // clip w

  struct memory_range push_constants;

  struct memory *memories;
  struct stored_address *addresses;
  struct image *images;
  struct descriptor *descriptors;
  struct specialisation *specialisations; // the others keep their defaults
  struct attribute *attributes;
  struct varying *varyings;
  struct colour_target *colour_targets;
  size_t num_memories, num_addresses, num_images, num_descriptors, num_specialisations,
      num_attributes, num_varyings, num_colour_targets;
};

// WORKLOAD_ADD(w, images) = (struct image){...}; the right side may not add to the same array.
#define WORKLOAD_ADD(w, array)                                                                     \
  (*((w)->array = grow((w)->array, (w)->num_##array, sizeof *(w)->array),                          \
     &(w)->array[(w)->num_##array++]))

// An empty workload of one group, one vertex or 2 by 2 pixels, with the default limits.
void workload_init(struct workload *workload, enum stage stage, const char *entry);
void workload_free(struct workload *workload);

// Adds zeroed memory, and returns its number.
uint32_t workload_add_memory(struct workload *workload, size_t size);

// Null if there is none.
const struct descriptor *workload_descriptor(const struct workload *workload, uint32_t set,
                                             uint32_t binding, uint32_t element);

// How many output records a run has. Compute: none. Fragment: one a pixel, row by row. Geometry:
// `max_emitted` an invocation. Control: for each patch, its vertices' and then its own. Otherwise
// one a vertex.
size_t workload_records(const struct workload *workload);

// For a runner whose memories have addresses of its own: `bases`, by memory, or 0 for none. The
// first turns the stored addresses in `data`, a copy of one memory, into the runner's. The second
// turns them back after the run, with any that the shader stored.
void workload_place_addresses(const struct workload *workload, const uint64_t *bases,
                              uint32_t memory, uint8_t *data);
void workload_recall_addresses(const struct workload *workload, const uint64_t *bases,
                               uint32_t memory, uint8_t *data);

// Whether the corners' w differ from 1.
bool workload_has_perspective(const struct workload *workload);

// FragCoord.w, the reciprocal of clip w, at a window position.
double workload_inverse_w(const struct workload *workload, double x, double y);

// ---- The outcome ----

enum run_status {
  RUN_FINISHED,
  RUN_UNDEFINED,   // it met undefined behaviour; an undefined value that is only stored is not that
  RUN_STEP_LIMIT,  // on a device, the time limit
  RUN_UNSUPPORTED, // the runner or its device lacks a feature that the module or workload needs
  RUN_UNSTABLE,    // a float error, or an order of invocations, that Vulkan allows could change
                   // which way it branches or where it reads or writes
  RUN_FAILED,      // the runner or the driver refused it or crashed
};

// What the interpreter knows of a byte that it wrote. All the bytes of a scalar have one mark.
enum mark {
  MARK_UNWRITTEN,
  MARK_INTEGER,
  MARK_FLOAT16,
  MARK_FLOAT32,
  MARK_FLOAT64,
  MARK_NORM8,  // a component of a normalised texel or of a packed word, which may be off by
  MARK_NORM16, // one step more than its error, counted in steps
  MARK_ADDRESS,
  MARK_KIND = 0x0f,
  MARK_RELAXED = 0x10,   // computed with RelaxedPrecision somewhere on the way
  MARK_UNDEFINED = 0x20, // any value is right: it comes from an undefined or an unstable one
};

// A memory after the run. A device's runner fills only `data` and `size`.
struct result {
  uint8_t *data;
  size_t size;
  uint8_t *marks; // an enum mark for each byte; null: none was written
  // At half the offset of a float: a bound on how far from it another correct evaluation may be,
  // one that contracts, reassociates or has Vulkan's precision. Null: all are zero.
  float *errors;
};

struct outcome {
  enum run_status status;
  struct error reason; // unless it finished
  // One for each memory of the workload, then one for the array of output records.
  struct result *results;
  size_t num_results;
  uint64_t steps;
  uint64_t iterations; // of all loops; lanes that run together count once
};

// How a runner starts: RUN_FINISHED, a copy of each memory, and zeroed output records.
void outcome_init(struct outcome *outcome, const struct workload *workload);
void outcome_free(struct outcome *outcome);

static inline struct result *outcome_outputs(const struct outcome *outcome) {
  return &outcome->results[outcome->num_results - 1];
}

// Ends a run with another status than RUN_FINISHED, and is false.
#define OUTCOME_STOP(outcome, how, ...)                                                            \
  ((outcome)->status = (how), FAIL_WITH(&(outcome)->reason, __VA_ARGS__))

// Records that a scalar of `size` bytes was written, with its enum mark and its error.
void result_mark(struct result *result, size_t offset, size_t size, unsigned mark, float error);

#endif
