#!/bin/bash
# `sinter-bench check` on a machine target.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

bench=$ROOT/tree/bin/sinter-bench

# script FILE EXPECTED: two pipelines specialise one shader in different ways.
script() {
  cat >"$1" <<AMBER
#!amber
SHADER compute scale GLSL
#version 450
layout(constant_id = 0) const int offset = 0;
layout(constant_id = 1) const float factor = 1;
layout(binding = 0) buffer B { int v; };
void main() { v = int(v * factor) + offset; }
END
BUFFER data DATA_TYPE int32 DATA 20 END
PIPELINE compute first
  ATTACH scale SPECIALIZE 0 AS int32 -3 SPECIALIZE 1 AS float 2.5
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
PIPELINE compute second
  ATTACH scale SPECIALIZE 0 AS int32 100
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN first 1 1 1
RUN second 1 1 1
EXPECT data IDX 0 EQ $2
AMBER
}

test_the_built_in_corpus_passes() {
  run 0 "$bench" check --target=a6xx --seeds=1 -j 2
  check test "$(grep -c '^PASS.*emulator' <<<"$stdout")" -ge 44
  check_contains "$stdout" "The emulator ran and compared"
}

test_every_kind_of_memory_and_interface_passes() {
  run 0 "$bench" check --target=a6xx -j 2 "$ROOT"/shaders/attributes.vert.spv \
    "$ROOT"/shaders/{interpolation,varyings}.frag.spv \
    "$ROOT"/shaders/{atomics,device_addresses,lane_masks,scratch_array}.comp.spv \
    "$ROOT"/shaders/{uniform_memory,variable_pointers}.comp.spv
  check_contains "$stdout" "9 inputs: 9 passed"
}

test_arrays_in_registers_pass_at_every_limit() {
  local limit
  for limit in 48 8 4; do
    run 0 "$bench" check --target=a6xx --max-registers=$limit \
      "$ROOT"/shaders/array_{flow,shapes}.comp.spv
    check_contains "$stdout" "2 inputs: 2 passed"
  done
}

test_arrays_go_to_scratch_memory_only_when_registers_are_short() {
  local compile=("$ROOT/tree/bin/sinter" --target=a6xx --emit=asm)
  compile+=("$ROOT/shaders/array_flow.comp.spv")
  run 0 "${compile[@]}"
  check_matches "$stdout" '\(ul\)mov.u32u32 r<a0.x'
  check test "$(grep -c 'stp\.' <<<"$stdout")" -eq 0
  run 0 "${compile[@]}" --max-registers=3
  check test "$(grep -c 'r<a0.x' <<<"$stdout")" -eq 0
}

# Whichever element a wild index reaches, its array's sum grows by one.
test_a_wild_index_stays_within_its_array() {
  cat >wild.amber <<AMBER
#!amber
SHADER compute wild GLSL
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { int v[]; };
void main() {
  int g = int(gl_LocalInvocationIndex), i = v[g];
  int a[5][2] = {{g, 2}, {3, 4}, {1, 1}, {2, 2}, {2, 3}}, b[5] = {10, g, 30, 40, 50};
  a[i][1] += 1;
  b[i] += 1;
  v[g] = -2 * g;
  for (int k = 0; k < 5; k++)
    v[g] += a[k][0] + a[k][1] + b[k];
}
END
BUFFER data DATA_TYPE int32 DATA 1 2 5 -1 -7 190 65536 -2147483648 END
PIPELINE compute only
  ATTACH wild
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN only 1 1 1
EXPECT data IDX 0 EQ 152 152 152 152 152 152 152 152
AMBER
  run 0 "$bench" check --target=a6xx wild.amber
  check_contains "$stdout" "PASS wild.amber"
}

# all_pass NAME...: modules of //shaders:features, optimised and not.
all_pass() {
  local modules=("${@/#/$ROOT/shaders/}") level
  for level in -O -O0; do
    run 0 "$bench" check --target=a6xx "$level" -j 2 "${modules[@]/%/.spv}"
    check_contains "$stdout" "$# inputs: $# passed"
  done
}

