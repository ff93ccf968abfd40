// Lists, for each cluster, the lights whose range reaches its bounding box.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"
#include "lights.glsl"

layout(local_size_x = 8, local_size_y = 4) in;
layout(set = 0, binding = 1, std430) readonly buffer Lights {
  uint light_count;
  Light lights[];
};
layout(set = 0, binding = 2, std430) writeonly buffer Clusters { Cluster clusters[]; };
layout(push_constant) uniform Lens { vec2 tan_half_fov; };

void main() {
  uvec3 cell = uvec3(gl_LocalInvocationID.xy, gl_WorkGroupID.x);
  uint index = gl_WorkGroupID.x * CLUSTER_GRID.x * CLUSTER_GRID.y + gl_LocalInvocationIndex;
  if (cell.z >= CLUSTER_GRID.z || index >= clusters.length()) {
    return;
  }
  vec3 low = vec3(1e30);
  vec3 high = vec3(-1e30);
  for (uint i = 0u; i < 8u; ++i) {
    uvec3 corner = cell + (uvec3(i, i >> 1, i >> 2) & 1u);
    vec2 slope = (2.0 * vec2(corner.xy) / vec2(CLUSTER_GRID.xy) - 1.0) * tan_half_fov;
    vec3 p = vec3(slope, -1.0) * (corner.z == 0u ? 0.0 : ldexp(1.0, int(corner.z)));
    low = min(low, p);
    high = max(high, p);
  }
  uint found = 0u;
  uint count = min(light_count, min(lights.length(), 128));
  for (uint i = 0u; i < count && found < LIGHTS_PER_CLUSTER; ++i) {
    vec3 center = (camera.view * vec4(lights[i].position, 1.0)).xyz;
    if (lights[i].kind == LIGHT_DIRECTIONAL ||
        distance(center, clamp(center, low, high)) < lights[i].range) {
      clusters[index].lights[found++] = i;
    }
  }
  clusters[index].count = found;
}
