// Finds each node's world transform by following parent pointers to the root.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(local_size_x = 64) in;
const int MAX_DEPTH = 16;

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Node {
  mat4 local;
  Node parent;  // null at the root
};

layout(set = 0, binding = 0, std430) readonly buffer Nodes { Node nodes[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Transforms { mat4 worlds[]; };

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= min(nodes.length(), worlds.length())) {
    return;
  }
  mat4 world = mat4(1.0);
  Node node = nodes[index];
  for (int depth = 0; depth < MAX_DEPTH && uvec2(node) != uvec2(0u); ++depth) {
    world = node.local * world;
    node = node.parent;
  }
  worlds[index] = world;
}
