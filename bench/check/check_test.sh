#!/bin/bash
# `sinter-bench check`, as it is installed.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

bench=$ROOT/tree/bin/sinter-bench

# shader FILE BODY
shader() {
  printf '%s\n' '#version 450' 'layout(binding = 0) buffer B { uint v[]; };' \
    "void main() { $2 }" >"$1"
}

# script FILE EXPECTED
script() {
  cat >"$1" <<END
#!amber
SHADER compute doubler GLSL
#version 450
layout(binding = 0) buffer B { uint v[]; };
void main() { v[0] *= 2; }
END
  cat >>"$1" <<AMBER
END
BUFFER data DATA_TYPE uint32 DATA 21 END
PIPELINE compute pipeline
  ATTACH doubler
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN pipeline 1 1 1
EXPECT data IDX 0 EQ $2
AMBER
}

test_generated_programs_pass() {
  run 0 "$bench" check --generated=300 --first-seed=0 -j 2
  check_contains "$stdout" "PASS generated-0: interpreter 3 seeds"
  check_matches "$stdout" "300 inputs: (29[0-9]|300) passed, 0 failed"
}

test_the_built_in_corpus_passes_under_the_interpreter() {
  run 0 "$bench" check --judge=interpreter -j 2
  check test "$(grep -c '^PASS' <<<"$stdout")" -ge 48
}

test_the_built_in_corpus_passes_on_lavapipe() {
  run 0 "$bench" check --judge=vulkan --seeds=1 -j 2
  check test "$(grep -c '^PASS.*lavapipe 1 seed' <<<"$stdout")" -ge 44
}

test_each_input_gets_one_line_and_a_bad_one_stops_nothing() {
  mkdir "my shaders"
  printf 'PASS\n' >"my shaders/a"$'\n'"PASS.spv"
  shader "my shaders/b.comp" 'v[gl_GlobalInvocationID.x] += 3;'
  shader "my shaders/c.comp" ''
  shader "my shaders/d.comp" 'v[v.length() + 1] = 1;'
  shader "my shaders/e.comp" 'for (;;) v[1]++;'
  run 1 "$bench" check "my shaders"
  check_eq "$(grep -Eo '^(PASS|FAIL|SKIP)' <<<"$stdout" | xargs)" "FAIL PASS SKIP SKIP SKIP"
  check_contains "$stdout" "neither SPIR-V nor IR text"
  check_contains "$stdout" "b.comp: interpreter 3 seeds; lavapipe 3 seeds"
  check_contains "$stdout" "c.comp: it writes nothing"
  check_contains "$stdout" "d.comp: undefined behaviour"
  check_contains "$stdout" "e.comp: too long"
}

test_a_missing_feature_is_named_although_no_seed_is_defined() {
  shader b.comp 'v[0] = 1 / (v[1] - v[1]); v[2] = gl_SMIDNV;'
  sed -i '1a #extension GL_NV_shader_sm_builtins : require' b.comp
  run 0 "$bench" check --judge=vulkan b.comp
  check_contains "$stdout" "does not offer ShaderSMBuiltinsNV"
  check_contains "$stdout" "0 of the 0"
}

test_a_long_loop_is_kept_from_a_device_that_would_cut_it_short() {
  shader a.comp 'uint s = v[0]; for (int i = 0; i < 70000; i++) s = s * 3 + 1; v[1] = s;'
  SINTER_PEERS=$PWD run 0 "$bench" check --seed=1 a.comp
  check_matches "$stdout" "PASS a.comp: interpreter 1 seed; lavapipe (1 seed|none .it loops for)"
  [[ $stderr != *"Mesa 22."* ]] || check_contains "$stdout" "longer than the device allows"
}

test_ir_text_is_an_input() {
  run 0 "$ROOT/tree/bin/sinter" -O0 --emit=ir -o fft.sir "$ROOT/tree/share/sinter/corpus/fft.comp.spv"
  run 0 "$bench" check --passes=inline,variables-to-ssa --seeds=1 fft.sir
  check_contains "$stdout" "PASS fft.sir: interpreter 1 seed; lavapipe 1 seed"
}

test_a_script_is_held_to_its_expectations() {
  script right.amber 42
  script wrong.amber 43
  run 1 "$bench" check .
  check_matches "$stdout" "PASS ./right.amber: interpreter meets .*; lavapipe meets"
  check_matches "$stdout" "FAIL ./wrong.amber: .*43"
}

test_wrong_usage_is_refused() {
  run 2 "$bench" check --judge=nobody --generated=1
  check_contains "$stderr" "interpreter, vulkan or both"
  run 2 "$bench" check --passes=nothing --generated=1
  check_contains "$stderr" 'no pass is called "nothing"'
  run 2 "$bench" check --first-seed=-1 --generated=1
  run 2 "$bench" check missing.spv
}

run_tests
