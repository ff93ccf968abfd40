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
  refused "source 0 is no function"
  assemble "" "%1 = OpFunctionCall %void %f %one" "$(action f "")"
  refused "wrong number of arguments"
}

test_a_value_of_another_function_is_refused() {
  assemble "" "%sum = OpIAdd %uint %one %one %1 = OpFunctionCall %void %f" \
    "$(action f "%2 = OpIAdd %uint %sum %one")"
  refused "not defined"
}

readonly types='%bool = OpTypeBool %float = OpTypeFloat 32 %half = OpConstant %float 0.5
%maybe = OpSpecConstantTrue %bool %to_uint = OpTypePointer Private %uint
%word = OpVariable %to_uint Private'

test_types_are_checked_before_folding() {
  assemble "$types" "%1 = OpIAdd %uint %one %half"
  refused "source 1 has the wrong type"
  assemble "$types" "%1 = OpIAdd %uint %uint %one"
  refused "source 0 is no data"
  assemble "$types" "OpStore %word %half"
  refused "source 1 is not what the pointer points to"
  assemble "$types" "%1 = OpLoad %float %word"
  refused "its result is not what the pointer points to"
  assemble "$types %none = OpTypeArray %void %one" ""
  refused "its elements cannot have that type"
}

# selection THEN ELSE AFTER: prints an `if` on %maybe. Each arm ends in its own branch.
selection() {
  echo "OpSelectionMerge %merge None OpBranchConditional %maybe %then %else"
  echo "%then = OpLabel $1 %else = OpLabel $2 %merge = OpLabel $3"
}

test_a_definition_must_dominate_its_uses() {
  local load="%x = OpLoad %uint %word" on="OpBranch %merge" use="OpStore %word %x"
  assemble "$types" "$(selection "$load $on" "$on" "$use")"
  refused "not defined on every path"
  assemble "$types" "$(selection "$load $on" "$use $on" "")"
  refused "not defined on every path"
  assemble "$types" "$(selection "$load $on" "$on" "%y = OpPhi %uint %one %then %x %else")"
  refused "not defined on every path"
  assemble "$types" "$(selection "$load $on" "OpReturn" "$use")"
  run 0 "$sinter" --validate -o out.spv in.spv
}

# accepted TEXT: both levels compile in.spv, and at -O0 the result's assembly has the text.
accepted() {
  run 0 "$sinter" -O --validate -o out.spv in.spv
  run 0 "$sinter" -O0 --validate --emit=asm in.spv
  check_contains "$stdout" "$1"
}

test_debug_information_out_of_reach_is_dropped() {
  local set='%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    %none = OpExtInst %void %set 0' load="%x = OpLoad %uint %word" on="OpBranch %merge"
  local value="%1 = OpExtInst %void %set 29 %none %x %none %x"
  assemble "$types $set" "$(selection "$load $on" "OpReturn" "$value")"
  accepted OpLoad
  check_eq "$(grep -c 'OpExtInst ' <<<"$stdout")" 2
  assemble "$types $set" "$(selection "$load $on" "$on" \
    "$value %2 = OpExtInst %void %set 103 %none %x %x %x %x")" # DebugLine
  accepted OpLoad
  check_eq "$(grep -c 'OpExtInst ' <<<"$stdout")" 1
}

test_names_may_be_padded_or_stale() {
  assemble "OpName %main !0x6b6f !0 !0 OpMemberName %pair 2 \"gone\"
    %pair = OpTypeStruct %uint %uint" ""
  accepted '"ok"'
  check_eq "$(grep -c gone <<<"$stdout")" 0
}

# What follows is newer than Debian's spirv-as, hence the numbers.
readonly long_vectors="OpCapability !5425 $types %two = OpConstant %uint 2"

test_a_vector_of_one_is_a_vector_and_no_scalar() {
  local one="$long_vectors %v1 = OpTypeVector %float 1 %c = OpConstantComposite %v1 %half"
  assemble "$one" "%1 = OpFAdd %v1 %c %c %2 = OpDot %float %1 %c %3 = OpBitcast %uint %1
    %4 = OpVectorTimesScalar %v1 %1 %2 OpStore %word %3"
  accepted OpDot
  assemble "$one" "%1 = OpFAdd %float %half %c"
  refused "source 1 has the wrong type"
}

