// One step of a gravitational simulation in double precision, with compensated sums.
#version 460
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 32) in;
layout(constant_id = 0) const double SOFTENING = 1e-3lf;
layout(constant_id = 1) const uint MAX_BODIES = 128u;

struct Body {
  dvec3 position;
  double mass;
  dvec3 velocity;
};

layout(set = 0, binding = 0, std430) readonly buffer Before { Body before[]; };
layout(set = 0, binding = 1, std430) writeonly buffer After { Body after[]; };
layout(push_constant) uniform Step { double time_step; };

void main() {
  uint count = min(MAX_BODIES, min(before.length(), after.length()));
  uint index = gl_GlobalInvocationID.x;
  if (index >= count) {
    return;
  }
  Body body = before[index];
  // Without `precise`, reassociation would cancel the compensation to zero.
  precise dvec3 acceleration = dvec3(0.0);
  precise dvec3 lost = dvec3(0.0);
  [[dont_unroll]] for (uint i = 0u; i < count; ++i) {
    dvec3 offset = before[i].position - body.position;
    double closeness = inversesqrt(dot(offset, offset) + SOFTENING);
    dvec3 term = offset * (before[i].mass * closeness * closeness * closeness) - lost;
    dvec3 sum = acceleration + term;
    lost = (sum - acceleration) - term;
    acceleration = sum;
  }
  body.velocity += acceleration * time_step;
  body.position += body.velocity * time_step;
  after[index] = body;
}
