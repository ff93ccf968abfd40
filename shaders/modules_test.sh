#!/bin/bash
# Checks that every built module is valid, and that the corpus keeps its range.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

readonly modules=("$ROOT"/shaders/*.spv)

test_every_module_is_valid() {
  for module in "${modules[@]}"; do
    run 0 /usr/bin/spirv-val --target-env vulkan1.3 --scalar-block-layout "$module"
  done
}

test_every_source_is_built() {
  local source file built
  for source in "$ROOT"/shaders/*/*; do
    file=$(basename "$source" .spvasm)
    built=$(compgen -G "$ROOT/shaders/${file%.*}*.${file#*.}.spv") || true
    [[ -n $built ]] || fail "shaders/BUILD does not list $file"
  done
}

test_every_spirv_version_appears() {
  local minors
  minors=$(for module in "${modules[@]}"; do od -An -tu1 -j5 -N1 "$module"; done | sort -u | xargs)
  check_eq "$minors" "0 1 2 3 4 5 6"
}

body_instructions() {
  /usr/bin/spirv-dis "$ROOT/shaders/$1" | sed -n '/= OpFunction /,$p' | grep -c Op
}

test_sizes_run_from_tens_to_over_ten_thousand() {
  check test "$(body_instructions fullscreen.vert.spv)" -lt 100
  check test "$(body_instructions uber_ultra.frag.spv)" -gt 10000
}

# Debug information names its files, which must not tie the bytes to one checkout.
test_source_paths_are_relative() {
  local strings
  strings=$(for module in "${modules[@]}"; do /usr/bin/spirv-dis "$module"; done | grep OpString)
  check_contains "$strings" 'OpString "shaders/include/math.glsl"'
  check_eq "$(grep -E 'OpString "/[^/]' <<<"$strings")" ""
}

run_tests
