#version 450
// Arithmetic, rounding, comparisons and conversions.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  vec4 v = inputs[i];
  float ramp = float(int(i) - 30) * 0.375;
  float rounded = floor(ramp) + 2.0 * ceil(ramp) + 4.0 * trunc(ramp) + 8.0 * roundEven(ramp);
  results[i] = vec4(dot(v.xyz, v.wzy) - abs(v.x), rounded + fract(ramp) + float(int(ramp)),
                    clamp(v.z * ramp, 0.0, 1.0) + sign(ramp) + float(uint(abs(ramp))),
                    v.x < v.y ? max(v.z, -ramp) : mix(v.w, ramp, 0.25));
}
