#!/bin/bash
# V3D's arithmetic, on the emulator.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

bench=$ROOT/tree/bin/sinter-bench

passes() {
  run 0 "$bench" check --target=v3d -j 2 "$@"
  check_matches "$stdout" "passed, 0 failed, 0 skipped"
}

test_all_arithmetic_passes() {
  local level
  for level in -O -O0; do
    passes "$level" "$ROOT"/shaders/{conditions,functions,rare_functions,linear_algebra}.comp.spv \
      "$ROOT"/shaders/{native_functions,narrow_arithmetic}.comp.spv
  done
}

test_it_passes_without_the_optional_passes() {
  passes --passes=select "$ROOT/shaders/conditions.comp.spv"
}

# script INPUTS EXPECTED FORMAT: a script round the shader on stdin, with a workgroup for each word.
script() {
  cat <<AMBER
#!amber
SHADER compute only $3
$(cat)
END
BUFFER data DATA_TYPE uint32 DATA $1 END
PIPELINE compute only
  ATTACH only
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN only $(wc -w <<<"$1") 1 1
EXPECT data IDX 0 EQ $2
AMBER
}

# Of a NaN, an infinity, 1, 2 and 3, each against 2.
test_only_inequality_holds_for_a_nan() {
  script "0x7fc00000 0x7f800000 0x3f800000 0x40000000 0x40400000" "322 178 270 41 50" GLSL \
    >nan.amber <<'GLSL'
#version 450
layout(binding = 0) buffer B { uint v[]; };
void main() {
  precise float x = uintBitsToFloat(v[gl_WorkGroupID.x]);
  v[gl_WorkGroupID.x] = uint(x == 2) | uint(x != 2) << 1 | uint(x < 2) << 2 | uint(x <= 2) << 3 |
      uint(x > 2) << 4 | uint(x >= 2) << 5 | uint(isnan(x)) << 6 | uint(isinf(x)) << 7 |
      uint(!(x >= 2)) << 8;
}
GLSL
  passes nan.amber
}

# In a workgroup of one, selection knows the local index, and so which arms no lane takes.
test_a_comparison_may_be_decided_in_selection() {
  script "3 4 5" "30 40 50" GLSL >alone.amber <<'GLSL'
#version 450
layout(binding = 0) buffer B { uint v[]; };
void main() {
  uint own = gl_LocalInvocationIndex, x = v[gl_WorkGroupID.x];
  if (own > 3) {
    while (v[0] != 1)
      v[1] += 2;
  } else if (int(own) > -1 && (own & 1) == 0) {
    v[gl_WorkGroupID.x] = own < 1 ? 10 * x : 0;
  }
}
GLSL
  passes alone.amber
}

# rounds MODE EXPECTED: the half replaces the low bits of 1 + 2^-12, of 1 + 3 * 2^-12, of their
# negations, of 2^17 and of -2^-30.
rounds() {
  script "0x3f800800 0x3f801800 0xbf800800 0xbf801800 0x48000000 0xb0800000" "$2" SPIRV-ASM \
    >"$1.amber" <<SPIRV
OpCapability Shader
OpCapability StorageBuffer16BitAccess
OpExtension "SPV_KHR_16bit_storage"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %group
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %group BuiltIn WorkgroupId
$(for type in float half; do
      echo "OpDecorate %${type}s ArrayStride 4
OpDecorate %${type}_block BufferBlock
OpMemberDecorate %${type}_block 0 Offset 0
OpDecorate %${type}_view DescriptorSet 0
OpDecorate %${type}_view Binding 0
OpDecorate %${type}_view Aliased"
    done)
OpDecorate %rounded FPRoundingMode $1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%uvec3 = OpTypeVector %uint 3
%input = OpTypePointer Input %uvec3
%group = OpVariable %input Input
%float = OpTypeFloat 32
%half = OpTypeFloat 16
$(for type in float half; do
      echo "%${type}s = OpTypeRuntimeArray %$type
%${type}_block = OpTypeStruct %${type}s
%to_${type}_block = OpTypePointer Uniform %${type}_block
%to_$type = OpTypePointer Uniform %$type
%${type}_view = OpVariable %to_${type}_block Uniform"
    done)
%main = OpFunction %void None %signature
%entry = OpLabel
%id = OpLoad %uvec3 %group
%i = OpCompositeExtract %uint %id 0
%from = OpAccessChain %to_float %float_view %zero %i
%to = OpAccessChain %to_half %half_view %zero %i
%x = OpLoad %float %from
%rounded = OpFConvert %half %x
OpStore %to %rounded
OpReturn
OpFunctionEnd
SPIRV
  passes "$1.amber"
}

test_a_half_rounds_as_the_module_asks() {
  rounds RTE "0x3f803c00 0x3f803c01 0xbf80bc00 0xbf80bc01 0x48007c00 0xb0808000"
  rounds RTZ "0x3f803c00 0x3f803c00 0xbf80bc00 0xbf80bc00 0x48007bff 0xb0808000"
  rounds RTP "0x3f803c01 0x3f803c01 0xbf80bc00 0xbf80bc00 0x48007c00 0xb0808000"
  rounds RTN "0x3f803c00 0x3f803c00 0xbf80bc01 0xbf80bc01 0x48007bff 0xb0808001"
}

run_tests
