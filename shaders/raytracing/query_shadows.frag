// Soft sun shadows by ray queries. Geometry that is not opaque blocks rays by its opacity.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "camera.glsl"
#include "random.glsl"

const int RAY_COUNT = 4;

layout(location = 0) in vec2 in_uv;
layout(location = 0) out float out_visibility;
layout(set = 1, binding = 0) uniform accelerationStructureEXT scene;
layout(set = 1, binding = 1) uniform sampler2D depth;
layout(push_constant) uniform Sun {
  vec3 to_sun;
  float angular_radius;
};

bool is_blocked(vec3 origin, vec3 direction, float chance) {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xffu, origin, 0.01,
                        direction, 1000.0);
  while (rayQueryProceedEXT(query)) {
    int opacity = rayQueryGetIntersectionInstanceCustomIndexEXT(query, false) & 255;
    if (chance * 255.0 < float(opacity)) {
      rayQueryConfirmIntersectionEXT(query);
    }
  }
  return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
  vec3 origin = world_from_depth(in_uv, texture(depth, in_uv).r);
  mat3 frame = frame_around(safe_normalize(to_sun));
  uint state = hash(uvec2(gl_FragCoord.xy)) + camera.frame;
  float phase = TAU * next_float(state);
  out_visibility = 0.0;
  for (int i = 0; i < RAY_COUNT; ++i) {
    vec3 direction = frame * vec3(angular_radius * spiral_point(i, RAY_COUNT, phase), 1.0);
    out_visibility += is_blocked(origin, direction, next_float(state)) ? 0.0 : 1.0 / RAY_COUNT;
  }
}
