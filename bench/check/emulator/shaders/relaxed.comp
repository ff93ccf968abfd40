#version 450
// RelaxedPrecision arithmetic, with constants from a uniform buffer.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };
layout(binding = 2) uniform Scene { mediump vec4 tint; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  mediump vec4 v = clamp(inputs[i], -2.0, 2.0);
  mediump float ramp = float(i) * 0.03125;
  mediump vec4 scaled = v * clamp(tint, -2.0, 2.0) + ramp * 1.7;
  results[i] = vec4(scaled.xy, exp2(scaled.z), inversesqrt(abs(scaled.w) + 1.0));
}
