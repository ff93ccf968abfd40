// Sends each triangle to those faces of a point light's cube map that it may touch.
#version 460

layout(triangles, invocations = 6) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) out vec3 out_from_light;

layout(set = 0, binding = 0) uniform PointLight {
  mat4 faces[6];
  vec3 position;
} light;

uint outside_planes(vec4 p) {
  return uint(p.x < -p.w) | uint(p.x > p.w) << 1 | uint(p.y < -p.w) << 2 | uint(p.y > p.w) << 3;
}

void main() {
  vec4 clip[3];
  uint all_outside = ~0u;
  for (int i = 0; i < 3; ++i) {
    clip[i] = light.faces[gl_InvocationID] * gl_in[i].gl_Position;
    all_outside &= outside_planes(clip[i]);
  }
  if (all_outside != 0u) {
    return;
  }
  for (int i = 0; i < 3; ++i) {
    gl_Layer = gl_InvocationID;
    gl_Position = clip[i];
    out_from_light = gl_in[i].gl_Position.xyz - light.position;
    EmitVertex();
  }
  EndPrimitive();
}
