// Sinter, a shader compiler. This is the library's only public header.
//
//   sinter_context *context = sinter_context_create();
//   sinter_options options = SINTER_DEFAULT_OPTIONS;
//   if (sinter_compile(context, &options, words, size) == SINTER_OK)
//     use(sinter_output(context, &size));
//   else
//     report(sinter_error(context));
//   sinter_context_destroy(context);
//
// The library has no global state, never prints and never exits. A context serves one thread at a
// time; any number of contexts may work at once. Keep a context between compiles: a warm one makes
// no system call and never calls malloc.
//
// Structs that the library fills gain fields only at their end, and enums only new values.
#ifndef SINTER_H
#define SINTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SINTER_VERSION "0.1.0"

typedef struct sinter_context sinter_context;

typedef enum sinter_status {
  SINTER_OK = 0,
  SINTER_ERROR_INPUT = 1,       // the input is malformed
  SINTER_ERROR_UNSUPPORTED = 2, // the input needs a stage or feature that the target lacks
  SINTER_ERROR_LIMIT = 3,       // the input is past a documented limit
  SINTER_ERROR_MEMORY = 4,      // memory ran out; the context stays usable
  SINTER_ERROR_USAGE = 5,       // the options are wrong, whatever the input
  SINTER_ERROR_INTERNAL = 6,    // a fault in Sinter, such as a pass that left invalid IR
} sinter_status;

typedef enum sinter_emit {
  SINTER_EMIT_BINARY = 0,   // the target's binary form
  SINTER_EMIT_ASSEMBLY = 1, // the binary, disassembled
  SINTER_EMIT_IR = 2,       // the IR's text form, which sinter_compile also reads
} sinter_emit;

// When the memory of dead IR nodes is won back within a compile. The output is the same under all.
// A build whose allocator is "gc" collects where the arena would compact.
typedef enum sinter_compaction {
  SINTER_COMPACTION_DEFAULT = 0, // when the heap is large and mostly dead
  SINTER_COMPACTION_NEVER = 1,
  SINTER_COMPACTION_EAGER = 2, // between any two passes, if it is mostly dead; "gc": always
} sinter_compaction;

// Sets the specialisation constant with this SpecId. The constant's type decides how `value` is
// read: "true" or "false", an integer in decimal or 0x form, or a float.
typedef struct sinter_spec {
  uint32_t id;
  const char *value;
} sinter_spec;

// ---- The key: what a machine target may know of the pipeline around a shader ----

#define SINTER_KEY_LOCATIONS 32

// Where a binding's descriptors lie in their set. Element e is in slot `first_slot + e`. If it is
// combined, its image is in slot `first_slot + 2 * e` and its sampler in the next.
typedef struct sinter_binding {
  uint32_t set;
  uint32_t binding;
  uint32_t first_slot;
  bool combined; // VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
} sinter_binding;

// Zeros mean "derive it from the module", so start from `{sizeof(sinter_key)}`. Each array has a
// mask of components for each location: bit 0 is x, or red.
typedef struct sinter_key {
  size_t size;
  // In rising order of set and then binding, and with every binding that the shader accesses.
  // Null: the target packs those, and says where in its output.
  const sinter_binding *bindings;
  size_t binding_count;
  uint8_t missing_attributes[SINTER_KEY_LOCATIONS]; // not in the format; read as (0, 0, 0, 1)
  uint8_t dead_varyings[SINTER_KEY_LOCATIONS];      // outputs that the next stage does not read
  uint8_t dead_targets[SINTER_KEY_LOCATIONS];       // colours that nothing stores or blends with
  bool robust; // no index leads out of its variable or buffer; device addresses are not bounded
  // V3D compiles these into its shaders. They count only if `size` covers them all.
  uint32_t narrow_targets; // a bit for each location whose format a 16-bit float can hold
  uint32_t wide_targets;   // and for each whose format it cannot
  uint8_t clip_distances;  // how many the last stage before the rasteriser writes
  bool no_points;          // the primitives are lines or triangles
} sinter_key;

// ---- Measuring hooks ----

// What one run of one pass cost. Bytes cover IR nodes, scratch memory and output alike.
typedef struct sinter_pass_report {
  const char *name;
  bool changed;             // false: the pass left the module as it was
  uint64_t nanoseconds;     // monotonic clock, the hooks' own time left out
  uint64_t allocations;     // made by this run
  uint64_t allocated_bytes; // requested by this run
  uint64_t peak_bytes;      // most held by the whole compile at any time during this run
} sinter_pass_report;

// Any member may be null. A pass that is skipped because it has no work calls no hook.
typedef struct sinter_observer {
  void *user;
  void (*pass_begin)(void *user, const char *name);
  void (*pass_end)(void *user, const sinter_pass_report *report);
  // Receives the IR after each run of the pass that `print_after` names.
  void (*print)(void *user, const char *pass, const char *text, size_t size);
} sinter_observer;

