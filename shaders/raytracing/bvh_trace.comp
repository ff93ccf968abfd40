// Finds each ray's nearest triangle in a bounding volume hierarchy, with no ray-tracing hardware.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "math.glsl"

layout(local_size_x = 32) in;
const int STACK_SIZE = 16;
const int MAX_VISITS = 256;

struct Node {
  vec3 low;
  uint first;  // the left child, or the first triangle of a leaf
  vec3 high;
  uint triangle_count;  // zero for an inner node
};

struct Ray {
  vec3 origin;
  float reach;
  vec3 direction;
  uint triangle;
};

layout(set = 0, binding = 0, std430) readonly buffer Nodes { Node nodes[]; };
layout(set = 0, binding = 1, std430) readonly buffer Triangles { mat3 triangles[]; };
layout(set = 0, binding = 2, std430) buffer Rays { Ray rays[]; };

bool hits_box(Ray ray, Node node) {
  vec3 direction = mix(ray.direction, vec3(EPSILON), lessThan(abs(ray.direction), vec3(EPSILON)));
  vec3 a = (node.low - ray.origin) / direction;
  vec3 b = (node.high - ray.origin) / direction;
  return max(max3(min(a, b)), 0.0) <= min(min3(max(a, b)), ray.reach);
}

// Solves for the barycentric coordinates and the distance together.
void intersect(inout Ray ray, uint index) {
  mat3 corners = triangles[index];
  mat3 system = mat3(corners[1] - corners[0], corners[2] - corners[0], -ray.direction);
  if (abs(determinant(system)) < EPSILON) {
    return;
  }
  vec3 uvt = inverse(system) * (ray.origin - corners[0]);
  if (min3(uvt) >= 0.0 && uvt.x + uvt.y <= 1.0 && uvt.z < ray.reach) {
    ray.reach = uvt.z;
    ray.triangle = index;
  }
}

void main() {
  if (gl_GlobalInvocationID.x >= rays.length()) {
    return;
  }
  Ray ray = rays[gl_GlobalInvocationID.x];
  uint stack[STACK_SIZE];
  int size = 0;
  int visits = 0;
  stack[size++] = 0u;
  do {
    uint index = stack[--size];
    if (index >= nodes.length() || !hits_box(ray, nodes[index])) {
      continue;
    }
    Node node = nodes[index];
    for (uint i = 0u; i < min(node.triangle_count, 4u); ++i) {
      intersect(ray, min(node.first + i, triangles.length() - 1));
    }
    if (node.triangle_count == 0u && size + 2 <= STACK_SIZE) {
      stack[size++] = node.first + 1u;
      stack[size++] = node.first;
    }
  } while (size > 0 && ++visits < MAX_VISITS);
  rays[gl_GlobalInvocationID.x] = ray;
}
