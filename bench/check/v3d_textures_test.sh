#!/bin/bash
# V3D code for textures and images computes what its shader says, with the words that v3dv uses.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

readonly bin=$ROOT/tree/bin
readonly shaders=(
  "$ROOT"/shaders/{fetching,sampling,sampling_variants}_{lower,upper}.frag.spv
  "$ROOT"/shaders/{attachments,fragment_stores,min_level,relaxed_texels,separate_samplers}.frag.spv
  "$ROOT"/shaders/{chosen_images,image_formats_declared,image_shapes}.comp.spv
  "$ROOT"/shaders/{storage_images,texel_packing}.comp.spv
  "$ROOT"/shaders/vertex_gradients.vert.spv
)

# all_pass OPTION...
all_pass() {
  run 0 "$bin/sinter-bench" check --target=v3d "$@" "${shaders[@]}"
  check_contains "$stdout" "${#shaders[@]} inputs: ${#shaders[@]} passed, 0 failed, 0 skipped"
}

run_case optimised all_pass -O
run_case unoptimised all_pass -O0
run_case with_few_registers all_pass --max-registers=14

run_tests
