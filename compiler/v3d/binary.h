// What `--target=v3d` writes: QPU words, their uniform stream, and all else that a driver needs.
//
//   | sn_v3d_file | program | program | ...     one for each entry point, and two for a vertex one
//   program = | sn_v3d_program | its sections, each 8-byte aligned |
//
// Every field is a 32-bit word in the host's byte order. docs/v3d/interface.md says what a driver
// does with each.
#ifndef SN_V3D_BINARY_H
#define SN_V3D_BINARY_H

#include <stdint.h>

enum { SN_V3D_MAGIC = 0x44335653 /* "SV3D" */, SN_V3D_VERSION = 1 };
enum { SN_V3D_LANES = 16 };

struct sn_v3d_file {
  uint32_t magic;
  uint32_t version;
  uint32_t num_entry_points;
  uint32_t unused;
};

enum sn_v3d_section {
  SN_V3D_CODE,     // uint64_t
  SN_V3D_NAME,     // char: the entry point's, with its NUL
  SN_V3D_UNIFORMS, // struct sn_v3d_uniform: the stream, a word for each
  SN_V3D_BINDINGS, // struct sn_v3d_binding
  SN_V3D_DATA,     // uint32_t: constant tables
  SN_V3D_INPUTS,   // struct sn_v3d_port, in the order of the VPM or of the varyings
  SN_V3D_OUTPUTS,  // struct sn_v3d_port: in the order of the VPM, or what a fragment shader writes
  SN_V3D_SECTION_COUNT
};

enum sn_v3d_program_flag {
  SN_V3D_IS_COORDINATE = 1 << 0,  // the variant for binning, which follows each vertex program
  SN_V3D_SINGLE_SEGMENT = 1 << 1, // it starts as if its last thread switch were behind it
  SN_V3D_HAS_BARRIER = 1 << 2,
  SN_V3D_WRITES_MEMORY = 1 << 3,
  SN_V3D_USES_ADDRESSES = 1 << 4, // of buffers that no descriptor names
  SN_V3D_USES_SUBGROUPS = 1 << 5, // so a batch of lanes may not span workgroups
  SN_V3D_KILLS = 1 << 6,
  SN_V3D_EARLY_TESTS = 1 << 7,
  SN_V3D_WRITES_Z = 1 << 8, // to the tile buffer: its own depth, or the rasteriser's
  SN_V3D_PER_SAMPLE = 1 << 9,
  SN_V3D_IGNORES_PRINTF = 1 << 10,
};

struct sn_v3d_program {
  uint32_t bytes; // with its sections
  uint32_t stage; // SPIR-V's ExecutionModel
  uint32_t flags;
  uint32_t threads;       // 4, with 32 registers each, or 2, with 64
  uint32_t shared_bytes;  // for each workgroup
  uint32_t scratch_bytes; // for each thread of 16 lanes: its arrays and its spills
  uint32_t workgroup_size[3];
  uint32_t unused;
  struct {
    uint32_t offset; // from the program's start
    uint32_t count;
  } sections[SN_V3D_SECTION_COUNT];
};

// What the driver writes for a word of the stream. Those from SN_V3D_BUFFER_ADDRESS on name a
// descriptor by `binding` and `element`.
enum sn_v3d_uniform_kind {
  SN_V3D_CONSTANT,          // `data`
  SN_V3D_PUSH_CONSTANT,     // the word at byte `data` of the push constants
  SN_V3D_PUSH_ADDRESS,      // the address of a copy of the push constants, plus `data`
  SN_V3D_DATA_ADDRESS,      // the address of a copy of SN_V3D_DATA, plus `data`
  SN_V3D_SHARED_ADDRESS,    // of the first workgroup's shared memory, plus `data`
  SN_V3D_SCRATCH_ADDRESS,   // of the first thread's scratch memory, plus `data`
  SN_V3D_SCRATCH_STRIDE,    // the bytes from one thread's to the next's; at least `scratch_bytes`
  SN_V3D_NUM_WORKGROUPS,    // in dimension `data`
  SN_V3D_BASE_WORKGROUP,    // likewise
  SN_V3D_VIEWPORT_SCALE,    // floats: 256 * half the width, 256 * half the height, or the depth's
  SN_V3D_VIEWPORT_Z_OFFSET, // a float
  SN_V3D_VIEW_INDEX,
  SN_V3D_SAMPLE_POSITIONS, // a byte for each: x and then y, in sixteenths of a pixel

  SN_V3D_BUFFER_ADDRESS = 32, // plus `data`
  SN_V3D_BUFFER_SIZE,         // in bytes
  SN_V3D_TEXTURE_STATE,       // the address of the image's state record, or-ed with `data`
  SN_V3D_SAMPLER_STATE,       // that of the sampler's, likewise; bit 0 asks for 32-bit results
  SN_V3D_IMAGE_SIZE,          // of its first level: width, height, depth or layers, by `data`
  SN_V3D_IMAGE_LEVELS,
  SN_V3D_IMAGE_SAMPLES,
};

// The `binding` of a sampler state that the driver provides, for an access without a sampler.
enum { SN_V3D_NO_BINDING = 0xffff };

struct sn_v3d_uniform {
  uint32_t kind : 16;
  uint32_t binding : 16; // an index into SN_V3D_BINDINGS
  uint32_t element;      // of an array of descriptors
  uint32_t data;
};

struct sn_v3d_binding {
  uint32_t set;
  uint32_t binding;
  uint32_t kind; // VkDescriptorType
  uint32_t count;
};

// A location is the shader's own, or SN_V3D_BUILT_IN plus SPIR-V's BuiltIn, or one of the words
// that the hardware wants of a vertex.
enum {
  SN_V3D_BUILT_IN = 1 << 16,
  SN_V3D_SCREEN_POSITION = 1 << 17, // x and y in 256ths of a pixel from the centre; z; 1 / w
};

enum sn_v3d_port_flag {
  SN_V3D_FLAT = 1 << 0,
  SN_V3D_NO_PERSPECTIVE = 1 << 1,
  SN_V3D_CENTROID = 1 << 2,
  SN_V3D_HALVES = 1 << 3, // a colour that is written as 16-bit floats
};

// One 32-bit component of an input or output. A built-in's may count the elements of an array.
struct sn_v3d_port {
  uint32_t location;
  uint32_t component;
  uint32_t flags;
};

static inline const void *sn_v3d_section(const struct sn_v3d_program *program,
                                         enum sn_v3d_section section) {
  return (const char *)program + program->sections[section].offset;
}

static inline const struct sn_v3d_program *
sn_v3d_next_program(const struct sn_v3d_program *program) {
  return (const struct sn_v3d_program *)((const char *)program + program->bytes);
}

#endif
