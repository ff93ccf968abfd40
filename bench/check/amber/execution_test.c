// Whole scripts, through glslang and SPIRV-Tools to the interpreter.
#include <stdlib.h>
#include <string.h>

#include "bench/check/program.h"
#include "bench/check/runners.h"
#include "tools/testing/test.h"

static void run_unoptimised(void *user, const void *spirv, size_t size,
                            const struct workload *workload, struct outcome *outcome) {
  struct program *program = user;
  if (program_read(program, spirv, size, &outcome->reason) == SINTER_OK)
    interpret(&program->module, workload, outcome);
  else
    outcome->status = RUN_FAILED;
}

static enum verdict run(const char *script, struct error *reason) {
  const char *path = test_format("%s/test.amber", test_temp_dir());
  test_write_file(path, script, strlen(script));
  struct program *program = program_create();
  enum verdict verdict = amber_run(path, &(struct executor){program, run_unoptimised}, reason);
  program_destroy(program);
  return verdict;
}

static void check_passes(const char *script) {
  struct error reason;
  if (run(script, &reason) != VERDICT_PASS)
    FAIL("%s", reason.text);
}

static void check_ends(const char *script, enum verdict verdict, const char *cause) {
  struct error reason = {""};
  enum verdict actual = run(script, &reason);
  CHECK_CONTAINS(reason.text, cause);
  CHECK_EQ(actual, verdict);
}

#define GLSL "#!amber\nSHADER compute s GLSL TARGET_ENV spv1.3\n#version 450\n"
#define OUT "layout(binding = 0) buffer Out { int v[]; };\n"
#define PIPELINE                                                                                   \
  "END\nBUFFER out DATA_TYPE int32 SIZE 2 FILL 0\nPIPELINE compute p\nATTACH s\n"                  \
  "BIND BUFFER out AS storage DESCRIPTOR_SET 0 BINDING 0\n"
#define RUN "END\nRUN p 1 1 1\nEXPECT out IDX 0 EQ 0 7\n"

TEST(layouts_agree_with_the_shader) {
  check_passes(GLSL "layout(binding = 0) buffer Out { vec3 v[]; };\n"
                    "layout(binding = 1, std140) uniform M { mat2x3 m; };\n"
                    "layout(binding = 2, std140) uniform A { float a[2]; };\n"
                    "layout(push_constant) uniform P { uint first; };\n"
                    "layout(constant_id = 4) const float bias = 0;\n"
                    "void main() { v[first] = m * vec2(a[0], a[1]) + bias; v[first + 1] = m[1]; }\n"
                    "END\n"
                    "BUFFER out DATA_TYPE vec3<float> SIZE 4 FILL -1\n"
                    "BUFFER m DATA_TYPE mat2x3<float> STD140 DATA 1 2 3 4 5 6 END\n"
                    "BUFFER a DATA_TYPE float[] STD140 DATA 10 100 END\n"
                    "BUFFER first DATA_TYPE uint32 DATA 1 END\n"
                    "PIPELINE compute p\nATTACH s SPECIALIZE 4 AS float 0.5\n"
                    "BIND BUFFER out AS storage_dynamic DESCRIPTOR_SET 0 BINDING 0 OFFSET 16\n"
                    "BIND BUFFER m AS uniform DESCRIPTOR_SET 0 BINDING 1\n"
                    "BIND BUFFER a AS uniform DESCRIPTOR_SET 0 BINDING 2\n"
                    "BIND BUFFER first AS push_constant\nEND\nRUN p 1 1 1\n"
                    "EXPECT out IDX 16 EQ -1 -1 -1 410.5 520.5 630.5 4 5 6\n");
}

