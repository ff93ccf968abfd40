#!/bin/bash
# Modules that the reader must refuse, and shapes that the writer must get right.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

readonly sinter=$ROOT/compiler/cli/sinter.sanitized

# assemble DECLARATIONS BODY [FUNCTIONS]: writes a compute shader to in.spv.
assemble() {
  /usr/bin/spirv-as --target-env spv1.3 -o in.spv - <<END
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%action = OpTypeFunction %void
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
$1
%main = OpFunction %void None %action
%entry = OpLabel
$2
OpReturn
OpFunctionEnd
${3:-}
END
}

# action NAME BODY: prints a function without parameters.
action() {
  echo "%$1 = OpFunction %void None %action %$1_entry = OpLabel $2 OpReturn OpFunctionEnd"
}

refused() {
  for level in -O0 -O; do
    run 1 "$sinter" "$level" -o out.spv in.spv
    check_contains "$stderr" "in.spv"
    check_contains "$stderr" "$1"
  done
}

test_recursion_is_refused() {
  assemble "" "%1 = OpFunctionCall %void %f" \
    "$(action f "%2 = OpFunctionCall %void %g") $(action g "%3 = OpFunctionCall %void %f")"
  refused "calls itself"
}

test_two_ways_to_one_function_are_no_recursion() {
  assemble "" "%1 = OpFunctionCall %void %f %2 = OpFunctionCall %void %g" \
    "$(action f "%3 = OpFunctionCall %void %g") $(action g "")"
  run 0 "$sinter" --stats in.spv
  check_contains "$stdout" " 0 calls"
}

test_a_call_must_match_a_function() {
  assemble "" "%1 = OpFunctionCall %void %one"
  refused "does not match"
  assemble "" "%1 = OpFunctionCall %void %f %one" "$(action f "")"
  refused "does not match"
}

test_a_value_of_another_function_is_refused() {
  assemble "" "%sum = OpIAdd %uint %one %one %1 = OpFunctionCall %void %f" \
    "$(action f "%2 = OpIAdd %uint %sum %one")"
  refused "not defined"
}

test_types_may_nest_only_so_deep() {
  local types="%t0 = OpTypeArray %uint %one"
  for i in {1..1024}; do
    types+=" %t$i = OpTypeArray %t$((i - 1)) %one"
  done
  assemble "$types" ""
  refused "deeper than 1024"
}

# written_validly TEXT: compiles the body of a vertex shader, without optimising it.
written_validly() {
  cat >in.sir <<END
sinter-ir 1 spirv 1.3
capability Shader
memory_model Logical, GLSL450
entry_point Vertex, %main, "main", %in, %out
%in: ptr<Input, i32> = variable [Location(0)]
%out: ptr<Output, i32> = variable [Location(0)]
function %main() {
$1
}
END
  run 0 "$sinter" -O0 --validate -o out.spv in.sir
  run 0 /usr/bin/spirv-val --target-env vulkan1.1 out.spv
}

test_a_branch_may_skip_to_the_end_of_a_flat_region() {
  written_validly 'loop {
    %x = load %in
    %a = iequal %x, 0
    %b = iequal %x, 1
    if %a { break } else {
      store %out, 1
      if %b { break }
    }
    store %out, 2
  }'
}

test_both_sides_of_a_branch_may_lead_to_one_phi() {
  written_validly '%x = load %in
  %a = iequal %x, 0
  loop {
    if %a { break }
    break
  }
  %y = phi 1, 2
  store %out, %y'
}

run_tests
