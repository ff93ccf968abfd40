// What `--target=a6xx` writes: machine code, and all that a driver needs to run it.
//
//   | sn_a6xx_file | program | program | ...          one program for each entry point
//   program = | sn_a6xx_program | its sections, each 8-byte aligned |
//
// Every field is a 32-bit word in the host's byte order. A register is numbered as the hardware
// does, 4 * n + component; where it may be a half register, SN_A6XX_HALF_REGISTER says so.
#ifndef SN_A6XX_BINARY_H
#define SN_A6XX_BINARY_H

#include <stdint.h>

enum { SN_A6XX_MAGIC = 0x58364153 /* "SA6X" */, SN_A6XX_VERSION = 1 };
enum { SN_A6XX_HALF_REGISTER = 1 << 8, SN_A6XX_NO_REGISTER = 0xfc };

struct sn_a6xx_file {
  uint32_t magic;
  uint32_t version;
  uint32_t num_programs;
  uint32_t unused;
};

enum sn_a6xx_section {
  SN_A6XX_CODE,          // uint64_t
  SN_A6XX_NAME,          // char: the entry point's, with its NUL
  SN_A6XX_BINDINGS,      // struct sn_a6xx_binding
  SN_A6XX_CONSTANTS,     // struct sn_a6xx_constants
  SN_A6XX_DATA,          // uint32_t: immediates and constant tables
  SN_A6XX_SYSTEM_VALUES, // struct sn_a6xx_system_value
  SN_A6XX_INPUTS,        // struct sn_a6xx_input
  SN_A6XX_OUTPUTS,       // struct sn_a6xx_output
  SN_A6XX_PREFETCHES,    // struct sn_a6xx_prefetch
  SN_A6XX_SECTION_COUNT
};

enum sn_a6xx_program_flag {
  SN_A6XX_KILLS = 1 << 0,
  SN_A6XX_NEEDS_HELPERS = 1 << 1, // derivatives, stated or implied
  SN_A6XX_EARLY_TESTS = 1 << 2,
  SN_A6XX_PER_SAMPLE = 1 << 3,
  SN_A6XX_HAS_BARRIER = 1 << 4,
  SN_A6XX_WRITES_MEMORY = 1 << 5,
  SN_A6XX_ZEROES_SHARED = 1 << 6, // the shader itself clears what the module initialises
  SN_A6XX_FINE_DERIVATIVES = 1 << 7,
  SN_A6XX_IGNORES_PRINTF = 1 << 8,     // the module imports DebugPrintf, which prints nothing
  SN_A6XX_CHAINS_TO_CONTROL = 1 << 16, // it ends in chmask and chsh (docs/a6xx/stages.md)
  SN_A6XX_CHAINS_TO_GEOMETRY = 1 << 17,
};

// The execution modes that a tessellation or geometry shader declares.
enum sn_a6xx_mode {
  SN_A6XX_TRIANGLES = 1 << 0, // a domain, or a geometry shader's input
  SN_A6XX_QUADS = 1 << 1,
  SN_A6XX_ISOLINES = 1 << 2,
  SN_A6XX_SPACING_EQUAL = 1 << 3,
  SN_A6XX_SPACING_EVEN = 1 << 4,
  SN_A6XX_SPACING_ODD = 1 << 5,
  SN_A6XX_CLOCKWISE = 1 << 6,
  SN_A6XX_ANTICLOCKWISE = 1 << 7,
  SN_A6XX_POINT_MODE = 1 << 8,
  SN_A6XX_INPUT_POINTS = 1 << 9,
  SN_A6XX_INPUT_LINES = 1 << 10,
  SN_A6XX_INPUT_LINES_ADJACENCY = 1 << 11,
  SN_A6XX_INPUT_TRIANGLES_ADJACENCY = 1 << 12,
  SN_A6XX_OUTPUT_POINTS = 1 << 13,
  SN_A6XX_OUTPUT_LINE_STRIP = 1 << 14,
  SN_A6XX_OUTPUT_TRIANGLE_STRIP = 1 << 15,
};

// Of a tessellation or geometry shader, or a vertex shader that chains to one.
struct sn_a6xx_primitive {
  uint32_t modes : 24;      // of enum sn_a6xx_mode
  uint32_t invocations : 8; // of a geometry shader
  uint32_t output_vertices; // 0 if the module does not say
  uint32_t output_words;    // of a patch's record; in a shader that chains, of a vertex's
};

struct sn_a6xx_program {
  uint32_t bytes; // with its sections
  uint32_t stage; // SPIR-V's ExecutionModel
  uint32_t flags;
  uint32_t wave_size;      // 64 or 128
  uint32_t full_registers; // the footprint, in vec4s: of the merged file, half registers included
  uint32_t half_registers; // one past the highest half vec4 that is used
  uint32_t constant_vec4s;
  uint32_t branch_stack;
  uint32_t shared_bytes;
  uint32_t scratch_bytes; // for each invocation
  union {
    uint32_t workgroup_size[3];
    struct sn_a6xx_primitive primitive;
  };
  uint32_t unused;
  struct {
    uint32_t offset; // from the program's start
    uint32_t count;
  } sections[SN_A6XX_SECTION_COUNT];
};

// Descriptors are bindless. Element e of a binding lies in slot `first_slot + e * stride` of the
// hardware set `base`; a combined image's sampler lies in the slot after its image.
struct sn_a6xx_binding {
  uint32_t set;
  uint32_t binding;
  uint32_t kind;  // VkDescriptorType
  uint32_t count; // 0: as many as are bound
  uint32_t base;
  uint32_t first_slot;
  uint32_t stride;
};

// The `set` of the uniform buffer that holds SN_A6XX_DATA, for tables that are indexed at run time.
enum { SN_A6XX_DATA_SET = 0xffff };