test_a_vector_counted_by_a_constant_mixes_with_plain_ones() {
  local vector="!0x000414a8 %counted %float %two %v2 = OpTypeVector %bool 2
    %c = OpConstantComposite %counted %half %half"
  assemble "$long_vectors $vector" "%1 = OpFOrdEqual %v2 %c %c %2 = OpSelect %counted %1 %c %c
    %3 = OpVectorShuffle %counted %2 %c 0 3"
  accepted OpSelect
  assemble "OpCapability !5394 $long_vectors $vector" "%1 = OpFAdd %counted %c %c" # cooperative
  accepted OpTypeVectorIdEXT
}

test_a_tensor_may_be_a_constant() {
  assemble "%sizes = OpTypeArray %uint %one %shape = OpConstantComposite %sizes %one
    %bool = OpTypeBool !0x00051043 %tensor %uint %one %shape
    %c = OpConstantComposite %tensor %one %to_tensor = OpTypePointer Private %tensor
    %v = OpVariable %to_tensor Private %c" ""
  accepted OpTypeTensorARM
}

readonly image="$types OpDecorate %image DescriptorSet 0 OpDecorate %image Binding 0
%line = OpTypeImage %uint 1D 0 0 0 2 R32ui %to_line = OpTypePointer UniformConstant %line
%image = OpVariable %to_line UniformConstant"

test_only_spirv_keeps_float_coordinates_of_a_storage_image() {
  assemble "$image" "%1 = OpLoad %line %image %2 = OpImageRead %uint %1 %half
    OpImageWrite %1 %half %2"
  accepted OpImageRead
  for target in a6xx v3d; do
    run 1 "$sinter" --target=$target -o out.bin in.spv
    check_contains "$stderr" "only at integer coordinates"
  done
}

test_a_texel_pointer_may_be_untyped() {
  assemble "$image %zero = OpConstant %uint 0 !0x00031141 %untyped !11" \
    "%1 = OpImageTexelPointer %untyped %image %one %zero %2 = OpAtomicIAdd %uint %1 %one %zero %one"
  accepted OpImageTexelPointer
  for target in a6xx v3d; do
    run 0 "$sinter" --target=$target --validate -o out.bin in.spv
  done
}

test_a_mask_needs_its_parameters() {
  assemble "$types" "!0x0004003e %word %one !2" # OpStore with Aligned
  refused "operands are missing"
}

test_a_switch_may_not_repeat_a_value() {
  assemble "" "OpSelectionMerge %merge None OpSwitch %one %merge 3 %case 3 %merge
    %case = OpLabel OpBranch %merge %merge = OpLabel"
  refused "two cases for one value"
}

test_control_flow_may_nest_only_so_deep() {
  local depth=65537
  assemble "$types" "$(
    seq "$depth" | sed 's/.*/OpSelectionMerge %m& None OpBranchConditional %maybe %a& %m& %a& = OpLabel/'
    seq "$depth" -1 1 | sed 's/.*/OpBranch %m& %m& = OpLabel/'
  )"
  refused "nests deeper than 65536"
}

test_a_type_that_doubles_at_each_level_is_not_spelt_out() {
  local tree="%t0 = OpTypeStruct %uint %uint"
  for i in {1..40}; do
    tree+=" %t$i = OpTypeStruct %t$((i - 1)) %t$((i - 1))"
  done
  assemble "$types $tree %to_tree = OpTypePointer Function %t40 %to_leaf = OpTypePointer Function %uint
    %null = OpConstantNull %t40" "%v = OpVariable %to_tree Function %null
    %leaf = OpAccessChain %to_leaf %v $(printf '%%one %.0s' {0..40}) OpStore %leaf %one"
  run 0 "$sinter" --stats in.spv
}

test_types_may_nest_only_so_deep() {
  local chain="%t0 = OpTypeArray %uint %one"
  for i in {1..1024}; do
    chain+=" %t$i = OpTypeArray %t$((i - 1)) %one"
  done
  assemble "$chain" ""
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