test_all_arithmetic_passes() {
  all_pass {functions,native_functions,rare_functions,linear_algebra,short_integers}.comp
}

test_rare_outputs_helpers_and_large_indices_pass() {
  all_pass exports.vert {stencil,helpers,kills}.frag distant_indices.comp
}

# The emulator lets a helper load from anywhere, so only this case would miss the last branch.
test_a_killed_lane_leaves_before_a_loop_or_a_device_address() {
  run 0 "$ROOT/tree/bin/sinter" --target=a6xx --emit=asm "$ROOT/shaders/kills.frag.spv"
  check_eq "$(grep -A1 'kill p0' <<<"$stdout" | grep -c 'br p0')" 3
}

test_a_preamble_and_relaxed_halves_pass() {
  local options
  for options in -O -O0 --max-registers=6; do
    run 0 "$bench" check --target=a6xx "$options" -j 2 "$ROOT"/shaders/preamble.comp.spv \
      "$ROOT"/shaders/half_colour.frag.spv
    check_contains "$stdout" "2 inputs: 2 passed"
  done
}

test_geometry_and_tessellation_pass_with_any_next_stage() {
  for next in geometry tess-control; do
    run 0 "$bench" check --target=a6xx --next-stage=$next "$ROOT"/shaders/attributes.vert.spv \
      "$ROOT"/shaders/{dashes.geom,far_distance.geom,patch_sums.tesc,domains.tese}.spv
    check_contains "$stdout" "5 inputs: 5 passed"
  done
}

test_descriptors_may_be_chosen_within_one_set() {
  local chosen=$ROOT/bench/check/chosen_descriptors.sir
  run 0 "$bench" check --target=a6xx "$chosen"
  check_contains "$stdout" "1 input: 1 passed"
  sed 's/DescriptorSet(1), Binding(1)/DescriptorSet(2), Binding(1)/' "$chosen" >apart.sir
  run 0 "$bench" check --target=a6xx apart.sir
  check_matches "$stdout" "SKIP apart.sir: .*descriptors of different sets"
}

test_generated_programs_pass() {
  run 0 "$bench" check --target=a6xx --seeds=1 --generated=20 -j 2
  check test "$(grep -c '^PASS' <<<"$stdout")" -ge 12
}

test_each_specialisation_gets_its_own_compile() {
  script right.amber 147
  script wrong.amber 20
  run 1 "$bench" check --target=a6xx right.amber wrong.amber
  check_contains "$stdout" "PASS right.amber: emulator meets the expectations"
  check_contains "$stdout" "FAIL wrong.amber"
}

test_what_the_gpu_lacks_is_skipped_by_name() {
  printf '%s\n' '#version 450' 'layout(binding = 0) buffer B { double v; };' \
    'void main() { v *= 3; }' >wide.comp
  run 0 "$bench" check --target=a6xx wide.comp
  check_matches "$stdout" "SKIP wide.comp: .*Float64"
}

# The back end clamps with a bias that it takes from getlod, so the two must round alike.
test_a_clamped_level_of_detail_is_exact() {
  printf '%s\n' '#version 450' '#extension GL_ARB_sparse_texture_clamp : require' \
    'layout(binding = 0) uniform sampler2D s; layout(location = 0) out vec4 o;' \
    'void main() { o = textureClampARB(s, gl_FragCoord.xy * 0.0371, 2); }' >clamp.frag
  run 0 "$bench" check --target=a6xx clamp.frag
  check_contains "$stdout" "PASS clamp.frag"
}

test_a_program_says_that_it_ignores_printf() {
  local options
  for options in -O -O0; do
    run 0 "$ROOT/tree/bin/sinter" --target=a6xx "$options" --emit=asm \
      "$ROOT/shaders/preamble.comp.spv"
    check_contains "$stdout" "ignores DebugPrintf"
  done
}

test_lavapipe_is_no_judge_of_machine_code() {
  run 2 "$bench" check --target=a6xx --judge=both --generated=1
  check_contains "$stderr" "lavapipe cannot run code for a6xx"
}

run_tests