TEST(images_samplers_and_texel_buffers) {
  check_passes(GLSL "layout(binding = 0, rgba8) writeonly uniform image2D target;\n"
                    "layout(binding = 1) uniform sampler1D ramp;\n"
                    "layout(binding = 2) uniform texture1D same;\n"
                    "layout(binding = 3) uniform sampler blocky;\n"
                    "layout(binding = 4) uniform usamplerBuffer texels;\n"
                    "void main() {\n"
                    "  imageStore(target, ivec2(1, 2), vec4(textureLod(ramp, 0.5, 0).r,\n"
                    "    textureLod(sampler1D(same, blocky), 1.25, 0).r,\n"
                    "    texelFetch(texels, 1).g / 255.0, 1));\n"
                    "}\nEND\n"
                    "IMAGE target FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 2 HEIGHT 3\n"
                    "IMAGE ramp DATA_TYPE float DIM_1D WIDTH 2 DATA 0.2 0.6 END\n"
                    "BUFFER texels FORMAT R16G16_UINT DATA 1 2 3 4 END\n"
                    "SAMPLER smooth MAG_FILTER linear MIN_FILTER linear\n"
                    "SAMPLER blocky ADDRESS_MODE_U clamp_to_edge\n"
                    "PIPELINE compute p\nATTACH s\n"
                    "BIND BUFFER target AS storage_image DESCRIPTOR_SET 0 BINDING 0\n"
                    "BIND BUFFER ramp AS combined_image_sampler SAMPLER smooth \\\n"
                    "  DESCRIPTOR_SET 0 BINDING 1\n"
                    "BIND BUFFER ramp AS sampled_image DESCRIPTOR_SET 0 BINDING 2\n"
                    "BIND SAMPLER blocky DESCRIPTOR_SET 0 BINDING 3\n"
                    "BIND BUFFER texels AS uniform_texel_buffer DESCRIPTOR_SET 0 BINDING 4\n"
                    "END\nRUN p 1 1 1\n"
                    "EXPECT target IDX 0 0 SIZE 2 2 EQ_RGBA 0 0 0 0\n"
                    "EXPECT target IDX 1 2 SIZE 1 1 EQ_RGBA 102 153 4 255\n");
}

TEST(a_required_subgroup_size_is_what_the_shader_sees) {
  check_passes(GLSL "#extension GL_KHR_shader_subgroup_basic : require\n" OUT
                    "void main() { v[1] = int(gl_SubgroupSize) - 25; }\n" PIPELINE
                    "SUBGROUP s\nREQUIRED_SIZE 32\nEND\n" RUN);
}

TEST(optimisations_of_the_script_come_first) {
#define OVERRUN GLSL OUT "void main() { v[v[0] + 9] = 7; }\n" PIPELINE
  check_ends(OVERRUN RUN, VERDICT_SKIP, "out of bounds");
  check_passes(OVERRUN "SHADER_OPTIMIZATION s\n--graphics-robust-access\nEND\n" RUN);
  check_ends(OVERRUN "SHADER_OPTIMIZATION s\n--no-such-pass\nEND\n" RUN, VERDICT_FAIL,
             "line 8: spirv-opt: ");
}

#define ASSEMBLY "#!amber\nSHADER compute s SPIRV-ASM\nOpCapability Shader\n"

TEST(assembly) {
  check_passes(ASSEMBLY "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
                        "OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %block BufferBlock\n"
                        "OpMemberDecorate %block 0 Offset 4\nOpDecorate %out DescriptorSet 0\n"
                        "OpDecorate %out Binding 0\n%void = OpTypeVoid\n"
                        "%function = OpTypeFunction %void\n%int = OpTypeInt 32 1\n"
                        "%block = OpTypeStruct %int\n%pointer = OpTypePointer Uniform %block\n"
                        "%seven = OpConstant %int 7\n%value = OpConstantComposite %block %seven\n"
                        "%out = OpVariable %pointer Uniform\n"
                        "%main = OpFunction %void None %function\n%entry = OpLabel\n"
                        "OpStore %out %value\nOpReturn\nOpFunctionEnd\n" PIPELINE RUN);
}

TEST(errors_in_shaders_have_the_line_of_the_script) {
  check_ends(GLSL OUT "void main() {\n  v[0] = absent;\n}\n" PIPELINE RUN, VERDICT_FAIL,
             "line 6: glslangValidator: 'absent' : undeclared identifier");
  check_ends(ASSEMBLY "\nOpNothing\n" PIPELINE RUN, VERDICT_FAIL, "line 5: spirv-as: ");
  check_ends("#!amber\nSHADER compute s GLSL TARGET_ENV spv9\n" PIPELINE RUN, VERDICT_FAIL,
             "line 2: \"spv9\" is no target environment");
}

// Last, since it changes the environment.
TEST(a_missing_tool_is_a_skip) {
  setenv("SINTER_PEERS", test_temp_dir(), true);
  check_ends(GLSL "#extension GL_EXT_of_the_future : require\n" PIPELINE RUN, VERDICT_SKIP,
             "tools/install-peers installs a newer one");
  setenv("PATH", test_temp_dir(), true);
  check_ends(GLSL PIPELINE RUN, VERDICT_SKIP, "install the Debian package glslang-tools");
}
