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
run_case with_few_registers all_pass --max-registers=20

# fragment TYPE COLOUR: one.frag, whose image `t` is of that type.
fragment() {
  printf '%s\n' '#version 450' "layout(binding = 0) uniform $1 t;" \
    'layout(location = 0) in vec4 p; layout(location = 1) flat in ivec4 n;' \
    "layout(location = 0) out vec4 o; void main() { o = vec4($2); }" >one.frag
  run 0 glslangValidator -V one.frag -o one.spv
}

# looks_up TYPE COLOUR WORDS PORTS: its configuration words without their addresses, and its ports.
looks_up() {
  fragment "$1" "$2"
  run 0 "$bin/sinter" --target=v3d --validate --emit=asm one.spv
  check_eq "$(awk '/wrtmuc/ { print $NF }' <<<"$stdout" | xargs printf '%x\n' | xargs)" "$3"
  check_eq "$(grep -oP ' tmu\K\w+(?=,)' <<<"$stdout" | sort | xargs)" "$4"
}

# These are what v3dv compiles from the same shaders.
test_samples_have_the_words_of_v3dv() {
  looks_up sampler2D 'texture(t, p.xy)' 'f 1' 's t'
  looks_up 'mediump sampler2D' 'texture(t, p.xy)' '3 0' 's t'
  looks_up sampler3D 'textureLodOffset(t, p.xyz, p.w, ivec3(1, -2, 3))' 'f 1 f3e100' 'b r slod t'
  looks_up samplerCubeArray 'textureLod(t, p, p.x)' 'f 1 f00002' 'b i r scm t'
  looks_up sampler2DArrayShadow 'texture(t, p)' '1 0' 'dref i s t'
  looks_up sampler2D 'textureGather(t, p.xy, 2).xxww' '5 1 f000c2' 's t'
  looks_up sampler2D 'textureGatherOffset(t, p.xy, n.xy, 1)' 'f 1 f000a2' 'off s t'
  looks_up sampler2D 'textureQueryLod(t, p.xy).xyxy' '3 1 1f00000' 's t'
}

test_single_texels_have_the_words_of_v3dv() {
  looks_up sampler2DArray 'texelFetch(t, n.xyz, n.w)' 'f 1' 'b i sf t'
  looks_up 'layout(rgba8) imageCube' '(imageStore(t, n.xyz, p), p)' 0 'd i sf t'
  looks_up 'layout(rgba16) image3D' '(imageStore(t, n.xyz, p), p)' '0 5' 'd d r sf t'
  looks_up 'layout(r32i) iimage2D' 'imageAtomicAdd(t, n.xy, -1)' '1 5 900000' 'sf t'
  looks_up 'layout(r32i) iimage2D' 'imageAtomicCompSwap(t, n.xy, 5, 7)' '1 5 300000' 'd d sf t'
}

test_a_level_of_zero_is_not_written() {
  looks_up sampler2D 'textureLod(t, p.xy, 0).xw, 0, 0' '9 1' 'slod t'
}

# The emulator keeps one value for all of a pixel's samples, so only this case would miss their order.
test_a_sample_is_a_corner_of_its_square() {
  looks_up sampler2DMS 'texelFetch(t, ivec2(3, 5), 2)' 'f 1' 'sf t'
  check_matches "$stdout" 'tmusf, 6\b'
  check_matches "$stdout" 'tmut, 11\b'
}

test_a_shared_index_needs_one_lookup() {
  run 0 "$bin/sinter" --target=v3d --emit=asm "$ROOT/shaders/sampling_upper.frag.spv"
  check_eq "$(grep -c ' tmuc,' <<<"$stdout")" 1
}

test_an_implicit_level_is_zero_in_a_vertex_shader() {
  printf '%s\n' '#version 450' 'layout(binding = 0) uniform samplerCube t;' \
    'layout(location = 0) in vec3 p; void main() { gl_Position = textureLod(t, p, 0); }' >one.vert
  run 0 glslangValidator -V one.vert -o explicit.spv
  spirv-dis explicit.spv | sed -E 's/ExplicitLod(.*) Lod .*/ImplicitLod\1/' >implicit.spvasm
  check grep -q ImplicitLod implicit.spvasm
  run 0 spirv-as --target-env spv1.0 implicit.spvasm -o implicit.spv
  run 0 "$bin/sinter" --target=v3d explicit.spv -o explicit.bin
  run 0 "$bin/sinter" --target=v3d implicit.spv -o implicit.bin
  check cmp explicit.bin implicit.bin
}

test_an_image_and_a_sampler_may_share_a_binding() {
  local image='layout(binding = 1) uniform texture2D t;' sampler='layout(binding = 1) uniform sampler s;'
  local both
  for both in "$image $sampler" "$sampler $image"; do
    printf '%s\n' '#version 450' "$both" 'layout(location = 0) in vec2 p;' \
      'layout(location = 0) out vec4 o; void main() { o = texture(sampler2D(t, s), p); }' >one.frag
    run 0 glslangValidator -V one.frag -o one.spv
    run 0 "$bin/sinter-bench" check --target=v3d --seeds=1 one.spv
    check_contains "$stdout" "1 input: 1 passed"
  done
}

# refuses TYPE COLOUR MESSAGE
refuses() {
  fragment "$1" "$2"
  run 1 "$bin/sinter" --target=v3d --emit=asm one.spv
  check_contains "$stderr" "$3"
}

test_what_the_unit_lacks_is_refused_by_name() {
  refuses sampler2D 'textureGatherOffset(t, p.xy, ivec2(8, 0))' 'no texel offset of 8'
  refuses 'writeonly image2D' '(imageStore(t, n.xy, p), p)' StorageImageWriteWithoutFormat
  refuses 'layout(rgba8) image2DMS' 'imageLoad(t, n.xy, 1)' StorageImageMultisample
}

run_tests
