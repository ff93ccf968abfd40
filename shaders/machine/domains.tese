#version 450
// One of the three domains, with indexed inputs of each kind.
#if defined(QUADS)
layout(quads, fractional_even_spacing, cw) in;
const int OUTER = 4;
#elif defined(ISOLINES)
layout(isolines, point_mode) in;
const int OUTER = 2;
#else
layout(triangles, fractional_odd_spacing, ccw) in;
const int OUTER = 3;
#endif

in gl_PerVertex {
  vec4 gl_Position;
  float gl_ClipDistance[6];
} gl_in[];

layout(location = 0) in vec3 normal[];
layout(location = 0, component = 3) in float weight[];
layout(location = 1) in mat3 frame[];
layout(location = 12) patch in uvec4 picks;
layout(location = 13) patch in vec2 edges[4];

layout(location = 0) out vec3 out_normal;
layout(location = 1) out vec4 levels;
layout(location = 2) out ivec2 ids;
layout(location = 3) out vec3 coord;

void main() {
  int last = gl_PatchVerticesIn - 1;
  gl_Position = mix(gl_in[0].gl_Position, gl_in[last].gl_Position, gl_TessCoord.x);
  out_normal = frame[last][picks.x % 3u];
  for (int i = 0; i < gl_PatchVerticesIn; i++)
    out_normal = max(out_normal, normal[i] * weight[last - i]);
  levels.x = gl_TessLevelOuter[picks.y % OUTER];
  levels.y = OUTER > 2 ? gl_TessLevelInner[0] : gl_TessCoord[picks.w & 1u];
  levels.z = edges[picks.z & 3u].y;
  levels.w = gl_in[last].gl_ClipDistance[picks.w % 6u] + gl_in[0].gl_ClipDistance[5];
  if (picks.w < gl_PatchVerticesIn) // the load must stay behind its guard
    levels.z += weight[picks.w];
  ids = ivec2(gl_PrimitiveID, last);
  coord = gl_TessCoord;
}
