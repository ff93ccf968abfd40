// A round particle that fades where it nears solid geometry, for weighted blended transparency.
#version 460

layout(location = 0) in vec2 in_corner;
layout(location = 1) flat in vec4 in_color;
layout(location = 0) out vec4 out_accumulated;
layout(location = 1) out float out_coverage;
layout(input_attachment_index = 0, set = 1, binding = 1) uniform subpassInputMS scene_depth;

void main() {
  float gap = subpassLoad(scene_depth, gl_SampleID).r - gl_FragCoord.z;
  float alpha = in_color.a * smoothstep(0.0, 0.01, gap) * max(1.0 - length(in_corner), 0.0);
  if (alpha < 1.0 / 255.0) {
    discard;
  }
  out_accumulated = vec4(in_color.rgb, 1.0) * alpha * max(300.0 * (1.0 - gl_FragCoord.z), 0.01);
  out_coverage = alpha;
}
