// An AmberScript after parsing: what it declares, and the commands that it runs. Everything that
// can be checked without running has been: names resolve, and every range lies within its buffer.
#ifndef BENCH_CHECK_AMBER_SCRIPT_H
#define BENCH_CHECK_AMBER_SCRIPT_H

#include "bench/check/amber/element.h"

enum {
  MAX_FILE_BYTES = 16 << 20,    // of a script, or a file that it names
  MAX_BUFFER_BYTES = 256 << 20, // of all buffers together
  MAX_SHADER_BYTES = 64 << 20,  // of all shaders' sources, since many can name one file
  MAX_NAMES = 1024,             // of each kind
  MAX_PIPELINE_ITEMS = 1024,    // descriptors, specialisations or spirv-opt flags
  MAX_COMMANDS = 100 * 1000,    // as run, so counting repeats
};

// Each declaration starts with its name, which points into the script's text.

enum shader_format { SHADER_GLSL, SHADER_SPIRV_ASM, SHADER_SPIRV_HEX, SHADER_SPIRV_BIN };

struct script_shader {
  struct word name;
  unsigned line;
  enum shader_format format;
  struct word target_env;
  struct bytes source;
  unsigned source_line; // where the source starts in the script; 0 if it is a file's
  struct bytes spirv;   // empty until script_compile
};

struct script_file {
  struct word name;
  struct word contents;
  unsigned line; // of the contents
};

struct script_buffer {
  struct word name;
  struct element element;
  size_t count;  // of elements
  uint8_t *data; // as the commands so far have left it
  enum image_dim dim;
  uint32_t extent[3]; // zeros unless it was given a width
};

static inline size_t buffer_size(const struct script_buffer *buffer) {
  return buffer->count * element_size(&buffer->element);
}

struct script_sampler {
  struct word name;
  struct sampler state;
};

// A descriptor's `range.memory` is the number of a buffer, for an image too.
struct script_pipeline {
  struct word name;
  unsigned line;
  bool attached;
  uint32_t shader;
  struct word entry;
  uint32_t subgroup_size; // 0: any
  struct memory_range push_constants;
  struct descriptor *descriptors;
  struct specialisation *specialisations;
  struct word *optimisations; // flags of spirv-opt
  size_t num_descriptors, num_specialisations, num_optimisations;
  struct bytes optimised; // what they make of the shader, after script_compile
};

enum command_kind {
  COMMAND_RUN,
  COMMAND_COPY,
  COMMAND_REPEAT,
  EXPECT_VALUES,
  EXPECT_COLOUR,
  EXPECT_SAME_BYTES,
  EXPECT_RMSE,
  EXPECT_HISTOGRAM,
};

enum comparator { COMPARE_EQ, COMPARE_NE, COMPARE_LT, COMPARE_LE, COMPARE_GT, COMPARE_GE };

struct tolerance {
  double amount;
  bool percent; // of the expected value
};

struct script_command {
  enum command_kind kind;
  unsigned line;
  uint32_t subject; // the pipeline of a RUN, and otherwise the first buffer
  uint32_t other;   // the second buffer
  uint32_t groups[3];
  uint32_t repeats;
  size_t body; // how many of the next commands a REPEAT covers
  uint32_t offset;
  uint32_t origin[2], size[2]; // of the texels of an EXPECT_COLOUR
  enum comparator comparator;
  struct tolerance tolerances[4];
  size_t num_tolerances;
  struct scalar *values;
  size_t num_values;
};

struct amber_script {
  struct bytes text;
  struct script_shader *shaders;
  struct script_file *files;
  struct script_buffer *buffers;
  struct script_sampler *samplers;
  struct script_pipeline *pipelines;
  struct script_command *commands;
  size_t num_shaders, num_files, num_buffers, num_samplers, num_pipelines, num_commands;
};

// Appends to an array that is counted by num_ARRAY: APPEND(script, files) = file.
#define APPEND(owner, array) WORKLOAD_ADD(owner, array)

// The first steps of amber_run. The script is to be freed whatever they return.
enum verdict script_parse(const char *path, struct amber_script *script, struct error *reason);
enum verdict script_compile(struct amber_script *script, struct error *reason);

// Whether an expectation holds.
bool script_expect(const struct amber_script *script, const struct script_command *expectation,
                   struct error *miss);

#endif
