#!/bin/bash
# Control flow on V3D: masks, branches, discards, and what a module may declare.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

bench=$ROOT/tree/bin/sinter-bench

# all_pass NAME...: modules of //shaders:features.
all_pass() {
  local modules=("${@/#/$ROOT/shaders/}") options
  for options in -O -O0 --max-registers=12; do
    run 0 "$bench" check --target=v3d "$options" -j 2 "${modules[@]/%/.spv}"
    check_matches "$stdout" "$# inputs?: $# passed"
  done
}

# list BODY: the code of a compute shader in which `x` differs between lanes and `k` does not.
list() {
  printf '%s\n' '#version 450' 'layout(local_size_x = 16) in;' \
    'layout(push_constant) uniform P { uint k; }; layout(binding = 0) buffer B { uint v[]; };' \
    "void main() { uint x = gl_LocalInvocationIndex; $1 }" >listed.comp
  run 0 /usr/bin/glslangValidator -V listed.comp -o listed.spv
  run 0 "$ROOT/tree/bin/sinter" --target=v3d --validate --stats --emit=asm listed.spv
}

branches() {
  grep -c ': bu' <<<"$stdout" || true
}

test_lanes_may_part_in_any_way() {
  all_pass {divergence,bare_branches,early_join,loop_headers,unreachable}.comp \
    early_exits.vert
}

test_helpers_follow_loops_and_discarded_lanes_do_not() {
  all_pass {helpers,helpers_in_loops,kills}.frag
}

test_votes_count_the_active_lanes() {
  all_pass votes.comp
}

test_generated_programs_pass() {
  run 0 "$bench" check --target=v3d --seeds=1 --generated=20 -j 2
  check test "$(grep -c '^PASS' <<<"$stdout")" -ge 16
}

test_uniform_flow_needs_no_mask() {
  list 'for (uint i = 0; i < k; i++) if (v[i] == 3) v[x + 99] = i;'
  check test "$(branches)" -ge 2
  check test "$(grep -c '\.if' <<<"$stdout")" -eq 0
}

test_a_short_loop_has_one_branch() {
  list 'uint y = k; for (uint i = 0; i < x; i++) y = y * y + 1; v[x] = y;'
  check_eq "$(branches)" 1
}

test_registers_do_not_grow_with_the_nesting() {
  local level opens='' closes=''
  for level in {1..80}; do
    opens+="if (v[x + $level] > k) { "
    closes+="} else { v[x] = $level; }"
  done
  list "$opens v[x] = 0; $closes"
  check_matches "$stdout$stderr" '4 threads.* 0 spills'
}

test_what_the_gpu_lacks_is_refused_by_name() {
  run 1 "$ROOT/tree/bin/sinter" --target=v3d "$ROOT/shaders/lane_masks.comp.spv" -o refused
  check_contains "$stderr" "V3D 4.2 lacks the capability GroupNonUniform"
  run 1 "$ROOT/tree/bin/sinter" --target=v3d "$ROOT/shaders/distances.tesc.spv" -o refused
  check_contains "$stderr" "V3D 4.2 has no TessellationControl stage"
}

run_tests
