// One shader file, SPIR-V or GLSL, loaded as a SPIR-V module.
#ifndef BENCH_CORPUS_INPUT_H
#define BENCH_CORPUS_INPUT_H

#include "bench/support/memory.h"

#define LARGEST_INPUT ((size_t)256 << 20)

enum input_kind { INPUT_OTHER, INPUT_SPIRV, INPUT_GLSL };

// By the name, in any letter case: x.spv; x.frag or x.frag.glsl, and so for every stage.
enum input_kind input_kind_of(const char *path);

enum input_status {
  INPUT_LOADED,
  INPUT_INCLUDE, // it is named like a GLSL stage but has no #version, so it is part of another
  INPUT_FAILED,
};

// Compiles GLSL with glslangValidator, and reads any other file as it is. GLSL includes are looked
// up beside the file, then in `include_folder` (null: the file's own) and in its folder "include".
// The error leaves out the path.
enum input_status input_load(const char *path, const char *include_folder, struct bytes *module,
                             struct error *error);

// Checks that GLSL can be compiled here; if not, the error names the package to install.
bool input_require_glsl_compiler(struct error *error);

#endif
