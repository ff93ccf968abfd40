#version 450
// Invocations read one another's outputs across barriers, and index everything at run time.
layout(vertices = 4) out;

struct Weights {
  vec2 pair;
  float single[2];
};

layout(location = 0) in vec3 normal[];
layout(location = 1) in ivec4 picks[];
layout(location = 2) in vec4 layers[][3];

layout(location = 0) out vec3 out_normal[];
layout(location = 0, component = 3) out float out_length[];
layout(location = 1) out Corner {
  vec4 layers[3];
  Weights weights[2];
} corner[];
layout(location = 12) patch out vec4 total;
layout(location = 13) patch out float edges[4];
layout(location = 17) patch out Summary {
  int vertices;
  ivec2 ids;
} summary;

void main() {
  int source = gl_InvocationID % gl_PatchVerticesIn;
  ivec4 pick = picks[source] & 1;
  gl_out[gl_InvocationID].gl_Position = gl_in[source].gl_Position;
  out_normal[gl_InvocationID] = normal[gl_PatchVerticesIn - 1 - source];
  out_length[gl_InvocationID] = normal[0][pick.x + pick.y];
  for (int i = 0; i < 3; i++)
    corner[gl_InvocationID].layers[(i + pick.z) % 3] = layers[source][(i + pick.w) % 3];
  corner[gl_InvocationID].weights[pick.x].pair = normal[source].xy;
  corner[gl_InvocationID].weights[1 - pick.x].pair = normal[source].zx;
  for (int i = 0; i < 4; i++)
    corner[gl_InvocationID].weights[(i & 1) ^ pick.y].single[(i >> 1) ^ pick.z] = float(i + source);
  barrier();

  int next = (gl_InvocationID + 1) & 3;
  edges[gl_InvocationID] = gl_out[next].gl_Position.x + corner[next].weights[pick.w].single[pick.x];
  gl_TessLevelOuter[gl_InvocationID] = abs(out_length[next]) + 1.0;
  barrier();

  if (gl_InvocationID != 2)
    return;
  total = corner[0].layers[pick.x] + corner[3].layers[2] + edges[pick.y + 2];
  summary.vertices = gl_PatchVerticesIn;
  summary.ids = ivec2(gl_PrimitiveID, source);
  gl_TessLevelInner[pick.x] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[3]);
  gl_TessLevelInner[1 - pick.x] = gl_TessLevelOuter[1 + pick.y];
}
