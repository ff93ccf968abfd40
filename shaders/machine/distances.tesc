#version 450
// Arrays of distances run into a second slot, and there are more outputs than a triangle has.
layout(vertices = 7) out;

in gl_PerVertex {
  vec4 gl_Position;
  float gl_PointSize;
  float gl_ClipDistance[6];
  float gl_CullDistance[2];
} gl_in[];

out gl_PerVertex {
  vec4 gl_Position;
  float gl_PointSize;
  float gl_ClipDistance[6];
  float gl_CullDistance[2];
} gl_out[];

layout(location = 0) in uint turn[];

void main() {
  int source = gl_InvocationID % gl_PatchVerticesIn;
  uint first = turn[source] % 6u;
  gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
  gl_out[gl_InvocationID].gl_PointSize = gl_in[source].gl_PointSize;
  for (uint i = 0; i < 6; i++)
    gl_out[gl_InvocationID].gl_ClipDistance[(first + i) % 6] = gl_in[source].gl_ClipDistance[5 - i];
  gl_out[gl_InvocationID].gl_CullDistance[0] = gl_in[source].gl_ClipDistance[first];
  gl_out[gl_InvocationID].gl_CullDistance[1] = gl_in[source].gl_CullDistance[first & 1];
  if (gl_InvocationID == 6) {
    gl_TessLevelOuter = float[](2.0, 3.0, 4.0, gl_in[0].gl_PointSize);
    gl_TessLevelInner = float[](5.0, 6.0);
  }
}