enum sn_a6xx_constant_source {
  SN_A6XX_FROM_PUSH_CONSTANTS,
  SN_A6XX_FROM_BUFFER, // the uniform buffer in `base` and `slot`; zeros past its end
  SN_A6XX_FROM_DATA,
  SN_A6XX_FROM_DRIVER, // `offset` is 4 times an enum sn_a6xx_parameter
};

// What one stage passes to the next through memory lies in slots of four components. Location n is
// slot n.
enum sn_a6xx_slot {
  SN_A6XX_SLOT_POSITION = 32,
  SN_A6XX_SLOT_POINT_SIZE,
  SN_A6XX_SLOT_CLIP_DISTANCES,      // two
  SN_A6XX_SLOT_CULL_DISTANCES = 36, // two
  SN_A6XX_SLOT_COUNT = 38
};

enum sn_a6xx_parameter {
  SN_A6XX_NUM_WORKGROUPS,     // three words
  SN_A6XX_BASE_WORKGROUP = 4, // three words
  SN_A6XX_BASE_VERTEX = 8,
  SN_A6XX_BASE_INSTANCE,
  SN_A6XX_DRAW_INDEX,
  SN_A6XX_SUBGROUP_SIZE,
  SN_A6XX_SUBGROUP_SHIFT, // its logarithm
  SN_A6XX_INPUT_PRIMITIVE_BYTES = 16,
  SN_A6XX_INPUT_VERTEX_BYTES,
  SN_A6XX_PATCH_WORDS,
  SN_A6XX_PATCH_VERTICES,
  SN_A6XX_PATCH_BASE,       // two words
  SN_A6XX_FACTOR_BASE = 22, // two words
  SN_A6XX_OUTPUT_PRIMITIVE_BYTES = 24,
  SN_A6XX_FACTOR_WORDS,
  SN_A6XX_LEVEL_PLACES,  // six words: four outer levels, then two inner
  SN_A6XX_LINK_MAP = 32, // a word for each slot
  SN_A6XX_PARAMETER_WORDS = SN_A6XX_LINK_MAP + SN_A6XX_SLOT_COUNT
};

// Words that the driver puts in the constant file before a draw. A preamble writes its own.
struct sn_a6xx_constants {
  uint32_t first_word;
  uint32_t num_words;
  uint32_t source;
  uint32_t offset; // in bytes
  uint32_t base;
  uint32_t slot;
};

// What the hardware puts in registers, exactly as it does on silicon (docs/a6xx.md).
enum sn_a6xx_system_value_kind {
  SN_A6XX_VERTEX_ID,
  SN_A6XX_INSTANCE_ID,
  SN_A6XX_VIEW_ID,
  SN_A6XX_LOCAL_ID,     // three registers
  SN_A6XX_WORKGROUP_ID, // three shared registers, from r48.x up
  SN_A6XX_FRAG_COORD,   // four
  SN_A6XX_FRONT_FACE,
  SN_A6XX_SAMPLE_ID,
  SN_A6XX_SAMPLE_MASK,
  SN_A6XX_IJ_PIXEL, // two each: barycentrics with perspective, then without
  SN_A6XX_IJ_CENTROID,
  SN_A6XX_IJ_SAMPLE,
  SN_A6XX_IJ_LINEAR_PIXEL,
  SN_A6XX_IJ_LINEAR_CENTROID,
  SN_A6XX_IJ_LINEAR_SAMPLE,
  SN_A6XX_CENTRE_RHW,
  SN_A6XX_CONTROL_HEADER, // from here on, see docs/a6xx/stages.md
  SN_A6XX_GEOMETRY_HEADER,
  SN_A6XX_PATCH_INDEX,
  SN_A6XX_PRIMITIVE_ID,
  SN_A6XX_TESS_COORD, // two
  SN_A6XX_SYSTEM_VALUE_COUNT
};

struct sn_a6xx_system_value {
  uint32_t kind;
  uint32_t reg;
};

// An input or output is one component. It has a location, or is SN_A6XX_BUILT_IN plus SPIR-V's
// BuiltIn, and then its component may count the elements of an array.
enum { SN_A6XX_BUILT_IN = 1 << 16 };
// Added to the location of a Patch variable; and the location of a geometry shader's vertex flags.
enum { SN_A6XX_PER_PATCH = 1 << 8, SN_A6XX_VERTEX_FLAGS = SN_A6XX_BUILT_IN + 0xffff };
enum { SN_A6XX_STARTS_STRIP = 4 }; // a vertex flag

struct sn_a6xx_input {
  uint32_t location;
  uint32_t component;
  uint32_t place; // a vertex attribute's register, or the varying slot that bary.f and ldlv name
  uint32_t is_flat;
};

struct sn_a6xx_output {
  uint32_t location;
  uint32_t component;
  uint32_t reg;   // at `end`. The components of one location lie in consecutive registers.
  uint32_t index; // 1 for the second source of dual-source blending
};

// A sample that the hardware starts before the shader, at the coordinates in two varying slots.
struct sn_a6xx_prefetch {
  uint32_t varying_slot;
  uint32_t texture_base;
  uint32_t texture_slot;
  uint32_t sampler_base;
  uint32_t sampler_slot;
  uint32_t reg; // of the first component; (sy) awaits it
  uint32_t mask;
};

static inline const void *sn_a6xx_section(const struct sn_a6xx_program *program,
                                          enum sn_a6xx_section section) {
  return (const char *)program + program->sections[section].offset;
}

static inline const struct sn_a6xx_program *
sn_a6xx_next_program(const struct sn_a6xx_program *program) {
  return (const struct sn_a6xx_program *)((const char *)program + program->bytes);
}

#endif
