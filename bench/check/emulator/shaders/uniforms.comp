#version 450
// A uniform buffer, read at fixed and at varying offsets, with work for a preamble.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Inputs { vec4 inputs[64]; };
layout(binding = 1) buffer Results { vec4 results[64]; };
layout(binding = 2) uniform Scene { mat4 transform; vec4 tint; float exposure; vec4 palette[16]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  if (gl_WorkGroupID != uvec3(0))
    return;
  vec4 scale = normalize(abs(tint) + 1.0) * exp2(clamp(exposure, -2.0, 2.0));
  results[i] = transform * inputs[i] * scale + palette[i & 15u];
}
