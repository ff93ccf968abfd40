#!/bin/bash
# V3D's descriptors, memory, threads and spills, run on the emulator.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

bench=$ROOT/tree/bin/sinter-bench
sinter=$ROOT/tree/bin/sinter

# all_pass OPTION NAME...: modules of //shaders:features.
all_pass() {
  local option=$1
  shift
  local modules=("${@/#/$ROOT/shaders/}")
  run 0 "$bench" check --target=v3d --seeds=2 "$option" "${modules[@]/%/.spv}"
  check_contains "$stdout" "$# inputs: $# passed"
}

# write LINE...: a compute shader with a uniform buffer `u` and a storage buffer `v`.
write() {
  printf '%s\n' '#version 450' '#define g gl_GlobalInvocationID.x' 'layout(local_size_x = 16) in;' \
    'layout(binding = 0) uniform U { vec4 u[40]; uint n; };' \
    'layout(binding = 1) buffer B { vec4 v[]; };' "$@" >shader.comp
  run 0 glslangValidator -V --quiet shader.comp -o shader.spv
}

# compile LINE...: checks it, and leaves the listing and the statistics in $stdout.
compile() {
  write "$@"
  run 0 "$bench" check --target=v3d --seeds=1 shader.spv
  check_contains "$stdout" "1 input: 1 passed"
  run 0 "$sinter" --target=v3d --validate --stats --emit=asm ${KEY:+"--key=$KEY"} shader.spv
  stdout+=$stderr
}

# fragment_passes LINE...: a fragment shader with an input `p` and an output `o`.
fragment_passes() {
  printf '%s\n' '#version 450' 'layout(location = 0) in vec4 p; layout(location = 0) out vec4 o;' \
    "$@" >shader.frag
  run 0 glslangValidator -V --quiet shader.frag -o shader.spv
  run 0 "$bench" check --target=v3d --seeds=1 shader.spv
  check_contains "$stdout" "1 input: 1 passed"
}

count() {
  grep -c -- "$1" <<<"$stdout" || true
}

test_every_kind_of_memory_passes() {
  local option
  for option in -O -O0 --max-registers=10; do
    all_pass "$option" {atomics,device_addresses,scratch_array,uniform_memory}.comp \
      {array_flow,array_shapes,narrow_storage,shared_vectors}.comp helper_memory.frag
  done
}

test_neighbouring_constants_share_one_address() {
  compile 'void main() { v[g].x = u[1].w * v[g].y + u[0].x + u[1].x + u[0].z; }'
  check_eq "$(count 'buffer address 0.0')" 1
  compile 'void main() { v[g].x = u[9].w * v[g].y + u[0].x; }'
  check_eq "$(count 'buffer address 0.0') $(count ldunifarf)" "2 2"
}

test_only_an_index_that_all_lanes_share_streams() {
  compile 'void main() { v[g].x = u[n % 40].y; }'
  check_eq "$(count ldtmu)" 0
  compile 'void main() { v[g].x = u[g % 40].y; }'
  check_eq "$(count ldtmu)" 1
}

test_lookups_share_a_switch_until_the_fifo_is_full() {
  compile 'void main() { v[g].x = v[g + 16].y * v[g + 32].z + v[g + 48].w; }'
  check_contains "$stdout" " 2 switches"
  compile 'void main() { v[g].x = dot(v[g + 16], v[g + 32]); }'
  check_matches "$stdout" " 4 threads.* 3 switches"
}

# twice COUNT VALUE: keeps so many vectors alive from one block to another. @ is their number.
twice() {
  local i first='' second=''
  for ((i = 0; i < $1; i++)); do
    first+="vec4 k$i = ${2//@/$i}; a = a * k$i + 1;"
    second+="a = max(a * 0.5, k$i);"
  done
  compile "void main() { vec4 a = v[g]; $first" \
    "for (uint i = 0; i < n % 4; i++) v[g + 16].x += a.x; $second v[g] = a; }"
}

test_pressure_costs_threads_before_it_spills() {
  twice 4 'sqrt(abs(a) + @)'
  check_matches "$stdout" " 4 threads.* 0 spills"
  twice 7 'sqrt(abs(a) + @)'
  check_matches "$stdout" " 2 threads.* 0 spills"
  twice 16 'sqrt(abs(a) + @)'
  check_matches "$stdout" " 2 threads.* [1-9][0-9]* spills"
}

test_constants_are_loaded_again_rather_than_spilled() {
  twice 7 'u[@]'
  check_matches "$stdout" " 4 threads.* 0 spills"
  twice 20 'u[@]'
  check_matches "$stdout" " 2 threads.* 0 spills"
}

test_a_robust_key_bounds_each_buffer() {
  local main='void main() { v[g].x = u[g % 40].y; }'
  compile "$main"
  check_eq "$(count 'buffer size') $(count '\.if.* tmua')" "0 0"
  KEY=robust compile "$main"
  check_contains "$stdout" "buffer size 0.0"
  check_contains "$stdout" "buffer size 0.1"
  check_eq "$(count '\.if.* tmua')" 1
}

test_a_descriptor_is_chosen_only_among_a_few() {
  compile 'layout(binding = 2) buffer A { float x; } a[5];' 'void main() { v[g].x = a[n % 5].x; }'
  write 'layout(binding = 2) buffer A { float x; } a[33];' 'void main() { v[g].x = a[n].x; }'
  run 1 "$sinter" --target=v3d shader.spv -o shader.bin
  check_contains "$stderr" "no dynamic indexing among more than 32 descriptors"
}

test_workgroups_may_reach_a_barrier_unequally_often() {
  printf '%s\n' '#version 450' '#define g gl_GlobalInvocationID.x' 'layout(local_size_x = 24) in;' \
    'layout(binding = 0) buffer B { uint v[]; };' 'void main() {' \
    '  for (uint i = 0; i <= g / 24 % 3; i++) { v[g] += i + 1; barrier(); } }' >shader.comp
  run 0 glslangValidator -V --quiet shader.comp -o shader.spv
  run 0 "$bench" check --target=v3d --seeds=1 shader.spv
  check_contains "$stdout" "1 input: 1 passed"
}

test_a_fixed_element_is_not_read_past_the_test_of_its_length() {
  local far='uint(p.x > 0) + 100000 < r.length()'
  compile 'layout(binding = 2) restrict readonly buffer R { float r[]; };' \
    "void main() { vec4 p = v[g]; if ($far) p.y = r[100000]; v[g] = p; }"
  fragment_passes 'layout(binding = 0) readonly buffer R { float r[]; };' \
    "void main() { o = p; if ($far) o.y = r[100000]; }"
}

test_inactive_pixels_do_not_follow_a_device_address() {
  fragment_passes '#extension GL_EXT_buffer_reference : require' \
    'layout(buffer_reference) readonly buffer P { float a[4]; };' \
    'layout(push_constant) uniform C { P q; };' \
    'void main() { uint x = uint(gl_FragCoord.x); o = p; if (x % 2 == 0) o.x = q.a[x % 4]; }'
}

test_a_choice_of_pointers_is_refused_by_name() {
  spirv-dis "$ROOT/shaders/variable_pointers.comp.spv" |
    sed 's/Capability VariablePointers/&StorageBuffer/' >shader.spvasm
  run 0 spirv-as --target-env vulkan1.1 shader.spvasm -o shader.spv
  run 1 "$sinter" --target=v3d shader.spv -o shader.bin
  check_contains "$stderr" "no variable pointers (VariablePointersStorageBuffer)"
}

run_tests
