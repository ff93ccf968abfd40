// Skinning by dual quaternions, which keeps the volume of a twisting joint.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "camera.glsl"

struct DualQuaternion {
  vec4 real;
  vec4 dual;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in uint in_joints;   // four bytes
layout(location = 3) in uint in_weights;  // four unorm bytes
layout(location = 0) out vec3 out_normal;
layout(location = 1) out vec4 out_previous_clip;

layout(set = 1, binding = 0, std140) uniform Pose { DualQuaternion joints[128]; };

DualQuaternion blend_joints() {
  vec4 weights = unpackUnorm4x8(in_weights);
  vec4 pivot = joints[in_joints & 127u].real;
  DualQuaternion sum = DualQuaternion(vec4(0.0), vec4(0.0));
  [[unroll]] for (int i = 0; i < 4; ++i) {
    DualQuaternion joint = joints[bitfieldExtract(in_joints, 8 * i, 7)];
    // q and -q are the same rotation; blend along the shorter arc.
    float weight = dot(joint.real, pivot) < 0.0 ? -weights[i] : weights[i];
    sum.real += weight * joint.real;
    sum.dual += weight * joint.dual;
  }
  float norm = max(length(sum.real), EPSILON);
  return DualQuaternion(sum.real / norm, sum.dual / norm);
}

void main() {
  DualQuaternion q = blend_joints();
  vec3 shift = q.real.w * q.dual.xyz - q.dual.w * q.real.xyz + cross(q.real.xyz, q.dual.xyz);
  vec4 world = vec4(rotate(q.real, in_position) + 2.0 * shift, 1.0);
  out_normal = rotate(q.real, in_normal);
  out_previous_clip = camera.previous_view_projection * world;
  gl_Position = camera.view_projection * world;
}
