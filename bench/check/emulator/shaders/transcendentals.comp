#version 450
// The special functions, and what is built from them.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  vec4 v = clamp(inputs[i], -1.0, 1.0) + float(i) / 64.0;
  float positive = abs(v.x) + 0.5;
  results[i] = vec4(sin(v.x) + 3.0 * cos(v.y), exp(v.z) + log2(positive),
                    sqrt(positive) + inversesqrt(positive + 1.0), pow(positive, v.w) / (v.y + 3.0));
}
