// Meshlets: small pieces of a mesh that are culled and drawn as units.
#ifndef MESHLETS_GLSL
#define MESHLETS_GLSL

const uint MESHLETS_PER_TASK = 32u;

struct Meshlet {
  vec4 sphere;
  vec4 cone;  // the mean normal, and the cosine past which every triangle faces away
  uint first_vertex;
  uint vertex_count;
  uint first_triangle;
  uint triangle_count;
};

struct MeshletTask {
  uint survivors[MESHLETS_PER_TASK];
};

layout(set = 1, binding = 0, std430) readonly buffer Meshlets { Meshlet meshlets[]; };

#endif
