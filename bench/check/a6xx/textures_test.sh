#!/bin/bash
# Adreno code for textures, images, derivatives and subgroups computes what its shader says.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

readonly bin=$ROOT/tree/bin
readonly shaders=("$ROOT"/shaders/*.spv)

# all_pass OPTION...
all_pass() {
  run 0 "$bin/sinter-bench" check --target=a6xx "$@" "${shaders[@]}"
  check_contains "$stdout" "${#shaders[@]} inputs: ${#shaders[@]} passed, 0 failed, 0 skipped"
}

run_case optimised all_pass -O
run_case unoptimised all_pass -O0
run_case with_few_registers all_pass --max-registers=10

disassemble() {
  run 0 "$bin/sinter" --target=a6xx --emit=asm "$ROOT/shaders/$1.spv"
}

test_only_used_channels_are_written_and_in_half_registers() {
  disassemble half_texels.frag
  check_contains "$stdout" "(f16)(xyw)hr"
}

test_a_sample_at_neighbouring_varyings_is_prefetched() {
  disassemble half_texels.frag
  check_contains "$stdout" "prefetch t#0 of base 1, s#1 of base 1 at varying 2, mask 0xd"
  check_eq "$(grep -c 'sam\.' <<<"$stdout")" 1
}

# The emulator does not need the further steps, so only these cases would miss them.
test_a_fine_derivative_is_issued_twice() {
  disassemble sampling.frag
  check_contains "$stdout" "dsxpp.1 "
  check_contains "$stdout" "dsxpp.1.p "
}

test_a_vertex_shader_takes_gradients_lane_by_lane() {
  disassemble vertex_gradients.vert
  check_eq "$(grep -o 'samg[pq][0-3]*' <<<"$stdout" | xargs)" "samgp0 samgp1 samgp2 samgp3"
}

run_tests
