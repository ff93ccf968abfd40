#!/bin/bash
# Checks what must hold of every built module's output, at -O0 and at -O.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

readonly sinter=$ROOT/compiler/cli/sinter
readonly same_interface=$ROOT/compiler/driver/same_interface
readonly modules=("$ROOT"/shaders/*.spv)

output_is_valid() {
  run 0 "$sinter" "$1" --validate --out-dir out "${modules[@]}"
  for module in "${modules[@]}"; do
    run 0 /usr/bin/spirv-val --target-env vulkan1.3 --scalar-block-layout "out/${module##*/}"
  done
}

interface_is_kept() {
  run 0 "$sinter" "$1" --out-dir out "${modules[@]}"
  check_eq "$("$same_interface" "$ROOT/shaders" out)" "${#modules[@]} compared, 0 different"
}

table_build_gives_the_same_bytes() {
  run 0 "$sinter" "$1" --out-dir shipped "${modules[@]}"
  run 0 "$sinter.table" "$1" --out-dir table "${modules[@]}"
  check diff -r shipped table
}

for level in -O0 -O; do
  for property in output_is_valid interface_is_kept table_build_gives_the_same_bytes; do
    run_case "$property/$level" "$property" "$level"
  done
done

# notices MODULE SED_SCRIPT: the comparison can fail.
notices() {
  /usr/bin/spirv-dis "$ROOT/shaders/$1" | sed -E "$2" | /usr/bin/spirv-as -o edited.spv -
  run 1 "$same_interface" "$ROOT/shaders/$1" edited.spv
}

test_a_changed_interface_is_noticed() {
  notices entry_points.multi.spv 's/"alias"/"other"/'
  notices entry_points.multi.spv 's/LocalSize 16/LocalSize 8/'
  notices entry_points.multi.spv 's/Binding 0/Binding 1/'
  notices entry_points.multi.spv 's/Offset 0/Offset 4/'
  notices entry_points.multi.spv 's/ArrayStride 4/ArrayStride 8/'
  notices entry_points.multi.spv 's/OpTypeFloat 32/OpTypeFloat 16/'
  notices entry_points.multi.spv '/ Flat/d'
  notices entry_points.multi.spv 's/"vertex" %\w+/"vertex"/'
  notices spec_constant_ops.comp.spv 's/SpecId 4/SpecId 5/'
  notices spec_constant_ops.comp.spv 's/OpSpecConstantTrue/OpSpecConstantFalse/'
}

test_chosen_entry_points_are_valid() {
  for entry in main alias vertex; do
    for level in -O0 -O; do
      run 0 "$sinter" "$level" --entry "$entry" -o out.spv "$ROOT/shaders/entry_points.multi.spv"
      run 0 /usr/bin/spirv-val --target-env vulkan1.3 out.spv
    done
  done
}

test_specialised_modules_are_valid() {
  local all="--spec=0=12 --spec=1=-9 --spec=2=false --spec=3=true --spec=4=0.5" specs
  for list in $all "$all"; do
    read -ra specs <<<"$list"
    for level in -O0 -O; do
      run 0 "$sinter" "$level" "${specs[@]}" -o out.spv "$ROOT/shaders/spec_constant_ops.comp.spv"
      run 0 /usr/bin/spirv-val --target-env vulkan1.3 out.spv
    done
  done
}

run_tests
