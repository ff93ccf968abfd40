#!/bin/bash
# The lowerings for back ends keep what shaders compute.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

bench=$ROOT/tree/bin/sinter-bench
readonly to_ssa=inline,dead-functions,lower-copies,split-variables,variables-to-ssa,dead-code
readonly lowerings=(lower-indirect-derefs lower-indirect-io narrow-phis widen-phis scalarise-phis
  scalarise-alu lower-bit-size lower-explicit-offsets vec-to-moves leave-ssa)
readonly shaders=("$ROOT"/shaders/{layouts,linear_algebra,narrow_arithmetic}.comp.spv)
all=$(IFS=, && echo "${lowerings[*]}")

# keeps_results PASSES
keeps_results() {
  run 0 "$bench" check --judge=interpreter --passes="$to_ssa,$1" --generated=40 "${shaders[@]}"
  check_contains "$stdout" "43 inputs: 43 passed, 0 failed, 0 skipped"
}

for lowering in "${lowerings[@]}"; do
  run_case "$lowering" keeps_results "$lowering"
done

test_all_in_a_row() {
  keeps_results "$all"
}

readonly to_machine=(inline dead-functions lower-pointer-results lower-copies lower-switches
  lower-outputs localise-privates split-variables variables-to-ssa lower-explicit-offsets
  narrow-offsets split-aggregates indices-to-selects split-variables variables-to-ssa scalarise-phis
  scalarise-alu simplify dead-code flatten-ifs expand-arithmetic dead-code fuse-multiplies dead-code)

test_the_way_to_a_machine() {
  local passes
  passes=$(IFS=, && echo "${to_machine[*]}")
  run 0 "$bench" check --judge=interpreter --passes="$passes" --generated=40 "${shaders[@]}" \
    "$ROOT"/shaders/{functions.comp,early_exits.vert}.spv
  check_contains "$stdout" "45 inputs: 45 passed, 0 failed, 0 skipped"
}

test_on_lavapipe() {
  run 0 "$bench" check --judge=vulkan --seeds=1 --passes="$to_ssa,${all/lower-explicit-offsets,/}" \
    "${shaders[@]}"
  check_contains "$stdout" "3 inputs: 3 passed"
}

test_the_built_in_corpus() {
  run 0 "$bench" check --judge=interpreter --seeds=1 --passes="$to_ssa,$all" -j 2
  check test "$(grep -c '^PASS' <<<"$stdout")" -ge 48
}

run_tests