// The live nodes of one struct type, such as "sn_instr" or "sn_src".
typedef struct sinter_node_count {
  const char *type;
  uint64_t count;
  uint64_t bytes;
} sinter_node_count;

// What a context holds for its compile.
typedef struct sinter_heap_weight {
  uint64_t requested_bytes; // IR nodes not yet freed, live or dead, at the sizes asked for
  uint64_t held_bytes;      // the same with the allocator's headers, rounding and unfilled slabs
  uint64_t table_bytes;     // the table of handles, in a build that has one
  uint64_t scratch_bytes;   // scratch memory and output, at their highest in this pass
} sinter_heap_weight;

// Returns what a block that the library has from malloc, for which it asked `bytes`, takes up.
typedef size_t sinter_block_weigher(void *user, void *block, size_t bytes);

// ---- Compiling ----

typedef struct sinter_options {
  size_t size;        // sizeof(sinter_options), so that later releases can add fields
  const char *target; // null: "spirv"
  bool optimise;
  bool validate; // run the IR validator after each pass
  sinter_emit emit;
  const char *passes;      // comma-separated passes to run in place of the optimiser; null: none
  const char *entry;       // keep only the entry points of this name; null: all
  const char *print_after; // a pass name, or "all"; null: none
  const sinter_spec *specs;
  size_t spec_count;
  const sinter_observer *observer;
  sinter_compaction compaction;
  // The observer also sees the heap's own work, as if it were passes: "teardown" frees what the
  // last compile left, and "collect" frees dead nodes between passes.
  bool heap_steps;
  // For a machine target: the most registers (on a6xx, vec4s) to use before spilling. 0: all.
  uint32_t max_registers;
  // For a machine target: "tess-control" or "geometry", if that stage follows. It applies to the
  // vertex and evaluation shaders that can come before it. Null: they feed the rasteriser.
  const char *next_stage;
  const sinter_key *key; // for a machine target; null: all of it is derived from the module
} sinter_options;

#define SINTER_DEFAULT_OPTIONS                                                                     \
  {                                                                                                \
    sizeof(sinter_options), NULL, true, false, SINTER_EMIT_BINARY, NULL, NULL, NULL, NULL, 0,      \
        NULL, SINTER_COMPACTION_DEFAULT, false, 0, NULL, NULL                                      \
  }

// One figure of an entry point's code, such as 123 "inst".
typedef struct sinter_statistic {
  const char *name;
  uint64_t value;
} sinter_statistic;

typedef struct sinter_entry_point {
  const char *name;
  const char *stage; // shader-db's name: "VS", "FS", "CS", ...
  const sinter_statistic *statistics;
  size_t statistic_count;
} sinter_entry_point;

// The library's SINTER_VERSION.
const char *sinter_version(void);

// How this build of the library allocates IR nodes: "arena" in the shipped build.
const char *sinter_allocator(void);

// The bytes that each IR node's size is rounded up to.
size_t sinter_node_alignment(void);

// The targets and the passes that `passes` takes, by index; null past the last.
const char *sinter_target_name(size_t index);
const char *sinter_pass_name(size_t index);

// Returns null when memory or address space has run out.
sinter_context *sinter_context_create(void);
void sinter_context_destroy(sinter_context *context);

// Returns SINTER_ERROR_USAGE, with a message, for options that no input could make right.
sinter_status sinter_check_options(sinter_context *context, const sinter_options *options);

// Compiles one module: SPIR-V in either byte order, or IR text. `input` needs no alignment and is
// not kept. All that the functions below return lasts until the context's next compile.
sinter_status sinter_compile(sinter_context *context, const sinter_options *options,
                             const void *input, size_t size);

// Why the last call failed, as one line without the input's name; "" after a success.
const char *sinter_error(const sinter_context *context);

// The last compile's output, aligned for words; null, with size 0, after a failure.
const void *sinter_output(const sinter_context *context, size_t *size);

// The last compile's entry points, by index; null past the last, and with SINTER_EMIT_IR.
const sinter_entry_point *sinter_entry_point_at(const sinter_context *context, size_t index);

// Counts the IR's live nodes by walking them; meant for `pass_end`. Fills at most `capacity` rows
// and returns how many types there are. No byte is counted in two rows. After a machine pass, the
// machine program's structs follow the module's.
size_t sinter_count_nodes(const sinter_context *context, sinter_node_count *rows, size_t capacity);

// The same for the nodes made since the IR's heap was last emptied, live or dead, which is what the
// arena holds; in constant time. The row "odd_nodes" has no bytes: it counts the nodes that end in
// an odd number of words, and so take one more when nodes are aligned to 8 bytes.
size_t sinter_count_held(const sinter_context *context, sinter_node_count *rows, size_t capacity);

// Fills the first `size` bytes of `weight`; meant for `pass_end`. Calls `weigh` for each block of
// malloc's that holds nodes, of which the shipped build has none.
void sinter_weigh_heap(const sinter_context *context, sinter_block_weigher *weigh, void *user,
                       sinter_heap_weight *weight, size_t size);

#ifdef __cplusplus
}
#endif

#endif
