#!/bin/bash
# Checks that spirv-as turns --emit=asm back into the words of --emit=bin.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

readonly sinter=$ROOT/compiler/cli/sinter

# round_trip MODULE: leaves the text in out.spvasm. The header, which names the tool, may differ.
round_trip() {
  run 0 "$sinter" -O0 -o out.spv "$1"
  run 0 "$sinter" -O0 --emit=asm -o out.spvasm "$1"
  run 0 /usr/bin/spirv-as --preserve-numeric-ids -o back.spv out.spvasm
  check cmp --ignore-initial=20 out.spv back.spv
}

test_every_module_assembles_back_and_needs_no_raw_word() {
  for module in "$ROOT"/shaders/*.spv; do
    round_trip "$module"
    check_eq "$(grep ' !0x' out.spvasm)" ""
  done
}

# module_with NAME DECLARATIONS BODY: round-trips a compute shader, and sets $text.
module_with() {
  /usr/bin/spirv-as --target-env spv1.3 -o in.spv - <<END
OpCapability Shader OpCapability Float16 OpCapability Float64 OpCapability Int64 OpCapability Int16
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %main $1
%void = OpTypeVoid
%action = OpTypeFunction %void
$2
%main = OpFunction %void DontInline|Const %action
%entry = OpLabel
$3
OpReturn
OpFunctionEnd
END
  round_trip in.spv
  text=$(<out.spvasm)
}

# spells TYPE NUMBER...: each number comes back as it was written.
spells() {
  local declarations="%type = $1" body="" count=0
  shift
  for number; do
    count=$((count + 1))
    declarations+=" %c$count = OpSpecConstant %type $number"
    body+=" %v$count = OpVariable %pointer Function %c$count"
  done
  module_with '"main"' "$declarations %pointer = OpTypePointer Function %type" "$body"
  for number; do check_contains "$text" " $number"$'\n'; done
}

test_numbers_keep_every_bit() {
  spells "OpTypeFloat 16" 1.5 -0.0 0.099975586 0x1p-24 0x1.8p-15 -0x1p+16 0x1.804p+16
  spells "OpTypeFloat 32" 0.1 -0.0 0x1p-149 0x1.fffffcp-127 0x1p+128 -0x1.000002p+128
  spells "OpTypeFloat 64" 0.1 0x1p-1074 -0x1p+1024 0x1.8000000000001p+1024
  spells "OpTypeInt 16 1" -32768 32767
  spells "OpTypeInt 32 0" 4294967295
  spells "OpTypeInt 64 1" -9223372036854775808 4294967296
  spells "OpTypeInt 64 0" 18446744073709551615
}

test_strings_masks_and_wide_switch_literals() {
  local name=$'"a \\"quoted\\" \\\\ é;\nline"'
  module_with "$name" "%long = OpTypeInt 64 1 %selector = OpSpecConstant %long 1" \
    "OpSelectionMerge %end None OpSwitch %selector %end -5000000000 %case
     %case = OpLabel OpReturn %end = OpLabel"
  check_contains "$text" "$name"
  check_contains "$text" " DontInline|Const "
  check_contains "$text" " -5000000000 %"
}

run_tests
