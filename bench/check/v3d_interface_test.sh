#!/bin/bash
# Inputs, outputs and built-ins of each stage on V3D: docs/v3d/interface.md.
# shellcheck source=tools/testing/test.sh
source tools/testing/test.sh

bench=$ROOT/tree/bin/sinter-bench

# shader FILE LINE...
shader() {
  printf '%s\n' '#version 450' "${@:2}" >"$1"
}

passes() {
  local level
  for level in -O -O0; do
    run 0 "$bench" check --target=v3d --seeds=2 "$level" "$@"
    check_matches "$stdout" "$# inputs?: $# passed"
  done
}

# refused REASON FILE LINE...
refused() {
  shader "${@:2}"
  run 0 "$bench" check --target=v3d "$2"
  check_matches "$stdout" "SKIP $2: .*$1"
}

test_ids_are_right_in_any_shape_of_workgroup() {
  local size x y z
  for size in 1_1_1 3_1_1 1_7_5 6_10_3 8_4_2 16_3_2 255_1_1 2_2_64; do
    IFS=_ read -r x y z <<<"$size"
    shader "$size.comp" "layout(local_size_x = $x, local_size_y = $y, local_size_z = $z) in;" \
      'layout(binding = 0) buffer B { uint v[]; };' \
      'uint mixed(uvec3 id) { return id.x + 257 * id.y + 66049 * id.z; }' \
      'void main() {' \
      '  uint id = mixed(gl_LocalInvocationID) + 31 * mixed(gl_GlobalInvocationID);' \
      '  id += 961 * mixed(gl_WorkGroupID) + mixed(gl_NumWorkGroups);' \
      '  atomicAdd(v[gl_LocalInvocationIndex % 16], id * id * (gl_LocalInvocationIndex + 1));' \
      '}'
  done
  passes ./*.comp
}

test_vertices_pass() {
  shader gaps.vert 'layout(location = 0) in vec4 p; layout(location = 1) in mat3 m;' \
    'layout(location = 15) in ivec4 k; layout(location = 2, component = 2) out vec2 t;' \
    'layout(location = 20) out B { mat2 m; flat int k[2]; } b; out float gl_ClipDistance[6];' \
    'void main() {' \
    '  gl_Position = p; gl_PointSize = p.y; t = m[1].zy; b.m = mat2(p);' \
    '  b.k[1] = k.z + gl_VertexIndex + 3 * gl_InstanceIndex;' \
    '  for (int i = 0; i < 6; i++) gl_ClipDistance[i] = p.x * i;' \
    '}'
  shader flat.vert 'layout(location = 0) in vec2 p; void main() { gl_Position = vec4(p, 0, 1); }'
  shader nowhere.vert 'layout(location = 0) out int i; void main() { i = gl_VertexIndex; }'
  shader full.vert 'layout(location = 0) in vec4 a[16]; layout(location = 0) out vec4 v[16];' \
    'void main() { gl_Position = a[3]; for (int i = 0; i < 16; i++) v[i] = a[15 - i]; }'
  passes ./*.vert
}

test_fragments_pass() {
  shader kinds.frag 'layout(location = 0) in vec3 a; layout(location = 1) noperspective in vec2 b;' \
    'layout(location = 2, component = 1) centroid in float c; in float gl_ClipDistance[5];' \
    'layout(location = 3) flat in ivec2 d; layout(location = 31) sample in float e;' \
    'layout(location = 4) noperspective centroid in float f;' \
    'layout(location = 0) out vec4 o; layout(location = 3) out ivec3 i;' \
    'layout(location = 1) out mediump vec3 h; layout(location = 2, component = 1) out float g;' \
    'void main() {' \
    '  o = vec4(a, c + e) + gl_FragCoord; h = vec3(gl_SamplePosition, f); g = gl_PointCoord.y;' \
    '  if (gl_FrontFacing) o.xy += b; else o.z += gl_ClipDistance[4];' \
    '  i = ivec3(d.y, gl_SampleID + gl_PrimitiveID, gl_HelperInvocation);' \
    '  gl_FragDepth = a.y; gl_SampleMask[0] = gl_SampleMaskIn[0] & d.x;' \
    '}'
  shader moved.frag 'layout(location = 0) centroid in vec2 a; layout(location = 1) flat in int n;' \
    'layout(location = 0) out vec4 o;' \
    'void main() {' \
    '  o = a.xyxy;' \
    '  if (a.x > 0) o.xy = interpolateAtOffset(a, vec2(n & 3, -1) / 8);' \
    '  else o.z = interpolateAtSample(a.y, 0);' \
    '}'
  shader halves.frag 'layout(location = 0) in vec4 a; layout(location = 0) out mediump vec4 o;' \
    'layout(binding = 0) uniform mediump sampler2D t; layout(location = 1) out mediump vec4 p;' \
    'layout(location = 2) out mediump vec3 q;' \
    'void main() { o = a; p = texture(t, a.xy).wxzy; q = vec3(0.3, 1, 0.5); }'
  shader depth.frag 'layout(location = 0) in float a;' \
    'void main() { if (a < 0) discard; gl_FragDepth = a; }'
  shader early.frag 'layout(early_fragment_tests) in; layout(binding = 0) buffer B { uint n; };' \
    'void main() { atomicAdd(n, 1); }'
  passes ./*.frag "$ROOT"/shaders/{interpolation,half_colour}.frag.spv
}

# listing STATEMENTS: of a fragment shader, with that key.
listing() {
  run 0 "$ROOT/tree/bin/sinter" --target=v3d --emit=asm --key="$1" \
    "$ROOT/shaders/interpolation.frag.spv"
}

test_the_format_of_a_target_decides_whether_its_colour_is_packed() {
  local format
  for format in B8G8R8A8_SRGB A2B10G10R10_UNORM_PACK32 R16G16B16A16_SFLOAT; do
    listing "target 0 $format"
    check_eq "$(grep -c 'vfpack *tlb,' <<<"$stdout")" 2
  done
  for format in rgba R16G16B16A16_UNORM R32G32B32A32_SFLOAT; do
    listing "target 0 $format"
    check_eq "$(grep -c vfpack <<<"$stdout")" 0
  done
}

# The emulator's driver compiles without a key, so it never runs this code.
test_a_fragment_is_discarded_where_its_least_clip_distance_is_negative() {
  listing 'clip 3'
  check_eq "$(grep -c 'fmin ' <<<"$stdout")" 2
  check_matches "$stdout" 'fcmp.pushn .*setmsf.ifa '
}

test_limits_are_refused_by_name() {
  refused 'workgroup of 16 by 17 by 1' a.comp 'layout(local_size_x = 16, local_size_y = 17) in;' \
    'void main() {}'
  refused '16 locations for attributes' a.vert 'layout(location = 16) in vec4 p;' \
    'void main() { gl_Position = p; }'
  refused '64 components' b.vert 'layout(location = 0) out vec4 v[17];' \
    'void main() { for (int i = 0; i < 17; i++) v[i] = vec4(i); }'
  refused '4 render targets' a.frag 'layout(location = 4) out float o; void main() { o = 1; }'
  refused 'dual-source' b.frag 'layout(location = 0, index = 1) out float o; void main() { o = 1; }'
}

run_tests
